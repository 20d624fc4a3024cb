#pragma once

/* Runs mixes. A mix is given as `taken`: for each differing file, whether it is the bad one. */

#include "difference.h"
#include "ojbisect/runner/runner.h"

typedef struct {
    OjbRunner *runner;               /* lent */
    const OjbDifference *difference; /* lent */
    char *folder;
    const char *command; /* lent: what tells whether a mix starts; NULL for `java -version` */
    GHashTable *starts;  /* a mix's name to whether it starts; NULL if there is no telling */
    bool erratic;        /* a product that works has failed in another way, so that proves little */
} OjbMixer;

/* Tries whether the two products start. */
OJB_MUST_CHECK bool ojb_mixer_init(OjbMixer *mixer, OjbRunner *runner,
                                   const OjbDifference *difference, GError **error);
void ojb_mixer_clear(OjbMixer *mixer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbMixer, ojb_mixer_clear)

/* The mix that takes every file, or none. */
bool *ojb_mixer_end(const OjbMixer *mixer, bool bad);
OJB_MUST_CHECK bool ojb_mixer_describe(const OjbMixer *mixer, const bool *taken,
                                       OjbRunSpec *subject, GError **error);
/* Overrules the run of a mix that does not start, and has such a mix skipped. */
OJB_MUST_CHECK bool ojb_mixer_judge(OjbMixer *mixer, const bool *taken, OjbRunVerdict *verdict,
                                    GError **error);
/* Runs a mix. That one of the two products cannot be tested is an error. */
OJB_MUST_CHECK bool ojb_mixer_sample(OjbMixer *mixer, const bool *taken,
                                     const OjbSampling *sampling, OjbSample *sample,
                                     GError **error);
/* Whether a mix's runs would be evidence: by starting it, or else by one run of the test. */
OJB_MUST_CHECK bool ojb_mixer_works(OjbMixer *mixer, const bool *taken, bool *works,
                                    GError **error);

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
    /* a whole product has failed in other ways too, so a mix that does so may still work */
    bool erratic;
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
/* If the mix does not start, turns its run into a skip. */
OJB_MUST_CHECK bool ojb_mixer_judge(OjbMixer *mixer, const bool *taken, OjbRunVerdict *verdict,
                                    GError **error);
/* Runs a mix. It is an error if the mix is one of the two whole products and cannot be tested. */
OJB_MUST_CHECK bool ojb_mixer_sample(OjbMixer *mixer, const bool *taken,
                                     const OjbSampling *sampling, OjbSample *sample,
                                     GError **error);
/* Whether a mix's runs would be evidence: by starting it, or else by one run of the test. */
OJB_MUST_CHECK bool ojb_mixer_works(OjbMixer *mixer, const bool *taken, bool *works,
                                    GError **error);

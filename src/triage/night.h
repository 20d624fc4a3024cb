#pragma once

/* One finished build of a nightly test job, with its children: what ran, and how that went. */

#include "ojbisect/base/candidate.h"
#include "ojbisect/base/members.h"
#include "ojbisect/net/jenkins.h"
#include "ojbisect/verdict/symptom.h"

typedef struct {
    char *test;          /* empty for a whole job that does not use TKG */
    double seconds;      /* NAN if that is not known */
    OjbSymptom *failure; /* NULL for a pass */
    GStrv subtests;      /* those that failed, where the TAP file has their names and no output */
    bool hung;           /* The job's time limit ended it. */
} OjbNightRun;

typedef struct {
    unsigned number;
    OjbCandidate *commits; /* of the JDK and the tests; NULL if no output names the JDK */
    char *banner;          /* the line of `java -version` with the JDK's version and platform */
    /* The job's parameters of these names, or NULL where they were empty. */
    char *platform;
    char *build_list;
    char *test_flag;
    char *extra_options;
    GPtrArray *runs; /* of OjbNightRun. A test that was rerun has several. */
} OjbNight;

extern const OjbStructType ojb_night_type, ojb_night_run_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbNight, ojb_struct_free)

OjbNight *ojb_night_fetch(OjbJenkins *jenkins, unsigned number, GError **error);

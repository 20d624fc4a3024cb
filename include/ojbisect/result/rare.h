#pragma once

/* What is known about making a failure frequent, about what it needs, and about its fix. */

#include "ojbisect/base/members.h"
#include "ojbisect/base/outcome.h"

/* Another way to run the test: one of the recipe's settings, one of ours, or several together. */
typedef struct {
    GStrv names;
    GStrv options;
    GStrv env; /* "NAME=value" */
    bool load;
    char *command; /* runs in place of test.run, or NULL */
    double cut;    /* A run that lasts so many seconds has passed. NAN: no run is cut short. */
} OjbSetting;

/* A row of the table of settings. */
typedef struct {
    GStrv settings; /* empty for the test as reported */
    unsigned failures;
    unsigned runs;   /* of any outcome */
    unsigned others; /* the runs among them that were no evidence */
    double seconds;
} OjbTriedSetting;

typedef struct {
    GPtrArray *tried; /* of OjbTriedSetting */
    unsigned round;   /* Each one adds at most one setting. */
    bool ended;
    GPtrArray *offers;     /* of OjbSetting: those of the present round; NULL between rounds */
    GPtrArray *own;        /* of OjbSetting: `part` and `short`, each time that they were offered */
    bool combines;         /* The next round offers the settings that have had their turn, too. */
    double limit;          /* the seconds that a trial run of a setting may take; NAN: any */
    GStrv dropped;         /* the settings that led to another failure than the reported one */
    OjbAnswer as_reported; /* The culprit also brings the failure without the settings. */
    bool unseen;           /* As reported, the failure has not shown on any build. */
    bool only_seen;        /* It did show with the culprit, but a whole trial was not affordable. */
    char *note;            /* or NULL */
} OjbProvoking;

/* A part of the VM that can be turned off. */
typedef struct {
    char *name;
    char *option; /* that turns it off */
    OjbAnswer needed;
    OjbTally tally; /* with that option */
} OjbFeature;

typedef struct {
    GStrv given;         /* the options that were searched, one -Xjit: item in each */
    GStrv options;       /* those that the failure needs; NULL while that is unknown */
    GStrv joined;        /* the same, with their items in one -Xjit: again */
    GPtrArray *features; /* of OjbFeature */
    char *command;       /* the shortest TKG command that still fails, or NULL */
    char *note;          /* or NULL */
} OjbIsolateResult;

typedef struct {
    OjbTally before;
    OjbTally after;
    unsigned others_before; /* the runs that failed in another way */
    unsigned others_after;
} OjbCompareResult;

extern const OjbStructType ojb_setting_type, ojb_tried_setting_type, ojb_provoking_type,
    ojb_feature_type, ojb_isolate_result_type, ojb_compare_result_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSetting, ojb_struct_free)

/* What the build did under a setting, or as reported for NULL. The state may be NULL too. */
OjbTriedSetting *ojb_provoking_row(const OjbProvoking *state, const OjbSetting *setting);
OjbTally ojb_provoking_tally(const OjbProvoking *state, const OjbSetting *setting);

#pragma once

/* What a VM may compile in one run, and how each kind of VM is told so. */

#include "ojbisect/narrow/vlog.h"

/* The names of files in a run's folder start with these. VMs add suffixes of their own. */
#define OJB_FILE_VLOG "vlog"
#define OJB_FILE_TRACE "trace"
#define OJB_FILE_DETAILS "details"
#define OJB_FILE_FILTER "filter"
#define OJB_FILE_CACHE "cache"

/* A VM calls this to start another process. */
#define OJB_CHILD_METHOD "java/lang/ProcessImpl.start"

/* Above any real index, but not the VM's own "no limit", which turns the counting off. */
#define OJB_NO_LIMIT 1000000u

typedef enum {
    OJB_MODE_AS_GIVEN,
    OJB_MODE_NO_AOT,
    OJB_MODE_NEW_CACHE, /* AOT code is compiled anew in each run */
    OJB_MODE_INTERPRET,
} OjbMode;

/* What a compilation logs when it is not traced. Limits on transformations need some log. */
typedef enum {
    OJB_LOGGING_DETAILS,
    OJB_LOGGING_FULL, /* the VM does not take the option for the short log */
    OJB_LOGGING_NONE, /* the failure does not show with a log */
} OjbLogging;

/* If all members are zero, the VM gets no options. Pointers are lent. */
typedef struct {
    const GPtrArray *methods; /* keys */
    unsigned from;            /* methods[from] up to methods[to - 1] are not compiled ... */
    unsigned to;
    const GArray *kept; /* ... but for those at these indices; may be NULL */
    bool closed;        /* nor is any method that is not listed */

    /* These make the failure independent of the timing of compilations. */
    bool sync;            /* the program waits for each compilation */
    const GArray *levels; /* of OjbCompilation: methods that are compiled at their level at once */
    bool no_dlt;          /* no loop is compiled while it is in progress */

    bool shows_children; /* OJB_CHILD_METHOD is compiled when it is called, despite `closed` */
    OjbMode mode;
    bool aot;      /* AOT compilations need the options too */
    unsigned tier; /* HotSpot's last one, or 0 */

    const char *focus; /* the key of the method that the following apply to, or NULL */
    OjbLevel level;
    bool pinned; /* it is compiled at that level alone. Otherwise the other levels are left alone */
    unsigned index;
    unsigned sub_index;
    OjbLogging logging;
    bool trace;  /* a full log to keep */
    bool global; /* all this is given to every method, as the focus has a subset of the test's */

    const char *extra; /* further options, or NULL */
} OjbJitOptions;

bool ojb_jit_options_withholds(const OjbJitOptions *setting, unsigned method);
/* A short line for people. */
char *ojb_jit_options_text(const OjbJitOptions *setting);

/* Items of -Xjit: and of -Xaot:, and whole options. */
typedef struct {
    GString *tr_options;
    GString *tr_options_aot;
    GString *java_options;
    GString *filter; /* the text of OJB_FILE_FILTER */
} OjbVmOptions;

typedef struct OjbJitSearch OjbJitSearch;

typedef struct {
    /* `folder` is the run's. NULL asks for options that need no file, and write no log. */
    void (*write)(const OjbJitOptions *setting, const char *folder, OjbVmOptions *options);
    bool (*parse)(const char *line, OjbCompilation *compilation);
    const char *rejection; /* a pattern for the line with which the VM refuses an option */
    bool uses_tr_options;
    /* The steps that follow the methods. They end as those in jit_search.h do. */
    bool (*refine)(OjbJitSearch *jit);
    bool (*work_around)(OjbJitSearch *jit);
} OjbDialect;

extern const OjbDialect ojb_dialect_openj9;
extern const OjbDialect ojb_dialect_hotspot;

/* The name of the variable that OJB_JIT_OPTIONS repeats. */
const char *ojb_dialect_variable(const OjbDialect *dialect);

/* Adds an option to a list, after the separator if the list is not empty. */
G_GNUC_PRINTF(3, 4) void ojb_options_add(GString *list, char separator, const char *format, ...);

/*
 * The variables, as "NAME=value", that give a setting to the VM under test: see runner/launch.h.
 * *filter, if asked for, is NULL or a file's text.
 */
GStrv ojb_jit_options_variables(const OjbJitOptions *setting, const OjbDialect *dialect,
                                const char *folder, char **filter);

/* The `work_around` of ojb_dialect_openj9. */
OJB_MUST_CHECK bool ojb_openj9_work_around(OjbJitSearch *jit);

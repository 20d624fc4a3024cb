#pragma once

/* What a failure report says. It supplies data only: SHAs are hex, and names are plain. */

#include "ojbisect/base/json.h"
#include "ojbisect/issue/version.h"
#include "ojbisect/net/http.h"
#include "ojbisect/verdict/symptom.h"

/* Where something was read. */
typedef struct {
    const char *source; /* the interned name of the text, such as a file's or "comment 3" */
    unsigned line;      /* within that text, from 1 */
    char text[208];     /* the line, cleaned and shortened */
} OjbQuote;

typedef struct {
    char *value; /* NULL if the report does not say */
    OjbQuote from;
    uint64_t strength; /* of its source, for choosing among the lines that claim it */
} OjbFact;

/* Equal ends mean that the component did not move. An end may be unknown. */
typedef struct {
    char *component; /* openj9, omr, jcl, aqa-tests, or the name of any other repository */
    OjbFact good;    /* 7 to 64 hex digits in lower case */
    OjbFact bad;
    /* NULL, or a message that ends with the flag that settles it. Ends in doubt are unknown. */
    char *conflict;
    /* Set with the conflict if the ends are known, but not which is which. Git can tell. */
    char *unordered[2];
} OjbIssueRange;

/* Either may be unknown. They are spelled as ojb_version_parse() gives them. */
typedef struct {
    OjbFact good;
    OjbFact bad;
} OjbIssueVersions;

typedef struct {
    unsigned failures;
    unsigned runs; /* 0 if the report does not say */
    OjbQuote from;
} OjbIssueRate;

typedef struct {
    OjbSymptom *symptom;
    OjbQuote from;
} OjbIssueSymptom;

typedef struct {
    bool is_failure;   /* false: a text of some other sort, and all below is empty */
    char *title;       /* NULL for a log */
    GPtrArray *ranges; /* of OjbIssueRange */
    OjbIssueVersions versions[OJB_VERSION_KINDS]; /* for an end that has no SHA */
    GPtrArray *tests;    /* of OjbFact: TKG targets, the one to run first */
    OjbFact jdk;         /* "11" */
    OjbFact jdk_stream;  /* "next" if that JDK is still built from the head repository */
    OjbFact platform;    /* TKG's name, such as "x86-64_linux" */
    OjbFact jvm_options; /* as the report has them; only ojb_issue_options() are safe to use */
    OjbFact subtest;     /* the test of cmdLineTester or jtreg that failed first */
    OjbFact build_list;  /* These three are parameters of TKG. */
    OjbFact test_flag;
    OjbFact custom_target;
    OjbIssueRate rate;
    OjbIssueSymptom failure;   /* the one to hunt; never NULL, but its kind may be UNKNOWN */
    GPtrArray *other_failures; /* of OjbIssueSymptom */
    GPtrArray *notes;          /* of char *: what was seen but not used, and why */
} OjbIssueFacts;

void ojb_issue_free(OjbIssueFacts *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbIssueFacts, ojb_issue_free)

/* NULL if the report does not name the component. */
const OjbIssueRange *ojb_issue_range(const OjbIssueFacts *report, const char *component);
/*
 * The JVM options that can neither run a command, nor load code, nor name a file, and that mean
 * nothing to a shell. The others are appended to `refused`.
 */
GStrv ojb_issue_options(const OjbIssueFacts *report, GString *refused);
/* Drops what the report says of its first test, if the one to run is another. */
void ojb_issue_keep_to_test(OjbIssueFacts *report, const char *target);
/* What was understood, each fact with its line. Every line ends with a newline. */
char *ojb_issue_describe(const OjbIssueFacts *report);
json_t *ojb_issue_to_json(const OjbIssueFacts *report);
/* Reads that back, as someone has corrected it. A wrong member is a usage error. */
OjbIssueFacts *ojb_issue_from_json(const json_t *json, const char *source, GError **error);

typedef enum {
    OJB_TEXT_REPORT,     /* an issue, a comment, or the log of a failure */
    OJB_TEXT_GOOD_BUILD, /* the log of one passing build: only its SHAs count */
    OJB_TEXT_BAD_BUILD,  /* the log of one failing build */
} OjbTextRole;

/* Makes one report of any number of texts, in constant memory. Logs of builds beat reports. */
typedef struct OjbIssueReader OjbIssueReader;

OjbIssueReader *ojb_issue_reader_new(void);
void ojb_issue_reader_free(OjbIssueReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbIssueReader, ojb_issue_reader_free)

/* Starts the next text. The first line of the first report is its title, unless it is a log's. */
void ojb_issue_reader_begin(OjbIssueReader *reader, const char *source, OjbTextRole role);
/* Any piece of the text that was begun. */
void ojb_issue_reader_feed(OjbIssueReader *reader, const char *bytes, size_t size);
/* Begins and feeds a whole report text. For an issue: its title, its body, then each comment. */
void ojb_issue_reader_add(OjbIssueReader *reader, const char *source, const char *text);
/* Reads a file, "-", or the URL of a GitHub issue, a Jenkins build or console, or a plain text. */
OJB_MUST_CHECK bool ojb_issue_reader_load(OjbIssueReader *reader, OjbHttp *http, const char *source,
                                          OjbTextRole role, GError **error);
/* Call it once, after the last text. */
OjbIssueFacts *ojb_issue_reader_finish(OjbIssueReader *reader);

/* The report of --report, --good-report and --bad-report, any of which may be NULL. The first may
 * also be what ojb_issue_to_json() gave. */
OjbIssueFacts *ojb_issue_load(OjbHttp *http, const char *report, const char *good, const char *bad,
                              GError **error);

/* Whether a test's name holds only letters, digits, `_`, `.` and `-`, and starts with a letter. */
bool ojb_target_is_plain(const char *name);

#pragma once

/* How something failed, as read from a log or a report. */

#include "ojbisect/base/json.h"

typedef enum {
    OJB_SYMPTOM_UNKNOWN,
    OJB_SYMPTOM_CRASH,
    OJB_SYMPTOM_ASSERT,
    OJB_SYMPTOM_EXCEPTION,
    OJB_SYMPTOM_MISMATCH,
    OJB_SYMPTOM_TIMEOUT,
    OJB_SYMPTOM_PERF,
} OjbSymptomKind;

/* Strings are NULL where nothing is known. */
typedef struct {
    OjbSymptomKind kind;
    char *vm_state; /* "0x000501ff" */
    char *method;
    char *exception;
    char *detail; /* the assertion or message, without addresses, times and paths */
    char *cause;  /* the last exception of a "Caused by" chain */
} OjbSymptom;

/* "unknown", "crash" and so on, indexed by OjbSymptomKind and ended by NULL. */
extern const char *const ojb_symptom_kind_names[];

OjbSymptom *ojb_symptom_new(OjbSymptomKind kind);
OjbSymptom *ojb_symptom_copy(const OjbSymptom *symptom);
void ojb_symptom_free(OjbSymptom *symptom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSymptom, ojb_symptom_free)

/* One line that is the same for failures of one sort, such as "crash vmState=0x000501ff". */
char *ojb_symptom_signature(const OjbSymptom *symptom);
json_t *ojb_symptom_to_json(const OjbSymptom *symptom);
/* NULL for anything but an object. */
OjbSymptom *ojb_symptom_from_json(const json_t *json);

/* Whether `seen` is the failure that was reported. What either leaves open matches anything. */
bool ojb_symptom_matches(const OjbSymptom *seen, const OjbSymptom *reported);

/* Whether two failures may be one bug. Wrong code gives varying messages, values and places. */
bool ojb_symptom_same_bug(const OjbSymptom *a, const OjbSymptom *b);
/* Whether its vmState says that the JIT compiler was at work. */
bool ojb_symptom_is_in_compiler(const OjbSymptom *symptom);

/* Reads a run's output line by line, in constant memory, and quickly. */
typedef struct OjbSymptomScan OjbSymptomScan;

OjbSymptomScan *ojb_symptom_scan_new(void);
void ojb_symptom_scan_free(OjbSymptomScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSymptomScan, ojb_symptom_scan_free)

void ojb_symptom_scan_line(OjbSymptomScan *scan, const char *line);
/* Something known from outside the output: a timeout, or death by a signal. */
void ojb_symptom_scan_add(OjbSymptomScan *scan, OjbSymptomKind kind, const char *detail);
/* The gravest symptom seen; of kind UNKNOWN if there was none. */
OjbSymptom *ojb_symptom_scan_result(const OjbSymptomScan *scan);
/* Whether the run failed as reported. What the report leaves open matches anything. */
bool ojb_symptom_scan_matches(const OjbSymptomScan *scan, const OjbSymptom *reported);

/* Adds what another scan saw. */
void ojb_symptom_scan_merge(OjbSymptomScan *scan, const OjbSymptomScan *other);
/* The different symptoms so far, in the order of their first lines. Later lines may add to them. */
unsigned ojb_symptom_scan_count(const OjbSymptomScan *scan);
const OjbSymptom *ojb_symptom_scan_get(const OjbSymptomScan *scan, unsigned index);
/* How well one explains a failure; higher is graver. 0: it only follows from another one. */
unsigned ojb_symptom_scan_weight(const OjbSymptomScan *scan, unsigned index);

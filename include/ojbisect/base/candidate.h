#pragma once

#include "ojbisect/base/json.h"

/* A component and its revision. */
typedef struct {
    char *component;
    char *commit;
} OjbPin;

/* One commit of every component, in the order in which they were first set. */
typedef struct {
    OjbPin *pins;
    unsigned count;
} OjbCandidate;

OjbCandidate *ojb_candidate_new(void);
OjbCandidate *ojb_candidate_copy(const OjbCandidate *candidate);
void ojb_candidate_free(OjbCandidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbCandidate, ojb_candidate_free)

void ojb_candidate_set(OjbCandidate *candidate, const char *component, const char *commit);
/* NULL if the component is not in it. */
const char *ojb_candidate_get(const OjbCandidate *candidate, const char *component);

/* Reads "openj9=REV,omr=REV". The revisions are not checked. */
OjbCandidate *ojb_candidate_parse(const char *text, GError **error);
/* The form that ojb_candidate_parse() reads. */
char *ojb_candidate_text(const OjbCandidate *candidate);
/* For people: "openj9 bfaeffa721, omr 1bcf969825". */
char *ojb_candidate_label(const OjbCandidate *candidate);
json_t *ojb_candidate_to_json(const OjbCandidate *candidate);
OjbCandidate *ojb_candidate_from_json(const json_t *object);

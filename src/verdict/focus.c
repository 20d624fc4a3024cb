#include "ojbisect/verdict/focus.h"

#include "sighting.h"

/* A log of endless different failures must not grow the stored result without end. */
#define MOST_FAILURES 200

const OjbStructType ojb_symptom_type = {.to_json = (json_t * (*)(const void *)) ojb_symptom_to_json,
                                        .from_json =
                                            (void *(*)(const json_t *))ojb_symptom_from_json,
                                        .free = (GDestroyNotify)ojb_symptom_free};

const OjbStructType ojb_failure_type = OJB_STRUCT(
    OjbFailure, OJB_MEMBER(OjbFailure, variation, TEXT), OJB_MEMBER(OjbFailure, subtest, TEXT),
    OJB_MEMBER(OjbFailure, symptom, POINTER, &ojb_symptom_type));

const OjbStructType ojb_focus_type =
    OJB_STRUCT(OjbFocus, OJB_MEMBER(OjbFocus, hunted, LIST, &ojb_failure_type),
               OJB_MEMBER(OjbFocus, at_good_end, LIST, &ojb_failure_type),
               OJB_MEMBER(OjbFocus, older, LIST, &ojb_failure_type));

static bool in_same_subtest(const OjbFailure *a, const OjbFailure *b)
{
    return g_strcmp0(a->subtest, b->subtest) == 0 && g_strcmp0(a->variation, b->variation) == 0;
}

/* Wrong code may hit any subtest, but then the symptom is more than a missed output condition. */
static bool is_telling(const OjbSymptom *symptom)
{
    return symptom->kind == OJB_SYMPTOM_CRASH || symptom->kind == OJB_SYMPTOM_ASSERT ||
           (symptom->exception && !ojb_exception_is_vague(symptom->exception));
}

static bool is_alike(const OjbFailure *a, const OjbFailure *b)
{
    return a->symptom && b->symptom && ojb_symptom_same_bug(a->symptom, b->symptom);
}

bool ojb_failures_have(const GPtrArray *failures, const OjbFailure *failure)
{
    for (unsigned i = 0; i < failures->len; i++) {
        const OjbFailure *known = failures->pdata[i];
        /* A subtest that runs by itself has no name in the output. */
        const bool same_place =
            !known->subtest || !failure->subtest || strcmp(known->subtest, failure->subtest) == 0;

        if (is_alike(known, failure) && (same_place || is_telling(failure->symptom)))
            return true;
    }
    return false;
}

static bool has_exactly(const GPtrArray *failures, const OjbFailure *failure)
{
    for (unsigned i = 0; i < failures->len; i++) {
        if (in_same_subtest(failures->pdata[i], failure) && is_alike(failures->pdata[i], failure))
            return true;
    }
    return false;
}

bool ojb_failures_add(GPtrArray *failures, const GPtrArray *more)
{
    const unsigned before = failures->len;

    for (unsigned i = 0; i < more->len && failures->len < MOST_FAILURES; i++) {
        if (!has_exactly(failures, more->pdata[i]))
            g_ptr_array_add(failures, ojb_struct_copy(more->pdata[i]));
    }
    return failures->len > before;
}

bool ojb_focus_is_older(const OjbFocus *focus, const OjbFailure *failure)
{
    return has_exactly(focus->older, failure);
}

bool ojb_focus_drop_older(OjbFocus *focus)
{
    unsigned newer = 0;

    for (unsigned i = 0; i < focus->hunted->len; i++)
        newer += !has_exactly(focus->at_good_end, focus->hunted->pdata[i]);
    if (newer == 0 || newer == focus->hunted->len)
        return false;
    for (unsigned i = focus->hunted->len; i > 0; i--) {
        if (has_exactly(focus->at_good_end, focus->hunted->pdata[i - 1]))
            g_ptr_array_add(focus->older, g_ptr_array_steal_index(focus->hunted, i - 1));
    }
    return true;
}

char *ojb_failure_text(const OjbFailure *failure)
{
    g_autofree char *signature =
        failure->symptom ? ojb_symptom_signature(failure->symptom) : g_strdup("unknown");

    return g_strjoin(" in ", signature, failure->subtest, NULL);
}

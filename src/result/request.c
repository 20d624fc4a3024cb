#include "ojbisect/result/request.h"

#include "ojbisect/result/result.h"

const char *const ojb_stage_names[] = {"commit", "confirm", "inside", "partner",
                                       "revert", "handoff", NULL};

static void *timeline_from_json(const json_t *json)
{
    return ojb_timeline_from_json(json, NULL);
}

#define OWN_JSON(to, from, release)                                                                \
    .to_json = (json_t * (*)(const void *))(to), .from_json = (void *(*)(const json_t *))(from),   \
    .free = (GDestroyNotify)(release)

static const OjbStructType timeline_type = {
    OWN_JSON(ojb_timeline_to_json, timeline_from_json, ojb_timeline_free)};
const OjbStructType ojb_candidate_type = {
    OWN_JSON(ojb_candidate_to_json, ojb_candidate_from_json, ojb_candidate_free)};

/* clang-format off */
const OjbStructType ojb_tally_type = OJB_STRUCT(OjbTally,
    OJB_MEMBER(OjbTally, passes, COUNT),
    OJB_MEMBER(OjbTally, failures, COUNT));

static const OjbStructType given_option_type = OJB_STRUCT(OjbGivenOption,
    OJB_MEMBER(OjbGivenOption, name, TEXT),
    OJB_MEMBER(OjbGivenOption, value, TEXT));

const OjbStructType ojb_recorded_log_type = OJB_STRUCT(OjbRecordedLog,
    OJB_MEMBER(OjbRecordedLog, digest, TEXT),
    OJB_MEMBER(OjbRecordedLog, batch, COUNT));

const OjbStructType ojb_session_request_type = OJB_STRUCT(OjbSessionRequest,
    OJB_MEMBER(OjbSessionRequest, options, LIST, &given_option_type),
    OJB_MEMBER(OjbSessionRequest, symptom, POINTER, &ojb_symptom_type),
    OJB_MEMBER(OjbSessionRequest, timeline, POINTER, &timeline_type),
    OJB_MEMBER(OjbSessionRequest, until, ENUM, .names = ojb_stage_names),
    OJB_MEMBER(OjbSessionRequest, manual, FLAG),
    OJB_MEMBER(OjbSessionRequest, names_only, FLAG),
    OJB_MEMBER(OjbSessionRequest, asked, TEXTS),
    OJB_MEMBER(OjbSessionRequest, logs, LIST, &ojb_recorded_log_type),
    OJB_MEMBER(OjbSessionRequest, candidate, POINTER, &ojb_candidate_type),
    OJB_MEMBER(OjbSessionRequest, product, TEXT),
    OJB_MEMBER(OjbSessionRequest, runs, COUNT, .optional = true),
    OJB_MEMBER(OjbSessionRequest, key, TEXT),
    OJB_MEMBER(OjbSessionRequest, state, TEXT),
    OJB_MEMBER(OjbSessionRequest, known_bad, POINTER, &ojb_tally_type),
    OJB_MEMBER(OjbSessionRequest, setting, POINTER, &ojb_setting_type),
    OJB_MEMBER(OjbSessionRequest, method, TEXT),
    OJB_MEMBER(OjbSessionRequest, finding, POINTER, &ojb_narrow_result_type),
    OJB_MEMBER(OjbSessionRequest, after_candidate, POINTER, &ojb_candidate_type),
    OJB_MEMBER(OjbSessionRequest, after_product, TEXT),
    OJB_MEMBER(OjbSessionRequest, counts_before, POINTER, &ojb_tally_type),
    OJB_MEMBER(OjbSessionRequest, counts_after, POINTER, &ojb_tally_type),
    OJB_MEMBER(OjbSessionRequest, good, TEXT),
    OJB_MEMBER(OjbSessionRequest, bad, TEXT),
    OJB_MEMBER(OjbSessionRequest, starts, TEXT),
    OJB_MEMBER(OjbSessionRequest, digest, TEXT));
/* clang-format on */

OjbSessionRequest *ojb_session_request_new(void)
{
    return ojb_struct_new(&ojb_session_request_type);
}

void ojb_session_request_add_option(OjbSessionRequest *request, const char *name, const char *value)
{
    /* A later value of these takes the place of an earlier one; for a var, of the same name. */
    static const char *const single[] = {"recipe", "build", "test", "fail-on", "var", NULL};
    const size_t length = strcmp(name, "var") == 0 ? strcspn(value, "=") + 1 : 0;

    for (unsigned i = g_strv_contains(single, name) ? request->options->len : 0; i-- > 0;) {
        const OjbGivenOption *earlier = request->options->pdata[i];

        if (strcmp(earlier->name, name) == 0 && strncmp(earlier->value, value, length) == 0)
            g_ptr_array_remove_index(request->options, i);
    }
    OjbGivenOption *option = ojb_struct_append(&given_option_type, &request->options);

    *option = (OjbGivenOption){g_strdup(name), g_strdup(value)};
}

#include "ojbisect/result/rare.h"

#include "ojbisect/result/request.h"

/* clang-format off */
const OjbStructType ojb_setting_type = OJB_STRUCT(OjbSetting,
    OJB_MEMBER(OjbSetting, names, TEXTS),
    OJB_MEMBER(OjbSetting, options, TEXTS),
    OJB_MEMBER(OjbSetting, env, TEXTS),
    OJB_MEMBER(OjbSetting, load, FLAG),
    OJB_MEMBER(OjbSetting, command, TEXT),
    OJB_MEMBER(OjbSetting, cut, NUMBER));

const OjbStructType ojb_tried_setting_type = OJB_STRUCT(OjbTriedSetting,
    OJB_MEMBER(OjbTriedSetting, settings, TEXTS),
    OJB_MEMBER(OjbTriedSetting, failures, COUNT),
    OJB_MEMBER(OjbTriedSetting, runs, COUNT),
    OJB_MEMBER(OjbTriedSetting, others, COUNT),
    OJB_MEMBER(OjbTriedSetting, seconds, NUMBER));

const OjbStructType ojb_provoking_type = OJB_STRUCT(OjbProvoking,
    OJB_MEMBER(OjbProvoking, tried, LIST, &ojb_tried_setting_type),
    OJB_MEMBER(OjbProvoking, round, COUNT, .internal = true),
    OJB_MEMBER(OjbProvoking, ended, FLAG, .internal = true),
    OJB_MEMBER(OjbProvoking, offers, LIST, &ojb_setting_type, .internal = true, .optional = true),
    OJB_MEMBER(OjbProvoking, own, LIST, &ojb_setting_type, .internal = true),
    OJB_MEMBER(OjbProvoking, combines, FLAG, .internal = true),
    OJB_MEMBER(OjbProvoking, limit, NUMBER, .internal = true),
    OJB_MEMBER(OjbProvoking, unseen, FLAG, .internal = true),
    OJB_MEMBER(OjbProvoking, only_seen, FLAG, .internal = true),
    OJB_MEMBER(OjbProvoking, dropped, TEXTS),
    OJB_MEMBER(OjbProvoking, as_reported, ANSWER),
    OJB_MEMBER(OjbProvoking, note, TEXT));

const OjbStructType ojb_feature_type = OJB_STRUCT(OjbFeature,
    OJB_MEMBER(OjbFeature, name, TEXT),
    OJB_MEMBER(OjbFeature, option, TEXT),
    OJB_MEMBER(OjbFeature, needed, ANSWER),
    OJB_MEMBER(OjbFeature, tally, INLINE, &ojb_tally_type));

const OjbStructType ojb_isolate_result_type = OJB_STRUCT(OjbIsolateResult,
    OJB_MEMBER(OjbIsolateResult, given, TEXTS, .optional = true),
    OJB_MEMBER(OjbIsolateResult, options, TEXTS, .optional = true),
    OJB_MEMBER(OjbIsolateResult, joined, TEXTS, .internal = true),
    OJB_MEMBER(OjbIsolateResult, features, LIST, &ojb_feature_type),
    OJB_MEMBER(OjbIsolateResult, command, TEXT),
    OJB_MEMBER(OjbIsolateResult, note, TEXT));

const OjbStructType ojb_compare_result_type = OJB_STRUCT(OjbCompareResult,
    {"passes_before", offsetof(OjbCompareResult, before.passes), OJB_MEMBER_COUNT},
    {"failures_before", offsetof(OjbCompareResult, before.failures), OJB_MEMBER_COUNT},
    {"passes_after", offsetof(OjbCompareResult, after.passes), OJB_MEMBER_COUNT},
    {"failures_after", offsetof(OjbCompareResult, after.failures), OJB_MEMBER_COUNT},
    OJB_MEMBER(OjbCompareResult, others_before, COUNT),
    OJB_MEMBER(OjbCompareResult, others_after, COUNT));
/* clang-format on */

OjbTriedSetting *ojb_provoking_row(const OjbProvoking *state, const OjbSetting *setting)
{
    const char *const none[] = {NULL};

    for (unsigned i = 0; state && i < state->tried->len; i++) {
        OjbTriedSetting *row = state->tried->pdata[i];

        if (g_strv_equal((const char **)row->settings,
                         setting ? (const char **)setting->names : none))
            return row;
    }
    return NULL;
}

OjbTally ojb_provoking_tally(const OjbProvoking *state, const OjbSetting *setting)
{
    const OjbTriedSetting *row = ojb_provoking_row(state, setting);

    return row ? (OjbTally){row->runs - row->others - row->failures, row->failures} : (OjbTally){0};
}

/* What all policies have in common: the replay of stored records, and the skip rule. */

#include "internal.h"

/* With OjbQuestion.skips_early, a point that has never worked gets only so many runs. */
#define EARLY_STREAK 3

typedef struct {
    unsigned streak; /* unusable runs in a row */
    bool worked;
    bool skipped;
} Record;

void ojb_skip_rule_clear(OjbSkipRule *rule)
{
    g_clear_pointer(&rule->points, g_hash_table_unref);
}

bool ojb_skip_rule_add(OjbSkipRule *rule, const OjbRun *run)
{
    const bool usable = run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL ||
                        (run->outcome == OJB_OUTCOME_OTHER && rule->counts_others);

    if (!rule->points)
        rule->points = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!g_hash_table_contains(rule->points, run->point))
        g_hash_table_insert(rule->points, g_strdup(run->point), g_new0(Record, 1));

    Record *record = g_hash_table_lookup(rule->points, run->point);
    if (record->skipped || run->trouble == OJB_TROUBLE_LOST)
        return false;
    /* Once a point has had runs of both kinds, a few unusable ones prove little. */
    if (usable ? record->streak > 0 : record->worked)
        rule->early = false;
    record->worked |= usable;
    record->streak = usable ? 0 : record->streak + 1;
    record->skipped = run->trouble == OJB_TROUBLE_SKIP ||
                      record->streak >= (rule->early ? EARLY_STREAK : OJB_MAX_STREAK);
    return record->skipped;
}

void ojb_policy_set_build(const OjbPolicy *policy, const OjbPoint *point, OjbBuildState state)
{
    if (policy->methods->set_build)
        policy->methods->set_build(policy->self, point, state);
    else if (state == OJB_BUILD_BROKEN)
        policy->methods->skip(policy->self, point);
}

void ojb_policy_replay(const OjbPolicy *policy, const OjbRecords *records, const OjbPoint *required,
                       OjbSkipRule *rule)
{
    /* The required point is never skipped, since whatever stopped it may have been repaired. */
    g_autofree char *spared = required ? ojb_point_text(required) : NULL;

    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);
        const OjbPoint point = ojb_point_parse(build->point);

        if (build->outcome == OJB_BUILT_BROKEN && g_strcmp0(build->point, spared) != 0)
            ojb_policy_set_build(policy, &point, OJB_BUILD_BROKEN);
    }
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);
        const OjbPoint point = ojb_point_parse(run->point);

        policy->methods->add_run(policy->self, &point, run);
        if (g_strcmp0(run->point, spared) != 0 && ojb_skip_rule_add(rule, run))
            policy->methods->skip(policy->self, &point);
    }
    for (unsigned i = 0; policy->methods->add_manual && i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);
        const OjbPoint point = ojb_point_parse(entry->point);

        policy->methods->add_manual(policy->self, &point, entry);
    }
}

void ojb_policy_feed(const OjbPolicy *policy, const OjbRecords *records)
{
    g_auto(OjbSkipRule) rule = {0};

    ojb_policy_replay(policy, records, NULL, &rule);
}

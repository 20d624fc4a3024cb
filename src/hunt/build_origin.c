/*
 * Two builders can make a passing and a failing product from the same sources. So the two products
 * that decide a culprit must come from the same builder.
 */

#include "checks.h"

#define ASIDE OJB_COMMIT_QUESTION ":other origin"

bool ojb_origin_apply(OjbHunter *hunter, GError **error)
{
    const OjbOriginRuling *origin = hunter->result->origin;

    if (!origin)
        return true;
    if (origin->all)
        return ojb_records_set_aside(hunter->session, OJB_COMMIT_QUESTION, NULL, OJB_ORIGIN_BUILT,
                                     ASIDE, error);
    for (char **point = origin->points; *point; point++) {
        if (!ojb_records_set_aside(hunter->session, OJB_COMMIT_QUESTION, *point, OJB_ORIGIN_BUILT,
                                   ASIDE, error))
            return false;
    }
    return true;
}

/* The runs of one origin at one point. */
typedef struct {
    OjbPoint point;
    const char *origin;
    bool bad;
} Witness;

static GArray *witnesses_in(const OjbRecords *records, OjbSuspect leader)
{
    GArray *witnesses = g_array_new(FALSE, FALSE, sizeof(Witness));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);
        Witness witness = {ojb_point_parse(run->point), run->origin};

        witness.bad = witness.point.at[leader.chain] >= leader.position;
        if (run->origin && run->outcome == (witness.bad ? OJB_OUTCOME_FAIL : OJB_OUTCOME_PASS) &&
            g_hash_table_add(seen, g_strconcat(run->point, " ", run->origin, NULL)))
            g_array_append_val(witnesses, witness);
    }
    return witnesses;
}

/* Whether these runs are the nearest to the culprit on their side of it. */
static bool decides(const GArray *witnesses, const Witness *witness)
{
    for (unsigned i = 0; i < witnesses->len; i++) {
        const Witness *other = &g_array_index(witnesses, Witness, i);

        if (other->bad == witness->bad &&
            (witness->bad ? ojb_point_is_before(&other->point, &witness->point)
                          : ojb_point_is_before(&witness->point, &other->point)))
            return false;
    }
    return true;
}

/* Two nightlies may also differ in a component that the hunt holds still. */
static char *making_of(const OjbHunter *hunter, const Witness *witness)
{
    const OjbProduct *product =
        strcmp(witness->origin, OJB_ORIGIN_BUILT) != 0
            ? ojb_available_builds_at(hunter->available, hunter->timeline, &witness->point)
            : NULL;
    GString *making = g_string_new(witness->origin);

    for (char **name = hunter->timeline->dated; product && *name; name++) {
        const char *commit = ojb_candidate_get(product->candidate, *name);

        if (commit)
            g_string_append_printf(making, " with %s %.7s", *name, commit);
    }
    return g_string_free(making, FALSE);
}

static bool rule_out(OjbHunter *hunter, OjbSuspect leader, GStrv points, GError **error)
{
    g_autofree char *blamed = g_strdup_printf("%u,%u", leader.chain, leader.position);

    if (!hunter->result->origin)
        hunter->result->origin = ojb_struct_new(&ojb_origin_ruling_type);
    OjbOriginRuling *origin = hunter->result->origin;
    /* Our builds contradicted the prebuilt ones, and replacing those one by one would take long. */
    origin->all = origin->leader && strcmp(origin->leader, blamed) != 0;
    ojb_member_set_text(&origin->leader, blamed);
    for (char **point = points; point && *point; point++)
        ojb_member_add_text(&origin->points, *point);
    if (origin->all)
        ojb_runner_warn(
            hunter->runner,
            "the prebuilt products and our builds of the same sources give different results, so "
            "only our builds count. 'ojbisect swap' finds the files that differ");
    else
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP,
                          "the two builds around the suspect come from different builders, so both "
                          "are rebuilt here");
    return ojb_session_save(hunter->session, error);
}

bool ojb_origin_check(OjbHunter *hunter, OjbSearch *search, OjbOrigins *result, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    const OjbSuspect leader = ojb_leader_of(search);
    g_autoptr(GArray) witnesses = witnesses_in(records, leader);
    g_auto(GStrv) foreign = NULL;
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;

    for (unsigned i = 0; i < witnesses->len; i++) {
        const Witness *witness = &g_array_index(witnesses, Witness, i);

        if (!decides(witnesses, witness))
            continue;
        g_autofree char *making = making_of(hunter, witness);
        g_autofree char *point = ojb_point_text(&witness->point);
        if (strcmp(witness->origin, OJB_ORIGIN_BUILT) != 0)
            ojb_member_add_text(&foreign, point);
        if (!first)
            first = g_steal_pointer(&making);
        else if (!second && strcmp(first, making) != 0)
            second = g_steal_pointer(&making);
    }
    *result = OJB_ORIGINS_AGREE;
    if (!second)
        return true;
    *result = ojb_recipe_can_build(hunter->recipe) ? OJB_ORIGINS_RULED_OUT : OJB_ORIGINS_DIFFER;
    if (*result == OJB_ORIGINS_RULED_OUT)
        return rule_out(hunter, leader, foreign, error);

    g_autofree char *why = g_strdup_printf(
        "The last good and the first bad product differ in origin (%s; %s), which may be the cause "
        "instead of the commit. Give a build command, or compare them with 'ojbisect swap'.",
        first, second);
    return ojb_hunter_overrule(hunter, OJB_STATUS_AMBIGUOUS, why, error);
}

/*
 * Identical sources have given a passing and a failing product, so the products that decide a
 * culprit must have been made alike. The finding "origin" holds "points", where only our own
 * builds count; "leader", who was blamed when they were ruled out; and "all", for everywhere.
 */

#include "stages.h"

#define ASIDE OJB_COMMIT_QUESTION ":other origin"

bool ojb_origin_wants_ours(const json_t *findings, const OjbPoint *point)
{
    const json_t *origin = json_object_get(findings, "origin");
    g_autofree char *name = origin ? ojb_point_text(point) : NULL;

    return json_is_true(json_object_get(origin, "all")) ||
           json_object_get(json_object_get(origin, "points"), name);
}

bool ojb_origin_apply(OjbHunter *hunter, GError **error)
{
    const json_t *origin = json_object_get(hunter->session->findings, "origin");
    const char *point = NULL;
    const json_t *value = NULL;

    if (json_is_true(json_object_get(origin, "all")))
        return ojb_records_set_aside(hunter->session, OJB_COMMIT_QUESTION, NULL, OJB_ORIGIN_BUILT,
                                     ASIDE, error);
    json_object_foreach(json_object_get(origin, "points"), point, value) {
        if (!ojb_records_set_aside(hunter->session, OJB_COMMIT_QUESTION, point, OJB_ORIGIN_BUILT,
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

/* Whether no other witness of its side stands nearer to the culprit. */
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

static bool rule_out(OjbHunter *hunter, OjbSuspect leader, json_t *points, GError **error)
{
    const json_t *before = json_object_get(hunter->session->findings, "origin");
    g_autofree char *blamed = g_strdup_printf("%u,%u", leader.chain, leader.position);
    /* Our builds did not bear the others out, and rebuilding these one by one would take long. */
    const bool all = before && g_strcmp0(ojb_json_get_text(before, "leader"), blamed) != 0;

    if (before)
        json_object_update(points, json_object_get(before, "points"));
    if (all)
        ojb_runner_warn(
            hunter->runner,
            "prebuilt products and our builds of the same sources do not fail alike, so "
            "only our builds count. 'ojbisect swap' finds the files that differ");
    else
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP,
                          "the deciding products differ in origin; building them here");
    return ojb_session_conclude(
        hunter->session, "origin",
        json_pack("{sO ss sb}", "points", points, "leader", blamed, "all", all), error);
}

bool ojb_origin_check(OjbHunter *hunter, OjbSearch *search, OjbOrigins *result, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    const OjbSuspect leader = ojb_leader_of(search);
    g_autoptr(GArray) witnesses = witnesses_in(records, leader);
    g_autoptr(json_t) foreign = json_object();
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;

    for (unsigned i = 0; i < witnesses->len; i++) {
        const Witness *witness = &g_array_index(witnesses, Witness, i);

        if (!decides(witnesses, witness))
            continue;
        g_autofree char *making = making_of(hunter, witness);
        g_autofree char *point = ojb_point_text(&witness->point);
        if (strcmp(witness->origin, OJB_ORIGIN_BUILT) != 0)
            json_object_set_new(foreign, point, json_true());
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
        "The deciding products differ in origin (%s; %s), so the cause may be that and not the "
        "commit. Give a build command, or compare them with 'ojbisect swap'.",
        first, second);
    return ojb_hunter_overrule(hunter, OJB_STATUS_AMBIGUOUS, why, error);
}

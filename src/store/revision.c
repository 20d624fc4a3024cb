#include "ojbisect/store/revision.h"

#include "sql.h"

#include "ojbisect/base/secrets.h"

#include <math.h>

#define CURRENT "session = ?1 AND instr(question, '" OJB_EARLIER_RECIPE "') != 1"
#define SET_ASIDE(table)                                                                           \
    "UPDATE " table " SET question = '" OJB_EARLIER_RECIPE "' || question WHERE " CURRENT

static bool check_components(const OjbRecipe *old, const OjbRecipe *new, GError **error)
{
    bool same = old->components->len == new->components->len;

    for (unsigned i = 0; same && i < old->components->len; i++) {
        const OjbComponent *before = old->components->pdata[i];
        const OjbComponent *after = ojb_recipe_component(new, before->name);

        same = after && after->role == before->role;
    }
    return same || ojb_fail_usage(error,
                                  "%s has different components from the session, or gives them "
                                  "different roles: start a new hunt",
                                  new->source);
}

static double shorter_timeout(const OjbRecipe *old, const OjbRecipe *new)
{
    const double before = old->test.timeout > 0 ? old->test.timeout : INFINITY;
    const double after = new->test.timeout > 0 ? new->test.timeout : INFINITY;

    return MIN(before, after);
}

/* A candidate's runs are set aside together. Keeping only its passes would make it look good. */
static bool set_aside_runs(OjbSession *session, OjbReach reach, double timeout, GError **error)
{
    return ojb_sql_change(session->store,
                          SET_ASIDE("runs") " AND (question, point) IN (SELECT question, point "
                                            "FROM runs WHERE session = ?1 AND "
                                            "(?2 OR (?3 AND origin = 'built') OR (?4 AND outcome "
                                            "!= 'pass') OR seconds >= ?5))",
                          SQL_VALUES(SQL_INT(session->id), SQL_INT(reach & OJB_REACH_ALL_RUNS),
                                     SQL_INT(reach & OJB_REACH_OUR_BUILDS),
                                     SQL_INT(reach & OJB_REACH_FAILED_RUNS),
                                     SQL_REAL(reach & OJB_REACH_SLOW_RUNS ? timeout : INFINITY)),
                          error);
}

static void forget_conclusions(OjbSession *session, OjbReach reach, bool runs_stay)
{
    g_autoptr(OjbResult) former = session->result;

    session->result = ojb_struct_new(&ojb_result_type);
    if (!runs_stay)
        return;
    /* New runs must use the same setting and symptom as the earlier runs that still count. */
    session->result->setting = g_steal_pointer(&former->setting);
    session->result->provoking = g_steal_pointer(&former->provoking);
    if (!(reach & OJB_REACH_FAILED_RUNS))
        session->result->focus = g_steal_pointer(&former->focus);
}

static bool set_aside(OjbSession *session, OjbReach reach, double timeout, OjbRevision *revision,
                      GError **error)
{
    OjbStore *store = session->store;
    const OjbSqlValue *id = SQL_VALUES(SQL_INT(session->id));
    const int changes = sqlite3_total_changes(store->db);
    gint64 kept = 0;

    if (!set_aside_runs(session, reach, timeout, error))
        return false;
    revision->set_aside = (unsigned)sqlite3_changes(store->db);
    if ((reach & OJB_REACH_BROKEN_BUILDS) &&
        !ojb_sql_change(store, SET_ASIDE("builds") " AND outcome != 'built'", id, error))
        return false;
    /* A farm may still be running jobs by the old recipe. */
    if ((reach & ~OJB_REACH_HANDOFF) && !ojb_sql_change(store, SET_ASIDE("jobs"), id, error))
        return false;
    if (!ojb_sql_query(store, "SELECT count(*) FROM runs WHERE " CURRENT, id, ojb_sql_read_integer,
                       &kept, error))
        return false;
    revision->kept = (unsigned)kept;
    if (sqlite3_total_changes(store->db) != changes) {
        forget_conclusions(session, reach, kept > 0);
    } else if (reach & OJB_REACH_HANDOFF) {
        g_clear_pointer(&session->result->handoff, ojb_struct_free);
        g_clear_pointer(&session->result->narrow, ojb_struct_free);
    }
    return true;
}

bool ojb_session_revise(OjbSession *session, const OjbRecipe *recipe, OjbReach reach,
                        OjbRevision *revision, GError **error)
{
    const double timeout = shorter_timeout(session->recipe, recipe);

    if (!check_components(session->recipe, recipe, error) ||
        !ojb_sql_script(session->store, "BEGIN IMMEDIATE", error))
        return false;
    ojb_recipe_free(session->recipe);
    session->recipe = ojb_recipe_copy(recipe);
    g_autoptr(json_t) json = ojb_recipe_to_json(recipe);
    g_autofree char *text = ojb_json_dump(json);
    g_clear_pointer(&session->missing_secret, g_free);
    g_free(ojb_secrets_reveal(text, &session->missing_secret));
    /* These hashes were those of the old recipe. */
    if (reach & (OJB_REACH_OUR_BUILDS | OJB_REACH_ALL_RUNS))
        g_clear_pointer(&session->result->inputs, g_free);
    if (reach & OJB_REACH_ALL_RUNS)
        g_clear_pointer(&session->result->test_inputs, g_free);
    const bool stored =
        set_aside(session, reach, timeout, revision, error) && ojb_session_save(session, error);
    return ojb_sql_end(session->store, stored, error);
}

/* What earlier sessions in the state folder found out about the same test. */

#include "ojbisect/provoke/provoke.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/verdict/banner.h"

#define SESSIONS_TO_READ 100

static bool same_pairs(const GPtrArray *a, const GPtrArray *b)
{
    for (unsigned i = 0; i < a->len; i++) {
        const OjbPair *pair = a->pdata[i];

        if (g_strcmp0(pair->value, ojb_pairs_get(b, pair->name)) != 0)
            return false;
    }
    return a->len == b->len;
}

/* The commands that a session suggests name the subtest in which it found the failure. */
static bool same_subtest(const OjbSession *earlier, const char *subtest)
{
    const OjbFocus *focus = earlier->result->focus;
    const OjbFailure *failure = focus && focus->hunted->len ? focus->hunted->pdata[0] : NULL;

    if (earlier->recipe->test.subtest || !subtest)
        return g_strcmp0(earlier->recipe->test.subtest, subtest) == 0;
    return failure && g_strcmp0(failure->subtest, subtest) == 0;
}

static bool same_test(const OjbSession *earlier, const OjbRecipe *other)
{
    const OjbRecipe *one = earlier->recipe;
    const OjbTestRecipe *a = &one->test;
    const OjbTestRecipe *b = &other->test;

    return !g_strcmp0(a->run, b->run) && !g_strcmp0(a->target, b->target) &&
           same_subtest(earlier, b->subtest) && !g_strcmp0(a->fail_on, b->fail_on) &&
           g_strv_equal((const char **)a->options, (const char **)b->options) &&
           same_pairs(a->env, b->env) && same_pairs(one->vars, other->vars);
}

static OjbCandidate *commits_of(const OjbSessionRequest *request)
{
    g_autofree char *release = NULL;

    if (request->candidate)
        return ojb_candidate_copy(request->candidate);
    g_autofree char *path = g_build_filename(request->product, "release", NULL);
    return ojb_banner_commits(g_file_get_contents(path, &release, NULL, NULL) ? release : "");
}

/* A finished JDK names its commits in short, and not those of the tests. */
static bool same_build(const OjbSessionRequest *request, const OjbCandidate *build)
{
    g_autoptr(OjbCandidate) earlier = commits_of(request);
    unsigned shared = 0;

    for (unsigned i = 0; i < earlier->count; i++) {
        const char *commit = ojb_candidate_get(build, earlier->pins[i].component);

        if (commit && !ojb_sha_matches(commit, earlier->pins[i].commit))
            return false;
        shared += commit != NULL;
    }
    return shared > 0;
}

/* A session's failures are of our symptom if ours is unknown, or if it had the same one. */
static bool same_failure(const OjbSession *earlier, const OjbSymptom *reported)
{
    const OjbFocus *focus = earlier->result->focus;
    const OjbFailure *failure = focus && focus->hunted->len ? focus->hunted->pdata[0] : NULL;

    return !reported || earlier->recipe->test.fail_on || !failure || !failure->symptom ||
           ojb_symptom_matches(failure->symptom, reported);
}

static void take_setting(OjbSession *session, const OjbSession *earlier,
                         const OjbObserver *observer)
{
    OjbResult *result = session->result;
    g_autofree char *names = g_strjoinv(" and ", earlier->result->setting->names);

    result->setting = ojb_struct_copy(earlier->result->setting);
    result->provoking = ojb_struct_copy(earlier->result->provoking);
    result->focus = ojb_struct_copy(earlier->result->focus);
    ojb_observer_note(observer, OJB_NOTE_STEP, "starting with the setting %s from session %u",
                      names, earlier->id);
}

static bool take_rate(OjbSession *session, OjbSession *earlier, const OjbObserver *observer,
                      GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(earlier, "grind", error);
    OjbTally tally = ojb_provoking_tally(earlier->result->provoking, NULL);

    if (!records)
        return false;
    ojb_tally_add(&tally, ojb_evidence_at(records, &(OjbPoint){0}));
    if (tally.failures == 0)
        return true;
    g_autofree char *rate = g_strdup_printf("%u/%u", tally.failures, ojb_tally_runs(tally));
    ojb_observer_note(observer, OJB_NOTE_STEP, "taking the rate %s from session %u as a hint", rate,
                      earlier->id);
    return ojb_recipe_set(session->recipe, "search.rate", rate, "an earlier session", error);
}

static bool take_hints(OjbSession *session, OjbSession *earlier, const OjbCandidate *build,
                       const OjbObserver *observer, GError **error)
{
    const OjbResult *known = earlier->result;

    if ((earlier->kind != OJB_SESSION_GRIND && earlier->kind != OJB_SESSION_PROVOKE) ||
        !same_build(earlier->request, build) || session->result->setting ||
        !same_failure(earlier, session->request->symptom) ||
        !g_strv_equal((const char **)earlier->recipe->test.use,
                      (const char **)session->recipe->test.use))
        return true;
    if (known->setting && known->provoking && known->provoking->ended &&
        ojb_provoke_is_allowed(session->recipe)) {
        take_setting(session, earlier, observer);
        return true;
    }
    return session->recipe->search.rate > 0 || take_rate(session, earlier, observer, error);
}

/* Adds those of our own settings that test.use names, as an earlier session made them. */
static void take_own(OjbSession *session, const OjbProvoking *earlier)
{
    for (unsigned i = earlier ? earlier->own->len : 0; i > 0; i--) {
        const OjbSetting *own = earlier->own->pdata[i - 1];
        OjbSetting *before = session->result->setting;

        if (!g_strv_contains((const char **)session->recipe->test.use, own->names[0]) ||
            (before && g_strv_contains((const char **)before->names, own->names[0])))
            continue;
        session->result->setting = ojb_setting_join(before, own);
        ojb_struct_free(before);
    }
}

static const char *missing_own(const OjbSession *session)
{
    const OjbSetting *setting = session->result->setting;

    for (char **name = session->recipe->test.use; *name; name++) {
        if (!ojb_recipe_setting(session->recipe, *name) &&
            !(setting && g_strv_contains((const char **)setting->names, *name)))
            return *name;
    }
    return NULL;
}

bool ojb_provoke_recall(OjbSession *session, const OjbCandidate *build, const OjbObserver *observer,
                        GError **error)
{
    if (!build && !missing_own(session))
        return true;
    g_autoptr(GArray) ids = ojb_session_ids(session->store, error);
    if (!ids)
        return false;
    for (unsigned i = ids->len; i > 0 && i + SESSIONS_TO_READ > ids->len; i--) {
        const unsigned id = g_array_index(ids, unsigned, i - 1);
        /* A hint is not worth an error, so a session that cannot be read is passed over. */
        g_autoptr(OjbSession) earlier =
            id == session->id ? NULL : ojb_session_open(session->store, id, NULL);

        if (!earlier || !same_test(earlier, session->recipe))
            continue;
        take_own(session, earlier->result->provoking);
        if (build && !take_hints(session, earlier, build, observer, error))
            return false;
    }
    return !missing_own(session) ||
           ojb_fail_usage(error,
                          "the setting '%s' is made from earlier runs, and no session in this "
                          "state folder has made it for this test; run 'ojbisect provoke' first",
                          missing_own(session));
}

/* Which reports get a hunt, and which of them share one. */

#include "bot.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/sha.h"
#include "ojbisect/hunt/farm.h"

static bool check_platform(const OjbBot *bot, const char *platform, GError **error)
{
    GStrv globs = bot->recipe->triage.platforms;

    if (!platform || !globs[0])
        return true;
    for (char **glob = globs; *glob; glob++) {
        if (g_pattern_match_simple(*glob, platform))
            return true;
    }
    g_autofree char *ours = g_strjoinv(", ", globs);
    return ojb_fail_usage(error, "its platform %s is not among triage.platforms (%s)", platform,
                          ours);
}

static bool mentions_target(const char *text)
{
    return text && strstr(text, "OJB_TARGET");
}

static bool any_mentions_target(const GPtrArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        if (mentions_target(((const OjbPair *)pairs->pdata[i])->value))
            return true;
    }
    return false;
}

static bool check_target(const OjbRecipe *recipe, GError **error)
{
    const OjbTestRecipe *test = &recipe->test;
    const bool needed = mentions_target(test->run) || mentions_target(test->prepare) ||
                        any_mentions_target(test->env) ||
                        any_mentions_target(recipe->test_executor.parameters);

    if (test->target ? !ojb_target_is_plain(test->target) : needed)
        return ojb_fail_usage(error, "it names no test by a plain name");
    return ojb_recipe_check_test(recipe, error);
}

/* A search without a good end can go far back, and no person is there to judge its cost. */
static bool check_ends(const OjbRequest *request, GError **error)
{
    const OjbRange *open = NULL;
    bool has_good = request->ends.ends[ojb_ends_index(false, true)].text;

    for (unsigned i = 0; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];

        open = open || range->good ? open : range;
        has_good |= range->good && (!range->bad || !ojb_sha_matches(range->good, range->bad));
    }
    if (!has_good && open)
        return ojb_fail_usage(error, "it names no good commit of %s", open->component);
    return has_good || request->ranges->len > 0 ||
           ojb_fail_usage(error, "it names no commits of the components");
}

/* Anyone can get a commit into a repository's pull request refs, and building it would run it. */
static bool check_published(OjbHistory *history, const char *component, const char *revision,
                            GError **error)
{
    g_autofree char *commit = ojb_history_resolve(history, component, revision, error);
    bool published = false;

    return commit && ojb_history_is_published(history, component, commit, &published, error) &&
           (published ||
            ojb_fail_usage(error, "%s %.10s is on no branch or tag", component, commit));
}

static OjbTimeline *make_timeline(const OjbBot *bot, const OjbRequest *request, GError **error)
{
    g_autoptr(OjbHistory) history =
        ojb_history_open(request->recipe, ojb_store_folder(bot->store), bot->observer);

    if (!ojb_request_complete(request, history, ojb_store_folder(bot->store), bot->observer, error))
        return NULL;
    for (unsigned i = 0; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];

        if (!range->good) {
            ojb_fail_usage(error, "it names no good commit of %s", range->component);
            return NULL;
        }
        if (!check_published(history, range->component, range->good, error) ||
            !check_published(history, range->component, range->bad, error))
            return NULL;
    }
    OjbTimeline *timeline = ojb_timeline_make(history, request->ranges, false, error);
    if (timeline)
        timeline->ends = g_strv_builder_end(request->ends.told);
    return timeline;
}

/* The hash leaves out components that do not move, since few reports name them all. */
static char *hash_range(const OjbTimeline *timeline)
{
    g_autoptr(json_t) ends = json_object();

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        json_object_set_new(ends, chain->component,
                            json_pack("[ss]", chain->start, ojb_chain_head(chain, chain->length)));
    }
    return ojb_bot_hash(ends);
}

/* Whether it says more than that a test crashed, hung or failed. */
static bool is_specific(const OjbSymptom *symptom)
{
    return symptom && symptom->kind != OJB_SYMPTOM_TIMEOUT &&
           (symptom->vm_state || symptom->exception ||
            (symptom->detail && symptom->kind != OJB_SYMPTOM_CRASH));
}

/* What sets two runs of one target apart. It is JSON null where nothing does. */
static json_t *part_of(const OjbRecipe *recipe)
{
    const char *custom = ojb_pairs_get(recipe->test.env, "CUSTOM_TARGET");
    const char *flag = ojb_pairs_get(recipe->test.env, "TEST_FLAG");

    if (!custom && !flag && !recipe->test.subtest)
        return json_null();
    return json_pack("[ooo]", ojb_json_text(custom), ojb_json_text(flag),
                     ojb_json_text(recipe->test.subtest));
}

static bool is_same_test(const OjbRecipe *recipe, const json_t *hunt)
{
    g_autoptr(json_t) part = part_of(recipe);
    const json_t *hunted = json_object_get(hunt, "part");

    return g_strcmp0(recipe->test.target, ojb_json_get_text(hunt, "target")) == 0 &&
           json_equal(part, hunted ? hunted : json_null());
}

static bool is_same_failure(const OjbRequest *request, const json_t *hunt)
{
    g_autoptr(OjbSymptom) hunted = ojb_symptom_from_json(json_object_get(hunt, "symptom"));
    const OjbSymptom *reported = request->symptom;

    if (hunted && reported && !ojb_symptom_matches(reported, hunted) &&
        !ojb_symptom_matches(hunted, reported))
        return false;
    return is_same_test(request->recipe, hunt) || (is_specific(hunted) && is_specific(reported));
}

static bool create_hunt(const OjbBot *bot, OjbCase *item, const OjbRequest *request,
                        const OjbTimeline *timeline, const char *range, GError **error)
{
    if (!ojb_recipe_add_nightlies(request->recipe, bot->observer, error))
        return false;
    g_autoptr(OjbSession) session = ojb_hunt_create(bot->store, request->recipe, timeline,
                                                    request->symptom, request->until, error);

    if (!session)
        return false;
    g_autofree char *name = g_strdup_printf("%s/%u", range, session->id);
    g_autoptr(json_t) hunt =
        json_pack("{sI so so?}", "session", (json_int_t)session->id, "target",
                  ojb_json_text(request->recipe->test.target), "symptom",
                  request->symptom ? ojb_symptom_to_json(request->symptom) : NULL);
    json_object_set_new(hunt, "part", part_of(request->recipe));
    if (!ojb_bot_remember(bot, OJB_MEMORY_HUNT, name, hunt, error))
        return false;
    item->hunt = g_steal_pointer(&name);
    item->session = session->id;
    return true;
}

static bool join_hunt(const OjbBot *bot, OjbCase *item, const OjbRequest *request, GError **error)
{
    g_autoptr(OjbTimeline) timeline = make_timeline(bot, request, error);

    if (!timeline)
        return false;
    g_autofree char *range = hash_range(timeline);
    g_autofree char *prefix = g_strconcat(OJB_MEMORY_HUNT, range, "/", NULL);
    g_autoptr(json_t) hunts = ojb_store_recall_all(bot->store, prefix, error);
    const char *key = NULL;
    json_t *hunt = NULL;

    json_object_foreach(hunts, key, hunt) {
        if (is_same_failure(request, hunt)) {
            item->hunt = g_strdup(key + strlen(OJB_MEMORY_HUNT));
            item->session = ojb_json_get_count(hunt, "session");
            return true;
        }
    }
    return hunts && create_hunt(bot, item, request, timeline, range, error);
}

/* A report with an unchanged fingerprint keeps its hunt, which saves a git fetch. */
static char *fingerprint_of(const OjbRequest *request)
{
    json_t *ranges = json_object();

    for (unsigned i = 0; i < request->ranges->len; i++) {
        const OjbRange *range = request->ranges->pdata[i];

        json_object_set_new(ranges, range->component,
                            json_pack("[s? s?]", range->good, range->bad));
    }
    if (request->ends.ends[0].text || request->ends.ends[1].text)
        json_object_set_new(
            ranges, "",
            json_pack("[s? s?]", request->ends.ends[0].text, request->ends.ends[1].text));
    g_autoptr(json_t) facts = json_pack(
        "[o o o o?]", ranges, ojb_json_text(request->recipe->test.target), part_of(request->recipe),
        request->symptom ? ojb_symptom_to_json(request->symptom) : NULL);
    return ojb_bot_hash(facts);
}

static bool keep_or_join_hunt(const OjbBot *bot, OjbCase *item, const OjbRequest *request,
                              GError **error)
{
    g_autofree char *key = ojb_case_key(item);
    g_autofree char *fingerprint = fingerprint_of(request);
    g_autoptr(json_t) before = ojb_bot_recall(bot, OJB_MEMORY_CASE, key, error);

    if (!before)
        return false;
    if (g_strcmp0(ojb_json_get_text(before, "fingerprint"), fingerprint) == 0) {
        if (!ojb_case_restore_hunt(bot, item, before, error))
            return false;
        if (item->hunt)
            return true;
    }
    if (!join_hunt(bot, item, request, error))
        return false;
    g_autoptr(json_t) now = json_pack("{ss ss so}", "fingerprint", fingerprint, "hunt", item->hunt,
                                      "url", ojb_json_text(item->url));
    if (item->nights.job)
        json_object_set_new(now, "good", json_integer(item->nights.good));
    return ojb_bot_remember(bot, OJB_MEMORY_CASE, key, now, error);
}

/* Without a timeout, the first run of a test that hangs would never end. */
static bool limit_hang(OjbRecipe *recipe, double seconds, GError **error)
{
    g_autofree char *limit = g_strdup_printf("%.0fs", seconds);

    if (seconds == 0)
        return true;
    if (recipe->test.timeout == 0 &&
        !ojb_recipe_set(recipe, "test.timeout", limit, "triage", error))
        return false;
    return ojb_recipe_set(recipe, "test.on_timeout", "fail", "triage", error);
}

bool ojb_bot_assign_hunt(const OjbBot *bot, OjbCase *item, GError **error)
{
    g_auto(OjbRequest) request = ojb_request_of(ojb_recipe_copy(bot->recipe));

    if (!check_platform(bot, item->report->platform.value, error))
        return false;
    if (!ojb_request_apply_report(&request, item->report, NULL, error))
        return false;
    ojb_request_fit_farm(&request, NULL);
    if (!check_ends(&request, error) || !check_target(request.recipe, error))
        return false;
    if (!limit_hang(request.recipe, item->timeout, error))
        return false;
    return keep_or_join_hunt(bot, item, &request, error);
}

#include "bot.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/text.h"
#include "ojbisect/hunt/hunt.h"
#include "ojbisect/recipe/credentials.h"
#include "ojbisect/store/paths.h"

bool ojb_triage_check(const OjbRecipe *recipe, const char *state, bool post, GError **error)
{
    const OjbTriageRecipe *triage = &recipe->triage;
    const char *token = g_getenv("GITHUB_TOKEN");

    if (!triage->github_repo && !triage->jenkins_url && !triage->folder)
        return ojb_fail_usage(error,
                              "no source of reports in %s: set triage.github, triage.jenkins or "
                              "triage.folder",
                              recipe->source);
    if (post && triage->github_repo && !triage->github_token_command && (!token || !*token))
        return ojb_fail_usage(error, "no token to post with: set $GITHUB_TOKEN");

    /* The reports will name the target. */
    g_autoptr(OjbRecipe) completed = ojb_recipe_copy(recipe);
    return ojb_recipe_set(completed, "test.target", "target", "triage", error) &&
           ojb_hunt_check_recipe(completed, state, error);
}

/* A session keeps its recipe, so a hunt that failed starts afresh once the recipe is mended. */
static bool forget_failed_hunts(const OjbBot *bot, GError **error)
{
    g_autoptr(json_t) hunts = ojb_store_recall_all(bot->store, OJB_MEMORY_HUNT, error);
    const char *key = NULL;
    json_t *memory = NULL;

    json_object_foreach(hunts, key, memory) {
        const char *recipe = ojb_json_get_text(memory, "failed_with");

        if (recipe && strcmp(recipe, bot->recipe_hash) != 0 &&
            !ojb_store_remember(bot->store, key, NULL, error))
            return false;
    }
    return hunts != NULL;
}

/*
 * Forgets the earlier cases that this pass did not see. With `keep`, those with unfinished hunts
 * stay.
 */
static bool carry_over(OjbBot *bot, OjbSource source, bool keep, GError **error)
{
    g_autofree char *prefix = g_strconcat(OJB_MEMORY_CASE, ojb_source_names[source], "/", NULL);
    g_autoptr(json_t) cases = ojb_store_recall_all(bot->store, prefix, error);
    const char *key = NULL;
    json_t *memory = NULL;

    json_object_foreach(cases, key, memory) {
        const char *name = key + strlen(prefix);

        if (ojb_case_find(bot->pass, source, name))
            continue;
        OjbCase *item = ojb_case_add(bot->pass, source, name, ojb_json_get_text(memory, "url"));
        if (!ojb_case_restore_hunt(bot, item, memory, error))
            return false;
        if (keep && ojb_bot_is_unfinished(bot, item->session))
            continue;
        g_ptr_array_remove(bot->pass->cases, item);
        if (!ojb_store_remember(bot->store, key, NULL, error))
            return false;
    }
    return cases != NULL;
}

static bool read_sources(OjbBot *bot, GError **error)
{
    static bool (*const readers[])(OjbBot *, GError **) = {
        [OJB_SOURCE_GITHUB] = ojb_bot_read_issues,
        [OJB_SOURCE_JENKINS] = ojb_bot_read_nightly,
        [OJB_SOURCE_FOLDER] = ojb_bot_read_folder,
    };

    for (OjbSource source = 0; source < OJB_SOURCE_COUNT; source++) {
        g_autoptr(GError) cause = NULL;
        const bool read = readers[source](bot, &cause);
        /* A closed issue or a removed file ends its hunt, but one lucky night does not. */
        const bool lingers = source == OJB_SOURCE_JENKINS && bot->recipe->triage.jenkins_url;

        if (!ojb_signals_check(error))
            return false;
        if (!read)
            ojb_bot_problem(bot, "cannot read triage.%s: %s", ojb_source_names[source],
                            cause->message);
        if (!carry_over(bot, source, !read || lingers, error))
            return false;
    }
    return true;
}

static bool assign_hunts(OjbBot *bot, GError **error)
{
    for (unsigned i = 0; i < bot->pass->cases->len && !ojb_signals_caught(); i++) {
        OjbCase *item = g_ptr_array_index(bot->pass->cases, i);
        g_autoptr(GError) cause = NULL;

        if (item->report && !ojb_bot_assign_hunt(bot, item, &cause))
            ojb_case_set_error(item, cause);
    }
    for (unsigned i = 0; i < bot->pass->cases->len; i++) {
        OjbCase *item = g_ptr_array_index(bot->pass->cases, i);

        if (item->report && !ojb_bot_adopt_nightly(bot, item, error))
            return false;
    }
    return ojb_signals_check(error);
}

static bool write_digest(const OjbBot *bot, GError **error)
{
    g_autofree char *text = ojb_triage_run_to_markdown(bot->pass);

    bot->pass->digest = ojb_path_digest(ojb_store_folder(bot->store));
    return ojb_file_write(bot->pass->digest, text, error);
}

static bool run_pass(OjbBot *bot, GError **error)
{
    if (!forget_failed_hunts(bot, error))
        return false;
    if (!read_sources(bot, error))
        return false;
    if (!assign_hunts(bot, error))
        return false;
    if (!ojb_bot_run_hunts(bot, error))
        return false;
    return write_digest(bot, error);
}

OjbTriageRun *ojb_triage_run(OjbStore *store, const OjbRecipe *recipe, bool post,
                             const OjbObserver *observer, GError **error)
{
    g_autofree char *lock_path = ojb_path_triage_lock(ojb_store_folder(store));
    g_autoptr(json_t) whole_recipe = ojb_recipe_to_json(recipe);
    g_autofree char *recipe_hash = ojb_bot_hash(whole_recipe);
    g_autoptr(OjbHttp) http = ojb_recipe_http(recipe, observer);
    g_autoptr(OjbTriageRun) pass = ojb_triage_run_new();
    g_autoptr(OjbLock) lock = NULL;
    OjbBot bot = {
        .store = store,
        .recipe = recipe,
        .recipe_hash = recipe_hash,
        .observer = observer,
        .github = {http, ojb_github_api(recipe->triage.github_api), recipe->triage.github_repo},
        .pass = pass,
        .post = post,
    };

    if (!ojb_lock_take(lock_path, OJB_LOCK_EXCLUSIVE, 0, &lock, error))
        return NULL;
    pass->busy = !lock;
    if (lock && !run_pass(&bot, error))
        return NULL;
    return g_steal_pointer(&pass);
}

/* What every run of a session has in common: its options, its settings, and the failure. */

#include "internal.h"

#include <math.h>

static void prepend(GStrv *list, GStrv first)
{
    if (!first || !*first)
        return;
    g_autoptr(GStrvBuilder) both = g_strv_builder_new();
    g_strv_builder_addv(both, (const char **)first);
    if (*list)
        g_strv_builder_addv(both, (const char **)*list);
    g_strfreev(*list);
    *list = g_strv_builder_end(both);
}

OjbSetting *ojb_setting_of_recipe(const OjbSettingRecipe *written)
{
    OjbSetting *setting = ojb_struct_new(&ojb_setting_type);

    ojb_member_add_text(&setting->names, written->name);
    prepend(&setting->options, written->options);
    for (unsigned i = 0; i < written->env->len; i++) {
        const OjbPair *pair = written->env->pdata[i];
        g_autofree char *assignment = g_strconcat(pair->name, "=", pair->value, NULL);

        ojb_member_add_text(&setting->env, assignment);
    }
    setting->load = written->load;
    return setting;
}

OjbSetting *ojb_setting_join(const OjbSetting *first, const OjbSetting *second)
{
    OjbSetting *both = ojb_struct_copy(second);

    if (!first)
        return both;
    prepend(&both->names, first->names);
    prepend(&both->options, first->options);
    prepend(&both->env, first->env);
    both->load |= first->load;
    both->command = both->command ? both->command : g_strdup(first->command);
    both->cut = isnan(both->cut) ? first->cut : both->cut;
    return both;
}

void ojb_setting_apply(const OjbSetting *setting, OjbRunSpec *spec)
{
    prepend(&spec->options, setting->options);
    prepend(&spec->env, setting->env);
    spec->placement.load |= setting->load;
    if (!spec->command)
        spec->command = g_strdup(setting->command);
    if (spec->cut == 0 && setting->cut > 0)
        spec->cut = setting->cut;
}

/*
 * Later options override earlier ones, so each step puts its own in front of the more specific
 * ones.
 */
void ojb_session_add_settings(const OjbSession *session, OjbRunSpec *spec)
{
    const OjbTestRecipe *test = &session->recipe->test;
    const OjbSetting *chosen = session->result->setting;

    if (chosen && !spec->as_reported)
        ojb_setting_apply(chosen, spec);
    for (unsigned i = g_strv_length(test->use); i > 0; i--) {
        const OjbSettingRecipe *written = ojb_recipe_setting(session->recipe, test->use[i - 1]);
        g_autoptr(OjbSetting) setting = written ? ojb_setting_of_recipe(written) : NULL;

        if (setting)
            ojb_setting_apply(setting, spec);
    }
    if (!spec->own_options)
        prepend(&spec->options, test->options);
}

void ojb_runner_keep_to_failure(OjbRunner *runner, const OjbCandidate *bad,
                                const OjbCandidate *good)
{
    OjbResult *result = runner->session->result;

    if (!result->focus)
        result->focus = ojb_struct_new(&ojb_focus_type);
    ojb_judge_set_focus(runner->judge, result->focus);
    g_free(runner->bad_end);
    g_free(runner->good_end);
    runner->bad_end = bad ? ojb_candidate_text(bad) : NULL;
    runner->good_end = good ? ojb_candidate_text(good) : NULL;
}

static bool is_at(const OjbPointState *state, const char *candidate)
{
    return candidate && g_strcmp0(state->candidate, candidate) == 0;
}

/*
 * A run that shows a new symptom was judged before we learn of it, and stays no evidence. If it
 * counted, the bad end would seem to fail more often than the other bad builds.
 */
bool ojb_runner_learn_failure(OjbRunner *runner, const OjbPointState *state,
                              const OjbRunVerdict *verdict, GError **error)
{
    const OjbResult *result = runner->session->result;
    const OjbRunSpec *spec = &state->spec;
    const bool at_bad_end =
        is_at(state, runner->bad_end) && !result->setting && !spec->under_trial && !spec->outputs;
    bool learned = false;

    /* A subtest that runs by itself has no name in the output. */
    if (!result->focus || spec->command)
        return true;
    if (is_at(state, runner->good_end))
        learned |= ojb_failures_add(result->focus->at_good_end, verdict->failures);
    if (ojb_judge_is_told(runner->judge) || at_bad_end || spec->shows_failure)
        learned |= ojb_failures_add(result->focus->hunted, verdict->failures);
    return !learned || ojb_session_save(runner->session, error);
}

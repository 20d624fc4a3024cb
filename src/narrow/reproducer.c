/* The one-line command that shows the failure: the JIT options, then a way to run the test. */

#include "steps.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "ojbisect/narrow/narrow.h"
#include "ojbisect/runner/launch.h"

#define REPLAY_FORMAT 1

/* The VM's own variables, which the command sets, and those in which a run is given the same. */
static const struct {
    const char *vms;
    const char *ours;
    char separator;
} option_variables[] = {{"TR_Options", OJB_TR_OPTIONS, ','},
                        {"TR_OptionsAOT", OJB_TR_OPTIONS_AOT, ','},
                        {"_JAVA_OPTIONS", OJB_JAVA_OPTIONS, ' '}};

/* As a shell word in which the state folder is "$state", so that the folder may move. */
static char *movable_word(const char *text, const char *state)
{
    g_autofree char *prefix = g_strconcat(state, "/", NULL);
    g_auto(GStrv) parts = g_strsplit(text, prefix, -1);

    for (char **part = parts; *part; part++) {
        g_autofree char *plain = *part;

        *part = ojb_text_shell_word(plain);
    }
    return g_strjoinv("\"$state\"/", parts);
}

/* All that stays the same goes into a script, so that the command is short and easy to vary. */
static bool write_script(OjbJitSearch *jit, GStrv env, const char *state)
{
    g_autoptr(GString) text = g_string_new("# Runs the test once, in a new folder.\n"
                                           "state=$(cd \"$(dirname \"$0\")/../../..\" && pwd)\n");
    g_autofree char *path = g_build_filename(jit->folder, "test.sh", NULL);
    g_autofree char *launch = ojb_launch_command(
        jit->recipe->test.run, ojb_jdk_kind(g_environ_getenv(env, "OJB_PRODUCT")), env, "jdk");

    g_string_append_printf(text, "export OJB_JIT_OPTIONS=\"$%s\"\n",
                           ojb_dialect_variable(jit->dialect));
    for (size_t i = 0; i < G_N_ELEMENTS(option_variables); i++)
        g_string_append_printf(text, "export %s=\"$%s\"; unset %s\n", option_variables[i].ours,
                               option_variables[i].vms, option_variables[i].vms);
    for (char **variable = env; *variable; variable++) {
        g_autofree char *word = movable_word(*variable, state);

        if (!g_str_has_prefix(*variable, "OJB_JIT_OPTIONS="))
            g_string_append_printf(text, "export %s\n", word);
    }
    g_string_append_printf(text,
                           "OJB_FILES=$(mktemp -d) && OJB_RUN_DIR=$OJB_FILES/run && "
                           "mkdir \"$OJB_RUN_DIR\" && cd \"$OJB_RUN_DIR\" || exit 127\n"
                           "export OJB_FILES OJB_RUN_DIR\n%s",
                           launch);
    ojb_member_set_text(&jit->finding->script, path);
    return ojb_file_write(path, text->str, &jit->error);
}

static bool set_variable(OjbRecipe *recipe, const char *name, const char *value, GError **error)
{
    g_autofree char *key = g_strconcat("test.env.", name, NULL);

    return !value || ojb_recipe_set(recipe, key, value, name, error);
}

/* A replay is a session of its own, so the setting that this one chose goes into its recipe. */
static bool add_setting(OjbRecipe *recipe, const OjbSetting *setting, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_addv(builder, (const char **)recipe->test.options);
    g_strv_builder_addv(builder, (const char **)setting->options);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    if (!ojb_recipe_set_list(recipe, "test.options", (const char *const *)options, "setting",
                             error))
        return false;
    for (char **assignment = setting->env; *assignment; assignment++) {
        g_auto(GStrv) sides = g_strsplit(*assignment, "=", 2);

        if (!set_variable(recipe, sides[0], sides[1], error))
            return false;
    }
    return !setting->command ||
           ojb_recipe_set(recipe, "test.run", setting->command, "setting", error);
}

static bool write_replay(OjbJitSearch *jit, const OjbSetting *setting)
{
    const OjbCandidate *candidate = jit->subject->candidate;
    g_autofree char *path = g_build_filename(jit->folder, "replay.json", NULL);
    g_autoptr(json_t) written = ojb_recipe_to_json(jit->recipe);
    g_autoptr(OjbRecipe) recipe = ojb_recipe_from_json(written, &jit->error);

    if (!recipe || (setting && !add_setting(recipe, setting, &jit->error)))
        return false;
    g_autoptr(json_t) replay = json_pack("{s:i, s:o, s:o*, s:o, s:s, s:I}", "replay", REPLAY_FORMAT,
                                         "recipe", ojb_recipe_to_json(recipe), "candidate",
                                         candidate ? ojb_candidate_to_json(candidate) : NULL,
                                         "product", ojb_json_text(jit->subject->product),
                                         "variable", ojb_dialect_variable(jit->dialect), "runs",
                                         (json_int_t)ojb_jit_patience(&jit->problem));

    ojb_member_set_text(&jit->finding->replay, path);
    return ojb_json_write(path, replay, &jit->error);
}

/* Whether a script can run it: nothing has to be started, prepared, checked out or passed on. */
static bool stands_alone(const OjbJitSearch *jit)
{
    const OjbTestRecipe *test = &jit->recipe->test;
    const GPtrArray *components = jit->recipe->components;
    bool alone = test->services->len == 0 && !test->prepare && !test->options[0] && !test->use[0];

    alone &= components->len == 0 || !strstr(test->run, "OJB_WORKSPACE");
    for (unsigned i = 0; jit->subject->candidate && i < components->len; i++)
        alone &= ((const OjbComponent *)components->pdata[i])->role != OJB_ROLE_TEST;
    for (unsigned i = 0; i < test->env->len; i++) {
        const OjbPair *pair = test->env->pdata[i];

        alone &=
            !strstr(pair->value, "${OJB_JIT_OPTIONS}") && !strstr(pair->value, "${OJB_RUN_DIR}");
    }
    return alone;
}

static bool write_runner(OjbJitSearch *jit, const OjbSession *session)
{
    const OjbSetting *setting = session->result->setting;

    if (setting || !stands_alone(jit))
        return write_replay(jit, setting);
    g_auto(GStrv) env = ojb_runner_environment(jit->runner, jit->subject, &jit->error);
    return env && write_script(jit, env, ojb_store_folder(session->store));
}

bool ojb_write_reproducer(OjbJitSearch *jit)
{
    const OjbSession *session = ojb_runner_session(jit->runner);
    g_auto(GStrv) options = ojb_jit_options_variables(&jit->setting, jit->dialect, NULL, NULL);
    g_autoptr(GString) command = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(option_variables); i++) {
        const char *ours = g_environ_getenv(options, option_variables[i].ours);
        /* The search's runs had what the user exported, and the assignment would replace that. */
        g_autoptr(GString) value = g_string_new(g_getenv(option_variables[i].vms));

        if (ours)
            ojb_options_add(value, option_variables[i].separator, "%s", ours);
        g_autofree char *word = ojb_text_shell_word(value->str);
        if (value->len > 0)
            g_string_append_printf(command, "%s=%s ", option_variables[i].vms, word);
    }
    if (!write_runner(jit, session))
        return false;
    ojb_member_set_text(&jit->finding->variables, command->str);
    ojb_narrow_result_locate(jit->finding, ojb_store_folder(session->store));
    return true;
}

/* Moves the options from our environment, which builds would see too, to where runs expect them. */
static bool pass_options_on(OjbRecipe *recipe, const char *variable, GError **error)
{
    g_autofree char *options = g_strdup(g_getenv(variable));

    /* Variables are set in order, and the recipe's own may refer to OJB_JIT_OPTIONS. */
    for (unsigned i = 0; options && i < recipe->test.env->len; i++) {
        const OjbPair *pair = recipe->test.env->pdata[i];
        g_autofree char *name = g_strdup(pair->name);
        g_autoptr(GString) value = g_string_new(pair->value);

        if (g_string_replace(value, "${OJB_JIT_OPTIONS}", options, 0) > 0 &&
            !set_variable(recipe, name, value->str, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(option_variables); i++) {
        const char *name = option_variables[i].vms;

        if (!set_variable(recipe, option_variables[i].ours, g_getenv(name), error))
            return false;
        g_unsetenv(name);
    }
    return set_variable(recipe, "OJB_JIT_OPTIONS", options, error);
}

OjbRecipe *ojb_narrow_read_replay(const char *path, OjbRunSpec *subject, unsigned *runs,
                                  GError **error)
{
    g_autoptr(json_t) replay = ojb_json_read(path, error);
    const json_t *candidate = json_object_get(replay, "candidate");
    const char *product = ojb_json_get_text(replay, "product");
    const char *variable = ojb_json_get_text(replay, "variable");

    if (!replay)
        return NULL;
    if (ojb_json_get_count(replay, "replay") != REPLAY_FORMAT || !variable ||
        (!product && !json_is_object(candidate))) {
        ojb_fail_usage(error, "'%s' is not the replay.json of a JIT search", path);
        return NULL;
    }
    g_autoptr(OjbRecipe) recipe = ojb_recipe_from_json(json_object_get(replay, "recipe"), error);
    if (!recipe || !pass_options_on(recipe, variable, error))
        return NULL;
    subject->candidate = candidate ? ojb_candidate_from_json(candidate) : NULL;
    subject->product = g_strdup(product);
    *runs = MAX(ojb_json_get_count(replay, "runs"), 1);
    return g_steal_pointer(&recipe);
}

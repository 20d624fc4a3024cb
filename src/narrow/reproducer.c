/* The one-line command that shows the failure: the JIT options, then a way to run the test. */

#include "steps.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "ojbisect/narrow/narrow.h"

#define REPLAY_FORMAT 1

static const char *const option_variables[] = {"TR_Options", "TR_OptionsAOT", "_JAVA_OPTIONS",
                                               NULL};

/* Whether the command sets it, in which case the script must not. */
static bool is_among(const char *variable, GStrv variables)
{
    g_autofree char *name = g_strndup(variable, strcspn(variable, "="));

    return g_environ_getenv(variables, name) != NULL;
}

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
static bool write_script(OjbJitSearch *jit, GStrv options, const char *state)
{
    g_auto(GStrv) env = ojb_runner_environment(jit->runner, jit->subject, &jit->error);
    g_autoptr(GString) text = g_string_new("# Runs the test once, in a new folder.\n"
                                           "state=$(cd \"$(dirname \"$0\")/../../..\" && pwd)\n");
    g_autofree char *test = g_shell_quote(jit->recipe->test.run);
    g_autofree char *path = g_build_filename(jit->folder, "test.sh", NULL);

    if (!env)
        return false;
    for (char **variable = env; *variable; variable++) {
        g_autofree char *word = movable_word(*variable, state);

        if (!is_among(*variable, options))
            g_string_append_printf(text, "export %s\n", word);
    }
    g_string_append_printf(text,
                           "export OJB_JIT_OPTIONS=\"$%s\" TR_silentEnv=1\n"
                           "OJB_RUN_DIR=$(mktemp -d) && export OJB_RUN_DIR && cd \"$OJB_RUN_DIR\" "
                           "&& exec /bin/sh -c %s\n",
                           ojb_dialect_variable(jit->dialect), test);
    ojb_member_set_text(&jit->finding->script, path);
    return ojb_file_write(path, text->str, &jit->error);
}

static bool write_replay(OjbJitSearch *jit)
{
    const OjbCandidate *candidate = jit->subject->candidate;
    g_autofree char *path = g_build_filename(jit->folder, "replay.json", NULL);
    g_autoptr(json_t) replay = json_pack("{s:i, s:o, s:o*, s:o, s:s, s:I}", "replay", REPLAY_FORMAT,
                                         "recipe", ojb_recipe_to_json(jit->recipe), "candidate",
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
    const OjbRecipe *recipe = jit->recipe;
    bool alone = recipe->test.services->len == 0 && !recipe->test.prepare;

    for (unsigned i = 0; jit->subject->candidate && i < recipe->components->len; i++)
        alone &= ((const OjbComponent *)recipe->components->pdata[i])->role != OJB_ROLE_TEST;
    for (unsigned i = 0; i < recipe->test.env->len; i++) {
        const OjbPair *pair = recipe->test.env->pdata[i];

        alone &=
            !strstr(pair->value, "${OJB_JIT_OPTIONS}") && !strstr(pair->value, "${OJB_RUN_DIR}");
    }
    return alone;
}

bool ojb_write_reproducer(OjbJitSearch *jit)
{
    g_auto(GStrv) options =
        ojb_jit_options_variables(&jit->setting, jit->dialect, NULL, jit->recipe->test.env, NULL);
    g_autoptr(GString) command = g_string_new(NULL);
    const char *state = ojb_store_folder(ojb_runner_session(jit->runner)->store);

    for (const char *const *name = option_variables; *name; name++) {
        const char *value = g_environ_getenv(options, *name);
        g_autofree char *word = value ? ojb_text_shell_word(value) : NULL;

        if (word)
            g_string_append_printf(command, "%s=%s ", *name, word);
    }
    if (!(stands_alone(jit) ? write_script(jit, options, state) : write_replay(jit)))
        return false;
    ojb_member_set_text(&jit->finding->variables, command->str);
    ojb_narrow_result_locate(jit->finding, state);
    return true;
}

static bool set_variable(OjbRecipe *recipe, const char *name, const char *value, GError **error)
{
    g_autofree char *key = g_strconcat("test.env.", name, NULL);

    return !value || ojb_recipe_set(recipe, key, value, name, error);
}

/* Variables are set in order, and the recipe's own may refer to OJB_JIT_OPTIONS. */
static bool pass_options_on(OjbRecipe *recipe, const char *options, GError **error)
{
    for (unsigned i = 0; options && i < recipe->test.env->len; i++) {
        const OjbPair *pair = recipe->test.env->pdata[i];
        g_autofree char *name = g_strdup(pair->name);
        g_autoptr(GString) value = g_string_new(pair->value);

        if (g_string_replace(value, "${OJB_JIT_OPTIONS}", options, 0) > 0 &&
            !set_variable(recipe, name, value->str, error))
            return false;
    }
    for (const char *const *name = option_variables; *name; name++) {
        if (!set_variable(recipe, *name, g_getenv(*name), error))
            return false;
    }
    return set_variable(recipe, "OJB_JIT_OPTIONS", options, error) &&
           set_variable(recipe, "TR_silentEnv", "1", error);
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
        ojb_fail_usage(error, "'%s' is no replay.json of a JIT search", path);
        return NULL;
    }
    g_autoptr(OjbRecipe) recipe = ojb_recipe_from_json(json_object_get(replay, "recipe"), error);
    if (!recipe || !pass_options_on(recipe, g_getenv(variable), error))
        return NULL;
    subject->candidate = candidate ? ojb_candidate_from_json(candidate) : NULL;
    subject->product = g_strdup(product);
    *runs = MAX(ojb_json_get_count(replay, "runs"), 1);
    return g_steal_pointer(&recipe);
}

#include "fixture.h"

#include "ojbisect/base/process.h"

static const char prelude[] =
    "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=Test "
    "GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=Test "
    "GIT_COMMITTER_EMAIL=test@example.org\n"
    "at() { export GIT_COMMITTER_DATE=\"$((1600000000 + 3600 * $1)) +0000\"; "
    "export GIT_AUTHOR_DATE=\"$GIT_COMMITTER_DATE\"; }\n"
    "repo() { git init -q --template= -b main \"$@\"; cd \"$1\"; }\n"
    "change() {\n"
    "    at \"$1\"; tag=$2; shift 2; [ $# -gt 0 ] || set -- \"$tag=$tag\"\n"
    "    for pair; do\n"
    "        file=${pair%%=*}; case $file in */*) mkdir -p \"${file%/*}\";; esac\n"
    "        printf '%b\\n' \"${pair#*=}\" >\"$file\"\n"
    "    done\n"
    "    git add -A; git -c maintenance.auto=0 commit -qm \"$tag\"; git tag \"$tag\"\n"
    "}\n"
    "merge() {\n"
    "    at \"$1\"; git merge -q --no-ff -m \"Merge pull request #$1 from $3\" \"$3\"\n"
    "    git tag \"$2\"\n"
    "}\n";

typedef struct {
    void *thing;
    GDestroyNotify destroy;
} Kept;

static GArray *kept;
static GString *said;

static void set_up(void)
{
    kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    said = g_string_new(NULL);
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
}

static void tear_down(void)
{
    for (unsigned i = kept->len; i-- > 0;)
        g_array_index(kept, Kept, i).destroy(g_array_index(kept, Kept, i).thing);
    g_array_unref(kept);
    g_string_free(said, TRUE);
}

void *keep(void *thing, GDestroyNotify destroy)
{
    if (thing)
        g_array_append_vals(kept, &(Kept){thing, destroy}, 1);
    return thing;
}

const char *sh(const char *format, ...)
{
    g_autoptr(GError) error = NULL;
    g_auto(OjbProcessResult) result = {0};
    va_list args;

    va_start(args, format);
    g_autofree char *body = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *script = g_strconcat(prelude, body, NULL);
    ck_assert_ok(
        ojb_process_run(&(OjbProcess){.argv = OJB_ARGV("sh", "-ec", script)}, &result, &error));
    ck_assert_msg(result.status == 0, "%.1000s: %.1000s", body, result.err);
    return keep(g_strstrip(g_steal_pointer(&result.out)), g_free);
}

const char *sha(const char *repo, const char *revision)
{
    return sh("git -C '%s' rev-parse '%s^{commit}'", repo, revision);
}

static void note(OjbNoteKind kind G_GNUC_UNUSED, const char *text, void *data G_GNUC_UNUSED)
{
    g_string_append_printf(said, "%s\n", text);
}

const char *notes(void)
{
    return said->str;
}

OjbHistory *history_of(const char *components)
{
    static const OjbObserver observer = {.note = note};
    g_autofree char *text = g_strdup_printf("components: {%s}\n", components);
    g_autoptr(GError) error = NULL;

    ojb_test_write("recipe.yaml", text);
    OjbRecipe *recipe =
        keep(ojb_recipe_load("recipe.yaml", &error), (GDestroyNotify)ojb_recipe_free);
    ck_assert_ok(recipe);
    return keep(ojb_history_open(recipe, ".", &observer), (GDestroyNotify)ojb_history_free);
}

OjbTimeline *try_timeline(OjbHistory *history, const char *ranges, bool find_fix, GError **error)
{
    g_autoptr(GPtrArray) parsed = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_range_free);
    g_auto(GStrv) words = g_strsplit(ranges, " ", -1);

    for (char **word = words; *word; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        OjbRange *range = ojb_range_parse(parts[0], parts[1], NULL);

        ck_assert_ptr_nonnull(range);
        g_ptr_array_add(parsed, range);
    }
    return keep(ojb_timeline_make(history, parsed, find_fix, error),
                (GDestroyNotify)ojb_timeline_free);
}

OjbTimeline *timeline_of(OjbHistory *history, const char *ranges, bool find_fix)
{
    g_autoptr(GError) error = NULL;
    OjbTimeline *timeline = try_timeline(history, ranges, find_fix, &error);

    ck_assert_ok(timeline);
    return timeline;
}

const char *story(const OjbTimeline *timeline)
{
    GString *text = g_string_new(NULL);
    OjbPoint point = {0};

    for (unsigned i = 0; i < timeline->length; i++) {
        const unsigned chain = timeline->order[i];
        const OjbStep *step = &timeline->chains[chain].steps[point.at[chain]++];

        g_string_append_printf(text, "%s%s", i ? " " : "", step->removes ? "-" : "");
        if (step->pull_request)
            g_string_append_printf(text, "#%u", step->pull_request);
        else
            g_string_append(text, step->subject);
    }
    return keep(g_string_free(text, FALSE), g_free);
}

const char *refusal(OjbHistory *history, const char *ranges)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(try_timeline(history, ranges, false, &error));
    ck_assert_msg(g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE), "%s", error->message);
    return keep(g_strdup(error->message), g_free);
}

void ojb_test_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_change_tests(tests);
    add_clone_tests(tests);
    add_property_tests(tests);
    add_replay_tests(tests);
    add_timeline_tests(tests);
    add_workspace_tests(tests);
}

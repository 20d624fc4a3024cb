/*
 * Shell scripts cannot be analysed reliably. A missed input can mislead the search, but not the
 * answer, because the confirming builds are made afresh in each session.
 */

#include "surroundings.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/secrets.h"

#include <stdlib.h>
#include <sys/stat.h>

#define MAX_SCRIPTS 64
#define MAX_SCRIPT_BYTES (1 << 20)

#define WORD "'[^'\\n]*'|\"[^\"\\n]*\"|[^\\s'\";|&()<>=]+"
/* Other files may be ones that the build writes, such as a log. */
#define READERS "^(\\.|source|include|cat|\\w*sh|python[\\d.]*|perl)$"
#define WRITTEN "(?:>|\\btee(?: +-a)?) *(\"[^\"\\n]*\"[^\\s;|&()<>]*|[^\\s;|&()<>]+)"
#define SCRIPT_NAMES "(\\.(sh|bash|py|pl|mk|mak|awk|cmake|env|conf|cfg|patch|diff)|Makefile)$"
#define TOOL_VARIABLES                                                                             \
    "FLAGS$|^(CC|CXX|CPP|FC|AS|AR|LD|LIBS|CPATH|JAVA_HOME|(LIBRARY|PKG_CONFIG)_PATH)$|"            \
    "^(CMAKE|EXTRA|OPENJ9|OMR|UMA)_"
/* These look like a build's, but hold the options of the VM under test. */
#define TEST_VARIABLES "^(EXTRA|OPENJ9_JAVA)_OPTIONS$"
/* These differ from one shell or CI job to the next, or say only how fast to build. */
#define PASSING_VARIABLES                                                                          \
    "^(OJB|SLURM|SSH|XDG)_|^(_|PWD|OLDPWD|PATH|SHLVL|TERM|TMPDIR|MAKEFLAGS|MFLAGS|"                \
    "CMAKE_BUILD_PARALLEL_LEVEL|BUILD_(NUMBER|ID|URL|TAG))$"

typedef struct {
    const OjbRecipe *recipe;
    GHashTable *seen;
    GString *text;
    bool reads_data; /* what `cat` reads counts too. For a test, that is often its own state. */
} Reading;

/* The file that a word names, or NULL. A relative path is in the workspace, and so in a commit. */
static char *find_file(const Reading *reading, const char *word, const char *folder)
{
    g_autoptr(GRegex) start =
        g_regex_new("^(?:\\$\\{?(\\w+)\\}?|(~)|.*\\))?(/.+)", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(start, word, 0);

    if (g_strv_length(parts) < 4)
        return strchr(word, '/') ? NULL : g_find_program_in_path(word);
    if (strcmp(parts[1], "OJB_WORKSPACE") == 0 || strcmp(parts[1], "PWD") == 0)
        return NULL;

    /* An unknown start, such as $(dirname "$0"), is most likely the script's folder or the
     * recipe's. */
    const char *known = *parts[2] ? g_get_home_dir() : g_getenv(parts[1]);
    const char *const starts[] = {known ? known : "/", folder, reading->recipe->dir};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *path = g_build_filename(starts[i], parts[3], NULL);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void read_words(Reading *reading, const char *text, const char *folder);

static void read_script(Reading *reading, const char *path, bool is_read_in)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *text = NULL;
    struct stat info;

    /* The system's own scripts name much that has nothing to do with this build. */
    if (!real || g_regex_match_simple("^/(usr|bin|etc|proc|sys)/", real, G_REGEX_RAW, 0) ||
        g_hash_table_size(reading->seen) >= MAX_SCRIPTS ||
        g_hash_table_contains(reading->seen, real) || stat(real, &info) != 0 ||
        info.st_size > MAX_SCRIPT_BYTES || !g_file_get_contents(real, &text, NULL, NULL))
        return;
    if (!is_read_in && !g_str_has_prefix(text, "#!") &&
        !g_regex_match_simple(SCRIPT_NAMES, real, G_REGEX_RAW, 0))
        return;

    g_autofree char *folder = g_path_get_dirname(path);
    g_hash_table_add(reading->seen, g_steal_pointer(&real));
    read_words(reading, text, folder);
}

/* What a script writes, such as its log, is no input, even if it reads that too. */
static void pass_over_written(Reading *reading, const char *text, const char *folder)
{
    g_autoptr(GRegex) written = g_regex_new(WRITTEN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(written, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *quoted = g_match_info_fetch(match, 1);
        g_autoptr(GString) word = g_string_new(quoted);

        g_string_replace(word, "\"", "", 0);
        g_autofree char *path = find_file(reading, word->str, folder);
        char *real = path ? realpath(path, NULL) : NULL;
        if (real)
            g_hash_table_add(reading->seen, real);
    }
}

static void read_words(Reading *reading, const char *text, const char *folder)
{
    g_autoptr(GRegex) words = g_regex_new(WORD, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) readers = g_regex_new(READERS, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool is_read_in = false;

    g_string_append_printf(reading->text, "%s\n", text);
    pass_over_written(reading, text, folder);
    for (g_regex_match(words, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *quoted = g_match_info_fetch(match, 0);
        const bool has_quotes = strchr("'\"", *quoted);
        g_autofree char *word =
            g_strndup(quoted + has_quotes, strlen(quoted) - (has_quotes ? 2 : 0));
        g_autofree char *path = find_file(reading, word, folder);

        if (path)
            read_script(reading, path, is_read_in && strchr(word, '/'));
        /* A variable or command at the start of a path may come as words of its own. */
        is_read_in = (g_regex_match(readers, word, 0, NULL) &&
                      (reading->reads_data || strcmp(word, "cat") != 0)) ||
                     (is_read_in && *word == '$' && !strchr(word, '/'));
    }
}

static char *read_commands(const OjbRecipe *recipe, GStrv commands, bool reads_data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {recipe, seen, g_string_new(NULL), reads_data};

    /* Of the recipe, only the keys that shape a build count. */
    char *source = realpath(recipe->source, NULL);
    if (source)
        g_hash_table_add(seen, source);
    for (char **command = commands; *command; command++)
        read_words(&reading, *command, recipe->dir);
    return g_string_free(reading.text, FALSE);
}

char *ojb_surroundings_build_scripts(const OjbRecipe *recipe)
{
    return read_commands(recipe, recipe->build.run, true);
}

char *ojb_surroundings_test_scripts(const OjbRecipe *recipe)
{
    const OjbTestRecipe *test = &recipe->test;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, test->run ? test->run : "");
    g_strv_builder_add(builder, test->prepare ? test->prepare : "");
    for (unsigned i = 0; i < test->services->len; i++)
        g_strv_builder_add(builder, ((const OjbService *)test->services->pdata[i])->run);
    g_auto(GStrv) commands = g_strv_builder_end(builder);
    return read_commands(recipe, commands, false);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *ojb_surroundings_variables(const char *scripts)
{
    g_autoptr(GRegex) obeyed = g_regex_new(TOOL_VARIABLES, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) passing = g_regex_new(PASSING_VARIABLES, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) env = ojb_environ_with(NULL);
    GString *lines = g_string_new(NULL);

    qsort(env, g_strv_length(env), sizeof *env, by_text);
    for (char **variable = env; *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
        g_autofree char *use = g_strdup_printf("\\$[{(]?\\Q%s\\E\\b", name);
        const bool is_named =
            strstr(scripts, name) && g_regex_match_simple(use, scripts, G_REGEX_RAW, 0);
        const bool is_obeyed = g_regex_match(obeyed, name, 0, NULL) &&
                               !g_regex_match_simple(TEST_VARIABLES, name, G_REGEX_RAW, 0);

        /* A login for a download may be renewed at any time. */
        if ((is_named || is_obeyed) && !g_regex_match(passing, name, 0, NULL) &&
            !ojb_secret_is(name, *variable + MIN(strlen(name) + 1, strlen(*variable))))
            g_string_append_printf(lines, "%s\n", *variable);
    }
    return g_string_free(lines, FALSE);
}

char *ojb_surroundings_compilers(void)
{
    const char *const names[] = {"cc",    "c++",          "gcc",          "g++",
                                 "clang", g_getenv("CC"), g_getenv("CXX")};
    GString *lines = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = names[i] ? g_find_program_in_path(names[i]) : NULL;
        struct stat info;

        if (path && stat(path, &info) == 0)
            g_string_append_printf(lines, "%zu %lld %lld\n", i, (long long)info.st_size,
                                   (long long)info.st_mtime);
    }
    return g_string_free(lines, FALSE);
}

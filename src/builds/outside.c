#include "ojbisect/builds/outside.h"

#include "surroundings.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/relocate.h"

#include <sys/stat.h>

/* The groups are a word that leads to a build folder, a variable, a tilde, and the rest. */
#define PATH                                                                                       \
    "(?:(?<![\\w-])(-[BC]|cd|pushd|--build|--prefix|-DCMAKE_INSTALL_PREFIX|DESTDIR|O)[ =]*|"       \
    "[\\s=])[\"']?(?:\\$\\{?(\\w+)\\}?\"?|(~))?(/[^\\s'\";|&()<>$]+)"
#define SYSTEM_FOLDERS "^/(usr|bin|lib\\w*|etc|dev|proc|sys)(/|$)"
#define LIBRARY "\\.so(\\.\\d+)*$"
#define MAX_FILES 200000
/* Files are stamped by a coarser clock than the one that times a job. */
#define CLOCK_SLACK 0.011

/* What a build did in a folder. */
typedef struct {
    double started;
    unsigned files;
    bool wrote;
    bool compiled;
    bool has_older;
} Survey;

static void survey_path(Survey *survey, const char *path)
{
    struct stat info;

    if (survey->files++ > MAX_FILES || lstat(path, &info) != 0)
        return;
    if (!S_ISDIR(info.st_mode)) {
        const bool is_new = (double)info.st_ctim.tv_sec + (double)info.st_ctim.tv_nsec / 1e9 >=
                            survey->started - CLOCK_SLACK;

        survey->wrote |= is_new;
        survey->compiled |= is_new && g_str_has_suffix(path, ".o");
        survey->has_older |= !is_new;
        return;
    }
    g_auto(GStrv) names = ojb_folder_list(path);
    for (char **name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);

        if (strcmp(*name, ".git") != 0 && strcmp(*name, "__pycache__") != 0)
            survey_path(survey, inner);
    }
}

static bool holds(const char *folder, const char *path)
{
    return strcmp(path, folder) == 0 || ojb_path_within(path, folder) != path;
}

/* Returns NULL unless the match names a folder that could belong to this build alone. */
static char *folder_of(const GMatchInfo *match, const OjbRecipe *recipe, const char *state)
{
    g_autofree char *variable = g_match_info_fetch(match, 2);
    g_autofree char *tilde = g_match_info_fetch(match, 3);
    g_autofree char *rest = g_match_info_fetch(match, 4);
    const char *start = *tilde ? g_get_home_dir() : "/";

    if (*variable)
        start = strcmp(variable, "OJB_RECIPE_DIR") == 0 ? recipe->dir : g_getenv(variable);
    if (!start || *start != '/' || strcmp(variable, "PWD") == 0)
        return NULL;
    g_autofree char *written = g_build_filename(start, rest, NULL);
    g_autofree char *folder = g_canonicalize_filename(written, NULL);
    const bool is_shared = holds(folder, recipe->dir) || holds(folder, state) ||
                           holds(folder, g_get_home_dir()) || holds(folder, g_get_tmp_dir()) ||
                           !folder[1] ||
                           g_regex_match_simple(SYSTEM_FOLDERS, folder, G_REGEX_RAW, 0);

    return !is_shared && g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : NULL;
}

static bool has_library(const char *path)
{
    g_auto(GStrv) names = ojb_folder_list(path);
    bool found = g_regex_match_simple(LIBRARY, path, G_REGEX_RAW, 0);

    for (char **name = names; *name && !found; name++)
        found = g_regex_match_simple(LIBRARY, *name, G_REGEX_RAW, 0);
    return found;
}

static bool check_libraries(const OjbDraft *draft, const char *folder, GError **error)
{
    g_autofree char *entry = g_path_get_dirname(draft->product);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);

    if (!ojb_relocate(entry, &(OjbRelocation){folder, .named = named}, error))
        return false;
    for (unsigned i = 0; i < named->len; i++) {
        g_autofree char *path = g_strconcat(folder, named->pdata[i], NULL);

        if (has_library(path))
            return ojb_fail_usage(error,
                                  "the product loads libraries from '%s', which every build "
                                  "replaces, so all commits would test alike. Build and install "
                                  "inside the workspace, as with 'cmake -B build'",
                                  path);
    }
    return true;
}

/* Whether the scripts make the folder that the match names. */
static bool is_made_by(const char *scripts, const GMatchInfo *match)
{
    g_autofree char *rest = g_match_info_fetch(match, 4);
    g_autofree char *pattern = g_strdup_printf("\\bmkdir [^;&|\\n]*\\Q%s\\E(?![\\w./-])", rest);

    return g_regex_match_simple(pattern, scripts, G_REGEX_RAW, 0);
}

bool ojb_outside_check(const OjbRecipe *recipe, const char *state, const OjbDraft *draft,
                       double started, GError **error)
{
    g_autofree char *scripts = ojb_surroundings_build_scripts(recipe);
    g_autoptr(GRegex) paths = g_regex_new(PATH, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(paths, scripts, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *lead = g_match_info_fetch(match, 1);
        g_autofree char *folder = folder_of(match, recipe, state);
        Survey survey = {started};

        if (folder)
            survey_path(&survey, folder);
        /* A build may rightly keep other things, such as logs, downloads and ccache's files. */
        if (!folder ||
            !(survey.compiled || (*lead && (survey.wrote || is_made_by(scripts, match)))))
            continue;
        if (!check_libraries(draft, folder, error))
            return false;
        if (survey.has_older && !recipe->build.clean)
            return ojb_fail_usage(error,
                                  "the build works in '%s', outside its workspace, so the files of "
                                  "earlier builds could decide the answer. Build inside the "
                                  "workspace, or give a build.clean that removes them, and go on "
                                  "with 'ojbisect resume --recipe FILE'",
                                  folder);
    }
    return true;
}

bool ojb_outside_is_used(const OjbRecipe *recipe, const char *state)
{
    g_autofree char *scripts = ojb_surroundings_build_scripts(recipe);
    g_autoptr(GRegex) paths = g_regex_new(PATH, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(paths, scripts, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *folder = folder_of(match, recipe, state);

        if (folder && is_made_by(scripts, match))
            return true;
    }
    return false;
}

#include "ojbisect/builds/footprint.h"

#include "watch/events.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"

#include <gio/gio.h>
#include <stdlib.h>
#include <unistd.h>

#define FOLDER "watch"
#define LOG_NAME "[/.]log(\\.\\d+|\\.txt)?$"
/* Nobody keeps settings in these, so one that a build edits is its output all the same. */
#define OUTPUT_NAME "\\.([ao]|so[.\\d]*|[jw]ar|pom|class|whl|h|hpp|inc|c|cpp)$"

static char *path_in(const char *dir, const char *name)
{
    return g_build_filename(dir, FOLDER, name, NULL);
}

static bool unpack(const char *dir, const char *name, GError **error)
{
    g_autofree char *resource = g_strconcat("/ojbisect/watch/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_autofree char *path = path_in(dir, name);

    return g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                    (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE, 0666,
                                    NULL) ||
           ojb_fail_errno(error, "cannot write '%s'", path);
}

static void wrap_commands(OjbJob *job, unsigned first)
{
    GString *wrapped = g_string_new("exec /bin/sh \"$OJB_FILES/" FOLDER "/watch.sh\" ");

    g_string_append(wrapped, job->is_build ? "build" : "run");
    for (char **command = job->commands + first; *command; command++) {
        g_autofree char *quoted = g_shell_quote(*command);

        g_string_append_printf(wrapped, " %s", quoted);
        g_clear_pointer(command, g_free);
    }
    job->commands[first] = g_string_free(wrapped, FALSE);
}

bool ojb_footprint_arrange(OjbJob *job, unsigned first, const OjbPathMap *watched,
                           const OjbPathMap *hide, GError **error)
{
    g_autofree char *watched_file = path_in(job->dir, "watched");
    g_autofree char *hide_file = path_in(job->dir, "hide");
    g_autoptr(GStrvBuilder) outputs = g_strv_builder_new();

    if (job->outputs)
        g_strv_builder_addv(outputs, (const char **)job->outputs);
    g_strv_builder_add(outputs, FOLDER);
    g_strfreev(job->outputs);
    job->outputs = g_strv_builder_end(outputs);
    /* Executors give this variable a path without blanks, which LD_PRELOAD could not carry. */
    job->env = g_environ_setenv(job->env, "OJB_FILES", job->dir, FALSE);
    wrap_commands(job, first);
    return ojb_path_map_save(watched, watched_file, error) &&
           (!hide || ojb_path_map_save(hide, hide_file, error)) &&
           unpack(job->dir, "watch.sh", error) && unpack(job->dir, "watch.so", error);
}

bool ojb_footprint_is_in(const char *path, const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real = realpath(folder, NULL);

    return g_str_has_suffix(parent, folder) || g_strcmp0(parent, real) == 0;
}

bool ojb_footprint_hides(const OjbFootprint *footprint, const char *path)
{
    return ojb_path_map_top(footprint->hidden, path) &&
           !ojb_path_map_is(footprint->hidden, path, "k");
}

typedef struct {
    OjbFootprint *footprint;
    const char *recipe_dir;
    OjbPathMap *own; /* what the job has made or removed so far */
    GRegex *log_name;
    GRegex *output_name;
} Reading;

static bool was_read(const OjbFootprint *footprint, const char *path)
{
    const char *use = ojb_path_map_get(footprint->used, path);

    return g_strcmp0(use, OJB_USED_READ) == 0 || g_strcmp0(use, OJB_USED_BYPASSED) == 0;
}

/* Tools such as cp and rm examine a file before they replace it, and owe nothing to it. */
static void note_own(Reading *reading, const char *path)
{
    ojb_path_map_set(reading->own, path, "");
    if (!was_read(reading->footprint, path))
        g_hash_table_remove(reading->footprint->used, path);
}

/* What lies right beside the recipe is shared on purpose, such as a script, a mark or a count. */
static bool is_shared(const Reading *reading, const char *path)
{
    return g_regex_match(reading->log_name, path, 0, NULL) ||
           (ojb_footprint_is_in(path, reading->recipe_dir) &&
            !g_regex_match(reading->output_name, path, 0, NULL));
}

static void note_left(Reading *reading, const char *path, const char *word)
{
    const bool is_file = strcmp(word, OJB_LEFT_FOLDER) != 0;

    if (!ojb_path_map_get(reading->footprint->left, path))
        ojb_path_map_set(reading->footprint->left, path,
                         is_file && is_shared(reading, path) ? OJB_LEFT_LOG : word);
}

static void note_use(Reading *reading, const char *path, const char *word)
{
    if (!ojb_path_map_top(reading->own, path) && !was_read(reading->footprint, path))
        ojb_path_map_set(reading->footprint->used, path, word);
}

static void read_line(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    Reading *reading = data;
    OjbFootprint *footprint = reading->footprint;

    if (!*line || !g_str_has_prefix(line + 1, " /"))
        return;
    const char *path = line + 2;
    switch ((OjbEvent)*line) {
    case OJB_EVENT_NEW:
    case OJB_EVENT_REPLACED:
    case OJB_EVENT_FOLDER:
        note_own(reading, path);
        note_left(reading, path, *line == OJB_EVENT_FOLDER ? OJB_LEFT_FOLDER : OJB_LEFT_FILE);
        break;
    case OJB_EVENT_EDITED:
        note_left(reading, path,
                  g_regex_match(reading->output_name, path, 0, NULL) ? OJB_LEFT_FILE
                                                                     : OJB_LEFT_EDIT);
        break;
    case OJB_EVENT_TOUCHED:
        note_left(reading, path, OJB_LEFT_FILE);
        break;
    case OJB_EVENT_APPENDED:
        note_left(reading, path, OJB_LEFT_EDIT);
        break;
    case OJB_EVENT_DELETED:
        note_own(reading, path);
        g_hash_table_remove(footprint->left, path);
        break;
    case OJB_EVENT_READ_BACK:
        ojb_path_map_set(footprint->read_back, path,
                         ojb_path_map_top(reading->own, path) ? "" : OJB_READ_FOREIGN);
        /* A file that was only added to still holds what it held before. */
        if (ojb_path_map_get(footprint->left, path))
            note_use(reading, path, OJB_USED_READ);
        break;
    case OJB_EVENT_READ:
        note_use(reading, path, OJB_USED_READ);
        break;
    case OJB_EVENT_EXAMINED:
        note_use(reading, path, OJB_USED_EXAMINED);
        break;
    case OJB_EVENT_LISTED:
        if (!ojb_path_map_get(footprint->used, path))
            note_use(reading, path, OJB_USED_LISTED);
        break;
    case OJB_EVENT_PROBED:
        note_use(reading, path, OJB_USED_PROBED);
        break;
    case OJB_EVENT_HANDED:
        /* The script has added what it found there. */
        break;
    case OJB_EVENT_MISSED:
        note_use(reading, path, OJB_USED_MISSED);
        break;
    case OJB_EVENT_BYPASSED:
        ojb_path_map_set(footprint->used, path, OJB_USED_BYPASSED);
        break;
    }
}

static void read_sums(OjbFootprint *footprint, const char *file)
{
    g_autoptr(OjbPathMap) all = ojb_path_map_load(file);
    g_auto(GStrv) paths = ojb_path_map_paths(all);
    const char *stand_in = NULL;

    footprint->sums = ojb_path_map_new();
    footprint->stand_ins = ojb_path_map_new();
    /* The folder of the stand-ins sorts before its files. */
    for (char **path = paths; *path; path++) {
        const char *sum = ojb_path_map_get(all, *path);

        if (strcmp(sum, "stand-ins") == 0)
            stand_in = *path;
        else if (stand_in && ojb_path_within(*path, stand_in) != *path)
            ojb_path_map_set(footprint->stand_ins, *path + strlen(stand_in), sum);
        else
            ojb_path_map_set(footprint->sums, *path, sum);
    }
}

OjbFootprint *ojb_footprint_read(const char *dir, const char *recipe_dir)
{
    g_autofree char *events = path_in(dir, "trace");
    g_autofree char *hidden = path_in(dir, "hidden");
    g_autofree char *sums = path_in(dir, "sums");

    if (!g_file_test(events, G_FILE_TEST_EXISTS))
        return NULL;
    g_autoptr(OjbPathMap) own = ojb_path_map_new();
    g_autoptr(GRegex) log_name = g_regex_new(LOG_NAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) output_name = g_regex_new(OUTPUT_NAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(OjbFootprint) footprint = g_new(OjbFootprint, 1);

    *footprint = (OjbFootprint){ojb_path_map_new(), ojb_path_map_new(), ojb_path_map_new(),
                                ojb_path_map_load(hidden)};
    if (g_file_test(sums, G_FILE_TEST_EXISTS))
        read_sums(footprint, sums);
    return ojb_lines_read(events, read_line,
                          &(Reading){footprint, recipe_dir, own, log_name, output_name}, NULL)
               ? g_steal_pointer(&footprint)
               : NULL;
}

void ojb_footprint_free(OjbFootprint *footprint)
{
    if (!footprint)
        return;
    g_hash_table_unref(footprint->left);
    g_hash_table_unref(footprint->used);
    g_hash_table_unref(footprint->read_back);
    g_hash_table_unref(footprint->hidden);
    g_clear_pointer(&footprint->sums, g_hash_table_unref);
    g_clear_pointer(&footprint->stand_ins, g_hash_table_unref);
    g_free(footprint);
}

void ojb_footprint_remove(const char *dir)
{
    g_autofree char *folder = path_in(dir, NULL);

    ojb_tree_remove(folder, NULL);
}

#include "ojbisect/base/files.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/text.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define TAIL_LINE_BYTES 1000

bool ojb_folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           ojb_fail_errno(error, "cannot make the folder '%s'", path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GStrv ojb_folder_list(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();

    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

char *ojb_path_find_upwards(const char *name)
{
    g_autofree char *folder = g_get_current_dir();

    for (;;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        char *slash = strrchr(folder, '/');

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
        if (!slash || !slash[1])
            return NULL;
        slash[slash == folder] = '\0';
    }
}

const char *ojb_path_within(const char *path, const char *folder)
{
    const size_t length = strlen(folder);

    return path && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

bool ojb_command_starts_in(const char *command, const char *folder)
{
    g_autofree char *word = g_strndup(command, strcspn(command, " \t\n;&|<>"));
    g_autofree char *path = g_build_filename(folder, word, NULL);

    return word[0] != '/' && strchr(word, '/') && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool ojb_file_write(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const GFileSetContentsFlags no_sync_if_new =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;

    return ojb_folder_make(folder, error) &&
           g_file_set_contents_full(path, text, -1, no_sync_if_new, 0666, error);
}

typedef struct {
    GQueue lines;
    unsigned wanted;
    unsigned last_number;
} Tail;

static void add_to_tail(char *line, unsigned number, void *data)
{
    Tail *tail = data;

    /* The further pieces of a very long line repeat its number. */
    if (number == tail->last_number || !*g_strchomp(line))
        return;
    tail->last_number = number;
    g_queue_push_tail(&tail->lines, g_strndup(line, MIN(strlen(line), TAIL_LINE_BYTES)));
    if (tail->lines.length > tail->wanted)
        g_free(g_queue_pop_head(&tail->lines));
}

char *ojb_file_tail(const char *path, unsigned lines)
{
    Tail tail = {.wanted = lines};
    g_autoptr(GString) text = g_string_new(NULL);
    const bool read = ojb_lines_read(path, add_to_tail, &tail, NULL);

    for (const GList *line = tail.lines.head; read && line; line = line->next)
        g_string_append_printf(text, "%s%s", line->prev ? "\n" : "", (const char *)line->data);
    g_queue_clear_full(&tail.lines, g_free);
    return ojb_text_plain(text->str);
}

const char *ojb_resource_text(const char *name)
{
    g_autofree char *path = g_strconcat("/ojbisect/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

    /* Uncompressed resources point into the program's own data, and end in a NUL. */
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

bool ojb_tree_remove(const char *path, GError **error)
{
    struct stat info;

    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        if ((info.st_mode & S_IRWXU) != S_IRWXU)
            chmod(path, S_IRWXU);
        g_auto(GStrv) names = ojb_folder_list(path);
        for (char **name = names; *name; name++) {
            g_autofree char *child = g_build_filename(path, *name, NULL);

            if (!ojb_tree_remove(child, error))
                return false;
        }
    }
    return remove(path) == 0 || errno == ENOENT ||
           ojb_fail_errno(error, "cannot remove '%s'", path);
}

bool ojb_tree_copy(const char *from, const char *to, GError **error)
{
    g_autofree char *contents = g_strconcat(from, "/.", NULL);
    const OjbProcess copy = {.argv = OJB_ARGV("cp", "-RP", "--preserve=mode,timestamps,links",
                                              "--reflink=auto", "--", contents, to)};

    return ojb_folder_make(to, error) && ojb_process_check(&copy, NULL, error);
}

uint64_t ojb_tree_size(const char *path)
{
    struct stat info;
    uint64_t size = 0;

    if (lstat(path, &info) != 0)
        return 0;
    if (!S_ISDIR(info.st_mode))
        return (uint64_t)info.st_size;
    g_auto(GStrv) names = ojb_folder_list(path);
    for (char **name = names; *name; name++) {
        g_autofree char *child = g_build_filename(path, *name, NULL);

        size += ojb_tree_size(child);
    }
    return size;
}

static gint64 nanoseconds(struct timespec time)
{
    return (gint64)time.tv_sec * 1000000000 + time.tv_nsec;
}

gint64 ojb_file_changed_at(const char *path)
{
    struct stat info;

    return lstat(path, &info) == 0 ? nanoseconds(info.st_ctim) : 0;
}

uint64_t ojb_disk_free(const char *path)
{
    struct statvfs info;

    return statvfs(path, &info) == 0 ? (uint64_t)info.f_bavail * info.f_frsize : UINT64_MAX;
}

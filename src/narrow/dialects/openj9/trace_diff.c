/* Compares two trace logs, apart from what differs between any two runs. */

#include "ojbisect/narrow/trace.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/git/tools.h"

#include <stdio.h>

/* A constant in the trees: "lconst 0x123456789abc" or "dconst 3.14 [0x40091eb851eb851f]". */
#define CONSTANT "\\b(?:[bsil]const +|[fd]const \\S+ \\[)(0x[0-9a-fA-F]+)"

static const char varying[] = CONSTANT
    /* Whatever stands in brackets like a pointer, however it is padded or cut. */
    "|(?<=\\[) *\\$?(?:0x[0-9a-fA-F]+|[0-9a-fA-F]{8,16})(?=\\])|(?<=\\baconst )0x[0-9a-fA-F]+"
    /* The code generator prints the low bits of some pointers. */
    "|(?<= udi=)[0-9]+|(?<=cursor is )[0-9a-f]+"
    /* The count of transformations runs on through the whole process. */
    "|(?<=^\\[) *[0-9]+(?=\\] )"
    /* A JITServer names its client, whose number is drawn at each start. */
    "|(?<=\\bclientID=)[0-9]+"
    /* The frequencies of blocks and edges come from a profile, which each run samples anew. */
    "|(?<=\\(freq |\\(frequency |, frequency = )[0-9]+"
    "|(?<=[0-9]\\()[0-9]+(?=\\) (?:[0-9]+\\([0-9]+\\) )*\\])"
    /* A long number, as Linux prints pointers and as OpenJ9 pads them. It may be a constant too. */
    "|\\b(?:0x){0,2}((?<=x)[0-9a-fA-F]{9,}|0000[0-9a-fA-F]{12})\\b";

enum {
    GROUP_CONSTANT = 1,
    GROUP_LONG_NUMBER = 2
};

/* The number in a group of the match, spelled in one way; NULL if the group did not match. */
static char *number_in(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);

    if (!text || !*text)
        return NULL;
    return g_strdup_printf("%" G_GINT64_MODIFIER "x", g_ascii_strtoull(text, NULL, 16));
}

/* `constants` collects those of the trees, as instructions show the same values without a mark. */
static gboolean mask_match(const GMatchInfo *match, GString *masked, void *constants)
{
    g_autofree char *text = g_match_info_fetch(match, 0);
    g_autofree char *constant = number_in(match, GROUP_CONSTANT);
    g_autofree char *number = number_in(match, GROUP_LONG_NUMBER);
    /* An immediate operand is padded like a pointer, but one that fits 32 bits is seldom one. */
    const bool is_operand = number && g_str_has_prefix(text, "0x") && strlen(number) <= 8;
    const bool is_known = number && g_hash_table_contains(constants, number);

    g_string_append(masked, constant || is_operand || is_known ? text : "*");
    if (constant)
        g_hash_table_add(constants, g_steal_pointer(&constant));
    return FALSE;
}

static char *mask(const char *line, GHashTable *constants)
{
    static GRegex *regex;

    if (!regex)
        regex = g_regex_new(varying, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    char *masked = g_regex_replace_eval(regex, line, -1, 0, 0, mask_match, constants, NULL);
    return masked ? masked : g_strdup(line);
}

char *ojb_trace_mask(const char *line)
{
    g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    return mask(line, constants);
}

typedef struct {
    unsigned first_line, last_line;
    GHashTable *constants; /* NULL: the lines are not masked */
    FILE *file;
} Copy;

static void copy_line(char *line, unsigned number, void *data)
{
    const Copy *copy = data;

    if (number < copy->first_line || number > copy->last_line)
        return;
    g_autofree char *masked = copy->constants ? mask(line, copy->constants) : NULL;
    fprintf(copy->file, "%s\n", masked ? masked : line);
}

static bool copy_lines(const char *from, const char *to, Copy copy, GError **error)
{
    copy.file = fopen(to, "we");
    if (!copy.file)
        return ojb_fail_errno(error, "cannot write '%s'", to);
    const bool read = ojb_lines_read(from, copy_line, &copy, error);
    const bool written = fclose(copy.file) == 0;
    return read && (written || ojb_fail_errno(error, "cannot write '%s'", to));
}

bool ojb_trace_extract(const OjbTrace *trace, const char *path, GError **error)
{
    return copy_lines(trace->path, path, (Copy){trace->first_line, trace->last_line}, error);
}

static bool copy_masked(const char *from, const char *folder, const char *name, GError **error)
{
    g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return copy_lines(from, path, (Copy){1, G_MAXUINT, constants}, error);
}

bool ojb_trace_diff(const char *good, const char *bad, const char *path, GError **error)
{
    g_autofree char *folder = g_strconcat(path, ".masked", NULL);
    g_autofree char *diff = NULL;

    if (!ojb_folder_make(folder, error))
        return false;
    if (copy_masked(good, folder, "good", error) && copy_masked(bad, folder, "bad", error))
        diff = ojb_git_diff_files(folder, "good", "bad", error);
    ojb_tree_remove(folder, NULL);
    return diff && ojb_file_write(path, diff, error);
}

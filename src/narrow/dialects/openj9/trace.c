#include "ojbisect/narrow/trace.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/git/tools.h"
#include "ojbisect/narrow/vlog.h"

#include <stdio.h>

static void clear_pass(void *pass)
{
    g_free(((OjbPass *)pass)->name);
}

OjbTrace *ojb_trace_new(const char *key)
{
    OjbTrace *trace = g_new0(OjbTrace, 1);

    trace->key = g_strdup(key);
    trace->passes = g_array_new(FALSE, FALSE, sizeof(OjbPass));
    g_array_set_clear_func(trace->passes, clear_pass);
    return trace;
}

void ojb_trace_free(OjbTrace *trace)
{
    if (!trace)
        return;
    g_free(trace->key);
    g_free(trace->path);
    g_free(trace->transformation);
    g_array_unref(trace->passes);
    g_free(trace);
}

/* Reads blanks and a number, and then `after`. Moves *text only if all of that is there. */
static bool read_number(const char **text, const char *after, guint64 *number)
{
    const char *start = *text + strspn(*text, " ");
    char *end;

    *number = g_ascii_strtoull(start, &end, 10);
    if (!g_ascii_isdigit(*start) || !g_str_has_prefix(end, after))
        return false;
    *text = end + strlen(after);
    return true;
}

static char *key_like(const OjbTrace *trace, const char *text)
{
    return ojb_method_key(text, strstr(trace->key, "$$Lambda$*") != NULL);
}

static OjbPass *last_pass(const OjbTrace *trace)
{
    return trace->passes->len ? &g_array_index(trace->passes, OjbPass, trace->passes->len - 1)
                              : NULL;
}

/* Reads "97 name=localCSE method=p/C.m(I)V>". */
static void open_pass(OjbTrace *trace, const char *text)
{
    guint64 index;
    const char *method = read_number(&text, " name=", &index) ? strstr(text, " method=") : NULL;

    if (!method || index > OJB_MAX_INDEX)
        return;
    g_autofree char *found = key_like(trace, method + strlen(" method="));
    g_autofree char *wanted = g_strconcat(trace->key, ">", NULL);
    trace->foreign = !g_str_has_prefix(found, wanted);
    if (trace->foreign)
        return;

    /* The numbering starts again in each compilation. */
    if (last_pass(trace) && last_pass(trace)->index >= index)
        g_array_set_size(trace->passes, 0);
    const OjbPass pass = {(unsigned)index, g_strndup(text, (size_t)(method - text))};
    g_array_append_val(trace->passes, pass);
    trace->in_pass = true;
}

/* Reads "    22]   3.4    O^O ...", where only the pass at lastOptIndex has the "3.4". */
static void add_transformation(OjbTrace *trace, const char *text)
{
    guint64 number;

    if (trace->foreign || !read_number(&text, "] ", &number))
        return;
    const bool numbered = read_number(&text, ".", &number) && read_number(&text, " ", &number);
    if (last_pass(trace) && (numbered || strstr(text, "O^O")))
        last_pass(trace)->transformations++;
    if (numbered && number <= OJB_MAX_INDEX) {
        g_free(trace->transformation);
        trace->transformation = g_strstrip(ojb_trace_mask(text));
        trace->sub_index = (unsigned)number;
        trace->after_passes = !trace->in_pass;
    }
}

void ojb_trace_add_line(OjbTrace *trace, const char *line)
{
    static const char opening[] = "<optimization id=";

    if (trace->lines > 0) {
        trace->lines++;
    } else {
        g_autofree char *text = key_like(trace, line);
        trace->lines = strstr(text, trace->key) != NULL;
    }
    if (g_str_has_prefix(line, opening))
        open_pass(trace, line + strlen(opening));
    else if (g_str_has_prefix(line, "</optimization>"))
        trace->in_pass = false;
    else if (*line == '[')
        add_transformation(trace, line + 1);
}

const OjbPass *ojb_trace_pass(const OjbTrace *trace, unsigned index)
{
    for (unsigned i = 0; trace && i < trace->passes->len; i++) {
        if (g_array_index(trace->passes, OjbPass, i).index == index)
            return &g_array_index(trace->passes, OjbPass, i);
    }
    return NULL;
}

static void read_line(char *line, G_GNUC_UNUSED unsigned number, void *trace)
{
    ojb_trace_add_line(trace, line);
}

static bool says_more(const OjbTrace *trace, const OjbTrace *other)
{
    if (other && trace->passes->len != other->passes->len)
        return trace->passes->len > other->passes->len;
    return trace->lines > (other ? other->lines : 0);
}

OjbTrace *ojb_trace_choose(const char *folder, const char *prefix, const char *key)
{
    g_auto(GStrv) names = ojb_folder_list(folder);
    OjbTrace *best = NULL;

    for (char **name = names; *name; name++) {
        g_autoptr(OjbTrace) trace = ojb_trace_new(key);

        trace->path = g_build_filename(folder, *name, NULL);
        if (g_str_has_prefix(*name, prefix) &&
            ojb_lines_read(trace->path, read_line, trace, NULL) && says_more(trace, best)) {
            ojb_trace_free(best);
            best = g_steal_pointer(&trace);
        }
    }
    return best;
}

char *ojb_trace_mask(const char *line)
{
    static const char varying[] =
        /* Whatever stands in brackets like a pointer, however it is padded or cut. */
        "(?<=\\[) *(?:0x[0-9a-fA-F]+|[0-9a-fA-F]{8,16})(?=\\])"
        /* Pointers as Linux prints them and as OpenJ9 pads them, but no constant of the method. */
        "|(?<!lconst )\\b(?:(?:0x){1,2}[0-9a-fA-F]{9,}|0000[0-9a-fA-F]{12})\\b"
        /* The code generator prints the low bits of some pointers. */
        "|(?<= udi=)[0-9]+|(?<=cursor is )[0-9a-f]+"
        /* The count of transformations runs on through the whole process. */
        "|(?<=^\\[) *[0-9]+(?=\\] )";
    static GRegex *regex;

    if (!regex)
        regex = g_regex_new(varying, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    char *masked = g_regex_replace_literal(regex, line, -1, 0, "*", 0, NULL);
    return masked ? masked : g_strdup(line);
}

static void write_masked(char *line, G_GNUC_UNUSED unsigned number, void *file)
{
    g_autofree char *masked = ojb_trace_mask(line);

    fprintf(file, "%s\n", masked);
}

static bool copy_masked(const char *from, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "we");

    if (!file)
        return ojb_fail_errno(error, "cannot write '%s'", path);
    const bool read = ojb_lines_read(from, write_masked, file, error);
    const bool written = fclose(file) == 0;
    return read && (written || ojb_fail_errno(error, "cannot write '%s'", path));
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

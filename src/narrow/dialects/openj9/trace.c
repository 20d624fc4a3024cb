/* Reads what the compilations of one method did. */

#include "ojbisect/narrow/trace.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/narrow/vlog.h"

struct OjbTraceReader {
    char *key;
    char *path;
    GPtrArray *traces;

    /* The rest is about the compilation that is being read. */
    OjbTrace *trace;
    bool ours;
    bool in_header;
    bool has_header;
    bool in_pass;
    bool in_callee; /* the pass belongs to a callee, whose IL is being generated */
    bool in_table;
    GHashTable *callees; /* from an index of the table of inlined calls to its method */
    GHashTable *origins; /* from a node's name or address to such an index */
    char *node;          /* the transformation's, while no listing has shown it yet */
};

static void clear_pass(void *pass)
{
    g_free(((OjbPass *)pass)->name);
}

void ojb_trace_free(OjbTrace *trace)
{
    if (!trace)
        return;
    g_free(trace->path);
    g_free(trace->level);
    g_free(trace->transformation);
    g_free(trace->callee);
    g_array_unref(trace->passes);
    g_free(trace);
}

const OjbPass *ojb_trace_pass(const OjbTrace *trace, unsigned index)
{
    for (unsigned i = 0; trace && i < trace->passes->len; i++) {
        if (g_array_index(trace->passes, OjbPass, i).index == index)
            return &g_array_index(trace->passes, OjbPass, i);
    }
    return NULL;
}

static void end_compilation(OjbTraceReader *reader)
{
    if (reader->ours)
        g_ptr_array_add(reader->traces, g_steal_pointer(&reader->trace));
    g_clear_pointer(&reader->trace, ojb_trace_free);
    g_clear_pointer(&reader->node, g_free);
    g_hash_table_remove_all(reader->callees);
    g_hash_table_remove_all(reader->origins);
    *reader = (OjbTraceReader){reader->key, reader->path, reader->traces,
                               .callees = reader->callees, .origins = reader->origins};
}

static void start_compilation(OjbTraceReader *reader, unsigned line)
{
    end_compilation(reader);
    reader->trace = g_new0(OjbTrace, 1);
    reader->trace->path = g_strdup(reader->path);
    reader->trace->first_line = line;
    reader->trace->passes = g_array_new(FALSE, FALSE, sizeof(OjbPass));
    g_array_set_clear_func(reader->trace->passes, clear_pass);
}

OjbTraceReader *ojb_trace_reader_new(const char *key, const char *path, GPtrArray *traces)
{
    OjbTraceReader *reader = g_new(OjbTraceReader, 1);

    *reader =
        (OjbTraceReader){g_strdup(key), g_strdup(path), traces,
                         .callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    start_compilation(reader, 1);
    return reader;
}

void ojb_trace_reader_finish(OjbTraceReader *reader)
{
    end_compilation(reader);
    g_hash_table_unref(reader->callees);
    g_hash_table_unref(reader->origins);
    g_free(reader->key);
    g_free(reader->path);
    g_free(reader);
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

/* What follows `mark` in the line, or NULL. */
static const char *after(const char *line, const char *mark)
{
    const char *found = strstr(line, mark);

    return found ? found + strlen(mark) : NULL;
}

/* Whether the text starts with our method's name, and then `end`. */
static bool names_ours(const OjbTraceReader *reader, const char *text, const char *end)
{
    g_autofree char *found = ojb_method_key(text, strstr(reader->key, "$$Lambda$*") != NULL);
    g_autofree char *wanted = g_strconcat(reader->key, end, NULL);

    return g_str_has_prefix(found, wanted);
}

/* The tag <compile method="..." hotness="..."> may span several lines. */
static void read_header(OjbTraceReader *reader, const char *line)
{
    const char *method = after(line, "method=\"");
    const char *level = after(line, "hotness=\"");

    if (method)
        reader->ours = names_ours(reader, method, "\"");
    if (level && !reader->trace->level)
        reader->trace->level = g_strndup(level, strcspn(level, "\""));
    reader->in_header = !g_str_has_suffix(line, ">");
    reader->has_header = true;
}

static OjbPass *last_pass(const OjbTrace *trace)
{
    return trace->passes->len ? &g_array_index(trace->passes, OjbPass, trace->passes->len - 1)
                              : NULL;
}

/* Reads "97 name=localCSE method=p/C.m(I)V>". */
static void open_pass(OjbTraceReader *reader, const char *text, unsigned line)
{
    guint64 index;
    const char *method = read_number(&text, " name=", &index) ? strstr(text, " method=") : NULL;

    if (!method || index > OJB_MAX_INDEX)
        return;
    reader->in_callee = !names_ours(reader, method + strlen(" method="), ">");
    if (reader->in_callee || (reader->has_header && !reader->ours))
        return;

    /* The numbering starts again in each compilation, even one that has no header. */
    if (last_pass(reader->trace) && last_pass(reader->trace)->index >= index)
        start_compilation(reader, line);
    const OjbPass pass = {(unsigned)index, g_strndup(text, (size_t)(method - text))};
    g_array_append_val(reader->trace->passes, pass);
    reader->ours = reader->in_pass = true;
}

/* One spelling for "0x7f12", "0x00007F12" and "00007F12", or a name such as "n73n" as it is. */
static char *node_key(const char *text)
{
    if (*text == 'n')
        return g_strndup(text, strspn(text, "n" G_CSET_DIGITS));
    return g_strdup_printf("%" G_GINT64_MODIFIER "x", g_ascii_strtoull(text, NULL, 16));
}

static void find_callee(OjbTraceReader *reader)
{
    const char *origin = reader->node ? g_hash_table_lookup(reader->origins, reader->node) : NULL;

    if (!origin)
        return;
    reader->trace->callee = g_strdup(g_hash_table_lookup(reader->callees, origin));
    g_clear_pointer(&reader->node, g_free);
}

/* The first node that a transformation mentions is the one that it changes. */
static void note_changed_node(OjbTraceReader *reader, const char *text)
{
    static GRegex *regex;
    g_autoptr(GMatchInfo) match = NULL;

    if (!regex)
        regex = g_regex_new("\\bn[0-9]+n\\b|(?<![0-9a-wyzA-Z])(?:0x)?[0-9a-fA-F]{8,16}\\b",
                            G_REGEX_RAW, 0, NULL);
    g_clear_pointer(&reader->trace->callee, g_free);
    g_clear_pointer(&reader->node, g_free);
    if (!g_regex_match(regex, text, 0, &match))
        return;
    g_autofree char *node = g_match_info_fetch(match, 0);
    reader->node = node_key(node);
    find_callee(reader);
}

/* Reads "    22]   3.4    O^O ...", where only the pass at lastOptIndex has the "3.4". */
static void add_transformation(OjbTraceReader *reader, const char *text)
{
    OjbTrace *trace = reader->trace;
    guint64 number;

    if (reader->in_callee || !read_number(&text, "] ", &number))
        return;
    const bool numbered = read_number(&text, ".", &number) && read_number(&text, " ", &number);
    if (last_pass(trace) && (numbered || strstr(text, "O^O")))
        last_pass(trace)->transformations++;
    if (!numbered || number > OJB_MAX_INDEX)
        return;
    g_free(trace->transformation);
    trace->transformation = g_strstrip(ojb_trace_mask(text));
    trace->sub_index = (unsigned)number;
    trace->after_passes = !reader->in_pass;
    note_changed_node(reader, text);
}

/* Reads "  0   -1   11   p/C.m(I)I", a row of the table of inlined calls. */
static bool add_callee(OjbTraceReader *reader, const char *line)
{
    const char *method = strrchr(line, ' ');
    guint64 index;

    if (!method || !read_number(&line, " ", &index))
        return false;
    g_hash_table_insert(reader->callees, g_strdup_printf("%" G_GUINT64_FORMAT, index),
                        ojb_method_key(method + 1, false));
    return true;
}

/* Reads "n73n  imul  [0x7f32a9e80690] bci=[0,4,4] ...". The first number is the table's index. */
static void add_node(OjbTraceReader *reader, const char *line)
{
    const char *origin = after(line, "] bci=[");
    const char *address = origin ? g_strrstr_len(line, origin - line - 1, "[") : NULL;

    if (!address)
        return;
    const char *const spellings[] = {line + strspn(line, " "), address + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_hash_table_insert(reader->origins, node_key(spellings[i]),
                            g_strndup(origin, strcspn(origin, ",")));
    find_callee(reader);
}

static void read_body(OjbTraceReader *reader, const char *line)
{
    if (reader->in_table)
        reader->in_table = add_callee(reader, line);
    else if (g_str_has_prefix(line, "CalleeIndex "))
        reader->in_table = true;
    else if (g_str_has_prefix(line, "</optimization>"))
        reader->in_pass = false;
    else if (*line == '[')
        add_transformation(reader, line + 1);
    else if (strstr(line, "<request> {MethodInProgress"))
        reader->trace->is_dlt = true;
    else
        add_node(reader, line);
}

void ojb_trace_reader_line(char *line, unsigned number, void *data)
{
    static const char opening[] = "<optimization id=";
    OjbTraceReader *reader = data;
    const bool starts = strcmp(line, "<compile") == 0 || g_str_has_prefix(line, "<compile ");

    if (starts)
        start_compilation(reader, number);
    if (starts || reader->in_header)
        read_header(reader, line);
    else if (g_str_has_prefix(line, opening))
        open_pass(reader, line + strlen(opening), number);
    else if (reader->ours)
        read_body(reader, line);
    reader->trace->last_line = number;
}

GPtrArray *ojb_traces_read(const char *folder, const char *prefix, const char *key)
{
    g_auto(GStrv) names = folder ? ojb_folder_list(folder) : NULL;
    GPtrArray *traces = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_trace_free);

    for (char **name = names; name && *name; name++) {
        if (!g_str_has_prefix(*name, prefix))
            continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        OjbTraceReader *reader = ojb_trace_reader_new(key, path, traces);
        /* A log that cannot be read holds no compilation. */
        (void)!ojb_lines_read(path, ojb_trace_reader_line, reader, NULL);
        ojb_trace_reader_finish(reader);
    }
    return traces;
}

OjbTrace *ojb_trace_choose(const char *folder, const char *prefix, const char *key)
{
    g_autoptr(GPtrArray) traces = ojb_traces_read(folder, prefix, key);
    unsigned best = 0;

    for (unsigned i = 1; i < traces->len; i++) {
        if (((OjbTrace *)traces->pdata[i])->passes->len >=
            ((OjbTrace *)traces->pdata[best])->passes->len)
            best = i;
    }
    return traces->len > 0 ? g_ptr_array_steal_index(traces, best) : NULL;
}

#include "ojbisect/narrow/vlog.h"

#include "ojbisect/base/text.h"

/* OpenJ9 splits longer lines of a limit file. */
#define MAX_PATTERN 1000

const char *const ojb_level_names[] = {"",    "no-opt",   "cold",      "warm",
                                       "hot", "very-hot", "scorching", NULL};
const char *const ojb_level_options[] = {"",    "noOpt",   "cold",      "warm",
                                         "hot", "veryHot", "scorching", NULL};

static bool skip(const char **text, const char *prefix)
{
    const bool found = g_str_has_prefix(*text, prefix);

    *text += found ? strlen(prefix) : 0;
    return found;
}

bool ojb_vlog_parse(const char *line, OjbCompilation *compilation)
{
    const char *close = skip(&line, "+ (") ? strchr(line, ')') : NULL;

    if (!close || close[1] != ' ')
        return false;
    /* Names may hold blanks. A line without an address was cut short when the VM died. */
    const char *method = close + 2;
    const char *end = strstr(method, " @ ");
    if (!end || end == method)
        return false;

    compilation->code = skip(&line, "AOT load") ? OJB_CODE_LOADED
                        : skip(&line, "AOT ")   ? OJB_CODE_AOT
                                                : OJB_CODE_JIT;
    skip(&line, "profiled ");
    g_autofree char *level = g_strndup(line, (size_t)(close - line));
    compilation->level = (OjbLevel)MAX(ojb_text_index(level, ojb_level_names), 0);
    compilation->method = g_strndup(method, (size_t)(end - method));
    /* Only a compiler that has a queue prints its size. */
    compilation->async =
        compilation->code != OJB_CODE_LOADED && strstr(end, " Q_SZ=") && !strstr(end, " sync ");
    compilation->dlt = strstr(end, " DLT@") != NULL;
    return true;
}

bool ojb_hotspot_log_parse(const char *line, OjbCompilation *compilation)
{
    /* A compilation that crashes is queued, but never yields an nmethod. */
    const char *start = skip(&line, "<task_queued ") ? strstr(line, " method='") : NULL;

    if (!start)
        return false;
    skip(&start, " method='");
    g_autofree char *value = g_strndup(start, strcspn(start, "'"));
    g_auto(GStrv) words = g_strsplit(value, " ", 0);
    if (g_strv_length(words) != 3)
        return false;

    GString *method = g_string_new(g_strdelimit(words[0], ".", '/'));
    g_string_append_printf(method, ".%s%s", words[1], words[2]);
    g_string_replace(method, "&lt;", "<", 0);
    g_string_replace(method, "&gt;", ">", 0);
    *compilation = (OjbCompilation){.method = g_string_free(method, FALSE),
                                    .async = !strstr(start, " blocking='1'")};
    return true;
}

/* The length of "0x00007f12" or "0000000000000000" at the end of a class's name, or 0. */
static size_t address_length(const char *text)
{
    const size_t prefix = g_str_has_prefix(text, "0x") ? 2 : 0;
    const size_t digits = strspn(text + prefix, G_CSET_DIGITS "abcdefABCDEF");
    const char next = text[prefix + digits];
    const bool is_number = prefix > 0 || g_ascii_isdigit(*text) || digits >= 8;

    return digits > 0 && is_number && (next == '.' || next == ';') ? prefix + digits : 0;
}

char *ojb_method_key(const char *method, bool loose)
{
    GString *key = g_string_new(NULL);

    while (*method) {
        if (loose && skip(&method, "$$Lambda$")) {
            g_string_append(key, "$$Lambda$*");
            method += strspn(method, G_CSET_DIGITS "*");
            continue;
        }
        const size_t address = *method == '/' ? address_length(method + 1) : 0;
        g_string_append_c(key, *method);
        if (address > 0)
            g_string_append_c(key, '*');
        method += 1 + address;
    }
    return g_string_free(key, FALSE);
}

static void append_escaped(GString *pattern, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr("?|[\\^", text[i]))
            g_string_append_c(pattern, '\\');
        /* These would end the option or the line before the pattern is read. */
        const bool ends = (unsigned char)text[i] <= ' ' || strchr(",{}", text[i]);
        g_string_append_c(pattern, ends ? '?' : text[i]);
    }
}

char *ojb_method_pattern(const char *key)
{
    const size_t length = strlen(key);
    const size_t kept = MAX_PATTERN / 4 - 1; /* of each end, even if all of it needs escaping */
    GString *pattern = g_string_new("{");

    append_escaped(pattern, key, length);
    if (pattern->len >= MAX_PATTERN) {
        append_escaped(g_string_truncate(pattern, 1), key, kept);
        append_escaped(g_string_append_c(pattern, '*'), key + length - kept, kept);
    }
    return g_string_free(g_string_append_c(pattern, '}'), FALSE);
}

/* "p.C::m" and "p/C.m" both become "p.C.m". */
static char *dotted(const char *method)
{
    GString *text = g_string_new(method);

    g_string_replace(text, "::", ".", 0);
    return g_strdelimit(g_string_free(text, FALSE), "/", '.');
}

bool ojb_method_is_meant(const char *key, const char *wanted)
{
    g_autofree char *wanted_key = ojb_method_key(wanted, strstr(key, "$$Lambda$*") != NULL);
    g_autofree char *name = dotted(wanted_key);
    g_autofree char *full = dotted(key);
    const char *rest = full;

    return skip(&rest, name) && (*rest == '\0' || *rest == '(');
}

#include "ojbisect/verdict/log.h"

#include "ojbisect/verdict/tkg.h"

#define DIGITS "0123456789"

/*
 * The length of the escape sequence at `at`. Jenkins hides its own notes between ESC[8m and ESC[0m.
 */
static size_t escape_length(const char *at)
{
    const char *end = g_str_has_prefix(at, "\033[8mha:") ? strchr(at + 1, '\033') : NULL;

    if (end)
        return (size_t)(end - at);
    if (at[1] != '[')
        return 1;
    const size_t length = 2 + strspn(at + 2, DIGITS ";?");
    return length + g_ascii_isalpha(at[length]);
}

static bool is_plain(char byte)
{
    return (byte >= ' ' && byte < 0x7f) || byte == '\t';
}

static void drop_escapes_and_strays(char *line)
{
    while (is_plain(*line))
        line++;
    char *to = line;
    for (const char *at = line; *at;) {
        if (is_plain(*at)) {
            *to++ = *at++;
            continue;
        }
        const gunichar character = g_utf8_get_char_validated(at, -1);
        const bool valid = (gint)character >= 0;
        const size_t length = *at == '\033' ? escape_length(at)
                              : valid       ? (size_t)(g_utf8_next_char(at) - at)
                                            : 1;

        /* Browsers copy blanks as no-break ones. */
        if (valid && g_unichar_isspace(character))
            *to++ = ' ';
        else if (valid && g_unichar_isprint(character))
            to = (char *)memmove(to, at, length) + length;
        at += length;
    }
    *to = '\0';
}

/* The length of `shape` if the text starts with it, else 0. In it, 9 is a digit and A a capital. */
static size_t shaped(const char *text, const char *shape)
{
    size_t i = 0;

    for (; shape[i]; i++) {
        if (shape[i] == '9'   ? !g_ascii_isdigit(text[i])
            : shape[i] == 'A' ? !g_ascii_isupper(text[i])
                              : text[i] != shape[i])
            return 0;
    }
    return i;
}

static size_t timestamp_length(const char *text)
{
    const bool bracket = *text == '[';
    const char *at = text + bracket;

    if (shaped(at, "9999-99-99T") || shaped(at, "9999-99-99 "))
        at += strlen("9999-99-99T");
    if (!shaped(at, "99:99:99"))
        return 0;
    at += strlen("99:99:99");
    if (shaped(at, ".9") || shaped(at, ",9"))
        at += 1 + strspn(at + 1, DIGITS);
    if (shaped(at, "+99") || shaped(at, "-99"))
        at += 1 + strspn(at + 1, DIGITS ":");
    at += *at == 'Z';
    if (bracket && *at++ != ']')
        return 0;
    return (size_t)(at - text) + shaped(at, " - ");
}

/* STF tags each line with its process: two to four capitals or digits. */
static size_t process_tag_length(const char *text, bool stamped)
{
    static const char *const known[] = {"STF", "DLT", "MLT", "LT", "CLT", "GEN", "SCL", "JCK"};
    const size_t length = strspn(text, G_CSET_A_2_Z DIGITS);
    const char *rest = text + length + strspn(text + length, " ");

    if (length < 2 || length > 4 || !g_ascii_isupper(*text) || text[length] != ' ')
        return 0;
    if (g_str_has_prefix(rest, "stderr") || g_str_has_prefix(rest, "stdout"))
        return (size_t)(rest - text) + strlen("stderr");
    if (timestamp_length(rest))
        return length;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (strlen(known[i]) == length && memcmp(text, known[i], length) == 0)
            return stamped || !g_ascii_islower(*rest) || strchr(rest, '(') ? length : 0;
    }
    return 0;
}

static size_t prefix_length(const char *text, bool stamped)
{
    static const char *const tags[] = {"[OUT]", "[ERR]", "[exec]", "[java]", "j>", "////"};
    const size_t length = timestamp_length(text);

    if (length)
        return length;
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        if (*text == *tags[i] && g_str_has_prefix(text, tags[i]))
            return strlen(tags[i]);
    }
    return process_tag_length(text, stamped);
}

static char *skip_filler(char *at)
{
    return at + strspn(at, " \t>");
}

char *ojb_log_clean(char *line, bool *stamped)
{
    bool found = false;
    size_t length;

    drop_escapes_and_strays(line);
    line = skip_filler(line);
    while ((length = prefix_length(line, found)) > 0) {
        line = skip_filler(line + length);
        found = true;
    }
    if (stamped)
        *stamped = found;
    return g_strchomp(line);
}

bool ojb_harness_line_next(OjbHarnessLine *line)
{
    while (line->rest.size > 0) {
        const char *newline = memchr(line->rest.bytes, '\n', line->rest.size);
        const size_t size = newline ? (size_t)(newline + 1 - line->rest.bytes) : line->rest.size;
        const size_t kept = MIN(size, sizeof line->buffer - 1);

        line->start = line->rest.bytes;
        line->rest = (OjbOutput){line->start + size, line->rest.size - size};
        for (size_t i = 0; i < kept; i++)
            line->buffer[i] = (char)(line->start[i] ? line->start[i] : ' ');
        line->buffer[kept] = '\0';
        if (!ojb_line_is_quoted_child(line->buffer)) {
            line->text = ojb_log_clean(line->buffer, NULL);
            return true;
        }
    }
    return false;
}

#include "ojbisect/base/text.h"

static bool reorders_text(gunichar c)
{
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *ojb_text_plain(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *plain = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);

        if (c == '\r' && at[1] == '\n')
            continue;
        if (reorders_text(c))
            g_string_append_printf(plain, "\\u%04x", c);
        else if (g_unichar_iscntrl(c) && c != '\n' && c != '\t')
            g_string_append_printf(plain, "\\x%02x", c);
        else
            g_string_append_unichar(plain, c);
    }
    return g_string_free(plain, FALSE);
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strlen(b);
    g_autofree size_t *row = g_new0(size_t, length + 1);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            const size_t moved = MIN(row[j], row[j - 1]) + 1;

            diagonal = row[j];
            row[j] = MIN(replaced, moved);
        }
    }
    return row[length];
}

const char *ojb_text_nearest(const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;

    for (; *known; known++) {
        const size_t distance = edit_distance(word, *known);

        if (distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}

int ojb_text_index(const char *word, const char *const *known)
{
    for (int i = 0; known[i]; i++) {
        if (g_strcmp0(word, known[i]) == 0)
            return i;
    }
    return -1;
}

char *ojb_text_variable(const char *prefix, const char *name, const char *value)
{
    g_autofree char *upper = g_ascii_strup(name, -1);

    return g_strconcat(prefix, g_strcanon(upper, G_CSET_A_2_Z G_CSET_DIGITS, '_'), "=", value,
                       NULL);
}

char *ojb_text_shell_word(const char *word)
{
    static const char safe[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./:=+@%";

    return *word && !word[strspn(word, safe)] ? g_strdup(word) : g_shell_quote(word);
}

const char *ojb_text_plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

GRegex *ojb_text_regex(const char *pattern, GError **error)
{
    g_autoptr(GError) cause = NULL;
    /* By default the byte 0x85, a part of many UTF-8 characters, would end a line. */
    GRegex *regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, &cause);

    if (!regex)
        ojb_fail_usage(error, "invalid pattern '%s': %s", pattern, cause->message);
    return regex;
}

#include "ojbisect/base/secrets.h"

#include "ojbisect/base/json.h"
#include "ojbisect/base/text.h"

#define MARK "[secret:"

/* Shorter values would be found by chance in ordinary words and numbers. */
enum {
    SHORTEST_WITH_DIGIT = 7,
    SHORTEST = 8,
    SHORTEST_WORD = 12, /* for a value without a digit, under a name that leaves doubt */
    SHORTEST_LINE = 32,
};

/* One way in which a secret may be spelled. */
typedef struct {
    char *text;
    char *mark;
    bool in_json; /* This is the whole value, as it stands between the quotes of a JSON string. */
} Spelling;

static bool name_matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool may_be_secret(const char *name)
{
    static const char *const hints[] = {"TOKEN", "SECRET", "PAS", "CRED", "KEY",
                                        "AUTH",  "PAT",    "PWD", "PSW"};
    g_autofree char *upper = g_ascii_strup(name, -1);

    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
        if (strstr(upper, hints[i]))
            return true;
    }
    return false;
}

bool ojb_secret_is(const char *name, const char *value)
{
    const bool has_digit = strpbrk(value, G_CSET_DIGITS) != NULL;

    /* The patterns below are too slow to try on every variable at each start. */
    if (strlen(value) < (has_digit ? SHORTEST_WITH_DIGIT : SHORTEST) || !may_be_secret(name))
        return false;
    if (strstr(value, MARK) || strstr(value, "${") || strcmp(value, "ojbisect") == 0 ||
        (value[0] == '/' && g_file_test(value, G_FILE_TEST_EXISTS)))
        return false;
    if (name_matches("(PATH|[_-](FILE|DIR|ID|NAME|USER|USERNAME|USR|SOCK|TYPE|COMMAND|CMD))$",
                     name))
        return false;
    if (name_matches(
            "TOKEN(?!I)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)[_-]?KEY",
            name))
        return true;
    /* The remaining words have harmless meanings too, as in OPT_PASS=inlining. */
    if (name_matches("(^|[_-])(CACHE.KEY|(OPT|JIT|COMPILER|FIRST|LAST).PASS)$", name))
        return false;
    return (has_digit || strlen(value) >= SHORTEST_WORD) &&
           name_matches("(^|[_-])(KEY|O?AUTH|AUTHORIZATION|PAT|PASS|PSW|CREDS)$|[_-]PWD$", name);
}

static void add_spelling(GArray *spellings, const char *name, const char *text, bool in_json)
{
    unsigned at = 0;

    /* The longest come first, since one secret may be a part of another. */
    for (; at < spellings->len; at++) {
        const Spelling *known = &g_array_index(spellings, Spelling, at);

        if (strlen(known->text) < strlen(text))
            break;
    }
    const Spelling spelling = {g_strdup(text), g_strconcat(MARK, name, "]", NULL), in_json};
    g_array_insert_val(spellings, at, spelling);
}

static void add_secret(GArray *spellings, const char *name, const char *value)
{
    g_autoptr(json_t) string = ojb_json_text(value);
    g_autofree char *quoted = ojb_json_dump(string);
    g_autofree char *escaped = g_strndup(quoted + 1, (size_t)(strrchr(quoted, '"') - quoted - 1));
    g_auto(GStrv) lines = g_strsplit_set(value, "\r\n", -1);

    add_spelling(spellings, name, escaped, true);
    if (strcmp(escaped, value) != 0)
        add_spelling(spellings, name, value, false);
    /* Logs are read line by line, and a private key has many. */
    for (char **line = lines; lines[1] && *line; line++) {
        if (strlen(*line) >= (lines[2] ? SHORTEST_LINE : SHORTEST))
            add_spelling(spellings, name, *line, false);
    }
}

static GArray *all_spellings(void)
{
    static GArray *spellings;

    if (spellings)
        return spellings;
    spellings = g_array_new(FALSE, FALSE, sizeof(Spelling));
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (ojb_secret_is(*name, g_getenv(*name)))
            add_secret(spellings, *name, g_getenv(*name));
    }
    return spellings;
}

void ojb_secrets_add(const char *name, const char *value)
{
    GArray *spellings = all_spellings();

    for (unsigned i = 0; i < spellings->len; i++) {
        if (strcmp(g_array_index(spellings, Spelling, i).text, value) == 0)
            return;
    }
    add_secret(spellings, name, value);
}

char *ojb_secrets_hide_if_any(const char *text)
{
    const GArray *spellings = all_spellings();
    GString *hidden = NULL;

    for (unsigned i = 0; text && i < spellings->len; i++) {
        const Spelling *spelling = &g_array_index(spellings, Spelling, i);

        if (!hidden && strstr(text, spelling->text))
            hidden = g_string_new(text);
        if (hidden)
            g_string_replace(hidden, spelling->text, spelling->mark, 0);
    }
    return hidden ? g_string_free(hidden, FALSE) : NULL;
}

char *ojb_secrets_hide(const char *text)
{
    char *hidden = ojb_secrets_hide_if_any(text);

    return hidden ? hidden : g_strdup(text);
}

/* NULL if the bytes, which may hold NULs, lack that spelling. */
static GBytes *hide_in_bytes(GBytes *bytes, const Spelling *spelling)
{
    size_t size = 0;
    const char *rest = g_bytes_get_data(bytes, &size);
    const size_t length = strlen(spelling->text);
    GString *hidden = NULL;

    for (const char *at; size > 0 && (at = memmem(rest, size, spelling->text, length));) {
        hidden = hidden ? hidden : g_string_sized_new(size);
        g_string_append(g_string_append_len(hidden, rest, at - rest), spelling->mark);
        size -= (size_t)(at - rest) + length;
        rest = at + length;
    }
    return hidden ? g_string_free_to_bytes(g_string_append_len(hidden, rest, (gssize)size)) : NULL;
}

void ojb_secrets_hide_in_file(const char *path)
{
    const GArray *spellings = all_spellings();
    g_autoptr(GMappedFile) file = spellings->len > 0 ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    bool changed = false;

    for (unsigned i = 0; bytes && i < spellings->len; i++) {
        GBytes *hidden = hide_in_bytes(bytes, &g_array_index(spellings, Spelling, i));

        if (hidden) {
            g_bytes_unref(bytes);
            bytes = hidden;
            changed = true;
        }
    }
    /* On a full disk the log stays as it was, and this process still hides what it quotes. */
    if (changed)
        g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                            NULL);
}

char *ojb_secrets_plain(const char *text)
{
    g_autofree char *hidden = ojb_secrets_hide(text);

    return ojb_text_plain(hidden);
}

char *ojb_secrets_reveal(const char *json, char **missing)
{
    const GArray *spellings = all_spellings();
    GString *revealed = g_string_new(json);

    for (unsigned i = 0; i < spellings->len; i++) {
        const Spelling *spelling = &g_array_index(spellings, Spelling, i);

        if (spelling->in_json)
            g_string_replace(revealed, spelling->mark, spelling->text, 0);
    }
    const char *left = strstr(revealed->str, MARK);
    *missing = left ? g_strndup(left + strlen(MARK), strcspn(left + strlen(MARK), "]\"")) : NULL;
    return g_string_free(revealed, FALSE);
}

char *ojb_secrets_shell_word(const char *text)
{
    g_autofree char *hidden = ojb_secrets_hide(text);
    g_autofree char *word = ojb_text_shell_word(hidden);
    g_autoptr(GRegex) mark = g_regex_new("\\[secret:([A-Za-z_]\\w*)\\]", G_REGEX_RAW, 0, NULL);

    /* The brackets of a mark have put the word in single quotes. */
    return g_regex_replace(mark, word, -1, 0, "'\"$\\1\"'", 0, NULL);
}

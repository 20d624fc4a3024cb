#include "values.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/recipe/listed_build.h"

#include <limits.h>

const char *const ojb_flag_words[] = {"true", "yes", "on", "1", "false", "no", "off", "0", NULL};

static const struct {
    const char *pattern;
    const char *noun;
    const char *expected;
} forms[OJB_VALUE_FRACTION + 1] = {
    [OJB_VALUE_NAME] = {"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$", "name",
                        "up to 64 letters, digits, '-' and '_'"},
    [OJB_VALUE_ENV_NAME] = {"^[A-Za-z_][A-Za-z0-9_]*$", "variable name", "letters, digits and '_'"},
    [OJB_VALUE_TARGET] = {"^[A-Za-z0-9_][A-Za-z0-9_.+-]*$", "target",
                          "a plain name of letters, digits, '_', '.', '+' and '-'"},
    [OJB_VALUE_SLUG] = {"^[A-Za-z0-9][A-Za-z0-9_.-]*/[A-Za-z0-9_.-]+$", "repository", "OWNER/NAME"},
    [OJB_VALUE_REF] = {"^[^-\\s]\\S*$", "ref", "a branch, tag or commit"},
    [OJB_VALUE_HOST] = {"^[^-\\s]\\S*$", "host", "HOST or USER@HOST"},
    [OJB_VALUE_URL] = {"^https?://[^/\\s]\\S*$", "URL", "one that starts with https:// or http://"},
};

const char *ojb_value_pattern(OjbValue kind)
{
    return forms[kind].pattern;
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

static bool check_pattern(OjbValue kind, const char *text, GError **error)
{
    g_autoptr(GRegex) regex = ojb_text_regex(text, error);

    if (regex && kind == OJB_VALUE_METRIC && g_regex_get_capture_count(regex) == 0)
        return ojb_fail_usage(error, "pattern '%s' lacks a (group) around the score", text);
    return regex != NULL;
}

static bool check_text(OjbValue kind, const char *text, GError **error)
{
    const bool address =
        kind == OJB_VALUE_URL || kind == OJB_VALUE_LOCATION || kind == OJB_VALUE_PREBUILT;

    /*
     * In an HTTP URL, a user name without a password may be a token. That of "ssh://git@" is not.
     */
    if (address && matches("(?i)^\\s*(https?://[^/]*@|[a-z+]+://[^/]*:[^/]*@)", text))
        return ojb_fail_usage(error,
                              "the URL contains credentials, which every session would store; use "
                              "git's credential helper or a token in the environment");
    if (kind != OJB_VALUE_ANY && !text[strspn(text, " \t\r\n")])
        return ojb_fail_usage(error, "the value is empty");
    if (forms[kind].pattern && !matches(forms[kind].pattern, text))
        return ojb_fail_usage(error, "invalid %s '%s': expected %s", forms[kind].noun, text,
                              forms[kind].expected);
    return (kind != OJB_VALUE_PATTERN && kind != OJB_VALUE_METRIC) ||
           check_pattern(kind, text, error);
}

static char *absolute_path(const char *text, const char *dir)
{
    return g_str_has_prefix(text, "~/")
               ? g_canonicalize_filename(text + 1 + strspn(text + 1, "/"), g_get_home_dir())
               : g_canonicalize_filename(text, dir);
}

/* As for git, a colon before any slash makes a URL: scheme://host or host:path. */
static char *location(const char *text, const char *dir)
{
    return matches("^[^-/:][^/:]*:", text) ? g_strdup(text) : absolute_path(text, dir);
}

static char *inside_path(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);

    if (*text == '/' || ojb_text_index("..", (const char *const *)parts) >= 0 ||
        ojb_text_index(".git", (const char *const *)parts) >= 0) {
        ojb_fail_usage(error, "path '%s' must be relative and stay inside the workspace", text);
        return NULL;
    }
    g_autofree char *rooted = g_canonicalize_filename(text, "/");
    return g_strdup(rooted[1] ? rooted + 1 : ".");
}

static void locate(char **archive, const char *dir)
{
    g_autofree char *written = *archive;

    *archive = location(written, dir);
}

static char *prebuilt(const char *text, const char *dir, GError **error)
{
    g_autoptr(OjbListedBuild) build = ojb_listed_build_parse(text, error);

    if (!build)
        return NULL;
    locate(&build->url, dir);
    for (unsigned i = 0; i < build->extras->len; i++)
        locate(&((OjbPair *)build->extras->pdata[i])->value, dir);
    return ojb_listed_build_text(build);
}

char *ojb_value_text(OjbValue kind, const char *text, const char *dir, GError **error)
{
    if (!check_text(kind, text, error))
        return NULL;
    switch (kind) {
    case OJB_VALUE_FILE:
        return absolute_path(text, dir);
    case OJB_VALUE_LOCATION:
        return location(text, dir);
    case OJB_VALUE_INSIDE:
        return inside_path(text, error);
    case OJB_VALUE_PREBUILT:
        return prebuilt(text, dir, error);
    default:
        return g_strdup(text);
    }
}

static bool parse_word(const char *text, const char *const *words, const char *expected,
                       unsigned *index, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    const int found = ojb_text_index(lower, words);

    if (found < 0)
        return ojb_fail_usage(error, "invalid value '%s': expected %s%s", text,
                              expected ? "" : "one of ", expected ? expected : all);
    *index = (unsigned)found;
    return true;
}

static bool check_bounds(const OjbKey *key, const char *text, double number, GError **error)
{
    if (key->confidence && (number <= 0.5 || number >= 1))
        return ojb_fail_usage(error, "invalid confidence '%s': expected above 0.5 and below 1",
                              text);
    return !key->positive || number > 0 ||
           ojb_fail_usage(error, "invalid value '%s': expected more than 0", text);
}

bool ojb_value_parse(const OjbKey *key, const char *text, void *out, GError **error)
{
    uint64_t unused = 0;
    unsigned index = 0;

    G_STATIC_ASSERT(sizeof(OjbHarness) == sizeof(unsigned));
    if (!out)
        out = &unused;
    switch (key->value) {
    case OJB_VALUE_FLAG:
        if (!parse_word(text, ojb_flag_words, "true or false", &index, error))
            return false;
        *(bool *)out = index < G_N_ELEMENTS(ojb_flag_words) / 2;
        return true;
    case OJB_VALUE_CHOICE:
        return parse_word(text, key->choices, NULL, out, error);
    case OJB_VALUE_COUNT:
        return ojb_count_parse(text, key->positive, key->max, out, error);
    case OJB_VALUE_SIZE:
        return ojb_size_parse(text, out, error) &&
               check_bounds(key, text, (double)*(uint64_t *)out, error);
    case OJB_VALUE_DURATION:
        return ojb_duration_parse(text, out, error) &&
               check_bounds(key, text, *(double *)out, error);
    default:
        return ojb_fraction_parse(text, out, error) &&
               check_bounds(key, text, *(double *)out, error);
    }
}

char *ojb_value_expand(const char *text, const GPtrArray *vars, GError **error)
{
    g_autoptr(GString) expanded = g_string_new(NULL);
    const char *open = NULL;
    const char *close = NULL;

    while ((open = strstr(text, "${")) && (close = strchr(open, '}'))) {
        g_autofree char *name = g_strndup(open + 2, (size_t)(close - open - 2));
        const char *value = ojb_pairs_get(vars, name);

        if (!value || expanded->len + strlen(value) > PATH_MAX) {
            ojb_fail_usage(error,
                           value ? "'${%s}' makes the value too long"
                                 : "'${%s}' is not among the recipe's vars",
                           name);
            return NULL;
        }
        g_string_append_len(expanded, text, open - text);
        g_string_append(expanded, value);
        text = close + 1;
    }
    return g_strconcat(expanded->str, text, NULL);
}

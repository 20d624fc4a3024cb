#include "ojbisect/verdict/log.h"

#include <string.h>

/* Five bits of each of the last three bytes, which also folds the case of letters. */
static unsigned roll(unsigned hash, char byte)
{
    return ((hash << 5) | ((guchar)byte & 31)) & 0x7fff;
}

static unsigned slot(unsigned hash)
{
    return (hash ^ (hash >> 13)) & 0x1fff;
}

static void prepare(OjbSieve *sieve)
{
    for (unsigned i = 0; sieve->keywords[i].word; i++) {
        const char *word = sieve->keywords[i].word;

        g_assert(i < G_MAXUINT8 && strlen(word) >= 3);
        uint8_t *first = &sieve->first[slot(roll(roll(roll(0, word[0]), word[1]), word[2]))];
        sieve->next[i + 1] = *first;
        *first = (uint8_t)(i + 1);
    }
    sieve->ready = true;
}

static bool starts_with(const char *text, const char *word)
{
    while (*word && *text && (*text | 0x20) == (*word | 0x20)) {
        text++;
        word++;
    }
    return !*word;
}

uint32_t ojb_sieve_flags(OjbSieve *sieve, const char *line)
{
    uint32_t flags = 0;

    if (!sieve->ready)
        prepare(sieve);
    if (!line[0] || !line[1])
        return 0;
    for (unsigned hash = roll(roll(0, line[0]), line[1]); line[2]; line++) {
        hash = roll(hash, line[2]);
        for (unsigned i = sieve->first[slot(hash)]; i; i = sieve->next[i]) {
            if (starts_with(line, sieve->keywords[i - 1].word))
                flags |= sieve->keywords[i - 1].flags;
        }
    }
    return flags;
}

static GRegex *compiled(OjbPattern *pattern)
{
    if (!pattern->regex) {
        g_autoptr(GError) error = NULL;

        /* By default the byte 0x85, a part of many UTF-8 characters, would end a line. */
        pattern->regex = g_regex_new(pattern->source, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, &error);
        g_assert_no_error(error);
    }
    return pattern->regex;
}

bool ojb_pattern_match(OjbPattern *pattern, const char *text, GMatchInfo **match)
{
    return g_regex_match(compiled(pattern), text, 0, match);
}

char *ojb_pattern_find(OjbPattern *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(pattern, text, &match))
        return NULL;
    for (int group = 1; group < g_match_info_get_match_count(match); group++) {
        char *found = ojb_match_text(match, group);

        if (found)
            return found;
    }
    return g_match_info_fetch(match, 0);
}

char *ojb_pattern_replace(OjbPattern *pattern, const char *text, const char *with)
{
    char *replaced = g_regex_replace(compiled(pattern), text, -1, 0, with, 0, NULL);

    /* NULL when the matcher gives up on a hostile line. */
    return replaced ? replaced : g_strdup(text);
}

char *ojb_match_text(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);

    return text && *text ? g_steal_pointer(&text) : NULL;
}

unsigned ojb_match_number(const GMatchInfo *match, int group)
{
    g_autofree char *text = ojb_match_text(match, group);
    uint64_t number = 0;

    for (const char *at = text; at && *at; at++) {
        if (g_ascii_isdigit(*at))
            number = MIN(number * 10 + (uint64_t)(*at - '0'), G_MAXINT);
    }
    return (unsigned)number;
}

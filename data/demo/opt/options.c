#include "options.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SUBSETS 16

typedef struct {
    char *name;
    bool allowed;
} Filter;

typedef struct {
    Filter *items;
    size_t count;
} Filters;

static Options sets[1 + MAX_SUBSETS] = {{.last_index = LONG_MAX, .last_sub_index = LONG_MAX}};
static size_t n_sets = 1;
static Filters names, patterns;
static bool limited;
static bool synchronous, no_dlt;
static const char *vlog;
static const char *not_inlined;

static _Noreturn void reject(const char *text)
{
    fprintf(stderr, "<JIT: fatal error, invalid command line> at '%s'\n", text);
    exit(1);
}

static bool skip(const char **text, const char *word)
{
    const bool found = strncmp(*text, word, strlen(word)) == 0;

    *text += found ? strlen(word) : 0;
    return found;
}

static char *take(const char **text, const char *ends)
{
    char *word = strndup(*text, strcspn(*text, ends));

    if (!word)
        reject(*text);
    *text += strlen(word);
    return word;
}

static char *take_pattern(const char **text)
{
    if (!skip(text, "{"))
        reject(*text);
    char *pattern = take(text, "}");
    if (!skip(text, "}"))
        reject(pattern);
    return pattern;
}

static long take_number(const char **text)
{
    char *end;
    const long number = strtol(*text, &end, 10);

    if (end == *text)
        reject(*text);
    *text = end;
    return number;
}

static const char *take_level(const char **text)
{
    static const char *const levels[][2] = {{"noOpt", "no-opt"},     {"cold", "cold"},
                                            {"warm", "warm"},        {"hot", "hot"},
                                            {"veryHot", "very-hot"}, {"scorching", "scorching"}};

    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        if (skip(text, levels[i][0]))
            return levels[i][1];
    }
    reject(*text);
}

static void add_filter(const char **text, bool allowed)
{
    Filters *list = **text == '{' ? &patterns : &names;
    char *name = **text == '{' ? take_pattern(text) : take(text, " \t,\n");

    /* Room doubles whenever the count is a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        Filter *items = realloc(list->items, (2 * list->count + 1) * sizeof *items);

        if (!items)
            reject(name);
        list->items = items;
    }
    list->items[list->count++] = (Filter){name, allowed};
}

static int compare(const void *a, const void *b)
{
    return strcmp(((const Filter *)a)->name, ((const Filter *)b)->name);
}

static void read_limit_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char line[1024];

    if (!file)
        reject(path);
    while (fgets(line, sizeof line, file)) {
        const char *text = line;

        if (skip(&text, "+ ") || skip(&text, "- "))
            add_filter(&text, *line == '+');
    }
    fclose(file);
    if (names.count > 0)
        qsort(names.items, names.count, sizeof(Filter), compare);
    limited = true;
}

/* Those that a subset may have too. */
static void read_local(const char **text, Options *set)
{
    if (skip(text, "optLevel="))
        set->level = take_level(text);
    else if (skip(text, "lastOptIndex="))
        set->last_index = take_number(text);
    else if (skip(text, "lastOptSubIndex="))
        set->last_sub_index = take_number(text);
    else if (skip(text, "count=") || skip(text, "bcount="))
        take_number(text); /* every method is compiled before its first call */
    else if (skip(text, "disableOpts="))
        set->disabled = take_pattern(text);
    else if (skip(text, "traceFull"))
        set->full = true;
    else if (skip(text, "optDetails"))
        set->full = false;
    else if (skip(text, "log="))
        set->log = take(text, ",)");
    else
        reject(*text);
}

static void read_subset(const char **text)
{
    if (n_sets > MAX_SUBSETS)
        reject(*text);
    Options *set = &sets[n_sets++];

    *set = sets[0];
    set->methods = take_pattern(text);
    set->if_level = **text == '{' ? take_pattern(text) : NULL;
    if (!skip(text, "("))
        reject(*text);
    do
        read_local(text, set);
    while (skip(text, ","));
    if (!skip(text, ")"))
        reject(*text);
}

static void read_option(const char **text)
{
    if (**text == '{') {
        read_subset(text);
    } else if (skip(text, "verbose,vlog=")) {
        vlog = take(text, ",)");
    } else if (skip(text, "limitFile=")) {
        char *path = take(text, ",)");

        read_limit_file(path);
        free(path);
    } else if (skip(text, "limit=")) {
        add_filter(text, true);
        limited = true;
    } else if (skip(text, "exclude=")) {
        add_filter(text, false);
    } else if (skip(text, "dontInline=")) {
        not_inlined = take_pattern(text);
    } else if (skip(text, "disableAsyncCompilation")) {
        synchronous = true;
    } else if (skip(text, "disableDynamicLoopTransfer")) {
        no_dlt = true;
    } else {
        read_local(text, &sets[0]);
    }
}

void options_read(const char *text)
{
    if (!text || !*text)
        return;
    do
        read_option(&text);
    while (skip(&text, ","));
    if (*text)
        reject(text);
}

const char *options_vlog(void)
{
    return vlog;
}

bool options_match(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool options_synchronous(void)
{
    return synchronous;
}

/* A loop is only ever compiled in the background. */
bool options_allow_dlt(void)
{
    return !no_dlt && !synchronous;
}

bool options_allow_inlining(const char *method)
{
    return !not_inlined || !options_match(not_inlined, method);
}

bool options_allow(const char *method)
{
    const Filter key = {(char *)method, false};
    const Filter *exact =
        names.count > 0 ? bsearch(&key, names.items, names.count, sizeof key, compare) : NULL;

    if (exact)
        return exact->allowed;
    for (size_t i = 0; i < patterns.count; i++) {
        if (options_match(patterns.items[i].name, method))
            return patterns.items[i].allowed;
    }
    return !limited;
}

const Options *options_for(const char *method, const char *level)
{
    for (const Options *set = &sets[n_sets - 1]; set > sets; set--) {
        if (options_match(set->methods, method) &&
            (!set->if_level || strcmp(set->if_level, level) == 0))
            return set;
    }
    return sets;
}

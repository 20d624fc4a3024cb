#include "options.h"

static const char *const lists[] = {"-Xjit:", "-Xaot:"};

static int list_of(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (g_str_has_prefix(option, lists[i]))
            return (int)i;
    }
    return -1;
}

static void add_item(GPtrArray *items, char *item)
{
    if (g_ptr_array_find_with_equal_func(items, item, g_str_equal, NULL))
        g_free(item);
    else
        g_ptr_array_add(items, item);
}

/* A comma within {methods} or (their options) separates nothing. */
static void add_list(GPtrArray *items, const char *prefix, const char *list)
{
    const char *start = list;
    int depth = 0;

    for (const char *at = list;; at++) {
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        if (*at && (*at != ',' || depth > 0))
            continue;
        if (at > start)
            add_item(items, g_strdup_printf("%s%.*s", prefix, (int)(at - start), start));
        if (!*at)
            return;
        start = at + 1;
    }
}

void ojb_option_items_add(GPtrArray *items, GStrv options)
{
    g_autofree char *line = g_strjoinv(" ", options);
    /* A word without a dash is the value of the option before it, as with --add-opens. */
    g_auto(GStrv) words = g_regex_split_simple(" ++(?=-)", g_strstrip(line), 0, 0);

    for (char **word = words; *word; word++) {
        const int list = list_of(*word);

        if (list < 0)
            add_item(items, g_strdup(*word));
        else
            add_list(items, lists[list], *word + strlen(lists[list]));
    }
}

GStrv ojb_option_items_join(GStrv items, const bool *members)
{
    GPtrArray *options = g_ptr_array_new();
    int places[G_N_ELEMENTS(lists)] = {-1, -1};

    for (unsigned i = 0; items[i]; i++) {
        const int list = list_of(items[i]);

        if (members && !members[i])
            continue;
        if (list >= 0 && places[list] >= 0) {
            g_autofree char *before = options->pdata[places[list]];

            options->pdata[places[list]] =
                g_strconcat(before, ",", items[i] + strlen(lists[list]), NULL);
            continue;
        }
        if (list >= 0)
            places[list] = (int)options->len;
        g_ptr_array_add(options, g_strdup(items[i]));
    }
    g_ptr_array_add(options, NULL);
    return (GStrv)g_ptr_array_free(options, FALSE);
}

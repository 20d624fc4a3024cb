#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/builds/cleanup.h"
#include "ojbisect/builds/prebuilt.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/cli/sessions.h"

static const OjbOption options[] = {
    {"at", "NAME=SHA,...", "import: the commits, where the product does not name them"},
    {"origin", "TEXT", "import: who built it; default: IMPLEMENTOR in its release file"},
    {"extra", "NAME=SOURCE",
     "import: an extra of the product, such as test_image; may be repeated"},
    {"size", "SIZE", "prune: what the cache may keep, such as 10G", "storage.cache"},
    {"all", NULL, "prune: all that is not in use, also the culprits' builds that were kept"},
    {NULL},
};

static char *cache_path(const OjbCli *cli)
{
    g_autofree char *state = ojb_cli_state_path(cli);

    return ojb_path_cache(state);
}

static uint64_t total_size(const GPtrArray *products)
{
    uint64_t total = 0;

    for (unsigned i = 0; i < products->len; i++)
        total += ((const OjbProduct *)products->pdata[i])->size;
    return total;
}

static json_t *products_to_json(const GPtrArray *products)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < products->len; i++) {
        const OjbProduct *product = products->pdata[i];

        json_array_append_new(
            list, json_pack("{so so so so so sI sI sb}", "key", ojb_json_text(product->key),
                            "candidate", ojb_candidate_to_json(product->candidate), "origin",
                            ojb_json_text(product->origin), "path", ojb_json_text(product->path),
                            "url", ojb_json_text(product->url), "size", (json_int_t)product->size,
                            "used", (json_int_t)product->used, "kept", product->kept));
    }
    return list;
}

static void add_product(OjbDoc *doc, const OjbProduct *product)
{
    g_autoptr(GDateTime) used = g_date_time_new_from_unix_local(product->used);
    const char *place = product->path ? product->path : product->url;

    ojb_doc_table_row(doc);
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_keep(doc, g_date_time_format(used, "%F %R")));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_keep(doc, ojb_size_format(product->size)));
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_keep(doc, ojb_candidate_label(product->candidate)));
    ojb_doc_put(doc, OJB_SPAN_QUOTE, product->origin);
    ojb_doc_text(doc, "%s", product->kept ? ", kept for the JIT search" : "");
    ojb_doc_put(doc, OJB_SPAN_PATH, ojb_doc_keep(doc, ojb_prebuilt_label(place)));
}

static bool list(OjbCli *cli, GError **error G_GNUC_UNUSED)
{
    g_autofree char *cache = cache_path(cli);
    g_autoptr(GPtrArray) products = ojb_cache_list(cache);
    g_autofree char *total = ojb_size_format(total_size(products));

    if (cli->json) {
        g_autoptr(json_t) json =
            json_pack("{si so}", "format", 1, "builds", products_to_json(products));

        ojb_print_json(json);
        return true;
    }
    g_autoptr(OjbDoc) doc = ojb_doc_new(G_MAXUINT);
    if (products->len > 0)
        ojb_doc_table(doc, "Last used|Size|Commits|Origin|Place");
    for (unsigned i = 0; i < products->len; i++)
        add_product(doc, products->pdata[i]);
    ojb_print_doc(doc);
    ojb_print("%u product%s, %s, in %s\n", products->len, ojb_text_plural(products->len), total,
              cache);
    return true;
}

static OjbCandidate *parse_pins(const OjbRecipe *recipe, const char *text, GError **error)
{
    g_autoptr(OjbCandidate) pins = ojb_candidate_parse(text, error);

    for (unsigned i = 0; pins && i < pins->count; i++) {
        const OjbPin *pin = &pins->pins[i];

        for (char *digit = pin->commit; *digit; digit++)
            *digit = g_ascii_tolower(*digit);
        if (!ojb_recipe_component(recipe, pin->component))
            ojb_fail_usage(error, "unknown component '%s' in --at: %s has none of that name",
                           pin->component, recipe->source);
        else if (!g_regex_match_simple("^[0-9a-f]{7,40}$", pin->commit, G_REGEX_RAW, 0))
            ojb_fail_usage(error, "invalid SHA '%s' in --at: expected 7 to 40 hex digits",
                           pin->commit);
        else
            continue;
        return NULL;
    }
    return g_steal_pointer(&pins);
}

static void warn_if_full(const OjbCli *cli, const char *cache, uint64_t limit)
{
    g_autoptr(GPtrArray) products = ojb_cache_list(cache);
    g_autofree char *size = ojb_size_format(limit);

    if (total_size(products) > limit)
        ojb_observer_note(&cli->observer, OJB_NOTE_WARNING,
                          "the cache is larger than storage.cache, %s: raise that, or the next "
                          "hunt will evict the products that were used longest ago",
                          size);
}

/* One bad source does not hold up the others. Returns false only if we were interrupted. */
static bool import_one(OjbCli *cli, const char *cache, const OjbImport *import, GPtrArray *products,
                       GError **error)
{
    g_autoptr(GError) cause = NULL;
    bool known = false;
    OjbProduct *product = ojb_prebuilt_import(cache, import, &cli->observer, &known, &cause);

    if (g_error_matches(cause, OJB_ERROR, OJB_ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    if (!product) {
        const bool mistake = g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE);

        ojb_print_error(cause->message);
        cli->exit = MAX(cli->exit, mistake ? OJB_EXIT_USAGE : OJB_EXIT_MACHINE);
        return true;
    }
    g_ptr_array_add(products, product);

    g_autofree char *label = ojb_prebuilt_label(import->source);
    g_autofree char *commits = ojb_candidate_label(product->candidate);
    if (!cli->json)
        ojb_print("%s %s: %s\n", known ? "Already imported" : "Imported", label, commits);
    return true;
}

static void free_extra(void *extra)
{
    g_free(((OjbPair *)extra)->name);
    g_free(((OjbPair *)extra)->value);
    g_free(extra);
}

static bool read_extras(const OjbCli *cli, GPtrArray *extras, GError **error)
{
    for (unsigned i = 0; i < cli->options->len; i++) {
        const OjbPair *given = cli->options->pdata[i];

        if (strcmp(given->name, "extra") != 0)
            continue;
        const size_t length = strspn(given->value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
        if (length == 0 || given->value[length] != '=')
            return ojb_fail_usage(error, "--extra: expected NAME=SOURCE, not '%s'", given->value);
        if (cli->words->len > 2)
            return ojb_fail_usage(error,
                                  "--extra belongs to one product, so import them one at a time");
        const OjbPair extra = {g_strndup(given->value, length),
                               g_strdup(given->value + length + 1)};
        g_ptr_array_add(extras, g_memdup2(&extra, sizeof extra));
    }
    return true;
}

static bool import(OjbCli *cli, GError **error)
{
    const char *at = ojb_cli_value(cli, "at");

    if (cli->words->len < 2)
        return ojb_fail_usage(error, "nothing to import: name folders, archives or URLs");
    if (at && cli->words->len > 2)
        return ojb_fail_usage(error, "--at describes one product, so import them one at a time");

    g_autoptr(GPtrArray) extras = g_ptr_array_new_with_free_func(free_extra);
    if (!read_extras(cli, extras, error))
        return false;

    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);
    g_autoptr(OjbCandidate) pins = recipe && at ? parse_pins(recipe, at, error) : NULL;
    if (!recipe || (at && !pins))
        return false;

    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    g_autofree char *cache = cache_path(cli);
    g_autoptr(GPtrArray) products =
        g_ptr_array_new_with_free_func((GDestroyNotify)ojb_product_free);
    if (!store)
        return false;
    for (unsigned i = 1; i < cli->words->len; i++) {
        const OjbImport one = {cli->words->pdata[i], pins, ojb_cli_value(cli, "origin"), recipe,
                               extras};

        if (!import_one(cli, cache, &one, products, error))
            return false;
    }
    warn_if_full(cli, cache, recipe->storage.cache);

    g_autoptr(json_t) json =
        json_pack("{si so}", "format", 1, "builds", products_to_json(products));
    if (cli->json)
        ojb_print_json(json);
    return true;
}

static void print_pruned(const OjbCli *cli, const char *cache, const GPtrArray *gone,
                         OjbCleanup leftovers)
{
    g_autoptr(GPtrArray) left = ojb_cache_list(cache);
    const uint64_t bytes = total_size(gone) + leftovers.bytes;
    g_autofree char *freed = ojb_size_format(bytes);
    g_autofree char *kept = ojb_size_format(total_size(left));
    g_autoptr(json_t) json = json_pack(
        "{si so si sI so}", "format", 1, "removed", products_to_json(gone), "workspaces",
        (int)leftovers.folders, "freed", (json_int_t)bytes, "builds", products_to_json(left));

    if (cli->json)
        ojb_print_json(json);
    else
        ojb_print("Removed %u product%s and %u workspace%s, %s in all. The cache keeps %u, %s.\n",
                  gone->len, ojb_text_plural(gone->len), leftovers.folders,
                  ojb_text_plural(leftovers.folders), freed, left->len, kept);
}

static bool prune(OjbCli *cli, GError **error)
{
    const bool all = ojb_cli_value(cli, "all") != NULL;

    if (all && ojb_cli_value(cli, "size"))
        return ojb_fail_usage(error, "give either --size or --all");

    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);
    g_autoptr(OjbStore) store = recipe ? ojb_cli_store(cli, OJB_STORE_EXISTING, error) : NULL;
    g_autofree char *cache = cache_path(cli);
    g_autoptr(GPtrArray) gone =
        store ? ojb_cache_prune(cache, all ? 0 : recipe->storage.cache, all, error) : NULL;
    OjbCleanup leftovers = {0};

    if (!gone || !ojb_cleanup_remove(store, all, &leftovers, error))
        return false;
    print_pruned(cli, cache, gone, leftovers);
    return true;
}

static bool run(OjbCli *cli, GError **error)
{
    static const char *const names[] = {"list", "import", "prune", NULL};
    bool (*const actions[])(OjbCli *, GError **) = {list, import, prune};
    static const char *const takes[][4] = {{NULL}, {"at", "origin", "extra"}, {"size", "all"}};
    const char *name = cli->words->len > 0 ? cli->words->pdata[0] : names[0];
    const int action = ojb_text_index(name, names);

    if (action < 0)
        return ojb_fail_usage(error, "unknown action '%s': expected list, import or prune", name);
    if (actions[action] != import && cli->words->len > 1)
        return ojb_fail_usage(error, "unexpected argument '%s' for 'builds %s'",
                              (char *)cli->words->pdata[1], name);
    for (const OjbOption *option = options; option->name; option++) {
        if (ojb_cli_value(cli, option->name) && ojb_text_index(option->name, takes[action]) < 0)
            return ojb_fail_usage(error, "'builds %s' takes no --%s", name, option->name);
    }
    return actions[action](cli, error);
}

const OjbCommand ojb_command_builds = {
    .name = "builds",
    .usage = "list | import DIR|ARCHIVE|URL... | prune [options]",
    .summary = "list the cached products, import prebuilt ones, or free disk space",
    .examples = "ojbisect builds list\n"
                "ojbisect builds import /archive/nightlies/*.tar.gz\n"
                "ojbisect builds import --at openj9=bfaeffa,omr=1bcf969 images/jdk\n"
                "ojbisect builds prune --size 10G\n",
    .options = {options},
    .max_words = UINT_MAX,
    .run = run,
};

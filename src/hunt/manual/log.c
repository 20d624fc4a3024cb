#include "ojbisect/hunt/manual.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/issue/issue.h"
#include "ojbisect/verdict/iterations.h"
#include "ojbisect/verdict/log.h"

/* One of the recipe's patterns. */
typedef struct {
    GRegex *regex; /* NULL if the recipe has none */
    GArray *lines; /* of unsigned, ascending: those that it matched */
} Watch;

typedef struct {
    const OjbHunt *hunt;
    OjbLogRuns *runs;
    OjbIterations *iterations;
    OjbIssueReader *banners;
    GChecksum *digest;
    Watch fail_on;
    Watch require;
    GHashTable *apart; /* from why an iteration is no evidence to how often */
} Reading;

static bool watch_init(Watch *watch, const char *pattern, GError **error)
{
    watch->lines = g_array_new(FALSE, FALSE, sizeof(unsigned));
    watch->regex = pattern ? ojb_text_regex(pattern, error) : NULL;
    return !pattern || watch->regex;
}

static void watch_clear(Watch *watch)
{
    g_clear_pointer(&watch->regex, g_regex_unref);
    g_clear_pointer(&watch->lines, g_array_unref);
}

static void watch_line(Watch *watch, const char *line, unsigned number)
{
    if (!watch->regex)
        return;
    /* A pattern that starts with ^ was not written for Jenkins' timestamps. */
    g_autofree char *copy = g_strdup(line);
    if (g_regex_match(watch->regex, line, 0, NULL) ||
        g_regex_match(watch->regex, ojb_log_clean(copy, NULL), 0, NULL))
        g_array_append_val(watch->lines, number);
}

static bool watch_saw(const Watch *watch, const OjbIteration *iteration)
{
    for (unsigned i = watch->lines->len; i > 0; i--) {
        const unsigned line = g_array_index(watch->lines, unsigned, i - 1);

        if (line <= iteration->last_line)
            return line >= iteration->first_line;
    }
    return false;
}

static void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->iterations, ojb_iterations_free);
    g_clear_pointer(&reading->banners, ojb_issue_reader_free);
    g_clear_pointer(&reading->digest, g_checksum_free);
    watch_clear(&reading->fail_on);
    watch_clear(&reading->require);
    g_clear_pointer(&reading->apart, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

void ojb_log_runs_clear(OjbLogRuns *runs)
{
    g_clear_pointer(&runs->entries, g_array_unref);
    g_clear_pointer(&runs->hosts, g_string_chunk_free);
    g_clear_pointer(&runs->commits, ojb_candidate_free);
    g_clear_pointer(&runs->digest, g_free);
}

static bool is_hunted(const Reading *reading, const OjbIteration *iteration)
{
    const OjbSymptom *reported = reading->hunt->symptom;

    if (reading->fail_on.regex)
        return watch_saw(&reading->fail_on, iteration);
    return !reported || ojb_symptom_scan_matches(iteration->symptoms, reported);
}

static OjbTally *tally_of(OjbLogRuns *runs, const char *host)
{
    const OjbManualResult entry = {.host = host ? g_string_chunk_insert_const(runs->hosts, host)
                                                : NULL};
    unsigned i = 0;

    while (i < runs->entries->len &&
           g_array_index(runs->entries, OjbManualResult, i).host != entry.host)
        i++;
    if (i == runs->entries->len)
        g_array_append_val(runs->entries, entry);
    return &g_array_index(runs->entries, OjbManualResult, i).tally;
}

static void set_apart(Reading *reading, char *why)
{
    const unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(reading->apart, why));

    g_hash_table_insert(reading->apart, why, GUINT_TO_POINTER(count + 1));
}

static void on_iteration(const OjbIteration *iteration, void *data)
{
    Reading *reading = data;

    if (iteration->verdict == OJB_VERDICT_PASS) {
        if (!reading->require.regex || watch_saw(&reading->require, iteration))
            tally_of(reading->runs, iteration->host)->passes++;
        else
            set_apart(reading, g_strdup("the output lacks test.require"));
    } else if (iteration->verdict != OJB_VERDICT_FAIL) {
        set_apart(reading, g_strdup(iteration->reason));
    } else if (is_hunted(reading, iteration)) {
        tally_of(reading->runs, iteration->host)->failures++;
    } else {
        g_autoptr(OjbSymptom) symptom = ojb_symptom_scan_result(iteration->symptoms);
        g_autofree char *signature = ojb_symptom_signature(symptom);

        set_apart(reading, g_strconcat("another failure: ", signature, NULL));
    }
}

static void on_line(char *line, unsigned number, void *data)
{
    Reading *reading = data;
    const size_t length = strlen(line);

    g_checksum_update(reading->digest, (const guchar *)line, (gssize)length + 1);
    ojb_issue_reader_feed(reading->banners, line, length);
    ojb_issue_reader_feed(reading->banners, "\n", 1);
    watch_line(&reading->fail_on, line, number);
    watch_line(&reading->require, line, number);
    ojb_iterations_line(line, number, reading->iterations);
}

static void on_bytes(const char *bytes, size_t size, void *lines)
{
    ojb_lines_feed(lines, bytes, size);
}

static bool read_source(Reading *reading, OjbHttp *http, const char *source, GError **error)
{
    if (!ojb_url_is_http(source))
        return ojb_lines_read(source, on_line, reading, error);
    g_autofree char *console = ojb_jenkins_console_url(source);
    g_autoptr(OjbLines) lines = ojb_lines_new(on_line, reading);
    const OjbHttpRequest request = {
        .url = console ? console : source, .sink = on_bytes, .data = lines};

    if (!ojb_http_send(http, &request, NULL, error))
        return false;
    ojb_lines_flush(lines);
    return true;
}

static bool take_commits(Reading *reading, GError **error)
{
    g_autoptr(OjbIssueFacts) report = ojb_issue_reader_finish(reading->banners);
    const OjbTimeline *timeline = reading->hunt->timeline;

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];

        if (range->bad.value && ojb_candidate_get(timeline->end, range->component))
            ojb_candidate_set(reading->runs->commits, range->component, range->bad.value);
    }
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbIssueRange *range = ojb_issue_range(report, timeline->chains[i].component);

        if (range && range->conflict)
            return ojb_fail_usage(error,
                                  "the log shows several commits of '%s'; record each build's "
                                  "results apart, with --failures and --runs",
                                  range->component);
    }
    return true;
}

static bool check_evidence(const Reading *reading, const char *name, const OjbObserver *observer,
                           GError **error)
{
    const char *target = reading->hunt->session->recipe->test.target;
    g_autoptr(GList) keys = g_hash_table_get_keys(reading->apart);

    keys = g_list_sort(keys, (GCompareFunc)strcmp);
    for (const GList *why = keys; why; why = why->next) {
        const unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(reading->apart, why->data));

        ojb_observer_note(observer, OJB_NOTE_WARNING, "%u run%s left out: %s", count,
                          ojb_text_plural(count), (const char *)why->data);
    }
    if (reading->runs->entries->len)
        return true;
    if (keys)
        return ojb_fail_usage(error, "no run in '%s' is evidence, so nothing was recorded", name);
    return ojb_fail_usage(error, "no run of %s in '%s'; give the counts with --failures and --runs",
                          target ? target : "a TKG test", name);
}

bool ojb_manual_read_log(const OjbHunt *hunt, OjbHttp *http, const char *source,
                         const OjbObserver *observer, OjbLogRuns *runs, GError **error)
{
    const OjbTestRecipe *test = &hunt->session->recipe->test;
    g_autofree char *name = ojb_url_is_http(source) ? ojb_url_label(source) : g_strdup(source);
    g_auto(Reading) reading = {
        .hunt = hunt,
        .runs = runs,
        .banners = ojb_issue_reader_new(),
        .digest = g_checksum_new(G_CHECKSUM_SHA256),
        .apart = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };

    if (test->metric)
        return ojb_fail_usage(error, "a log does not tell slow runs from fast ones; count the slow "
                                     "ones as failures, with --failures and --runs");
    *runs = (OjbLogRuns){g_array_new(FALSE, FALSE, sizeof(OjbManualResult)),
                         g_string_chunk_new(256), ojb_candidate_new()};
    reading.iterations = ojb_iterations_new(test->target, on_iteration, &reading);
    ojb_issue_reader_begin(reading.banners, name, OJB_TEXT_BAD_BUILD);
    if (!watch_init(&reading.fail_on, test->fail_on, error) ||
        !watch_init(&reading.require, test->require, error) ||
        !read_source(&reading, http, source, error))
        return false;
    ojb_iterations_finish(reading.iterations);
    runs->digest = g_strdup(g_checksum_get_string(reading.digest));
    return check_evidence(&reading, name, observer, error) && take_commits(&reading, error);
}

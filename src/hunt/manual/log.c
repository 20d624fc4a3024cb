#include "ojbisect/hunt/manual.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/net/jenkins.h"
#include "ojbisect/verdict/banner.h"
#include "ojbisect/verdict/judge.h"
#include "ojbisect/verdict/log.h"

#include <stdio.h>

typedef struct {
    const OjbHunt *hunt;
    OjbLogRuns *runs;
    OjbBanners banners;
    GChecksum *digest;
    FILE *copy;        /* for the judge, since the source may be a pipe or a URL */
    GHashTable *apart; /* from why an iteration is no evidence to how often */
} Reading;

static void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->digest, g_checksum_free);
    g_clear_pointer(&reading->copy, fclose);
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

static bool count_runs(Reading *reading, GError **error)
{
    const OjbHunt *hunt = reading->hunt;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(reading->copy));
    g_autoptr(OjbJudge) judge = ojb_judge_new(&hunt->session->recipe->test, hunt->symptom, error);
    g_autoptr(GArray) verdicts =
        judge
            ? ojb_judge_part(judge, NULL, &(OjbJobPart){.log = path, .console = true}, NULL, error)
            : NULL;

    for (unsigned i = 0; verdicts && i < verdicts->len; i++) {
        const OjbRunVerdict *run = &g_array_index(verdicts, OjbRunVerdict, i);
        g_autofree char *signature = run->symptom ? ojb_symptom_signature(run->symptom) : NULL;

        if (run->outcome == OJB_OUTCOME_OTHER)
            set_apart(reading, g_strconcat("another failure: ", signature, NULL));
        else if (run->outcome != OJB_OUTCOME_ERROR)
            ojb_tally_add(tally_of(reading->runs, run->host), ojb_tally_of(run->outcome));
        else if (!run->no_iteration)
            set_apart(reading, g_strdup(run->note));
    }
    return verdicts != NULL;
}

static void on_line(char *line, unsigned number, void *data)
{
    Reading *reading = data;
    const size_t length = strlen(line);

    g_checksum_update(reading->digest, (const guchar *)line, (gssize)length + 1);
    fprintf(reading->copy, "%s\n", line);
    ojb_banners_line(&reading->banners, ojb_log_clean(line, NULL), number);
}

static bool read_source(Reading *reading, OjbHttp *http, const char *source, GError **error)
{
    if (!ojb_url_is_http(source))
        return ojb_lines_read(source, on_line, reading, error);
    g_autofree char *console = ojb_jenkins_console_url(source);
    g_auto(GStrv) children = ojb_jenkins_children(http, source, error);

    if (!children ||
        !ojb_http_lines(http, console ? console : source, on_line, reading, NULL, error))
        return false;
    /* A Grinder that was spread over machines ran its iterations in child builds. */
    for (char **child = children; *child; child++) {
        g_autofree char *url = ojb_jenkins_console_url(*child);

        if (!ojb_http_lines(http, url, on_line, reading, NULL, error))
            return false;
    }
    return true;
}

static bool take_commits(Reading *reading, GError **error)
{
    const OjbTimeline *timeline = reading->hunt->timeline;

    for (unsigned i = 0; i < reading->banners.count; i++) {
        const OjbPrintedCommit *printed = &reading->banners.commits[i];
        const char *name = printed->component.name;

        for (unsigned k = 0; k < timeline->n_chains; k++) {
            if (!strcmp(timeline->chains[k].component, name) &&
                ojb_candidate_get(reading->runs->commits, name))
                return ojb_fail_usage(error,
                                      "the log shows several commits of '%s'; record each build's "
                                      "results separately, with --failures and --runs",
                                      name);
        }
        if (ojb_candidate_get(timeline->end, name))
            ojb_candidate_set(reading->runs->commits, name, printed->commit);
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
        return ojb_fail_usage(
            error, "no run in '%s' passed or showed the failure, so nothing was recorded", name);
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
        .digest = g_checksum_new(G_CHECKSUM_SHA256),
        .copy = tmpfile(),
        .apart = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };

    if (test->metric)
        return ojb_fail_usage(error, "a log does not tell slow runs from fast ones; count the slow "
                                     "ones as failures, with --failures and --runs");
    *runs = (OjbLogRuns){g_array_new(FALSE, FALSE, sizeof(OjbManualResult)),
                         g_string_chunk_new(256), ojb_candidate_new()};
    if (reading.copy && !read_source(&reading, http, source, error))
        return false;
    if (!reading.copy || fflush(reading.copy) != 0 || ferror(reading.copy))
        return ojb_fail_errno(error, "cannot make a temporary copy of '%s'", name);
    if (!count_runs(&reading, error))
        return false;
    runs->digest = g_strdup(g_checksum_get_string(reading.digest));
    return check_evidence(&reading, name, observer, error) && take_commits(&reading, error);
}

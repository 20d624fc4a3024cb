#include "details.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/git/authorship.h"
#include "ojbisect/hunt/hunt.h"
#include "ojbisect/verdict/log.h"

enum {
    QUOTED_LINES = 5,
    LAST_LINES = 3,
    LINE_BYTES = 400,
};

/* An inner commit of a submodule cannot be looked up in the component's repository. */
static bool has_inner_commit(const OjbCulprit *culprit)
{
    return culprit->inner_commit && !culprit->inner_submodule;
}

static void describe(OjbHistory *history, OjbCulprit *culprit)
{
    const char *component = culprit->named.component;
    g_auto(OjbAuthorship) whole = {0};
    g_auto(OjbAuthorship) inner = {0};

    if (!ojb_history_authorship(history, component, culprit->named.commit, &whole, NULL))
        return;
    if (has_inner_commit(culprit) &&
        !ojb_history_authorship(history, component, culprit->inner_commit, &inner, NULL))
        return;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(whole.time);
    g_autofree char *date = time ? g_date_time_format(time, "%FT%TZ") : NULL;
    ojb_member_set_text(&culprit->author, inner.author ? inner.author : whole.author);
    ojb_member_set_text(&culprit->date, date);
    g_strfreev(culprit->files);
    culprit->files = g_steal_pointer(&whole.files);
    g_strfreev(culprit->inner_files);
    culprit->inner_files = g_steal_pointer(&inner.files);
}

void ojb_details_describe_culprits(OjbSession *session, const OjbObserver *observer)
{
    g_autoptr(OjbHistory) history =
        ojb_history_open(session->recipe, ojb_store_folder(session->store), observer);
    const GPtrArray *culprits = session->result->culprits;

    for (unsigned i = 0; i < culprits->len; i++) {
        OjbCulprit *culprit = culprits->pdata[i];

        if (!culprit->author || (has_inner_commit(culprit) && !culprit->inner_files))
            describe(history, culprit);
    }
}

/* Looks for the line at which a log shows its failure, and keeps a few from there on. */
typedef struct {
    GRegex *fail_on; /* or NULL */
    OjbSymptomScan *scan;
    unsigned symptoms; /* that the scan had before this line */
    unsigned weight;   /* of what the quote starts with */
    GStrv quote;
} Quoter;

static unsigned weight_of(Quoter *quoter, const char *line)
{
    if (quoter->fail_on && g_regex_match(quoter->fail_on, line, 0, NULL))
        return G_MAXUINT;
    ojb_symptom_scan_line(quoter->scan, line);
    const unsigned known = quoter->symptoms;
    quoter->symptoms = ojb_symptom_scan_count(quoter->scan);
    return quoter->symptoms > known ? ojb_symptom_scan_weight(quoter->scan, known) : 0;
}

static void read_line(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    Quoter *quoter = data;
    g_autofree char *copy = g_strdup(line);
    bool stamped = false;
    char *clean = ojb_log_clean(copy, &stamped);

    /*
     * Timestamps and harness prefixes go. Other lines keep their indentation, as in a stack trace.
     */
    if (stamped)
        line = clean;
    const unsigned weight = quoter->weight < G_MAXUINT ? weight_of(quoter, line) : 0;

    if (weight > quoter->weight) {
        g_strfreev(quoter->quote);
        quoter->quote = g_new0(char *, 1);
        quoter->weight = weight;
    }
    if (quoter->quote && g_strv_length(quoter->quote) < QUOTED_LINES && *g_strchomp(line)) {
        g_autofree char *cut = g_strndup(line, MIN(strlen(line), LINE_BYTES));

        ojb_member_add_text(&quoter->quote, cut);
    }
}

static GStrv quote_log(const char *log, const char *fail_on)
{
    g_autoptr(GRegex) pattern = fail_on ? ojb_text_regex(fail_on, NULL) : NULL;
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();
    Quoter quoter = {pattern, scan};

    if (!ojb_lines_read(log, read_line, &quoter, NULL) || quoter.quote)
        return quoter.quote;
    g_autofree char *tail = g_strchomp(ojb_file_tail(log, LAST_LINES));
    return g_strsplit(tail, "\n", -1);
}

void ojb_details_quote_failure(OjbSession *session)
{
    const bool hunt = session->kind == OJB_SESSION_HUNT;
    g_autoptr(OjbRecords) records =
        ojb_records_load(session, hunt ? OJB_COMMIT_QUESTION : NULL, NULL);

    for (unsigned i = records ? records->runs->len : 0; i-- > 0;) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome != OJB_OUTCOME_FAIL || !run->log)
            continue;
        GStrv quote = quote_log(run->log, session->recipe->test.fail_on);
        if (quote) {
            g_strfreev(session->result->failure);
            session->result->failure = quote;
        }
        return;
    }
}

#include "ojbisect/store/records.h"

#include "sql.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"

#include <math.h>

const char *const ojb_built_names[] = {"built", "broken", "retried", "error", "stopped", NULL};
const char *const ojb_entry_kind_names[] = {"runs", "good", "bad", "skip", NULL};
static const char *const trouble_names[] = {"none", "skip", "lost", NULL};

typedef struct {
    const OjbStore *store;
    OjbRecords *records;
} Loading;

static const char *keep_text(const Loading *loading, sqlite3_stmt *row, int column)
{
    const char *text = ojb_sql_text(row, column);

    return text ? g_string_chunk_insert_const(loading->records->strings, text) : NULL;
}

static const char *keep_path(const Loading *loading, sqlite3_stmt *row, int column)
{
    const char *stored = ojb_sql_text(row, column);
    g_autofree char *path = stored ? g_canonicalize_filename(stored, loading->store->folder) : NULL;

    return path ? g_string_chunk_insert(loading->records->strings, path) : NULL;
}

#define RUN_COLUMNS                                                                                \
    "question, point, candidate, variant, origin, outcome, trouble, signature, note, score, "      \
    "seconds, host, log, ended, spec, dir, started, builds_beside, runs_beside"

static bool read_run(sqlite3_stmt *row, void *data)
{
    const Loading *loading = data;
    const int outcome = ojb_text_index(ojb_sql_text(row, 5), ojb_outcome_names);
    const int trouble = ojb_text_index(ojb_sql_text(row, 6), trouble_names);
    const OjbRun run = {
        .question = keep_text(loading, row, 0),
        .point = keep_text(loading, row, 1),
        .candidate = keep_text(loading, row, 2),
        .variant = keep_text(loading, row, 3),
        .origin = keep_text(loading, row, 4),
        .outcome = (OjbOutcome)outcome,
        .trouble = (OjbTrouble)trouble,
        .signature = keep_text(loading, row, 7),
        .note = keep_text(loading, row, 8),
        .score = sqlite3_column_type(row, 9) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 9),
        .seconds = sqlite3_column_double(row, 10),
        .host = keep_text(loading, row, 11),
        .log = keep_path(loading, row, 12),
        .ended = sqlite3_column_double(row, 13),
        .spec = keep_text(loading, row, 14),
        .dir = keep_path(loading, row, 15),
        .started = sqlite3_column_double(row, 16),
        .builds_beside = (unsigned)sqlite3_column_int(row, 17),
        .runs_beside = (unsigned)sqlite3_column_int(row, 18),
    };

    g_array_append_val(loading->records->runs, run);
    return outcome >= 0 && trouble >= 0;
}

static bool add_run(OjbSession *session, const OjbRun *run, GError **error)
{
    const char *state = session->store->folder;
    const double started = run->started > 0 ? run->started : NAN;
    const double ended =
        run->started > 0 ? started + run->seconds : (double)g_get_real_time() / 1e6;

    return ojb_sql_change(
        session->store,
        "INSERT INTO runs (session, " RUN_COLUMNS
        ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        SQL_VALUES(SQL_INT(session->id), SQL_TEXT(run->question), SQL_TEXT(run->point),
                   SQL_TEXT(run->candidate), SQL_TEXT(run->variant), SQL_TEXT(run->origin),
                   SQL_TEXT(ojb_outcome_names[run->outcome]), SQL_TEXT(trouble_names[run->trouble]),
                   SQL_TEXT(run->signature), SQL_TEXT(run->note), SQL_REAL(run->score),
                   SQL_REAL(run->seconds), SQL_TEXT(run->host),
                   SQL_TEXT(ojb_path_within(run->log, state)), SQL_REAL(ended), SQL_TEXT(run->spec),
                   SQL_TEXT(ojb_path_within(run->dir, state)), SQL_REAL(started),
                   SQL_INT(run->builds_beside), SQL_INT(run->runs_beside)),
        error);
}

#define BUILD_COLUMNS "question, point, candidate, key, outcome, executed, note, seconds, host, log"

static bool read_build(sqlite3_stmt *row, void *data)
{
    const Loading *loading = data;
    const int outcome = ojb_text_index(ojb_sql_text(row, 4), ojb_built_names);
    const OjbBuildRecord build = {
        .question = keep_text(loading, row, 0),
        .point = keep_text(loading, row, 1),
        .candidate = keep_text(loading, row, 2),
        .key = keep_text(loading, row, 3),
        .outcome = (OjbBuilt)outcome,
        .executed = sqlite3_column_int(row, 5),
        .note = keep_text(loading, row, 6),
        .seconds = sqlite3_column_double(row, 7),
        .host = keep_text(loading, row, 8),
        .log = keep_path(loading, row, 9),
        .ended = sqlite3_column_double(row, 10),
    };

    g_array_append_val(loading->records->builds, build);
    return outcome >= 0;
}

static bool add_build(OjbSession *session, const OjbBuildRecord *build, GError **error)
{
    return ojb_sql_change(
        session->store,
        "INSERT INTO builds (session, " BUILD_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?)",
        SQL_VALUES(SQL_INT(session->id), SQL_TEXT(build->question), SQL_TEXT(build->point),
                   SQL_TEXT(build->candidate), SQL_TEXT(build->key),
                   SQL_TEXT(ojb_built_names[build->outcome]), SQL_INT(build->executed),
                   SQL_TEXT(build->note), SQL_REAL(build->seconds), SQL_TEXT(build->host),
                   SQL_TEXT(ojb_path_within(build->log, session->store->folder))),
        error);
}

#define ENTRY_COLUMNS "question, point, candidate, kind, passes, failures, host, batch"

static bool read_entry(sqlite3_stmt *row, void *data)
{
    const Loading *loading = data;
    const int kind = ojb_text_index(ojb_sql_text(row, 3), ojb_entry_kind_names);
    const OjbManualResult entry = {
        .question = keep_text(loading, row, 0),
        .point = keep_text(loading, row, 1),
        .candidate = keep_text(loading, row, 2),
        .kind = (OjbEntryKind)kind,
        .tally = {(unsigned)sqlite3_column_int(row, 4), (unsigned)sqlite3_column_int(row, 5)},
        .host = keep_text(loading, row, 6),
        .batch = (unsigned)sqlite3_column_int(row, 7),
        .ended = sqlite3_column_double(row, 8),
    };

    g_array_append_val(loading->records->entries, entry);
    return kind >= 0;
}

static bool read_job(sqlite3_stmt *row, void *data)
{
    const Loading *loading = data;
    const OjbOpenJob job = {sqlite3_column_int64(row, 0), keep_text(loading, row, 1),
                            keep_text(loading, row, 2), keep_text(loading, row, 3)};

    g_array_append_val(loading->records->jobs, job);
    return true;
}

OjbRecords *ojb_records_load(const OjbSession *session, const char *question, GError **error)
{
    static const struct {
        const char *select;
        OjbSqlRow read;
    } tables[] = {
        {RUN_COLUMNS " FROM runs", read_run},
        {BUILD_COLUMNS ", ended FROM builds", read_build},
        {ENTRY_COLUMNS ", ended FROM entries", read_entry},
        {"id, question, point, detail FROM jobs", read_job},
    };
    g_autoptr(OjbRecords) records = g_new0(OjbRecords, 1);
    Loading loading = {session->store, records};

    records->runs = g_array_new(FALSE, FALSE, sizeof(OjbRun));
    records->builds = g_array_new(FALSE, FALSE, sizeof(OjbBuildRecord));
    records->entries = g_array_new(FALSE, FALSE, sizeof(OjbManualResult));
    records->jobs = g_array_new(FALSE, FALSE, sizeof(OjbOpenJob));
    records->strings = g_string_chunk_new(16384);

    /* All tables are read in one transaction, since a hunt may be writing to them. */
    bool read = ojb_sql_script(session->store, "BEGIN", error);
    for (size_t i = 0; read && i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *sql =
            g_strdup_printf("SELECT %s WHERE session = ? AND %s ORDER BY id", tables[i].select,
                            question ? "question = ?" : "? IS NULL");

        read =
            ojb_sql_query(session->store, sql, SQL_VALUES(SQL_INT(session->id), SQL_TEXT(question)),
                          tables[i].read, &loading, error);
    }
    return ojb_sql_end(session->store, read, error) ? g_steal_pointer(&records) : NULL;
}

void ojb_records_free(OjbRecords *records)
{
    if (!records)
        return;
    g_array_unref(records->runs);
    g_array_unref(records->builds);
    g_array_unref(records->entries);
    g_array_unref(records->jobs);
    g_string_chunk_free(records->strings);
    g_free(records);
}

static bool read_totals(sqlite3_stmt *row, void *totals)
{
    *(OjbTotals *)totals = (OjbTotals){.builds = (unsigned)sqlite3_column_int(row, 0),
                                       .build_seconds = sqlite3_column_double(row, 1),
                                       .runs = (unsigned)sqlite3_column_int(row, 2),
                                       .run_seconds = sqlite3_column_double(row, 3)};
    return true;
}

bool ojb_records_totals(const OjbSession *session, OjbTotals *totals, GError **error)
{
    return ojb_sql_query(
        session->store,
        "SELECT * FROM (SELECT count(*), avg(seconds) FILTER (WHERE outcome = 'built') "
        "FROM builds WHERE session = ?1 AND executed), "
        "(SELECT count(*), avg(seconds) FILTER (WHERE outcome IN ('pass', 'fail')) "
        "FROM runs WHERE session = ?1)",
        SQL_VALUES(SQL_INT(session->id)), read_totals, totals, error);
}

char *ojb_records_add_spec(OjbStore *store, const OjbRunSpec *spec, GError **error)
{
    g_autofree char *text = ojb_run_spec_text(spec, store->folder);
    g_autofree char *hash = ojb_run_spec_hash(spec, store->folder);

    if (!ojb_sql_change(store, "INSERT OR IGNORE INTO specs VALUES (?, ?)",
                        SQL_VALUES(SQL_TEXT(hash), SQL_TEXT(text)), error))
        return NULL;
    return g_steal_pointer(&hash);
}

bool ojb_records_open_job(OjbSession *session, OjbOpenJob *job, GError **error)
{
    const bool added = ojb_sql_change(
        session->store, "INSERT INTO jobs (session, question, point, detail) VALUES (?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(session->id), SQL_TEXT(job->question), SQL_TEXT(job->point),
                   SQL_TEXT(job->detail)),
        error);

    job->id = added ? sqlite3_last_insert_rowid(session->store->db) : 0;
    return added;
}

bool ojb_records_close_job(OjbSession *session, gint64 job, const OjbBuildRecord *build,
                           const OjbRun *runs, unsigned n_runs, GError **error)
{
    OjbStore *store = session->store;
    bool done =
        ojb_sql_script(store, "BEGIN IMMEDIATE", error) &&
        ojb_sql_change(store, "DELETE FROM jobs WHERE id = ?", SQL_VALUES(SQL_INT(job)), error) &&
        (!build || add_build(session, build, error));

    for (unsigned i = 0; done && i < n_runs; i++)
        done = add_run(session, &runs[i], error);
    return ojb_sql_end(store, done, error);
}

bool ojb_records_add_entries(OjbSession *session, const OjbManualResult *entries, unsigned count,
                             GError **error)
{
    OjbStore *store = session->store;
    gint64 last = 0;
    bool done = ojb_sql_script(store, "BEGIN IMMEDIATE", error) &&
                ojb_sql_query(store, "SELECT max(batch) FROM entries WHERE session = ?",
                              SQL_VALUES(SQL_INT(session->id)), ojb_sql_read_integer, &last, error);

    for (const OjbManualResult *entry = entries; done && entry < entries + count; entry++)
        done = ojb_sql_change(
            store, "INSERT INTO entries (session, " ENTRY_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?)",
            SQL_VALUES(SQL_INT(session->id), SQL_TEXT(entry->question), SQL_TEXT(entry->point),
                       SQL_TEXT(entry->candidate), SQL_TEXT(ojb_entry_kind_names[entry->kind]),
                       SQL_INT(entry->tally.passes), SQL_INT(entry->tally.failures),
                       SQL_TEXT(entry->host), SQL_INT(last + 1)),
            error);
    return ojb_sql_end(store, done, error);
}

bool ojb_records_remove_batch(OjbSession *session, unsigned batch, GError **error)
{
    return ojb_sql_change(session->store, "DELETE FROM entries WHERE session = ? AND batch = ?",
                          SQL_VALUES(SQL_INT(session->id), SQL_INT(batch)), error);
}

bool ojb_records_apply_cut(OjbSession *session, const char *question, double cut, bool high_is_bad,
                           GError **error)
{
    return ojb_sql_change(
        session->store,
        "UPDATE runs SET outcome = iif((score > ?) = ?, 'fail', 'pass') WHERE "
        "session = ? AND question = ? AND score IS NOT NULL",
        SQL_VALUES(SQL_REAL(cut), SQL_INT(high_is_bad), SQL_INT(session->id), SQL_TEXT(question)),
        error);
}

bool ojb_records_set_aside(OjbSession *session, const char *question, const char *point,
                           const char *spared, const char *other, GError **error)
{
    return ojb_sql_change(session->store,
                          "UPDATE runs SET question = ? WHERE session = ? AND question = ? AND "
                          "point = coalesce(?, point) AND origin IS NOT ?",
                          SQL_VALUES(SQL_TEXT(other), SQL_INT(session->id), SQL_TEXT(question),
                                     SQL_TEXT(point), SQL_TEXT(spared)),
                          error);
}

bool ojb_records_move_runs(OjbSession *session, const char *question, const char *point,
                           const char *other, const char *other_point, GError **error)
{
    return ojb_sql_change(session->store,
                          "UPDATE runs SET question = ?, point = ? WHERE session = ? AND "
                          "question = ? AND point = ?",
                          SQL_VALUES(SQL_TEXT(other), SQL_TEXT(other_point), SQL_INT(session->id),
                                     SQL_TEXT(question), SQL_TEXT(point)),
                          error);
}

bool ojb_records_move_point(OjbSession *session, const char *question, const char *point,
                            const char *other, GError **error)
{
    static const char *const tables[] = {"runs", "builds", "entries"};

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *sql = g_strdup_printf(
            "UPDATE %s SET question = ? WHERE session = ? AND question = ? AND point = ?",
            tables[i]);

        if (!ojb_sql_change(session->store, sql,
                            SQL_VALUES(SQL_TEXT(other), SQL_INT(session->id), SQL_TEXT(question),
                                       SQL_TEXT(point)),
                            error))
            return false;
    }
    return true;
}

#define FORGET_BUILDS                                                                              \
    "UPDATE builds SET outcome = 'error' WHERE session = ?1 AND outcome = 'broken' AND "
#define FORGET_RUNS                                                                                \
    "UPDATE runs SET trouble = 'lost' WHERE session = ?1 AND outcome IN ('other', 'error') AND "

bool ojb_records_forget_outage(OjbSession *session, GError **error)
{
    const OjbSqlValue *values = SQL_VALUES(SQL_INT(session->id));

    return ojb_sql_change(session->store,
                          FORGET_BUILDS "id > (SELECT coalesce(max(id), 0) FROM builds WHERE "
                                        "session = ?1 AND outcome = 'built')",
                          values, error) &&
           ojb_sql_change(session->store,
                          FORGET_RUNS "id > (SELECT coalesce(max(id), 0) FROM runs WHERE session = "
                                      "?1 AND outcome IN ('pass', 'fail'))",
                          values, error);
}

bool ojb_records_forget_trouble(OjbSession *session, const char *question, const char *point,
                                GError **error)
{
    const OjbSqlValue *values =
        SQL_VALUES(SQL_INT(session->id), SQL_TEXT(question), SQL_TEXT(point));

    return ojb_sql_change(session->store, FORGET_BUILDS "question = ?2 AND point = ?3", values,
                          error) &&
           ojb_sql_change(session->store, FORGET_RUNS "question = ?2 AND point = ?3", values,
                          error);
}

bool ojb_records_known_broken(const OjbSession *session, const char *key, char **log,
                              GError **error)
{
    g_autofree char *stored = NULL;
    const bool read = ojb_sql_query(
        session->store,
        "SELECT log FROM builds AS failed WHERE key = ? AND outcome = 'broken' AND executed AND "
        "note IS NULL AND EXISTS (SELECT 1 FROM builds WHERE session = failed.session AND "
        "id > failed.id AND outcome = 'built') AND NOT EXISTS (SELECT 1 FROM builds WHERE "
        "key = failed.key AND id > failed.id AND outcome = 'built') ORDER BY id DESC LIMIT 1",
        SQL_VALUES(SQL_TEXT(key)), ojb_sql_read_text, &stored, error);

    *log = stored ? g_canonicalize_filename(stored, session->store->folder) : NULL;
    return read;
}

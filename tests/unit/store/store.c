#include "suite.h"

#include "ojbisect/store/records.h"

#include <math.h>

static OjbSession *new_session(OjbStore *store)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe = ojb_recipe_parse("test: {run: x}", 14, "/ojbisect.yaml", &error);
    OjbSession *session = NULL;

    ck_assert_ok(recipe);
    ck_assert_ok(session = ojb_session_create(store, OJB_SESSION_HUNT, "t", recipe, NULL, &error));
    return session;
}

static OjbStore *open_store(const char *folder)
{
    g_autoptr(GError) error = NULL;
    OjbStore *store = ojb_store_open(folder, OJB_STORE_CREATE, &error);

    ck_assert_ok(store);
    return store;
}

static void add_run(OjbSession *session, OjbRun run)
{
    g_autoptr(GError) error = NULL;

    run.question = "commit";
    ck_assert_ok(ojb_records_close_job(session, 0, NULL, &run, 1, &error));
}

static OjbRecords *load(const OjbSession *session, const char *question)
{
    g_autoptr(GError) error = NULL;
    OjbRecords *records = ojb_records_load(session, question, &error);

    ck_assert_ok(records);
    return records;
}

START_TEST(text_stays_text_and_logs_move_with_the_folder)
{
    const char *note = "'); DROP TABLE runs; --";
    g_autoptr(GError) error = NULL;
    OjbStore *first = open_store("here");
    OjbSession *written = new_session(first);
    g_autofree char *log = g_build_filename(written->dir, "output.log", NULL);

    add_run(written, (OjbRun){.point = "1", .note = note, .log = log, .score = NAN});
    ojb_session_free(written);
    ojb_store_free(first);
    ck_assert_int_eq(rename("here", "there"), 0);

    g_autoptr(OjbStore) store = open_store("there");
    g_autoptr(OjbSession) session = ojb_session_open(store, 0, &error);
    ck_assert_ok(session);
    g_autoptr(OjbRecords) records = load(session, NULL);
    const OjbRun *run = &g_array_index(records->runs, OjbRun, 0);
    ck_assert_str_eq(run->note, note);
    ck_assert_has(run->log, "/there/sessions/1/output.log");
    ck_assert(isnan(run->score));
}

START_TEST(a_job_is_open_until_its_run_is_recorded)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbStore) store = open_store("state");
    g_autoptr(OjbSession) session = new_session(store);
    OjbOpenJob job = {.question = "commit", .point = "2", .detail = "{}"};
    const OjbRun run = {.question = "commit", .point = "2"};

    ck_assert_ok(ojb_records_open_job(session, &job, &error));
    g_autoptr(OjbRecords) during = load(session, "commit");
    ck_assert_ok(ojb_records_close_job(session, job.id, NULL, &run, 1, &error));
    g_autoptr(OjbRecords) after = load(session, "commit");
    ck_assert(during->jobs->len == 1 && during->runs->len == 0);
    ck_assert(after->jobs->len == 0 && after->runs->len == 1);

    const gint64 used = job.id;
    ck_assert_ok(ojb_records_open_job(session, &job, &error));
    ck_assert_int_gt(job.id, used);
}

START_TEST(a_cut_judges_only_the_runs_with_scores)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbStore) store = open_store("state");
    g_autoptr(OjbSession) session = new_session(store);

    add_run(session, (OjbRun){.point = "0", .score = 10});
    add_run(session, (OjbRun){.point = "1", .score = 4});
    add_run(session, (OjbRun){.point = "1", .score = NAN, .outcome = OJB_OUTCOME_ERROR});
    ck_assert_ok(ojb_records_apply_cut(session, "commit", 7, false, &error));
    g_autoptr(OjbRecords) records = load(session, "commit");
    ck_assert_int_eq(g_array_index(records->runs, OjbRun, 0).outcome, OJB_OUTCOME_PASS);
    ck_assert_int_eq(g_array_index(records->runs, OjbRun, 1).outcome, OJB_OUTCOME_FAIL);
    ck_assert_int_eq(g_array_index(records->runs, OjbRun, 2).outcome, OJB_OUTCOME_ERROR);
}

START_TEST(runs_set_aside_are_kept_but_no_evidence)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbStore) store = open_store("state");
    g_autoptr(OjbSession) session = new_session(store);

    add_run(session, (OjbRun){.point = "1", .origin = "built"});
    add_run(session, (OjbRun){.point = "1", .origin = "imported"});
    add_run(session, (OjbRun){.point = "2", .origin = "imported"});
    ck_assert_ok(ojb_records_set_aside(session, "commit", "1", "built", "aside", &error));
    g_autoptr(OjbRecords) some = load(session, "commit");
    ck_assert_ok(ojb_records_set_aside(session, "commit", NULL, "built", "aside", &error));
    g_autoptr(OjbRecords) fewer = load(session, "commit");
    g_autoptr(OjbRecords) all = load(session, NULL);
    ck_assert(some->runs->len == 2 && fewer->runs->len == 1 && all->runs->len == 3);
}

static void add_build(OjbSession *session, const char *key, OjbBuilt outcome)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *log = g_build_filename(session->dir, key, NULL);
    const OjbBuildRecord build = {"commit", "1", "vm=abc", key, outcome, true, .log = log};

    ck_assert_ok(ojb_records_close_job(session, 0, &build, NULL, 0, &error));
}

START_TEST(a_broken_build_is_remembered_only_if_the_machine_could_build_afterwards)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbStore) store = open_store("state");
    g_autoptr(OjbSession) earlier = new_session(store);
    g_autoptr(OjbSession) later = new_session(store);
    g_autofree char *first = NULL;
    g_autofree char *last = NULL;

    add_build(earlier, "first", OJB_BUILT_BROKEN);
    add_build(earlier, "second", OJB_BUILT);
    add_build(earlier, "last", OJB_BUILT_BROKEN);
    ck_assert_ok(ojb_records_known_broken(later, "first", &first, &error));
    ck_assert_ok(ojb_records_known_broken(later, "last", &last, &error));
    ck_assert(first && !last);
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, text_stays_text_and_logs_move_with_the_folder);
    tcase_add_test(tests, a_job_is_open_until_its_run_is_recorded);
    tcase_add_test(tests, a_cut_judges_only_the_runs_with_scores);
    tcase_add_test(tests, runs_set_aside_are_kept_but_no_evidence);
    tcase_add_test(tests, a_broken_build_is_remembered_only_if_the_machine_could_build_afterwards);
}

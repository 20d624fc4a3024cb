#include "suite.h"

#include "ojbisect/base/process.h"
#include "ojbisect/exec/executor.h"

#include <signal.h>

static OjbJob *job_of(const char *const *commands)
{
    g_autofree char *here = g_get_current_dir();
    OjbJob *job = ojb_job_new(here);

    job->cwd = g_strdup(here);
    job->commands = g_strdupv((char **)commands);
    return job;
}

static OjbJobResult *run(const OjbJob *job)
{
    g_autoptr(GError) error = NULL;
    OjbJobResult *result = ojb_job_run(&(OjbExecutorRecipe){0}, job, &error);

    ck_assert_ok(result);
    return result;
}

static const OjbJobPart *part_of(const OjbJobResult *result)
{
    return &g_array_index(result->parts, OjbJobPart, 0);
}

START_TEST(commands_stop_at_the_first_failure_and_share_a_log)
{
    g_autoptr(OjbJob) job = job_of(OJB_ARGV("echo one", "echo two >&2; exit 4", "echo three"));
    g_autoptr(OjbJobResult) result = run(job);
    g_autofree char *log = ojb_test_read(part_of(result)->log);

    ck_assert_int_eq(part_of(result)->status, 4);
    ck_assert_str_eq(log, "one\ntwo\n");
}

START_TEST(a_signal_and_a_timeout_are_told_from_an_exit)
{
    g_autoptr(OjbJob) crash = job_of(OJB_ARGV("ulimit -c 0; kill -SEGV $$"));
    g_autoptr(OjbJob) hang = job_of(OJB_ARGV("sleep 600"));
    g_autoptr(OjbJobResult) crashed = run(crash);

    hang->timeout = 0.05;
    g_autoptr(OjbJobResult) hung = run(hang);
    ck_assert_int_eq(part_of(crashed)->end, OJB_END_SIGNALLED);
    ck_assert_int_eq(part_of(crashed)->status, 128 + SIGSEGV);
    ck_assert_int_eq(part_of(hung)->end, OJB_END_TIMED_OUT);
}

START_TEST(a_long_log_keeps_its_ends_and_the_lines_that_matter)
{
    g_autoptr(OjbJob) job = job_of(OJB_ARGV("seq 100000"));

    job->log_limit = 2000;
    job->keep = g_strdupv((char **)OJB_ARGV("^54321$"));
    g_autoptr(OjbJobResult) result = run(job);
    g_autofree char *log = ojb_test_read(part_of(result)->log);
    ck_assert(g_str_has_prefix(log, "1\n2\n") && g_str_has_suffix(log, "\n100000\n"));
    ck_assert_has(log, "\n54321\n");
    ck_assert_has(log, "bytes left out");
    ck_assert_uint_lt(strlen(log), 2200);
}

START_TEST(a_service_that_dies_during_the_run_is_noted)
{
    g_autoptr(OjbJob) job =
        job_of(OJB_ARGV("touch begun; while kill -0 $(cat pid) 2>/dev/null; do sleep 0.01; done"));

    ojb_job_add_service(job, &(OjbService){.name = (char *)"server",
                                           .run = (char *)"echo $$ >pid; echo up; until [ -e "
                                                          "begun ]; do sleep 0.01; done; exit 9",
                                           .ready_output = (char *)"up",
                                           .timeout = 100});
    g_autoptr(OjbJobResult) result = run(job);
    ck_assert(part_of(result)->service_died);
    ck_assert_has(part_of(result)->note, "status 9");
}

START_TEST(only_our_own_variables_are_expanded)
{
    g_autofree char *text = ojb_job_expand("${OJB_A}/${HOME}/$OJB_A/${OJB_B}",
                                           (GStrv)OJB_ARGV("OJB_A=${OJB_A}", "HOME=/h"));

    ck_assert_str_eq(text, "${OJB_A}/${HOME}/$OJB_A/");
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, commands_stop_at_the_first_failure_and_share_a_log);
    tcase_add_test(tests, a_signal_and_a_timeout_are_told_from_an_exit);
    tcase_add_test(tests, a_long_log_keeps_its_ends_and_the_lines_that_matter);
    tcase_add_test(tests, a_service_that_dies_during_the_run_is_noted);
    tcase_add_test(tests, only_our_own_variables_are_expanded);
}

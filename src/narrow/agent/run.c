/* The debug agent's report as a finding, from a log that the user has or from runs of our own. */

#include "../steps.h"

#include "ojbisect/base/files.h"
#include "ojbisect/narrow/agent.h"
#include "ojbisect/narrow/narrow.h"
#include "ojbisect/narrow/trace.h"

#include <math.h>

static const char *doubt_about(const OjbAgentReport *report)
{
    if (!report->method)
        return "The agent ended before it identified a method. Run it again.";
    if (!report->has_index)
        return "The agent named the method, but no pass. Give the method to 'ojbisect narrow "
               "--method'.";
    if (report->first_index > 0 && report->index > report->first_index)
        return "The test passed at the first index that the agent tried, so the pass comes later, "
               "or recompiling hides the failure. Give the method to 'ojbisect narrow --method'.";
    if (!ojb_agent_is_confirmed(report))
        return "The agent's closing runs did not pass without the pass and fail with it, so its "
               "answer may be chance. Run it again.";
    return NULL;
}

/* The agent's trace log of that kind in a folder, or NULL. */
static char *agent_log(const char *folder, const char *kind, unsigned index)
{
    g_autofree char *prefix = g_strdup_printf("%sJitCompilationLog_opt_index_%u.log", kind, index);
    g_auto(GStrv) names = ojb_folder_list(folder);

    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, prefix))
            return g_build_filename(folder, *name, NULL);
    }
    return NULL;
}

/* Its trace logs are looked for in `folder`. */
static OjbNarrowResult *agent_finding(const OjbAgentReport *report, const char *folder)
{
    const char *doubt = doubt_about(report);
    OjbNarrowResult *finding = ojb_struct_new(&ojb_narrow_result_type);

    finding->status = doubt ? OJB_STATUS_INCONCLUSIVE : OJB_STATUS_FOUND;
    finding->note = g_strdup(doubt ? doubt
                                   : "The debug agent found this, and its closing runs "
                                     "passed without the pass and failed with it.");
    if (report->method)
        ojb_member_add_text(&finding->methods, report->method);
    if (doubt)
        return finding;

    g_autofree char *key = ojb_method_key(report->method, false);
    g_autoptr(OjbTrace) trace = ojb_trace_choose(folder, "badJitCompilationLog", key);
    const OjbPass *pass = ojb_trace_pass(trace, report->index);
    finding->opt_index = (int)report->index;
    finding->opt_name = g_strdup(pass ? pass->name : NULL);
    finding->good_log = agent_log(folder, "good", report->index - 1);
    finding->bad_log = agent_log(folder, "bad", report->index);
    return finding;
}

OjbSessionRequest *ojb_narrow_agent_request(const char *log, GError **error)
{
    g_auto(OjbAgentReport) report = {0};
    g_autofree char *path = g_canonicalize_filename(log, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    if (!ojb_agent_read(log, &report, error))
        return NULL;
    if (!report.started) {
        ojb_fail_usage(error, "no output of the debug agent in '%s'", log);
        return NULL;
    }
    OjbSessionRequest *request = ojb_session_request_new();
    request->finding = agent_finding(&report, folder);
    return request;
}

/* The agent reverts a method through the stub that preexistence gives it, which AOT code lacks. */
static void write_options(const OjbJitOptions *setting, G_GNUC_UNUSED const char *folder,
                          OjbVmOptions *options)
{
    g_string_append(options->tr_options, "forceUsePreexistence");
    g_string_append(options->java_options, "-Xnoaot");
    if (setting->extra)
        ojb_options_add(options->java_options, ' ', "%s", setting->extra);
}

static bool describe(void *data, G_GNUC_UNUSED const OjbPoint *point, OjbRunSpec *spec,
                     G_GNUC_UNUSED GError **error)
{
    static const OjbDialect dialect = {.write = write_options, .uses_tr_options = true};
    const OjbJitSearch *jit = data;
    const OjbJitOptions setting = {.extra = jit->recipe->handoff.agent_options};

    *spec = ojb_jit_spec(jit, ojb_jit_options_variables(&setting, &dialect, NULL, NULL));
    spec->outputs = g_strsplit("**/*JitCompilationLog_opt_index_*", " ", 0);
    spec->label = g_strdup("with the debug agent");
    return true;
}

/* Only a confirmed report counts as the failure, so that the runs go on until there is one. */
static bool review(void *jit, G_GNUC_UNUSED const OjbPoint *point, const OjbRun *run,
                   OjbRunVerdict *verdict, GError **error)
{
    g_auto(OjbAgentReport) report = {0};

    if (!run->log)
        return true;
    if (!ojb_jit_check_accepted(jit, run->log, error) || !ojb_agent_read(run->log, &report, error))
        return false;
    if (ojb_agent_is_confirmed(&report)) {
        verdict->outcome = OJB_OUTCOME_FAIL;
        g_clear_pointer(&verdict->note, g_free);
        return true;
    }
    if (report.started || verdict->outcome == OJB_OUTCOME_FAIL)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER, "%s",
                                 report.started ? "the debug agent confirmed no answer"
                                                : "it failed without starting the debug agent");
    return true;
}

static bool adopt_report(OjbJitSearch *jit, const OjbAgentReport *report, const char *dir)
{
    ojb_struct_free(jit->finding);
    jit->finding = agent_finding(report, dir);
    jit->status = ojb_agent_is_confirmed(report) ? OJB_STATUS_FOUND : OJB_STATUS_INCONCLUSIVE;
    jit->confidence = NAN; /* the agent makes one run of each kind, and claims none */
    if (jit->finding->good_log && !ojb_keep_log(jit, true, jit->finding->good_log))
        return false;
    if (jit->finding->bad_log && !ojb_keep_log(jit, false, jit->finding->bad_log))
        return false;
    return jit->status == OJB_STATUS_FOUND;
}

/* The last report that named a method, in any run. */
static bool find_best_report(OjbJitSearch *jit, const char *question, OjbAgentReport *best,
                             bool *failed)
{
    g_autoptr(OjbRecords) records =
        ojb_records_load(ojb_runner_session(jit->runner), question, &jit->error);

    for (unsigned i = records ? records->runs->len : 0; i > 0 && !best->method; i--) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i - 1);

        if (run->outcome != OJB_OUTCOME_OTHER || !run->log)
            continue;
        *failed = true;
        ojb_agent_report_clear(best);
        if (!ojb_agent_read(run->log, best, &jit->error))
            return false;
    }
    return records != NULL;
}

bool ojb_run_agent(OjbJitSearch *jit)
{
    g_autofree char *name = g_strconcat("narrow:agent-", jit->id, NULL);
    const OjbQuestion question = {name, describe, review, jit};
    const unsigned limit = jit->problem.reproduce_runs;
    g_auto(OjbAgentReport) report = {0};
    g_auto(OjbJitSample) seen = {0};
    bool failed = false;

    if (!ojb_jit_ask(jit, &question, limit ? limit : G_MAXUINT, &seen) ||
        !(seen.failed ? ojb_agent_read(seen.log, &report, &jit->error)
                      : find_best_report(jit, name, &report, &failed)))
        return false;
    if (report.started)
        return adopt_report(jit, &report, seen.dir);
    if (seen.cleared && !failed)
        return ojb_jit_stop(jit, OJB_STATUS_NOT_REPRODUCED,
                            "The test did not fail in %u runs with the debug agent. Raise "
                            "search.reproduce_runs.",
                            seen.tally.passes);
    return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                        "The debug agent never started. Check that the JDK has it, that "
                        "Method.invoke is hooked, and that it waits for this exception.");
}

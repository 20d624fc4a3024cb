/*
 * The good and the bad trace log. A run may compile a method several times, as for a call and for a
 * loop in progress (DLT), and one index then stands for a different transformation in each.
 */

#include "steps.h"

#include "ojbisect/base/files.h"

#include <gio/gio.h>

#define TRIES_FOR_A_TRACE 5

static char *log_path(const OjbJitSearch *jit, bool good)
{
    return g_build_filename(jit->folder, good ? "good.log" : "bad.log", NULL);
}

static bool publish_log(OjbJitSearch *jit, bool good, const char *path)
{
    OjbNarrowResult *finding = jit->finding;
    g_autofree char *diff = g_build_filename(jit->folder, "logs.diff", NULL);

    ojb_member_set_text(good ? &finding->good_log : &finding->bad_log, path);
    if (!finding->good_log || !finding->bad_log)
        return true;
    if (!ojb_trace_diff(finding->good_log, finding->bad_log, diff, &jit->error))
        return false;
    ojb_member_set_text(&finding->diff, diff);
    return true;
}

bool ojb_keep_log(OjbJitSearch *jit, bool good, const char *path)
{
    g_autofree char *kept = log_path(jit, good);
    g_autoptr(GFile) from = g_file_new_for_path(path);
    g_autoptr(GFile) to = g_file_new_for_path(kept);

    return ojb_folder_make(jit->folder, &jit->error) &&
           g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &jit->error) &&
           publish_log(jit, good, kept);
}

static bool keep_compilation(OjbJitSearch *jit, bool good, const OjbTrace *trace)
{
    g_autofree char *kept = log_path(jit, good);

    return ojb_folder_make(jit->folder, &jit->error) &&
           ojb_trace_extract(trace, kept, &jit->error) && publish_log(jit, good, kept);
}

static bool is_like(const OjbTrace *trace, const OjbTrace *other)
{
    return trace->is_dlt == other->is_dlt && g_strcmp0(trace->level, other->level) == 0;
}

/* The first that is like the other, or NULL. */
static OjbTrace *find_like(const char *dir, const char *key, const OjbTrace *other)
{
    g_autoptr(GPtrArray) traces = ojb_traces_read(dir, OJB_FILE_TRACE, key);

    for (unsigned i = 0; i < traces->len; i++) {
        if (is_like(traces->pdata[i], other))
            return g_ptr_array_steal_index(traces, i);
    }
    return NULL;
}

bool ojb_take_trace(OjbJitSearch *jit, const char *step, OjbJitOptions setting,
                    const OjbTrace *like, OjbJitSample *seen, OjbTrace **trace)
{
    setting.trace = true;
    for (unsigned runs = 1; runs <= TRIES_FOR_A_TRACE && !*trace; runs++) {
        if (!ojb_jit_sample(jit, step, &setting, runs, seen))
            return false;
        *trace = like ? find_like(seen->dir, setting.focus, like)
                      : ojb_trace_choose(seen->dir, OJB_FILE_TRACE, setting.focus);
    }
    return true;
}

static bool limits_transformations(const OjbJitOptions *setting)
{
    return setting->sub_index > 0 && setting->sub_index != OJB_NO_LIMIT;
}

/* Whether the compilation took the last step that the setting allows. */
static bool reaches_limit(const OjbTrace *trace, const OjbJitOptions *setting)
{
    return limits_transformations(setting) ? trace->sub_index == setting->sub_index
                                           : ojb_trace_pass(trace, setting->index) != NULL;
}

static bool is_dlt(const OjbTrace *trace, G_GNUC_UNUSED const OjbJitOptions *setting)
{
    return trace->is_dlt;
}

/* Keeps the compilations for which `wanted` holds, unless there is none. */
static void prefer(GPtrArray *traces, bool (*wanted)(const OjbTrace *, const OjbJitOptions *),
                   const OjbJitOptions *setting)
{
    bool any = false;

    for (unsigned i = 0; i < traces->len; i++)
        any |= wanted(traces->pdata[i], setting);
    for (unsigned i = traces->len; any && i > 0; i--) {
        if (!wanted(traces->pdata[i - 1], setting))
            g_ptr_array_remove_index(traces, i - 1);
    }
}

/* The compilations of a run that may be to blame. */
static GPtrArray *read_suspects(const char *dir, const OjbJitOptions *setting)
{
    GPtrArray *traces = ojb_traces_read(dir, OJB_FILE_TRACE, setting->focus);

    prefer(traces, reaches_limit, setting);
    return traces;
}

static const char *pass_name(const OjbTrace *trace, unsigned index)
{
    const OjbPass *pass = ojb_trace_pass(trace, index);

    return pass ? pass->name : NULL;
}

/* What the suspects have in common. */
typedef struct {
    bool kind, pass, transformation, callee;
} Agreement;

static Agreement compare(const GPtrArray *traces, const OjbJitOptions *setting)
{
    Agreement same = {true, true, true, true};

    for (unsigned i = 1; i < traces->len; i++) {
        const OjbTrace *a = traces->pdata[0];
        const OjbTrace *b = traces->pdata[i];

        same.kind &= a->is_dlt == b->is_dlt;
        same.pass &= g_strcmp0(pass_name(a, setting->index), pass_name(b, setting->index)) == 0;
        same.transformation &= !limits_transformations(setting) ||
                               g_strcmp0(a->transformation, b->transformation) == 0;
        same.callee &= g_strcmp0(a->callee, b->callee) == 0;
    }
    return same;
}

/* If the test still fails without DLT, the ordinary compilation is wrong, and otherwise the DLT. */
static bool settle_kind(OjbJitSearch *jit, GPtrArray **traces)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    setting.trace = setting.no_dlt = true;
    if (!ojb_jit_provoke(jit, "bad-log", &setting, &seen))
        return ojb_jit_forgive(jit);
    if (seen.cleared)
        prefer(*traces, is_dlt, &setting);
    if (seen.failed) {
        jit->setting.no_dlt = true;
        g_ptr_array_unref(*traces);
        *traces = read_suspects(seen.dir, &setting);
    }
    return true;
}

static void describe_suspects(OjbJitSearch *jit, const GPtrArray *traces, Agreement same)
{
    const OjbJitOptions *setting = &jit->setting;
    const OjbTrace *trace = traces->pdata[0];
    OjbNarrowResult *finding = jit->finding;

    if (!same.pass || pass_name(trace, setting->index))
        ojb_member_set_text(&finding->opt_name,
                            same.pass ? pass_name(trace, setting->index) : NULL);
    if (same.kind)
        finding->dlt = trace->is_dlt ? OJB_YES : OJB_NO;
    if (!same.transformation || !limits_transformations(setting) || !reaches_limit(trace, setting))
        return;
    ojb_member_set_text(&finding->transformation, trace->transformation);
    ojb_member_set_text(&finding->callee, same.callee ? trace->callee : NULL);
    if (trace->after_passes)
        ojb_jit_remark(jit, "The transformation follows the last pass, whose index code "
                            "generation shares, so suspect the code generator.");
}

static bool report_disagreement(OjbJitSearch *jit, const GPtrArray *traces, Agreement same)
{
    g_autofree char *folder = g_path_get_dirname(((const OjbTrace *)traces->pdata[0])->path);

    ojb_jit_remark(jit,
                   "The failing run compiles the method %u times, and the index does not stand for "
                   "the same %s in each. Their trace logs are in '%s'.",
                   traces->len, same.pass ? "transformation" : "pass", folder);
    if (!same.pass)
        jit->status = OJB_STATUS_AMBIGUOUS;
    return same.pass;
}

/* *bad is the compilation that is to blame, or NULL if that is not known. */
static bool collect_bad_log(OjbJitSearch *jit, OjbTrace **bad)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    setting.trace = true;
    if (!ojb_jit_provoke(jit, "bad-log", &setting, &seen))
        return false;
    g_autoptr(GPtrArray) traces = read_suspects(seen.dir, &setting);
    if (seen.failed && !compare(traces, &setting).kind && !settle_kind(jit, &traces))
        return false;
    if (traces->len == 0) {
        ojb_jit_remark(jit, "The VM wrote no trace log of the method.");
        return true;
    }
    if (!seen.failed)
        ojb_jit_remark(jit, "Tracing hides the failure: the bad log is of a run that passed.");

    const Agreement same = compare(traces, &setting);
    describe_suspects(jit, traces, same);
    if (!same.pass || !same.transformation)
        return report_disagreement(jit, traces, same);
    *bad = g_ptr_array_steal_index(traces, 0);
    return keep_compilation(jit, false, *bad);
}

static bool collect_good_log(OjbJitSearch *jit, const OjbTrace *bad)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};
    g_autoptr(OjbTrace) trace = NULL;

    if (limits_transformations(&setting)) {
        setting.sub_index--;
    } else {
        setting.index--;
        setting.sub_index = OJB_NO_LIMIT;
    }
    if (!ojb_take_trace(jit, "good-log", setting, bad, &seen, &trace))
        return false;
    if (trace && !keep_compilation(jit, true, trace))
        return false;
    if (!trace)
        ojb_jit_remark(jit, "No passing run compiled the method in the same way, so there is no "
                            "log to compare with.");
    if (seen.failed && jit->problem.known_good.failures == 0)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The run for the good log failed too, so the cause may come earlier. "
                            "Narrow again with a higher --confidence.");
    return true;
}

bool ojb_collect_logs(OjbJitSearch *jit)
{
    g_autoptr(OjbTrace) bad = NULL;

    if (!collect_bad_log(jit, &bad))
        return false;
    return !bad || jit->setting.index == 0 || collect_good_log(jit, bad);
}

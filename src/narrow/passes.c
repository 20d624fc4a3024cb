/* Which level, pass and transformation of the method bring the failure? */

#include "steps.h"

#include "ojbisect/base/files.h"
#include "ojbisect/narrow/trace.h"

#include <gio/gio.h>

/* Indices beyond the trace are searched too: code generation counts on, and compilations vary. */
#define SLACK 16
#define UNTRACED_WEIGHT 0.01
#define BLIND_LENGTH 256
#define TRIES_FOR_A_TRACE 5

typedef struct {
    const char *key;
    OjbLevel order[OJB_LEVEL_SCORCHING]; /* the latest first */
    unsigned count;
    bool loaded;
} Levels;

static void put_level(Levels *levels, OjbLevel level, bool first)
{
    unsigned at = 0;

    while (at < levels->count && levels->order[at] != level)
        at++;
    levels->count = MAX(levels->count, at + 1);
    for (; first && at > 0; at--)
        levels->order[at] = levels->order[at - 1];
    levels->order[at] = level;
}

static void note_level(OjbCompilation *compilation, void *data)
{
    Levels *levels = data;
    g_autofree char *key = ojb_method_key(compilation->method, false);
    g_autofree char *loose = ojb_method_key(compilation->method, true);

    if (strcmp(key, levels->key) != 0 && strcmp(loose, levels->key) != 0)
        return;
    levels->loaded |= compilation->code == OJB_CODE_LOADED;
    if (compilation->level != OJB_LEVEL_UNKNOWN)
        put_level(levels, compilation->level, true);
}

/* Runs a setting, with the full log from now on if the VM does not start with the short one. */
static bool try_setting(OjbJitSearch *jit, OjbJitOptions *setting, OjbJitSample *seen)
{
    const bool ran = ojb_jit_provoke(jit, "level", setting, seen);

    if (setting->logging != OJB_LOGGING_DETAILS ||
        (ran ? seen->failed || seen->tally.passes > 0 : !ojb_jit_forgive(jit)))
        return ran;
    setting->logging = OJB_LOGGING_FULL;
    if (!ojb_jit_provoke(jit, "level", setting, seen))
        return false;
    if (!seen->failed && seen->tally.passes == 0)
        setting->logging = OJB_LOGGING_DETAILS;
    return true;
}

/*
 * Without optLevel the method is compiled at several levels. The one to search is the one whose
 * passes the failure needs, if there is any.
 */
static bool choose_recompilation(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting)
{
    OjbJitOptions bare = *setting;
    g_auto(OjbJitSample) seen = {0};

    bare.index = 0;
    for (unsigned i = 0; i < levels->count && !seen.cleared; i++) {
        bare.level = levels->order[i];
        if (!ojb_jit_provoke(jit, "level", &bare, &seen))
            return ojb_jit_forgive(jit);
    }
    if (seen.cleared)
        setting->level = bare.level;
    return true;
}

/* Stops at the first setting that fails. */
static bool try_levels(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting,
                       OjbJitSample *seen)
{
    for (unsigned i = 0; !seen->failed && i <= levels->count; i++) {
        /* Last of all, recompilation is let be: the failure may need the profile it gathers. */
        setting->pinned = i < levels->count;
        setting->level = setting->pinned ? levels->order[i] : OJB_LEVEL_UNKNOWN;
        if (!try_setting(jit, setting, seen))
            return false;
    }
    return true;
}

/* Each way to give the method its options is tried only if the failure hides from those before. */
static bool try_ways(OjbJitSearch *jit, const Levels *levels, OjbJitOptions *setting,
                     OjbJitSample *seen)
{
    if (!try_levels(jit, levels, setting, seen))
        return false;
    const OjbLogging logging = setting->logging;
    if (!seen->failed)
        setting->logging = OJB_LOGGING_NONE;
    if (!try_levels(jit, levels, setting, seen))
        return false;
    if (seen->failed || !setting->closed || jit->culprits->len > 1)
        return true;
    /* Our subset hides any of the test's. If nothing else is compiled, none is needed. */
    setting->logging = logging;
    setting->global = true;
    return try_levels(jit, levels, setting, seen);
}

/*
 * The level that was compiled last is the likeliest. Others are tried too if there may have been a
 * crash in the compiler, which leaves no line in the log.
 */
static bool pin_level(OjbJitSearch *jit, const char *key)
{
    static const OjbLevel usual[] = {OJB_LEVEL_WARM, OJB_LEVEL_HOT,      OJB_LEVEL_SCORCHING,
                                     OJB_LEVEL_COLD, OJB_LEVEL_VERY_HOT, OJB_LEVEL_NO_OPT};
    OjbJitOptions setting = jit->setting;
    Levels levels = {key};
    g_auto(OjbJitSample) seen = {0};

    ojb_jit_read_vlogs(jit, jit->failed_in, note_level, &levels);
    if (levels.count == 0 && levels.loaded)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The method's code was loaded from the shared class cache, where no "
                            "option reaches it. Narrow a test that also fills the cache.");
    const bool crashed = levels.count == 0 || ojb_jit_is_crash(jit);
    for (size_t i = 0; crashed && i < G_N_ELEMENTS(usual); i++)
        put_level(&levels, usual[i], false);

    setting.focus = key;
    setting.index = setting.sub_index = OJB_NO_LIMIT;
    if (!try_ways(jit, &levels, &setting, &seen))
        return false;
    if (!seen.failed && seen.tally.passes == 0)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "With options for the method, the test neither passes nor fails as "
                            "meant: %s; see '%s'.",
                            seen.note ? seen.note : "it was skipped", seen.log ? seen.log : "");
    if (!seen.failed)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The failure goes away once the method has options of its own, which "
                            "hide any that the test gives it. Move those out of the test's subset, "
                            "and narrow again.");
    ojb_jit_adopt(jit, &setting, &seen);
    return setting.pinned || setting.global || crashed ||
           choose_recompilation(jit, &levels, &jit->setting);
}

static OjbTrace *trace_of(const OjbJitSample *seen, const OjbJitOptions *setting)
{
    return seen->dir ? ojb_trace_choose(seen->dir, OJB_FILE_TRACE, setting->focus) : NULL;
}

/* Runs until the method is traced, whatever the outcome. *trace is NULL if it never is. */
static bool take_trace(OjbJitSearch *jit, const char *step, OjbJitOptions setting,
                       OjbJitSample *seen, OjbTrace **trace)
{
    setting.trace = true;
    for (unsigned runs = 1; runs <= TRIES_FOR_A_TRACE && !*trace; runs++) {
        if (!ojb_jit_sample(jit, step, &setting, runs, seen))
            return false;
        *trace = trace_of(seen, &setting);
    }
    return true;
}

/* `traced` of the positions are expected, and `trace` may tell which. Looks further if need be. */
static bool find_limit(OjbJitSearch *jit, OjbSweep sweep, unsigned traced, const OjbTrace *trace,
                       OjbBoundary *boundary)
{
    for (sweep.length = traced + SLACK;; sweep.length *= 8) {
        g_autofree double *weights = g_new(double, sweep.length);

        for (unsigned i = 0; i < sweep.length; i++)
            weights[i] = !trace && i < traced ? 1 : UNTRACED_WEIGHT;
        for (unsigned i = 0; trace && i < trace->passes->len; i++)
            weights[MAX(g_array_index(trace->passes, OjbPass, i).index, 1) - 1] = 1;
        sweep.weights = weights;
        sweep.reproduced = true;
        if (!ojb_jit_sweep(jit, &jit->setting, &sweep, boundary))
            return false;
        if (boundary->position < sweep.length || boundary->status != OJB_STATUS_FOUND)
            break;
        if (sweep.length > OJB_MAX_INDEX / 8)
            return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                                "The test fails without a limit on the passes, but under no limit "
                                "that was tried. Run the reproducing command to check it.");
    }
    if (boundary->status == OJB_STATUS_FOUND) {
        jit->confidence *= boundary->probability;
        return true;
    }
    const char *option = sweep.axis == OJB_AXIS_INDEX ? "lastOptIndex" : "lastOptSubIndex";
    if (boundary->status == OJB_STATUS_AMBIGUOUS)
        return ojb_jit_stop(jit, boundary->status,
                            "The failure starts at a %s from %u to %u, between which the test "
                            "fails in another way. Read those runs' logs with 'ojbisect log'.",
                            option, boundary->low, boundary->high);
    return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                        "No single %s explains the runs; the likeliest is %u. Compare them with "
                        "'ojbisect log'.",
                        option, boundary->position);
}

/* Leaves JIT search->setting at the first index that fails. */
static bool find_index(OjbJitSearch *jit, const char *key, OjbTrace **trace)
{
    const OjbSweep sweep = {OJB_AXIS_INDEX, .base_prior = jit->culprits->len > 1 ? 0.4 : 0.05};
    g_auto(OjbJitSample) seen = {0};
    OjbBoundary boundary;

    if (!pin_level(jit, key))
        return false;
    const OjbLevel level = jit->setting.level;
    ojb_member_set_text(&jit->finding->opt_level, level ? ojb_level_options[level] : NULL);
    /* Otherwise that run logged other levels too. */
    if (jit->setting.pinned)
        *trace = ojb_trace_choose(jit->failed_in, OJB_FILE_DETAILS, key);
    if (*trace && (*trace)->passes->len == 0)
        g_clear_pointer(trace, ojb_trace_free);
    if (!ojb_jit_save(jit) || !take_trace(jit, "passes", jit->setting, &seen, trace))
        return false;

    const GArray *passes = *trace && (*trace)->passes->len > 0 ? (*trace)->passes : NULL;
    const unsigned last = passes ? g_array_index(passes, OjbPass, passes->len - 1).index : 0;
    if (!find_limit(jit, sweep, passes ? last : BLIND_LENGTH, passes ? *trace : NULL, &boundary))
        return false;
    /* A compilation that the options miss fails under every limit too. */
    if (boundary.position == 0 && !*trace && !ojb_jit_is_crash(jit))
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "No limit on the passes helps, but the method was never traced either, "
                            "so the options may not reach it. If it is compiled ahead of time, let "
                            "the test pass TR_OptionsAOT and _JAVA_OPTIONS on to its VM.");
    jit->setting.index = boundary.position;
    return true;
}

/* Of several methods, one may only have to be compiled, and it is another that is optimized
 * wrongly. */
static bool find_optimized_method(OjbJitSearch *jit, OjbTrace **trace)
{
    const OjbJitOptions start = jit->setting;
    g_autofree char *failed_in = g_strdup(jit->failed_in);

    for (unsigned tried = 1;; tried++) {
        if (!find_index(jit, ojb_jit_culprit(jit, 0), trace))
            return false;
        if (jit->setting.index > 0 || tried == jit->culprits->len)
            return true;

        const unsigned first = g_array_index(jit->culprits, unsigned, 0);
        g_array_append_val(g_array_remove_index(jit->culprits, 0), first);
        ojb_publish_methods(jit);
        g_clear_pointer(trace, ojb_trace_free);
        jit->setting = start;
        g_free(jit->failed_in);
        jit->failed_in = g_strdup(failed_in);
    }
}

static bool find_transformation(OjbJitSearch *jit, const OjbPass *pass)
{
    const OjbSweep sweep = {OJB_AXIS_SUB_INDEX, .base_prior = 0.05};
    OjbBoundary boundary;

    if (jit->setting.logging == OJB_LOGGING_NONE) {
        ojb_jit_remark(jit, "Any log hides the failure, and without one the compiler cannot leave "
                            "out single transformations.");
        return true;
    }
    if (!find_limit(jit, sweep, pass ? pass->transformations : BLIND_LENGTH, NULL, &boundary))
        return false;
    jit->setting.sub_index = boundary.position;
    jit->finding->opt_sub_index = (int)boundary.position;
    if (boundary.position == 0)
        ojb_jit_remark(jit,
                       "The pass brings the failure even without its optional transformations.");
    return true;
}

bool ojb_keep_log(OjbJitSearch *jit, bool good, const char *path)
{
    OjbNarrowResult *finding = jit->finding;
    g_autofree char *kept = g_build_filename(jit->folder, good ? "good.log" : "bad.log", NULL);
    g_autoptr(GFile) from = g_file_new_for_path(path);
    g_autoptr(GFile) to = g_file_new_for_path(kept);

    if (!ojb_folder_make(jit->folder, &jit->error) ||
        !g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &jit->error))
        return false;
    ojb_member_set_text(good ? &finding->good_log : &finding->bad_log, kept);
    if (!finding->good_log || !finding->bad_log)
        return true;
    g_autofree char *diff = g_build_filename(jit->folder, "logs.diff", NULL);
    if (!ojb_trace_diff(finding->good_log, finding->bad_log, diff, &jit->error))
        return false;
    ojb_member_set_text(&finding->diff, diff);
    return true;
}

static bool collect_bad_log(OjbJitSearch *jit)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    setting.trace = true;
    if (!ojb_jit_provoke(jit, "bad-log", &setting, &seen))
        return false;
    g_autoptr(OjbTrace) trace = trace_of(&seen, &setting);
    if (!trace) {
        ojb_jit_remark(jit, "The VM wrote no trace log of the method.");
        return true;
    }
    if (!seen.failed)
        ojb_jit_remark(jit, "Tracing hides the failure: the bad log is of a run that passed.");

    const OjbPass *pass = ojb_trace_pass(trace, setting.index);
    if (pass)
        ojb_member_set_text(&jit->finding->opt_name, pass->name);
    if (trace->transformation && trace->sub_index == setting.sub_index) {
        ojb_member_set_text(&jit->finding->transformation, trace->transformation);
        if (trace->after_passes)
            ojb_jit_remark(jit, "The transformation follows the last pass, whose index code "
                                "generation shares, so suspect the code generator.");
    }
    return ojb_keep_log(jit, false, trace->path);
}

static bool collect_good_log(OjbJitSearch *jit)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};
    g_autoptr(OjbTrace) trace = NULL;

    if (setting.sub_index > 0 && setting.sub_index != OJB_NO_LIMIT) {
        setting.sub_index--;
    } else {
        setting.index--;
        setting.sub_index = OJB_NO_LIMIT;
    }
    if (!take_trace(jit, "good-log", setting, &seen, &trace) ||
        (trace && !ojb_keep_log(jit, true, trace->path)))
        return false;
    if (seen.failed && jit->problem.known_good.failures == 0)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The run for the good log failed too, so the cause may come earlier. "
                            "Narrow again with a higher --confidence.");
    return true;
}

bool ojb_find_pass(OjbJitSearch *jit)
{
    g_autoptr(OjbTrace) trace = NULL;

    if (!find_optimized_method(jit, &trace))
        return false;
    const unsigned index = jit->setting.index;
    const OjbPass *pass = ojb_trace_pass(trace, index);

    jit->finding->opt_index = (int)index;
    ojb_member_set_text(&jit->finding->opt_name, pass ? pass->name : NULL);
    if (!jit->setting.pinned)
        ojb_jit_remark(jit, "The failure needs recompilation, so the level was not fixed.");
    if (index == 0) {
        ojb_jit_remark(jit,
                       "It fails without any optional pass. Suspect IL generation, a pass that "
                       "must be done, or code generation.");
        return ojb_jit_announce(jit, "the failure needs no optimization") && collect_bad_log(jit);
    }
    return ojb_jit_announce(jit, "the failure starts with pass %u%s%s", index, pass ? ", " : "",
                            pass ? pass->name : "") &&
           find_transformation(jit, pass) && ojb_jit_save(jit) && collect_bad_log(jit) &&
           collect_good_log(jit);
}

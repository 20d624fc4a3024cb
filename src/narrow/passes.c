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
static bool try_setting(OjbLab *lab, OjbSetting *setting, OjbSeen *seen)
{
    const bool ran = ojb_lab_provoke(lab, "level", setting, seen);

    if (setting->logging != OJB_LOGGING_DETAILS ||
        (ran ? seen->failed || seen->tally.passes > 0 : !ojb_lab_forgive(lab)))
        return ran;
    setting->logging = OJB_LOGGING_FULL;
    if (!ojb_lab_provoke(lab, "level", setting, seen))
        return false;
    if (!seen->failed && seen->tally.passes == 0)
        setting->logging = OJB_LOGGING_DETAILS;
    return true;
}

/*
 * Without optLevel the method is compiled at several levels. The one to search is the one whose
 * passes the failure needs, if there is any.
 */
static bool choose_recompilation(OjbLab *lab, const Levels *levels, OjbSetting *setting)
{
    OjbSetting bare = *setting;
    g_auto(OjbSeen) seen = {0};

    bare.index = 0;
    for (unsigned i = 0; i < levels->count && !seen.cleared; i++) {
        bare.level = levels->order[i];
        if (!ojb_lab_provoke(lab, "level", &bare, &seen))
            return ojb_lab_forgive(lab);
    }
    if (seen.cleared)
        setting->level = bare.level;
    return true;
}

/* Stops at the first setting that fails. */
static bool try_levels(OjbLab *lab, const Levels *levels, OjbSetting *setting, OjbSeen *seen)
{
    for (unsigned i = 0; !seen->failed && i <= levels->count; i++) {
        /* Last of all, recompilation is let be: the failure may need the profile it gathers. */
        setting->pinned = i < levels->count;
        setting->level = setting->pinned ? levels->order[i] : OJB_LEVEL_UNKNOWN;
        if (!try_setting(lab, setting, seen))
            return false;
    }
    return true;
}

/* Each way to give the method its options is tried only if the failure hides from those before. */
static bool try_ways(OjbLab *lab, const Levels *levels, OjbSetting *setting, OjbSeen *seen)
{
    if (!try_levels(lab, levels, setting, seen))
        return false;
    const OjbLogging logging = setting->logging;
    if (!seen->failed)
        setting->logging = OJB_LOGGING_NONE;
    if (!try_levels(lab, levels, setting, seen))
        return false;
    if (seen->failed || !setting->closed || lab->culprits->len > 1)
        return true;
    /* Our subset hides any of the test's. If nothing else is compiled, none is needed. */
    setting->logging = logging;
    setting->global = true;
    return try_levels(lab, levels, setting, seen);
}

/*
 * The level that was compiled last is the likeliest. Others are tried too if there may have been a
 * crash in the compiler, which leaves no line in the log.
 */
static bool pin_level(OjbLab *lab, const char *key)
{
    static const OjbLevel usual[] = {OJB_LEVEL_WARM, OJB_LEVEL_HOT,      OJB_LEVEL_SCORCHING,
                                     OJB_LEVEL_COLD, OJB_LEVEL_VERY_HOT, OJB_LEVEL_NO_OPT};
    OjbSetting setting = lab->setting;
    Levels levels = {key};
    g_auto(OjbSeen) seen = {0};

    ojb_lab_read_vlogs(lab, lab->failed_in, note_level, &levels);
    if (levels.count == 0 && levels.loaded)
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "The method's code was loaded from the shared class cache, where no "
                            "option reaches it. Narrow a test that also fills the cache.");
    const bool crashed = levels.count == 0 || ojb_lab_is_crash(lab);
    for (size_t i = 0; crashed && i < G_N_ELEMENTS(usual); i++)
        put_level(&levels, usual[i], false);

    setting.focus = key;
    setting.index = setting.sub_index = OJB_NO_LIMIT;
    if (!try_ways(lab, &levels, &setting, &seen))
        return false;
    if (!seen.failed && seen.tally.passes == 0)
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "With options for the method, the test neither passes nor fails as "
                            "meant: %s; see '%s'.",
                            seen.note ? seen.note : "it was skipped", seen.log ? seen.log : "");
    if (!seen.failed)
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "The failure goes away once the method has options of its own, which "
                            "hide any that the test gives it. Move those out of the test's subset, "
                            "and narrow again.");
    ojb_lab_adopt(lab, &setting, &seen);
    return setting.pinned || setting.global || crashed ||
           choose_recompilation(lab, &levels, &lab->setting);
}

static OjbTrace *trace_of(const OjbSeen *seen, const OjbSetting *setting)
{
    return seen->dir ? ojb_trace_choose(seen->dir, OJB_FILE_TRACE, setting->focus) : NULL;
}

/* Runs until the method is traced, whatever the outcome. *trace is NULL if it never is. */
static bool take_trace(OjbLab *lab, const char *step, OjbSetting setting, OjbSeen *seen,
                       OjbTrace **trace)
{
    setting.trace = true;
    for (unsigned runs = 1; runs <= TRIES_FOR_A_TRACE && !*trace; runs++) {
        if (!ojb_lab_sample(lab, step, &setting, runs, seen))
            return false;
        *trace = trace_of(seen, &setting);
    }
    return true;
}

/* `traced` of the positions are expected, and `trace` may tell which. Looks further if need be. */
static bool find_limit(OjbLab *lab, OjbSweep sweep, unsigned traced, const OjbTrace *trace,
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
        if (!ojb_lab_sweep(lab, &lab->setting, &sweep, boundary))
            return false;
        if (boundary->position < sweep.length || boundary->status != OJB_STATUS_FOUND)
            break;
        if (sweep.length > OJB_MAX_INDEX / 8)
            return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                                "The test fails without a limit on the passes, but under no limit "
                                "that was tried. Run the reproducing command to check it.");
    }
    if (boundary->status == OJB_STATUS_FOUND) {
        lab->confidence *= boundary->probability;
        return true;
    }
    const char *option = sweep.axis == OJB_AXIS_INDEX ? "lastOptIndex" : "lastOptSubIndex";
    if (boundary->status == OJB_STATUS_AMBIGUOUS)
        return ojb_lab_stop(lab, boundary->status,
                            "The failure starts at a %s from %u to %u, between which the test "
                            "fails in another way. Read those runs' logs with 'ojbisect log'.",
                            option, boundary->low, boundary->high);
    return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                        "No single %s explains the runs; the likeliest is %u. Compare them with "
                        "'ojbisect log'.",
                        option, boundary->position);
}

/* Leaves lab->setting at the first index that fails. */
static bool find_index(OjbLab *lab, const char *key, OjbTrace **trace)
{
    const OjbSweep sweep = {OJB_AXIS_INDEX, .base_prior = lab->culprits->len > 1 ? 0.4 : 0.05};
    g_auto(OjbSeen) seen = {0};
    OjbBoundary boundary;

    if (!pin_level(lab, key))
        return false;
    const OjbLevel level = lab->setting.level;
    ojb_lab_set(lab, "opt_level", ojb_json_text(level ? ojb_level_options[level] : NULL));
    /* Otherwise that run logged other levels too. */
    if (lab->setting.pinned)
        *trace = ojb_trace_choose(lab->failed_in, OJB_FILE_DETAILS, key);
    if (*trace && (*trace)->passes->len == 0)
        g_clear_pointer(trace, ojb_trace_free);
    if (!ojb_lab_save(lab) || !take_trace(lab, "passes", lab->setting, &seen, trace))
        return false;

    const GArray *passes = *trace && (*trace)->passes->len > 0 ? (*trace)->passes : NULL;
    const unsigned last = passes ? g_array_index(passes, OjbPass, passes->len - 1).index : 0;
    if (!find_limit(lab, sweep, passes ? last : BLIND_LENGTH, passes ? *trace : NULL, &boundary))
        return false;
    /* A compilation that the options miss fails under every limit too. */
    if (boundary.position == 0 && !*trace && !ojb_lab_is_crash(lab))
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "No limit on the passes helps, but the method was never traced either, "
                            "so the options may not reach it. If it is compiled ahead of time, let "
                            "the test pass TR_OptionsAOT and _JAVA_OPTIONS on to its VM.");
    lab->setting.index = boundary.position;
    return true;
}

/* Of several methods, one may only have to be compiled, and it is another that is optimized
 * wrongly. */
static bool find_optimized_method(OjbLab *lab, OjbTrace **trace)
{
    const OjbSetting start = lab->setting;
    g_autofree char *failed_in = g_strdup(lab->failed_in);

    for (unsigned tried = 1;; tried++) {
        if (!find_index(lab, ojb_lab_culprit(lab, 0), trace))
            return false;
        if (lab->setting.index > 0 || tried == lab->culprits->len)
            return true;

        const unsigned first = g_array_index(lab->culprits, unsigned, 0);
        g_array_append_val(g_array_remove_index(lab->culprits, 0), first);
        ojb_publish_methods(lab);
        g_clear_pointer(trace, ojb_trace_free);
        lab->setting = start;
        g_free(lab->failed_in);
        lab->failed_in = g_strdup(failed_in);
    }
}

static bool find_transformation(OjbLab *lab, const OjbPass *pass)
{
    const OjbSweep sweep = {OJB_AXIS_SUB_INDEX, .base_prior = 0.05};
    OjbBoundary boundary;

    if (lab->setting.logging == OJB_LOGGING_NONE) {
        ojb_lab_remark(lab, "Any log hides the failure, and without one the compiler cannot leave "
                            "out single transformations.");
        return true;
    }
    if (!find_limit(lab, sweep, pass ? pass->transformations : BLIND_LENGTH, NULL, &boundary))
        return false;
    lab->setting.sub_index = boundary.position;
    ojb_lab_set(lab, "opt_sub_index", json_integer(boundary.position));
    if (boundary.position == 0)
        ojb_lab_remark(lab,
                       "The pass brings the failure even without its optional transformations.");
    return true;
}

bool ojb_keep_log(OjbLab *lab, const char *member, const char *path)
{
    g_autofree char *name = g_strdelimit(g_strdup(member), "_", '.');
    g_autofree char *kept = g_build_filename(lab->folder, name, NULL);
    g_autoptr(GFile) from = g_file_new_for_path(path);
    g_autoptr(GFile) to = g_file_new_for_path(kept);

    if (!ojb_folder_make(lab->folder, &lab->error) ||
        !g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &lab->error))
        return false;
    ojb_lab_set(lab, member, ojb_json_text(kept));

    const char *good = ojb_json_get_text(lab->finding, "good_log");
    const char *bad = ojb_json_get_text(lab->finding, "bad_log");
    g_autofree char *diff = g_build_filename(lab->folder, "logs.diff", NULL);
    if (!good || !bad)
        return true;
    if (!ojb_trace_diff(good, bad, diff, &lab->error))
        return false;
    ojb_lab_set(lab, "diff", ojb_json_text(diff));
    return true;
}

static bool collect_bad_log(OjbLab *lab)
{
    OjbSetting setting = lab->setting;
    g_auto(OjbSeen) seen = {0};

    setting.trace = true;
    if (!ojb_lab_provoke(lab, "bad-log", &setting, &seen))
        return false;
    g_autoptr(OjbTrace) trace = trace_of(&seen, &setting);
    if (!trace) {
        ojb_lab_remark(lab, "The VM wrote no trace log of the method.");
        return true;
    }
    if (!seen.failed)
        ojb_lab_remark(lab, "Tracing hides the failure: the bad log is of a run that passed.");

    const OjbPass *pass = ojb_trace_pass(trace, setting.index);
    if (pass)
        ojb_lab_set(lab, "opt_name", ojb_json_text(pass->name));
    if (trace->transformation && trace->sub_index == setting.sub_index) {
        ojb_lab_set(lab, "transformation", ojb_json_text(trace->transformation));
        if (trace->after_passes)
            ojb_lab_remark(lab, "The transformation follows the last pass, whose index code "
                                "generation shares, so suspect the code generator.");
    }
    return ojb_keep_log(lab, "bad_log", trace->path);
}

static bool collect_good_log(OjbLab *lab)
{
    OjbSetting setting = lab->setting;
    g_auto(OjbSeen) seen = {0};
    g_autoptr(OjbTrace) trace = NULL;

    if (setting.sub_index > 0 && setting.sub_index != OJB_NO_LIMIT) {
        setting.sub_index--;
    } else {
        setting.index--;
        setting.sub_index = OJB_NO_LIMIT;
    }
    if (!take_trace(lab, "good-log", setting, &seen, &trace) ||
        (trace && !ojb_keep_log(lab, "good_log", trace->path)))
        return false;
    if (seen.failed && lab->problem.known_good.failures == 0)
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "The run for the good log failed too, so the cause may come earlier. "
                            "Narrow again with a higher --confidence.");
    return true;
}

bool ojb_find_pass(OjbLab *lab)
{
    g_autoptr(OjbTrace) trace = NULL;

    if (!find_optimized_method(lab, &trace))
        return false;
    const unsigned index = lab->setting.index;
    const OjbPass *pass = ojb_trace_pass(trace, index);

    ojb_lab_set(lab, "opt_index", json_integer(index));
    ojb_lab_set(lab, "opt_name", ojb_json_text(pass ? pass->name : NULL));
    if (!lab->setting.pinned)
        ojb_lab_remark(lab, "The failure needs recompilation, so the level was not fixed.");
    if (index == 0) {
        ojb_lab_remark(lab,
                       "It fails without any optional pass. Suspect IL generation, a pass that "
                       "must be done, or code generation.");
        return ojb_lab_announce(lab, "the failure needs no optimization") && collect_bad_log(lab);
    }
    return ojb_lab_announce(lab, "the failure starts with pass %u%s%s", index, pass ? ", " : "",
                            pass ? pass->name : "") &&
           find_transformation(lab, pass) && ojb_lab_save(lab) && collect_bad_log(lab) &&
           collect_good_log(lab);
}

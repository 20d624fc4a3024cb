/* Which pass and transformation of the method bring the failure? */

#include "steps.h"

/* Indices beyond the trace are searched too: code generation counts on, and compilations vary. */
#define SLACK 16
#define UNTRACED_WEIGHT 0.01
#define BLIND_LENGTH 256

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
        /* The log of a compiler that crashes ends where it does so. */
        if (ojb_jit_is_compiler_crash(jit) && traced > 0 && traced != BLIND_LENGTH)
            weights[traced - 1] = 2.0 * traced;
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
    const char *option = ojb_axis_option(sweep.axis);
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

/*
 * The method of a compiler crash is taken on trust. If no limit helps, the VM that crashes may
 * never have had the options, and would then crash with the method withheld too.
 */
static bool check_options_arrive(OjbJitSearch *jit)
{
    OjbJitOptions nothing = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    if (!ojb_jit_is_compiler_crash(jit) || !nothing.closed)
        return true;
    nothing.kept = NULL;
    nothing.focus = NULL;
    if (!ojb_jit_provoke(jit, "no-jit", &nothing, &seen))
        return false;
    if (!seen.failed)
        return true;
    g_clear_pointer(&jit->finding->methods, g_strfreev);
    g_clear_pointer(&jit->finding->opt_level, g_free);
    return ojb_end_without_methods(jit, nothing);
}

/* Leaves jit->setting at the first index that fails. */
static bool find_index(OjbJitSearch *jit, const char *key, OjbTrace **trace)
{
    const OjbSweep sweep = {OJB_AXIS_INDEX, .base_prior = jit->culprits->len > 1 ? 0.4 : 0.05};
    g_auto(OjbJitSample) seen = {0};
    OjbBoundary boundary;

    if (!ojb_find_level(jit, key))
        return false;
    const OjbLevel level = jit->setting.level;
    ojb_member_set_text(&jit->finding->opt_level, level ? ojb_level_options[level] : NULL);
    /* Otherwise that run logged other levels too. */
    if (jit->setting.pinned)
        *trace = ojb_trace_choose(jit->failed_in, OJB_FILE_DETAILS, key);
    if (*trace && (*trace)->passes->len == 0)
        g_clear_pointer(trace, ojb_trace_free);
    if (!ojb_jit_save(jit) || !ojb_take_trace(jit, "passes", jit->setting, NULL, &seen, trace))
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
    if (boundary.position == 0 && !check_options_arrive(jit))
        return false;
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
    g_clear_pointer(&jit->leaders, g_ptr_array_unref);
    if (boundary.position == 0)
        ojb_jit_remark(jit,
                       "The pass brings the failure even without its optional transformations.");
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
        return ojb_jit_announce(jit, "the failure needs no optimization") && ojb_collect_logs(jit);
    }
    return ojb_jit_announce(jit, "the failure starts with pass %u%s%s", index, pass ? ", " : "",
                            pass ? pass->name : "") &&
           find_transformation(jit, pass) && ojb_jit_save(jit) && ojb_collect_logs(jit);
}

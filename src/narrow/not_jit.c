/*
 * The test fails although no logged method is compiled. Before the JIT is cleared, the options must
 * be shown to have reached the VM that fails, and to have kept it from compiling.
 */

#include "steps.h"

#include "ojbisect/runner/launch.h"

typedef struct {
    bool compiled;
    bool has_children;
} Activity;

static void note_compilation(OjbCompilation *compilation, void *data)
{
    Activity *activity = data;

    if (g_str_has_prefix(compilation->method, OJB_CHILD_METHOD))
        activity->has_children = true;
    else
        activity->compiled = true;
}

/* Why a failing run that was to compile nothing does not clear the JIT, or NULL if it does. */
static const char *doubt_about(const OjbJitSearch *jit, const char *dir)
{
    g_autoptr(OjbSymptom) symptom = ojb_run_symptom(dir);
    g_autofree char *launched = ojb_launch_reached(dir);
    Activity activity = {0};

    if (ojb_jit_read_vlogs(jit, dir, note_compilation, &activity) == 0)
        return "no VM wrote the log that the options ask for";
    if (activity.compiled || (ojb_jit_is_crash(jit) && symptom && symptom->method))
        return "a VM still compiled, perhaps by a limit file or compile commands of the test's own";
    if (activity.has_children)
        return "a VM that got the options starts other processes, which they may not have reached";
    if (jit->recipe->test.harness != OJB_HARNESS_EXIT && !launched)
        return "the harness did not start $OJB_PRODUCT/bin/java, so it may have kept the options "
               "to "
               "itself";
    return NULL;
}

/* A VM that refuses to show its children gets no such option. */
static bool run_without_methods(OjbJitSearch *jit, OjbJitOptions nothing, OjbJitSample *seen)
{
    nothing.shows_children = true;
    if (ojb_jit_provoke(jit, "no-jit", &nothing, seen))
        return true;
    nothing.shows_children = false;
    return ojb_jit_forgive(jit) && ojb_jit_provoke(jit, "no-jit", &nothing, seen);
}

bool ojb_end_without_methods(OjbJitSearch *jit, OjbJitOptions nothing)
{
    OjbJitOptions interpreted = nothing;
    g_auto(OjbJitSample) seen = {0};

    /*
     * A filter does not stop cached AOT code, and a JIT that compiles nothing still runs. -Xint
     * stops both.
     */
    interpreted.mode = OJB_MODE_INTERPRET;
    if (!ojb_jit_provoke(jit, "no-jit", &interpreted, &seen))
        return false;
    if (seen.cleared)
        return ojb_jit_stop(
            jit, OJB_STATUS_INCONCLUSIVE,
            "The test passes with -Xint, but the failure needs none of the logged "
            "methods. Name one that crashes the compiler with --method. Remove the "
            "test's own limit file or compile commands, or empty its shared class cache. "
            "Otherwise suspect the JIT's runtime rather than compiled code.");

    /* -Xint writes no log, so only a run with an idle JIT can show whether the options arrived. */
    if (!run_without_methods(jit, nothing, &seen))
        return false;
    const char *doubt = seen.failed ? doubt_about(jit, seen.dir) : "it did not do so again";
    if (doubt)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The test fails when nothing is to be compiled. That does not clear "
                            "the JIT, because %s. Let the test start the VM that fails as "
                            "$OJB_PRODUCT/bin/java, or give it %s=\"$OJB_JIT_OPTIONS\".",
                            doubt, ojb_dialect_variable(jit->dialect));

    if (jit->failure && jit->failure->kind == OJB_SYMPTOM_TIMEOUT)
        ojb_jit_remark(jit, "Note that an interpreted test may be too slow for test.timeout.");
    return ojb_jit_stop(jit, OJB_STATUS_NOT_JIT,
                        "The test also fails when no method is compiled. Look at the VM, the "
                        "collector, the class library or the test.");
}

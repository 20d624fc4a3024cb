/* The first step: a failing run, and what was compiled in it. */

#include "provoking.h"
#include "steps.h"

#include "ojbisect/base/text.h"
#include "ojbisect/runner/launch.h"
#include "ojbisect/runner/vm_state.h"

typedef struct {
    GPtrArray *keys;  /* in the order of their first compilation */
    GHashTable *seen; /* lends from `keys` */
    bool aot;
} Census;

static void census_clear(Census *census)
{
    g_clear_pointer(&census->seen, g_hash_table_unref);
    g_clear_pointer(&census->keys, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

static void add_method(Census *census, const char *method)
{
    g_autofree char *key = ojb_method_key(method, false);

    if (g_hash_table_contains(census->seen, key))
        return;
    g_hash_table_add(census->seen, key);
    g_ptr_array_add(census->keys, g_steal_pointer(&key));
}

static void count(OjbCompilation *compilation, void *data)
{
    Census *census = data;

    add_method(census, compilation->method);
    census->aot |= compilation->code != OJB_CODE_JIT;
}

/* Of the run in jit->failed_in. False if that has no log at all. */
static bool take_census(const OjbJitSearch *jit, Census *census)
{
    census_clear(census);
    *census =
        (Census){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
    return jit->failed_in && ojb_jit_read_vlogs(jit, jit->failed_in, count, census) > 0;
}

static bool reproduce(OjbJitSearch *jit)
{
    g_auto(OjbJitSample) seen = {0};
    const unsigned limit = jit->problem.reproduce_runs;

    if (!ojb_jit_sample(jit, "reproduce", &jit->setting, limit ? limit : G_MAXUINT, &seen))
        return false;
    if (seen.cleared)
        return ojb_jit_stop(jit, OJB_STATUS_NOT_REPRODUCED,
                            "The test did not fail in %u run%s with a verbose log. Raise "
                            "search.reproduce_runs, or try the machine on which it was seen.",
                            seen.tally.passes, ojb_text_plural(seen.tally.passes));
    if (!seen.failed && !seen.log)
        return ojb_fail_machine(&jit->error, "the product to narrow cannot be built or run");
    if (!seen.failed)
        return ojb_fail_machine(&jit->error, "the test gave no usable result: %s; see '%s'",
                                seen.note ? seen.note : "it was skipped", seen.log);
    ojb_jit_adopt(jit, &jit->setting, &seen);
    jit->whole = jit->problem;
    jit->as_given = jit->problem.known_bad;
    jit->failure = seen.dir ? ojb_run_symptom(seen.dir) : NULL;
    if (jit->failure && jit->failure->vm_state)
        jit->finding->crashed_in =
            ojb_runner_vm_state(jit->runner, jit->subject, jit->failure->vm_state);

    g_autofree char *arguments = seen.dir ? ojb_launch_reached(seen.dir) : NULL;
    jit->has_own_xjit = arguments && strstr(arguments, "-Xjit:");
    return true;
}

/* Goes on in that mode if the test still fails in it. */
static bool try_mode(OjbJitSearch *jit, OjbMode mode, OjbJitSample *seen)
{
    OjbJitOptions setting = jit->setting;

    setting.mode = mode;
    if (!ojb_jit_provoke(jit, "aot", &setting, seen))
        return false;
    if (seen->failed)
        ojb_jit_adopt(jit, &setting, seen);
    return true;
}

/*
 * Cached AOT code outlives a run and obeys no option, so it is turned off if the test still fails
 * without it.
 */
static bool settle_aot(OjbJitSearch *jit, Census *census)
{
    g_auto(OjbJitSample) seen = {0};

    if (census->aot && !try_mode(jit, OJB_MODE_NO_AOT, &seen))
        return false;
    const bool needed = seen.cleared;
    if (census->aot && !seen.failed && !try_mode(jit, OJB_MODE_NEW_CACHE, &seen))
        return false;
    if (jit->setting.mode != OJB_MODE_AS_GIVEN)
        take_census(jit, census);
    jit->setting.aot = census->aot;

    if (census->aot && !needed)
        ojb_jit_remark(jit, "%s, so whether AOT matters is unknown.",
                       jit->setting.mode == OJB_MODE_NO_AOT
                           ? "-Xnoaot did not reach the VM"
                           : "With -Xnoaot the test fails in another way");
    else
        jit->finding->needs_aot = needed ? OJB_YES : OJB_NO;
    return !needed || ojb_jit_announce(jit, "the failure needs AOT code");
}

/* Moves the methods that `wanted` names to the JIT search's list. False if it names none. */
static bool prefer(OjbJitSearch *jit, Census *census, const char *wanted)
{
    bool found = false;

    for (unsigned i = 0; i < census->keys->len; i++) {
        char *key = census->keys->pdata[i];

        if (!ojb_method_is_meant(key, wanted))
            continue;
        found = true;
        if (g_hash_table_remove(census->seen, key))
            g_ptr_array_add(jit->methods, g_strdup(key));
    }
    return found;
}

static bool is_full_name(const char *method)
{
    const char *dot = strchr(method, '.');

    return dot && strchr(dot, '(') && !strchr(dot + 1, '.');
}

static void list_methods(OjbJitSearch *jit, Census *census, const char *hint, unsigned *likely)
{
    g_autoptr(OjbSymptom) symptom = ojb_run_symptom(jit->failed_in);
    const char *crashed = symptom ? symptom->method : NULL;

    /* A compilation that crashes never gets its line in the log. */
    if (crashed && symptom->kind != OJB_SYMPTOM_EXCEPTION && is_full_name(crashed))
        add_method(census, crashed);
    if (hint && ojb_jit_is_crash(jit) && !prefer(jit, census, hint))
        add_method(census, hint);
    if (hint && !prefer(jit, census, hint))
        ojb_runner_warn(jit->runner, "the method '%s' was not compiled in the failing run", hint);
    if (crashed)
        prefer(jit, census, crashed);
    *likely = jit->methods->len;

    for (unsigned i = 0; i < census->keys->len; i++) {
        if (g_hash_table_contains(census->seen, census->keys->pdata[i]))
            g_ptr_array_add(jit->methods, g_strdup(census->keys->pdata[i]));
    }
}

bool ojb_jit_reproduce(OjbJitSearch *jit, const char *hint, unsigned *likely)
{
    g_auto(Census) census = {0};

    if (!reproduce(jit))
        return false;
    if (!take_census(jit, &census))
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The failing run left no log of its compilations, so the options did "
                            "not reach a VM with a JIT. Check the engine, and let the test start "
                            "$OJB_PRODUCT/bin/java, or give its VM %s=\"$OJB_JIT_OPTIONS\".",
                            ojb_dialect_variable(jit->dialect));
    if (!settle_aot(jit, &census) || !ojb_fix_timing(jit) || !ojb_jit_require_frequent(jit))
        return false;
    if (jit->setting.sync || jit->setting.levels)
        take_census(jit, &census);
    list_methods(jit, &census, hint, likely);
    ojb_observer_note(ojb_runner_observer(jit->runner), OJB_NOTE_STEP,
                      "the failing run compiled %u method%s", jit->methods->len,
                      ojb_text_plural(jit->methods->len));
    return true;
}

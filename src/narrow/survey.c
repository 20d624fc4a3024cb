/* The first step: a failing run, and what was compiled in it. */

#include "steps.h"

#include "ojbisect/base/text.h"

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

/* Of the run in lab->failed_in. False if that has no log at all. */
static bool take_census(const OjbLab *lab, Census *census)
{
    census_clear(census);
    *census =
        (Census){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
    return lab->failed_in && ojb_lab_read_vlogs(lab, lab->failed_in, count, census) > 0;
}

static bool reproduce(OjbLab *lab)
{
    g_auto(OjbSeen) seen = {0};
    const unsigned limit = lab->problem.reproduce_runs;

    if (!ojb_lab_sample(lab, "reproduce", &lab->setting, limit ? limit : G_MAXUINT, &seen))
        return false;
    if (seen.cleared)
        return ojb_lab_stop(lab, OJB_STATUS_NOT_REPRODUCED,
                            "The test did not fail in %u run%s with a verbose log. Raise "
                            "search.reproduce_runs, or try the machine on which it was seen.",
                            seen.tally.passes, ojb_text_plural(seen.tally.passes));
    if (!seen.failed && !seen.log)
        return ojb_fail_machine(&lab->error, "the product to narrow cannot be built or run");
    if (!seen.failed)
        return ojb_fail_machine(&lab->error,
                                "the test neither passes nor fails as meant: %s; see '%s'",
                                seen.note ? seen.note : "it was skipped", seen.log);
    ojb_lab_adopt(lab, &lab->setting, &seen);
    lab->whole = lab->problem;
    lab->failure = seen.dir ? ojb_run_symptom(seen.dir) : NULL;
    return true;
}

/* Goes on in that mode if the test still fails in it. */
static bool try_mode(OjbLab *lab, OjbMode mode, OjbSeen *seen)
{
    OjbSetting setting = lab->setting;

    setting.mode = mode;
    if (!ojb_lab_provoke(lab, "aot", &setting, seen))
        return false;
    if (seen->failed)
        ojb_lab_adopt(lab, &setting, seen);
    return true;
}

/* Cached code outlives a run and obeys no option, so it is left out wherever the failure allows. */
static bool settle_aot(OjbLab *lab, Census *census)
{
    g_auto(OjbSeen) seen = {0};

    if (census->aot && !try_mode(lab, OJB_MODE_NO_AOT, &seen))
        return false;
    const bool needed = seen.cleared;
    if (census->aot && !seen.failed && !try_mode(lab, OJB_MODE_NEW_CACHE, &seen))
        return false;
    if (lab->setting.mode != OJB_MODE_AS_GIVEN)
        take_census(lab, census);
    lab->setting.aot = census->aot;

    if (census->aot && !needed)
        ojb_lab_remark(lab, "%s, so whether AOT matters is unknown.",
                       lab->setting.mode == OJB_MODE_NO_AOT
                           ? "-Xnoaot did not reach the VM"
                           : "With -Xnoaot the test fails in another way");
    else
        ojb_lab_set(lab, "needs_aot", json_boolean(needed));
    return !needed || ojb_lab_announce(lab, "the failure needs AOT code");
}

/* Moves the methods that `wanted` names to the lab's list. False if it names none. */
static bool prefer(OjbLab *lab, Census *census, const char *wanted)
{
    bool found = false;

    for (unsigned i = 0; i < census->keys->len; i++) {
        char *key = census->keys->pdata[i];

        if (!ojb_method_is_meant(key, wanted))
            continue;
        found = true;
        if (g_hash_table_remove(census->seen, key))
            g_ptr_array_add(lab->methods, g_strdup(key));
    }
    return found;
}

static bool is_full_name(const char *method)
{
    const char *dot = strchr(method, '.');

    return dot && strchr(dot, '(') && !strchr(dot + 1, '.');
}

static void list_methods(OjbLab *lab, Census *census, const char *hint, unsigned *likely)
{
    g_autoptr(OjbSymptom) symptom = ojb_run_symptom(lab->failed_in);
    const char *crashed = symptom ? symptom->method : NULL;

    /* A compilation that crashes never gets its line in the log. */
    if (crashed && symptom->kind != OJB_SYMPTOM_EXCEPTION && is_full_name(crashed))
        add_method(census, crashed);
    if (hint && ojb_lab_is_crash(lab) && !prefer(lab, census, hint))
        add_method(census, hint);
    if (hint && !prefer(lab, census, hint))
        ojb_probe_warn(lab->probe, "the method '%s' was not compiled in the failing run", hint);
    if (crashed)
        prefer(lab, census, crashed);
    *likely = lab->methods->len;

    for (unsigned i = 0; i < census->keys->len; i++) {
        if (g_hash_table_contains(census->seen, census->keys->pdata[i]))
            g_ptr_array_add(lab->methods, g_strdup(census->keys->pdata[i]));
    }
}

bool ojb_survey(OjbLab *lab, const char *hint, unsigned *likely)
{
    g_auto(Census) census = {0};

    if (!reproduce(lab))
        return false;
    if (!take_census(lab, &census))
        return ojb_lab_stop(lab, OJB_STATUS_INCONCLUSIVE,
                            "The failing run left no log of its compilations, so the options did "
                            "not reach a VM with a JIT. Check the engine, and let the test pass "
                            "$OJB_JIT_OPTIONS on to its VM, as in %s=\"$OJB_JIT_OPTIONS\".",
                            ojb_dialect_variable(lab->dialect));
    if (!settle_aot(lab, &census))
        return false;
    list_methods(lab, &census, hint, likely);
    ojb_observer_note(ojb_probe_observer(lab->probe), OJB_NOTE_STEP,
                      "the failing run compiled %u method%s", lab->methods->len,
                      ojb_text_plural(lab->methods->len));
    return true;
}

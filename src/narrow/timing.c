/*
 * Makes the failure independent of timing. Whether a compilation ends in time, and which method
 * gets hot, both depend on what else is compiled. So a search that excludes methods could lose the
 * failure.
 */

#include "steps.h"

/* Each takes a subset, and all of them must fit into one variable. */
#define MAX_FIXED_LEVELS 200

typedef struct {
    GHashTable *compiled; /* keys */
    GArray *levels;
    bool async;
} Timing;

static void clear_level(void *compilation)
{
    g_free(((OjbCompilation *)compilation)->method);
}

static void note_compilation(OjbCompilation *compilation, void *data)
{
    Timing *timing = data;

    timing->async |= compilation->async;
    /* A loop in progress may be compiled at hot although its method never gets that level. */
    if (compilation->dlt)
        return;
    const bool is_first =
        g_hash_table_add(timing->compiled, ojb_method_key(compilation->method, false));
    /* The VM chooses a level from hot up by sampling, and the lower ones by counting calls. */
    if (compilation->level < OJB_LEVEL_HOT || (is_first && !compilation->async))
        return;
    g_autofree char *key = ojb_method_key(compilation->method, true);
    for (unsigned i = 0; i < timing->levels->len; i++) {
        OjbCompilation *fixed = &g_array_index(timing->levels, OjbCompilation, i);

        if (strcmp(fixed->method, key) == 0) {
            fixed->level = compilation->level;
            return;
        }
    }
    if (timing->levels->len < MAX_FIXED_LEVELS) {
        const OjbCompilation fixed = {g_steal_pointer(&key), compilation->level};

        g_array_append_val(timing->levels, fixed);
    }
}

/* Adopts the setting if it fails about as soon as the test did before. */
static bool try_fixing(OjbJitSearch *jit, bool sync, const GArray *levels, bool *adopted)
{
    OjbJitOptions setting = jit->setting;
    g_auto(OjbJitSample) seen = {0};

    setting.sync = sync;
    setting.levels = levels;
    if (!ojb_jit_sample(jit, "timing", &setting, ojb_jit_brief_patience(jit), &seen))
        return ojb_jit_forgive(jit);
    *adopted = seen.failed;
    if (!seen.failed)
        return true;

    /* The rate that was known is that of another setting, and often a far lower one. */
    jit->problem.known_bad = (OjbTally){0};
    jit->problem.rate_hint = 0;
    ojb_jit_adopt(jit, &setting, &seen);
    jit->whole = jit->problem;
    ojb_observer_note(ojb_runner_observer(jit->runner), OJB_NOTE_STEP,
                      "it also fails with %s%s%s, so the search goes on that way",
                      sync ? "synchronous compilation" : "", sync && levels ? " and " : "",
                      levels ? "the hot methods at fixed levels" : "");
    return true;
}

bool ojb_fix_timing(OjbJitSearch *jit)
{
    g_autoptr(GHashTable) compiled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool adopted = false;

    jit->levels = g_array_new(FALSE, FALSE, sizeof(OjbCompilation));
    g_array_set_clear_func(jit->levels, clear_level);
    Timing timing = {compiled, jit->levels};
    ojb_jit_read_vlogs(jit, jit->failed_in, note_compilation, &timing);

    const GArray *levels = jit->levels->len > 0 ? jit->levels : NULL;
    if (timing.async && levels && !try_fixing(jit, true, levels, &adopted))
        return false;
    if (!adopted && timing.async && !try_fixing(jit, true, NULL, &adopted))
        return false;
    return adopted || !levels || try_fixing(jit, false, levels, &adopted);
}

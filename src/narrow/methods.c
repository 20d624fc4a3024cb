/*
 * Which methods must be compiled?
 *
 * By inclusion: find the shortest prefix of the list that fails, keep its last method, and look
 * among those before it until what is kept fails alone. If the failure fades as methods go, that
 * would keep many that only make up the numbers. A kept method that the whole test can do without
 * gives this away, and the search starts again by exclusion, which compiles all that it can.
 */

#include "steps.h"

#include "ojbisect/base/text.h"

#define NOT_JIT_PRIOR 0.1
/* If the compiler crashes although nothing is to be compiled, our options have not reached it. */
#define CRASH_PRIOR 0.001
#define MAX_CULPRITS 8
/* Each round clears the share of the methods that the failure can do without at once. */
#define MAX_EXCLUSION_ROUNDS 40

typedef struct {
    OjbJitSearch *jit;
    unsigned likely;
    unsigned bound;     /* any method that is needed comes before this one */
    OjbJitOptions open; /* compiles everything */
} Hunt;

static bool sweep_methods(const Hunt *hunt, const OjbJitOptions *setting, OjbSweep sweep,
                          OjbBoundary *boundary)
{
    g_autofree double *weights = g_new(double, sweep.length);

    /* The methods that were named are together twice as likely as the rest. */
    for (unsigned i = 0; i < sweep.length; i++)
        weights[i] = i < hunt->likely ? 2.0 * sweep.length / hunt->likely : 1;
    sweep.axis = OJB_AXIS_METHODS;
    sweep.weights = weights;
    return ojb_jit_sweep(hunt->jit, setting, &sweep, boundary);
}

/* Whether the whole test passes when only this method is not compiled. */
static bool is_needed(const Hunt *hunt, unsigned method, bool *needed)
{
    OjbJitSearch *jit = hunt->jit;
    g_auto(OjbJitSample) seen = {0};
    OjbJitOptions setting = hunt->open;

    setting.from = method;
    setting.to = method + 1;
    if (!ojb_jit_sample(jit, "without", &setting, ojb_jit_patience_with_all(jit), &seen))
        return false;
    *needed = seen.cleared;
    if (seen.failed) {
        jit->whole.known_bad.passes += seen.tally.passes;
        jit->whole.known_bad.failures += seen.tally.failures;
    }
    return true;
}

/* Lets lambdas match whatever their number. False if that changes nothing. */
static bool loosen(Hunt *hunt)
{
    GPtrArray *methods = hunt->jit->methods;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const unsigned likely = hunt->likely;
    unsigned kept = 0;
    bool changed = false;

    for (unsigned i = 0; i < methods->len; i++) {
        g_autofree char *old = g_steal_pointer(&methods->pdata[i]);
        g_autofree char *key = ojb_method_key(old, true);

        changed |= strcmp(key, old) != 0;
        if (g_hash_table_contains(seen, key)) {
            hunt->likely -= i < likely;
            continue;
        }
        g_hash_table_add(seen, key);
        methods->pdata[kept++] = g_steal_pointer(&key);
    }
    g_ptr_array_set_size(methods, (int)kept);
    hunt->bound = kept;
    return changed;
}

static bool is_numbered(const char *key)
{
    g_autofree char *loose = ojb_method_key(key, true);

    return strcmp(key, loose) != 0;
}

static void note_lambda(OjbCompilation *compilation, void *keys)
{
    g_hash_table_add(keys, ojb_method_key(compilation->method, false));
    g_hash_table_add(keys, ojb_method_key(compilation->method, true));
}

/*
 * A lambda's number may change between runs and yet come back at times, which would look like a
 * rare failure and take thousands of runs. So a second failing run is compared with the first.
 */
static bool settle_lambdas(Hunt *hunt)
{
    OjbJitSearch *jit = hunt->jit;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(OjbJitSample) seen = {0};
    bool numbered = false;
    bool renumbered = false;

    for (unsigned i = 0; !numbered && i < jit->methods->len; i++)
        numbered = is_numbered(jit->methods->pdata[i]);
    if (numbered && !ojb_jit_provoke(jit, "lambdas", &hunt->open, &seen))
        return false;
    if (!seen.failed)
        return true;
    g_autoptr(OjbSymptom) symptom = ojb_run_symptom(seen.dir);
    ojb_jit_read_vlogs(jit, seen.dir, note_lambda, keys);
    if (symptom && symptom->method)
        note_lambda(&(OjbCompilation){.method = symptom->method}, keys);
    for (unsigned i = 0; !renumbered && i < jit->methods->len; i++) {
        g_autofree char *loose = ojb_method_key(jit->methods->pdata[i], true);

        renumbered = !g_hash_table_contains(keys, jit->methods->pdata[i]) &&
                     g_hash_table_contains(keys, loose);
    }
    if (renumbered)
        loosen(hunt);
    return true;
}

/* Checks the culprits from the nth on. */
static bool are_needed(Hunt *hunt, unsigned n, bool *needed)
{
    const GArray *culprits = hunt->jit->culprits;

    for (*needed = true; *needed && n < culprits->len; n++) {
        if (!is_needed(hunt, g_array_index(culprits, unsigned, n), needed))
            return false;
    }
    return true;
}

typedef enum {
    INCLUSION_GOES_ON,
    INCLUSION_FOUND,
    INCLUSION_DOUBTFUL, /* the culprits fail together, but not each of them is needed */
    INCLUSION_FAILED,
} Inclusion;

/* Tries the culprits alone. */
static bool judge_culprits(Hunt *hunt, const OjbJitOptions *alone, Inclusion *state)
{
    OjbJitSearch *jit = hunt->jit;
    const unsigned found = jit->culprits->len;
    g_auto(OjbJitSample) seen = {0};
    bool needed = true;

    if (!ojb_jit_provoke(jit, "alone", alone, &seen) ||
        (found > 1 && !are_needed(hunt, found == 2 ? 0 : found - 1, &needed)))
        return false;
    if (seen.failed) {
        ojb_jit_adopt(jit, alone, &seen);
        *state = needed ? INCLUSION_FOUND : INCLUSION_DOUBTFUL;
    } else if (!needed || found == MAX_CULPRITS) {
        *state = INCLUSION_FAILED;
    }
    return true;
}

/* The setting that compiles the culprits and nothing else. */
static OjbJitOptions culprits_alone(const Hunt *hunt)
{
    OjbJitOptions alone = hunt->open;

    alone.to = hunt->jit->methods->len;
    alone.kept = hunt->jit->culprits;
    alone.closed = true;
    return alone;
}

/* A compiler that crashes has named the method, so there is nothing to search if it fails alone. */
static bool try_crashed_method(const Hunt *hunt, Inclusion *state)
{
    OjbJitSearch *jit = hunt->jit;
    const OjbJitOptions alone = culprits_alone(hunt);
    g_auto(OjbJitSample) seen = {0};

    for (unsigned i = 0; i < hunt->likely && jit->culprits->len == 0; i++) {
        if (ojb_method_is_meant(jit->methods->pdata[i], jit->failure->method))
            g_array_append_val(jit->culprits, i);
    }
    if (jit->culprits->len > 0 &&
        !ojb_jit_sample(jit, "alone", &alone, 2 * ojb_jit_brief_patience(jit), &seen))
        return false;
    if (seen.failed) {
        ojb_jit_adopt(jit, &alone, &seen);
        *state = INCLUSION_FOUND;
    } else {
        g_array_set_size(jit->culprits, 0);
    }
    return true;
}

static bool include(Hunt *hunt, Inclusion *state)
{
    OjbJitSearch *jit = hunt->jit;
    const OjbJitOptions alone = culprits_alone(hunt);
    const double not_jit_prior = ojb_jit_is_compiler_crash(jit) ? CRASH_PRIOR : NOT_JIT_PRIOR;
    g_auto(OjbSet) set = ojb_set_begin((OjbPoint){{jit->methods->len}}, false);

    for (*state = INCLUSION_GOES_ON; *state == INCLUSION_GOES_ON && ojb_set_is_open(&set);) {
        const unsigned found = set.items->len;
        const OjbSweep sweep = {.length = set.open.at[0],
                                .base_prior = found ? 0.05 : not_jit_prior,
                                .reproduced = found > 0,
                                .set = &set};
        OjbBoundary boundary;

        if (!sweep_methods(hunt, &alone, sweep, &boundary))
            return false;
        if (found == 0)
            hunt->bound = MAX(boundary.first_failure, 1);
        if (found == 0 && set.status == OJB_STATUS_NOT_REPRODUCED && loosen(hunt))
            return include(hunt, state);
        if (set.status != OJB_STATUS_FOUND || set.items->len == found)
            break;
        g_array_append_val(jit->culprits, g_array_index(set.items, unsigned, found));
        if (!judge_culprits(hunt, &alone, state))
            return false;
    }
    jit->confidence *= set.confidence;
    return set.status != OJB_STATUS_NOT_IN_RANGE || ojb_end_without_methods(jit, alone);
}

/* Sets *culprit to a method that is needed although all others are compiled, if there is one. */
static bool exclude(Hunt *hunt, unsigned *culprit)
{
    OjbJitSearch *jit = hunt->jit;
    bool needed = false;

    /* The search by inclusion may already have found the method before it was given up. */
    for (unsigned i = 0; !needed && i < jit->culprits->len; i++) {
        *culprit = g_array_index(jit->culprits, unsigned, i);
        if (!is_needed(hunt, *culprit, &needed))
            return false;
    }
    for (unsigned round = 0; !needed && hunt->bound > 0 && round < MAX_EXCLUSION_ROUNDS; round++) {
        const OjbSweep sweep = {.length = hunt->bound, .base_prior = 0.05, .reproduced = true};
        OjbJitOptions setting = hunt->open;
        OjbBoundary boundary;

        setting.to = hunt->bound;
        jit->problem = jit->whole;
        if (!sweep_methods(hunt, &setting, sweep, &boundary))
            return false;
        if (boundary.position == 0)
            break;
        *culprit = boundary.position - 1;
        if (!is_needed(hunt, *culprit, &needed))
            return false;
        const unsigned bound = boundary.first_failure - (boundary.first_failure == *culprit + 1);
        hunt->bound = bound < hunt->bound ? bound : 0;
    }
    if (!needed)
        *culprit = G_MAXUINT;
    return true;
}

static bool search_by_exclusion(Hunt *hunt, bool have_set, const char *failed_in)
{
    OjbJitSearch *jit = hunt->jit;
    const OjbProblem of_set = jit->problem;
    unsigned culprit;

    ojb_observer_note(ojb_runner_observer(jit->runner), OJB_NOTE_STEP,
                      "the failure gets rarer when fewer methods are compiled, so methods are now "
                      "left out a few at a time");
    if (!exclude(hunt, &culprit))
        return false;
    if (culprit == G_MAXUINT && have_set) {
        jit->problem = of_set;
        ojb_jit_remark(jit, "These methods fail together, but others can take their place.");
        return true;
    }
    if (culprit == G_MAXUINT && ojb_jit_is_crash(jit) && jit->culprits->len == 0)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "The crash needs none of the logged methods. A compilation that "
                            "crashes is never logged: take its method from the dump, and name it "
                            "in full with --method.");
    if (culprit == G_MAXUINT)
        return ojb_jit_stop(jit, OJB_STATUS_INCONCLUSIVE,
                            "No small set of methods fails alone, and no single method is needed. "
                            "That suggests timing or load rather than wrong code. Compare rates "
                            "under different options with 'ojbisect grind'.");

    g_array_append_val(g_array_set_size(jit->culprits, 0), culprit);
    jit->problem = jit->whole;
    jit->confidence = jit->whole.confidence;
    jit->setting = hunt->open;
    g_free(jit->failed_in);
    jit->failed_in = g_strdup(failed_in);
    ojb_jit_remark(jit, "The failure gets rarer when few methods are compiled, so this one was "
                        "found by leaving it out, and all others stay compiled.");
    return true;
}

void ojb_publish_methods(OjbJitSearch *jit)
{
    g_strfreev(jit->finding->methods);
    jit->finding->methods = g_new0(char *, jit->culprits->len + 1);
    for (unsigned i = 0; i < jit->culprits->len; i++)
        jit->finding->methods[i] = g_strdup(ojb_jit_culprit(jit, i));
}

bool ojb_find_methods(OjbJitSearch *jit, unsigned likely)
{
    Hunt hunt = {jit, likely, jit->methods->len, jit->setting};
    g_autofree char *failed_in = g_strdup(jit->failed_in);
    g_autoptr(GString) names = g_string_new(NULL);
    Inclusion state = INCLUSION_FAILED;

    if (ojb_jit_is_compiler_crash(jit) && !try_crashed_method(&hunt, &state))
        return false;
    if (state != INCLUSION_FOUND && (!settle_lambdas(&hunt) || !include(&hunt, &state)))
        return false;
    if (state != INCLUSION_FOUND &&
        !search_by_exclusion(&hunt, state == INCLUSION_DOUBTFUL, failed_in))
        return false;

    ojb_publish_methods(jit);
    jit->finding->faded = jit->setting.closed ? OJB_NO : OJB_YES;
    for (unsigned i = 0; i < jit->culprits->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " and " : "", ojb_jit_culprit(jit, i));
    return ojb_write_reproducer(jit) &&
           ojb_jit_announce(jit, "the failure needs the compiled method%s %s",
                            ojb_text_plural(jit->culprits->len), names->str);
}

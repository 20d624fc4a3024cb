#include "internal.h"

/* The search goes back and forth between a few candidates, which should not be evicted. */
#define PRODUCTS_HELD 3
/* The bad end's build is doubted once its passes have taken as long as so many builds. */
#define BUILDS_TO_WAIT 2
#define PASSES_TO_WAIT 5

void ojb_point_state_free(OjbPointState *state)
{
    ojb_run_spec_clear(&state->spec);
    ojb_product_free(state->product);
    g_free(state->name);
    g_free(state->spec_hash);
    g_free(state->candidate);
    g_free(state->label);
    g_free(state->key);
    g_free(state);
}

/* `timeline` is NULL outside a hunt. */
static char *make_label(const OjbTimeline *timeline, const OjbRunSpec *spec)
{
    if (spec->label || !spec->candidate)
        return g_strdup(spec->label ? spec->label : spec->product);
    return timeline ? ojb_timeline_label(timeline, spec->candidate)
                    : ojb_candidate_label(spec->candidate);
}

/* Adds what the recipe asks of every run. */
static void complete_spec(const OjbRecipe *recipe, OjbRunSpec *spec)
{
    spec->placement.exclusive |= recipe->test.exclusive;
    /* A build beside a measurement would spoil its score. */
    spec->placement.quiet |=
        recipe->test.metric && ojb_executor_for(&recipe->test_executor)->crowds;
}

OjbPointState *ojb_point_state_get(OjbLoop *loop, const OjbPoint *point, GError **error)
{
    const OjbQuestion *question = loop->question;
    g_autofree char *name = ojb_point_text(point);
    OjbPointState *state = g_hash_table_lookup(loop->states, name);

    if (state)
        return state;
    state = g_new0(OjbPointState, 1);
    state->point = *point;
    state->name = g_steal_pointer(&name);
    state->required = question->required && ojb_point_equal(point, question->required);
    if (!question->describe(question->data, point, &state->spec, error) ||
        !ojb_runner_add_sources(loop->runner, &state->spec, error) ||
        (!state->spec.product &&
         !(state->key = ojb_runner_key(loop->runner, &state->spec, error)))) {
        ojb_point_state_free(state);
        return NULL;
    }
    ojb_session_add_settings(loop->runner->session, &state->spec);
    complete_spec(loop->runner->recipe, &state->spec);
    state->candidate = state->spec.candidate ? ojb_candidate_text(state->spec.candidate) : NULL;
    state->label = make_label(loop->runner->session->request->timeline, &state->spec);
    g_hash_table_insert(loop->states, state->name, state);
    return state;
}

static bool is_busy(const OjbLoop *loop, const OjbPointState *state)
{
    for (unsigned i = 0; i < loop->tasks->len; i++) {
        if (((const OjbTask *)loop->tasks->pdata[i])->state == state)
            return true;
    }
    return false;
}

void ojb_point_state_hold(OjbLoop *loop, OjbPointState *state, OjbProduct *product)
{
    GPtrArray *holding = loop->holding;

    /* A product that has been built but not yet run is kept, since it will run next. */
    while (holding->len >= PRODUCTS_HELD) {
        OjbPointState *oldest = NULL;

        for (unsigned i = 0; i < holding->len; i++) {
            OjbPointState *held = holding->pdata[i];

            if (held->used > 0 && !is_busy(loop, held) && (!oldest || held->used < oldest->used))
                oldest = held;
        }
        if (!oldest)
            break;
        g_clear_pointer(&oldest->product, ojb_product_free);
        g_ptr_array_remove(holding, oldest);
    }
    if (!state->product)
        g_ptr_array_add(holding, state);
    ojb_product_free(state->product);
    state->product = product;
    if (product->recipe && state->spec.candidate) {
        ojb_candidate_free(loop->runner->health.built);
        loop->runner->health.built = ojb_candidate_copy(state->spec.candidate);
    }
    state->used = 0;
    state->missed = false;
}

bool ojb_point_state_acquire(OjbLoop *loop, OjbPointState *state, bool *at_hand, GError **error)
{
    OjbProduct *product = NULL;

    if (!state->product && !ojb_runner_product(loop->runner, &state->spec, &product, error))
        return false;
    if (loop->runner->health.rebuilding)
        g_clear_pointer(&product, ojb_product_free);
    if (product && state->key && !ojb_guard_mend(loop->runner, &product, NULL, error)) {
        ojb_product_free(product);
        return false;
    }
    if (product)
        ojb_point_state_hold(loop, state, product);
    *at_hand = state->product || state->spec.product;
    return true;
}

static bool may_be_stale(const OjbLoop *loop, const OjbPointState *state)
{
    const OjbRunner *runner = loop->runner;
    const OjbProduct *product = state->product;

    return state->required && loop->question->skippable && !runner->recipe->test.metric &&
           product && product->recipe && g_strcmp0(product->clean_in, runner->identity) != 0;
}

bool ojb_point_state_review(OjbLoop *loop, OjbPointState *state, const OjbCosts *costs, bool *waits,
                            GError **error)
{
    OjbRunner *runner = loop->runner;

    if (state->is_reviewed || !may_be_stale(loop, state))
        return true;
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, loop->question->name, error);
    if (!records)
        return false;
    const OjbTally tally = ojb_evidence_at(records, &state->point);
    const bool is_due =
        tally.passes * costs->run / costs->runners >= BUILDS_TO_WAIT * costs->build ||
        2 * tally.passes >= runner->recipe->search.reproduce_runs;

    state->is_reviewed = tally.failures > 0;
    if (state->is_reviewed || !is_due || tally.passes < PASSES_TO_WAIT)
        return true;
    *waits = is_busy(loop, state);
    if (*waits)
        return true;
    ojb_observer_note(runner->observer, OJB_NOTE_STEP,
                      "%s has only passed; building it from clean, in case earlier output hides "
                      "the failure",
                      state->label);
    state->is_reviewed = state->spec.clean = true;
    g_clear_pointer(&state->product, ojb_product_free);
    g_ptr_array_remove(loop->holding, state);
    g_clear_pointer(&state->spec_hash, g_free);
    g_free(state->key);
    state->key = ojb_runner_key(runner, &state->spec, error);
    return state->key != NULL;
}

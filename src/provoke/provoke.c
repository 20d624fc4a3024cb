/*
 * First the test runs as reported, which shows what the failure looks like and whether it is
 * steady. Then each round tries the settings on top of those chosen so far, and adds the best.
 */

#include "ojbisect/provoke/provoke.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/provoke/experiments.h"

#include "offers.h"
#include "turns.h"

#define FREQUENT 0.5
/* A setting is given up once most of its runs, and this many, were no evidence. */
#define USELESS_RUNS 3

typedef struct {
    OjbRunner *runner;
    OjbSession *session;
    OjbProvoking *state;
    const OjbProvokeTask *task;
    bool awaits_failure; /* in the first runs */
    OjbArmGoal goal;     /* of the present round */
    OjbArmChoice choice;
} Provoker;

bool ojb_provoke_is_allowed(const OjbRecipe *recipe)
{
    return recipe->search.provoke && !recipe->test.use[0] && !recipe->test.metric &&
           recipe->search.runs == 0 && recipe->search.rate < FREQUENT;
}

bool ojb_provoke_has_settings(const OjbRecipe *recipe)
{
    return recipe->test.settings->len > 0 || recipe->test.harness != OJB_HARNESS_EXIT ||
           recipe->test.subtest;
}

bool ojb_provoke_is_in_force(const OjbSession *session)
{
    return session->result->setting && !session->recipe->test.use[0];
}

static void add_to_table(OjbProvoking *state, const OjbSetting *setting, const OjbSideCount *side)
{
    OjbTriedSetting *row = ojb_provoking_row(state, setting);

    if (ojb_side_runs(side) == 0)
        return;
    if (!row) {
        row = ojb_struct_append(&ojb_tried_setting_type, &state->tried);
        row->seconds = 0;
        for (char **name = setting ? setting->names : NULL; name && *name; name++)
            ojb_member_add_text(&row->settings, *name);
    }
    row->failures += side->tally.failures;
    row->runs += ojb_side_runs(side);
    row->others += side->others + side->errors;
    row->seconds += side->seconds;
}

static OjbTurn first_runs_rule(const OjbSideCount *sides, unsigned count G_GNUC_UNUSED, void *data)
{
    const Provoker *provoker = data;
    const OjbRecipe *recipe = provoker->session->recipe;
    const OjbTally tally = sides[0].tally;
    /* Without settings, a second failure would decide nothing. */
    const bool open =
        ojb_steadiness_is_open(tally) && (recipe->test.settings->len > 0 || tally.failures == 0);

    if (sides[0].untestable || ojb_tally_runs(tally) >= recipe->search.reproduce_runs)
        return (OjbTurn){.done = true};
    return (OjbTurn){
        .done = !open && (tally.failures > 0 || !provoker->awaits_failure),
        .runs = MIN(1 + tally.passes / 2, recipe->search.reproduce_runs - ojb_tally_runs(tally))};
}

static bool describe_base(const Provoker *provoker, OjbRunSpec *spec, GError **error)
{
    const OjbQuestion *question = provoker->task->question;

    return question->describe(question->data, &provoker->task->at, spec, error);
}

static bool describe_first(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *spec,
                           GError **error)
{
    if (!describe_base(data, spec, error))
        return false;
    spec->shows_failure = true;
    return true;
}

/* A hunt's search would make these runs anyway, so they go into its question. */
static bool run_as_reported(Provoker *provoker, OjbSideCount *side, bool *out_of_budget,
                            GError **error)
{
    const OjbProvokeTask *task = provoker->task;
    const OjbQuestion own = {task->question->name, describe_first, .data = provoker,
                             .required = &task->at};
    const OjbTurns turns = {1, side, &task->at, first_runs_rule, provoker, .takes_more_runs = true};

    *side = (OjbSideCount){0};
    return ojb_turns_take(provoker->runner, task->searches ? task->question : &own, &turns,
                          out_of_budget, error);
}

static bool has_name(GStrv names, const OjbSetting *setting)
{
    return g_strv_contains((const char **)names, setting->names[0]);
}

static bool was_tried(const OjbProvoking *state, const OjbSetting *setting)
{
    for (unsigned i = 0; i < state->tried->len; i++) {
        if (has_name(((OjbTriedSetting *)state->tried->pdata[i])->settings, setting))
            return true;
    }
    return false;
}

/* Takes the setting, which may be NULL. With `again`, one that has had its turn gets another. */
static void offer(const Provoker *provoker, const OjbRunSpec *base, OjbSetting *setting, bool again)
{
    const OjbSetting *chosen = provoker->session->result->setting;
    g_autoptr(OjbSetting) owned = setting;
    g_auto(OjbRunSpec) spec = ojb_run_spec_copy(base);

    if (!setting || has_name(provoker->state->dropped, setting) ||
        (chosen && has_name(chosen->names, setting)) ||
        (!again && was_tried(provoker->state, setting)))
        return;
    if (!ojb_recipe_setting(provoker->session->recipe, setting->names[0]))
        g_ptr_array_add(provoker->state->own, ojb_struct_copy(setting));
    ojb_setting_apply(setting, &spec);
    if (ojb_executor_can_run(&provoker->session->recipe->test_executor, &spec, NULL))
        g_ptr_array_add(provoker->state->offers, g_steal_pointer(&owned));
}

/* The hash of the runs under the present setting, which gave the latest failure of all. */
static const char *failing_spec(const OjbRecords *records)
{
    for (unsigned i = records->runs->len; i > 0; i--) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i - 1);

        if (run->outcome == OJB_OUTCOME_FAIL)
            return run->spec;
    }
    return NULL;
}

static bool is_frequent_now(const OjbResult *result)
{
    const OjbTally tally = ojb_provoking_tally(result->provoking, result->setting);

    return result->setting && tally.failures >= FREQUENT * ojb_tally_runs(tally);
}

static bool make_offers(const Provoker *provoker, bool again, GError **error)
{
    const OjbRecipe *recipe = provoker->session->recipe;
    const bool here = ojb_executor_for(&recipe->test_executor)->takes_files;
    g_autoptr(OjbRecords) records = ojb_records_load(provoker->session, NULL, error);
    g_auto(OjbRunSpec) base = {0};

    if (!records || !describe_base(provoker, &base, error))
        return false;
    g_auto(GStrv) env = here ? ojb_runner_environment(provoker->runner, &base, error) : NULL;
    if (here && !env)
        return false;
    g_clear_pointer(&provoker->state->offers, g_ptr_array_unref);
    provoker->state->offers = g_ptr_array_new_with_free_func(ojb_struct_free);
    if (provoker->state->round == 0)
        provoker->state->limit = ojb_offer_limit(provoker->session, records);
    offer(provoker, &base, ojb_offer_part(provoker->session, records, env), again);
    if (!provoker->task->full_length)
        offer(provoker, &base, ojb_offer_short(recipe, records, failing_spec(records)), again);
    /* Once most runs fail, only a shorter test can still help. */
    if (is_frequent_now(provoker->session->result))
        return true;
    for (unsigned i = 0; i < recipe->test.settings->len; i++)
        offer(provoker, &base, ojb_setting_of_recipe(recipe->test.settings->pdata[i]), again);
    return true;
}

/* Leaves the offers of the first round, or none if the failure is steady or did not show. */
static bool begin(Provoker *provoker, bool *out_of_budget, GError **error)
{
    const bool told = ojb_judge_is_told(ojb_runner_judge(provoker->runner));
    OjbProvoking *state = provoker->state;
    OjbSideCount side;

    /* A setting's failures can only be told from others once the failure is known. */
    provoker->awaits_failure = !told || provoker->session->recipe->test.settings->len == 0;
    if (provoker->session->recipe->test.subtest && told)
        provoker->awaits_failure = false;
    if (!run_as_reported(provoker, &side, out_of_budget, error))
        return false;
    if (*out_of_budget)
        return true;
    const bool steady = side.tally.failures > 0 &&
                        (ojb_steadiness_is_open(side.tally) || ojb_failure_is_steady(side.tally));
    const bool unknown = side.tally.failures == 0 && provoker->awaits_failure;
    if (!unknown && (provoker->task->thorough || !steady) && !make_offers(provoker, true, error))
        return false;
    state->ended = !state->offers || state->offers->len == 0;
    if (!state->ended || !provoker->task->searches)
        add_to_table(state, NULL, &side);
    return ojb_session_save(provoker->session, error);
}

static bool describe_arm(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error)
{
    const Provoker *provoker = data;
    const OjbSetting *setting =
        point->at[0] ? provoker->state->offers->pdata[point->at[0] - 1] : NULL;

    if (!describe_base(provoker, spec, error))
        return false;
    /* What a setting brings must not be learned as a symptom of the bad end. */
    spec->under_trial = true;
    if (setting) {
        ojb_setting_apply(setting, spec);
        spec->limit = provoker->state->limit;
        g_free(spec->label);
        spec->label = g_strconcat("with the setting ", setting->names[0], NULL);
    }
    return true;
}

static OjbTurn round_rule(const OjbSideCount *sides, unsigned count, void *data)
{
    Provoker *provoker = data;
    const OjbTriedSetting *before =
        ojb_provoking_row(provoker->state, provoker->session->result->setting);
    const unsigned limit = provoker->session->recipe->search.reproduce_runs;
    g_autofree OjbArm *arms = g_new0(OjbArm, count);
    unsigned runs = 0;

    for (unsigned i = 0; i < count; i++) {
        const OjbSideCount *side = &sides[i];
        const unsigned useless = side->others + side->errors;

        arms[i] = (OjbArm){{side->tally.passes + useless, side->tally.failures},
                           side->seconds,
                           .pending = side->pending};
        arms[i].dropped = i > 0 && (side->untestable || (useless >= USELESS_RUNS &&
                                                         useless > ojb_tally_runs(side->tally)));
        runs += ojb_side_runs(side);
    }
    if (before) {
        ojb_tally_add(&arms[0].tally,
                      (OjbTally){before->runs - before->failures, before->failures});
        arms[0].seconds += before->seconds;
    }
    provoker->choice = ojb_arms_choose(arms, count, provoker->goal);
    return (OjbTurn){provoker->choice.settled || runs >= limit || sides[0].untestable,
                     provoker->choice.next, MIN(provoker->choice.runs, limit - MIN(runs, limit))};
}

static void announce(const Provoker *provoker, const OjbSideCount *side)
{
    g_autofree char *names = g_strjoinv(" and ", provoker->session->result->setting->names);

    ojb_observer_note(ojb_runner_observer(provoker->runner), OJB_NOTE_STEP,
                      "going on with the setting %s, under which %u of %u runs failed", names,
                      side->tally.failures, ojb_side_runs(side));
}

/* The search's question may only hold runs under one setting, even if we are killed midway. */
static bool adopt(const Provoker *provoker, const char *round, OjbSetting *setting, GError **error)
{
    const OjbProvokeTask *task = provoker->task;
    OjbSession *session = provoker->session;
    const char *aside = session->result->setting ? "provoke:earlier" : "provoke:reported";
    g_autofree char *from = g_strdup_printf("%u", provoker->choice.best);
    g_autofree char *to = ojb_point_text(&task->at);

    if (task->searches &&
        !ojb_records_set_aside(session, task->question->name, NULL, "", aside, error))
        return false;
    ojb_struct_free(session->result->setting);
    session->result->setting = ojb_struct_copy(setting);
    return ojb_session_save(session, error) &&
           (!task->searches ||
            ojb_records_move_runs(session, round, from, task->question->name, to, error));
}

static OjbArmGoal goal_of(const Provoker *provoker)
{
    if (provoker->task->thorough)
        return OJB_ARMS_PROVEN;
    if (provoker->task->dear_check && !provoker->session->result->setting)
        return OJB_ARMS_DEAR;
    return provoker->state->round == 0 ? OJB_ARMS_LIKELY : OJB_ARMS_FURTHER;
}

static bool play_round(Provoker *provoker, bool *out_of_budget, GError **error)
{
    OjbProvoking *state = provoker->state;
    const OjbSetting *chosen = provoker->session->result->setting;
    const unsigned count = state->offers->len + 1;
    g_autofree OjbSideCount *sides = g_new0(OjbSideCount, count);
    g_autofree char *name = g_strdup_printf("provoke:%u", state->round + 1);
    const OjbQuestion question = {name, describe_arm, .data = provoker, .skips_early = true};
    const OjbTurns turns = {
        count, sides, NULL, round_rule, provoker, .counts_others = true, .takes_more_runs = true};
    g_autoptr(OjbSetting) winner = NULL;

    provoker->goal = goal_of(provoker);
    if (!ojb_turns_take(provoker->runner, &question, &turns, out_of_budget, error))
        return false;
    if (*out_of_budget)
        return true;
    const OjbArmChoice choice = provoker->choice;
    unsigned runs = 0;
    add_to_table(state, chosen, &sides[0]);
    for (unsigned i = 1; i < count; i++) {
        g_autoptr(OjbSetting) both = ojb_setting_join(chosen, state->offers->pdata[i - 1]);

        add_to_table(state, both, &sides[i]);
        runs += ojb_side_runs(&sides[i]);
        if (i == choice.best)
            winner = g_steal_pointer(&both);
    }
    const OjbTally won = sides[choice.best].tally;
    g_clear_pointer(&state->offers, g_ptr_array_unref);
    state->round++;
    /* The next round would have the same offers, and would try none of them either. */
    state->ended = runs == 0;
    state->combines = winner && choice.sure && won.failures < FREQUENT * ojb_tally_runs(won);
    if (!winner)
        return ojb_session_save(provoker->session, error);
    if (!adopt(provoker, name, winner, error))
        return false;
    announce(provoker, &sides[choice.best]);
    return true;
}

void ojb_provoke_start_from(OjbResult *result, OjbTally reported, double run_seconds)
{
    result->provoking = ojb_struct_new(&ojb_provoking_type);
    add_to_table(result->provoking, NULL,
                 &(OjbSideCount){reported, .seconds = run_seconds * ojb_tally_runs(reported)});
}

bool ojb_provoke(OjbRunner *runner, const OjbProvokeTask *task, bool *out_of_budget, GError **error)
{
    OjbSession *session = ojb_runner_session(runner);

    if (!session->result->provoking)
        session->result->provoking = ojb_struct_new(&ojb_provoking_type);
    OjbProvoking *state = session->result->provoking;
    Provoker provoker = {runner, session, state, task};

    *out_of_budget = false;
    if (!state->ended && state->tried->len == 0 && !begin(&provoker, out_of_budget, error))
        return false;
    while (!state->ended && !*out_of_budget) {
        if (!state->offers) {
            if (!make_offers(&provoker, state->combines, error))
                return false;
            state->ended = state->offers->len == 0;
            if (!ojb_session_save(session, error))
                return false;
        }
        if (!state->ended && !play_round(&provoker, out_of_budget, error))
            return false;
    }
    return true;
}

bool ojb_experiment_provoke(OjbRunner *runner, const OjbRunSpec *build, GError **error)
{
    OjbSession *session = ojb_runner_session(runner);
    const OjbQuestion question = {"provoke:reported", ojb_describe_as_given, .data = (void *)build};
    bool out_of_budget = false;

    if (!ojb_provoke(runner, &(OjbProvokeTask){&question, .thorough = true}, &out_of_budget, error))
        return false;
    const bool failed =
        ojb_provoking_tally(session->result->provoking, session->result->setting).failures > 0;
    ojb_result_set_search(session->result, out_of_budget ? OJB_STATUS_OUT_OF_BUDGET
                                           : failed      ? OJB_STATUS_FOUND
                                                         : OJB_STATUS_NOT_REPRODUCED);
    return ojb_session_save(session, error);
}

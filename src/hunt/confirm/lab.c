#include "lab.h"

#include "../checks.h"
#include "../inside/untestable.h"
#include "mendings.h"
#include "pair.h"
#include "variants.h"
#include "wording.h"

typedef struct {
    OjbHunter *hunter;
    OjbLabWork *work;
    const OjbLine *line; /* of the search under way */
    const char *detail;  /* NULL, or what ends the name of its question */
    GStrv blind_hosts;   /* those on which the last search could not see the failure */
    GError *error;
} Lab;

void ojb_lab_work_clear(OjbLabWork *work)
{
    g_free(work->question);
    g_clear_pointer(&work->candidate, ojb_candidate_free);
    g_free(work->purpose);
}

static bool stop(Lab *lab, OjbLabStop why)
{
    lab->work->stop = why;
    return false;
}

static bool can_build(const Lab *lab)
{
    return (lab->work->stored_only && lab->hunter->session->request->manual) ||
           ojb_recipe_can_build(lab->hunter->recipe);
}

/* Leaves spec->candidate NULL if the variant cannot be had. */
static bool describe_variant(const Lab *lab, const OjbVariant *variant, bool as_searched,
                             OjbRunSpec *spec, GError **error)
{
    const OjbHunter *hunter = lab->hunter;

    if (as_searched && can_build(lab))
        return ojb_hunter_describe(lab->hunter, &variant->point, spec, error);
    if (!can_build(lab)) {
        const bool at_hand =
            ojb_variant_is_plain(variant) &&
            ojb_available_builds_at(hunter->available, hunter->timeline, &variant->point);

        return !at_hand || ojb_hunter_describe(lab->hunter, &variant->point, spec, error);
    }
    return ojb_variant_describe_clean(hunter, variant, spec, error);
}

static bool describe_line(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error)
{
    const Lab *lab = data;
    const OjbVariant variant = ojb_line_variant(lab->line, point);

    if (ojb_line_is_first(lab->line) || !can_build(lab))
        return ojb_hunter_describe(lab->hunter, &variant.point, spec, error);
    if (!describe_variant(lab, &variant, false, spec, error))
        return false;
    spec->clean = spec->placement.quiet = lab->line->clean;
    return spec->candidate || ojb_fail_machine(error, "a skipped candidate was chosen");
}

static char *question_of(const OjbTimeline *timeline, const OjbLine *line, const char *detail)
{
    GString *name = g_string_new(line->clean ? OJB_CLEAN_QUESTION : OJB_COMMIT_QUESTION);
    g_autofree char *origin = ojb_point_text(&line->origin);

    if (ojb_point_depth(&line->origin) > 0)
        g_string_append_printf(name, ":from %s", origin);
    for (unsigned i = 0; i < line->n_removed; i++)
        g_string_append_printf(name, ":without %.10s",
                               ojb_suspect_step(timeline, line->removed[i])->commit);
    return g_string_free(g_string_append(name, detail ? detail : ""), FALSE);
}

static bool ask_person(Lab *lab, const char *question, const OjbPoint *point, OjbRunSpec *spec,
                       unsigned runs)
{
    OjbLabWork *work = lab->work;

    work->question = g_strdup(question);
    work->point = *point;
    work->candidate = g_steal_pointer(&spec->candidate);
    work->clean = spec->clean;
    work->runs = runs;
    return stop(lab, OJB_LAB_LACKS_RUNS);
}

static bool recall_search(Lab *lab, const OjbQuestion *question, OjbSearch *search)
{
    g_autoptr(OjbRecords) records =
        ojb_records_load(lab->hunter->session, question->name, &lab->error);
    g_auto(OjbRunSpec) spec = {0};
    OjbTotals totals;

    if (!records || !ojb_records_totals(lab->hunter->session, &totals, &lab->error))
        return false;
    const OjbCosts costs = ojb_evidence_costs(lab->hunter->recipe, &totals);
    ojb_search_set_costs(search, &costs);
    ojb_evidence_feed(records, question->required, search);
    if (ojb_search_status(search) != OJB_STATUS_RUNNING)
        return true;
    const OjbAction action = ojb_search_advise(search);
    if (!describe_line(lab, &action.point, &spec, &lab->error))
        return false;
    lab->work->purpose = g_steal_pointer(&spec.label);
    return ask_person(lab, question->name, &action.point, &spec, action.runs);
}

/* Builds of our own that a trial will compare need no such check. */
static bool check_origins(Lab *lab, OjbSearch *search)
{
    OjbOrigins origins = OJB_ORIGINS_AGREE;

    if (lab->work->confirm && can_build(lab))
        return true;
    if (!ojb_origin_check(lab->hunter, search, &origins, &lab->error))
        return false;
    if (origins == OJB_ORIGINS_AGREE)
        return true;
    return stop(lab, origins == OJB_ORIGINS_DIFFER ? OJB_LAB_OVERRULED : OJB_LAB_STARTS_AGAIN);
}

static void warn_of_doubts(const Lab *lab, OjbSearch *search)
{
    g_auto(GStrv) doubts = ojb_belief_doubts(search, !lab->work->confirm);

    for (char **doubt = doubts; *doubt; doubt++)
        ojb_runner_warn(lab->hunter->runner, "%s", *doubt);
}

static bool run_search(Lab *lab, const OjbQuestion *question, OjbSearch *search)
{
    OjbStatus status = OJB_STATUS_RUNNING;

    if (!ojb_runner_search(lab->hunter->runner, question, search, &status, &lab->error))
        return false;
    if (status == OJB_STATUS_AMBIGUOUS && ojb_line_is_first(lab->line) &&
        !ojb_untestable_resolve(lab->hunter, search, &status, &lab->error))
        return false;
    if (status == OJB_STATUS_RUNNING)
        return stop(lab, OJB_LAB_STARTS_AGAIN);
    if (status == OJB_STATUS_OUT_OF_BUDGET)
        return stop(lab, OJB_LAB_LACKS_RUNS);
    g_strfreev(lab->blind_hosts);
    lab->blind_hosts = ojb_search_blind_hosts(search);
    if (!ojb_line_is_first(lab->line))
        return true;
    if (status == OJB_STATUS_FOUND && !check_origins(lab, search))
        return false;
    warn_of_doubts(lab, search);
    return true;
}

static bool search_line(void *data, const OjbLine *line, OjbSearch *search)
{
    Lab *lab = data;
    OjbHunter *hunter = lab->hunter;
    const bool first = ojb_line_is_first(line);
    const OjbPoint end = ojb_timeline_end(hunter->timeline);
    g_autofree char *name = question_of(hunter->timeline, line, lab->detail);
    const OjbQuestion question = {name, describe_line, .data = lab, .required = first ? &end : NULL,
                                  .skippable = first};

    lab->line = line;
    lab->work->on_timeline =
        line->n_removed == 0 && ojb_point_depth(&line->origin) == 0 && !lab->detail;
    hunter->result->distrusts |= line->clean && !lab->detail;
    if (!ojb_line_skip_unmakeable(hunter, line, search, &lab->error))
        return false;
    if (first || !can_build(lab))
        ojb_belief_offer_products(hunter->available, hunter->timeline, hunter->result->origin, line,
                                  search);
    return lab->work->stored_only ? recall_search(lab, &question, search)
                                  : run_search(lab, &question, search);
}

static bool recall_trial(Lab *lab, const OjbTrialPair *pair, OjbRunSpec sides[2], OjbTrial *trial)
{
    g_autofree char *name = ojb_pair_question(sides);
    unsigned runs = 0;

    if (!ojb_pair_recall(lab->hunter, sides, trial, &lab->error))
        return false;
    const OjbTrialOutcome outcome = ojb_trial_outcome(trial);
    lab->work->contested |= outcome == OJB_TRIAL_REVERSED || outcome == OJB_TRIAL_ALIKE;
    if (outcome != OJB_TRIAL_RUNNING)
        return true;
    if (!lab->work->confirm) {
        ojb_trial_skip(trial, OJB_SIDE_WITH);
        return true;
    }
    const OjbSide side = ojb_trial_advise(trial, &runs);
    lab->work->purpose = ojb_variant_phrase(lab->hunter->timeline, &pair->sides[side], NULL);
    return ask_person(lab, name, &(OjbPoint){{side}}, &sides[side], runs);
}

static bool hold_described(Lab *lab, const OjbTrialPair *pair, OjbRunSpec sides[2], OjbTrial *trial)
{
    for (OjbSide side = 0; side < 2; side++) {
        if (!describe_variant(lab, &pair->sides[side], pair->as_searched[side], &sides[side],
                              &lab->error))
            return false;
        if (!sides[side].candidate)
            ojb_trial_skip(trial, side);
    }
    if (ojb_trial_outcome(trial) != OJB_TRIAL_RUNNING)
        return true;
    if (lab->work->stored_only)
        return recall_trial(lab, pair, sides, trial);
    if (!ojb_pair_run(lab->hunter, sides, lab->blind_hosts, trial, &lab->error))
        return false;
    return ojb_trial_outcome(trial) != OJB_TRIAL_RUNNING || stop(lab, OJB_LAB_LACKS_RUNS);
}

static bool hold_trial(void *data, const OjbTrialPair *pair, OjbTrial *trial)
{
    Lab *lab = data;
    OjbRunSpec sides[2] = {0};

    if (!lab->work->stored_only && !ojb_hunter_can_test(lab->hunter)) {
        ojb_trial_skip(trial, OJB_SIDE_WITH);
        return true;
    }
    const bool held = hold_described(lab, pair, sides, trial);
    ojb_run_spec_clear(&sides[0]);
    ojb_run_spec_clear(&sides[1]);
    return held;
}

static bool find_mendings(void *data, const OjbCause *cause, OjbMendings *mendings)
{
    Lab *lab = data;

    return ojb_mendings_find(lab->hunter, cause, mendings, &lab->error);
}

static void tell(void *data, const OjbInquiryEvent *event)
{
    const Lab *lab = data;

    ojb_wording_tell(lab->hunter, event, lab->work->stored_only);
}

/* The random order depends only on the range, so that a resumed trial goes on where it was. */
static guint32 seed_of(const OjbTimeline *timeline)
{
    g_autofree char *end = ojb_candidate_text(timeline->end);

    return g_str_hash(end);
}

/* The problem points into the chains, and those into the weights that are returned. */
static double *pose(const Lab *lab, OjbChain *chains, OjbProblem *problem)
{
    const OjbHunter *hunter = lab->hunter;
    const OjbTimeline *timeline = hunter->timeline;
    const bool by_hand = lab->work->stored_only && hunter->session->request->manual;
    double *weights = g_new(double, timeline->length + 1);

    for (unsigned i = 0, used = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        chains[i] = (OjbChain){weights + used, chain->length, chain->needs_build};
        for (unsigned k = 0; k < chain->length; k++)
            weights[used++] = chain->steps[k].weight;
    }
    *problem =
        ojb_belief_first_problem(hunter->recipe, hunter->hunt->symptom != NULL, can_build(lab));
    problem->chains = chains;
    problem->n_chains = timeline->n_chains;
    problem->timeline = timeline->order;
    /* With a person, or with prebuilt products alone, the trial waits until the search is sure. */
    problem->nominates = !by_hand && can_build(lab) && problem->fixed_runs == 0;
    return weights;
}

static OjbLab methods_of(Lab *lab)
{
    lab->work->stop = OJB_LAB_ENDED;
    return (OjbLab){.search = search_line,
                    .trial = hold_trial,
                    .mendings = find_mendings,
                    .tell = tell,
                    .data = lab,
                    .seed = seed_of(lab->hunter->timeline) + lab->hunter->session->id,
                    .published_only = !can_build(lab) || !ojb_variants_can_be_built(lab->hunter)};
}

static bool leave(Lab *lab, GError **error)
{
    g_strfreev(lab->blind_hosts);
    if (!lab->error)
        return true;
    g_propagate_error(error, lab->error);
    return false;
}

bool ojb_lab_inquire(OjbHunter *hunter, OjbLabWork *work, GError **error)
{
    Lab lab = {hunter, work};
    const OjbLab methods = methods_of(&lab);
    OjbChain chains[OJB_MAX_CHAINS];
    OjbProblem problem;
    double *weights = pose(&lab, chains, &problem);

    ojb_causes_find(&problem, &methods, work->confirm, &work->found);
    g_free(weights);
    return leave(&lab, error);
}

bool ojb_lab_nominate(OjbHunter *hunter, const OjbLine *line, const char *detail, OjbLabWork *work,
                      OjbCause *nominee, OjbStatus *status, GError **error)
{
    Lab lab = {hunter, work, .detail = detail};
    const OjbLab methods = methods_of(&lab);
    OjbChain chains[OJB_MAX_CHAINS];
    OjbProblem problem;
    double *weights = pose(&lab, chains, &problem);

    *status = ojb_causes_nominate(&problem, &methods, line, nominee);
    g_free(weights);
    return leave(&lab, error);
}

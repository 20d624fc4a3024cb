/* What to do next, and how to see it again, with the commands to type. */

#include "commands.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/search/stats.h"

typedef struct {
    OjbDoc *doc;
    const OjbSummary *summary;
    GArray *list;
} Adviser;

static void advise(Adviser *adviser, const char *why, const char *command)
{
    const OjbAdvice advice = {why, command};

    g_array_append_val(adviser->list, advice);
}

/* A command on this session. It is left out for readers who have no access to this machine. */
static void advise_session(Adviser *adviser, const char *why, const char *verb, const char *options)
{
    if (ojb_doc_is_local(adviser->doc))
        advise(adviser, why,
               ojb_doc_format(adviser->doc, "ojbisect %s %u%s%s", verb,
                              adviser->summary->session->id, options,
                              ojb_command_state(adviser->doc, adviser->summary)));
}

static bool has_history_before(const OjbCommitChain *chain, unsigned position)
{
    return position > 0 || !chain->starts_at_root;
}

/* A hunt between two points; or, without `low`, through the history that leads up to `high`. */
static const char *hunt_command(const Adviser *adviser, const OjbPoint *low, const OjbPoint *high)
{
    const OjbTimeline *timeline = adviser->summary->timeline;
    g_autoptr(GString) start = g_string_new(
        adviser->summary->manual && !adviser->summary->runs ? "ojbisect start" : "ojbisect");

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        g_string_append_printf(start, " --%s ", chain->component);
        if (low)
            g_string_append(start, ojb_phrase_range(adviser->doc, timeline, i,
                                                    MIN(low->at[i], high->at[i]), high->at[i]));
        else
            g_string_append_printf(start, "%s%.10s",
                                   has_history_before(chain, high->at[i]) ? ".." : "",
                                   ojb_chain_head(chain, high->at[i]));
    }
    for (unsigned i = 0; low && i < timeline->end->count; i++) {
        const OjbPin *pin = &timeline->end->pins[i];

        if (ojb_summary_line_of(adviser->summary, pin->component) < 0)
            g_string_append_printf(start, " --%s %.10s", pin->component, pin->commit);
    }
    g_string_append(start, timeline->find_fix ? " --find-fix" : "");
    return ojb_command_like(adviser->doc, adviser->summary, start->str, true);
}

static const char *whole_hunt_command(const Adviser *adviser)
{
    const OjbTimeline *timeline = adviser->summary->timeline;
    const OjbPoint end = ojb_timeline_end(timeline);
    g_autoptr(GString) command = g_string_new(hunt_command(adviser, &(OjbPoint){0}, &end));

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        for (char **good = chain->also_good; good && *good; good++)
            g_string_append_printf(command, " --%s '^%.10s'", chain->component, *good);
    }
    return ojb_doc_format(adviser->doc, "%s%s", command->str,
                          ojb_command_limits(adviser->doc, adviser->summary));
}

static const char *grind_command(const Adviser *adviser, const OjbPoint *point, unsigned runs)
{
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(adviser->summary->timeline, point);
    g_autoptr(GString) start = g_string_new("ojbisect grind --at ");

    for (unsigned i = 0; i < candidate->count; i++)
        g_string_append_printf(start, "%s%s=%.10s", i ? "," : "", candidate->pins[i].component,
                               candidate->pins[i].commit);
    g_string_append_printf(start, " --runs %u", runs);
    return ojb_command_like(adviser->doc, adviser->summary, start->str, false);
}

static bool any_untestable(const OjbSummary *summary)
{
    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if (ojb_tested_is_broken(tested) || tested->skipped)
            return true;
    }
    return false;
}

static bool any_other_failure(const OjbSummary *summary)
{
    for (unsigned i = 0; i < summary->symptoms->len; i++) {
        if (g_array_index(summary->symptoms, OjbSymptomCount, i).outcome == OJB_OUTCOME_OTHER)
            return true;
    }
    return false;
}

/* " --budget TIME", as much as it was given before. */
static const char *more_budget(const Adviser *adviser)
{
    const double budget = adviser->summary->session->recipe->search.budget;

    return ojb_doc_format(adviser->doc, " --budget %s",
                          budget >= 1 ? ojb_phrase_duration(adviser->doc, budget) : "1m");
}

static const char *budget_if_spent(const Adviser *adviser)
{
    const OjbSession *session = adviser->summary->session;
    const double budget = session->recipe->search.budget;

    return budget > 0 && session->spent - session->budget_from >= budget ? more_budget(adviser)
                                                                         : "";
}

/* Whether the next step is a person's. It is if the last result was entered by hand, unless
 * prebuilt products still have to be compared with our own builds. */
static bool is_with_a_person(const OjbSummary *summary)
{
    const GArray *events = summary->events;
    const OjbEvent *last = events->len ? &g_array_index(events, OjbEvent, events->len - 1) : NULL;

    if (summary->result->unsettled && summary->shortlist == 1)
        return false;
    return last && !last->build ? last->entry != NULL : summary->manual;
}

/* The JIT search cannot follow a score, and needs the files that the runs leave. */
static bool can_narrow(const OjbSummary *summary)
{
    const OjbRecipe *recipe = summary->session->recipe;

    /* A test in the tree of some other project has nothing to do with a JIT. */
    if (recipe->test.in_tree && !ojb_recipe_component(recipe, "openj9") &&
        !ojb_recipe_component(recipe, "omr"))
        return false;
    return !recipe->test.metric && ojb_executor_for(&recipe->test_executor)->takes_files;
}

static void after_found(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;
    const OjbRecipe *recipe = summary->session->recipe;
    const OjbHandoffResult *handoff = summary->result->handoff;
    const bool can_go_on = summary->stages_left && !summary->busy;
    const bool tried = summary->culprit->notes[OJB_STAGE_CONFIRM] != NULL;

    if (can_go_on && !tried && is_with_a_person(summary) &&
        summary->session->request->until >= OJB_STAGE_CONFIRM)
        advise_session(adviser, "Get the build that confirms it:", "next", "");
    else if (can_go_on && summary->manual && is_with_a_person(summary) &&
             summary->session->request->until >= OJB_STAGE_INSIDE &&
             !ojb_result_stage_is_complete(summary->result, OJB_STAGE_INSIDE))
        advise_session(adviser, "Find the exact commit within the merge:", "next", "");
    else if (can_go_on && ojb_recipe_can_build(recipe) && recipe->test.run)
        advise_session(
            adviser,
            tried
                ? "Go on with the later stages, which try a revert and prepare the JIT search:"
                : "Confirm it on clean builds, find the exact commit, and prepare the JIT search:",
            "resume", ojb_doc_format(adviser->doc, " --until handoff%s", budget_if_spent(adviser)));
    if (handoff && !summary->result->narrow && ojb_doc_is_local(adviser->doc) &&
        can_narrow(summary))
        advise(adviser, "If the JIT is involved, search for the method and the optimization:",
               ojb_doc_format(adviser->doc, "ojbisect narrow --manifest %s%s",
                              ojb_command_word(adviser->doc, handoff->manifest),
                              ojb_command_state(adviser->doc, adviser->summary)));
}

static void after_ambiguous(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;
    OjbPoint low;
    OjbPoint high;

    ojb_summary_bounds(summary, &low, &high);
    const char *command = hunt_command(adviser, &low, &high);
    if (any_untestable(summary) && summary->shortlist == 1 && ojb_point_depth(&low) == 0 &&
        !summary->timeline->find_fix)
        advise(adviser,
               "The good end could not be built and tested, so the failure may be older than this "
               "commit. Search the history up to it:",
               hunt_command(adviser, NULL, &high));
    else if (any_untestable(summary))
        advise(adviser,
               "Review these commits together. Or add patches to the recipe that make them build "
               "and run, and hunt among them:",
               command);
    else if (ojb_recipe_can_build(summary->session->recipe))
        advise(adviser, "Review these commits together, or hunt among them:", command);
    else
        advise(adviser,
               "There is no prebuilt build between these commits. To go on, give a build command:",
               ojb_doc_format(adviser->doc, "%s --build COMMAND", command));
}

static void after_not_reproduced(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;
    const OjbPoint end = ojb_timeline_end(summary->timeline);
    const unsigned passes = summary->tally.passes;

    if (any_other_failure(summary))
        advise(adviser,
               "The test failed only in other ways. If one of them is the failure, hunt again "
               "with a --fail-on that matches it.",
               NULL);
    if (passes && summary->tally.failures == 0)
        advise(adviser,
               ojb_doc_format(adviser->doc,
                              "Here it fails in less than %s of runs. Check the platform, host and "
                              "JVM options against the report, and raise search.reproduce_runs if "
                              "it is that rare.",
                              ojb_doc_percent(adviser->doc, ojb_stats_rate(summary->tally).high)),
               NULL);
    advise(adviser, "Run that build more often, here or on another machine:",
           grind_command(adviser, &end, MAX(100, 3 * passes)));
}

static void after_not_in_range(Adviser *adviser)
{
    const OjbTimeline *timeline = adviser->summary->timeline;
    bool can_widen = false;

    for (unsigned i = 0; i < timeline->n_chains; i++)
        can_widen |= has_history_before(&timeline->chains[i], 0);
    if (timeline->find_fix)
        advise(adviser, "The failure is not fixed in this range. Give a later passing end.", NULL);
    else if (!can_widen)
        advise(adviser,
               "The good end is the first commit of all, so the failure has always been there, or "
               "comes from the test or the machine. Run that build here or on another machine:",
               grind_command(adviser, &(OjbPoint){0}, 100));
    else
        advise(adviser,
               "The failure is older than the range, or comes from the test or the machine. Search "
               "the history before it:",
               hunt_command(adviser, NULL, &(OjbPoint){0}));
}

static void after_inconclusive(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;
    const OjbPoint end = ojb_timeline_end(summary->timeline);

    if (summary->result->lapsed)
        advise_session(adviser, "Repair the machine, and then go on:", "resume", "");
    else if (summary->result->metric && summary->result->metric->creeps)
        advise_session(adviser, "See the score of each build that was measured:", "report", "");
    else if (summary->session->recipe->search.runs)
        advise(adviser,
               "The fixed number of runs was too small. Hunt again without --runs and search.runs; "
               "the builds are cached:",
               whole_hunt_command(adviser));
    else
        advise(adviser, "See how steadily one build fails, by symptom and host:",
               grind_command(adviser, &end, 100));
}

static void after_hunt(Adviser *adviser)
{
    switch (adviser->summary->status) {
    case OJB_STATUS_FOUND:
        after_found(adviser);
        break;
    case OJB_STATUS_AMBIGUOUS:
        after_ambiguous(adviser);
        break;
    case OJB_STATUS_NOT_REPRODUCED:
        after_not_reproduced(adviser);
        break;
    case OJB_STATUS_NOT_IN_RANGE:
        after_not_in_range(adviser);
        break;
    default:
        after_inconclusive(adviser);
    }
}

/* A grind of the one build of a session that provoked or isolated. */
static void advise_rerun(Adviser *adviser, const char *why, OjbTally seen)
{
    const OjbSession *session = adviser->summary->session;
    const OjbSessionRequest *request = session->request;
    const char *build = request->candidate
                            ? ojb_doc_keep(adviser->doc, ojb_candidate_text(request->candidate))
                            : request->product;
    const char *start =
        ojb_doc_format(adviser->doc, "ojbisect grind --%s %s --runs %u",
                       request->candidate ? "at" : "product", ojb_command_word(adviser->doc, build),
                       ojb_stats_runs_to_clear(seen, session->recipe->search.confidence));

    if (request->candidate || ojb_doc_is_local(adviser->doc))
        advise(adviser, why, ojb_command_like(adviser->doc, adviser->summary, start, false));
}

static void after_experiment(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;
    const OjbIsolateResult *isolated = summary->result->isolate;
    const OjbTally provoked =
        ojb_provoking_tally(summary->result->provoking, summary->result->setting);

    if (isolated && isolated->command)
        advise(adviser, "See it fail with the fewest options, in TKG's folder:", isolated->command);
    else if (isolated && isolated->options)
        advise_rerun(adviser, "See it fail with the fewest options:", summary->tally);
    else if (summary->session->kind == OJB_SESSION_PROVOKE && provoked.failures > 0)
        advise_rerun(adviser, "See it fail soonest:", provoked);
}

static void after_other_search(Adviser *adviser)
{
    static const char *const reasons[] = {
        [OJB_STATUS_AMBIGUOUS] = "These files could not be tested separately. The logs say why:",
        [OJB_STATUS_NOT_REPRODUCED] =
            "The failure did not show. Check in the logs that the right test ran:",
        [OJB_STATUS_NOT_IN_RANGE] =
            "It fails without any of the suspects, so the test or the machine may be the cause:",
        [OJB_STATUS_INCONCLUSIVE] = "The runs gave no clear answer; see how they went:",
        [OJB_STATUS_NOT_JIT] =
            "Look at the VM, the class library or the test instead. To list the runs:",
    };
    const char *why = reasons[adviser->summary->status];

    after_experiment(adviser);
    if (why)
        advise_session(adviser, why, "log", "");
}

static void while_running(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;

    if (summary->busy)
        advise_session(adviser, "It is still running. Look again later:", "status", "");
    else if (is_with_a_person(summary))
        advise_session(adviser, "Get the next build to test:", "next", "");
    else
        advise_session(adviser, "Go on from where it stopped:", "resume", budget_if_spent(adviser));
}

static void after_budget(Adviser *adviser)
{
    advise_session(adviser, "Nothing is lost. Give it more time:", "resume", more_budget(adviser));
    if (!ojb_doc_is_local(adviser->doc) && adviser->summary->timeline) {
        OjbPoint low;
        OjbPoint high;

        ojb_summary_bounds(adviser->summary, &low, &high);
        advise(adviser, "Hunt in what is left:", hunt_command(adviser, &low, &high));
    }
}

GArray *ojb_advise(OjbDoc *doc, const OjbSummary *summary)
{
    Adviser adviser = {doc, summary, g_array_new(FALSE, FALSE, sizeof(OjbAdvice))};

    if (summary->status == OJB_STATUS_RUNNING)
        while_running(&adviser);
    else if (summary->status == OJB_STATUS_OUT_OF_BUDGET)
        after_budget(&adviser);
    else if (summary->timeline)
        after_hunt(&adviser);
    else
        after_other_search(&adviser);
    return adviser.list;
}

static void say_steps(OjbDoc *doc, const char *heading, const GArray *list)
{
    if (list->len)
        ojb_doc_heading(doc, heading);
    for (unsigned i = 0; i < list->len; i++) {
        const OjbAdvice *advice = &g_array_index(list, OjbAdvice, i);

        ojb_doc_row(doc, OJB_BLOCK_STEPS);
        ojb_doc_add(doc, OJB_SPAN_TEXT, advice->why);
        ojb_doc_put(doc, OJB_SPAN_COMMAND, advice->command);
    }
}

static void advise_jit_command(Adviser *adviser)
{
    const OjbNarrowResult *narrow = adviser->summary->result->narrow;

    if (narrow && narrow->reproduce)
        advise(adviser, "See it fail with the least compilation:", narrow->reproduce);
}

static void advise_grind(Adviser *adviser)
{
    const OjbSummary *summary = adviser->summary;

    if (summary->after && summary->after->tally.failures) {
        const unsigned runs = ojb_stats_runs_to_clear(summary->after->tally,
                                                      summary->session->recipe->search.confidence);
        advise(adviser, summary->result->metric ? "Measure its score:" : "See it fail:",
               grind_command(adviser, &summary->after->point, runs));
    }
}

void ojb_section_next(OjbDoc *doc, const OjbSummary *summary, bool brief)
{
    g_autoptr(GArray) list = ojb_advise(doc, summary);
    Adviser adviser = {doc, summary, list};

    if (brief && summary->result->setting)
        advise_grind(&adviser);
    if (brief)
        advise_jit_command(&adviser);
    if (brief && (summary->status == OJB_STATUS_FOUND || summary->status == OJB_STATUS_AMBIGUOUS))
        advise_session(&adviser, "Write it up for the issue:", "report", " --format markdown");
    say_steps(doc, "Next", list);
}

void ojb_section_reproduce(OjbDoc *doc, const OjbSummary *summary)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(OjbAdvice));
    Adviser adviser = {doc, summary, list};

    advise_grind(&adviser);
    advise_jit_command(&adviser);
    if (summary->timeline)
        advise(&adviser, "Repeat the hunt:", whole_hunt_command(&adviser));
    say_steps(doc, "Reproduce", list);
}

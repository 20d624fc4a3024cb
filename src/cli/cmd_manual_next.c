#include "cmd_manual.h"

#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/render/render.h"

#define MOST_AT_ONCE 16

static const OjbOption next_options[] = {
    {"build", NULL, "also build it, with the recipe's command"},
    {"no-checkout", NULL, "only name it, as when Jenkins does the building"},
    {"count", "N", "name up to N candidates to test at the same time, and check none out"},
    {"machines", "N", "spread each Grinder over N machines (default: about two hours each)"},
    {NULL},
};

static json_t *task_to_json(const OjbSummary *summary, const OjbManualStep *task)
{
    return json_pack("{so sI so sb so so so?}", "candidate", ojb_candidate_to_json(task->candidate),
                     "advised_runs", (json_int_t)task->runs, "purpose",
                     ojb_json_text(task->purpose), "clean", task->clean, "workspace",
                     ojb_json_text(task->workspace), "product", ojb_json_text(task->product),
                     "parameters", ojb_manual_parameters(summary->session, task));
}

/* The members of the first task also stand at the top. */
static void print_json(const OjbSummary *summary, const GArray *tasks)
{
    g_autoptr(json_t) result = ojb_render_json(summary);
    json_t *all = json_array();

    for (unsigned i = 0; i < tasks->len; i++)
        json_array_append_new(all, task_to_json(summary, &g_array_index(tasks, OjbManualStep, i)));
    json_object_set_new(result, "candidate", json_null());
    json_object_update(result, json_array_get(all, 0));
    json_object_set_new(result, "offers", all);
    ojb_print_json(result);
}

static void add_parameters(OjbDoc *doc, const char *heading, const json_t *parameters)
{
    const char *name = NULL;
    const json_t *value = NULL;

    if (parameters)
        ojb_doc_heading(doc, heading);
    json_object_foreach((json_t *)parameters, name, value) {
        ojb_doc_row(doc, OJB_BLOCK_LINES);
        ojb_doc_text(doc, "%s=%s", name, json_string_value(value));
    }
}

static void add_candidate(OjbDoc *doc, const OjbSummary *summary, const OjbManualStep *task)
{
    for (unsigned i = 0; i < task->candidate->count; i++) {
        const OjbPin *pin = &task->candidate->pins[i];

        ojb_doc_fact(doc, pin->component);
        ojb_doc_text(doc, "%s%s", pin->commit,
                     ojb_summary_line_of(summary, pin->component) < 0 ? "  (held still)" : "");
    }
    ojb_say_fact(doc, "It is", OJB_SPAN_TEXT, task->purpose);
    if (task->clean && !task->product)
        ojb_say_fact(doc, "Build", OJB_SPAN_TEXT, "from clean, with no output of earlier builds");
    ojb_say_fact(doc, "Workspace", OJB_SPAN_PATH, task->workspace);
    ojb_say_fact(doc, "Product", OJB_SPAN_PATH, task->product);
}

/* The options that lead the next command to the same session. */
static char *session_options(const OjbCli *cli, const OjbSummary *summary)
{
    g_autofree char *state = summary->state ? ojb_text_shell_word(summary->state) : NULL;
    GString *options = g_string_new(NULL);

    if (cli->words->len || ojb_cli_value(cli, "session"))
        g_string_append_printf(options, " --session %u", summary->session->id);
    if (state)
        g_string_append_printf(options, " --state %s", state);
    return g_string_free(options, FALSE);
}

/* The option that names a candidate by its moving components. */
static char *at_option(const OjbSummary *summary, const OjbManualStep *task)
{
    GString *option = g_string_new(" --at ");

    for (unsigned i = 0; i < summary->timeline->n_chains; i++) {
        const char *name = summary->timeline->chains[i].component;

        g_string_append_printf(option, "%s%s=%.12s", i ? "," : "", name,
                               ojb_candidate_get(task->candidate, name));
    }
    return g_string_free(option, FALSE);
}

static void add_forms(OjbDoc *doc, const OjbSummary *summary, const OjbManualStep *task)
{
    g_autoptr(json_t) parameters = ojb_manual_parameters(summary->session, task);

    add_parameters(doc,
                   task->urls ? "Build pipeline, only if the archive below has expired"
                              : "Build pipeline",
                   json_object_get(parameters, "build"));
    add_parameters(doc,
                   task->urls ? "Grinder"
                              : "Grinder, with the URLs of that build's two archives. OPENJ9_SHA "
                                "picks only the test sources, not the JDK",
                   json_object_get(parameters, "grinder"));
    if (!parameters || ojb_summary_line_of(summary, "aqa-tests") < 0)
        return;
    ojb_doc_row(doc, OJB_BLOCK_WARNINGS);
    ojb_doc_text(doc,
                 "The Grinder takes no commit of aqa-tests. Push %.12s to a branch of your fork, "
                 "and name that in ADOPTOPENJDK_REPO and ADOPTOPENJDK_BRANCH.",
                 ojb_candidate_get(task->candidate, "aqa-tests"));
}

static void print_tasks(const OjbCli *cli, const OjbSummary *summary, const GArray *tasks)
{
    static const char *const answers[] = {"record --failures K --runs N", "record --log FILE|URL",
                                          "good|bad|skip"};
    g_autofree char *options = session_options(cli, summary);
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    for (unsigned i = 0; i < tasks->len; i++) {
        const OjbManualStep *task = &g_array_index(tasks, OjbManualStep, i);
        const char *at = tasks->len > 1 ? ojb_doc_keep(doc, at_option(summary, task)) : "";
        const char *which = tasks->len > 1
                                ? ojb_doc_format(doc, "candidate %u of %u", i + 1, tasks->len)
                                : "this candidate";
        const char *why = task->question && summary->culprit
                              ? (summary->culprit->confirmed ? "to find the exact commit"
                                                             : "to confirm the culprit")
                              : ojb_doc_format(doc, "%u of %u commits are still suspected",
                                               summary->shortlist, summary->timeline->length);

        ojb_doc_heading(doc, ojb_doc_format(doc, "Test %s, in up to %s (%s)", which,
                                            ojb_doc_count(doc, task->runs, "run"), why));
        add_candidate(doc, summary, task);
        add_forms(doc, summary, task);
        ojb_doc_heading(doc, "Then say how it went, with one of");
        for (size_t j = 0; j < G_N_ELEMENTS(answers); j++) {
            ojb_doc_row(doc, OJB_BLOCK_LINES);
            ojb_doc_text(doc, "ojbisect %s%s%s", answers[j], at, options);
        }
    }
    ojb_print_doc(doc);
}

static GArray *prepare_one(OjbCli *cli, const OjbHunt *hunt, GError **error)
{
    const OjbPreparation preparation =
        (ojb_cli_value(cli, "build") ? OJB_PREPARE_BUILD : 0) |
        (ojb_cli_value(cli, "no-checkout") ? 0 : OJB_PREPARE_CHECKOUT);
    g_autoptr(GArray) tasks = g_array_new(FALSE, TRUE, sizeof(OjbManualStep));

    g_array_set_clear_func(tasks, (GDestroyNotify)ojb_task_clear);
    g_array_set_size(tasks, 1);
    OjbManualStep *task = &g_array_index(tasks, OjbManualStep, 0);
    if (!ojb_manual_next(hunt, preparation, &cli->observer, task, error))
        return NULL;
    g_array_set_size(tasks, task->candidate != NULL);
    return g_steal_pointer(&tasks);
}

static bool run(OjbCli *cli, GError **error)
{
    g_auto(OjbOpenHunt) current = {0};
    unsigned count = 1;
    unsigned machines = 0;

    if (!ojb_cli_count(cli, "count", 1, MOST_AT_ONCE, &count, error) ||
        !ojb_cli_count(cli, "machines", 1, OJB_GRINDER_MACHINES, &machines, error))
        return false;
    if (count > 1 && ojb_cli_value(cli, "build"))
        return ojb_fail_usage(error, "--build makes one candidate, so it cannot go with --count");
    if (!ojb_open_hunt_init(cli, &current, error))
        return false;
    g_autoptr(GArray) tasks = count > 1 ? ojb_manual_offer(current.hunt, count, error)
                                        : prepare_one(cli, current.hunt, error);
    if (!tasks)
        return false;
    if (tasks->len == 0 && !cli->json)
        return ojb_cli_print_result(cli, current.opened.session, error);
    g_autoptr(OjbSummary) summary = ojb_cli_summary(cli, current.opened.session, error);
    if (!summary)
        return false;
    for (unsigned i = 0; machines && i < tasks->len; i++) {
        OjbManualStep *task = &g_array_index(tasks, OjbManualStep, i);

        task->machines = MIN(machines, task->runs);
    }
    if (cli->json)
        print_json(summary, tasks);
    else
        print_tasks(cli, summary, tasks);
    cli->exit = tasks->len > 0 ? OJB_EXIT_OK : ojb_cli_exit_of(summary->status);
    return true;
}

const OjbCommand ojb_command_next = {
    .name = "next",
    .usage = "[SESSION]",
    .summary = "check out the candidate to test now, and say how often",
    .examples = "ojbisect next\nojbisect next --build\nojbisect next --count 3\n",
    .options = {next_options, ojb_manual_options},
    .max_words = 1,
    .run = run,
};

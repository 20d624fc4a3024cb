#include "cmd_manual.h"

#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/render/render.h"

static const OjbOption next_options[] = {
    {"build", NULL, "also build it, with the recipe's command"},
    {"no-checkout", NULL, "only name it, as when Jenkins does the building"},
    {NULL},
};

static void print_json(const OjbSummary *summary, const OjbManualStep *task)
{
    g_autoptr(json_t) result = ojb_render_json(summary);

    json_object_set_new(result, "candidate",
                        task->candidate ? ojb_candidate_to_json(task->candidate) : json_null());
    if (task->candidate) {
        g_autoptr(json_t) more =
            json_pack("{sI so so so?}", "advised_runs", (json_int_t)task->runs, "workspace",
                      ojb_json_text(task->workspace), "product", ojb_json_text(task->product),
                      "parameters", ojb_manual_parameters(summary->session->recipe, task));
        json_object_update(result, more);
    }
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

static void print_task(const OjbCli *cli, const OjbSummary *summary, const OjbManualStep *task)
{
    g_autoptr(json_t) parameters = ojb_manual_parameters(summary->session->recipe, task);
    g_autofree char *options = session_options(cli, summary);
    static const char *const answers[] = {"record --failures K --runs N", "record --log FILE|URL",
                                          "good|bad|skip"};
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    ojb_doc_heading(
        doc,
        ojb_doc_format(
            doc, "Test this candidate, in up to %s (%u of %u commits are still suspected)",
            ojb_doc_count(doc, task->runs, "run"), summary->shortlist, summary->timeline->length));
    add_candidate(doc, summary, task);
    add_parameters(doc, "Build pipeline", json_object_get(parameters, "build"));
    add_parameters(doc,
                   "Grinder, with the URLs of that build's two archives. OPENJ9_SHA picks only "
                   "the test sources, not the JDK",
                   json_object_get(parameters, "grinder"));
    ojb_doc_heading(doc, "Then say how it went, with one of");
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        ojb_doc_row(doc, OJB_BLOCK_LINES);
        ojb_doc_text(doc, "ojbisect %s%s", answers[i], options);
    }
    ojb_print_doc(doc);
}

static bool run(OjbCli *cli, GError **error)
{
    g_auto(OjbOpenHunt) current = {0};
    g_auto(OjbManualStep) task = {0};
    const OjbPreparation preparation =
        (ojb_cli_value(cli, "build") ? OJB_PREPARE_BUILD : 0) |
        (ojb_cli_value(cli, "no-checkout") ? 0 : OJB_PREPARE_CHECKOUT);

    if (!ojb_open_hunt_init(cli, &current, error) ||
        !ojb_manual_next(current.hunt, preparation, &cli->observer, &task, error))
        return false;
    if (!task.candidate && !cli->json)
        return ojb_cli_print_result(cli, current.opened.session, error);
    g_autoptr(OjbSummary) summary = ojb_cli_summary(cli, current.opened.session, error);
    if (!summary)
        return false;
    if (cli->json)
        print_json(summary, &task);
    else
        print_task(cli, summary, &task);
    cli->exit = task.candidate ? OJB_EXIT_OK : ojb_cli_exit_of(summary->status);
    return true;
}

const OjbCommand ojb_command_next = {
    .name = "next",
    .usage = "[SESSION]",
    .summary = "check out the candidate to test now, and say how often",
    .examples = "ojbisect next\nojbisect next --build\n",
    .options = {next_options, ojb_manual_options},
    .max_words = 1,
    .run = run,
};

/* Which parts of the VM, and which of the test's options, does the failure need? */

#include "ojbisect/provoke/experiments.h"

#include "ojbisect/base/text.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/runner/launch.h"
#include "ojbisect/runner/set.h"

#include "offers.h"
#include "options.h"
#include "turns.h"

/* So many failures tell the rate well enough to say how many passes clear a feature. */
#define FIRST_FAILURES 4
#define NO_OPTION_PRIOR 0.3
#define FIRST_QUESTION "isolate:reported"

typedef struct {
    OjbRunner *runner;
    OjbSession *session;
    OjbIsolateResult *found;
    const OjbRunSpec *build;
    OjbTally known;     /* as reported */
    const char *option; /* that turns off the feature being tested */
    OjbStatus status;
} Isolation;

static void remark(const Isolation *isolation, const char *sentence)
{
    const char *before = isolation->found->note;

    if (before && strstr(before, sentence))
        return;
    g_autofree char *note = before ? g_strjoin(" ", before, sentence, NULL) : g_strdup(sentence);
    ojb_member_set_text(&isolation->found->note, note);
}

/* TKG gives a variation its options itself, unless JVM_OPTIONS takes their place. */
static bool replaces_variation(const OjbRecipe *recipe)
{
    return recipe->test.harness == OJB_HARNESS_TKG && recipe->test.target &&
           ojb_executor_for(&recipe->test_executor)->takes_files;
}

static char *options_in_log(const OjbSession *session, const char *path)
{
    const GPtrArray *hunted = session->result->focus->hunted;
    const char *variation = hunted->len ? ((OjbFailure *)hunted->pdata[0])->variation : NULL;
    g_autofree char *start = g_strconcat("Running test ", variation, " ...", NULL);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size ? g_mapped_file_get_contents(file) : "";
    const char *at = memmem(bytes, size, start, strlen(start));

    return at ? ojb_output_field((OjbOutput){at, size - (size_t)(at - bytes)}, "JVM_OPTIONS:")
              : NULL;
}

/* The recipe's EXTRA_OPTIONS are part of how it runs any test, and stay. */
static bool add_variation_options(const Isolation *isolation, GPtrArray *items, GError **error)
{
    const OjbRecipe *recipe = isolation->session->recipe;
    const char *extra = ojb_pairs_get(recipe->test.env, "EXTRA_OPTIONS");
    g_autoptr(OjbRecords) records = ojb_records_load(isolation->session, FIRST_QUESTION, error);
    g_autofree char *logged = NULL;

    for (unsigned i = 0; records && !logged && i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome == OJB_OUTCOME_FAIL)
            logged = options_in_log(isolation->session, run->log);
    }
    g_autoptr(GString) own = g_string_new(NULL);
    g_autofree char *general = ojb_with_port_variables(recipe, logged ? logged : "");
    g_auto(GStrv) words = NULL;
    g_string_assign(own, general);
    if (extra && *extra)
        g_string_replace(own, extra, "", 0);
    if (g_shell_parse_argv(own->str, NULL, &words, NULL))
        ojb_option_items_add(items, words);
    return records != NULL;
}

static bool list_options(const Isolation *isolation, GError **error)
{
    const OjbRecipe *recipe = isolation->session->recipe;
    g_autoptr(GPtrArray) items = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    if (replaces_variation(recipe) && !add_variation_options(isolation, items, error))
        return false;
    if (!replaces_variation(recipe))
        remark(isolation, "Options that the test gives the VM by itself were not searched.");
    ojb_option_items_add(items, recipe->test.options);
    isolation->found->given = g_strdupv((char **)items->pdata);
    return true;
}

static bool uses(const Isolation *isolation, const char *text)
{
    const char *extra = ojb_pairs_get(isolation->session->recipe->test.env, "EXTRA_OPTIONS");
    g_autofree char *options = g_strjoinv(" ", isolation->found->given);

    return strstr(options, text) || (extra && strstr(extra, text));
}

static void add_feature(const Isolation *isolation, const char *name, const char *option)
{
    OjbFeature *feature = ojb_struct_append(&ojb_feature_type, &isolation->found->features);

    feature->name = g_strdup(name);
    feature->option = g_strdup(option);
}

static bool list_features(const Isolation *isolation, GError **error)
{
    const OjbRecipe *recipe = isolation->session->recipe;
    g_autoptr(OjbProduct) product = NULL;

    if (!ojb_runner_product(isolation->runner, isolation->build, &product, error))
        return false;
    const OjbJdkKind kind = ojb_jdk_kind(product ? product->path : isolation->build->product);
    if (kind == OJB_JDK_NONE && ojb_executor_for(&recipe->test_executor)->takes_files &&
        !(recipe->handoff.engine == OJB_ENGINE_OPENJ9 && strstr(recipe->test.run, "OJB_OPTIONS")))
        return true;
    add_feature(isolation, "JIT", "-Xint");
    if (kind == OJB_JDK_HOTSPOT)
        return true;
    add_feature(isolation, "AOT", "-Xnoaot");
    if (uses(isolation, "-XX:+UseJITServer"))
        add_feature(isolation, "JITServer", "-XX:-UseJITServer");
    add_feature(isolation, "GC policy",
                uses(isolation, "-Xgcpolicy:") && !uses(isolation, "-Xgcpolicy:gencon")
                    ? "-Xgcpolicy:gencon"
                    : "-Xgcpolicy:optthruput");
    add_feature(isolation, "shared class cache", "-Xshareclasses:none");
    return true;
}

/* What test.require looks for may be the very thing that is turned off. */
static void waive_requirement(OjbRunVerdict *verdict)
{
    if (!verdict->lacks_required)
        return;
    verdict->outcome = OJB_OUTCOME_PASS;
    g_clear_pointer(&verdict->note, g_free);
}

static bool describe_without(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *spec,
                             GError **error G_GNUC_UNUSED)
{
    const Isolation *isolation = data;

    *spec = ojb_run_spec_copy(isolation->build);
    spec->under_trial = true;
    ojb_member_add_text(&spec->options, isolation->option);
    spec->label = g_strconcat("with ", isolation->option, NULL);
    return true;
}

/* A failure only clears a feature if the option reached the VM. */
static bool review_without(void *data, const OjbPoint *point G_GNUC_UNUSED, const OjbRun *run,
                           OjbRunVerdict *verdict, GError **error G_GNUC_UNUSED)
{
    const Isolation *isolation = data;
    const OjbRecipe *recipe = isolation->session->recipe;
    g_autofree char *reached = run->dir ? ojb_launch_reached(run->dir) : NULL;

    waive_requirement(verdict);
    if (verdict->outcome == OJB_OUTCOME_FAIL && !reached &&
        ojb_executor_for(&recipe->test_executor)->takes_files &&
        !strstr(recipe->test.run, "OJB_OPTIONS"))
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR,
                                 "no VM was seen to get %s; start it as $OJB_PRODUCT/bin/java",
                                 isolation->option);
    return true;
}

static bool test_feature(Isolation *isolation, OjbFeature *feature, GError **error)
{
    const double confidence = isolation->session->recipe->search.confidence;
    const OjbSampling sampling = {.runs = ojb_stats_runs_to_clear(isolation->known, confidence),
                                  .failures = 1};
    g_autofree char *name = g_strconcat("isolate:", feature->option, NULL);
    const OjbQuestion question = {name, describe_without, review_without, isolation,
                                  .skips_early = true};
    OjbSample sample;

    isolation->option = feature->option;
    if (!ojb_runner_sample(isolation->runner, &question, &sampling, &sample, error))
        return false;
    feature->tally = sample.tally;
    if (sample.out_of_budget)
        isolation->status = OJB_STATUS_OUT_OF_BUDGET;
    else if (sample.tally.failures > 0)
        feature->needed = OJB_NO;
    else if (!sample.untestable)
        feature->needed = OJB_YES;
    return ojb_session_save(isolation->session, error);
}

static char *target_family(const OjbRecipe *recipe)
{
    static OjbPattern number = {"^_|_\\d++$"};

    return ojb_pattern_replace(&number, recipe->test.target, "");
}

static bool describe_mix(void *data, const bool *members, OjbRunSpec *spec,
                         GError **error G_GNUC_UNUSED)
{
    const Isolation *isolation = data;
    const OjbRecipe *recipe = isolation->session->recipe;
    const char *extra = ojb_pairs_get(recipe->test.env, "EXTRA_OPTIONS");

    *spec = ojb_run_spec_copy(isolation->build);
    spec->own_options = spec->under_trial = true;
    spec->options = ojb_option_items_join(isolation->found->given, members);
    spec->label = *spec->options ? g_strjoinv(" ", spec->options) : g_strdup("without options");
    if (!replaces_variation(recipe))
        return true;
    /* With JVM_OPTIONS, which must not be empty, TKG knows only the first variation. */
    g_autofree char *family = target_family(recipe);
    g_autofree char *target = g_strconcat("OJB_TARGET=", family, NULL);
    g_autofree char *options = g_strconcat("JVM_OPTIONS=-Dojbisect=isolate ", extra, NULL);
    ojb_member_add_text(&spec->env, target);
    ojb_member_add_text(&spec->env, options);
    return true;
}

static bool review_mix(void *data G_GNUC_UNUSED, const bool *members G_GNUC_UNUSED,
                       const OjbRun *run G_GNUC_UNUSED, OjbRunVerdict *verdict,
                       GError **error G_GNUC_UNUSED)
{
    waive_requirement(verdict);
    return true;
}

static void take_options(const Isolation *isolation, const GArray *indexes)
{
    const OjbRecipe *recipe = isolation->session->recipe;
    OjbIsolateResult *found = isolation->found;

    g_strfreev(found->options);
    found->options = g_new0(char *, indexes->len + 1);
    for (unsigned i = 0; i < indexes->len; i++)
        found->options[i] = g_strdup(found->given[g_array_index(indexes, unsigned, i)]);
    g_strfreev(found->joined);
    found->joined = ojb_option_items_join(found->options, NULL);
    if (!replaces_variation(recipe))
        return;
    g_autofree char *family = target_family(recipe);
    g_autofree char *options = g_strjoinv(" ", found->joined);
    g_autofree char *word = ojb_text_shell_word(*options ? options : "-Dnone");
    g_autofree char *command = g_strdup_printf("JVM_OPTIONS=%s make _%s", word, family);
    ojb_member_set_text(&found->command, command);
}

static bool find_options(Isolation *isolation, GError **error)
{
    const OjbSetQuestion question = {
        "isolate:options",        g_strv_length(isolation->found->given),
        .describe = describe_mix, .review = review_mix,
        .data = isolation,        .skips_early = true};
    OjbProblem problem = ojb_evidence_problem(isolation->session->recipe);
    g_auto(OjbSet) set = {0};

    problem.base_prior = NO_OPTION_PRIOR;
    problem.known_bad = isolation->known;
    /* Under TKG the options now take another way to the VM, and must be seen to fail there too. */
    problem.reproduced = !replaces_variation(isolation->session->recipe);
    if (!ojb_runner_find_set(isolation->runner, &question, &problem, &set, error))
        return false;
    isolation->status = set.status == OJB_STATUS_NOT_IN_RANGE ? OJB_STATUS_FOUND : set.status;
    if (set.status == OJB_STATUS_AMBIGUOUS)
        remark(isolation, "Some of these options could not be tested separately.");
    if (isolation->status == OJB_STATUS_FOUND || isolation->status == OJB_STATUS_AMBIGUOUS)
        take_options(isolation, set.items);
    return true;
}

static bool isolate(Isolation *isolation, GError **error)
{
    OjbIsolateResult *found = isolation->found;
    OjbSample first;

    if (!ojb_reproduce(isolation->runner, FIRST_QUESTION, isolation->build, FIRST_FAILURES, &first,
                       error))
        return false;
    isolation->known = first.tally;
    if (first.out_of_budget || first.tally.failures == 0) {
        isolation->status =
            first.out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : OJB_STATUS_NOT_REPRODUCED;
        return true;
    }
    if (!found->given && !(list_options(isolation, error) && list_features(isolation, error)))
        return false;
    for (unsigned i = 0; i < found->features->len; i++) {
        if (!test_feature(isolation, found->features->pdata[i], error))
            return false;
        if (isolation->status == OJB_STATUS_OUT_OF_BUDGET)
            return true;
    }
    return find_options(isolation, error);
}

bool ojb_experiment_isolate(OjbRunner *runner, const OjbRunSpec *build, GError **error)
{
    OjbSession *session = ojb_runner_session(runner);

    if (!session->result->isolate)
        session->result->isolate = ojb_struct_new(&ojb_isolate_result_type);
    Isolation isolation = {runner, session, session->result->isolate, build};
    if (!isolate(&isolation, error))
        return false;
    ojb_result_set_search(session->result, isolation.status);
    return ojb_session_save(session, error);
}

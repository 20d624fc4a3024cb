/* The hunt that the arguments ask for. */

#include "ojbisect/base/text.h"
#include "ojbisect/cli/sessions.h"
#include "ojbisect/hunt/farm.h"
#include "ojbisect/recipe/credentials.h"

bool ojb_cli_until(const OjbCli *cli, OjbStage *until, GError **error)
{
    const char *name = ojb_cli_value(cli, "until");
    const int stage = name ? ojb_text_index(name, ojb_stage_names) : (int)*until;

    if (stage < 0)
        return ojb_fail_usage(error,
                              "--until: unknown stage '%s': expected commit, confirm, inside, "
                              "partner, revert or handoff",
                              name);
    *until = (OjbStage)stage;
    return true;
}

static bool refuse_component(const OjbCli *cli, const OjbRecipe *recipe, const char *name,
                             GError **error)
{
    g_autofree const char **names = g_new0(const char *, recipe->components->len + 1);

    for (unsigned i = 0; i < recipe->components->len; i++)
        names[i] = ((const OjbComponent *)recipe->components->pdata[i])->name;
    return ojb_cli_refuse_option(cli, name, names, error);
}

static OjbRange *range_of(const OjbRequest *request, const char *component)
{
    for (unsigned i = 0; i < request->ranges->len; i++) {
        OjbRange *range = request->ranges->pdata[i];

        if (strcmp(range->component, component) == 0)
            return range;
    }
    return NULL;
}

/* A second range to the same bad end gives one more good commit. */
static bool add_range(OjbRequest *request, const OjbPair *given, GError **error)
{
    g_autoptr(OjbRange) range = ojb_range_parse(given->name, given->value, error);
    OjbRange *earlier = range_of(request, given->name);

    if (!range)
        return false;
    if (!earlier) {
        g_ptr_array_add(request->ranges, g_steal_pointer(&range));
        return true;
    }
    if (!range->good || strcmp(range->bad, earlier->bad) != 0 ||
        strcmp(range->good, range->bad) == 0)
        return ojb_fail_usage(error, "--%s is given twice; a further good commit reads ^REV",
                              given->name);
    ojb_range_add_good(earlier, range->good);
    return true;
}

static bool add_ranges(const OjbCli *cli, OjbRequest *request, GError **error)
{
    for (unsigned i = 0; i < cli->ranges->len; i++) {
        const OjbPair *given = cli->ranges->pdata[i];

        if (!ojb_recipe_component(request->recipe, given->name))
            return refuse_component(cli, request->recipe, given->name, error);
        if (given->value[0] == '^')
            ojb_request_limit(request, OJB_LIMIT_GOOD, given->name, given->value + 1);
        else if (!add_range(request, given, error))
            return false;
    }
    return true;
}

/* The value is [COMPONENT=]TEXT. */
static void add_limits(const OjbCli *cli, OjbRequest *request, const char *name, OjbLimitKind kind)
{
    for (unsigned i = 0; i < cli->options->len; i++) {
        const OjbPair *given = cli->options->pdata[i];

        if (strcmp(given->name, name) != 0)
            continue;

        g_auto(GStrv) sides = g_strsplit(given->value, "=", 2);
        if (sides[0] && sides[1] && ojb_recipe_component(request->recipe, sides[0]))
            ojb_request_limit(request, kind, sides[0], sides[1]);
        else
            ojb_request_limit(request, kind, NULL, given->value);
    }
}

static bool add_ends(const OjbCli *cli, OjbRequest *request, GError **error)
{
    g_autoptr(GStrvBuilder) also_good = g_strv_builder_new();

    for (unsigned i = 0; i < cli->options->len; i++) {
        const OjbPair *given = cli->options->pdata[i];
        const bool is_good = strcmp(given->name, "good") == 0;

        if (!is_good && strcmp(given->name, "bad") != 0)
            continue;
        if (!given->value[strspn(given->value, " \t")])
            return ojb_fail_usage(error,
                                  "--%s is empty: give a date, a release, a JDK update or a build",
                                  given->name);
        if (!request->ends.ends[ojb_ends_index(request->find_fix, is_good)].text)
            ojb_request_set_end(request, is_good, given->value);
        else if (is_good)
            g_strv_builder_add(also_good, given->value);
        else
            return ojb_fail_usage(error, "--bad is given twice");
    }
    request->ends.also_good = g_strv_builder_end(also_good);
    return true;
}

bool ojb_cli_add_report(const OjbCli *cli, OjbRequest *request, GError **error)
{
    const char *whole = ojb_cli_value(cli, "report");
    const char *good = ojb_cli_value(cli, "good-report");
    const char *bad = ojb_cli_value(cli, "bad-report");

    if (!whole && !good && !bad)
        return true;
    g_autoptr(OjbHttp) http = ojb_recipe_http(request->recipe, &cli->observer);
    g_autoptr(OjbIssueFacts) report = ojb_issue_load(http, whole, good, bad, error);
    if (!report)
        return false;
    g_autofree char *understood = g_strchomp(ojb_issue_describe(report));
    if (report->is_failure)
        ojb_observer_note(&cli->observer, OJB_NOTE_STEP, "%s", understood);
    const char *target = ojb_cli_value(cli, "target");
    if (target)
        ojb_issue_keep_to_test(report, target);
    /* The flags are applied again, since they override the report. */
    return ojb_request_apply_report(request, report, &cli->observer, error) &&
           ojb_cli_override(cli, request->recipe, error);
}

bool ojb_cli_request(const OjbCli *cli, OjbRequest *request, GError **error)
{
    *request = ojb_request_of(ojb_cli_recipe(cli, error));
    request->find_fix = ojb_cli_value(cli, "find-fix") != NULL;
    if (!request->recipe || !ojb_cli_until(cli, &request->until, error) ||
        !add_ranges(cli, request, error) || !add_ends(cli, request, error) ||
        !ojb_cli_add_report(cli, request, error))
        return false;
    add_limits(cli, request, "skip", OJB_LIMIT_SKIP);
    add_limits(cli, request, "path", OJB_LIMIT_PATH);
    ojb_request_fit_farm(request, &cli->observer);
    if (ojb_request_has_ends(request))
        return ojb_recipe_add_nightlies(request->recipe, &cli->observer, error);

    const GPtrArray *components = request->recipe->components;
    if (components->len == 0)
        return ojb_fail_usage(error, "%s has no components to hunt in", request->recipe->source);
    const OjbComponent *example = ojb_recipe_component(request->recipe, "openj9");
    example = example ? example : components->pdata[0];
    return ojb_fail_usage(error,
                          "no range to hunt in: give one such as --%s GOOD..BAD, two ends such as "
                          "--good 0.41.0 --bad 2024-05-07, or a "
                          "--report that has one",
                          example->name);
}

OjbTimeline *ojb_cli_timeline(const OjbCli *cli, const OjbRequest *request, GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);

    return ojb_request_timeline(request, state, &cli->observer, error);
}

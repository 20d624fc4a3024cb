/* record, good, bad and skip. */

#include "cmd_manual.h"
#include "ojbisect/recipe/credentials.h"

/* Far more than anybody runs, and far from overflowing a sum. */
enum {
    MAX_RUNS = 1000000
};

static const OjbOption at_options[] = {
    {"at", "NAME=REV,...", "the candidate; default: that of the last `next`"},
    {NULL},
};

static const OjbOption record_options[] = {
    {"failures", "K", "the runs that showed the failure"},
    {"runs", "N", "failures plus passes; leave out runs that failed in other ways"},
    {"log", "FILE|URL|-", "count the runs in a TKG or Grinder log instead"},
    {"host", "NAME", "where they ran"},
    {NULL},
};

static bool enter(OjbCli *cli, const OjbOpenHunt *current, const OjbManualResult *entries,
                  unsigned count, const OjbLogRuns *log, GError **error)
{
    g_auto(OjbManualPlace) place = {0};

    return ojb_manual_locate(current->hunt, ojb_cli_value(cli, "at"), log ? log->commits : NULL,
                             &cli->observer, &place, error) &&
           ojb_manual_add(current->hunt, &place, entries, count, log ? log->digest : NULL,
                          &cli->observer, error) &&
           ojb_cli_print_result(cli, current->opened.session, error);
}

static bool enter_one(OjbCli *cli, OjbManualResult entry, GError **error)
{
    g_auto(OjbOpenHunt) current = {0};

    return ojb_open_hunt_init(cli, &current, error) && enter(cli, &current, &entry, 1, NULL, error);
}

static bool record_log(OjbCli *cli, const char *source, GError **error)
{
    const char *host = ojb_cli_value(cli, "host");
    g_auto(OjbOpenHunt) current = {0};
    g_auto(OjbLogRuns) log = {0};

    if (ojb_cli_value(cli, "failures") || ojb_cli_value(cli, "runs"))
        return ojb_fail_usage(error, "--log counts the runs itself; drop --failures and --runs");
    if (!ojb_open_hunt_init(cli, &current, error))
        return false;
    g_autoptr(OjbHttp) http = ojb_recipe_http(current.opened.session->recipe, &cli->observer);
    if (!ojb_manual_read_log(current.hunt, http, source, &cli->observer, &log, error))
        return false;
    OjbManualResult *entries = (OjbManualResult *)log.entries->data;
    for (unsigned i = 0; host && i < log.entries->len; i++)
        entries[i].host = host;
    return enter(cli, &current, entries, log.entries->len, &log, error);
}

static bool record(OjbCli *cli, GError **error)
{
    const char *log = ojb_cli_value(cli, "log");
    unsigned failures = 0;
    unsigned runs = 0;

    if (log)
        return record_log(cli, log, error);
    if (!ojb_cli_value(cli, "failures") || !ojb_cli_value(cli, "runs"))
        return ojb_fail_usage(error, "missing result: give --failures K and --runs N, or --log");
    if (!ojb_cli_count(cli, "runs", 1, MAX_RUNS, &runs, error) ||
        !ojb_cli_count(cli, "failures", 0, MAX_RUNS, &failures, error))
        return false;
    if (failures > runs)
        return ojb_fail_usage(error, "more failures than runs: --failures %u, --runs %u", failures,
                              runs);
    const OjbManualResult entry = {.tally = {runs - failures, failures},
                                   .host = ojb_cli_value(cli, "host")};
    return enter_one(cli, entry, error);
}

static bool judge(OjbCli *cli, OjbEntryKind kind, GError **error)
{
    g_auto(OjbOpenHunt) current = {0};

    if (cli->words->len == 0)
        return enter_one(cli, (OjbManualResult){.kind = kind}, error);
    if (ojb_cli_value(cli, "at"))
        return ojb_fail_usage(error, "a revision takes the place of --at: give only one of them");
    if (!ojb_open_hunt_init(cli, &current, error))
        return false;

    g_autoptr(GArray) places =
        ojb_manual_locate_revisions(current.hunt, kind, cli->words, &cli->observer, error);
    return places && ojb_manual_add_verdicts(current.hunt, places, kind, &cli->observer, error) &&
           ojb_cli_print_result(cli, current.opened.session, error);
}

static bool good(OjbCli *cli, GError **error)
{
    return judge(cli, OJB_ENTRY_GOOD, error);
}

static bool bad(OjbCli *cli, GError **error)
{
    return judge(cli, OJB_ENTRY_BAD, error);
}

static bool skip(OjbCli *cli, GError **error)
{
    return judge(cli, OJB_ENTRY_SKIP, error);
}

const OjbCommand ojb_command_record = {
    .name = "record",
    .usage = "--failures K --runs N | --log FILE|URL|-",
    .summary = "enter the results of your own runs",
    .examples = "ojbisect record --failures 3 --runs 25 --host ub22-x86-1\n"
                "ojbisect record --failures 0 --runs 50 --at openj9=b05b2c1,omr=acd6f7e\n"
                "ojbisect record --log https://jenkins.example.org/job/Grinder/4711/\n",
    .options = {record_options, at_options, ojb_manual_options},
    .run = record,
};

#define VERDICT(verb, text, revisions)                                                             \
    const OjbCommand ojb_command_##verb = {                                                        \
        .name = #verb,                                                                             \
        .usage = "[REV...]",                                                                       \
        .summary = (text),                                                                         \
        .examples = "ojbisect " #verb "\nojbisect " #verb " " revisions "\nojbisect " #verb        \
                    " --at openj9=bfaeffa,omr=1bcf969\n",                                          \
        .options = {at_options, ojb_manual_options},                                               \
        .max_words = UINT_MAX,                                                                     \
        .run = (verb),                                                                             \
    }

VERDICT(good, "say that the candidate passes", "v1.0 b05b2c1");
VERDICT(bad, "say that the candidate shows the failure", "bfaeffa");
VERDICT(skip, "say that the candidate cannot be built or tested", "b05b2c1..bfaeffa");

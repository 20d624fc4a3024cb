#include "ojbisect/cli/result.h"

static const OjbOption options[] = {
    {"budget", "TIME", "stop after this much more time", "search.budget"},
    {"jobs", "N", "runs at once", "test.jobs"},
    {"confidence", "P", "how sure an answer must be", "search.confidence"},
    {"until", "STAGE", "stop after commit, inside, partner, revert or handoff"},
    {NULL},
};

static bool apply_options(const OjbCli *cli, OjbSession *session, GError **error)
{
    OjbStage until = OJB_STAGE_HANDOFF;

    if (!ojb_cli_until(cli, &until, error) || !ojb_cli_override(cli, session->recipe, error))
        return false;
    if (ojb_cli_value(cli, "until")) {
        if (session->kind != OJB_SESSION_HUNT)
            return ojb_fail_usage(error, "--until: session %u has no stages", session->id);
        session->request->until = until;
    }
    if (ojb_cli_value(cli, "budget"))
        session->budget_from = session->spent;
    return ojb_session_save(session, error);
}

static bool resume(OjbCli *cli, GError **error)
{
    g_auto(OjbOpened) opened = {0};
    unsigned id = 0;

    if (!ojb_cli_session_id(cli, &id, error))
        return false;
    opened.store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    opened.session = opened.store ? ojb_session_claim(opened.store, id, error) : NULL;
    return opened.session && apply_options(cli, opened.session, error) &&
           ojb_cli_drive(cli, opened.session, error);
}

const OjbCommand ojb_command_resume = {
    .name = "resume",
    .usage = "[SESSION]",
    .summary = "go on with a session that was stopped, killed or out of budget",
    .examples = "ojbisect resume\n"
                "ojbisect resume 3 --budget 4h --jobs 8\n",
    .options = {options},
    .max_words = 1,
    .run = resume,
};

/* start and undo. */

#include "cmd_manual.h"

#include "ojbisect/hunt/watch.h"

const OjbOption ojb_manual_options[] = {
    {"session", "N", "default: the newest hunt"},
    {NULL},
};

void ojb_open_hunt_clear(OjbOpenHunt *current)
{
    if (current->hunt)
        ojb_watch_write_page(current->hunt->session, NULL);
    g_clear_pointer(&current->hunt, g_free);
    ojb_opened_clear(&current->opened);
}

/* People test a candidate with `grind`, whose session is then newer than the hunt. */
static bool find_newest_hunt(OjbStore *store, unsigned *id, GError **error)
{
    g_autoptr(GArray) ids = ojb_session_ids(store, error);

    if (!ids)
        return false;
    for (unsigned i = ids->len; i > 0; i--) {
        *id = g_array_index(ids, unsigned, i - 1);
        g_autoptr(OjbSession) session = ojb_session_open(store, *id, error);

        if (!session || session->kind == OJB_SESSION_HUNT)
            return session != NULL;
    }
    return ojb_fail_usage(error, "no hunt in '%s'; begin one with 'ojbisect start'",
                          ojb_store_folder(store));
}

bool ojb_open_hunt_init(const OjbCli *cli, OjbOpenHunt *current, GError **error)
{
    OjbOpened *opened = &current->opened;
    unsigned id = 0;

    if (!ojb_cli_session_id(cli, &id, error))
        return false;
    opened->store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    if (!opened->store || (id == 0 && !find_newest_hunt(opened->store, &id, error)))
        return false;
    opened->session = ojb_session_claim(opened->store, id, error);
    if (!opened->session)
        return false;
    if (opened->session->kind != OJB_SESSION_HUNT)
        return ojb_fail_usage(error, "session %u is no hunt over commits, but a '%s'", id,
                              ojb_session_kind_names[opened->session->kind]);
    current->hunt = ojb_hunt_open(opened->session, error);
    return current->hunt != NULL;
}

static bool start(OjbCli *cli, GError **error)
{
    g_auto(OjbRequest) request = {0};
    g_auto(OjbOpened) opened = {0};

    if (!ojb_cli_request(cli, &request, error))
        return false;
    request.by_hand = true;
    return ojb_cli_create_hunt(cli, &request, &opened, error) &&
           ojb_manual_start(opened.session, error) &&
           ojb_cli_print_result(cli, opened.session, error);
}

const OjbCommand ojb_command_start = {
    .name = "start",
    .usage = "--COMPONENT GOOD..BAD ... | --report FILE|URL|-",
    .summary = "begin a hunt in which you do the testing",
    .examples = "ojbisect start --openj9 b05b2c1..bfaeffa --omr acd6f7e..1bcf969\n"
                "ojbisect start --report issue.md --rate 1/30\n",
    .options = {ojb_hunt_options, ojb_test_options},
    .takes_ranges = true,
    .run = start,
};

static bool undo(OjbCli *cli, GError **error)
{
    g_auto(OjbOpenHunt) current = {0};

    return ojb_open_hunt_init(cli, &current, error) &&
           ojb_manual_undo(current.hunt, &cli->observer, error) &&
           ojb_cli_print_result(cli, current.opened.session, error);
}

const OjbCommand ojb_command_undo = {
    .name = "undo",
    .usage = "",
    .summary = "take back the last record, good, bad or skip",
    .examples = "ojbisect undo\n",
    .options = {ojb_manual_options},
    .run = undo,
};

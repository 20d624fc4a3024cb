#include "ojbisect/cli/output.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/render/render.h"

/* One session that cannot be read must not hide the others. */
static json_t *listing_of(const OjbCli *cli, OjbStore *store, unsigned id)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbSession) session = ojb_session_open(store, id, &error);
    g_autoptr(OjbSummary) summary = session ? ojb_cli_summary(cli, session, &error) : NULL;

    if (summary)
        return ojb_render_listing_json(summary);
    return json_pack("{sIssso}", "session", (json_int_t)id, "status", "unreadable", "headline",
                     ojb_json_text(error->message));
}

static bool add_listings(const OjbCli *cli, json_t *listings, GError **error)
{
    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    g_autoptr(GArray) ids = store ? ojb_session_ids(store, error) : NULL;

    for (unsigned i = 0; ids && i < ids->len; i++)
        json_array_append_new(listings, listing_of(cli, store, g_array_index(ids, unsigned, i)));
    return ids != NULL;
}

static bool run(OjbCli *cli, GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(json_t) listings = json_array();

    if (g_file_test(state, G_FILE_TEST_EXISTS) && !add_listings(cli, listings, error))
        return false;
    if (cli->json) {
        g_autoptr(json_t) document = json_pack("{sisO}", "format", 1, "sessions", listings);
        ojb_print_json(document);
    } else {
        g_autofree char *text = ojb_render_listings(listings);
        ojb_print("%s", text);
    }
    return true;
}

const OjbCommand ojb_command_list = {
    .name = "list",
    .usage = "",
    .summary = "list the sessions of the state folder",
    .examples = "ojbisect list\n",
    .run = run,
};

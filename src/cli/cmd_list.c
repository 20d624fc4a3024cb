#include "ojbisect/cli/output.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/render/render.h"

/* One session that cannot be read must not hide the others. */
static void add_session(const OjbCli *cli, OjbStore *store, unsigned id, OjbDoc *doc, json_t *list)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbSession) session = ojb_session_open(store, id, &error);
    g_autoptr(OjbSummary) summary = session ? ojb_cli_summary(cli, session, &error) : NULL;

    if (summary && cli->json)
        json_array_append_new(list, ojb_render_listing_json(summary));
    else if (summary)
        ojb_render_listing_row(doc, summary);
    else if (cli->json)
        json_array_append_new(list,
                              json_pack("{sIssso}", "session", (json_int_t)id, "status",
                                        "unreadable", "headline", ojb_json_text(error->message)));
    else
        ojb_render_unreadable_row(doc, id, error->message);
}

static bool add_sessions(const OjbCli *cli, OjbDoc *doc, json_t *list, GError **error)
{
    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    g_autoptr(GArray) ids = store ? ojb_session_ids(store, error) : NULL;

    for (unsigned i = 0; ids && i < ids->len; i++)
        add_session(cli, store, g_array_index(ids, unsigned, i), doc, list);
    return ids != NULL;
}

static bool run(OjbCli *cli, GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);
    g_autoptr(OjbDoc) doc = ojb_doc_new(G_MAXUINT);
    g_autoptr(json_t) document = json_pack("{si s[]}", "format", 1, "sessions");

    if (g_file_test(state, G_FILE_TEST_EXISTS) &&
        !add_sessions(cli, doc, json_object_get(document, "sessions"), error))
        return false;
    if (cli->json)
        ojb_print_json(document);
    else if (doc->blocks->len == 0)
        ojb_print("No sessions yet.\n");
    else
        ojb_print_doc(doc);
    return true;
}

const OjbCommand ojb_command_list = {
    .name = "list",
    .usage = "",
    .summary = "list the sessions of the state folder",
    .examples = "ojbisect list\n",
    .run = run,
};

/* Finding a session, and taking it further. */

#include "ojbisect/cli/sessions.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/hunt/experiments.h"
#include "ojbisect/hunt/grind.h"
#include "ojbisect/hunt/watch.h"
#include "ojbisect/narrow/narrow.h"
#include "ojbisect/provoke/provoke.h"
#include "ojbisect/swap/swap.h"

OjbStore *ojb_cli_store(const OjbCli *cli, OjbStoreMode mode, GError **error)
{
    g_autofree char *path = ojb_cli_state_path(cli);

    return ojb_store_open(path, mode, error);
}

bool ojb_cli_session_id(const OjbCli *cli, unsigned *id, GError **error)
{
    /* A command that takes several words takes revisions. */
    const bool is_word = cli->words->len > 0 && cli->command->max_words == 1;
    const char *text = is_word ? cli->words->pdata[0] : ojb_cli_value(cli, "session");

    *id = 0;
    return !text || ojb_count_parse(text, 1, G_MAXINT, id, NULL) ||
           ojb_fail_usage(error, "'%s' is not a session number; see 'ojbisect list'", text);
}

char *ojb_cli_state_option(const OjbCli *cli)
{
    const char *state = ojb_cli_value(cli, "state");
    g_autofree char *quoted = state ? ojb_text_shell_word(state) : NULL;

    return g_strconcat(state ? " --state " : "", quoted, NULL);
}

static void say_how_to_resume(const OjbCli *cli, const OjbSession *session, GError *error)
{
    g_autofree char *state = ojb_cli_state_option(cli);
    g_autofree char *cause = error->message;

    error->message = g_strdup_printf("%s\nThe work so far is kept. To go on: ojbisect resume %u%s",
                                     cause, session->id, state);
}

bool ojb_cli_drive(OjbCli *cli, OjbSession *session, GError **error)
{
    static const OjbDriver drivers[] = {
        [OJB_SESSION_HUNT] = ojb_hunt_run,          [OJB_SESSION_NARROW] = ojb_narrow_run,
        [OJB_SESSION_SWAP] = ojb_swap_run,          [OJB_SESSION_GRIND] = ojb_grind_run,
        [OJB_SESSION_PROVOKE] = ojb_experiment_run, [OJB_SESSION_ISOLATE] = ojb_experiment_run,
        [OJB_SESSION_COMPARE] = ojb_experiment_run,
    };
    g_autofree char *page = ojb_path_page(session->dir);
    GError *cause = NULL;

    if (!ojb_provoke_recall(session, NULL, &cli->observer, error))
        return false;
    if (session->kind != OJB_SESSION_GRIND)
        ojb_observer_note(&cli->observer, OJB_NOTE_STEP, "this is session %u; follow it at %s",
                          session->id, page);
    if (ojb_watch_drive(session, drivers[session->kind], &cli->observer, &cause))
        return ojb_cli_print_result(cli, session, error);
    if (!g_error_matches(cause, OJB_ERROR, OJB_ERROR_USAGE))
        say_how_to_resume(cli, session, cause);
    g_propagate_error(error, cause);
    return false;
}

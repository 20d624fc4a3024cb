/* An app's token lasts an hour, and a pass can last all night. */

#include "bot.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/secrets.h"

bool ojb_bot_renew_token(const OjbBot *bot, GError **error)
{
    const char *command = bot->recipe->triage.github_token_command;
    const OjbProcess process = {.argv = OJB_ARGV("sh", "-c", command), .cwd = bot->recipe->dir};
    g_auto(OjbProcessResult) result = {0};

    if (!command)
        return true;
    if (!ojb_process_run(&process, &result, error))
        return false;
    /* Its output is not quoted, since that may hold a key. */
    if (result.status != 0 || !*g_strstrip(result.out))
        return ojb_fail_machine(error, "triage.github.token_command gave no token (status %d)",
                                result.status);
    ojb_secrets_add("triage.github.token_command", result.out);
    ojb_http_add_bearer(bot->github.http, bot->github.api, result.out);
    return true;
}

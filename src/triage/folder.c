/* A folder of reports. Whoever may write there is trusted. */

#include "bot.h"

#include "ojbisect/base/files.h"

static bool is_report(const char *name, const char *path)
{
    return name[0] != '.' && !g_str_has_suffix(name, "~") &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool ojb_bot_read_folder(OjbBot *bot, GError **error)
{
    const char *folder = bot->recipe->triage.folder;

    if (!folder)
        return true;
    g_autoptr(GDir) readable = g_dir_open(folder, 0, error);
    g_auto(GStrv) names = ojb_folder_list(folder);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(GError) cause = NULL;

        if (!is_report(*name, path))
            continue;
        OjbCase *item = ojb_case_add(bot->pass, OJB_SOURCE_FOLDER, *name, NULL);
        item->report = ojb_issue_load(bot->github.http, path, NULL, NULL, &cause);
        if (!item->report)
            ojb_case_set_error(item, cause);
    }
    return readable != NULL;
}

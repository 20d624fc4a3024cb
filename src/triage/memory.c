/* What the bot keeps in the store from one pass to the next. */

#include "bot.h"

json_t *ojb_bot_recall(const OjbBot *bot, const char *kind, const char *name, GError **error)
{
    g_autofree char *key = g_strconcat(kind, name, NULL);
    json_t *value = NULL;

    if (!ojb_store_recall(bot->store, key, &value, error))
        return NULL;
    return value ? value : json_object();
}

bool ojb_bot_remember(const OjbBot *bot, const char *kind, const char *name, const json_t *value,
                      GError **error)
{
    g_autofree char *key = g_strconcat(kind, name, NULL);

    return ojb_store_remember(bot->store, key, value, error);
}

char *ojb_bot_hash(const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

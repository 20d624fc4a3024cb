#include "access.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lock.h"

#include <math.h>

/* data/store/format-N.sql takes a database from format N - 1 to N. */
#define FORMAT 2

static bool read_format(OjbStore *store, gint64 *format, GError **error)
{
    if (!ojb_sql_query(store, "PRAGMA user_version", NULL, ojb_sql_read_integer, format, error))
        return false;
    if (*format > FORMAT)
        return ojb_fail_usage(error,
                              "the database '%s' is from a newer version of ojbisect (format "
                              "%" G_GINT64_FORMAT ", and this one reads up to %d). It was left as "
                              "it is: upgrade, or choose another folder with --state",
                              store->path, *format, FORMAT);
    return true;
}

/* Starting afresh beside the folders of earlier sessions would overwrite their logs. */
static bool check_unused(OjbStore *store, GError **error)
{
    g_autofree char *sessions = ojb_path_sessions(store->folder);
    gint64 tables = 0;

    if (!ojb_sql_query(store, "SELECT count(*) FROM sqlite_schema", NULL, ojb_sql_read_integer,
                       &tables, error))
        return false;
    if (tables > 0)
        return ojb_sql_fail_damaged(store, "its tables are not those of ojbisect", error);
    return !g_file_test(sessions, G_FILE_TEST_EXISTS) ||
           ojb_sql_fail_damaged(store, "it is empty, although there were sessions", error);
}

static bool migrate(OjbStore *store, GError **error)
{
    g_autofree char *lock_path = g_build_filename(store->folder, "migration.lock", NULL);
    g_autoptr(OjbLock) lock = NULL;
    gint64 format = 0;

    if (!store->is_copy && !ojb_lock_take(lock_path, OJB_LOCK_EXCLUSIVE, INFINITY, &lock, error))
        return false;
    if (!read_format(store, &format, error) || (format <= 0 && !check_unused(store, error)))
        return false;
    if (!ojb_access_choose_journal(store, format <= 0, error))
        return false;
    for (int next = (int)MAX(format, 0) + 1; next <= FORMAT; next++) {
        g_autofree char *name = g_strdup_printf("store/format-%d.sql", next);
        g_autofree char *script = g_strdup_printf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d",
                                                  ojb_resource_text(name), next);

        if (!ojb_sql_end(store, ojb_sql_script(store, script, error), error))
            return false;
    }
    return true;
}

static bool connect_to(OjbStore *store, GError **error)
{
    g_autofree char *verdict = NULL;
    gint64 format = 0;

    if (store->is_copy && !ojb_access_copy(store, error))
        return false;
    if (!store->is_copy && sqlite3_open(store->path, &store->db) != SQLITE_OK)
        return ojb_sql_fail(store, error);
    sqlite3_busy_timeout(store->db, OJB_BUSY_MILLISECONDS);
    /* Even closing a database that we refuse must not write to it. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!read_format(store, &format, error) ||
        !ojb_sql_query(store, "PRAGMA quick_check(1)", NULL, ojb_sql_read_text, &verdict, error))
        return false;
    if (g_strcmp0(verdict, "ok") != 0)
        return ojb_sql_fail_damaged(store, g_strdelimit(verdict, "\n", ' '), error);
    if (format < FORMAT && !migrate(store, error))
        return false;
    if (store->is_copy)
        return ojb_sql_script(store, "PRAGMA query_only = ON", error);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* The folder may have moved to another file system. */
    if (!ojb_access_choose_journal(store, false, error))
        return false;
    /* A kill loses nothing at this level. A power cut may lose the last runs, but no more. */
    return ojb_sql_script(store, "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON", error);
}

/* The folder usually lies in a checkout, so it gets a .gitignore to stay out of `git status`. */
static bool make_folder(const char *folder, GError **error)
{
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);

    return g_file_test(folder, G_FILE_TEST_IS_DIR) || ojb_file_write(ignore, "*\n", error);
}

OjbStore *ojb_store_open(const char *folder, OjbStoreMode mode, GError **error)
{
    g_autoptr(OjbStore) store = g_new0(OjbStore, 1);

    store->changes = ojb_sql_changes_new();
    store->folder = g_canonicalize_filename(folder, NULL);
    store->path = g_build_filename(store->folder, "ojbisect.db", NULL);
    if (mode == OJB_STORE_EXISTING && !g_file_test(store->path, G_FILE_TEST_EXISTS)) {
        ojb_fail_usage(error,
                       "there is no session in '%s': start a hunt, or name its folder with "
                       "--state",
                       store->folder);
        return NULL;
    }
    store->is_copy = mode == OJB_STORE_EXISTING && !ojb_access_may_write(store);
    return make_folder(store->folder, error) && connect_to(store, error) ? g_steal_pointer(&store)
                                                                         : NULL;
}

void ojb_store_free(OjbStore *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->changes);
    sqlite3_close(store->db);
    g_free(store->folder);
    g_free(store->path);
    g_free(store);
}

const char *ojb_store_folder(const OjbStore *store)
{
    return store->folder;
}

static bool read_memory(sqlite3_stmt *row, void *object)
{
    return json_object_set_new(object, ojb_sql_text(row, 0), ojb_sql_json(row, 1)) == 0;
}

bool ojb_store_recall(OjbStore *store, const char *key, json_t **value, GError **error)
{
    g_autoptr(json_t) found = json_object();
    const bool read = ojb_sql_query(store, "SELECT key, value FROM memory WHERE key = ?",
                                    SQL_VALUES(SQL_TEXT(key)), read_memory, found, error);

    *value = json_incref(json_object_get(found, key));
    return read;
}

json_t *ojb_store_recall_all(OjbStore *store, const char *prefix, GError **error)
{
    g_autoptr(json_t) found = json_object();

    return ojb_sql_query(store,
                         "SELECT key, value FROM memory WHERE instr(key, ?) = 1 ORDER BY key",
                         SQL_VALUES(SQL_TEXT(prefix)), read_memory, found, error)
               ? g_steal_pointer(&found)
               : NULL;
}

bool ojb_store_remember(OjbStore *store, const char *key, const json_t *value, GError **error)
{
    if (!value)
        return ojb_sql_change(store, "DELETE FROM memory WHERE key = ?", SQL_VALUES(SQL_TEXT(key)),
                              error);
    g_autofree char *text = ojb_json_dump(value);
    return ojb_sql_change(store, "INSERT OR REPLACE INTO memory VALUES (?, ?)",
                          SQL_VALUES(SQL_TEXT(key), SQL_TEXT(text)), error);
}

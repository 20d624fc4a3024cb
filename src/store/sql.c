#include "sql.h"

#include "ojbisect/base/secrets.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

bool ojb_sql_fail_damaged(const OjbStore *store, const char *why, GError **error)
{
    return ojb_fail_machine(error,
                            "the database '%s' is damaged (%s). It was left as it is: restore it, "
                            "or choose another folder with --state",
                            store->path, why);
}

bool ojb_sql_fail(const OjbStore *store, GError **error)
{
    const int code = sqlite3_errcode(store->db);

    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return ojb_sql_fail_damaged(store, sqlite3_errmsg(store->db), error);
    return ojb_fail_machine(error, "cannot use the database '%s': %s", store->path,
                            sqlite3_errmsg(store->db));
}

static int bind_value(sqlite3_stmt *statement, int index, const OjbSqlValue *value)
{
    if (value->type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, index, value->integer);
    if (value->type == SQLITE_FLOAT)
        return sqlite3_bind_double(statement, index, value->real);
    /* All text reaches the database through here. */
    char *hidden = ojb_secrets_hide_if_any(value->text);
    return sqlite3_bind_text(statement, index, hidden ? hidden : value->text, -1,
                             hidden ? g_free : SQLITE_STATIC);
}

static bool execute(const OjbStore *store, sqlite3_stmt *statement, const OjbSqlValue *values,
                    OjbSqlRow each, void *data, GError **error)
{
    int code = SQLITE_OK;

    for (int i = 0; code == SQLITE_OK && values && values[i].type; i++)
        code = bind_value(statement, i + 1, &values[i]);
    if (code != SQLITE_OK)
        return ojb_sql_fail(store, error);
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
        if (each && !each(statement, data))
            return ojb_sql_fail_damaged(store, "a row cannot be read", error);
    }
    return code == SQLITE_DONE || ojb_sql_fail(store, error);
}

bool ojb_sql_query(OjbStore *store, const char *sql, const OjbSqlValue *values, OjbSqlRow each,
                   void *data, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;

    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK)
        return ojb_sql_fail(store, error);
    return execute(store, statement, values, each, data, error);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

GHashTable *ojb_sql_changes_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
}

/* Every run makes the same few changes, and preparing one costs more than making it. */
bool ojb_sql_change(OjbStore *store, const char *sql, const OjbSqlValue *values, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(store->changes, sql);

    if (!statement) {
        if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK)
            return ojb_sql_fail(store, error);
        g_hash_table_insert(store->changes, g_strdup(sql), statement);
    }
    const bool changed = execute(store, statement, values, NULL, NULL, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return changed;
}

bool ojb_sql_script(OjbStore *store, const char *sql, GError **error)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
           ojb_sql_fail(store, error);
}

bool ojb_sql_end(OjbStore *store, bool succeeded, GError **error)
{
    if (succeeded && ojb_sql_script(store, "COMMIT", error))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

const char *ojb_sql_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

json_t *ojb_sql_json(sqlite3_stmt *row, int column)
{
    return json_loads(ojb_sql_text(row, column), JSON_DECODE_ANY, NULL);
}

bool ojb_sql_read_integer(sqlite3_stmt *row, void *data)
{
    *(gint64 *)data = sqlite3_column_int64(row, 0);
    return true;
}

bool ojb_sql_read_text(sqlite3_stmt *row, void *data)
{
    char **text = data;

    g_free(*text);
    *text = g_strdup(ojb_sql_text(row, 0));
    return true;
}

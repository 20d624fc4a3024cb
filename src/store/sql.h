#pragma once

#include "ojbisect/store/store.h"

#include <sqlite3.h>

#define OJB_BUSY_MILLISECONDS 60000

struct OjbStore {
    char *folder;
    char *path;
    sqlite3 *db;
    GHashTable *changes; /* the text of each change that was made, to its prepared statement */
    bool is_copy;        /* The user may only read, so `db` is a copy in memory. */
};

/* A value to bind. Lists of them end with one of type 0. */
typedef struct {
    int type;
    union {
        gint64 integer;
        double real;
        const char *text;
    };
} OjbSqlValue;

#define SQL_INT(value)                                                                             \
    {                                                                                              \
        SQLITE_INTEGER, .integer = (value)                                                         \
    }
#define SQL_REAL(value)                                                                            \
    {                                                                                              \
        SQLITE_FLOAT, .real = (value)                                                              \
    } /* NAN is NULL */
#define SQL_TEXT(value)                                                                            \
    {                                                                                              \
        SQLITE_TEXT, .text = (value)                                                               \
    }
#define SQL_VALUES(...) ((const OjbSqlValue[]){__VA_ARGS__, {0}})

/* Returns false if the row holds something that no version writes. */
typedef bool (*OjbSqlRow)(sqlite3_stmt *row, void *data);

/* An empty table for OjbStore.changes. */
GHashTable *ojb_sql_changes_new(void);
/* Executes one statement. `values` and `each` may be NULL. */
OJB_MUST_CHECK bool ojb_sql_query(OjbStore *store, const char *sql, const OjbSqlValue *values,
                                  OjbSqlRow each, void *data, GError **error);
OJB_MUST_CHECK bool ojb_sql_change(OjbStore *store, const char *sql, const OjbSqlValue *values,
                                   GError **error);
OJB_MUST_CHECK bool ojb_sql_script(OjbStore *store, const char *sql, GError **error);
/* Ends a transaction: commits it if `succeeded`, and else rolls it back and returns false. */
OJB_MUST_CHECK bool ojb_sql_end(OjbStore *store, bool succeeded, GError **error);

/* Sets the error from the connection's last one. */
bool ojb_sql_fail(const OjbStore *store, GError **error);
bool ojb_sql_fail_damaged(const OjbStore *store, const char *why, GError **error);

const char *ojb_sql_text(sqlite3_stmt *row, int column);
json_t *ojb_sql_json(sqlite3_stmt *row, int column);
/* Row readers for a single column: a gint64, and a char * that the caller frees. */
bool ojb_sql_read_integer(sqlite3_stmt *row, void *data);
bool ojb_sql_read_text(sqlite3_stmt *row, void *data);

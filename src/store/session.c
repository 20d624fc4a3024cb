#include "ojbisect/store/session.h"

#include "sql.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* The jobs of a killed process share its lock until they have ended. */
#define CLEANUP_SECONDS 60

const char *const ojb_session_kind_names[] = {"hunt",    "narrow",  "swap",    "grind",
                                              "provoke", "isolate", "compare", NULL};

void ojb_session_free(OjbSession *session)
{
    if (!session)
        return;
    g_clear_pointer(&session->recipe, ojb_recipe_free);
    ojb_lock_free(session->lock);
    ojb_struct_free(session->request);
    ojb_struct_free(session->result);
    g_free(session->title);
    g_free(session->dir);
    g_free(session->missing_secret);
    g_free(session);
}

typedef struct {
    OjbSession *session;
    json_t *recipe;
} Reading;

static void *read_struct(const OjbSession *session, const OjbStructType *type, sqlite3_stmt *row,
                         int column)
{
    g_autoptr(json_t) json = ojb_sql_json(row, column);

    return json ? ojb_struct_load(type, json, session->store->folder) : NULL;
}

static bool read_session(sqlite3_stmt *row, void *data)
{
    Reading *reading = data;
    OjbSession *session = reading->session;
    const int kind = ojb_text_index(ojb_sql_text(row, 1), ojb_session_kind_names);

    session->id = (unsigned)sqlite3_column_int64(row, 0);
    session->kind = (OjbSessionKind)kind;
    session->title = g_strdup(ojb_sql_text(row, 2));
    session->started = sqlite3_column_int64(row, 3);
    g_autofree char *recipe = ojb_secrets_reveal(ojb_sql_text(row, 4), &session->missing_secret);
    reading->recipe = json_loads(recipe, 0, NULL);
    session->request = read_struct(session, &ojb_session_request_type, row, 5);
    session->result = read_struct(session, &ojb_result_type, row, 6);
    session->spent = sqlite3_column_double(row, 7);
    session->budget_from = sqlite3_column_double(row, 8);
    return kind >= 0 && reading->recipe && session->request && session->result;
}

OjbSession *ojb_session_open(OjbStore *store, unsigned id, GError **error)
{
    g_autoptr(OjbSession) session = g_new0(OjbSession, 1);
    Reading reading = {.session = session};

    session->store = store;
    const bool read = ojb_sql_query(
        store,
        "SELECT id, kind, title, started, recipe, request, findings, spent, budget_from "
        "FROM sessions WHERE ?1 IN (0, id) ORDER BY id DESC LIMIT 1",
        SQL_VALUES(SQL_INT(id)), read_session, &reading, error);
    g_autoptr(json_t) recipe = reading.recipe;

    if (read && !recipe && id)
        ojb_fail_usage(error, "there is no session %u in '%s': see 'ojbisect list'", id,
                       store->folder);
    else if (read && !recipe)
        ojb_fail_usage(error, "there is no session in '%s' yet", store->folder);
    if (!read || !recipe)
        return NULL;
    g_autofree char *sessions = ojb_path_sessions(store->folder);
    session->dir = g_strdup_printf("%s/%u", sessions, session->id);
    if (session->result->narrow)
        ojb_narrow_result_locate(session->result->narrow, store->folder);
    session->recipe = ojb_recipe_from_json(recipe, error);
    return session->recipe ? g_steal_pointer(&session) : NULL;
}

/* The process that claimed it last, if that is still alive; else 0. */
static pid_t living_owner(const OjbSession *session)
{
    g_autofree char *path = g_build_filename(session->dir, "owner", NULL);
    g_autofree char *text = ojb_file_tail(path, 1);
    const pid_t pid = (pid_t)g_ascii_strtoll(text, NULL, 10);

    return pid > 0 && (kill(pid, 0) == 0 || errno == EPERM) ? pid : 0;
}

static bool owner_is_elsewhere(const OjbSession *session)
{
    g_autofree char *path = g_build_filename(session->dir, "host", NULL);
    g_autofree char *host = g_strstrip(ojb_file_tail(path, 1));

    return *host && strcmp(host, g_get_host_name()) != 0;
}

static OjbLock *take_lock(const OjbSession *session, GError **error)
{
    g_autofree char *path = g_build_filename(session->dir, "lock", NULL);
    g_autofree char *owner = g_build_filename(session->dir, "owner", NULL);
    g_autofree char *pid = g_strdup_printf("%d\n", (int)getpid());
    g_autoptr(OjbLock) lock = NULL;

    if (session->store->is_copy) {
        ojb_fail_usage(error,
                       "you may not write to '%s', so you can only look at its sessions, with "
                       "list, status, log and report",
                       session->store->folder);
        return NULL;
    }
    if (!ojb_folder_make(session->dir, error) ||
        !ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0.3, &lock, error) ||
        (!lock && !living_owner(session) && !owner_is_elsewhere(session) &&
         !ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, CLEANUP_SECONDS, &lock, error)))
        return NULL;
    if (!lock) {
        ojb_fail_usage(error,
                       "session %u is already running in another process (see '%s'); "
                       "'ojbisect status' shows how far it is",
                       session->id, owner);
        return NULL;
    }
    /*
     * The file is overwritten in place, because replacing it would make every command wait for the
     * disk.
     */
    g_autofree char *host = g_build_filename(session->dir, "host", NULL);
    if (!g_file_set_contents_full(host, g_get_host_name(), -1, G_FILE_SET_CONTENTS_NONE, 0666,
                                  error))
        return NULL;
    return g_file_set_contents_full(owner, pid, -1, G_FILE_SET_CONTENTS_NONE, 0666, error)
               ? g_steal_pointer(&lock)
               : NULL;
}

OjbSession *ojb_session_claim(OjbStore *store, unsigned id, GError **error)
{
    g_autoptr(OjbSession) seen = ojb_session_open(store, id, error);
    g_autoptr(OjbLock) lock = seen ? take_lock(seen, error) : NULL;
    /* The missing secret may be written in the recipe's file, and loading that registers it. */
    if (lock && seen->missing_secret && g_path_is_absolute(seen->recipe->source))
        ojb_recipe_free(ojb_recipe_load(seen->recipe->source, NULL));
    /* The session is read again, since its last owner may have changed it while we waited. */
    OjbSession *session = lock ? ojb_session_open(store, seen->id, error) : NULL;

    if (session)
        session->lock = g_steal_pointer(&lock);
    return session;
}

bool ojb_session_is_busy(const OjbSession *session)
{
    g_autofree char *path = g_build_filename(session->dir, "lock", NULL);
    g_autoptr(OjbLock) lock = NULL;

    return !session->lock && (living_owner(session) || owner_is_elsewhere(session)) &&
           ojb_lock_take(path, OJB_LOCK_SHARED, 0, &lock, NULL) && !lock;
}

static char *dump_recipe(const OjbRecipe *recipe)
{
    g_autoptr(json_t) json = ojb_recipe_to_json(recipe);

    return ojb_json_dump(json);
}

static char *dump_struct(const OjbStore *store, const OjbStructType *type, const void *value)
{
    g_autoptr(json_t) json = ojb_struct_store(type, value, store->folder);

    return ojb_json_dump(json);
}

OjbSession *ojb_session_create(OjbStore *store, OjbSessionKind kind, const char *title,
                               const OjbRecipe *recipe, const OjbSessionRequest *request,
                               GError **error)
{
    g_autofree char *recipe_text = dump_recipe(recipe);
    g_autofree char *request_text =
        dump_struct(store, &ojb_session_request_type, request ? request : &(OjbSessionRequest){0});

    if (!ojb_sql_change(store,
                        "INSERT INTO sessions (kind, title, recipe, request) VALUES (?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(ojb_session_kind_names[kind]), SQL_TEXT(title),
                                   SQL_TEXT(recipe_text), SQL_TEXT(request_text)),
                        error))
        return NULL;
    return ojb_session_claim(store, (unsigned)sqlite3_last_insert_rowid(store->db), error);
}

static bool read_id(sqlite3_stmt *row, void *ids)
{
    const unsigned id = (unsigned)sqlite3_column_int64(row, 0);

    g_array_append_val(ids, id);
    return true;
}

GArray *ojb_session_ids(OjbStore *store, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(unsigned));

    return ojb_sql_query(store, "SELECT id FROM sessions ORDER BY id", NULL, read_id, ids, error)
               ? g_steal_pointer(&ids)
               : NULL;
}

bool ojb_session_save(OjbSession *session, GError **error)
{
    g_autofree char *recipe = dump_recipe(session->recipe);
    g_autofree char *request =
        dump_struct(session->store, &ojb_session_request_type, session->request);
    g_autofree char *findings = dump_struct(session->store, &ojb_result_type, session->result);
    /* This column is only for people who query the database. */
    const char *status = ojb_status_names[ojb_result_status(session->result)];

    g_assert(session->lock);
    return ojb_sql_change(session->store,
                          "UPDATE sessions SET recipe = ?, request = ?, findings = ?, status = ?, "
                          "spent = ?, budget_from = ? WHERE id = ?",
                          SQL_VALUES(SQL_TEXT(recipe), SQL_TEXT(request), SQL_TEXT(findings),
                                     SQL_TEXT(status), SQL_REAL(session->spent),
                                     SQL_REAL(session->budget_from), SQL_INT(session->id)),
                          error);
}

bool ojb_session_save_spent(OjbSession *session, GError **error)
{
    return ojb_sql_change(session->store, "UPDATE sessions SET spent = ? WHERE id = ?",
                          SQL_VALUES(SQL_REAL(session->spent), SQL_INT(session->id)), error);
}

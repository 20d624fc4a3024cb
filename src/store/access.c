#include "access.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The byte of SQLite's header that is 2 in a database with a write-ahead log. */
#define WRITE_VERSION_OFFSET 18

bool ojb_access_may_write(const OjbStore *store)
{
    return eaccess(store->path, W_OK) == 0 ? eaccess(store->folder, W_OK) == 0 : errno == ENOENT;
}

/* Whether the database is in write-ahead mode, but has no log because no process has it open. */
static bool is_at_rest(const OjbStore *store)
{
    g_autofree char *log = g_strconcat(store->path, "-wal", NULL);
    const int fd = open(store->path, O_RDONLY | O_CLOEXEC);
    char version = 0;

    if (fd < 0)
        return false;
    const bool read = pread(fd, &version, 1, WRITE_VERSION_OFFSET) == 1;
    close(fd);
    return read && version == 2 && !g_file_test(log, G_FILE_TEST_EXISTS);
}

bool ojb_access_copy(OjbStore *store, GError **error)
{
    g_autofree char *file = g_uri_escape_string(store->path, "/", FALSE);
    /* SQLite would create the log even for reading, unless the database is opened as immutable. */
    g_autofree char *uri =
        g_strconcat("file://", file, is_at_rest(store) ? "?immutable=1" : "", NULL);
    sqlite3 *source = NULL;

    if (sqlite3_open_v2(uri, &store->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) != SQLITE_OK)
        return ojb_sql_fail(store, error);
    sqlite3_busy_timeout(store->db, OJB_BUSY_MILLISECONDS);
    source = g_steal_pointer(&store->db);
    sqlite3_open(":memory:", &store->db);
    sqlite3_backup *backup = sqlite3_backup_init(store->db, "main", source, "main");
    const int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(backup);
    sqlite3_close(source);
    return code == SQLITE_DONE || ojb_fail_machine(error, "cannot read the database '%s': %s",
                                                   store->path, sqlite3_errstr(code));
}

/* Whether other hosts may have the folder too, by the numbers that statfs(2) gives. */
static bool is_shared(const char *folder)
{
    static const guint32 kinds[] = {
        0x6969,     /* NFS */
        0x517b,     /* SMB */
        0xff534d42, /* CIFS */
        0xfe534d42, /* SMB2 */
        0x5346414f, /* OpenAFS */
        0x6b414653, /* kAFS */
        0x00c36400, /* Ceph */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0xaad7aaea, /* PanFS */
        0x01161970, /* GFS2 */
        0x7461636f, /* OCFS2 */
        0x01021997, /* 9P */
        0x65735546, /* FUSE, which GlusterFS and sshfs use */
    };
    struct statfs system;

    if (statfs(folder, &system) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if ((guint32)system.f_type == kinds[i])
            return true;
    }
    return false;
}

bool ojb_access_choose_journal(OjbStore *store, bool is_new, GError **error)
{
    /* A write-ahead log is faster, but its users share memory, so they must be on one host. */
    if (is_shared(store->folder))
        return ojb_sql_script(store, "PRAGMA journal_mode = DELETE", error);
    /* A disk that this host exports looks local, so an existing database keeps its journal mode. */
    return !is_new || ojb_sql_script(store, "PRAGMA journal_mode = WAL", error);
}

#include "server/world/store.h"

#include <glib/gstdio.h>
#include <pthread.h>
#include <unistd.h>

#include "server/world/store_rows.h"

enum {
    STORE_FORMAT = 1,
    APPLICATION_ID = 0x54424c4b, /* "TBLK" */
    BUSY_TIMEOUT_MS = 10000,
};

struct store {
    pthread_mutex_t lock; /* recursive */
    sqlite3 *connection;
    GHashTable *statements; /* by the address of their text */
    char *path;
};

static bool fail(store *db, error *err)
{
    int code = sqlite3_errcode(db->connection);
    bool is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(db->connection) : 0;
    return error_set(err, "%s: %s%s", db->path, cause ? g_strerror(cause) : sqlite3_errmsg(db->connection),
                     is_damaged ? "; " RESTORE_ADVICE : "");
}

bool store_execute(store *db, const char *sql, error *err)
{
    pthread_mutex_lock(&db->lock);
    bool ok = sqlite3_exec(db->connection, sql, NULL, NULL, NULL) == SQLITE_OK || fail(db, err);
    pthread_mutex_unlock(&db->lock);
    return ok;
}

static sqlite3_stmt *compiled(store *db, const char *sql)
{
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement &&
        sqlite3_prepare_v3(db->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(db->statements, (void *)sql, statement);
    return statement;
}

sqlite3_stmt *store_query(store *db, const char *sql, const sql_value *values, error *err)
{
    pthread_mutex_lock(&db->lock);
    sqlite3_stmt *statement = compiled(db, sql);
    if (statement && sql_bind(statement, values) == SQLITE_OK)
        return statement;
    fail(db, err);
    pthread_mutex_unlock(&db->lock);
    return NULL;
}

bool store_row(sqlite3_stmt *statement)
{
    return sqlite3_step(statement) == SQLITE_ROW;
}

bool store_finish(store *db, sqlite3_stmt *statement, error *err)
{
    bool ok = sqlite3_reset(statement) == SQLITE_OK || fail(db, err);
    sqlite3_clear_bindings(statement);
    pthread_mutex_unlock(&db->lock);
    return ok;
}

bool store_number(store *db, const char *sql, const sql_value *values, int64_t *out, error *err)
{
    sqlite3_stmt *statement = store_query(db, sql, values, err);
    *out = statement && store_row(statement) ? sqlite3_column_int64(statement, 0) : 0;
    return statement && store_finish(db, statement, err);
}

bool store_change(store *db, const char *sql, const sql_value *values, error *err)
{
    int64_t unused;
    return store_number(db, sql, values, &unused, err);
}

bool store_begin(store *db, error *err)
{
    pthread_mutex_lock(&db->lock);
    if (store_execute(db, "BEGIN IMMEDIATE", err))
        return true;
    pthread_mutex_unlock(&db->lock);
    return false;
}

bool store_end(store *db, bool ok, error *err)
{
    ok = ok && store_execute(db, "COMMIT", err);
    if (!ok)
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    pthread_mutex_unlock(&db->lock);
    return ok;
}

bool store_sync(store *db, error *err)
{
    return store_execute(db, "PRAGMA wal_checkpoint(PASSIVE)", err);
}

bool store_settle(store *db, error *err)
{
    return store_execute(db, "PRAGMA wal_checkpoint(TRUNCATE)", err);
}

static bool mark_new(store *db, error *err)
{
    g_autofree char *sql =
        g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d; PRAGMA journal_mode = WAL",
                        APPLICATION_ID, STORE_FORMAT);
    return store_execute(db, sql, err);
}

static bool check_format(store *db, bool create, error *err)
{
    sqlite3_stmt *query =
        store_query(db, "SELECT * FROM pragma_application_id, pragma_user_version", NULL, err);
    if (!query)
        return false;
    store_row(query);
    int application = sqlite3_column_int(query, 0), format = sqlite3_column_int(query, 1);
    if (!store_finish(db, query, err))
        return false;
    if (create && application == 0)
        return mark_new(db, err);
    if (application != APPLICATION_ID)
        return error_set(err, "%s is not a Terrablock store; " RESTORE_ADVICE, db->path);
    return format <= STORE_FORMAT ||
           error_set(err, "%s has format %d, and this Terrablock reads up to %d: use a newer Terrablock",
                     db->path, format, STORE_FORMAT);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static store *connect_to(const char *path, const char *address, int flags, error *err)
{
    store *db = g_new0(store, 1);
    db->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    db->path = g_strdup(path);

    bool ok = (sqlite3_open_v2(address, &db->connection, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK &&
               sqlite3_busy_timeout(db->connection, BUSY_TIMEOUT_MS) == SQLITE_OK) ||
              fail(db, err);
    if (ok && check_format(db, flags & SQLITE_OPEN_CREATE, err) &&
        store_execute(db, "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON", err))
        return db;
    store_close(db);
    return NULL;
}

static bool has_log(const char *path)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    GStatBuf status;
    return g_stat(log, &status) == 0 && status.st_size > 0;
}

store *store_open(const char *path, bool create, error *err)
{
    /* Absolute, or SQLite would take a folder named "file:..." for a URI. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(absolute);
    /* Even a reader would have to make the log's files. */
    if (!create && access(folder, W_OK) != 0 && !has_log(path))
        return store_open_still(path, err);
    return connect_to(path, absolute, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), err);
}

store *store_open_still(const char *path, error *err)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (has_log(path)) {
        error_set(err,
                  "%s is being written, or its writer was killed; stop any server, and run --prepare again",
                  path);
        return NULL;
    }
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL),
                    *address = g_strconcat(uri, "?immutable=1", NULL);
    return connect_to(path, address, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, err);
}

bool store_copy(store *db, const char *path, error *err)
{
    sqlite3 *copy = NULL;
    int status = sqlite3_open(path, &copy);
    pthread_mutex_lock(&db->lock);
    sqlite3_backup *backup =
        status == SQLITE_OK ? sqlite3_backup_init(copy, "main", db->connection, "main") : NULL;
    status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);
    pthread_mutex_unlock(&db->lock);
    sqlite3_close(copy);
    return status == SQLITE_DONE ||
           error_set(err, "cannot copy %s to %s: %s", db->path, path, sqlite3_errstr(status));
}

bool store_verify(store *db, error *err)
{
    sqlite3_stmt *query =
        store_query(db,
                    "SELECT * FROM pragma_integrity_check(1) WHERE integrity_check != 'ok' UNION ALL "
                    "SELECT 'a row of ' || \"table\" || ' refers to nothing' FROM pragma_foreign_key_check",
                    NULL, err);
    if (!query)
        return false;
    g_autofree char *fault = store_row(query) ? g_strdup(row_text(query, 0)) : NULL;
    return store_finish(db, query, err) && (!fault || error_set(err, "%s is damaged (%s); " RESTORE_ADVICE,
                                                                db->path, g_strdelimit(fault, "\n", ' ')));
}

void store_close(store *db)
{
    if (!db)
        return;
    g_hash_table_destroy(db->statements);
    sqlite3_close(db->connection);
    g_free(db->path);
    g_free(db);
}

#include "gen/osm/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "gen/sources/seals.h"

enum { HEADER_BYTES = 100, SEAL_AT = 60 /* the header's user_version */ };

struct database {
    sqlite3 *connection;
    GHashTable *statements; /* by the address of their text */
    char *path;
    bool has_failed;
    error cause;
};

static void fail(database *db, const char *cause)
{
    if (!db->has_failed)
        error_set(&db->cause, "%s: %s", db->path, cause);
    db->has_failed = true;
}

static void note_status(database *db, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        fail(db, sqlite3_errmsg(db->connection));
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static database *connect_to(const char *path, int flags)
{
    database *db = g_new0(database, 1);
    db->path = g_strdup(path);
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    note_status(db, sqlite3_open_v2(path, &db->connection, flags | SQLITE_OPEN_NOMUTEX, "unix-none"));
    return db;
}

database *database_create(const char *path)
{
    unlink(path);
    database *db = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    database_execute(db, "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                         "PRAGMA cache_size = -16000; BEGIN");
    return db;
}

bool database_put_in_place(const char *draft, const char *path, error *err)
{
    uint32_t seal = seal_of_file(draft, HEADER_BYTES);
    int file = open(draft, O_WRONLY | O_CLOEXEC);
    bool ok = (file >= 0 && pwrite(file, &seal, sizeof seal, SEAL_AT) == sizeof seal && fsync(file) == 0 &&
               rename(draft, path) == 0) ||
              error_set(err, "cannot write %s: %s", path, g_strerror(errno));
    if (file >= 0)
        close(file);
    return ok;
}

bool database_is_damaged(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    uint32_t seal = 0;
    bool has_seal = pread(file, &seal, sizeof seal, SEAL_AT) == sizeof seal;
    close(file);
    return !has_seal || (seal != 0 && seal != seal_of_file(path, HEADER_BYTES));
}

database *database_open(const char *path)
{
    database *db = connect_to(path, SQLITE_OPEN_READONLY);
    database_execute(db, "PRAGMA cache_size = -512; PRAGMA locking_mode = EXCLUSIVE");
    return db;
}

void database_close(database *db)
{
    if (!db)
        return;
    g_hash_table_unref(db->statements);
    sqlite3_close(db->connection);
    g_free(db->path);
    g_free(db);
}

bool database_check(database *db, error *err)
{
    if (!db->has_failed)
        return true;
    *err = db->cause;
    db->has_failed = false;
    return false;
}

bool database_has_failed(const database *db)
{
    return db->has_failed;
}

void database_execute(database *db, const char *sql)
{
    if (!db->has_failed)
        note_status(db, sqlite3_exec(db->connection, sql, NULL, NULL, NULL));
}

sqlite3_stmt *database_query(database *db, const char *sql, const sql_value *values)
{
    sqlite3_stmt *query = g_hash_table_lookup(db->statements, sql);
    if (!query && !db->has_failed) {
        note_status(db, sqlite3_prepare_v2(db->connection, sql, -1, &query, NULL));
        g_hash_table_insert(db->statements, (void *)sql, query);
    }
    sqlite3_reset(query);
    if (!db->has_failed)
        note_status(db, sql_bind(query, values));
    return query;
}

bool database_row(database *db, sqlite3_stmt *query)
{
    int status = db->has_failed ? SQLITE_DONE : sqlite3_step(query);
    note_status(db, status);
    return status == SQLITE_ROW;
}

bool database_run(database *db, const char *sql, const sql_value *values)
{
    database_row(db, database_query(db, sql, values));
    return !db->has_failed && sqlite3_changes(db->connection) > 0;
}

void database_struct(database *db, sqlite3_stmt *query, int column, void *out, size_t size)
{
    memset(out, 0, size);
    if ((size_t)sqlite3_column_bytes(query, column) == size)
        memcpy(out, sqlite3_column_blob(query, column), size);
    else
        fail(db, "the file is damaged");
}

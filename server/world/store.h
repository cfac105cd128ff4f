/* store.sqlite: what people made and what cannot be made again. Each part of the program keeps its own tables
 * in it. Any thread may call these, but all of them block: none is for the event loop.
 * One thread holds the store at a time, and chunks and edits wait for it: keep transactions short. */
#pragma once

#include "core/error.h"
#include "gen/sql.h"

/* SQLite would replay a log that was left behind onto the restored file. */
#define RESTORE_ADVICE "restore it from a backup, after deleting any store.sqlite-wal and store.sqlite-shm"

typedef struct store store;

/* A missing file is an error unless `create` is set, and so is a store of a newer format. */
store *store_open(const char *path, bool create, error *err);
/* For reading a store that nobody writes. It takes no lock, and so is safe on a network's file system. */
store *store_open_still(const char *path, error *err);
/* Accepts NULL. */
void store_close(store *db);

/* Statements without parameters, such as a part's CREATE TABLE IF NOT EXISTS. */
bool store_execute(store *db, const char *sql, error *err);

/* Holds the store until `store_finish`. `sql` must be a constant: it is compiled once. Different statements
 * may nest. `values` may be NULL. On failure returns NULL and holds nothing. */
sqlite3_stmt *store_query(store *db, const char *sql, const sql_value *values, error *err);
/* Steps to the next row. False at the end, and on a failure, which `store_finish` reports. */
bool store_row(sqlite3_stmt *statement);
bool store_finish(store *db, sqlite3_stmt *statement, error *err);
/* All three, for a statement that returns no rows. */
bool store_change(store *db, const char *sql, const sql_value *values, error *err);
/* The same for one that gives a whole number; 0 if it gives no row. */
bool store_number(store *db, const char *sql, const sql_value *values, int64_t *out, error *err);

/* A transaction, which holds the store. If it began, end it: that commits when `ok`, else rolls back and
 * leaves `err` alone. Returns whether it committed. */
bool store_begin(store *db, error *err);
bool store_end(store *db, bool ok, error *err);

/* What is committed survives the end of the process. After this it survives a power cut too. */
bool store_sync(store *db, error *err);
/* Empties the log into the store's own file, as `store_open_still` needs. */
bool store_settle(store *db, error *err);

/* As it is at one moment, whoever writes to it. `path` is absolute. */
bool store_copy(store *db, const char *path, error *err);
/* Reads all of it, and fails at the first damage. */
bool store_verify(store *db, error *err);

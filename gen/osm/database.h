/* An SQLite file in the cache, for one thread at a time. After a failure queries give no rows, until
 * `database_check` has reported it. */
#pragma once
#include <stdint.h>

#include "core/error.h"
#include "gen/sql.h"

typedef struct database database;

/* A new one has no journal: it is of no use until it is closed, so it is written under another name. */
database *database_create(const char *path);
/* Seals a draft that is complete and closed, and gives it its name. */
bool database_put_in_place(const char *draft, const char *path, error *err);
/* Whether the file is there, and not as it was sealed. */
bool database_is_damaged(const char *path);
/* Of a file that never changes. */
database *database_open(const char *path);
/* Accepts NULL. */
void database_close(database *db);
bool database_check(database *db, error *err);
bool database_has_failed(const database *db);

/* Statements without values. */
void database_execute(database *db, const char *sql);
/* `sql` is a constant, compiled once; different ones may nest. `values` may be NULL. */
sqlite3_stmt *database_query(database *db, const char *sql, const sql_value *values);
bool database_row(database *db, sqlite3_stmt *query);
/* Returns whether it changed a row. */
bool database_run(database *db, const char *sql, const sql_value *values);

/* Copies a blob that must have this very size. */
void database_struct(database *db, sqlite3_stmt *query, int column, void *out, size_t size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(database, database_close)

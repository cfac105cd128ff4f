/* What the files that hold the models' SQL share. */
#pragma once
#include "core/position.h"
#include "gen/models/mesh/mesh.h"
#include "server/world/store.h"

/* Of a row of model_files: neither staged ("?" and its path) nor waiting to be swept ("!" and its id).
 * While it is staged, its `content` is the Unix time at which an import last took it up. */
#define FILE_IS_LIVE "substr(path, 1, 1) = '/'"
#define RETIRE_FILES "UPDATE model_files SET path = '!' || id, name = '' WHERE "
#define RETIRE_FILE RETIRE_FILES "id = ?1"

static const char *const altitude_mode_names[] = {[ALTITUDE_OVER_ORIGIN] = "over_origin",
                                                  [ALTITUDE_OVER_FOOTPRINT] = "over_footprint",
                                                  [ALTITUDE_ABSOLUTE] = "absolute",
                                                  [ALTITUDE_HANGING] = "hanging",
                                                  [ALTITUDE_SURVEYED] = "surveyed"};

/* Binds ?1 to ?4 to min_x, max_x, min_z and max_z. */
static inline sqlite3_stmt *prepare_with_box(store *db, const char *sql, column_box box, error *err)
{
    sqlite3_stmt *statement = store_prepare(db, sql, err);
    const int32_t edges[] = {box.min.x, box.max.x, box.min.z, box.max.z};
    for (int i = 0; statement && i < 4; i++)
        sqlite3_bind_int(statement, i + 1, edges[i]);
    return statement;
}

static inline sqlite3_stmt *prepare_with_id(store *db, const char *sql, int64_t id, error *err)
{
    sqlite3_stmt *statement = store_prepare(db, sql, err);
    if (statement)
        sqlite3_bind_int64(statement, 1, id);
    return statement;
}

static inline bool run_with_id(store *db, const char *sql, int64_t id, error *err)
{
    sqlite3_stmt *statement = prepare_with_id(db, sql, id, err);
    return statement && store_run(db, statement, err);
}

static inline reader column_bytes(sqlite3_stmt *row, int column)
{
    const uint8_t *bytes = sqlite3_column_blob(row, column);
    return (reader){bytes, (size_t)sqlite3_column_bytes(row, column), false};
}

/* From min_x, min_z, max_x and max_z. */
static inline column_box column_edges(sqlite3_stmt *row, int first)
{
    return (column_box){{sqlite3_column_int(row, first), sqlite3_column_int(row, first + 1)},
                        {sqlite3_column_int(row, first + 2), sqlite3_column_int(row, first + 3)}};
}

/* Values that take several columns of the store. */
#pragma once
#include "core/buffer.h"
#include "net/pose.h"
#include "server/world/store.h"

#define SQL_POSE(at) \
    SQL_REAL((at).x), SQL_REAL((at).y), SQL_REAL((at).z), SQL_REAL((at).yaw), SQL_REAL((at).pitch)
#define SQL_CORNERS(box) \
    SQL_WHOLE((box).min.x), SQL_WHOLE((box).min.z), SQL_WHOLE((box).max.x), SQL_WHOLE((box).max.z)
/* In the order of an R-tree's columns. */
#define SQL_SPANS(box) \
    SQL_WHOLE((box).min.x), SQL_WHOLE((box).max.x), SQL_WHOLE((box).min.z), SQL_WHOLE((box).max.z)

static inline pose row_pose(sqlite3_stmt *row, int first)
{
    return (pose){sqlite3_column_double(row, first), sqlite3_column_double(row, first + 1),
                  sqlite3_column_double(row, first + 2), (float)sqlite3_column_double(row, first + 3),
                  (float)sqlite3_column_double(row, first + 4)};
}

static inline column_pos row_position(sqlite3_stmt *row, int first)
{
    return (column_pos){sqlite3_column_int(row, first), sqlite3_column_int(row, first + 1)};
}

static inline column_box row_corners(sqlite3_stmt *row, int first)
{
    return (column_box){row_position(row, first), row_position(row, first + 2)};
}

/* These two last until the next row. */
static inline const char *row_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static inline reader row_bytes(sqlite3_stmt *row, int column)
{
    const uint8_t *bytes = sqlite3_column_blob(row, column);
    return (reader){bytes, (size_t)sqlite3_column_bytes(row, column), false};
}

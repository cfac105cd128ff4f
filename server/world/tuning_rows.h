/* What the SQL of tunings and of the list of models share. */
#pragma once
#include "server/world/model_rows.h"

#define FILE_AS_F_IS_LIVE "substr(f.path, 1, 1) = '/'"
#define WITH_ALL                                                                          \
    " CROSS JOIN model_files f ON f.id = m.file LEFT JOIN model_objects o ON o.id = m.id" \
    " LEFT JOIN model_tunings t ON t.model = m.id"

static inline void bind_box(sqlite3_stmt *statement, int first, column_box box)
{
    const int32_t edges[] = {box.min.x, box.min.z, box.max.x, box.max.z};
    for (int i = 0; i < 4; i++)
        sqlite3_bind_int(statement, first + i, edges[i]);
}

static inline column_pos position_in(sqlite3_stmt *row, int first)
{
    return (column_pos){sqlite3_column_int(row, first), sqlite3_column_int(row, first + 1)};
}

static inline char *text_in(sqlite3_stmt *row, int column)
{
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

static inline GArray *ids_of(store *db, sqlite3_stmt *rows, error *err)
{
    if (!rows)
        return NULL;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (store_row(rows))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(rows, 0)}, 1);
    return store_finish(db, rows, err) ? g_steal_pointer(&ids) : NULL;
}

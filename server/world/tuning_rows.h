/* What the SQL of tunings and of the list of models share. */
#pragma once
#include "server/world/model_rows.h"

#define FILE_AS_F_IS_LIVE "substr(f.path, 1, 1) = '/'"
#define WITH_ALL                                                                          \
    " CROSS JOIN model_files f ON f.id = m.file LEFT JOIN model_objects o ON o.id = m.id" \
    " LEFT JOIN model_tunings t ON t.model = m.id"

static inline GArray *ids_of(store *db, sqlite3_stmt *rows, error *err)
{
    if (!rows)
        return NULL;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (store_row(rows))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(rows, 0)}, 1);
    return store_finish(db, rows, err) ? g_steal_pointer(&ids) : NULL;
}

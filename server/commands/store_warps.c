#include "server/commands/store_warps.h"

bool store_load_warps(store *db, GArray *out, error *err)
{
    if (!store_execute(
            db,
            "CREATE TABLE IF NOT EXISTS warps (key TEXT PRIMARY KEY, name TEXT NOT NULL,"
            " x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL)",
            err))
        return false;
    sqlite3_stmt *rows = store_prepare(db, "SELECT name, x, y, z, yaw, pitch FROM warps", err);
    if (!rows)
        return false;
    while (store_row(rows)) {
        warp place = {.at = {sqlite3_column_double(rows, 1), sqlite3_column_double(rows, 2),
                             sqlite3_column_double(rows, 3), (float)sqlite3_column_double(rows, 4),
                             (float)sqlite3_column_double(rows, 5)}};
        given_name_copy(place.name, (const char *)sqlite3_column_text(rows, 0));
        g_array_append_val(out, place);
    }
    return store_finish(db, rows, err);
}

bool store_put_warp(store *db, const warp *place, error *err)
{
    sqlite3_stmt *insert =
        store_prepare(db, "INSERT OR REPLACE INTO warps VALUES (?, ?, ?, ?, ?, ?, ?)", err);
    if (!insert)
        return false;
    sqlite3_bind_text(insert, 1, given_name_key(place->name), -1, g_free);
    sqlite3_bind_text(insert, 2, g_strdup(place->name), -1, g_free);
    const double numbers[] = {place->at.x, place->at.y, place->at.z, place->at.yaw, place->at.pitch};
    for (int i = 0; i < (int)G_N_ELEMENTS(numbers); i++)
        sqlite3_bind_double(insert, 3 + i, numbers[i]);
    return store_run(db, insert, err);
}

bool store_delete_warp(store *db, const char *name, error *err)
{
    sqlite3_stmt *removal = store_prepare(db, "DELETE FROM warps WHERE key = ?", err);
    if (!removal)
        return false;
    sqlite3_bind_text(removal, 1, given_name_key(name), -1, g_free);
    return store_run(db, removal, err);
}

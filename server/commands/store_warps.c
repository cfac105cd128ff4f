#include "server/commands/store_warps.h"

#include "server/world/store_rows.h"

bool store_load_warps(store *db, GArray *out, error *err)
{
    if (!store_execute(
            db,
            "CREATE TABLE IF NOT EXISTS warps (key TEXT PRIMARY KEY, name TEXT NOT NULL,"
            " x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL)",
            err))
        return false;
    sqlite3_stmt *rows = store_query(db, "SELECT name, x, y, z, yaw, pitch FROM warps", NULL, err);
    if (!rows)
        return false;
    while (store_row(rows)) {
        warp place = {.at = row_pose(rows, 1)};
        given_name_copy(place.name, row_text(rows, 0));
        g_array_append_val(out, place);
    }
    return store_finish(db, rows, err);
}

bool store_put_warp(store *db, const warp *place, error *err)
{
    g_autofree char *key = given_name_key(place->name);
    return store_change(db, "INSERT OR REPLACE INTO warps VALUES (?, ?, ?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(key), SQL_TEXT(place->name), SQL_POSE(place->at)), err);
}

bool store_delete_warp(store *db, const char *name, error *err)
{
    g_autofree char *key = given_name_key(name);
    return store_change(db, "DELETE FROM warps WHERE key = ?", SQL_VALUES(SQL_TEXT(key)), err);
}

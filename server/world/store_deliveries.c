#include "server/world/store_deliveries.h"

bool store_deliveries_note(store *db, region_pos pos, const GArray *deliveries, error *err)
{
    if (deliveries->len == 0)
        return true;
    if (!store_begin(db, err))
        return false;
    bool ok = store_execute(db,
                            "CREATE TABLE IF NOT EXISTS map_data (region_x INTEGER, region_z INTEGER,"
                            " name TEXT, url TEXT, date TEXT, PRIMARY KEY (region_x, region_z, url, date))",
                            err) &&
              store_change(db, "DELETE FROM map_data WHERE region_x = ? AND region_z = ?",
                           SQL_VALUES(SQL_WHOLE(pos.x), SQL_WHOLE(pos.z)), err);
    for (guint i = 0; ok && i < deliveries->len; i++) {
        const osm_delivery *from = &g_array_index(deliveries, osm_delivery, i);
        ok = store_change(db, "INSERT OR IGNORE INTO map_data VALUES (?, ?, ?, ?, ?)",
                          SQL_VALUES(SQL_WHOLE(pos.x), SQL_WHOLE(pos.z), SQL_TEXT(from->name),
                                     SQL_TEXT(from->url), SQL_TEXT(from->date)),
                          err);
    }
    return store_end(db, ok, err);
}

/* Named areas that are closed to builders: in the store, and in memory for the event loop. */
#include "server/world/parts.h"
#include "server/world/store_rows.h"

enum { MOST_PROTECTIONS = 10000 }; /* each edit is held against all of them */

struct protections {
    pthread_mutex_t lock;
    GArray *areas;
};

static bool reload(protections *list, store *db, error *err)
{
    sqlite3_stmt *query =
        store_query(db, "SELECT name, min_x, min_z, max_x, max_z FROM protections ORDER BY name", NULL, err);
    if (!query)
        return false;
    g_autoptr(GArray) areas = g_array_new(false, false, sizeof(protection));
    while (store_row(query)) {
        protection found = {.area = row_corners(query, 1)};
        g_strlcpy(found.name, row_text(query, 0), sizeof found.name);
        g_array_append_val(areas, found);
    }
    if (!store_finish(db, query, err))
        return false;
    pthread_mutex_lock(&list->lock);
    if (list->areas)
        g_array_unref(list->areas);
    list->areas = g_steal_pointer(&areas);
    pthread_mutex_unlock(&list->lock);
    return true;
}

protections *protections_open(store *db, error *err)
{
    protections *list = g_new0(protections, 1);
    pthread_mutex_init(&list->lock, NULL);
    if (!store_execute(db,
                       "CREATE TABLE IF NOT EXISTS protections(name TEXT NOT NULL PRIMARY KEY COLLATE NOCASE,"
                       " min_x INTEGER, min_z INTEGER, max_x INTEGER, max_z INTEGER)",
                       err) ||
        !reload(list, db, err))
        g_clear_pointer(&list, g_free);
    return list;
}

void protections_free(protections *areas)
{
    if (!areas)
        return;
    g_array_unref(areas->areas);
    g_free(areas);
}

bool world_protect(world *place, const char *name, column_box area, error *err)
{
    if (!*name || strlen(name) >= PROTECTION_NAME_SIZE)
        return error_set(err, "the name of a protected area has from 1 to %d bytes",
                         PROTECTION_NAME_SIZE - 1);
    g_autoptr(GArray) present = world_protections(place);
    if (present->len >= MOST_PROTECTIONS)
        return error_set(err, "a world holds at most %d protected areas", MOST_PROTECTIONS);
    return world_freeze(place, err) &&
           store_change(place->db, "REPLACE INTO protections VALUES(?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(name), SQL_CORNERS(area)), err) &&
           reload(place->protected, place->db, err);
}

bool world_unprotect(world *place, const char *name, error *err)
{
    sqlite3_stmt *removal = store_query(place->db, "DELETE FROM protections WHERE name = ? RETURNING name",
                                        SQL_VALUES(SQL_TEXT(name)), err);
    if (!removal)
        return false;
    bool existed = store_row(removal);
    return store_finish(place->db, removal, err) &&
           (existed ? reload(place->protected, place->db, err)
                    : error_set(err, "no protected area is named %s", name));
}

bool world_is_protected(world *place, column_box area, protection *out)
{
    protections *list = place->protected;
    pthread_mutex_lock(&list->lock);
    bool found = false;
    for (guint i = 0; i < list->areas->len && !found; i++) {
        const protection *candidate = &g_array_index(list->areas, protection, i);
        found = boxes_overlap(candidate->area, area);
        if (found && out)
            *out = *candidate;
    }
    pthread_mutex_unlock(&list->lock);
    return found;
}

GArray *world_protections(world *place)
{
    pthread_mutex_lock(&place->protected->lock);
    GArray *copy = g_array_copy(place->protected->areas);
    pthread_mutex_unlock(&place->protected->lock);
    return copy;
}

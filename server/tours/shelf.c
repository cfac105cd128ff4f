#include "server/tours/shelf.h"

#include <pthread.h>

#include "server/world/store.h"
#include "server/world/store_rows.h"

struct tour_shelf {
    world *place;
    pthread_mutex_t lock;
    GArray *tours; /* replaced, never changed */
};

static GArray *load(store *db, error *err)
{
    sqlite3_stmt *rows = store_query(db,
                                     "SELECT number, name, speed, loops, x, y, z, yaw, pitch FROM tours"
                                     " JOIN tour_waypoints USING (key) ORDER BY key, number",
                                     NULL, err);
    if (!rows)
        return NULL;
    g_autoptr(GArray) tours = g_array_new(FALSE, TRUE, sizeof(tour));
    while (store_row(rows)) {
        if (sqlite3_column_int(rows, 0) == 0 || tours->len == 0)
            g_array_set_size(tours, tours->len + 1);
        tour *path = &g_array_index(tours, tour, tours->len - 1);
        given_name_copy(path->name, row_text(rows, 1));
        path->speed = sqlite3_column_double(rows, 2);
        path->loops = sqlite3_column_int(rows, 3);
        if (path->count < MOST_WAYPOINTS)
            path->waypoints[path->count++] = row_pose(rows, 4);
    }
    return store_finish(db, rows, err) ? g_steal_pointer(&tours) : NULL;
}

tour_shelf *tour_shelf_open(world *place, error *err)
{
    store *db = world_store(place);
    if (!store_execute(
            db,
            "CREATE TABLE IF NOT EXISTS tours (key TEXT PRIMARY KEY, name TEXT NOT NULL,"
            " speed REAL NOT NULL CHECK (speed > 0), loops INTEGER NOT NULL);"
            "CREATE TABLE IF NOT EXISTS tour_waypoints (key TEXT NOT NULL, number INTEGER NOT NULL,"
            " x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL,"
            " PRIMARY KEY (key, number))",
            err))
        return NULL;
    GArray *tours = load(db, err);
    if (!tours)
        return NULL;
    tour_shelf *shelf = g_new(tour_shelf, 1);
    *shelf = (tour_shelf){place, PTHREAD_MUTEX_INITIALIZER, tours};
    return shelf;
}

void tour_shelf_free(tour_shelf *shelf)
{
    if (shelf)
        g_array_unref(shelf->tours);
    g_free(shelf);
}

GArray *tour_shelf_list(tour_shelf *shelf)
{
    pthread_mutex_lock(&shelf->lock);
    GArray *tours = g_array_ref(shelf->tours);
    pthread_mutex_unlock(&shelf->lock);
    return tours;
}

bool tour_shelf_find(tour_shelf *shelf, const char *name, tour *out)
{
    g_autoptr(GArray) tours = tour_shelf_list(shelf);
    g_autofree char *wanted = given_name_key(name);
    for (guint i = 0; i < tours->len; i++) {
        g_autofree char *key = given_name_key(g_array_index(tours, tour, i).name);
        if (g_str_equal(key, wanted)) {
            *out = g_array_index(tours, tour, i);
            return true;
        }
    }
    return false;
}

static bool write_tour(store *db, const tour *path, error *err)
{
    g_autofree char *key = given_name_key(path->name);
    bool ok = store_change(db, "DELETE FROM tours WHERE key = ?", SQL_VALUES(SQL_TEXT(key)), err) &&
              store_change(db, "DELETE FROM tour_waypoints WHERE key = ?", SQL_VALUES(SQL_TEXT(key)), err);
    if (ok && path->count > 0)
        ok = store_change(
            db, "INSERT INTO tours VALUES (?, ?, ?, ?)",
            SQL_VALUES(SQL_TEXT(key), SQL_TEXT(path->name), SQL_REAL(path->speed), SQL_WHOLE(path->loops)),
            err);
    for (int i = 0; ok && i < path->count; i++)
        ok = store_change(db, "INSERT INTO tour_waypoints VALUES (?, ?, ?, ?, ?, ?, ?)",
                          SQL_VALUES(SQL_TEXT(key), SQL_WHOLE(i), SQL_POSE(path->waypoints[i])), err);
    return ok;
}

bool tour_shelf_put(tour_shelf *shelf, const tour *path, error *err)
{
    store *db = world_store(shelf->place);
    if (!world_freeze(shelf->place, err) || !store_begin(db, err) ||
        !store_end(db, write_tour(db, path, err), err))
        return false;
    GArray *tours = load(db, err);
    if (!tours)
        return false;
    pthread_mutex_lock(&shelf->lock);
    g_array_unref(shelf->tours);
    shelf->tours = tours;
    pthread_mutex_unlock(&shelf->lock);
    return true;
}

#include "server/tours/shelf.h"

#include <pthread.h>

#include "server/world/store.h"

struct tour_shelf {
    world *place;
    pthread_mutex_t lock;
    GArray *tours; /* replaced, never changed */
};

static GArray *load(store *db, error *err)
{
    sqlite3_stmt *rows = store_prepare(db,
                                       "SELECT number, name, speed, loops, x, y, z, yaw, pitch FROM tours"
                                       " JOIN tour_waypoints USING (key) ORDER BY key, number",
                                       err);
    if (!rows)
        return NULL;
    g_autoptr(GArray) tours = g_array_new(FALSE, TRUE, sizeof(tour));
    while (store_row(rows)) {
        if (sqlite3_column_int(rows, 0) == 0 || tours->len == 0)
            g_array_set_size(tours, tours->len + 1);
        tour *path = &g_array_index(tours, tour, tours->len - 1);
        given_name_copy(path->name, (const char *)sqlite3_column_text(rows, 1));
        path->speed = sqlite3_column_double(rows, 2);
        path->loops = sqlite3_column_int(rows, 3);
        if (path->count < MOST_WAYPOINTS)
            path->waypoints[path->count++] =
                (pose){sqlite3_column_double(rows, 4), sqlite3_column_double(rows, 5),
                       sqlite3_column_double(rows, 6), (float)sqlite3_column_double(rows, 7),
                       (float)sqlite3_column_double(rows, 8)};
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

/* The first parameter is the tour's key, then come the numbers, and then its name if there is one more. */
static bool run(store *db, const char *sql, const tour *path, const double *numbers, int count, error *err)
{
    sqlite3_stmt *statement = store_prepare(db, sql, err);
    if (!statement)
        return false;
    sqlite3_bind_text(statement, 1, given_name_key(path->name), -1, g_free);
    for (int i = 0; i < count; i++)
        sqlite3_bind_double(statement, 2 + i, numbers[i]);
    if (sqlite3_bind_parameter_count(statement) > 1 + count)
        sqlite3_bind_text(statement, 2 + count, g_strdup(path->name), -1, g_free);
    return store_run(db, statement, err);
}

static bool write_tour(store *db, const tour *path, error *err)
{
    bool ok = run(db, "DELETE FROM tours WHERE key = ?", path, NULL, 0, err) &&
              run(db, "DELETE FROM tour_waypoints WHERE key = ?", path, NULL, 0, err) &&
              (path->count == 0 || run(db, "INSERT INTO tours (key, speed, loops, name) VALUES (?, ?, ?, ?)",
                                       path, (double[]){path->speed, path->loops}, 2, err));
    for (int i = 0; ok && i < path->count; i++) {
        pose at = path->waypoints[i];
        const double numbers[] = {i, at.x, at.y, at.z, at.yaw, at.pitch};
        ok = run(db, "INSERT INTO tour_waypoints VALUES (?, ?, ?, ?, ?, ?, ?)", path, numbers,
                 G_N_ELEMENTS(numbers), err);
    }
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

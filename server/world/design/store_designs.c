#include "server/world/design/store_designs.h"

/* In the order of their columns, which come last. */
static const size_t numbers[] = {
    offsetof(design_part, tip.at.x),        offsetof(design_part, tip.at.z),
    offsetof(design_part, tip.elevation_m), offsetof(design_part, tip.radius_m),
    offsetof(design_part, tip.slope_deg),   offsetof(design_part, ground_m),
    offsetof(design_part, print.width_m),   offsetof(design_part, print.turn_deg),
    offsetof(design_part, print.strength),  offsetof(design_part, print.fade_m),
};
enum { FIRST_NUMBER = 9 };

bool store_designs_create(store *db, error *err)
{
    return store_execute(
        db,
        /* A step's state is 0 while it stands, 1 when it is undone, and 2 when it can no longer be redone. */
        "CREATE TABLE IF NOT EXISTS design_steps (id INTEGER PRIMARY KEY, author TEXT NOT NULL COLLATE "
        "NOCASE,"
        " time INTEGER NOT NULL, summary TEXT NOT NULL, state INTEGER NOT NULL);"
        "CREATE INDEX IF NOT EXISTS design_steps_by_author ON design_steps (author, state);"
        "CREATE TABLE IF NOT EXISTS design_heightmaps (id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
        " hash INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL, width_m REAL NOT NULL,"
        " depth_m REAL NOT NULL, rises_m BLOB NOT NULL);"
        "CREATE TABLE IF NOT EXISTS design_parts (step INTEGER NOT NULL REFERENCES design_steps,"
        " id INTEGER NOT NULL, kind INTEGER NOT NULL, is_removed INTEGER NOT NULL, design TEXT NOT NULL,"
        " name TEXT NOT NULL, is_on INTEGER, mode INTEGER, heightmap INTEGER, x REAL, z REAL, elevation_m "
        "REAL,"
        " radius_m REAL, slope_deg REAL, ground_m REAL, width_m REAL, turn_deg REAL, strength REAL, fade_m "
        "REAL,"
        " PRIMARY KEY (id, step)) WITHOUT ROWID",
        err);
}

static bool read_number(store *db, const char *sql, int64_t *out, error *err)
{
    sqlite3_stmt *query = store_prepare(db, sql, err);
    if (!query)
        return false;
    *out = store_row(query) ? sqlite3_column_int64(query, 0) : 0;
    return store_finish(db, query, err);
}

bool store_designs_exist(store *db, bool *out, error *err)
{
    int64_t count = 0;
    bool ok = read_number(db, "SELECT count(*) FROM sqlite_master WHERE name = 'design_parts'", &count, err);
    *out = count > 0;
    return ok;
}

bool store_designs_last_id(store *db, int64_t *out, error *err)
{
    return read_number(db, "SELECT max(id) FROM design_parts WHERE kind < 2", out, err);
}

static design_part part_of_row(sqlite3_stmt *row)
{
    design_part part = {sqlite3_column_int64(row, 1),
                        (part_kind)sqlite3_column_int(row, 2),
                        sqlite3_column_int(row, 3),
                        .is_on = sqlite3_column_int(row, 6),
                        .mode = (earth_mode)(sqlite3_column_int(row, 7) & EARTH_BOTH),
                        .heightmap = sqlite3_column_int64(row, 8)};
    g_strlcpy(part.design, (const char *)sqlite3_column_text(row, 4), sizeof part.design);
    g_strlcpy(part.name, (const char *)sqlite3_column_text(row, 5), sizeof part.name);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *(double *)((char *)&part + numbers[i]) = sqlite3_column_double(row, FIRST_NUMBER + (int)i);
    part.print.centre = part.tip.at;
    return part;
}

GArray *store_designs_load(store *db, int64_t flipped, error *err)
{
    sqlite3_stmt *query = store_prepare(db,
                                        "SELECT p.*, max(step) FROM design_parts p JOIN design_steps s"
                                        " ON s.id = step WHERE (state = 0) != (step = ?) GROUP BY p.id",
                                        err);
    if (!query)
        return NULL;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(design_part));
    sqlite3_bind_int64(query, 1, flipped);
    while (store_row(query))
        g_array_append_vals(parts, (design_part[]){part_of_row(query)}, 1);
    return store_finish(db, query, err) ? g_steal_pointer(&parts) : NULL;
}

static bool add_part(store *db, int64_t step, const design_part *part, error *err)
{
    sqlite3_stmt *insert = store_prepare(
        db, "INSERT INTO design_parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", err);
    if (!insert)
        return false;
    sqlite3_bind_int64(insert, 1, step);
    sqlite3_bind_int64(insert, 2, part->id);
    sqlite3_bind_int(insert, 3, (int)part->kind);
    sqlite3_bind_int(insert, 4, part->is_removed);
    sqlite3_bind_text(insert, 5, part->design, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 6, part->name, -1, SQLITE_STATIC);
    sqlite3_bind_int(insert, 7, part->is_on);
    sqlite3_bind_int(insert, 8, (int)part->mode);
    sqlite3_bind_int64(insert, 9, part->heightmap);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sqlite3_bind_double(insert, FIRST_NUMBER + 1 + (int)i,
                            *(const double *)((const char *)part + numbers[i]));
    return store_run(db, insert, err);
}

static bool add_step(store *db, const char *author, const char *summary, int64_t *id, error *err)
{
    sqlite3_stmt *update =
        store_prepare(db, "UPDATE design_steps SET state = 2 WHERE author = ? AND state = 1", err);
    if (!update)
        return false;
    sqlite3_bind_text(update, 1, author, -1, SQLITE_STATIC);
    sqlite3_stmt *insert =
        store_run(db, update, err)
            ? store_prepare(db, "INSERT INTO design_steps VALUES (NULL, ?, unixepoch(), ?, 0) RETURNING id",
                            err)
            : NULL;
    if (!insert)
        return false;
    sqlite3_bind_text(insert, 1, author, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 2, summary, -1, SQLITE_STATIC);
    *id = store_row(insert) ? sqlite3_column_int64(insert, 0) : 0;
    return store_finish(db, insert, err);
}

bool store_designs_add(store *db, const char *author, const char *summary, GHashTable *parts, error *err)
{
    if (!store_begin(db, err))
        return false;
    int64_t step = 0;
    bool ok = add_step(db, author, summary, &step, err);
    GHashTableIter each;
    g_hash_table_iter_init(&each, parts);
    for (void *part; ok && g_hash_table_iter_next(&each, NULL, &part);)
        ok = add_part(db, step, part, err);
    return store_end(db, ok, err);
}

bool store_designs_next_step(store *db, const char *author, bool to_redo, design_step *out, error *err)
{
    sqlite3_stmt *query = store_prepare(
        db,
        to_redo
            ? "SELECT id, summary FROM design_steps WHERE author = ? AND state = 1 ORDER BY id LIMIT 1"
            : "SELECT id, summary FROM design_steps WHERE author = ? AND state = 0 ORDER BY id DESC LIMIT 1",
        err);
    if (!query)
        return false;
    sqlite3_bind_text(query, 1, author, -1, SQLITE_STATIC);
    *out = (design_step){0};
    if (store_row(query)) {
        out->id = sqlite3_column_int64(query, 0);
        g_strlcpy(out->summary, (const char *)sqlite3_column_text(query, 1), sizeof out->summary);
    }
    return store_finish(db, query, err);
}

bool store_designs_flip(store *db, int64_t step, error *err)
{
    sqlite3_stmt *update = store_prepare(db, "UPDATE design_steps SET state = 1 - state WHERE id = ?", err);
    if (!update)
        return false;
    sqlite3_bind_int64(update, 1, step);
    return store_run(db, update, err);
}

bool store_heightmap_add(store *db, const char *name, const heightmap *relief, error *err)
{
    sqlite3_stmt *query = store_prepare(db,
                                        "SELECT (SELECT hash FROM design_heightmaps WHERE name = ?"
                                        " ORDER BY id DESC LIMIT 1), count(*) FROM design_heightmaps",
                                        err);
    if (!query)
        return false;
    sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    store_row(query);
    bool is_known = (uint64_t)sqlite3_column_int64(query, 0) == relief->hash;
    bool is_full = sqlite3_column_int(query, 1) >= DESIGN_MOST_HEIGHTMAPS;
    if (!store_finish(db, query, err))
        return false;
    if (is_known || is_full)
        return is_known || error_set(err, "a world keeps at most %d heightmaps", DESIGN_MOST_HEIGHTMAPS);
    sqlite3_stmt *insert =
        store_prepare(db, "INSERT INTO design_heightmaps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", err);
    if (!insert)
        return false;
    sqlite3_bind_text(insert, 1, name, -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, 2, (int64_t)relief->hash);
    sqlite3_bind_int(insert, 3, relief->size.width);
    sqlite3_bind_int(insert, 4, relief->size.height);
    sqlite3_bind_double(insert, 5, relief->width_m);
    sqlite3_bind_double(insert, 6, relief->depth_m);
    sqlite3_bind_blob64(insert, 7, relief->rises_m, field_count(relief->size) * sizeof(float), SQLITE_STATIC);
    return store_run(db, insert, err);
}

bool store_heightmap_find(store *db, const char *name, int64_t *id, error *err)
{
    sqlite3_stmt *query = store_prepare(
        db, "SELECT max(id) FILTER (WHERE name = ?), group_concat(DISTINCT name) FROM design_heightmaps",
        err);
    if (!query)
        return false;
    sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    store_row(query);
    *id = sqlite3_column_int64(query, 0);
    g_autofree char *known = g_strdup((const char *)sqlite3_column_text(query, 1));
    return store_finish(db, query, err) &&
           (*id != 0 || error_set(err, "there is no heightmap \"%s\"; %s%s", name, known ? "there are: " : "",
                                  known ? known : "`terrablock design DIR stamp FILE` brings one in"));
}

heightmap *store_heightmap_load(store *db, int64_t id, error *err)
{
    sqlite3_stmt *query = store_prepare(
        db, "SELECT width, height, width_m, depth_m, rises_m FROM design_heightmaps WHERE id = ?", err);
    if (!query)
        return NULL;
    sqlite3_bind_int64(query, 1, id);
    store_row(query);
    field_size size = {sqlite3_column_int(query, 0), sqlite3_column_int(query, 1)};
    size_t bytes = (size_t)sqlite3_column_bytes(query, 4);
    g_autoptr(heightmap) relief = NULL;
    if (size.width > 0 && size.height > 0 && bytes == field_count(size) * sizeof(float)) {
        relief = heightmap_new(size, sqlite3_column_double(query, 2), sqlite3_column_double(query, 3));
        memcpy(relief->rises_m, sqlite3_column_blob(query, 4), bytes);
        heightmap_seal(relief);
    }
    if (!store_finish(db, query, err))
        return NULL;
    if (!relief)
        error_set(err, "a stored heightmap is damaged; restore the store from a backup");
    return g_steal_pointer(&relief);
}

#include "server/world/design/store_designs.h"

#include "server/world/store_rows.h"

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

bool store_designs_exist(store *db, bool *out, error *err)
{
    int64_t count = 0;
    bool ok =
        store_number(db, "SELECT count(*) FROM sqlite_master WHERE name = 'design_parts'", NULL, &count, err);
    *out = count > 0;
    return ok;
}

bool store_designs_last_id(store *db, int64_t *out, error *err)
{
    return store_number(db, "SELECT max(id) FROM design_parts WHERE kind < 2", NULL, out, err);
}

static design_part part_of_row(sqlite3_stmt *row)
{
    design_part part = {sqlite3_column_int64(row, 1),
                        (part_kind)sqlite3_column_int(row, 2),
                        sqlite3_column_int(row, 3),
                        .is_on = sqlite3_column_int(row, 6),
                        .mode = (earth_mode)(sqlite3_column_int(row, 7) & EARTH_BOTH),
                        .heightmap = sqlite3_column_int64(row, 8)};
    g_strlcpy(part.design, row_text(row, 4), sizeof part.design);
    g_strlcpy(part.name, row_text(row, 5), sizeof part.name);
    part.tip = (cone_tip){.at = {sqlite3_column_double(row, 9), sqlite3_column_double(row, 10)},
                          .elevation_m = sqlite3_column_double(row, 11),
                          .radius_m = sqlite3_column_double(row, 12),
                          .slope_deg = sqlite3_column_double(row, 13)};
    part.ground_m = sqlite3_column_double(row, 14);
    part.print.width_m = sqlite3_column_double(row, 15);
    part.print.turn_deg = sqlite3_column_double(row, 16);
    part.print.strength = sqlite3_column_double(row, 17);
    part.print.fade_m = sqlite3_column_double(row, 18);
    part.print.centre = part.tip.at;
    return part;
}

GArray *store_designs_load(store *db, int64_t flipped, error *err)
{
    sqlite3_stmt *query = store_query(db,
                                      "SELECT p.*, max(step) FROM design_parts p JOIN design_steps s"
                                      " ON s.id = step WHERE (state = 0) != (step = ?) GROUP BY p.id",
                                      SQL_VALUES(SQL_WHOLE(flipped)), err);
    if (!query)
        return NULL;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(design_part));
    while (store_row(query))
        g_array_append_vals(parts, (design_part[]){part_of_row(query)}, 1);
    return store_finish(db, query, err) ? g_steal_pointer(&parts) : NULL;
}

static bool add_part(store *db, int64_t step, const design_part *part, error *err)
{
    const sql_value *values = SQL_VALUES(
        SQL_WHOLE(step), SQL_WHOLE(part->id), SQL_WHOLE(part->kind), SQL_WHOLE(part->is_removed),
        SQL_TEXT(part->design), SQL_TEXT(part->name), SQL_WHOLE(part->is_on), SQL_WHOLE(part->mode),
        SQL_WHOLE(part->heightmap), SQL_REAL(part->tip.at.x), SQL_REAL(part->tip.at.z),
        SQL_REAL(part->tip.elevation_m), SQL_REAL(part->tip.radius_m), SQL_REAL(part->tip.slope_deg),
        SQL_REAL(part->ground_m), SQL_REAL(part->print.width_m), SQL_REAL(part->print.turn_deg),
        SQL_REAL(part->print.strength), SQL_REAL(part->print.fade_m));
    return store_change(
        db, "INSERT INTO design_parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        values, err);
}

static bool add_step(store *db, const char *author, const char *summary, int64_t *id, error *err)
{
    return store_change(db, "UPDATE design_steps SET state = 2 WHERE author = ? AND state = 1",
                        SQL_VALUES(SQL_TEXT(author)), err) &&
           store_number(db, "INSERT INTO design_steps VALUES (NULL, ?, unixepoch(), ?, 0) RETURNING id",
                        SQL_VALUES(SQL_TEXT(author), SQL_TEXT(summary)), id, err);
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
    sqlite3_stmt *query = store_query(
        db,
        to_redo
            ? "SELECT id, summary FROM design_steps WHERE author = ? AND state = 1 ORDER BY id LIMIT 1"
            : "SELECT id, summary FROM design_steps WHERE author = ? AND state = 0 ORDER BY id DESC LIMIT 1",
        SQL_VALUES(SQL_TEXT(author)), err);
    if (!query)
        return false;
    *out = (design_step){0};
    if (store_row(query)) {
        out->id = sqlite3_column_int64(query, 0);
        g_strlcpy(out->summary, row_text(query, 1), sizeof out->summary);
    }
    return store_finish(db, query, err);
}

bool store_designs_flip(store *db, int64_t step, error *err)
{
    return store_change(db, "UPDATE design_steps SET state = 1 - state WHERE id = ?",
                        SQL_VALUES(SQL_WHOLE(step)), err);
}

bool store_heightmap_add(store *db, const char *name, const heightmap *relief, error *err)
{
    sqlite3_stmt *query = store_query(db,
                                      "SELECT (SELECT hash FROM design_heightmaps WHERE name = ?"
                                      " ORDER BY id DESC LIMIT 1), count(*) FROM design_heightmaps",
                                      SQL_VALUES(SQL_TEXT(name)), err);
    if (!query)
        return false;
    store_row(query);
    bool is_known = (uint64_t)sqlite3_column_int64(query, 0) == relief->hash;
    bool is_full = sqlite3_column_int(query, 1) >= DESIGN_MOST_HEIGHTMAPS;
    if (!store_finish(db, query, err))
        return false;
    if (is_known || is_full)
        return is_known || error_set(err, "a world keeps at most %d heightmaps", DESIGN_MOST_HEIGHTMAPS);
    return store_change(db, "INSERT INTO design_heightmaps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_TEXT(name), SQL_WHOLE(relief->hash), SQL_WHOLE(relief->size.width),
                                   SQL_WHOLE(relief->size.height), SQL_REAL(relief->width_m),
                                   SQL_REAL(relief->depth_m),
                                   SQL_BYTES(relief->rises_m, field_count(relief->size) * sizeof(float))),
                        err);
}

bool store_heightmap_find(store *db, const char *name, int64_t *id, error *err)
{
    sqlite3_stmt *query = store_query(
        db, "SELECT max(id) FILTER (WHERE name = ?), group_concat(DISTINCT name) FROM design_heightmaps",
        SQL_VALUES(SQL_TEXT(name)), err);
    if (!query)
        return false;
    store_row(query);
    *id = sqlite3_column_int64(query, 0);
    g_autofree char *known = g_strdup(row_text(query, 1));
    return store_finish(db, query, err) &&
           (*id != 0 || error_set(err, "there is no heightmap \"%s\"; %s%s", name, known ? "there are: " : "",
                                  known ? known : "`terrablock design DIR stamp FILE` brings one in"));
}

heightmap *store_heightmap_load(store *db, int64_t id, error *err)
{
    sqlite3_stmt *query =
        store_query(db, "SELECT width, height, width_m, depth_m, rises_m FROM design_heightmaps WHERE id = ?",
                    SQL_VALUES(SQL_WHOLE(id)), err);
    if (!query)
        return NULL;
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
        error_set(err, "a heightmap in the store is damaged; " RESTORE_ADVICE);
    return g_steal_pointer(&relief);
}

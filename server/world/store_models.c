#include "server/world/store_models.h"

#include <errno.h>
#include <unistd.h>

#include "core/log.h"

/* No model's id is ever used again, so that a reader never takes a new model for the one that it found. */
static const char schema[] =
    "CREATE TABLE IF NOT EXISTS model_files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE,"
    " name TEXT NOT NULL, content INTEGER NOT NULL, min_x INTEGER NOT NULL, max_x INTEGER NOT NULL,"
    " min_z INTEGER NOT NULL, max_z INTEGER NOT NULL);"
    "CREATE INDEX IF NOT EXISTS model_files_by_name ON model_files (name, min_x, min_z);"
    "CREATE TABLE IF NOT EXISTS models (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL,"
    " name TEXT NOT NULL, altitude_mode TEXT NOT NULL, lat REAL NOT NULL, lon REAL NOT NULL,"
    " altitude REAL NOT NULL, heading REAL NOT NULL, tilt REAL NOT NULL, roll REAL NOT NULL,"
    " scale_x REAL NOT NULL, scale_y REAL NOT NULL, scale_z REAL NOT NULL, stamp INTEGER NOT NULL,"
    " anchor_x INTEGER NOT NULL, anchor_z INTEGER NOT NULL, seat BLOB NOT NULL, voxels BLOB NOT NULL,"
    " mesh BLOB NOT NULL);"
    "CREATE INDEX IF NOT EXISTS models_by_file ON models (file);"
    "CREATE VIRTUAL TABLE IF NOT EXISTS model_boxes USING rtree_i32 (id, min_x, max_x, min_z, max_z);"
    "CREATE TABLE IF NOT EXISTS model_images (file INTEGER NOT NULL, hash INTEGER NOT NULL,"
    " image BLOB NOT NULL, PRIMARY KEY (file, hash));"
    "CREATE TABLE IF NOT EXISTS model_objects (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, object_id TEXT,"
    " name TEXT, function TEXT, storeys INTEGER NOT NULL, year INTEGER NOT NULL);";

static const char *const altitude_mode_names[] = {[ALTITUDE_OVER_ORIGIN] = "over_origin",
                                                  [ALTITUDE_OVER_FOOTPRINT] = "over_footprint",
                                                  [ALTITUDE_ABSOLUTE] = "absolute",
                                                  [ALTITUDE_HANGING] = "hanging",
                                                  [ALTITUDE_SURVEYED] = "surveyed"};

#define BOX_TOUCHES "max_x >= ?1 AND min_x <= ?2 AND max_z >= ?3 AND min_z <= ?4"

bool store_models_open(store *db, error *err)
{
    return store_execute(db, schema, err);
}

static sqlite3_stmt *prepare_with_box(store *db, const char *sql, column_box box, error *err)
{
    sqlite3_stmt *statement = store_prepare(db, sql, err);
    const int32_t edges[] = {box.min.x, box.max.x, box.min.z, box.max.z};
    for (int i = 0; statement && i < 4; i++)
        sqlite3_bind_int(statement, i + 1, edges[i]);
    return statement;
}

static sqlite3_stmt *prepare_with_id(store *db, const char *sql, int64_t id, error *err)
{
    sqlite3_stmt *statement = store_prepare(db, sql, err);
    if (statement)
        sqlite3_bind_int64(statement, 1, id);
    return statement;
}

static reader column_bytes(sqlite3_stmt *row, int column)
{
    const uint8_t *bytes = sqlite3_column_blob(row, column);
    return (reader){bytes, (size_t)sqlite3_column_bytes(row, column), false};
}

static column_box column_edges(sqlite3_stmt *row, int first)
{
    return (column_box){{sqlite3_column_int(row, first), sqlite3_column_int(row, first + 1)},
                        {sqlite3_column_int(row, first + 2), sqlite3_column_int(row, first + 3)}};
}

static bool find_models(void *db, column_box area, GArray *entries, error *err)
{
    sqlite3_stmt *row = prepare_with_box(
        db,
        "SELECT id, stamp, anchor_x, anchor_z, seat, min_x, min_z, max_x, max_z FROM model_boxes CROSS "
        "JOIN models USING (id) WHERE " BOX_TOUCHES,
        area, err);
    if (!row)
        return false;
    bool intact = true;
    while (intact && store_row(row)) {
        model_entry entry = {.id = sqlite3_column_int64(row, 0),
                             .stamp = (uint64_t)sqlite3_column_int64(row, 1),
                             .box = column_edges(row, 5),
                             .anchor = {sqlite3_column_int(row, 2), sqlite3_column_int(row, 3)}};
        intact = seat_decode(column_bytes(row, 4), &entry.seat);
        g_array_append_val(entries, entry);
    }
    return store_finish(db, row, err) &&
           (intact ||
            error_set(err, "a stored model is damaged or of a newer format; import its file again"));
}

static bool load_model(void *db, int64_t id, char **name, buffer *packed, error *err)
{
    sqlite3_stmt *row = prepare_with_id(db, "SELECT name, voxels FROM models WHERE id = ?1", id, err);
    if (!row)
        return false;
    if (store_row(row)) {
        *name = g_strdup((const char *)sqlite3_column_text(row, 0));
        reader bytes = column_bytes(row, 1);
        buffer_put(packed, bytes.at, bytes.left);
    }
    return store_finish(db, row, err);
}

model_archive store_model_archive(store *db)
{
    return (model_archive){db, find_models, load_model};
}

model_turnover model_turnover_new(void)
{
    return (model_turnover){g_array_new(false, false, sizeof(column_box)), 0,
                            g_ptr_array_new_with_free_func(g_free)};
}

void model_turnover_clear(model_turnover *turnover)
{
    g_array_unref(turnover->boxes);
    g_ptr_array_unref(turnover->replaced_paths);
}

static bool remove_file(store *db, int64_t file, model_turnover *turnover, error *err)
{
    static const char *const deletions[] = {
        "DELETE FROM model_boxes WHERE id IN (SELECT id FROM models WHERE file = ?1)",
        "DELETE FROM model_objects WHERE id IN (SELECT id FROM models WHERE file = ?1)",
        "DELETE FROM models WHERE file = ?1",
        "DELETE FROM model_images WHERE file = ?1",
        "DELETE FROM model_files WHERE id = ?1",
    };
    sqlite3_stmt *row = prepare_with_id(
        db, "SELECT min_x, min_z, max_x, max_z FROM models CROSS JOIN model_boxes USING (id) WHERE file = ?1",
        file, err);
    if (!row)
        return false;
    while (store_row(row)) {
        column_box box = column_edges(row, 0);
        g_array_append_val(turnover->boxes, box);
        turnover->replaced++;
    }
    bool ok = store_finish(db, row, err);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(deletions); i++) {
        sqlite3_stmt *deletion = prepare_with_id(db, deletions[i], file, err);
        ok = deletion && store_run(db, deletion, err);
    }
    return ok;
}

/* Finishes a statement that gives one id, or none. */
static bool take_id(store *db, sqlite3_stmt *statement, int64_t *id, error *err)
{
    while (store_row(statement))
        *id = sqlite3_column_int64(statement, 0);
    return store_finish(db, statement, err);
}

static bool remove_same_path(store *db, const char *path, model_turnover *turnover, error *err)
{
    sqlite3_stmt *query = store_prepare(db, "SELECT id FROM model_files WHERE path = ?1", err);
    if (!query)
        return false;
    sqlite3_bind_text(query, 1, path, -1, SQLITE_STATIC);
    int64_t file = 0;
    if (!take_id(db, query, &file, err))
        return false;
    if (file)
        g_ptr_array_add(turnover->replaced_paths, g_strdup(path));
    return !file || remove_file(db, file, turnover, err);
}

static int64_t area_of(column_box box)
{
    return box_is_empty(box) ? 0 : (int64_t)box_width(box) * box_depth(box);
}

/* Tiles of a city are often all called doc.kml and overlap at their edges, so a mere touch is not enough. */
static bool mostly_the_same(column_box a, column_box b)
{
    int64_t shared = area_of(box_intersection(a, b));
    return 2 * shared > area_of(a) + area_of(b) - shared;
}

static bool is_gone(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static bool remove_namesakes(store *db, model_batch *batch, model_turnover *turnover, error *err)
{
    /* A box that is mostly the same starts less than its own size away. */
    sqlite3_stmt *row =
        prepare_with_box(db,
                         "SELECT path, content, min_x, min_z, max_x, max_z FROM model_files WHERE name = ?5"
                         " AND min_x BETWEEN 2 * ?1 - ?2 - 1 AND ?2 AND min_z BETWEEN 2 * ?3 - ?4 - 1 AND ?4",
                         batch->box, err);
    if (!row)
        return false;
    sqlite3_bind_text(row, 5, g_path_get_basename(batch->path), -1, g_free);
    g_autoptr(GPtrArray) outdated = g_ptr_array_new_with_free_func(g_free);
    while (store_row(row)) {
        const char *path = (const char *)sqlite3_column_text(row, 0);
        if (!mostly_the_same(column_edges(row, 2), batch->box))
            continue;
        if ((uint64_t)sqlite3_column_int64(row, 1) == batch->content || is_gone(path))
            g_ptr_array_add(outdated, g_strdup(path));
        else
            g_ptr_array_add(batch->warnings,
                            g_strdup_printf("%s stays on the same ground; to replace it, move that file away "
                                            "and import this one again",
                                            path));
    }
    bool ok = store_finish(db, row, err);
    for (guint i = 0; ok && i < outdated->len; i++)
        ok = remove_same_path(db, outdated->pdata[i], turnover, err);
    return ok;
}

static bool add_facts(store *db, int64_t id, const object_facts *facts, error *err)
{
    sqlite3_stmt *row =
        prepare_with_id(db, "INSERT INTO model_objects VALUES (?, ?, ?, ?, ?, ?, ?)", id, err);
    if (!row)
        return false;
    const char *texts[] = {object_kind_names[facts->kind], facts->id, facts->name, facts->function};
    for (int i = 0; i < (int)G_N_ELEMENTS(texts); i++)
        sqlite3_bind_text(row, 2 + i, texts[i], -1, SQLITE_STATIC);
    sqlite3_bind_int(row, 6, facts->storeys);
    sqlite3_bind_int(row, 7, facts->year);
    return store_run(db, row, err);
}

static bool add_model(store *db, int64_t file, const built_model *model, error *err)
{
    sqlite3_stmt *row = prepare_with_id(
        db,
        "INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        file, err);
    if (!row)
        return false;
    const placement *place = &model->place;
    const double reals[] = {place->position.lat, place->position.lon, place->altitude_m,
                            place->heading,      place->tilt,         place->roll,
                            place->scale.x,      place->scale.y,      place->scale.z};
    const int64_t integers[] = {(int64_t)model->stamp, model->anchor.x, model->anchor.z};
    buffer seat = {0};
    seat_encode(&model->seat, &seat);
    const buffer *blobs[] = {&seat, &model->voxels, &model->mesh};
    int column = 2;
    sqlite3_bind_text(row, column++, model->name, -1, SQLITE_STATIC);
    sqlite3_bind_text(row, column++, altitude_mode_names[place->mode], -1, SQLITE_STATIC);
    for (size_t i = 0; i < G_N_ELEMENTS(reals); i++)
        sqlite3_bind_double(row, column++, reals[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(integers); i++)
        sqlite3_bind_int64(row, column++, integers[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(blobs); i++)
        sqlite3_bind_blob64(row, column++, blobs[i]->data, blobs[i]->size, SQLITE_STATIC);
    int64_t id = 0;
    bool ok = take_id(db, row, &id, err);
    buffer_free(&seat);

    row = ok ? prepare_with_box(db, "INSERT INTO model_boxes VALUES (?5, ?1, ?2, ?3, ?4)", model->extent.box,
                                err)
             : NULL;
    if (row)
        sqlite3_bind_int64(row, 5, id);
    return row && store_run(db, row, err) && add_facts(db, id, &model->facts, err);
}

static bool add_images(store *db, int64_t file, GHashTable *images, error *err)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, images);
    for (void *hash, *image; g_hash_table_iter_next(&each, &hash, &image);) {
        sqlite3_stmt *row =
            prepare_with_id(db, "INSERT INTO model_images VALUES (?, ?, ifnull(?, x''))", file, err);
        if (!row)
            return false;
        sqlite3_bind_int64(row, 2, *(const int64_t *)hash);
        sqlite3_bind_blob64(row, 3, g_bytes_get_data(image, NULL), g_bytes_get_size(image), SQLITE_STATIC);
        if (!store_run(db, row, err))
            return false;
    }
    return true;
}

static bool add_file(store *db, const model_batch *batch, GArray *changed, error *err)
{
    sqlite3_stmt *row =
        prepare_with_box(db, "INSERT INTO model_files VALUES (NULL, ?5, ?6, ?7, ?1, ?2, ?3, ?4) RETURNING id",
                         batch->box, err);
    if (!row)
        return false;
    sqlite3_bind_text(row, 5, batch->path, -1, SQLITE_STATIC);
    sqlite3_bind_text(row, 6, g_path_get_basename(batch->path), -1, g_free);
    sqlite3_bind_int64(row, 7, (int64_t)batch->content);
    int64_t file = 0;
    bool ok = take_id(db, row, &file, err) && add_images(db, file, batch->images, err);
    for (guint i = 0; ok && i < batch->models->len; i++) {
        const built_model *model = &g_array_index(batch->models, built_model, i);
        ok = add_model(db, file, model, err);
        g_array_append_val(changed, model->extent.box);
    }
    return ok;
}

bool store_models_replace(store *db, const GPtrArray *batches, model_turnover *turnover, error *err)
{
    if (!store_begin(db, err))
        return false;
    /* All removing comes first, so that no file can replace another of these. */
    bool ok = true;
    for (guint i = 0; ok && i < batches->len; i++)
        ok = remove_same_path(db, ((const model_batch *)batches->pdata[i])->path, turnover, err);
    for (guint i = 0; ok && i < batches->len; i++)
        ok = remove_namesakes(db, batches->pdata[i], turnover, err);
    for (guint i = 0; ok && i < batches->len; i++)
        ok = add_file(db, batches->pdata[i], turnover->boxes, err);
    if (!store_end(db, ok, err))
        return false;
    /* The models are stored either way: a checkpoint that fails is made up for by a later one. */
    error unsynced;
    if (!store_sync(db, &unsynced))
        log_warning("%s", unsynced.message);
    return true;
}

#include "server/world/store_models.h"

#include "gen/models/voxels.h"
#include "server/world/model_rows.h"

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
    "CREATE INDEX IF NOT EXISTS model_stamps ON models (id, file, stamp);"
    "CREATE VIRTUAL TABLE IF NOT EXISTS model_boxes USING rtree_i32 (id, min_x, max_x, min_z, max_z);"
    "CREATE TABLE IF NOT EXISTS model_images (file INTEGER NOT NULL, hash INTEGER NOT NULL,"
    " image BLOB NOT NULL, PRIMARY KEY (file, hash));"
    "CREATE TABLE IF NOT EXISTS model_objects (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, object_id TEXT,"
    " name TEXT, function TEXT, storeys INTEGER NOT NULL, year INTEGER NOT NULL);"
    "CREATE TABLE IF NOT EXISTS model_summaries (id INTEGER PRIMARY KEY, number INTEGER NOT NULL,"
    " height INTEGER NOT NULL, voxel_count INTEGER NOT NULL, content INTEGER NOT NULL);"
    "CREATE TABLE IF NOT EXISTS model_imports (file INTEGER PRIMARY KEY, signature INTEGER NOT NULL,"
    " skipped INTEGER);";

#define BOX_TOUCHES "max_x >= ?1 AND min_x <= ?2 AND max_z >= ?3 AND min_z <= ?4"

bool store_models_open(store *db, error *err)
{
    return store_execute(db, schema, err);
}

static bool find_models(void *db, column_box area, GArray *entries, error *err)
{
    sqlite3_stmt *row = store_query(
        db,
        "SELECT id, stamp, anchor_x, anchor_z, seat, min_x, min_z, max_x, max_z FROM model_boxes CROSS "
        "JOIN models USING (id) WHERE " BOX_TOUCHES " AND (SELECT " FILE_IS_LIVE
        " FROM model_files WHERE model_files.id = file)",
        SQL_VALUES(SQL_SPANS(area)), err);
    if (!row)
        return false;
    bool intact = true;
    while (intact && store_row(row)) {
        model_entry entry = {.id = sqlite3_column_int64(row, 0),
                             .stamp = (uint64_t)sqlite3_column_int64(row, 1),
                             .box = row_corners(row, 5),
                             .anchor = row_position(row, 2)};
        intact = seat_decode(row_bytes(row, 4), &entry.seat);
        g_array_append_val(entries, entry);
    }
    return store_finish(db, row, err) &&
           (intact ||
            error_set(err, "a stored model is damaged or of a newer format; import its file again"));
}

static bool load_model(void *db, int64_t id, char **name, buffer *packed, error *err)
{
    sqlite3_stmt *row =
        store_query(db, "SELECT name, voxels FROM models WHERE id = ?1", SQL_VALUES(SQL_WHOLE(id)), err);
    if (!row)
        return false;
    if (store_row(row)) {
        *name = g_strdup(row_text(row, 0));
        reader bytes = row_bytes(row, 1);
        buffer_put(packed, bytes.at, bytes.left);
    }
    return store_finish(db, row, err);
}

/* A page at a time, so that chunks and edits need not wait for a million. */
static bool sum_stamps(void *db, uint64_t *out, error *err)
{
    for (int64_t last = 0, before = -1; last > before;) {
        sqlite3_stmt *row = store_query(
            db,
            "SELECT id, stamp FROM models INDEXED BY model_stamps CROSS JOIN model_boxes_rowid AS box"
            " ON box.rowid = id WHERE id > ?1 AND (SELECT " FILE_IS_LIVE
            " FROM model_files WHERE model_files.id = file) ORDER BY id LIMIT 10000",
            SQL_VALUES(SQL_WHOLE(last)), err);
        if (!row)
            return false;
        for (before = last; store_row(row); last = sqlite3_column_int64(row, 0))
            *out += (uint64_t)sqlite3_column_int64(row, 1);
        if (!store_finish(db, row, err))
            return false;
    }
    return true;
}

static bool is_sound(sqlite3_stmt *row)
{
    model_seat seat;
    g_autoptr(voxels) blocks = voxels_decode(row_bytes(row, 2));
    g_autoptr(mesh) shape = mesh_decode(row_bytes(row, 3));
    return seat_decode(row_bytes(row, 1), &seat) && blocks && shape;
}

bool store_models_verify(store *db, uint64_t *sound, GPtrArray *problems, error *err)
{
    sqlite3_stmt *row = store_query(db,
                                    "SELECT path, seat, voxels, mesh FROM model_files f CROSS JOIN models"
                                    " ON file = f.id WHERE " FILE_IS_LIVE,
                                    NULL, err);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (row && store_row(row)) {
        const char *path = row_text(row, 0);
        if (is_sound(row))
            ++*sound;
        else if (g_hash_table_add(named, g_strdup(path)))
            g_ptr_array_add(problems, g_strdup_printf("a stored model is damaged; import %s again", path));
    }
    row = row && store_finish(db, row, err)
              ? store_query(db, "SELECT 1 WHERE rtreecheck('model_boxes') != 'ok'", NULL, err)
              : NULL;
    if (row && store_row(row))
        g_ptr_array_add(problems, g_strdup("the store's index of models is damaged; " RESTORE_ADVICE));
    return row && store_finish(db, row, err);
}

model_archive store_model_archive(store *db)
{
    return (model_archive){db, find_models, load_model, sum_stamps};
}

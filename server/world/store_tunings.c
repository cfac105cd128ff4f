#include "server/world/store_tunings.h"

#include "server/world/tuning_rows.h"

const char *const model_state_names[] = {"shown", "hidden", "removed", NULL};

/* A tuned model's own row is rewritten, so that the generator need not know. `model` is NULL while its file
 * has no such model, and `seat` until it has been carried out. `voxels` are kept only of a model that is
 * turned. */
static const char schema[] =
    "CREATE TABLE IF NOT EXISTS model_tunings (id INTEGER PRIMARY KEY, model INTEGER UNIQUE,"
    " path TEXT NOT NULL, key TEXT NOT NULL, lat REAL NOT NULL, lon REAL NOT NULL,"
    " east REAL, north REAL, up REAL, turn REAL, state INTEGER,"
    " now_min_x INTEGER, now_min_z INTEGER, now_max_x INTEGER, now_max_z INTEGER,"
    " min_x INTEGER, min_z INTEGER, max_x INTEGER, max_z INTEGER,"
    " anchor_x INTEGER, anchor_z INTEGER, stamp INTEGER, seat BLOB, voxels BLOB);"
    "CREATE INDEX IF NOT EXISTS model_tunings_adrift ON model_tunings (key) WHERE model IS NULL";

bool store_tunings_open(store *db, error *err)
{
    return store_execute(db, schema, err);
}

static int index_of(const char *const *names, int count, const unsigned char *name)
{
    while (--count > 0 && g_strcmp0(names[count], (const char *)name) != 0)
        continue;
    return count;
}

static bool read_imported(sqlite3_stmt *row, built_model *out)
{
    double reals[9];
    for (int i = 0; i < 9; i++)
        reals[i] = sqlite3_column_double(row, i);
    out->place = (placement){{reals[0], reals[1]},
                             reals[2],
                             (altitude_mode)index_of(altitude_mode_names, G_N_ELEMENTS(altitude_mode_names),
                                                     sqlite3_column_text(row, 9)),
                             reals[3],
                             reals[4],
                             reals[5],
                             {reals[6], reals[7], reals[8]}};
    out->facts = (object_facts){
        (object_kind)index_of(object_kind_names, OBJECT_KIND_COUNT, sqlite3_column_text(row, 10)),
        g_strdup(row_text(row, 11)),
        g_strdup(row_text(row, 12)),
        g_strdup(row_text(row, 13)),
        sqlite3_column_int(row, 14),
        sqlite3_column_int(row, 15)};
    out->extent.box = row_corners(row, 16);
    out->anchor = row_position(row, 20);
    out->stamp = (uint64_t)sqlite3_column_int64(row, 22);
    reader blocks = row_bytes(row, 24);
    buffer_put(&out->voxels, blocks.at, blocks.left);
    return seat_decode(row_bytes(row, 23), &out->seat);
}

bool store_model_as_imported(store *db, int64_t id, built_model *out, error *err)
{
    sqlite3_stmt *row = store_query(
        db,
        "SELECT m.lat, m.lon, altitude, heading, tilt, roll, scale_x, scale_y, scale_z, altitude_mode, "
        "o.kind,"
        " o.object_id, o.name, o.function, o.storeys, o.year, coalesce(t.min_x, b.min_x), coalesce(t.min_z, "
        "b.min_z),"
        " coalesce(t.max_x, b.max_x), coalesce(t.max_z, b.max_z), coalesce(t.anchor_x, m.anchor_x),"
        " coalesce(t.anchor_z, m.anchor_z), coalesce(t.stamp, m.stamp), coalesce(t.seat, m.seat),"
        " coalesce(t.voxels, m.voxels) FROM models m" WITH_ALL " AND t.seat IS NOT NULL"
        " LEFT JOIN model_boxes b ON b.id = m.id WHERE m.id = ?1",
        SQL_VALUES(SQL_WHOLE(id)), err);
    *out = (built_model){0};
    bool is_whole = row && store_row(row) && read_imported(row, out);
    return row && store_finish(db, row, err) &&
           (is_whole || error_set(err, "the stored model is gone or damaged; import its file again"));
}

void imported_model_clear(built_model *model)
{
    object_facts_clear(&model->facts);
    buffer_free(&model->voxels);
}

static bool load_image(store *db, int64_t id, material *look, error *err)
{
    sqlite3_stmt *row = store_query(
        db,
        "SELECT image FROM model_images WHERE file = (SELECT file FROM models WHERE id = ?1) AND hash = ?2",
        SQL_VALUES(SQL_WHOLE(id), SQL_WHOLE(look->image_hash)), err);
    if (!row)
        return false;
    if (store_row(row)) {
        reader bytes = row_bytes(row, 0);
        look->image = g_bytes_new(bytes.at, bytes.left);
        look->image_name = look->image_name ? look->image_name : g_strdup("a texture");
    }
    return store_finish(db, row, err);
}

mesh *store_model_mesh(store *db, int64_t id, error *err)
{
    sqlite3_stmt *row =
        store_query(db, "SELECT mesh FROM models WHERE id = ?1", SQL_VALUES(SQL_WHOLE(id)), err);
    g_autoptr(mesh) shape = row && store_row(row) ? mesh_decode(row_bytes(row, 0)) : NULL;
    bool ok = row && store_finish(db, row, err) &&
              (shape || error_set(err, "the stored mesh is gone or damaged; import its file again"));
    for (guint i = 0; ok && shape && i < shape->materials->len; i++) {
        material *look = &g_array_index(shape->materials, material, i);
        ok = !look->image_hash || load_image(db, id, look, err);
    }
    return ok ? g_steal_pointer(&shape) : NULL;
}

static bool note_tuning(store *db, int64_t id, tuning tuned, column_box box, error *err)
{
    static const char add[] =
        "INSERT OR IGNORE INTO model_tunings (model, path, key, lat, lon) SELECT m.id, f.path,"
        " coalesce(o.object_id, m.name), m.lat, m.lon FROM models m" WITH_ALL " WHERE m.id = ?1";
    static const char keep_imported[] =
        "UPDATE model_tunings SET (path, lat, lon, min_x, min_z, max_x, max_z, anchor_x, anchor_z, stamp,"
        " seat) = (SELECT f.path, lat, lon, b.min_x, b.min_z, b.max_x, b.max_z, anchor_x, anchor_z, stamp,"
        " seat FROM models m JOIN model_boxes b USING (id) JOIN model_files f ON f.id = m.file"
        " WHERE m.id = ?1) WHERE model = ?1 AND seat IS NULL";
    static const char update[] =
        "UPDATE model_tunings SET east = ?2, north = ?3, up = ?4, turn = ?5, state = ?6, now_min_x = ?7,"
        " now_min_z = ?8, now_max_x = ?9, now_max_z = ?10, voxels = CASE WHEN ?5 != 0 THEN"
        " coalesce(voxels, (SELECT voxels FROM models WHERE id = ?1)) END WHERE model = ?1";
    const sql_value *values =
        SQL_VALUES(SQL_WHOLE(id), SQL_REAL(tuned.east_m), SQL_REAL(tuned.north_m), SQL_REAL(tuned.up_m),
                   SQL_REAL(tuned.turn), SQL_WHOLE(tuned.state), SQL_CORNERS(box));
    return store_change(db, add, values, err) && store_change(db, keep_imported, values, err) &&
           store_change(db, update, values, err);
}

static bool rewrite_model(store *db, int64_t id, const built_model *result, error *err)
{
    buffer seat = {0};
    seat_encode(&result->seat, &seat);
    const sql_value *values = SQL_VALUES(SQL_WHOLE(id), SQL_WHOLE(result->stamp), SQL_WHOLE(result->anchor.x),
                                         SQL_WHOLE(result->anchor.z), SQL_BYTES(seat.data, seat.size),
                                         SQL_BYTES(result->voxels.data, result->voxels.size));
    bool ok =
        store_change(db,
                     "UPDATE models SET stamp = ?2, anchor_x = ?3, anchor_z = ?4, seat = ?5, voxels = ?6"
                     " WHERE id = ?1 AND stamp != ?2",
                     values, err);
    buffer_free(&seat);
    return ok;
}

bool store_model_tune(store *db, int64_t id, tuning tuned, const built_model *result, error *err)
{
    return note_tuning(db, id, tuned, result->extent.box, err) && rewrite_model(db, id, result, err) &&
           store_change(db, "DELETE FROM model_boxes WHERE id = ?1", SQL_VALUES(SQL_WHOLE(id)), err) &&
           store_change(
               db,
               "INSERT INTO model_boxes SELECT model, now_min_x, now_max_x, now_min_z, now_max_z FROM "
               "model_tunings"
               " WHERE model = ?1 AND state = 0",
               SQL_VALUES(SQL_WHOLE(id)), err) &&
           store_change(
               db,
               "DELETE FROM model_tunings WHERE model = ?1 AND NOT (east OR north OR up OR turn OR state)",
               SQL_VALUES(SQL_WHOLE(id)), err);
}

/* A successor has the same id or name. It is the only such model of the same path, or the nearest one on
 * about the same spot. Distances are in squares of 1/100,000 degree, about a metre. */
static bool hand_on_within(store *db, int64_t file, error *err)
{
    sqlite3_stmt *pairs = store_query(
        db,
        "SELECT tuning, model FROM (SELECT t.id AS tuning, m.id AS model, t.path = f.path AS is_same_file,"
        " count(*) OVER (PARTITION BY t.id) AS namesakes, o.object_id IS NOT NULL AS has_id,"
        " 1e10 * ((m.lat - t.lat) * (m.lat - t.lat) + (m.lon - t.lon) * (m.lon - t.lon)) AS distance"
        " FROM models m CROSS JOIN model_files f ON f.id = m.file LEFT JOIN model_objects o ON o.id = m.id"
        " CROSS JOIN model_tunings t INDEXED BY model_tunings_adrift ON t.key = coalesce(o.object_id, m.name)"
        " AND t.model IS NULL WHERE m.file = ?1)"
        " WHERE distance < 25 OR (namesakes = 1 AND (is_same_file OR (has_id AND distance < 1e4))) ORDER BY "
        "distance",
        SQL_VALUES(SQL_WHOLE(file)), err);
    if (!pairs)
        return false;
    bool ok = true;
    while (ok && store_row(pairs))
        ok = store_change(
            db, "UPDATE OR IGNORE model_tunings SET model = ?2 WHERE id = ?1 AND model IS NULL",
            SQL_VALUES(SQL_WHOLE(sqlite3_column_int64(pairs, 0)), SQL_WHOLE(sqlite3_column_int64(pairs, 1))),
            err);
    return store_finish(db, pairs, ok ? err : &(error){0}) && ok;
}

GArray *store_tunings_hand_on(store *db, error *err)
{
    if (!store_begin(db, err))
        return NULL;
    bool ok = store_execute(
        db,
        "UPDATE model_tunings SET model = NULL, seat = NULL, voxels = NULL WHERE model IS NOT NULL AND NOT "
        "EXISTS"
        " (SELECT 1 FROM models m JOIN model_files f ON f.id = m.file WHERE m.id = model "
        "AND " FILE_AS_F_IS_LIVE ")",
        err);
    g_autoptr(GArray) files =
        ok ? ids_of(
                 db,
                 store_query(
                     db,
                     "SELECT id FROM model_files f WHERE " FILE_AS_F_IS_LIVE
                     " AND EXISTS (SELECT 1 FROM model_tunings t"
                     " WHERE model IS NULL AND (t.path = f.path OR (t.max_x >= f.min_x AND"
                     " t.min_x <= f.max_x AND t.max_z >= f.min_z AND t.min_z <= f.max_z))) ORDER BY id DESC",
                     NULL, err),
                 err)
           : NULL;
    ok = files != NULL;
    for (guint i = 0; ok && i < files->len; i++)
        ok = hand_on_within(db, g_array_index(files, int64_t, i), err);
    if (!store_end(db, ok, err))
        return NULL;
    return ids_of(db,
                  store_query(db, "SELECT model FROM model_tunings WHERE model IS NOT NULL AND seat IS NULL",
                              NULL, err),
                  err);
}

bool store_model_drop(store *db, int64_t id, error *err)
{
#define ITS_EMPTIED_FILE                                                                                     \
    "(SELECT file FROM models m WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM models WHERE file = m.file AND " \
    "id != ?1))"
    static const char *const deletions[] = {
        "DELETE FROM model_images WHERE file = " ITS_EMPTIED_FILE,
        "DELETE FROM model_files WHERE id = " ITS_EMPTIED_FILE,
        "DELETE FROM model_tunings WHERE model = ?1",
        "DELETE FROM model_boxes WHERE id = ?1",
        "DELETE FROM model_objects WHERE id = ?1",
        "DELETE FROM model_summaries WHERE id = ?1",
        "DELETE FROM models WHERE id = ?1",
    };
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(deletions); i++)
        ok = store_change(db, deletions[i], SQL_VALUES(SQL_WHOLE(id)), err);
    return ok;
}

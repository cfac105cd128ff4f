#include "server/world/store_staging.h"

#include "core/hash.h"
#include "server/world/model_rows.h"

#define PAGE "2000"

static void clear_summary(void *element)
{
    g_free(((model_summary *)element)->name);
}

model_batch *batch_new(const char *path, size_t most_listed)
{
    model_batch *batch = g_new(model_batch, 1);
    *batch = (model_batch){.path = g_strdup(path),
                           .notes = file_notes_new(),
                           .listed = g_array_new(false, false, sizeof(model_summary)),
                           .most_listed = most_listed,
                           .stored = g_byte_array_new(),
                           .images = g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(batch->listed, clear_summary);
    return batch;
}

void batch_free(model_batch *batch)
{
    if (!batch)
        return;
    g_free(batch->path);
    file_notes_clear(&batch->notes);
    g_array_unref(batch->listed);
    g_byte_array_unref(batch->stored);
    g_hash_table_unref(batch->images);
    g_free(batch);
}

static void tally(model_batch *batch, model_summary model)
{
    batch->box = batch->count++ == 0 ? model.box : box_union(batch->box, model.box);
    batch->by_kind[model.kind]++;
    batch->voxels += model.voxels;
    batch->tallest = MAX(batch->tallest, model.height);
    batch->content = hash_mix(batch->content, model.content);
    if (batch->listed->len < batch->most_listed) {
        model.name = g_strdup(model.name);
        g_array_append_val(batch->listed, model);
    }
}

static void recall_model(model_batch *batch, sqlite3_stmt *row)
{
    model_summary model = {.name = (char *)sqlite3_column_text(row, 1),
                           .box = row_corners(row, 3),
                           .number = (size_t)sqlite3_column_int64(row, 7),
                           .height = sqlite3_column_int(row, 8),
                           .voxels = (size_t)sqlite3_column_int64(row, 9),
                           .content = (uint64_t)sqlite3_column_int64(row, 10)};
    for (object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        if (g_strcmp0(object_kind_names[kind], row_text(row, 2)) == 0)
            model.kind = kind;
    }
    tally(batch, model);
    while (batch->stored->len <= model.number)
        g_byte_array_append(batch->stored, &(guint8){0}, 1);
    batch->stored->data[model.number] = true;
    batch->resumed++;
}

static bool recall_models(store *db, model_batch *batch, error *err)
{
    for (int64_t last = 0, before = -1; last > before;) {
        sqlite3_stmt *row = store_query(
            db,
            "SELECT id, models.name, kind, min_x, min_z, max_x, max_z, number, height, voxel_count, content"
            " FROM models CROSS JOIN model_boxes USING (id) CROSS JOIN model_objects USING (id)"
            " CROSS JOIN model_summaries USING (id) WHERE file = ?1 AND models.id > ?2 ORDER BY models.id "
            "LIMIT " PAGE,
            SQL_VALUES(SQL_WHOLE(batch->id), SQL_WHOLE(last)), err);
        if (!row)
            return false;
        for (before = last; store_row(row); last = sqlite3_column_int64(row, 0))
            recall_model(batch, row);
        if (!store_finish(db, row, err))
            return false;
    }
    return true;
}

static bool add_file(store *db, model_batch *batch, uint64_t signature, error *err)
{
    return store_number(
               db,
               "INSERT INTO model_files VALUES (NULL, '?' || ?1, '', unixepoch(), 0, 0, 0, 0) RETURNING id",
               SQL_VALUES(SQL_TEXT(batch->path)), &batch->id, err) &&
           store_change(db, "INSERT OR REPLACE INTO model_imports VALUES (?, ?, NULL)",
                        SQL_VALUES(SQL_WHOLE(batch->id), SQL_WHOLE(signature)), err);
}

bool staging_open(store *db, model_batch *batch, uint64_t signature, error *err)
{
    sqlite3_stmt *row = store_query(db,
                                    "SELECT id, signature, skipped FROM model_files LEFT JOIN "
                                    "model_imports ON file = id WHERE path = '?' || ?1",
                                    SQL_VALUES(SQL_TEXT(batch->path)), err);
    if (!row)
        return false;
    bool resumes = false;
    if (store_row(row)) {
        batch->id = sqlite3_column_int64(row, 0);
        resumes = (uint64_t)sqlite3_column_int64(row, 1) == signature;
        batch->is_complete = resumes && sqlite3_column_type(row, 2) != SQLITE_NULL;
        batch->notes.skipped = batch->is_complete ? (size_t)sqlite3_column_int64(row, 2) : 0;
    }
    if (!store_finish(db, row, err))
        return false;
    if (resumes)
        return store_change(db, "UPDATE model_files SET content = unixepoch() WHERE id = ?1",
                            SQL_VALUES(SQL_WHOLE(batch->id)), err) &&
               recall_models(db, batch, err);
    if (!store_begin(db, err))
        return false;
    bool ok = store_end(db, staging_discard(db, batch, err) && add_file(db, batch, signature, err), err);
    batch->id = ok ? batch->id : 0;
    return ok;
}

static bool add_summary(store *db, int64_t id, const model_summary *summary, error *err)
{
    return store_change(db, "INSERT INTO model_summaries VALUES (?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_WHOLE(id), SQL_WHOLE(summary->number), SQL_WHOLE(summary->height),
                                   SQL_WHOLE(summary->voxels), SQL_WHOLE(summary->content)),
                        err);
}

static bool add_facts(store *db, int64_t id, const object_facts *facts, error *err)
{
    return store_change(db, "INSERT INTO model_objects VALUES (?, ?, ?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_WHOLE(id), SQL_TEXT(object_kind_names[facts->kind]),
                                   SQL_TEXT(facts->id), SQL_TEXT(facts->name), SQL_TEXT(facts->function),
                                   SQL_WHOLE(facts->storeys), SQL_WHOLE(facts->year)),
                        err);
}

static bool add_model(store *db, int64_t file, const built_model *model, const model_summary *summary,
                      error *err)
{
    const placement *place = &model->place;
    buffer seat = {0};
    seat_encode(&model->seat, &seat);
    const sql_value *values = SQL_VALUES(
        SQL_WHOLE(file), SQL_TEXT(model->name), SQL_TEXT(altitude_mode_names[place->mode]),
        SQL_REAL(place->position.lat), SQL_REAL(place->position.lon), SQL_REAL(place->altitude_m),
        SQL_REAL(place->heading), SQL_REAL(place->tilt), SQL_REAL(place->roll), SQL_REAL(place->scale.x),
        SQL_REAL(place->scale.y), SQL_REAL(place->scale.z), SQL_WHOLE(model->stamp),
        SQL_WHOLE(model->anchor.x), SQL_WHOLE(model->anchor.z), SQL_BYTES(seat.data, seat.size),
        SQL_BYTES(model->voxels.data, model->voxels.size), SQL_BYTES(model->mesh.data, model->mesh.size));
    int64_t id;
    bool ok =
        store_number(db,
                     "INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                     " RETURNING id",
                     values, &id, err);
    buffer_free(&seat);
    return ok &&
           store_change(db, "INSERT INTO model_boxes VALUES (?, ?, ?, ?, ?)",
                        SQL_VALUES(SQL_WHOLE(id), SQL_SPANS(model->extent.box)), err) &&
           add_facts(db, id, &model->facts, err) && add_summary(db, id, summary, err);
}

static bool add_images(store *db, model_batch *batch, const GArray *images, error *err)
{
    for (guint i = 0; images && i < images->len; i++) {
        const model_image *image = &g_array_index(images, model_image, i);
        if (!g_hash_table_add(batch->images, GSIZE_TO_POINTER(image->hash)))
            continue;
        if (!store_change(
                db, "INSERT OR IGNORE INTO model_images VALUES (?, ?, ifnull(?, x''))",
                SQL_VALUES(SQL_WHOLE(batch->id), SQL_WHOLE(image->hash),
                           SQL_BYTES(g_bytes_get_data(image->bytes, NULL), g_bytes_get_size(image->bytes))),
                err))
            return false;
    }
    return true;
}

bool staging_add(store *db, model_batch *batch, const built_model *models, size_t count, error *err)
{
    if (!store_begin(db, err))
        return false;
    bool ok = true;
    for (const built_model *model = models; ok && model < models + count; model++) {
        const voxel_extent *extent = &model->extent;
        model_summary summary = {model->name,   model->facts.kind,
                                 extent->box,   extent->max_y - extent->min_y + model->wall_height,
                                 extent->count, model->number,
                                 model->content};
        ok = add_images(db, batch, model->images, err) && add_model(db, batch->id, model, &summary, err);
        tally(batch, summary);
    }
    return store_end(db, ok, err);
}

bool staging_complete(store *db, model_batch *batch, error *err)
{
    g_hash_table_remove_all(batch->images);
    /* A file without models is read again, to say why. */
    if (batch->count == 0)
        return true;
    batch->is_complete = store_change(db, "UPDATE model_imports SET skipped = ?2 WHERE file = ?1",
                                      SQL_VALUES(SQL_WHOLE(batch->id), SQL_WHOLE(batch->notes.skipped)), err);
    return batch->is_complete;
}

bool staging_discard(store *db, const model_batch *batch, error *err)
{
    return store_change(db, RETIRE_FILE, SQL_VALUES(SQL_WHOLE(batch->id)), err);
}

bool staging_discard_before(store *db, int64_t time, error *err)
{
    return store_change(db, RETIRE_FILES "path GLOB '[?]*' AND content < ?1", SQL_VALUES(SQL_WHOLE(time)),
                        err);
}

#define SOME_MODELS " WHERE id IN (SELECT id FROM models WHERE file = ?1 ORDER BY id LIMIT " PAGE ")"

static bool sweep_some(store *db, int64_t file, error *err)
{
    static const char *const deletions[] = {
        "DELETE FROM model_boxes" SOME_MODELS,
        "DELETE FROM model_objects" SOME_MODELS,
        "DELETE FROM model_summaries" SOME_MODELS,
        "DELETE FROM models" SOME_MODELS,
        "DELETE FROM model_images WHERE rowid IN (SELECT rowid FROM model_images WHERE file = ?1 LIMIT 200)",
        "DELETE FROM model_imports WHERE file = ?1",
        ("DELETE FROM model_files WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM models WHERE file = ?1)"
         " AND NOT EXISTS (SELECT 1 FROM model_images WHERE file = ?1)"),
    };
    if (!store_begin(db, err))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(deletions); i++)
        ok = store_change(db, deletions[i], SQL_VALUES(SQL_WHOLE(file)), err);
    return store_end(db, ok, err);
}

bool staging_sweep(store *db, error *err)
{
    for (;;) {
        int64_t file;
        if (!store_number(db, "SELECT id FROM model_files WHERE path GLOB '!*' LIMIT 1", NULL, &file, err))
            return false;
        if (!file)
            return true;
        if (!sweep_some(db, file, err))
            return false;
        /* Lets chunks and edits have the store. */
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }
}

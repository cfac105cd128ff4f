/* The part of store_tunings.h that finds models. */
#include "core/order.h"
#include "server/world/store_tunings.h"
#include "server/world/tuning_rows.h"

/* The rows of models are large, so they are read only where no narrow table has the name. */
#define NAME "coalesce(o.name, o.object_id, (SELECT name FROM models WHERE id = m.id))"
#define FILTERED                                                                                        \
    " WHERE " FILE_AS_F_IS_LIVE " AND (?1 IS NULL OR " NAME " = ?1 COLLATE NOCASE OR o.object_id = ?1)" \
    " AND (?2 IS NULL OR instr(lower(" NAME "), lower(?2)) OR instr(lower(o.object_id), lower(?2)))"    \
    " AND (?3 IS NULL OR f.name = ?3 OR f.path = ?3 OR substr(f.path, 1, length(?3) + 1) = ?3 || '/')"  \
    " AND (NOT ?4 OR t.id) AND (?5 OR t.state IS NOT 2)"

static int compare_ids(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return ORDER_OF(a, b);
}

GArray *store_models_find(store *db, const model_filter *filter, error *err)
{
    static const char by_id[] = "SELECT m.id FROM models m" WITH_ALL FILTERED " AND m.id = ?10";
    static const char by_area[] =
        "SELECT m.id FROM models m" WITH_ALL FILTERED
        " AND m.id IN (SELECT id FROM model_boxes WHERE max_x >= ?6"
        " AND max_z >= ?7 AND min_x <= ?8 AND min_z <= ?9 UNION ALL SELECT model FROM model_tunings WHERE"
        " now_max_x >= ?6 AND now_max_z >= ?7 AND now_min_x <= ?8 AND now_min_z <= ?9)";
    static const char tuned[] =
        "SELECT m.id FROM models m" WITH_ALL FILTERED " AND m.id IN (SELECT model FROM model_tunings)";
    static const char any[] =
        "SELECT m.id FROM model_files f CROSS JOIN models m INDEXED BY models_by_file ON m.file = f.id"
        " LEFT JOIN model_objects o ON o.id = m.id LEFT JOIN model_tunings t ON t.model = m.id" FILTERED;
    const char *sql = filter->id ? by_id : filter->area ? by_area : filter->only_tuned ? tuned : any;
    column_box area = filter->area ? *filter->area : (column_box){0};
    const sql_value *values =
        SQL_VALUES(SQL_TEXT(filter->name), SQL_TEXT(filter->words), SQL_TEXT(filter->file),
                   SQL_WHOLE(filter->only_tuned), SQL_WHOLE(filter->with_removed), SQL_CORNERS(area),
                   SQL_WHOLE(filter->id));
    GArray *ids = ids_of(db, store_query(db, sql, values, err), err);
    if (ids)
        g_array_sort(ids, compare_ids);
    return ids;
}

static bool refuse_id(int64_t id, error *err)
{
    return error_set(
        err, "there is no model %" G_GINT64_FORMAT "; importing a file again numbers its models anew", id);
}

bool store_model_listing(store *db, int64_t id, model_listing *out, error *err)
{
    sqlite3_stmt *row = store_query(
        db,
        "SELECT m.name, o.object_id, nullif(o.kind, 'unknown'), f.path, coalesce(b.min_x, now_min_x),"
        " coalesce(b.min_z, now_min_z), coalesce(b.max_x, now_max_x), coalesce(b.max_z, now_max_z), east, "
        "north,"
        " up, turn, state FROM models m" WITH_ALL
        " LEFT JOIN model_boxes b ON b.id = m.id WHERE m.id = ?1 AND " FILE_AS_F_IS_LIVE,
        SQL_VALUES(SQL_WHOLE(id)), err);
    *out = (model_listing){0};
    if (row && store_row(row))
        *out = (model_listing){id,
                               g_strdup(row_text(row, 0)),
                               g_strdup(row_text(row, 1)),
                               g_strdup(row_text(row, 2)),
                               g_strdup(row_text(row, 3)),
                               row_corners(row, 4),
                               {sqlite3_column_double(row, 8), sqlite3_column_double(row, 9),
                                sqlite3_column_double(row, 10), sqlite3_column_double(row, 11),
                                (model_state)CLAMP(sqlite3_column_int(row, 12), MODEL_SHOWN, MODEL_REMOVED)}};
    return row && store_finish(db, row, err) && (out->id || refuse_id(id, err));
}

void model_listing_clear(model_listing *model)
{
    g_free(model->name);
    g_free(model->object_id);
    g_free(model->kind);
    g_free(model->file);
}

static bool covers(const voxels *shape, column_pos at, int reach)
{
    for (int z = at.z - reach; z <= at.z + reach; z++) {
        if (voxels_seek(shape, (column_pos){at.x - reach, z}) <
            voxels_seek(shape, (column_pos){at.x + reach + 1, z}))
            return true;
    }
    return false;
}

bool store_model_at(store *db, column_pos at, int64_t *out, error *err)
{
    column_box around = box_grown((column_box){at, at}, 1);
    sqlite3_stmt *row = store_query(
        db,
        "SELECT m.id, anchor_x, anchor_z, voxels FROM model_boxes b CROSS JOIN models m USING (id) CROSS JOIN"
        " model_files f ON f.id = m.file WHERE b.max_x >= ?1 AND b.max_z >= ?2 AND b.min_x <= ?3 AND b.min_z "
        "<= ?4"
        " AND " FILE_AS_F_IS_LIVE " ORDER BY (b.max_x - b.min_x) * (b.max_z - b.min_z)",
        SQL_VALUES(SQL_CORNERS(around)), err);
    if (!row)
        return false;
    int64_t over = 0, beside = 0;
    while (!over && store_row(row)) {
        g_autoptr(voxels) shape = voxels_decode(row_bytes(row, 3));
        column_pos anchor = row_position(row, 1), own = {at.x - anchor.x, at.z - anchor.z};
        over = shape && covers(shape, own, 0) ? sqlite3_column_int64(row, 0) : 0;
        beside = shape && !beside && covers(shape, own, 1) ? sqlite3_column_int64(row, 0) : beside;
    }
    *out = over ? over : beside;
    return store_finish(db, row, err);
}

/* The step of store_staging.h in which staged files take the place of earlier ones. */
#include <errno.h>
#include <unistd.h>

#include "server/world/model_rows.h"
#include "server/world/store_staging.h"

enum { BOXES_TOLD_APART = 64 };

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

/* Of a file with many models, its own box stands for the rest. */
static bool note_boxes(store *db, int64_t file, column_box whole, GArray *boxes, error *err)
{
    sqlite3_stmt *row = store_query(
        db, "SELECT min_x, min_z, max_x, max_z FROM models CROSS JOIN model_boxes USING (id) WHERE file = ?1",
        SQL_VALUES(SQL_WHOLE(file)), err);
    for (int count = 0; row && count <= BOXES_TOLD_APART && store_row(row); count++) {
        column_box box = count < BOXES_TOLD_APART ? row_corners(row, 0) : whole;
        g_array_append_val(boxes, box);
    }
    return row && store_finish(db, row, err);
}

static bool remove_same_path(store *db, const char *path, model_turnover *turnover, error *err)
{
    sqlite3_stmt *row = store_query(db,
                                    "SELECT id, min_x, min_z, max_x, max_z, (SELECT count(*) FROM models"
                                    " WHERE file = model_files.id) FROM model_files WHERE path = ?1",
                                    SQL_VALUES(SQL_TEXT(path)), err);
    if (!row)
        return false;
    if (!store_row(row))
        return store_finish(db, row, err);
    int64_t file = sqlite3_column_int64(row, 0);
    column_box box = row_corners(row, 1);
    turnover->replaced += (size_t)sqlite3_column_int64(row, 5);
    g_ptr_array_add(turnover->replaced_paths, g_strdup(path));
    return store_finish(db, row, err) && note_boxes(db, file, box, turnover->boxes, err) &&
           store_change(db, RETIRE_FILE, SQL_VALUES(SQL_WHOLE(file)), err);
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
    g_autofree char *name = g_path_get_basename(batch->path);
    /* A box that is mostly the same starts less than its own size away. */
    sqlite3_stmt *row =
        store_query(db,
                    "SELECT path, content, min_x, min_z, max_x, max_z FROM model_files WHERE name = ?5"
                    " AND min_x BETWEEN 2 * ?1 - ?2 - 1 AND ?2 AND min_z BETWEEN 2 * ?3 - ?4 - 1 AND ?4",
                    SQL_VALUES(SQL_SPANS(batch->box), SQL_TEXT(name)), err);
    if (!row)
        return false;
    g_autoptr(GPtrArray) outdated = g_ptr_array_new_with_free_func(g_free);
    while (store_row(row)) {
        const char *path = row_text(row, 0);
        if (!mostly_the_same(row_corners(row, 2), batch->box))
            continue;
        if ((uint64_t)sqlite3_column_int64(row, 1) == batch->content || is_gone(path))
            g_ptr_array_add(outdated, g_strdup(path));
        else
            g_ptr_array_add(batch->notes.warnings,
                            g_strdup_printf("%s stays on the same ground; to replace it, move that file away "
                                            "and import this one again",
                                            path));
    }
    bool ok = store_finish(db, row, err);
    for (guint i = 0; ok && i < outdated->len; i++)
        ok = remove_same_path(db, outdated->pdata[i], turnover, err);
    return ok;
}

static void add_content(GHashTable *paths, int64_t content, const char *path)
{
    g_hash_table_insert(paths, g_memdup2(&content, sizeof content), g_strdup(path));
}

/* As when an archive and what was unpacked from it are both imported: hiding a model would leave its twin. */
static bool warn_of_twins(store *db, const GPtrArray *batches, error *err)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    sqlite3_stmt *row =
        store_query(db, "SELECT content, path FROM model_files WHERE " FILE_IS_LIVE, NULL, err);
    while (row && store_row(row))
        add_content(paths, sqlite3_column_int64(row, 0), row_text(row, 1));
    for (guint i = 0; i < batches->len; i++) {
        model_batch *batch = batches->pdata[i];
        const char *twin = g_hash_table_lookup(paths, &batch->content);
        if (twin)
            g_ptr_array_add(
                batch->notes.warnings,
                g_strdup_printf("%s gave the same models in the same place, and both stay; "
                                "`terrablock models DIR drop --all --file FILE` deletes those of one",
                                twin));
        else
            add_content(paths, (int64_t)batch->content, batch->path);
    }
    return row && store_finish(db, row, err);
}

static bool publish_file(store *db, const model_batch *batch, model_turnover *turnover, error *err)
{
    g_autofree char *name = g_path_get_basename(batch->path);
    return store_change(
               db,
               "UPDATE model_files SET min_x = ?, max_x = ?, min_z = ?, max_z = ?, path = ?, name = ?,"
               " content = ? WHERE id = ?",
               SQL_VALUES(SQL_SPANS(batch->box), SQL_TEXT(batch->path), SQL_TEXT(name),
                          SQL_WHOLE(batch->content), SQL_WHOLE(batch->id)),
               err) &&
           store_change(db, "DELETE FROM model_imports WHERE file = ?1", SQL_VALUES(SQL_WHOLE(batch->id)),
                        err) &&
           note_boxes(db, batch->id, batch->box, turnover->boxes, err);
}

bool staging_publish(store *db, const GPtrArray *batches, model_turnover *turnover, error *err)
{
    g_autoptr(GPtrArray) filled = g_ptr_array_new();
    for (guint i = 0; i < batches->len; i++) {
        if (((const model_batch *)batches->pdata[i])->count > 0)
            g_ptr_array_add(filled, batches->pdata[i]);
    }
    if (!store_begin(db, err))
        return false;
    /* All removing comes first, so that no file can replace another of these. */
    bool ok = true;
    for (guint i = 0; ok && i < filled->len; i++)
        ok = remove_same_path(db, ((const model_batch *)filled->pdata[i])->path, turnover, err);
    for (guint i = 0; ok && i < filled->len; i++)
        ok = remove_namesakes(db, filled->pdata[i], turnover, err);
    ok = ok && warn_of_twins(db, filled, err);
    for (guint i = 0; ok && i < filled->len; i++)
        ok = publish_file(db, filled->pdata[i], turnover, err);
    return store_end(db, ok, err);
}

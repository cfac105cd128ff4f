/* From a chunk's history to its blocks. */

#include "core/json_fields.h"
#include "server/world/edit_log.h"
#include "server/world/store_rows.h"

char *sign_to_json(const sign_text *text)
{
    g_autoptr(json_object) lines = json_object_new_array();
    for (int i = 0; i < 2 * SIGN_LINES; i++)
        json_object_array_add(
            lines, json_object_new_string(i < SIGN_LINES ? text->front[i] : text->back[i - SIGN_LINES]));
    return g_strdup(json_object_to_json_string(lines));
}

static sign_text *sign_from_json(const char *json)
{
    sign_text *text = g_new0(sign_text, 1);
    g_autoptr(json_object) lines = json_tokener_parse(json);
    for (int i = 0; i < 2 * SIGN_LINES; i++) {
        const char *line = json_object_get_string(json_item(lines, (size_t)i));
        g_strlcpy(i < SIGN_LINES ? text->front[i] : text->back[i - SIGN_LINES], line ? line : "",
                  SIGN_LINE_SIZE);
    }
    return text;
}

void edit_apply(chunk *blocks, const block_edit *edit)
{
    column_box part = box_intersection(edit_columns(edit), box_of_chunk(blocks->pos));
    if (box_is_empty(part))
        return;
    if (edit->adjusts && block_default(chunk_get(blocks, part.min.x & 15, edit->min.y, part.min.z & 15)) !=
                             block_default(edit->state))
        return;
    if (box_width(part) * box_depth(part) == CHUNK_COLUMNS) {
        chunk_fill_layers(blocks, edit->min.y, edit->max.y, edit->state);
    } else {
        for (int z = part.min.z; z <= part.max.z; z++) {
            for (int x = part.min.x; x <= part.max.x; x++)
                chunk_fill_column(blocks, x & 15, z & 15, edit->min.y, edit->max.y, edit->state);
        }
    }
    chunk_remove_signs(blocks, edit->min, edit->max);
    if (edit->sign)
        chunk_put_sign(blocks, edit->min, edit->sign);
}

static void restore_layer(chunk *blocks, const chunk *generated, column_box part, int y)
{
    for (int z = part.min.z; z <= part.max.z; z++) {
        for (int x = part.min.x; x <= part.max.x; x++)
            chunk_set(blocks, x & 15, y, z & 15, chunk_get(generated, x & 15, y, z & 15));
    }
}

static void restore(chunk *blocks, const chunk *generated, const block_edit *edit)
{
    column_box part = box_intersection(edit_columns(edit), box_of_chunk(blocks->pos));
    for (int y = MAX(edit->min.y, blocks->height.min_y); y <= MIN(edit->max.y, world_max_y(blocks->height));
         y++) {
        int index = (y - blocks->height.min_y) / CHUNK_SIZE;
        const section *now = &blocks->sections[index], *before = &generated->sections[index];
        if (now->blocks || before->blocks || now->fill != before->fill)
            restore_layer(blocks, generated, part, y);
    }
    chunk_remove_signs(blocks, edit->min, edit->max);
    for (guint i = 0; generated->signs && i < generated->signs->len; i++) {
        const chunk_sign *sign = &g_array_index(generated->signs, chunk_sign, i);
        if (box_contains(part, column_of_block(sign->at)) && sign->at.y >= edit->min.y &&
            sign->at.y <= edit->max.y)
            chunk_put_sign(blocks, sign->at, &sign->text);
    }
}

typedef struct {
    block_edit edit; /* owns its sign */
    bool restores;   /* puts back what was generated */
} history_step;

static void clear_step(void *step)
{
    g_free((void *)((history_step *)step)->edit.sign);
}

static bool read_step(sqlite3_stmt *row, history_step *out, error *err)
{
    const char *block = row_text(row, 6), *sign = row_text(row, 7);
    *out = (history_step){.restores = !block || sqlite3_column_int(row, 8)};
    out->edit.min =
        (block_pos){sqlite3_column_int(row, 0), sqlite3_column_int(row, 1), sqlite3_column_int(row, 2)};
    out->edit.max =
        (block_pos){sqlite3_column_int(row, 3), sqlite3_column_int(row, 4), sqlite3_column_int(row, 5)};
    out->edit.adjusts = sqlite3_column_int(row, 9);
    if (!out->restores && !block_parse(block, &out->edit.state))
        return error_set(err,
                         "a player placed %s, which this Terrablock does not know: use a newer one. If there "
                         "is none, the store is damaged",
                         block);
    out->edit.sign = sign && !out->restores ? sign_from_json(sign) : NULL;
    return true;
}

/* Undone edits come first: they only clear away what a saved region may still hold of them. */
static bool read_history(store *db, chunk_pos pos, GArray *steps, error *err)
{
    sqlite3_stmt *query =
        store_query(db,
                    "SELECT min_x, min_y, min_z, max_x, max_y, max_z, block, sign, undone, adjusts"
                    " FROM edits JOIN actions ON id = action WHERE chunk_x = ? AND chunk_z = ?"
                    " ORDER BY undone DESC, action, step",
                    SQL_VALUES(SQL_WHOLE(pos.x), SQL_WHOLE(pos.z)), err);
    if (!query)
        return false;
    bool ok = true;
    for (history_step step; ok && store_row(query);) {
        ok = read_step(query, &step, err);
        g_array_append_val(steps, step);
    }
    return store_finish(db, query, err) && ok;
}

static GArray *history_new(void)
{
    GArray *steps = g_array_new(false, false, sizeof(history_step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

bool edit_log_verify(edit_log *log, chunk_pos pos, error *err)
{
    g_autoptr(GArray) steps = history_new();
    return read_history(edit_log_store(log), pos, steps, err);
}

bool edit_log_replay(edit_log *log, generator *gen, chunk *blocks, error *err)
{
    g_autoptr(GArray) steps = history_new();
    if (!read_history(edit_log_store(log), blocks->pos, steps, err))
        return false;
    g_autoptr(chunk) generated = NULL;
    for (guint i = 0; i < steps->len; i++) {
        const history_step *step = &g_array_index(steps, history_step, i);
        if (!step->restores)
            edit_apply(blocks, &step->edit);
        else if (generated || (generated = generator_chunk(gen, blocks->pos, err)))
            restore(blocks, generated, &step->edit);
        else
            return false;
    }
    return true;
}

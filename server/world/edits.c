#include "server/world/edits.h"

#include <assert.h>

#include "server/world/changes.h"
#include "server/world/chunks.h"
#include "server/world/store_rows.h"

pool *world_edit_queue(world *place)
{
    return place->edit_queue;
}

/* Adds its blocks to `total`. */
static bool check_edit(world *place, const block_edit *edit, int64_t *total, error *err)
{
    column_box columns = edit_columns(edit), border = generator_border(place->gen);
    assert(!box_is_empty(columns) && edit->min.y <= edit->max.y);
    if (!box_contains(border, columns.min) || !box_contains(border, columns.max))
        return error_set(err, "that lies beyond the world's border");
    if (edit->min.y < place->height.min_y || edit->max.y > world_max_y(place->height))
        return error_set(err, "this world reaches from y = %d to %d", place->height.min_y,
                         world_max_y(place->height));

    int64_t blocks = (int64_t)box_width(columns) * box_depth(columns) * (edit->max.y - edit->min.y + 1);
    assert(!edit->sign || blocks == 1);
    *total += blocks;
    if (*total > EDIT_MAX_BLOCKS)
        return error_set(err, "at most %d blocks can be changed at once", EDIT_MAX_BLOCKS);
    chunk_pos first = chunk_of_column(columns.min), last = chunk_of_column(columns.max);
    return (last.x - first.x + 1) * (last.z - first.z + 1) <= EDIT_MAX_CHUNKS ||
           error_set(err, "at most %d chunks can be changed at once", EDIT_MAX_CHUNKS);
}

/* Takes over the result of a change to the log, and has its chunks sent and saved again. */
static bool resend(world *place, GArray *changed, int *count)
{
    if (!changed)
        return false;
    for (guint i = 0; i < changed->len; i++) {
        column_box area = box_of_chunk(g_array_index(changed, edited_chunk, i).pos);
        announce_area(place, area);
        saver_edited(place->background, area);
    }
    *count = (int)changed->len;
    g_array_unref(changed);
    return true;
}

bool world_edit(world *place, const editor *who, edit_kind kind, const block_edit *edits, size_t count,
                error *err)
{
    assert(place->access == WORLD_WRITE);
    int64_t blocks = 0;
    for (size_t i = 0; i < count; i++) {
        if (!check_edit(place, &edits[i], &blocks, err))
            return false;
    }
    g_autoptr(GArray) changed =
        world_freeze(place, err) ? edit_log_add(place->edits, who, kind, edits, count, err) : NULL;
    int chunks;
    if (!changed || blocks == 0 || blocks > CHANGE_MAX_BLOCKS)
        return resend(place, g_steal_pointer(&changed), &chunks);
    for (guint i = 0; i < changed->len; i++) {
        edited_chunk now = g_array_index(changed, edited_chunk, i);
        chunk_cache_advance(place, now, edits, count);
        saver_edited(place->background, box_of_chunk(now.pos));
    }
    announce_edits(place, edits, count, (int)blocks);
    return true;
}

bool world_regen(world *place, const editor *who, column_box area, int *chunks, error *err)
{
    return resend(place, edit_log_regen(place->edits, who, area, place->height, err), chunks);
}

bool world_undo(world *place, const editor *who, int *chunks, error *err)
{
    return resend(place, edit_log_undo(place->edits, who, err), chunks);
}

bool world_rollback(world *place, const char *name, int64_t since, int *chunks, error *err)
{
    return resend(place, edit_log_rollback(place->edits, name, since, err), chunks);
}

#define RECORD_COLUMNS "player, name, time, kind, block, undone, adjusts"

static edit_record read_record(sqlite3_stmt *row)
{
    edit_record record = {.time = sqlite3_column_int64(row, 2),
                          .undone = sqlite3_column_int(row, 5),
                          .adjusts = sqlite3_column_int(row, 6)};
    if (sqlite3_column_bytes(row, 0) == sizeof record.who.uuid)
        memcpy(record.who.uuid, sqlite3_column_blob(row, 0), sizeof record.who.uuid);
    g_strlcpy(record.who.name, row_text(row, 1), sizeof record.who.name);
    while (record.kind < EDIT_REGEN && strcmp(edit_kind_names[record.kind], row_text(row, 3)) != 0)
        record.kind++;
    const char *block = row_text(row, 4);
    if (!block || !block_parse(block, &record.state))
        record.state = BLOCK_AIR;
    return record;
}

bool world_next_undo(world *place, const editor *who, edit_record *out, column_box *area, error *err)
{
    sqlite3_stmt *query = store_query(
        place->db,
        "SELECT " RECORD_COLUMNS ", min(min_x), min(min_z), max(max_x), max(max_z)"
        " FROM edits JOIN actions ON id = action WHERE action = " ACTION_TO_UNDO " GROUP BY action",
        SQL_VALUES(SQL_BYTES(who->uuid, sizeof who->uuid)), err);
    if (!query)
        return false;
    *area = (column_box){{0, 0}, {-1, -1}};
    if (store_row(query)) {
        *out = read_record(query);
        *area = (column_box){{sqlite3_column_int(query, 7), sqlite3_column_int(query, 8)},
                             {sqlite3_column_int(query, 9), sqlite3_column_int(query, 10)}};
    }
    return store_finish(place->db, query, err);
}

int world_inspect(world *place, block_pos at, edit_record *out, int limit, error *err)
{
    sqlite3_stmt *query = store_query(
        place->db,
        "SELECT " RECORD_COLUMNS " FROM edits JOIN actions ON id = action"
        " WHERE chunk_x = ?1 >> 4 AND chunk_z = ?3 >> 4 AND ?1 BETWEEN min_x AND max_x"
        " AND ?2 BETWEEN min_y AND max_y AND ?3 BETWEEN min_z AND max_z ORDER BY action DESC, step DESC",
        SQL_VALUES(SQL_WHOLE(at.x), SQL_WHOLE(at.y), SQL_WHOLE(at.z)), err);
    if (!query)
        return -1;
    int count = 0;
    while (count < limit && store_row(query))
        out[count++] = read_record(query);
    return store_finish(place->db, query, err) ? count : -1;
}

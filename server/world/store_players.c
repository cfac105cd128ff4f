#include "server/world/store_players.h"

#include "server/world/store_rows.h"

bool store_players_open(store *db, error *err)
{
    return store_execute(
        db,
        "CREATE TABLE IF NOT EXISTS players ("
        "uuid TEXT PRIMARY KEY, name TEXT NOT NULL, "
        "x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, yaw REAL NOT NULL, pitch REAL NOT NULL, "
        "mode INTEGER NOT NULL, flying INTEGER NOT NULL, speed REAL NOT NULL, "
        "held_slot INTEGER NOT NULL, inventory TEXT NOT NULL)",
        err);
}

/* A line of "slot count name" for each stack. */
static char *inventory_text(const item_stack slots[INVENTORY_SLOTS])
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < INVENTORY_SLOTS; i++) {
        if (slots[i].count > 0)
            g_string_append_printf(text, "%d %d %s\n", i, slots[i].count, item_name(slots[i].item));
    }
    return g_string_free(text, false);
}

static void read_inventory(const char *text, item_stack slots[INVENTORY_SLOTS])
{
    memset(slots, 0, INVENTORY_SLOTS * sizeof *slots);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest;
        guint64 slot = g_ascii_strtoull(*line, &rest, 10), count = g_ascii_strtoull(rest, &rest, 10);
        item_id item = item_find(g_strstrip(rest));
        if (slot < INVENTORY_SLOTS && item != 0)
            slots[slot] = (item_stack){item, (uint8_t)MIN(count, STACK_MAX)};
    }
}

bool store_player_load(store *db, player_record *record, error *err)
{
    char id[UUID_TEXT_SIZE];
    sqlite3_stmt *row = store_query(
        db,
        "SELECT x, y, z, yaw, pitch, mode, flying, speed, held_slot, inventory FROM players WHERE uuid = ?",
        SQL_VALUES(SQL_TEXT(uuid_format(record->id, id))), err);
    if (!row)
        return false;
    if (store_row(row)) {
        record->at = row_pose(row, 0);
        record->mode = CLAMP(sqlite3_column_int(row, 5), MODE_CREATIVE, MODE_SPECTATOR);
        record->flying = sqlite3_column_int(row, 6);
        record->speed = (float)sqlite3_column_double(row, 7);
        record->held_slot = CLAMP(sqlite3_column_int(row, 8), 0, HOTBAR_SLOTS - 1);
        read_inventory(row_text(row, 9), record->inventory);
    }
    return store_finish(db, row, err);
}

/* Saving replaces the row, so the latest has the highest rowid. */
bool store_player_named(store *db, const char *name, uuid *id, error *err)
{
    sqlite3_stmt *row =
        store_query(db, "SELECT uuid FROM players WHERE name = ? COLLATE NOCASE ORDER BY rowid DESC",
                    SQL_VALUES(SQL_TEXT(name)), err);
    if (!row)
        return false;
    if (store_row(row))
        uuid_from_text(row_text(row, 0), id);
    return store_finish(db, row, err);
}

static bool save_player(store *db, const player_record *record, error *err)
{
    char id[UUID_TEXT_SIZE];
    g_autofree char *inventory = inventory_text(record->inventory);
    const sql_value *values =
        SQL_VALUES(SQL_TEXT(uuid_format(record->id, id)), SQL_TEXT(record->name), SQL_POSE(record->at),
                   SQL_WHOLE(record->mode), SQL_WHOLE(record->flying), SQL_REAL(record->speed),
                   SQL_WHOLE(record->held_slot), SQL_TEXT(inventory));
    return store_change(db, "INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        values, err);
}

bool store_players_save(store *db, const player_record *records, size_t count, error *err)
{
    if (!store_begin(db, err))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = save_player(db, &records[i], err);
    return store_end(db, ok, err);
}

#include "server/world/edit_log.h"

#include <pthread.h>
#include <time.h>

#include "server/world/keys.h"

static const char tables[] =
    "CREATE TABLE IF NOT EXISTS actions(id INTEGER PRIMARY KEY, player BLOB NOT NULL,"
    "  name TEXT NOT NULL COLLATE NOCASE, time INTEGER NOT NULL, kind TEXT NOT NULL,"
    "  undone INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX IF NOT EXISTS actions_by_name ON actions(name, time);"
    "CREATE INDEX IF NOT EXISTS actions_to_undo ON actions(player) WHERE kind != 'build' AND NOT undone;"
    /* A NULL block means "as generated". */
    "CREATE TABLE IF NOT EXISTS edits(chunk_x INTEGER, chunk_z INTEGER, action INTEGER, step INTEGER,"
    "  min_x INTEGER, min_y INTEGER, min_z INTEGER, max_x INTEGER, max_y INTEGER, max_z INTEGER,"
    "  block TEXT, sign TEXT, adjusts INTEGER NOT NULL,"
    "  PRIMARY KEY(chunk_x, chunk_z, action, step)) WITHOUT ROWID;"
    "CREATE INDEX IF NOT EXISTS edits_by_action ON edits(action);"
    "CREATE TABLE IF NOT EXISTS edited_chunks(x INTEGER, z INTEGER, version INTEGER NOT NULL,"
    "  PRIMARY KEY(x, z)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS past_versions(x INTEGER, z INTEGER, version INTEGER,"
    "  PRIMARY KEY(x, z, version)) WITHOUT ROWID;"
    "CREATE TRIGGER IF NOT EXISTS keep_past_version AFTER UPDATE ON edited_chunks BEGIN"
    "  INSERT INTO past_versions VALUES(old.x, old.z, old.version) ON CONFLICT DO NOTHING; END";

const char *const edit_kind_names[EDIT_REGEN + 1] = {
    [EDIT_BUILD] = "build", [EDIT_FILL] = "fill", [EDIT_REGEN] = "regen"};

struct edit_log {
    store *db;
    pthread_mutex_t lock;
    GHashTable *versions; /* edited_chunks, so that other chunks never wait for the store */
};

/* The rows (x, z, version) of a statement. */
static GArray *collect_chunks(edit_log *log, const char *sql, const sql_value *values, error *err)
{
    sqlite3_stmt *rows = store_query(log->db, sql, values, err);
    if (!rows)
        return NULL;
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(edited_chunk));
    while (store_row(rows)) {
        edited_chunk found = {{sqlite3_column_int(rows, 0), sqlite3_column_int(rows, 1)},
                              .version = (uint32_t)sqlite3_column_int64(rows, 2)};
        g_array_append_val(chunks, found);
    }
    return store_finish(log->db, rows, err) ? g_steal_pointer(&chunks) : NULL;
}

static void remember_versions(edit_log *log, GArray *chunks)
{
    pthread_mutex_lock(&log->lock);
    for (guint i = 0; i < chunks->len; i++) {
        edited_chunk *changed = &g_array_index(chunks, edited_chunk, i);
        void *key = xz_pointer(changed->pos.x, changed->pos.z);
        changed->previous = GPOINTER_TO_UINT(g_hash_table_lookup(log->versions, key));
        g_hash_table_insert(log->versions, key, GUINT_TO_POINTER(changed->version));
    }
    pthread_mutex_unlock(&log->lock);
}

edit_log *edit_log_open(store *db, error *err)
{
    edit_log *log = g_new(edit_log, 1);
    *log = (edit_log){db, PTHREAD_MUTEX_INITIALIZER, xz_table_new(NULL)};
    g_autoptr(GArray) chunks = store_execute(db, tables, err)
                                   ? collect_chunks(log, "SELECT x, z, version FROM edited_chunks", NULL, err)
                                   : NULL;
    if (chunks)
        remember_versions(log, chunks);
    else
        g_clear_pointer(&log, edit_log_free);
    return log;
}

void edit_log_free(edit_log *log)
{
    if (!log)
        return;
    g_hash_table_destroy(log->versions);
    g_free(log);
}

store *edit_log_store(edit_log *log)
{
    return log->db;
}

uint32_t edit_log_version(edit_log *log, chunk_pos pos)
{
    pthread_mutex_lock(&log->lock);
    uint32_t version = GPOINTER_TO_UINT(g_hash_table_lookup(log->versions, xz_pointer(pos.x, pos.z)));
    pthread_mutex_unlock(&log->lock);
    return version;
}

uint64_t edit_log_chunk_count(edit_log *log)
{
    pthread_mutex_lock(&log->lock);
    uint64_t count = g_hash_table_size(log->versions);
    pthread_mutex_unlock(&log->lock);
    return count;
}

GArray *edit_log_chunks(edit_log *log)
{
    GArray *edited = g_array_new(false, false, sizeof(chunk_pos));
    GHashTableIter walk;
    pthread_mutex_lock(&log->lock);
    g_hash_table_iter_init(&walk, log->versions);
    for (void *key; g_hash_table_iter_next(&walk, &key, NULL);) {
        chunk_pos pos = chunk_of_pointer(key);
        g_array_append_val(edited, pos);
    }
    pthread_mutex_unlock(&log->lock);
    return edited;
}

bool edit_log_had_version(edit_log *log, chunk_pos pos, uint32_t version)
{
    if (version == 0 || version == edit_log_version(log, pos))
        return true;
    error ignored; /* the replay that follows meets it again */
    int64_t found;
    return store_number(log->db, "SELECT 1 FROM past_versions WHERE x = ? AND z = ? AND version = ?",
                        SQL_VALUES(SQL_WHOLE(pos.x), SQL_WHOLE(pos.z), SQL_WHOLE(version)), &found,
                        &ignored) &&
           found;
}

/* A statement that gives a new version to each chunk with an edit whose action meets the condition. */
#define RENEW_VERSIONS(condition)                                                                 \
    "INSERT INTO edited_chunks SELECT chunk_x, chunk_z, max(random() & 0xffffffff, 1) FROM edits" \
    " WHERE action " condition " GROUP BY chunk_x, chunk_z"                                       \
    " ON CONFLICT DO UPDATE SET version = excluded.version RETURNING x, z, version"

static GArray *renew_versions(edit_log *log, int64_t action, error *err)
{
    return collect_chunks(log, RENEW_VERSIONS("= ?"), SQL_VALUES(SQL_WHOLE(action)), err);
}

/* Ends the transaction, which failed if `chunks` is NULL. One that changed no chunk leaves no trace. */
static GArray *commit(edit_log *log, GArray *chunks, error *err)
{
    bool has_changes = chunks && chunks->len > 0;
    bool is_committed = store_end(log->db, has_changes, err);
    if (has_changes && is_committed)
        remember_versions(log, chunks);
    else if (has_changes)
        g_clear_pointer(&chunks, g_array_unref);
    return chunks;
}

/* Returns its id, or 0. */
static int64_t add_action(edit_log *log, const editor *who, edit_kind kind, error *err)
{
    const sql_value *values = SQL_VALUES(SQL_BYTES(who->uuid, sizeof who->uuid), SQL_TEXT(who->name),
                                         SQL_WHOLE(time(NULL)), SQL_TEXT(edit_kind_names[kind]));
    int64_t id;
    return store_number(log->db,
                        "INSERT INTO actions(player, name, time, kind) VALUES(?, ?, ?, ?) RETURNING id",
                        values, &id, err)
               ? id
               : 0;
}

static bool add_part(edit_log *log, int64_t action, size_t step, const block_edit *edit, chunk_pos pos,
                     error *err)
{
    column_box part = box_intersection(edit_columns(edit), box_of_chunk(pos));
    char block[BLOCK_TEXT_SIZE];
    g_autofree char *sign = edit->sign ? sign_to_json(edit->sign) : NULL;
    const sql_value *values =
        SQL_VALUES(SQL_WHOLE(pos.x), SQL_WHOLE(pos.z), SQL_WHOLE(action), SQL_WHOLE(step),
                   SQL_WHOLE(part.min.x), SQL_WHOLE(edit->min.y), SQL_WHOLE(part.min.z),
                   SQL_WHOLE(part.max.x), SQL_WHOLE(edit->max.y), SQL_WHOLE(part.max.z),
                   SQL_TEXT(block_format(edit->state, block)), SQL_TEXT(sign), SQL_WHOLE(edit->adjusts));
    return store_change(log->db, "INSERT INTO edits VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values,
                        err);
}

static bool add_edit(edit_log *log, int64_t action, size_t step, const block_edit *edit, error *err)
{
    chunk_pos first = chunk_of_column(column_of_block(edit->min)),
              last = chunk_of_column(column_of_block(edit->max));
    for (chunk_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            if (!add_part(log, action, step, edit, pos, err))
                return false;
        }
    }
    return true;
}

GArray *edit_log_add(edit_log *log, const editor *who, edit_kind kind, const block_edit *edits, size_t count,
                     error *err)
{
    if (!store_begin(log->db, err))
        return NULL;
    int64_t action = add_action(log, who, kind, err);
    bool ok = action != 0;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_edit(log, action, i, &edits[i], err);
    return commit(log, ok ? renew_versions(log, action, err) : NULL, err);
}

/* Only chunks with a history have anything to put back. */
static bool add_regen(edit_log *log, int64_t action, column_box area, world_height height, error *err)
{
    return store_change(
        log->db,
        "INSERT INTO edits SELECT x, z, ?1, 0, max(?2, x * 16), ?3, max(?4, z * 16),"
        "  min(?5, x * 16 + 15), ?6, min(?7, z * 16 + 15), NULL, NULL, 0"
        " FROM edited_chunks WHERE x BETWEEN ?2 >> 4 AND ?5 >> 4 AND z BETWEEN ?4 >> 4 AND ?7 >> 4",
        SQL_VALUES(SQL_WHOLE(action), SQL_WHOLE(area.min.x), SQL_WHOLE(height.min_y), SQL_WHOLE(area.min.z),
                   SQL_WHOLE(area.max.x), SQL_WHOLE(world_max_y(height)), SQL_WHOLE(area.max.z)),
        err);
}

GArray *edit_log_regen(edit_log *log, const editor *who, column_box area, world_height height, error *err)
{
    if (!store_begin(log->db, err))
        return NULL;
    int64_t action = add_action(log, who, EDIT_REGEN, err);
    bool ok = action != 0 && add_regen(log, action, area, height, err);
    return commit(log, ok ? renew_versions(log, action, err) : NULL, err);
}

GArray *edit_log_undo(edit_log *log, const editor *who, error *err)
{
    if (!store_begin(log->db, err))
        return NULL;
    int64_t action;
    bool ok =
        store_number(log->db, "UPDATE actions SET undone = 1 WHERE id = " ACTION_TO_UNDO " RETURNING id",
                     SQL_VALUES(SQL_BYTES(who->uuid, sizeof who->uuid)), &action, err);
    return commit(log, ok ? renew_versions(log, action, err) : NULL, err);
}

#define PLAYERS_ACTIONS "name = ?1 AND time >= ?2 AND NOT undone"

GArray *edit_log_rollback(edit_log *log, const char *name, int64_t since, error *err)
{
    if (!store_begin(log->db, err))
        return NULL;
    const sql_value *whose = SQL_VALUES(SQL_TEXT(name), SQL_WHOLE(since));
    g_autoptr(GArray) chunks = collect_chunks(
        log, RENEW_VERSIONS("IN (SELECT id FROM actions WHERE " PLAYERS_ACTIONS ")"), whose, err);
    bool ok =
        chunks && store_change(log->db, "UPDATE actions SET undone = 1 WHERE " PLAYERS_ACTIONS, whose, err);
    return commit(log, ok ? g_steal_pointer(&chunks) : NULL, err);
}

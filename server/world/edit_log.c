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

/* Collects the rows (x, z, version) of a statement, and finishes it. */
static GArray *collect_chunks(edit_log *log, sqlite3_stmt *statement, error *err)
{
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(edited_chunk));
    while (store_row(statement)) {
        edited_chunk found = {{sqlite3_column_int(statement, 0), sqlite3_column_int(statement, 1)},
                              .version = (uint32_t)sqlite3_column_int64(statement, 2)};
        g_array_append_val(chunks, found);
    }
    return store_finish(log->db, statement, err) ? g_steal_pointer(&chunks) : NULL;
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
    sqlite3_stmt *query = store_execute(db, tables, err)
                              ? store_prepare(db, "SELECT x, z, version FROM edited_chunks", err)
                              : NULL;
    g_autoptr(GArray) chunks = query ? collect_chunks(log, query, err) : NULL;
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
    sqlite3_stmt *query =
        store_prepare(log->db, "SELECT 1 FROM past_versions WHERE x = ? AND z = ? AND version = ?", &ignored);
    if (!query)
        return false;
    sqlite3_bind_int(query, 1, pos.x);
    sqlite3_bind_int(query, 2, pos.z);
    sqlite3_bind_int64(query, 3, version);
    bool found = store_row(query);
    return store_finish(log->db, query, &ignored) && found;
}

/* A statement that gives a new version to each chunk with an edit whose action meets the condition. */
#define RENEW_VERSIONS(condition)                                                                 \
    "INSERT INTO edited_chunks SELECT chunk_x, chunk_z, max(random() & 0xffffffff, 1) FROM edits" \
    " WHERE action " condition " GROUP BY chunk_x, chunk_z"                                       \
    " ON CONFLICT DO UPDATE SET version = excluded.version RETURNING x, z, version"

static GArray *renew_versions(edit_log *log, int64_t action, error *err)
{
    sqlite3_stmt *update = store_prepare(log->db, RENEW_VERSIONS("= ?"), err);
    if (!update)
        return NULL;
    sqlite3_bind_int64(update, 1, action);
    return collect_chunks(log, update, err);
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
    sqlite3_stmt *insert = store_prepare(
        log->db, "INSERT INTO actions(player, name, time, kind) VALUES(?, ?, ?, ?) RETURNING id", err);
    if (!insert)
        return 0;
    sqlite3_bind_blob(insert, 1, who->uuid, sizeof who->uuid, SQLITE_STATIC);
    sqlite3_bind_text(insert, 2, who->name, -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, 3, time(NULL));
    sqlite3_bind_text(insert, 4, edit_kind_names[kind], -1, SQLITE_STATIC);
    int64_t id = store_row(insert) ? sqlite3_column_int64(insert, 0) : 0;
    return store_finish(log->db, insert, err) ? id : 0;
}

static void bind_numbers(sqlite3_stmt *statement, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sqlite3_bind_int64(statement, (int)i + 1, numbers[i]);
}

static bool add_part(edit_log *log, int64_t action, size_t step, const block_edit *edit, chunk_pos pos,
                     error *err)
{
    sqlite3_stmt *insert =
        store_prepare(log->db, "INSERT INTO edits VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", err);
    if (!insert)
        return false;
    column_box part = box_intersection(edit_columns(edit), box_of_chunk(pos));
    const int64_t numbers[] = {pos.x,       pos.z,      action,     (int64_t)step, part.min.x,
                               edit->min.y, part.min.z, part.max.x, edit->max.y,   part.max.z};
    int count = G_N_ELEMENTS(numbers);
    char block[BLOCK_TEXT_SIZE];
    bind_numbers(insert, numbers, (size_t)count);
    sqlite3_bind_text(insert, count + 1, block_format(edit->state, block), -1, SQLITE_STATIC);
    if (edit->sign)
        sqlite3_bind_text(insert, count + 2, sign_to_json(edit->sign), -1, g_free);
    sqlite3_bind_int(insert, count + 3, edit->adjusts);
    return store_run(log->db, insert, err);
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
    sqlite3_stmt *insert = store_prepare(
        log->db,
        "INSERT INTO edits SELECT x, z, ?1, 0, max(?2, x * 16), ?3, max(?4, z * 16),"
        "  min(?5, x * 16 + 15), ?6, min(?7, z * 16 + 15), NULL, NULL, 0"
        " FROM edited_chunks WHERE x BETWEEN ?2 >> 4 AND ?5 >> 4 AND z BETWEEN ?4 >> 4 AND ?7 >> 4",
        err);
    if (!insert)
        return false;
    const int64_t numbers[] = {action,     area.min.x,          height.min_y, area.min.z,
                               area.max.x, world_max_y(height), area.max.z};
    bind_numbers(insert, numbers, G_N_ELEMENTS(numbers));
    return store_run(log->db, insert, err);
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
    sqlite3_stmt *update = store_prepare(
        log->db, "UPDATE actions SET undone = 1 WHERE id = " ACTION_TO_UNDO " RETURNING id", err);
    if (!update)
        return commit(log, NULL, err);
    sqlite3_bind_blob(update, 1, who->uuid, sizeof who->uuid, SQLITE_STATIC);
    int64_t action = store_row(update) ? sqlite3_column_int64(update, 0) : 0;
    return commit(log, store_finish(log->db, update, err) ? renew_versions(log, action, err) : NULL, err);
}

#define PLAYERS_ACTIONS "name = ?1 AND time >= ?2 AND NOT undone"

static sqlite3_stmt *prepare_for_player(edit_log *log, const char *sql, const char *name, int64_t since,
                                        error *err)
{
    sqlite3_stmt *statement = store_prepare(log->db, sql, err);
    if (statement) {
        sqlite3_bind_text(statement, 1, name, -1, SQLITE_STATIC);
        sqlite3_bind_int64(statement, 2, since);
    }
    return statement;
}

GArray *edit_log_rollback(edit_log *log, const char *name, int64_t since, error *err)
{
    if (!store_begin(log->db, err))
        return NULL;
    sqlite3_stmt *renewal = prepare_for_player(
        log, RENEW_VERSIONS("IN (SELECT id FROM actions WHERE " PLAYERS_ACTIONS ")"), name, since, err);
    g_autoptr(GArray) chunks = renewal ? collect_chunks(log, renewal, err) : NULL;
    sqlite3_stmt *mark = chunks
                             ? prepare_for_player(log, "UPDATE actions SET undone = 1 WHERE " PLAYERS_ACTIONS,
                                                  name, since, err)
                             : NULL;
    return commit(log, mark && store_run(log->db, mark, err) ? g_steal_pointer(&chunks) : NULL, err);
}

/* The history of edits in the store. An action is what somebody did at once; its edits are boxes, cut at
 * chunk edges. Nothing is ever deleted: an action that is taken back is marked as undone. */
#pragma once
#include "server/world/edits.h"
#include "server/world/store.h"

typedef struct edit_log edit_log;

edit_log *edit_log_open(store *db, error *err);
/* Accepts NULL. */
void edit_log_free(edit_log *log);

/* Names the state of a chunk's history; 0 when it has none. It is random, not a count, so that it never comes
 * again after a store has been restored from a backup. These two never block. */
uint32_t edit_log_version(edit_log *log, chunk_pos pos);
uint64_t edit_log_chunk_count(edit_log *log);
/* Of `chunk_pos`: those that have a history. The caller frees it. */
GArray *edit_log_chunks(edit_log *log);

/* Whether the history has been in that state, so that replaying it covers all that the state held. Blocks. */
bool edit_log_had_version(edit_log *log, chunk_pos pos, uint32_t version);

typedef struct {
    chunk_pos pos;
    uint32_t version, previous;
} edited_chunk;

/* Each of these is one transaction, and returns the `edited_chunk`s that it changed, or NULL. */
GArray *edit_log_add(edit_log *log, const editor *who, edit_kind kind, const block_edit *edits, size_t count,
                     error *err);
GArray *edit_log_regen(edit_log *log, const editor *who, column_box area, world_height height, error *err);
GArray *edit_log_undo(edit_log *log, const editor *who, error *err);
GArray *edit_log_rollback(edit_log *log, const char *name, int64_t since, error *err);

/* SQL for the id of the action that `edit_log_undo` takes back. Its parameter is the editor's uuid. */
#define ACTION_TO_UNDO "(SELECT max(id) FROM actions WHERE player = ? AND kind != 'build' AND NOT undone)"

/* edit_replay.c */

/* Lays a chunk's history over its blocks, which may already hold any earlier state of it. */
bool edit_log_replay(edit_log *log, generator *gen, chunk *blocks, error *err);
/* Whether each of a chunk's edits can be read. */
bool edit_log_verify(edit_log *log, chunk_pos pos, error *err);
/* The part of the edit that lies in the chunk. */
void edit_apply(chunk *blocks, const block_edit *edit);

static inline column_box edit_columns(const block_edit *edit)
{
    return (column_box){column_of_block(edit->min), column_of_block(edit->max)};
}

/* For the two files above. */

store *edit_log_store(edit_log *log);
/* A JSON array of the front's lines and then the back's. The caller frees it. */
char *sign_to_json(const sign_text *text);
extern const char *const edit_kind_names[EDIT_REGEN + 1];

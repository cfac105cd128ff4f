#include "server/map/hiding.h"

#include "server/map/state.h"
#include "server/world/store.h"
#include "server/world/store_rows.h"

bool hiding_load(live_map *map, error *err)
{
    store *db = world_store(map->place);
    sqlite3_stmt *rows =
        store_execute(db, "CREATE TABLE IF NOT EXISTS map_hidden (uuid TEXT PRIMARY KEY NOT NULL)", err)
            ? store_query(db, "SELECT uuid FROM map_hidden", NULL, err)
            : NULL;
    while (rows && store_row(rows))
        g_hash_table_add(map->hidden, g_strdup(row_text(rows, 0)));
    return rows && store_finish(db, rows, err);
}

bool hiding_has(const live_map *map, const player *who)
{
    char id[UUID_TEXT_SIZE];
    return g_hash_table_contains(map->hidden, uuid_format(who->profile.id, id));
}

typedef struct {
    task base;
    caller from;
    char id[UUID_TEXT_SIZE], name[PLAYER_NAME_SIZE];
    bool hides, ok;
    error err;
} choice;

static void store_choice(task *self)
{
    choice *made = (choice *)self;
    const char *sql =
        made->hides ? "INSERT OR IGNORE INTO map_hidden VALUES (?)" : "DELETE FROM map_hidden WHERE uuid = ?";
    made->ok =
        store_change(world_store(server_world(self->srv)), sql, SQL_VALUES(SQL_TEXT(made->id)), &made->err);
}

static void confirm_choice(task *self)
{
    g_autofree choice *made = (choice *)self;
    if (made->ok)
        reply(made->from, "%s is %s the web map", made->name,
              made->hides ? "hidden from" : "no longer hidden from");
    else
        reply_error(made->from, made->err.message);
}

static bool choose(const command_call *call, error *err G_GNUC_UNUSED)
{
    live_map *map = call->context;
    const player *who = call_player(call, 0);
    choice *made = g_new(choice, 1);
    *made = (choice){{.work = store_choice, .done = confirm_choice}, call->from, .hides = call->row->tag};
    uuid_format(who->profile.id, made->id);
    g_strlcpy(made->name, who->profile.name, sizeof made->name);
    if (made->hides)
        g_hash_table_add(map->hidden, g_strdup(made->id));
    else
        g_hash_table_remove(map->hidden, made->id);
    server_submit_ordered(map->srv, &made->base);
    return true;
}

/* clang-format off */
const command hiding_commands[] = {
    {"map hide", RANK_PLAYER, "keep yourself off the web map", choose, .needs_player = true, .tag = true},
    {"map hide", RANK_MODERATOR, "keep a player off the web map", choose,
     {{"player", .type = ARGUMENT_PLAYER}}, .tag = true},
    {"map show", RANK_PLAYER, "appear on the web map again", choose, .needs_player = true},
    {"map show", RANK_MODERATOR, "put a player back on the web map", choose,
     .arguments = {{"player", .type = ARGUMENT_PLAYER}}},
    {0},
};
/* clang-format on */

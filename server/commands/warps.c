#include "server/commands/groups.h"
#include "server/commands/store_warps.h"
#include "server/commands/travel.h"

enum { MAX_WARPS = 1000, WARPS_PER_LINE = 8 };

/* The commands' context is a GTree of `warp` by key. It changes once the store has. */
typedef struct {
    task base;
    caller from;
    GTree *warps;
    warp place;
    bool deleting, ok;
    error err;
} warp_change;

static void remember(GTree *warps, const warp *place)
{
    g_tree_replace(warps, given_name_key(place->name), g_memdup2(place, sizeof *place));
}

static const warp *find_warp(const command_call *call, const char *name, error *err)
{
    g_autofree char *key = given_name_key(name);
    const warp *found = g_tree_lookup(call->context, key);
    if (!found)
        error_set(err, "there is no warp named %s; /warp lists them", name);
    return found;
}

static void record_change(task *self)
{
    warp_change *change = (warp_change *)self;
    world *place = server_world(self->srv);
    change->ok = change->deleting ? store_delete_warp(world_store(place), change->place.name, &change->err)
                                  : world_freeze(place, &change->err) &&
                                        store_put_warp(world_store(place), &change->place, &change->err);
}

static void finish_change(task *self)
{
    g_autofree warp_change *change = (warp_change *)self;
    if (!change->ok) {
        reply_error(change->from, change->err.message);
        return;
    }
    g_autofree char *key = given_name_key(change->place.name);
    const warp *old = g_tree_lookup(change->warps, key);
    if (old && !change->deleting) {
        block_pos was = pose_block(old->at);
        reply(change->from, "Moved the warp %s, which was at %d %d %d", change->place.name, was.x, was.y,
              was.z);
    } else {
        reply(change->from, "%s the warp %s", change->deleting ? "Deleted" : "Set", change->place.name);
    }
    if (change->deleting)
        g_tree_remove(change->warps, key);
    else
        remember(change->warps, &change->place);
}

static void submit_change(const command_call *call, const warp *place, bool deleting)
{
    warp_change *change = g_new(warp_change, 1);
    *change = (warp_change){{.work = record_change, .done = finish_change},
                            call->from,
                            call->context,
                            *place,
                            .deleting = deleting};
    server_submit_ordered(call->from.srv, &change->base);
}

static bool set_warp(const command_call *call, error *err)
{
    const char *name = call->arguments[0].text;
    if (!given_name_check(name, "warp", err))
        return false;
    if (g_regex_match_simple("^(set|delete|list)$", name, G_REGEX_CASELESS, 0))
        return error_set(err, "a warp cannot be named %s, which is a part of the command", name);
    if (g_tree_nnodes(call->context) >= MAX_WARPS && !find_warp(call, name, err))
        return error_set(err, "a world may have %d warps; delete one first", MAX_WARPS);
    warp place = {.at = call->arguments[1].who->at};
    g_strlcpy(place.name, name, sizeof place.name);
    submit_change(call, &place, false);
    return true;
}

static bool delete_warp(const command_call *call, error *err)
{
    const warp *place = find_warp(call, call->arguments[0].text, err);
    if (place)
        submit_change(call, place, true);
    return place;
}

static bool go_to_warp(const command_call *call, error *err)
{
    const warp *place = find_warp(call, call->arguments[0].text, err);
    if (place)
        travel(call->from, call_player(call, 1), place->at, LAND_NEAR, place->name);
    return place;
}

static void suggest_warps(const command_call *call, GPtrArray *words)
{
    for (GTreeNode *node = g_tree_node_first(call->context); node; node = g_tree_node_next(node))
        g_ptr_array_add(words, ((warp *)g_tree_node_value(node))->name);
}

static void list_line(caller to, char *const *names, size_t count)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    text_span spans[2 * WARPS_PER_LINE];
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(lines, g_strconcat("/warp ", names[i], NULL));
        spans[2 * i] = (text_span){.words = i == 0 ? "Warps: " : ", "};
        spans[2 * i + 1] = (text_span){
            .words = names[i], .colour = "aqua", .click = CLICK_RUN_COMMAND, .target = lines->pdata[i]};
    }
    reply_text(to, (rich_text){spans, 2 * count});
}

static bool list_warps(const command_call *call, error *err G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    suggest_warps(call, names);
    if (names->len == 0)
        reply(call->from, "There are no warps yet; operators make them with /warp set");
    for (guint i = 0; i < names->len; i += WARPS_PER_LINE)
        list_line(call->from, (char *const *)names->pdata + i, MIN(names->len - i, WARPS_PER_LINE));
    return true;
}

/* clang-format off */
#define WARP_NAME {"name", ARGUMENT_WORD, .suggest = suggest_warps}

static const command rows[] = {
    {"warp", RANK_PLAYER, "list the named places", .run = list_warps},
    {"warp", RANK_PLAYER, "go to a named place", go_to_warp, {WARP_NAME}, .needs_player = true},
    {"warp", RANK_GAMEMASTER, "send a player to a named place", go_to_warp,
     .arguments = {WARP_NAME, {"player", .type = ARGUMENT_PLAYER}}},
    {"warp list", RANK_PLAYER, "list the named places", .run = list_warps},
    {"warp set", RANK_GAMEMASTER, "name the place where you or a player stand", set_warp,
     .arguments = {WARP_NAME, {"player", ARGUMENT_PLAYER, .optional = true, .any_rank = true}}},
    {"warp delete", RANK_GAMEMASTER, "forget a named place", delete_warp, .arguments = {WARP_NAME}},
    {0},
};
/* clang-format on */

static int compare_keys(const void *a, const void *b, void *context G_GNUC_UNUSED)
{
    return g_strcmp0(a, b);
}

static void on_free(void *warps)
{
    g_tree_unref(warps);
}

bool add_warp_commands(commands *all, error *err)
{
    static const server_hooks hooks = {.free = on_free};
    g_autoptr(GArray) stored = g_array_new(FALSE, FALSE, sizeof(warp));
    if (!store_load_warps(world_store(server_world(all->srv)), stored, err))
        return false;
    GTree *warps = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    for (guint i = 0; i < stored->len; i++)
        remember(warps, &g_array_index(stored, warp, i));
    server_add_hooks(all->srv, &hooks, warps);
    commands_add(all, rows, warps);
    return true;
}

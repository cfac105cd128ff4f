#include "server/building/building.h"

#include "server/building/builder.h"

static void on_joined(player *who, void *context G_GNUC_UNUSED)
{
    who->building = g_new(struct player_building, 1);
    *who->building = (struct player_building){.sequence_owed = -1};
}

static void on_left(player *who, void *context G_GNUC_UNUSED)
{
    g_clear_pointer(&who->building, g_free);
}

workshop *building_start(server *srv, commands *all)
{
    static const server_hooks hooks = {.joined = on_joined, .left = on_left, .free = g_free};
    workshop *shop = g_new0(workshop, 1);
    server_add_hooks(srv, &hooks, shop);
    listen_for_clicks(srv, shop);
    listen_for_inventory(srv);
    commands_add(all, building_commands, shop);
    return shop;
}

void building_add_tool(workshop *shop, tool_handler *take, void *context)
{
    shop->tool = take;
    shop->tool_context = context;
}

#include "core/log.h"
#include "server/map/held_map.h"
#include "server/map/hiding.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/design/designs.h"

static void tell_of_designs(live_map *map)
{
    g_autoptr(design_state) state = world_designs(map->place);
    if (state->edition == map->design_edition)
        return;
    map->design_edition = state->edition;
    g_autoptr(json_object) event = json_object_new_object();
    json_add_int(event, "edition", (int64_t)state->edition);
    streams_send(map->listeners, "design", json_text(event));
}

static void on_tick(void *context)
{
    live_map *map = context;
    if (map->news)
        herald_tick(map->news);
    if (map->listeners)
        tell_of_designs(map);
}

static void on_blocks_changed(column_box area, void *context)
{
    live_map *map = context;
    tiles_world_changed(map->tiles);
    if (map->news)
        herald_note_edit(map->news, area);
}

static void on_stopping(void *context)
{
    live_map *map = context;
    if (map->web)
        web_refuse(map->web);
}

static void on_free(void *context)
{
    live_map *map = context;
    if (map->web) {
        web_refuse(map->web);
        streams_end(map->listeners);
        web_stop(map->web);
    }
    herald_free(map->news);
    streams_free(map->listeners);
    guard_free(map->rules);
    tiles_free(map->tiles);
    regions_free(map->regions);
    g_hash_table_unref(map->hidden);
    g_hash_table_unref(map->packed_files);
    g_free(map->world_facts);
    g_free(map->link);
    g_free(map);
}

static bool start_serving(live_map *map, map_address at, error *err)
{
    if (!(map->rules = guard_new(map->config, world_folder(map->place), err)))
        return false;
    map->listeners = streams_new();
    map->news = herald_new(map);
    g_autofree char *own_link = NULL;
    if (!(map->web = web_open(map, map_routes, at.bind, at.port, &own_link, err)))
        return false;
    const char *url = map->config->url;
    map->link = *url ? g_build_path("/", url, "/", NULL) : g_steal_pointer(&own_link);
    if (*url)
        log_info("The map listens at %s", own_link);
    return true;
}

live_map *map_start(server *srv, map_address at, map_extras shown, error *err)
{
    static const server_hooks hooks = {
        .tick = on_tick, .blocks_changed = on_blocks_changed, .stopping = on_stopping, .free = on_free};
    live_map *map = g_new0(live_map, 1);
    map->srv = srv;
    map->shown = shown;
    map->place = server_world(srv);
    map->config = &world_config(map->place)->map;
    map->regions = regions_new(map->place);
    map->tiles = tiles_new(map->place, map->regions);
    map->hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    map->packed_files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    server_add_hooks(srv, &hooks, map);
    return hiding_load(map, err) && (!map->config->enabled || start_serving(map, at, err)) ? map : NULL;
}

void map_add_commands(live_map *map, commands *all)
{
    held_maps_start(map->srv, all, map->tiles);
    commands_add(all, hiding_commands, map);
}

const char *map_link(const live_map *map)
{
    return map->link;
}

const char *map_token(const live_map *map)
{
    return guard_token(map->rules);
}

#include "server/life/life.h"

#include "server/life/clocks.h"
#include "server/life/crowd.h"

typedef struct {
    GTimeZone *zone; /* NULL unless the settings name one */
    surroundings *near;
    crowd *people;
    clocks *faces;
} life;

static void on_tick(void *context)
{
    life *all = context;
    surroundings_tick(all->near);
    crowd_tick(all->people);
    clocks_tick(all->faces);
}

static void on_blocks_changed(column_box area, void *context)
{
    surroundings_changed(((life *)context)->near, area);
}

static void on_free(void *context)
{
    life *all = context;
    clocks_free(all->faces);
    crowd_free(all->people);
    surroundings_free(all->near);
    g_clear_pointer(&all->zone, g_time_zone_unref);
    g_free(all);
}

bool life_start(server *srv, error *err)
{
    static const server_hooks hooks = {.tick = on_tick, .blocks_changed = on_blocks_changed, .free = on_free};
    const life_settings *config = &world_config(server_world(srv))->life;
    g_autoptr(GTimeZone) zone = *config->time_zone ? g_time_zone_new_identifier(config->time_zone) : NULL;
    if (*config->time_zone && !zone)
        return error_set(
            err, "time_zone in terrablock.conf is \"%s\", but must be a zone such as Europe/Paris, or +02:00",
            config->time_zone);
    if ((!config->pedestrians && !config->clocks) || !generator_has_life(server_generator(srv)))
        return true;
    life *all = g_new(life, 1);
    all->zone = g_steal_pointer(&zone);
    all->near = surroundings_new(srv, all->zone);
    all->people = crowd_new(srv, all->near);
    all->faces = clocks_new(srv, all->near);
    server_add_hooks(srv, &hooks, all);
    return true;
}

/* What the map can show, as a table. */
#pragma once
#include "core/json_fields.h"
#include "server/map/tiles.h"

typedef enum { FROM_SURFACES, FROM_OVERVIEW, FROM_REGIONS } layer_source;

/* `out` starts transparent. */
typedef bool layer_painter(tile_store *tiles, tile_id id, rgba *out, error *err);

struct map_layer {
    const char *id, *title;
    layer_source source;
    layer_painter *paint;
    bool is_overlay;
    bool (*has_data)(const overview_facts *facts);                        /* NULL: always */
    void (*add_legend)(json_object *legend, const overview_facts *facts); /* may be NULL */
};

/* NULL when there is none. */
const map_layer *map_layer_named(const char *id);
/* Appends those that the world has data for, as `api/world` lists them. */
void map_layers_describe(json_object *list, const overview_facts *facts);

void legend_add(json_object *legend, const char *label, rgb colour);

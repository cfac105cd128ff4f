/* Tiles of the layers: from memory, else from the cache on disk, else from the sources. Any thread may call
 * these. */
#pragma once
#include "core/pool.h"
#include "gen/layers/tile.h"

typedef struct layers layers;
typedef struct design_overlay design_overlay;

typedef struct {
    sources *all;
    osm_index *mapped;
    const style *sheet;
} layer_sources;

/* Without `workers`, callers write the cache themselves. Everything passed must outlive the result. */
layers *layers_new(layer_sources from, const world_settings *world, const geo *frame, const char *folder,
                   pool *workers, size_t memory_budget);
/* Accepts NULL. */
void layers_free(layers *stack);

column_box layers_border(const layers *stack);
/* Complete once the atlas has been made. */
const atlas_inputs *layers_inputs(const layers *stack);
/* Made on first use. It stays valid, also when a provisional one has been replaced. */
const atlas *layers_atlas(layers *stack, error *err);
/* Replaces a provisional atlas if downloads have arrived for it. */
void layers_renew_atlas(layers *stack);
lack layers_atlas_lacks(const layers *stack);

/* Holds a `band_set` of `layer`s. */
cache_entry *layers_tile(layers *stack, tile_pos pos, error *err);
/* Holds a `ground_tile`, which is quicker to make and smaller to keep. */
cache_entry *layers_ground(layers *stack, tile_pos pos, error *err);
/* Those two show the designs (gen/design/overlay.c), and these the sources alone. */
cache_entry *layers_natural_tile(layers *stack, tile_pos pos, error *err);
cache_entry *layers_natural_ground(layers *stack, tile_pos pos, error *err);
design_overlay *layers_overlay(const layers *stack);
/* Of the sources alone. Covers every tile that the area touches. */
bool layers_stamp(layers *stack, column_box area, input_stamp *out, error *err);
/* While it is on, tiles that the calling thread makes are not written to the cache on disk. */
void layers_keep_no_files(bool on);
/* For data that has changed under the same stamp: the first, for each of its tiles, and then the second. */
void layers_remove_file(layers *stack, tile_pos pos);
void layers_forget(layers *stack);

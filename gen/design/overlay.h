/* Lays the earthworks over the layers. Any thread may call these.
 * Whatever is cached from designed ground has the earthworks' stamp in its key, so nothing is ever forgotten.
 * For key and value to agree while a design changes, a thread pins the earthworks around its work. */
#pragma once
#include "gen/design/earthworks.h"
#include "gen/layers/layers.h"

design_overlay *overlay_new(layers *stack, double block_m, size_t memory_budget);
void overlay_free(design_overlay *overlay);
/* For natural ground that has changed under the same stamp. */
void overlay_forget(design_overlay *overlay);

/* Those that the thread has pinned, or else the newest. The caller releases them. */
earthworks *overlay_earthworks(design_overlay *overlay);
void overlay_replace(design_overlay *overlay, earthworks *works);
uint64_t overlay_stamp(design_overlay *overlay, column_box area);

typedef struct {
    earthworks *held; /* NULL within another pin, which goes on counting */
} design_pin;

/* Pins `works`, or with NULL the newest, until the result leaves its `g_auto` scope. */
design_pin overlay_pin(design_overlay *overlay, earthworks *works);
void design_pin_clear(design_pin *pin);

/* The elevation of the ground, under any water. */
static inline float bed_m(float elevation_m, float depth_m, int cover)
{
    return landcover_is_water(cover) ? elevation_m - depth_m : elevation_m;
}

/* Changes land and water over a grid. */
void earthworks_reshape(const earthworks *works, grid cells, float *elevations_m, float *depths_m,
                        uint8_t *covers);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(design_pin, design_pin_clear)

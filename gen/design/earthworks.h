/* All that the designs do to the ground, indexed by place. Constant once built, and shared by counting. */
#pragma once
#include "gen/design/shape.h"
#include "gen/field/grid.h"

typedef struct earthworks earthworks;

/* A shape is fitted to the ground in squares of this many blocks. */
enum { PATCH_SIZE = 128 };

typedef struct {
    column_box changed;   /* the columns of one square whose ground moves; may be empty */
    column_box influence; /* where blocks can differ for that */
} earth_patch;

earthworks *earthworks_new(double block_m);
earthworks *earthworks_hold(earthworks *works);
void earthworks_release(earthworks *works);
/* In the order of the stages. A cut holds water up to `flood_m`, unless that is NaN. */
void earthworks_add(earthworks *works, const earth_shape *shape, earth_stage stage, earth_patch patch,
                    float flood_m);

/* Of all that has influence on the area; 0 when nothing has. Costs nothing for what lies elsewhere. */
uint64_t earthworks_stamp(const earthworks *works, column_box area);
/* The same without what is only passed on along streets, bridges and tunnels. */
uint64_t earthworks_near_stamp(const earthworks *works, column_box area);
/* Of what the stages before `stage` change within the area. */
uint64_t earthworks_stamp_before(const earthworks *works, earth_stage stage, column_box area);

/* Runs the stages before `stage` over the elevations of a grid. `floods_m`, which may be NULL, starts as NaNs
 * and gets the level of the water that cuts let in. */
void earthworks_apply(const earthworks *works, earth_stage stage, grid cells, float *ground_m,
                      float *floods_m);
/* Marks the columns that people walk on along a path's top, given the designed ground over a grid of step 1.
 */
void earthworks_mark_paths(const earthworks *works, grid cells, const float *ground_m, bool *is_path);

/* Of `earth_patch`: what only one of the two has. Either may be NULL. The caller frees the result. */
GArray *earthworks_difference(const earthworks *a, const earthworks *b);
/* Of `column_box`, none overlapping: where their ground may differ. */
GArray *earthworks_changed_boxes(const earthworks *a, const earthworks *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(earthworks, earthworks_release)

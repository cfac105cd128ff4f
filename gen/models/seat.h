/* How a model finds its height. The ground is asked when chunks are made, so a model follows it. */
#pragma once
#include "core/buffer.h"
#include "gen/geo/geo.h"

enum { SEAT_MAX_PROBES = 15 };

typedef enum {
    SEAT_ON_GROUND,   /* at the median of the probes */
    SEAT_NEAR_STATED, /* at `elevation_m` where the probes roughly agree with it, else on the ground */
    SEAT_AS_STATED,   /* at `elevation_m`, whatever the ground */
    SEAT_OVER_GROUND, /* as SEAT_NEAR_STATED, but it may be as far above the ground as a bridge is */
} seat_kind;

typedef struct {
    seat_kind kind;
    double elevation_m;
    int32_t lift;           /* blocks from the seat up to the model's layer 0 */
    int32_t footing_layer;  /* a column whose lowest voxel is no higher gets a foundation... */
    int32_t footing_depth;  /* ...if the ground is within this many blocks */
    bool is_plain_building; /* its voxels have a body */
    int32_t probe_count;
    column_pos probes[SEAT_MAX_PROBES];
} model_seat;

/* The y of the model's layer 0, given the surface at each probe. Sorts `surface_y`. */
int seat_y(const model_seat *seat, const geo *frame, int surface_y[SEAT_MAX_PROBES]);

void seat_encode(const model_seat *seat, buffer *out);
/* False when the bytes are damaged, or of another format. */
bool seat_decode(reader in, model_seat *out);

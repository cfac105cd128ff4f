/* Where in a chunk people can walk, and where clocks hang. The plan says what is meant for it, and the
 * chunk's blocks, with the players' edits, what is still there. Any thread may call these. */
#pragma once
#include "gen/generator.h"

/* A path, and a deck above it or a tunnel below. */
enum { FOOTING_LAYERS = 2 };

/* Heights are in half blocks. */
typedef struct {
    int16_t level;    /* of the feet */
    uint8_t headroom; /* 0: there is no footing */
    bool is_stair : 1;
    bool is_crossing : 1;
} footing;

enum { BODY_HALVES = 4 };

typedef struct {
    footing columns[CHUNK_COLUMNS][FOOTING_LAYERS]; /* by z, then x; the layers that are used come first */
    int count;
} footings;

typedef struct {
    double x, y, z; /* the middle of its back */
    float yaw;      /* the way it faces, as the game counts: 0 is south, 90 west */
    float size;     /* blocks across */
    bool is_digital, is_indoors;
} clock_site;

typedef struct {
    footings walks;
    GArray *clocks; /* of clock_site */
} chunk_life;

/* False where nothing is mapped anywhere. Never blocks. */
bool generator_has_life(const generator *gen);
/* May block. The caller frees it. */
chunk_life *generator_life(generator *gen, const chunk *blocks, error *err);
/* Accepts NULL. */
void chunk_life_free(chunk_life *life);

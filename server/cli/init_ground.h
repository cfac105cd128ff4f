/* The options of `init` for a world that starts from no survey. */
#pragma once
#include <math.h>

#include "gen/design/first_ground.h"
#include "server/cli/arguments.h"

#define FIRST_GROUND_UNSET ((first_ground){.measures = {NAN, NAN}, .seed = -1})

/* clang-format off */
#define FIRST_GROUND_OPTIONS(ground)                                                                          \
    {"flat", NULL, "start from a flat plane", cli_flag, .target = &(ground)->is_flat},                        \
    {"hills", NULL, "start from random hills", cli_flag, .target = &(ground)->has_hills},                     \
    {"heightmap", "FILE", "start from a grey picture", cli_text, .target = &(ground)->heightmap},             \
    {"size", "METRES", "the width of those three (2048, or the file's own, or a metre a pixel)", cli_metres,  \
     .target = &(ground)->measures.width_m, .min = 16, .max = 1e5},                                           \
    {"height", "METRES", "of the hills (80), or from black to white (the file's own, or 100)", cli_metres,    \
     .target = &(ground)->measures.height_m, .max = 1e4},                                                     \
    {"seed", "N", "the same number gives the same hills", cli_int, .target = &(ground)->seed, .max = INT_MAX}
/* clang-format on */

static inline bool first_ground_is_wanted(const first_ground *ground)
{
    return ground->is_flat || ground->has_hills || ground->heightmap;
}

/* Adds its file to the sources. False, with a message for `cli_usage_error`, when the options do not fit. */
bool init_ground_plan(first_ground *ground, settings *config, const char *folder, bool has_origin,
                      error *err);
/* Once the origin is known. */
bool init_ground_write(const first_ground *ground, const settings *config, const char *folder, error *err);
/* After the world could not be made. */
void init_ground_remove(const char *folder);

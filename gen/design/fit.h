/* Where one stage of one shape changes the ground. */
#pragma once
#include "gen/design/fitting.h"

typedef struct {
    uint64_t key;     /* of the shape and the stage */
    uint64_t context; /* the stamp of the earlier stages within `examined` */
    column_box examined;
    float flood_m; /* the level of the water that a cut reaches; NaN: none */
    uint32_t patch_count;
    earth_patch patches[];
} shape_fit;

static inline size_t fit_size(const shape_fit *fit)
{
    return sizeof *fit + fit->patch_count * sizeof(earth_patch);
}

/* `works` holds the earlier stages. The caller frees the result. */
shape_fit *shape_fit_find(generator *gen, const earthworks *works, const earth_shape *shape,
                          earth_stage stage, bool is_strict, error *err);

/* Imported models, seated on the terrain and painted into chunks. Any thread may call these. */
#pragma once
#include "core/chunk.h"
#include "gen/field/grid.h"
#include "gen/geo/geo.h"
#include "gen/models/model_archive.h"
#include "gen/models/voxelize/massing.h"

/* The terrain before any model stands on it. */
typedef struct {
    void *context;
    /* The top block of the ground, or of the water over it. Quick for neighbouring columns. */
    bool (*surface_y)(void *context, column_pos at, int *out, error *err);
    uint64_t (*stamp)(void *context, column_box area);
    uint64_t (*design_stamp)(void *context, column_box area); /* the part that can change; may be NULL */
} model_ground;

typedef struct models models;

/* `archive` may be NULL. It and `frame` must outlive the result. */
models *models_new(const model_archive *archive, const geo *frame, model_ground ground, size_t memory_budget);
void models_free(models *placed);
/* Drops whatever was remembered of the archive. */
void models_forget(models *placed);

/* From now on plain buildings are not painted as shells, but left to whoever visits them. `stamp` covers how
 * that one builds. Call it before any other thread has `placed`. */
void models_leave_buildings(models *placed, uint64_t stamp);

typedef struct {
    uint64_t key; /* differs between any two */
    const massing *body;
    column_pos anchor;
    int base_y; /* of its level 0 */
} placed_building;

/* Those that were left, and whose boxes touch the area. */
bool models_visit_buildings(models *placed, column_box area,
                            void (*visit)(const placed_building *found, void *context), void *context,
                            error *err);
/* The area, with the whole of each such building and the columns beside it, which decide where its doors are.
 */
column_box models_building_extent(models *placed, column_box area);

/* False when it is certain that no model's box touches the area. */
bool models_may_touch(models *placed, column_box area);
/* Around the area and the models that touch it. */
column_box models_extent(models *placed, column_box area);
/* Covers the models that touch the area and the ground that seats them; 0 when there are none. */
bool models_stamp(models *placed, column_box area, uint64_t *out, error *err);
/* Sets to 1 the bytes of `mask` (one per column of `area`, row by row) over which a model has a block. */
bool models_mark(models *placed, column_box area, uint8_t *mask, error *err);
/* The same for models that take the place of a building, as a tree or a bridge does not. */
bool models_mark_buildings(models *placed, column_box area, uint8_t *mask, error *err);
/* The chunk already holds its terrain. */
bool models_paint(models *placed, chunk *blocks, error *err);
/* The name of the model over a column; empty when there is none. */
bool models_name_at(models *placed, column_pos at, char *name, size_t name_size, error *err);
/* OBJECT_UNKNOWN too when there is none. */
bool models_kind_at(models *placed, column_pos at, object_kind *out, error *err);

/* For views from afar, which leave the ground alone. */

typedef struct {
    int16_t height; /* above the ground that the model stands on */
    block_state block;
} model_top;

/* Covers the entries of all models. */
bool models_catalogue_stamp(models *placed, uint64_t *out, error *err);
/* Sets `tops`, which start as zeros, for the cells over whose middle a model has a block. */
bool models_skyline(models *placed, grid cells, model_top *tops, error *err);

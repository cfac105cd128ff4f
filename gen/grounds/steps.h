/* The steps of gen/grounds/grounds.c. Lengths are blocks. */
#pragma once
#include "core/hash.h"
#include "gen/buildings/footprint.h"
#include "gen/buildings/walls/facade_state.h"
#include "gen/grounds/grounds.h"
#include "gen/land/steps.h"

struct grounds {
    draft *tile;
    GArray *parks;     /* of park */
    GArray *paths;     /* of feature: those that bare parks are given */
    GPtrArray *memory; /* of their lines */
    /* The rest is by column of the grid. */
    uint8_t *waters;    /* a `bank_kind`, in the water and on its banks; NULL without any */
    uint8_t *is_wanted; /* by a fixture, whether or not there was room for it */
};

/* Below this many blocks to a metre, a bench would be the size of a house. */
#define LEAST_FURNISHED_SCALE 0.7

/* NULL where the grid has no plan, or a model stands. */
static inline plan_column *ground_at(const draft *tile, column_pos at)
{
    plan_column *column = box_contains(box_grown(tile->area, -1), at) ? draft_column(tile, at) : NULL;
    return column && !tile->under_model[column - tile->ground->columns] ? column : NULL;
}

/* Dry, and taken by nothing. Accepts NULL. */
static inline bool is_vacant(const plan_column *column)
{
    return column && column->use == USE_FREE && column->cap == BLOCK_AIR && !is_wet(column) &&
           !column->bridge;
}

static inline bool is_lawn(const plan_column *column)
{
    return is_vacant(column) && column->top == BLOCK_GRASS_BLOCK;
}

static inline bool is_lucky(uint64_t hash, float percent)
{
    return 100 * hash_fraction(hash) < percent;
}

static inline heading heading_from(map_point from, map_point to)
{
    double length = point_distance(from, to);
    return length > 0 ? (heading){(to.x - from.x) / length, (to.z - from.z) / length} : (heading){0, 1};
}

/* The lowest that a column of `ground_at` can be dug without letting water out or opening a tunnel. */
int lowest_dry_y(const plan_column *column);
void level_column(plan_column *column, int y);
/* Water up to `y`, over a lined bed. */
void flood_column(plan_column *column, int y, int depth, block_state lining);
/* Whether a building stands on the column, one of `ground_at`, or on one of the eight around it. */
bool touches_building(const plan_column *column);
/* On a lawn, and nowhere else. */
void plant_flower(draft *tile, column_pos at, block_state flower);
/* Of column_pos: each shares a side with the next. The caller frees it. */
GArray *columns_between(map_point from, map_point to);

void banks_shape(grounds *work);
void banks_plant(grounds *work);

typedef struct {
    bool has_paths;
    float bench_spacing_m, shrub_percent, bed_percent;
    block_choices flowers;
} park_look;

typedef struct {
    const feature *mapped;
    park_look look;
    guint first_path, path_count; /* of the invented ones */
    map_point hub;
    double bed_radius; /* at the hub; 0 for none */
} park;

void parks_find(grounds *work);
void park_invent_paths(grounds *work, park *bare);
void parks_furnish(grounds *work);

void amenities_build(grounds *work);
void restroom_roof(draft *tile, const building *house);

void yards_lay(grounds *work, buildings *settled);
void pools_fill(draft *tile);
void power_lines_hang(draft *tile);
void ivy_grow(grounds *work, const building_plan *standing);

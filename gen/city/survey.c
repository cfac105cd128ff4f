#include "gen/city/survey.h"

#include <math.h>

#include "gen/design/overlay.h"
#include "gen/lidar/roof_heights.h"

enum { HELD_SIDE = 4 };

typedef struct {
    tile_pos pos;
    cache_entry *entry;
    const void *value; /* the entry's */
} held_tile;

struct survey {
    osm_index *mapped;
    layers *stack;
    const geo *frame;
    GPtrArray *found;
    held_tile grounds[HELD_SIDE][HELD_SIDE]; /* so that a tile and all around it stay at hand */
    held_tile pictures;
    bool has_failed;
    error cause;
};

survey *survey_new(osm_index *mapped, layers *stack, const geo *frame)
{
    survey *around = g_new(survey, 1);
    *around =
        (survey){mapped, stack, frame, .found = g_ptr_array_new_with_free_func((GDestroyNotify)osm_release)};
    return around;
}

void survey_free(survey *around)
{
    for (int i = 0; i < HELD_SIDE * HELD_SIDE; i++)
        cache_release(around->grounds[i / HELD_SIDE][i % HELD_SIDE].entry);
    cache_release(around->pictures.entry);
    g_ptr_array_unref(around->found);
    g_free(around);
}

bool survey_check(const survey *around, error *err)
{
    if (around->has_failed)
        *err = around->cause;
    return !around->has_failed;
}

void survey_fail(survey *around, const error *cause)
{
    if (!around->has_failed)
        around->cause = *cause;
    around->has_failed = true;
}

feature_list survey_features(survey *around, column_box area, unsigned themes)
{
    feature_list *found = around->has_failed ? NULL : osm_find(around->mapped, area, themes, &around->cause);
    around->has_failed = !found;
    if (!found)
        return (feature_list){0};
    g_ptr_array_add(around->found, found);
    return *found;
}

typedef cache_entry *tile_getter(layers *stack, tile_pos pos, error *err);

static void take_tile(survey *around, held_tile *held, tile_pos pos, tile_getter *get)
{
    cache_release(held->entry);
    cache_entry *entry = get(around->stack, pos, &around->cause);
    *held = (held_tile){pos, entry, entry ? cache_value(entry) : NULL};
    around->has_failed = !entry;
}

static inline const void *hold(survey *around, held_tile *held, tile_pos pos, tile_getter *get)
{
    if (!around->has_failed && (!held->entry || held->pos.x != pos.x || held->pos.z != pos.z))
        take_tile(around, held, pos, get);
    return around->has_failed ? NULL : held->value;
}

ground_sample survey_ground(survey *around, column_pos at)
{
    tile_pos pos = tile_of_column(at);
    const ground_tile *tile =
        hold(around, &around->grounds[(unsigned)pos.z % HELD_SIDE][(unsigned)pos.x % HELD_SIDE], pos,
             layers_ground);
    if (!tile)
        return (ground_sample){0};
    size_t i = (size_t)(at.z - tile->cells.z) * TILE_SIDE + (at.x - tile->cells.x);
    float level = (float)geo_level(around->frame, tile->elevations_m[i]);
    if (!landcover_is_water(tile->covers[i]))
        return (ground_sample){level, level};
    return (ground_sample){
        level, fminf((float)geo_level(around->frame, tile->elevations_m[i] - tile->depths_m[i]), level - 1)};
}

const band_set *survey_layers(survey *around, column_pos at)
{
    return hold(around, &around->pictures, tile_of_column(at), layers_tile);
}

/* A measured roof rises and sinks with the designed ground under its middle. */
static float design_lift_m(survey *around, column_box box)
{
    column_pos at = {floor_div(box.min.x + box.max.x, 2), floor_div(box.min.z + box.max.z, 2)};
    if (survey_design_stamp(around, (column_box){at, at}) == 0)
        return 0;
    held_tile natural = {0}, designed = {0};
    const ground_tile *before = hold(around, &natural, tile_of_column(at), layers_natural_ground),
                      *after = hold(around, &designed, tile_of_column(at), layers_ground);
    float lift_m = before && after ? after->elevations_m[grid_index(after->cells, at)] -
                                         before->elevations_m[grid_index(before->cells, at)]
                                   : 0;
    cache_release(natural.entry);
    cache_release(designed.entry);
    return lift_m;
}

float *survey_roof(survey *around, column_box box, const uint8_t *within)
{
    float *tops = NULL;
    around->has_failed = around->has_failed ||
                         !roof_heights(&tops, layers_inputs(around->stack)->all, box, within, &around->cause);
    float lift_m = tops ? design_lift_m(around, box) : 0;
    for (size_t i = 0; tops && i < (size_t)box_width(box) * (size_t)box_depth(box); i++)
        tops[i] = isnan(tops[i]) ? NAN : (float)geo_level(around->frame, tops[i] + lift_m);
    return tops;
}

uint64_t survey_design_stamp(const survey *around, column_box area)
{
    g_autoptr(earthworks) works = overlay_earthworks(layers_overlay(around->stack));
    return earthworks_near_stamp(works, area);
}

bool survey_colour(survey *around, column_pos at, double coarsest_m, rgb *out)
{
    const band_set *tile = survey_layers(around, at);
    size_t i = tile ? grid_index(tile->cells, at) : 0;
    if (!tile || isnan(band_of(tile, LAYER_RED)[i]) || tile_is_coarser(tile, i, coarsest_m))
        return false;
    uint8_t channels[3];
    for (int c = 0; c < 3; c++)
        channels[c] = (uint8_t)CLAMP(band_of(tile, LAYER_RED + c)[i], 0, UINT8_MAX);
    *out = (rgb){channels[0], channels[1], channels[2]};
    return true;
}

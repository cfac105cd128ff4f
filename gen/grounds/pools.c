/* Swimming pools that no map has, from their turquoise in fine imagery. */
#include "gen/grounds/fixture.h"

#define COARSEST_PIXEL_M 1.5

enum { LONGEST_POOL = 32, SMALLEST_POOL_M2 = 9, POOL_DEPTH = 2, MOST_UNEVEN = 2 };

bool pools_are_sought(const city_inputs *inputs)
{
    return inputs->config->city.yards && inputs->imagery_pixel_m <= COARSEST_PIXEL_M &&
           geo_blocks(inputs->frame, 1) >= LEAST_FURNISHED_SCALE;
}

/* Water takes up red, and infrared still more, which paint and shadow do not. Blue says little, since it is
 * taken out of hazy pictures. Without infrared only a vivid colour counts. */
static bool is_turquoise(const band_set *bands, size_t i)
{
    float red = band_of(bands, LAYER_RED)[i], green = band_of(bands, LAYER_GREEN)[i],
          blue = band_of(bands, LAYER_BLUE)[i], infrared = band_of(bands, LAYER_INFRARED)[i];
    if (!(green > red + 28 && green > 88) || tile_is_coarser(bands, i, COARSEST_PIXEL_M))
        return false;
    return isnan(infrared) ? green > red + 45 && blue > red + 50 && blue > 125 && green > 0.8F * blue
                           : infrared < 0.56F * green;
}

static bool shows_pool(const draft *tile, column_pos at)
{
    const band_set *bands = box_contains(tile->area, at) ? tile->land->tile : survey_layers(tile->around, at);
    return bands && is_turquoise(bands, grid_index(bands->cells, at));
}

/* False for a patch that is too long for a pool, or part of water that is known already. */
static bool gather_patch(const draft *tile, column_pos seed, column_box window, uint8_t *is_seen,
                         GArray *patch)
{
    column_box box = {seed, seed};
    bool is_dry = true;
    g_array_append_val(patch, seed);
    is_seen[box_index(window, seed)] = true;
    for (guint n = 0; n < patch->len; n++) {
        column_pos here = g_array_index(patch, column_pos, n);
        box = box_union(box, (column_box){here, here});
        is_dry &= !ground_is_water(survey_ground(tile->around, here));
        for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
            column_pos at = column_towards(here, side, 1);
            if (box_contains(window, at) && !is_seen[box_index(window, at)] && shows_pool(tile, at)) {
                is_seen[box_index(window, at)] = true;
                g_array_append_val(patch, at);
            }
        }
    }
    return is_dry && MAX(box_width(box), box_depth(box)) <= LONGEST_POOL &&
           MIN(box_width(box), box_depth(box)) > 2;
}

/* Roofs, courts and paint on roads are blue too. */
static bool is_something_else(const draft *tile, const GArray *patch)
{
    column_box box = NOWHERE;
    EACH_IN(const column_pos, at, patch)
    box = box_union(box, (column_box){*at, *at});
    map_point middle = point_between(column_centre(box.min), column_centre(box.max), 0.5);
    feature_list found = survey_features(tile->around, box, THEME_BUILDING | THEME_LAND | THEME_WAY);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        bool is_taken = !(next->themes & THEME_LAND) || tag_is(next->tags, "leisure", "pitch") ||
                        tag_is(next->tags, "leisure", "playground");
        if (is_taken && next->shape == SHAPE_AREA && outline_contains(next->parts, next->part_count, middle))
            return true;
    }
    return false;
}

static bool can_be_dug(const plan_column *column, int y)
{
    return is_vacant(column) && abs(column->ground_y - y) <= MOST_UNEVEN && !column->bore &&
           column->cover != COVER_BUILDING && column->cover != COVER_ROAD &&
           lowest_dry_y(column) == INT16_MIN;
}

static void dig_pool(draft *tile, const GArray *patch, block_state lining)
{
    int lowest = INT16_MAX, highest = INT16_MIN;
    EACH_IN(const column_pos, at, patch)
    {
        int y = (int)lroundf(survey_ground(tile->around, *at).level);
        lowest = MIN(lowest, y);
        highest = MAX(highest, y);
    }
    int y = floor_div(lowest + highest, 2);
    g_autoptr(GArray) wet = g_array_new(FALSE, FALSE, sizeof(column_pos));
    EACH_IN(const column_pos, at, patch)
    {
        bool is_held = can_be_dug(ground_at(tile, *at), y);
        for (face side = FACE_NORTH; side < FACE_COUNT; side++)
            is_held &= can_be_dug(ground_at(tile, column_towards(*at, side, 1)), y);
        if (is_held)
            g_array_append_vals(wet, at, 1);
    }
    for (guint n = 0; n < wet->len * 9; n++) {
        column_pos middle = g_array_index(wet, column_pos, n / 9);
        plan_column *rim =
            ground_at(tile, (column_pos){middle.x + (int)(n % 3) - 1, middle.z + (int)(n % 9 / 3) - 1});
        if (!is_vacant(rim) || y < lowest_dry_y(rim))
            continue;
        level_column(rim, y);
        rim->top = rim->soil = lining;
        rim->soil_depth = MAX(rim->soil_depth, POOL_DEPTH);
        rim->use = USE_KEPT_CLEAR;
    }
    EACH_IN(const column_pos, at, wet)
    flood_column(ground_at(tile, *at), y, POOL_DEPTH, lining);
}

void pools_fill(draft *tile)
{
    fixture_look look = fixture_look_of(tile, FIXTURE_POOL, 0);
    column_box window = box_grown(tile->area, LONGEST_POOL);
    g_autofree uint8_t *is_seen = g_malloc0(box_columns(window));
    for (size_t i = 0; look.is_built && i < TILE_COLUMNS; i++) {
        if (!is_turquoise(tile->land->tile, i) || !is_vacant(&tile->ground->columns[i]))
            continue;
        column_pos at = grid_column(tile->ground->cells, i);
        if (is_seen[box_index(window, at)])
            continue;
        g_autoptr(GArray) patch = g_array_new(FALSE, FALSE, sizeof(column_pos));
        if (gather_patch(tile, at, window, is_seen, patch) &&
            patch->len >= SMALLEST_POOL_M2 * pow(geo_blocks(tile->inputs->frame, 1), 2) &&
            !is_something_else(tile, patch))
            dig_pool(tile, patch, look.blocks[SLOT_MAIN]);
    }
}

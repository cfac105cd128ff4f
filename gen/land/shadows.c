/* Fine imagery shows the shadows of buildings, which would become dark paving and groves of trees. A column
 * in a shadow takes the surface of the nearest one in the sun, within its tile. */
#include "gen/land/steps.h"
#include "gen/layers/towers.h"

#define SHADOW_PER_HEIGHT 1.7 /* with the sun 30 degrees high */
#define LONGEST_SHADOW_M 250.0
#define LIGHTEST_SHADOW 85.0F
/* Only the sky lights a shadow, so it is bluer than a dark tree or dark soil. */
#define LEAST_BLUE_OF_RED 1.05F
#define LEAST_BLUE_OF_GREEN 0.85F

enum { BLURRED_EDGE = 2 };

typedef enum { SUNLIT, NEAR_BUILDING, ROOF, SHADED, LIFTED } lighting;

static void mark_buildings(const draft *tile, uint8_t *light)
{
    const geo *frame = tile->inputs->frame;
    double longest = fmin(geo_blocks(frame, LONGEST_SHADOW_M), CITY_REACH - TILE_APRON);
    feature_list buildings =
        survey_features(tile->around, box_grown(tile->area, (int32_t)longest), THEME_BUILDING);
    for (const feature *next = buildings.items; next < buildings.items + buildings.count; next++) {
        double reach = fmin(geo_blocks(frame, SHADOW_PER_HEIGHT * building_rough_height_m(next)), longest);
        column_box near = grid_cells_of(tile->ground->cells, box_grown(next->box, (int32_t)reach));
        for (int z = near.min.z; z <= near.max.z && !box_is_empty(near) && reach > 0; z++)
            memset(light + (size_t)z * TILE_SIDE + near.min.x, NEAR_BUILDING, (size_t)box_width(near));
    }
    for (const feature *next = buildings.items; next < buildings.items + buildings.count; next++) {
        if (boxes_overlap(next->box, tile->area) && building_rough_height_m(next) > 0)
            marks_draw(light, tile->ground->cells, next, 0, ROOF);
    }
}

static bool looks_shaded(const terrain *land, size_t i)
{
    float red = land->colours[CHANNEL_RED][i], green = land->colours[CHANNEL_GREEN][i],
          blue = land->colours[CHANNEL_BLUE][i];
    return (red + 2 * green + blue) / 4 < LIGHTEST_SHADOW && blue >= LEAST_BLUE_OF_RED * red &&
           blue >= LEAST_BLUE_OF_GREEN * green;
}

static bool follows_the_picture(const draft *tile, size_t i)
{
    const plan_column *column = &tile->ground->columns[i];
    return is_planned(i) && !landcover_is_water(column->cover) && column->tree_percent == TREES_AS_SEEN;
}

/* Breadth first, from all the sunlit ground at once. */
static void spread_sunlight(draft *tile, uint8_t *light)
{
    g_autofree uint32_t *queue = g_new(uint32_t, TILE_COLUMNS);
    size_t end = 0;
    for (uint32_t i = 0; i < TILE_COLUMNS; i++) {
        if (light[i] <= NEAR_BUILDING && follows_the_picture(tile, i))
            queue[end++] = i;
    }
    plan_column *columns = tile->ground->columns;
    for (size_t next = 0; next < end; next++) {
        for (size_t n = 0; n < 4; n++) {
            size_t from = queue[next], to = from + column_steps[n];
            if (light[to] != SHADED)
                continue;
            light[to] = LIFTED;
            columns[to].top = columns[from].top;
            columns[to].soil = columns[from].soil;
            columns[to].biome = columns[from].biome;
            queue[end++] = (uint32_t)to;
        }
    }
}

void shadows_lift(draft *tile)
{
    if (tile->inputs->imagery_pixel_m > FINE_IMAGERY_M)
        return;
    g_autofree uint8_t *light = g_malloc0(TILE_COLUMNS);
    g_autofree uint8_t *is_dark = g_malloc(TILE_COLUMNS);
    mark_buildings(tile, light);
    for (size_t i = 0; i < TILE_COLUMNS; i++)
        is_dark[i] = light[i] == NEAR_BUILDING && looks_shaded(tile->land, i) &&
                     !tile_is_coarser(tile->land->tile, i, FINE_IMAGERY_M);
    g_autofree float *to_dark = field_distance(is_dark, 1, tile->ground->cells.size, BLURRED_EDGE + 1);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        if (to_dark[i] > BLURRED_EDGE || light[i] == ROOF || !follows_the_picture(tile, i))
            continue;
        /* A yard that the sun does not reach at all is left to its class. */
        plan_column *column = &tile->ground->columns[i];
        site here = site_at(tile->land, i);
        here.cover = column->cover;
        here.has_colour = false;
        plan_cover_column(column, tile->land, &here);
        column->tree_percent = 0;
        light[i] = SHADED;
    }
    spread_sunlight(tile, light);
}

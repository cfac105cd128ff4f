#include "gen/layers/atlas.h"

#include <math.h>

#include "core/hash.h"
#include "core/log.h"
#include "gen/layers/coast.h"
#include "gen/osm/downloads/stock.h"
#include "gen/sources/remote.h"

enum { SEEN_PAST_BORDER = 640, FINEST_STEP = 4, FINEST_FLAT_STEP = 16, WISHED_AT_ONCE = 96 };

static const char *const band_names[ATLAS_BANDS] = {"height", "water level", "distance to shore", "flags",
                                                    "say of the coastline"};

static column_box farthest_surveyed(const geo *frame, column_box border)
{
    return box_grown(box_union(border, geo_square(frame, ALWAYS_SURVEYED_M)), SEEN_PAST_BORDER);
}

grid atlas_download_grid(const geo *frame, column_box border)
{
    return grid_fitting(farthest_surveyed(frame, border), FINEST_STEP, ATLAS_SIDE);
}

typedef struct {
    sources *all;
    grid cells;
    bool with_depths;
} survey_wish;

static piece_state wish_for_survey(void *context)
{
    const survey_wish *wish = context;
    grid cells = wish->cells;
    piece_state state = 0;
    /* In parts, so that a gap in one corner does not have the next service asked for everything. */
    for (int z = 0; z < cells.size.height; z += WISHED_AT_ONCE) {
        for (int x = 0; x < cells.size.width; x += WISHED_AT_ONCE) {
            grid part = {
                cells.x + x,
                cells.z + z,
                cells.step,
                {MIN(cells.size.width - x, WISHED_AT_ONCE), MIN(cells.size.height - z, WISHED_AT_ONCE)}};
            state |= sources_wish(wish->all, ROLE_ELEVATION, part, (wishing){0}) |
                     sources_wish(wish->all, ROLE_LANDCOVER, part, (wishing){0}) |
                     (wish->with_depths ? sources_wish(wish->all, ROLE_BATHYMETRY, part, (wishing){0}) : 0);
        }
    }
    return state;
}

bool atlas_await(sources *all, grid cells, bool with_depths, error *err)
{
    return sources_await(all->downloaded, wish_for_survey, &(survey_wish){all, cells, with_depths}, err);
}

/* The sources, and the slope from their highest possible edge down to the outer sea. */
static column_box area_to_survey(const atlas_inputs *inputs)
{
    column_box limit = farthest_surveyed(inputs->frame, inputs->border);
    column_box extent = box_union(sources_extent(inputs->all, limit), box_of_square(0, 0, 1));
    column_box mapped = osm_extent(inputs->mapped, limit);
    extent = box_is_empty(mapped) ? extent : box_union(extent, mapped);
    double highest_m =
        geo_elevation(inputs->frame, world_max_y(geo_height(inputs->frame))) - inputs->outer_sea_m;
    double ease_blocks = geo_blocks(inputs->frame, atlas_ease_m((float)fmin(highest_m, HIGHEST_M)));
    return box_intersection(box_grown(extent, (int32_t)ease_blocks + SEEN_PAST_BORDER), limit);
}

static void warn_if_flattened(const atlas *world, const atlas_inputs *inputs)
{
    const float *heights = band_of(world, ATLAS_HEIGHT);
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < field_count(world->cells.size); i++) {
        float height = heights[i];
        /* `init` makes no room for the deep sea of the services. */
        if ((height < lowest || height > highest) &&
            (!inputs->all->services || band_of(world, ATLAS_SHORE)[i] == 0) &&
            box_contains(inputs->border, grid_column(world->cells, i))) {
            lowest = fminf(lowest, height);
            highest = fmaxf(highest, height);
        }
    }
    world_height range = geo_height(inputs->frame);
    int barely_eased = geo_eased_margin(range.height) * 3 / 4;
    double floor_m = geo_elevation(inputs->frame, range.min_y + barely_eased);
    double ceiling_m = geo_elevation(inputs->frame, world_max_y(range) - barely_eased);
    if (lowest < floor_m || highest > ceiling_m) {
        log_warning("the ground within the border reaches from %.0f to %.0f m, but this world's height holds "
                    "only %.0f to "
                    "%.0f m, and flattens the rest; a new world with this border, or a smaller --scale, "
                    "would hold more",
                    lowest, highest, floor_m, ceiling_m);
    }
}

bool atlas_load(atlas *out, atlas_inputs *inputs, const char *path, error *err)
{
    if (!osm_await(inputs->mapped, box_of_square(0, 0, 1), err))
        return false;
    column_box area = area_to_survey(inputs);
    *out = (atlas){
        .cells = grid_fitting(area, atlas_is_flat_town(inputs) ? FINEST_FLAT_STEP : FINEST_STEP, ATLAS_SIDE),
        .count = ATLAS_BANDS,
        .names = band_names};
    out->values = g_new0(float, field_count(out->cells.size) * ATLAS_BANDS);
    input_stamp stamp = {inputs->stamp, hash_bytes(0, &area, sizeof area)};
    for (int role = 0; role < ROLE_COUNT; role++)
        sources_stamp(inputs->all, (source_role)role, area, out->cells.step, &stamp);
    uint64_t mapped;
    inputs->links = inputs->links ? inputs->links : coast_links_new(inputs, area, err);
    if (!inputs->links || !osm_stamp(inputs->mapped, area, THEME_COAST | THEME_WATER, &mapped, err))
        return false;
    const osm_cover *covers = osm_summary_of(inputs->mapped)->covers;
    for (size_t i = 0; i < osm_summary_of(inputs->mapped)->cover_count; i++)
        mapped = hash_bytes(mapped ^ style_stamp(inputs->sheet), covers[i].corners, sizeof covers[i].corners);
    out->stamp = hash_mix(stamp.given ^ mapped, stamp.derived);

    if (!band_file_read(path, out)) {
        if (!atlas_survey(out, inputs, err))
            return false;
        if (!provisional_so_far())
            band_file_write(path, out, inputs->frame);
    }
    if (!provisional_so_far())
        warn_if_flattened(out, inputs);
    return true;
}

bool atlas_is_by_sea(const atlas *world, column_box area)
{
    size_t first = grid_index(world->cells, area.min), last = grid_index(world->cells, area.max);
    size_t width = (size_t)world->cells.size.width;
    for (size_t row = first; row <= last; row += width) {
        for (size_t i = row; i <= row + last % width - first % width; i++) {
            if ((int)band_of(world, ATLAS_FLAGS)[i] & NEAR_SEA)
                return true;
        }
    }
    return false;
}

uint64_t atlas_stamp(const atlas *world, column_box area, uint64_t stamp)
{
    area = box_grown(area, world->cells.step);
    size_t first = grid_index(world->cells, area.min), last = grid_index(world->cells, area.max);
    size_t width = (size_t)world->cells.size.width, columns = last % width - first % width + 1;
    for (int band = 0; band < ATLAS_BANDS; band++) {
        for (size_t row = first; row <= last; row += width)
            stamp = hash_bytes(stamp, band_of(world, band) + row, columns * sizeof(float));
    }
    return stamp;
}

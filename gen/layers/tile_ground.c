/* Land and water of one tile: what the rasters show, corrected by what is mapped. */

#include "core/wide.h"
#include "gen/field/runs.h"
#include "gen/layers/atlas_sample.h"
#include "gen/layers/built_up.h"
#include "gen/layers/coast.h"
#include "gen/layers/land_heights.h"
#include "gen/layers/shaping.h"
#include "gen/layers/tile.h"

#define ELEVATION_STEPS 64.0F
#define DEPTH_STEPS 16.0F
#define FINE_COVER_M 5

/* Over a stretch where all else is the same, the lower ground is the wetter: often the extremes tell all. */
static void find_water_among_like(const shaping *work, size_t from, size_t end)
{
    const float *heights = work->ground.values[CHANNEL_VALUE];
    float outer_sea_m = work->inputs->outer_sea_m;
    water_evidence low = {work->cover.labels[from], work->ground.labels[from],
                          blend_is_measured(&work->depths, from), -INFINITY, work->flags[from]},
                   high = low;
    high.height = INFINITY;
    bool is_wet = evidence_shows_water(low, outer_sea_m);
    memset(work->wet + from, is_wet ? WET_BY_RASTERS : DRY, end - from);
    if (is_wet == evidence_shows_water(high, outer_sea_m))
        return;
    for (size_t i = from; i < end; i++) {
        low.height = heights[i];
        work->wet[i] = evidence_shows_water(low, outer_sea_m) ? WET_BY_RASTERS : DRY;
    }
}

static void find_water(const shaping *work)
{
    const uint8_t *const evidence[] = {work->cover.labels, work->ground.labels, work->depths.labels,
                                       work->flags};
    size_t ends[G_N_ELEMENTS(evidence)] = {0};
    for (size_t from = 0, end; from < work->count; from = end) {
        end = work->count;
        for (size_t n = 0; n < G_N_ELEMENTS(evidence); n++) {
            ends[n] = ends[n] > from ? ends[n] : run_end(evidence[n], from, work->count);
            end = MIN(end, ends[n]);
        }
        find_water_among_like(work, from, end);
    }
}

/* `sides` come as whether a cell is on the sea's side. They become the `wetness` that the coastline asks for.
 */
WIDE_LOOPS static void ask_coast(const shaping *work, uint8_t *restrict sides)
{
    const uint8_t *covers = work->cover.labels, *flags = work->flags, *wet = work->wet;
    for (size_t i = 0, count = work->count; i < count; i++) {
        uint8_t inland = (covers[i] == COVER_WATER) & ((flags[i] & NEAR_SEA) == 0) ? UINT8_MAX : 0;
        inland &= wet[i];
        sides[i] = sides[i] ? WET_BY_COAST : inland;
    }
}

static bool follow_coast(shaping *work, error *err)
{
    coast_say say = coast_say_in(work->world, grid_area(work->cells));
    if (say == SAY_NOWHERE)
        return true;
    g_autofree uint8_t *asked = g_malloc(work->count);
    if (!coast_mark_sea(asked, work->world, work->inputs, work->cells, err))
        return false;
    ask_coast(work, asked);
    if (say == SAY_IN_PART) {
        g_autofree float *says = atlas_sample_over(work->world, ATLAS_COAST_SAY, work->cells);
        for (size_t i = 0; i < work->count; i++)
            asked[i] = says[i] > 0 ? asked[i] : work->wet[i];
    }
    memcpy(work->wet, asked, work->count);
    return true;
}

/* In a town centre that is mapped, coarse land cover's water is a shadow. */
static bool is_false_water(const shaping *work, size_t i)
{
    if (work->mapped.is_near_outline && work->mapped.is_near_outline[i])
        return work->cover.labels[i] == COVER_WATER && !(work->flags[i] & NEAR_SEA);
    if (work->cover.labels[i] != COVER_WATER || !shaping_is_quay(work, i) || work->flags[i] & NEAR_SEA)
        return false;
    const source *winner = work->inputs->all->by_role[ROLE_LANDCOVER]->pdata[work->cover.winners[i]];
    return winner->first->pixel_m >= FINE_COVER_M;
}

static void follow_mapped_water(shaping *work, size_t from, size_t end, water_form form)
{
    if (form == WATER_NONE && !memchr(work->cover.labels + from, COVER_WATER, end - from))
        return;
    for (size_t i = from; i < end; i++) {
        /* An estuary that is mapped as a river stays part of the sea. */
        bool is_sea = work->wet[i] == WET_BY_COAST ||
                      (form == WATER_RIVER && work->wet[i] && work->cover.labels[i] != COVER_WATER &&
                       (work->flags[i] & (NEAR_SEA | NEAR_OUTER_SEA)) == NEAR_SEA);
        if (form != WATER_NONE && !is_sea)
            work->wet[i] = WET_BY_MAP;
        else if (work->wet[i] == WET_BY_RASTERS && is_false_water(work, i))
            work->wet[i] = DRY;
    }
}

static bool follow_map(shaping *work, error *err)
{
    if (!follow_coast(work, err) ||
        !mapped_water_draw(&work->mapped, work->wet, work->world, work->inputs, work->cells, err))
        return false;
    const uint8_t *forms = work->mapped.forms;
    for (size_t from = 0, end; from < work->count; from = end) {
        end = forms ? run_end(forms, from, work->count) : work->count;
        follow_mapped_water(work, from, end, forms ? forms[from] : WATER_NONE);
    }
    return true;
}

/* The cell at the start of a row of the tile. */
static size_t first_of_row(const shaping *work, size_t z)
{
    return (z + GROUND_REACH) * work->cells.size.width + GROUND_REACH;
}

WIDE_LOOPS static void write_land(const shaping *work, ground_tile *restrict out)
{
    const float *surface = work->surface;
    for (size_t z = 0; z < TILE_SIDE; z++) {
        size_t first = first_of_row(work, z);
        const uint8_t *seen = work->cover.labels + first, *towns = work->towns + first;
        for (size_t x = 0; x < TILE_SIDE; x++)
            out->elevations_m[z * TILE_SIDE + x] = rounded_to(surface[first + x], ELEVATION_STEPS);
        for (size_t x = 0; x < TILE_SIDE; x++) {
            uint8_t kind = seen[x], town = towns[x];
            out->covers[z * TILE_SIDE + x] = kind == COVER_UNKNOWN || landcover_is_water(kind) ? town : kind;
        }
    }
}

WIDE_LOOPS static void mark_sea(const shaping *work, uint8_t *restrict is_sea)
{
    const uint8_t *covers = work->cover.labels, *flags = work->flags, *wet = work->wet;
    const float *surface = work->surface;
    for (size_t i = 0, count = work->count; i < count; i++) {
        uint8_t looks_it = (covers[i] != COVER_WATER) | (((flags[i] & NEAR_SEA) != 0) & (surface[i] == 0));
        is_sea[i] = (wet[i] == WET_BY_COAST) | ((wet[i] == WET_BY_RASTERS) & looks_it);
    }
}

static void write_piers(const uint8_t *shores, size_t count, ground_tile *out, size_t first)
{
    for (size_t n = 0, to = first; n < count; n++, to++) {
        if (shores[n] != WATER_PIER && shores[n] != WATER_MOLE)
            continue;
        out->depths_m[to] = shores[n] == WATER_MOLE ? 0 : out->depths_m[to];
        out->covers[to] = shores[n] == WATER_PIER ? COVER_URBAN : COVER_ROCK;
        out->elevations_m[to] += PIER_DECK_M;
    }
}

WIDE_LOOPS static void write_stretch(const float *depths_m, const uint8_t *is_sea, size_t count,
                                     ground_tile *out, size_t first)
{
    float *restrict depths = out->depths_m + first;
    uint8_t *restrict covers = out->covers + first;
    for (size_t n = 0; n < count; n++)
        depths[n] = rounded_to(depths_m[n], DEPTH_STEPS);
    for (size_t n = 0; n < count; n++)
        covers[n] = is_sea[n] ? COVER_SEA : COVER_WATER;
}

static void write_water(const shaping *work, ground_tile *out)
{
    g_autofree uint8_t *is_sea = g_malloc(work->count);
    mark_sea(work, is_sea);
    g_autofree float *depths_m = shaping_depths_m(work, is_sea);
    for (size_t z = 0; z < TILE_SIDE; z++) {
        size_t first = first_of_row(work, z);
        for (size_t from = first, end; from < first + TILE_SIDE; from = end) {
            end = run_end(work->wet, from, first + TILE_SIDE);
            if (work->wet[from] == DRY)
                continue;
            size_t to = z * TILE_SIDE + from - first;
            out->depths_m = out->depths_m ? out->depths_m : g_new0(float, G_N_ELEMENTS(out->covers));
            write_stretch(depths_m + from, is_sea + from, end - from, out, to);
            if (work->mapped.shores)
                write_piers(work->mapped.shores + from, end - from, out, to);
        }
    }
}

/* Under water the heights stay as measured, since they may show the bed. */
static bool correct_land(shaping *work, const feature_list *buildings, error *err)
{
    float *heights = work->ground.values[CHANNEL_VALUE];
    work->surface = g_memdup2(heights, work->count * sizeof(float));
    if (!memchr(work->wet, DRY, work->count))
        return true;
    if (!land_heights_correct(&work->ground, work->world, work->inputs, buildings, work->cells, err))
        return false;
    for (size_t from = 0, end; from < work->count; from = end) {
        end = run_end(work->wet, from, work->count);
        bool is_dry = work->wet[from] == DRY;
        memcpy((is_dry ? work->surface : heights) + from, (is_dry ? heights : work->surface) + from,
               (end - from) * sizeof(float));
    }
    return true;
}

static bool shape(shaping *work, ground_tile *out, error *err)
{
    const atlas_inputs *inputs = work->inputs;
    column_box near = box_grown(grid_area(work->cells), tile_building_reach(inputs));
    g_autoptr(feature_list) buildings = osm_find(inputs->mapped, near, THEME_BUILDING, err);
    if (!buildings || !atlas_heights(work->world, inputs->all, work->cells, &work->ground, err) ||
        !blend_sources(&work->cover, inputs->all, ROLE_LANDCOVER, work->cells, err) ||
        !blend_depths(&work->depths, inputs->all, work->cells,
                      atlas_is_by_sea(work->world, grid_area(work->cells)), err))
        return false;
    find_water(work);
    work->towns = built_up_cover(buildings, inputs, work->cells, err);
    if (!work->towns || (!osm_is_empty(inputs->mapped) && !follow_map(work, err)) ||
        !correct_land(work, buildings, err))
        return false;
    bool has_water = !bytes_are_all(work->wet, work->count, DRY);
    if (has_water && !shaping_settle_surface(work, err))
        return false;
    write_land(work, out);
    if (has_water)
        write_water(work, out);
    return true;
}

bool tile_shape_ground(ground_tile *out, const atlas *world, const atlas_inputs *inputs, error *err)
{
    grid cells = grid_over(box_grown(grid_area(out->cells), GROUND_REACH), 1);
    size_t count = field_count(cells.size);
    shaping work = {world,
                    inputs,
                    cells,
                    count,
                    (float)geo_metres(inputs->frame, 1),
                    .wet = g_malloc(count),
                    .flags = atlas_flags_over(world, cells)};
    bool ok = shape(&work, out, err);
    blend_free(&work.ground);
    blend_free(&work.cover);
    blend_free(&work.depths);
    mapped_water_clear(&work.mapped);
    g_free(work.ponds.levels);
    g_free(work.towns);
    g_free(work.wet);
    g_free(work.flags);
    g_free(work.surface);
    g_free(work.to_shore);
    g_free(work.mapped_levels);
    return ok;
}

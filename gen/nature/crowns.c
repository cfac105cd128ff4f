#include "gen/nature/crowns.h"

#include <math.h>

#include "core/hash.h"
#include "gen/layers/blend.h"
#include "gen/nature/crown_filter.h"

#define COARSEST_CANOPY_M 2.6
#define COARSEST_IMAGERY_M 1.6
#define COARSEST_CELL_M 2.1
#define LEAST_RADIUS_M 1.6F
#define FARTHEST_NEIGHBOUR_M 8.0F

enum { MARGIN = TILE_APRON + GROUND_REACH, RAYS = 8, LONGEST_RAY = 9, SEED_TIES = 43 };

/* One role's sources over the tile and its margin, in cells of about a metre. */
typedef struct {
    grid cells;
    float cell_m;
    blend seen;
    uint8_t *is_fine;
} sheet;

static void sheet_clear(sheet *wide)
{
    blend_free(&wide->seen);
    g_free(wide->is_fine);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sheet, sheet_clear)

crowns *crowns_new(void)
{
    crowns *all = g_new0(crowns, 1);
    all->found = g_array_new(FALSE, FALSE, sizeof(crown));
    return all;
}

void crowns_free(crowns *all)
{
    if (all)
        g_array_unref(all->found);
    g_free(all);
}

static bool is_fine_source(const source *from)
{
    return from->first->pixel_m <= (from->role == ROLE_CANOPY ? COARSEST_CANOPY_M : COARSEST_IMAGERY_M);
}

static bool may_show_crowns(const crowns *so_far, const GPtrArray *list, const band_set *tile, layer band)
{
    bool has_fine = false;
    for (guint i = 0; i < list->len; i++) {
        const source *from = list->pdata[i];
        has_fine |=
            is_fine_source(from) && boxes_overlap(from->footprint, box_grown(grid_area(tile->cells), MARGIN));
    }
    for (size_t i = 0; has_fine && tile->count > (int)band && i < G_N_ELEMENTS(so_far->seen_in); i++) {
        if (so_far->seen_in[i] == FROM_COVER && !isnan(band_of(tile, band)[i]) &&
            (band == LAYER_CANOPY || !tile_is_coarser(tile, i, COARSEST_IMAGERY_M)))
            return true;
    }
    return false;
}

static bool sheet_read(sheet *wide, sources *from, source_role role, error *err)
{
    if (!blend_sources(&wide->seen, from, role, wide->cells, err))
        return false;
    wide->is_fine = g_malloc(field_count(wide->cells.size));
    for (size_t i = 0; i < field_count(wide->cells.size); i++)
        wide->is_fine[i] = wide->seen.weights[i] >= 0.9F &&
                           is_fine_source(from->by_role[role]->pdata[wide->seen.winners[i]]);
    return true;
}

static void note_seen(crowns *out, const sheet *wide, grid tile, tree_source source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(out->seen_in); i++) {
        if (out->seen_in[i] == FROM_COVER && wide->is_fine[grid_index(wide->cells, grid_column(tile, i))])
            out->seen_in[i] = (uint8_t)source;
    }
}

static ptrdiff_t ray_step(const sheet *wide, int ray)
{
    static const int steps[RAYS][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return (ptrdiff_t)steps[ray][1] * wide->cells.size.width + steps[ray][0];
}

typedef bool crown_test(const sheet *wide, size_t middle, size_t before, size_t next);

/* The mean reach of rays that go on while the test holds. */
static float radius_at(const sheet *wide, size_t middle, crown_test *goes_on)
{
    float sum = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        float unit = ray % 2 ? (float)G_SQRT2 : 1;
        ptrdiff_t step = ray_step(wide, ray);
        int count = 0;
        for (size_t at = middle; (float)(count + 1) * unit <= LONGEST_RAY && wide->is_fine[at + step] &&
                                 goes_on(wide, middle, at, at + step);
             at += step)
            count++;
        sum += ((float)count + 0.5F) * unit;
    }
    return MAX(sum / RAYS * wide->cell_m, LEAST_RADIUS_M);
}

/* Down the slope, as far as half the tree's height. */
static bool canopy_goes_on(const sheet *wide, size_t middle, size_t before, size_t next)
{
    const float *heights = wide->seen.values[0];
    return heights[next] > 0.45F * heights[middle] && heights[next] < heights[before] + 0.3F;
}

static float height_around(const sheet *wide, size_t cell)
{
    float sum = 0;
    for (int ray = 0; ray < RAYS; ray++)
        sum += wide->seen.values[0][cell + ray_step(wide, ray)];
    return sum;
}

/* Heights in whole metres have flat tops, whose middle wins; in a level canopy, chance does. */
static bool overtops(const sheet *wide, size_t own, size_t other)
{
    float lead = rounded_to(wide->seen.values[0][own], 4) - rounded_to(wide->seen.values[0][other], 4);
    lead = lead != 0 ? lead
                     : rounded_to(height_around(wide, own), 1) - rounded_to(height_around(wide, other), 1);
    if (lead != 0)
        return lead > 0;
    column_pos a = grid_column(wide->cells, own), b = grid_column(wide->cells, other);
    return hash_xz(SEED_TIES, a.x, a.z) >= hash_xz(SEED_TIES, b.x, b.z);
}

static bool is_tree_top(const sheet *wide, size_t cell)
{
    float height_m = wide->seen.values[0][cell];
    /* A pole or a wire has nothing around it. */
    if (!wide->is_fine[cell] || !(height_m >= LOWEST_CANOPY_M) ||
        height_around(wide, cell) < RAYS * 0.3F * height_m)
        return false;
    int reach = height_m < 15 ? 2 : 3;
    for (int z = -reach; z <= reach; z++) {
        for (int x = -reach; x <= reach; x++) {
            if (x * x + z * z <= reach * reach + 4 / reach &&
                !overtops(wide, cell, cell + (ptrdiff_t)z * wide->cells.size.width + x))
                return false;
        }
    }
    return true;
}

static void find_in_canopy(crowns *out, const sheet *wide)
{
    field_size size = wide->cells.size;
    for (int z = LONGEST_RAY; z < size.height - LONGEST_RAY; z++) {
        for (int x = LONGEST_RAY; x < size.width - LONGEST_RAY; x++) {
            size_t cell = (size_t)z * size.width + x;
            if (!is_tree_top(wide, cell))
                continue;
            float height_m = wide->seen.values[0][cell];
            float radius_m = MIN(radius_at(wide, cell, canopy_goes_on) + 0.5F, 1.5F + 0.5F * height_m);
            g_array_append_vals(
                out->found,
                &(crown){grid_column(wide->cells, cell), FROM_CANOPY, height_m, radius_m, radius_m}, 1);
        }
    }
}

/* Above 0 on plants. */
static float greenness(const sheet *wide, size_t cell)
{
    float *const *bands = wide->seen.values;
    float red = bands[CHANNEL_RED][cell], green = bands[CHANNEL_GREEN][cell],
          blue = bands[CHANNEL_BLUE][cell], infrared = bands[CHANNEL_INFRARED][cell];
    return isnan(infrared) ? 3 * (2 * green - red - blue) / (red + green + blue + 30)
                           : (infrared - red) / (infrared + red + 1);
}

/* It ends at paving and shadow, which are less green, and at a lawn, which is lighter. */
static bool picture_goes_on(const sheet *wide, size_t middle, size_t before G_GNUC_UNUSED, size_t next)
{
    const float *green = wide->seen.values[CHANNEL_GREEN];
    return greenness(wide, next) > 0.5F * MAX(greenness(wide, middle), 0.1F) &&
           green[next] < green[middle] + 24;
}

static bool is_peak(const float *score, int width)
{
    for (int n = 1; n <= 4; n++) {
        int away = n == 1 ? 1 : width + n - 3;
        if (score[0] <= score[-away] || score[0] < score[away])
            return false;
    }
    return score[0] > 0;
}

/* Where a parabola through three scores has its top, from -0.5 to 0.5. */
static float peak_offset(const float *score, int step)
{
    return (score[step] - score[-step]) / (2 * ((score[0] - score[step]) + (score[0] - score[-step])));
}

static void add_peaks(crowns *out, const sheet *wide, grid tile, bool uses_infrared)
{
    field_size size = {wide->cells.size.width / 2 - CROWN_HALO, wide->cells.size.height / 2 - CROWN_HALO};
    g_autofree float *scores =
        crown_scores(wide->seen.values, wide->is_fine, wide->cells.size, uses_infrared);
    for (int z = 1; z < size.height - 1; z++) {
        for (int x = 1; x < size.width - 1; x++) {
            const float *score = scores + (size_t)z * size.width + x;
            if (!is_peak(score, size.width))
                continue;
            size_t cell = (size_t)(2 * z + CROWN_HALO + (peak_offset(score, size.width) >= 0)) *
                              wide->cells.size.width +
                          (2 * x + CROWN_HALO + (peak_offset(score, 1) >= 0));
            column_pos at = grid_column(wide->cells, cell);
            if (!wide->is_fine[cell] || isnan(wide->seen.values[CHANNEL_INFRARED][cell]) == uses_infrared)
                continue;
            float radius_m = radius_at(wide, cell, picture_goes_on);
            if (!box_contains(grid_area(tile), at) || out->seen_in[grid_index(tile, at)] != FROM_CANOPY)
                g_array_append_vals(out->found, &(crown){at, FROM_IMAGERY, 0, radius_m, radius_m}, 1);
        }
    }
}

/* In a closed canopy the picture shows no rim between two crowns. */
static void share_room(crown *first, const crown *end, float block_m)
{
    for (crown *one = first; one < end; one++) {
        for (const crown *other = first; other < end; other++) {
            float dx = (float)(other->at.x - one->at.x) * block_m,
                  dz = (float)(other->at.z - one->at.z) * block_m;
            if (other != one && dx * dx + dz * dz < FARTHEST_NEIGHBOUR_M * FARTHEST_NEIGHBOUR_M)
                one->room_m = MIN(one->room_m, 0.6F * sqrtf(dx * dx + dz * dz) + 1);
        }
    }
}

static void find_in_imagery(crowns *out, sheet *wide, grid tile)
{
    bool has[2] = {false, false}; /* plants without and with infrared */
    for (size_t i = 0; i < field_count(wide->cells.size); i++) {
        wide->is_fine[i] &= blend_is_measured(&wide->seen, i);
        has[!isnan(wide->seen.values[CHANNEL_INFRARED][i])] |= wide->is_fine[i];
    }
    guint first = out->found->len;
    for (int uses_infrared = 0; uses_infrared < 2; uses_infrared++) {
        if (has[uses_infrared])
            add_peaks(out, wide, tile, uses_infrared);
    }
    if (out->found->len > first)
        share_room(&g_array_index(out->found, crown, first),
                   &g_array_index(out->found, crown, out->found->len),
                   wide->cell_m / (float)wide->cells.step);
}

bool crowns_find(crowns *out, sources *from, const geo *frame, const band_set *tile, error *err)
{
    int step = MAX((int)lround(geo_blocks(frame, 1)), 1);
    /* From an even cell, so that all tiles pair the same pixels. */
    grid pairs = grid_over(box_grown(grid_area(tile->cells), MARGIN * step - TILE_APRON), 2 * step);
    g_auto(sheet)
        heights = {.cells = grid_over(grid_area(pairs), step), .cell_m = (float)geo_metres(frame, step)};
    g_auto(sheet) picture = heights;
    if (heights.cell_m > COARSEST_CELL_M)
        return true;
    if (may_show_crowns(out, from->by_role[ROLE_CANOPY], tile, LAYER_CANOPY)) {
        if (!sheet_read(&heights, from, ROLE_CANOPY, err))
            return false;
        note_seen(out, &heights, tile->cells, FROM_CANOPY);
        find_in_canopy(out, &heights);
    }
    if (may_show_crowns(out, from->by_role[ROLE_IMAGERY], tile, LAYER_RED)) {
        if (!sheet_read(&picture, from, ROLE_IMAGERY, err))
            return false;
        note_seen(out, &picture, tile->cells, FROM_IMAGERY);
        find_in_imagery(out, &picture, tile->cells);
    }
    return true;
}

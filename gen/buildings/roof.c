/* A relief in blocks: stairs on steep slopes, slabs on gentle ones, and no gap between them. */
#include "gen/buildings/materials.h"
#include "gen/buildings/prism.h"
#include "gen/buildings/walls/sides.h"

/* Rise over run. Slabs follow what is gentler, and what is steeper is a wall. */
#define STAIRS_FROM 0.7F
#define STAIRS_UNTIL 2.5F

enum { FULL = FACE_DOWN, SLAB = FACE_UP }; /* the other faces are stairs that rise that way */

typedef struct {
    const prism *solid;
    int width;
    ptrdiff_t steps[FACE_COUNT];
    float *heights; /* above the eaves */
    int16_t *tops;
    uint8_t *pieces;
    block_state slab, stairs;
    block_state turned[FACE_COUNT][5]; /* stairs by facing and corner, once they have been needed */
} tiling;

/* A quarter lower, so that slabs and blocks are as often below the true roof as above it. */
static void take_measured_heights(tiling *tiles)
{
    const prism *solid = tiles->solid;
    for (size_t i = 0; i < box_columns(solid->form.box); i++) {
        tiles->heights[i] = solid->form.shares[i] - 0.27F;
        tiles->tops[i] = (int16_t)(solid->volume.eave_y + (int)ceilf(tiles->heights[i]));
    }
}

static void find_heights(tiling *tiles)
{
    const prism *solid = tiles->solid;
    float most = (float)(solid->volume.top_y - solid->volume.eave_y);
    float rise = fmaxf((float)solid->rise, (most - 0.5F) / solid->form.peak);
    for (size_t i = 0; i < box_columns(solid->form.box); i++) {
        /* Just short, so that a height on the border of two blocks goes the same way all along a roof. */
        float height = solid->form.shares[i] * rise - 0.02F;
        tiles->heights[i] = CLAMP(height, -2 * STAIRS_UNTIL, most - 0.02F);
        tiles->tops[i] = (int16_t)(solid->volume.eave_y + (int)ceilf(MAX(tiles->heights[i], -0.5F)));
    }
}

static uint8_t piece_at(const tiling *tiles, size_t i)
{
    const float *here = tiles->heights + i;
    const int16_t *top = tiles->tops + i;
    float east = (here[1] - here[-1]) / 2, south = (here[tiles->width] - here[-tiles->width]) / 2;
    face up = fabsf(east) > fabsf(south) + 0.01F ? (east > 0 ? FACE_EAST : FACE_WEST)
                                                 : (south > 0 ? FACE_SOUTH : FACE_NORTH);
    ptrdiff_t step = tiles->steps[up];
    /* In a valley the way down is diagonal. */
    ptrdiff_t diagonal = (east > 0 ? 1 : -1) + (south > 0 ? tiles->width : -tiles->width);
    if (fabsf(*here - here[-step]) < 0.05F && fabsf(fabsf(east) - fabsf(south)) < 0.05F && east != 0)
        step = diagonal;
    float drop = *here - here[-step];
    bool is_above_next = top[-step] < *top || (*here < 0 && !tiles->solid->volume.is_measured);
    if (tiles->stairs != BLOCK_AIR && drop >= STAIRS_FROM && is_above_next && here[step] > *here - 0.3F)
        return drop <= STAIRS_UNTIL ? (uint8_t)up : FULL;
    bool is_low = *here - floorf(*here) < 0.5F;
    return tiles->slab != BLOCK_AIR && is_low && drop <= STAIRS_UNTIL ? SLAB : FULL;
}

/* The facing of stairs beside these, at the same level; FULL if there are none. */
static int stairs_beside(const tiling *tiles, size_t i, face side)
{
    size_t other = (size_t)((ptrdiff_t)i + tiles->steps[side]);
    return tiles->pieces[other] > SLAB && tiles->tops[other] == tiles->tops[i] ? tiles->pieces[other] : FULL;
}

/* Corners are those that the game would give them. */
static block_state stairs_at(tiling *tiles, size_t i)
{
    static const char *const corners[] = {"straight", "outer_right", "outer_left", "inner_right",
                                          "inner_left"};
    int up = tiles->pieces[i], corner = 0, left = face_opposite(face_clockwise((face)up));
    int ahead = stairs_beside(tiles, i, (face)up), behind = stairs_beside(tiles, i, face_opposite((face)up));
    if (ahead != FULL && ahead / 2 != up / 2 && stairs_beside(tiles, i, face_opposite((face)ahead)) != up)
        corner = 1 + (ahead == left);
    else if (behind != FULL && behind / 2 != up / 2 && stairs_beside(tiles, i, (face)behind) != up)
        corner = 3 + (behind == left);
    block_state *known = &tiles->turned[up][corner];
    if (*known == BLOCK_AIR)
        *known = block_with(block_facing(tiles->stairs, (face)up), "shape", corners[corner]);
    return *known;
}

static block_state block_at(tiling *tiles, size_t i)
{
    if (tiles->pieces[i] >= FACE_NORTH)
        return stairs_at(tiles, i);
    return tiles->pieces[i] == SLAB ? tiles->slab : tiles->solid->volume.roof_block;
}

/* The roof is thick enough to meet each neighbour's, except in a gable, where the wall does that. */
static building_span span_at(tiling *tiles, column_pos at, size_t i)
{
    const prism *solid = tiles->solid;
    int top = tiles->tops[i], ceiling = top - 1, lowest = top;
    bool is_rim = false;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        size_t other = (size_t)((ptrdiff_t)i + tiles->steps[side]);
        is_rim |= !footprint_has(&solid->plan, column_towards(at, side, 1));
        lowest = MIN(lowest, tiles->tops[other]);
        ceiling = MIN(ceiling, tiles->tops[other] - (tiles->pieces[other] != FULL));
    }
    if (is_rim && lowest >= top - 1)
        ceiling = top - 1;
    if (solid->form.shape == ROOF_ONION || ceiling < solid->volume.eave_y)
        ceiling = MIN(solid->volume.eave_y, top - 1);
    return (building_span){
        .ceiling_y = (int16_t)ceiling, .top_y = (int16_t)top, .roof_top = block_at(tiles, i)};
}

/* Eaves, and the belly of an onion. */
static bool overhangs(const tiling *tiles, column_pos at, size_t i)
{
    const prism *solid = tiles->solid;
    if (solid->form.shape == ROOF_ONION)
        return solid->form.shares[i] >= ONION_BELLY && solid->form.run >= 1.2;
    return solid->has_eaves && footprint_adjoins(&solid->plan, at);
}

static void choose_pieces(tiling *tiles, uint8_t *is_overhang)
{
    const prism *solid = tiles->solid;
    column_box box = solid->form.box;
    for (int z = box.min.z + 1; z < box.max.z; z++) {
        for (int x = box.min.x + 1; x < box.max.x; x++) {
            size_t i = box_index(box, (column_pos){x, z});
            bool is_inside = footprint_has(&solid->plan, (column_pos){x, z});
            is_overhang[i] = !is_inside && overhangs(tiles, (column_pos){x, z}, i);
            if (is_inside && tiles->tops[i] <= solid->volume.eave_y && !solid->volume.is_measured) {
                tiles->heights[i] = 0.01F;
                tiles->tops[i] = (int16_t)(solid->volume.eave_y + 1);
            }
            if (is_inside || is_overhang[i])
                tiles->pieces[i] = piece_at(tiles, i);
        }
    }
}

static void tile_roof(const prism *solid, uint16_t number, building_span *spans, GArray *fittings)
{
    column_box box = solid->form.box;
    g_autofree float *heights = g_new(float, box_columns(box));
    g_autofree int16_t *tops = g_new(int16_t, box_columns(box));
    g_autofree uint8_t *pieces = g_malloc0(box_columns(box)), *is_overhang = g_malloc0(box_columns(box));
    int width = box_width(box);
    tiling tiles = {solid,
                    width,
                    {[FACE_NORTH] = -width, width, -1, 1},
                    heights,
                    tops,
                    pieces,
                    material_slab(solid->volume.roof_block),
                    .stairs = material_stairs(solid->volume.roof_block)};
    if (solid->volume.is_measured)
        take_measured_heights(&tiles);
    else
        find_heights(&tiles);
    choose_pieces(&tiles, is_overhang);
    int belly_y = solid->volume.eave_y + (int)ceil(ONION_BELLY * solid->rise);
    for (int z = box.min.z + 1; z < box.max.z; z++) {
        for (int x = box.min.x + 1; x < box.max.x; x++) {
            column_pos at = {x, z};
            size_t i = box_index(box, at);
            if (footprint_has(&solid->plan, at))
                spans[box_index(solid->plan.box, at)] = span_at(&tiles, at, i);
            if (!is_overhang[i])
                continue;
            building_fitting eave = {at, tops[i], tops[i], block_at(&tiles, i), number, FITTING_EAVE};
            if (solid->form.shape == ROOF_ONION)
                eave.from_y = (int16_t)CLAMP(2 * belly_y - tops[i], solid->volume.eave_y + 1, tops[i]);
            g_array_append_val(fittings, eave);
        }
    }
}

/* What rises from a flat roof or lies below it, and the air under whatever juts out. */
static void follow_measures(const prism *solid, column_pos at, building_span *own)
{
    const building_volume *volume = &solid->volume;
    float height = solid->form.shares[box_index(solid->form.box, at)];
    float underside = solid->undersides[box_index(solid->plan.box, at)];
    if (volume->is_flat) {
        own->top_y = (int16_t)(volume->eave_y + lroundf(height));
        own->ceiling_y = (int16_t)(own->top_y - 1);
    }
    own->top_y = (int16_t)MAX(own->top_y, volume->bottom_y + 1);
    own->ceiling_y = (int16_t)MAX(own->ceiling_y, volume->bottom_y);
    if (volume->is_open || height - underside < 1.5F)
        own->bottom_y = (int16_t)(own->ceiling_y + 1);
    else if (!isnan(underside))
        own->bottom_y =
            (int16_t)CLAMP(volume->eave_y + lroundf(underside) + 1, volume->bottom_y, own->ceiling_y + 1);
}

building_span prism_level_span(const prism *solid, uint16_t number)
{
    const building_volume *volume = &solid->volume;
    return (building_span){(int16_t)(volume->is_open ? volume->top_y : volume->bottom_y),
                           (int16_t)(volume->top_y - 1), (int16_t)volume->top_y, number, volume->roof_block};
}

building_span *prism_spans(const prism *solid, uint16_t number, GArray *fittings)
{
    const building_volume *volume = &solid->volume;
    if (volume->is_flat && !volume->is_measured)
        return NULL;
    size_t count = box_columns(solid->plan.box);
    building_span *spans = g_new(building_span, count), level = prism_level_span(solid, number);
    for (size_t i = 0; i < count; i++)
        spans[i] = level;
    if (!volume->is_flat)
        tile_roof(solid, number, spans, fittings);
    for (size_t i = 0; i < count; i++) {
        spans[i].volume = number;
        spans[i].bottom_y = (int16_t)(volume->is_open ? spans[i].ceiling_y + 1 : volume->bottom_y);
        if (volume->is_measured && solid->plan.columns[i])
            follow_measures(solid, grid_column(grid_over(solid->plan.box, 1), i), &spans[i]);
    }
    return spans;
}

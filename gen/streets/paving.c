#include "gen/streets/paving.h"

#include "gen/buildings/materials.h"

enum { DASH_BLOCKS = 3, DASH_PERIOD = 8, RUNWAY_DASH_FACTOR = 6, REMEMBERED_BLOCKS = 509 };

typedef struct {
    block_state block, slab, stairs[SIDES];
} part_blocks;

static block_state nearest_with_stairs(block_state block)
{
    static const block_state stand_ins[] = {BLOCK_DEEPSLATE_TILES,   BLOCK_POLISHED_DEEPSLATE,
                                            BLOCK_POLISHED_TUFF,     BLOCK_STONE,
                                            BLOCK_POLISHED_ANDESITE, BLOCK_POLISHED_DIORITE,
                                            BLOCK_SMOOTH_QUARTZ,     BLOCK_MUD_BRICKS,
                                            BLOCK_SPRUCE_PLANKS,     BLOCK_GRANITE,
                                            BLOCK_BAMBOO_MOSAIC,     BLOCK_SMOOTH_SANDSTONE,
                                            BLOCK_RED_NETHER_BRICKS, BLOCK_DARK_PRISMARINE,
                                            BLOCK_WARPED_PLANKS};
    if (material_stairs(block) != BLOCK_AIR)
        return block;
    oklab colours[G_N_ELEMENTS(stand_ins)];
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        colours[i] = oklab_from_rgb(block_top_colour(stand_ins[i]));
    return stand_ins[oklab_nearest(oklab_from_rgb(block_top_colour(block)), colours, G_N_ELEMENTS(colours),
                                   2)];
}

/* A town is paved with few blocks, so each thread remembers those that it has met. */
static const part_blocks *parts_of(block_state block)
{
    static _Thread_local part_blocks remembered[REMEMBERED_BLOCKS];
    part_blocks *parts = &remembered[block % REMEMBERED_BLOCKS];
    if (parts->block == block && parts->slab != BLOCK_AIR)
        return parts;
    block_state similar = nearest_with_stairs(block);
    *parts = (part_blocks){.block = block,
                           .slab = material_slab(material_slab(block) != BLOCK_AIR ? block : similar)};
    for (int side = 0; side < SIDES; side++)
        parts->stairs[side] = block_facing(material_stairs(similar), (face)(FACE_NORTH + side));
    return parts;
}

block_state paving_slab(block_state block)
{
    return parts_of(block)->slab;
}

block_state paving_stair(block_state block, face uphill)
{
    return parts_of(block)->stairs[uphill - FACE_NORTH];
}

static bool is_on_line(const ribbon_column *column, float offset)
{
    return line_number(column->across - offset + 1e-3, column->ahead_x, column->ahead_z) == 0;
}

block_state paving_marked(const street_section *section, const ribbon_column *column)
{
    if ((section->kind != WAY_ROAD && section->kind != WAY_RUNWAY) || column->beyond > 0)
        return section->surface;
    float left = section->parking[SIDE_LEFT] - section->width / 2;
    float right = section->width / 2 - section->parking[SIDE_RIGHT];
    if (section->edge_line != BLOCK_AIR &&
        (is_on_line(column, left + 0.5F) || is_on_line(column, right - 0.5F)))
        return section->edge_line;

    int lanes = (int)section->lanes;
    float lane_width = (right - left) / section->lanes;
    int line = (int)floorf((column->across - left) / lane_width + 0.5F);
    if (line < 1 || line >= lanes || !is_on_line(column, left + lane_width * (float)line))
        return section->surface;
    bool is_centre = !section->is_one_way && line == lanes / 2;
    bool is_runway = section->kind == WAY_RUNWAY;
    /* Counted along the nearer axis, every dash has as many blocks. */
    int step = (int)(column->along * MAX(fabsf(column->ahead_x), fabsf(column->ahead_z)));
    bool is_dash = step / (is_runway ? RUNWAY_DASH_FACTOR : 1) % DASH_PERIOD < DASH_BLOCKS;
    block_state paint = is_centre ? section->centre_line : section->lane_line;
    return paint != BLOCK_AIR && (is_dash || (is_centre && (lanes > 2 || is_runway))) ? paint
                                                                                      : section->surface;
}

paving paving_at(const street_section *section, const ribbon_column *column)
{
    street_part part = paving_part(section, column->across);
    bool is_pavement = part != PART_CARRIAGEWAY && section->pavement[ribbon_side(column)] > 0;
    paving laid = {.y = top_block_y(column->level),
                   .top = !is_pavement        ? paving_marked(section, column)
                          : part == PART_KERB ? section->kerb
                                              : section->footway,
                   .use = section_has_rails(section) ? USE_RAIL
                          : !is_pavement && (section->kind == WAY_ROAD || section->kind == WAY_RUNWAY)
                              ? USE_ROAD
                              : USE_PAVEMENT};
    float rise = fabsf(column->grade) * MAX(fabsf(column->ahead_x), fabsf(column->ahead_z));
    if (rise > STAIR_GRADE || section->kind == WAY_STEPS) {
        face uphill = face_towards(column->ahead_x * column->grade, column->ahead_z * column->grade);
        bool is_below_step = floorf(column->level + rise + 0.5F) > (float)laid.y;
        laid.cap = is_below_step ? paving_stair(laid.top, uphill) : BLOCK_AIR;
        return laid;
    }
    int halves = paving_halves(column->level, rise) + (is_pavement || section->role == ROLE_SIDEWALK);
    laid.y = floor_div(halves, 2);
    laid.cap = halves & 1 ? paving_slab(laid.top) : BLOCK_AIR;
    return laid;
}

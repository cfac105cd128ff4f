/* The order in which the buildings of a chunk are painted. */
#include "gen/buildings/buildings.h"
#include "gen/buildings/footprint.h"
#include "gen/buildings/walls/facade.h"
#include "gen/buildings/walls/sides.h"

enum { PILE_SPACING = 4 };

typedef struct {
    const plan *ground;
    chunk *blocks;
    column_box area;
    GPtrArray *near; /* the buildings that reach the chunk or the columns around it */
    GArray *walls;   /* of the one being painted */
} canvas;

static void fill(const canvas *sheet, column_pos at, int from_y, int to_y, block_state block)
{
    chunk_fill_column(sheet->blocks, at.x & 15, at.z & 15, from_y, to_y, block);
}

/* Over water it stands on piles, unless it is the pier of a bridge. */
static void lay_foundations(const canvas *sheet, const building *house, const patchwork *patches)
{
    column_box box = box_intersection(house->box, sheet->area);
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        const plan_column *column = plan_at(sheet->ground, (column_pos){box.min.x, at.z});
        for (at.x = box.min.x; at.x <= box.max.x; at.x++, column++) {
            if (column->ground_y + 1 >= house->base_y)
                continue;
            int number = patches->numbers[section_index(at.x & 15, 0, at.z & 15)];
            bool is_pile = (at.x & (PILE_SPACING - 1)) == 0 && (at.z & (PILE_SPACING - 1)) == 0;
            if (number == 0 ||
                (column->water_y > column->ground_y && !is_pile && house->purpose != PURPOSE_STRUCTURE))
                continue;
            span_list spans = patches->items[number - 1].spans;
            for (const building_span *own = spans.items; spans.count-- > 0; own++) {
                if (own->bottom_y == house->base_y)
                    fill(sheet, at, column->ground_y + 1, house->base_y - 1,
                         house->volumes[own->volume].is_solid ? facade_wall_block(house->looks, own->volume)
                                                              : BLOCK_STONE_BRICKS);
            }
        }
    }
}

static void paint_body(const building *house, const patchwork *patches, const patch *columns)
{
    span_list spans = columns->spans;
    for (const building_span *own = spans.items; spans.count-- > 0; own++) {
        bool is_solid = house->volumes[own->volume].is_solid;
        if (own->ceiling_y < own->bottom_y)
            continue;
        /* Rooms go on through spans that lie on each other. */
        bool has_floor = !is_solid && (own == spans.items || own[-1].top_y + 1 < own->bottom_y);
        if (has_floor)
            patch_fill(patches, columns, own->bottom_y, own->bottom_y, BLOCK_SMOOTH_STONE);
        patch_fill(patches, columns, own->bottom_y + has_floor, own->ceiling_y,
                   is_solid ? facade_wall_block(house->looks, own->volume) : BLOCK_AIR);
    }
}

/* The y up to which other buildings stand on a column. */
static int built_up_to(const canvas *sheet, const building *house, column_pos at)
{
    int top = INT_MIN;
    for (guint i = 0; i < sheet->near->len; i++) {
        const building *other = sheet->near->pdata[i];
        span_list spans = other == house ? (span_list){0} : building_spans_at(other, at);
        for (size_t k = 0;
             k < spans.count && spans.items[k].bottom_y <= (k ? spans.items[k - 1].top_y + 1 : other->base_y);
             k++)
            top = MAX(top, spans.items[k].top_y);
    }
    return top;
}

/* Takes a wall down to the ground beside it, which a street may have lowered, and parts off what neighbours
 * hide. */
static void add_wall(const canvas *sheet, const building *house, building_wall wall)
{
    int hidden_to = wall.to_y, ground_y = plan_at(sheet->ground, wall.at)->water_y + 1;
    bool stands = wall.from_y == house->base_y;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        if (!(wall.open_faces >> side & 1))
            continue;
        column_pos beside = column_towards(wall.at, side, 1);
        hidden_to = hidden_to < wall.from_y ? hidden_to : MIN(hidden_to, built_up_to(sheet, house, beside));
        ground_y = MIN(ground_y, plan_at(sheet->ground, beside)->water_y + 1);
    }
    bool is_hidden = hidden_to >= wall.from_y && !wall.is_party;
    if (stands)
        wall.from_y = (int16_t)MIN(wall.from_y, ground_y);
    if (is_hidden) {
        building_wall party = wall;
        party.to_y = (int16_t)hidden_to;
        party.is_party = true;
        g_array_append_val(sheet->walls, party);
        wall.from_y = (int16_t)(hidden_to + 1);
    }
    if (wall.from_y <= wall.to_y)
        g_array_append_val(sheet->walls, wall);
}

static wall_list walls_in(const canvas *sheet, const building *house, column_box box)
{
    g_array_set_size(sheet->walls, 0);
    for (int z = box.min.z; z <= box.max.z; z++) {
        wall_list row = building_walls_in_row(house, (column_pos){box.min.x, z}, box.max.x);
        for (size_t i = 0; i < row.count; i++)
            add_wall(sheet, house, row.items[i]);
    }
    return (wall_list){(const void *)sheet->walls->data, sheet->walls->len};
}

static void paint_roof(const building *house, const patchwork *patches, const patch *columns)
{
    span_list spans = columns->spans;
    for (const building_span *own = spans.items; spans.count-- > 0; own++) {
        int from_y = MAX(own->ceiling_y + 1, own->bottom_y);
        patch_fill(patches, columns, from_y, own->top_y - 1, house->volumes[own->volume].roof_block);
        patch_fill(patches, columns, MAX(from_y, own->top_y), own->top_y, own->roof_top);
    }
}

/* The wall goes on past the edge of a flat roof. */
static void paint_parapets(const canvas *sheet, const building *house, wall_list walls)
{
    for (const building_wall *wall = walls.items; walls.count-- > 0; wall++) {
        const building_volume *volume = &house->volumes[wall->volume];
        if (!volume->is_flat || wall->to_y != volume->eave_y - 1 ||
            !(volume->has_parapet || volume->is_solid || volume->is_measured))
            continue;
        span_list spans = building_spans_at(house, wall->at);
        if (spans.items[spans.count - 1].top_y != volume->top_y)
            continue;
        fill(sheet, wall->at, volume->top_y, volume->top_y, facade_wall_block(house->looks, wall->volume));
        if (volume->has_parapet)
            fill(sheet, wall->at, volume->top_y + 1, volume->top_y + 1,
                 facade_trim_block(house->looks, wall->volume));
    }
}

static void paint_fittings(const canvas *sheet, const building *house, bool is_plant)
{
    for (size_t i = 0; i < house->fitting_count; i++) {
        const building_fitting *piece = &house->fittings[i];
        if ((piece->kind == FITTING_PLANT) != is_plant || !box_contains(sheet->area, piece->at))
            continue;
        const plan_column *column = plan_at(sheet->ground, piece->at);
        if (piece->kind == FITTING_POST) {
            if (column->use != USE_ROAD && column->use != USE_RAIL)
                fill(sheet, piece->at, column->ground_y + 1, piece->to_y, piece->block);
        } else if (piece->from_y > column->ground_y) {
            fill(sheet, piece->at, piece->from_y, piece->to_y - 1,
                 is_plant ? piece->block : house->volumes[piece->volume].roof_block);
            fill(sheet, piece->at, piece->to_y, piece->to_y, piece->block);
        }
    }
}

static void paint_building(const canvas *sheet, const building *house, building_detail detail)
{
    column_box box = box_intersection(house->box, sheet->area);
    if (box_is_empty(box))
        return;
    wall_list walls = walls_in(sheet, house, box);
    if (detail == BUILDINGS_OUTLINE) {
        for (size_t i = 0; i < walls.count; i++) {
            int y = plan_at(sheet->ground, walls.items[i].at)->water_y + 1;
            fill(sheet, walls.items[i].at, y, y, facade_wall_block(house->looks, walls.items[i].volume));
        }
        return;
    }
    patchwork patches;
    patchwork_find(&patches, house, sheet->blocks);
    lay_foundations(sheet, house, &patches);
    for (int i = 0; i < patches.count; i++)
        paint_body(house, &patches, &patches.items[i]);
    if (detail == BUILDINGS_FULL)
        inside_paint(house, walls, &patches);
    walls_paint(house, walls, sheet->ground, sheet->blocks);
    for (int i = 0; i < patches.count; i++)
        paint_roof(house, &patches, &patches.items[i]);
    paint_parapets(sheet, house, walls);
    paint_fittings(sheet, house, true);
}

void buildings_paint(const building_plan *standing, const plan *ground, chunk *blocks)
{
    column_box area = box_of_chunk(blocks->pos);
    g_autoptr(GPtrArray) near = building_plan_within(standing, box_grown(area, 1));
    if (near->len == 0)
        return;
    g_autoptr(GArray) walls = g_array_sized_new(FALSE, FALSE, sizeof(building_wall), 2 * CHUNK_SIZE);
    canvas sheet = {ground, blocks, area, near, walls};
    building_detail detail = building_plan_detail(standing);
    /* Eaves and posts come first, so that none ends up in a neighbour's room. */
    for (guint i = 0; i < near->len && detail != BUILDINGS_OUTLINE; i++)
        paint_fittings(&sheet, near->pdata[i], false);
    for (guint i = 0; i < near->len; i++)
        paint_building(&sheet, near->pdata[i], detail);
    for (guint i = 0; i < near->len && detail != BUILDINGS_OUTLINE; i++)
        ornaments_paint(near->pdata[i], ground, blocks);
}

/* A door lies at the level of the ground outside, and steps make up the difference to a floor. */
#include "gen/buildings/inside/shafts.h"
#include "gen/buildings/materials.h"
#include "gen/city/lettering.h"

/* The farthest that anything is drawn from a doorstep, so that each tile which draws some of it sees the
 * step. */
enum { DOOR_REACH = TILE_APRON - 2 };

typedef struct {
    const building *house;
    const door *entry;
    const dress *worn;
    draft *tile;
    face inward, along;
    int floor_y, sill_y; /* of the floor that it leads to, and of the block under the door */
    block_state stairs;
} fitting;

static void draw(const fitting *work, column_pos at, int from_y, int to_y, block_state block)
{
    sketch_column(work->tile->after_buildings, at, from_y, to_y, block, OVER_ANYTHING);
}

static bool is_own_ground(const fitting *work, column_pos at)
{
    span_list spans = building_spans_at(work->house, at);
    return spans.count > 0 && spans.items[0].bottom_y <= work->house->base_y;
}

/* A bottom step that touched the door would push a player's head into the lintel. */
static int most_steps_inside(const door *entry)
{
    return MIN(entry->depth, DOOR_REACH) - 2;
}

/* Water that would run into the cut gives way to a bank. */
static void dig(const fitting *work, column_pos at, int y)
{
    plan_column *ground = draft_column(work->tile, at);
    if (ground->ground_y <= y)
        return;
    ground->ground_y = ground->water_y = (int16_t)y;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        plan_column *beside = draft_column(work->tile, column_towards(at, side, 1));
        if (!beside || beside->water_y <= MAX(beside->ground_y, y))
            continue;
        beside->soil_depth = (uint16_t)(beside->soil_depth + beside->water_y - beside->ground_y);
        beside->ground_y = beside->water_y;
        beside->use = MAX(beside->use, USE_KEPT_CLEAR);
    }
}

/* A street in a cutting may leave a ledge along the wall. The way to the door is cut through it. */
static void cut_ledge(const fitting *work, column_pos leaf)
{
    plan_column *before[DOOR_REACH];
    for (int away = 1; away < DOOR_REACH; away++) {
        plan_column *ground = draft_column(work->tile, column_towards(leaf, work->entry->outward, away));
        if (!ground || ground->use == USE_BUILDING || ground->water_y > ground->ground_y)
            return;
        before[away - 1] = ground;
        if (away > 1 && before[away - 2]->ground_y > ground->ground_y + 1 &&
            box_contains(box_grown(work->tile->area, -1), column_towards(leaf, work->entry->outward, away))) {
            for (int i = 0; i < away - 1; i++) {
                dig(work, column_towards(leaf, work->entry->outward, i + 1), ground->ground_y);
                before[i]->cap = BLOCK_AIR;
                before[i]->use = MAX(before[i]->use, USE_KEPT_CLEAR);
            }
            return;
        }
        if (ground->use >= USE_ROAD)
            return;
    }
}

static void choose_levels(fitting *work, const plan_column *step)
{
    int ground_y = step->water_y, floor = 0;
    while (floor < work->entry->top_floor && building_floor_y(work->house, floor + 1) <= ground_y + 1)
        floor++;
    work->floor_y = building_floor_y(work->house, floor);
    int ceiling_y =
        floor < work->entry->top_floor ? building_floor_y(work->house, floor + 1) - 1 : work->entry->top_y;
    if (step->water_y > step->ground_y)
        work->sill_y = work->floor_y;
    else if (ground_y < work->floor_y)
        work->sill_y = ground_y + (step->cap != BLOCK_AIR || step->use < USE_ROAD);
    else
        work->sill_y = MAX(work->floor_y,
                           MIN(MIN(ground_y, ceiling_y - 2), work->floor_y + most_steps_inside(work->entry)));
}

/* Where the ground is too high for the door, a stair leads down to the doorstep. */
static void shape_ground(const fitting *work, column_pos leaf)
{
    for (int away = 1; away <= DOOR_REACH; away++) {
        column_pos at = column_towards(leaf, work->entry->outward, away);
        plan_column *ground = draft_column(work->tile, at);
        if (!ground || ground->use == USE_BUILDING || ground->water_y > ground->ground_y ||
            (away > 1 && ground->use >= USE_ROAD))
            return;
        int tread_y = work->sill_y + MAX(away - 2, 0);
        bool is_too_high = ground->ground_y > tread_y;
        if (away == 1 && ground->use < USE_PAVEMENT)
            ground->top =
                work->worn->blocks[PART_PLINTH] ? work->worn->blocks[PART_PLINTH] : BLOCK_STONE_BRICKS;
        ground->use = MAX(ground->use, USE_KEPT_CLEAR);
        dig(work, at, tread_y);
        if (away == 1 && ground->ground_y == work->sill_y)
            ground->cap = BLOCK_AIR;
        else if (away == 1 && ground->cap == BLOCK_AIR)
            ground->cap = block_facing(work->stairs, work->inward);
        else if (is_too_high)
            ground->cap = block_facing(work->stairs, work->entry->outward);
        else if (away > 1)
            return;
        draw(work, at, tread_y + 1 + (away > 1), tread_y + (away > 1 ? 4 : 2), BLOCK_AIR);
    }
}

static void draw_steps_inside(const fitting *work, column_pos leaf)
{
    int rise = work->floor_y - work->sill_y;
    column_pos first = column_towards(leaf, work->inward, 1);
    block_state floor = work->worn->blocks[PART_FLOOR];
    for (int i = 0; i < -rise; i++) {
        column_pos at = column_towards(first, work->inward, i);
        draw(work, at, work->floor_y, work->sill_y - i - 1, floor);
        draw(work, at, work->sill_y - i, work->sill_y - i, block_facing(work->stairs, work->entry->outward));
    }
    if (rise <= 0)
        return;
    draw(work, first, work->sill_y, work->sill_y, floor);
    if (rise > most_steps_inside(work->entry)) {
        draw(work, first, work->sill_y + 1, work->floor_y, block_facing(BLOCK_LADDER, work->entry->outward));
        return;
    }
    draw(work, first, work->sill_y + 1, work->floor_y, BLOCK_AIR);
    for (int i = 1; i <= rise; i++) {
        column_pos at = column_towards(first, work->inward, i);
        draw(work, at, work->sill_y + i, work->sill_y + i, block_facing(work->stairs, work->inward));
        draw(work, at, work->sill_y + i + 1, work->floor_y, BLOCK_AIR);
    }
}

/* On a diagonal wall a jamb may stand outside it, where it closes the gap beside the door. */
static void draw_jamb(const fitting *work, column_pos at)
{
    plan_column *ground = draft_column(work->tile, at);
    bool is_wall = building_walls_at(work->house, at).count > 0;
    if (!ground || (!is_wall && ground->use == USE_BUILDING))
        return;
    ground->use = MAX(ground->use, USE_KEPT_CLEAR);
    draw(work, at, is_wall ? work->sill_y + 1 : MIN(ground->ground_y, work->sill_y) + 1, work->sill_y + 2,
         work->worn->blocks[PART_TRIM]);
}

static void draw_sign(const fitting *work)
{
    const door *entry = work->entry;
    if ((!entry->number && !entry->name) || !work->tile->inputs->config->city.signs ||
        !work->worn->blocks[PART_SIGN])
        return;
    const column_pos jambs[] = {column_towards(entry->at, work->along, -1),
                                column_towards(entry->at, work->along, entry->width)};
    column_pos at = column_towards(entry->at, entry->outward, 1);
    int y = work->sill_y + 3;
    for (size_t i = 0; i < G_N_ELEMENTS(jambs) && y > work->sill_y + 2; i++) {
        column_pos before = column_towards(jambs[i], entry->outward, 1);
        const plan_column *ground = draft_column(work->tile, before),
                          *under_jamb = draft_column(work->tile, jambs[i]);
        if (ground && under_jamb && ground->use != USE_BUILDING && ground->ground_y <= work->sill_y &&
            (under_jamb->use != USE_BUILDING || is_own_ground(work, jambs[i]))) {
            at = before;
            y--;
        }
    }
    g_autofree char *text = entry->number && entry->name
                                ? g_strjoin("\n", entry->number, entry->name, NULL)
                                : g_strdup(entry->name ? entry->name : entry->number);
    sign_text letters = lettering_of(text);
    sketch_sign(work->tile->after_buildings, (block_pos){at.x, y, at.z},
                block_facing(work->worn->blocks[PART_SIGN], entry->outward), &letters);
}

static void draw_door(const building *house, const door *entry, draft *tile)
{
    const plan_column *step = draft_column(tile, column_towards(entry->at, entry->outward, 1));
    const dress *worn = &house->looks->dresses[entry->volume];
    /* The grid's outermost ring has no ground, and nothing of a door there reaches the tile. */
    if (!box_contains(box_grown(tile->area, -2), entry->at) || step->use == USE_BUILDING)
        return;
    fitting work = {house,
                    entry,
                    worn,
                    tile,
                    face_opposite(entry->outward),
                    face_clockwise(entry->outward),
                    .stairs = material_stairs(worn->blocks[PART_PLINTH])};
    work.stairs = work.stairs ? work.stairs : BLOCK_STONE_BRICK_STAIRS;
    for (int i = 0; i < entry->width; i++)
        cut_ledge(&work, column_towards(entry->at, work.along, i));
    choose_levels(&work, step);
    draw_jamb(&work, column_towards(entry->at, work.along, -1));
    draw_jamb(&work, column_towards(entry->at, work.along, entry->width));
    for (int i = 0; i < entry->width; i++) {
        column_pos leaf = column_towards(entry->at, work.along, i);
        block_state lower = block_with(block_facing(worn->blocks[PART_DOOR], work.inward), "hinge",
                                       i == 0 ? "right" : "left");
        draw(&work, leaf, work.sill_y, MIN(work.sill_y + 3, entry->top_y), worn->blocks[PART_TRIM]);
        draw(&work, leaf, work.sill_y + 1, work.sill_y + 1, lower);
        draw(&work, leaf, work.sill_y + 2, work.sill_y + 2, block_with(lower, "half", "upper"));
        shape_ground(&work, leaf);
        draw_steps_inside(&work, leaf);
    }
    draw_sign(&work);
}

void doors_draw(const building *house, draft *tile)
{
    if (tile->inputs->config->city.buildings == BUILDINGS_OUTLINE)
        return;
    EACH_IN(const door, entry, house->looks->doors)
    draw_door(house, entry, tile);
    hatches_draw(house, tile->after_buildings);
}

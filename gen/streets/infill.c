/* Maps give centre lines. In a town, what lies between them and the houses is paved too. */
#include "gen/streets/strip.h"

/* Hundredths of the ground under houses. */
enum { TOWN_HOUSES = 10, GARDEN_HOUSES = 17, CITY_HOUSES = 33 };

/* The widest gap to a house front that is paved, where houses have gardens and where they have none. */
#define GARDEN_FRONTAGE 2.5F
#define CITY_FRONTAGE (FARTHEST_HOUSE - 1.0F)
/* Blocks from the centre line of a mapped sidewalk to its kerb. */
#define SIDEWALK_TO_KERB 2.2F
/* A strip between a road and that centre line is lawn from this width, outside towns. */
#define LAWN_STRIP 3.5F

static void pave(street_cell *cell, cell_notes *notes, coat laid, uint16_t way)
{
    cell->coat = (uint8_t)laid;
    cell->way = way;
    notes->within = LINE_NONE;
}

static void meet_sidewalk(const canvas *sheet, street_cell *cell, cell_notes *notes)
{
    const street_section *road = &canvas_way(sheet, cell->road.way)->section;
    if (road->kind != WAY_ROAD || canvas_way(sheet, notes->walk.way)->section.role != ROLE_SIDEWALK)
        return;
    /* 1 between a road and a sidewalk that run side by side, and less where the sidewalk turns a corner. */
    float opposed = (float)(cell->road.out_x * notes->walk.out_x + cell->road.out_z * notes->walk.out_z) /
                    -(OUTWARD_LENGTH * OUTWARD_LENGTH);
    float apart = cell->road.gap + notes->walk.gap * opposed;
    bool is_between = opposed > 0.1F;
    bool is_town = notes->houses >= TOWN_HOUSES && road->has_frontage;
    if (is_between && apart < (is_town ? VERGE_BLOCKS + 1 : LAWN_STRIP)) {
        /* The sidewalk tells the width better than a count of lanes does. */
        if (is_town && !road->is_measured && road->rank > 2 && notes->walk.gap > SIDEWALK_TO_KERB)
            pave(cell, notes, COAT_CARRIAGEWAY, cell->road.way);
        else if (cell->coat != COAT_PAVEMENT)
            pave(cell, notes, COAT_PAVEMENT, notes->walk.way);
    } else if (is_town && cell->coat == COAT_PATH && notes->walk.gap <= SIDEWALK_TO_KERB) {
        pave(cell, notes, COAT_PAVEMENT, notes->walk.way);
    } else if (notes->is_implied && !is_town && is_between) {
        cell->coat = COAT_NONE;
        notes->within = LINE_NONE;
    }
}

static bool is_garden(const plan_column *column)
{
    switch (column->cover) {
    case COVER_UNKNOWN:
    case COVER_SUBURB:
    case COVER_URBAN:
    case COVER_ROAD:
    case COVER_BUILDING:
    case COVER_BARE:
        return column->use == USE_KEPT_CLEAR;
    default:
        return true;
    }
}

static void meet_house(const canvas *sheet, street_cell *cell, cell_notes *notes, float distance)
{
    const street_section *road = cell->road.way ? &canvas_way(sheet, cell->road.way)->section : NULL;
    const street_section *walk = notes->walk.way ? &canvas_way(sheet, notes->walk.way)->section : NULL;
    float to_road = road && road->has_frontage && !notes->is_walled
                        ? cell->road.gap - MIN(road->pavement[SIDE_LEFT], road->pavement[SIDE_RIGHT])
                        : INFINITY;
    float to_walk = walk ? notes->walk.gap - walk->width / 2 : INFINITY;
    float widest = mix(GARDEN_FRONTAGE, CITY_FRONTAGE,
                       smooth_step((float)(notes->houses - GARDEN_HOUSES) / (CITY_HOUSES - GARDEN_HOUSES)));
    if (MIN(to_road, to_walk) + distance > widest + 1)
        return;
    const plan_column *column =
        draft_column(sheet->tile, canvas_column(sheet, (size_t)(cell - sheet->cells)));
    if (!column || is_garden(column))
        return;
    if (walk && to_walk < to_road)
        pave(cell, notes, walk->role == ROLE_SIDEWALK ? COAT_PAVEMENT : COAT_PATH, notes->walk.way);
    else
        pave(cell, notes, COAT_PAVEMENT, cell->road.way);
}

void strip_fill_in(strip *rows)
{
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        street_cell *cell = &rows->cells[i];
        cell_notes *notes = &rows->notes[i];
        if (!cell->is_touched)
            continue;
        if (cell->road.way && notes->walk.way && (cell->coat < COAT_SQUARE || cell->coat == COAT_PAVEMENT))
            meet_sidewalk(rows->sheet, cell, notes);
        if (rows->to_houses && cell->coat == COAT_NONE && rows->to_houses[i] <= CITY_FRONTAGE)
            meet_house(rows->sheet, cell, notes, rows->to_houses[i]);
    }
}

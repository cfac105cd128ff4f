/* From levels to blocks. No step is higher than a slab, or else it has a stair. */
#include "gen/streets/canvas.h"
#include "gen/streets/paving.h"

/* A neighbour further above or below is across a wall. */
#define WALL_BLOCKS 1.6F

enum { EASING_ROUNDS = 2, HIGHEST_EASED = 3 /* half blocks */, UNPAVED = INT16_MIN };

static int raised_by(const canvas *sheet, const street_cell *cell)
{
    return cell->coat == COAT_PLATFORM ? (int)canvas_way(sheet, cell->way)->section.raised
                                       : cell->coat == COAT_PAVEMENT && !cell->is_steep;
}

static float steepest_rise(const street_cell *cell)
{
    float steepest = 0;
    for (int side = 0; side < SIDES; side++) {
        const street_cell *other = cell + canvas_steps[side];
        float rise = fabsf(other->level - cell->level);
        bool counts = (other->coat != COAT_NONE) & !other->rail & (rise < WALL_BLOCKS);
        steepest = MAX(steepest, rise * (float)counts);
    }
    return steepest;
}

/* In halves. A footbridge clears the water, however low its banks are. */
static int lowest_deck(const canvas *sheet, size_t index)
{
    const street_cell *cell = &sheet->cells[index];
    const plan_column *column = cell->coat == COAT_PATH || cell->coat == COAT_STEPS
                                    ? draft_column(sheet->tile, canvas_column(sheet, index))
                                    : NULL;
    return column && is_wet(column) && canvas_way(sheet, cell->way)->section.footbridge
               ? 2 * (column->water_y + 1)
               : UNPAVED;
}

/* Returns the cells that may be raised. */
static GArray *set_halves(canvas *sheet)
{
    GArray *paved = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), CANVAS_CELLS);
    uint32_t *indices = (void *)paved->data, count = 0;
    const uint32_t edge = CANVAS_MARGIN - EASING_ROUNDS - 1;
    for (size_t i = 0; i < CANVAS_CELLS; i++)
        sheet->halves[i] = UNPAVED;
    for (uint32_t z = edge; z < CANVAS_SIDE - edge; z++) {
        for (uint32_t i = z * CANVAS_SIDE + edge; i < (z + 1) * CANVAS_SIDE - edge; i++) {
            street_cell *cell = &sheet->cells[i];
            if (cell->coat == COAT_NONE)
                continue;
            float rise = steepest_rise(cell);
            cell->is_steep = rise > STAIR_GRADE || cell->coat == COAT_STEPS;
            bool has_slabs = !cell->rail && !cell->is_steep;
            sheet->halves[i] =
                (int16_t)(paving_halves(cell->level, has_slabs && cell->coat != COAT_BALLAST ? rise : 0) +
                          raised_by(sheet, cell));
            sheet->halves[i] = (int16_t)MAX(sheet->halves[i], lowest_deck(sheet, i));
            if (has_slabs)
                indices[count++] = i;
        }
    }
    return g_array_set_size(paved, count);
}

/* Raises each cell to within half a block of its neighbours. Platforms keep their edge to the track. */
static void ease_steps(canvas *sheet)
{
    g_autoptr(GArray) eased = set_halves(sheet);
    for (int round = 0; round < EASING_ROUNDS; round++) {
        g_autofree int16_t *old = g_memdup2(sheet->halves, sizeof sheet->halves);
        for (guint n = 0; n < eased->len; n++) {
            uint32_t i = g_array_index(eased, uint32_t, n);
            if (MAX(MAX(old[i - 1], old[i + 1]), MAX(old[i - CANVAS_SIDE], old[i + CANVAS_SIDE])) <
                old[i] + 2)
                continue;
            for (int side = 0; side < SIDES; side++) {
                size_t other = i + (size_t)canvas_steps[side];
                int above = old[other] - old[i];
                if (above < 2 || above > HIGHEST_EASED)
                    continue;
                coat own = sheet->cells[i].coat, next = sheet->cells[other].coat;
                /* A kerb may be a whole block high for a cell or two, rather than put lumps in the road. */
                if ((own == COAT_BALLAST && next == COAT_PLATFORM) ||
                    (own == COAT_CARRIAGEWAY && next == COAT_PAVEMENT))
                    continue;
                sheet->halves[i] = (int16_t)MAX(sheet->halves[i], old[other] - 1);
            }
        }
    }
}

/* Noisy heights leave a square with lone slabs and potholes, which take the level of those around them. */
static void remove_specks(canvas *sheet)
{
    g_autofree int16_t *old = g_memdup2(sheet->halves, sizeof sheet->halves);
    for (size_t i = CANVAS_SIDE; i < CANVAS_CELLS - CANVAS_SIDE; i++) {
        if (sheet->cells[i].coat != COAT_SQUARE || sheet->cells[i].is_steep || old[i] == UNPAVED)
            continue;
        int sum = 0, least = 0, most = 0;
        for (int side = 0; side < SIDES; side++) {
            int above = old[i + (size_t)canvas_steps[side]] - old[i];
            sum += above;
            least = MIN(least, above);
            most = MAX(most, above);
        }
        if (most - least == 1 && abs(sum) >= SIDES - 1)
            sheet->halves[i] = (int16_t)(old[i] + least + most);
    }
}

static block_state surface_of(const canvas *sheet, const street_cell *cell)
{
    const street_section *section = &canvas_way(sheet, cell->way)->section;
    if (cell->marking != BLOCK_AIR && !cell->rail)
        return cell->marking;
    if (cell->coat != COAT_PAVEMENT)
        return section->surface;
    for (int side = 0; side < SIDES; side++) {
        if (cell[canvas_steps[side]].coat == COAT_CARRIAGEWAY)
            return section->kerb;
    }
    return section->footway;
}

static block_state cap_of(const canvas *sheet, size_t i, block_state surface)
{
    const street_cell *cell = &sheet->cells[i];
    if (cell->rail)
        return cell->rail;
    if (sheet->halves[i] & 1)
        return paving_slab(surface);
    int uphill = -1;
    for (int side = 0; side < SIDES && cell->is_steep; side++) {
        int above = sheet->halves[i + (size_t)canvas_steps[side]] - sheet->halves[i];
        if (above >= 2 && above <= HIGHEST_EASED &&
            (uphill < 0 || cell[canvas_steps[side]].level > cell[canvas_steps[uphill]].level))
            uphill = side;
    }
    return uphill < 0 ? BLOCK_AIR : paving_stair(surface, (face)(FACE_NORTH + uphill));
}

static column_use use_of(const street_cell *cell)
{
    return cell->rail || cell->coat == COAT_BALLAST                    ? USE_RAIL
           : cell->coat == COAT_CARRIAGEWAY || cell->coat == COAT_YARD ? USE_ROAD
                                                                       : USE_PAVEMENT;
}

/* Ground that was dug below the water beside it would be flooded. */
static int kept_dry(const plan_column *column, int y)
{
    for (int side = 0; side < SIDES && y < column->water_y; side++) {
        const plan_column *other = column + column_steps[side];
        if (is_wet(other))
            y = MAX(y, MIN(other->water_y, column->water_y));
    }
    return y;
}

static void pave_column(canvas *sheet, column_pos at, plan_column *column)
{
    size_t i = canvas_index(sheet, at);
    const street_cell *cell = &sheet->cells[i];
    street *way = canvas_way(sheet, cell->way);
    if (!way->owner)
        way->owner = draft_owner(sheet->tile, way->mapped->id, tag_value(way->mapped->tags, "name"));
    block_state surface =
        lowest_deck(sheet, i) != UNPAVED ? way->section.footbridge : surface_of(sheet, cell);
    block_state cap = cap_of(sheet, i, surface);
    int y = floor_div(sheet->halves[i], 2);
    if (is_wet(column) && y > column->water_y) {
        sketch_block(sheet->tile->before_buildings, (block_pos){at.x, y, at.z}, surface);
        if (cap != BLOCK_AIR)
            sketch_block(sheet->tile->before_buildings, (block_pos){at.x, y + 1, at.z}, cap);
        column->bridge = way->owner;
        if (use_of(cell) == USE_PAVEMENT)
            g_array_append_vals(sheet->tile->footways, &(block_pos){at.x, y, at.z}, 1);
        return;
    }
    column->ground_y = column->water_y = (int16_t)kept_dry(column, y);
    column->top = surface;
    column->cap = cap;
    column->use = (uint8_t)use_of(cell);
    column->owner = way->owner;
}

/* A service road within a building that only land cover knows is an aisle of its garage. */
static bool is_indoors(const canvas *sheet, const street_cell *cell, const plan_column *column)
{
    return column->use == USE_BUILDING ||
           (column->cover == COVER_BUILDING && cell->coat == COAT_CARRIAGEWAY &&
            tag_is(canvas_way(sheet, cell->way)->mapped->tags, "highway", "service"));
}

void canvas_lay(canvas *sheet)
{
    ease_steps(sheet);
    remove_specks(sheet);
    column_box inner = box_grown(sheet->tile->area, -1);
    for (column_pos at = inner.min; at.z <= inner.max.z; at.z++) {
        at.x = inner.min.x;
        const street_cell *cell = canvas_cell(sheet, at);
        for (plan_column *column = draft_column(sheet->tile, at); at.x <= inner.max.x;
             at.x++, cell++, column++) {
            if (!cell->is_touched || is_indoors(sheet, cell, column))
                continue;
            if (cell->coat != COAT_NONE)
                pave_column(sheet, at, column);
            else if (column->use == USE_FREE && !is_wet(column))
                column->ground_y = column->water_y = (int16_t)kept_dry(column, top_block_y(cell->level));
        }
    }
}

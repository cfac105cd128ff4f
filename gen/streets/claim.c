/* Which way paves each cell, and which ways are near it. */
#include "gen/field/outline.h"
#include "gen/streets/paving.h"
#include "gen/streets/strip.h"

/* A claim's merit: beside a way beats past its end, then the rank counts, then nearness to its centre line.
 */
#define BODY_MERIT 1000.0F
#define RANK_MERIT 50.0F
/* Of a street, as against a driveway, which breaks no markings. */
#define STREET_MERIT (BODY_MERIT + 5 * RANK_MERIT)

static coat middle_coat(const street_section *section)
{
    static const coat by_kind[] = {
        [WAY_ROAD] = COAT_CARRIAGEWAY,  [WAY_PATH] = COAT_PATH,    [WAY_STEPS] = COAT_STEPS,
        [WAY_RAIL] = COAT_BALLAST,      [WAY_TRAM] = COAT_BALLAST, [WAY_RUNWAY] = COAT_CARRIAGEWAY,
        [WAY_PLATFORM] = COAT_PLATFORM, [WAY_PARKING] = COAT_NONE};
    return section->role == ROLE_SIDEWALK ? COAT_PAVEMENT : by_kind[section->kind];
}

/* What the columns beside one station share. */
typedef struct {
    const street *way;
    const street_section *section;
    const roadside *beside;
    uint32_t station;
    uint16_t number;
    uint8_t houses;
    line_kind kind;
    coat middle;
    float merit; /* for its rank */
} claimant;

static claimant claimant_at(const canvas *sheet, const street *way, uint32_t index)
{
    const street_section *section = street_section_at(way, index);
    return (claimant){way,
                      section,
                      &way->sides[index],
                      index,
                      canvas_number(sheet, way),
                      (uint8_t)MIN(way->sides[index].around.houses * 100, 100),
                      line_kind_of(way),
                      middle_coat(section),
                      (float)(int)(2 * section->rank + 0.5F) * RANK_MERIT};
}

static inline bool beats(const street_cell *cell, float held, coat laid, float merit, float level)
{
    if (laid != cell->coat)
        return laid > cell->coat;
    bool is_stacked = fabsf(level - cell->level) > STACKED_BLOCKS;
    return is_stacked ? remainderf(merit, RANK_MERIT) > remainderf(held, RANK_MERIT) : merit > held;
}

static inline bool note_neighbour(neighbour *nearest, const claimant *by, float gap,
                                  const ribbon_column *column)
{
    if (nearest->way && nearest->gap <= gap)
        return false;
    /* From the nearest point of the line, so that it fans out around corners and ends. */
    const station *from = &by->way->line->stations[column->station];
    float ahead = column->along - from->along, x = -column->ahead_z, z = column->ahead_x,
          stretch = OUTWARD_LENGTH;
    if (fabsf(column->across) > 0.1F) {
        x = (float)(column->at.x + 0.5 - from->at.x) - ahead * column->ahead_x;
        z = (float)(column->at.z + 0.5 - from->at.z) - ahead * column->ahead_z;
        stretch /= fabsf(column->across);
    }
    *nearest = (neighbour){gap, by->number, (int8_t)(x * stretch), (int8_t)(z * stretch)};
    return true;
}

static inline void claim_column(street_cell *cell, cell_notes *notes, const claimant *by,
                                const ribbon_column *column)
{
    const street_section *section = by->section;
    way_side side = ribbon_side(column);
    float away = fabsf(column->across);
    if (by->kind == LINE_DRIVEN) {
        if (note_neighbour(&cell->road, by, away - section->width / 2, column)) {
            notes->is_walled = by->beside->is_walled[side];
            notes->houses = MAX(notes->houses, by->houses);
        }
    } else if (section->has_frontage && note_neighbour(&notes->walk, by, away, column)) {
        notes->houses = MAX(notes->houses, by->houses);
    }
    cell->is_touched = true;
    if ((by->way->ends_square[0] && column->along < 2) ||
        (by->way->ends_square[1] && column->along > course_length(by->way->line) - 2))
        cell->is_open = true;

    street_part part = paving_part(section, column->across);
    if (part == PART_NONE)
        return;
    coat laid = part == PART_CARRIAGEWAY ? by->middle : COAT_PAVEMENT;
    float merit = (column->beyond > 0 ? 0 : BODY_MERIT) + by->merit - MIN(away, RANK_MERIT / 2 - 1);
    if (laid == COAT_CARRIAGEWAY && cell->coat == laid && cell->way != by->number &&
        MIN(merit, notes->merit) > STREET_MERIT)
        cell->is_shared = true;
    if (laid == COAT_NONE || !beats(cell, notes->merit, laid, merit, column->level))
        return;
    cell->coat = (uint8_t)laid;
    cell->way = by->number;
    cell->level = column->level;
    notes->merit = merit;
    notes->within = (uint8_t)by->kind;
    notes->is_implied =
        laid == COAT_PAVEMENT && section->kind == WAY_ROAD && by->way->rural.pavement[side] == 0;
}

static bool is_cut_off(const street *way, const ribbon_column *column)
{
    if (column->beyond == 0)
        return false;
    return way->ends_square[column->along > 0] || way->section.kind == WAY_PLATFORM ||
           (way->section.kind == WAY_RUNWAY && column->beyond > VERGE_BLOCKS);
}

static void claim_line(strip *rows, street *way)
{
    float paved_reach = section_widest_reach(&way->section);
    float reach = paved_reach + (street_is_driven(way) ? VERGE_BLOCKS : PATH_VERGE_BLOCKS);
    reach = way->section.has_frontage ? MAX(reach, VERGE_BLOCKS + 1) : reach;
    if (!boxes_overlap(box_grown(way->mapped->box, (int)reach + WIDEST_BEND), rows->area))
        return;
    ribbon_sweep(&rows->band, way->line, reach, rows->area);
    ribbon_column *columns = rows->band.columns;
    size_t count = rows->band.count, kept = 0;
    claimant by = claimant_at(rows->sheet, way, 0);
    for (size_t i = 0; i < count; i++) {
        const ribbon_column column = columns[i];
        size_t index = strip_index(rows, column.at);
        if ((rows->footprints[index] && fabsf(column.across) > paved_reach) || is_cut_off(way, &column))
            continue;
        if (column.station != by.station)
            by = claimant_at(rows->sheet, way, column.station);
        claim_column(&rows->cells[index], &rows->notes[index], &by, &column);
        columns[kept++] = column;
    }
    strip_note_pulls(rows, way, columns, kept);
    street_note_marked(rows->sheet, way, columns, kept);
}

static void claim_area(strip *rows, const street *way)
{
    way_kind kind = way->section.kind;
    coat laid = kind == WAY_PLATFORM                    ? COAT_PLATFORM
                : kind == WAY_PATH || kind == WAY_STEPS ? COAT_SQUARE
                                                        : COAT_YARD;
    g_autoptr(GArray) spans =
        outline_spans(way->mapped->parts, way->mapped->part_count, grid_over(rows->area, 1));
    for (guint n = 0; n < spans->len; n++) {
        span row = g_array_index(spans, span, n);
        for (int i = row.z * CANVAS_SIDE + row.from_x; i <= row.z * CANVAS_SIDE + row.to_x; i++) {
            street_cell *cell = &rows->cells[i];
            if (laid <= cell->coat)
                continue;
            cell->coat = (uint8_t)laid;
            cell->way = canvas_number(rows->sheet, way);
            cell->is_touched = true;
            rows->notes[i].merit = 0;
            rows->notes[i].within = LINE_NONE;
        }
    }
}

void strip_claim(strip *rows)
{
    const network *ways = rows->sheet->ways;
    for (street *way = ways->streets; way < ways->streets + ways->count; way++) {
        if (way->line)
            claim_line(rows, way);
        else if (way->mapped->shape == SHAPE_AREA && way->has_section && way->section.kind != WAY_NONE &&
                 way->section.is_ground && !section_has_rails(&way->section) &&
                 boxes_overlap(way->mapped->box, rows->area))
            claim_area(rows, way);
    }
}

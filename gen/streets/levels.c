/* One surface from all ways. Each pulls the cells near it to its own level, harder the nearer they are: so
 * junctions have no step, paths arrive at the level of the road, and the land slopes to meet them all. */
#include "gen/streets/strip.h"

/* How much harder a road pulls on its pavements than on the land. */
#define PAVEMENT_PULL 20.0F

typedef struct {
    uint32_t cell;
    float level, weight;
    float yielding; /* of a path: how strongly the roads there pull on its own level */
} pull;

/* The land's own is 1. `outside` is negative within the way. */
static float pull_of(float outside, float reach)
{
    float share = MAX(outside, 0) / reach, root = MAX(1 - share, 0) / (share + 0.03F) * (1 - MIN(outside, 0));
    return root * root;
}

static void add_to(level_mean *mean, float level, float weight)
{
    mean->sum += level * weight;
    mean->weight += weight;
}

static float pulled(float level, level_mean mean, float strength)
{
    return (level + mean.sum * strength) / (1 + mean.weight * strength);
}

void strip_note_pulls(strip *rows, const street *way, const ribbon_column *columns, size_t count)
{
    line_kind kind = line_kind_of(way);
    float verge = kind == LINE_DRIVEN ? VERGE_BLOCKS : PATH_VERGE_BLOCKS;
    float reach = section_widest_reach(&way->section) + verge;
    float yielding = way->section.role == ROLE_SIDEWALK ? PAVEMENT_PULL : 1;
    pull *first = (void *)buffer_reserve(&rows->pulls[kind], (count + 1) * sizeof(pull)), *next = first;
    for (size_t i = 0; i < count; i++) {
        const ribbon_column *column = &columns[i];
        if (fabsf(column->across) >= reach)
            continue;
        way_side side = ribbon_side(column);
        const roadside *beside = &way->sides[column->station];
        float outside = fabsf(column->across) - section_reach(street_section_at(way, column->station), side);
        if (beside->is_lifted && outside > 0 && beside->is_walled[side])
            continue;
        *next++ = (pull){(uint32_t)strip_index(rows, column->at), column->level,
                         pull_of(column->beyond > 0 ? MAX(outside, 0.2F) : outside, verge),
                         beside->is_lifted ? 0 : yielding};
    }
    rows->pulls[kind].size += (size_t)(next - first) * sizeof(pull);
}

static void apply_pulls(strip *rows, line_kind kind)
{
    const pull *pulls = (const void *)rows->pulls[kind].data;
    for (size_t i = 0, count = rows->pulls[kind].size / sizeof(pull); i < count; i++) {
        pull one = pulls[i];
        cell_notes *notes = &rows->notes[one.cell];
        if (notes->within == kind) {
            float kinship = STACKED_BLOCKS - fabsf(one.level - rows->cells[one.cell].level);
            one.weight *= CLAMP(kinship, 0, 1);
        }
        if (kind == LINE_DRIVEN)
            add_to(&notes->roads, one.level, one.weight);
        else
            add_to(&notes->paths, pulled(one.level, notes->roads, one.yielding), one.weight);
    }
    rows->pulls[kind].size = 0;
}

/* Where the land has been reshaped, as for a quay, that is what paving lies on. */
static float land_level(const canvas *sheet, column_pos at)
{
    ground_sample ground = survey_ground(sheet->tile->around, at);
    const plan_column *column =
        box_contains(box_grown(sheet->tile->area, -1), at) ? draft_column(sheet->tile, at) : NULL;
    if (column && column->use != USE_BUILDING && !is_wet(column) &&
        fabsf(ground.level - column->ground_y) > 0.51F)
        return column->ground_y;
    return ground_is_water(ground) ? roundf(ground.level) + 1 : ground.level;
}

static float level_of(const canvas *sheet, column_pos at, const street_cell *cell, const cell_notes *notes)
{
    if (notes->within != LINE_NONE || cell->coat == COAT_CARRIAGEWAY) {
        level_mean own = notes->within == LINE_PATH ? notes->paths : notes->roads;
        if (own.weight > 0)
            return own.sum / own.weight;
    }
    float strength = cell->coat == COAT_PAVEMENT                   ? PAVEMENT_PULL
                     : cell->coat == COAT_NONE && notes->is_walled ? 0
                                                                   : 1;
    return pulled(pulled(land_level(sheet, at), notes->roads, strength), notes->paths, 1);
}

void strip_level(strip *rows)
{
    apply_pulls(rows, LINE_DRIVEN);
    apply_pulls(rows, LINE_PATH);
    size_t i = 0;
    for (column_pos at = rows->area.min; at.z <= rows->area.max.z; at.z++) {
        for (at.x = rows->area.min.x; at.x <= rows->area.max.x; at.x++, i++) {
            street_cell *cell = &rows->cells[i];
            if (cell->is_touched && (cell->coat != COAT_NONE || box_contains(rows->sheet->tile->area, at)))
                cell->level = level_of(rows->sheet, at, cell, &rows->notes[i]);
        }
    }
}

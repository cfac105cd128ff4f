/* The beds and banks of mapped ponds and creeks, and what grows there. */
#include "gen/field/noise.h"
#include "gen/grounds/steps.h"
#include "gen/layers/water_kind.h"

enum {
    BANK_WIDTH = 3,
    DEEPEST_CUT = 2,   /* a higher bank is a gorge, and stays */
    LARGEST_POND = 96, /* larger water keeps the depths that the layers give it */
    SHALLOWS = 6,      /* from the shore */
    SEED_REEDS = 801,
    SEED_LILIES,
    SEED_STONES,
};

typedef enum { BANK_NONE, BANK_CREEK, BANK_LAKE, BANK_POND, BANK_KINDS } bank_kind;

typedef struct {
    block_choices bed, rocks;
    block_state reed, weed, lily;
    float rock_percent, reed_percent, lily_percent;
} bank_look;

const style_table bank_table = {
    "bank",
    (const style_field[]){
        {"bed", STYLE_BLOCKS, .offset = offsetof(bank_look, bed)},
        {"rock", STYLE_BLOCKS, .offset = offsetof(bank_look, rocks)},
        {"reed", STYLE_BLOCK, .offset = offsetof(bank_look, reed)},
        {"weed", STYLE_BLOCK, .offset = offsetof(bank_look, weed)},
        {"lily", STYLE_BLOCK, .offset = offsetof(bank_look, lily)},
        {"rocks", STYLE_NUMBER, offsetof(bank_look, rock_percent), .max = 100},
        {"reeds", STYLE_NUMBER, offsetof(bank_look, reed_percent), .max = 100},
        {"lilies", STYLE_NUMBER, offsetof(bank_look, lily_percent), .max = 100},
        {0},
    },
};

/* NULL where there is none. */
static uint8_t *mark_waters(const draft *tile, grid cells)
{
    const geo *frame = tile->inputs->frame;
    feature_list found =
        survey_features(tile->around, box_grown(grid_area(cells), water_line_reach(frame)), THEME_WATER);
    uint8_t *marks = NULL;
    for (feature_shape shape = SHAPE_LINE; shape <= SHAPE_AREA; shape++) {
        for (const feature *next = found.items; next < found.items + found.count; next++) {
            water_kind kind =
                next->shape == shape ? water_kind_of(tile->inputs->sheet, next) : (water_kind){0};
            if (!water_is_open(kind) || (shape == SHAPE_LINE && kind.form != WATER_RIVER))
                continue;
            bool is_small = MAX(box_width(next->whole_box), box_depth(next->whole_box)) <= LARGEST_POND;
            marks = marks ? marks : g_malloc0(field_count(cells.size));
            marks_draw(marks, cells, next, water_radius(kind, frame),
                       kind.form == WATER_RIVER ? BANK_CREEK
                       : is_small               ? BANK_POND
                                                : BANK_LAKE);
        }
    }
    return marks;
}

/* The highest and the lowest that the ground beside water should be. */
typedef struct {
    int16_t most_y, least_y;
} bank_limits;

static void limit_around(grounds *work, column_pos water, bank_kind kind, bank_limits *limits)
{
    draft *tile = work->tile;
    ground_sample ground = survey_ground(tile->around, water);
    int water_y = (int)floorf(ground.level + 0.5F);
    column_box near = box_intersection(box_grown((column_box){water, water}, BANK_WIDTH), tile->area);
    for (column_pos at = near.min; ground_is_water(ground) && at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            int squared = (at.x - water.x) * (at.x - water.x) + (at.z - water.z) * (at.z - water.z);
            size_t i = draft_index(tile, at);
            if (squared > BANK_WIDTH * BANK_WIDTH + 1)
                continue;
            work->waters[i] = work->waters[i] ? work->waters[i] : (uint8_t)kind;
            limits[i].most_y = (int16_t)MIN(limits[i].most_y, water_y + (squared > 2) + (squared > 8));
            /* Where the water steps down, its fall reaches a block further. */
            limits[i].least_y = (int16_t)(squared <= 5 ? MAX(limits[i].least_y, water_y) : limits[i].least_y);
        }
    }
}

/* The ground over a culvert is its roof. */
static uint8_t *mark_culverts(const draft *tile)
{
    uint8_t *marks = g_malloc0(TILE_COLUMNS);
    feature_list found = survey_features(tile->around, box_grown(tile->area, BANK_WIDTH), THEME_WATER);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        if (next->shape == SHAPE_LINE && water_kind_of(tile->inputs->sheet, next).is_covered)
            marks_draw(marks, tile->ground->cells, next, 2, 1);
    }
    return marks;
}

static void smooth_banks(grounds *work, const uint8_t *marks, grid cells)
{
    draft *tile = work->tile;
    g_autofree bank_limits *limits = g_new(bank_limits, TILE_COLUMNS);
    for (size_t i = 0; i < TILE_COLUMNS; i++)
        limits[i] = (bank_limits){INT16_MAX, INT16_MIN};
    size_t row = (size_t)cells.size.width;
    for (size_t i = row; i < field_count(cells.size) - row; i++) {
        if (!marks[i])
            continue;
        column_pos at = grid_column(cells, i);
        if (box_contains(tile->area, at))
            work->waters[draft_index(tile, at)] = marks[i];
        if (!marks[i - 1] || !marks[i + 1] || !marks[i - row] || !marks[i + row])
            limit_around(work, at, marks[i], limits);
    }
    g_autofree uint8_t *is_culvert = mark_culverts(tile);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        plan_column *column = &tile->ground->columns[i];
        int y = MAX(limits[i].most_y, limits[i].least_y);
        if (y < column->ground_y && column->ground_y - y <= DEEPEST_CUT && is_planned(i) && is_lawn(column) &&
            !tile->under_model[i] && !is_pier(tile, i) && !is_culvert[i])
            level_column(column, MAX(y, lowest_dry_y(column)));
    }
}

static void shelve_ponds(grounds *work, const uint8_t *marks, grid cells)
{
    g_autofree uint8_t *is_pond = g_malloc(field_count(cells.size));
    for (size_t i = 0; i < field_count(cells.size); i++)
        is_pond[i] = marks[i] == BANK_POND;
    g_autofree float *to_shore = field_distance(is_pond, 0, cells.size, SHALLOWS);
    for (size_t i = 0; i < field_count(cells.size); i++) {
        plan_column *column = is_pond[i] ? ground_at(work->tile, grid_column(cells, i)) : NULL;
        if (column && column->cover == COVER_WATER && is_wet(column) && column->use == USE_FREE)
            column->ground_y =
                (int16_t)MIN(column->ground_y, column->water_y - 1 - (int)(to_shore[i] / 2.6F));
    }
}

void banks_shape(grounds *work)
{
    grid cells = grid_over(box_grown(work->tile->area, BANK_WIDTH + 1), 1);
    g_autofree uint8_t *marks = mark_waters(work->tile, cells);
    if (!marks)
        return;
    work->waters = g_malloc0(TILE_COLUMNS);
    smooth_banks(work, marks, cells);
    if (memchr(marks, BANK_POND, field_count(cells.size)))
        shelve_ponds(work, marks, cells);
}

/* In clumps, which together take about this share. */
static bool is_in_clump(uint64_t seed, column_pos at, float percent)
{
    return is_lucky(hash_xz(seed, at.x, at.z),
                    2.5F * percent * smooth_step(0.3F + 2.5F * noise_at(seed, at.x, at.z, 3)));
}

static void plant_bank(draft *tile, column_pos at, plan_column *column, const bank_look *look)
{
    bool is_by_water = false, is_level = false;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        const plan_column *beside = draft_column(tile, column_towards(at, side, 1));
        is_by_water |= is_wet(beside);
        is_level |= is_wet(beside) && beside->water_y == column->ground_y && beside->use == USE_FREE &&
                    !beside->bridge;
    }
    uint64_t seed = hash_xz(SEED_STONES, at.x, at.z);
    if (is_by_water && is_lucky(seed, look->rock_percent) && look->rocks.count > 0) {
        column->cap = block_chosen(&look->rocks, seed);
        column->top = block_is(column->cap, BLOCK_IS_CUBE) ? BLOCK_DIRT : column->top;
    } else if (is_level && column->top == BLOCK_GRASS_BLOCK &&
               is_in_clump(SEED_REEDS, at, look->reed_percent)) {
        column->use = USE_KEPT_CLEAR;
        sketch_column(tile->before_buildings, at, column->ground_y + 1, column->ground_y + 1 + (seed % 3 > 0),
                      look->reed, OVER_AIR);
    }
}

static void plant_water(draft *tile, column_pos at, plan_column *column, const bank_look *look)
{
    int depth = column->water_y - column->ground_y;
    int patch = (int)((0.5F + 0.6F * noise_at(SEED_STONES, at.x, at.z, 2)) * (float)look->bed.count);
    if (look->bed.count > 0)
        column->top = look->bed.items[CLAMP(patch, 0, look->bed.count - 1)];
    if (column->bridge || depth > 3)
        return;
    if (is_in_clump(SEED_LILIES, at, look->lily_percent))
        sketch_column(tile->before_buildings, at, column->water_y + 1, column->water_y + 1, look->lily,
                      OVER_AIR);
    else if (depth > 1 && is_in_clump(SEED_REEDS, at, look->reed_percent / 2))
        column->cap = look->weed;
}

void banks_plant(grounds *work)
{
    static const char *const names[BANK_KINDS] = {"", "creek", "lake", "pond"};
    draft *tile = work->tile;
    if (!work->waters)
        return;
    bank_look looks[BANK_KINDS] = {0};
    for (bank_kind kind = BANK_CREEK; kind < BANK_KINDS; kind++)
        style_apply(tile->inputs->sheet, &bank_table, (tag_list){0}, TAGS({"@water", names[kind]}),
                    &looks[kind]);
    g_autofree uint8_t *is_green = g_malloc(TILE_COLUMNS);
    for (size_t i = 0; i < TILE_COLUMNS; i++)
        is_green[i] = is_lawn(&tile->ground->columns[i]);
    g_autofree float *to_green = field_distance(is_green, 1, tile->ground->cells.size, SHALLOWS + 1);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        column_pos at = work->waters[i] ? grid_column(tile->ground->cells, i) : tile->area.min;
        plan_column *column = ground_at(tile, at);
        if (!column || column->use != USE_FREE || is_pier(tile, i))
            continue;
        if (is_vacant(column) && (is_green[i] || column->cover != COVER_URBAN))
            plant_bank(tile, at, column, &looks[work->waters[i]]);
        else if (column->cover == COVER_WATER && is_wet(column) &&
                 (to_green[i] <= SHALLOWS || work->waters[i] == BANK_POND))
            plant_water(tile, at, column, &looks[work->waters[i]]);
    }
}

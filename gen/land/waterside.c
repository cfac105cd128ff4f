/* The edges of water: quays, beaches and rocks; the linings of pools; weirs and culverts. */
#include "gen/land/steps.h"
#include "gen/layers/water_kind.h"

#define HIGHEST_BEACH_M 1.3F
#define STEEPEST_BEACH 0.22F
#define ROCKS_BLOCKS 4

static void face_with(plan_column *column, block_state top, block_state side, int down_to_y)
{
    column->top = top;
    column->soil = side;
    column->soil_depth = (uint16_t)MAX(column->soil_depth, column->ground_y - down_to_y);
    column->use = USE_KEPT_CLEAR;
}

/* The lowest bed beside a column; above its ground where there is no water. */
static int bed_beside(const draft *tile, size_t i)
{
    int lowest = INT16_MAX;
    for (size_t n = 0; n < G_N_ELEMENTS(column_steps); n++) {
        const plan_column *beside = &tile->ground->columns[i + column_steps[n]];
        lowest = is_wet(beside) ? MIN(lowest, beside->ground_y) : lowest;
    }
    return lowest;
}

static void lay_shores(draft *tile)
{
    g_autofree uint8_t *is_sea = g_malloc(TILE_COLUMNS);
    bool has_water = false;
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        is_sea[i] = layer_cover(tile, i) == COVER_SEA;
        has_water |= landcover_is_water(layer_cover(tile, i));
    }
    if (!has_water)
        return;
    g_autofree float *to_sea = field_distance(is_sea, 1, tile->ground->cells.size, TILE_APRON);
    land_look quay = land_look_of(tile, (tag_list){0}, TAGS({"@ground", "quay"})),
              beach = land_look_of(tile, (tag_list){0}, TAGS({"@ground", "beach"})),
              rocks = land_look_of(tile, (tag_list){0}, TAGS({"@ground", "rocks"}));
    float sea_m = (float)(tile->inputs->config->world.outer_sea);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        plan_column *column = &tile->ground->columns[i];
        landcover seen = layer_cover(tile, i);
        if ((seen != COVER_URBAN && seen != COVER_SUBURB && seen != COVER_UNKNOWN) || !is_planned(i) ||
            is_pier(tile, i) || column->cover == COVER_SAND || column->cover == COVER_WETLAND ||
            column->cover == COVER_ROCK)
            continue;
        int bed_y = seen == COVER_URBAN ? bed_beside(tile, i) : INT16_MAX;
        if (bed_y < column->ground_y && quay.top.count > 0) {
            face_with(column, quay.top.items[0], quay.side, bed_y);
        } else if (seen != COVER_URBAN && to_sea[i] < TILE_APRON) {
            site here = site_at(tile->land, i);
            if (here.slope > STEEPEST_BEACH + 0.1F * here.patches &&
                to_sea[i] < ROCKS_BLOCKS + 2 * here.grain)
                land_look_apply(tile, &rocks, i);
            else if (here.elevation_m < sea_m + HIGHEST_BEACH_M + 0.3F * here.grain)
                land_look_apply(tile, &beach, i);
        }
    }
}

static void line_pool(draft *tile, size_t i, block_state lining)
{
    plan_column *column = &tile->ground->columns[i];
    column->top = column->soil = lining;
    for (size_t n = 0; n < G_N_ELEMENTS(column_steps); n++) {
        if (!landcover_is_water(layer_cover(tile, i + column_steps[n])))
            face_with(column + column_steps[n], lining, lining, column->ground_y);
    }
}

static void claim_water(draft *tile, const feature *water, water_kind kind, uint8_t *marks)
{
    column_box near =
        grid_cells_of(tile->ground->cells, box_grown(water->box, water_line_reach(tile->inputs->frame)));
    marks_draw(marks, tile->ground->cells, water, water_radius(kind, tile->inputs->frame), 1);
    const char *name = tag_value(water->tags, "name");
    uint16_t owner = draft_owner(tile, water->id, name);
    for (int z = near.min.z; z <= near.max.z; z++) {
        for (size_t i = (size_t)z * TILE_SIDE + near.min.x;
             i <= (size_t)z * TILE_SIDE + near.max.x && near.min.x <= near.max.x; i++) {
            plan_column *column = &tile->ground->columns[i];
            if (marks[i] && landcover_is_water(column->cover) && (name || column->cover == COVER_WATER))
                column->owner = owner;
            if (marks[i] && column->cover == COVER_WATER && kind.form == WATER_POOL &&
                kind.lining != BLOCK_AIR)
                line_pool(tile, i, kind.lining);
            marks[i] = 0;
        }
    }
}

/* The sill lies a block under the surface, and the water goes over it. */
static void build_weir(draft *tile, const feature *weir, water_kind kind)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column_pos));
    line_columns(columns, weir->parts, tile->area);
    for (guint n = 0; n < columns->len; n++) {
        plan_column *column = draft_column(tile, g_array_index(columns, column_pos, n));
        int bed_y = column->ground_y;
        if (column->water_y <= bed_y)
            continue;
        column->ground_y = (int16_t)(column->water_y - 1);
        face_with(column, kind.lining, kind.lining, bed_y);
    }
}

void waterside_lay(draft *tile)
{
    lay_shores(tile);
    feature_list found = survey_features(
        tile->around, box_grown(tile->area, water_line_reach(tile->inputs->frame)), THEME_WATER | THEME_LAND);
    g_autofree uint8_t *marks = g_malloc0(TILE_COLUMNS);
    /* Lines first, so that a lake keeps its name where a river runs through it. */
    for (feature_shape shape = SHAPE_LINE; shape <= SHAPE_AREA; shape++) {
        for (const feature *next = found.items; next < found.items + found.count; next++) {
            water_kind kind =
                next->shape == shape ? water_kind_of(tile->inputs->sheet, next) : (water_kind){0};
            if (kind.form == WATER_WEIR)
                build_weir(tile, next, kind);
            else if (kind.form >= WATER_LAKE && kind.form <= WATER_POOL && !kind.is_covered)
                claim_water(tile, next, kind, marks);
        }
    }
}

static void dig_culvert(draft *tile, const feature *culvert)
{
    const polyline *line = culvert->parts;
    ground_sample inlet = survey_ground(tile->around, column_of_point(line->points[0]));
    ground_sample outlet = survey_ground(tile->around, column_of_point(line->points[line->count - 1]));
    if (!ground_is_water(inlet) || !ground_is_water(outlet))
        return;
    int high_y = (int)floorf(fmaxf(inlet.level, outlet.level) + 0.5F),
        low_y = (int)floorf(fminf(inlet.level, outlet.level) + 0.5F);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column_pos));
    line_columns(columns, line, box_grown(tile->area, -2));
    for (guint n = 0; n < columns->len; n++) {
        column_pos at = g_array_index(columns, column_pos, n);
        const plan_column *column = draft_column(tile, at);
        if (is_wet(column) || column->bore)
            continue;
        /* Full of water and sealed, so it stays below all open air beside it. */
        int top_y = MIN(high_y, column->ground_y - 1);
        for (size_t side = 0; side < 4; side++)
            top_y = MIN(top_y, MAX(column[column_steps[side]].ground_y, column[column_steps[side]].water_y));
        sketch_column(tile->before_buildings, at, MIN(low_y, top_y), top_y, BLOCK_WATER, OVER_FILLED);
    }
}

void culverts_dig(draft *tile)
{
    enum { LONGEST_CULVERT = 128 };
    feature_list found = survey_features(tile->around, tile->area, THEME_WATER);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        if (next->shape != SHAPE_LINE || MAX(box_width(next->box), box_depth(next->box)) > LONGEST_CULVERT)
            continue;
        water_kind kind = water_kind_of(tile->inputs->sheet, next);
        if (kind.form == WATER_RIVER && kind.is_covered)
            dig_culvert(tile, next);
    }
}

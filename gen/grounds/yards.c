#include "gen/buildings/measures.h"
#include "gen/grounds/yard.h"
#include "gen/osm/standing.h"

enum { LARGEST_HOUSE_M2 = 420, LONGEST_HOUSE = 56, TALLEST_HOUSE_M = 13 };

/* Spares the settling of buildings beyond the tile that cannot be houses. */
static bool may_be_house(const city_inputs *inputs, const feature *mapped)
{
    static const char *const houses[] = {"house", "detached", "villa", "bungalow", "terrace", "farm", NULL};
    if (!building_stands(mapped->tags) || MAX(box_width(mapped->box), box_depth(mapped->box)) > LONGEST_HOUSE)
        return false;
    return tag_is_among(mapped->tags, "building", houses) ||
           (tagged_height_m(mapped->tags) <= TALLEST_HOUSE_M &&
            outline_area(mapped->parts, mapped->part_count) <=
                LARGEST_HOUSE_M2 * pow(geo_blocks(inputs->frame, 1), 2));
}

static void clear_yard(void *own)
{
    g_clear_pointer(&((yard *)own)->walk, g_array_unref);
}

static former_column *remember_ground(const draft *tile)
{
    former_column *former = g_new(former_column, TILE_COLUMNS);
    for (size_t i = 0; i < TILE_COLUMNS; i++) {
        const plan_column *column = &tile->ground->columns[i];
        former[i] = (former_column){column->water_y, column->use, column->cap != BLOCK_AIR};
    }
    return former;
}

/* Where all is paved up to the walls, a house has no yard. */
static bool has_open_ground(const draft *tile, const building *house)
{
    column_box near = box_grown(house->box, 2);
    if (!box_contains(tile->area, near.min) || !box_contains(tile->area, near.max))
        return true;
    for (column_pos at = near.min; at.z <= near.max.z; at.z++) {
        for (at.x = near.min.x; at.x <= near.max.x; at.x++) {
            if (draft_column(tile, at)->use == USE_FREE)
                return true;
        }
    }
    return false;
}

static void lay_all(neighbourhood *around, const GPtrArray *small)
{
    EACH_IN(yard, own, around->yards)
    walk_lay(around, own);
    EACH_IN(const yard, own, around->yards)
    drive_lay(around, own);
    EACH_IN(const fixture, piece, around->fixtures)
    {
        column_box box = fixture_box(*piece);
        bool fits = true;
        for (int n = 0; piece->kind == FIXTURE_CAR && n < box_width(box) * box_depth(box); n++) {
            column_pos at = {box.min.x + n % box_width(box), box.min.z + n / box_width(box)};
            fits &= former_at(around, at) && around->is_drive[draft_index(around->work->tile, at)];
        }
        if (fits)
            fixture_put(around->work, *piece);
    }
    plots_lay(around, small);
}

void yards_lay(grounds *work, buildings *settled)
{
    draft *tile = work->tile;
    building_plan *near = buildings_near(settled, tile, box_grown(tile->area, YARD_REACH), may_be_house);
    g_autoptr(GArray) yards = g_array_new(FALSE, FALSE, sizeof(yard));
    g_autoptr(GPtrArray) small = g_ptr_array_new();
    g_array_set_clear_func(yards, clear_yard);
    g_autofree column_box *reaches = g_new(column_box, building_plan_count(near));
    column_box reach = NOWHERE;
    for (size_t i = 0; i < building_plan_count(near); i++) {
        const building *house = building_plan_at(near, i);
        if (is_home(house) || is_outbuilding(house))
            g_ptr_array_add(small, (void *)house);
        if ((!is_home(house) && house->purpose != PURPOSE_GARAGE) || !has_open_ground(tile, house))
            continue;
        g_auto(footprint) shape = footprint_trace(house->rings, house->ring_count);
        g_array_append_vals(yards, &(yard){household_of(tile->inputs, house), shape.frame, NULL}, 1);
        reaches[yards->len - 1] = box_grown(house->box, YARD_REACH);
        reach = box_union(reach, reaches[yards->len - 1]);
    }
    if (yards->len > 0) {
        g_auto(chart) map = chart_draw(tile, grid_over(reach, 1), reaches, yards->len);
        for (size_t i = 0; i < building_plan_count(near); i++) {
            if (building_plan_at(near, i)->id.type == OSM_NONE)
                building_mark(map.kinds, map.cells, building_plan_at(near, i), CHART_BUILDING);
        }
        g_autoptr(GArray) fixtures = g_array_new(FALSE, FALSE, sizeof(fixture));
        g_autofree former_column *former = remember_ground(tile);
        g_autofree uint8_t *is_drive = g_malloc0(TILE_COLUMNS);
        lay_all(&(neighbourhood){work, map, yards, fixtures, former, is_drive}, small);
    }
    building_plan_free(near);
}

#include "gen/buildings/buildings.h"

#include "gen/buildings/modelled.h"

/* Beyond the grid, so that most questions about the buildings on it are answered by one query. */
enum { SEARCH_MARGIN = 64 };

struct buildings {
    cache *houses, *districts;
};

typedef struct {
    column_box box; /* at hand, since each chunk looks at all of them */
    const building *house;
    cache_entry *entry;
} held_building;

struct building_plan {
    GArray *held; /* in the order of painting */
    building_detail detail;
    size_t size;
};

buildings *buildings_new(size_t memory_budget)
{
    buildings *settled = g_new(buildings, 1);
    *settled = (buildings){cache_new(memory_budget - memory_budget / 16, (GDestroyNotify)building_free),
                           district_cache_new(memory_budget / 16)};
    return settled;
}

void buildings_free(buildings *settled)
{
    cache_free(settled->houses);
    cache_free(settled->districts);
    g_free(settled);
}

void buildings_forget(buildings *settled)
{
    cache_forget_all(settled->houses);
}

typedef struct {
    const building_context *context;
    const feature *leader;
    const model_piece *piece; /* in place of the leader */
} request;

typedef struct {
    buildings *settled;
    building_context context;
    draft *tile;
    GHashTable *seen;
    building_plan *standing;
    column_box area;
    bool is_claiming;
} gathering;

static void *make_building(void *context, size_t *size, error *err)
{
    const request *wanted = context;
    building *house = wanted->piece ? model_piece_settle(wanted->context, wanted->piece)
                                    : building_settle(wanted->context, wanted->leader, NULL);
    *size = building_size(house);
    if (!survey_check(wanted->context->around, err))
        g_clear_pointer(&house, building_free);
    return house;
}

static uint16_t name_owner(draft *tile, const building *house)
{
    const char *name = tag_value(house->tags, "name"), *street = tag_value(house->tags, "addr:street");
    const char *number = tag_value(house->tags, "addr:housenumber");
    name = name ? name : tag_value(house->tags, "addr:housename");
    g_autofree char *address = !name && number && street ? g_strconcat(number, " ", street, NULL) : NULL;
    return draft_owner(tile, house->id, name ? name : address);
}

/* Models go by the name of the building that they replace, a little beyond its outline too. */
static void bequeath_name(draft *tile, const building *house)
{
    const double reach = 3;
    uint16_t owner = name_owner(tile, house);
    column_box box = box_intersection(box_grown(house->box, (int)reach), tile->area);
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            plan_column *column = draft_column(tile, at);
            map_point centre = column_centre(at);
            if (!tile->under_model[column - tile->ground->columns])
                continue;
            if (outline_contains(house->rings, house->ring_count, centre)) {
                column->owner = owner;
                column->use = USE_BUILDING;
            } else if (column->use != USE_BUILDING &&
                       point_distance(centre, outline_nearest(house->rings, house->ring_count, centre)) <
                           reach) {
                column->owner = owner;
            }
        }
    }
}

static void take(gathering *work, uint64_t key, request wanted)
{
    error err;
    if (!g_hash_table_add(work->seen, GSIZE_TO_POINTER(key)) || !survey_check(work->tile->around, &err))
        return;
    key += survey_design_stamp(work->tile->around, wanted.piece ? wanted.piece->box : wanted.leader->box);
    g_autoptr(cache_entry) held = cache_get(work->settled->houses, key, make_building, &wanted, &err);
    if (!held) {
        survey_fail(work->tile->around, &err);
        return;
    }
    const building *house = cache_value(held);
    if (house->is_replaced && work->is_claiming)
        bequeath_name(work->tile, house);
    if (house->volume_count > 0 && boxes_overlap(house->box, work->area)) {
        work->standing->size += building_size(house);
        g_array_append_vals(work->standing->held, &(held_building){house->box, house, g_steal_pointer(&held)},
                            1);
    }
}

/* A node stands for something round, and a roof's eaves or bulge reach out. */
static int overhang_of(const feature *mapped)
{
    enum { OF_OUTLINE = 8 };
    return mapped->shape == SHAPE_POINT ? BUILDING_OVERHANG : OF_OUTLINE;
}

static void take_mapped(gathering *work, const feature *mapped)
{
    const feature *leader = outline_leader(work->context.near, mapped);
    if (leader)
        take(work, feature_key(leader), (request){&work->context, .leader = leader});
}

static void take_piece(const model_piece *piece, void *context)
{
    gathering *work = context;
    take(work, piece->key, (request){&work->context, .piece = piece});
}

/* Where they overlap, the taller one is painted later and so stays whole. */
static int compare_buildings(const void *a, const void *b)
{
    const building *first = ((const held_building *)a)->house, *second = ((const held_building *)b)->house;
    bool is_first_open = first->purpose == PURPOSE_CANOPY, is_second_open = second->purpose == PURPOSE_CANOPY;
    if (is_first_open != is_second_open)
        return is_second_open - is_first_open;
    if (first->top_y != second->top_y)
        return first->top_y - second->top_y;
    return (osm_key(first->id) > osm_key(second->id)) - (osm_key(first->id) < osm_key(second->id));
}

/* Under a canopy, an overhang or a passage a street may run, but no tree grows. */
static void claim_columns(draft *tile, const building *house)
{
    uint16_t owner = name_owner(tile, house);
    column_box box = box_intersection(house->box, tile->area);
    for (int z = box.min.z; z <= box.max.z; z++) {
        plan_column *column = tile->ground->columns + draft_index(tile, (column_pos){box.min.x, z});
        const uint32_t *stack = building_row(house, (column_pos){box.min.x, z});
        for (int x = box.min.x; x <= box.max.x; x++, column++, stack++) {
            if (*stack == NO_STACK)
                continue;
            bool stands = building_stack(house, *stack).items->bottom_y == house->base_y;
            if (!stands && column->use == USE_BUILDING)
                continue;
            column->use = stands ? USE_BUILDING : MAX(column->use, USE_KEPT_CLEAR);
            column->cap = stands ? BLOCK_AIR : column->cap;
            blockers_mark(&tile->ground->roofed, (size_t)(column - tile->ground->columns), true);
            column->owner = owner;
        }
    }
}

static void release_building(void *held)
{
    cache_release(((held_building *)held)->entry);
}

static gathering gathering_begin(buildings *settled, draft *tile, column_box area, bool is_claiming)
{
    building_plan *standing = g_new(building_plan, 1);
    *standing = (building_plan){g_array_new(FALSE, FALSE, sizeof(held_building)),
                                tile->inputs->config->city.buildings, sizeof *standing};
    g_array_set_clear_func(standing->held, release_building);
    vicinity *near = vicinity_new(tile->around, box_grown(area, SEARCH_MARGIN));
    building_context context = {tile->inputs, tile->around, near,
                                district_census_new(settled->districts, near, tile->inputs->frame)};
    return (gathering){settled, context, tile, g_hash_table_new(NULL, NULL), standing, area, is_claiming};
}

static building_plan *gathering_end(gathering *work)
{
    g_hash_table_unref(work->seen);
    g_free(work->context.census);
    vicinity_free(work->context.near);
    g_array_sort(work->standing->held, compare_buildings);
    return work->standing;
}

building_plan *buildings_claim(buildings *settled, draft *tile)
{
    gathering work = gathering_begin(settled, tile, tile->area, true);
    if (work.standing->detail == BUILDINGS_OFF)
        return gathering_end(&work);
    static const theme themes[] = {THEME_BUILDING, THEME_LAND, THEME_POINT};
    for (size_t i = 0; i < G_N_ELEMENTS(themes); i++) {
        feature_walk found =
            vicinity_walk(work.context.near, box_grown(tile->area, BUILDING_OVERHANG), themes[i]);
        for (const feature *mapped; (mapped = feature_next(&found));) {
            if (boxes_overlap(box_grown(mapped->box, overhang_of(mapped)), tile->area))
                take_mapped(&work, mapped);
        }
    }
    model_pieces_visit(&work.context, box_grown(tile->area, 1), take_piece, &work);
    building_plan *standing = gathering_end(&work);
    for (size_t i = 0; i < building_plan_count(standing); i++)
        claim_columns(tile, building_plan_at(standing, i));
    return standing;
}

building_plan *buildings_near(buildings *settled, draft *tile, column_box area,
                              bool (*is_wanted)(const city_inputs *inputs, const feature *outline))
{
    gathering work = gathering_begin(settled, tile, area, false);
    feature_walk found = vicinity_walk(work.context.near, area, THEME_BUILDING);
    for (const feature *mapped; (mapped = feature_next(&found));) {
        if (is_wanted(tile->inputs, mapped))
            take_mapped(&work, mapped);
    }
    model_pieces_visit(&work.context, area, take_piece, &work);
    return gathering_end(&work);
}

void building_plan_free(building_plan *standing)
{
    if (!standing)
        return;
    g_array_unref(standing->held);
    g_free(standing);
}

size_t building_plan_size(const building_plan *standing)
{
    return standing ? standing->size : 0;
}

size_t building_plan_count(const building_plan *standing)
{
    return standing ? standing->held->len : 0;
}

const building *building_plan_at(const building_plan *standing, size_t index)
{
    return g_array_index(standing->held, held_building, index).house;
}

GPtrArray *building_plan_within(const building_plan *standing, column_box area)
{
    GPtrArray *found = g_ptr_array_sized_new(16);
    for (size_t i = 0; i < building_plan_count(standing); i++) {
        const held_building *held = &g_array_index(standing->held, held_building, i);
        if (boxes_overlap(held->box, area))
            g_ptr_array_add(found, (building *)held->house);
    }
    return found;
}

building_detail building_plan_detail(const building_plan *standing)
{
    return standing->detail;
}

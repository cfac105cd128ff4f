#include "gen/buildings/buildings.h"

#include "gen/buildings/modelled.h"

/* Beyond the grid, so that most questions about the buildings on it are answered by one query. */
enum { SEARCH_MARGIN = 48 };

struct buildings {
    cache *houses, *districts;
};

struct building_plan {
    GPtrArray *held; /* of cache_entry, in the order of painting */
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
    const building_context *context;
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
    if (!survey_check(wanted->context->finder->around, err))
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
        g_ptr_array_add(work->standing->held, g_steal_pointer(&held));
    }
}

static void gather(gathering *work, feature_list found)
{
    column_box reach = box_grown(work->area, BUILDING_OVERHANG);
    for (size_t i = 0; i < found.count; i++) {
        const feature *mapped = &found.items[i];
        const feature *leader =
            boxes_overlap(mapped->box, reach) ? outline_leader(work->context->finder, mapped) : NULL;
        if (leader)
            take(work, feature_key(leader), (request){work->context, .leader = leader});
    }
}

static void take_piece(const model_piece *piece, void *context)
{
    gathering *work = context;
    take(work, piece->key, (request){work->context, .piece = piece});
}

/* Where they overlap, the taller one is painted later and so stays whole. */
static int compare_buildings(const void *a, const void *b)
{
    const building *first = cache_value(*(cache_entry *const *)a),
                   *second = cache_value(*(cache_entry *const *)b);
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
        plan_column *column = draft_column(tile, (column_pos){box.min.x, z});
        for (int x = box.min.x; x <= box.max.x; x++, column++) {
            span_list spans = building_spans_at(house, (column_pos){x, z});
            bool stands = spans.count > 0 && spans.items[0].bottom_y == house->base_y;
            if (spans.count == 0 || (!stands && column->use == USE_BUILDING))
                continue;
            column->use = stands ? USE_BUILDING : MAX(column->use, USE_KEPT_CLEAR);
            column->cap = stands ? BLOCK_AIR : column->cap;
            blockers_mark(&tile->ground->roofed, (size_t)(column - tile->ground->columns), true);
            column->owner = owner;
        }
    }
}

building_plan *buildings_claim(buildings *settled, draft *tile)
{
    building_plan *standing = g_new(building_plan, 1);
    *standing = (building_plan){g_ptr_array_new_with_free_func((GDestroyNotify)cache_release),
                                tile->inputs->config->city.buildings, sizeof *standing};
    if (standing->detail == BUILDINGS_OFF)
        return standing;

    outline_finder finder = outline_finder_of(tile->around, box_grown(tile->area, SEARCH_MARGIN));
    building_context context = {tile->inputs, &finder, settled->districts};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gathering work = {settled, &context, tile, seen, standing, tile->area, true};
    gather(&work, finder.features);
    gather(&work,
           survey_features(tile->around, box_grown(tile->area, BUILDING_OVERHANG), BARE_STRUCTURE_THEMES));
    model_pieces_visit(&context, box_grown(tile->area, 1), take_piece, &work);
    g_ptr_array_sort(standing->held, compare_buildings);
    for (size_t i = 0; i < building_plan_count(standing); i++)
        claim_columns(tile, building_plan_at(standing, i));
    return standing;
}

building_plan *buildings_near(buildings *settled, draft *tile, column_box area,
                              bool (*is_wanted)(const city_inputs *inputs, const feature *outline))
{
    building_plan *near = g_new0(building_plan, 1);
    near->held = g_ptr_array_new_with_free_func((GDestroyNotify)cache_release);
    outline_finder finder = outline_finder_of(tile->around, box_grown(area, SEARCH_MARGIN));
    building_context context = {tile->inputs, &finder, settled->districts};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gathering work = {settled, &context, tile, seen, near, area, false};
    for (const feature *next = finder.features.items; next < finder.features.items + finder.features.count;
         next++) {
        if (boxes_overlap(next->box, area) && is_wanted(tile->inputs, next))
            gather(&work, (feature_list){next, 1});
    }
    model_pieces_visit(&context, area, take_piece, &work);
    g_ptr_array_sort(near->held, compare_buildings);
    return near;
}

void building_plan_free(building_plan *standing)
{
    if (!standing)
        return;
    g_ptr_array_unref(standing->held);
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
    return cache_value(standing->held->pdata[index]);
}

building_detail building_plan_detail(const building_plan *standing)
{
    return standing->detail;
}

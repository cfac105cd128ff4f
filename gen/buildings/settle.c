#include "gen/buildings/settle.h"

#include "gen/buildings/parts.h"
#include "gen/buildings/siting.h"
#include "gen/buildings/walls/facade.h"
#include "gen/osm/corrections.h"

enum { ROUND_CORNERS = 12, ALLOCATION_OVERHEAD = 24 };

typedef struct {
    building house;
    GPtrArray *memory;
    size_t size;
} owned_building;

static void *keep(owned_building *owner, const void *memory, size_t size)
{
    g_ptr_array_add(owner->memory, (void *)memory);
    owner->size += size + ALLOCATION_OVERHEAD;
    return (void *)memory;
}

static void *keep_copy(owned_building *owner, const void *memory, size_t size)
{
    return keep(owner, g_memdup2(memory, size), size);
}

static tag_list keep_tags(owned_building *owner, tag_list tags)
{
    size_t size = tags.count * sizeof(tag);
    for (size_t i = 0; i < tags.count; i++)
        size += strlen(tags.items[i].key) + strlen(tags.items[i].value) + 2;
    tag *items = keep(owner, g_malloc(size + 1), size);
    char *text = (char *)(items + tags.count);
    for (size_t i = 0; i < tags.count; i++) {
        char *value = g_stpcpy(text, tags.items[i].key) + 1;
        items[i] = (tag){text, value};
        text = g_stpcpy(value, tags.items[i].value) + 1;
    }
    return (tag_list){items, tags.count};
}

static const polyline *keep_rings(owned_building *owner, const polyline *rings, size_t count)
{
    polyline *kept = keep_copy(owner, rings, count * sizeof *rings);
    for (size_t i = 0; i < count; i++)
        kept[i].points = keep_copy(owner, rings[i].points, rings[i].count * sizeof(map_point));
    return kept;
}

static void keep_volumes(owned_building *owner, const prism *solids)
{
    building *house = &owner->house;
    building_volume *volumes = keep(owner, g_new(building_volume, house->volume_count),
                                    house->volume_count * sizeof(building_volume));
    for (size_t i = 0; i < house->volume_count; i++) {
        const footprint *plan = &solids[i].plan;
        bool is_outline = plan->rings == house->rings;
        volumes[i] = solids[i].volume;
        volumes[i].tags = is_outline ? house->tags : keep_tags(owner, volumes[i].tags);
        volumes[i].rings = is_outline ? house->rings : keep_rings(owner, plan->rings, plan->ring_count);
        volumes[i].ring_count = plan->ring_count;
        volumes[i].edges = keep_copy(owner, plan->edges->data, plan->edges->len * sizeof(building_edge));
        volumes[i].edge_count = plan->edges->len;
        volumes[i].box = plan->box;
    }
    house->volumes = volumes;
}

static void keep_columns(owned_building *owner)
{
    const building *house = &owner->house;
    keep(owner, house->stacks, box_columns(house->box) * sizeof(uint32_t));
    keep(owner, house->first_spans, (house->stack_count + 1) * sizeof(uint32_t));
    keep(owner, house->spans, house->first_spans[house->stack_count] * sizeof(building_span));
    keep(owner, house->first_walls, (size_t)(box_depth(house->box) + 1) * sizeof(uint32_t));
    keep(owner, house->walls, house->wall_count * sizeof(building_wall));
    keep(owner, house->fittings, house->fitting_count * sizeof(building_fitting));
}

/* A node stands for something round, about the centre of its column. */
static const polyline *keep_circle(owned_building *owner, const feature *node, const geo *frame)
{
    bool is_thin = tag_is(node->tags, "man_made", "mast") || tag_is(node->tags, "tower:type", "lighting") ||
                   tag_is(node->tags, "tower:type", "communication");
    double usual_m = is_thin ? 1
                     : tag_is(node->tags, "man_made", "chimney") || tag_is(node->tags, "man_made", "obelisk")
                         ? 3
                         : 5;
    double radius = geo_blocks(frame, tag_metres(node->tags, "diameter", 0.1, 100, usual_m)) / 2;
    radius = fmin(radius, BUILDING_OVERHANG / 2.0);
    map_point centre = column_centre(column_of_point(node->parts->points[0])), corners[ROUND_CORNERS + 1];
    for (int i = 0; i <= ROUND_CORNERS; i++) {
        double angle = 2 * G_PI * (i % ROUND_CORNERS) / ROUND_CORNERS;
        corners[i] = point_moved(centre, (heading){cos(angle), -sin(angle)}, radius);
    }
    return keep_rings(owner, &(polyline){corners, ROUND_CORNERS + 1, false}, 1);
}

/* Blocks from floor to floor, by the tallest volume that has both a height and levels. */
static double level_of(const building *house, const GArray *solids, const character *whole, const geo *frame)
{
    double level = geo_blocks(frame, whole->level_m);
    int tallest = 0;
    for (guint i = 0; i < solids->len; i++) {
        const building_volume *volume = &g_array_index(solids, prism, i).volume;
        double levels = tag_number(volume->tags, "building:levels", 1, 250, 0);
        if (levels == 0 && volume->bottom_y == 0)
            levels = tag_number(house->tags, "building:levels", 1, 250, 0);
        if (volume->eave_y > tallest && !volume->is_solid && levels > 0) {
            tallest = volume->eave_y;
            level = volume->eave_y / levels;
        }
    }
    return fmin(level, geo_blocks(frame, fmax(whole->level_m, 5)));
}

static double tallest_tagged_m(const feature *leader, const GPtrArray *parts)
{
    double tallest = tagged_height_m(leader->tags);
    for (guint i = 0; i < parts->len; i++)
        tallest = fmax(tallest, tagged_height_m(((const feature *)parts->pdata[i])->tags));
    return tallest;
}

/* From the air there is no telling what is under a roof, and the admin's word beats the survey's. */
static bool takes_surveyed_roof(const feature *leader)
{
    return is_outline(leader) && !starts_aloft(leader->tags) && !tag_value(leader->tags, CORRECTED_FORM_KEY);
}

static void raise_building(owned_building *owner, const building_context *context, const feature *leader,
                           const measured_shape *measured)
{
    building *house = &owner->house;
    const city_inputs *inputs = context->inputs;
    survey *around = context->around;
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    g_auto(footprint) outline = house->ring_count > 0 ? footprint_trace(house->rings, house->ring_count)
                                                      : measured_outline(measured, scratch);
    if (house->ring_count == 0) {
        house->rings = keep_rings(owner, outline.rings, outline.ring_count);
        house->ring_count = outline.ring_count;
    }
    g_autofree float *tops =
        !measured && takes_surveyed_roof(leader) ? survey_roof(around, outline.box, outline.columns) : NULL;
    measured_shape surveyed = {outline.box, .tops = tops};
    measured = tops ? &surveyed : measured;
    g_autoptr(GPtrArray) parts = measured ? g_ptr_array_new() : outline_parts(context->near, leader);
    ground_range ground = ground_under(&outline, around);
    double height_m = measured
                          ? geo_metres(inputs->frame, fmax(measured_peak(measured) - (float)ground.usual, 1))
                          : tallest_tagged_m(leader, parts);
    character whole = character_of(context, leader, &outline, height_m,
                                   (ground.highest - ground.lowest) / fmax(outline.frame.length, 8));
    bool is_model = measured && measured->is_model;
    if (!whole.is_drawn && !is_model)
        return;
    g_autoptr(GArray) solids =
        measured ? measured_prisms(context, &whole, house->tags, &outline, measured, ground.usual, scratch)
                 : prisms_of(context, &whole, house->tags, &outline, parts);
    /* A measured roof stays where it is, however high the ground beside it. */
    ground.highest = measured ? ground.usual : ground.highest;
    prism *first = &g_array_index(solids, prism, 0);
    house->seed = whole.seed;
    house->purpose = whole.purpose;
    house->area = outline.area;
    house->place = whole.place;
    house->volume_count = solids->len;
    house->box = outline.box;
    for (guint i = 0; i < solids->len; i++)
        house->box = box_union(house->box, first[i].volume.is_flat ? box_grown(first[i].plan.box, 1)
                                                                   : box_grown(first[i].form.box, -1));
    site_prisms(house, first, ground, level_of(house, solids, &whole, inputs->frame),
                geo_blocks(inputs->frame, whole.uphill_m), geo_height(inputs->frame));

    g_autofree clearance *cleared = NULL;
    if (!site_clearances(house, &outline, inputs, context->near, is_model, &cleared)) {
        house->is_replaced = true;
        house->volume_count = 0;
        return;
    }
    keep_volumes(owner, first);
    stack_prisms(house, first, cleared);
    keep_columns(owner);
    house->looks = facade_settle(house, inputs, context->near, &owner->size);
}

building *building_settle(const building_context *context, const feature *leader,
                          const measured_shape *measured)
{
    owned_building *owner = g_new(owned_building, 1);
    *owner = (owned_building){{.id = leader->id}, g_ptr_array_new_with_free_func(g_free), sizeof *owner};
    building *house = &owner->house;
    bool is_node = leader->shape == SHAPE_POINT;
    house->tags = keep_tags(owner, leader->tags);
    house->ring_count = is_node ? 1 : leader->part_count;
    house->rings = is_node ? keep_circle(owner, leader, context->inputs->frame)
                           : keep_rings(owner, leader->parts, leader->part_count);
    raise_building(owner, context, leader, measured);
    return house;
}

size_t building_size(const building *house)
{
    return ((const owned_building *)house)->size;
}

void building_free(building *house)
{
    owned_building *owner = (owned_building *)house;
    facade_free(house->looks);
    g_ptr_array_unref(owner->memory);
    g_free(owner);
}

#include "gen/models/import/seating.h"

#include <stdlib.h>

#include "core/order.h"
#include "gen/models/import/ground_sheet.h"

/* A gap up to this high is a flaw of the data; a larger one may be meant, as under a bridge. */
static const double flaw_m = 3;
/* A wall that starts this much above the base still stands on the ground; a lintel is higher. */
static const double step_m = 1;

static int32_t flaw_blocks(const geo *frame)
{
    return (int32_t)ceil(geo_blocks(frame, flaw_m));
}

/* Spreads the probes evenly over the columns on which the model stands. */
static void probe_footprint(built_model *model, const voxels *shape, int highest_layer)
{
    g_autoptr(GArray) feet = g_array_new(false, false, sizeof(column_pos));
    for (size_t i = 0; i < shape->run_count; i++) {
        const voxel_run *run = &shape->runs[i];
        column_pos at = {model->anchor.x + run->x, model->anchor.z + run->z};
        if (run->y <= highest_layer && voxels_starts_column(shape, i))
            g_array_append_val(feet, at);
    }
    size_t count = MIN(feet->len, SEAT_MAX_PROBES);
    model->seat.probe_count = (int32_t)count;
    for (size_t i = 0; i < count; i++)
        model->seat.probes[i] = g_array_index(feet, column_pos, (2 * i + 1) * feet->len / (2 * count));
}

/* Piers are the few columns that reach lowest. A deck alone must not be continued down as a dam. */
static bool has_piers(const voxels *shape, int highest_layer)
{
    size_t columns = 0, feet = 0;
    for (size_t i = 0; i < shape->run_count; i++) {
        columns += voxels_starts_column(shape, i);
        feet += voxels_starts_column(shape, i) && shape->runs[i].y <= highest_layer;
    }
    return 3 * feet < columns;
}

static void suit_kind(built_model *model, const voxels *shape)
{
    model_seat *seat = &model->seat;
    /* Some cities put every base at 0, whatever the ground. */
    bool has_no_altitude = model->place.mode == ALTITUDE_SURVEYED && fabs(model->place.altitude_m) < 1e-4;
    if (has_no_altitude || shape->kind == OBJECT_TREE)
        seat->kind = SEAT_ON_GROUND;
    else if (shape->kind == OBJECT_BRIDGE)
        seat->kind = SEAT_OVER_GROUND;
    if (shape->kind == OBJECT_BRIDGE && !has_piers(shape, seat->footing_layer))
        seat->footing_depth = 0;
    seat->is_plain_building = shape->body != NULL;
}

void seating_start(built_model *model, const voxels *shape, const geo *frame)
{
    static const seat_kind kinds[] = {[ALTITUDE_OVER_ORIGIN] = SEAT_ON_GROUND,
                                      [ALTITUDE_OVER_FOOTPRINT] = SEAT_ON_GROUND,
                                      [ALTITUDE_ABSOLUTE] = SEAT_NEAR_STATED,
                                      [ALTITUDE_HANGING] = SEAT_AS_STATED,
                                      [ALTITUDE_SURVEYED] = SEAT_NEAR_STATED};
    model_seat *seat = &model->seat;
    seat->kind = kinds[model->place.mode];
    seat->footing_layer = MAX(model->extent.min_y, 0) + (int32_t)geo_blocks(frame, step_m);
    seat->footing_depth = model->extent.min_y <= flaw_blocks(frame) ? INT32_MAX : 0;
    if (model->place.mode == ALTITUDE_OVER_ORIGIN) {
        seat->probe_count = 1;
        seat->probes[0] = model->anchor;
    } else {
        probe_footprint(model, shape, seat->footing_layer);
    }
    suit_kind(model, shape);
}

typedef struct member {
    built_model *model;
    int32_t base, top;     /* in blocks that can be compared between models of one altitude mode */
    struct member *leader; /* NULL for the one that leads a group */

    /* Of a leader's group. */
    struct member *widest;
    int count, count_below_widest;
} member;

static member *leader_of(member *one)
{
    member *leader = one;
    while (leader->leader)
        leader = leader->leader;
    if (leader != one)
        one->leader = leader;
    return leader;
}

static void join_if_touching(member *a, member *b)
{
    if (a->model->place.mode == ALTITUDE_SURVEYED || a->model->place.mode != b->model->place.mode ||
        a->base > b->top + 1 || b->base > a->top + 1 ||
        !boxes_overlap(a->model->extent.box, b->model->extent.box))
        return;
    member *first = leader_of(a), *second = leader_of(b);
    if (first != second && first->base <= second->base)
        second->leader = first;
    else if (first != second)
        first->leader = second;
}

/* Ties keep the order of the file. */
static int compare_west_edges(const void *a, const void *b)
{
    const built_model *first = ((const member *)a)->model, *second = ((const member *)b)->model;
    int32_t step = first->extent.box.min.x - second->extent.box.min.x;
    return step ? step : ORDER_OF(first, second);
}

static void follow(const member *one, const member *leader, const geo *frame)
{
    model_seat *seat = &one->model->seat;
    if (seat->kind == SEAT_NEAR_STATED && one != leader) {
        int32_t footing_layer = seat->footing_layer;
        bool is_plain_building = seat->is_plain_building;
        *seat = leader->model->seat;
        seat->is_plain_building = is_plain_building;
        seat->lift = one->base - leader->base;
        seat->footing_layer = footing_layer;
        seat->footing_depth = seat->lift <= flaw_blocks(frame) ? INT32_MAX : flaw_blocks(frame);
    }
    /* Put on the ground by its file, yet drawn above its own origin. */
    if (one->model->place.mode == ALTITUDE_OVER_ORIGIN && leader->model->place.altitude_m == 0 &&
        leader->base > 0) {
        seat->lift = -leader->base;
        seat->footing_depth = one->base - leader->base <= flaw_blocks(frame) ? INT32_MAX : 0;
    }
}

static int64_t spread_of(const member *one)
{
    return (int64_t)box_width(one->model->extent.box) * box_depth(one->model->extent.box);
}

/* Returns whether it is a sheet. */
static bool skirt_if_sheet(built_model *model, const geo *frame)
{
    g_autoptr(voxels) shape = voxels_decode((reader){model->voxels.data, model->voxels.size, false});
    if (!ground_sheet_resembles(shape, frame))
        return false;
    g_autoptr(voxels) skirted = ground_sheet_with_skirt(shape);
    model->extent = voxels_extent(skirted, model->anchor);
    model->voxels.size = 0;
    voxels_encode(skirted, &model->voxels);
    return true;
}

/* A sheet is a scene's terrain if nearly all else stands on it. A roof or a deck has its supports below. */
static void let_terrain_lead(member *members, const member *end, const geo *frame)
{
    enum { MODELS_FOR_EACH_BELOW = 10 };
    for (member *one = members; one < end; one++) {
        member *group = leader_of(one);
        group->count++;
        if (!group->widest || spread_of(one) > spread_of(group->widest))
            group->widest = one;
    }
    for (member *one = members; one < end; one++) {
        member *group = leader_of(one);
        group->count_below_widest += one->base < group->widest->base - flaw_blocks(frame);
    }
    for (member *group = members; group < end; group++) {
        if (group->count < 2 || group->count_below_widest * MODELS_FOR_EACH_BELOW > group->count ||
            group->model->seat.kind != SEAT_NEAR_STATED || !skirt_if_sheet(group->widest->model, frame))
            continue;
        group->leader = group->widest;
        group->widest->leader = NULL;
    }
}

void seating_finish(GArray *models, const geo *frame)
{
    g_autofree member *members = g_new(member, models->len);
    for (guint i = 0; i < models->len; i++) {
        built_model *model = &g_array_index(models, built_model, i);
        int32_t stated = (int32_t)lround(geo_blocks(frame, model->seat.elevation_m));
        members[i] = (member){model, stated + model->extent.min_y, .top = stated + model->extent.max_y};
    }
    qsort(members, models->len, sizeof *members, compare_west_edges);
    const member *end = members + models->len;
    for (member *one = members; one < end; one++) {
        for (member *other = one + 1;
             other < end && other->model->extent.box.min.x <= one->model->extent.box.max.x; other++)
            join_if_touching(one, other);
    }
    let_terrain_lead(members, end, frame);
    for (member *one = members; one < end; one++)
        follow(one, leader_of(one), frame);
}

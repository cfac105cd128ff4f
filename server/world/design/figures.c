/* From points and links to cones, paths and platforms. */
#include <inttypes.h>
#include <math.h>

#include "server/world/design/book.h"

#define LEAST_APART_M 0.1

typedef struct {
    const design_state *state;
    const geo *frame;
    GHashTable *neighbours;
    GArray *shapes; /* NULL while the part at hand is only checked */
    bool is_strict;
} tracing;

static void add_shape(const tracing *work, const design_part *const *points, int count)
{
    earth_shape shape = {.tip_count = count, .number = points[0]->id};
    for (int i = 0; i < count; i++) {
        shape.tips[i] = points[i]->tip;
        shape.mode |= points[i]->mode;
    }
    if (work->shapes)
        g_array_append_val(work->shapes, shape);
}

static bool is_collinear(const geo *frame, const design_part *const points[3])
{
    double longest_m = LEAST_APART_M;
    for (int i = 0; i < 3; i++)
        longest_m = fmax(longest_m, design_distance_m(frame, points[i], points[(i + 1) % 3]));
    double area = fabs(signed_area(points[0]->tip.at, points[1]->tip.at, points[2]->tip.at));
    return 2 * area * pow(geo_metres(frame, 1), 2) / longest_m < LEAST_APART_M;
}

/* Points from a file have numbers that the file does not show, so a fault is named by its place too. */
static bool fault_at(const tracing *work, const design_part *point, error *err)
{
    lat_lon place = geo_to_lat_lon(work->frame, point->tip.at);
    return error_prefix(err, "at %.6f,%.6f", place.lat, place.lon);
}

static bool check_link(const tracing *work, const design_part *from, const design_part *to, error *err)
{
    double length_m = design_distance_m(work->frame, from, to);
    if (length_m < LEAST_APART_M)
        return error_set(err, "the linked points %" PRId64 " and %" PRId64 " would lie in the same place",
                         from->id, to->id);
    return length_m <= DESIGN_MOST_LINK_M ||
           error_set(err,
                     "points %" PRId64 " and %" PRId64 " are %.0f m apart, and a link spans at most %d m",
                     from->id, to->id, length_m, DESIGN_MOST_LINK_M);
}

/* A link is a piece of a path, unless it is the edge of a platform, which its lowest link adds. */
static bool trace_link(const tracing *work, const design_part *link, error *err)
{
    const design_part *points[3] = {design_part_find(work->state, link_end(link, 0)),
                                    design_part_find(work->state, link_end(link, 1))};
    if (work->is_strict && !check_link(work, points[0], points[1], err))
        return fault_at(work, points[1], err);
    const GArray *others = g_hash_table_lookup(work->neighbours, GSIZE_TO_POINTER(points[0]->id));
    bool is_edge = false;
    for (guint i = 0; i < others->len; i++) {
        points[2] = design_part_find(work->state, g_array_index(others, int64_t, i));
        if (!design_part_find(work->state, link_id(points[1]->id, points[2]->id)))
            continue;
        bool is_flat = is_collinear(work->frame, points);
        if (is_flat && work->is_strict)
            return error_set(err,
                             "points %" PRId64 ", %" PRId64 " and %" PRId64
                             " lie in a line, so they make no platform",
                             points[0]->id, points[1]->id, points[2]->id) ||
                   fault_at(work, points[0], err);
        is_edge |= !is_flat;
        if (!is_flat && points[2]->id > points[1]->id)
            add_shape(work, points, 3);
    }
    if (!is_edge)
        add_shape(work, points, 2);
    return true;
}

static bool trace_point(const tracing *work, const design_part *point, error *err)
{
    const GArray *others = g_hash_table_lookup(work->neighbours, GSIZE_TO_POINTER(point->id));
    if (!others)
        add_shape(work, &point, 1);
    return !others || !work->is_strict || others->len <= DESIGN_MOST_LINKS ||
           error_set(err, "point %" PRId64 " would have more than %d links", point->id, DESIGN_MOST_LINKS) ||
           fault_at(work, point, err);
}

static bool trace_stamp(const tracing *work, design_book *book, const design_part *stamp, error *err)
{
    if (!work->shapes)
        return true;
    earth_shape shape = {.print = stamp->print,
                         .relief = design_book_relief(book, stamp->heightmap, err),
                         .number = stamp->id};
    g_array_append_val(work->shapes, shape);
    return shape.relief != NULL;
}

GArray *design_shapes(design_book *book, const design_state *state, const char *design, bool is_strict,
                      error *err)
{
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(earth_shape));
    g_autoptr(GHashTable) neighbours = design_neighbours(state);
    tracing work = {state, generator_geo(world_generator(book->place)), neighbours, NULL, is_strict};
    int placed = 0, designs = 0;
    for (guint i = 0; i < state->parts->len; i++) {
        const design_part *part = design_part_at(state, i);
        work.shapes =
            (design ? g_str_equal(part->design, design) : design_is_on(state, part->design)) ? shapes : NULL;
        placed += part->kind == PART_POINT || part->kind == PART_STAMP;
        designs += part->kind == PART_SWITCH;
        if ((part->kind == PART_POINT && !trace_point(&work, part, err)) ||
            (part->kind == PART_STAMP && !trace_stamp(&work, book, part, err)) ||
            (part->kind == PART_LINK && !trace_link(&work, part, err)))
            return NULL;
    }
    if (is_strict && (placed > DESIGN_MOST_POINTS || designs > DESIGN_MOST_DESIGNS)) {
        error_set(err, "a world holds at most %d points and stamps, in %d designs", DESIGN_MOST_POINTS,
                  DESIGN_MOST_DESIGNS);
        return NULL;
    }
    return g_steal_pointer(&shapes);
}

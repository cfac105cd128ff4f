#include "gen/streets/track.h"

#include <pthread.h>

#include "gen/streets/paving.h"

enum {
    RUN_IN = 24,   /* blocks before the area in which a track finds its level */
    LEVEL_END = 4, /* rails before an end that aim for its level */
};

typedef struct {
    column_pos at;
    int wanted_y;
} sleeper;

/* By the sides that a rail joins; a slope is listed under its upper side and FACE_UP. */
static block_state shapes[FACE_COUNT][FACE_COUNT];

static void list_shapes(void)
{
    static const struct {
        face one, other;
        const char *name;
    } names[] = {{FACE_NORTH, FACE_SOUTH, "north_south"},  {FACE_EAST, FACE_WEST, "east_west"},
                 {FACE_NORTH, FACE_EAST, "north_east"},    {FACE_NORTH, FACE_WEST, "north_west"},
                 {FACE_SOUTH, FACE_EAST, "south_east"},    {FACE_SOUTH, FACE_WEST, "south_west"},
                 {FACE_NORTH, FACE_UP, "ascending_north"}, {FACE_SOUTH, FACE_UP, "ascending_south"},
                 {FACE_EAST, FACE_UP, "ascending_east"},   {FACE_WEST, FACE_UP, "ascending_west"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        shapes[names[i].one][names[i].other] = shapes[names[i].other][names[i].one] =
            block_with(BLOCK_RAIL, "shape", names[i].name);
    for (face side = FACE_NORTH; side < FACE_COUNT; side++)
        shapes[side][side] = shapes[side][face_opposite(side)];
}

static bool columns_equal(column_pos a, column_pos b)
{
    return a.x == b.x && a.z == b.z;
}

static map_point direction_from_end(const polyline *line, bool is_last)
{
    map_point end = line->points[is_last ? line->count - 1 : 0];
    for (size_t i = 1; i < line->count; i++) {
        map_point next = line->points[is_last ? line->count - 1 - i : i];
        if (!points_equal(end, next))
            return direction_of(end, next);
    }
    return (map_point){1, 0};
}

/* The side by which the straightest other track that ends here leaves. */
static face side_onward(survey *around, const feature *way, bool is_last)
{
    map_point node = way->parts->points[is_last ? way->parts->count - 1 : 0];
    map_point own = direction_from_end(way->parts, is_last), best = {-own.x, -own.z};
    double least = 0;
    column_pos at = column_of_point(node);
    feature_list near = survey_features(around, (column_box){at, at}, THEME_WAY);
    for (const feature *other = near.items; other < near.items + near.count; other++) {
        if (other->shape != SHAPE_LINE || !tag_value(other->tags, "railway"))
            continue;
        for (int end = 0; end < 2; end++) {
            map_point heading = direction_from_end(other->parts, end);
            double likeness = heading.x * own.x + heading.z * own.z;
            if (likeness < least &&
                points_equal(other->parts->points[end ? other->parts->count - 1 : 0], node)) {
                least = likeness;
                best = heading;
            }
        }
    }
    return face_towards(best.x, best.z);
}

/* A step straight back undoes the last one. */
static void add_sleeper(GArray *path, column_pos at, float level)
{
    if (path->len > 1 && columns_equal(g_array_index(path, sleeper, path->len - 2).at, at))
        g_array_set_size(path, path->len - 1);
    else
        g_array_append_vals(path, &(sleeper){at, top_block_y(level) + 1}, 1);
}

static void walk_to(GArray *path, column_pos goal, const station *from, const station *to)
{
    for (column_pos at; !columns_equal(at = g_array_index(path, sleeper, path->len - 1).at, goal);) {
        column_pos steps[] = {{at.x + (goal.x > at.x ? 1 : -1), at.z},
                              {at.x, at.z + (goal.z > at.z ? 1 : -1)}};
        double strays[2];
        for (int i = 0; i < 2; i++) {
            map_point centre = column_centre(steps[i]);
            strays[i] = fabs((centre.x - from->at.x) * (to->at.z - from->at.z) -
                             (centre.z - from->at.z) * (to->at.x - from->at.x));
        }
        column_pos next = steps[at.x == goal.x || (at.z != goal.z && strays[1] < strays[0])];
        float share = (float)segment_share(from->at, to->at, column_centre(next));
        add_sleeper(path, next, mix(from->level, to->level, share));
    }
}

/* Each end is left along the nearer axis, so that the next way can tell which side without this path.
 * Outside `near` it leaps from station to station. */
static GArray *path_of(const polyline *points, const course *line, column_box near)
{
    const station *first = line->stations, *last = first + line->count - 1, *from = first;
    map_point out = direction_from_end(points, false), back = direction_from_end(points, true);
    column_pos start = column_of_point(first->at), end = column_of_point(last->at);
    GArray *path = g_array_new(FALSE, FALSE, sizeof(sleeper));
    add_sleeper(path, start, first->level);
    add_sleeper(path, column_towards(start, face_towards(out.x, out.z), 1), first->level);
    for (const station *to = first + 1; to < last; to++) {
        if (to->along <= 2 || to->along >= last->along - 2)
            continue;
        column_pos goal = column_of_point(to->at);
        if (box_contains(near, goal))
            walk_to(path, goal, from, to);
        else
            add_sleeper(path, goal, to->level);
        from = to;
    }
    walk_to(path, column_towards(end, face_towards(back.x, back.z), 1), from, last);
    add_sleeper(path, end, last->level);
    for (guint i = path->len - MIN(path->len - 1, LEVEL_END); i < path->len; i++)
        g_array_index(path, sleeper, i).wanted_y = top_block_y(last->level) + 1;
    return path;
}

/* Only a straight rail can slope, and a diagonal is all curves: there, two steps change places. */
static bool straighten(sleeper *path, size_t i, size_t count)
{
    face in = side_towards(path[i - 1].at, path[i].at);
    if (side_towards(path[i].at, path[i + 1].at) == in)
        return true;
    if (i + 3 >= count || side_towards(path[i + 1].at, path[i + 2].at) != in)
        return false;
    path[i + 1].at = column_towards(path[i].at, in, 1);
    return true;
}

GArray *track_rails(survey *around, const feature *way, const course *line, column_box area)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_shapes);
    GArray *rails = g_array_new(FALSE, FALSE, sizeof(rail_piece));
    if (line->count < 2)
        return rails;
    g_autoptr(GArray) walked = path_of(way->parts, line, box_grown(area, RUN_IN + 4 * STATION_SPACING));
    sleeper *path = (void *)walked->data;
    size_t count = walked->len;
    int y = path->wanted_y;
    bool has_climbed = false;
    for (size_t i = 0; i < count && count > 1; i++) {
        if (!box_contains(box_grown(area, RUN_IN), path[i].at))
            y = path[i].wanted_y;
        bool is_inner = i > 0 && i + 1 < count;
        bool climbs = is_inner && path[i + 1].wanted_y > y && straighten(path, i, count);
        bool falls =
            is_inner && !climbs && !has_climbed && path[i].wanted_y < y && straighten(path, i, count);
        y -= falls;
        if (box_contains(area, path[i].at)) {
            face back = i > 0 ? side_towards(path[i].at, path[i - 1].at) : side_onward(around, way, false);
            face ahead =
                i + 1 < count ? side_towards(path[i].at, path[i + 1].at) : side_onward(around, way, true);
            rail_piece piece = {{path[i].at.x, y, path[i].at.z},
                                shapes[climbs ? FACE_UP : back][falls ? FACE_UP : ahead]};
            g_array_append_val(rails, piece);
        }
        y += climbs;
        has_climbed = climbs;
    }
    return rails;
}

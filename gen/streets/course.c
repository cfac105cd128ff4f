#include "gen/streets/course.h"

/* A turn of more than about 50 degrees is a real corner. */
#define CORNER_COSINE 0.64
/* Blocks from a node within which a segment bends towards the next. */
#define LONGEST_BEND 24.0
#define SHORTEST_SEGMENT 1e-3

/* How far to the right of `own` the curve heads at `node`, per block. The longer segment keeps more of its
 * direction, so that straight streets stay straight. */
static double swerve_at(map_point before, map_point node, map_point after, map_point own)
{
    map_point in = direction_of(before, node), out = direction_of(node, after);
    if (in.x * out.x + in.z * out.z < CORNER_COSINE)
        return 0;
    map_point chord = {after.x - before.x, after.z - before.z};
    return (chord.z * own.x - chord.x * own.z) / (chord.x * own.x + chord.z * own.z);
}

static double bend(double swerve, double distance, double length)
{
    double left = 1 - distance / MIN(length, LONGEST_BEND);
    return left > 0 ? swerve * distance * left * left : 0;
}

static void add_station(course *line, map_point at, int node, double *along)
{
    if (line->count > 0)
        *along += point_distance(line->stations[line->count - 1].at, at);
    line->stations[line->count++] = (station){at, (float)*along, 0, node};
}

course *course_new(const polyline *line)
{
    const map_point *points = line->points;
    g_autofree int *nodes = g_new0(int, line->count);
    size_t count = 1;
    for (size_t i = 1; i < line->count; i++) {
        if (point_distance(points[i], points[nodes[count - 1]]) > SHORTEST_SEGMENT)
            nodes[count++] = (int)i;
    }
    bool is_ring = count > 3 && points_equal(points[0], points[nodes[count - 1]]);
    size_t room = 4 * count;
    course *made = g_new(course, 1);
    *made = (course){g_new(station, room), 0};
    double along = 0;
    add_station(made, points[0], 0, &along);
    for (size_t i = 1; i < count; i++) {
        map_point from = points[nodes[i - 1]], to = points[nodes[i]], own = direction_of(from, to);
        double first =
            i > 1 || is_ring ? swerve_at(points[nodes[(i > 1 ? i : count) - 2]], from, to, own) : 0;
        double last =
            i + 1 < count || is_ring ? swerve_at(from, to, points[nodes[i + 1 < count ? i + 1 : 1]], own) : 0;
        double length = point_distance(from, to);
        int pieces = (int)ceil(length * (1 + fabs(first) + fabs(last)) / STATION_SPACING);
        if (made->count + (size_t)pieces > room)
            made->stations = g_renew(station, made->stations, room = 2 * room + (size_t)pieces);
        for (int piece = 1; piece < pieces; piece++) {
            double distance = length * piece / pieces;
            course_place straight = {point_between(from, to, distance / length), own, 0};
            double aside = bend(first, distance, length) - bend(last, length - distance, length);
            add_station(made, place_beside(straight, aside), -1, &along);
        }
        add_station(made, to, nodes[i], &along);
    }
    return made;
}

void course_free(course *line)
{
    if (!line)
        return;
    g_free(line->stations);
    g_free(line);
}

course_place course_at(const course *line, float along)
{
    size_t low = 0, high = line->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(line->stations[middle].along <= along ? &low : &high) = middle;
    }
    const station *from = &line->stations[low], *to = &line->stations[high];
    float share = (along - from->along) / (float)point_distance(from->at, to->at);
    share = CLAMP(share, 0, 1);
    return (course_place){point_between(from->at, to->at, share), direction_of(from->at, to->at),
                          mix(from->level, to->level, share)};
}

course_place longest_edge(const polyline *line)
{
    course_place edge = {line->points[0], {1, 0}, 0};
    double longest = 0;
    for (const map_point *from = line->points; from + 1 < line->points + line->count; from++) {
        double length = point_distance(from[0], from[1]);
        if (length > longest)
            edge = (course_place){*from, direction_of(from[0], from[1]), 0};
        longest = MAX(longest, length);
    }
    return edge;
}

/* Opposite samples are averaged, which is exact on any slope, and the median of those leaves out a car, a
 * wall or a tower beside the street. */
float street_level_at(survey *around, map_point node)
{
    static const column_pos offsets[] = {{0, 0}, {3, 0}, {0, 3}, {3, 3}, {3, -3}, {6, 0}, {0, 6}};
    column_pos middle = column_of_point(node);
    float levels[G_N_ELEMENTS(offsets)], lowest = -INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        ground_sample pair[] = {
            survey_ground(around, (column_pos){middle.x + offsets[i].x, middle.z + offsets[i].z}),
            survey_ground(around, (column_pos){middle.x - offsets[i].x, middle.z - offsets[i].z})};
        for (int side = 0; side < 2; side++) {
            if (!ground_is_water(pair[side]))
                continue;
            lowest = i == 0 ? roundf(pair[side].level) + 1 : lowest;
            pair[side].level = fmaxf(pair[side].level + 1, pair[!side].level);
        }
        levels[i] = (pair[0].level + pair[1].level) / 2;
    }
    /* Whatever stands on the ground is above it, so a street between towers keeps the level of its middle. */
    float own = levels[0];
    return fmaxf(fminf(quantile(levels, G_N_ELEMENTS(levels), 0.5), own + 1), lowest);
}

/* A way's centre line: a curve through all of its nodes that keeps real corners. */
#pragma once
#include "gen/city/survey.h"
#include "gen/field/outline.h"

typedef struct {
    map_point at;
    float along; /* blocks from the way's first node */
    float level; /* of the carriageway or the ballast: its top block is at the rounded level */
    int node;    /* the index of the way's point that this is, or -1 between them */
} station;

/* Blocks, at most. */
enum {
    STATION_SPACING = 4,
    WIDEST_BEND = 10, /* from the straight line between two nodes */
};

/* No two stations in a row are at one place, so a way of no length has only one. */
typedef struct {
    station *stations;
    size_t count;
} course;

/* The levels are 0. */
course *course_new(const polyline *line);
/* Accepts NULL. */
void course_free(course *line);

typedef struct {
    map_point at;
    map_point ahead; /* of length 1; to the right is (-ahead.z, ahead.x) */
    float level;
} course_place;

/* Of length 1. The points differ. */
static inline map_point direction_of(map_point from, map_point to)
{
    double length = point_distance(from, to);
    return (map_point){(to.x - from.x) / length, (to.z - from.z) / length};
}

/* The start and direction of its longest segment. */
course_place longest_edge(const polyline *line);

/* Needs two stations. Beyond an end, gives that end. */
course_place course_at(const course *line, float along);

static inline float course_length(const course *line)
{
    return line->stations[line->count - 1].along;
}

static inline map_point place_beside(course_place place, double to_the_right)
{
    return (map_point){place.at.x - place.ahead.z * to_the_right, place.at.z + place.ahead.x * to_the_right};
}

/* The level of every way on the ground that ends or meets another here, unless a ramp moves it. Over water it
 * is a block above the surface. */
float street_level_at(survey *around, map_point node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(course, course_free)

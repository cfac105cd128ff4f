/* Points and affine transforms in three dimensions. */
#pragma once
#include <math.h>

typedef struct {
    double x, y, z;
} vec3;

/* Row-major, acting on column vectors; the fourth column moves. */
typedef struct {
    double m[3][4];
} transform;

static inline vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* a + b * factor */
static inline vec3 vec3_add_scaled(vec3 a, vec3 b, double factor)
{
    return (vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline double triangle_area(vec3 a, vec3 b, vec3 c)
{
    return vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))) / 2;
}

transform transform_move(vec3 by);
transform transform_scale(vec3 by);
/* Anticlockwise, seen from where the axis points. */
transform transform_turn(vec3 axis, double degrees);
transform transform_identity(void);
/* Applies `inner`, then `outer`. */
transform transform_chain(transform outer, transform inner);
vec3 transform_point(const transform *by, vec3 point);

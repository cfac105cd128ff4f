#include "gen/models/mesh/transform.h"

#include "core/units.h"

transform transform_move(vec3 by)
{
    return (transform){{{1, 0, 0, by.x}, {0, 1, 0, by.y}, {0, 0, 1, by.z}}};
}

transform transform_scale(vec3 by)
{
    return (transform){{{by.x, 0, 0, 0}, {0, by.y, 0, 0}, {0, 0, by.z, 0}}};
}

transform transform_identity(void)
{
    return transform_scale((vec3){1, 1, 1});
}

transform transform_turn(vec3 axis, double degrees)
{
    double length = vec3_length(axis);
    if (length == 0)
        return transform_identity();
    double x = axis.x / length, y = axis.y / length, z = axis.z / length;
    double c = cos(radians_of(degrees)), s = sin(radians_of(degrees)), t = 1 - c;
    return (transform){{{t * x * x + c, t * x * y - s * z, t * x * z + s * y, 0},
                        {t * x * y + s * z, t * y * y + c, t * y * z - s * x, 0},
                        {t * x * z - s * y, t * y * z + s * x, t * z * z + c, 0}}};
}

transform transform_chain(transform outer, transform inner)
{
    transform both;
    for (int row = 0; row < 3; row++) {
        const double *by = outer.m[row];
        for (int column = 0; column < 4; column++)
            both.m[row][column] = by[0] * inner.m[0][column] + by[1] * inner.m[1][column] +
                                  by[2] * inner.m[2][column] + (column == 3 ? by[3] : 0);
    }
    return both;
}

static double apply_row(const double row[4], vec3 point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

vec3 transform_point(const transform *by, vec3 point)
{
    return (vec3){apply_row(by->m[0], point), apply_row(by->m[1], point), apply_row(by->m[2], point)};
}

/* The columns that lie beside a course. */
#pragma once
#include "gen/streets/course.h"
#include "gen/streets/section.h"

typedef struct {
    column_pos at;
    float along;
    float across;           /* the distance from the centre line; negative on the left */
    float beyond;           /* how far past an end of the course; 0 beside it */
    float level, grade;     /* of the centre line; the grade is positive where it climbs ahead */
    float ahead_x, ahead_z; /* of length 1 */
    uint32_t station;       /* the last one before it */
} ribbon_column;

/* `{0}` is empty. Each sweep replaces the last one's columns, and uses its memory again. */
typedef struct {
    ribbon_column *columns;
    size_t count, room;
    uint32_t *latest; /* by column of the area: the number of the last one found there, from 1 */
    size_t latest_room;
    uint32_t numbered; /* by earlier sweeps */
} ribbon;

/* Finds the columns of `area` whose centres are within `reach` of the course, which has round ends. Each
 * comes once, unless the course loops back over it. */
void ribbon_sweep(ribbon *band, const course *line, float reach, column_box area);
void ribbon_clear(ribbon *band);

static inline way_side ribbon_side(const ribbon_column *column)
{
    return column->across < 0 ? SIDE_LEFT : SIDE_RIGHT;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ribbon, ribbon_clear)

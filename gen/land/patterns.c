/* Rows, graves and the lines of pitches, laid along an area's longest side. */
#include "core/hash.h"
#include "gen/land/steps.h"
#include "gen/streets/course.h"

#define LANE_M 2.4
#define LEAST_FILLED_SHARE 0.8 /* of its rectangle, for an area to be marked as a pitch */
#define GRAVES_IN_A_BLOCK 8    /* between aisles */

typedef struct {
    map_point centre, along;
    double half_length, half_width;
    double half_line; /* the least that leaves a line unbroken at this angle */
} pitch_frame;

static map_point within(const pitch_frame *frame, map_point point)
{
    double x = point.x - frame->centre.x, z = point.z - frame->centre.z;
    return (map_point){x * frame->along.x + z * frame->along.z, z * frame->along.x - x * frame->along.z};
}

/* The pieces of a large area share no side, so they share the world's axes. */
static pitch_frame frame_of(const feature *area)
{
    pitch_frame frame = {.along = {1, 0}, .half_line = 0.5};
    if (area->is_piece)
        return frame;
    const polyline *ring = area->parts;
    frame.along = longest_edge(ring).ahead;
    map_point least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY}, along = frame.along;
    for (size_t i = 0; i < ring->count; i++) {
        map_point at = within(&frame, ring->points[i]);
        least = (map_point){fmin(least.x, at.x), fmin(least.z, at.z)};
        most = (map_point){fmax(most.x, at.x), fmax(most.z, at.z)};
    }
    map_point middle = point_between(least, most, 0.5),
              half = {(most.x - least.x) / 2, (most.z - least.z) / 2};
    return (pitch_frame){{middle.x * along.x - middle.z * along.z, middle.x * along.z + middle.z * along.x},
                         half.x >= half.z ? along : (map_point){-along.z, along.x},
                         fmax(half.x, half.z),
                         fmin(half.x, half.z),
                         fmax(fabs(along.x), fabs(along.z)) / 2};
}

static bool is_on(const pitch_frame *frame, double off)
{
    return off > -frame->half_line && off <= frame->half_line;
}

/* In shares of the pitch, so that small ones get the same lines. `at` is from the centre. */
static bool is_pitch_line(const pitch_frame *frame, land_pattern pattern, map_point at)
{
    double length = frame->half_length - 1, width = frame->half_width - 1, x = fabs(at.x), z = fabs(at.z);
    double outside = fmax(x - length, z - width);
    if (outside > -frame->half_line || is_on(frame, at.x))
        return outside <= frame->half_line;
    switch (pattern) {
    case PATTERN_FOOTBALL:
        return is_on(frame, hypot(x, z) - 0.27 * width) ||
               is_on(frame, fmax(0.69 * length - x, z - 0.59 * width));
    case PATTERN_BASKETBALL:
        return is_on(frame, fmax(0.6 * length - x, z - 0.33 * width));
    case PATTERN_TENNIS:
        return is_on(frame, x - 0.54 * length) || (x < 0.54 * length && is_on(frame, at.z));
    default:
        return false;
    }
}

static bool is_on_every(const pitch_frame *frame, double at, double spacing)
{
    return spacing <= 1 || is_on(frame, remainder(at, spacing));
}

static bool is_grave(const pitch_frame *frame, map_point centre, double spacing)
{
    map_point at = within(frame, centre);
    double row = round(at.z / spacing), place = round(at.x / spacing), x = place * spacing, z = row * spacing;
    column_pos stone =
        column_of_point((map_point){frame->centre.x + x * frame->along.x - z * frame->along.z,
                                    frame->centre.z + x * frame->along.z + z * frame->along.x});
    return fmod(place, GRAVES_IN_A_BLOCK) != 0 && points_equal(column_centre(stone), centre);
}

void land_pattern_draw(draft *tile, const feature *area, const land_look *look, const uint16_t *areas,
                       uint16_t number, block_state *plants)
{
    pitch_frame frame = frame_of(area);
    double spacing = geo_blocks(tile->inputs->frame, look->spacing_m),
           lane = fmax(geo_blocks(tile->inputs->frame, LANE_M), 2);
    bool is_pitch = !area->is_piece && frame.half_width >= 4 &&
                    outline_area(area->parts, area->part_count) >=
                        LEAST_FILLED_SHARE * 4 * frame.half_length * frame.half_width;
    column_box near = grid_cells_of(tile->ground->cells, area->box);
    for (int z = near.min.z; z <= near.max.z; z++) {
        for (int x = near.min.x; x <= near.max.x; x++) {
            size_t i = (size_t)z * TILE_SIDE + x;
            if (areas[i] != number)
                continue;
            plan_column *column = &tile->ground->columns[i];
            map_point centre = grid_centre(tile->ground->cells, x, z), at = within(&frame, centre);
            bool is_line = false;
            if (look->pattern == PATTERN_ROWS && is_on_every(&frame, at.z, spacing))
                plants[i] = block_chosen(&look->plant, hash_mix(0, osm_key(area->id)));
            else if (look->pattern == PATTERN_GRAVES && is_grave(&frame, centre, fmax(spacing, 2)))
                plants[i] = block_chosen(&look->plant, hash_bytes(0, &centre, sizeof centre));
            else if (look->pattern == PATTERN_LANES)
                is_line = is_on_every(
                    &frame, hypot(fmax(fabs(at.x) - frame.half_length + frame.half_width, 0), at.z), lane);
            else if (look->pattern >= PATTERN_COURT)
                is_line = is_pitch && is_pitch_line(&frame, look->pattern, at);
            column->top = is_line && look->line != BLOCK_AIR ? look->line : column->top;
            column->use = look->pattern >= PATTERN_COURT ? USE_KEPT_CLEAR : column->use;
        }
    }
}

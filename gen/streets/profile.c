#include "gen/streets/profile.h"

#include "gen/field/outline.h"

enum {
    SAMPLE_BLOCKS = 4,
    /* Samples each way. */
    MEDIAN_REACH = 5,
    GRADE_REACH = 8,
    MEAN_REACH = 3,
    JOINT_REACH = 48, /* blocks over which a way leaves the level of a junction */
    SAMPLE_MARGIN = STREET_MARGIN + JOINT_REACH + (MEDIAN_REACH + GRADE_REACH + MEAN_REACH) * SAMPLE_BLOCKS,
};

/* A residential street's. Lesser ways, such as driveways, do not break a road's markings. */
#define JUNCTION_RANK 3.0F
#define CLEAR_OF_JUNCTION 4.0F /* blocks */
/* Blocks between a road and the land beside it, from which a wall takes the place of a slope. */
#define TOWN_WALL_HEIGHT 2.0F
#define COUNTRY_WALL_HEIGHT 5.0F
/* How much of the way to the next junction may be level. The rest is the steeper for it. */
#define ROAD_HELD_SHARE 0.2F
#define PATH_HELD_SHARE 0.35F

typedef struct {
    float *levels; /* NaN far from the tile */
    int count;
    float step;
} samples;

typedef float filter(const float *middle, int reach, float rise);

static float median_of(const float *middle, int reach, float rise G_GNUC_UNUSED)
{
    float window[2 * MEDIAN_REACH + 1];
    size_t count = 2 * (size_t)reach + 1;
    memcpy(window, middle - reach, count * sizeof *window);
    return quantile(window, count, 0.5);
}

/* Halfway between a line that only cuts and one that only fills to keep within the grade. */
static float graded(const float *middle, int reach, float rise)
{
    float cut = *middle, filled = *middle;
    for (int i = -reach; i <= reach; i++) {
        cut = MIN(cut, middle[i] + rise * (float)ABS(i));
        filled = MAX(filled, middle[i] - rise * (float)ABS(i));
    }
    return (cut + filled) / 2;
}

static float mean_of(const float *middle, int reach, float rise G_GNUC_UNUSED)
{
    float sum = 0;
    for (int i = -reach; i <= reach; i++)
        sum += middle[i] - *middle;
    return *middle + sum / (float)(2 * reach + 1);
}

/* Windows narrow towards the ends from both sides alike, which leaves an even slope as it is. */
static void smooth(samples land, filter *apply, int most_reach, float rise)
{
    g_autofree float *old = g_memdup2(land.levels, (size_t)land.count * sizeof *old);
    for (int i = 0; i < land.count; i++) {
        int reach = 0, most = MIN(most_reach, MIN(i, land.count - 1 - i));
        while (reach < most && !isnan(old[i - reach - 1] + old[i] + old[i + reach + 1]))
            reach++;
        if (reach > 0)
            land.levels[i] = apply(old + i, reach, rise);
    }
}

static samples smooth_land_along(const draft *tile, const street *way)
{
    float length = course_length(way->line);
    int pieces = (int)ceilf(length / SAMPLE_BLOCKS);
    samples land = {g_new(float, (size_t)pieces + 1), pieces + 1, length / (float)pieces};
    for (int i = 0; i < land.count; i++) {
        column_pos at = column_of_point(course_at(way->line, land.step * (float)i).at);
        ground_sample ground = box_contains(box_grown(tile->area, SAMPLE_MARGIN), at)
                                   ? survey_ground(tile->around, at)
                                   : (ground_sample){NAN, NAN};
        land.levels[i] = ground_is_water(ground) ? roundf(ground.level) + 1 : ground.level;
    }
    bool is_driven = street_is_driven(way);
    smooth(land, median_of, is_driven ? MEDIAN_REACH : MEDIAN_REACH / 2, 0);
    smooth(land, graded, GRADE_REACH, way->section.steepest * land.step);
    smooth(land, mean_of, is_driven ? MEAN_REACH : 1, 0);
    return land;
}

static float sampled(samples land, float along)
{
    int before = CLAMP((int)(along / land.step), 0, land.count - 2);
    return mix(land.levels[before], land.levels[before + 1], along / land.step - (float)before);
}

/* A road stays level across one of its own rank or above, and a path across any road and its pavement. */
static float hold_at(const street *way, const arm *arms, size_t count, map_point heading)
{
    if (street_is_driven(way))
        return way->section.kind == WAY_ROAD ? arms_clearance(arms, count, heading, way->section.rank) : 0;
    float hold = 0;
    for (const arm *other = arms; other < arms + count; other++) {
        if (street_is_driven(other->way))
            hold = fmaxf(hold, section_widest_reach(&other->way->section) + 1);
    }
    return hold;
}

static void find_joint(const network *ways, street *way, const station *here)
{
    const course *line = way->line;
    bool is_first = here == line->stations, is_end = is_first || here == line->stations + line->count - 1;
    bool is_joint = is_end;
    arm arms[MOST_ARMS];
    size_t count = network_arms(ways, here->at, arms), on_ground = 0;
    for (const arm *other = arms; other < arms + count; other++) {
        on_ground +=
            other->way->section.is_ground && (street_is_driven(other->way) || !street_is_driven(way));
        is_joint |= other->way != way && (!street_is_driven(way) || street_is_driven(other->way) ||
                                          !other->way->section.is_ground);
    }
    for (const arm *other = arms; is_end && on_ground == 1 && other < arms + count; other++)
        way->ends_square[!is_first] |= !other->way->section.is_ground;
    if (!is_joint)
        return;
    map_point heading = course_at(line, here->along).ahead;
    float clearance = arms_clearance(arms, count, heading, fminf(way->section.rank, JUNCTION_RANK));
    joint found = {here->along, network_level_at(ways, here->at), hold_at(way, arms, count, heading),
                   clearance > 0 ? clearance + CLEAR_OF_JUNCTION : 0};
    g_array_append_val(way->joints, found);
}

/* `ends` are the joints before and after, or NULL. */
static float level_between(samples land, const joint *const ends[2], float along, float most_held)
{
    float apart = ends[0] && ends[1] ? ends[1]->along - ends[0]->along : INFINITY;
    float reach = MIN(apart, JOINT_REACH), holds[2] = {0, 0}, shifted = along;
    for (int i = 0; i < 2; i++)
        holds[i] = ends[i] ? MIN(ends[i]->hold, reach * most_held) : 0;
    /* The way stands still across a junction, and catches up afterwards. */
    for (int i = 0; i < 2; i++) {
        float away = ends[i] ? fabsf(along - ends[i]->along) : INFINITY;
        float behind = 1 - (away - holds[i]) / (reach - holds[i] - (apart <= JOINT_REACH ? holds[!i] : 0));
        shifted += (i == 0 ? -1.0F : 1.0F) * MIN(away, holds[i]) * CLAMP(behind, 0, 1);
    }
    float level = sampled(land, shifted);
    for (int i = 0; i < 2; i++) {
        float share = ends[i] ? 1 - fabsf(shifted - ends[i]->along) / reach : 0;
        if (ends[i] && share > 0)
            level += share * (ends[i]->level - sampled(land, ends[i]->along));
    }
    return isnan(level) ? 0 : level;
}

static void set_levels(const draft *tile, street *way)
{
    samples land = smooth_land_along(tile, way);
    const joint *joints = (const void *)way->joints->data;
    guint next = 0;
    for (station *here = way->line->stations; here < way->line->stations + way->line->count; here++) {
        while (next < way->joints->len && joints[next].along < here->along)
            next++;
        const joint *const ends[] = {next > 0 ? &joints[next - 1] : NULL,
                                     next < way->joints->len ? &joints[next] : NULL};
        here->level = ends[1] && ends[1]->along == here->along
                          ? ends[1]->level
                          : level_between(land, ends, here->along,
                                          street_is_driven(way) ? ROAD_HELD_SHARE : PATH_HELD_SHARE);
    }
    g_free(land.levels);
}

static roadside roadside_at(const network *ways, const street *way, const station *here, float lift)
{
    roadside beside = {density_at(ways->densities, here->at), fabsf(lift) > 1, {lift < -1, lift < -1}};
    if (!street_is_driven(way) || lift < -1)
        return beside;
    course_place place = course_at(way->line, here->along);
    for (way_side side = 0; side < SIDE_COUNT; side++) {
        float away = section_reach(&way->section, side) + 3;
        ground_sample ground = survey_ground(
            ways->tile->around, column_of_point(place_beside(place, side == SIDE_LEFT ? -away : away)));
        beside.is_walled[side] = fabsf(ground.level - here->level) >
                                 (beside.around.is_built_up ? TOWN_WALL_HEIGHT : COUNTRY_WALL_HEIGHT);
    }
    return beside;
}

void profile_settle(const network *ways, street *way, street_ramps ramps)
{
    const draft *tile = ways->tile;
    course *line = way->line = course_new(way->mapped->parts);
    if (line->count < 2) {
        g_clear_pointer(&way->line, course_free);
        return;
    }
    way->rural = way->section.kind == WAY_ROAD || way->section.lamp_spacing > 0
                     ? section_of(tile->inputs, way->mapped, false)
                     : way->section;
    way->joints = g_array_new(FALSE, FALSE, sizeof(joint));
    for (const station *here = line->stations; here < line->stations + line->count; here++) {
        if (here->node >= 0 && box_contains(box_grown(tile->area, NETWORK_MARGIN), column_of_point(here->at)))
            find_joint(ways, way, here);
    }
    set_levels(tile, way);

    g_autofree station *at_grade = g_memdup2(line->stations, line->count * sizeof *at_grade);
    if (!ramps.adjust(ramps.context, way->mapped, line)) {
        g_clear_pointer(&way->line, course_free);
        return;
    }
    way->sides = g_new0(roadside, line->count);
    for (size_t i = 0; i < line->count; i++) {
        const station *here = &line->stations[i];
        if (box_contains(box_grown(tile->area, STREET_MARGIN), column_of_point(here->at)))
            way->sides[i] = roadside_at(ways, way, here, here->level - at_grade[i].level);
    }
}

#include "gen/structures/replaced.h"

#include "core/hash.h"
#include "gen/buildings/outlines.h"
#include "gen/field/outline.h"
#include "gen/streets/course.h"
#include "gen/streets/streets.h"
#include "gen/structures/looks.h"

enum {
    SAMPLES = 12,
    MOST_MISSES = SAMPLES / 3,
    LEEWAY = 2, /* to either side, since maps and surveys differ */
    /* So that a model reaches no further through a bridge than through a building. */
    LONGEST_REPLACED = LARGEST_BUILDING - STREET_MARGIN,
};

static bool is_replaceable(const feature *way)
{
    return way->shape == SHAPE_LINE && carrier_of(way->tags) == CARRIED_BY_DECK &&
           MAX(box_width(way->box), box_depth(way->box)) <= LONGEST_REPLACED;
}

static bool is_on_model(models *placed, survey *around, course_place place)
{
    for (int across = -LEEWAY; across <= LEEWAY; across += LEEWAY) {
        object_kind kind;
        error err;
        if (!models_kind_at(placed, column_of_point(place_beside(place, across)), &kind, &err))
            survey_fail(around, &err);
        else if (kind == OBJECT_BRIDGE)
            return true;
    }
    return false;
}

bool bridge_is_replaced(models *placed, survey *around, const feature *way)
{
    if (!is_replaceable(way) || !models_may_touch(placed, box_grown(way->box, LEEWAY)))
        return false;
    g_autoptr(course) line = course_new(way->parts);
    int misses = line->count < 2 ? SAMPLES : 0;
    for (int i = 0; i < SAMPLES && misses <= MOST_MISSES; i++) {
        float along = course_length(line) * ((float)i + 0.5F) / SAMPLES;
        misses += !is_on_model(placed, around, course_at(line, along));
    }
    return misses <= MOST_MISSES;
}

uint64_t replaced_bridges_stamp(models *placed, survey *around, column_box area)
{
    feature_list found = survey_features(around, box_grown(area, STREET_MARGIN), THEME_STRUCTURE);
    uint64_t stamp = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (bridge_is_replaced(placed, around, &found.items[i]))
            stamp += hash_mix('b', feature_key(&found.items[i]));
    }
    return stamp;
}

column_box replaceable_bridges_extent(survey *around, column_box area)
{
    feature_list found = survey_features(around, box_grown(area, STREET_MARGIN), THEME_STRUCTURE);
    for (size_t i = 0; i < found.count; i++) {
        if (is_replaceable(&found.items[i]))
            area = box_union(area, box_grown(found.items[i].box, STREET_MARGIN));
    }
    return area;
}

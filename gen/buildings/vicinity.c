#include "gen/buildings/vicinity.h"

enum { STRIP = 16 /* blocks */, BITS = 64, THEMES = 8 };

/* The features of one theme. Each strip of the area, along either axis, has a bit for each that touches it.
 */
typedef struct shelf {
    feature_list all;
    size_t words;
    uint64_t *by_x, *by_z; /* by strip, then by word */
} shelf;

struct vicinity {
    survey *around;
    column_box area;
    shelf shelves[THEMES]; /* filled when first needed */
};

vicinity *vicinity_new(survey *around, column_box area)
{
    vicinity *near = g_new(vicinity, 1);
    *near = (vicinity){around, .area = area};
    return near;
}

void vicinity_free(vicinity *near)
{
    for (int i = 0; i < THEMES; i++) {
        g_free(near->shelves[i].by_x);
        g_free(near->shelves[i].by_z);
    }
    g_free(near);
}

survey *vicinity_survey(const vicinity *near)
{
    return near->around;
}

static column_box strips_of(const vicinity *near, column_box box)
{
    column_pos origin = near->area.min;
    box = box_intersection(box, near->area);
    return (column_box){{(box.min.x - origin.x) / STRIP, (box.min.z - origin.z) / STRIP},
                        {(box.max.x - origin.x) / STRIP, (box.max.z - origin.z) / STRIP}};
}

static shelf shelf_of(const vicinity *near, theme wanted)
{
    shelf made = {.all = survey_features(near->around, near->area, wanted)};
    column_pos last = strips_of(near, near->area).max;
    made.words = made.all.count / BITS + 1;
    made.by_x = g_new0(uint64_t, (last.x + 1) * made.words);
    made.by_z = g_new0(uint64_t, (last.z + 1) * made.words);
    for (size_t i = 0; i < made.all.count; i++) {
        column_box strips = strips_of(near, made.all.items[i].box);
        for (int x = strips.min.x; x <= strips.max.x; x++)
            made.by_x[x * made.words + i / BITS] |= UINT64_C(1) << i % BITS;
        for (int z = strips.min.z; z <= strips.max.z; z++)
            made.by_z[z * made.words + i / BITS] |= UINT64_C(1) << i % BITS;
    }
    return made;
}

feature_walk vicinity_walk(vicinity *near, column_box box, theme wanted)
{
    if (!box_contains(near->area, box.min) || !box_contains(near->area, box.max))
        return (feature_walk){survey_features(near->around, box, wanted), .box = box};
    shelf *sorted = &near->shelves[__builtin_ctz(wanted)];
    if (!sorted->by_x)
        *sorted = shelf_of(near, wanted);
    return (feature_walk){sorted->all, box, sorted, .strips = strips_of(near, box)};
}

static uint64_t candidates_in(const feature_walk *walk, size_t word)
{
    const shelf *sorted = walk->sorted;
    size_t left = walk->all.count - word * BITS;
    if (!sorted)
        return left < BITS ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
    uint64_t by_x = 0, by_z = 0;
    for (int x = walk->strips.min.x; x <= walk->strips.max.x; x++)
        by_x |= sorted->by_x[x * sorted->words + word];
    for (int z = walk->strips.min.z; z <= walk->strips.max.z; z++)
        by_z |= sorted->by_z[z * sorted->words + word];
    return by_x & by_z;
}

const feature *feature_next(feature_walk *walk)
{
    for (;;) {
        while (!walk->candidates && walk->word * BITS < walk->all.count)
            walk->candidates = candidates_in(walk, walk->word++);
        if (!walk->candidates)
            return NULL;
        const feature *next = &walk->all.items[(walk->word - 1) * BITS + __builtin_ctzll(walk->candidates)];
        walk->candidates &= walk->candidates - 1;
        if (boxes_overlap(next->box, walk->box))
            return next;
    }
}

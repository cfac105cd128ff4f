/* Which mapped features are buildings, and which parts belong to which. */
#pragma once
#include "gen/city/survey.h"

enum {
    LARGEST_BUILDING = 1216, /* blocks across; anything larger is a mistake, and is left out */
    BUILDING_OVERHANG = 16,  /* how far beyond its features a building can paint */
    /* Where towers, masts, chimneys and tanks are found that have no building tag. */
    BARE_STRUCTURE_THEMES = THEME_LAND | THEME_POINT,
};

/* The buildings and parts of one area, which spare most questions a query of their own. */
typedef struct {
    survey *around;
    column_box area;
    feature_list features;
} outline_finder;

outline_finder outline_finder_of(survey *around, column_box area);
/* At least those that touch the area. */
feature_list outlines_near(const outline_finder *finder, column_box area);

/* An area with building=* that stands above ground. */
bool is_outline(const feature *mapped);
/* It has no walls, or they begin above the ground. */
bool starts_aloft(tag_list tags);

/* The feature that the building of `mapped` is settled from: itself, or the outline that it is a part of.
 * NULL if nothing comes of it, as of the lesser of two copies. */
const feature *outline_leader(const outline_finder *finder, const feature *mapped);
/* The area, with the whole of each building that reaches it. */
column_box outlines_extent(survey *around, column_box area);
/* Of features. The caller frees the list. */
GPtrArray *outline_parts(const outline_finder *finder, const feature *leader);

/* Which mapped features are buildings, and which parts belong to which. */
#pragma once
#include "gen/buildings/vicinity.h"

enum {
    LARGEST_BUILDING = 1216, /* blocks across; anything larger is a mistake, and is left out */
    BUILDING_OVERHANG = 16,  /* how far beyond its features a building can paint */
    /* Where towers, masts, chimneys and tanks are found that have no building tag. */
    BARE_STRUCTURE_THEMES = THEME_LAND | THEME_POINT,
};

/* An area with building=* that stands above ground. */
bool is_outline(const feature *mapped);
/* It has no walls, or they begin above the ground. */
bool starts_aloft(tag_list tags);

/* The feature that the building of `mapped` is settled from: itself, or the outline that it is a part of.
 * NULL if nothing comes of it, as of the lesser of two copies. */
const feature *outline_leader(vicinity *near, const feature *mapped);
/* The area, with the whole of each building that reaches it. */
column_box outlines_extent(survey *around, column_box area);
/* Of features. The caller frees the list. */
GPtrArray *outline_parts(vicinity *near, const feature *leader);

/* The tags of Simple 3D Buildings as prisms. */
#pragma once
#include "gen/buildings/character.h"
#include "gen/buildings/prism.h"

/* From the height or else the levels; 0 without either. */
double tagged_height_m(tag_list tags);

/* The part's own tags, then those of the outline that it inherits. The caller frees the list, but not its
 * texts. */
GArray *inherited_tags(tag_list own, tag_list outline);

/* Gives a prism that has its plan and tags its heights, counted from the ground, and its roof. Above 0,
 * `height_m` is used in place of what the tags say. */
void measure_prism(prism *solid, const building_context *context, const character *whole, bool is_part,
                   double height_m);

/* Chooses the roof's block for a prism that has its heights. `colour` stands in for imagery, and may be NULL.
 */
void cover_measured_prism(prism *solid, const building_context *context, const character *whole,
                          const rgb *colour);

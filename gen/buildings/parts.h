/* The prisms of a mapped building: its parts, and what they leave of its outline. */
#pragma once
#include "gen/buildings/measures.h"

/* An empty list, which frees what its prisms own. */
GArray *prism_list_new(void);
/* Makes one that has its plan and heights open, solid or neither. */
void prism_take_purpose(prism *solid, building_purpose purpose);

/* Of prisms, with heights from the ground; never empty. They own their plans, reliefs and lists of tags, and
 * point into the features for the rest. */
GArray *prisms_of(const building_context *context, const character *whole, tag_list outline_tags,
                  const footprint *outline, const GPtrArray *parts);

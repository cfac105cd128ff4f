/* Carries out the corrections while an index is built. */
#pragma once
#include "gen/osm/corrections.h"
#include "gen/osm/indexing/geometry.h"

typedef struct amending amending;

amending *amending_new(const corrections *set, geos_context geos);
void amending_free(amending *work);

/* What is corrected of `like` is also of `id`, unless that has a correction of its own. */
void amending_share(amending *work, osm_id id, osm_id like);
/* The parts within a corrected outline follow it. All outlines come before the first part. */
void amending_add_outline(amending *work, osm_id id, tag_list mapped, const GArray *rings);

/* Of tag. NULL when there is no correction. The caller frees it. */
GArray *amended_tags(amending *work, osm_id id, tag_list tags);
GArray *amended_part(amending *work, osm_id id, tag_list tags, const GEOSGeometry *shape);
/* For a part, only after `amended_part`. */
bool amending_removes(amending *work, osm_id id);

/* Warns of the ids that were never asked for. */
void amending_report(const amending *work);

/* `first`, and those of `second` whose keys it lacks, without any whose value is empty. The caller frees it.
 */
GArray *tags_together(tag_list first, tag_list second);

static inline tag_list tags_in(const GArray *tags)
{
    return (tag_list){(const void *)tags->data, tags->len};
}

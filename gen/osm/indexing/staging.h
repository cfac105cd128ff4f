/* The elements of all files, on disk, each once: in its newest version, and as whole as the files together
 * have it. */
#pragma once
#include <stdatomic.h>

#include "core/buffer.h"
#include "gen/osm/database.h"
#include "gen/osm/feature.h"
#include "gen/osm/indexing/locations.h"
#include "gen/osm/read/extent.h"
#include "gen/osm/read/osm_file.h"

typedef enum { ROLE_OF_OUTER, ROLE_OF_INNER, ROLE_OF_OTHER } member_role;

typedef struct {
    osm_id id;
    member_role role;
} staged_member;

/* Starts as {0}, and can be filled again and again. */
typedef struct {
    osm_id id;
    uint64_t rank;
    fixed_box limit; /* it is wanted only if it touches this */
    tag_list tags;
    const int64_t *links; /* a way's nodes, which may be packed places or 0; or see `staged_member_at` */
    size_t link_count;
    buffer row, tag_table;
} staged;

staged_member staged_member_at(const staged *relation, size_t index);
/* That of its file. */
int staged_priority(const staged *item);
void staged_clear(staged *item);

typedef struct {
    uint64_t elements[OSM_LAYER + 1];
    uint64_t unplaced; /* nodes without a valid place */
} file_tally;

typedef struct {
    database *db;
    locations *nodes;
    value_sample settled; /* nodes of buildings and streets */
    int64_t draft_offset; /* keeps one file's negative numbers from the next one's */
    uint64_t rows[OSM_LAYER + 1], steps;
    int64_t reported_at; /* long work logs its progress */
    GArray *answers;     /* of osm_file, without paths */
    const atomic_bool *is_called_off;
} staging;

staging *staging_new(const char *folder);
/* Removes its files. */
void staging_free(staging *stage);
bool staging_check(staging *stage, error *err);

bool staging_read(staging *stage, const osm_file *file, fixed_box limit, extent *seen, file_tally *tally,
                  error *err);

/* Whether a newer Overpass answer would have an element of this rank with a node here, if it still existed.
 */
bool staging_is_gone(const staging *stage, uint64_t rank, fixed_place at);
bool staging_find(staging *stage, osm_id id, staged *out);
/* In the order of their numbers. One walk at a time. */
void staging_walk(staging *stage, osm_type type, void (*visit)(void *context, const staged *item),
                  void *context);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(staged, staged_clear)

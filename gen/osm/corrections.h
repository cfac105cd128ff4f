/* corrections.csv in the world's folder: what the admin knows better than the map. Constant once loaded. */
#pragma once
#include "core/error.h"
#include "gen/osm/feature.h"

#define CORRECTIONS_FILE "corrections.csv"
/* The tag of a building whose height or roof is corrected, and so is not to be measured. */
#define CORRECTED_FORM_KEY "terrablock:corrected"

typedef struct {
    osm_id id;
    int line;
    bool is_absent;
    GArray *tags; /* of tag; an empty value removes one */
} correction;

typedef struct {
    GPtrArray *all; /* of correction, one for each id */
    GStringChunk *texts;
    uint64_t stamp; /* 0 when there is none */
} corrections;

/* A missing file holds none. A mistake is named with its line. */
corrections *corrections_load(const char *folder, error *err);
/* Accepts NULL. */
void corrections_free(corrections *set);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(corrections, corrections_free)

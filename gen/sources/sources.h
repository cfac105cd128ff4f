/* All of a world's sources, by role, the winner first: files before services, then by priority, then by
 * fineness, then as listed. */
#pragma once
#include "gen/lidar/lidar.h"
#include "gen/osm/index.h"
#include "gen/sources/source.h"

typedef struct {
    GPtrArray *by_role[ROLE_COUNT]; /* of source */
    GPtrArray *rasters;
    lidar_products *surveyed;
    cache *pages;
    raster_readers readers;

    /* NULL in a world that downloads nothing. */
    GPtrArray *services;
    mosaics *downloaded;
    char *markers;
} sources;

/* `config` and `frame` must outlive the result. */
sources *sources_open(const settings *config, const char *folder, const geo *frame, size_t memory_budget,
                      error *err);
/* Accepts NULL. */
void sources_free(sources *all);

void sources_sort(sources *all);
/* Whether it was made of a point cloud or a surface model, and is not among the settings. */
bool source_is_derived(const sources *all, const source *from);

/* The centre of the finest source, which needs no map yet. */
bool sources_centre(const settings *config, const char *folder, lat_lon *out, error *err);

/* Reads the end of every file, which is where a broken download shows, and looks for implausible values. */
bool sources_verify(sources *all, error *err);

#define DOWNLOAD_BORDER_M 25e3

/* The world's border: as set, or else the extent of the rasters and of what is `mapped` (which may be NULL),
 * within a limit. */
column_box sources_border(const sources *all, const osm_index *mapped, const world_settings *world,
                          const geo *frame);
/* The box around whatever lies within `limit`; empty when nothing does. */
column_box sources_extent(const sources *all, column_box limit);

void sources_stamp(const sources *all, source_role role, column_box area, int step, input_stamp *stamp);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sources, sources_free)

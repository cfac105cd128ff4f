/* A world's own vector layers, read as if they were OpenStreetMap. */
#pragma once
#include "config/settings.h"
#include "gen/osm/read/element.h"

/* Each point, line and polygon is an element of type OSM_LAYER, whose number follows from its place. A point
 * has one node, and each ring of a polygon is followed by a node without a place. */
bool vector_read(const char *path, const source_setting *setting, const element_sink *sink, error *err);

/* Changes with the setting, and with any file that belongs to the source. */
uint64_t vector_version(const char *path, const source_setting *setting);

/* Whether its name or its start is that of a vector file, or it is a folder or zip archive with one. Formats
 * that may hold models do not count. */
bool vector_is_at(const char *path);

/* From the source `first` on, turns each vector source without tags into one for each layer that is
 * recognised, with the tags that were guessed. Appends lines on the layers that are left out, and on what was
 * assumed. */
bool vector_sources_settle(settings *config, size_t first, const char *folder, GPtrArray *notes, error *err);

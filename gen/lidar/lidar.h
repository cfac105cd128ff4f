/* A world's point clouds and surface models, as the rasters and outlines that are made of them in
 * cache/lidar. From there on they are sources like any other. */
#pragma once
#include "config/settings.h"

typedef struct {
    GPtrArray *rasters; /* of source_setting, each for a folder */
    char *outlines;     /* a GeoJSON file with tags for properties; NULL if nothing was traced */
    GString *report;    /* lines for the user */
    int hold;           /* keeps the files from being cleared away */
} lidar_products;

/* Reads the files unless the cache is current. With no such source it is empty, and costs nothing. */
lidar_products *lidar_open(const settings *config, const char *folder, error *err);
/* Accepts NULL. */
void lidar_close(lidar_products *made);

/* Whether it is a LAS or LAZ file, or a folder or zip archive with one. */
bool lidar_is_at(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lidar_products, lidar_close)

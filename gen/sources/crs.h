/* Coordinate systems as people name them. */
#pragma once
#include <glib.h>
#include <ogr_srs_api.h>

/* With east before north. NULL if it is unknown. */
OGRSpatialReferenceH gdal_crs(const char *text);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRSpatialReferenceH, OSRRelease, NULL)

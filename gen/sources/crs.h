/* Coordinate systems as people name them. */
#pragma once
#include <glib.h>
#include <ogr_srs_api.h>

/* With east before north. NULL if it is unknown. */
OGRSpatialReferenceH gdal_crs(const char *text);
/* From `crs` to longitude and latitude. NULL if it has no known place on Earth. */
OGRCoordinateTransformationH gdal_to_degrees(OGRSpatialReferenceH crs);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRSpatialReferenceH, OSRRelease, NULL)

#include "gen/sources/crs.h"

#include <string.h>

OGRSpatialReferenceH gdal_crs(const char *text)
{
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    g_autofree char *full = g_strconcat(text[strspn(text, "0123456789+")] ? "" : "EPSG:", text, NULL);
    if (OSRSetFromUserInput(crs, full) != OGRERR_NONE) {
        OSRRelease(crs);
        return NULL;
    }
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

OGRCoordinateTransformationH gdal_to_degrees(OGRSpatialReferenceH crs)
{
    g_auto(OGRSpatialReferenceH) degrees = gdal_crs("EPSG:4326");
    return OCTNewCoordinateTransformation(crs, degrees);
}

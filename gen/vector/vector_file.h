/* The layers in a vector file, a folder or a zip archive, through GDAL. */
#pragma once
#include <gdal.h>
#include <ogr_srs_api.h>

#include "config/lat_lon.h"
#include "config/settings.h"

typedef struct {
    OGRLayerH handle;
    const char *name, *file;
} vector_layer;

typedef bool layer_visitor(void *context, const vector_layer *layer, error *err);

/* Visits those with geometry that the setting names, filtered by its `where`, on a thread without network. */
bool vector_layers_visit(const char *path, const source_setting *setting, layer_visitor *visit, void *context,
                         error *err);

/* Sets `out` to NULL at the end. */
bool vector_next(const vector_layer *layer, OGRFeatureH *out, error *err);

typedef struct {
    OGRCoordinateTransformationH to_lon_lat;
    char name[128];
    bool is_assumed, is_in_feet;
} layer_crs;

/* `given` may be NULL. */
bool layer_crs_find(const vector_layer *layer, const char *given, layer_crs *out, error *err);
void layer_crs_clear(layer_crs *crs);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(layer_crs, layer_crs_clear)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(OGRFeatureH, OGR_F_Destroy, NULL)

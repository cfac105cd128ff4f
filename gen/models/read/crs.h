/* The coordinate system of a city model, and the way from its coordinates to metres on the ground. */
#pragma once
#include "gen/models/read/reading.h"

typedef struct model_crs model_crs;

typedef enum { CRS_TYPED, CRS_OF_GML, CRS_EAST_FIRST } crs_source;

/* Knows EPSG and ESRI codes in all their spellings, and the German and Swiss names. Only what the user typed
 * may also be a bare number, WKT or a PROJ string. NULL when it is none of these. */
model_crs *crs_new(const char *name, crs_source source, axis_order order, error *err);
/* Accepts NULL. */
void crs_free(model_crs *system);

double crs_height_unit_m(const model_crs *system);
/* Where a point is, and what turns steps from it into metres east and north; heights stay. The first point
 * settles the order of the axes, unless the user gave it. */
bool crs_locate(model_crs *system, reading *session, vec3 point, lat_lon *place, transform *to_metres,
                error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(model_crs, crs_free)

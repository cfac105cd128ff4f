/* Turns the rows of a table, or the features of a vector file, into orders. */
#pragma once
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include "server/design/files/point_files.h"

typedef enum {
    COLUMN_LAT,
    COLUMN_LON,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_WKT,
    COLUMN_ELEVATION,
    COLUMN_HEIGHT,
    COLUMN_RADIUS,
    COLUMN_SLOPE,
    COLUMN_MODE,
    COLUMN_ID,
    COLUMN_NAME,
    COLUMN_DESIGN,
    COLUMN_LINKS,
    COLUMN_PATH,
    COLUMN_COUNT,
} point_column;

/* COLUMN_COUNT for a heading that means nothing here. */
point_column point_column_named(const char *heading);

typedef struct {
    const char *origin;              /* "line 3" */
    const char *cells[COLUMN_COUNT]; /* NULL where empty */
    OGRGeometryH geometry;           /* NULL: the cells have the position */
    bool has_decimal_comma;
} point_row;

typedef struct {
    point_reading_options options;
    char usual_design[DESIGN_NAME_SIZE];
    OGRCoordinateTransformationH to_degrees; /* NULL: they are in degrees */
    json_object *orders, *links;
    GHashTable *designs, *path_ends;
    int count;
} point_reader;

bool point_reader_add(point_reader *points, const point_row *row, error *err);
/* point_table.c */
bool point_table_read(point_reader *points, const char *path, error *err);

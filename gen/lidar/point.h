/* A measured point, in the classes that matter here. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

typedef enum {
    POINT_OTHER, /* unclassified, or of a class that says nothing here */
    POINT_GROUND,
    POINT_ROAD,
    POINT_WATER,
    POINT_PLANT,
    POINT_BUILDING,
    POINT_BRIDGE,
    POINT_NOISE, /* also wires, and what is withheld */
    POINT_KINDS
} point_kind;

typedef struct {
    double x, y; /* in the survey's CRS */
    float z;     /* metres */
    uint8_t kind;
    bool is_echo;      /* the pulse went on past it, as through leaves */
    uint8_t colour[4]; /* red, green, blue, infrared; 0 without */
} lidar_point;

typedef struct {
    bool (*take)(void *context, const lidar_point *points, size_t count, error *err);
    void *context;
} point_sink;

typedef struct {
    double west, south, east, north;
} crs_box;

/* A model as every format's reader hands it on: triangles in metres, x east, y north and z up. */
#pragma once
#include "config/lat_lon.h"
#include "core/buffer.h"
#include "core/colour.h"
#include "gen/models/mesh/transform.h"

typedef struct {
    vec3 at;
    float u, v; /* v runs up the image; NAN where the file gives none */
} vertex;

typedef struct {
    vertex corners[3];
    uint32_t material;
} triangle;

/* What a face is, where its file says so. Stored by number. */
typedef enum {
    MESH_UNKNOWN,
    MESH_WALL,
    MESH_ROOF,
    MESH_GROUND,
    MESH_WINDOW,
    MESH_DOOR,
    MESH_FLOOR,   /* outside and facing up: a terrace, a loggia, a bridge's deck */
    MESH_CEILING, /* outside and facing down: over a passage or an arcade */
    MESH_CLOSURE, /* not there in reality: it only seals an open side */
    MESH_FIXTURE, /* a chimney, balcony, stair or the like */
    MESH_ROLE_COUNT
} mesh_role;

typedef struct {
    rgb colour;          /* where there is no image */
    float opacity;       /* 0 to 1 */
    GBytes *image;       /* an image file's bytes, or NULL */
    uint64_t image_hash; /* of those bytes */
    char *image_name;    /* as the model's file writes it */
    mesh_role role;
    bool unstated; /* the file gives no colour, so `colour` is only a stand-in */
} material;

/* For surfaces of which the file says nothing. */
extern const material plain_material;

typedef struct {
    GArray *triangles;
    GArray *materials;
} mesh;

typedef enum {
    ALTITUDE_OVER_ORIGIN,    /* above the ground at the position */
    ALTITUDE_OVER_FOOTPRINT, /* above the ground under the model */
    ALTITUDE_ABSOLUTE,       /* above sea level, unless the terrain disagrees */
    ALTITUDE_HANGING,        /* above sea level, with walls that reach down to the ground */
    ALTITUDE_SURVEYED,       /* one object of a city model, seated on its own; its datum may be any */
} altitude_mode;

/* Where a mesh stands on Earth. */
typedef struct {
    lat_lon position;
    double altitude_m;
    altitude_mode mode;
    double heading, tilt, roll; /* degrees, clockwise about z, x and y */
    vec3 scale;
} placement;

typedef struct {
    vec3 min, max;
} bounds;

mesh *mesh_new(void);
/* Accepts NULL. */
void mesh_free(mesh *shape);
/* Takes a reference to the image and a copy of its name. Returns the material's number. */
uint32_t mesh_add_material(mesh *shape, material look);

/* A flat polygon of any shape. `ring_sizes` divides the corners into the outline and then its holes. */
bool triangulate(const vertex *corners, const size_t *ring_sizes, size_t ring_count, uint32_t material_number,
                 GArray *triangles, error *err);

void mesh_transform(mesh *shape, transform by);
/* Of the corners once transformed. Infinite when one of them is not finite. */
bounds mesh_bounds(const mesh *shape, const transform *by);
/* To the precision that `mesh_encode` keeps. */
void mesh_round(mesh *shape);
/* Compressed; images are named by their hash. docs/formats.md gives the layout. */
void mesh_encode(const mesh *shape, buffer *out);
/* Materials get their `image_hash`, but no image. NULL when the bytes are damaged, or of a newer format. */
mesh *mesh_decode(reader packed);

/* Scale, then roll, tilt and heading. */
transform placement_transform(const placement *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mesh, mesh_free)

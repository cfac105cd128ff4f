/* CityJSON 1.0 to 2.0 and CityJSONSeq. Objects and vertices may come in any order, so both are spooled. */
#pragma once
#include "gen/models/read/city.h"
#include "gen/models/read/json_stream.h"
#include "gen/models/read/spool.h"

bool cityjson_read(const source_file *file, error *err);

/* The rest is for cityjson_geometry.c. */

/* What one JSON text holds: the whole file, or one line of a sequence. */
typedef struct {
    pile *objects;         /* each an object's cells, then its id */
    spool *vertices, *uvs; /* of three doubles; of two floats */
    GArray *materials;     /* of material, without images */
    GPtrArray *textures;   /* links; NULL where there is none */
} cityjson_text;

typedef struct {
    const source_file *file;
    cityjson_text *head, *current; /* the same, but for the later lines of a sequence */
    vec3 scale, shift;
    char *material_theme, *texture_theme; /* NULL: the first */
    json_cell *template_cells;
    GPtrArray *templates;      /* of geometries among those cells */
    GArray *template_vertices; /* of vec3 */
    GArray *ring;              /* of vertex: room to work in */
} cityjson_file;

/* The highest level of detail among an object's geometries that have surfaces; -1 when there is none. */
double cityjson_detail(const cityjson_file *city, const json_cell *geometries);
/* Adds the faces of that level. `role` is for those of which the file says nothing. */
bool cityjson_add_faces(cityjson_file *city, const json_cell *geometries, mesh_role role, city_object *object,
                        error *err);

/* assimp trusts what it reads, so it runs in a process of its own, which has limits on its memory and time
 * and is given only the files below. What it finds comes back as plain records. */
#pragma once
#include <stdio.h>

#include "core/error.h"
#include "gen/models/mesh/mesh.h"

typedef struct {
    char *name; /* as the model links to it */
    GBytes *bytes;
} assimp_file;

/* The records are an assimp_counts; each material, followed by its link and its image; then faces, each
 * followed by its corners, up to the end. */
typedef struct {
    uint32_t materials;
} assimp_counts;

typedef struct {
    double colour[3], opacity;      /* NAN where the file gives none */
    uint32_t link_size, image_size; /* of a texture beside the file, or within it */
} assimp_material;

typedef struct {
    uint32_t material, corners;
    float tint[3]; /* the mean colour of its corners */
} assimp_face;

/* The first file is the model, and the ending of its name tells the format. Returns the records, rewound. */
FILE *assimp_run(const assimp_file *files, size_t count, error *err);

/* `import` of point clouds and vector files: they are checked, prepared and then listed among the world's
 * sources. */
#pragma once
#include "config/settings.h"

typedef struct {
    const char *crs, *layer, *tags, *where; /* may be NULL */
    double unit_m;                          /* of heights; 0 for the file's */
    bool is_placed;                         /* by options that only models take */
    bool as_json;
} source_options;

/* ROLE_LIDAR or ROLE_VECTOR; ROLE_UNSET for all that the readers of models should look at. */
source_role import_role_of(const char *path);
/* Returns the exit status. */
int import_sources(const char *folder, char *const *paths, int count, source_options options);

/* `import` of point clouds: they are checked, prepared and then listed among the world's sources. */
#pragma once
#include <stdbool.h>

typedef struct {
    const char *crs; /* may be NULL */
    double unit_m;   /* of heights; 0 for the file's */
    bool is_placed;  /* by options that only models take */
    bool as_json;
} lidar_options;

bool import_has_lidar(char *const *paths, int count);
/* Returns the exit status. */
int import_lidar(const char *folder, char *const *paths, int count, lidar_options options);

/* What the files that hold the models' SQL share. */
#pragma once
#include "gen/models/mesh/mesh.h"
#include "server/world/store_rows.h"

/* Of a row of model_files: neither staged ("?" and its path) nor waiting to be swept ("!" and its id).
 * While it is staged, its `content` is the Unix time at which an import last took it up. */
#define FILE_IS_LIVE "substr(path, 1, 1) = '/'"
#define RETIRE_FILES "UPDATE model_files SET path = '!' || id, name = '' WHERE "
#define RETIRE_FILE RETIRE_FILES "id = ?1"

static const char *const altitude_mode_names[] = {[ALTITUDE_OVER_ORIGIN] = "over_origin",
                                                  [ALTITUDE_OVER_FOOTPRINT] = "over_footprint",
                                                  [ALTITUDE_ABSOLUTE] = "absolute",
                                                  [ALTITUDE_HANGING] = "hanging",
                                                  [ALTITUDE_SURVEYED] = "surveyed"};

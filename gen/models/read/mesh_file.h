/* OBJ, glTF and GLB. */
#pragma once
#include "gen/models/read/formats.h"

bool mesh_file_read(const source_file *file, file_format format, error *err);

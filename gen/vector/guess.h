/* What a layer holds, judged by its name, its columns and its first features. */
#pragma once
#include "gen/vector/vector_file.h"

/* As the `tags` setting would say it; empty if nothing is recognised. The caller frees it. */
char *tags_guess(const vector_layer *layer, const source_setting *setting, const layer_crs *crs, error *err);

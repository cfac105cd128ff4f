/* Reads models back from a store by the layout in docs/formats.md alone. */
#pragma once
#include "gen/models/mesh/mesh.h"
#include "server/world/store.h"

/* With its images. */
mesh *stored_mesh(store *db, int64_t model);
placement stored_placement(store *db, int64_t model);
/* The first column of a query's first row, for the model ?1. `sql` must be a constant. */
GBytes *stored_blob(store *db, const char *sql, int64_t model);

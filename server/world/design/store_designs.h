/* The history of the designs in the store. A step adds new versions of some parts, and a part is as the
 * latest step that stands has left it. So undoing only marks a step. All of these block. */
#pragma once
#include "server/world/design/parts.h"
#include "server/world/store.h"

enum { STEP_SUMMARY_SIZE = 256, DESIGN_MOST_HEIGHTMAPS = 100 };

typedef struct {
    int64_t id; /* 0: none */
    char summary[STEP_SUMMARY_SIZE];
} design_step;

bool store_designs_create(store *db, error *err);
bool store_designs_exist(store *db, bool *out, error *err);

/* Of `design_part`, as if the step `flipped` (0: none) were undone or redone. The caller frees it. */
GArray *store_designs_load(store *db, int64_t flipped, error *err);
bool store_designs_last_id(store *db, int64_t *out, error *err);
/* The values of `parts` are `design_part`s. What the author has undone can no longer be redone. */
bool store_designs_add(store *db, const char *author, const char *summary, GHashTable *parts, error *err);
bool store_designs_next_step(store *db, const char *author, bool to_redo, design_step *out, error *err);
bool store_designs_flip(store *db, int64_t step, error *err);

/* It takes over the name, while stamps keep the heightmap that they were made with. */
bool store_heightmap_add(store *db, const char *name, const heightmap *relief, error *err);
/* An unknown name is an error that lists the known ones. */
bool store_heightmap_find(store *db, const char *name, int64_t *id, error *err);
heightmap *store_heightmap_load(store *db, int64_t id, error *err);

/* Imported models in the store, indexed by the columns that they cover. */
#pragma once
#include "gen/models/model_archive.h"
#include "server/world/store.h"

/* Makes the tables where they are missing. */
bool store_models_open(store *db, error *err);
/* Decodes every model. Counts the sound ones, and adds a text to `problems` for each file that has others. */
bool store_models_verify(store *db, uint64_t *sound, GPtrArray *problems, error *err);
/* Valid as long as the store. */
model_archive store_model_archive(store *db);

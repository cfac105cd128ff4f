/* The store's table of named places. All of these block. */
#pragma once
#include "net/pose.h"
#include "server/commands/given_names.h"
#include "server/world/store.h"

typedef struct {
    char name[GIVEN_NAME_SIZE];
    pose at;
} warp;

/* Makes the table if it is missing, and adds its rows to an array of `warp`. */
bool store_load_warps(store *db, GArray *out, error *err);
/* Replaces a warp of the same key. */
bool store_put_warp(store *db, const warp *place, error *err);
bool store_delete_warp(store *db, const char *name, error *err);

/* Copying a world, also while a server runs it. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct {
    bool with_downloads;
    bool with_regions;
    void (*progress)(void *context, uint64_t files_done, uint64_t files);
    void *context;
} backup_options;

typedef struct {
    uint64_t files, bytes;
} backup_report;

/* `destination` must not exist, or be an empty folder. It is there whole, with a sound store, or not at all.
 * Blocks. */
bool world_backup(const char *folder, const char *destination, backup_options options, backup_report *out,
                  error *err);

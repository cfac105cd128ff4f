/* Copying a world, also while a server runs it. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct {
    uint64_t files, bytes;
} backup_report;

/* `destination` must not exist, or be an empty folder. It is there whole or not at all. Blocks. */
bool world_backup(const char *folder, const char *destination, bool with_regions, backup_report *out,
                  error *err);

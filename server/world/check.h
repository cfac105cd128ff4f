/* Verifying a world, also while a server runs it. Nothing but the cache is written. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct {
    uint64_t regions, chunks, edited_chunks; /* that are sound */
    GPtrArray *problems;                     /* of text; the caller frees it */
} check_report;

/* Goes on past each problem as far as it can. Blocks. */
check_report world_check(const char *folder);

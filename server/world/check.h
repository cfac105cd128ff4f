/* Verifying a world, also while a server runs it. Nothing but the cache is written. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct {
    uint64_t regions, chunks, edited_chunks, models; /* that are sound */
    GPtrArray *problems;                             /* of text; the caller frees it */
} check_report;

/* Called from any thread. */
typedef void check_progress(void *context, uint64_t regions_done, uint64_t regions);

/* Goes on past each problem as far as it can. Blocks. */
check_report world_check(const char *folder, int threads, check_progress *progress, void *context);

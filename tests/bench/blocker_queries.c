/* Prints the milliseconds that a million queries of the blocker mask take at scattered places, and those of
 * the same queries of an array of bytes. */
#include <stdio.h>

#include "core/hash.h"
#include "gen/nature/blockers.h"

enum { QUERIES = 1000000, RUNS = 9 };

int main(void)
{
    static blockers mask;
    static uint8_t bytes[TILE_SIDE * TILE_SIDE];
    static column_pos places[QUERIES];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = hash_mix(1, i) % 3 == 0;
        blockers_mark(&mask, i, bytes[i]);
    }
    for (size_t n = 0; n < QUERIES; n++)
        places[n] =
            (column_pos){(int32_t)(hash_mix(2, n) % TILE_SIDE), (int32_t)(hash_mix(3, n) % TILE_SIDE)};

    gint64 mask_us = G_MAXINT64, bytes_us = G_MAXINT64;
    for (int run = 0; run < RUNS; run++) {
        int in_mask = 0, in_bytes = 0;
        gint64 start = g_get_monotonic_time();
        for (size_t n = 0; n < QUERIES; n++)
            in_mask += blockers_at(&mask, places[n]);
        gint64 middle = g_get_monotonic_time();
        for (size_t n = 0; n < QUERIES; n++)
            in_bytes += bytes[places[n].z * TILE_SIDE + places[n].x];
        gint64 end = g_get_monotonic_time();
        g_assert(in_mask == in_bytes);
        mask_us = MIN(mask_us, middle - start);
        bytes_us = MIN(bytes_us, end - middle);
    }
    printf("{\"mask_ms\": %.2f, \"bytes_ms\": %.2f}\n", (double)mask_us / 1000, (double)bytes_us / 1000);
    return 0;
}

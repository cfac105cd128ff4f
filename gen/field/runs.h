/* Stretches of equal bytes, so that loops can decide once for many cells. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The first cell after `from` that differs from it, or `end`. */
static inline size_t run_end(const uint8_t *bytes, size_t from, size_t end)
{
    size_t at = from + 1;
    while (at + sizeof(uint64_t) <= end && memcmp(bytes + at, bytes + at - 1, sizeof(uint64_t)) == 0)
        at += sizeof(uint64_t);
    while (at < end && bytes[at] == bytes[from])
        at++;
    return at;
}

static inline bool bytes_are_all(const uint8_t *bytes, size_t count, uint8_t value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0;
}

/* LAS stores numbers with the least byte first, at any alignment. */
#pragma once
#include <stdint.h>
#include <string.h>

static inline uint16_t las_u16(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t las_u32(const uint8_t *at)
{
    return las_u16(at) | (uint32_t)las_u16(at + 2) << 16;
}

static inline uint64_t las_u64(const uint8_t *at)
{
    return las_u32(at) | (uint64_t)las_u32(at + 4) << 32;
}

static inline double las_double(const uint8_t *at)
{
    uint64_t bits = las_u64(at);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

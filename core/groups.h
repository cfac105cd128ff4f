/* Numbered things that are joined into groups: a union-find. Each entry of `leaders` starts as its own
 * number, and a group is joined to another by setting its leader's entry. */
#pragma once
#include <stdint.h>

static inline uint32_t group_leader(uint32_t *leaders, uint32_t member)
{
    while (leaders[member] != member)
        member = leaders[member] = leaders[leaders[member]];
    return member;
}

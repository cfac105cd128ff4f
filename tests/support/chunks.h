/* Reading and comparing chunks. */
#pragma once
#include "core/chunk.h"

/* The state that `block_parse` gives. */
block_state state_named(const char *text);

/* Light from 0 to 15. Above the world is daylight, and below it darkness. */
int chunk_sky_light(const chunk *blocks, int x, int y, int z);
int chunk_block_light(const chunk *blocks, int x, int y, int z);

/* Blocks, biomes, sign texts and light, however each is held. */
void assert_same_chunk(const chunk *actual, const chunk *expected);

/* Veins of ore, by their depth under the ground, since the ground may lie at any height. */
#pragma once
#include "core/chunk.h"

/* Only stone is replaced, and none above `surface_y`, the chunk's lowest ground. */
void ores_paint(chunk *blocks, int surface_y);

/* Trees and street furniture, which solid cubes of their colours would not do justice to. */
#pragma once
#include "gen/models/voxels.h"

/* Mostly leaf green, about as tall as it is wide or taller, and on a narrow foot. */
bool resembles_a_tree(const voxels *shape);

/* Both free `shape` and return what takes its place. */

/* Leaves that fill its crown, on a trunk. */
voxels *as_tree(voxels *shape);
/* Posts where it is thin, and a slab where it is lower than a block. `height` is in blocks. */
voxels *as_furniture(voxels *shape, double height);

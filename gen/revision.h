#pragma once

/* Raised when the same inputs give other blocks. Cached layers are then made again; saved regions stay. */
enum { GENERATOR_REVISION = 2 };

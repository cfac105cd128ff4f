/* Hashes by which damage to large things in the cache is noticed when they are opened. Both give 0 for what
 * would take too long to read at every start. */
#pragma once
#include <stddef.h>
#include <stdint.h>

uint32_t seal_of_file(const char *path, size_t skipped_bytes);
/* Of the names and contents of all files at any depth, but for the one that holds the seal. */
uint32_t seal_of_folder(const char *folder, const char *skipped_name);

/* A guard against small archives that unpack to more than memory or patience can hold. */
#pragma once
#include "core/error.h"

/* Reads through a .zip, .kmz or .gz, since the sizes that it states may be false. Any other file passes, and
 * so does one that cannot be read, which is for its reader to explain. */
bool unpacking_check(const char *path, error *err);

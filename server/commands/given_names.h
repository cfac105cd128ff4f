/* The names that operators give to warps and tours. */
#pragma once
#include "core/error.h"

enum { GIVEN_NAME_LETTERS = 32, GIVEN_NAME_SIZE = 4 * GIVEN_NAME_LETTERS + 1 };

/* `what` is "warp" or "tour". */
bool given_name_check(const char *name, const char *what, error *err);
/* The same for names that differ only in letter case. The caller frees it. */
char *given_name_key(const char *name);
/* Of a name in the store, where anything may have been written. */
void given_name_copy(char out[GIVEN_NAME_SIZE], const char *stored);

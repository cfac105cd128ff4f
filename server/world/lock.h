/* Who may write to a world: one server or command, or any number of shards. */
#pragma once
#include "core/error.h"

/* Both return a file that holds the lock until it is closed, or -1. The kernel drops the lock with the
 * process, so a crash leaves nothing to clear away. */
int lock_take(const char *folder, error *err);
int lock_share(const char *folder, error *err);

/* Who may write to a world: one server or command, or any number of shards. The kernel drops a lock with its
 * process, so a crash leaves nothing to clear away. */
#pragma once
#include "core/error.h"

typedef struct world_lock world_lock;

world_lock *lock_take(const char *folder, error *err);
world_lock *lock_share(const char *folder, error *err);
/* Accepts NULL. */
void lock_release(world_lock *held);

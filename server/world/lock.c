#include "server/world/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

struct world_lock {
    int file;   /* other machines see this lock */
    int folder; /* and this one holds when an admin deletes the file */
};

static bool explain(const char *folder, const char *path, int contested, error *err)
{
    if (errno != EWOULDBLOCK)
        return error_set(err, "cannot lock %s: %s", path, g_strerror(errno));
    if (flock(contested, LOCK_SH | LOCK_NB) == 0)
        return error_set(err, "%s is in use by shards of a pre-warm; wait until they end", folder);
    g_autofree char *holder = NULL;
    g_file_get_contents(path, &holder, NULL, NULL);
    gint64 process = holder ? g_ascii_strtoll(holder, NULL, 10) : 0;
    g_autofree char *number = process ? g_strdup_printf(" (process %" G_GINT64_FORMAT ")", process) : NULL;
    return error_set(err, "%s is in use by another Terrablock%s; stop it, or wait until it ends", folder,
                     number ? number : "");
}

static bool is_contested(int descriptor, int kind)
{
    return flock(descriptor, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

static bool hold(world_lock *held, const char *folder, const char *path, int kind, error *err)
{
    held->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    held->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    /* Some clusters' file systems have no locks. There the store's log tells a shard of a writer. */
    if (held->file < 0 ||
        (kind == LOCK_SH ? is_contested(held->file, kind) : flock(held->file, kind | LOCK_NB) != 0))
        return explain(folder, path, held->file, err);
    return !is_contested(held->folder, kind) || explain(folder, path, held->folder, err);
}

static world_lock *lock(const char *folder, int kind, error *err)
{
    g_autofree char *path = g_build_filename(folder, "terrablock.lock", NULL);
    world_lock *held = g_new(world_lock, 1);
    if (!hold(held, folder, path, kind, err))
        g_clear_pointer(&held, lock_release);
    return held;
}

world_lock *lock_take(const char *folder, error *err)
{
    world_lock *held = lock(folder, LOCK_EX, err);
    if (held && ftruncate(held->file, 0) == 0)
        dprintf(held->file, "%d", getpid());
    return held;
}

world_lock *lock_share(const char *folder, error *err)
{
    return lock(folder, LOCK_SH, err);
}

void lock_release(world_lock *held)
{
    if (!held)
        return;
    if (held->folder >= 0)
        close(held->folder);
    if (held->file >= 0)
        close(held->file);
    g_free(held);
}

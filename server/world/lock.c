#include "server/world/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

static void explain(const char *folder, const char *path, int file, error *err)
{
    if (errno != EWOULDBLOCK) {
        error_set(err, "cannot lock %s: %s", path, g_strerror(errno));
    } else if (flock(file, LOCK_SH | LOCK_NB) == 0) {
        error_set(err, "%s is in use by shards of a pre-warm; wait until they end", folder);
    } else {
        g_autofree char *holder = NULL;
        g_file_get_contents(path, &holder, NULL, NULL);
        error_set(err,
                  "%s is in use by another Terrablock (process %" G_GINT64_FORMAT
                  "); stop it, or wait until it ends",
                  folder, holder ? g_ascii_strtoll(holder, NULL, 10) : 0);
    }
}

static int lock(const char *folder, int kind, error *err)
{
    g_autofree char *path = g_build_filename(folder, "terrablock.lock", NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    /* Some clusters' file systems have no locks. There the store's log tells a shard of a writer. */
    if (file >= 0 && (flock(file, kind | LOCK_NB) == 0 || (kind == LOCK_SH && errno != EWOULDBLOCK)))
        return file;
    explain(folder, path, file, err);
    if (file >= 0)
        close(file);
    return -1;
}

int lock_take(const char *folder, error *err)
{
    int file = lock(folder, LOCK_EX, err);
    if (file >= 0 && ftruncate(file, 0) == 0)
        dprintf(file, "%d", getpid());
    return file;
}

int lock_share(const char *folder, error *err)
{
    return lock(folder, LOCK_SH, err);
}

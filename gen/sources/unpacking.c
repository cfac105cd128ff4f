#include "gen/sources/unpacking.h"

#include <cpl_string.h>

#include "core/text.h"

enum { MOST_RATIO = 200, FREE_MB = 32, DEEPEST_ARCHIVE = 2, STEP_BYTES = 1 << 16 };

static bool stream_fits(const char *path, int64_t *room)
{
    VSILFILE *in = VSIFOpenL(path, "rb");
    g_autofree char *bytes = g_malloc(STEP_BYTES);
    for (size_t size; in && *room >= 0 && (size = VSIFReadL(bytes, 1, STEP_BYTES, in)) > 0;)
        *room -= (int64_t)size;
    if (in)
        VSIFCloseL(in);
    return *room >= 0;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_ARCHIVE
static bool archive_fits(const char *path, int depth, int64_t *room)
{
    if (text_matches("\\.gz$", path)) {
        g_autofree char *inside = g_strconcat("/vsigzip/", path, NULL);
        return stream_fits(inside, room);
    }
    if (depth == DEEPEST_ARCHIVE || !text_matches("\\.(zip|kmz)$", path))
        return true;
    g_autofree char *inside = g_strconcat("/vsizip/", depth > 0 ? "{" : "", path, depth > 0 ? "}" : "", NULL);
    char **names = VSIReadDirRecursive(inside);
    bool fits = true;
    for (char **name = names; fits && name && *name; name++) {
        g_autofree char *member = g_strconcat(inside, "/", *name, NULL);
        fits = stream_fits(member, room) && archive_fits(member, depth + 1, room);
    }
    CSLDestroy(names);
    return fits;
}

bool unpacking_check(const char *path, error *err)
{
    VSIStatBufL status;
    if (VSIStatL(path, &status) != 0)
        return true;
    int64_t room = MAX((int64_t)FREE_MB << 20, MOST_RATIO * (int64_t)status.st_size);
    return archive_fits(path, 0, &room) ||
           error_set(err, "it unpacks to more than %d times its size; if that is right, unpack it yourself",
                     MOST_RATIO);
}

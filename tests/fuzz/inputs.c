/* The forms in which targets hand an input to a parser. */
#include <fcntl.h>
#include <libdeflate.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "support/testing.h"

char *input_text(const uint8_t *bytes, size_t size)
{
    return g_strndup((const char *)bytes, strnlen((const char *)bytes, size));
}

const char *input_file(const char *name, const void *bytes, size_t size)
{
    static const char *folder;
    if (!folder)
        folder = scratch_folder();
    const char *path = path_in(folder, name);
    /* Not O_TRUNC, after which ext4 writes to the disk on closing. */
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    if (write(file, bytes, size) != (ssize_t)size || ftruncate(file, (off_t)size) != 0)
        g_error("cannot write %s", path);
    close(file);
    return path;
}

void put_deflated(buffer *out, const uint8_t *bytes, size_t size)
{
    static struct libdeflate_compressor *storer;
    if (!storer)
        storer = libdeflate_alloc_compressor(0);
    size_t room = libdeflate_zlib_compress_bound(storer, size);
    uint8_t *to = buffer_reserve(out, room);
    out->size += libdeflate_zlib_compress(storer, bytes, size, to, room);
}

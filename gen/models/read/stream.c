#include "gen/models/read/stream.h"

#include <zlib.h>

#include "gen/models/model_limits.h"

enum { CHUNK_BYTES = 64 << 10, GZIP_WINDOW = 16 + MAX_WBITS };

struct byte_stream {
    reading *session;
    bundle_file *file;
    bool is_gzip, within_member;
    z_stream gzip; /* its input is used for plain files too */
    uint64_t size, taken, given;
    double inflation;
    uint8_t chunk[CHUNK_BYTES];
};

static bool refill(byte_stream *stream, error *err)
{
    if (stream->gzip.avail_in > 0)
        return true;
    ptrdiff_t size = bundle_file_read(stream->file, stream->chunk, sizeof stream->chunk, err);
    if (size < 0)
        return false;
    stream->taken += (uint64_t)size;
    stream->gzip.next_in = stream->chunk;
    stream->gzip.avail_in = (uInt)size;
    return reading_carry_on(stream->session, err);
}

byte_stream *stream_open(const source_file *file, error *err)
{
    g_autoptr(byte_stream) stream = g_new0(byte_stream, 1);
    stream->session = file->session;
    stream->size = bundle_size(file->files, file->path);
    stream->inflation = bundle_inflation(file->files, file->path);
    stream->file = bundle_open(file->files, file->path, err);
    if (!stream->file || !refill(stream, err))
        return NULL;
    stream->is_gzip = stream->gzip.avail_in >= 2 && memcmp(stream->chunk, "\x1f\x8b", 2) == 0;
    if (stream->is_gzip && inflateInit2(&stream->gzip, GZIP_WINDOW) != Z_OK)
        g_assert_not_reached();
    return g_steal_pointer(&stream);
}

void stream_close(byte_stream *stream)
{
    if (!stream)
        return;
    if (stream->is_gzip)
        inflateEnd(&stream->gzip);
    bundle_file_close(stream->file);
    g_free(stream);
}

static bool unpack_some(byte_stream *stream, error *err)
{
    uInt room = stream->gzip.avail_out;
    int result = inflate(&stream->gzip, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END)
        return error_set(err, "it is damaged or cut short; copy or download it again");
    stream->within_member = result == Z_OK;
    if (result == Z_STREAM_END)
        inflateReset(&stream->gzip);
    stream->given += room - stream->gzip.avail_out;
    double allowed = (double)stream->taken / stream->inflation * LIMIT_PACKING_RATIO;
    return (double)stream->given <= allowed + (LIMIT_PACKING_FREE_MB << 20) ||
           error_set(err, "it unpacks to more than %d times its size, which is refused", LIMIT_PACKING_RATIO);
}

ptrdiff_t stream_read(byte_stream *stream, void *out, size_t size, error *err)
{
    z_stream *gzip = &stream->gzip;
    gzip->next_out = out;
    gzip->avail_out = (uInt)size;
    while (gzip->avail_out > 0) {
        if (!refill(stream, err))
            return -1;
        if (gzip->avail_in == 0 && !stream->within_member)
            break;
        if (stream->is_gzip) {
            if (!unpack_some(stream, err))
                return -1;
            continue;
        }
        uInt part = MIN(gzip->avail_in, gzip->avail_out);
        gzip->next_out = mempcpy(gzip->next_out, gzip->next_in, part);
        gzip->avail_out -= part;
        gzip->next_in += part;
        gzip->avail_in -= part;
    }
    return (ptrdiff_t)(size - gzip->avail_out);
}

double stream_share(const byte_stream *stream)
{
    return (double)(stream->taken - stream->gzip.avail_in) / (double)MAX(stream->size, 1);
}

#include "gen/models/packing.h"

#include <glib.h>
#include <libdeflate.h>

enum { LEVEL = 1, DEFLATE_MAX_RATIO = 1032 };

void blob_pack(uint8_t format, const buffer *plain, buffer *out)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    g_assert(compressor);
    size_t bound = libdeflate_zlib_compress_bound(compressor, plain->size);
    buffer_put_u8(out, format);
    buffer_put_u32(out, (uint32_t)plain->size);
    uint8_t *room = buffer_reserve(out, bound);
    out->size += libdeflate_zlib_compress(compressor, plain->data, plain->size, room, bound);
    libdeflate_free_compressor(compressor);
}

bool blob_unpack(uint8_t format, reader packed, buffer *out)
{
    if (reader_u8(&packed) != format)
        return false;
    size_t size = reader_u32(&packed);
    if (packed.failed || size > packed.left * DEFLATE_MAX_RATIO)
        return false;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    g_assert(decompressor);
    enum libdeflate_result result = libdeflate_zlib_decompress(decompressor, packed.at, packed.left,
                                                               buffer_extend(out, size), size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS;
}

#include "core/deflate.h"

#include <isa-l/igzip_lib.h>

#include "core/scratch.h"

typedef struct {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL1_SMALL];
} deflater;

void deflate_quickly(const buffer *plain, buffer *out)
{
    static GPrivate per_thread = G_PRIVATE_INIT(g_free);
    deflater *own = thread_scratch(&per_thread, sizeof *own);
    size_t room = plain->size + plain->size / 8 + ISAL_DEF_MAX_HDR_SIZE;
    struct isal_zstream *stream = &own->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = own->tables;
    stream->level_buf_size = sizeof own->tables;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->next_in = plain->data;
    stream->avail_in = (uint32_t)plain->size;
    stream->next_out = buffer_reserve(out, room);
    stream->avail_out = (uint32_t)room;
    int result = isal_deflate_stateless(stream);
    g_assert(result == COMP_OK); /* what does not shrink is stored, and that fits */
    out->size += stream->total_out;
}

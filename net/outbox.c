#include "net/outbox.h"

#include <assert.h>
#include <glib.h>

#include "core/deflate.h"
#include "core/scratch.h"
#include "net/wire.h"

static void free_packed(void *packed)
{
    buffer_free(packed);
    g_free(packed);
}

/* The result belongs to the thread, and lasts until its next call. */
static const buffer *deflated(const buffer *plain)
{
    static GPrivate per_thread = G_PRIVATE_INIT(free_packed);
    buffer *packed = thread_scratch(&per_thread, sizeof *packed);
    packed->size = 0;
    deflate_quickly(plain, packed);
    return packed;
}

void outbox_free(outbox *out)
{
    buffer_free(&out->frames);
    buffer_free(&out->body);
}

buffer *packet_begin(outbox *out, packet_kind kind)
{
    int id = version_packet_id(out->version, kind);
    assert(id >= 0);
    out->body.size = 0;
    put_varint(&out->body, id);
    return &out->body;
}

void packet_end(outbox *out)
{
    if (!out->compressed) {
        put_bytes(&out->frames, out->body.data, out->body.size);
        return;
    }
    int32_t inflated_size = out->body.size >= COMPRESSION_THRESHOLD ? (int32_t)out->body.size : 0;
    const buffer *content = inflated_size > 0 ? deflated(&out->body) : &out->body;
    put_varint(&out->frames, varint_size(inflated_size) + (int32_t)content->size);
    put_varint(&out->frames, inflated_size);
    buffer_put(&out->frames, content->data, content->size);
}

void send_empty(outbox *out, packet_kind kind)
{
    packet_begin(out, kind);
    packet_end(out);
}

void send_varint(outbox *out, packet_kind kind, int32_t value)
{
    put_varint(packet_begin(out, kind), value);
    packet_end(out);
}

void send_long(outbox *out, packet_kind kind, uint64_t value)
{
    buffer_put_u64(packet_begin(out, kind), value);
    packet_end(out);
}

void send_frames(outbox *out, const buffer *frames)
{
    buffer_put(&out->frames, frames->data, frames->size);
}

#include "gen/models/read/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, CACHED_PAGES = 1024, TAIL_BYTES = 4 << 20, FIRST_SLOTS = 64 };

typedef struct {
    uint64_t number; /* from 1 */
    uint8_t bytes[PAGE_BYTES];
} page;

struct spool {
    const char *folder;
    int file, failure;
    uint64_t written; /* whole pages */
    buffer tail;
    page *pages;
};

spool *spool_new(const char *folder)
{
    spool *kept = g_new(spool, 1);
    *kept = (spool){.folder = folder ? folder : g_get_tmp_dir(), .file = -1};
    return kept;
}

void spool_empty(spool *kept)
{
    if (kept->file >= 0)
        close(kept->file);
    kept->file = -1;
    kept->written = kept->tail.size = 0;
    g_clear_pointer(&kept->pages, g_free);
}

void spool_free(spool *kept)
{
    if (!kept)
        return;
    spool_empty(kept);
    buffer_free(&kept->tail);
    g_free(kept);
}

static void write_pages(spool *kept)
{
    errno = 0;
    if (!kept->pages) {
        g_autofree char *path = g_build_filename(kept->folder, "import-XXXXXX", NULL);
        kept->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        unlink(path);
        kept->pages = g_new0(page, CACHED_PAGES);
    }
    size_t size = kept->tail.size / PAGE_BYTES * PAGE_BYTES;
    if (!kept->failure && (kept->file < 0 || write(kept->file, kept->tail.data, size) != (ssize_t)size))
        kept->failure = errno ? errno : ENOSPC;
    kept->written += size;
    kept->tail.size -= size;
    memmove(kept->tail.data, kept->tail.data + size, kept->tail.size);
}

void spool_append(spool *kept, const void *bytes, size_t size)
{
    buffer_put(&kept->tail, bytes, size);
    if (kept->tail.size >= TAIL_BYTES)
        write_pages(kept);
}

uint64_t spool_size(const spool *kept)
{
    return kept->written + kept->tail.size;
}

static const page *page_at(spool *kept, uint64_t index)
{
    page *held = &kept->pages[index % CACHED_PAGES];
    if (held->number != index + 1 && !kept->failure &&
        pread(kept->file, held->bytes, PAGE_BYTES, (off_t)(index * PAGE_BYTES)) != PAGE_BYTES)
        kept->failure = EIO;
    held->number = index + 1;
    return held;
}

void spool_read(spool *kept, uint64_t offset, void *out, size_t size)
{
    uint8_t *to = out;
    while (size > 0 && offset < kept->written) {
        size_t within = offset % PAGE_BYTES, part = MIN(size, PAGE_BYTES - within);
        memcpy(to, page_at(kept, offset / PAGE_BYTES)->bytes + within, part);
        to += part;
        offset += part;
        size -= part;
    }
    if (size > 0)
        memcpy(to, kept->tail.data + (offset - kept->written), size);
}

bool spool_check(const spool *kept, error *err)
{
    return !kept->failure ||
           error_set(err, "cannot keep a temporary file in %s: %s", kept->folder, g_strerror(kept->failure));
}

typedef struct {
    uint64_t key, start;
} record;

struct pile {
    spool *bytes;
    GArray *records;
    uint32_t *slots; /* records' numbers, from 1 */
    size_t slot_count;
};

pile *pile_new(const char *folder)
{
    pile *records = g_new(pile, 1);
    *records = (pile){spool_new(folder), g_array_new(false, false, sizeof(record)), NULL, 0};
    return records;
}

void pile_empty(pile *records)
{
    spool_empty(records->bytes);
    g_array_set_size(records->records, 0);
    g_clear_pointer(&records->slots, g_free);
    records->slot_count = 0;
}

void pile_free(pile *records)
{
    if (!records)
        return;
    spool_free(records->bytes);
    g_array_unref(records->records);
    g_free(records->slots);
    g_free(records);
}

static const record *record_at(const pile *records, size_t number)
{
    return &g_array_index(records->records, record, number);
}

/* The key's own slot, or the free one where it belongs. */
static uint32_t *slot_of(const pile *records, uint64_t key)
{
    size_t slot = key & (records->slot_count - 1);
    while (records->slots[slot] && record_at(records, records->slots[slot] - 1)->key != key)
        slot = (slot + 1) & (records->slot_count - 1);
    return &records->slots[slot];
}

void pile_put(pile *records, uint64_t key, const void *bytes, size_t size)
{
    uint32_t first_new = records->records->len;
    g_array_append_val(records->records, ((record){key, spool_size(records->bytes)}));
    spool_append(records->bytes, bytes, size);
    if (2 * pile_count(records) > records->slot_count) {
        g_free(records->slots);
        records->slot_count = MAX(2 * records->slot_count, FIRST_SLOTS);
        records->slots = g_new0(uint32_t, records->slot_count);
        first_new = 0;
    }
    for (uint32_t i = first_new; i < records->records->len; i++) {
        uint32_t *slot = slot_of(records, record_at(records, i)->key);
        *slot = *slot ? *slot : i + 1;
    }
}

size_t pile_count(const pile *records)
{
    return records->records->len;
}

ptrdiff_t pile_find(const pile *records, uint64_t key)
{
    return records->slots ? (ptrdiff_t)*slot_of(records, key) - 1 : -1;
}

bool pile_get(pile *records, size_t number, buffer *out, error *err)
{
    uint64_t start = record_at(records, number)->start;
    uint64_t end =
        number + 1 < pile_count(records) ? record_at(records, number + 1)->start : spool_size(records->bytes);
    out->size = 0;
    spool_read(records->bytes, start, buffer_extend(out, end - start), end - start);
    return spool_check(records->bytes, err);
}

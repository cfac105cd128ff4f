#include "server/world/saved.h"

#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/log.h"
#include "nbt/anvil.h"

enum {
    OPEN_REGIONS = 96, /* each holds a file descriptor and 32 KiB */
    RECORD_BYTES = 26,
    NOTE_BYTES = 8 + REGION_SLOTS * RECORD_BYTES + 8, /* the mark, the records, their hash */
};

static const char note_mark[8] = {'T', 'e', 'r', 'r', 'a', 'b', 'k', '1'};

struct saved_regions {
    char *folder; /* of the region files */
    cache *open;
};

static void free_region(void *value)
{
    saved_region *region = value;
    region_close(region->file);
    g_free(region->path);
    g_free(region);
}

saved_regions *saved_new(const char *folder)
{
    saved_regions *saved = g_new0(saved_regions, 1);
    saved->folder = folder ? g_build_filename(folder, "region", NULL) : NULL;
    saved->open = cache_new(OPEN_REGIONS * sizeof(saved_region), free_region);
    return saved;
}

void saved_free(saved_regions *saved)
{
    if (!saved)
        return;
    cache_free(saved->open);
    g_free(saved->folder);
    g_free(saved);
}

static void put_note(buffer *note, const chunk_record *records)
{
    buffer_put(note, note_mark, sizeof note_mark);
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        buffer_put_u64(note, records[slot].stamp.blocks);
        buffer_put_u64(note, records[slot].stamp.surroundings);
        buffer_put_u32(note, records[slot].stamp.edits);
        buffer_put_u32(note, records[slot].checksum);
        buffer_put_u16(note, (uint16_t)records[slot].revision);
    }
    buffer_put_u64(note, hash_bytes(0, note->data, note->size));
}

static bool read_note(const region_file *file, chunk_record *records)
{
    uint8_t note[NOTE_BYTES];
    size_t hashed = NOTE_BYTES - sizeof(uint64_t);
    reader tail = {.at = note + hashed, .left = sizeof(uint64_t)};
    if (!region_read_note(file, note, sizeof note) || memcmp(note, note_mark, sizeof note_mark) != 0 ||
        reader_u64(&tail) != hash_bytes(0, note, hashed))
        return false;
    reader in = {.at = note + sizeof note_mark, .left = hashed - sizeof note_mark};
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        records[slot].stamp.blocks = reader_u64(&in);
        records[slot].stamp.surroundings = reader_u64(&in);
        records[slot].stamp.edits = reader_u32(&in);
        records[slot].checksum = reader_u32(&in);
        records[slot].revision = reader_u16(&in);
    }
    return true;
}

typedef struct {
    const char *folder;
    region_pos pos;
} region_request;

static void *open_region(void *context, size_t *size, error *err)
{
    const region_request *request = context;
    saved_region *region = g_new0(saved_region, 1);
    *size = sizeof *region;
    if (!request->folder)
        return region;
    region->path = region_path(request->folder, request->pos);
    region->file = region_open(request->folder, request->pos, err);
    if (!region->file)
        g_clear_pointer(&region, free_region);
    else if (region_exists(region->file) && !read_note(region->file, region->records))
        log_warning("%s is damaged; its chunks will be made again, with their edits", region->path);
    return region;
}

cache_entry *saved_get(saved_regions *saved, region_pos pos, error *err)
{
    return cache_get(saved->open, xz_key(pos.x, pos.z), open_region, &(region_request){saved->folder, pos},
                     err);
}

static void report_damage(const saved_region *region, const error *cause)
{
    if (!atomic_flag_test_and_set((atomic_flag *)&region->damage_reported))
        log_warning("%s has a damaged chunk (%s); what is damaged will be made again, with its edits",
                    region->path, cause->message);
}

static uint32_t checksum_of(const buffer *bytes, size_t start, size_t size)
{
    return (uint32_t)hash_bytes(0, bytes->data + start, size);
}

/* Appends the compressed chunk, or nothing. */
static bool read_checked(const saved_region *region, int slot, buffer *out, error *err)
{
    size_t start = out->size;
    if (region_read(region->file, slot, out, err) &&
        (checksum_of(out, start, out->size - start) == region->records[slot].checksum ||
         error_set(err, "its checksum is wrong")))
        return true;
    out->size = start;
    return false;
}

static bool read_or_report(const saved_region *region, int slot, buffer *out)
{
    error cause;
    bool is_read = read_checked(region, slot, out, &cause);
    if (!is_read)
        report_damage(region, &cause);
    return is_read;
}

bool saved_is_intact(const saved_region *region, int slot)
{
    buffer bytes = {0};
    bool is_intact = read_or_report(region, slot, &bytes);
    buffer_free(&bytes);
    return is_intact;
}

static chunk *decode(const saved_region *region, chunk_pos pos, world_height height, error *err)
{
    buffer bytes = {0};
    chunk *blocks = read_checked(region, region_slot_of(pos), &bytes, err)
                        ? anvil_decode(bytes.data, bytes.size, pos, height, err)
                        : NULL;
    buffer_free(&bytes);
    return blocks;
}

chunk *saved_chunk(const saved_region *region, chunk_pos pos, world_height height)
{
    error cause;
    chunk *blocks = decode(region, pos, height, &cause);
    if (!blocks)
        report_damage(region, &cause);
    return blocks;
}

static void keep_others(const saved_region *present, region_update *update)
{
    buffer *bytes = &update->content.bytes;
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        region_entry *entry = &update->content.entries[slot];
        size_t start = bytes->size;
        if (entry->size > 0) {
            update->records[slot].checksum = checksum_of(bytes, entry->start, entry->size);
        } else if (present->records[slot].revision > 0 && read_or_report(present, slot, bytes)) {
            *entry = (region_entry){start, bytes->size - start, region_time(present->file, slot)};
            update->records[slot] = present->records[slot];
        } else {
            update->records[slot] = (chunk_record){0};
        }
    }
}

bool saved_write(saved_regions *saved, region_pos pos, region_update *update, error *err)
{
    g_autoptr(cache_entry) present = saved_get(saved, pos, err);
    buffer note = {0};
    if (present) {
        keep_others(cache_value(present), update);
        put_note(&note, update->records);
    }
    bool ok = present && folder_create(saved->folder, err) &&
              region_write(saved->folder, pos, &update->content, &note, err);
    cache_forget(saved->open, xz_key(pos.x, pos.z));
    buffer_free(&note);
    return ok;
}

static bool is_left_over(const char *name, const chunk_area *area)
{
    const char *mark = strstr(name, REGION_STAGING_MARK);
    if (!mark || !area)
        return mark != NULL;
    g_autofree char *final_name = g_strndup(name, (size_t)(mark - name));
    region_pos pos;
    region_mask mask = region_parse_name(final_name, &pos) ? area_mask(area, pos) : (region_mask){0};
    return region_mask_count(&mask) > 0;
}

void saved_tidy(saved_regions *saved, const chunk_area *area)
{
    g_autoptr(GDir) listing = g_dir_open(saved->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(saved->folder, name, NULL);
        if (is_left_over(name, area))
            unlink(path);
    }
}

bool saved_verify(saved_regions *saved, region_pos pos, world_height height, uint64_t *sound, error *err)
{
    g_autofree char *path = region_path(saved->folder, pos);
    g_autoptr(region_file) file = region_open(saved->folder, pos, err);
    saved_region region = {.file = file};
    if (!file)
        return false;
    if (!read_note(file, region.records))
        return error_set(err, "%s is damaged from its start", path);
    int damaged = 0;
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        if (region.records[slot].revision == 0)
            continue;
        g_autoptr(chunk) blocks = decode(&region, chunk_of_slot(pos, slot), height, err);
        *sound += blocks != NULL;
        damaged += !blocks;
    }
    return damaged == 0 || error_set(err, "%s is damaged in %d of its chunks", path, damaged);
}

static bool is_outdated(const region_file *file)
{
    chunk_record records[REGION_SLOTS];
    if (!read_note(file, records))
        return false;
    for (int slot = 0; slot < REGION_SLOTS; slot++) {
        if (records[slot].revision > 0 && records[slot].revision != GENERATOR_REVISION)
            return true;
    }
    return false;
}

GArray *saved_list(saved_regions *saved)
{
    GArray *found = g_array_new(false, false, sizeof(region_pos));
    g_autoptr(GDir) listing = saved->folder ? g_dir_open(saved->folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        region_pos pos;
        if (region_parse_name(name, &pos))
            g_array_append_val(found, pos);
    }
    return found;
}

bool saved_census(saved_regions *saved, region_census *out, error *err)
{
    *out = (region_census){0};
    g_autoptr(GArray) regions = saved_list(saved);
    for (guint i = 0; i < regions->len; i++) {
        g_autoptr(region_file) file = region_open(saved->folder, g_array_index(regions, region_pos, i), err);
        if (!file)
            return false;
        out->saved++;
        out->outdated += is_outdated(file);
    }
    return true;
}

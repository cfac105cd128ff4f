/* The region files of a save, each with a record of what its chunks were made from. The records are in the
 * file itself, so that they cannot part from the chunks. Any thread may call these, and all of them block. */
#pragma once
#include <stdatomic.h>

#include "core/cache.h"
#include "core/chunk.h"
#include "nbt/region.h"
#include "server/world/area.h"
#include "server/world/world.h"

typedef struct {
    uint64_t blocks;       /* the generator's stamp of the chunk */
    uint64_t surroundings; /* of the stamps and edits of its neighbourhood, from which its light follows */
    uint32_t edits;        /* the version of its own history */
} chunk_stamp;

typedef struct {
    chunk_stamp stamp;
    uint32_t checksum; /* of the compressed chunk */
    uint32_t revision; /* of the generator; 0 where there is no chunk */
} chunk_record;

typedef struct {
    char *path;
    region_file *file;
    chunk_record records[REGION_SLOTS];
    atomic_flag damage_reported;
} saved_region;

typedef struct saved_regions saved_regions;

/* Of the save in `folder`, which need not exist yet. With NULL, every region is empty. */
saved_regions *saved_new(const char *folder);
/* Accepts NULL. */
void saved_free(saved_regions *saved);
/* Removes the temporary files of a writer that was killed, in the area or (with NULL) everywhere. Only for
 * the one who may write there. */
void saved_tidy(saved_regions *saved, const chunk_area *area);
/* Decodes each chunk of a region, adds the sound ones to `sound`, and fails if there are others. */
bool saved_verify(saved_regions *saved, region_pos pos, world_height height, uint64_t *sound, error *err);
/* Of `region_pos`: those that have a file. The caller frees it. */
GArray *saved_list(saved_regions *saved);
bool saved_census(saved_regions *saved, region_census *out, error *err);

/* Its value is a `saved_region`. */
cache_entry *saved_get(saved_regions *saved, region_pos pos, error *err);

/* Both fail for a chunk that is damaged, which they report in the log: the caller makes it again. */
bool saved_is_intact(const saved_region *region, int slot);
chunk *saved_chunk(const saved_region *region, chunk_pos pos, world_height height);

typedef struct {
    region_content content;
    chunk_record records[REGION_SLOTS]; /* `saved_write` adds the checksums */
} region_update;

/* Writes the chunks of `update`, and keeps the file's others. One writer to a region at a time. */
bool saved_write(saved_regions *saved, region_pos pos, region_update *update, error *err);

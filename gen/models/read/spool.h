/* Bytes that a reader needs again later, kept on disk once they are many. A failure shows in `spool_check`.
 */
#pragma once
#include "core/buffer.h"
#include "core/error.h"

typedef struct spool spool;

/* Its file has no name. `folder` must outlive it; NULL means the system's. */
spool *spool_new(const char *folder);
/* Accepts NULL. */
void spool_free(spool *kept);
void spool_empty(spool *kept);

void spool_append(spool *kept, const void *bytes, size_t size);
uint64_t spool_size(const spool *kept);
void spool_read(spool *kept, uint64_t offset, void *out, size_t size);
bool spool_check(const spool *kept, error *err);

/* Records in a spool, numbered in the order of their coming and found by a key. Each costs about 30 bytes. */
typedef struct pile pile;

pile *pile_new(const char *folder);
/* Accepts NULL. */
void pile_free(pile *records);
void pile_empty(pile *records);

void pile_put(pile *records, uint64_t key, const void *bytes, size_t size);
size_t pile_count(const pile *records);
/* The number of the first record with this key, or -1. */
ptrdiff_t pile_find(const pile *records, uint64_t key);
/* Replaces what `out` holds. */
bool pile_get(pile *records, size_t number, buffer *out, error *err);

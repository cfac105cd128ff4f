/* LAZ through the LASzip library, which few systems package, and so is loaded when it is first needed. */
#pragma once
#include <stdint.h>

#include "core/error.h"

typedef struct laz_reader laz_reader;

/* Of a file on disk. Says what to install where the library is missing. */
laz_reader *laz_open(const char *path, error *err);
void laz_close(laz_reader *reader);
bool laz_is_available(error *err);

enum { LAZ_RECORD_SIZE = 38 };

/* Fills in the next points as records of LAS point format 8, whichever the file has. */
bool laz_read(laz_reader *reader, bool is_extended, uint8_t *records, size_t count, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(laz_reader, laz_close)

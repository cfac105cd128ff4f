/* A file of any size, read from start to end, and unpacked on the way if it is gzipped. */
#pragma once
#include "gen/models/read/reading.h"

typedef struct byte_stream byte_stream;

byte_stream *stream_open(const source_file *file, error *err);
/* Accepts NULL. */
void stream_close(byte_stream *stream);
/* Gives 0 at the end, and -1 on a failure or when the import is to stop. */
ptrdiff_t stream_read(byte_stream *stream, void *out, size_t size, error *err);
/* How much of the file has been read, from 0 to 1. */
double stream_share(const byte_stream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(byte_stream, stream_close)

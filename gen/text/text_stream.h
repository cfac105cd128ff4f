/* The text of a file, piece by piece: unpacked from gzip or bzip2, without a byte order mark, and turned from
 * UTF-16 into UTF-8. */
#pragma once
#include "core/error.h"

typedef struct text_stream text_stream;

text_stream *text_stream_open(const char *path, error *err);
void text_stream_close(text_stream *in);

/* The next piece, which is empty at the end, and valid until the next call. NULL on failure. */
const GString *text_stream_next(text_stream *in, error *err);
/* The piece that the next call will give. */
const GString *text_stream_peek(text_stream *in, error *err);
/* Whether the text is known to be UTF-8, whatever it declares. */
bool text_stream_is_marked(const text_stream *in);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_stream, text_stream_close)

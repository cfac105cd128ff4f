#include "gen/text/text_stream.h"

#include <bzlib.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { PIECE_BYTES = 1 << 16 };

struct text_stream {
    gzFile file; /* passes through whatever is not gzip */
    bool is_bzip2, is_within_bzip2;
    bz_stream bzip2;
    char packed[PIECE_BYTES];
    GString *piece;
    bool has_begun, is_peeked, is_marked;
    const char *encoding; /* NULL for UTF-8 */
    GString *unconverted;
};

static bool refuse_packing(error *err)
{
    return error_set(err, "the compressed file is cut short or damaged; download it again");
}

static bool read_stored(text_stream *in, char *out, size_t *size, error *err)
{
    int count = gzread(in->file, out, PIECE_BYTES), status;
    gzerror(in->file, &status);
    *size = (size_t)MAX(count, 0);
    if (status == Z_ERRNO)
        return error_set(err, "%s", g_strerror(errno));
    return status == Z_OK || refuse_packing(err);
}

/* Parallel compressors write many streams, one after another. */
static bool read_bzip2(text_stream *in, char *out, size_t *size, error *err)
{
    bz_stream *stream = &in->bzip2;
    stream->next_out = out;
    stream->avail_out = PIECE_BYTES;
    while (stream->avail_out > 0) {
        size_t stored = stream->avail_in, room = stream->avail_out;
        if (stored == 0) {
            if (!read_stored(in, in->packed, &stored, err))
                return false;
            stream->next_in = in->packed;
            stream->avail_in = (unsigned)stored;
        }
        if (!in->is_within_bzip2 && stored == 0)
            break;
        in->is_within_bzip2 = in->is_within_bzip2 || BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK;
        int status = BZ2_bzDecompress(stream);
        if (status == BZ_STREAM_END) {
            BZ2_bzDecompressEnd(stream);
            in->is_within_bzip2 = false;
        } else if (status != BZ_OK || (stored == 0 && stream->avail_out == room)) {
            return refuse_packing(err);
        }
    }
    *size = PIECE_BYTES - stream->avail_out;
    return true;
}

text_stream *text_stream_open(const char *path, error *err)
{
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        error_set(err, "%s", g_strerror(errno));
        return NULL;
    }
    text_stream *in = g_new0(text_stream, 1);
    in->file = file;
    in->piece = g_string_new(NULL);
    in->unconverted = g_string_new(NULL);
    char magic[3];
    in->is_bzip2 = gzread(file, magic, sizeof magic) == sizeof magic && memcmp(magic, "BZh", 3) == 0;
    gzrewind(file);
    return in;
}

void text_stream_close(text_stream *in)
{
    if (in->is_within_bzip2)
        BZ2_bzDecompressEnd(&in->bzip2);
    gzclose(in->file);
    g_string_free(in->piece, TRUE);
    g_string_free(in->unconverted, TRUE);
    g_free(in);
}

static void take_mark(text_stream *in)
{
    static const struct {
        const char *mark, *encoding;
    } marks[] = {{"\xef\xbb\xbf", NULL}, {"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && !in->is_marked; i++) {
        in->is_marked = g_str_has_prefix(in->piece->str, marks[i].mark);
        if (in->is_marked) {
            in->encoding = marks[i].encoding;
            g_string_erase(in->piece, 0, (gssize)strlen(marks[i].mark));
        }
    }
    in->has_begun = true;
}

static bool convert_piece(text_stream *in, error *err)
{
    gsize used = 0, size = 0;
    g_string_append_len(in->unconverted, in->piece->str, (gssize)in->piece->len);
    g_autofree char *text = g_convert(in->unconverted->str, (gssize)in->unconverted->len, "UTF-8",
                                      in->encoding, &used, &size, NULL);
    if (!text)
        return error_set(err, "the text is not valid UTF-16; save it as UTF-8");
    g_string_erase(in->unconverted, 0, (gssize)used);
    g_string_append_len(g_string_truncate(in->piece, 0), text, (gssize)size);
    return true;
}

const GString *text_stream_next(text_stream *in, error *err)
{
    if (in->is_peeked) {
        in->is_peeked = false;
        return in->piece;
    }
    size_t size = 0;
    g_string_set_size(in->piece, PIECE_BYTES);
    if (!(in->is_bzip2 ? read_bzip2 : read_stored)(in, in->piece->str, &size, err))
        return NULL;
    g_string_truncate(in->piece, size);
    if (!in->has_begun)
        take_mark(in);
    return !in->encoding || convert_piece(in, err) ? in->piece : NULL;
}

const GString *text_stream_peek(text_stream *in, error *err)
{
    const GString *piece = text_stream_next(in, err);
    in->is_peeked = piece != NULL;
    return piece;
}

bool text_stream_is_marked(const text_stream *in)
{
    return in->is_marked;
}

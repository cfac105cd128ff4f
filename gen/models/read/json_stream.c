#include "gen/models/read/json_stream.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#include "gen/models/model_limits.h"
#include "gen/models/read/decimal.h"

enum { CHUNK_BYTES = 64 << 10, LONGEST_NUMBER = 63 };

typedef struct {
    json_handler handler;
    json_path path;
    GString *keys[JSON_PATH_DEPTH];
    buffer piece;
    size_t open[LIMIT_NESTING]; /* where the piece's unfinished arrays and objects start */
    int open_count;
    size_t bytes_without_value;
    bool failed;
    error *err;
} parser_state;

static int outcome(parser_state *state, bool ok)
{
    state->failed |= !ok;
    return ok;
}

static void *add_cell(parser_state *state, cell_kind kind, int32_t value, size_t content_cells)
{
    json_cell *cell = (json_cell *)buffer_extend(&state->piece, (1 + content_cells) * sizeof(json_cell));
    *cell = (json_cell){kind, value};
    return cell + 1;
}

static int end_value(parser_state *state)
{
    state->bytes_without_value = 0;
    if (state->open_count > 0)
        return 1;
    state->piece.size = 0;
    return outcome(state, state->handler.take(state->handler.context, &state->path,
                                              (const json_cell *)state->piece.data, state->err));
}

static int on_null(void *context)
{
    add_cell(context, CELL_NULL, 0, 0);
    return end_value(context);
}

static int on_boolean(void *context, int value G_GNUC_UNUSED)
{
    return on_null(context);
}

static int on_number(void *context, const char *digits, size_t length)
{
    enum { SAFE_DIGITS = 9 };
    int32_t whole = 0;
    size_t at = *digits == '-';
    for (; at < MIN(length, SAFE_DIGITS) && digits[at] >= '0' && digits[at] <= '9'; at++)
        whole = whole * 10 + (digits[at] - '0');
    if (at == length) {
        add_cell(context, CELL_INTEGER, *digits == '-' ? -whole : whole, 0);
        return end_value(context);
    }
    char text[LONGEST_NUMBER + 1];
    *(char *)mempcpy(text, digits, MIN(length, LONGEST_NUMBER)) = '\0';
    const char *end;
    double value = decimal_read(text, &end);
    if (fabs(value) <= INT32_MAX && value == (int32_t)value)
        add_cell(context, CELL_INTEGER, (int32_t)value, 0);
    else
        memcpy(add_cell(context, CELL_REAL, 1, 1), &value, sizeof value);
    return end_value(context);
}

static int on_text(void *context, const unsigned char *text, size_t length)
{
    size_t cells = length / sizeof(json_cell) + 1;
    char *room = add_cell(context, CELL_TEXT, (int32_t)cells, cells);
    memset(room + (cells - 1) * sizeof(json_cell), 0, sizeof(json_cell));
    memcpy(room, text, length);
    return end_value(context);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    parser_state *state = context;
    if (state->open_count > 0)
        return on_text(context, text, length);
    GString *key = g_string_truncate(state->keys[state->path.depth - 1], 0);
    state->path.keys[state->path.depth - 1] =
        g_string_append_len(key, (const char *)text, (gssize)length)->str;
    return 1;
}

static int on_start(parser_state *state, cell_kind kind)
{
    if (state->open_count == 0 && state->path.depth < JSON_PATH_DEPTH &&
        state->handler.enters(&state->path)) {
        state->path.keys[state->path.depth++] = "";
        return 1;
    }
    if (state->open_count == LIMIT_NESTING)
        return outcome(state, error_set(state->err, "its values nest more than %d deep", LIMIT_NESTING));
    state->open[state->open_count++] = state->piece.size;
    add_cell(state, kind, 0, 0);
    return 1;
}

static int on_object(void *context)
{
    return on_start(context, CELL_OBJECT);
}

static int on_array(void *context)
{
    return on_start(context, CELL_ARRAY);
}

static int on_end(void *context)
{
    parser_state *state = context;
    if (state->open_count == 0)
        return --state->path.depth > 0 ||
               outcome(state, state->handler.end_text(state->handler.context, state->err));
    size_t start = state->open[--state->open_count];
    ((json_cell *)(state->piece.data + start))->value =
        (int32_t)((state->piece.size - start) / sizeof(json_cell) - 1);
    return end_value(state);
}

static bool refuse_syntax(yajl_handle parser, uint64_t offset, error *err)
{
    unsigned char *cause = yajl_get_error(parser, false, NULL, 0);
    error_set(err, "not well-formed JSON at byte %" PRIu64 ": %s", offset + yajl_get_bytes_consumed(parser),
              g_strchomp((char *)cause));
    yajl_free_error(parser, cause);
    return false;
}

static bool feed(yajl_handle parser, parser_state *state, byte_stream *stream, error *err)
{
    g_autofree unsigned char *chunk = g_malloc(CHUNK_BYTES);
    ptrdiff_t size;
    for (uint64_t offset = 0; (size = stream_read(stream, chunk, CHUNK_BYTES, err)) > 0;
         offset += (uint64_t)size) {
        if (offset == 0 && size >= 3 && memcmp(chunk, "\xef\xbb\xbf", 3) == 0)
            memset(chunk, ' ', 3);
        state->bytes_without_value += (size_t)size;
        if (yajl_parse(parser, chunk, (size_t)size) != yajl_status_ok)
            return !state->failed && refuse_syntax(parser, offset, err);
        if (state->bytes_without_value > (size_t)LIMIT_TEXT_MB << 20)
            return error_set(err, "it has a text of more than %d MB", LIMIT_TEXT_MB);
        if (state->piece.size > (size_t)LIMIT_OBJECT_MB << 20)
            return error_set(err, "one of its objects takes more than %d MB", LIMIT_OBJECT_MB);
    }
    if (size < 0)
        return false;
    return (yajl_complete_parse(parser) == yajl_status_ok && state->path.depth + state->open_count == 0) ||
           (!state->failed && error_set(err, "it is cut short; copy or download it again"));
}

bool json_stream_read(byte_stream *stream, json_handler handler, error *err)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_text,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    parser_state state = {.handler = handler, .err = err};
    for (int i = 0; i < JSON_PATH_DEPTH; i++)
        state.keys[i] = g_string_new(NULL);
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &state);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    bool ok = feed(parser, &state, stream, err);
    yajl_free(parser);
    for (int i = 0; i < JSON_PATH_DEPTH; i++)
        g_string_free(state.keys[i], true);
    buffer_free(&state.piece);
    return ok;
}

const json_cell *cell_member(const json_cell *object, const char *key)
{
    const json_cell *name = object && object->kind == CELL_OBJECT ? cell_first(object) : NULL;
    while (name && key && strcmp(cell_text(name), key) != 0)
        name = cell_next(object, cell_next(object, name));
    return cell_next(object, name);
}

const char *cell_text(const json_cell *cell)
{
    return cell && cell->kind == CELL_TEXT ? (const char *)(cell + 1) : NULL;
}

double cell_number(const json_cell *cell)
{
    double value = cell && cell->kind == CELL_INTEGER ? cell->value : (double)NAN;
    if (cell && cell->kind == CELL_REAL)
        memcpy(&value, cell + 1, sizeof value);
    return value;
}

void cell_numbers(const json_cell *array, double *out, size_t count)
{
    const json_cell *cell = cell_first(array);
    for (size_t i = 0; i < count; i++, cell = cell_next(array, cell))
        out[i] = cell_number(cell);
}

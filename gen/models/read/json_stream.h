/* JSON of any size, or a sequence of such texts, handed over in pieces that the caller chooses. A piece is a
 * row of cells without pointers, so it can be copied and spooled. Functions that take a cell accept NULL. */
#pragma once
#include "gen/models/read/stream.h"

enum { JSON_PATH_DEPTH = 3 };

typedef enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_ARRAY, CELL_OBJECT } cell_kind;

typedef struct {
    uint32_t kind;
    int32_t value; /* an integer's value; for the others, how many of the cells that follow are its content */
} json_cell;

typedef struct {
    int depth;                         /* 0 for a whole text */
    const char *keys[JSON_PATH_DEPTH]; /* that lead to the value; "" within an array */
} json_path;

typedef struct {
    /* Whether to hand over the members of this array or object one by one. */
    bool (*enters)(const json_path *path);
    bool (*take)(void *context, const json_path *path, const json_cell *value, error *err);
    bool (*end_text)(void *context, error *err);
    void *context;
} json_handler;

bool json_stream_read(byte_stream *stream, json_handler handler, error *err);

static inline size_t cell_span(const json_cell *cell)
{
    return 1 + (cell->kind == CELL_INTEGER ? 0 : (size_t)cell->value);
}

/* Of an array; or of an object, whose keys and values alternate. */
static inline const json_cell *cell_first(const json_cell *parent)
{
    return parent && parent->kind >= CELL_ARRAY && parent->value > 0 ? parent + 1 : NULL;
}

static inline const json_cell *cell_next(const json_cell *parent, const json_cell *cell)
{
    return cell && cell + cell_span(cell) < parent + cell_span(parent) ? cell + cell_span(cell) : NULL;
}

#define CELL_EACH(cell, parent) \
    for (const json_cell *(cell) = cell_first(parent); (cell); (cell) = cell_next(parent, cell))

/* A NULL key means the first member. */
const json_cell *cell_member(const json_cell *object, const char *key);
/* NULL, NAN and -1 for a cell that is something else. */
const char *cell_text(const json_cell *cell);
double cell_number(const json_cell *cell);

static inline int32_t cell_index(const json_cell *cell)
{
    return cell && cell->kind == CELL_INTEGER && cell->value >= 0 ? cell->value : -1;
}

/* The first numbers of an array; NAN for those that it lacks. */
void cell_numbers(const json_cell *array, double *out, size_t count);

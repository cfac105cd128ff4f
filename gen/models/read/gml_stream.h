/* CityGML of any size, handed over one feature at a time as a light tree. Elements are matched by local name,
 * and functions that take a node accept NULL. */
#pragma once
#include "gen/models/read/stream.h"

typedef struct gml_node {
    const char *name;
    const char *id;
    const char *link;  /* the id that its href, uri or ring names */
    const char *label; /* its name or codeSpace */
    const char *crs;
    const char *text; /* trimmed; NULL if it has children */
    struct gml_node *child, *next;
    uint32_t visit;    /* for whoever walks the tree */
    uint8_t dimension; /* 0: not stated */
    bool is_open;      /* likewise */
} gml_node;

typedef enum { GML_ENTER, GML_TAKE, GML_PASS } gml_choice;

typedef struct {
    /* Asked for each element below the root that is not within one taken or passed. */
    gml_choice (*choose)(void *context, const char *name, const char *parent);
    /* The tree is valid until this returns. */
    bool (*take)(void *context, gml_node *tree, error *err);
    void *context;
} gml_handler;

bool gml_stream_read(byte_stream *stream, gml_handler handler, error *err);

#define GML_EACH(node, parent) \
    for (gml_node * (node) = (parent) ? (parent)->child : NULL; (node); (node) = (node)->next)

static inline bool gml_is(const gml_node *node, const char *name)
{
    return node && *node->name == *name && strcmp(node->name, name) == 0;
}

gml_node *gml_child(const gml_node *parent, const char *name);
/* The first element of this name at any depth below `parent`. */
gml_node *gml_descendant(const gml_node *parent, const char *name);
const char *gml_text(const gml_node *node);
/* Appends the doubles of its text, which white space or commas divide. */
bool gml_numbers(const gml_node *node, GArray *numbers, error *err);
/* True when its text is exactly `count` finite numbers. */
bool gml_fixed_numbers(const gml_node *node, double *out, size_t count);

/* Memory for trees, which is freed all at once. `{0}` is empty. */
typedef struct {
    GSList *blocks;
    uint8_t *free;
    size_t room, used;
} gml_arena;

gml_node *gml_copy(const gml_node *tree, gml_arena *into);
void gml_arena_clear(gml_arena *arena);

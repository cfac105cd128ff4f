#include "gen/models/read/gml_stream.h"

#include <libxml/parser.h>

#include "gen/models/model_limits.h"
#include "gen/models/read/decimal.h"
#include "gen/models/read/xml.h"

enum { BLOCK_BYTES = 64 << 10, FIELDS_PER_ATTRIBUTE = 5 };

static void *allocate(gml_arena *arena, size_t size)
{
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (size > arena->room) {
        arena->room = MAX(size, BLOCK_BYTES);
        arena->free = g_malloc(arena->room);
        arena->blocks = g_slist_prepend(arena->blocks, arena->free);
    }
    arena->free += size;
    arena->room -= size;
    arena->used += size;
    return arena->free - size;
}

void gml_arena_clear(gml_arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (gml_arena){0};
}

static const char *keep_span(gml_arena *arena, const char *start, const char *end)
{
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    char *copy = allocate(arena, (size_t)(end - start) + 1);
    *(char *)mempcpy(copy, start, (size_t)(end - start)) = '\0';
    return copy;
}

gml_node *gml_copy(const gml_node *tree, gml_arena *into)
{
    gml_node *copy = allocate(into, sizeof *copy), **last = &copy->child;
    *copy = (gml_node){
        tree->name, tree->id, tree->link, tree->label, tree->crs, tree->text, .dimension = tree->dimension};
    const char **texts[] = {&copy->name, &copy->id, &copy->link, &copy->label, &copy->crs, &copy->text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? keep_span(into, *texts[i], strchr(*texts[i], '\0')) : NULL;
    GML_EACH (child, tree) {
        *last = gml_copy(child, into);
        last = &(*last)->next;
    }
    return copy;
}

typedef struct {
    const char *name;
    gml_node *node, *last_child; /* within a tree that is taken */
} open_element;

typedef struct {
    gml_handler handler;
    byte_stream *stream;
    xmlParserCtxt *parser;
    open_element open[LIMIT_NESTING + 1];
    int depth;
    int chosen_depth; /* of the element being taken or passed; 0 outside one */
    bool is_taking;
    gml_arena arena;
    buffer text;
    bool failed;
    error *err;
} parser_state;

/* Returns where to put the reason. */
static error *stop(parser_state *state)
{
    state->failed = true;
    xmlStopParser(state->parser);
    return state->err;
}

static void read_attribute(gml_arena *arena, gml_node *node, const char *const *fields)
{
    const char *name = fields[0], *start = fields[3], *end = fields[4];
    if (strcmp(name, "id") == 0) {
        node->id = keep_span(arena, start, end);
    } else if (strcmp(name, "srsDimension") == 0) {
        node->dimension = *start == '2' ? 2 : 3;
    } else if (strcmp(name, "href") == 0 || strcmp(name, "uri") == 0 || strcmp(name, "ring") == 0) {
        node->link = keep_span(arena, start + (*start == '#'), end);
    } else if (strcmp(name, "srsName") == 0) {
        node->crs = keep_span(arena, start, end);
    } else if (strcmp(name, "name") == 0 || strcmp(name, "codeSpace") == 0) {
        node->label = keep_span(arena, start, end);
    }
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int namespace_count G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int attribute_count,
                     int defaulted_count G_GNUC_UNUSED, const xmlChar **attributes)
{
    parser_state *state = context;
    if (state->depth == LIMIT_NESTING) {
        error_set(stop(state), "its elements nest more than %d deep", LIMIT_NESTING);
        return;
    }
    open_element *parent = &state->open[state->depth], *self = &state->open[++state->depth];
    *self = (open_element){.name = (const char *)name};
    if (!state->chosen_depth && state->depth > 1) {
        gml_choice choice = state->handler.choose(state->handler.context, self->name, parent->name);
        state->chosen_depth = choice == GML_ENTER ? 0 : state->depth;
        state->is_taking = choice == GML_TAKE;
    }
    if (!state->is_taking)
        return;
    self->node = allocate(&state->arena, sizeof *self->node);
    *self->node = (gml_node){.name = self->name};
    for (ptrdiff_t i = 0; i < attribute_count; i++)
        read_attribute(&state->arena, self->node, (const char *const *)attributes + i * FIELDS_PER_ATTRIBUTE);
    if (parent->node)
        *(parent->last_child ? &parent->last_child->next : &parent->node->child) = self->node;
    parent->last_child = self->node;
    state->text.size = 0;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    parser_state *state = context;
    if (state->is_taking && !state->open[state->depth].last_child)
        buffer_put(&state->text, text, (size_t)length);
}

static void on_end(void *context, const xmlChar *name G_GNUC_UNUSED, const xmlChar *prefix G_GNUC_UNUSED,
                   const xmlChar *uri G_GNUC_UNUSED)
{
    parser_state *state = context;
    gml_node *node = state->open[state->depth].node;
    if (node && !node->child && state->text.size > 0) {
        const char *text = (const char *)state->text.data;
        node->text = keep_span(&state->arena, text, text + state->text.size);
    }
    state->text.size = 0;
    if (state->depth-- != state->chosen_depth)
        return;
    state->chosen_depth = 0;
    state->is_taking = false;
    if (node && !state->failed && !state->handler.take(state->handler.context, node, state->err))
        stop(state);
    gml_arena_clear(&state->arena);
}

static void on_doctype(void *context, const xmlChar *name G_GNUC_UNUSED,
                       const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id G_GNUC_UNUSED)
{
    error_set(stop(context), "it has a DOCTYPE, whose entities and rules are refused; remove it");
}

static void on_error(void *context, xmlError *cause)
{
    parser_state *state = context;
    state->failed = state->failed || !xml_check_error(cause, state->err);
}

static int on_read(void *context, char *out, int size)
{
    parser_state *state = context;
    if (!state->failed && state->arena.used + state->text.size > (size_t)LIMIT_OBJECT_MB << 20)
        state->failed = !error_set(state->err, "one of its objects takes more than %d MB", LIMIT_OBJECT_MB);
    ptrdiff_t count = state->failed ? 0 : stream_read(state->stream, out, (size_t)size, state->err);
    state->failed |= count < 0;
    return (int)MAX(count, 0);
}

bool gml_stream_read(byte_stream *stream, gml_handler handler, error *err)
{
    xmlSAXHandler events = {.initialized = XML_SAX2_MAGIC,
                            .startElementNs = on_start,
                            .endElementNs = on_end,
                            .characters = on_text,
                            .ignorableWhitespace = on_text,
                            .cdataBlock = on_text,
                            .internalSubset = on_doctype,
                            .serror = on_error};
    parser_state state = {.handler = handler, .stream = stream, .err = err};
    state.parser = xmlCreateIOParserCtxt(&events, &state, on_read, NULL, &state, XML_CHAR_ENCODING_NONE);
    g_assert(state.parser);
    xmlCtxtUseOptions(state.parser, XML_PARSE_NONET);
    bool well_formed = xmlParseDocument(state.parser) == 0;
    xmlFreeParserCtxt(state.parser);
    gml_arena_clear(&state.arena);
    buffer_free(&state.text);
    return !state.failed && (well_formed || error_set(err, "not well-formed XML"));
}

gml_node *gml_child(const gml_node *parent, const char *name)
{
    GML_EACH (child, parent) {
        if (gml_is(child, name))
            return child;
    }
    return NULL;
}

gml_node *gml_descendant(const gml_node *parent, const char *name)
{
    GML_EACH (child, parent) {
        gml_node *found = gml_is(child, name) ? child : gml_descendant(child, name);
        if (found)
            return found;
    }
    return NULL;
}

const char *gml_text(const gml_node *node)
{
    return node ? node->text : NULL;
}

static bool divides(char c)
{
    return c == ' ' || c == ',' || c == '\n' || c == '\t' || c == '\r';
}

bool gml_numbers(const gml_node *node, GArray *numbers, error *err)
{
    double some[64];
    guint count = 0;
    for (const char *at = gml_text(node), *end; at && *at; at = end) {
        some[count++] = decimal_read(at, &end);
        if (end == at || (*end && !divides(*end)))
            return error_set(err, "\"%.*s\" is not a number", (int)MIN(strcspn(at, " \t\r\n"), 40), at);
        while (divides(*end))
            end++;
        if (count == G_N_ELEMENTS(some) || !*end) {
            g_array_append_vals(numbers, some, count);
            count = 0;
        }
    }
    return true;
}

bool gml_fixed_numbers(const gml_node *node, double *out, size_t count)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    error ignored;
    bool ok = gml_numbers(node, numbers, &ignored) && numbers->len == count;
    for (size_t i = 0; ok && i < count; i++)
        ok = isfinite(g_array_index(numbers, double, i));
    if (ok)
        memcpy(out, numbers->data, count * sizeof *out);
    return ok;
}

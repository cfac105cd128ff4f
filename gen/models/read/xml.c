#include "gen/models/read/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <math.h>

#include "gen/models/model_limits.h"

typedef struct {
    error *err;
    bool failed;
    size_t elements;
} parse_state;

static parse_state *state_of(void *context)
{
    return ((xmlParserCtxt *)context)->_private;
}

/* Returns where to put the reason. */
static error *stop(void *context)
{
    xmlStopParser(context);
    state_of(context)->failed = true;
    return state_of(context)->err;
}

bool xml_check_error(const xmlError *cause, error *err)
{
    if (cause->level < XML_ERR_FATAL)
        return true;
    g_autofree char *message = g_strdup(cause->message ? cause->message : "");
    return error_set(err, "not well-formed XML at line %d: %s", cause->line, g_strchomp(message));
}

static void on_error(void *context, xmlError *cause)
{
    parse_state *state = state_of(context);
    state->failed = state->failed || !xml_check_error(cause, state->err);
}

static void on_doctype(void *context, const xmlChar *name G_GNUC_UNUSED,
                       const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id G_GNUC_UNUSED)
{
    if (*((xmlParserCtxt *)context)->input->cur == '[')
        error_set(stop(context),
                  "its DOCTYPE declares entities or rules of its own, which are refused; remove it");
}

static void on_element(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                       int namespace_count, const xmlChar **namespaces, int attribute_count,
                       int defaulted_count, const xmlChar **attributes)
{
    if (((xmlParserCtxt *)context)->nodeNr >= LIMIT_NESTING)
        error_set(stop(context), "its elements nest more than %d deep", LIMIT_NESTING);
    else if (++state_of(context)->elements > LIMIT_XML_ELEMENTS)
        error_set(stop(context), "it has more than %d elements", LIMIT_XML_ELEMENTS);
    else
        xmlSAX2StartElementNs(context, name, prefix, uri, namespace_count, namespaces, attribute_count,
                              defaulted_count, attributes);
}

xmlDoc *xml_parse(GBytes *bytes, error *err)
{
    /* HUGE admits long lists of numbers. The limits that it lifts are set by the handlers above. */
    const int options = XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOBLANKS | XML_PARSE_NOCDATA |
                        XML_PARSE_COMPACT | XML_PARSE_BIG_LINES;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    for (; size > 0 && g_ascii_isspace(*text); size--)
        text++;
    if (size == 0) {
        error_set(err, "the file is empty");
        return NULL;
    }
    parse_state state = {.err = err};
    xmlParserCtxt *parser = xmlNewParserCtxt();
    g_assert(parser);
    parser->_private = &state;
    parser->sax->serror = on_error;
    parser->sax->internalSubset = on_doctype;
    parser->sax->startElementNs = on_element;
    xmlDoc *document = xmlCtxtReadMemory(parser, text, (int)size, NULL, NULL, options);
    xmlFreeParserCtxt(parser);
    if (document && !state.failed)
        return document;
    if (!state.failed)
        error_set(err, "not well-formed XML");
    xmlFreeDoc(document);
    return NULL;
}

bool xml_is(const xmlNode *node, const char *name)
{
    if (!node || node->type != XML_ELEMENT_NODE)
        return false;
    /* A prefix that was never declared stays in the name. */
    const char *colon = strchr((const char *)node->name, ':');
    return !name || g_ascii_strcasecmp(colon ? colon + 1 : (const char *)node->name, name) == 0;
}

xmlNode *xml_next(xmlNode *node, const char *name)
{
    while (node && !xml_is(node, name))
        node = node->next;
    return node;
}

xmlNode *xml_child(const xmlNode *parent, const char *name)
{
    return parent ? xml_next(parent->children, name) : NULL;
}

xmlNode *xml_descendant(const xmlNode *parent, const char *name)
{
    XML_EACH (child, parent, NULL) {
        xmlNode *found = xml_is(child, name) ? child : xml_descendant(child, name);
        if (found)
            return found;
    }
    return NULL;
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *attribute = node ? xmlHasProp(node, (const xmlChar *)name) : NULL;
    return attribute && attribute->children ? (const char *)attribute->children->content : NULL;
}

char *xml_text(const xmlNode *node)
{
    xmlChar *content = node ? xmlNodeGetContent(node) : NULL;
    char *text = content && *g_strstrip((char *)content) ? g_strdup((char *)content) : NULL;
    xmlFree(content);
    return text;
}

static void index_below(xmlNode *parent, GHashTable *ids)
{
    XML_EACH (child, parent, NULL) {
        const char *id = xml_attribute(child, "id");
        if (id && !g_hash_table_contains(ids, id))
            g_hash_table_insert(ids, (char *)id, child);
        index_below(child, ids);
    }
}

GHashTable *xml_index_ids(xmlDoc *document)
{
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    index_below(xmlDocGetRootElement(document), ids);
    return ids;
}

xmlNode *xml_resolve(GHashTable *ids, const char *reference)
{
    return reference ? g_hash_table_lookup(ids, reference + (reference[0] == '#')) : NULL;
}

static bool parse_in_place(char *text, GArray *numbers, error *err)
{
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma, ','))
        *comma = g_ascii_isdigit(comma[1]) ? '.' : ' ';
    for (char *at = text, *end; *at; at = end) {
        double value = g_ascii_strtod(at, &end);
        if (end == at || (*end && !g_ascii_isspace(*end))) {
            at[MIN(strcspn(at, " \t\r\n"), 40)] = '\0';
            return error_set(err, "\"%s\" is not a number", at);
        }
        g_array_append_val(numbers, value);
        while (g_ascii_isspace(*end))
            end++;
    }
    return true;
}

bool xml_parse_numbers(const char *text, GArray *numbers, error *err)
{
    g_autofree char *copy = g_strdup(text);
    return !copy || parse_in_place(copy, numbers, err);
}

bool xml_numbers(const xmlNode *node, GArray *numbers, error *err)
{
    g_autofree char *text = xml_text(node);
    return !text || parse_in_place(text, numbers, err) || xml_blame(node, err);
}

bool xml_fixed_numbers(const xmlNode *node, double *out, size_t count, error *err)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (!xml_numbers(node, numbers, err))
        return false;
    for (size_t i = 0; numbers->len > 0 && i < count; i++) {
        if (i >= numbers->len || !isfinite(g_array_index(numbers, double, i))) {
            error_set(err, "expected %zu finite number%s", count, count == 1 ? "" : "s");
            return xml_blame(node, err);
        }
        out[i] = g_array_index(numbers, double, i);
    }
    return true;
}

bool xml_blame(const xmlNode *node, error *err)
{
    return error_prefix(err, "<%s> at line %ld", (const char *)node->name, xmlGetLineNo(node));
}

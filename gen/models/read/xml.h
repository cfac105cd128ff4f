/* XML from strangers: no entities, no DTD, no network, bounded depth. Elements are matched by local name.
 * Every function that takes a node accepts NULL. */
#pragma once
#include <libxml/tree.h>
#include <libxml/xmlerror.h>

#include "core/error.h"

xmlDoc *xml_parse(GBytes *bytes, error *err);
/* Fails unless the parser can go on after it. */
bool xml_check_error(const xmlError *cause, error *err);

bool xml_is(const xmlNode *node, const char *name);
/* The first of `node` and its later siblings that is an element of this name; NULL matches any name. */
xmlNode *xml_next(xmlNode *node, const char *name);
xmlNode *xml_child(const xmlNode *parent, const char *name);
/* The first element of this name at any depth below `parent`. */
xmlNode *xml_descendant(const xmlNode *parent, const char *name);

#define XML_EACH(child, parent, name) \
    for (xmlNode * (child) = xml_child(parent, name); (child); (child) = xml_next((child)->next, name))

/* Valid as long as the document. NULL when absent. */
const char *xml_attribute(const xmlNode *node, const char *name);
/* A trimmed copy, for the caller to free. NULL when absent or empty. */
char *xml_text(const xmlNode *node);

/* Each `id` attribute to the first element that has it. */
GHashTable *xml_index_ids(xmlDoc *document);
/* The element that "#id" or "id" names, or NULL. */
xmlNode *xml_resolve(GHashTable *ids, const char *reference);

/* Appends the doubles of a text in which white space divides them. A comma before a digit is a decimal one.
 */
bool xml_parse_numbers(const char *text, GArray *numbers, error *err);
/* The same for an element's text. */
bool xml_numbers(const xmlNode *node, GArray *numbers, error *err);
/* Reads the first `count` numbers, which must be finite. An absent or empty element leaves `out` alone. */
bool xml_fixed_numbers(const xmlNode *node, double *out, size_t count, error *err);

/* Puts the element and its line before the message. Returns false. */
bool xml_blame(const xmlNode *node, error *err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* What a city model says about one of its objects, beside its shape. */
#pragma once

typedef enum {
    OBJECT_UNKNOWN, /* from a format that has no kinds: KML, Collada, OBJ, glTF */
    OBJECT_BUILDING,
    OBJECT_BRIDGE,
    OBJECT_TUNNEL,
    OBJECT_TREE,
    OBJECT_FURNITURE,
    OBJECT_STRUCTURE, /* a wall, a mast, or whatever the file calls generic */
    OBJECT_KIND_COUNT
} object_kind;

extern const char *const object_kind_names[OBJECT_KIND_COUNT];

/* Texts are UTF-8. What the file does not say is NULL or 0. */
typedef struct {
    object_kind kind;
    char *id;
    char *name;
    char *function; /* its use as the file words or codes it; a tree's species */
    int storeys;    /* above the ground */
    int year;       /* of construction */
} object_facts;

/* Takes an attribute if it is one of the above, under any of the names that cities give it. The first wins.
 */
void object_facts_note(object_facts *facts, const char *attribute, const char *value);
object_facts object_facts_copy(const object_facts *facts);
void object_facts_clear(object_facts *facts);

#include "gen/models/mesh/object_facts.h"

#include <glib.h>
#include <stdbool.h>

enum { LONGEST_TEXT = 200, MOST_STOREYS = 300, LATEST_YEAR = 3000 };

const char *const object_kind_names[OBJECT_KIND_COUNT] = {
    [OBJECT_UNKNOWN] = "model", [OBJECT_BUILDING] = "building",   [OBJECT_BRIDGE] = "bridge",
    [OBJECT_TUNNEL] = "tunnel", [OBJECT_FURNITURE] = "furniture", [OBJECT_STRUCTURE] = "structure",
    [OBJECT_TREE] = "tree"};

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && g_ascii_strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static void note_text(char **slot, const char *value)
{
    if (!*slot && *value)
        *slot = g_utf8_make_valid(value, (gssize)strnlen(value, LONGEST_TEXT));
}

static void note_number(int *slot, const char *value, int highest)
{
    gint64 number = g_ascii_strtoll(value, NULL, 10);
    if (!*slot && number > 0 && number <= highest)
        *slot = (int)number;
}

void object_facts_note(object_facts *facts, const char *attribute, const char *value)
{
    static const char *const names[] = {"name", "naam", "nom", NULL};
    static const char *const functions[] = {"function", "usage", "species", NULL};
    static const char *const storeys[] = {"storeysAboveGround", "b3_bouwlagen", "num_floors", NULL};
    static const char *const years[] = {"yearOfConstruction", "dateOfConstruction", "oorspronkelijkbouwjaar",
                                        NULL};
    if (is_one_of(attribute, names))
        note_text(&facts->name, value);
    else if (is_one_of(attribute, functions))
        note_text(&facts->function, value);
    else if (is_one_of(attribute, storeys))
        note_number(&facts->storeys, value, MOST_STOREYS);
    else if (is_one_of(attribute, years))
        note_number(&facts->year, value, LATEST_YEAR);
}

object_facts object_facts_copy(const object_facts *facts)
{
    object_facts copy = *facts;
    copy.id = g_strdup(facts->id);
    copy.name = g_strdup(facts->name);
    copy.function = g_strdup(facts->function);
    return copy;
}

void object_facts_clear(object_facts *facts)
{
    g_free(facts->id);
    g_free(facts->name);
    g_free(facts->function);
    *facts = (object_facts){0};
}

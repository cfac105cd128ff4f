#include "fuzz/text_changes.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t start, size;
} span;

static const char *const edge_numbers[] = {
    "0",          "1",           "2",          "3",
    "-1",         "90",          "-180",       "255",
    "4096",       "65536",       "0.5",        "1e-9",
    "1e-320",     "3e7",         "1e9",        "1e39",
    "-1e39",      "1e154",       "1e308",      "-1e308",
    "1e999",      "nan",         "inf",        "null",
    "999999",     "-0",          "100000",     "2147483647",
    "2147483648", "-2147483648", "4294967295", "9223372036854775807",
};

static size_t below(size_t limit, unsigned *seed)
{
    return (size_t)rand_r(seed) % limit;
}

/* The next run of the bytes in `set` that holds `at` or follows it. */
static span run_at(const char *text, size_t at, const char *set)
{
    at += strcspn(text + at, set);
    while (at > 0 && strchr(set, text[at - 1]))
        at--;
    return (span){at, strspn(text + at, set)};
}

/* The next XML element, or JSON array or object with the comma after it. */
static span element_at(const char *text, size_t at)
{
    size_t start = at + strcspn(text + at, "<[{");
    int depth = 0;
    for (const char *c = text + start; *c; c++) {
        if (strchr("[{", *c) || (*c == '<' && c[1] != '/'))
            depth++;
        else if (strchr("]}<", *c) || (*c == '/' && c[1] == '>'))
            depth--;
        if (depth < 0)
            break;
        if (depth == 0 && strchr(">]}", *c))
            return (span){start, (size_t)(c - text) + 1 + (c[1] == ',') - start};
    }
    return (span){start, 0};
}

size_t text_change(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    static const char digits[] = "0123456789.-", letters[] = G_CSET_a_2_z G_CSET_A_2_Z "_";
    if (size == 0 || memchr(bytes, 0, size))
        return 0;
    g_autofree char *text = g_strndup((const char *)bytes, size);
    size_t here = below(size, &seed), there = below(size, &seed), kind = below(8, &seed);
    const char *source = text;
    span old, new;
    if (kind < 3) {
        old = run_at(text, here, digits);
        source = edge_numbers[below(G_N_ELEMENTS(edge_numbers), &seed)];
        new = (span){0, strlen(source)};
    } else if (kind < 5) {
        old = run_at(text, here, kind == 3 ? digits : letters);
        new = run_at(text, there, kind == 3 ? digits : letters);
    } else { /* an element goes, is replaced, or gets another before it */
        old = element_at(text, here);
        new = kind == 5 ? (span){0} : element_at(text, there);
        old.size = kind == 7 ? 0 : old.size;
    }
    if (old.size + new.size == 0 || size - old.size + new.size > most)
        return 0;
    memmove(bytes + old.start + new.size, bytes + old.start + old.size, size - old.start - old.size);
    memcpy(bytes + old.start, source + new.start, new.size);
    return size - old.size + new.size;
}

#include "gen/download/body.h"

#include <string.h>

#include "core/log.h"
#include "core/text.h"
#include "gen/download/download.h"

static const struct {
    unsigned body;
    size_t offset, size;
    const char *bytes;
} signatures[] = {
    {BODY_TIFF, 0, 4, "II*\0"},
    {BODY_TIFF, 0, 4, "MM\0*"},
    {BODY_TIFF, 0, 4, "II+\0"},
    {BODY_TIFF, 0, 4, "MM\0+"},
    {BODY_PNG, 0, 8, "\x89PNG\r\n\x1a\n"},
    {BODY_WEBP, 8, 7, "WEBPVP8"},
    {BODY_JPEG, 0, 2, "\xff\xd8"},
    {BODY_PBF, 6, 9, "OSMHeader"},
    {BODY_GLB, 0, 4, "glTF"},
};

char *body_in_words(const char *head, size_t size)
{
    enum { QUOTED_BYTES = 200 };
    if (size == 0)
        return g_strdup("nothing");
    if (text_matches("^\\s*(<\\?xml[^>]*>\\s*)?<(!doctype html|html|head|body)", head))
        return g_strdup("a web page");
    if (strlen(head) < size)
        return g_strdup("data of another kind");
    g_autofree char *start = g_strstrip(g_strdelimit(g_strndup(head, QUOTED_BYTES), "\r\n\t", ' '));
    g_autofree char *printable = text_printable(start);
    return g_strdup_printf("\"%s\"", printable);
}

bool body_check(const char *head, size_t size, unsigned bodies, error *err)
{
    if ((bodies == 0 && size > 0) || ((bodies & BODY_JSON) && text_matches("^\\s*[[{]", head)))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if ((bodies & signatures[i].body) && size >= signatures[i].offset + signatures[i].size &&
            memcmp(head + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return true;
    }
    g_autofree char *words = body_in_words(head, size);
    return error_set(err, "it sent %s in place of the data", words);
}

/* The value of a tag, read as each kind of thing that one can be. */
#include "gen/osm/tags.h"

#include <math.h>

#include "fuzz/fuzz.h"
#include "gen/osm/id.h"

static void check_id(const char *text)
{
    osm_id id, again;
    if (!osm_id_parse(text, &id))
        return;
    g_autofree char *written = osm_id_text(id);
    g_assert(written && osm_id_parse(written, &again) && id.type == again.type && id.number == again.number);
}

static void try_tags(const uint8_t *bytes, size_t size)
{
    g_autofree char *value = g_utf8_make_valid((const char *)bytes, (gssize)size);
    tag_list tags = TAGS({"key", value});
    double number = tag_number(tags, "key", -1e6, 1e6, NAN), metres = tag_metres(tags, "key", -1e6, 1e6, NAN);
    g_assert(!(fabs(number) > 1e6) && !(fabs(metres) > 1e6));
    g_assert(isnan(number) || metres == number); /* a bare number is metres */
    if (!isnan(metres)) {
        g_autofree char *written = g_strdup_printf("%.6f m", metres);
        g_assert(fabs(tag_metres(TAGS({"key", written}), "key", -2e6, 2e6, NAN) - metres) < 1e-5);
    }
    double bearing = tag_bearing(tags, "key", 0);
    g_assert(bearing >= 0 && bearing < 360);
    rgb colour, again;
    if (tag_colour(tags, "key", &colour)) {
        g_autofree char *written = g_strdup_printf("#%02X%02x%02x", colour.r, colour.g, colour.b);
        g_assert(tag_colour(TAGS({"key", written}), "key", &again) && memcmp(&colour, &again, 3) == 0);
    }
    g_assert(tag_is_set(tags, "key") || !(number > 0));
    check_id(value);
}

const fuzz_target tags_target = {"tags", try_tags, .is_text = true};

#include "gen/structures/span.h"

#include "gen/streets/course.h"

enum {
    LONGEST_WAY = 2500, /* anything longer is a causeway */
    JOINED_REACH = 900, /* how far the ways that go on from a way are followed */
    MOST_JOINED_WAYS = 24,
    SAMPLE_STEP = 2,
    WIDEST_ISLAND = 24,
    NARROWEST_WATER = 8,
    WIDE_WATER = 60,
    WIDEST_GAP = 10, /* between two ways of one bridge; twice this where it has an outline */
    WIDEST_BRIDGE = 40,
    HIGHEST_CLEARANCE_M = 45,
    MOST_TAGS = 128,
};

#define STRAIGHT_ON 0.85
#define STRAIGHT_ENOUGH 3.0F

typedef struct {
    float from, to;
} interval;

typedef struct {
    const city_inputs *inputs;
    survey *around;
    const carried_way *way;
    const feature *outline; /* NULL when it has none */
    course *line;           /* of the way and those that go straight on from it */
    interval own, water;
} span_search;

static double cosine_between(map_point from, map_point at, map_point to)
{
    return ((at.x - from.x) * (to.x - at.x) + (at.z - from.z) * (to.z - at.z)) /
           fmax(point_distance(from, at) * point_distance(at, to), 1e-9);
}

static map_point point_from_end(const polyline *line, bool is_last, size_t index)
{
    return line->points[is_last ? line->count - 1 - index : index];
}

/* Returns the length that was added. */
static double join_next_way(survey *around, GArray *points)
{
    map_point end = g_array_index(points, map_point, points->len - 1);
    map_point before = g_array_index(points, map_point, points->len - 2);
    feature_list found = survey_features(around, box_around(end, 0), THEME_STRUCTURE);
    const polyline *best = NULL;
    bool is_backwards = false;
    double straightest = STRAIGHT_ON, length = 0;
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        bool is_deck = next->shape == SHAPE_LINE && next->parts->count > 1 && way_is_bridge(next->tags);
        for (int is_last = 0; is_last < 2 && is_deck; is_last++) {
            double cosine = cosine_between(before, end, point_from_end(next->parts, is_last, 1));
            if (points_equal(point_from_end(next->parts, is_last, 0), end) && cosine > straightest) {
                straightest = cosine;
                best = next->parts;
                is_backwards = is_last;
            }
        }
    }
    for (size_t i = 1; best && i < best->count && length < JOINED_REACH; i++) {
        map_point next = point_from_end(best, is_backwards, i);
        double step = point_distance(end, next);
        end = step > JOINED_REACH ? point_between(end, next, JOINED_REACH / step) : next;
        length += step;
        g_array_append_val(points, end);
    }
    return length;
}

static void reverse(GArray *points)
{
    map_point *all = (void *)points->data;
    for (guint low = 0, high = points->len - 1; low < high; low++, high--) {
        map_point kept = all[low];
        all[low] = all[high];
        all[high] = kept;
    }
}

static void join_ways(span_search *search, float own_length)
{
    const polyline *own = search->way->mapped->parts;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(map_point));
    g_array_append_vals(points, own->points, (guint)own->count);
    int added[2];
    for (int end = 0; end < 2; end++) {
        reverse(points);
        guint before = points->len;
        double length = 0, more = 1;
        for (int ways = 0; ways < MOST_JOINED_WAYS && length < JOINED_REACH && more > 0; ways++)
            length += more = join_next_way(search->around, points);
        added[end] = (int)(points->len - before);
    }
    search->line = course_new(&(polyline){(void *)points->data, points->len, false});
    const station *first = search->line->stations;
    while (first->node < added[0] && first + 1 < search->line->stations + search->line->count)
        first++;
    search->own = (interval){first->along, first->along + own_length};
}

static ground_sample ground_along(survey *around, const course *line, float along, double aside)
{
    return survey_ground(around, column_of_point(place_beside(course_at(line, along), aside)));
}

/* The last water from `along` in one direction, past any small island. */
static float shore_from(survey *around, const course *line, float along, int step)
{
    float shore = along;
    for (int i = 1;; i++) {
        float at = along + (float)(i * step);
        if (at < 0 || at > course_length(line) || fabsf(at - shore) > WIDEST_ISLAND)
            return shore;
        shore = ground_is_water(ground_along(around, line, at, 0)) ? at : shore;
    }
}

static interval widest_water(survey *around, const course *line, interval within)
{
    interval widest = {0, 0};
    for (int at = (int)ceilf(within.from); (float)at <= within.to; at += SAMPLE_STEP) {
        if (!ground_is_water(ground_along(around, line, (float)at, 0)))
            continue;
        interval water = {shore_from(around, line, (float)at, -SAMPLE_STEP) - 1,
                          shore_from(around, line, (float)at, SAMPLE_STEP) + 1};
        widest = water.to - water.from > widest.to - widest.from ? water : widest;
        at = (int)water.to;
    }
    return widest;
}

/* A viaduct along a shore has land on one side. */
static bool crosses_water(const span_search *search)
{
    float width = search->water.to - search->water.from, aside = fminf(width / 4, 100);
    int open_places = 0;
    for (int quarter = 1; quarter < 4 && width >= WIDE_WATER; quarter++) {
        float along = mix(search->water.from, search->water.to, (float)quarter / 4);
        open_places += ground_is_water(ground_along(search->around, search->line, along, aside)) &&
                       ground_is_water(ground_along(search->around, search->line, along, -aside));
    }
    return width >= WIDE_WATER ? open_places >= 2 : width >= NARROWEST_WATER;
}

static const feature *outline_at(survey *around, map_point point, int layer)
{
    feature_list found = survey_features(around, box_around(point, 0), THEME_STRUCTURE);
    const feature *best = NULL;
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        int gap = layer - layer_of(next->tags, CARRIED_BY_DECK);
        if (next->shape == SHAPE_AREA && tag_is(next->tags, "man_made", "bridge") &&
            (gap == 0 || (gap == 1 && !best)) && outline_contains(next->parts, next->part_count, point))
            best = next;
    }
    return best;
}

static interval within_outline(const span_search *search)
{
    const feature *outline = search->outline;
    float middle = mix(search->own.from, search->own.to, 0.5F), ends[2] = {middle, middle};
    for (int side = 0; side < 2; side++) {
        float step = side ? 1 : -1, *end = &ends[side];
        while (*end + step >= 0 && *end + step <= course_length(search->line) &&
               outline_contains(outline->parts, outline->part_count, course_at(search->line, *end + step).at))
            *end += step;
    }
    return (interval){ends[0], ends[1]};
}

/* Takes in the ways that run beside this one. */
static void find_sides(const span_search *search, bridge_span *crossing)
{
    map_point middle = span_point(crossing, crossing->length / 2, 0);
    feature_list found = survey_features(search->around, box_around(middle, WIDEST_BRIDGE), THEME_STRUCTURE);
    float gap = search->outline ? 2 * WIDEST_GAP : WIDEST_GAP;
    crossing->right = section_widest_reach(&search->way->section);
    crossing->left = -crossing->right;
    crossing->carriageways[0] = INFINITY;
    crossing->carriageways[1] = -INFINITY;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const feature *next = found.items; next < found.items + found.count; next++) {
            carried_way beside;
            if (!way_is_bridge(next->tags) || !carried_way_of(search->inputs, next, CARRIED_BY_DECK, &beside))
                continue;
            span_place place = span_place_of(crossing, outline_nearest(next->parts, 1, middle));
            float left = place.across - section_widest_reach(&beside.section),
                  right = 2 * place.across - left;
            if (fabsf(place.along - crossing->length / 2) > 2 || left > crossing->right + gap ||
                right < crossing->left - gap)
                continue;
            has_grown |= left < crossing->left || right > crossing->right;
            crossing->left = fminf(crossing->left, left);
            crossing->right = fmaxf(crossing->right, right);
            if (beside.section.kind == WAY_ROAD) {
                crossing->carriageways[0] = fminf(crossing->carriageways[0], place.across);
                crossing->carriageways[1] = fmaxf(crossing->carriageways[1], place.across);
            }
        }
    }
}

/* How far along the axis the course stays on it. */
static float straight_until(const span_search *search, const bridge_span *crossing, float along, int step)
{
    span_place place = span_place_of(crossing, course_at(search->line, along).at);
    for (int i = 1;; i++) {
        float at = along + (float)(i * step);
        span_place next = span_place_of(crossing, course_at(search->line, at).at);
        if (at < 0 || at > course_length(search->line) || fabsf(next.across) > STRAIGHT_ENOUGH)
            return place.along;
        place = next;
    }
}

static void find_heights(const span_search *search, tag_list tags, interval main, bridge_span *crossing)
{
    float width = search->water.to - search->water.from, lowest = INFINITY;
    double scale = geo_blocks(search->inputs->frame, 1);
    for (int eighth = 1; eighth < 8; eighth++) {
        float along = mix(main.from, main.to, (float)eighth / 8);
        lowest = fminf(lowest, ground_along(search->around, search->line, along, 0).level);
    }
    if (width > 0) {
        /* `height` is as often that of the towers. */
        double tagged = tag_metres(tags, "height", 2, fmin(width / scale / 8, 80), 0);
        tagged = tag_metres(tags, "min_height", 2, 80, tagged);
        tagged = tag_metres(tags, "seamark:bridge:clearance_height", 1, 80, tagged);
        crossing->is_clearance_tagged = tagged > 0;
        crossing->clearance =
            (float)(tagged > 0 ? tagged * scale
                               : 2 + fmin(width * search->way->deck.clearance, HIGHEST_CLEARANCE_M * scale));
    }
    float banks = mix(ground_along(search->around, search->line, main.from, 0).level,
                      ground_along(search->around, search->line, main.to, 0).level, 0.5F);
    crossing->level = fmaxf(banks, lowest + crossing->clearance);
    crossing->drop = crossing->level - lowest;
}

static void choose_look(const span_search *search, tag_list tags, float banks_drop, bridge_span *crossing)
{
    const street_section *section = &search->way->section;
    const geo *frame = search->inputs->frame;
    const char *material = "";
    span_find_towers(search->inputs, search->around, crossing, &material);
    char water[16], drop[16], pylons[16];
    g_snprintf(water, sizeof water, "%d", (int)geo_metres(frame, search->water.to - search->water.from));
    g_snprintf(drop, sizeof drop, "%d", (int)geo_metres(frame, banks_drop));
    g_snprintf(pylons, sizeof pylons, "%d", crossing->tower_count);
    const char *kind = is_on_foot(section) ? "path" : section_has_rails(section) ? "rail" : "road";
    style_apply(
        search->inputs->sheet, &span_table, tags,
        TAGS({"@water", water}, {"@drop", drop}, {"@pylons", pylons}, {"@tower", material}, {"@kind", kind}),
        &crossing->look);
    crossing->look.frame = tagged_material(search->inputs->sheet, tags, crossing->look.frame);
}

/* The outline's tags come first and so win, but for a plain bridge=yes. */
static tag_list merged_tags(const span_search *search, tag all[MOST_TAGS])
{
    const tag_list lists[] = {search->outline ? search->outline->tags : (tag_list){0},
                              search->way->mapped->tags};
    size_t count = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (size_t i = 0; i < lists[list].count && count < MOST_TAGS; i++) {
            if (!g_str_has_prefix(lists[list].items[i].key, "name:") &&
                strcmp(lists[list].items[i].value, "yes") != 0)
                all[count++] = lists[list].items[i];
        }
    }
    return (tag_list){all, count};
}

static bool settle(span_search *search, bridge_span *out)
{
    search->water = widest_water(search->around, search->line, search->own);
    if (!crosses_water(search))
        search->water = (interval){0, 0};
    interval whole = search->outline ? within_outline(search) : search->own;
    float width = search->water.to - search->water.from;
    interval main = width >= fminf(100, (whole.to - whole.from) * 0.4F) ? search->water : whole;
    float middle = mix(main.from, main.to, 0.5F);
    map_point start = course_at(search->line, main.from).at, end = course_at(search->line, main.to).at;
    double length = point_distance(start, end);
    if (middle < search->own.from - 4 || middle > search->own.to + 4 || length < NARROWEST_WATER)
        return false;

    uint64_t number = (uint64_t)search->way->mapped->id.number & (UINT64_MAX >> 2);
    *out = (bridge_span){.precedence = (uint64_t)(width == 0) << 63 |
                                       (uint64_t)is_on_foot(&search->way->section) << 62 | number,
                         .start = start,
                         .ahead = {(end.x - start.x) / length, (end.z - start.z) / length},
                         .length = (float)length,
                         .layer = search->way->layer};
    out->first = straight_until(search, out, middle, -SAMPLE_STEP);
    out->last = straight_until(search, out, middle, SAMPLE_STEP);
    bool is_straight = out->first < 2 * SAMPLE_STEP && out->last > length - 2 * SAMPLE_STEP;
    tag all[MOST_TAGS];
    tag_list tags = merged_tags(search, all);
    find_sides(search, out);
    find_heights(search, tags, main, out);
    choose_look(search, tags, out->drop > out->clearance + 1 ? out->drop : 0, out);
    if (!is_straight || length > 2 * JOINED_REACH)
        out->look.form = FORM_BEAM;
    span_settle_towers(out);
    return out->clearance > 0 || out->look.form != FORM_BEAM;
}

bool span_find(const city_inputs *inputs, survey *around, const carried_way *way, bridge_span *out)
{
    g_autoptr(course) own = course_new(way->mapped->parts);
    if (own->count < 2 || course_length(own) > LONGEST_WAY || way->section.kind == WAY_STEPS)
        return false;
    span_search search = {inputs, around, way,
                          .outline =
                              outline_at(around, course_at(own, course_length(own) / 2).at, way->layer)};
    join_ways(&search, course_length(own));
    bool is_found = settle(&search, out);
    course_free(search.line);
    return is_found;
}

static int by_precedence(const void *first, const void *second)
{
    const bridge_span *a = first, *b = second;
    return (a->precedence > b->precedence) - (a->precedence < b->precedence);
}

static bool holds_middle(const bridge_span *crossing, const bridge_span *other)
{
    return fabs(crossing->ahead.x * other->ahead.x + crossing->ahead.z * other->ahead.z) > STRAIGHT_ON &&
           span_covers(crossing, span_place_of(crossing, span_point(other, other->length / 2, 0)), 2);
}

void spans_thin_out(GArray *spans)
{
    g_array_sort(spans, by_precedence);
    bridge_span *all = (void *)spans->data;
    guint kept = 0;
    for (guint i = 0; i < spans->len; i++) {
        bool is_new = true;
        for (guint earlier = 0; earlier < kept; earlier++)
            is_new &= !holds_middle(&all[earlier], &all[i]);
        if (is_new)
            all[kept++] = all[i];
    }
    g_array_set_size(spans, kept);
}

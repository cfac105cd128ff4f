#include "gen/grounds/chart.h"

#include "gen/layers/water_kind.h"
#include "gen/osm/standing.h"
#include "gen/streets/section.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { WIDEST_WAY = 16 };

typedef struct {
    const feature *shape;
    chart_kind kind;
    double radius;
} entry;

static entry way_entry(const city_inputs *inputs, const feature *way)
{
    street_section section = section_of(inputs, way, false);
    bool is_closed = tag_is_among(way->tags, "highway", WORDS("motorway", "motorway_link"));
    chart_kind kind = section.kind == WAY_NONE || !section.is_ground          ? CHART_OPEN
                      : section.kind == WAY_PATH || section.kind == WAY_STEPS ? CHART_PATH
                      : tag_is(way->tags, "service", "driveway")              ? CHART_DRIVEWAY
                      : section.kind == WAY_PARKING                           ? CHART_ROAD
                      : section.kind == WAY_ROAD && !is_closed                ? CHART_ROAD
                                                                              : CHART_CLOSED;
    return (entry){way, kind, fmin(section.width / 2, WIDEST_WAY)};
}

static entry entry_of(const city_inputs *inputs, const feature *mapped)
{
    tag_list tags = mapped->tags;
    if (mapped->themes & THEME_BUILDING)
        return (entry){mapped, building_stands(tags) ? CHART_BUILDING : CHART_OPEN, 0};
    if (mapped->themes & THEME_WAY)
        return way_entry(inputs, mapped);
    if (mapped->themes & THEME_LINE) {
        bool is_barrier = tag_is_set(tags, "barrier") && !tag_is(tags, "barrier", "kerb");
        return (entry){mapped, is_barrier ? CHART_BARRIER : CHART_OPEN, 0.75};
    }
    water_kind water = water_kind_of(inputs->sheet, mapped);
    if (water.form >= WATER_LAKE && water.form <= WATER_POOL && !water.is_covered)
        return (entry){mapped, mapped->shape == SHAPE_LINE && water.width_m < 6 ? CHART_CREEK : CHART_WATER,
                       water_radius(water, inputs->frame)};
    if (tag_is_among(tags, "leisure", WORDS("pitch", "playground", "track", "dog_park")) ||
        tag_is_among(tags, "natural", WORDS("sand", "wetland")) || tag_is(tags, "landuse", "flowerbed"))
        return (entry){mapped, CHART_KEPT, 0};
    bool is_field = tag_is_among(tags, "leisure", WORDS("park", "golf_course")) ||
                    tag_is_among(tags, "landuse", WORDS("farmland", "vineyard", "cemetery"));
    return (entry){mapped, is_field ? CHART_FIELD : CHART_OPEN, 0};
}

static bool touches_any(column_box box, const column_box *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (boxes_overlap(box, others[i]))
            return true;
    }
    return false;
}

chart chart_draw(const draft *tile, grid cells, const column_box *wanted, size_t wanted_count)
{
    chart map = {cells, g_malloc0(field_count(cells.size))};
    feature_list found = survey_features(tile->around, box_grown(grid_area(cells), WIDEST_WAY),
                                         THEME_BUILDING | THEME_WAY | THEME_LINE | THEME_WATER | THEME_LAND);
    g_autofree entry *entries = g_new0(entry, found.count);
    for (size_t i = 0; i < found.count; i++) {
        if (touches_any(box_grown(found.items[i].box, WIDEST_WAY), wanted, wanted_count))
            entries[i] = entry_of(tile->inputs, &found.items[i]);
    }
    for (chart_kind kind = CHART_FIELD; kind <= CHART_BUILDING; kind++) {
        for (size_t i = 0; i < found.count; i++) {
            if (entries[i].kind == kind)
                marks_draw(map.kinds, cells, entries[i].shape, fmax(entries[i].radius, 0.71 * cells.step),
                           (uint8_t)kind);
        }
    }
    return map;
}

void chart_clear(chart *map)
{
    g_free(map->kinds);
}

bool chart_is_clear(const chart *map, map_point from, map_point to, unsigned kinds)
{
    g_autoptr(GArray) columns = columns_between(from, to);
    for (guint n = 1; n + 1 < columns->len; n++) {
        if (!chart_has(map, g_array_index(columns, column_pos, n), kinds))
            return false;
    }
    return true;
}

typedef struct {
    column_pos at;
    int32_t parent, steps;
} visit;

/* Breadth first. On a diagonal many goals are equally many steps away, so the nearest of them is taken. */
static int32_t search(const chart *map, route_wish wish, GArray *queue)
{
    column_pos start = column_of_point(wish.from);
    column_box area =
        box_intersection(box_grown((column_box){start, start}, wish.reach), grid_area(map->cells));
    grid window = grid_over(area, map->cells.step);
    if (!box_contains(area, start))
        return -1;
    g_autofree uint8_t *is_seen = g_malloc0(field_count(window.size));
    size_t first = grid_index(window, start), last = grid_index(window, column_of_point(wish.to));
    g_array_append_vals(queue, &(visit){grid_column(window, first), -1, 0}, 1);
    is_seen[first] = true;
    int32_t best = -1;
    double least = INFINITY;
    for (guint n = 0; n < queue->len; n++) {
        visit here = g_array_index(queue, visit, n);
        if (!wish.goals && grid_index(window, here.at) == last)
            return (int32_t)n;
        if (here.steps * window.step > 1.5 * least)
            break;
        if (chart_has(map, here.at, wish.goals)) {
            double distance = point_distance(wish.from, column_centre(here.at)) + 0.1 * here.steps;
            best = distance < least ? (int32_t)n : best;
            least = fmin(least, distance);
            continue;
        }
        for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
            column_pos next = column_towards(here.at, side, window.step);
            if (!box_contains(grid_area(window), next) || !chart_has(map, next, wish.passable | wish.goals))
                continue;
            uint8_t *seen = &is_seen[grid_index(window, next)];
            if (!*seen)
                g_array_append_vals(queue, &(visit){next, (int32_t)n, here.steps + 1}, 1);
            *seen = true;
        }
    }
    return best;
}

GArray *chart_route(const chart *map, route_wish wish)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(visit));
    int32_t end = search(map, wish, queue);
    if (end < 0)
        return NULL;
    const visit *all = (const void *)queue->data;
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(map_point));
    /* Like a string, pulled tight from the end. */
    for (int32_t corner = end;;) {
        map_point at = column_centre(all[corner].at);
        g_array_prepend_val(corners, at);
        if (corner == 0)
            return corners;
        corner = chart_is_clear(map, column_centre(all[0].at), at, wish.passable) ? 0 : all[corner].parent;
        while (corner > 0 &&
               chart_is_clear(map, column_centre(all[all[corner].parent].at), at, wish.passable))
            corner = all[corner].parent;
    }
}

#include "gen/layers/coast.h"

#include "core/hash.h"
#include "gen/layers/atlas_sample.h"

#define WIDEST_GAP_M 1500.0
#define SLIP_M 30.0 /* ends this near were meant to meet, whichever way they point */
#define HEADING_M 400.0
#define LEAST_ALIGNMENT 0.5 /* the cosine between a bridge and the headings at its ends */
#define TIP_BLOCKS 8.0

enum { MOST_LOOSE_ENDS = 2000, MOST_WAYS_IN_HEADING = 64 };

struct coast_links {
    GArray *bridges; /* segments over the gaps between extracts */
    GArray *tips;    /* short ones that give the remaining loose ends their heading */
};

typedef struct {
    map_point at, heading; /* the way that the coast runs, of length 1 */
    bool is_joined;
} loose_end;

/* Over a stretch, since the last segment may be the side of a dock. `lines` are by their end of this kind. */
static map_point heading_at(GHashTable *lines, map_point end, bool is_last, double stretch)
{
    map_point inner = end;
    const polyline *line;
    for (int ways = 0; ways < MOST_WAYS_IN_HEADING && point_distance(inner, end) < stretch &&
                       (line = g_hash_table_lookup(lines, &inner));
         ways++) {
        for (size_t i = 1; i < line->count && point_distance(inner, end) < stretch; i++)
            inner = line->points[is_last ? line->count - 1 - i : i];
    }
    return is_last ? point_direction(inner, end) : point_direction(end, inner);
}

static GArray *loose_ends_of(const feature_list *coast, GHashTable *const by_end[2], bool is_last,
                             double stretch)
{
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(loose_end));
    for (size_t i = 0; i < coast->count && ends->len < MOST_LOOSE_ENDS; i++) {
        const polyline *line = coast->items[i].parts;
        map_point at = line->points[is_last ? line->count - 1 : 0];
        if (!g_hash_table_contains(by_end[!is_last], &at))
            g_array_append_vals(
                ends, &(loose_end){at, heading_at(by_end[is_last], at, is_last, stretch), false}, 1);
    }
    return ends;
}

static double alignment(map_point a, map_point b)
{
    return a.x * b.x + a.z * b.z;
}

/* The two banks of a river that leaves the data run opposite ways, and so are not joined. */
static loose_end *sequel_of(const loose_end *last, GArray *firsts, const geo *frame)
{
    loose_end *best = NULL;
    double least = geo_blocks(frame, WIDEST_GAP_M);
    for (guint i = 0; i < firsts->len; i++) {
        loose_end *first = &g_array_index(firsts, loose_end, i);
        double gap = point_distance(last->at, first->at);
        if (first->is_joined || gap >= least)
            continue;
        map_point across = point_direction(last->at, first->at);
        if (geo_metres(frame, gap) <= SLIP_M ||
            fmin(alignment(across, last->heading), alignment(across, first->heading)) >= LEAST_ALIGNMENT) {
            best = first;
            least = gap;
        }
    }
    return best;
}

static map_point ahead(const loose_end *end, double blocks)
{
    return (map_point){end->at.x + end->heading.x * blocks, end->at.z + end->heading.z * blocks};
}

static void add_tip(coast_links *links, map_point from, map_point to)
{
    if (!points_equal(from, to))
        g_array_append_vals(links->tips, &(segment){from, to}, 1);
}

coast_links *coast_links_new(const atlas_inputs *inputs, column_box area, error *err)
{
    g_autoptr(feature_list) coast = osm_find(inputs->mapped, area, THEME_COAST, err);
    if (!coast)
        return NULL;
    g_autoptr(GHashTable) by_first = point_table_new();
    g_autoptr(GHashTable) by_last = point_table_new();
    for (size_t i = 0; i < coast->count; i++) {
        const polyline *line = coast->items[i].parts;
        g_hash_table_insert(by_first, (void *)line->points, (void *)line);
        g_hash_table_insert(by_last, (void *)&line->points[line->count - 1], (void *)line);
    }
    GHashTable *const by_end[] = {by_first, by_last};
    double stretch = geo_blocks(inputs->frame, HEADING_M);
    g_autoptr(GArray) firsts = loose_ends_of(coast, by_end, false, stretch);
    g_autoptr(GArray) lasts = loose_ends_of(coast, by_end, true, stretch);

    coast_links *links = g_new(coast_links, 1);
    *links =
        (coast_links){g_array_new(FALSE, FALSE, sizeof(segment)), g_array_new(FALSE, FALSE, sizeof(segment))};
    for (guint i = 0; i < lasts->len; i++) {
        const loose_end *last = &g_array_index(lasts, loose_end, i);
        loose_end *first = sequel_of(last, firsts, inputs->frame);
        if (first) {
            first->is_joined = true;
            g_array_append_vals(links->bridges, &(segment){last->at, first->at}, 1);
        } else {
            add_tip(links, last->at, ahead(last, TIP_BLOCKS));
        }
    }
    for (guint i = 0; i < firsts->len; i++) {
        const loose_end *first = &g_array_index(firsts, loose_end, i);
        if (!first->is_joined)
            add_tip(links, ahead(first, -TIP_BLOCKS), first->at);
    }
    return links;
}

void coast_links_free(coast_links *links)
{
    if (!links)
        return;
    g_array_unref(links->bridges);
    g_array_unref(links->tips);
    g_free(links);
}

static void add_links(GArray *segments, const GArray *links, column_box area)
{
    for (guint i = 0; i < links->len; i++) {
        if (segment_touches(g_array_index(links, segment, i), area))
            g_array_append_val(segments, g_array_index(links, segment, i));
    }
}

uint64_t coast_links_stamp(const coast_links *links, column_box area, uint64_t stamp)
{
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(segment));
    add_links(near, links->tips, area);
    add_links(near, links->bridges, area);
    return near->len > 0 ? hash_bytes(stamp, near->data, near->len * sizeof(segment)) : stamp;
}

GArray *coast_segments(const atlas_inputs *inputs, column_box area, guint *tip_count, error *err)
{
    g_autoptr(feature_list) coast = osm_find(inputs->mapped, area, THEME_COAST, err);
    if (!coast)
        return NULL;
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(segment));
    add_links(segments, inputs->links->tips, area);
    if (tip_count)
        *tip_count = segments->len;
    add_links(segments, inputs->links->bridges, area);
    for (size_t i = 0; i < coast->count; i++)
        segments_add(segments, coast->items[i].parts, area);
    return segments;
}

float *coast_distances_m(const atlas_inputs *inputs, grid cells, error *err)
{
    double reach = geo_blocks(inputs->frame, COAST_DISTANCES_M);
    g_autoptr(GArray) segments =
        coast_segments(inputs, box_grown(grid_area(cells), (int32_t)reach + 1), NULL, err);
    if (!segments)
        return NULL;
    g_autofree nearest_segment *found = segments_nearest((segment_search){segments, reach, false}, cells);
    float *distances_m = g_new(float, field_count(cells.size));
    for (size_t i = 0; i < field_count(cells.size); i++)
        distances_m[i] =
            found[i].index < 0 ? COAST_DISTANCES_M : (float)geo_metres(inputs->frame, fabsf(found[i].offset));
    return distances_m;
}

int coast_reach(const atlas *world)
{
    return 2 * world->cells.step + ROUGH_CELLS;
}

typedef struct {
    uint8_t *is_sea;
    size_t width;
} sea_marks;

static void mark_side(column_box cells, nearest_segment found, void *context)
{
    const sea_marks *marks = context;
    for (int32_t z = cells.min.z; found.index >= 0 && z <= cells.max.z; z++)
        memset(marks->is_sea + z * marks->width + cells.min.x, found.offset < 0, (size_t)box_width(cells));
}

bool coast_mark_sea(uint8_t *is_sea, const atlas *world, const atlas_inputs *inputs, grid cells, error *err)
{
    int reach = coast_reach(world) + ROUGH_CELLS * (cells.step - 1);
    g_autoptr(GArray) segments = coast_segments(inputs, box_grown(grid_area(cells), reach), NULL, err);
    if (!segments)
        return false;
    /* Further out a whole cell of the atlas is on one side. */
    g_autofree uint8_t *flags = atlas_flags_over(world, cells);
    for (size_t i = 0, count = field_count(cells.size); i < count; i++)
        is_sea[i] = (flags[i] & ON_SEA_SIDE) != 0;
    segments_visit_nearest((segment_search){segments, 2 * world->cells.step, true}, cells, mark_side,
                           &(sea_marks){is_sea, (size_t)cells.size.width});
    return true;
}

coast_say coast_say_in(const atlas *world, column_box area)
{
    area = box_grown(area, world->cells.step);
    size_t first = grid_index(world->cells, area.min), last = grid_index(world->cells, area.max);
    size_t width = (size_t)world->cells.size.width;
    bool has_some = false, has_all = true;
    for (size_t row = first; row <= last; row += width) {
        for (size_t i = row; i <= row + last % width - first % width; i++) {
            has_some |= band_of(world, ATLAS_COAST_SAY)[i] > 0;
            has_all &= band_of(world, ATLAS_COAST_SAY)[i] > 0;
        }
    }
    return has_all ? SAY_EVERYWHERE : has_some ? SAY_IN_PART : SAY_NOWHERE;
}

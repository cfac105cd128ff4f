#include "gen/osm/indexing/rivals.h"

#include "core/hash.h"
#include "gen/field/outline.h"
#include "gen/osm/cells.h"
#include "gen/osm/indexing/amending.h"
#include "gen/osm/indexing/rings.h"
#include "gen/osm/indexing/themes.h"
#include "gen/osm/read/osm_file.h"
#include "gen/osm/standing.h"

#define SAME_POINT_M 4
#define STEP_M 2
#define SHORTEST_REST_M 16
#define NARROWEST_REST_M 4
#define LEAST_ALIGNMENT 0.8 /* the cosine of the angle between two copies of a line */

/* Things compete only within their sort. Points have one for each kind, beyond these. */
typedef enum {
    SORT_NONE,
    SORT_BUILDING,
    SORT_PART,
    SORT_DECK,
    SORT_WATER,
    SORT_PAVING,
    SORT_LAND,
    SORT_ROAD,
    SORT_PATH,
    SORT_RAIL,
    SORT_STREAM,
    SORT_BARRIER,
    SORT_COUNT
} sort;

struct rivals {
    database *db;
    geos_context geos;
    const geo *frame;
    int lowest; /* standing of a layer */
    buffer record;
    feature_list *donor;
};

rivals *rivals_new(database *scratch, geos_context geos, const geo *frame)
{
    database_execute(scratch, "CREATE VIRTUAL TABLE rivals USING rtree_i32(id, west, east, north, south, "
                              "+sort, +standing, +record);"
                              "CREATE TABLE heirs (heir INTEGER PRIMARY KEY, share REAL, donor BLOB)");
    return g_memdup2(&(rivals){scratch, geos, frame, .lowest = INT_MAX}, sizeof(rivals));
}

void rivals_free(rivals *all)
{
    buffer_free(&all->record);
    g_free(all->donor);
    g_free(all);
}

static int sort_of_area(tag_list tags)
{
    unsigned themes = themes_of_area(tags);
    if (themes & THEME_BUILDING)
        return building_stands(tags) ? SORT_BUILDING : tag_is_set(tags, "building") ? SORT_NONE : SORT_PART;
    bool is_cover = tag_is_set(tags, "landuse") || tag_is_set(tags, "natural") ||
                    tag_is_among(tags, "leisure", (const char *const[]){"park", "garden", "common", NULL});
    return tag_is(tags, "man_made", "bridge") ? SORT_DECK
           : themes & THEME_WATER             ? SORT_WATER
           : themes & THEME_WAY               ? SORT_PAVING
           : is_cover                         ? SORT_LAND
                                              : SORT_NONE;
}

static int sort_of(tag_list tags, feature_shape shape)
{
    static const char *const paths[] = {"footway", "path", "cycleway", "steps", "bridleway", NULL};
    if (shape == SHAPE_AREA)
        return sort_of_area(tags);
    if (shape == SHAPE_LINE)
        return tag_is_among(tags, "highway", paths) ? SORT_PATH
               : tag_is_set(tags, "highway")        ? SORT_ROAD
               : tag_is_set(tags, "railway")        ? SORT_RAIL
               : tag_is_set(tags, "waterway")       ? SORT_STREAM
               : tag_is_set(tags, "barrier")        ? SORT_BARRIER
                                                    : SORT_NONE;
    for (const char *const *key = (const char *const[]){"natural", "highway", "amenity", "emergency", NULL};
         *key; key++) {
        if (tag_is_set(tags, *key))
            return SORT_COUNT + (int)(hash_text(0, tag_value(tags, *key)) >> 34);
    }
    return SORT_NONE;
}

static bool is_structure(tag_list tags)
{
    return themes_of_line(tags, false) & THEME_STRUCTURE;
}

static void encode(rivals *all, claimant thing, feature_shape shape, const polyline *parts, size_t count)
{
    all->record.size = 0;
    feature_encode(
        &all->record,
        &(feature){.id = thing.id, .shape = shape, .tags = thing.tags, .parts = parts, .part_count = count});
}

void rivals_add(rivals *all, claimant thing, feature_shape shape, const polyline *parts, size_t count)
{
    if (thing.id.type == OSM_LAYER)
        all->lowest = MIN(all->lowest, thing.standing);
    if (all->lowest == INT_MAX || count == 0)
        return;
    /* A layer of streets seldom knows of bridges and tunnels, so those stay, and it gives way there. */
    bool always_wins = shape == SHAPE_LINE && is_structure(thing.tags);
    int kind = thing.id.type == OSM_LAYER || always_wins || thing.standing > all->lowest
                   ? sort_of(thing.tags, shape)
                   : SORT_NONE;
    if (kind == SORT_NONE)
        return;
    column_box box = box_of_parts(parts, count);
    encode(all, thing, shape, parts, count);
    database_run(all->db, "INSERT INTO rivals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(SQL_WHOLE(box.min.x), SQL_WHOLE(box.max.x), SQL_WHOLE(box.min.z),
                            SQL_WHOLE(box.max.z), SQL_WHOLE(kind), SQL_WHOLE(thing.standing),
                            SQL_BYTES(all->record.data, all->record.size)));
}

/* Appends a feature_list of one for each. */
static void find(rivals *all, column_box box, int kind, int above, GPtrArray *found)
{
    sqlite3_stmt *query = database_query(
        all->db,
        "SELECT record, standing FROM rivals WHERE east >= ? AND west <= ? AND south >= ? AND north <= ? AND "
        "sort = ? AND standing > ?",
        SQL_VALUES(SQL_WHOLE(box.min.x), SQL_WHOLE(box.max.x), SQL_WHOLE(box.min.z), SQL_WHOLE(box.max.z),
                   SQL_WHOLE(kind), SQL_WHOLE(above)));
    for (size_t memory; database_row(all->db, query);)
        g_ptr_array_add(found, cell_decode(sqlite3_column_blob(query, 0),
                                           (size_t)sqlite3_column_bytes(query, 0), &memory));
}

static const feature *found_at(const GPtrArray *found, guint index)
{
    return ((const feature_list *)found->pdata[index])->items;
}

static void bequeath(rivals *all, claimant donor, const feature *heir, double share)
{
    if (heir->id.type != OSM_LAYER || donor.id.type == OSM_LAYER)
        return;
    encode(all, donor, SHAPE_POINT, &(polyline){&(map_point){0}, 1, false}, 1);
    database_run(all->db,
                 "INSERT INTO heirs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET share = excluded.share, "
                 "donor = excluded.donor WHERE excluded.share > share",
                 SQL_VALUES(SQL_WHOLE(heir->id.number), SQL_REAL(share),
                            SQL_BYTES(all->record.data, all->record.size)));
}

static int kind_at_stake(const rivals *all, claimant thing, feature_shape shape)
{
    return all->lowest == INT_MAX ? SORT_NONE : sort_of(thing.tags, shape);
}

bool rivals_take_point(rivals *all, claimant thing, map_point point)
{
    int kind = kind_at_stake(all, thing, SHAPE_POINT);
    if (kind == SORT_NONE)
        return false;
    double reach = geo_blocks(all->frame, SAME_POINT_M);
    column_pos at = column_of_point(point);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    find(all, box_grown((column_box){at, at}, (int)reach + 1), kind, thing.standing, found);
    bool is_taken = false;
    for (guint i = 0; i < found->len; i++) {
        double distance = point_distance(found_at(found, i)->parts->points[0], point);
        if (distance <= reach)
            bequeath(all, thing, found_at(found, i), -distance);
        is_taken |= distance <= reach;
    }
    return is_taken;
}

/* A short stretch of a line. */
typedef struct {
    map_point from, to;
    bool ends_at_node;
    const feature *taker;
} step;

static bool runs_along(const feature *rival, const step *piece, double reach)
{
    map_point middle = point_between(piece->from, piece->to, 0.5);
    if (!box_contains(box_grown(rival->box, (int)reach + 1), column_of_point(middle)))
        return false;
    if (rival->shape == SHAPE_AREA)
        return outline_contains(rival->parts, rival->part_count, middle);
    const map_point *points = rival->parts->points;
    for (size_t i = 1; i < rival->parts->count; i++) {
        map_point from = points[i - 1], to = points[i];
        double share = segment_share(from, to, middle);
        double along =
            (to.x - from.x) * (piece->to.x - piece->from.x) + (to.z - from.z) * (piece->to.z - piece->from.z);
        bool is_beyond = (i == 1 && share == 0) || (i + 1 == rival->parts->count && share == 1);
        if (!is_beyond && point_distance(point_between(from, to, share), middle) <= reach &&
            fabs(along) >=
                LEAST_ALIGNMENT * point_distance(from, to) * point_distance(piece->from, piece->to))
            return true;
    }
    return false;
}

static GPtrArray *rivals_of_line(rivals *all, claimant thing, int kind, column_box box)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    bool is_carried = is_structure(thing.tags),
         yields_to_structures = thing.id.type == OSM_LAYER && !is_carried;
    find(all, box, kind, yields_to_structures ? INT_MIN : thing.standing, found);
    for (guint i = found->len; i-- > 0;) {
        const feature *rival = found_at(found, i);
        if (is_carried ? !is_structure(rival->tags)
                       : yields_to_structures && (rival->id.type == OSM_LAYER || !is_structure(rival->tags)))
            g_ptr_array_remove_index(found, i);
    }
    if (yields_to_structures)
        find(all, box, kind, thing.standing, found);
    if (!is_carried && (kind == SORT_ROAD || kind == SORT_PATH))
        find(all, box, SORT_PAVING, thing.standing, found);
    return found;
}

static GArray *steps_of(polyline line, double length, const GPtrArray *found, double reach)
{
    enum { MOST_IN_SEGMENT = 2000 };
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(step));
    const feature *last = NULL;
    for (size_t i = 1; i < line.count; i++) {
        map_point from = line.points[i - 1], to = line.points[i];
        int count = (int)MIN(point_distance(from, to) / length + 1, MOST_IN_SEGMENT);
        for (int n = 0; n < count; n++) {
            step next = {n == 0 ? from : point_rounded(point_between(from, to, (double)n / count)),
                         n + 1 == count ? to : point_rounded(point_between(from, to, (n + 1.0) / count)),
                         n + 1 == count, NULL};
            next.taker = last && runs_along(last, &next, reach) ? last : NULL;
            for (guint k = 0; !next.taker && k < found->len; k++)
                next.taker = runs_along(found_at(found, k), &next, reach) ? found_at(found, k) : NULL;
            last = next.taker;
            g_array_append_val(steps, next);
        }
    }
    return steps;
}

/* What is left joins the line that took the rest, if that ends here. */
static map_point joint(const feature *taker, map_point cut, double reach)
{
    const polyline *line = taker->parts;
    map_point first = line->points[0], last = line->points[line->count - 1];
    map_point end = point_distance(first, cut) < point_distance(last, cut) ? first : last;
    return taker->shape == SHAPE_LINE && point_distance(end, cut) <= 1.5 * reach ? end : cut;
}

static void keep_steps(GArray *lines, const GArray *steps, guint first, guint end, double reach)
{
    enum { BEND = 3 }; /* steps before a joint, beyond which the line keeps its course */
    const step *all = (const void *)steps->data;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(map_point));
    for (guint i = first; i <= end; i++) {
        map_point point = i == first ? all[i].from : all[i - 1].to;
        if (i == first && first > 0)
            point = joint(all[first - 1].taker, point, reach);
        else if (i == end && end < steps->len)
            point = joint(all[end].taker, point, reach);
        else if (i > first && !all[i - 1].ends_at_node && !(first > 0 && i == first + BEND) &&
                 !(end < steps->len && i + BEND == end))
            continue;
        if (points->len == 0 || !points_equal(point, g_array_index(points, map_point, points->len - 1)))
            g_array_append_val(points, point);
    }
    polyline line = {.count = points->len};
    line.points = (void *)g_array_free(points, line.count < 2);
    if (line.points)
        g_array_append_val(lines, line);
}

static void cut_line(rivals *all, claimant thing, int kind, polyline line, GArray *lines)
{
    double reach = geo_blocks(all->frame, kind == SORT_ROAD || kind == SORT_STREAM ? 8 : 2.5);
    g_autoptr(GPtrArray) found =
        rivals_of_line(all, thing, kind, box_grown(box_of_parts(&line, 1), (int)reach + 1));
    g_autoptr(GArray) steps =
        steps_of(line, found->len ? geo_blocks(all->frame, STEP_M) : INFINITY, found, reach);
    const step *each = (const void *)steps->data;
    for (guint first = 0, end = 0; first < steps->len; first = end) {
        double length = 0;
        for (; end < steps->len && each[end].taker == each[first].taker; end++)
            length += point_distance(each[end].from, each[end].to);
        bool is_inner = first > 0 && end < steps->len, is_whole = first == 0 && end == steps->len;
        bool is_scrap = length < geo_blocks(all->frame, SHORTEST_REST_M) &&
                        (is_inner || (!is_whole && thing.id.type != OSM_LAYER));
        if (each[first].taker)
            bequeath(all, thing, each[first].taker, length);
        else if (!is_scrap)
            keep_steps(lines, steps, first, end, reach);
    }
}

static bool is_traced(claimant thing)
{
    return thing.standing == 2 * PRIORITY_OF_TRACED + 1;
}

/* What a traced bridge carries, and just where, is a guess: any mapped one on its deck is that bridge. */
static bool is_mapped_bridge(rivals *all, claimant thing, polyline line)
{
    double reach = geo_blocks(all->frame, tag_metres(thing.tags, "width", 0, 100, 0) / 2 + 2 * STEP_M);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (int kind = SORT_ROAD; kind <= SORT_RAIL; kind++)
        find(all, box_grown(box_of_parts(&line, 1), (int)reach + 1), kind, thing.standing, found);
    for (guint i = 0; i < found->len; i++) {
        const feature *rival = found_at(found, i);
        for (size_t n = 1; tag_is_set(rival->tags, "bridge") && n + 1 < line.count; n++) {
            if (point_distance(outline_nearest(rival->parts, 1, line.points[n]), line.points[n]) <= reach)
                return true;
        }
    }
    return false;
}

GArray *rivals_cut_lines(rivals *all, claimant thing, const GArray *lines)
{
    int kind = kind_at_stake(all, thing, SHAPE_LINE);
    if (kind == SORT_NONE)
        return g_array_ref((GArray *)lines);
    GArray *left = polylines_new();
    for (guint i = 0; i < lines->len; i++) {
        polyline line = g_array_index(lines, polyline, i);
        if (!is_traced(thing) || !is_mapped_bridge(all, thing, line))
            cut_line(all, thing, kind, line, left);
    }
    return left;
}

static GEOSGeometry *shape_of(rivals *all, const feature *area)
{
    return geometry_mended(all->geos, rings_nested(all->geos, area->parts, area->part_count, true), NULL);
}

/* A traced outline is a whole row of houses. What the mapped ones leave of it stands, but for the eaves. */
static GEOSGeometry *unmapped_rest(rivals *all, GEOSGeometry *shape, const GPtrArray *mapped)
{
    enum { MITRE_LIMIT = 2 };
    double whole = geometry_area(all->geos, shape), half = geo_blocks(all->frame, NARROWEST_REST_M / 2.0);
    for (guint i = 0; shape && i < mapped->len; i++) {
        GEOSGeometry *other = shape_of(all, found_at(mapped, i));
        shape = other ? geometry_combined(all->geos, GEOSDifference_r, shape, other) : shape;
    }
    bool is_cut = shape && geometry_area(all->geos, shape) < whole;
    for (int sign = -1; is_cut && shape && sign <= 1; sign += 2) {
        GEOSGeometry *next = GEOSBufferWithStyle_r(all->geos, shape, sign * half, 1, GEOSBUF_CAP_FLAT,
                                                   GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
        geometry_free(all->geos, shape);
        shape = next;
    }
    if (geometry_area(all->geos, shape) > 0)
        return shape;
    geometry_free(all->geos, shape);
    return NULL;
}

GEOSGeometry *rivals_cut_area(rivals *all, claimant thing, GEOSGeometry *shape)
{
    int kind = shape ? kind_at_stake(all, thing, SHAPE_AREA) : SORT_NONE;
    if (kind == SORT_NONE)
        return shape;
    g_autoptr(GArray) rings = geometry_rings(all->geos, shape);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    find(all, box_of_parts((const void *)rings->data, rings->len), kind, thing.standing, found);
    if (is_traced(thing))
        return unmapped_rest(all, shape, found);
    g_autofree double *shared = g_new0(double, found->len + 1);
    double whole = geometry_area(all->geos, shape), covered = 0;
    for (guint i = 0; shape && i < found->len; i++) {
        GEOSGeometry *other = shape_of(all, found_at(found, i));
        GEOSGeometry *both = other ? GEOSIntersection_r(all->geos, shape, other) : NULL;
        double common = geometry_area(all->geos, both), size = geometry_area(all->geos, other);
        covered += common;
        shared[i] = common >= 0.4 * size ? common : 0;
        /* Of two areas of land the smaller shows, so that is cut. */
        if (kind == SORT_LAND && common > 0 && size >= whole)
            shape = geometry_combined(all->geos, GEOSDifference_r, shape, g_steal_pointer(&other));
        geometry_free(all->geos, both);
        geometry_free(all->geos, other);
    }
    /* Two surveys of a street's houses are shifted by a metre or two, and so overlap their neighbours a
     * little. */
    double enough = kind == SORT_BUILDING || kind == SORT_PART ? 0.3 : kind == SORT_DECK ? 0.5 : 0.8;
    if (shape && covered < enough * whole)
        return shape;
    for (guint i = 0; i < found->len; i++) {
        if (shared[i] > 0)
            bequeath(all, thing, found_at(found, i), shared[i]);
    }
    geometry_free(all->geos, shape);
    return NULL;
}

static bool is_inherited(const char *key, claimant heir, int kind)
{
    static const char *const heights[] = {"height", "building:height", "est_height", "building:levels", NULL};
    bool is_name = strstr(key, "name") != NULL;
    if (kind == SORT_BUILDING || kind == SORT_PART)
        return !g_str_equal(key, "type") && !(has_height(heir.tags) && g_strv_contains(heights, key));
    if (kind < SORT_ROAD)
        return is_name;
    /* The two may run in opposite directions, and a dual carriageway may have become one line. */
    return !g_regex_match_simple("oneway|left|right|forward|backward|lanes|^(layer|bridge|tunnel|area)", key,
                                 0, 0);
}

GArray *rivals_heritage(rivals *all, claimant heir, feature_shape shape, osm_id *donor)
{
    sqlite3_stmt *query = database_query(all->db, "SELECT donor FROM heirs WHERE heir = ?",
                                         SQL_VALUES(SQL_WHOLE(heir.id.number)));
    size_t memory;
    g_clear_pointer(&all->donor, g_free);
    if (database_row(all->db, query))
        all->donor =
            cell_decode(sqlite3_column_blob(query, 0), (size_t)sqlite3_column_bytes(query, 0), &memory);
    *donor = all->donor ? all->donor->items->id : (osm_id){0};
    tag_list left = all->donor ? all->donor->items->tags : (tag_list){0};
    GArray *tags = tags_together(heir.tags, (tag_list){0});
    for (guint i = 0; i < tags->len; i++) {
        /* These say only that the layer does not know the kind. */
        tag *own = &g_array_index(tags, tag, i);
        bool is_vague = (g_str_equal(own->key, "building") && g_str_equal(own->value, "yes")) ||
                        (g_str_equal(own->key, "highway") && g_str_equal(own->value, "road"));
        if (is_vague && tag_value(left, own->key))
            own->value = tag_value(left, own->key);
    }
    for (size_t i = 0; i < left.count; i++) {
        if (!tag_value(heir.tags, left.items[i].key) &&
            is_inherited(left.items[i].key, heir, sort_of(heir.tags, shape)))
            g_array_append_vals(tags, &left.items[i], 1);
    }
    return tags;
}

static bool carries_a_way(rivals *all, const GEOSGeometry *outline, column_box box)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (int kind = SORT_ROAD; kind <= SORT_RAIL; kind++)
        find(all, box, kind, INT_MIN, found);
    bool is_crossed = false;
    for (guint i = 0; i < found->len && !is_crossed; i++) {
        GEOSGeometry *line = geometry_line(all->geos, found_at(found, i)->parts[0]);
        is_crossed = line && tag_is_set(found_at(found, i)->tags, "bridge") &&
                     GEOSIntersects_r(all->geos, line, outline) == 1;
        geometry_free(all->geos, line);
    }
    return is_crossed;
}

static int ends_in_water(rivals *all, const map_point ends[2])
{
    double beyond = geo_blocks(all->frame, 2) / point_distance(ends[0], ends[1]);
    int count = 0;
    for (int end = 0; end < 2; end++) {
        map_point point = point_between(ends[!end], ends[end], 1 + beyond);
        g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
        find(all, (column_box){column_of_point(point), column_of_point(point)}, SORT_WATER, INT_MIN, found);
        bool is_wet = false;
        for (guint i = 0; i < found->len; i++)
            is_wet |= outline_contains(found_at(found, i)->parts, found_at(found, i)->part_count, point);
        count += is_wet;
    }
    return count;
}

bool rivals_deck(rivals *all, const GEOSGeometry *outline, map_point ends[2], double *width_m)
{
    GEOSGeometry *frame = GEOSMinimumRotatedRectangle_r(all->geos, outline);
    g_autoptr(GArray) rings = geometry_rings(all->geos, frame);
    geometry_free(all->geos, frame);
    const polyline *ring = (const void *)rings->data;
    if (rings->len == 0 || ring->count != 5 || carries_a_way(all, outline, box_of_parts(ring, 1)))
        return false;
    map_point axes[2][2];
    for (int side = 0; side < 4; side++)
        axes[side % 2][side / 2] =
            point_rounded(point_between(ring->points[side], ring->points[side + 1], 0.5));
    double lengths[] = {point_distance(axes[0][0], axes[0][1]), point_distance(axes[1][0], axes[1][1])};
    if (lengths[0] == 0 || lengths[1] == 0)
        return false;
    /* Over a narrow canal a bridge is wider than it is long. */
    int wetter = ends_in_water(all, axes[0]) - ends_in_water(all, axes[1]);
    int chosen = wetter != 0 ? wetter > 0 : lengths[1] > lengths[0];
    memcpy(ends, axes[chosen], sizeof axes[chosen]);
    *width_m = geo_metres(all->frame, lengths[!chosen]);
    return true;
}

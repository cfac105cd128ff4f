#include "gen/osm/indexing/shaping.h"
#include "gen/field/outline.h"

#include <math.h>

#include "gen/osm/indexing/amending.h"
#include "gen/osm/indexing/areas.h"
#include "gen/osm/indexing/filing.h"
#include "gen/osm/indexing/passages.h"
#include "gen/osm/indexing/rings.h"
#include "gen/osm/indexing/rivals.h"
#include "gen/osm/indexing/themes.h"
#include "gen/osm/indexing/trace.h"
#include "gen/osm/links.h"
#include "gen/osm/search/gazetteer.h"

#define TALLEST_BELIEVED_M 1100
#define STOREY_M 3.5

#define LONGEST_SEGMENT_M 50e3

typedef struct {
    staging *stage;
    const geo *frame;
    area_surroundings around;
    filing *shelf;
    gazetteer *book;
    osm_totals *totals;
    passages *doubtful; /* NULL while they are released */
    staged member;
    amending *changes;
    rivals *contest;
    database *index;
} shaping;

static void note_flaw(shaping *work, osm_flaw flaw, osm_id id)
{
    if (work->totals->flaws[flaw]++ == 0)
        work->totals->first_flawed[flaw] = id;
}

static void count_feature(osm_totals *totals, unsigned themes, tag_list tags)
{
    for (int bit = 0; bit < THEME_COUNT; bit++)
        totals->features[bit] += themes >> bit & 1;
    if (themes & THEME_BUILDING)
        totals->tallest_m =
            fmax(totals->tallest_m, tag_metres(tags, "height", 0, TALLEST_BELIEVED_M,
                                               STOREY_M * tag_number(tags, "building:levels", 0, 200, 0)));
    if (themes & THEME_STRUCTURE && tag_is_set(tags, "tunnel"))
        totals->deepest_layer = MIN(totals->deepest_layer, (int)tag_number(tags, "layer", -10, -1, -1));
}

static osm_id parent_of(const shaping *work, osm_id id)
{
    sqlite3_stmt *query = database_query(work->stage->db, "SELECT parent FROM parents WHERE member = ?",
                                         SQL_VALUES(SQL_WHOLE(osm_key(id))));
    return database_row(work->stage->db, query) ? (osm_id){OSM_RELATION, sqlite3_column_int64(query, 0)}
                                                : (osm_id){0};
}

static feature model_of(shaping *work, osm_id id, tag_list tags, unsigned themes)
{
    count_feature(work->totals, themes, tags);
    return (feature){.id = id, .themes = themes, .tags = tags, .parent = parent_of(work, id)};
}

/* A node that has strayed, as to 0,0, would make every tile on the way there lay the whole line. */
static void add_lines(shaping *work, feature model, const GArray *lines)
{
    double longest = model.themes & THEME_COAST ? INFINITY : geo_blocks(work->frame, LONGEST_SEGMENT_M);
    bool is_cut = false;
    for (guint i = 0; model.themes && i < lines->len; i++) {
        polyline line = g_array_index(lines, polyline, i);
        for (size_t first = 0, end = 1; end <= line.count; end++) {
            if (end < line.count && point_distance(line.points[end - 1], line.points[end]) <= longest)
                continue;
            is_cut |= end < line.count;
            if (end - first > 1)
                filing_add_line(work->shelf, &model, (polyline){line.points + first, end - first, false});
            first = end;
        }
    }
    if (is_cut)
        note_flaw(work, FLAW_STRAYING_LINE, model.id);
}

/* A layer wins over OpenStreetMap of the same priority, and one below 0 loses even to downloads. */
static claimant claimant_of(const staged *item, tag_list tags)
{
    int priority = staged_priority(item);
    return (claimant){item->id, tags, item->id.type == OSM_LAYER ? 2 * priority + 1 : 2 * MAX(priority, 0)};
}

/* The layers' features have entered already. What is corrected away enters too, or a layer would fill the
 * gap. */
static void enter_contest(shaping *work, claimant thing, feature_shape shape, const GArray *parts)
{
    if (thing.id.type == OSM_LAYER)
        return;
    for (guint i = 0; i < (shape == SHAPE_AREA ? 1 : parts->len); i++)
        rivals_add(work->contest, thing, shape, (const polyline *)(const void *)parts->data + i,
                   shape == SHAPE_AREA ? parts->len : 1);
}

/* As narrow ways side by side, each between two short ones on the ground for it to land on. */
static void add_deck(shaping *work, claimant thing, const GEOSGeometry *outline)
{
    enum { STRIP_M = 3, MOST_STRIPS = 16, LANDING_M = 2 };
    map_point ends[2];
    double width_m;
    if (!rivals_deck(work->contest, outline, ends, &width_m))
        return;
    int strips = (int)CLAMP(round(width_m / STRIP_M), 1, MOST_STRIPS);
    g_autofree char *width = g_strdup_printf("%.1f", fmin(width_m / strips, 2 * STRIP_M) + (strips > 1));
    g_autoptr(GArray) tags =
        tags_together(TAGS({"man_made", ""}, {"area", ""}, {"bridge", "yes"}, {"width", width},
                           {"sidewalk", "no"}, {"lit", "no"}, {"highway", strips == 1 ? "footway" : "road"}),
                      thing.tags);
    feature model = model_of(work, thing.id, tags_in(tags), THEME_WAY | THEME_STRUCTURE);
    g_autoptr(GArray) ground_tags = tags_together(TAGS({"bridge", ""}, {"layer", ""}), tags_in(tags));
    feature landing = {.id = thing.id, .themes = THEME_WAY, .tags = tags_in(ground_tags)};
    model.piece = 2;
    landing.piece = model.piece + MOST_STRIPS;
    double beyond = geo_blocks(work->frame, LANDING_M) / point_distance(ends[0], ends[1]);
    for (int i = 0; i < strips; i++) {
        double aside =
            geo_blocks(work->frame, width_m) * ((i + 0.5) / strips - 0.5) / point_distance(ends[0], ends[1]);
        double x = (ends[1].z - ends[0].z) * aside, z = (ends[0].x - ends[1].x) * aside;
        const map_point strip[] = {{ends[0].x + x, ends[0].z + z}, {ends[1].x + x, ends[1].z + z}};
        filing_add_line(work->shelf, &model, (polyline){strip, 2, false});
        for (int end = 0; end < 2; end++) {
            const map_point approach[] = {strip[end], point_between(strip[!end], strip[end], 1 + beyond)};
            filing_add_line(work->shelf, &landing, (polyline){approach, 2, false});
        }
    }
}

static void note_model_link(shaping *work, claimant thing, map_point point)
{
    model_link link = {thing.id, (int64_t)tag_number(thing.tags, "3dmr", 1, 1e9, 0), point,
                       tag_bearing(thing.tags, "direction", 0)};
    if (link.model > 0)
        work->totals->model_links += database_run(work->index, "INSERT INTO model_links VALUES (?)",
                                                  SQL_VALUES(SQL_BYTES(&link, sizeof link)));
}

/* Returns whether it is a whole area of something, be it drawn or not. */
static bool add_area(shaping *work, claimant thing, const GArray *lines, bool lacks_lines)
{
    unsigned themes = themes_of_area(thing.tags);
    if (!themes && !gazetteer_wants(thing.tags))
        return false;
    assembled_area area = area_assemble(&work->around, lines, area_is_wild(thing.tags), lacks_lines);
    if (themes && (!area.shape || area.was_open || area.was_invalid))
        note_flaw(work,
                  !area.shape     ? FLAW_LOST_AREA
                  : area.was_open ? FLAW_CLOSED_AREA
                                  : FLAW_MENDED_AREA,
                  thing.id);
    if (!area.shape)
        return false;
    if (work->stage->rows[OSM_LAYER] > 0) {
        g_autoptr(GArray) rings = geometry_rings(work->around.geos, area.shape);
        enter_contest(work, thing, SHAPE_AREA, rings);
    }
    g_autoptr(GArray) followed = amended_part(work->changes, thing.id, thing.tags, area.shape);
    thing.tags = followed ? tags_in(followed) : thing.tags;
    GEOSGeometry *shape = rivals_cut_area(work->contest, thing, area.shape);
    bool is_drawn = geometry_area(work->around.geos, shape) > 0 && !amending_removes(work->changes, thing.id);
    if (is_drawn && themes)
        filing_add_area(work->shelf, model_of(work, thing.id, thing.tags, themes), shape);
    if (is_drawn && thing.id.type == OSM_LAYER && tag_is(thing.tags, "man_made", "bridge"))
        add_deck(work, thing, shape);
    map_point inside;
    if (is_drawn && gazetteer_wants(thing.tags) && geometry_inner_point(work->around.geos, shape, &inside))
        gazetteer_add(work->book, thing.id, thing.tags, SHAPE_AREA, inside);
    if (is_drawn && tag_value(thing.tags, "3dmr") && geometry_centroid(work->around.geos, shape, &inside))
        note_model_link(work, thing, inside);
    geometry_free(work->around.geos, shape);
    return themes != 0;
}

static void add_point(shaping *work, claimant thing, map_point point)
{
    unsigned themes = themes_of_point(thing.tags);
    if (thing.id.type != OSM_LAYER)
        rivals_add(work->contest, thing, SHAPE_POINT, &(polyline){&point, 1, false}, 1);
    if (rivals_take_point(work->contest, thing, point) || amending_removes(work->changes, thing.id) ||
        !themes)
        return;
    filing_add_point(work->shelf, model_of(work, thing.id, thing.tags, themes), point);
    gazetteer_add(work->book, thing.id, thing.tags, SHAPE_POINT, point);
    note_model_link(work, thing, point);
}

/* A street that has given way can still be searched for. */
static void add_way(shaping *work, claimant thing, const GArray *lines, bool is_area)
{
    unsigned themes = themes_of_line(thing.tags, is_area);
    if (!themes || lines->len == 0)
        return;
    enter_contest(work, thing, SHAPE_LINE, lines);
    g_autoptr(GArray) left = rivals_cut_lines(work->contest, thing, lines);
    if (amending_removes(work->changes, thing.id))
        return;
    if (left->len > 0) {
        feature model = model_of(work, thing.id, thing.tags, themes);
        model.piece = is_area;
        add_lines(work, model, left);
    }
    if (!is_area)
        gazetteer_add_line(work->book, thing.id, thing.tags, g_array_index(lines, polyline, 0));
}

static void shape_node(void *context, const staged *node)
{
    shaping *work = context;
    location found = locations_find(work->stage->nodes, node->id.number);
    map_point point;
    /* A newer version without tags was not staged. */
    if (found.rank > node->rank || staging_is_gone(work->stage, node->rank, found.at) ||
        !place_on_map(work->frame, found.at, &point))
        return;
    g_autoptr(GArray) amended = amended_tags(work->changes, node->id, node->tags);
    add_point(work, claimant_of(node, amended ? tags_in(amended) : node->tags), point);
}

static bool is_absorbed(const shaping *work, osm_id way)
{
    database *db = work->stage->db;
    return database_row(
        db, database_query(db, "SELECT 1 FROM absorbed WHERE way = ?", SQL_VALUES(SQL_WHOLE(way.number))));
}

static void shape_way(void *context, const staged *way)
{
    shaping *work = context;
    if (!tags_meaning(way->tags) || is_absorbed(work, way->id))
        return;
    g_auto(trace) nodes = trace_new();
    trace_way(work->stage->nodes, &nodes, way, false);
    if (trace_lies_beyond(&nodes, way->limit) || trace_is_gone(&nodes, work->stage, way->rank))
        return;
    g_autoptr(GArray) lines = trace_lines(work->frame, &nodes);
    bool is_closed = way->link_count > 1 && way->links[0] == way->links[way->link_count - 1];
    g_autoptr(GArray) amended = amended_tags(work->changes, way->id, way->tags);
    claimant thing = claimant_of(way, amended ? tags_in(amended) : way->tags);
    bool is_area = way_is_area(thing.tags, is_closed);
    if (is_area)
        add_area(work, thing, lines, false);
    else if (work->doubtful && lines->len == 1 &&
             passages_hold(work->doubtful, way->id, thing.tags, g_array_index(lines, polyline, 0)))
        return;
    if (!is_area && (nodes.missing > 0 || lines->len == 0) && themes_of_line(thing.tags, false))
        note_flaw(work, lines->len > 0 ? FLAW_CUT_LINE : FLAW_LOST_LINE, way->id);
    add_way(work, thing, lines, is_area);
}

/* Of polyline, also for a point. Empty if it lies beyond its clip. */
static GArray *layer_parts(shaping *work, const staged *item, feature_shape *shape)
{
    g_auto(trace) nodes = trace_new();
    trace_way(work->stage->nodes, &nodes, item, false);
    bool is_closed = item->links[0] == item->links[item->link_count - 1];
    *shape = item->link_count == 1                                               ? SHAPE_POINT
             : nodes.missing > 0 || (is_closed && way_is_area(item->tags, true)) ? SHAPE_AREA
                                                                                 : SHAPE_LINE;
    if (trace_lies_beyond(&nodes, item->limit))
        return polylines_new();
    GArray *parts = trace_lines(work->frame, &nodes);
    map_point point;
    if (*shape == SHAPE_POINT && place_on_map(work->frame, nodes.box.min, &point))
        g_array_append_val(parts, ((polyline){g_memdup2(&point, sizeof point), 1, false}));
    return parts;
}

/* In OpenStreetMap a closed street is a loop, but a polygon never is. */
static GArray *layer_tags(const staged *item, feature_shape shape)
{
    bool is_paved =
        shape == SHAPE_AREA && (tag_is_set(item->tags, "highway") || tag_is_set(item->tags, "railway"));
    return tags_together(item->tags, is_paved ? TAGS({"area", "yes"}) : (tag_list){0});
}

static void enter_layer_feature(void *context, const staged *item)
{
    shaping *work = context;
    feature_shape shape;
    g_autoptr(GArray) parts = layer_parts(work, item, &shape);
    g_autoptr(GArray) tags = layer_tags(item, shape);
    bool is_sound = true;
    for (guint i = 0; i < parts->len && shape == SHAPE_AREA; i++)
        is_sound &= g_array_index(parts, polyline, i).count > 3;
    if (is_sound)
        rivals_add(work->contest, claimant_of(item, tags_in(tags)), shape, (const void *)parts->data,
                   parts->len);
}

static void shape_layer_feature(void *context, const staged *item)
{
    shaping *work = context;
    feature_shape shape;
    g_autoptr(GArray) parts = layer_parts(work, item, &shape);
    if (parts->len == 0)
        return;
    osm_id donor;
    g_autoptr(GArray) own = layer_tags(item, shape);
    g_autoptr(GArray) tags = rivals_heritage(work->contest, claimant_of(item, tags_in(own)), shape, &donor);
    amending_share(work->changes, item->id, donor);
    g_autoptr(GArray) amended = amended_tags(work->changes, item->id, tags_in(tags));
    claimant thing = claimant_of(item, tags_in(amended ? amended : tags));
    if (shape == SHAPE_POINT) {
        add_point(work, thing, g_array_index(parts, polyline, 0).points[0]);
        return;
    }
    if (shape == SHAPE_AREA)
        add_area(work, thing, parts, false);
    add_way(work, thing, parts, shape == SHAPE_AREA);
}

/* Until 2017 the tags of a multipolygon could stand on its outer ways. Returns how many have tags, or 0 if
 * they disagree, and leaves one of them in `tagged`. */
static size_t find_tagged_outers(shaping *work, const staged *relation, staged *tagged)
{
    size_t count = 0;
    for (size_t i = 0; i < relation->link_count; i++) {
        staged_member member = staged_member_at(relation, i);
        if (member.id.type != OSM_WAY || member.role != ROLE_OF_OUTER ||
            !staging_find(work->stage, member.id, &work->member) || !themes_of_area(work->member.tags))
            continue;
        if (count++ == 0)
            staging_find(work->stage, member.id, tagged);
        else if (tags_meaning(tagged->tags) != tags_meaning(work->member.tags))
            return 0;
    }
    return count;
}

static void shape_held_way(void *context, osm_id id, bool is_passage)
{
    shaping *work = context;
    if (!staging_find(work->stage, id, &work->member))
        return;
    staged way = work->member;
    g_autoptr(GArray) tags =
        tags_together(is_passage ? TAGS({"tunnel", "building_passage"}) : (tag_list){0}, way.tags);
    way.tags = (tag_list){(const void *)tags->data, tags->len};
    shape_way(work, &way);
}

/* The layers come when all that can give way to them has, and the held ways when all buildings stand. */
static void shape_the_rest(shaping *work)
{
    g_autoptr(passages) doubtful = work->doubtful = passages_new(work->frame);
    staging_walk(work->stage, OSM_WAY, shape_way, work);
    work->doubtful = NULL;
    staging_walk(work->stage, OSM_NODE, shape_node, work);
    staging_walk(work->stage, OSM_LAYER, shape_layer_feature, work);
    passages_release(doubtful, work->shelf, shape_held_way, work);
}

/* Returns whether all are there. Lists those in `repeats` whose tags only say again what the area is. */
static bool trace_members(shaping *work, const staged *relation, uint64_t meaning, trace *nodes,
                          GArray *repeats)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool are_all = true;
    for (size_t i = 0; i < relation->link_count; i++) {
        staged_member member = staged_member_at(relation, i);
        if (member.id.type != OSM_WAY || !g_hash_table_add(seen, GSIZE_TO_POINTER(member.id.number)))
            continue;
        if (!staging_find(work->stage, member.id, &work->member)) {
            are_all = false;
            continue;
        }
        trace_way(work->stage->nodes, nodes, &work->member, member.role == ROLE_OF_INNER);
        if (tags_meaning(work->member.tags) == meaning)
            g_array_append_val(repeats, member.id.number);
    }
    return are_all && nodes->missing == 0;
}

static void shape_multipolygon(void *context, const staged *relation)
{
    shaping *work = context;
    bool is_multipolygon = tag_is(relation->tags, "type", "multipolygon");
    if (!is_multipolygon && !tag_is(relation->tags, "type", "boundary"))
        return;
    g_auto(staged) outer = {0};
    bool says_what_it_is =
        !is_multipolygon || themes_of_area(relation->tags) || !tags_only_add_detail(relation->tags);
    size_t tagged_outers = says_what_it_is ? 0 : find_tagged_outers(work, relation, &outer);
    bool is_old_style = tagged_outers > 0;
    /* People know it by the id that has the tags. */
    osm_id id = tagged_outers == 1 && !is_absorbed(work, outer.id) ? outer.id : relation->id;
    g_autoptr(GArray) merged = tags_together(relation->tags, is_old_style ? outer.tags : (tag_list){0});
    tag_list tags = {(const void *)merged->data, merged->len};

    g_auto(trace) nodes = trace_new();
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(int64_t));
    bool are_all =
        trace_members(work, relation, tags_meaning(is_old_style ? outer.tags : tags), &nodes, repeats);
    if (trace_lies_beyond(&nodes, relation->limit) ||
        (is_multipolygon && trace_is_gone(&nodes, work->stage, relation->rank)))
        return;
    g_autoptr(GArray) lines = trace_lines(work->frame, &nodes);
    amending_share(work->changes, id, relation->id);
    g_autoptr(GArray) amended = amended_tags(work->changes, id, tags);
    claimant thing = claimant_of(relation, amended ? tags_in(amended) : tags);
    thing.id = id;
    bool is_drawn = add_area(work, thing, lines, !are_all);
    for (guint i = 0; is_drawn && i < repeats->len; i++)
        database_run(work->stage->db, "INSERT OR IGNORE INTO absorbed VALUES (?)",
                     SQL_VALUES(SQL_WHOLE(g_array_index(repeats, int64_t, i))));
    if (tag_is_set(thing.tags, "barrier") && !amending_removes(work->changes, id)) {
        feature model = model_of(work, id, thing.tags, THEME_LINE);
        model.piece = 1;
        add_lines(work, model, lines);
    }
}

/* Only direct members count, so a relation that contains itself leads nowhere. */
static void note_parents(void *context, const staged *relation)
{
    shaping *work = context;
    for (size_t i = 0; i < relation->link_count && tag_is(relation->tags, "type", "building"); i++)
        database_run(
            work->stage->db, "INSERT OR IGNORE INTO parents VALUES (?, ?)",
            SQL_VALUES(SQL_WHOLE(osm_key(staged_member_at(relation, i).id)), SQL_WHOLE(relation->id.number)));
}

/* A relation of type=building stands for its outline. */
// NOLINTNEXTLINE(misc-no-recursion): one level
static void note_corrected(shaping *work, osm_id id, bool is_member)
{
    g_auto(staged) item = {0};
    if (id.type == OSM_NODE || !staging_find(work->stage, id, &item))
        return;
    bool is_group = id.type == OSM_RELATION && tag_is(item.tags, "type", "building");
    for (size_t i = 0; is_group && !is_member && i < item.link_count; i++) {
        osm_id member = staged_member_at(&item, i).id;
        if (staging_find(work->stage, member, &work->member) && tag_is_set(work->member.tags, "building")) {
            amending_share(work->changes, member, id);
            note_corrected(work, member, true);
        }
    }
    if (is_group || !tag_is_set(item.tags, "building"))
        return;
    g_auto(trace) nodes = trace_new();
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (id.type == OSM_RELATION)
        trace_members(work, &item, 0, &nodes, repeats);
    else
        trace_way(work->stage->nodes, &nodes, &item, false);
    g_autoptr(GArray) lines = trace_lines(work->frame, &nodes);
    g_autoptr(GArray) rings = lines_joined((const void *)lines->data, lines->len);
    amending_add_outline(work->changes, id, item.tags, rings);
}

static GArray *settled_points(const shaping *work)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(map_point));
    const value_sample *sample = &work->stage->settled;
    for (size_t i = 0; i < sample->count; i++) {
        map_point point;
        if (place_on_map(work->frame, locations_find(work->stage->nodes, sample->values[i]).at, &point))
            g_array_append_val(points, point);
    }
    return points;
}

void shape_features(staging *stage, const geo *frame, GArray *edges, const corrections *changes,
                    database *index, osm_totals *totals)
{
    geos_context geos = GEOS_init_r();
    shaping work = {stage,
                    frame,
                    .shelf = filing_new(stage->db, geos),
                    .book = gazetteer_new(stage->db, frame),
                    .totals = totals,
                    .index = index,
                    .changes = amending_new(changes, geos),
                    .contest = rivals_new(stage->db, geos, frame)};
    g_autoptr(GArray) settled = settled_points(&work);
    work.around = (area_surroundings){geos, edges, settled};
    database_execute(stage->db, "CREATE TABLE parents (member INTEGER PRIMARY KEY, parent INTEGER);"
                                "CREATE TABLE absorbed (way INTEGER PRIMARY KEY)");
    for (guint i = 0; i < changes->all->len; i++)
        note_corrected(&work, ((const correction *)changes->all->pdata[i])->id, false);
    staging_walk(stage, OSM_LAYER, enter_layer_feature, &work);
    staging_walk(stage, OSM_RELATION, note_parents, &work);
    staging_walk(stage, OSM_RELATION, shape_multipolygon, &work);
    shape_the_rest(&work);
    amending_report(work.changes);
    amending_free(work.changes);
    rivals_free(work.contest);
    filing_finish(work.shelf, index);
    totals->names = gazetteer_finish(work.book, index);
    gazetteer_free(work.book);
    filing_free(work.shelf);
    staged_clear(&work.member);
    GEOS_finish_r(geos);
}

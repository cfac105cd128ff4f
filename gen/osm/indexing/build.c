#include "gen/osm/indexing/build.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "core/hash.h"
#include "core/log.h"
#include "gen/osm/cells.h"
#include "gen/osm/indexing/geometry.h"
#include "gen/osm/indexing/shaping.h"
#include "gen/osm/report.h"
#include "gen/sources/fingerprints.h"
#include "gen/vector/vector.h"

enum {
    INDEX_FORMAT = 9,     /* goes up with any change to what is stored */
    BEYOND_BORDER = 4096, /* blocks: more than any plan looks beyond its tile */
    SIDE_POINTS = 8,      /* parallels bend on the map */
    RING_POINTS = 4 * SIDE_POINTS,
};

typedef struct {
    const geo *frame;
    fixed_box within_border;
    staging *stage;
    database *index;
    GArray *edges;
    const corrections *changes;
    osm_totals totals;
} building;

uint64_t osm_build_key(const GArray *files, const corrections *changes, const world_settings *world)
{
    const double numbers[] = {world->origin_lat, world->origin_lon, world->scale, world->rotate,
                              world->border};
    uint64_t key = hash_bytes(INDEX_FORMAT + changes->stamp, numbers, sizeof numbers);
    for (guint i = 0; i < files->len; i++) {
        const osm_file *file = &g_array_index(files, osm_file, i);
        key = hash_mix(hash_text(key, strrchr(file->path, '/')),
                       file->layer ? vector_version(file->path, file->layer) : file_version(file->path));
        key = hash_mix(hash_bytes(key, &file->clip, sizeof file->clip), (uint64_t)file->priority);
    }
    return key;
}

/* As shares of a box's width and height, anticlockwise from its south-west. */
static void step_around(int step, double *east, double *north)
{
    double along = (double)(step % SIDE_POINTS) / SIDE_POINTS;
    int side = step / SIDE_POINTS % 4;
    *east = (double[]){along, 1, 1 - along, 0}[side];
    *north = (double[]){0, along, 1, 1 - along}[side];
}

static fixed_box limit_of_border(const world_settings *world, const geo *frame)
{
    if (world->border == 0)
        return WHOLE_EARTH;
    column_box square = box_grown(geo_square(frame, world->border), BEYOND_BORDER);
    lat_lon places[RING_POINTS];
    for (int step = 0; step < RING_POINTS; step++) {
        double east, north;
        step_around(step, &east, &north);
        places[step] = geo_to_lat_lon(frame, (map_point){square.min.x + east * box_width(square),
                                                         square.max.z - north * box_depth(square)});
        /* A pole or the date line is within, and no box of degrees describes it. */
        if (!(fabs(places[step].lon - world->origin_lon) < 90))
            return WHOLE_EARTH;
    }
    return fixed_box_around(places, RING_POINTS);
}

static bool ring_around(const geo *frame, fixed_box box, map_point ring[RING_POINTS + 1])
{
    lat_lon min = place_degrees(box.min), max = place_degrees(box.max);
    bool is_on_map = !fixed_box_is_empty(box);
    for (int step = 0; is_on_map && step <= RING_POINTS; step++) {
        double east, north;
        step_around(step, &east, &north);
        is_on_map = geo_to_map(
            frame, (lat_lon){min.lat + north * (max.lat - min.lat), min.lon + east * (max.lon - min.lon)},
            &ring[step]);
    }
    return is_on_map;
}

static void add_box(building *work, fixed_box box, fixed_box limit, bool is_layer, osm_file_summary *summary)
{
    map_point ring[RING_POINTS + 1];
    if (!is_layer && ring_around(work->frame, box, ring)) {
        polyline edge = {g_memdup2(ring, sizeof ring), G_N_ELEMENTS(ring), false};
        g_array_append_val(work->edges, edge);
    }
    if (!ring_around(work->frame, fixed_box_intersection(box, limit), ring))
        return;
    osm_cover cover = {.box = box_of_parts(&(polyline){ring, RING_POINTS, false}, 1),
                       .is_stated = summary->is_stated,
                       .is_layer = is_layer};
    for (int corner = 0; corner < 4; corner++)
        cover.corners[corner] = ring[corner * SIDE_POINTS];
    summary->box = box_is_empty(summary->box) ? cover.box : box_union(summary->box, cover.box);
    database_run(work->index, "INSERT INTO covers VALUES (?)", SQL_VALUES(SQL_BYTES(&cover, sizeof cover)));
}

static bool refuse_placeless(const osm_file *file, const file_tally *tally, error *err)
{
    if (tally->elements[OSM_WAY] + tally->elements[OSM_RELATION] + tally->unplaced == 0)
        return error_set(err, "%s: it holds no node, way or relation; check the area and the query",
                         file->path);
    return error_set(
        err,
        "%s: nothing in it has a place; ask Overpass for \"out geom;\" or for the nodes too, with "
        "\"(._;>;); out;\"",
        file->path);
}

static bool read_file(building *work, const osm_file *file, bool may_be_placeless, error *err)
{
    g_autoptr(extent) seen = extent_new();
    file_tally tally = {0};
    fixed_box limit = fixed_box_intersection(file->clip, work->within_border), whole = NO_PLACES;
    if (!staging_read(work->stage, file, limit, seen, &tally, err))
        return false;
    osm_file_summary summary = {tally.elements[OSM_NODE], tally.elements[OSM_WAY],
                                tally.elements[OSM_RELATION], tally.elements[OSM_LAYER],
                                .box = {{0, 0}, {-1, -1}}};
    g_autoptr(GArray) boxes = extent_boxes(seen, &summary.is_stated);
    if (file->is_answer) {
        g_array_append_vals(g_array_set_size(boxes, 0), &file->box, 1);
        summary.is_stated = true;
    }
    summary.is_empty = boxes->len == 0;
    if (summary.is_empty && !may_be_placeless)
        return refuse_placeless(file, &tally, err);
    for (guint i = 0; i < boxes->len; i++) {
        add_box(work, g_array_index(boxes, fixed_box, i), limit, file->layer != NULL, &summary);
        whole = fixed_box_union(whole, g_array_index(boxes, fixed_box, i));
    }
    summary.south_west = place_degrees(whole.min);
    summary.north_east = place_degrees(whole.max);
    work->totals.flaws[FLAW_UNPLACED_NODE] += tally.unplaced;
    database_run(work->index, "INSERT INTO files VALUES (?)",
                 SQL_VALUES(SQL_BYTES(&summary, sizeof summary)));
    return true;
}

static bool fill_index(building *work, const GArray *files, uint64_t key, error *err)
{
    database_execute(work->index, "CREATE TABLE summary (key INTEGER, totals BLOB);"
                                  "CREATE TABLE files (summary BLOB); CREATE TABLE covers (cover BLOB);"
                                  "CREATE TABLE model_links (link BLOB)");
    for (guint i = 0; i < files->len; i++) {
        const osm_file *file = &g_array_index(files, osm_file, i);
        /* Of a folder of tiles, some may lie at sea. */
        if (!read_file(work, file,
                       file->is_downloaded || file->layer || (file->is_in_folder && files->len > 1), err))
            return false;
    }
    locations_settle(work->stage->nodes);
    if (!staging_check(work->stage, err))
        return false;
    shape_features(work->stage, work->frame, work->edges, work->changes, work->index, &work->totals);
    database_run(work->index, "INSERT INTO summary VALUES (?, ?)",
                 SQL_VALUES(SQL_WHOLE(key), SQL_BYTES(&work->totals, sizeof work->totals)));
    database_execute(work->index, "COMMIT");
    return staging_check(work->stage, err) && database_check(work->index, err);
}

bool osm_build(const char *path, const GArray *files, const corrections *changes, const world_settings *world,
               const geo *frame, const atomic_bool *is_called_off, error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    g_autoptr(GArray) edges = polylines_new();
    building work = {frame,
                     limit_of_border(world, frame),
                     staging_new(folder),
                     database_create(draft),
                     .edges = edges,
                     .changes = changes};
    work.stage->is_called_off = is_called_off;
    bool ok = fill_index(&work, files, osm_build_key(files, changes, world), err);
    staging_free(work.stage);
    database_close(work.index);
    ok = ok && database_put_in_place(draft, path, err);
    g_autofree char *flaws = osm_flaws_in_words(&work.totals);
    if (!ok)
        unlink(draft);
    else if (*flaws && !g_array_index(files, osm_file, files->len - 1).is_downloaded)
        log_warning("%s is cut or broken in places, as is usual at the edge of an extract: %s",
                    g_array_index(files, osm_file, files->len - 1).layer ? "The map" : "OpenStreetMap",
                    flaws);
    return ok;
}

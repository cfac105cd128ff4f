/* Which parks are bare, and the benches and planting along their paths. */
#include "gen/field/noise.h"
#include "gen/grounds/fixture.h"
#include "gen/streets/paving.h"
#include "gen/streets/streets.h"

enum {
    WELL_INSIDE = 5, /* a path nearer to the edge is the street's */
    PLANTING_SPACING = 11,
    MARGIN = 8,
};

const style_table park_table = {
    "park",
    (const style_field[]){
        {"paths", STYLE_SWITCH, .offset = offsetof(park_look, has_paths)},
        {"bench_spacing", STYLE_NUMBER, offsetof(park_look, bench_spacing_m), .max = 500},
        {"shrubs", STYLE_NUMBER, offsetof(park_look, shrub_percent), .max = 100},
        {"beds", STYLE_NUMBER, offsetof(park_look, bed_percent), .max = 100},
        {"flowers", STYLE_BLOCKS, .offset = offsetof(park_look, flowers)},
        {0},
    },
};

static bool is_footpath(const feature *way)
{
    static const char *const kinds[] = {"footway", "path", "pedestrian", "cycleway", "steps", "track", NULL};
    return tag_is_among(way->tags, "highway", kinds) && !(way->themes & THEME_STRUCTURE);
}

static bool holds(const feature *area, map_point at)
{
    return box_contains(area->box, column_of_point(at)) &&
           outline_contains(area->parts, area->part_count, at);
}

static bool has_mapped_paths(const draft *tile, const feature *area)
{
    feature_list ways = survey_features(tile->around, area->box, THEME_WAY);
    for (const feature *way = ways.items; way < ways.items + ways.count; way++) {
        const polyline *line = way->parts;
        for (size_t i = 1; i < line->count && is_footpath(way); i++) {
            int samples = 1 + (int)(point_distance(line->points[i - 1], line->points[i]) / (2 * WELL_INSIDE));
            for (int n = 0; n < samples; n++) {
                map_point at = point_between(line->points[i - 1], line->points[i], (n + 0.5) / samples);
                if (holds(area, at) &&
                    point_distance(at, outline_nearest(area->parts, area->part_count, at)) > WELL_INSIDE)
                    return true;
            }
        }
    }
    return false;
}

void parks_find(grounds *work)
{
    enum { ENTRANCE_REACH = 24 };
    const draft *tile = work->tile;
    const geo *frame = tile->inputs->frame;
    feature_list found =
        survey_features(tile->around, box_grown(tile->area, STREET_MARGIN + ENTRANCE_REACH), THEME_LAND);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        park green = {.mapped = next, .first_path = work->paths->len};
        if (next->shape != SHAPE_AREA || next->is_piece)
            continue;
        double area_m2 = outline_area(next->parts, next->part_count) * pow(geo_metres(frame, 1), 2);
        char area[16];
        g_snprintf(area, sizeof area, "%d", (int)fmin(area_m2, INT32_MAX));
        style_apply(tile->inputs->sheet, &park_table, next->tags, TAGS({"@area", area}), &green.look);
        if (green.look.has_paths && tile->inputs->config->city.streets && !has_mapped_paths(tile, next))
            park_invent_paths(work, &green);
        green.path_count = work->paths->len - green.first_path;
        if ((green.path_count > 0 || green.look.bench_spacing_m > 0 || green.look.bed_percent > 0) &&
            boxes_overlap(next->box, box_grown(tile->area, MARGIN)))
            g_array_append_val(work->parks, green);
    }
}

static bool has_mapped_benches(const draft *tile, const feature *area)
{
    feature_list found = survey_features(tile->around, area->box, THEME_POINT | THEME_LINE);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        if (tag_is(next->tags, "amenity", "bench") && holds(area, next->parts->points[0]))
            return true;
    }
    return false;
}

static void line_with_benches(grounds *work, const park *green, const feature *path)
{
    g_autoptr(course) line = course_new(path->parts);
    float spacing = fmaxf((float)geo_blocks(work->tile->inputs->frame, green->look.bench_spacing_m), 4);
    int count = line->count > 1 ? (int)roundf(course_length(line) / spacing) : 0;
    double aside = section_of(work->tile->inputs, path, false).width / 2 + 1.1;
    for (int n = 0; n < count; n++) {
        course_place place = course_at(line, course_length(line) * ((float)n + 0.3F) / (float)count);
        map_point at = place_beside(place, n % 2 ? aside : -aside);
        if (box_contains(box_grown(work->tile->area, MARGIN), column_of_point(at)) &&
            holds(green->mapped, at))
            fixture_put(work, (fixture){FIXTURE_BENCH, column_of_point(at),
                                        face_towards(place.at.x - at.x, place.at.z - at.z), 0,
                                        osm_key(green->mapped->id)});
    }
}

/* In rings of one flower each. */
static void plant_bed(draft *tile, const park *green, map_point middle, double radius)
{
    column_pos centre = column_of_point(middle);
    column_box box = box_intersection(box_grown((column_box){centre, centre}, (int)radius + 1), tile->area);
    uint64_t seed = hash_xz(osm_key(green->mapped->id), centre.x, centre.z);
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            double distance = point_distance(column_centre(at), middle);
            if (distance <= radius)
                plant_flower(tile, at, block_chosen(&green->look.flowers, seed + (uint64_t)(distance / 1.7)));
        }
    }
}

/* In drifts of one flower each. */
static void fill_with_flowers(draft *tile, const park *green)
{
    g_autoptr(GArray) spans =
        outline_spans(green->mapped->parts, green->mapped->part_count, tile->ground->cells);
    uint64_t seed = osm_key(green->mapped->id);
    EACH_IN(const span, row, spans)
    {
        for (int x = row->from_x; x <= row->to_x; x++) {
            column_pos at = {tile->area.min.x + x, tile->area.min.z + row->z};
            float drift = 1 + noise_at(seed, at.x, at.z, 3);
            if (is_lucky(hash_xz(seed, at.x, at.z), green->look.bed_percent))
                plant_flower(tile, at, block_chosen(&green->look.flowers, seed + (uint64_t)(2.5F * drift)));
        }
    }
}

static void line_with_plants(grounds *work, const park *green, const feature *path)
{
    g_autoptr(course) line = course_new(path->parts);
    int count = line->count > 1 ? (int)(course_length(line) / PLANTING_SPACING) : 0;
    for (int n = 0; n < count; n++) {
        course_place place = course_at(line, ((float)n + 0.7F) * PLANTING_SPACING);
        uint64_t seed = hash_mix(feature_key(path), (uint64_t)n);
        map_point at = place_beside(place, seed & 1 ? 4 : -4);
        if (!box_contains(box_grown(work->tile->area, MARGIN), column_of_point(at)) ||
            !holds(green->mapped, at))
            continue;
        if (!is_lucky(seed, green->look.shrub_percent))
            plant_bed(work->tile, green, at, (seed & 6) == 0 ? 2.2 : 0);
        else if (work->tile->inputs->config->terrain.trees &&
                 box_contains(work->tile->area, column_of_point(at)))
            plan_ask_tree(work->tile->ground, (tree_wish){.at = column_of_point(at),
                                                          .kind = seed & 2 ? TREE_SHRUB : TREE_BROADLEAF,
                                                          .height_m = seed & 2 ? 2 : 9});
    }
}

static void seat_visitors(grounds *work, const park *green)
{
    if (green->look.bench_spacing_m == 0 || !work->tile->inputs->config->city.streets ||
        has_mapped_benches(work->tile, green->mapped))
        return;
    for (guint n = 0; n < green->path_count; n++)
        line_with_benches(work, green, &g_array_index(work->paths, feature, green->first_path + n));
    column_box near =
        box_intersection(box_grown(green->mapped->box, MARGIN), box_grown(work->tile->area, 2 * MARGIN));
    feature_list ways = survey_features(work->tile->around, near, THEME_WAY);
    for (const feature *way = ways.items; way < ways.items + ways.count; way++) {
        if (way->shape == SHAPE_LINE && is_footpath(way) && !tag_is(way->tags, "highway", "steps"))
            line_with_benches(work, green, way);
    }
}

void parks_furnish(grounds *work)
{
    EACH_IN(const park, green, work->parks)
    seat_visitors(work, green);
    EACH_IN(const park, green, work->parks)
    {
        for (guint n = 0; n < green->path_count; n++)
            line_with_plants(work, green, &g_array_index(work->paths, feature, green->first_path + n));
        if (green->look.bed_percent > 0)
            fill_with_flowers(work->tile, green);
        if (green->bed_radius > 0)
            plant_bed(work->tile, green, green->hub, green->bed_radius);
    }
}

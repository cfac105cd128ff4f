/* Where street furniture stands: at mapped nodes, at junctions, and along lit ways. */
#include "gen/field/outline.h"
#include "gen/streets/furniture.h"

enum { BENCH_SIGHT = 3, PATH_SIGHT = 12 /* blocks */ };

static map_point reversed(map_point direction)
{
    return (map_point){-direction.x, -direction.z};
}

static map_point to_the_right(map_point ahead)
{
    return (map_point){-ahead.z, ahead.x};
}

static map_point towards_way(const network *ways, map_point at, map_point otherwise)
{
    double least = PATH_SIGHT;
    for (const street *way = ways->streets; way < ways->streets + ways->count; way++) {
        if (!way->line || !box_contains(box_grown(way->mapped->box, PATH_SIGHT), column_of_point(at)))
            continue;
        map_point nearest = outline_nearest(way->mapped->parts, 1, at);
        double distance = point_distance(at, nearest);
        if (distance > 0.1 && distance < least) {
            least = distance;
            otherwise = (map_point){nearest.x - at.x, nearest.z - at.z};
        }
    }
    return otherwise;
}

/* As tagged, or else towards the nearest paving or the middle of the nearest way. */
static map_point facing_of(canvas *sheet, const feature *node, map_point otherwise)
{
    static const map_point sides[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    map_point at = node->parts->points[0];
    double bearing = tag_bearing(node->tags, "direction", NAN) * G_PI / 180;
    if (!isnan(bearing)) {
        const geo *frame = sheet->tile->inputs->frame;
        map_offset turned = local_to_map(geo_local_frame(frame, geo_to_lat_lon(frame, at)),
                                         (local_offset){sin(bearing), cos(bearing), 0});
        return (map_point){turned.x, turned.z};
    }
    for (int away = 1; away <= BENCH_SIGHT && canvas_cell(sheet, column_of_point(at))->coat == COAT_NONE;
         away++) {
        for (const map_point *side = sides; side < sides + G_N_ELEMENTS(sides); side++) {
            const street_cell *cell = canvas_cell(
                sheet, column_of_point((map_point){at.x + side->x * away, at.z + side->z * away}));
            if (cell && cell->coat != COAT_NONE)
                return *side;
        }
    }
    return towards_way(sheet->ways, at, otherwise);
}

/* One to the right of each road by which traffic arrives. */
static void put_signals(canvas *sheet, const furniture *piece, const feature *node)
{
    arm arms[MOST_ARMS];
    map_point middle = node->parts->points[0];
    size_t count = network_arms(sheet->ways, middle, arms);
    const char *direction = tag_value(node->tags, "traffic_signals:direction");
    for (const arm *road = arms; road < arms + count; road++) {
        const street_section *section = &road->way->section;
        if (section->kind != WAY_ROAD || !section->is_ground || (section->is_one_way && road->is_forward) ||
            g_strcmp0(direction, road->is_forward ? "forward" : "backward") == 0)
            continue;
        float clearance = arms_clearance(arms, count, road->heading, 0),
              back = clearance > 0 ? clearance + 4 : 0;
        course_place stop = {{middle.x + road->heading.x * back, middle.z + road->heading.z * back},
                             reversed(road->heading),
                             0};
        furniture_put(sheet, piece,
                      (furniture_site){.at = place_beside(stop, section->width / 2),
                                       to_the_right(stop.ahead),
                                       road->heading});
    }
}

static void put_mapped(canvas *sheet, const feature *node)
{
    map_point at = node->parts->points[0];
    const street_cell *cell = canvas_cell(sheet, column_of_point(at));
    if (!cell)
        return;
    furniture piece = furniture_of(sheet->tile->inputs, node->tags, cell->road.way && cell->road.gap < 4);
    if (piece.place == PLACE_NONE)
        return;
    if (piece.front.count > 0) {
        put_signals(sheet, &piece, node);
        return;
    }
    map_point outward = {1, 0};
    if (cell->road.way)
        outward =
            (map_point){(double)cell->road.out_x / OUTWARD_LENGTH, (double)cell->road.out_z / OUTWARD_LENGTH};
    map_point facing =
        piece.seat != BLOCK_AIR ? facing_of(sheet, node, reversed(outward)) : reversed(outward);
    furniture_put(sheet, &piece,
                  (furniture_site){at, outward, facing, {{tag_value(node->tags, "name"), outward}}});
}

static const char *street_name(const street *way)
{
    const street_section *section = &way->section;
    bool is_street = section->has_frontage && section->role == ROLE_PLAIN && section->is_ground;
    return is_street ? tag_value(way->mapped->tags, "name") : NULL;
}

/* On the squarest corner between two streets of different names. */
static void put_names(canvas *sheet, const furniture *post, map_point node)
{
    arm arms[MOST_ARMS];
    size_t count = network_arms(sheet->ways, node, arms);
    furniture_site site = {.at = node};
    double best = 0.3;
    for (const arm *one = arms; count > 2 && one < arms + count; one++) {
        for (const arm *other = arms; other < one; other++) {
            const char *names[] = {street_name(one->way), street_name(other->way)};
            double sine = fabs(one->heading.x * other->heading.z - one->heading.z * other->heading.x);
            if (!names[0] || !names[1] || strcmp(names[0], names[1]) == 0 || sine <= best)
                continue;
            best = sine;
            /* The corner lies along each street by half of the other's width. */
            double widths[] = {other->way->section.width + 3, one->way->section.width + 3};
            map_point corner = {one->heading.x * widths[0] + other->heading.x * widths[1],
                                one->heading.z * widths[0] + other->heading.z * widths[1]};
            double length = hypot(corner.x, corner.z);
            site = (furniture_site){.at = node,
                                    {corner.x / length, corner.z / length},
                                    .plates = {{names[0], one->heading}, {names[1], other->heading}}};
        }
    }
    if (site.plates[0].text)
        furniture_put(sheet, post, site);
}

static void name_junctions(canvas *sheet, const street *way, const furniture *post)
{
    for (const station *here = way->line->stations; here < way->line->stations + way->line->count; here++) {
        if (here->node >= 0 && box_contains(sheet->area, column_of_point(here->at)))
            put_names(sheet, post, here->at);
    }
}

static bool has_lamp_near(const GArray *lamps, map_point at, float distance)
{
    for (guint i = 0; i < lamps->len; i++) {
        if (point_distance(g_array_index(lamps, map_point, i), at) < distance)
            return true;
    }
    return false;
}

/* On alternate sides, or on both of a wide road. Mapped lamps take their place. */
static void light_way(canvas *sheet, const street *way, const furniture *lamp, const GArray *mapped)
{
    float spacing = way->section.lamp_spacing, length = course_length(way->line);
    int count = (int)roundf(length / spacing);
    size_t index = 0;
    for (int i = 0; i < count; i++) {
        float along = length * ((float)i + 0.5F) / (float)count;
        course_place place = course_at(way->line, along);
        while (index + 2 < way->line->count && way->line->stations[index + 1].along < along)
            index++;
        if (!box_contains(box_grown(sheet->area, VERGE_BLOCKS), column_of_point(place.at)) ||
            street_section_at(way, index)->lamp_spacing == 0 || street_is_in_junction(way, along) ||
            has_lamp_near(mapped, place.at, fminf(spacing, CANVAS_MARGIN + VERGE_BLOCKS)))
            continue;
        for (int side = -1; side <= 1; side += 2) {
            if (way->section.lanes < 3 && (side > 0) != (i % 2 == 0))
                continue;
            map_point outward = side > 0 ? to_the_right(place.ahead) : reversed(to_the_right(place.ahead));
            map_point at = place_beside(
                place, side * (way->section.width / 2 + (way->section.kind == WAY_ROAD ? 0 : 0.8)));
            const street_cell *cell = canvas_cell(sheet, column_of_point(at));
            /* A path beside a road has the road's light, and a lamp must not stand in the next path. */
            if (cell && (way->section.kind == WAY_ROAD || (!cell->road.way && cell->coat != COAT_PATH)))
                furniture_put(sheet, lamp, (furniture_site){.at = at, outward, reversed(outward)});
        }
    }
}

void canvas_furnish(canvas *sheet, feature_list points)
{
    const city_inputs *inputs = sheet->tile->inputs;
    g_autoptr(GArray) mapped_lamps = g_array_new(FALSE, FALSE, sizeof(map_point));
    for (const feature *node = points.items; node < points.items + points.count; node++) {
        put_mapped(sheet, node);
        if (tag_is(node->tags, "highway", "street_lamp"))
            g_array_append_vals(mapped_lamps, node->parts->points, 1);
    }
    const furniture post = furniture_of(inputs, TAGS({"traffic_sign", "street_name"}), true);
    const furniture lamps[] = {furniture_of(inputs, TAGS({"highway", "street_lamp"}), false),
                               furniture_of(inputs, TAGS({"highway", "street_lamp"}), true)};
    for (const street *way = sheet->ways->streets; way < sheet->ways->streets + sheet->ways->count; way++) {
        if (!way->line)
            continue;
        if (inputs->config->city.signs && street_name(way))
            name_junctions(sheet, way, &post);
        if (way->section.lamp_spacing > 0)
            light_way(sheet, way, &lamps[way->section.kind == WAY_ROAD], mapped_lamps);
    }
}

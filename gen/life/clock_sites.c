/* Clocks on posts, walls and towers where they are mapped, and by chance in offices and bedrooms. */
#include "core/hash.h"
#include "core/units.h"
#include "gen/buildings/buildings.h"
#include "gen/buildings/footprint.h"
#include "gen/buildings/walls/sides.h"
#include "gen/life/finding.h"
#include "gen/streets/furniture.h"

#define POST_CLOCK_SIZE 0.9F
#define ROOM_CLOCK_SIZE 0.6F
#define WALL_CLOCK_M 4.5

enum { WALL_REACH = 6, WALL_COLUMNS_PER_CLOCK = 30, TOWER_CLOCK_SIZE = 3 };

static heading heading_of_face(face side)
{
    column_pos step = column_towards((column_pos){0, 0}, side, 1);
    return (heading){step.x, step.z};
}

/* On a block, `out` blocks from its middle. */
static clock_site site_on(column_pos at, int y, heading way, double out, float size)
{
    map_point back = point_moved(column_centre(at), way, out);
    return (clock_site){back.x, y + 0.5, back.z, (float)degrees_of(atan2(-way.x, way.z)), .size = size};
}

static bool is_digital(tag_list tags)
{
    return tag_is(tags, "display", "digital");
}

/* Two clocks that are mapped close together each find both posts. */
static void add_once(GArray *sites, clock_site site)
{
    for (guint i = 0; i < sites->len; i++) {
        const clock_site *other = &g_array_index(sites, clock_site, i);
        if (other->x == site.x && other->y == site.y && other->z == site.z)
            return;
    }
    g_array_append_val(sites, site);
}

/* The street planner has put the post up, perhaps some way off, and a player may have taken it down. */
static void find_on_post(const life_finder *finder, const feature *node, const furniture *post, GArray *out)
{
    double faces = tag_number(node->tags, "faces", 1, SIDES, SIDES);
    for (column_pos at = finder->area.min; at.z <= finder->area.max.z; at.z++) {
        for (at.x = finder->area.min.x; at.x <= finder->area.max.x; at.x++) {
            int y = plan_at(finder->ground, at)->ground_y + 1 + (int)post->height;
            if (finder_block(finder, at, y) != post->head.items[0] ||
                (post->height > 1 &&
                 block_default(finder_block(finder, at, y - 1)) != block_default(post->post)))
                continue;
            for (int i = 0; i < faces; i++) {
                clock_site site = site_on(at, y, heading_of_face(FACE_NORTH + i), 0.5, POST_CLOCK_SIZE);
                site.is_digital = is_digital(node->tags);
                add_once(out, site);
            }
        }
    }
}

typedef struct {
    const building *house;
    const building_wall *wall; /* NULL: none */
} wall_place;

static heading wall_normal(wall_place place)
{
    return edge_normal(&place.house->volumes[place.wall->volume].edges[place.wall->edge]);
}

/* The side of the wall's block that is open and looks most as the wall does. */
static face wall_face(wall_place place)
{
    face best = FACE_NORTH;
    double most = -INFINITY;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        heading way = heading_of_face(side), normal = wall_normal(place);
        double likeness = way.x * normal.x + way.z * normal.z;
        if (place.wall->open_faces & 1 << side && likeness > most) {
            best = side;
            most = likeness;
        }
    }
    return best;
}

/* It lies flat before the steps of a slanting wall. */
static clock_site large_site(wall_place place, int y, float size)
{
    heading normal = wall_normal(place);
    map_point middle = column_centre(place.wall->at);
    double out = 0;
    for (const building_wall *other = place.house->walls;
         other < place.house->walls + place.house->wall_count; other++) {
        if (other->from_y <= y && y <= other->to_y &&
            point_distance(column_centre(other->at), middle) < size / 2 + 1)
            out = fmax(out, distance_along(normal, middle, column_centre(other->at)));
    }
    return site_on(place.wall->at, y, normal, out + (fabs(normal.x) + fabs(normal.z)) / 2, size);
}

static bool collides(const life_finder *finder, column_pos at, int y)
{
    return block_is(finder_block(finder, at, y), BLOCK_COLLIDES);
}

/* A clock belongs to the chunk of the block before the wall, which may be a ledge that it has to clear. */
static void hang(const life_finder *finder, wall_place place, int y, clock_site kind, GArray *out)
{
    if (!place.wall)
        return;
    column_pos at = place.wall->at;
    face side = kind.is_indoors ? face_opposite(wall_face(place)) : wall_face(place);
    column_pos before = column_towards(at, side, 1);
    if (!box_contains(finder->area, before) || (box_contains(finder->area, at) && !collides(finder, at, y)))
        return;
    clock_site site = kind.size > 1
                          ? large_site(place, y, kind.size)
                          : site_on(at, y, heading_of_face(side), 0.5 + collides(finder, before, y), 1);
    site.is_digital = kind.is_digital;
    site.is_indoors = kind.is_indoors;
    g_array_append_val(out, site);
}

static void note_nearer_wall(const building *house, map_point at, int y, wall_place *best, double *least)
{
    for (const building_wall *wall = house->walls; wall < house->walls + house->wall_count; wall++) {
        double distance = point_distance(column_centre(wall->at), at);
        if (distance < *least && !wall->is_party && wall->from_y <= y && y <= wall->to_y) {
            *best = (wall_place){house, wall};
            *least = distance;
        }
    }
}

static bool is_tower(tag_list tags)
{
    return tag_is(tags, "tower:type", "clock") || tag_is(tags, "building", "clock_tower") ||
           tag_is(tags, "amenity", "clock") || tag_is(tags, "clock", "yes");
}

/* Below the top of its highest walls, towards each of four sides. */
static void find_on_tower(const life_finder *finder, const building *house, tag_list tags, GArray *out)
{
    const building_volume *tower = NULL;
    for (const building_volume *next = house->volumes; next < house->volumes + house->volume_count; next++) {
        if (MIN(box_width(next->box), box_depth(next->box)) >= TOWER_CLOCK_SIZE &&
            (!tower || next->eave_y > tower->eave_y))
            tower = next;
    }
    if (!tower)
        return;
    int across = MIN(box_width(tower->box), box_depth(tower->box));
    float size = across > TOWER_CLOCK_SIZE + 1 ? TOWER_CLOCK_SIZE : 1;
    int y = tower->eave_y - (int)size;
    heading way = edge_normal(tower->edges);
    for (int side = 0; side < SIDES; side++, way = heading_across(way)) {
        const building_edge *front = NULL;
        for (const building_edge *edge = tower->edges; edge < tower->edges + tower->edge_count; edge++) {
            if (edge->normal_x * way.x + edge->normal_z * way.z > 0.8 &&
                (!front || edge->length > front->length))
                front = edge;
        }
        wall_place place = {0};
        if (front)
            note_nearer_wall(house, point_between(front->from, front->to, 0.5), y, &place, &(double){2});
        hang(finder, place, y, (clock_site){.size = size, .is_digital = is_digital(tags)}, out);
    }
}

static void find_on_building(const life_finder *finder, const feature *node, GArray *out)
{
    const building_plan *standing = city_plan_buildings(finder->town);
    map_point at = node->parts->points[0];
    bool is_indoors = tag_is_set(node->tags, "indoor") || tag_is(node->tags, "support", "ceiling");
    double least = is_indoors ? LIFE_REACH : WALL_REACH;
    double height = geo_blocks(finder->inputs->frame, tag_metres(node->tags, "height", 1, 500, WALL_CLOCK_M));
    wall_place place = {0};
    int y = 0;
    for (size_t i = 0; i < building_plan_count(standing); i++) {
        const building *house = building_plan_at(standing, i);
        if (!box_contains(box_grown(house->box, WALL_REACH), column_of_point(at)))
            continue;
        if (!is_indoors && outline_contains(house->rings, house->ring_count, at) &&
            point_distance(at, outline_nearest(house->rings, house->ring_count, at)) > 2) {
            if (!is_tower(house->tags))
                find_on_tower(finder, house, node->tags, out);
            return;
        }
        int wanted_y = house->base_y + (is_indoors ? 2 : (int)ceil(height));
        const building_wall *before = place.wall;
        wanted_y = MIN(wanted_y, house->volumes->eave_y - 1);
        note_nearer_wall(house, at, wanted_y, &place, &least);
        y = place.wall != before ? wanted_y : y;
    }
    hang(finder, place, y,
         (clock_site){.size = 1, .is_digital = is_digital(node->tags), .is_indoors = is_indoors}, out);
}

/* A home has its bedrooms upstairs, if it has an upstairs. */
static bool floor_has_clocks(const building *house, int floor)
{
    bool is_home = house->purpose == PURPOSE_HOUSE || house->purpose == PURPOSE_TERRACE ||
                   house->purpose == PURPOSE_APARTMENTS;
    return house->purpose == PURPOSE_OFFICE ||
           (is_home && (floor > 0 || building_floor_y(house, 1) + 2 > house->volumes->eave_y));
}

static void find_in_rooms(const life_finder *finder, wall_place place, GArray *out)
{
    const building *house = place.house;
    column_pos at = place.wall->at;
    face inward = face_opposite(wall_face(place));
    column_pos before = column_towards(at, inward, 1);
    if (!box_contains(finder->area, before) || building_spans_at(house, before).count == 0)
        return;
    for (int floor = 0; building_floor_y(house, floor) + 2 < place.wall->to_y; floor++) {
        int floor_y = building_floor_y(house, floor), y = floor_y + 2;
        uint64_t dice = hash_mix(hash_xz(house->seed, at.x, at.z), (uint64_t)floor);
        if (dice % WALL_COLUMNS_PER_CLOCK != 0 || y < place.wall->from_y || !floor_has_clocks(house, floor) ||
            block_traits_of[finder_block(finder, at, y)].opacity < FULL_LIGHT ||
            !block_is(finder_block(finder, before, y), BLOCK_IS_AIR) ||
            !block_is(finder_block(finder, before, floor_y), BLOCK_IS_CUBE))
            continue;
        clock_site site = site_on(at, y, heading_of_face(inward), 0.5, ROOM_CLOCK_SIZE);
        site.is_digital = house->purpose != PURPOSE_OFFICE && hash_fraction(dice) < 0.5F;
        site.is_indoors = true;
        g_array_append_val(out, site);
    }
}

static void find_mapped(const life_finder *finder, const feature *node, GArray *out)
{
    furniture post = furniture_of(finder->inputs, node->tags, false);
    column_pos at = column_of_point(node->parts->points[0]);
    bool is_in_building = false;
    const building_plan *standing = city_plan_buildings(finder->town);
    for (size_t i = 0; i < building_plan_count(standing); i++)
        is_in_building |= building_spans_at(building_plan_at(standing, i), at).count > 0;
    if (post.place == PLACE_NONE || post.head.count == 0 || is_in_building)
        find_on_building(finder, node, out);
    else
        find_on_post(finder, node, &post, out);
}

void find_clocks(const life_finder *finder, GArray *out)
{
    const building_plan *standing = city_plan_buildings(finder->town);
    for (const feature *node = finder->mapped.items; node < finder->mapped.items + finder->mapped.count;
         node++) {
        if (node->shape == SHAPE_POINT && tag_is(node->tags, "amenity", "clock") &&
            !tag_is(node->tags, "display", "sundial"))
            find_mapped(finder, node, out);
    }
    for (size_t i = 0; i < building_plan_count(standing); i++) {
        const building *house = building_plan_at(standing, i);
        if (!boxes_overlap(box_grown(house->box, 1), finder->area))
            continue;
        if (is_tower(house->tags))
            find_on_tower(finder, house, house->tags, out);
        for (column_pos row = finder->area.min; row.z <= finder->area.max.z; row.z++) {
            wall_list walls = building_walls_in_row(house, row, finder->area.max.x);
            for (size_t n = 0; n < walls.count; n++)
                find_in_rooms(finder, (wall_place){house, &walls.items[n]}, out);
        }
    }
}

#include "gen/streets/network.h"

#include "gen/field/outline.h"

/* Ways that part at less than about 15 degrees run on together rather than cross. */
#define LEAST_CROSSING_SINE 0.25
#define WIDEST_CROSSING_FACTOR 2.0

struct visit {
    street *way;
    size_t index;
    const visit *next; /* at the same node */
    float level;       /* in the first of them; NaN until it is asked for */
};

static void index_nodes(network *ways, column_box area)
{
    size_t total = 0;
    for (size_t i = 0; i < ways->count; i++)
        total += ways->streets[i].mapped->parts->count;
    visit *next = ways->visits = g_new(visit, total);
    for (street *way = ways->streets; way < ways->streets + ways->count; way++) {
        const polyline *line = way->mapped->parts;
        for (size_t i = 0; way->mapped->shape == SHAPE_LINE && i < line->count; i++) {
            if (!box_contains(area, column_of_point(line->points[i])))
                continue;
            *next = (visit){way, i, g_hash_table_lookup(ways->nodes, &line->points[i]), NAN};
            g_hash_table_insert(ways->nodes, (void *)&line->points[i], next++);
        }
    }
}

network *network_new(draft *tile)
{
    column_box area = box_grown(tile->area, NETWORK_MARGIN);
    feature_list found = survey_features(tile->around, area, THEME_WAY);
    size_t count = found.count + tile->invented_ways.count;
    if (count == 0)
        return NULL;
    network *ways = g_new(network, 1);
    *ways = (network){.tile = tile,
                      .streets = g_new0(street, count),
                      .buildings = survey_features(tile->around, area, THEME_BUILDING),
                      .nodes = point_table_new()};
    for (size_t i = 0; i < found.count && ways->count < UINT16_MAX; i++) {
        if (found.items[i].shape != SHAPE_POINT)
            ways->streets[ways->count++].mapped = &found.items[i];
    }
    for (size_t i = 0; i < tile->invented_ways.count && ways->count < UINT16_MAX; i++)
        ways->streets[ways->count++].mapped = &tile->invented_ways.items[i];
    ways->densities = density_map_new(area, ways->buildings, found);
    index_nodes(ways, area);
    return ways;
}

void network_free(network *ways)
{
    for (street *way = ways->streets; way < ways->streets + ways->count; way++) {
        course_free(way->line);
        g_free(way->sides);
        g_clear_pointer(&way->joints, g_array_unref);
        buffer_free(&way->marked);
    }
    density_map_free(ways->densities);
    g_hash_table_unref(ways->nodes);
    g_free(ways->visits);
    g_free(ways->streets);
    g_free(ways);
}

const street_section *network_section(const network *ways, street *way)
{
    if (!way->has_section)
        way->section = section_of(ways->tile->inputs, way->mapped, true);
    way->has_section = true;
    return &way->section;
}

size_t network_arms(const network *ways, map_point node, arm out[MOST_ARMS])
{
    size_t count = 0;
    for (const visit *here = g_hash_table_lookup(ways->nodes, &node); here; here = here->next) {
        const polyline *line = here->way->mapped->parts;
        if (network_section(ways, here->way)->kind == WAY_NONE)
            continue;
        for (int is_forward = 0; is_forward < 2 && count < MOST_ARMS; is_forward++) {
            if (here->index == (is_forward ? line->count - 1 : 0))
                continue;
            map_point next = line->points[is_forward ? here->index + 1 : here->index - 1];
            if (!points_equal(node, next))
                out[count++] = (arm){here->way, direction_of(node, next), is_forward};
        }
    }
    return count;
}

float network_level_at(const network *ways, map_point node)
{
    visit *first = g_hash_table_lookup(ways->nodes, &node);
    if (isnan(first->level))
        first->level = street_level_at(ways->tile->around, node);
    return first->level;
}

float arms_clearance(const arm *arms, size_t count, map_point heading, float least_rank)
{
    double widest = 0;
    size_t roads = 0;
    for (const arm *other = arms; other < arms + count; other++) {
        const street_section *section = &other->way->section;
        if (!street_is_driven(other->way))
            continue;
        roads++;
        double sine = fabs(heading.x * other->heading.z - heading.z * other->heading.x);
        if (section->rank >= least_rank && sine > LEAST_CROSSING_SINE)
            widest = fmax(widest, section->width / 2 * fmin(1 / sine, WIDEST_CROSSING_FACTOR));
    }
    return roads > 2 ? (float)widest : 0;
}

bool street_is_in_junction(const street *way, float along)
{
    for (guint i = 0; i < way->joints->len; i++) {
        const joint *fixed = &g_array_index(way->joints, joint, i);
        if (fabsf(along - fixed->along) < fixed->clearance)
            return true;
    }
    return false;
}

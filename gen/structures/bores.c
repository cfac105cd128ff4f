/* Lining goes first, then air, then floors: so bores open into one another, and none cuts another's floor. */
#include "gen/structures/treads.h"

enum { LIGHT_SPACING = 6, PORTAL_DEPTH = 2, HIGHEST_HEADWALL = 4, WIDEST_PLATFORM = 7, LEAST_HEADROOM = 3 };

/* From the middle of a track to the edge of a platform. */
#define TRACK_REACH 1.6F
#define WALKWAY 0.6F

static uint16_t platform_layers(const feature *mapped)
{
    int layer = layer_of(mapped->tags, carrier_of(mapped->tags));
    bool is_underground = way_is_tunnel(mapped->tags) || tag_is(mapped->tags, "location", "underground") ||
                          layer < 0 || tag_number(mapped->tags, "level", -20, 200, 0) < 0;
    if (!tag_is(mapped->tags, "railway", "platform") || !is_underground)
        return 0;
    return layer < 0 ? layer_bit(layer) : UINT16_MAX;
}

static void lay_floor(treads *laid, const laid_way *way, const uint16_t *platforms)
{
    bool has_platforms = platforms && section_has_rails(&way->way.section);
    float reach = section_widest_reach(&way->way.section) + WALKWAY;
    ribbon_sweep(&laid->band, way->line, reach + (has_platforms ? WIDEST_PLATFORM : 0), laid->tile->area);
    for (size_t i = 0; i < laid->band.count; i++) {
        const ribbon_column *column = &laid->band.columns[i];
        bool is_platform = has_platforms && fabsf(column->across) > TRACK_REACH &&
                           platforms[draft_index(laid->tile, column->at)] & layer_bit(way->way.layer);
        if (is_platform || fabsf(column->across) <= reach)
            treads_add(laid, way, column,
                       is_past_landing(way, column) ? TREAD_MOUTH
                       : is_platform                ? TREAD_EDGE
                                                    : TREAD_WAY);
    }
}

static float behind_portal(const tread *floor)
{
    const laid_way *way = floor->way;
    float from_first = way->lands[0] ? floor->along : INFINITY;
    return way->lands[1] ? MIN(from_first, course_length(way->line) - floor->along) : from_first;
}

/* Whether a street passes over the bore here, rather than leading into it. */
static bool is_under_street(const tread *floor, const plan_column *ground)
{
    return is_paved(ground) && ground->ground_y > floor->y + LEAST_HEADROOM;
}

/* The last block of air. */
static int ceiling_of(const treads *laid, const tread *floor)
{
    const plan_column *ground = draft_column(laid->tile, floor->at);
    int ceiling = floor->y + (int)floor->way->way.bore.headroom;
    return is_under_street(floor, ground) ? MIN(ceiling, ground->ground_y - 1) : ceiling;
}

/* The lining of a column beside or over the floor. The cutting before a portal also digs a little way in, and
 * that is filled again. */
static void line_column(const treads *laid, const tread *floor, column_pos at, int from_y)
{
    const plan_column *ground = draft_column(laid->tile, at);
    const bore_look *look = &floor->way->way.bore;
    float depth = behind_portal(floor);
    int to_y = floor->y + (int)look->headroom + 1;
    if (!ground)
        return;
    if (is_under_street(floor, ground)) {
        to_y = MIN(to_y, ground->ground_y - 1);
    } else if (depth < section_widest_reach(&floor->way->way.section) + PORTAL_DEPTH) {
        int natural_y = (int)roundf(survey_ground(laid->tile->around, at).level);
        to_y = CLAMP(natural_y, to_y + (depth < PORTAL_DEPTH), to_y + HIGHEST_HEADWALL);
    }
    draw_column(laid, at, from_y, to_y, depth < PORTAL_DEPTH ? look->portal : look->lining);
}

static void line(const treads *laid, const tread *floor)
{
    plan_column *ground = draft_column(laid->tile, floor->at);
    line_column(laid, floor, floor->at, ceiling_of(laid, floor) + 1);
    draw_column(laid, floor->at, ground->ground_y + 1, floor->y - 1, floor->way->way.bore.lining);
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        column_pos at = column_towards(floor->at, side, 1);
        const plan_column *beside = draft_column(laid->tile, at);
        bool is_open_lane = beside && beside->use == USE_ROAD && abs(beside->ground_y - floor->y) < 2 &&
                            behind_portal(floor) > section_widest_reach(&floor->way->way.section);
        if (beside && !is_open_lane && !treads_near(laid, at, floor->level))
            line_column(laid, floor, at, MIN(floor->y, beside->ground_y + 1));
    }
    if (floor->kind == TREAD_WAY && (!ground->bore || floor->claim < 1.5F))
        ground->bore = floor->way->owner;
    if (ground->use == USE_FREE && ground->ground_y <= ceiling_of(laid, floor) + 2)
        ground->use = USE_KEPT_CLEAR;
}

static void light_column(const treads *laid, column_pos at, float level)
{
    const tread *floor = treads_near(laid, at, level);
    if (!floor || floor->kind == TREAD_MOUTH || floor->way->way.bore.light == BLOCK_AIR)
        return;
    /* It is set into the roof where it would not show from above, and else hangs from it. */
    int y = ceiling_of(laid, floor);
    y += draft_column(laid->tile, at)->ground_y > y + 1;
    if (y > floor->y + LEAST_HEADROOM)
        sketch_column(laid->tile->after_buildings, at, y, y, floor->way->way.bore.light, OVER_ANYTHING);
}

static void light(const treads *laid, const laid_way *way)
{
    float length = course_length(way->line), reach = section_widest_reach(&way->way.section);
    int count = (int)ceilf(length / LIGHT_SPACING), rows = (int)ceilf(2 * reach / LIGHT_SPACING);
    for (int i = 0; i < count; i++) {
        course_place place = course_at(way->line, length * ((float)i + 0.5F) / (float)count);
        for (int row = 0; row < rows; row++)
            light_column(laid, column_of_point(place_beside(place, reach * ((2.0 * row + 1) / rows - 1))),
                         place.level);
    }
}

void bores_draw(draft *tile, const GArray *ways, feature_list mapped)
{
    g_auto(treads) laid = treads_new(tile);
    g_autofree uint16_t *platforms = layers_covering(&laid, mapped, platform_layers);
    for (guint i = 0; i < ways->len; i++)
        lay_floor(&laid, &g_array_index(ways, laid_way, i), platforms);
    const tread *all = laid.all;
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind != TREAD_MOUTH)
            line(&laid, &all[i]);
    }
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind != TREAD_MOUTH)
            draw_column(&laid, all[i].at, all[i].y + 1, ceiling_of(&laid, &all[i]), BLOCK_AIR);
    }
    for (guint i = 0; i < ways->len; i++)
        light(&laid, &g_array_index(ways, laid_way, i));
    for (guint i = 0; i < laid.count; i++) {
        if (all[i].kind != TREAD_EDGE)
            continue;
        draw_column(&laid, all[i].at, all[i].y, all[i].y + 1, all[i].way->way.bore.platform);
        if (all[i].at.x % 4 == 0 && all[i].at.z % 4 == 0)
            light_column(&laid, all[i].at, all[i].level);
    }
    treads_pave(&laid, ways);
}

#include "gen/streets/section.h"

/* In blocks. Anything thinner falls apart on a diagonal. */
#define NARROWEST 1.5F
#define NARROWEST_LANE 2.75F
#define WIDEST_M 80

enum { MOST_LANES = 12 };

static const char *const kinds[] = {"none", "road",   "path",     "steps",   "rail",
                                    "tram", "runway", "platform", "parking", NULL};
static const char *const roles[] = {"plain", "sidewalk", "crossing", "zebra", "aisle", NULL};

#define FIELD(name, type, member, ...)                            \
    {                                                             \
        name, type, offsetof(street_section, member), __VA_ARGS__ \
    }

static const style_field fields[] = {
    FIELD("kind", STYLE_CHOICE, kind, 0, 0, kinds),
    FIELD("role", STYLE_CHOICE, role, 0, 0, roles),
    FIELD("rank", STYLE_NUMBER, rank, 0, 10, NULL),
    FIELD("width", STYLE_NUMBER, width, 0.5, WIDEST_M, NULL),
    FIELD("lanes", STYLE_NUMBER, lanes, 0, MOST_LANES, NULL),
    FIELD("lane_width", STYLE_NUMBER, lane_width, 1, 6, NULL),
    FIELD("pavement_left", STYLE_NUMBER, pavement[SIDE_LEFT], 0, 8, NULL),
    FIELD("pavement_right", STYLE_NUMBER, pavement[SIDE_RIGHT], 0, 8, NULL),
    FIELD("parking_left", STYLE_NUMBER, parking[SIDE_LEFT], 0, 6, NULL),
    FIELD("parking_right", STYLE_NUMBER, parking[SIDE_RIGHT], 0, 6, NULL),
    FIELD("raised", STYLE_NUMBER, raised, 0, 2, NULL),
    FIELD("steepest", STYLE_NUMBER, steepest, 0.01, 1, NULL),
    FIELD("lamp_spacing", STYLE_NUMBER, lamp_spacing, 0, 200, NULL),
    FIELD("one_way", STYLE_SWITCH, is_one_way, 0, 0, NULL),
    FIELD("ground", STYLE_SWITCH, is_ground, 0, 0, NULL),
    FIELD("frontage", STYLE_SWITCH, has_frontage, 0, 0, NULL),
    FIELD("surface", STYLE_BLOCK, surface, 0, 0, NULL),
    FIELD("footway", STYLE_BLOCK, footway, 0, 0, NULL),
    FIELD("kerb", STYLE_BLOCK, kerb, 0, 0, NULL),
    FIELD("wall", STYLE_BLOCK, wall, 0, 0, NULL),
    FIELD("railing", STYLE_BLOCK, railing, 0, 0, NULL),
    FIELD("footbridge", STYLE_BLOCK, footbridge, 0, 0, NULL),
    FIELD("handrail", STYLE_BLOCK, handrail, 0, 0, NULL),
    FIELD("centre_line", STYLE_BLOCK, centre_line, 0, 0, NULL),
    FIELD("lane_line", STYLE_BLOCK, lane_line, 0, 0, NULL),
    FIELD("edge_line", STYLE_BLOCK, edge_line, 0, 0, NULL),
    {0},
};

const style_table street_table = {"street", fields};

bool way_is_bridge(tag_list tags)
{
    return tag_is_set(tags, "bridge");
}

bool way_is_tunnel(tag_list tags)
{
    return tag_is_set(tags, "tunnel") && !tag_is(tags, "tunnel", "building_passage");
}

static void settle_width(street_section *section, tag_list tags)
{
    if (section->kind != WAY_ROAD) {
        section->pavement[SIDE_LEFT] = section->pavement[SIDE_RIGHT] = 0;
        section->parking[SIDE_LEFT] = section->parking[SIDE_RIGHT] = 0;
    } else {
        float lanes = floorf((float)tag_number(tags, "lanes", 1, MOST_LANES, 0));
        section->lanes = lanes > 0 ? lanes : section->lanes;
        /* A single lane has room to spare beside it. */
        section->width = lanes > 0 ? fmaxf(lanes, 1.25F) * section->lane_width : section->width;
        section->width += section->parking[SIDE_LEFT] + section->parking[SIDE_RIGHT];
    }
    /* On a railway the tag is as often the gauge. */
    double tagged = section_has_rails(section) ? 0 : tag_metres(tags, "width", 0.3, WIDEST_M, 0);
    section->is_measured = tagged > 0;
    section->width = tagged > 0 ? (float)tagged : section->width;
}

street_section section_of(const city_inputs *inputs, const feature *way, bool is_built_up)
{
    street_section section = {0};
    style_apply(inputs->sheet, &street_table, way->tags, TAGS({"@built_up", is_built_up ? "yes" : "no"}),
                &section);
    section.is_ground &= !way_is_bridge(way->tags) && !way_is_tunnel(way->tags);
    section.footbridge = inputs->config->city.parks ? section.footbridge : BLOCK_AIR;
    settle_width(&section, way->tags);

    float scale = (float)geo_blocks(inputs->frame, 1);
    section.width = fmaxf(section.width * scale, NARROWEST);
    section.lane_width *= scale;
    section.lamp_spacing = section.lamp_spacing > 0 ? fmaxf(section.lamp_spacing * scale, 8) : 0;
    float driven = section.width;
    for (way_side side = 0; side < SIDE_COUNT; side++) {
        section.pavement[side] *= scale;
        section.parking[side] *= scale;
        driven -= section.parking[side];
    }
    if (section.lanes == 0)
        section.lanes = section.is_one_way ? floorf(driven / section.lane_width)
                                           : 2 * floorf(driven / section.lane_width / 2);
    section.lanes = fmaxf(floorf(fminf(section.lanes, driven / NARROWEST_LANE)), 1);
    return section;
}

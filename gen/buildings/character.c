#include "gen/buildings/character.h"

#include "core/hash.h"

#define DISTRICT_M 300
#define WATERSIDE_M 12
#define LAND_USE_MATTERS_M2 200

static const char *const regions[] = {"northern", "mediterranean", "american", "arid",
                                      "tropical", "asian",         NULL};

const style_table region_table = {
    "region", (const style_field[]){{.name = "region", STYLE_CHOICE, .choices = regions}, {0}}};

typedef struct {
    building_purpose purpose;
    bool is_drawn;
} purpose_style;

const style_table purpose_table = {
    "purpose", (const style_field[]){
                   {"purpose", STYLE_CHOICE, offsetof(purpose_style, purpose), .choices = building_purposes},
                   {.name = "drawn", STYLE_SWITCH, offsetof(purpose_style, is_drawn)},
                   {0}}};

typedef struct {
    float levels, spread, level_m, extra_m, slenderest, follows, min_height_m, uphill;
} height_style;

#define NUMBER(type, name, member, low, high)                       \
    {                                                               \
        name, STYLE_NUMBER, offsetof(type, member), low, high, NULL \
    }

const style_table height_table = {
    "height", (const style_field[]){NUMBER(height_style, "levels", levels, 1, 200),
                                    NUMBER(height_style, "spread", spread, 0, 50),
                                    NUMBER(height_style, "level", level_m, 2, 20),
                                    NUMBER(height_style, "extra", extra_m, 0, 500),
                                    NUMBER(height_style, "slenderest", slenderest, 0.1, 1000),
                                    NUMBER(height_style, "follows", follows, 0, 1),
                                    NUMBER(height_style, "min_height", min_height_m, 0, 500),
                                    NUMBER(height_style, "uphill", uphill, 0, 200),
                                    {0}}};

const style_table roof_table = {
    "roof",
    (const style_field[]){{"shape", STYLE_CHOICE, offsetof(roof_style, shape), .choices = roof_shapes},
                          NUMBER(roof_style, "pitch", pitch, 0.05, 20),
                          NUMBER(roof_style, "highest", highest_m, 1, 200),
                          {.name = "blocks", STYLE_BLOCKS, offsetof(roof_style, blocks)},
                          {.name = "eaves", STYLE_SWITCH, offsetof(roof_style, has_eaves)},
                          {.name = "parapet", STYLE_SWITCH, offsetof(roof_style, has_parapet)},
                          {.name = "plant", STYLE_BLOCKS, offsetof(roof_style, plant)},
                          {.name = "post", STYLE_BLOCK, offsetof(roof_style, post)},
                          {0}}};

static void state_size(fact_sheet *facts, const geo *frame, const footprint *plan)
{
    double block_m = geo_metres(frame, 1), framed = fmax(plan->frame.length * plan->frame.width, 1e-6);
    /* The short side of a rectangle of the same area and perimeter: the width of its wings. */
    double half = plan->perimeter / 4, wings = half - sqrt(fmax(half * half - plan->area, 0));
    state_number(facts, "@area", plan->area * block_m * block_m);
    state_number(facts, "@width", fmin(wings, plan->frame.width) * block_m);
    state_number(facts, "@length", plan->frame.length * block_m);
    state_number(facts, "@fill", 100 * plan->area / framed);
}

/* The share of its perimeter that it has in common with buildings of some size. */
static double shared_walls(const building_context *context, const feature *leader, const footprint *plan,
                           heading *longest)
{
    double shared = 0, most = 0;
    feature_walk found = vicinity_walk(context->near, box_grown(plan->box, 1), THEME_BUILDING);
    for (const feature *other; (other = feature_next(&found));) {
        if (osm_key(other->id) == osm_key(leader->id) || !is_outline(other) ||
            tag_is(other->tags, "wall", "no") ||
            3 * outline_area(other->parts, other->part_count) < plan->area)
            continue;
        for (guint k = 0; k < plan->edges->len; k++) {
            const building_edge *edge = footprint_edge(plan, k);
            map_point beyond = point_moved(point_between(edge->from, edge->to, 0.5), edge_normal(edge), 0.4);
            if (!outline_contains(other->parts, other->part_count, beyond))
                continue;
            shared += edge->length;
            *longest = edge->length > most ? edge_normal(edge) : *longest;
            most = fmax(most, edge->length);
        }
    }
    return fmin(shared / fmax(plan->perimeter, 1), 1);
}

/* The share of its perimeter that has water just beyond it. */
static double waterside_walls(const building_context *context, const footprint *plan)
{
    double reach = geo_blocks(context->inputs->frame, WATERSIDE_M), wet = 0;
    for (guint i = 0; i < plan->edges->len; i++) {
        const building_edge *edge = footprint_edge(plan, i);
        map_point beyond = point_moved(point_between(edge->from, edge->to, 0.5), edge_normal(edge),
                                       fmin(reach, BUILDING_OVERHANG));
        if (ground_is_water(survey_ground(context->around, column_of_point(beyond))))
            wet += edge->length;
    }
    return fmin(wet / fmax(plan->perimeter, 1), 1);
}

static void state_land_use(fact_sheet *facts, vicinity *near, map_point place)
{
    column_pos at = column_of_point(place);
    feature_walk found = vicinity_walk(near, (column_box){at, at}, THEME_LAND);
    for (const feature *land; (land = feature_next(&found));) {
        const char *use = tag_value(land->tags, "landuse");
        if (use && land->shape == SHAPE_AREA && outline_contains(land->parts, land->part_count, place))
            state_word(facts, "@landuse", use);
    }
}

const char *region_at(const style *sheet, tag_list tags, lat_lon place)
{
    fact_sheet where = {0};
    int region = 0;
    state_number(&where, "@lat", place.lat);
    state_number(&where, "@lon", place.lon);
    apply_facts(sheet, &region_table, tags, &where, &region);
    return regions[region];
}

/* Whole levels, between what the rules say and what tagged neighbours have. */
static double estimate_walls_m(const height_style *rule, const district *near, double area_m2, uint64_t seed)
{
    double dice = hash_fraction(hash_mix(seed, 1)) + hash_fraction(hash_mix(seed, 2)) - 1;
    double levels = fmax(rule->levels + rule->spread * dice, 1);
    if (near->height_m > 0) {
        double theirs = fmax(near->height_m / rule->level_m * (1 + 0.15 * dice), 1);
        levels *= pow(theirs / levels, rule->follows * near->certainty);
    }
    levels = fmin(levels, rule->slenderest * sqrt(area_m2) / rule->level_m);
    return fmax(round(levels), 1) * rule->level_m + rule->extra_m;
}

character character_of(const building_context *context, const feature *leader, const footprint *plan,
                       double height_m, double slope)
{
    const city_inputs *inputs = context->inputs;
    map_point centre = plan->frame.centre;
    double area_m2 = geo_metres(inputs->frame, geo_metres(inputs->frame, plan->area));
    double district_side = geo_blocks(inputs->frame, DISTRICT_M);
    column_pos quarter = column_of_point((map_point){centre.x / district_side, centre.z / district_side});
    character made = {.place = geo_to_lat_lon(inputs->frame, centre),
                      .seed = hash_mix(0, osm_key(leader->id)),
                      .district_seed = hash_xz(0, quarter.x, quarter.z)};
    district near = district_around(context->census, centre);

    fact_sheet *facts = &made.facts;
    state_size(facts, inputs->frame, plan);
    state_word(facts, "@region", region_at(inputs->sheet, (tag_list){0}, made.place));
    state_number(facts, "@shared", 100 * shared_walls(context, leader, plan, &made.party_wall));
    state_number(facts, "@waterside", 100 * waterside_walls(context, plan));
    state_number(facts, "@cover", 100 * near.cover);
    state_number(facts, "@grain", near.grain_m2);
    state_number(facts, "@slope", 100 * slope);
    state_number(facts, "@chance", floorf(100 * hash_fraction(made.seed)));
    if (height_m > 0)
        state_number(facts, "@height", height_m);
    if (near.certainty > 0.4)
        state_number(facts, "@around", near.height_m);
    if (area_m2 > LAND_USE_MATTERS_M2)
        state_land_use(facts, context->near, centre);

    purpose_style kind = {.is_drawn = true};
    apply_facts(inputs->sheet, &purpose_table, leader->tags, facts, &kind);
    made.purpose = kind.purpose;
    made.is_drawn = kind.is_drawn;
    state_word(facts, "@purpose", building_purposes[kind.purpose]);

    height_style rule = {0};
    apply_facts(inputs->sheet, &height_table, leader->tags, facts, &rule);
    made.level_m = rule.level_m;
    made.min_height_m = rule.min_height_m;
    made.uphill_m = height_m > 0 ? 0 : rule.uphill * rule.level_m;
    made.walls_m = estimate_walls_m(&rule, &near, area_m2, made.seed);
    return made;
}

building_purpose part_purpose(const style *sheet, const character *whole, tag_list own)
{
    purpose_style kind = {whole->purpose, true};
    style_apply(sheet, &purpose_table, own, TAGS({"@part", "yes"}), &kind);
    return kind.purpose >= PURPOSE_STRUCTURE ? kind.purpose : whole->purpose;
}

roof_style roof_style_of(const city_inputs *inputs, const character *whole, tag_list tags,
                         const footprint *plan, double height_m, bool is_part, const roof_shape *tagged)
{
    fact_sheet facts = whole->facts;
    roof_style chosen = {0};
    state_number(&facts, "@height", height_m);
    if (is_part) {
        state_size(&facts, inputs->frame, plan);
        state_word(&facts, "@part", "yes");
    }
    /* The shape is settled first, so that the other settings can depend on it. */
    if (!tagged)
        apply_facts(inputs->sheet, &roof_table, tags, &facts, &chosen);
    roof_shape shape = tagged ? *tagged : chosen.shape;
    state_word(&facts, "@shape", roof_shapes[shape]);
    apply_facts(inputs->sheet, &roof_table, tags, &facts, &chosen);
    chosen.shape = shape;
    return chosen;
}

#include "gen/buildings/measures.h"

#include "core/hash.h"
#include "gen/buildings/materials.h"

#define USUAL_LEVEL_M 3.0
#define TALLEST_M 1100.0
#define MOST_LEVELS 250.0
#define COARSEST_IMAGERY_M 3.0

static double height_tag(tag_list tags)
{
    double height = tag_metres(tags, "height", 0.1, TALLEST_M, 0);
    height = height > 0 ? height : tag_metres(tags, "building:height", 0.1, TALLEST_M, 0);
    return height > 0 ? height : tag_metres(tags, "est_height", 0.1, TALLEST_M, 0);
}

static double levels_tag(tag_list tags)
{
    return tag_number(tags, "building:levels", 0.1, MOST_LEVELS, 0);
}

double tagged_height_m(tag_list tags)
{
    double height = height_tag(tags);
    return height > 0 ? height : levels_tag(tags) * USUAL_LEVEL_M;
}

GArray *inherited_tags(tag_list own, tag_list outline)
{
    static const char *const never[] = {"min_height", "building:min_level", "man_made", NULL};
    /* These describe one form together, so a part that has a height of its own takes none of them. */
    static const char *const form[] = {"height",         "building:height",  "est_height",  "building:levels",
                                       "roof:shape",     "roof:height",      "roof:levels", "roof:angle",
                                       "roof:direction", "roof:orientation", NULL};
    GArray *tags = g_array_sized_new(FALSE, FALSE, sizeof(tag), (guint)(own.count + outline.count));
    g_array_append_vals(tags, own.items, (guint)own.count);
    bool has_form = tagged_height_m(own) > 0;
    for (size_t i = 0; i < outline.count; i++) {
        const char *key = outline.items[i].key;
        if (!tag_value(own, key) && !g_strv_contains(never, key) && !(has_form && g_strv_contains(form, key)))
            g_array_append_val(tags, outline.items[i]);
    }
    return tags;
}

/* An unknown shape is flat. */
static bool tagged_shape(tag_list tags, roof_shape *out)
{
    static const struct {
        const char *name;
        roof_shape shape;
    } others[] = {{"pitched", ROOF_GABLED},
                  {"gable", ROOF_GABLED},
                  {"crosspitched", ROOF_GABLED},
                  {"cross-gabled", ROOF_GABLED},
                  {"hip", ROOF_HIPPED},
                  {"side-hipped", ROOF_HIPPED},
                  {"hipped-and-gabled", ROOF_HIPPED},
                  {"side-half-hipped", ROOF_HALF_HIPPED},
                  {"double-saltbox", ROOF_GAMBREL},
                  {"quadruple-saltbox", ROOF_MANSARD},
                  {"lean-to", ROOF_SKILLION},
                  {"shed", ROOF_SKILLION},
                  {"monopitch", ROOF_SKILLION},
                  {"barrel", ROOF_ROUND},
                  {"zakomar", ROOF_ROUND},
                  {"pyramid", ROOF_PYRAMIDAL},
                  {"conical", ROOF_CONE},
                  {"spherical", ROOF_DOME}};
    const char *value = tag_value(tags, "roof:shape");
    value = value ? value : tag_value(tags, "building:roof:shape");
    if (!value)
        return false;
    g_autofree char *name = g_strdelimit(g_strstrip(g_ascii_strdown(value, -1)), "_ ", '-');
    *out = ROOF_FLAT;
    for (int i = 0; roof_shapes[i]; i++)
        *out = strcmp(name, roof_shapes[i]) == 0 ? (roof_shape)i : *out;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        *out = strcmp(name, others[i].name) == 0 ? others[i].shape : *out;
    return true;
}

/* The side of the frame that faces most nearly that way, if it is near at all. */
static heading squared_up(heading way, const rectangle *frame)
{
    heading side = frame->axis;
    for (int turn = 0; turn < 4; turn++, side = heading_across(side)) {
        if (side.x * way.x + side.z * way.z > 0.92)
            return side;
    }
    return way;
}

static heading fall_of(const prism *solid, const geo *frame, roof_shape shape, heading party_wall)
{
    tag_list tags = solid->volume.tags;
    const rectangle *box = &solid->plan.frame;
    double bearing = tag_bearing(tags, "roof:direction", tag_bearing(tags, "roof:slope:direction", NAN));
    if (!isnan(bearing)) {
        local_frame local = geo_local_frame(frame, geo_to_lat_lon(frame, box->centre));
        map_offset way =
            local_to_map(local, (local_offset){sin(bearing * G_PI / 180), cos(bearing * G_PI / 180), 0});
        heading fall = {way.x / hypot(way.x, way.z), way.z / hypot(way.x, way.z)};
        return shape == ROOF_SKILLION ? fall : squared_up(fall, box);
    }
    if (tag_value(tags, "roof:orientation"))
        return tag_is(tags, "roof:orientation", "across") ? box->axis : heading_across(box->axis);
    /* A row of houses has one ridge, along the street. */
    bool is_in_row = shape == ROOF_GABLED && box->length < geo_blocks(frame, 17) &&
                     solid->plan.area > 0.75 * box->length * box->width &&
                     (party_wall.x != 0 || party_wall.z != 0);
    return is_in_row ? squared_up(heading_across(party_wall), box) : (heading){0};
}

/* Leaves are a yellower green than copper or paint. */
static bool is_foliage(rgb seen)
{
    return 2 * seen.g - seen.r - seen.b > (seen.r + seen.g + seen.b) / 8 && seen.g > seen.r &&
           seen.b < seen.r + (seen.g - seen.r) / 4;
}

/* The median of a few columns away from the edges. A tree may hang over them, or the picture be older than
 * the building. */
static bool colour_from_above(const footprint *plan, survey *around, rgb *out)
{
    enum { SIDE = 5 };
    float channels[3][SIDE * SIDE];
    size_t count = 0, hidden = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        map_point point =
            point_moved(plan->frame.centre, plan->frame.axis, (i % SIDE - 2) * plan->frame.length / 7);
        column_pos at = column_of_point(
            point_moved(point, heading_across(plan->frame.axis), (row - 2) * plan->frame.width / 7));
        rgb seen;
        if (!footprint_has(plan, at) || !survey_colour(around, at, COARSEST_IMAGERY_M, &seen))
            continue;
        if (is_foliage(seen)) {
            hidden++;
            continue;
        }
        channels[0][count] = seen.r;
        channels[1][count] = seen.g;
        channels[2][count++] = seen.b;
    }
    if (2 * count <= hidden)
        return false;
    *out = (rgb){(uint8_t)quantile(channels[0], count, 0.5), (uint8_t)quantile(channels[1], count, 0.5),
                 (uint8_t)quantile(channels[2], count, 0.5)};
    return true;
}

static block_state roof_block_of(const prism *solid, const building_context *context, const character *whole,
                                 const roof_style *rule, const rgb *otherwise)
{
    const city_inputs *inputs = context->inputs;
    tag_list tags = solid->volume.tags;
    bool is_seen = inputs->config->terrain.imagery_colour &&
                   inputs->imagery_pixel_m <=
                       fmin(COARSEST_IMAGERY_M, geo_metres(inputs->frame, solid->plan.frame.width) / 3);
    rgb colour;
    bool has_colour = tag_colour(tags, "roof:colour", &colour) || tag_colour(tags, "roof:color", &colour) ||
                      (is_seen && colour_from_above(&solid->plan, context->around, &colour));
    block_state block =
        material_block(inputs->sheet, has_colour ? &colour : otherwise, tag_value(tags, "roof:material"),
                       solid->volume.is_flat ? SURFACE_FLAT_ROOF : SURFACE_PITCHED_ROOF);
    /* Half the roofs of a district agree. */
    uint64_t dice = hash_mix(whole->seed, 3);
    block =
        block != BLOCK_AIR ? block : block_chosen(&rule->blocks, dice & 1 ? dice >> 8 : whole->district_seed);
    return block != BLOCK_AIR ? block : BLOCK_STONE;
}

/* In blocks; 0 when it is not tagged. */
static double tagged_rise(const prism *solid, const geo *frame, double level_m)
{
    tag_list tags = solid->volume.tags;
    double metres = tag_metres(tags, "roof:height", 0.1, TALLEST_M, 0);
    double angle = tag_number(tags, "roof:angle", 1, 85, 0);
    if (metres == 0 && angle > 0)
        return solid->form.run * tan(angle * G_PI / 180);
    return geo_blocks(frame, metres > 0 ? metres : level_m * tag_number(tags, "roof:levels", 0.1, 20, 0));
}

/* `walls` is where they end if `total` is 0, as when only levels are known. */
static void set_heights(prism *solid, const geo *frame, const roof_style *rule, double level_m, double total,
                        double walls)
{
    building_volume *volume = &solid->volume;
    double rise = tagged_rise(solid, frame, level_m);
    int steps = (int)lround(fmin(rise, geo_height(frame).height));
    int room = total > 0 ? MAX((int)lround(total) - volume->bottom_y, volume->bottom_y == 0) : INT16_MAX;
    if (rise > 0) {
        steps = MAX(steps, !volume->is_flat);
        rise = steps;
    } else if (!volume->is_flat) {
        rise = fmin(solid->form.run * rule->pitch, geo_blocks(frame, rule->highest_m));
        steps = (int)ceil(rise * solid->form.peak - 0.02);
        /* A guessed roof leaves a storey of wall. */
        room -= volume->bottom_y == 0 ? MIN(3, room / 2 + 1) : 0;
    }
    solid->rise = steps > room ? room : rise;
    steps = MIN(steps, room);
    volume->top_y =
        MAX(total > 0 ? (int)lround(total) : (int)lround(walls) + steps, MAX(volume->bottom_y, 1));
    volume->is_flat |= steps < 1;
    volume->eave_y = volume->is_flat ? volume->top_y : MAX(volume->top_y - steps, volume->bottom_y);
}

void measure_prism(prism *solid, const building_context *context, const character *whole, bool is_part,
                   double height_m)
{
    const geo *frame = context->inputs->frame;
    building_volume *volume = &solid->volume;
    tag_list tags = volume->tags;
    double bottom_m = whole->level_m * tag_number(tags, "building:min_level", 0, MOST_LEVELS, 0);
    bottom_m = tag_metres(tags, "min_height", 0, TALLEST_M,
                          bottom_m > 0 || is_part ? bottom_m : whole->min_height_m);
    double total_m = height_m > 0 ? height_m : height_tag(tags), walls_m = levels_tag(tags) * whole->level_m;
    if (total_m == 0 && walls_m == 0)
        walls_m = bottom_m + (is_part && bottom_m > 0 ? whole->level_m : whole->walls_m);
    /* Below its own bottom, a height was meant from there. */
    if (total_m > 0 && total_m < bottom_m)
        total_m = fmin(total_m + bottom_m, TALLEST_M);
    else if (total_m == 0 && walls_m <= bottom_m)
        walls_m = fmin(walls_m + bottom_m, TALLEST_M);

    roof_shape shape = ROOF_FLAT;
    bool has_shape = (height_m == 0 || is_part) && tagged_shape(tags, &shape);
    roof_style rule = roof_style_of(context->inputs, whole, tags, &solid->plan,
                                    total_m > 0 ? total_m : walls_m, is_part, has_shape ? &shape : NULL);
    volume->is_flat = rule.shape == ROOF_FLAT;
    if (!volume->is_flat)
        solid->form =
            relief_of(&solid->plan, rule.shape,
                      fall_of(solid, frame, rule.shape, is_part ? (heading){0} : whole->party_wall));
    volume->bottom_y = (int)lround(geo_blocks(frame, bottom_m));
    set_heights(solid, frame, &rule, whole->level_m, geo_blocks(frame, total_m), geo_blocks(frame, walls_m));
    volume->roof_block = roof_block_of(solid, context, whole, &rule, NULL);
    volume->has_parapet = rule.has_parapet && volume->is_flat;
    solid->has_eaves = rule.has_eaves && volume->eave_y >= 3;
    solid->plant = block_chosen(&rule.plant, whole->seed);
    solid->post = rule.post;
}

void cover_measured_prism(prism *solid, const building_context *context, const character *whole,
                          const rgb *colour)
{
    building_volume *volume = &solid->volume;
    roof_shape shape = volume->is_flat ? ROOF_FLAT : ROOF_GABLED;
    roof_style rule = roof_style_of(context->inputs, whole, volume->tags, &solid->plan,
                                    geo_metres(context->inputs->frame, volume->top_y), false, &shape);
    volume->roof_block = roof_block_of(solid, context, whole, &rule, colour);
    solid->post = rule.post;
}

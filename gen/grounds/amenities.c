/* Mapped fountains, playgrounds, restrooms and the like. */
#include "gen/grounds/fixture.h"
#include "gen/streets/paving.h"

enum {
    MARGIN = 16,       /* how far from its node a fixture can reach, once it has moved */
    WAY_SIGHT = 20,    /* how far off a way is that it turns to */
    PLAY_SPACING = 7,  /* between the things on a playground */
    RESTROOM_ROOM = 6, /* from its middle to that of a path */
    ON_PAVING = 1 << USE_PAVEMENT,
};

const style_table amenity_table = {
    "amenity", (const style_field[]){{.name = "fixture", STYLE_CHOICE, .choices = fixture_names}, {0}}};

static fixture_kind kind_of(const draft *tile, const feature *mapped)
{
    int kind = FIXTURE_NONE;
    if (tag_value(mapped->tags, "amenity") || tag_value(mapped->tags, "leisure") ||
        tag_value(mapped->tags, "playground") || tag_value(mapped->tags, "water"))
        style_apply(tile->inputs->sheet, &amenity_table, mapped->tags, (tag_list){0}, &kind);
    return (fixture_kind)kind;
}

static map_point middle_of(const feature *mapped)
{
    const polyline *line = mapped->parts;
    return mapped->shape == SHAPE_AREA
               ? inner_point(line, mapped->part_count)
               : point_between(line->points[(line->count - 1) / 2], line->points[line->count / 2], 0.5);
}

/* South of the place, where there is none. */
static map_point nearest_way(const draft *tile, map_point at)
{
    column_box near = box_grown((column_box){column_of_point(at), column_of_point(at)}, WAY_SIGHT);
    feature_list ways = survey_features(tile->around, near, THEME_WAY);
    map_point best = {at.x, at.z + WAY_SIGHT};
    for (const feature *way = ways.items; way < ways.items + ways.count; way++) {
        if (way->shape != SHAPE_LINE || !tag_value(way->tags, "highway") || way->themes & THEME_STRUCTURE)
            continue;
        map_point nearest = outline_nearest(way->parts, way->part_count, at);
        best = point_distance(at, nearest) < point_distance(at, best) ? nearest : best;
    }
    return best;
}

static bool is_indoors(const draft *tile, map_point at)
{
    feature_list found =
        survey_features(tile->around, (column_box){column_of_point(at), column_of_point(at)}, THEME_BUILDING);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        if (outline_contains(next->parts, next->part_count, at))
            return true;
    }
    return false;
}

/* A bowl on a pillar, in water that is mapped. */
static void raise_bowl(draft *tile, column_pos at, uint64_t seed)
{
    const plan_column *column = ground_at(tile, at);
    fixture_look look = fixture_look_of(tile, FIXTURE_FOUNTAIN, seed);
    if (!column || !is_wet(column) || column->bridge || !look.is_built)
        return;
    sketch *drawn = tile->before_buildings;
    sketch_column(drawn, at, column->ground_y + 1, column->water_y, look.blocks[SLOT_MAIN], OVER_ANYTHING);
    sketch_block(drawn, (block_pos){at.x, column->water_y + 1, at.z}, look.blocks[SLOT_FRAME]);
    sketch_block(drawn, (block_pos){at.x, column->water_y + 2, at.z}, look.blocks[SLOT_DETAIL]);
}

static void put_mapped(grounds *work, const feature *mapped, fixture_kind kind)
{
    draft *tile = work->tile;
    map_point at = middle_of(mapped);
    uint64_t seed = osm_key(mapped->id);
    if (!box_contains(box_grown(tile->area, MARGIN), column_of_point(at)) || is_indoors(tile, at))
        return;
    if (kind == FIXTURE_FOUNTAIN && ground_is_water(survey_ground(tile->around, column_of_point(at)))) {
        raise_bowl(tile, column_of_point(at), seed);
        return;
    }
    /* Streets put up the benches that are nodes, and outlines of these two are water already. */
    if (mapped->shape == SHAPE_POINT ? kind == FIXTURE_BENCH
                                     : kind == FIXTURE_POOL || kind == FIXTURE_FOUNTAIN)
        return;
    map_point way = nearest_way(tile, at);
    heading towards = heading_from(at, way);
    if (kind == FIXTURE_RESTROOM || kind == FIXTURE_FOUNTAIN)
        at = point_moved(at, towards,
                         fmin(point_distance(at, way) - RESTROOM_ROOM + (kind == FIXTURE_FOUNTAIN), 0));
    fixture_put(work,
                (fixture){kind, column_of_point(at), face_towards(towards.x, towards.z), ON_PAVING, seed});
}

static bool has_mapped_equipment(const draft *tile, const feature *playground)
{
    feature_list found =
        survey_features(tile->around, playground->box, THEME_POINT | THEME_LINE | THEME_LAND);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        fixture_kind kind = tag_value(next->tags, "playground") ? kind_of(tile, next) : FIXTURE_NONE;
        if (kind != FIXTURE_NONE && kind != FIXTURE_PLAYGROUND &&
            outline_contains(playground->parts, playground->part_count, middle_of(next)))
            return true;
    }
    return false;
}

/* From the middle outwards, swings first. */
static void equip_playground(grounds *work, const feature *playground)
{
    static const struct {
        int x, z;
        fixture_kind kind;
    } layout[] = {
        {0, 0, FIXTURE_SWING},          {1, 0, FIXTURE_SLIDE},         {-1, 0, FIXTURE_SANDPIT},
        {0, 1, FIXTURE_CLIMBING_FRAME}, {0, -1, FIXTURE_SEESAW},       {1, 1, FIXTURE_SWING},
        {-1, -1, FIXTURE_SLIDE},        {-1, 1, FIXTURE_BENCH},        {1, -1, FIXTURE_PICNIC_TABLE},
        {-2, 0, FIXTURE_SWING},         {2, 0, FIXTURE_CLIMBING_FRAME}};
    bool is_area = playground->shape == SHAPE_AREA;
    if (playground->is_piece || !fixture_look_of(work->tile, FIXTURE_PLAYGROUND, 0).is_built ||
        (is_area && has_mapped_equipment(work->tile, playground)))
        return;
    map_point middle = middle_of(playground);
    heading along = {1, 0};
    if (is_area) {
        g_auto(footprint) shape = footprint_trace(playground->parts, playground->part_count);
        along = shape.frame.axis;
    } else {
        map_point way = nearest_way(work->tile, middle);
        heading towards = heading_from(middle, way);
        middle = point_moved(middle, towards, fmin(point_distance(middle, way) - RESTROOM_ROOM, 0));
        along = heading_across(towards);
    }
    heading across = heading_across(along);
    for (size_t n = 0; n < (is_area ? G_N_ELEMENTS(layout) : 3); n++) {
        map_point at = point_moved(point_moved(middle, along, layout[n].x * PLAY_SPACING), across,
                                   layout[n].z * PLAY_SPACING);
        if (n > 0 && is_area &&
            (!outline_contains(playground->parts, playground->part_count, at) ||
             point_distance(at, outline_nearest(playground->parts, playground->part_count, at)) < 2))
            continue;
        fixture_put(work, (fixture){layout[n].kind, column_of_point(at), face_towards(-across.x, -across.z),
                                    n == 0 ? ON_PAVING : 0, hash_mix(osm_key(playground->id), n)});
    }
}

void amenities_build(grounds *work)
{
    feature_list found = survey_features(work->tile->around, box_grown(work->tile->area, MARGIN),
                                         THEME_POINT | THEME_LINE | THEME_LAND | THEME_WATER);
    for (const feature *next = found.items; next < found.items + found.count; next++) {
        /* An area's fence carries the area's tags. */
        if (next->shape == SHAPE_LINE && tag_value(next->tags, "barrier"))
            continue;
        fixture_kind kind = kind_of(work->tile, next);
        if (kind == FIXTURE_PLAYGROUND)
            equip_playground(work, next);
        else if (next->shape == SHAPE_AREA && (kind == FIXTURE_HOOP || kind > FIXTURE_PLAYGROUND))
            pitch_equip(work, next, kind);
        else if (kind != FIXTURE_NONE && kind < FIXTURE_PLAYGROUND)
            put_mapped(work, next, kind);
    }
}

/* Beams cross the room every third block, with skylights between them. */
void restroom_roof(draft *tile, const building *house)
{
    enum { BAY = 3, LARGEST_M2 = 200 };
    if ((!tag_is(house->tags, "building", "toilets") && !tag_is(house->tags, "amenity", "toilets")) ||
        house->area > LARGEST_M2 * pow(geo_blocks(tile->inputs->frame, 1), 2))
        return;
    fixture_look look = fixture_look_of(tile, FIXTURE_RESTROOM, house->seed);
    bool is_wide = box_width(house->box) >= box_depth(house->box);
    block_state beam = block_with(look.blocks[SLOT_BEAM], "axis", is_wide ? "z" : "x");
    for (column_pos at = house->box.min; look.is_built && at.z <= house->box.max.z; at.z++) {
        for (at.x = house->box.min.x; at.x <= house->box.max.x; at.x++) {
            span_list spans = building_spans_at(house, at);
            if (spans.count != 1 || building_walls_at(house, at).count > 0)
                continue;
            const building_span *room = spans.items;
            int along = is_wide ? at.x - house->box.min.x : at.z - house->box.min.z;
            int beam_y = MAX(MIN(room->ceiling_y, house->volumes[room->volume].eave_y), room->bottom_y + 3);
            if (along % BAY == 0)
                sketch_block(tile->after_buildings, (block_pos){at.x, MIN(beam_y, room->top_y), at.z}, beam);
            else if (along % BAY == 2)
                sketch_column(tile->after_buildings, at, MIN(room->bottom_y + 3, room->top_y), room->top_y,
                              look.blocks[SLOT_GLASS], OVER_FILLED);
        }
    }
}

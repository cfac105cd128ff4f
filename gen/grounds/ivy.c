/* Ivy is vines on bare masonry. Here and there it ends in a tuft of leaves, from which a strand hangs free:
 * the game holds a vine by the block that it faces, or by a vine above it that faces the same way. */
#include "gen/field/noise.h"
#include "gen/grounds/household.h"

enum { SEED_IVY = 831, SEED_TUFT, HIGHEST_IVY = 14, OVER_DOOR = 5, LOWEST_TUFT = 4, TUFT_PERCENT = 16 };

typedef struct {
    grounds *work;
    uint8_t *has_strand;
    block_state leaves, vines[1 << SIDES]; /* by a bit for each side that it clings to */
} growth;

static void draw(sketch *drawn, column_pos at, int from_y, int to_y, block_state block)
{
    sketch_column(drawn, at, from_y, to_y, block, OVER_ANYTHING);
}

/* From 0 to 1, in patches that together cover about this share. */
static float vigour_at(column_pos at, float percent)
{
    return smooth_step(percent / 70 - 0.25F + 0.8F * noise_at(SEED_IVY, at.x, at.z, 3));
}

/* Cars and hoops have glass too. */
static bool is_by_fixture(const grounds *work, column_pos at)
{
    const uint8_t *own = &work->is_wanted[draft_index(work->tile, at)];
    return own[0] || own[-1] || own[1] || own[-TILE_SIDE] || own[TILE_SIDE];
}

/* Beside a tuft, unless another strand hangs there. */
static bool hang_strand(const growth *ivy, block_pos tuft, face side, int length)
{
    draft *tile = ivy->work->tile;
    column_pos at = column_towards(column_of_block(tuft), side, 1);
    const plan_column *column = ground_at(tile, at);
    if (!is_vacant(column) || touches_building(column) || lowest_dry_y(column) > INT16_MIN ||
        column->ground_y >= tuft.y || is_by_fixture(ivy->work, at) || ivy->has_strand[draft_index(tile, at)])
        return false;
    ivy->has_strand[draft_index(tile, at)] = true;
    draw(tile->after_buildings, at, MAX(tuft.y - length + 1, column->ground_y + 1), tuft.y,
         ivy->vines[1 << (face_opposite(side) - FACE_NORTH)]);
    return true;
}

static bool is_by_door(const building *house, column_pos at)
{
    EACH_IN(const door, entry, house->looks->doors)
    {
        if (MAX(abs(at.x - entry->at.x), abs(at.z - entry->at.z)) <= entry->width)
            return true;
    }
    return false;
}

/* A bit for each block above `ground_y`. */
typedef struct {
    uint32_t bare[SIDES]; /* masonry on that side */
    uint32_t barred;      /* by a window or gate on any side */
} wall_faces;

static void read_wall(const draft *tile, const building *house, building_wall wall, int ground_y, face side,
                      wall_faces *faces)
{
    const dress *worn = &house->looks->dresses[wall.volume];
    block_state rows[HIGHEST_IVY];
    if (wall.from_y == house->base_y)
        wall.from_y = (int16_t)MIN(wall.from_y, ground_y + 1);
    wall_blocks(house, &wall, tile->ground, ground_y + 1, HIGHEST_IVY, rows);
    for (int n = 0; n < HIGHEST_IVY; n++) {
        bool is_masonry = block_is(rows[n], BLOCK_IS_CUBE) &&
                          block_traits_of[rows[n]].opacity == FULL_LIGHT &&
                          rows[n] != worn->blocks[PART_GLASS] && rows[n] != worn->blocks[PART_GATE];
        faces->bare[side - FACE_NORTH] |= (uint32_t)is_masonry << n;
        faces->barred |= (uint32_t)(!is_masonry && rows[n] != BLOCK_AIR) << n;
    }
}

/* False beside another building, whose windows are not known here. */
static bool read_walls(const draft *tile, const building *house, column_pos at, wall_faces *faces)
{
    int ground_y = draft_column(tile, at)->ground_y;
    for (face side = FACE_NORTH; side < FACE_COUNT; side++) {
        column_pos beside = column_towards(at, side, 1);
        const plan_column *column = ground_at(tile, beside);
        if (!column)
            return false;
        if (column->use != USE_BUILDING)
            continue;
        if (!column->owner ||
            osm_key(g_array_index(tile->owners, plan_owner, column->owner - 1).id) != osm_key(house->id))
            return false;
        wall_list walls = building_walls_at(house, beside);
        for (size_t n = 0; n < walls.count; n++)
            read_wall(tile, house, walls.items[n], ground_y, side, faces);
    }
    /* Where outlines overlap, it may be the step of another house's door. */
    bool is_taken = draft_column(tile, at)->use == USE_KEPT_CLEAR;
    faces->barred |= is_taken || is_by_door(house, at) ? (1U << OVER_DOOR) - 1 : 0;
    return true;
}

static void climb(const growth *ivy, const household *home, column_pos at, face outward)
{
    draft *tile = ivy->work->tile;
    const plan_column *column = ground_at(tile, at);
    float vigour = vigour_at(at, home->look.ivy_percent);
    wall_faces faces = {0};
    if (vigour <= 0 || !column || column->use > USE_PAVEMENT || is_wet(column) || column->bridge ||
        is_by_fixture(ivy->work, at) || building_spans_at(home->house, at).count > 0 ||
        !read_walls(tile, home->house, at, &faces))
        return;
    uint64_t seed = hash_xz(SEED_TUFT, at.x, at.z);
    int tallest = MIN(home->house->top_y - column->ground_y, HIGHEST_IVY), top = -1;
    int height = MIN((int)(vigour * (float)tallest + 2 * hash_fraction(hash_mix(seed, 1))), HIGHEST_IVY);
    for (int n = 0; n < height; n++) {
        int sides = 0, y = column->ground_y + 1 + n;
        for (int side = 0; side < SIDES; side++)
            sides |= (int)((faces.bare[side] & ~faces.barred) >> n & 1) << side;
        if (sides)
            sketch_column(tile->after_buildings, at, y, y, ivy->vines[sides], OVER_AIR);
        top = sides ? n : top;
    }
    /* Short of the eaves, and not in front of a window lower down. */
    top--;
    if (top + 1 < LOWEST_TUFT || !is_lucky(seed, TUFT_PERCENT) || column->use != USE_FREE ||
        faces.barred & ((2U << top) - 1))
        return;
    block_pos tuft = {at.x, column->ground_y + 1 + top, at.z};
    if (hang_strand(ivy, tuft, outward, 2 + (int)(seed % 3)))
        sketch_block(tile->after_buildings, tuft, ivy->leaves);
}

static void cover_house(const growth *ivy, const building *house)
{
    const draft *tile = ivy->work->tile;
    household home = household_of(tile->inputs, house);
    column_box near = box_grown(tile->area, 3 - TILE_APRON);
    for (size_t n = 0; home.look.ivy_percent > 0 && n < house->wall_count * SIDES; n++) {
        const building_wall *wall = &house->walls[n / SIDES];
        face side = FACE_NORTH + n % SIDES;
        if (wall->open_faces >> side & 1 && wall->from_y == house->base_y && box_contains(near, wall->at))
            climb(ivy, &home, column_towards(wall->at, side, 1), side);
    }
}

/* A thin wall gives vines no hold, so they hang from leaves along its top. */
static void cover_wall(const growth *ivy, const garden_wall *wall)
{
    draft *tile = ivy->work->tile;
    column_pos at = column_of_block(wall->top);
    const plan_column *column = ground_at(tile, at);
    uint64_t seed = hash_xz(SEED_TUFT, at.x, at.z);
    if (!column || column->use != USE_KEPT_CLEAR || touches_building(column) || column->bridge ||
        !is_lucky(seed, 90 * vigour_at(at, wall->ivy_percent)))
        return;
    block_pos tuft = {at.x, wall->top.y + 1, at.z};
    sketch_block(tile->before_buildings, tuft, ivy->leaves);
    for (face side = FACE_NORTH; side < FACE_COUNT; side++)
        hang_strand(ivy, tuft, side, 2 + (int)(hash_mix(seed, side) % 4));
}

void ivy_grow(grounds *work, const building_plan *standing)
{
    static const char *const sides[SIDES] = {"north", "south", "west", "east"};
    g_autofree uint8_t *has_strand = g_malloc0(TILE_COLUMNS);
    growth ivy = {work, has_strand, block_with(BLOCK_OAK_LEAVES, "persistent", "true"), {BLOCK_VINE}};
    for (int side = 0; side < SIDES; side++) {
        for (int set = 0; set < 1 << side; set++)
            ivy.vines[set | 1 << side] = block_with(ivy.vines[set], sides[side], "true");
    }
    for (size_t i = 0; i < building_plan_count(standing); i++) {
        const building *house = building_plan_at(standing, i);
        if (is_home(house) || is_outbuilding(house) || house->purpose == PURPOSE_FARM)
            cover_house(&ivy, house);
    }
    EACH_IN(const garden_wall, wall, work->tile->garden_walls)
    cover_wall(&ivy, wall);
}

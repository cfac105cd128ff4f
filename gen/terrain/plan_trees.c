/* Where trees stand: those that are mapped, then crowns that rasters show, then what a planner planted, and
 * last one chance in each cell of a fixed grid. */
#include "core/hash.h"
#include "gen/terrain/site.h"

#define MOST_ENLARGED 1.5F

/* Crowns shade each other, so from above a wood is darker than a lawn. */
#define LAWN_LIGHTNESS 125.0F
#define WOOD_LIGHTNESS 85.0F
#define THICK_WOOD_LIGHTNESS 72.0F
#define THICK_WOOD_GREENNESS 2.0F
#define THICK_WOOD 0.55F /* a chance */

/* Two tiles place a tree alike if it is wanted within SHARED columns of their edge, and its place depends on
 * nothing further than NUDGE away. The crown of any other tree ends at that edge. */
enum { SHARED = 5, NUDGE = 2, FARTHEST_MOVE = 5 };
enum { SEED_TREES = 41, CELL_BLOCKS = 6, SAME_TREE = 5, GAP_IN_A_WOOD = 4, GAP_IN_THE_OPEN = 7 };

_Static_assert(SHARED + NUDGE < TILE_APRON && FARTHEST_MOVE <= SHARED, "trees look only at planned columns");
_Static_assert(WIDEST_CROWN + FARTHEST_MOVE <= TREE_REACH, "stamps cover all that can move a crown");

/* What is already near a column. */
enum { BY_MAPPED = 1, BY_TREE = 2, IN_SIGHT_OF_TREE = 4 };

typedef struct {
    plan *made;
    const terrain *land;
    const crowns *seen;
    column_box own, area;
    uint8_t *near;
} planting;

float tree_chance(const terrain *land, const site *here, const plan_column *column)
{
    const ground_style *style = &ground_styles[here->cover];
    if (column->tree_percent != TREES_AS_SEEN)
        return (float)column->tree_percent / 100;
    if (here->cover == COVER_UNKNOWN && !here->has_colour) {
        float below_line = smooth_step((land->region.tree_line_m - here->elevation_m) / 200);
        return below_line *
               (0.004F + style->tree_share * smooth_step(here->slope * 2.5F + 0.5F * here->patches - 0.3F));
    }
    if (style->palette == PALETTE_ANY || style->palette == PALETTE_BUILT) {
        if (column->top != BLOCK_GRASS_BLOCK)
            return 0;
        float shade = (LAWN_LIGHTNESS - (here->red + 2 * here->green + here->blue) / 4) /
                      (LAWN_LIGHTNESS - WOOD_LIGHTNESS);
        return here->has_colour ? 0.8F * smooth_step(shade) * smooth_step(0.3F + here->greenness)
                                : style->tree_share;
    }
    return style->tree_share *
           (here->has_colour ? 0.12F + 0.88F * smooth_step(0.35F + 0.55F * here->greenness) : 1);
}

static size_t cell_of(const planting *work, column_pos at)
{
    return (size_t)(at.z - work->made->cells.z) * TILE_SIDE + (at.x - work->made->cells.x);
}

static int squared_distance(column_pos a, column_pos b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static void mark_near(planting *work, column_pos centre, int radius, uint8_t what)
{
    column_box box = box_intersection(work->area, box_grown((column_box){centre, centre}, radius));
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++)
            work->near[cell_of(work, at)] |= squared_distance(at, centre) <= radius * radius ? what : 0;
    }
}

static float canopy_at(const planting *work, column_pos at)
{
    const band_set *tile = work->land->tile;
    return tile->count > LAYER_CANOPY ? band_of(tile, LAYER_CANOPY)[cell_of(work, at)] : NAN;
}

/* Columns between this one and the nearest edge of a tile, along one axis. */
static int to_edge(int32_t at)
{
    int within = at - floor_div(at, TILE_SIZE) * TILE_SIZE;
    return MIN(within, TILE_SIZE - 1 - within);
}

static bool is_open_ground(const planting *work, column_pos at, column_use most)
{
    size_t i = cell_of(work, at);
    const plan_column *column = &work->made->columns[i];
    bool is_paved = column->cover == COVER_ROAD || column->use == USE_PAVEMENT;
    return (column->use == USE_FREE || column->use == most) && (!is_paved || most == USE_PAVEMENT) &&
           !column->bridge && column->cover != COVER_BUILDING && !landcover_is_water(column->cover) &&
           column->water_y <= column->ground_y && !blockers_hold(&work->made->roofed, i);
}

/* The nearest free column; failing that, a pit in a pavement. */
static bool find_foot(const planting *work, const tree_wish *wish, int reach, column_pos *out)
{
    *out = wish->at;
    if (is_open_ground(work, wish->at, USE_FREE))
        return true;
    int least = INT_MAX, pavement_cost = wish->source == FROM_MAP ? 2 : 8;
    column_box box = box_grown((column_box){wish->at, wish->at}, reach);
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            int cost = squared_distance(at, wish->at);
            bool is_free = is_open_ground(work, at, USE_FREE);
            if (cost > reach * reach ||
                (wish->source == FROM_CANOPY && !(canopy_at(work, at) >= LOWEST_CANOPY_M)) ||
                (!is_free && (wish->source <= FROM_PLANTING || !is_open_ground(work, at, USE_PAVEMENT))))
                continue;
            cost += is_free ? 0 : pavement_cost;
            *out = cost < least ? at : *out;
            least = MIN(least, cost);
        }
    }
    return least < INT_MAX;
}

static bool is_wood(landcover cover)
{
    return cover >= COVER_MANGROVE && cover <= COVER_CONIFER;
}

static tree_kind species_at(const planting *work, const tree_wish *wish, uint64_t seed)
{
    size_t i = cell_of(work, wish->at);
    const plan_column *column = &work->made->columns[i];
    site here = site_at(work->land, i);
    bool is_in_town = cover_is_town(column->cover);
    /* What is tall and slender in a town is a forest tree. */
    is_in_town &= wish->height_m < 22 || wish->crown_m > 0.55F * wish->height_m;
    habitat place = {&work->land->region, here.elevation_m, here.patches,
                     is_in_town || wish->source == FROM_MAP || wish->source == FROM_PLANTING,
                     column->biome == BIOME_SAVANNA};
    return species_choose(wish->kind, &place, seed);
}

static bool has_room_for_thick_trunk(const planting *work, column_pos foot)
{
    for (int n = 1; n < 4; n++) {
        column_pos at = {foot.x + n % 2, foot.z + n / 2};
        if (!is_open_ground(work, at, USE_FREE) ||
            abs(plan_at(work->made, at)->ground_y - plan_at(work->made, foot)->ground_y) > 1)
            return false;
    }
    return true;
}

/* What the wish leaves open follows from its species. */
static void size_tree(tree *one, const planting *work, const tree_wish *wish)
{
    const species *kind = &species_of[one->kind];
    float block_m = work->land->block_m, dice = hash_fraction(hash_mix(one->seed, 3));
    float usual_m = (wish->usual_m > 0 ? wish->usual_m : kind->height_m) * (0.8F + 0.4F * dice);
    /* Old trees spread more than they rise. */
    float for_crown_m = (2 + 0.8F * wish->crown_m / MAX(kind->width_share, 0.6F)) * (0.9F + 0.2F * dice);
    float height_m = wish->height_m > 0 ? wish->height_m : wish->crown_m > 0 ? for_crown_m : usual_m;
    float crown_m = wish->crown_m > 0 ? wish->crown_m
                                      : kind->width_share * (height_m > 14 ? 7 + height_m / 2 : height_m) *
                                            (0.85F + 0.3F * hash_fraction(hash_mix(one->seed, 4)));
    int rise = plan_at(work->made, one->middle)->ground_y + 1 - one->foot.y;
    one->height = CLAMP((int)MIN(height_m / block_m + 0.5F, TALLEST_TREE) + rise, 0, TALLEST_TREE);
    float radius = CLAMP(crown_m / 2 / block_m + 0.3F, one->height >= 3 ? 1.5F : 0.9F, WIDEST_CROWN + 0.5F);
    if (to_edge(wish->at.x) >= SHARED)
        radius = MIN(radius, (float)to_edge(one->middle.x) + 0.9F);
    if (to_edge(wish->at.z) >= SHARED)
        radius = MIN(radius, (float)to_edge(one->middle.z) + 0.9F);
    one->radius = radius;
}

static void place_tree(planting *work, const tree_wish *wish)
{
    if (!box_contains(box_grown(work->own, SHARED), wish->at))
        return;
    bool is_found = wish->source == FROM_CANOPY || wish->source == FROM_IMAGERY;
    bool is_shared = to_edge(wish->at.x) < SHARED || to_edge(wish->at.z) < SHARED;
    int reach = is_found && !is_shared
                    ? (int)CLAMP(wish->crown_m / 2 / work->land->block_m, NUDGE, FARTHEST_MOVE)
                    : NUDGE;
    column_pos foot;
    if (!find_foot(work, wish, reach, &foot))
        return;
    uint64_t seed = hash_xz(SEED_TREES, wish->at.x, wish->at.z);
    tree one = {.foot = {foot.x, plan_at(work->made, foot)->ground_y + 1, foot.z},
                .middle = is_found ? wish->at : foot,
                .kind = species_at(work, wish, seed),
                .source = wish->source,
                .seed = (uint32_t)seed,
                .is_measured = wish->source == FROM_CANOPY &&
                               work->seen->seen_in[cell_of(work, wish->at)] == FROM_CANOPY};
    size_tree(&one, work, wish);
    one.is_thick = one.height >= 22 && one.radius >= 5 && squared_distance(foot, wish->at) == 0 &&
                   has_room_for_thick_trunk(work, foot);
    if (one.height > 0 && boxes_overlap(tree_box(&one), work->own))
        g_array_append_val(work->made->trees, one);
}

static const crown *crown_near(const planting *work, column_pos at)
{
    const crown *nearest = NULL;
    for (guint n = 0; n < work->seen->found->len; n++) {
        const crown *next = &g_array_index(work->seen->found, crown, n);
        int distance = squared_distance(next->at, at);
        if (distance <= SAME_TREE * SAME_TREE && (!nearest || distance < squared_distance(nearest->at, at)))
            nearest = next;
    }
    return nearest;
}

/* The rasters give the sizes that the tags do not. */
static void place_mapped(planting *work, tree_wish wish)
{
    if (!box_contains(box_grown(work->area, SAME_TREE), wish.at))
        return;
    if (!tree_is_shrub(wish.kind)) {
        mark_near(work, wish.at, SAME_TREE, BY_MAPPED | BY_TREE | IN_SIGHT_OF_TREE);
        const crown *same = crown_near(work, wish.at);
        float measured_m = same && same->height_m > 0          ? same->height_m
                           : box_contains(work->area, wish.at) ? canopy_at(work, wish.at)
                                                               : 0;
        wish.crown_m = wish.crown_m == 0 && wish.height_m == 0 && same ? 2 * same->radius_m : wish.crown_m;
        wish.height_m = wish.height_m == 0 && measured_m >= LOWEST_CANOPY_M ? measured_m : wish.height_m;
    }
    place_tree(work, &wish);
}

/* What land cover suggests for something that is known to be a tree. */
static tree_kind kind_of_cover(const planting *work, column_pos at)
{
    tree_kind kind = ground_styles[plan_at(work->made, at)->cover].trees;
    return kind == TREE_SHRUB ? TREE_MIXED : kind;
}

/* Where the canopy stays level far from a top, there must be another tree. */
static void mark_under_crown(planting *work, const crown *found)
{
    int radius = (int)MIN(found->radius_m / work->land->block_m, WIDEST_CROWN - 1);
    column_box box = box_intersection(work->area, box_grown((column_box){found->at, found->at}, radius));
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            int distance = squared_distance(at, found->at);
            bool is_level =
                distance > MAX(radius * radius / 4, 8) && canopy_at(work, at) > 0.92F * found->height_m;
            work->near[cell_of(work, at)] |= distance <= radius * radius && !is_level ? BY_TREE : 0;
        }
    }
}

static void place_found(planting *work, const crown *found)
{
    bool is_pictured = found->source == FROM_IMAGERY;
    if (is_pictured) {
        mark_near(work, found->at, GAP_IN_A_WOOD, BY_TREE);
        mark_near(work, found->at, GAP_IN_THE_OPEN, IN_SIGHT_OF_TREE);
    } else {
        mark_under_crown(work, found);
    }
    if (!box_contains(box_grown(work->own, SHARED), found->at) ||
        work->near[cell_of(work, found->at)] & BY_MAPPED)
        return;
    tree_wish wish = {found->at, kind_of_cover(work, found->at), found->height_m, 2 * found->room_m,
                      .source = found->source};
    if (is_pictured && canopy_at(work, found->at) >= LOWEST_CANOPY_M)
        wish.height_m = canopy_at(work, found->at);
    place_tree(work, &wish);
}

static void place_planted(planting *work, tree_wish wish)
{
    if (!box_contains(work->area, wish.at))
        return;
    size_t i = cell_of(work, wish.at);
    if (!tree_is_shrub(wish.kind) && (work->near[i] & BY_MAPPED || work->seen->seen_in[i] != FROM_COVER))
        return;
    wish.source = FROM_PLANTING;
    mark_near(work, wish.at, NUDGE, BY_TREE);
    place_tree(work, &wish);
}

static bool is_near_building(const planting *work, size_t i)
{
    for (ptrdiff_t row = -NUDGE; row <= NUDGE; row++) {
        for (size_t n = i + row * TILE_SIDE - NUDGE; n <= i + row * TILE_SIDE + NUDGE; n++) {
            if (blockers_hold(&work->made->roofed, n) || work->made->columns[n].use == USE_BUILDING)
                return true;
        }
    }
    return false;
}

/* Fine imagery has shown the single trees. What is left to chance is thick wood in which no crown stood out.
 */
static float chance_in_picture(const planting *work, size_t i, const site *here)
{
    const plan_column *column = &work->made->columns[i];
    float chance = tree_chance(work->land, here, column);
    if (is_wood(column->cover) || column->cover == COVER_ORCHARD || column->cover == COVER_SHRUB)
        return chance * smooth_step(0.5F + here->greenness);
    for (int n = 0; n < 4 && chance > THICK_WOOD; n++) {
        size_t corner = i + (ptrdiff_t)(n / 2 ? NUDGE : -NUDGE) * TILE_SIDE + (n % 2 ? NUDGE : -NUDGE);
        site there = site_at(work->land, corner);
        there.cover = here->cover;
        if ((there.red + 2 * there.green + there.blue) / 4 > THICK_WOOD_LIGHTNESS ||
            there.greenness < THICK_WOOD_GREENNESS)
            return 0;
        chance = MIN(chance, tree_chance(work->land, &there, column));
    }
    return chance > THICK_WOOD && !(work->near[i] & IN_SIGHT_OF_TREE) ? chance : 0;
}

static void try_chance(planting *work, column_pos at, uint64_t seed)
{
    size_t i = cell_of(work, at);
    const plan_column *column = &work->made->columns[i];
    if (work->near[i] & BY_TREE || !is_open_ground(work, at, USE_FREE))
        return;
    const terrain *land = work->land;
    site here = site_at(land, i);
    here.cover = column->cover;
    here.has_colour = here.has_colour && column->tree_percent == TREES_AS_SEEN;
    bool is_pictured = work->seen->seen_in[i] == FROM_IMAGERY;
    tree_wish wish = {at, kind_of_cover(work, at), canopy_at(work, at), .source = FROM_CANOPY};
    if (site_is_cliff(&here) || wish.height_m < LOWEST_CANOPY_M ||
        (is_pictured && work->near[i] & IN_SIGHT_OF_TREE && !is_wood(here.cover)))
        return;
    if (isnan(wish.height_m)) {
        float chance = is_pictured ? chance_in_picture(work, i, &here) : tree_chance(land, &here, column);
        if (hash_fraction(hash_mix(seed, 2)) >= chance)
            return;
        wish = (tree_wish){at, ground_styles[here.cover].trees, .source = FROM_COVER};
        wish.kind = species_at(work, &wish, hash_mix(seed, 1));
        float vigour = here.has_colour ? 0.5F + 0.5F * smooth_step(0.4F + 0.5F * here.greenness) : 1;
        if (land->inputs->settings->alpine && !tree_is_shrub(wish.kind))
            vigour *= mix(is_wood(here.cover) ? 0.6F : 0.25F, 1,
                          smooth_step((land->region.tree_line_m - here.elevation_m) / 400));
        /* Trunks keep their distance in blocks whatever the scale, so a taller tree would be a pole. */
        wish.height_m = species_of[wish.kind].height_m * vigour *
                        (0.7F + 0.6F * hash_fraction(hash_mix(seed, 3))) *
                        fminf(land->block_m * MOST_ENLARGED, 1);
        /* In a wood, neighbours keep each other slim. */
        if (chance > 0.4F)
            wish.crown_m = MIN(species_of[wish.kind].width_share * wish.height_m, 8 * land->block_m);
    } else {
        wish.crown_m = MIN(0.8F * wish.height_m, 10);
    }
    if (!is_near_building(work, i))
        place_tree(work, &wish);
}

static void place_by_chance(planting *work)
{
    column_box area = box_grown(work->own, SHARED);
    grid cells = grid_over(area, CELL_BLOCKS);
    for (int32_t z = cells.z; z < cells.z + cells.size.height; z++) {
        for (int32_t x = cells.x; x < cells.x + cells.size.width; x++) {
            uint64_t seed = hash_xz(SEED_TREES, x, z);
            /* Never in a cell's last row or column, so that no two trunks touch. */
            column_pos at = {x * CELL_BLOCKS + (int32_t)((seed >> 32 & 0xffff) % (CELL_BLOCKS - 1)),
                             z * CELL_BLOCKS + (int32_t)((seed >> 48) % (CELL_BLOCKS - 1))};
            if (box_contains(area, at))
                try_chance(work, at, seed);
        }
    }
}

/* Last, so that no tree's place depends on another's. */
static void prepare_ground(planting *work)
{
    plan *made = work->made;
    for (guint n = 0; n < made->trees->len; n++) {
        const tree *one = &g_array_index(made->trees, tree, n);
        for (int part = 0; part < (one->is_thick ? 4 : 1); part++) {
            size_t i = cell_of(work, (column_pos){one->foot.x + part % 2, one->foot.z + part / 2});
            plan_column *column = &made->columns[i];
            blockers_mark(&made->blocked, i, true);
            column->cap = BLOCK_AIR;
            bool is_built =
                column->use == USE_PAVEMENT || column->cover == COVER_URBAN || column->cover == COVER_ROAD;
            if ((is_built && column->top != BLOCK_GRASS_BLOCK) || column->top == BLOCK_FARMLAND)
                column->top = BLOCK_COARSE_DIRT;
        }
    }
    for (size_t i = 0; work->seen->found->len > 0 && i < G_N_ELEMENTS(made->columns); i++) {
        if (work->seen->seen_in[i] != FROM_CANOPY)
            continue;
        float height_m = band_of(work->land->tile, LAYER_CANOPY)[i];
        made->canopy[i] = height_m >= 1 ? (uint8_t)MIN(height_m / work->land->block_m + 1.5F, UINT8_MAX) : 0;
    }
}

void plan_choose_trees(plan *made, const terrain *land, const crowns *seen)
{
    g_autofree uint8_t *near = g_malloc0(G_N_ELEMENTS(made->columns));
    column_box area = grid_area(made->cells);
    planting work = {made, land, seen, box_grown(area, -TILE_APRON), area, near};
    const tree_wish *wishes = (const void *)made->wishes->data;
    for (guint n = 0; n < made->wishes->len; n++) {
        if (wishes[n].source == FROM_MAP)
            place_mapped(&work, wishes[n]);
    }
    for (guint n = 0; n < seen->found->len; n++)
        place_found(&work, &g_array_index(seen->found, crown, n));
    for (guint n = 0; n < made->wishes->len; n++) {
        if (wishes[n].source != FROM_MAP)
            place_planted(&work, wishes[n]);
    }
    place_by_chance(&work);
    prepare_ground(&work);
}

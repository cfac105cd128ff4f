/* What grows low, on each column of the tile that the blocker mask leaves free. */
#include "core/hash.h"
#include "gen/nature/plants.h"
#include "gen/terrain/site.h"

#define HIGHEST_CACTUS_M 1700

enum { SEED_PLANTS = 51, SEED_DRIFTS, DRIFT_CELL = 12, DRIFT_REACH = 6, DRIFT_FLOWERS = 6, LONGEST_LOG = 5 };

typedef enum { FLOOR_OTHER, FLOOR_LAWN, FLOOR_FOREST, FLOOR_DESERT, FLOOR_STONY } floor_kind;

typedef struct {
    plan *made;
    const terrain *land;
    const terrain_settings *chosen;
    column_box own;
    uint8_t *is_shaded; /* within the box of a tree */
} sowing;

/* Chances that add up to less than 1. */
typedef struct {
    plant which;
    float chance;
} option;

static plant pick(const option *options, size_t count, float dice)
{
    for (size_t n = 0; n < count; n++) {
        dice -= options[n].chance;
        if (dice < 0)
            return options[n].which;
    }
    return PLANT_NONE;
}

#define PICK(dice, ...) \
    pick((const option[]){__VA_ARGS__}, G_N_ELEMENTS(((const option[]){__VA_ARGS__})), dice)

static bool is_soil(block_state top)
{
    return top == BLOCK_GRASS_BLOCK || top == BLOCK_COARSE_DIRT || top == BLOCK_PODZOL || top == BLOCK_DIRT ||
           top == BLOCK_MUD;
}

/* From 0 to 1. */
static float wildness_at(const sowing *work, size_t i)
{
    const plan_column *column = &work->made->columns[i];
    if (column->wildness > 0)
        return (float)column->wildness / UINT8_MAX;
    if (cover_is_town(column->cover) || cover_is_town((landcover)band_of(work->land->tile, LAYER_COVER)[i]))
        return 0.15F;
    return column->cover == COVER_WETLAND ? 0.9F : column->cover == COVER_TUNDRA ? 0.2F : 0.45F;
}

static floor_kind floor_at(const sowing *work, size_t i)
{
    const plan_column *column = &work->made->columns[i];
    landcover cover = column->cover;
    bool is_grass = column->top == BLOCK_GRASS_BLOCK;
    bool is_forest = cover >= COVER_FOREST && cover <= COVER_CONIFER;
    bool is_dry = column->biome == BIOME_SAVANNA || cover == COVER_SAND;
    if (work->land->region.zone == ZONE_ARID ? !is_grass && (is_dry || is_forest || cover == COVER_UNKNOWN)
                                             : !is_grass && cover == COVER_SHRUB)
        return FLOOR_DESERT;
    if (!is_soil(column->top))
        return cover == COVER_TUNDRA || cover == COVER_ROCK ? FLOOR_STONY : FLOOR_OTHER;
    bool is_wild_shade =
        cover == COVER_UNKNOWN && work->is_shaded[i] && isnan(work->land->colours[CHANNEL_RED][i]);
    if ((is_forest || is_wild_shade) && column->wildness == 0 && !is_dry)
        return FLOOR_FOREST;
    return is_grass || cover == COVER_WETLAND ? FLOOR_LAWN : FLOOR_OTHER;
}

static plant lawn_plant(const sowing *work, size_t i, float dice)
{
    float wild = wildness_at(work, i), lush = 1 + 0.7F * work->land->grain[i];
    float tall = wild > 0.3F ? 0.4F * wild * wild * smooth_step(wild - 0.4F + work->land->patches[i]) : 0;
    return PICK(dice, {PLANT_GRASS, (0.1F + 0.36F * wild) * lush}, {PLANT_TALL_GRASS, tall * lush},
                {PLANT_FERN, 0.04F * wild * wild});
}

static plant forest_plant(const sowing *work, size_t i, float dice)
{
    plan_column *column = &work->made->columns[i];
    float grain = work->land->grain[i], damp = smooth_step(0.5F + work->land->patches[i]);
    if (column->top == BLOCK_GRASS_BLOCK && work->is_shaded[i] && grain + 0.6F * dice > 0.45F)
        column->top = BLOCK_PODZOL;
    /* A mushroom stands in daylight only on podzol. */
    return PICK(dice, {PLANT_FERN, 0.04F + 0.16F * damp}, {PLANT_LARGE_FERN, 0.04F * damp},
                {PLANT_GRASS, 0.12F - 0.07F * damp}, {PLANT_BUSH, grain < -0.5F ? 0.2F : 0.008F},
                {PLANT_MOSS, grain > 0.5F ? 0.15F * damp : 0}, {PLANT_MOSSY_STONE, 0.003F},
                {PLANT_MUSHROOM, column->top == BLOCK_PODZOL ? 0.008F : 0});
}

/* It breaks if anything solid is beside it. Neighbours that are sown later leave it alone. */
static bool has_room_for_cactus(const sowing *work, size_t i)
{
    static const ptrdiff_t sides[] = {-1, 1, -TILE_SIDE, TILE_SIDE};
    const plan *made = work->made;
    for (size_t n = 0; n < G_N_ELEMENTS(sides); n++) {
        size_t beside = i + sides[n];
        if (blockers_hold(&made->blocked, beside) || work->is_shaded[beside] ||
            made->plants[beside] != PLANT_NONE || made->columns[beside].ground_y > made->columns[i].ground_y)
            return false;
    }
    return work->land->region.has_cacti && work->land->region.zone == ZONE_ARID &&
           band_of(work->land->tile, LAYER_ELEVATION)[i] < HIGHEST_CACTUS_M &&
           box_contains(box_grown(work->own, -1), grid_column(made->cells, i));
}

static plant desert_plant(const sowing *work, size_t i, float dice)
{
    plan_column *column = &work->made->columns[i];
    float share = column->cover == COVER_SAND ? 0.05F : column->cover == COVER_BARE ? 0.2F : 1;
    share *= 1 + 0.6F * work->land->patches[i];
    if (dice >= 0.11F * share)
        return PLANT_NONE;
    site here = site_at(work->land, i);
    plant which = PICK(dice / share, {PLANT_DEAD_BUSH, 0.03F}, {PLANT_SAGE, 0.02F}, {PLANT_GRASS, 0.05F},
                       {PLANT_CACTUS, 0.006F}, {PLANT_TALL_CACTUS, here.elevation_m < 1100 ? 0.002F : 0});
    bool is_cactus = which == PLANT_CACTUS || which == PLANT_TALL_CACTUS;
    if (site_is_cliff(&here) || (is_cactus && !has_room_for_cactus(work, i)) ||
        (column->top == BLOCK_SAND && (which == PLANT_GRASS || which == PLANT_SAGE)))
        return PLANT_NONE;
    /* Each gets a footing that the game accepts, near the ground's colour. */
    if (is_cactus && column->top != BLOCK_SAND)
        column->top = here.has_colour && here.red > 1.3F * here.blue ? BLOCK_RED_SAND : BLOCK_SAND;
    else if ((which == PLANT_GRASS || which == PLANT_DEAD_BUSH) && column->top != BLOCK_SAND &&
             !is_soil(column->top) && (which == PLANT_GRASS || column->top != BLOCK_TERRACOTTA))
        column->top = BLOCK_COARSE_DIRT;
    if (is_cactus) {
        blockers_mark(&work->made->blocked, i + 1, true);
        blockers_mark(&work->made->blocked, i + TILE_SIDE, true);
    }
    return which;
}

static void lay_fallen_trunk(const sowing *work, size_t first, uint64_t dice)
{
    plan *made = work->made;
    size_t step = dice & 1 ? 1 : TILE_SIDE, length = 0, wanted = 3 + (dice >> 1) % (LONGEST_LOG - 2);
    for (size_t i = first; length < wanted; i += step, length++) {
        if (blockers_hold(&made->blocked, i) || made->columns[i].ground_y != made->columns[first].ground_y ||
            floor_at(work, i) != FLOOR_FOREST || !box_contains(work->own, grid_column(made->cells, i)))
            return;
    }
    for (size_t i = first; i < first + length * step; i += step) {
        made->plants[i] = step == 1 ? PLANT_LOG_ALONG_X : PLANT_LOG_ALONG_Z;
        made->columns[i].top = BLOCK_PODZOL;
    }
}

static void sow_column(const sowing *work, size_t i, column_pos at)
{
    floor_kind kind = floor_at(work, i);
    if (kind == FLOOR_OTHER)
        return;
    uint64_t seed = hash_xz(SEED_PLANTS, at.x, at.z);
    float dice = hash_fraction(seed);
    uint8_t *out = &work->made->plants[i];
    if (kind == FLOOR_LAWN && work->chosen->grass) {
        *out = lawn_plant(work, i, dice);
    } else if (kind == FLOOR_FOREST && work->chosen->undergrowth) {
        *out = forest_plant(work, i, dice);
        if (dice > 0.996F)
            lay_fallen_trunk(work, i, seed);
    } else if (kind == FLOOR_DESERT && work->chosen->desert_plants) {
        *out = desert_plant(work, i, dice);
    } else if (kind == FLOOR_STONY && work->chosen->alpine &&
               work->made->columns[i].top == BLOCK_COBBLESTONE) {
        *out = dice < 0.12F ? PLANT_STONE : PLANT_NONE;
    }
}

static plant flower_for(const sowing *work, size_t i, floor_kind kind, uint64_t dice)
{
    static const plant garden[DRIFT_FLOWERS] = {PLANT_DAISY,     PLANT_BLUET,      PLANT_DANDELION,
                                                PLANT_RED_TULIP, PLANT_PINK_TULIP, PLANT_ORANGE_TULIP},
                       meadow[DRIFT_FLOWERS] = {PLANT_DAISY, PLANT_BLUET,      PLANT_DANDELION,
                                                PLANT_POPPY, PLANT_CORNFLOWER, PLANT_ALLIUM},
                       mountain[DRIFT_FLOWERS] = {PLANT_DAISY,      PLANT_BLUET,      PLANT_DANDELION,
                                                  PLANT_CORNFLOWER, PLANT_CORNFLOWER, PLANT_ALLIUM};
    landcover cover = work->made->columns[i].cover;
    if (kind == FLOOR_FOREST)
        return dice % DRIFT_FLOWERS == 0 && work->chosen->undergrowth ? PLANT_LILY : PLANT_NONE;
    if (cover == COVER_WETLAND)
        return PLANT_ORCHID;
    return (cover == COVER_TUNDRA ? mountain
            : wildness_at(work, i) < 0.3F && work->land->region.zone != ZONE_ARID
                ? garden
                : meadow)[dice % DRIFT_FLOWERS];
}

/* An oval of one flower, which thins out towards its rim. */
static void sow_drift(const sowing *work, column_pos centre, uint64_t seed)
{
    plan *made = work->made;
    float length = 2.5F + (DRIFT_REACH - 2.5F) * hash_fraction(hash_mix(seed, 1)),
          width = 1.2F + 0.3F * length;
    float east = 2 * hash_fraction(hash_mix(seed, 2)) - 1, south = sqrtf(1 - east * east);
    column_box box = box_intersection(work->own, box_grown((column_box){centre, centre}, (int)length));
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            float dx = (float)(at.x - centre.x), dz = (float)(at.z - centre.z);
            float along = (dx * east + dz * south) / length, across = (dz * east - dx * south) / width;
            float chance = 0.65F * (1 - along * along - across * across);
            size_t i = (size_t)(at.z - made->cells.z) * TILE_SIDE + (at.x - made->cells.x);
            if (chance <= 0 || blockers_hold(&made->blocked, i) || made->plants[i] > PLANT_FERN ||
                made->columns[i].wildness == SHORN || !is_soil(made->columns[i].top))
                continue;
            floor_kind kind = floor_at(work, i);
            chance *= made->columns[i].biome == BIOME_SAVANNA ? 0.25F : 1;
            if ((kind == FLOOR_LAWN || kind == FLOOR_FOREST) &&
                hash_fraction(hash_xz(seed, at.x, at.z)) < chance) {
                plant flower = flower_for(work, i, kind, seed >> 16 & 0xff);
                made->plants[i] = flower != PLANT_NONE ? flower : made->plants[i];
            }
        }
    }
}

static void sow_drifts(const sowing *work)
{
    grid cells = grid_over(box_grown(work->own, DRIFT_REACH), DRIFT_CELL);
    for (int32_t z = cells.z; z < cells.z + cells.size.height; z++) {
        for (int32_t x = cells.x; x < cells.x + cells.size.width; x++) {
            uint64_t seed = hash_xz(SEED_DRIFTS, x, z);
            if (hash_fraction(seed) < 0.45F)
                sow_drift(work,
                          (column_pos){x * DRIFT_CELL + (int32_t)((seed & 0xff) % DRIFT_CELL),
                                       z * DRIFT_CELL + (int32_t)((seed >> 8 & 0xff) % DRIFT_CELL)},
                          seed);
        }
    }
}

void plan_mark_blockers(plan *made)
{
    for (size_t i = 0; i < G_N_ELEMENTS(made->columns); i++) {
        const plan_column *column = &made->columns[i];
        blockers_mark(&made->blocked, i,
                      column->use != USE_FREE || column->cap != BLOCK_AIR ||
                          column->water_y > column->ground_y || column->bridge ||
                          column->cover == COVER_ROAD || column->cover == COVER_BUILDING);
    }
    for (size_t n = 0; n < BLOCKER_WORDS; n++)
        made->blocked.words[n] |= made->roofed.words[n];
}

void plan_sow_plants(plan *made, const terrain *land)
{
    const terrain_settings *chosen = land->inputs->settings;
    if (!chosen->grass && !chosen->undergrowth && !chosen->desert_plants && !chosen->alpine)
        return;
    g_autofree uint8_t *is_shaded = g_malloc0(G_N_ELEMENTS(made->columns));
    column_box area = grid_area(made->cells);
    sowing work = {made, land, chosen, box_grown(area, -TILE_APRON), is_shaded};
    for (guint n = 0; n < made->trees->len; n++) {
        column_box box = box_intersection(tree_box(&g_array_index(made->trees, tree, n)), area);
        for (int32_t z = box.min.z; z <= box.max.z; z++)
            memset(is_shaded + grid_index(made->cells, (column_pos){box.min.x, z}), true,
                   (size_t)box_width(box));
    }
    for (column_pos at = work.own.min; at.z <= work.own.max.z; at.z++) {
        size_t i = (size_t)(at.z - area.min.z) * TILE_SIDE + TILE_APRON;
        for (at.x = work.own.min.x; at.x <= work.own.max.x; at.x++, i++) {
            if (!blockers_hold(&made->blocked, i) && made->plants[i] == PLANT_NONE)
                sow_column(&work, i, at);
        }
    }
    if (chosen->grass)
        sow_drifts(&work);
}

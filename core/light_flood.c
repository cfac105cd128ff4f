#include "core/light_flood.h"

#include "core/scratch.h"

enum {
    WINDOW = 3 * CHUNK_SIZE,
    MOST_SECTIONS = 256, /* of the tallest world, and the sky above it */
    HALF_ROW = CHUNK_SIZE / 2,
    /* The spare row lets walls move north, and the half aligns the strips in which light spreads. */
    CORNER = WINDOW + HALF_ROW,
    CENTRE = CORNER + CHUNK_SIZE * WINDOW + CHUNK_SIZE,
};

/* The masks of nine sections side by side, from CORNER on. */
typedef uint16_t window[(WINDOW + 2) * WINDOW];

static _Alignas(sizeof(row_vector)) const window nothing = {0};

typedef enum { WALL_EAST, WALL_SOUTH, WALL_TOP, WALL_KINDS } wall_kind;

typedef struct {
    window passable, walls[WALL_KINDS], reached[2];
    section_levels levels; /* in Gray's code until the flood ends */
} workspace;

/* One section's height of the neighbourhood. */
typedef struct {
    workspace *room;                   /* NULL until it is needed */
    const uint16_t *walls[WALL_KINDS]; /* sealed from either side; NULL until they are gathered */
    uint16_t *lit;                     /* all that has the current level or more; NULL: nothing */
    uint16_t grown;                    /* bit y: the current level added something there */
    uint16_t unlit;                    /* bit y: the centre chunk has something there to be lit */
    bool is_settled;                   /* no block in any of the chunks can gain light */
    bool has_lamps;
} storey;

struct flood {
    const light_survey *const *around;
    int section_count;
    int low, high; /* the storeys with any light */
    storey *storeys;
    storey with_ends[MOST_SECTIONS + 2];
    workspace *rooms[MOST_SECTIONS];
    int rooms_used;
};

static void flood_free(void *value)
{
    flood *wave = value;
    for (int i = 0; i < MOST_SECTIONS; i++)
        g_aligned_free(wave->rooms[i]);
    g_free(wave);
}

flood *flood_begin(const light_survey *const around[NEIGHBOURHOOD])
{
    static GPrivate per_thread = G_PRIVATE_INIT(flood_free);
    flood *wave = thread_scratch(&per_thread, sizeof *wave);
    wave->around = around;
    wave->section_count = around[NEIGHBOURHOOD_CENTRE]->section_count;
    g_assert(wave->section_count < MOST_SECTIONS);
    wave->storeys = wave->with_ends + 1;
    memset(wave->with_ends, 0, (wave->section_count + 3) * sizeof(storey));
    wave->rooms_used = 0;
    return wave;
}

static workspace *room_of(flood *wave, storey *floor)
{
    if (!floor->room) {
        workspace **kept = &wave->rooms[wave->rooms_used++];
        *kept = *kept ? *kept : g_aligned_alloc0(1, sizeof **kept, sizeof(row_vector));
        floor->room = *kept;
    }
    return floor->room;
}

static int corner_of(int neighbour)
{
    return CORNER + neighbour / 3 * CHUNK_SIZE * WINDOW + neighbour % 3 * CHUNK_SIZE;
}

static bool any_has(const flood *wave, int index, mask_kind kind)
{
    int numbers = EMPTY_MASK;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        numbers |= wave->around[i]->sections[index].masks[kind];
    return numbers != EMPTY_MASK;
}

ALWAYS_INLINE void gather(const flood *wave, int index, mask_kind kind, uint16_t *out)
{
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        const uint16_t *mask = survey_mask(wave->around[i], index, kind)->columns;
        for (int z = 0, at = corner_of(i); z < CHUNK_SIZE; z++, at += WINDOW)
            ROW(out, at) = ROW(mask, z * CHUNK_SIZE);
    }
}

/* Adds the seals of one face, moved up or down by some blocks. */
ALWAYS_INLINE void add_seals(const flood *wave, int index, face side, int up, int down, uint16_t *out)
{
    for (int i = 0; i < NEIGHBOURHOOD; i++) {
        if (wave->around[i]->sections[index].masks[MASK_SEALED + side] == EMPTY_MASK)
            continue;
        const uint16_t *mask = survey_mask(wave->around[i], index, MASK_SEALED + side)->columns;
        for (int z = 0, at = corner_of(i); z < CHUNK_SIZE; z++, at += WINDOW)
            ROW(out, at) |= ROW(mask, z * CHUNK_SIZE) << up >> down;
    }
}

/* A wall is kept at the block to its west, to its north, or under it. */
WIDE_LOOPS static void gather_walls(flood *wave, int index)
{
    static const face own[] = {FACE_EAST, FACE_SOUTH, FACE_UP};
    static const int offsets[] = {1, WINDOW, 0};
    storey *floor = &wave->storeys[index];
    for (int kind = 0; kind < WALL_KINDS; kind++) {
        face facing = face_opposite(own[kind]);
        bool is_top = kind == WALL_TOP;
        floor->walls[kind] = nothing;
        if (!any_has(wave, index, MASK_SEALED + own[kind]) && !any_has(wave, index, MASK_SEALED + facing) &&
            !(is_top && any_has(wave, index + 1, MASK_SEALED + facing)))
            continue;
        uint16_t *wall = room_of(wave, floor)->walls[kind];
        gather(wave, index, MASK_SEALED + own[kind], wall);
        add_seals(wave, index, facing, 0, is_top, wall - offsets[kind]);
        if (is_top)
            add_seals(wave, index + 1, facing, CHUNK_SIZE - 1, 0, wall);
        floor->walls[kind] = wall;
    }
    gather(wave, index, MASK_PASSABLE, room_of(wave, floor)->passable);
}

static const uint16_t *const *walls_of(flood *wave, int index)
{
    if (!wave->storeys[index].walls[0])
        gather_walls(wave, index);
    return wave->storeys[index].walls;
}

static const uint16_t *lit_in(const storey *floor)
{
    return floor->lit ? floor->lit : nothing;
}

static uint16_t *spare_window(const storey *floor)
{
    return floor->room->reached[floor->lit == floor->room->reached[0]];
}

typedef struct {
    const uint16_t *lit, *below, *above, *passable;
    const uint16_t *east, *south, *top, *bottom;
    uint16_t *next;
} step;

/* Goes south through sixteen columns from `x` on, which reach `beyond` the centre chunk at both ends. */
ALWAYS_INLINE void step_strip(step from, int x, int beyond, bool has_walls, row_vector *grown)
{
    ptrdiff_t at = CENTRE - beyond * WINDOW + x, end = CENTRE + (CHUNK_SIZE + beyond) * WINDOW + x;
    row_vector north = ROW(from.lit, at - WINDOW) & ~ROW(from.south, at - WINDOW), own = ROW(from.lit, at);
    for (; at < end; at += WINDOW) {
        row_vector west = ROW(from.lit, at - 1), east = ROW(from.lit, at + 1),
                   next = ROW(from.lit, at + WINDOW);
        row_vector south = next, southward = own, rising = own, below = ROW(from.below, at);
        row_vector falling = own >> 1 | ROW(from.above, at) << (CHUNK_SIZE - 1);
        if (has_walls) {
            row_vector south_open = ~ROW(from.south, at), top_open = ~ROW(from.top, at);
            west &= ~ROW(from.east, at - 1);
            east &= ~ROW(from.east, at);
            south &= south_open;
            southward &= south_open;
            rising &= top_open;
            falling &= top_open;
            below &= ~ROW(from.bottom, at);
        }
        row_vector reached = west | east | north | south | rising << 1 | below >> (CHUNK_SIZE - 1) | falling;
        reached &= ROW(from.passable, at);
        ROW(from.next, at) = own | reached;
        *grown |= reached & ~own;
        north = southward;
        own = next;
    }
}

/* Only blocks within `reach` of the centre chunk can still light it. What the windows hold farther out is
 * left over from other floods, and moves in no faster than the reach shrinks. */
ALWAYS_INLINE uint16_t step_window(step from, int reach, bool has_walls)
{
    row_vector grown = {0};
    step_strip(from, -HALF_ROW, reach, has_walls, &grown);
    step_strip(from, HALF_ROW, reach, has_walls, &grown);
    /* This one holds the east end of each row and the west end of the next. */
    if (reach > HALF_ROW)
        step_strip(from, CHUNK_SIZE + HALF_ROW, reach - HALF_ROW, has_walls, &grown);
    uint16_t heights = 0;
    for (int x = 0; x < CHUNK_SIZE; x++)
        heights |= grown[x];
    return heights;
}

/* Writes what has `level` or more to the spare window, and returns the heights at which that is more. */
WIDE_LOOPS static uint16_t spread(flood *wave, int index, int level)
{
    const storey *floor = &wave->storeys[index];
    const uint16_t *const *walls = walls_of(wave, index);
    step from = {.lit = lit_in(floor),
                 .below = lit_in(floor - 1),
                 .above = lit_in(floor + 1),
                 .passable = floor->room->passable,
                 .east = walls[WALL_EAST],
                 .south = walls[WALL_SOUTH],
                 .top = walls[WALL_TOP],
                 .bottom = floor[-1].lit ? walls_of(wave, index - 1)[WALL_TOP] : nothing,
                 .next = spare_window(floor)};
    if (from.east == nothing && from.south == nothing && from.top == nothing && from.bottom == nothing)
        return step_window(from, level - 1, false);
    return step_window(from, level - 1, true);
}

static bool is_worth_spreading(const storey *floor, int level)
{
    const storey *below = floor - 1, *above = floor + 1;
    bool can_grow = floor->grown || below->grown >> (CHUNK_SIZE - 1) || above->grown & 1;
    bool is_wanted =
        floor->unlit || below->unlit >> (CHUNK_SIZE + 1 - level) || above->unlit & ((1 << (level - 1)) - 1);
    return can_grow && is_wanted && !floor->is_settled;
}

/* Makes the spare window the lit one. */
static uint16_t *turn_windows(flood *wave, int index)
{
    storey *floor = &wave->storeys[index];
    workspace *room = room_of(wave, floor);
    if (!floor->lit)
        room->levels = (section_levels){0};
    wave->low = MIN(wave->low, index);
    wave->high = MAX(wave->high, index);
    return floor->lit = spare_window(floor);
}

static void spread_level(flood *wave, int level)
{
    int low = MAX(wave->low - 1, 0), high = MIN(wave->high + 1, wave->section_count);
    uint16_t grown[MOST_SECTIONS];
    for (int i = low; i <= high; i++)
        grown[i] = is_worth_spreading(&wave->storeys[i], level) ? spread(wave, i, level) : 0;
    for (int i = low; i <= high; i++) {
        wave->storeys[i].grown = grown[i];
        if (grown[i])
            turn_windows(wave, i);
    }
}

/* A block's level is the number of levels at which it counts as lit. In Gray's code, each flips one bit. */
WIDE_LOOPS static void record_level(flood *wave, int level)
{
    for (int i = wave->low; i <= wave->high; i++) {
        storey *floor = &wave->storeys[i];
        if (!floor->lit)
            continue;
        const uint16_t *passable = survey_mask(wave->around[NEIGHBOURHOOD_CENTRE], i, MASK_PASSABLE)->columns;
        section_mask *bits = floor->room->levels.bits, unlit;
        for (int z = 0; z < CHUNK_SIZE; z++) {
            row_vector lit = ROW(floor->lit, CENTRE + z * WINDOW);
            ROW(bits[__builtin_ctz(level)].columns, z * CHUNK_SIZE) ^= lit;
            ROW(unlit.columns, z * CHUNK_SIZE) = ROW(passable, z * CHUNK_SIZE) & ~lit;
        }
        floor->unlit &= mask_any(&unlit);
        for (int bit = LIGHT_BITS - 2; level == 1 && bit >= 0; bit--) {
            for (int at = 0; at < CHUNK_COLUMNS; at += CHUNK_SIZE)
                ROW(bits[bit].columns, at) ^= ROW(bits[bit + 1].columns, at);
        }
    }
}

static void darken(flood *wave)
{
    for (int i = 0; i <= wave->section_count; i++) {
        storey *floor = &wave->storeys[i];
        *floor =
            (storey){floor->room, {floor->walls[0], floor->walls[1], floor->walls[2]}, .is_settled = true};
    }
    wave->low = wave->section_count + 1;
    wave->high = -1;
}

static bool any_has_shade(const flood *wave, int index)
{
    unsigned heights = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        heights |= wave->around[i]->sections[index].shaded_heights;
    return heights != 0;
}

WIDE_LOOPS void flood_from_sky(flood *wave)
{
    darken(wave);
    const light_survey *own = wave->around[NEIGHBOURHOOD_CENTRE];
    if (own->highest_shaded < 0)
        return;
    int lowest_daylit = own->lowest_daylit;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        lowest_daylit = MIN(lowest_daylit, wave->around[i]->lowest_daylit);
    for (int i = MAX(lowest_daylit - 1, 0); i <= own->highest_shaded + 1; i++) {
        storey *floor = &wave->storeys[i];
        floor->unlit = own->sections[i].shaded_heights;
        floor->is_settled = !any_has_shade(wave, i);
        if (i >= lowest_daylit) {
            gather(wave, i, MASK_DAYLIT, turn_windows(wave, i));
            floor->grown = WHOLE_COLUMN;
        }
    }
    record_level(wave, FULL_LIGHT);
    for (int level = FULL_LIGHT - 1; level > 0; level--) {
        spread_level(wave, level);
        record_level(wave, level);
    }
}

/* Readies a storey and those beside it for the light of lamps, which stays within the world. */
static void open_around(flood *wave, int index)
{
    if (wave->storeys[index].has_lamps)
        return;
    wave->storeys[index].has_lamps = true;
    for (int i = MAX(index - 1, 0); i <= MIN(index + 1, wave->section_count - 1); i++) {
        storey *floor = &wave->storeys[i];
        if (floor->is_settled && any_has(wave, i, MASK_PASSABLE)) {
            floor->is_settled = false;
            floor->unlit = wave->around[NEIGHBOURHOOD_CENTRE]->sections[i].passable_heights;
        }
    }
}

static int distance_to_centre(int at)
{
    return MAX(MAX(-at, at - (CHUNK_SIZE - 1)), 0);
}

static void kindle(flood *wave, lamp source, int neighbour)
{
    int x = (neighbour % 3 - 1) * CHUNK_SIZE + source.x, z = (neighbour / 3 - 1) * CHUNK_SIZE + source.z;
    if (distance_to_centre(x) + distance_to_centre(z) >= source.level)
        return;
    int index = source.height / CHUNK_SIZE;
    storey *floor = &wave->storeys[index];
    if (!floor->lit)
        memset(turn_windows(wave, index), 0, sizeof(window));
    open_around(wave, index);
    floor->lit[CENTRE + z * WINDOW + x] |= 1 << source.height % CHUNK_SIZE;
    floor->grown |= 1 << source.height % CHUNK_SIZE;
}

void flood_from_lamps(flood *wave)
{
    darken(wave);
    for (int level = FULL_LIGHT; level > 0; level--) {
        spread_level(wave, level);
        for (int i = 0; i < NEIGHBOURHOOD; i++) {
            const light_survey *near = wave->around[i];
            for (int n = 0; near->lamp_levels >> level & 1 && n < near->lamp_count; n++) {
                if (near->lamps[n].level == level)
                    kindle(wave, near->lamps[n], i);
            }
        }
        record_level(wave, level);
    }
}

const section_levels *flood_levels(const flood *wave, int index)
{
    return wave->storeys[index].lit ? &wave->storeys[index].room->levels : NULL;
}

#include "gen/nature/trees.h"

#include <math.h>
#include <pthread.h>

#include "core/hash.h"
#include "gen/field/field.h"

#define RAGGEDNESS 0.3F /* of a lobe's squared radius */
#define LEAST_LOBED_RADIUS 2.6F
#define BROAD_TOP_RADIUS 5.5F /* a measured crown this wide has no sharp tip */
#define CAP_DEPTH 3.5F
#define LEAST_LIMBED_RADIUS 3.4F

enum { DIRECTIONS = 16, LOWEST_WITH_TRUNK = 3, LOWEST_FORK_OVER_A_ROAD = 5 };

/* Heights count from the foot, and the rest from the middle of the crown. */
typedef struct {
    float x, y, z;
} spot;

typedef struct {
    const tree *one;
    const headroom *room;
    chunk *blocks;
    column_box within;
    block_state leaves;
    float base, top; /* the lowest and the highest leaves */
    uint64_t dice;
} brush;

/* A core with lobes around it. Widths are shares of the crown's radius, and heights of its depth. */
typedef struct {
    float core_width, core_depth;
    int lobes;
    float lobe_width, lobe_depth, lowest_lobe, highest_lobe;
} lobing;

static const lobing lobings[] = {
    [FORM_ROUND] = {0.75F, 0.85F, 5, 0.55F, 0.52F, 0.25F, 0.5F},
    [FORM_OVAL] = {0.78F, 1, 4, 0.6F, 0.55F, 0.27F, 0.5F},
    [FORM_VASE] = {0.68F, 0.55F, 5, 0.52F, 0.45F, 0.48F, 0.7F},
    [FORM_UMBRELLA] = {0.75F, 0.55F, 5, 0.52F, 0.42F, 0.5F, 0.65F},
    [FORM_CLUMPS] = {0.62F, 0.55F, 6, 0.52F, 0.34F, 0.17F, 0.68F},
    [FORM_WEEPING] = {1, 0.8F, 0, 0, 0, 0, 0},
};

/* Sixteenths of a turn, as a table, since sines differ between libraries. */
static const float sines[DIRECTIONS] = {0, 0.38F,  0.71F,  0.92F,  1,  0.92F,  0.71F,  0.38F,
                                        0, -0.38F, -0.71F, -0.92F, -1, -0.92F, -0.71F, -0.38F};

static block_state lasting_leaves[TREE_KINDS];

static void find_lasting_leaves(void)
{
    for (int kind = FIRST_SPECIES; kind < TREE_KINDS; kind++)
        lasting_leaves[kind] = block_with(species_of[kind].leaves, "persistent", "true");
}

static float roll(brush *work)
{
    work->dice = hash_mix(work->dice, 0);
    return hash_fraction(work->dice);
}

static int nearest(float value)
{
    const int lift = 1024;
    return (int)(value + (lift + 0.5F)) - lift;
}

static spot towards(int direction, float distance, float y)
{
    return (spot){sines[direction % DIRECTIONS] * distance, y,
                  sines[(direction + DIRECTIONS / 4) % DIRECTIONS] * distance};
}

static column_pos column_of_spot(const brush *work, spot at)
{
    return (column_pos){work->one->middle.x + nearest(at.x), work->one->middle.z + nearest(at.z)};
}

static int highest_y(const brush *work, column_pos at)
{
    int top = work->one->foot.y + work->one->height - 1;
    return work->one->is_measured ? MIN(top, work->room->highest_y[(at.z & 15) * CHUNK_SIZE + (at.x & 15)])
                                  : top;
}

static void put_leaves(const brush *work, column_pos at, int from, int to)
{
    chunk *blocks = work->blocks;
    int x = at.x & 15, z = at.z & 15, min_y = blocks->height.min_y;
    int first = MAX(work->one->foot.y + from, work->room->lowest_y[z * CHUNK_SIZE + x]);
    int last = MIN(MIN(work->one->foot.y + to, highest_y(work, at)), world_max_y(blocks->height));
    for (int y = MAX(first - min_y, 0); y <= last - min_y; y++) {
        section *part = &blocks->sections[y >> 4];
        if (!part->blocks && part->fill != BLOCK_AIR)
            continue;
        block_state *block = (part->blocks ? part->blocks : section_blocks(part)) + section_index(x, y, z);
        *block = *block == BLOCK_AIR ? work->leaves : *block;
    }
}

static void put_wood(const brush *work, column_pos at, int y, block_state wood)
{
    block_state old = chunk_get(work->blocks, at.x & 15, y, at.z & 15);
    if (y < highest_y(work, at) && (old == BLOCK_AIR || block_is(old, BLOCK_IS_LEAVES)))
        chunk_set(work->blocks, at.x & 15, y, at.z & 15, wood);
}

static void paint_limb(const brush *work, spot from, spot to)
{
    int steps = MAX(nearest(MAX(MAX(fabsf(to.x - from.x), fabsf(to.z - from.z)), fabsf(to.y - from.y))), 1);
    for (int n = 1; n <= steps; n++) {
        float share = (float)n / (float)steps;
        column_pos at = column_of_spot(work, (spot){mix(from.x, to.x, share), 0, mix(from.z, to.z, share)});
        int y = work->one->foot.y + nearest(mix(from.y, to.y, share));
        if (box_contains(work->within, at) &&
            y >= work->room->lowest_y[(at.z & 15) * CHUNK_SIZE + (at.x & 15)])
            put_wood(work, at, y, species_of[work->one->kind].limb);
    }
}

/* Up to and including `top`. It takes the place of flowers and ivy, and grass would die under it. */
static void paint_trunk(const brush *work, int top)
{
    const tree *one = work->one;
    for (int n = 0; n < (one->is_thick ? 4 : 1) && one->height >= LOWEST_WITH_TRUNK; n++) {
        column_pos at = {one->foot.x + n % 2, one->foot.z + n / 2};
        if (!box_contains(work->within, at))
            continue;
        for (int y = one->foot.y - (n > 0); y <= one->foot.y + (n > 0 ? top * 2 / 3 : top); y++) {
            block_state old = chunk_get(work->blocks, at.x & 15, y, at.z & 15);
            if (old != BLOCK_AIR && !block_is(old, BLOCK_COLLIDES) && !block_is(old, BLOCK_HAS_FLUID))
                chunk_set(work->blocks, at.x & 15, y, at.z & 15, BLOCK_AIR);
            put_wood(work, at, y, species_of[one->kind].log);
            if (y <= one->foot.y + 1 &&
                chunk_get(work->blocks, at.x & 15, y - 1, at.z & 15) == BLOCK_GRASS_BLOCK)
                chunk_set(work->blocks, at.x & 15, y - 1, at.z & 15, BLOCK_DIRT);
        }
    }
}

static float raggedness(const brush *work, column_pos at)
{
    bool is_middle = at.x == work->one->middle.x && at.z == work->one->middle.z;
    return is_middle ? 0 : hash_fraction(hash_xz(work->one->seed, at.x, at.z));
}

/* An ellipsoid, flatter below. Leaves hang from its rim down to `hem`, if that is lower. */
static void paint_lobe(const brush *work, spot centre, float radius, float half_depth, float hem)
{
    column_pos middle = column_of_spot(work, centre);
    column_box box = box_intersection(work->within, box_grown((column_box){middle, middle}, (int)radius + 1));
    float per_area = 1 / (radius * radius);
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            float dx = (float)(at.x - work->one->middle.x) - centre.x,
                  dz = (float)(at.z - work->one->middle.z) - centre.z;
            float out = (dx * dx + dz * dz) * per_area;
            if (out > 1)
                continue;
            float ragged = raggedness(work, at), left = 1 - out - RAGGEDNESS * ragged * sqrtf(out);
            if (left < 0)
                continue;
            float bulge = half_depth * sqrtf(left), low = centre.y - bulge * (1 - 0.35F * ragged);
            if (out > 0.45F && ragged < 0.5F)
                low = MIN(low, hem + 5 * ragged);
            put_leaves(work, at, nearest(low), nearest(centre.y + bulge));
        }
    }
}

static void paint_lobed(brush *work, tree_form form)
{
    const tree *one = work->one;
    const lobing *shape = &lobings[form];
    float radius = one->radius, depth = work->top - work->base;
    bool has_lobes = radius >= LEAST_LOBED_RADIUS;
    float half = depth / 2 * (has_lobes ? shape->core_depth : MAX(shape->core_depth, 0.8F));
    spot core = {0, work->top - half, 0};
    paint_lobe(work, core, has_lobes ? radius * shape->core_width : radius, half,
               form == FORM_WEEPING ? 1 : INFINITY);
    /* A broad cap, which the measured heights cut to the real one's shape. */
    if (one->is_measured)
        paint_lobe(work, (spot){0, work->top - MIN(half, CAP_DEPTH), 0}, 0.9F * radius, MIN(half, CAP_DEPTH),
                   INFINITY);

    spot fork = {(float)(one->foot.x - one->middle.x), MAX(work->base - 1, 2),
                 (float)(one->foot.z - one->middle.z)};
    bool leans = fork.x != 0 || fork.z != 0;
    fork.y = leans ? MIN(MAX(fork.y, LOWEST_FORK_OVER_A_ROAD), core.y) : fork.y;
    paint_trunk(work, MIN(nearest(leans ? fork.y : core.y), one->height - 3));
    if (leans)
        paint_limb(work, fork, core);

    int first = (int)(roll(work) * DIRECTIONS), count = has_lobes ? shape->lobes + (radius > 6) * 2 : 0;
    for (int n = 0; n < count && shape->lobes > 0; n++) {
        float width = radius * shape->lobe_width * (0.85F + 0.3F * roll(work));
        float y = work->base + depth * mix(shape->lowest_lobe, shape->highest_lobe, roll(work));
        spot centre = towards(first + n * DIRECTIONS / count + (roll(work) < 0.3F), radius - width + 0.3F, y);
        paint_lobe(work, centre, width, MAX(depth * shape->lobe_depth / 2, 1), INFINITY);
        if (radius >= LEAST_LIMBED_RADIUS && n % 3 != 2)
            paint_limb(work, leans ? fork : (spot){0, MAX(fork.y, y - radius), 0},
                       (spot){0.8F * centre.x, y - 0.5F, 0.8F * centre.z});
    }
}

/* The crown's radius at a share of the way down from its tip. */
static float taper(tree_form form, float down, int layer)
{
    if (form == FORM_COLUMN)
        return MIN(sqrtf(1.8F * down), MIN(1, 0.6F + 2.5F * (1 - down)));
    float whorl = form == FORM_TIERS ? (const float[]){1, 0.72F, 0.42F}[layer % 3] : layer % 2 ? 0.74F : 1;
    return (0.16F + 0.84F * down) * whorl;
}

static void paint_tapered(brush *work, tree_form form)
{
    const tree *one = work->one;
    int base = nearest(work->base), top = one->height - 1, widest_high = base;
    float radii[TALLEST_TREE] = {0};
    for (int y = base; y < top; y++) {
        float down = (float)(top - y) / (float)(top - base);
        radii[y] = one->radius * taper(form, down, y - base);
        if (one->is_measured && one->radius > BROAD_TOP_RADIUS && down < 0.3F)
            radii[y] = MAX(radii[y], one->radius * (y % 2 && y < top - 2 ? 0.3F : 0.38F));
        /* No bare trunk shows between the whorls near the tip. */
        radii[y] = y < top - 1 ? MAX(radii[y], 1.2F) : radii[y];
        widest_high = radii[y] >= 1.2F ? y : widest_high;
    }
    for (column_pos at = work->within.min; at.z <= work->within.max.z; at.z++) {
        for (at.x = work->within.min.x; at.x <= work->within.max.x; at.x++) {
            int dx = at.x - one->middle.x, dz = at.z - one->middle.z;
            float out = sqrtf((float)(dx * dx + dz * dz));
            out += out > 1 ? 0.6F * raggedness(work, at) - 0.2F : 0;
            for (int y = base; y <= top && out <= one->radius; y++) {
                if (out <= radii[y])
                    put_leaves(work, at, y, y);
            }
        }
    }
    paint_trunk(work, MIN(widest_high - 1, top - 2));
}

static void paint_palm(brush *work, tree_form form)
{
    const tree *one = work->one;
    float length = MIN(one->radius, 4.4F);
    bool bends = form == FORM_BENT_PALM && one->height >= 9 && one->radius >= 3;
    spot head = towards(4 * (int)(4 * roll(work)), bends, work->top - 1);
    int knee = bends ? one->height * 3 / 5 : one->height - 3;
    length -= bends && length + 1 > one->radius;
    int fronds = length < 3 ? 4 : 8, first = fronds == 4 ? 2 * (roll(work) < 0.5F) : 0;
    for (int n = 0; n < fronds; n++) {
        float droop = 1 + 2.2F * roll(work), last_y = head.y;
        for (int step = 0; step <= (int)(2 * length); step++) {
            float share = (float)step / 2 / length;
            spot at = towards(first + n * DIRECTIONS / fronds, (float)step / 2,
                              head.y + 2.4F * share - (1.6F + droop) * share * share);
            column_pos column = column_of_spot(work, (spot){head.x + at.x, 0, head.z + at.z});
            if (box_contains(work->within, column))
                put_leaves(work, column, nearest(MIN(at.y, last_y)),
                           step == 0 ? one->height - 1 : nearest(at.y));
            last_y = at.y;
        }
    }
    paint_lobe(work, head, 1.3F, 0.6F, INFINITY);
    paint_trunk(work, knee);
    if (bends)
        paint_limb(work, (spot){head.x, (float)knee - 1, head.z}, (spot){head.x, head.y - 1, head.z});
}

void tree_paint(const tree *one, const headroom *room, chunk *blocks)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_lasting_leaves);
    const species *kind = &species_of[one->kind];
    brush work = {one,
                  room,
                  blocks,
                  box_intersection(box_of_chunk(blocks->pos), tree_box(one)),
                  lasting_leaves[one->kind],
                  .top = (float)one->height - 1,
                  .dice = one->seed};
    tree_form form =
        one->height < LOWEST_WITH_TRUNK ? FORM_BUSH : kind->forms[(int)(roll(&work) * FORMS_OF_A_SPECIES)];
    if (form >= FORM_COLUMN && (one->foot.x != one->middle.x || one->foot.z != one->middle.z))
        form = FORM_OVAL;
    /* In a wood the lower branches die in the shade. */
    float bare =
        one->source == FROM_COVER && one->height >= 10 ? MAX(kind->bare_share, 0.36F) : kind->bare_share;
    work.base = MIN(MAX(bare * (0.85F + 0.3F * roll(&work)) * (float)one->height, 2), work.top - 1);

    if (form == FORM_BUSH)
        paint_lobe(&work, (spot){0, -0.4F, 0}, one->radius, work.top + 0.6F, INFINITY);
    else if (form >= FORM_PALM)
        paint_palm(&work, form);
    else if (form >= FORM_COLUMN)
        paint_tapered(&work, form);
    else
        paint_lobed(&work, form);
}

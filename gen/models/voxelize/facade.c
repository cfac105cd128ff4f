/* The nearest block for each voxel alone would turn a photograph's noise into confetti. So the model first
 * gets a short list of blocks, the commonest colours first, and then each voxel leans to its neighbours.
 * Photographed walls, their windows and the rest each get a list of their own. */
#include "gen/models/voxelize/facade.h"

#include <stdlib.h>

#include "gen/field/field.h"

enum { MAX_BLOCKS = 256, SMOOTHING_PASSES = 3, FEW_BLOCKS = 3, VOXELS_FOR_ANOTHER_BLOCK = 25000 };

typedef enum { GROUP_PAINTED, GROUP_WALL, GROUP_WINDOW, GROUP_ROOF, GROUP_COUNT, GROUP_DECIDED } voxel_group;

/* Distances in Oklab. */
static const float hue_weight = 2;
static const float tolerance = 0.04F;       /* a listed block that is only this much worse will do */
static const float rare_tolerance = 0.08F;  /* the same for a colour that little of the model has */
static const float boards_handicap = 0.06F; /* boards on a wall tell of wood, whatever their colour */
static const float rare_share = 0.03F;
static const float neighbour_pull = 0.012F;
static const float grain = 0.07F; /* a smaller step between neighbours is noise, a larger one an edge */

typedef struct {
    oklab mean;
    size_t count, painted; /* the second counts voxels of a plain colour, which is meant exactly */
    uint8_t block;
} bin;

/* The voxels beside one that are of its group, and glass if it is. */
typedef struct {
    uint32_t indices[FACE_COUNT];
    uint8_t count;
} neighbourhood;

typedef struct {
    const surface *found;
    oklab block_colours[MAX_BLOCKS];
    bool is_boarded[MAX_BLOCKS];
    oklab *colours; /* of each voxel */
    neighbourhood *around;
    uint8_t *choices;
    uint8_t listed[MAX_BLOCKS];
    size_t listed_count;
    voxel_group group; /* the one being worked on */
    uint32_t *members;
    size_t member_count;
} facade;

static voxel_group group_of(const surface_voxel *voxel)
{
    if (voxel->block != BLOCK_AIR)
        return GROUP_DECIDED;
    if (voxel->is_pictured_window)
        return GROUP_WINDOW;
    return !voxel->photographic || voxel->glass ? GROUP_PAINTED : voxel->is_upright ? GROUP_WALL : GROUP_ROOF;
}

static float colour_gap(oklab colour, oklab other)
{
    float l = colour.l - other.l, a = (colour.a - other.a) * hue_weight,
          b = (colour.b - other.b) * hue_weight;
    return sqrtf(l * l + a * a + b * b);
}

static float distance(const facade *work, oklab colour, size_t block)
{
    oklab own = work->block_colours[block];
    /* A wall may come out paler or stronger than its photograph, but sandstone must not turn pink. */
    float off_hue = work->group != GROUP_WALL
                        ? 0
                        : fabsf(colour.a * own.b - colour.b * own.a) /
                              (sqrtf(colour.a * colour.a + colour.b * colour.b) + 0.01F);
    return colour_gap(colour, own) + hue_weight * off_hue +
           (work->group == GROUP_WALL && work->is_boarded[block] ? boards_handicap : 0) +
           building_blocks[block].handicap;
}

/* Moves a mean of `count - 1` colours to that of `count`. */
static oklab mean_with(oklab mean, oklab colour, size_t count)
{
    float share = 1 / (float)count;
    return (oklab){mean.l + (colour.l - mean.l) * share, mean.a + (colour.a - mean.a) * share,
                   mean.b + (colour.b - mean.b) * share};
}

/* Haze and averaging leave photographs paler than the eye remembers, and blocks are either grey or strong:
 * without help, green glass and red tiles would both turn grey. */
static oklab seen_colour(const surface_voxel *voxel)
{
    const float boost = 2, fades_at_chroma = 0.04F;
    oklab colour = oklab_from_rgb(voxel->colour);
    float gain = 1 + (voxel->photographic ? boost * expf(-hypotf(colour.a, colour.b) / fades_at_chroma) : 0);
    /* Frames and bars make a window paler than its glass. */
    if (voxel->is_pictured_window)
        return (oklab){colour.l * 0.85F, colour.a * gain * 1.7F, colour.b * gain * 1.7F};
    return (oklab){colour.l, colour.a * gain, colour.b * gain};
}

static void link_neighbours(facade *work)
{
    for (size_t i = 0; i < surface_count(work->found); i++) {
        const surface_voxel *voxel = surface_at(work->found, i);
        if (!voxel->photographic)
            continue;
        /* Each pair is found once, from its lower end. */
        for (face side = FACE_UP; side < FACE_COUNT; side += 2) {
            block_pos at = block_beside((block_pos){voxel->x, voxel->y, voxel->z}, side);
            ptrdiff_t other = surface_find(work->found, at.x, at.y, at.z);
            if (other < 0 || surface_at(work->found, (size_t)other)->glass != voxel->glass ||
                group_of(surface_at(work->found, (size_t)other)) != group_of(voxel))
                continue;
            neighbourhood *own = &work->around[i], *theirs = &work->around[other];
            own->indices[own->count++] = (uint32_t)other;
            theirs->indices[theirs->count++] = (uint32_t)i;
        }
    }
}

static void even_out(facade *work, size_t index)
{
    const uint32_t *neighbours = work->around[index].indices;
    size_t count = work->around[index].count, alike = 1;
    oklab own = work->colours[index];
    for (size_t i = 0; i < count; i++) {
        if (colour_gap(own, work->colours[neighbours[i]]) < grain)
            work->colours[index] = mean_with(work->colours[index], work->colours[neighbours[i]], ++alike);
    }
}

static void smooth(facade *work, void (*step)(facade *work, size_t index))
{
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (size_t i = 0; i < work->member_count; i++) {
            if (surface_at(work->found, work->members[i])->photographic)
                step(work, work->members[i]);
        }
    }
}

/* Shade, stains and trim differ a little from the usual colour, and another material much. So small
 * differences shrink, and the blocks come out related. */
static void draw_together(facade *work)
{
    const float least_kept = 0.35F, other_lightness = 0.45F, other_hue = 0.13F;
    size_t count = work->member_count;
    g_autofree float *values = g_new(float, 3 * count);
    for (size_t i = 0; i < count; i++) {
        oklab colour = work->colours[work->members[i]];
        values[i] = colour.l;
        values[count + i] = colour.a;
        values[2 * count + i] = colour.b;
    }
    /* What a photograph shows of a wall is more often darkened than lightened. */
    oklab usual = {quantile(values, count, 0.65), quantile(values + count, count, 0.5),
                   quantile(values + 2 * count, count, 0.5)};
    for (size_t i = 0; i < count; i++) {
        oklab *colour = &work->colours[work->members[i]];
        float l = colour->l - usual.l, a = colour->a - usual.a, b = colour->b - usual.b;
        float apart = l * l / (other_lightness * other_lightness) + (a * a + b * b) / (other_hue * other_hue);
        float kept = least_kept + (1 - least_kept) * MIN(apart, 1);
        *colour = (oklab){usual.l + l * kept, usual.a + a * kept, usual.b + b * kept};
    }
}

/* Among the listed blocks; -1 when none is of the right kind. */
static int nearest(const facade *work, oklab colour, bool glass)
{
    int best = -1;
    float least = INFINITY;
    for (size_t i = 0; i < work->listed_count; i++) {
        uint8_t block = work->listed[i];
        /* Lightness alone rules out most blocks. */
        if (fabsf(colour.l - work->block_colours[block].l) >= least || building_blocks[block].glass != glass)
            continue;
        float gap = distance(work, colour, block);
        if (gap < least) {
            least = gap;
            best = block;
        }
    }
    return best;
}

static void choose_nearest(facade *work)
{
    for (size_t k = 0; k < work->member_count; k++) {
        size_t i = work->members[k], last = work->members[k - (k > 0)];
        bool glass = surface_at(work->found, i)->glass;
        bool same = k > 0 && glass == surface_at(work->found, last)->glass &&
                    colour_gap(work->colours[i], work->colours[last]) == 0;
        work->choices[i] = same ? work->choices[last] : (uint8_t)nearest(work, work->colours[i], glass);
    }
}

static int compare_bins(const void *a, const void *b)
{
    const bin *first = a, *second = b;
    return first->count != second->count ? (first->count < second->count) - (first->count > second->count)
                                         : first->block - second->block;
}

static void shorten_list(facade *work)
{
    bin bins[MAX_BLOCKS] = {0};
    size_t total = work->member_count;
    size_t most = work->group == GROUP_PAINTED  ? MAX_BLOCKS
                  : work->group == GROUP_WINDOW ? 1
                                                : FEW_BLOCKS + total / VOXELS_FOR_ANOTHER_BLOCK;
    for (size_t k = 0; k < total; k++) {
        size_t i = work->members[k];
        bin *into = &bins[work->choices[i]];
        into->mean = mean_with(into->mean, work->colours[i], ++into->count);
        into->painted += !surface_at(work->found, i)->photographic;
        into->block = work->choices[i];
    }
    qsort(bins, MAX_BLOCKS, sizeof *bins, compare_bins);
    work->listed_count = 0;
    for (const bin *next = bins; next < bins + MAX_BLOCKS && next->count > 0 && work->listed_count < most;
         next++) {
        bool rare = (float)next->count < (float)total * rare_share && next->painted * 2 < next->count;
        int rival = nearest(work, next->mean, building_blocks[next->block].glass);
        if (rival < 0 || distance(work, next->mean, (size_t)rival) - distance(work, next->mean, next->block) >
                             (rare ? rare_tolerance : tolerance))
            work->listed[work->listed_count++] = next->block;
    }
}

/* Takes its own block or a neighbour's, whichever is nearest once each neighbour has pulled. */
static void lean(facade *work, size_t index)
{
    const uint32_t *neighbours = work->around[index].indices;
    size_t count = 1 + work->around[index].count;
    uint8_t around[FACE_COUNT + 1] = {work->choices[index]};
    for (size_t i = 1; i < count; i++)
        around[i] = work->choices[neighbours[i - 1]];
    float least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (memchr(around, around[i], i))
            continue;
        float cost = distance(work, work->colours[index], around[i]);
        for (size_t other = 1; other < count; other++)
            cost -= around[other] == around[i] ? neighbour_pull : 0;
        if (cost < least) {
            least = cost;
            work->choices[index] = around[i];
        }
    }
}

static int compare_runs(const void *a, const void *b)
{
    const voxel_run *first = a, *second = b;
    if (first->z != second->z)
        return first->z - second->z;
    return first->x != second->x ? first->x - second->x : first->y - second->y;
}

static voxels *gather_runs(const facade *work)
{
    size_t count = surface_count(work->found);
    voxels *shape = g_new0(voxels, 1);
    if (count == 0)
        return shape;
    voxel_run *runs = g_new(voxel_run, count);
    for (size_t i = 0; i < count; i++) {
        const surface_voxel *voxel = surface_at(work->found, i);
        runs[i] =
            (voxel_run){voxel->x, voxel->y, voxel->z, 1,
                        voxel->block != BLOCK_AIR ? voxel->block : building_blocks[work->choices[i]].block};
    }
    qsort(runs, count, sizeof *runs, compare_runs);
    voxel_run *last = runs;
    for (const voxel_run *next = runs + 1; next < runs + count; next++) {
        if (next->x == last->x && next->z == last->z && next->y == last->y + last->length &&
            next->block == last->block)
            last->length++;
        else
            *++last = *next;
    }
    *shape = (voxels){runs, .run_count = (size_t)(last - runs) + 1};
    return shape;
}

static void choose_for_group(facade *work)
{
    work->member_count = 0;
    for (size_t i = 0; i < surface_count(work->found); i++) {
        if (group_of(surface_at(work->found, i)) == work->group)
            work->members[work->member_count++] = (uint32_t)i;
    }
    if (work->member_count == 0)
        return;
    for (work->listed_count = 0; work->listed_count < building_block_count; work->listed_count++)
        work->listed[work->listed_count] = (uint8_t)work->listed_count;
    smooth(work, even_out);
    if (work->group != GROUP_PAINTED)
        draw_together(work);
    choose_nearest(work);
    shorten_list(work);
    choose_nearest(work);
    smooth(work, lean);
}

voxels *facade_blocks(const surface *found)
{
    size_t count = surface_count(found);
    g_autofree oklab *colours = g_new(oklab, count);
    g_autofree uint8_t *choices = g_new0(uint8_t, count);
    g_autofree neighbourhood *around = g_new0(neighbourhood, count);
    g_autofree uint32_t *members = g_new(uint32_t, count);
    facade work = {
        .found = found, .colours = colours, .around = around, .choices = choices, .members = members};
    g_assert(building_block_count <= MAX_BLOCKS);
    for (size_t i = 0; i < building_block_count; i++) {
        work.block_colours[i] = oklab_from_rgb(block_side_colour(building_blocks[i].block));
        work.is_boarded[i] = g_str_has_suffix(block_name(building_blocks[i].block), "_planks");
    }

    for (size_t i = 0; i < count; i++)
        colours[i] = seen_colour(surface_at(found, i));

    link_neighbours(&work);
    for (work.group = 0; work.group < GROUP_COUNT; work.group++)
        choose_for_group(&work);
    return gather_runs(&work);
}

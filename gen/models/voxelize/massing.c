#include "gen/models/voxelize/massing.h"

#include "gen/buildings/footprint.h"
#include "gen/buildings/outlines.h"
#include "gen/models/voxelize/surface.h"

enum { STEPS = 16, HIGHEST_LEVEL = 2000, NO_LEVEL = INT16_MIN };

static const double pictured_share = 0.4; /* of the walls: from here on their pictures are kept */
static const double upright_slope = 0.03; /* a wall's normal rises by no more */
static const float least_room = 1.5F;     /* between a floor and a roof */

typedef struct {
    double area, r, g, b;
} colour_sum;

/* Areas are those seen from the south plus those seen from the east, as the sides of blocks add up. */
typedef struct {
    double sides, upright_sides, pictured_sides;
    colour_sum walls, roof;
    bool has_windows, has_pictures;
    int colour_count;
    vec3 peak;
} tally;

/* Downwards, so that it still rounds to the same block. */
static float in_steps(float level)
{
    return floorf(level * STEPS + 0.01F) / STEPS;
}

static massing *massing_new(column_box box)
{
    massing *body = g_new0(massing, 1);
    body->box = box;
    body->tops = g_new0(float, 2 * box_columns(box));
    body->undersides = body->tops + box_columns(box);
    return body;
}

void massing_free(massing *body)
{
    if (!body)
        return;
    g_free(body->tops);
    g_free(body);
}

/* Notes where the triangle lies over the centres of columns. A ground surface has nothing below it. */
static void drape(massing *body, const vec3 at[3], vec3 normal, bool is_ground)
{
    /* Off the exact centres, so that an outline through them gains no row. */
    const double centre_x = 0.50011, centre_z = 0.50023;
    int first_z = (int)ceil(MIN(MIN(at[0].z, at[1].z), at[2].z) - centre_z);
    double last_z = MAX(MAX(at[0].z, at[1].z), at[2].z) - centre_z;
    double low = MIN(MIN(at[0].y, at[1].y), at[2].y), high = MAX(MAX(at[0].y, at[1].y), at[2].y);
    for (int z = MAX(first_z, body->box.min.z); z <= last_z && z <= body->box.max.z; z++) {
        double row = z + centre_z, west = INFINITY, east = -INFINITY;
        for (int i = 0; i < 3; i++) {
            vec3 from = at[i], to = at[(i + 1) % 3];
            if ((from.z <= row) == (to.z <= row))
                continue;
            double x = from.x + (to.x - from.x) * (row - from.z) / (to.z - from.z);
            west = MIN(west, x);
            east = MAX(east, x);
        }
        if (west > east)
            continue;
        for (int x = MAX((int)ceil(west - centre_x - 1e-9), body->box.min.x);
             x <= east - centre_x + 1e-9 && x <= body->box.max.x; x++) {
            double y =
                at[0].y - (normal.x * (x + centre_x - at[0].x) + normal.z * (row - at[0].z)) / normal.y;
            float level = (float)CLAMP(y, low, high) - 0.5F;
            size_t i = box_index(body->box, (column_pos){x, z});
            body->tops[i] = MAX(body->tops[i], level);
            body->undersides[i] = is_ground ? -INFINITY : MIN(body->undersides[i], level);
        }
    }
}

static void add_colour(colour_sum *sum, const material *look, const texture *image, const triangle *facet,
                       double area)
{
    const vertex *at = facet->corners;
    texel seen = {look->colour.r, look->colour.g, look->colour.b, 1};
    if (image)
        seen = texture_sample(
            image, (at[0].u + at[1].u + at[2].u) / 3, (at[0].v + at[1].v + at[2].v) / 3,
            fabsf((at[1].u - at[0].u) * (at[2].v - at[0].v) - (at[2].u - at[0].u) * (at[1].v - at[0].v)) / 8);
    if (image || !look->unstated)
        *sum = (colour_sum){sum->area + area, sum->r + seen.r * area, sum->g + seen.g * area,
                            sum->b + seen.b * area};
}

/* Exporters give a pale grey to what has no colour. */
static known_colour mean_colour(colour_sum sum)
{
    if (sum.area <= 0)
        return (known_colour){0};
    rgb mean = {(uint8_t)lround(sum.r / sum.area), (uint8_t)lround(sum.g / sum.area),
                (uint8_t)lround(sum.b / sum.area)};
    return (known_colour){mean.r != mean.g || mean.g != mean.b || mean.r < 127, mean};
}

static void count_colour(tally *sums, rgb seen[3], rgb colour)
{
    for (int i = 0; i < sums->colour_count; i++) {
        if (memcmp(&seen[i], &colour, sizeof colour) == 0)
            return;
    }
    if (sums->colour_count < 3)
        seen[sums->colour_count++] = colour;
}

static tally measure(massing *body, const mesh *shape, const transform *to_grid, texture_store *textures)
{
    tally sums = {.peak.y = -INFINITY};
    rgb colours[3];
    const material *look = NULL;
    const texture *image = NULL;
    for (guint i = 0; i < shape->triangles->len; i++) {
        const triangle *facet = &g_array_index(shape->triangles, triangle, i);
        if (look != &g_array_index(shape->materials, material, facet->material)) {
            look = &g_array_index(shape->materials, material, facet->material);
            image = texture_store_get(textures, look);
            sums.has_pictures |= image != NULL;
            sums.has_windows |= material_is_glass(look);
            count_colour(&sums, colours, look->colour);
        }
        vec3 at[3], normal = facet_on_grid(facet, to_grid, at);
        for (int c = 0; c < 3; c++)
            sums.peak = at[c].y > sums.peak.y ? at[c] : sums.peak;
        double side = (fabs(normal.x) + fabs(normal.z)) / 2, area = vec3_length(normal) / 2;
        bool is_upright = fabs(normal.y) <= 2 * area * upright_slope;
        sums.sides += side;
        sums.upright_sides += is_upright ? side : 0;
        sums.pictured_sides += is_upright && image ? side : 0;
        if (is_upright || (look->role != MESH_GROUND && at[0].y > body->base + least_room))
            add_colour(is_upright ? &sums.walls : &sums.roof, look, image, facet, area);
        if (fabs(normal.y) > 1e-9)
            drape(body, at, normal, look->role == MESH_GROUND);
    }
    return sums;
}

/* Without floors, nothing tells a roof over a room from one that juts out. Returns the columns left. */
static size_t settle_columns(massing *body, size_t *standing)
{
    size_t count = 0, floored = 0;
    for (size_t i = 0; i < box_columns(body->box); i++) {
        bool is_built = body->tops[i] > body->base + 0.5F;
        count += is_built;
        floored += is_built && body->tops[i] - body->undersides[i] >= least_room;
        body->tops[i] = is_built ? in_steps(body->tops[i]) : NAN;
    }
    for (size_t i = 0; i < box_columns(body->box); i++) {
        bool stands = 2 * floored < count || body->undersides[i] < body->base + least_room;
        *standing += stands && !isnan(body->tops[i]);
        body->undersides[i] = stands || isnan(body->tops[i]) ? NAN : in_steps(body->undersides[i]);
    }
    return count;
}

/* A spire's tip misses the centres of columns, so the highest column beside it is raised. */
static void keep_peak(massing *body, vec3 peak)
{
    float *highest = NULL;
    for (int z = (int)floor(peak.z - 0.5); z <= (int)floor(peak.z + 0.5); z++) {
        for (int x = (int)floor(peak.x - 0.5); x <= (int)floor(peak.x + 0.5); x++) {
            if (!box_contains(body->box, (column_pos){x, z}))
                continue;
            float *top = &body->tops[box_index(body->box, (column_pos){x, z})];
            highest = !isnan(*top) && (!highest || *top > *highest) ? top : highest;
        }
    }
    float level = in_steps((float)peak.y - 0.5F);
    if (highest && level > *highest + 1)
        *highest = level;
}

typedef struct {
    float from, to;
} range;

static range range_at(const massing *body, int x, int z)
{
    size_t i = box_index(body->box, (column_pos){x, z});
    if (!box_contains(body->box, (column_pos){x, z}) || isnan(body->tops[i]))
        return (range){0, 0};
    return (range){isnan(body->undersides[i]) ? body->base : body->undersides[i], body->tops[i]};
}

static double unshared(range a, range b)
{
    float both = MIN(a.to, b.to) - MAX(a.from, b.from);
    return a.to - a.from + b.to - b.from - 2 * MAX(both, 0);
}

/* With `inner_only`, walls that rise from the ground at its rim do not count. */
static double side_between(const massing *body, range a, range b, bool inner_only)
{
    bool is_rim = (a.from == a.to && b.from == body->base) || (b.from == b.to && a.from == body->base);
    return inner_only && is_rim ? 0 : unshared(a, b);
}

static double exposed_sides(const massing *body, bool inner_only)
{
    double sides = 0;
    for (int z = body->box.min.z - 1; z <= body->box.max.z; z++) {
        for (int x = body->box.min.x - 1; x <= body->box.max.x; x++) {
            range own = range_at(body, x, z);
            sides += side_between(body, own, range_at(body, x + 1, z), inner_only) +
                     side_between(body, own, range_at(body, x, z + 1), inner_only);
        }
    }
    return sides;
}

/* Large enough for a room, with upright walls on the ground, and in one colour or two. */
static bool looks_like_a_building(const massing *body, const tally *sums, size_t count, size_t standing,
                                  double block_m)
{
    return !sums->has_pictures && sums->colour_count <= 2 && (double)count * block_m * block_m >= 20 &&
           (sums->peak.y - 0.5 - body->base) * block_m >= 2.5 && 5 * standing >= 4 * count &&
           2 * sums->upright_sides >= sums->sides &&
           /* A garden wall has more side than a house of its volume. */
           3 * sums->upright_sides < 4 * (double)count * (sums->peak.y - body->base) * block_m;
}

massing *massing_of(const mesh *shape, const object_facts *facts, const transform *to_grid, double block_m,
                    texture_store *textures)
{
    if (facts->kind != OBJECT_BUILDING && facts->kind != OBJECT_UNKNOWN)
        return NULL;
    bounds reach = mesh_bounds(shape, to_grid);
    column_box box = {{(int32_t)floor(reach.min.x), (int32_t)floor(reach.min.z)},
                      {(int32_t)floor(reach.max.x), (int32_t)floor(reach.max.z)}};
    if (MAX(box_width(box), box_depth(box)) > LARGEST_BUILDING ||
        MAX(-reach.min.y, reach.max.y) > HIGHEST_LEVEL)
        return NULL;
    g_autoptr(massing) body = massing_new(box);
    body->base = in_steps((float)reach.min.y - 0.5F);
    for (size_t i = 0; i < box_columns(box); i++) {
        body->tops[i] = -INFINITY;
        body->undersides[i] = INFINITY;
    }
    tally sums = measure(body, shape, to_grid, textures);
    size_t standing = 0, count = settle_columns(body, &standing);
    if (standing == 0 || sums.has_windows || sums.pictured_sides > pictured_share * sums.upright_sides)
        return NULL;
    if (facts->kind == OBJECT_UNKNOWN && !looks_like_a_building(body, &sums, count, standing, block_m))
        return NULL;
    /* Heights fill the air between decks and under a canopy, and so show walls that the model lacks. But
     * cities leave out the walls that neighbours share. */
    double margin = 4 * (reach.max.y - reach.min.y);
    if (exposed_sides(body, facts->kind == OBJECT_BUILDING) > 1.3 * sums.sides + margin)
        return NULL;
    keep_peak(body, sums.peak);
    body->walls = mean_colour(sums.walls);
    body->roof = mean_colour(sums.roof);
    body->storeys = CLAMP(facts->storeys, 0, UINT8_MAX);
    body->year = CLAMP(facts->year, 0, UINT16_MAX);
    return g_steal_pointer(&body);
}

static void put_colour(buffer *out, known_colour own)
{
    buffer_put(out, (uint8_t[]){own.is_known, own.colour.r, own.colour.g, own.colour.b}, 4);
}

static known_colour read_colour(reader *in)
{
    uint32_t bytes = reader_u32(in);
    return (known_colour){bytes >> 24 != 0, {(uint8_t)(bytes >> 16), (uint8_t)(bytes >> 8), (uint8_t)bytes}};
}

void massing_encode(const massing *body, buffer *out)
{
    const int32_t numbers[] = {body->box.min.x,
                               body->box.min.z,
                               box_width(body->box),
                               box_depth(body->box),
                               (int)(body->base * STEPS),
                               body->storeys,
                               body->year};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        buffer_put_u16(out, (uint16_t)numbers[i]);
    put_colour(out, body->walls);
    put_colour(out, body->roof);
    size_t count = 2 * box_columns(body->box);
    uint8_t *bytes = buffer_extend(out, 2 * count);
    /* Steps repeat along a slope where levels do not. */
    uint16_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        uint16_t level = (uint16_t)(isnan(body->tops[i]) ? NO_LEVEL : (int)(body->tops[i] * STEPS));
        bytes[2 * i] = (uint8_t)((uint16_t)(level - previous) >> 8);
        bytes[2 * i + 1] = (uint8_t)(level - previous);
        previous = level;
    }
}

massing *massing_decode(reader *in)
{
    column_pos corner;
    corner.x = (int16_t)reader_u16(in);
    corner.z = (int16_t)reader_u16(in);
    int width = reader_u16(in), depth = reader_u16(in);
    if (MIN(width, depth) < 1 || MAX(width, depth) > LARGEST_BUILDING)
        return NULL;
    g_autoptr(massing) body = massing_new((column_box){corner, {corner.x + width - 1, corner.z + depth - 1}});
    body->base = (float)(int16_t)reader_u16(in) / STEPS;
    body->storeys = reader_u16(in);
    body->year = reader_u16(in);
    body->walls = read_colour(in);
    body->roof = read_colour(in);
    int16_t level = 0;
    for (size_t i = 0; i < 2 * box_columns(body->box); i++) {
        level = (int16_t)(level + reader_u16(in));
        body->tops[i] = level == NO_LEVEL ? NAN : (float)level / STEPS;
    }
    return in->failed ? NULL : g_steal_pointer(&body);
}

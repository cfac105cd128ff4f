#include "gen/models/voxelize/surface.h"

#include "core/hash.h"
#include "gen/models/model_limits.h"

enum {
    MAX_CORNERS = 16, /* a box cuts a triangle down to 9 at most; rounding may double some */
    FIRST_SLOTS = 1 << 10,
};

static const float glass_opacity = 0.9F;  /* below this, a surface is glass */
static const float cut_out_cover = 0.25F; /* below this, a cut-out leaves the voxel empty */
static const double least_weight = 1e-6;  /* of a triangle that only touches the voxel */
/* Exporters double each face with a plain back; the picture on the front is what people see. */
static const float picture_advantage = 2;

typedef struct {
    surface_voxel best;
    float best_score, largest_piece;
    uint32_t material; /* the one being summed; triangles come one material after another */
    float weight;
    texel sum;
} cell;

typedef struct {
    material look;
    bool photographic, cut_out;
} finish;

struct surface {
    GArray *cells;
    uint32_t *slots; /* an open hash table of index + 1 */
    size_t slot_count;
    finish *finishes;
    uint32_t material;
    const texture *image; /* of that material */
    uint32_t facet;
    bool is_upright;
    block_state leaves;
};

typedef struct {
    double at[3];
    double u, v;
} point;

typedef struct {
    point corners[MAX_CORNERS];
    int count;
} piece;

bool material_is_glass(const material *look)
{
    return look->role == MESH_WINDOW || look->opacity < glass_opacity;
}

void surface_voxel_glaze(surface_voxel *voxel, const material *look)
{
    voxel->glass = true;
    voxel->colour = look->colour;
    voxel->photographic = false;
    voxel->block = look->unstated || look->image ? BLOCK_GLASS : BLOCK_AIR;
}

vec3 facet_on_grid(const triangle *facet, const transform *to_grid, vec3 corners[3])
{
    for (int c = 0; c < 3; c++)
        corners[c] = transform_point(to_grid, facet->corners[c].at);
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

static bool is_green(rgb colour)
{
    return colour.g > colour.r && colour.g > colour.b + 10;
}

static cell *cell_at(const surface *found, size_t index)
{
    return &g_array_index(found->cells, cell, index);
}

static uint32_t *find_slot(const surface *found, int x, int y, int z)
{
    /* Voxels above each other get slots beside each other, so that a large model stays in the cache. */
    for (size_t i = hash_xz((uint64_t)(y >> 3), x, z) + (size_t)(y & 7);; i++) {
        uint32_t *slot = &found->slots[i & (found->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const surface_voxel *voxel = &cell_at(found, *slot - 1)->best;
        if (voxel->x == x && voxel->y == y && voxel->z == z)
            return slot;
    }
}

static void resize_slots(surface *found, size_t count)
{
    g_free(found->slots);
    found->slots = g_new0(uint32_t, count);
    found->slot_count = count;
    for (guint i = 0; i < found->cells->len; i++) {
        const surface_voxel *voxel = &cell_at(found, i)->best;
        *find_slot(found, voxel->x, voxel->y, voxel->z) = i + 1;
    }
}

static uint8_t channel(float sum, float alpha)
{
    return (uint8_t)MIN(sum / MAX(alpha, 1e-12F) + 0.5F, 255);
}

/* Lets the material that was being summed compete for the voxel. */
static void settle(const surface *found, cell *voxel)
{
    const finish *kind = &found->finishes[voxel->material];
    float score = kind->cut_out ? voxel->sum.alpha : voxel->weight;
    score *= kind->photographic ? picture_advantage : 1;
    if (score > voxel->best_score) {
        texel sum = voxel->sum;
        voxel->best_score = score;
        voxel->best.colour =
            (rgb){channel(sum.r, sum.alpha), channel(sum.g, sum.alpha), channel(sum.b, sum.alpha)};
        voxel->best.glass =
            kind->look.opacity * (kind->cut_out ? 1 : sum.alpha / voxel->weight) < glass_opacity;
        voxel->best.photographic = kind->photographic;
        voxel->best.block = kind->cut_out && is_green(voxel->best.colour) ? found->leaves : BLOCK_AIR;
        if (kind->look.role == MESH_WINDOW)
            surface_voxel_glaze(&voxel->best, &kind->look);
    }
    voxel->weight = 0;
    voxel->sum = (texel){0};
}

static void add_texel(texel *sum, texel more, float weight)
{
    *sum = (texel){sum->r + more.r * weight, sum->g + more.g * weight, sum->b + more.b * weight,
                   sum->alpha + more.alpha * weight};
}

static texel mean_over(const surface *found, const point *a, const point *b, const point *c)
{
    /* The centres of the four triangles that the midpoints of the edges make. */
    static const double shares[4][2] = {
        {1. / 3, 1. / 3}, {1. / 6, 1. / 6}, {2. / 3, 1. / 6}, {1. / 6, 2. / 3}};
    if (!found->image) {
        rgb plain = found->finishes[found->material].look.colour;
        return (texel){plain.r, plain.g, plain.b, 1};
    }
    double bu = b->u - a->u, bv = b->v - a->v, cu = c->u - a->u, cv = c->v - a->v;
    double area = fabs(bu * cv - bv * cu) / 8;
    texel mean = {0};
    for (int i = 0; i < 4; i++) {
        double u = a->u + bu * shares[i][0] + cu * shares[i][1],
               v = a->v + bv * shares[i][0] + cv * shares[i][1];
        add_texel(&mean, texture_sample(found->image, u, v, area), 0.25F);
    }
    return mean;
}

static vec3 position(const point *corner)
{
    return (vec3){corner->at[0], corner->at[1], corner->at[2]};
}

static void cover_voxel(surface *found, const piece *part, const int at[3])
{
    texel sum = {0};
    float weight = 0;
    const point *first = part->corners;
    for (int i = MIN(2, part->count - 1); i < part->count; i++) {
        const point *second = &first[MAX(i - 1, 0)];
        float area =
            (float)(triangle_area(position(first), position(second), position(&first[i])) + least_weight);
        add_texel(&sum, mean_over(found, first, second, &first[i]), area);
        weight += area;
    }
    if (found->finishes[found->material].cut_out && sum.alpha < weight * cut_out_cover)
        return;

    if ((size_t)found->cells->len * 2 >= found->slot_count)
        resize_slots(found, found->slot_count * 2);
    uint32_t *slot = find_slot(found, at[0], at[1], at[2]);
    if (*slot == 0) {
        cell fresh = {.best = {.x = (int16_t)at[0], .y = (int16_t)at[1], .z = (int16_t)at[2]},
                      .material = found->material};
        *slot = g_array_append_val(found->cells, fresh)->len;
    }
    cell *voxel = cell_at(found, *slot - 1);
    if (voxel->material != found->material)
        settle(found, voxel);
    voxel->material = found->material;
    voxel->weight += weight;
    if (weight > voxel->largest_piece) {
        voxel->largest_piece = weight;
        voxel->best.facet = found->facet;
        voxel->best.is_upright = found->is_upright;
    }
    add_texel(&voxel->sum, sum, 1);
}

static void add_corner(piece *part, const point *corner)
{
    if (part->count < MAX_CORNERS)
        part->corners[part->count++] = *corner;
}

/* Corners on the plane count as above it, as they do for `floor`. */
static void split(const piece *whole, int axis, double plane, piece *below, piece *above)
{
    below->count = above->count = 0;
    for (int i = 0; i < whole->count; i++) {
        const point *from = &whole->corners[i], *to = &whole->corners[i + 1 < whole->count ? i + 1 : 0];
        bool from_below = from->at[axis] < plane;
        add_corner(from_below ? below : above, from);
        if (from_below == (to->at[axis] < plane))
            continue;
        /* From the lower end, so that the triangles on both sides of an edge cut it at the same point. */
        const point *low = from_below ? from : to, *high = from_below ? to : from;
        double share = (plane - low->at[axis]) / (high->at[axis] - low->at[axis]);
        point cut = {.u = low->u + (high->u - low->u) * share, .v = low->v + (high->v - low->v) * share};
        for (int a = 0; a < 3; a++)
            cut.at[a] = a == axis ? plane : low->at[a] + (high->at[a] - low->at[a]) * share;
        add_corner(below, &cut);
        if (high->at[axis] > plane)
            add_corner(above, &cut);
    }
}

/* Slices a piece into slabs along one axis, and each slab along the next. */
static void slice(surface *found, const piece *whole, int axis, int at[3])
{
    if (whole->count <= 0)
        return;
    if (axis == 3) {
        cover_voxel(found, whole, at);
        return;
    }
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < whole->count; i++) {
        low = MIN(low, whole->corners[i].at[axis]);
        high = MAX(high, whole->corners[i].at[axis]);
    }
    piece slab, rests[2];
    const piece *rest = whole;
    for (at[axis] = (int)floor(low); at[axis] + 1 <= high; at[axis]++) {
        if (found->cells->len > LIMIT_MODEL_VOXELS)
            return;
        piece *next = &rests[at[axis] & 1];
        split(rest, axis, at[axis] + 1, &slab, next);
        rest = next;
        slice(found, &slab, axis + 1, at);
    }
    slice(found, rest, axis + 1, at);
}

/* Rounded, so that a wall on the border between two voxels does not waver between them. */
static vec3 grid_position(const transform *to_grid, const vertex *corner)
{
    const double steps = 1024;
    vec3 at = transform_point(to_grid, corner->at);
    return (vec3){rint(at.x * steps) / steps, rint(at.y * steps) / steps, rint(at.z * steps) / steps};
}

static void walk_triangle(surface *found, const mesh *shape, uint32_t number, const transform *to_grid)
{
    const triangle *facet = &g_array_index(shape->triangles, triangle, number);
    piece whole;
    whole.count = 3;
    for (int c = 0; c < 3; c++) {
        vec3 at = grid_position(to_grid, &facet->corners[c]);
        whole.corners[c] = (point){{at.x, at.y, at.z}, facet->corners[c].u, facet->corners[c].v};
    }
    vec3 first = position(whole.corners);
    vec3 normal = vec3_cross(vec3_sub(position(whole.corners + 1), first),
                             vec3_sub(position(whole.corners + 2), first));
    found->facet = number;
    found->is_upright = fabs(normal.y) < 0.3 * vec3_length(normal);
    slice(found, &whole, 0, (int[3]){0});
}

double surface_cost(const mesh *shape, const transform *to_grid)
{
    double cost = 0;
    for (guint i = 0; i < shape->triangles->len; i++) {
        const vertex *corners = g_array_index(shape->triangles, triangle, i).corners;
        vec3 a = grid_position(to_grid, corners), b = grid_position(to_grid, corners + 1),
             c = grid_position(to_grid, corners + 2);
        cost += 1 + triangle_area(a, b, c) + MAX(vec3_length(vec3_sub(b, a)), vec3_length(vec3_sub(c, a)));
    }
    return cost;
}

static void use_material(surface *found, const mesh *shape, uint32_t number, texture_store *textures)
{
    const material *look = &g_array_index(shape->materials, material, number);
    found->material = number;
    found->image = texture_store_get(textures, look);
    found->finishes[number] =
        (finish){*look, found->image != NULL, found->image && texture_is_cut_out(found->image)};
}

static void walk_by_material(surface *found, const mesh *shape, const transform *to_grid,
                             texture_store *textures)
{
    /* A list of triangles for each material, linked by index + 1. */
    g_autofree uint32_t *first = g_new0(uint32_t, shape->materials->len);
    g_autofree uint32_t *next = g_new0(uint32_t, shape->triangles->len);
    for (uint32_t i = shape->triangles->len; i > 0; i--) {
        uint32_t *head = &first[g_array_index(shape->triangles, triangle, i - 1).material];
        next[i - 1] = *head;
        *head = i;
    }
    for (uint32_t number = 0; number < shape->materials->len; number++) {
        if (!first[number] || g_array_index(shape->materials, material, number).role == MESH_CLOSURE)
            continue;
        use_material(found, shape, number, textures);
        for (uint32_t i = first[number]; i && found->cells->len <= LIMIT_MODEL_VOXELS; i = next[i - 1])
            walk_triangle(found, shape, i - 1, to_grid);
    }
}

surface *surface_walk(const mesh *shape, const transform *to_grid, texture_store *textures, error *err)
{
    g_autoptr(surface) found = g_new0(surface, 1);
    found->cells = g_array_new(false, false, sizeof(cell));
    found->finishes = g_new0(finish, shape->materials->len);
    found->leaves = block_with(BLOCK_OAK_LEAVES, "persistent", "true");
    resize_slots(found, FIRST_SLOTS);
    walk_by_material(found, shape, to_grid, textures);
    if (found->cells->len > LIMIT_MODEL_VOXELS) {
        error_set(err, "it has more than %d blocks of surface; check its unit (--unit)", LIMIT_MODEL_VOXELS);
        return NULL;
    }
    for (guint i = 0; i < found->cells->len; i++)
        settle(found, cell_at(found, i));
    return g_steal_pointer(&found);
}

void surface_free(surface *found)
{
    if (!found)
        return;
    g_array_unref(found->cells);
    g_free(found->slots);
    g_free(found->finishes);
    g_free(found);
}

size_t surface_count(const surface *found)
{
    return found->cells->len;
}

const surface_voxel *surface_at(const surface *found, size_t index)
{
    return &cell_at(found, index)->best;
}

surface_voxel *surface_edit(surface *found, size_t index)
{
    return &cell_at(found, index)->best;
}

surface_voxel *surface_voxel_at(surface *found, int x, int y, int z)
{
    ptrdiff_t index = surface_find(found, x, y, z);
    return index < 0 ? NULL : surface_edit(found, (size_t)index);
}

ptrdiff_t surface_find(const surface *found, int x, int y, int z)
{
    return (ptrdiff_t)*find_slot(found, x, y, z) - 1;
}

#include "gen/models/voxelize/pitched_roofs.h"

#include "core/order.h"
#include "gen/buildings/materials.h"
#include "gen/buildings/walls/sides.h"

/* Rise over run. */
static const double pitched_from = 0.12, stairs_from = 0.6, pitched_until = 2.5;

enum { MOST_COVERINGS = 16 };

typedef struct {
    float count, r, g, b;
    bool is_pictured;
    block_state block;
} slope;

typedef struct {
    oklab colour;
    block_state block;
} covering;

static bool is_pitched(const surface_voxel *voxel, const mesh *shape, const transform *to_grid)
{
    const triangle *facet = &g_array_index(shape->triangles, triangle, voxel->facet);
    if (voxel->is_upright || voxel->glass || voxel->block != BLOCK_AIR ||
        g_array_index(shape->materials, material, facet->material).role == MESH_GROUND)
        return false;
    vec3 at[3], normal = facet_on_grid(facet, to_grid, at);
    double rise = hypot(normal.x, normal.z);
    return rise > pitched_from * fabs(normal.y) && rise < pitched_until * fabs(normal.y);
}

static int compare_sizes(const void *a, const void *b)
{
    const slope *first = *(slope *const *)a, *second = *(slope *const *)b;
    return first->count != second->count ? ORDER_OF(second->count, first->count) : ORDER_OF(first, second);
}

/* Photographs from the air are hazy. */
static rgb colour_of(const slope *face)
{
    float grey = (face->r + face->g + face->b) / 3, gain = face->is_pictured ? 1.4F : 1;
    float channels[] = {face->r, face->g, face->b};
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++)
        channels[i] = CLAMP((grey + (channels[i] - grey) * gain) / face->count, 0, 255);
    return (rgb){(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2]};
}

/* The largest faces choose first. In a photograph, one that is only lighter or darker lies in other light. */
static void choose_coverings(GPtrArray *faces)
{
    covering chosen[MOST_COVERINGS];
    size_t count = 0;
    g_ptr_array_sort(faces, compare_sizes);
    for (guint i = 0; i < faces->len; i++) {
        slope *face = faces->pdata[i];
        rgb own = colour_of(face);
        oklab colour = oklab_from_rgb(own);
        float least = !face->is_pictured ? 0.01F : face->count < 8 ? 0.15F : 0.08F;
        for (size_t k = 0; k < count; k++) {
            float gap = hypotf((colour.l - chosen[k].colour.l) * (face->is_pictured ? 0.4F : 1),
                               1.5F * hypotf(colour.a - chosen[k].colour.a, colour.b - chosen[k].colour.b));
            face->block = gap < least ? chosen[k].block : face->block;
            least = MIN(least, gap);
        }
        if (face->block != BLOCK_AIR)
            continue;
        face->block = material_block(NULL, &own, NULL, SURFACE_PITCHED_ROOF);
        if (count < MOST_COVERINGS)
            chosen[count++] = (covering){colour, face->block};
    }
}

/* What has the open air above it touches the inside with no edge of its upper half, so cutting that opens no
 * gap. */
static block_state piece_of(surface *found, const surface_voxel *voxel, const vec3 at[3], vec3 normal,
                            block_state full)
{
    double east = -normal.x / normal.y, south = -normal.z / normal.y, steepest = MAX(fabs(east), fabs(south));
    face up =
        fabs(east) > fabs(south) ? (east > 0 ? FACE_EAST : FACE_WEST) : (south > 0 ? FACE_SOUTH : FACE_NORTH);
    block_pos below = block_beside((block_pos){voxel->x, voxel->y, voxel->z}, face_opposite(up));
    if (surface_find(found, voxel->x, voxel->y + 1, voxel->z) >= 0)
        return full;
    if (hypot(east, south) >= stairs_from)
        return surface_find(found, below.x, below.y, below.z) < 0 ? block_facing(material_stairs(full), up)
                                                                  : full;
    double highest = at[0].y + east * (voxel->x + 0.5 - at[0].x) + south * (voxel->z + 0.5 - at[0].z) +
                     (fabs(east) + fabs(south)) / 2;
    return highest - voxel->y < MAX(0.5, steepest) ? material_slab(full) : full;
}

void tile_pitched_roofs(surface *found, const mesh *shape, const transform *to_grid)
{
    g_autofree slope *slopes = g_new0(slope, shape->triangles->len);
    g_autoptr(GPtrArray) faces = g_ptr_array_new();
    g_autoptr(GPtrArray) pitched = g_ptr_array_new();
    for (size_t i = 0; i < surface_count(found); i++) {
        surface_voxel *voxel = surface_edit(found, i);
        if (!is_pitched(voxel, shape, to_grid))
            continue;
        slope *face = &slopes[voxel->facet];
        if (face->count++ == 0)
            g_ptr_array_add(faces, face);
        face->r += (float)voxel->colour.r;
        face->g += (float)voxel->colour.g;
        face->b += (float)voxel->colour.b;
        face->is_pictured |= voxel->photographic;
        g_ptr_array_add(pitched, voxel);
    }
    choose_coverings(faces);
    for (guint i = 0; i < pitched->len; i++) {
        surface_voxel *voxel = pitched->pdata[i];
        block_state full = slopes[voxel->facet].block;
        vec3 at[3],
            normal = facet_on_grid(&g_array_index(shape->triangles, triangle, voxel->facet), to_grid, at);
        voxel->block = material_stairs(full) != BLOCK_AIR ? piece_of(found, voxel, at, normal, full) : full;
    }
}

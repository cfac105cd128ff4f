/* Prints, as JSON, the milliseconds of processor time that voxelizing and encoding take: for a house of 500
 * triangles, and for the surface of one tower at two sizes. */
#include <stdio.h>
#include <time.h>

#include "gen/models/voxelize/voxelize.h"

/* Round, under a cone that is half as high as it is wide. */
static mesh *tower_of(int sides, double radius, double height)
{
    mesh *shape = mesh_new();
    mesh_add_material(shape, plain_material);
    for (int i = 0; i < sides; i++) {
        double from = 2 * G_PI * i / sides, to = 2 * G_PI * (i + 1) / sides;
        vertex a = {.at = {radius * cos(from), 0, radius * sin(from)}},
               b = {.at = {radius * cos(to), 0, radius * sin(to)}};
        vertex c = {.at = {b.at.x, height, b.at.z}}, d = {.at = {a.at.x, height, a.at.z}};
        vertex middle = {.at = {0, 0, 0}}, tip = {.at = {0, height + radius, 0}};
        triangle facets[] = {{{a, b, c}, 0}, {{a, c, d}, 0}, {{a, b, middle}, 0}, {{c, d, tip}, 0}};
        g_array_append_vals(shape->triangles, facets, G_N_ELEMENTS(facets));
    }
    return shape;
}

static double milliseconds_for(mesh *owned, object_kind kind, int repeats)
{
    g_autoptr(mesh) shape = owned;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_autoptr(texture_store) textures = texture_store_new(warnings);
    transform same = transform_identity();
    error err;
    clock_t start = clock();
    for (int i = 0; i < repeats; i++) {
        g_autoptr(voxels) blocks =
            model_voxelize(shape, &(object_facts){.kind = kind}, &same, 1, textures, &err);
        g_assert(blocks);
        buffer packed = {0};
        voxels_encode(blocks, &packed);
        buffer_free(&packed);
    }
    return 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / repeats;
}

int main(void)
{
    printf("{\"house\": %f, ", milliseconds_for(tower_of(125, 9, 10), OBJECT_BUILDING, 1000));
    printf("\"tower\": %f, ", milliseconds_for(tower_of(125, 30, 80), OBJECT_STRUCTURE, 12));
    printf("\"doubled\": %f}\n", milliseconds_for(tower_of(125, 60, 160), OBJECT_STRUCTURE, 6));
    return 0;
}

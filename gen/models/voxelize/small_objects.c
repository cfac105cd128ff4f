#include "gen/models/voxelize/small_objects.h"

#include "gen/buildings/materials.h"

static voxels *gathered(GArray *runs, voxels *old)
{
    voxels *shape = g_new0(voxels, 1);
    shape->run_count = runs->len;
    shape->runs = (void *)g_array_free(runs, FALSE);
    voxels_free(old);
    return shape;
}

static void add_run(GArray *runs, voxel_run column, int from, int to, block_state block)
{
    if (from <= to)
        g_array_append_vals(
            runs, &(voxel_run){column.x, (int16_t)from, column.z, (uint16_t)(to - from + 1), block}, 1);
}

static int top_of(const voxel_run *run)
{
    return run->y + run->length - 1;
}

/* The last run of the column that begins at `first`. */
static size_t column_end(const voxels *shape, size_t first)
{
    while (first + 1 < shape->run_count && !voxels_starts_column(shape, first + 1))
        first++;
    return first;
}

/* The first run of the column nearest to the middle of those that reach the bottom. */
static size_t find_trunk(const voxels *shape, int bottom)
{
    double x = 0, z = 0, count = 0, least = INFINITY;
    size_t nearest = 0;
    for (const voxel_run *run = shape->runs; run < shape->runs + shape->run_count; run++) {
        x += run->y == bottom ? run->x : 0;
        z += run->y == bottom ? run->z : 0;
        count += run->y == bottom;
    }
    for (size_t i = 0; i < shape->run_count; i = column_end(shape, i) + 1) {
        double distance = hypot(shape->runs[i].x - x / count, shape->runs[i].z - z / count);
        nearest = distance < least ? i : nearest;
        least = MIN(least, distance);
    }
    return nearest;
}

bool resembles_a_tree(const voxels *shape)
{
    voxel_extent extent = voxels_extent(shape, (column_pos){0, 0});
    size_t green = 0, columns = 0, feet = 0;
    for (size_t i = 0; i < shape->run_count; i++) {
        const voxel_run *run = &shape->runs[i];
        rgb colour = block_side_colour(run->block);
        green += colour.g > colour.r && colour.g > colour.b + 25 ? run->length : 0;
        columns += voxels_starts_column(shape, i);
        feet += run->y == extent.min_y;
    }
    return 5 * green > 3 * extent.count && 3 * feet < columns &&
           3 * (extent.max_y - extent.min_y) > 2 * MAX(box_width(extent.box), box_depth(extent.box));
}

voxels *as_tree(voxels *shape)
{
    voxel_extent extent = voxels_extent(shape, (column_pos){0, 0});
    block_state leaves = block_with(BLOCK_OAK_LEAVES, "persistent", "true");
    int height = extent.max_y - extent.min_y, crown = extent.min_y + MAX(height / 4, MIN(height - 1, 3));
    size_t trunk = find_trunk(shape, extent.min_y);
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(voxel_run));
    for (size_t i = 0, last; i < shape->run_count; i = last + 1) {
        last = column_end(shape, i);
        voxel_run column = shape->runs[i];
        int from = MAX(column.y, crown), top = top_of(&shape->runs[last]);
        if (i == trunk) {
            from = extent.min_y + 2 * height / 3 + 1;
            top = MAX(top, from);
            add_run(runs, column, extent.min_y, from - 1, BLOCK_OAK_LOG);
        }
        add_run(runs, column, from, top, leaves);
    }
    return gathered(runs, shape);
}

static bool has_block(const voxels *shape, block_pos at)
{
    for (size_t i = voxels_seek(shape, column_of_block(at));
         i < shape->run_count && shape->runs[i].x == at.x && shape->runs[i].z == at.z; i++) {
        if (shape->runs[i].y <= at.y && at.y <= top_of(&shape->runs[i]))
            return true;
    }
    return false;
}

static block_state post_like(block_state block)
{
    rgb colour = block_side_colour(block);
    if (colour.r > colour.b + 30)
        return BLOCK_SPRUCE_FENCE;
    return colour.g < 90 ? BLOCK_POLISHED_DEEPSLATE_WALL : BLOCK_ANDESITE_WALL;
}

static block_state slab_like(block_state block)
{
    rgb colour = block_side_colour(block);
    block_state slab = material_slab(material_block(NULL, &colour, NULL, SURFACE_PITCHED_ROOF));
    return slab != BLOCK_AIR ? slab : block;
}

voxels *as_furniture(voxels *shape, double height)
{
    int ground = voxels_extent(shape, (column_pos){0, 0}).min_y;
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(voxel_run));
    for (size_t i = 0; i < shape->run_count; i++) {
        voxel_run run = shape->runs[i];
        /* Its lowest layer is that of the ground, which stays. */
        if (height < 1.2 && voxels_starts_column(shape, i))
            add_run(runs, run, ground + 1, ground + 1, slab_like(run.block));
        for (int y = MAX(run.y, ground + 1); height >= 1.2 && y <= top_of(&run); y++) {
            bool is_post = block_traits_of[run.block].opacity > 0;
            for (face side = FACE_NORTH; side < FACE_COUNT; side++)
                is_post = is_post && !has_block(shape, block_beside((block_pos){run.x, y, run.z}, side));
            add_run(runs, run, y, y, is_post ? post_like(run.block) : run.block);
        }
    }
    return gathered(runs, shape);
}

#include "gen/buildings/patches.h"

static patch *patch_for(patchwork *all, const building *house, uint32_t stack, int z)
{
    for (int i = all->count; i-- > 0;) {
        if (all->items[i].stack == stack)
            return &all->items[i];
    }
    patch *added = &all->items[all->count++];
    *added = (patch){stack, building_stack(house, stack), (uint16_t)all->count, (uint8_t)z, (uint8_t)z};
    return added;
}

void patchwork_find(patchwork *out, const building *house, chunk *blocks)
{
    column_box box = box_intersection(house->box, box_of_chunk(blocks->pos));
    out->blocks = blocks;
    out->count = 0;
    memset(out->numbers, 0, sizeof out->numbers);
    for (int z = box.min.z; z <= box.max.z; z++) {
        const uint32_t *stacks = building_row(house, (column_pos){box.min.x, z});
        uint16_t *numbers = out->numbers + section_index(box.min.x & 15, 0, z & 15);
        for (int x = 0, width = box_width(box); x < width;) {
            uint32_t stack = stacks[x];
            uint16_t number = 0;
            if (stack != NO_STACK) {
                patch *own = patch_for(out, house, stack, z & 15);
                own->last_z = (uint8_t)(z & 15);
                number = own->number;
            }
            for (; x < width && stacks[x] == stack; x++)
                numbers[x] = number;
        }
    }
}

typedef uint16_t half_row __attribute__((vector_size(CHUNK_SIZE), aligned(2), may_alias));

static void fill_layers(const patchwork *all, const patch *own, block_state *layer, int count,
                        block_state block)
{
    const half_row *numbers = (const half_row *)all->numbers;
    for (int i = 2 * own->first_z; i < 2 * own->last_z + 2; i += 2) {
        half_row west = (half_row)(numbers[i] == own->number),
                 east = (half_row)(numbers[i + 1] == own->number);
        half_row *row = (half_row *)layer + i;
        for (int y = 0; y < count; y++, row += 2 * CHUNK_SIZE) {
            row[0] = (row[0] & ~west) | (block & west);
            row[1] = (row[1] & ~east) | (block & east);
        }
    }
}

void patch_fill(const patchwork *all, const patch *own, int from_y, int to_y, block_state block)
{
    world_height height = all->blocks->height;
    int last = MIN(to_y, world_max_y(height)) - height.min_y;
    for (int y = MAX(from_y - height.min_y, 0); y <= last; y = (y | 15) + 1) {
        section *part = &all->blocks->sections[y >> 4];
        if (part->blocks || part->fill != block)
            fill_layers(all, own, section_blocks(part) + section_index(0, y, 0), MIN(last, y | 15) - y + 1,
                        block);
    }
}

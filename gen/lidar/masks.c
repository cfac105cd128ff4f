#include "gen/lidar/masks.h"

#include <glib.h>
#include <string.h>

/* Each step may go as far as all before it, and one more. */
static void spread(uint8_t *mask, field_size size, int radius)
{
    size_t width = (size_t)size.width, count = field_count(size);
    g_autofree uint8_t *before = g_malloc0(count);
    for (int done = 0, step; done < radius; done += step) {
        step = MIN(done + 1, radius - done);
        memcpy(before, mask, count);
        for (size_t row = 0; row < count; row += width) {
            for (size_t i = row; i + step < row + width; i++)
                mask[i] |= before[i + step];
            for (size_t i = row + step; i < row + width; i++)
                mask[i] |= before[i - step];
        }
        memcpy(before, mask, count);
        size_t rows = (size_t)step * width;
        for (size_t i = 0; i + rows < count; i++)
            mask[i] |= before[i + rows];
        for (size_t i = rows; i < count; i++)
            mask[i] |= before[i - rows];
    }
}

static void shrink(uint8_t *mask, field_size size, int radius)
{
    size_t count = field_count(size);
    for (size_t i = 0; i < count; i++)
        mask[i] ^= 1;
    spread(mask, size, radius);
    for (size_t i = 0; i < count; i++)
        mask[i] ^= 1;
}

uint8_t *mask_grown(const uint8_t *mask, field_size size, int radius)
{
    uint8_t *out = g_memdup2(mask, field_count(size));
    spread(out, size, radius);
    return out;
}

uint8_t *mask_closed(const uint8_t *mask, field_size size, int radius)
{
    uint8_t *out = mask_grown(mask, size, radius);
    shrink(out, size, radius);
    return out;
}

uint8_t *mask_opened(const uint8_t *mask, field_size size, int radius)
{
    uint8_t *out = g_memdup2(mask, field_count(size));
    shrink(out, size, radius);
    spread(out, size, radius);
    return out;
}

void mask_visit(const uint8_t *mask, field_size size, void (*visit)(void *context, const field_patch *patch),
                void *context)
{
    size_t count = field_count(size);
    g_autofree uint8_t *left = g_memdup2(mask, count);
    g_autofree uint32_t *cells = g_new(uint32_t, count);
    field_patch patch = {.cells = cells};
    for (uint8_t *next = left; (next = memchr(next, 1, count - (size_t)(next - left)));) {
        field_take_patch(left, size, (size_t)(next - left), &patch);
        visit(context, &patch);
    }
}

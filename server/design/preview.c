/* The ground that a preview would give: green glass where it fills, and red where it cuts. */
#include "server/design/designer.h"

#define PLATE_HEIGHT 0.2F

enum { MOST_GHOSTS = 600, GHOST_SIGHT = 256 };

typedef struct {
    column_pos corner;
    int side;
    float old_y, new_y;
} ghost;

static bool add_ghost(GArray *ghosts, generator *gen, const earthworks *const works[2], grid cell, error *err)
{
    column_pos at = grid_column(cell, 0);
    float ground_m[2];
    for (int i = 0; i < 2; i++) {
        if (!generator_earth(gen, works[i], STAGE_COUNT, grid_over((column_box){at, at}, 1), &ground_m[i],
                             NULL, err))
            return false;
    }
    ghost found = {grid_area(cell).min, cell.step, (float)feet_y_of(generator_geo(gen), ground_m[0]),
                   (float)feet_y_of(generator_geo(gen), ground_m[1])};
    if (fabsf(found.new_y - found.old_y) > PLATE_HEIGHT)
        g_array_append_val(ghosts, found);
    return true;
}

GArray *ghosts_find(generator *gen, const earthworks *before, const earthworks *after, error *err)
{
    g_autoptr(GArray) boxes = earthworks_changed_boxes(before, after);
    double columns = 0;
    for (guint i = 0; i < boxes->len; i++)
        columns += (double)field_count(grid_over(g_array_index(boxes, column_box, i), 1).size);
    int step = MAX((int)ceil(sqrt(columns / MOST_GHOSTS)), 1);
    g_autoptr(GArray) ghosts = g_array_new(FALSE, FALSE, sizeof(ghost));
    for (guint i = 0; i < boxes->len; i++) {
        column_box box = g_array_index(boxes, column_box, i);
        grid cells = grid_over(box, step);
        for (size_t n = 0; n < field_count(cells.size); n++) {
            column_pos at = grid_column(cells, n);
            if (box_contains(box, at) && !add_ghost(ghosts, gen, (const earthworks *[]){before, after},
                                                    grid_over((column_box){at, at}, step), err))
                return NULL;
        }
    }
    return g_steal_pointer(&ghosts);
}

void ghosts_show(designer *own, const GArray *ghosts)
{
    g_ptr_array_set_size(own->ghosts, 0);
    for (guint i = 0; ghosts && designer_player(own) && i < ghosts->len; i++) {
        ghost box = g_array_index(ghosts, ghost, i);
        bool fills = box.new_y > box.old_y;
        /* A cut lies under the ground that is still there, so its outline shows through. */
        prop_look look = {PROP_BLOCK,
                          .block = fills ? BLOCK_LIME_STAINED_GLASS : BLOCK_RED_STAINED_GLASS,
                          .size = {(float)box.side, fabsf(box.new_y - box.old_y) + (fills ? 0 : PLATE_HEIGHT),
                                   (float)box.side},
                          .shows_through = !fills,
                          .is_bright = true,
                          .sight = GHOST_SIGHT};
        pose at = {.x = box.corner.x, .y = MIN(box.old_y, box.new_y), .z = box.corner.z};
        g_ptr_array_add(own->ghosts,
                        prop_new(own->room->srv, &look, at, (prop_audience){.only = own->from.id}));
    }
}

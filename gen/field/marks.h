/* Mapped shapes as marks on a grid. */
#pragma once
#include "gen/field/outline.h"
#include "gen/osm/summary.h"

/* Sets the cells of an area, or those within `radius` blocks of a line, to `value`. */
void marks_draw(uint8_t *marks, grid cells, const feature *shape, double radius, uint8_t value);
/* Likewise those that OpenStreetMap files cover. */
void marks_draw_coverage(uint8_t *marks, grid cells, const osm_summary *summary, uint8_t value);

/* The cells that hold the box, counted from the grid's corner. May be empty. */
column_box grid_cells_of(grid cells, column_box area);
/* The cells that may lie within `radius` of a segment, likewise. */
column_box grid_cells_near(grid cells, map_point from, map_point to, double radius);

static inline map_point grid_centre(grid cells, int x, int z)
{
    return (map_point){(cells.x + x + 0.5) * cells.step, (cells.z + z + 0.5) * cells.step};
}

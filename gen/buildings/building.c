#include "gen/buildings/building.h"

const char *const building_purposes[] = {
    "house", "terrace", "apartments", "office", "retail",     "civic",     "worship", "industrial",
    "farm",  "parking", "garage",     "shed",   "greenhouse", "structure", "canopy",  NULL};

wall_list building_walls_in_row(const building *house, column_pos first, int32_t last_x)
{
    enum { FEW = 8 };
    if (first.z < house->box.min.z || first.z > house->box.max.z)
        return (wall_list){house->walls, 0};
    const uint32_t *row = house->first_walls + (first.z - house->box.min.z);
    const building_wall *start = house->walls + row[0], *row_end = house->walls + row[1];
    for (size_t count = row[1] - row[0]; count > FEW; count -= count / 2)
        start += start[count / 2].at.x < first.x ? count / 2 : 0;
    while (start < row_end && start->at.x < first.x)
        start++;
    const building_wall *end = start;
    while (end < row_end && end->at.x <= last_x)
        end++;
    return (wall_list){start, (size_t)(end - start)};
}

wall_list building_walls_at(const building *house, column_pos at)
{
    return building_walls_in_row(house, at, at.x);
}

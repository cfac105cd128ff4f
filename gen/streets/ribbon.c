#include "gen/streets/ribbon.h"

#include "gen/field/outline.h"

/* From one station to the next. */
typedef struct {
    const station *from;
    uint32_t index;
    bool is_last;
    double x, z, length, reach;
    float grade;
} leg;

/* Where two parallel lines cross a row that lies `down` from a station: from `west` to `east` of the station,
 * each plus `down * lean`. */
typedef struct {
    double west, east, lean;
} slab;

/* Where `east * x + down * z` lies between `low` and `high`. Lines along the rows limit nothing in them. */
static slab slab_of(double x, double z, double low, double high)
{
    if (fabs(x) < 1e-9)
        return (slab){-1e9, 1e9, 0};
    return (slab){(x > 0 ? low : high) / x, (x > 0 ? high : low) / x, -z / x};
}

/* How far past its end a leg must reach to fill the outside of the turn there. */
static double overhang(const leg *part)
{
    if (part->is_last)
        return part->reach;
    map_point a = part->from[0].at, b = part->from[1].at, c = part->from[2].at;
    map_point in = {b.x - a.x, b.z - a.z}, out = {c.x - b.x, c.z - b.z};
    double sine = fabs(in.x * out.z - in.z * out.x) / (part->length * point_distance(b, c));
    return (in.x * out.x + in.z * out.z < 0 ? 1 : sine) * part->reach + 1e-6;
}

/* `latest` is that of the run's first column. */
static inline void sweep_run(ribbon *band, leg part, column_pos at, int last_x, uint32_t *latest)
{
    const station from = *part.from;
    const float loop_length = 2 * (float)part.reach + STATION_SPACING;
    const double down = at.z + 0.5 - from.at.z;
    const uint32_t first_number = band->numbered + 1;
    ribbon_column *columns = band->columns;
    uint32_t count = (uint32_t)band->count;
    for (; at.x <= last_x; at.x++, latest++) {
        double east = at.x + 0.5 - from.at.x;
        double ahead = east * part.x + down * part.z, across = down * part.x - east * part.z;
        double within = ahead;
        float beyond = 0;
        if (ahead < 0 || ahead > part.length) {
            within = ahead < 0 ? 0 : part.length;
            across = copysign(sqrt(across * across + (ahead - within) * (ahead - within)), across);
            beyond = ahead < 0 || part.is_last ? (float)fabs(ahead - within) : 0;
        }
        if (fabs(across) > part.reach)
            continue;
        float along = from.along + (float)within;
        uint32_t place = *latest - first_number;
        if (place >= count || along - columns[place].along >= loop_length) {
            place = count++;
            *latest = first_number + place;
        } else if (fabsf((float)across) >= fabsf(columns[place].across)) {
            continue;
        }
        columns[place] = (ribbon_column){
            at,         along,         (float)across, beyond,    from.level + part.grade * (float)within,
            part.grade, (float)part.x, (float)part.z, part.index};
    }
    band->count = count;
}

static void sweep_leg(ribbon *band, const course *line, uint32_t index, double reach, column_box area)
{
    const station *from = &line->stations[index], *to = from + 1;
    double length = point_distance(from->at, to->at);
    double x = (to->at.x - from->at.x) / length, z = (to->at.z - from->at.z) / length;
    const leg part = {from,
                      index,
                      index + 2 == line->count,
                      x,
                      z,
                      length,
                      reach,
                      (to->level - from->level) / (float)length};
    double back = index == 0 ? -reach : 0, front = length + overhang(&part), spread = fabs(x) * reach;
    int first_row = (int)MAX(ceil(from->at.z + MIN(back * z, front * z) - spread - 0.5), area.min.z);
    int last_row = (int)MIN(floor(from->at.z + MAX(back * z, front * z) + spread - 0.5), area.max.z);
    const slab ends = slab_of(x, z, back, front), sides = slab_of(-z, x, -reach, reach);
    int width = box_width(area);
    double origin = from->at.x - 0.5 - area.min.x;
    for (int row = first_row; row <= last_row; row++) {
        double down = row + 0.5 - from->at.z;
        double west = origin + MAX(ends.west + down * ends.lean, sides.west + down * sides.lean);
        double east = origin + MIN(ends.east + down * ends.lean, sides.east + down * sides.lean);
        if (east < 0 || west >= width)
            continue;
        west = MAX(west, 0);
        int first = (int)west + ((int)west < west), last = (int)MIN(east, width - 1);
        if (band->count + (size_t)width > band->room) {
            band->room = 2 * band->room + 8 * (size_t)width;
            band->columns = g_renew(ribbon_column, band->columns, band->room);
        }
        sweep_run(band, part, (column_pos){area.min.x + first, row}, area.min.x + last,
                  band->latest + (size_t)(row - area.min.z) * width + first);
    }
}

void ribbon_sweep(ribbon *band, const course *line, float reach, column_box area)
{
    band->numbered += (uint32_t)band->count;
    band->count = 0;
    size_t size = (size_t)box_width(area) * box_depth(area);
    if (size > band->latest_room) {
        g_free(band->latest);
        band->latest = g_new0(uint32_t, band->latest_room = size);
    }
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        map_point from = line->stations[i].at, to = line->stations[i + 1].at;
        if (MAX(from.z, to.z) + reach >= area.min.z && MIN(from.z, to.z) - reach <= area.max.z + 1 &&
            MAX(from.x, to.x) + reach >= area.min.x && MIN(from.x, to.x) - reach <= area.max.x + 1)
            sweep_leg(band, line, i, reach, area);
    }
}

void ribbon_clear(ribbon *band)
{
    g_free(band->columns);
    g_free(band->latest);
}

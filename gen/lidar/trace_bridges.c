/* A patch of bridge returns becomes a way from landing to landing. */
#include "gen/lidar/masks.h"
#include "gen/lidar/tracing.h"

#define SMALLEST_M2 8
#define LANDING_WITHIN_M 1.0F
#define NARROWEST_ROAD_M 4
#define LONG_BRIDGE 2.5 /* times its width */
#define SLICE_M 12
#define APPROACH_M 3

enum { DIRECTIONS = 36, MOST_SAMPLES = 200 };

typedef struct {
    double x, z;
} vector;

typedef struct {
    tracing *into;
    const scene *view;
    column_box own;
} bridge_work;

static vector centre_of(const scene *view, size_t cell)
{
    size_t row = cell / (size_t)view->size.width;
    return (vector){(double)(cell % (size_t)view->size.width) + 0.5, (double)row + 0.5};
}

/* Whether, going that way, one steps from the deck onto dry ground. */
static bool lands(const scene *view, vector at, vector way)
{
    float deck = NAN;
    for (; at.x >= 0 && at.z >= 0 && at.x < view->size.width && at.z < view->size.height;
         at = (vector){at.x + way.x, at.z + way.z}) {
        size_t i = (size_t)at.z * view->size.width + (size_t)at.x;
        if (!view->spanned[i])
            return !view->wet[i] && view->cells[i].grounds && view->ground[i] > deck - LANDING_WITHIN_M;
        deck = view->cells[i].decks && !(view->cells[i].deck > deck + LANDING_WITHIN_M / 2)
                   ? view->cells[i].deck
                   : deck;
    }
    return false;
}

/* Directions are averaged with their angles doubled, so that opposite ones agree. */
static double direction_of(const scene *view, const field_patch *patch, vector middle)
{
    vector spread = {0}, crossing = {0};
    double size = 0;
    for (size_t i = 0; i < patch->count; i++) {
        vector at = centre_of(view, patch->cells[i]);
        double x = at.x - middle.x, z = at.z - middle.z;
        spread = (vector){spread.x + x * x - z * z, spread.z + 2 * x * z};
        size += x * x + z * z;
    }
    bool is_long =
        size + hypot(spread.x, spread.z) > LONG_BRIDGE * LONG_BRIDGE * (size - hypot(spread.x, spread.z));
    double most = 0;
    size_t stride = 1 + patch->count / MOST_SAMPLES;
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        double angle = G_PI * turn / DIRECTIONS, share = 0;
        vector way = {cos(angle), sin(angle)};
        for (size_t i = 0; i < patch->count; i += stride) {
            vector at = centre_of(view, patch->cells[i]);
            share += lands(view, at, way) && lands(view, at, (vector){-way.x, -way.z});
        }
        share *= (double)stride / (double)patch->count;
        most = fmax(most, share);
        crossing = (vector){crossing.x + pow(share, 4) * cos(2 * angle),
                            crossing.z + pow(share, 4) * sin(2 * angle)};
    }
    double agreement = crossing.x * spread.x + crossing.z * spread.z;
    vector chosen = most > 0.3 && !(is_long && agreement > 0) ? crossing : spread;
    return atan2(chosen.z, chosen.x) / 2;
}

static double along(vector way, vector from, vector to)
{
    return (to.x - from.x) * way.x + (to.z - from.z) * way.z;
}

/* Through the middles of its slices, so that it follows a bend. */
static OGRGeometryH centre_line(const scene *view, const field_patch *patch, vector middle, vector way)
{
    double first = 0, last = 0;
    for (size_t i = 0; i < patch->count; i++) {
        double distance = along(way, middle, centre_of(view, patch->cells[i]));
        first = fmin(first, distance);
        last = fmax(last, distance);
    }
    double length = last - first + 1, width = (double)patch->count / length;
    int slices = MAX((int)(length / fmax(scene_cells(view, SLICE_M), 2 * width)), 1);
    g_autofree double *sums = g_new0(double, slices);
    g_autofree double *counts = g_new0(double, slices);
    vector across = {-way.z, way.x};
    for (size_t i = 0; i < patch->count; i++) {
        vector at = centre_of(view, patch->cells[i]);
        int slice = (int)((along(way, middle, at) - first) / length * slices);
        sums[slice] += along(across, middle, at);
        counts[slice]++;
    }
    OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
    for (int point = -1; point <= slices; point++) {
        int slice = CLAMP(point, 0, slices - 1);
        double forward = point < 0         ? first - 1
                         : point == slices ? last + 1
                                           : first + (point + 0.5) * length / slices;
        double aside = sums[slice] / fmax(counts[slice], 1);
        OGR_G_AddPoint_2D(line, view->area.min.x + middle.x + way.x * forward + across.x * aside,
                          view->area.min.z + middle.z + way.z * forward + across.z * aside);
    }
    return line;
}

/* A deck that meets no street is railed in at its end. */
static void write_approach(const bridge_work *work, OGRGeometryH line, int end, int before, const char *tags)
{
    vector at = {OGR_G_GetX(line, end), OGR_G_GetY(line, end)};
    vector way = {at.x - OGR_G_GetX(line, before), at.z - OGR_G_GetY(line, before)};
    double step = APPROACH_M / 2.0 / work->view->cell_m / hypot(way.x, way.z);
    OGRGeometryH approach = OGR_G_CreateGeometry(wkbLineString);
    for (int i = 0; i <= 2; i++)
        OGR_G_AddPoint_2D(approach, at.x + way.x * step * i, at.z + way.z * step * i);
    tracing_write(work->into, approach, tags);
}

static void take_bridge(void *context, const field_patch *patch)
{
    const bridge_work *work = context;
    const scene *view = work->view;
    vector middle = {0};
    for (size_t i = 0; i < patch->count; i++) {
        vector at = centre_of(view, patch->cells[i]);
        middle = (vector){middle.x + at.x / (double)patch->count, middle.z + at.z / (double)patch->count};
    }
    column_pos place = {view->area.min.x + (int32_t)middle.x, view->area.min.z + (int32_t)middle.z};
    if (scene_area_m2(view, patch->count) < SMALLEST_M2 || !box_contains(work->own, place))
        return;
    double angle = direction_of(view, patch, middle);
    OGRGeometryH line = centre_line(view, patch, middle, (vector){cos(angle), sin(angle)});
    double width_m = (double)patch->count / (OGR_G_Length(line) - 1) * view->cell_m;
    g_autofree char *street =
        g_strdup_printf("\"highway\":\"%s\",\"width\":\"%.0f\"",
                        width_m < NARROWEST_ROAD_M ? "footway" : "service", fmax(width_m, 1));
    g_autofree char *deck = g_strconcat(street, ",\"bridge\":\"yes\",\"layer\":\"1\"", NULL);
    int last = OGR_G_GetPointCount(line) - 1;
    write_approach(work, line, 0, 1, street);
    write_approach(work, line, last, last - 1, street);
    work->into->bridges += tracing_write(work->into, line, deck);
}

void trace_bridges(tracing *into, const scene *view, column_box own)
{
    mask_visit(view->spanned, view->size, take_bridge, &(bridge_work){into, view, own});
}

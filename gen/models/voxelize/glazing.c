#include "gen/models/voxelize/glazing.h"

#include "core/order.h"
#include "gen/field/field.h"
#include "gen/models/voxelize/window_pattern.h"

enum { MOST_PIXELS = 4 << 20, TURNS = 60 /* directions of walls that are told apart, in half a circle */ };

static const double least_wall_m = 2, least_pane_m2 = 0.15;

/* An upright triangle with a picture. Places along it are measured towards `way`, which is level. */
typedef struct {
    const triangle *facet;
    vec3 way;
    int turn, depth; /* equal for the triangles of one plane */
    double from, to;
} wall_facet;

typedef struct {
    surface *found;
    const mesh *shape;
    const transform *to_grid;
    double block_m;
    texture_store *textures;
} glazier;

/* In blocks. */
typedef struct {
    vec3 corner; /* of the picture's first pixel */
    vec3 way;
    double length, height, area;
    double pixel;
} wall;

static const material *material_of(const glazier *work, const triangle *facet)
{
    return &g_array_index(work->shape->materials, material, facet->material);
}

static bool is_upright(vec3 normal)
{
    return fabs(normal.y) < 0.2 * vec3_length(normal);
}

static int compare_facets(const void *a, const void *b)
{
    const wall_facet *first = a, *second = b;
    if (first->turn != second->turn || first->depth != second->depth)
        return first->turn != second->turn ? first->turn - second->turn : first->depth - second->depth;
    return first->from != second->from ? ORDER_OF(first->from, second->from)
                                       : ORDER_OF(first->facet, second->facet);
}

/* By plane, and along each. */
static GArray *pictured_facets(const glazier *work)
{
    GArray *facets = g_array_new(FALSE, FALSE, sizeof(wall_facet));
    for (guint i = 0; i < work->shape->triangles->len; i++) {
        const triangle *facet = &g_array_index(work->shape->triangles, triangle, i);
        const material *look = material_of(work, facet);
        vec3 at[3], normal = facet_on_grid(facet, work->to_grid, at);
        if (!look->image || material_is_glass(look) || look->role == MESH_DOOR || look->role == MESH_ROOF ||
            !is_upright(normal) || vec3_length(normal) * work->block_m * work->block_m < 0.02)
            continue;
        /* Either side may be the front. The seam of the directions lies where few walls do. */
        double angle = atan2(normal.x, -normal.z);
        angle -= G_PI * floor(angle / G_PI + 0.5 / TURNS);
        vec3 way = {cos(angle), 0, sin(angle)};
        double depth_m = (at[0].z * way.x - at[0].x * way.z) * work->block_m;
        double along[] = {vec3_dot(at[0], way), vec3_dot(at[1], way), vec3_dot(at[2], way)};
        wall_facet next = {facet,
                           way,
                           (int)lround(angle / G_PI * TURNS),
                           (int)floor(2 * depth_m + 0.37),
                           MIN(MIN(along[0], along[1]), along[2]),
                           MAX(MAX(along[0], along[1]), along[2])};
        g_array_append_val(facets, next);
    }
    g_array_sort(facets, compare_facets);
    return facets;
}

/* It lies in the plane of its largest triangle. */
static wall wall_of(const glazier *work, const wall_facet *facets, size_t count)
{
    wall made = {.pixel = 1 / (WALL_PIXELS_PER_METRE * work->block_m)};
    double largest = 0, from = INFINITY, to = -INFINITY, low = INFINITY, high = -INFINITY;
    vec3 at[3];
    for (size_t i = 0; i < count; i++) {
        double area = vec3_length(facet_on_grid(facets[i].facet, work->to_grid, at)) / 2;
        made.area += area;
        made.way = area > largest ? facets[i].way : made.way;
        made.corner = area > largest ? at[0] : made.corner;
        largest = MAX(largest, area);
    }
    for (size_t i = 0; i < count; i++) {
        facet_on_grid(facets[i].facet, work->to_grid, at);
        for (int c = 0; c < 3; c++) {
            double along = vec3_dot(vec3_sub(at[c], made.corner), made.way);
            from = MIN(from, along);
            to = MAX(to, along);
            low = MIN(low, at[c].y);
            high = MAX(high, at[c].y);
        }
    }
    made.corner = vec3_add_scaled(made.corner, made.way, from);
    made.corner.y = low;
    made.length = to - from;
    made.height = high - low;
    return made;
}

static void draw_facet(const glazier *work, const wall *plane, const triangle *facet, wall_picture *picture)
{
    const texture *image = texture_store_get(work->textures, material_of(work, facet));
    vec3 at[3];
    double x[3], y[3];
    facet_on_grid(facet, work->to_grid, at);
    for (int c = 0; c < 3; c++) {
        x[c] = vec3_dot(vec3_sub(at[c], plane->corner), plane->way) / plane->pixel - 0.5;
        y[c] = (at[c].y - plane->corner.y) / plane->pixel - 0.5;
    }
    const vertex *own = facet->corners;
    double bu = own[1].u - own[0].u, bv = own[1].v - own[0].v, cu = own[2].u - own[0].u,
           cv = own[2].v - own[0].v;
    double twice = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    if (!image || fabs(twice) < 1e-6)
        return;
    double area = fabs((bu * cv - bv * cu) / twice);
    int last_row = MIN((int)MAX(MAX(y[0], y[1]), y[2]), picture->height - 1);
    int last = MIN((int)MAX(MAX(x[0], x[1]), x[2]), picture->width - 1);
    for (int row = MAX((int)MIN(MIN(y[0], y[1]), y[2]), 0); row <= last_row; row++) {
        for (int column = MAX((int)MIN(MIN(x[0], x[1]), x[2]), 0); column <= last; column++) {
            double b = ((column - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (row - y[0])) / twice;
            double c = ((x[1] - x[0]) * (row - y[0]) - (column - x[0]) * (y[1] - y[0])) / twice;
            if (b < -1e-6 || c < -1e-6 || b + c > 1 + 1e-6)
                continue;
            texel seen = texture_sample(image, own[0].u + bu * b + cu * c, own[0].v + bv * b + cv * c, area);
            if (seen.alpha > 0.9F)
                picture->pixels[(size_t)row * (size_t)picture->width + (size_t)column] =
                    oklab_from_rgb((rgb){(uint8_t)seen.r, (uint8_t)seen.g, (uint8_t)seen.b});
        }
    }
}

typedef struct {
    int first, last;
} block_range;

/* At least one block, and as many for equal sizes wherever they lie. Rounding leans down, to leave piers. */
static block_range blocks_between(double from, double to)
{
    int count = MAX((int)(fabs(to - from) + 0.35), 1), first = (int)floor((from + to - count) / 2 + 0.5);
    return (block_range){first, first + count - 1};
}

/* It is narrowed to leave a pier within `pitch` pixels. A wall at an angle to the grid is two blocks thick in
 * places. */
static void glaze_box(const glazier *work, const wall *plane, window_box box, int pitch)
{
    bool along_x = fabs(plane->way.x) >= fabs(plane->way.z);
    double start = along_x ? plane->corner.x : plane->corner.z, pace = along_x ? plane->way.x : plane->way.z;
    double aside = along_x ? plane->corner.z : plane->corner.x,
           drift = (along_x ? plane->way.z : plane->way.x) / pace;
    double give = 0.15 / work->block_m;
    double centre = start + (box.left + box.right) / 2.0 * plane->pixel * pace;
    double width = MIN((box.right - box.left) * plane->pixel * fabs(pace),
                       floor(pitch * plane->pixel * fabs(pace) + 0.15) - 1);
    block_range across = blocks_between(centre - MAX(width, 1) / 2, centre + MAX(width, 1) / 2);
    block_range up =
        blocks_between(plane->corner.y + box.bottom * plane->pixel, plane->corner.y + box.top * plane->pixel);
    for (int along = across.first; along <= across.last; along++) {
        double middle = aside + (along + 0.5 - start) * drift, reach = fabs(drift) / 2 + give;
        for (int depth = (int)floor(middle - reach); depth <= (int)floor(middle + reach); depth++) {
            for (int y = up.first; y <= up.last; y++) {
                surface_voxel *voxel =
                    surface_voxel_at(work->found, along_x ? along : depth, y, along_x ? depth : along);
                if (voxel && voxel->photographic && voxel->is_upright)
                    voxel->glass = voxel->is_pictured_window = true;
            }
        }
    }
}

/* Windows that all but share their bottom and top get those of the row's median, so that a row stays one. */
static void level_rows(GArray *windows)
{
    window_box *all = (void *)windows->data;
    g_autofree bool *is_done = g_new0(bool, windows->len + 1);
    g_autofree guint *row = g_new(guint, windows->len + 1);
    for (guint i = 0; i < windows->len; i++) {
        int count = 0, bottoms = 0, tops = 0, slack = 2 + (all[i].top - all[i].bottom) / 6;
        for (guint k = i; k < windows->len && !is_done[i]; k++) {
            if (is_done[k] || abs(all[k].bottom - all[i].bottom) > slack ||
                abs(all[k].top - all[i].top) > slack)
                continue;
            row[count++] = k;
            bottoms += all[k].bottom;
            tops += all[k].top;
        }
        for (int k = 0; k < count; k++) {
            all[row[k]].bottom = (bottoms + count / 2) / count;
            all[row[k]].top = (tops + count / 2) / count;
            is_done[row[k]] = true;
        }
    }
}

static int compare_in_rows(const void *a, const void *b)
{
    const window_box *first = a, *second = b;
    return first->bottom != second->bottom ? first->bottom - second->bottom
           : first->top != second->top     ? first->top - second->top
                                           : first->left - second->left;
}

/* Windows that follow each other more closely than two blocks cannot be kept apart. A long row of them would
 * be ragged, and so becomes one ribbon. */
static void join_close_rows(GArray *windows, double pixel)
{
    enum { LONG_ROW = 6 };
    g_array_sort(windows, compare_in_rows);
    window_box *all = (void *)windows->data;
    for (guint first = 0, last; first < windows->len; first = last + 1) {
        guint close = 0;
        for (last = first;
             last + 1 < windows->len && all[last + 1].bottom == all[first].bottom &&
             all[last + 1].top == all[first].top && (all[last + 1].left - all[last].right) * pixel < 4;
             last++)
            close += (all[last + 1].left - all[last].left) * pixel < 1.7;
        if (last - first >= LONG_ROW && 2 * close > last - first)
            all[first].right = all[last].right;
    }
}

/* From middle to middle, to the nearer of the windows beside one; without any, more than the wall is long. */
static int pitch_at(const GArray *windows, guint index)
{
    const window_box *all = (const void *)windows->data, *own = all + index;
    int pitch = MOST_PIXELS;
    for (guint i = index - (index > 0); i <= index + 1 && i < windows->len; i++) {
        if (all[i].bottom == own->bottom && (all[i].left >= own->right || all[i].right <= own->left))
            pitch = MIN(pitch, abs(all[i].left + all[i].right - own->left - own->right) / 2);
    }
    return pitch;
}

static void glaze_wall(const glazier *work, const wall_facet *facets, size_t count)
{
    wall plane = wall_of(work, facets, count);
    wall_picture picture = {(int)ceil(plane.length / plane.pixel), (int)ceil(plane.height / plane.pixel),
                            NULL};
    size_t pixels = (size_t)picture.width * (size_t)picture.height;
    /* Thin beams that span a wide plane are no wall. */
    if (MIN(plane.length, plane.height) * work->block_m < least_wall_m || pixels > MOST_PIXELS ||
        plane.length * plane.height > 8 * plane.area)
        return;
    g_autofree oklab *colours = picture.pixels = g_new(oklab, pixels);
    for (size_t i = 0; i < pixels; i++)
        colours[i] = (oklab){NAN, 0, 0};
    for (size_t i = 0; i < count; i++)
        draw_facet(work, &plane, facets[i].facet, &picture);
    g_autoptr(GArray) windows = windows_in(&picture);
    level_rows(windows);
    join_close_rows(windows, plane.pixel);
    for (guint i = 0; i < windows->len; i++)
        glaze_box(work, &plane, g_array_index(windows, window_box, i), pitch_at(windows, i));
}

static void glaze_pictures(const glazier *work)
{
    g_autoptr(GArray) facets = pictured_facets(work);
    const wall_facet *all = (const void *)facets->data;
    for (guint first = 0, end; first < facets->len; first = end) {
        double reached = all[first].to;
        for (end = first + 1; end < facets->len && all[end].turn == all[first].turn &&
                              all[end].depth == all[first].depth && all[end].from < reached + 1;
             end++)
            reached = MAX(reached, all[end].to);
        glaze_wall(work, all + first, end - first);
    }
}

/* A pane smaller than a block loses it to the wall, and one that is set back hides behind the wall's rim. */
static void glaze_pane(const glazier *work, const triangle *facet)
{
    const material *look = material_of(work, facet);
    vec3 at[3], normal = facet_on_grid(facet, work->to_grid, at);
    if (!material_is_glass(look) || vec3_length(normal) / 2 * work->block_m * work->block_m < least_pane_m2)
        return;
    vec3 low = at[0], high = at[0];
    for (int c = 1; c < 3; c++) {
        low = (vec3){MIN(low.x, at[c].x), MIN(low.y, at[c].y), MIN(low.z, at[c].z)};
        high = (vec3){MAX(high.x, at[c].x), MAX(high.y, at[c].y), MAX(high.z, at[c].z)};
    }
    if (!is_upright(normal) || vec3_length(vec3_sub(high, low)) * work->block_m > 6)
        return;
    bool along_x = fabs(normal.z) >= fabs(normal.x);
    block_range across = along_x ? blocks_between(low.x, high.x) : blocks_between(low.z, high.z);
    block_range up = blocks_between(low.y, high.y);
    double reveal = 0.35 / work->block_m;
    int from = (int)floor((along_x ? low.z : low.x) - reveal),
        to = (int)floor((along_x ? high.z : high.x) + reveal);
    for (int along = across.first; along <= across.last; along++) {
        for (int depth = from; depth <= to; depth++) {
            for (int y = up.first; y <= up.last; y++) {
                surface_voxel *voxel =
                    surface_voxel_at(work->found, along_x ? along : depth, y, along_x ? depth : along);
                if (voxel && !voxel->glass)
                    surface_voxel_glaze(voxel, look);
            }
        }
    }
}

/* Smooth panes, green as thick glass is, between dark bars that cross the whole picture. */
static bool shows_only_glazing(const texture *image)
{
    enum { SIDE = 48, ALL = SIDE * SIDE };
    const float bar_darker = 0.12F, green = -0.003F, smooth = 0.02F;
    oklab colours[ALL];
    float lights[ALL], greenness = 0, roughness = 0, panes = 0;
    for (int i = 0; i < ALL; i++) {
        int row = i / SIDE;
        texel seen = texture_sample(image, (i % SIDE + 0.5) / SIDE, (row + 0.5) / SIDE, 0.25 / ALL);
        colours[i] = oklab_from_rgb((rgb){(uint8_t)seen.r, (uint8_t)seen.g, (uint8_t)seen.b});
        lights[i] = colours[i].l;
    }
    float dark = quantile(lights, ALL, 0.6) - bar_darker;
    int bars = 0;
    bool was_bar = false;
    for (const oklab *row = colours; row < colours + ALL; row += SIDE) {
        int dark_count = 0;
        for (int x = 1; x < SIDE; x++) {
            dark_count += row[x].l < dark;
            if (row[x].l < dark || row[x - 1].l < dark)
                continue;
            panes++;
            greenness += row[x].a;
            roughness += fabsf(row[x].l - row[x - 1].l);
        }
        bool is_bar = dark_count > SIDE * 4 / 5;
        bars += is_bar && !was_bar;
        was_bar = is_bar;
    }
    return bars >= 2 && greenness < green * panes && roughness < smooth * panes;
}

/* Glass roofs and domes have no wall for their panes to stand out from. */
static void glaze_roofs(const glazier *work)
{
    enum { UNSEEN, GLAZING, OTHER };
    g_autofree uint8_t *verdicts = g_malloc0(work->shape->materials->len);
    /* Twice, for the upright parts that came before the verdict on their picture. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < surface_count(work->found); i++) {
            surface_voxel *voxel = surface_edit(work->found, i);
            const triangle *facet = &g_array_index(work->shape->triangles, triangle, voxel->facet);
            const material *look = material_of(work, facet);
            uint8_t *verdict = &verdicts[facet->material];
            if (*verdict == UNSEEN && (!voxel->is_upright || look->role == MESH_ROOF)) {
                const texture *image = texture_store_get(work->textures, look);
                *verdict = image && shows_only_glazing(image) ? GLAZING : OTHER;
            }
            if (*verdict == GLAZING)
                surface_voxel_glaze(voxel, look);
        }
    }
}

void glaze(surface *found, const mesh *shape, const transform *to_grid, double block_m,
           texture_store *textures)
{
    glazier work = {found, shape, to_grid, block_m, textures};
    glaze_pictures(&work);
    glaze_roofs(&work);
    for (guint i = 0; i < shape->triangles->len; i++)
        glaze_pane(&work, &g_array_index(shape->triangles, triangle, i));
}

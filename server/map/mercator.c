#include "server/map/mercator.h"

#include <math.h>

#include "core/units.h"
#include "gen/field/outline.h"
#include "gen/geo/sphere.h"

#define EQUATOR_M 40075016.686
/* The world's projection folds over on the far side of the Earth. */
#define FARTHEST_DEGREES 80

enum { MAX_ZOOM = 22, MESH_STEP = 32, MESH_SIDE = PICTURE_SIDE / MESH_STEP + 1 };

/* Where every MESH_STEPth corner of a pixel lies in the world; NaN where it has no place. */
typedef struct {
    map_point points[MESH_SIDE][MESH_SIDE];
    tile_range parts;
} mesh;

bool mercator_exists(tile_id id)
{
    return id.level >= 0 && id.level <= MAX_ZOOM && id.x >= 0 && id.z >= 0 && MAX(id.x, id.z) < 1 << id.level;
}

/* `x` and `y` are in pixels from the tile's corner. */
static lat_lon place_of_pixel(tile_id id, double x, double y)
{
    double across = ldexp(id.x + x / PICTURE_SIDE, -id.level),
           down = ldexp(id.z + y / PICTURE_SIDE, -id.level);
    return (lat_lon){mercator_latitude(down), across * 360 - 180};
}

static int32_t column_within(double value, int32_t low, int32_t high)
{
    return (int32_t)floor(CLAMP(value, low - 1, high + 1));
}

static void lay_mesh(const tile_store *tiles, tile_id id, mesh *out)
{
    const generator *gen = world_generator(tiles_world(tiles));
    const world_settings *config = &world_config(tiles_world(tiles))->world;
    column_box border = generator_border(gen), covered = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int row = 0; row < MESH_SIDE; row++) {
        for (int column = 0; column < MESH_SIDE; column++) {
            lat_lon place = place_of_pixel(id, column * MESH_STEP, row * MESH_STEP);
            map_point *point = &out->points[row][column];
            if (fabs(remainder(place.lon - config->origin_lon, 360)) > FARTHEST_DEGREES ||
                !geo_to_map(generator_geo(gen), place, point)) {
                *point = (map_point){NAN, NAN};
                continue;
            }
            column_pos at = {column_within(point->x, border.min.x, border.max.x),
                             column_within(point->z, border.min.z, border.max.z)};
            covered = box_union(covered, (column_box){at, at});
        }
    }
    double lat =
        CLAMP(config->origin_lat, place_of_pixel(id, 0, PICTURE_SIDE).lat, place_of_pixel(id, 0, 0).lat);
    double pixel_blocks =
        geo_blocks(generator_geo(gen), ldexp(EQUATOR_M / PICTURE_SIDE, -id.level) * cos(radians_of(lat)));
    int level = (int)CLAMP(round(log2(pixel_blocks)), 0, tiles_max_level(tiles));
    covered = box_intersection(covered, border);
    out->parts = box_is_empty(covered) ? (tile_range){level, {{0, 0}, {-1, -1}}} : tiles_over(covered, level);
}

tile_range mercator_parts(const tile_store *tiles, tile_id id)
{
    mesh laid;
    lay_mesh(tiles, id, &laid);
    return laid.parts;
}

static map_point point_of_pixel(const mesh *laid, double x, double y)
{
    int column = (int)(x / MESH_STEP), row = (int)(y / MESH_STEP);
    double across = x / MESH_STEP - column, down = y / MESH_STEP - row;
    const map_point *upper = &laid->points[row][column], *lower = &laid->points[row + 1][column];
    return point_between(point_between(upper[0], upper[1], across), point_between(lower[0], lower[1], across),
                         down);
}

static rgba pixel_under(const mesh *laid, const GPtrArray *pictures, map_point point)
{
    column_box range = laid->parts.range;
    double cell = 1 << laid->parts.level;
    double x = point.x / cell - range.min.x * (double)PICTURE_SIDE,
           z = point.z / cell - range.min.z * (double)PICTURE_SIDE;
    if (!(x >= 0 && z >= 0 && x < box_width(range) * PICTURE_SIDE && z < box_depth(range) * PICTURE_SIDE))
        return (rgba){0};
    const rgba *picture = pictures->pdata[(int)z / PICTURE_SIDE * box_width(range) + (int)x / PICTURE_SIDE];
    return picture[(int)z % PICTURE_SIDE * PICTURE_SIDE + (int)x % PICTURE_SIDE];
}

/* The mean of four places within the pixel, each counted as far as it is opaque. */
static rgba resample(const mesh *laid, const GPtrArray *pictures, int x, int y)
{
    int red = 0, green = 0, blue = 0, alpha = 0;
    for (int n = 0; n < 4; n++) {
        rgba seen = pixel_under(laid, pictures,
                                point_of_pixel(laid, x + (n & 1 ? 0.75 : 0.25), y + (n & 2 ? 0.75 : 0.25)));
        red += seen.r * seen.a;
        green += seen.g * seen.a;
        blue += seen.b * seen.a;
        alpha += seen.a;
    }
    return alpha == 0 ? (rgba){0}
                      : (rgba){(uint8_t)(red / alpha), (uint8_t)(green / alpha), (uint8_t)(blue / alpha),
                               (uint8_t)(alpha / 4)};
}

bool mercator_paint(tile_store *tiles, tile_id id, rgba *out, error *err)
{
    mesh laid;
    lay_mesh(tiles, id, &laid);
    column_box range = laid.parts.range;
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);
    for (int32_t z = range.min.z; z <= range.max.z; z++) {
        for (int32_t x = range.min.x; x <= range.max.x; x++) {
            g_autoptr(GBytes) png =
                tiles_get(tiles, (tile_id){FORM_PICTURE, id.layer, laid.parts.level, x, z}, err);
            if (!png)
                return false;
            g_ptr_array_add(pictures, picture_unpack(png));
        }
    }
    for (int i = 0; pictures->len > 0 && i < PICTURE_PIXELS; i++)
        out[i] = resample(&laid, pictures, i % PICTURE_SIDE, i / PICTURE_SIDE);
    return true;
}

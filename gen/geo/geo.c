#include "gen/geo/geo.h"

#include <math.h>
#include <proj.h>
#include <pthread.h>

/* The game's own limit is 30 million; this leaves room for aprons. */
#define FARTHEST_BLOCK 29e6

/* Ground is eased within a sixteenth of the world's height, and stays a few blocks from either end. */
enum { EASED_SHARE = 16, SPARE_BLOCKS = 4 };

struct geo {
    pthread_mutex_t *lock; /* a PROJ object serves one thread at a time */
    PJ_CONTEXT *context;
    PJ *projection;
    char *definition;
    double origin_lon;
    local_frame at_origin;
    int sea_level_y;
    world_height height;
};

geo *geo_new(const world_settings *world, error *err)
{
    char lat[G_ASCII_DTOSTR_BUF_SIZE], lon[G_ASCII_DTOSTR_BUF_SIZE];
    geo *frame = g_new0(geo, 1);
    frame->lock = g_new(pthread_mutex_t, 1);
    pthread_mutex_init(frame->lock, NULL);
    frame->definition = g_strdup_printf("+proj=tmerc +lat_0=%s +lon_0=%s +k=1 +datum=WGS84 +units=m",
                                        g_ascii_dtostr(lat, sizeof lat, world->origin_lat),
                                        g_ascii_dtostr(lon, sizeof lon, world->origin_lon));
    frame->context = proj_context_create();
    proj_log_level(frame->context, PJ_LOG_NONE);
    frame->projection = proj_create(frame->context, frame->definition);
    if (!frame->projection) {
        error_set(err, "%g,%g cannot be the origin of a map", world->origin_lat, world->origin_lon);
        geo_free(frame);
        return NULL;
    }
    double turn = proj_torad(world->rotate);
    frame->at_origin = (local_frame){cos(turn), sin(turn), world->scale};
    frame->origin_lon = world->origin_lon;
    frame->sea_level_y = world->sea_level_y;
    frame->height = (world_height){world->min_y, world->height};
    return frame;
}

void geo_free(geo *frame)
{
    if (!frame)
        return;
    proj_destroy(frame->projection);
    proj_context_destroy(frame->context);
    g_free(frame->definition);
    g_free(frame->lock);
    g_free(frame);
}

const char *geo_projection(const geo *frame)
{
    return frame->definition;
}

static PJ_XY project(const geo *frame, PJ_DIRECTION direction, double x, double y)
{
    pthread_mutex_lock(frame->lock);
    PJ_COORD result = proj_trans(frame->projection, direction, proj_coord(x, y, 0, 0));
    pthread_mutex_unlock(frame->lock);
    return result.xy;
}

/* The bearing of the turn points up the map, along -z. */
map_offset local_to_map(local_frame local, local_offset offset)
{
    return (map_offset){(offset.east * local.cos_turn - offset.north * local.sin_turn) * local.scale,
                        offset.up * local.scale,
                        -(offset.east * local.sin_turn + offset.north * local.cos_turn) * local.scale};
}

projected_point geo_to_projected(const geo *frame, map_point point)
{
    local_frame local = frame->at_origin;
    return (projected_point){(point.x * local.cos_turn - point.z * local.sin_turn) / local.scale,
                             -(point.x * local.sin_turn + point.z * local.cos_turn) / local.scale};
}

/* Around the two points of the equator that lie a quarter of the way round the Earth, the projection's series
 * diverges, and PROJ may answer with any position, even one inside the world. */
static bool is_near_singularity(const geo *frame, lat_lon place)
{
    const double within_degrees = 10;
    return fabs(place.lat) < within_degrees &&
           fabs(remainder(place.lon - frame->origin_lon - 90, 180)) < within_degrees;
}

bool geo_to_map(const geo *frame, lat_lon place, map_point *out)
{
    PJ_XY metres = project(frame, PJ_FWD, proj_torad(place.lon), proj_torad(place.lat));
    map_offset blocks = local_to_map(frame->at_origin, (local_offset){metres.x, metres.y, 0});
    /* The origin itself must not fall into column -1 through a rounding error. */
    *out = (map_point){round(blocks.x * 1e6) / 1e6, round(blocks.z * 1e6) / 1e6};
    return fabs(out->x) < FARTHEST_BLOCK && fabs(out->z) < FARTHEST_BLOCK &&
           !is_near_singularity(frame, place);
}

bool geo_to_column(const geo *frame, lat_lon place, column_pos *out)
{
    map_point point;
    if (!geo_to_map(frame, place, &point))
        return false;
    *out = (column_pos){(int32_t)floor(point.x), (int32_t)floor(point.z)};
    return true;
}

lat_lon geo_to_lat_lon(const geo *frame, map_point point)
{
    projected_point metres = geo_to_projected(frame, point);
    PJ_XY radians = project(frame, PJ_INV, metres.east, metres.north);
    return (lat_lon){proj_todeg(radians.y), proj_todeg(radians.x)};
}

map_point column_centre(column_pos at)
{
    return (map_point){at.x + 0.5, at.z + 0.5};
}

bool geo_box(const geo *frame, const lat_lon corners[2], column_box *out)
{
    /* Parallels bend on the map, so the corners alone would not do. */
    enum { STEPS = 8 };
    double lon_span = remainder(corners[1].lon - corners[0].lon, 360);
    for (int row = 0; row <= STEPS; row++) {
        for (int step = 0; step <= STEPS; step++) {
            lat_lon place = {corners[0].lat + (corners[1].lat - corners[0].lat) * row / STEPS,
                             corners[0].lon + lon_span * step / STEPS};
            column_pos at;
            if (!geo_to_column(frame, place, &at))
                return false;
            *out = row + step == 0 ? (column_box){at, at} : box_union(*out, (column_box){at, at});
        }
    }
    return true;
}

column_box geo_square(const geo *frame, double metres)
{
    int32_t reach = (int32_t)CLAMP(ceil(geo_blocks(frame, metres)), 1, FARTHEST_BLOCK);
    return (column_box){{-reach, -reach}, {reach - 1, reach - 1}};
}

local_frame geo_local_frame(const geo *frame, lat_lon place)
{
    const double half_step = 5e-5;
    map_point south, north;
    if (!geo_to_map(frame, (lat_lon){place.lat - half_step, place.lon}, &south) ||
        !geo_to_map(frame, (lat_lon){place.lat + half_step, place.lon}, &north))
        return frame->at_origin;
    double length = hypot(north.x - south.x, north.z - south.z);
    return (local_frame){(south.z - north.z) / length, (south.x - north.x) / length, frame->at_origin.scale};
}

double geo_blocks(const geo *frame, double metres)
{
    return metres * frame->at_origin.scale;
}

double geo_metres(const geo *frame, double blocks)
{
    return blocks / frame->at_origin.scale;
}

world_height geo_height(const geo *frame)
{
    return frame->height;
}

/* Starts with slope 1 and never reaches `room`. */
static double eased(double excess, double room)
{
    return excess * room / (excess + room);
}

int geo_eased_margin(int height)
{
    return height / EASED_SHARE + SPARE_BLOCKS;
}

double geo_level(const geo *frame, double elevation_m)
{
    double y = frame->sea_level_y + geo_blocks(frame, elevation_m);
    int margin = geo_eased_margin(frame->height.height);
    double low = frame->height.min_y + margin, high = world_max_y(frame->height) - margin;
    if (y < low)
        y = low - eased(low - y, margin - SPARE_BLOCKS);
    else if (y > high)
        y = high + eased(y - high, margin - SPARE_BLOCKS);
    return y;
}

int geo_surface_y(const geo *frame, double elevation_m)
{
    return (int)floor(geo_level(frame, elevation_m) + 0.5);
}

double geo_elevation(const geo *frame, int y)
{
    return geo_metres(frame, y - frame->sea_level_y);
}

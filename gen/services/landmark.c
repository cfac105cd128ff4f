#include "gen/services/landmark.h"

#include <math.h>

#include "gen/geo/sphere.h"
#include "gen/services/built_in.h"

/* Paris, which every worldwide set of files has. */
#define LANDMARK_LAT 48.86
#define LANDMARK_LON 2.35

enum { HEAD_BYTES = 64, PATIENCE_S = 2 };

static bool is_built_in(const service *from)
{
    const built_in_service *known = built_in_services;
    while (known->row.name && !g_str_equal(known->row.name, from->row.name))
        known++;
    return known->row.name != NULL;
}

/* Of tiles, the one that shows the whole Earth. */
static file_name landmark_of(const service *from)
{
    if (from->cut == CUT_DEGREES)
        return (file_name){0, (int32_t)((180 + LANDMARK_LON) / from->row.file_degrees),
                           (int32_t)((90 - LANDMARK_LAT) / from->row.file_degrees)};
    int zoom = from->kind == KIND_COG ? from->row.zoom : 0;
    return (file_name){zoom, (int32_t)ldexp(0.5 + LANDMARK_LON / 360, zoom),
                       (int32_t)ldexp(mercator_down(LANDMARK_LAT), zoom)};
}

bool landmark_check(downloads *net, const service *from, error *err)
{
    file_name name = landmark_of(from);
    /* From a service that can lack no file, a 404 is a failure anyway. */
    if (!service_may_lack_files(from) || !is_built_in(from) || !service_has_file(from, &name))
        return true;
    g_autofree char *url = service_url(from, name, false);
    download_request request = {url, from->label, .length = from->kind == KIND_COG ? HEAD_BYTES : 0,
                                .bodies = BODY_RASTER, .fresh_since = g_get_real_time()};
    download_result result;
    return download_wait(net, &request, PATIENCE_S, &result) == DOWNLOAD_DATA ||
           error_set(err, "%s, even for a place that it should cover", result.why.message);
}

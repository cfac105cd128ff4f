#include "server/cli/init_place.h"

#include <math.h>

#include "core/files.h"
#include "gen/download/geocoder.h"

/* The world has no folder yet, and will not ask again. */
static GArray *look_up(const download_settings *config, const char *name, error *err)
{
    GError *cause = NULL;
    g_autofree char *scratch = g_dir_make_tmp("terrablock-XXXXXX", &cause);
    if (!scratch) {
        error_take(err, cause);
        return NULL;
    }
    downloads *net = downloads_open(config, scratch);
    GArray *places = geocode(net, config, name, NULL, err);
    downloads_close(net);
    folder_remove(scratch);
    return places;
}

bool init_find_place(const download_settings *config, const char *name, FILE *notes, lat_lon *out, error *err)
{
    g_autoptr(GArray) found = look_up(config, name, err);
    if (!found)
        return false;
    const named_place *places = (const void *)found->data;
    *out = (lat_lon){round(places->at.lat * 1e6) / 1e6, round(places->at.lon * 1e6) / 1e6};
    fprintf(notes, "%-11s %s (%s), at %.6f,%.6f; found by " GEOCODER_CREDIT "\n", "place", places->name,
            places->kind, out->lat, out->lon);
    for (guint i = 1; i < found->len; i++) {
        if (places[i].is_namesake)
            fprintf(notes, "%-11s or --at %.6f,%.6f for %s (%s)\n", "", places[i].at.lat, places[i].at.lon,
                    places[i].name, places[i].kind);
    }
    fflush(notes);
    return true;
}

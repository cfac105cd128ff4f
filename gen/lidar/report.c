#include "gen/lidar/report.h"

#include <inttypes.h>
#include <math.h>

#include "core/log.h"
#include "core/units.h"
#include "gen/lidar/scan.h"

#define INDENT "            "

static void put_bounds(GString *out, const GPtrArray *scans)
{
    lat_lon least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (guint i = 0; i < 4 * scans->len; i++) {
        const raster *file = ((const scan *)scans->pdata[i / 4])->place;
        lat_lon at;
        if (raster_place(file, i & 1 ? file->size.width : 0, i & 2 ? file->size.height : 0, &at)) {
            least = (lat_lon){fmin(least.lat, at.lat), fmin(least.lon, at.lon)};
            most = (lat_lon){fmax(most.lat, at.lat), fmax(most.lon, at.lon)};
        }
    }
    g_string_append_printf(out, INDENT "lies in %.5f,%.5f,%.5f,%.5f\n", least.lat, least.lon, most.lat,
                           most.lon);
}

static void put_classes(GString *out, const point_tally *tally)
{
    static const char *const names[POINT_KINDS] = {"unclassified", "ground",   "road",   "water",
                                                   "vegetation",   "building", "bridge", "noise"};
    g_string_append(out, INDENT);
    const char *comma = "";
    for (int kind = 0; kind < POINT_KINDS; kind++) {
        if (tally->by_kind[kind] > 0) {
            g_string_append_printf(out, "%s%s: %" PRIu64, comma, names[kind], tally->by_kind[kind]);
            comma = ", ";
        }
    }
    g_string_append_printf(out, "%s%s\n", tally->has_colour ? "; with colour" : "",
                           tally->has_colour && tally->has_infrared ? " and infrared" : "");
}

char *survey_report(const survey_findings *found)
{
    const scan *first = found->scans->pdata[0];
    const raster *place = first->place;
    const uint64_t *counts = found->tally->by_kind;
    GString *out = g_string_new(NULL);
    g_autofree char *path = text_printable(place->path);
    g_autofree char *crs = text_printable(place->crs_name);
    g_string_append_printf(out, "%-11s %s", source_role_name(place->setting->role), path);
    if (found->scans->len > 1)
        g_string_append_printf(out, " and %u more", found->scans->len - 1);
    g_autofree char *unit = place->value_scale == 1 ? g_strdup("metres")
                            : unit_is_foot(place->value_scale)
                                ? g_strdup("feet")
                                : g_strdup_printf("steps of %g m", place->value_scale);
    g_string_append_printf(out, "\n" INDENT "%" PRIu64 " %s in %s; heights in %s\n",
                           first->cloud ? found->tally->points : counts[POINT_OTHER],
                           first->cloud ? "points" : "pixels", crs, unit);
    put_bounds(out, found->scans);
    if (first->cloud)
        put_classes(out, found->tally);
    g_string_append_printf(out, INDENT "in cells of %g m; buildings traced: %zu, bridges: %zu\n",
                           found->cell_m, found->buildings, found->bridges);
    for (guint i = 0; i < place->notes->len; i++)
        g_string_append_printf(out, INDENT "assumed: %s\n", (const char *)place->notes->pdata[i]);
    if (counts[POINT_GROUND] + counts[POINT_ROAD] == 0)
        g_string_append_printf(out, INDENT "assumed: its lowest smooth parts are the ground, since %s\n",
                               first->cloud ? "no point is classed as such"
                                            : "no elevation file lies under it");
    if (counts[POINT_BUILDING] == 0 && counts[POINT_OTHER] > 0)
        g_string_append(out, INDENT
                        "assumed: what stands high is a building if it is made of planes, and else a tree\n");
    return g_string_free(out, FALSE);
}

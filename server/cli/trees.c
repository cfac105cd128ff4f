#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>

#include "core/text.h"
#include "gen/field/grid.h"
#include "gen/tree_list.h"
#include "server/cli/area_option.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"
#include "server/world/world.h"

enum { WIDEST_AREA = 1 << 15 }; /* blocks */

typedef struct {
    FILE *file;
    const cli_area *area;
    size_t count;
} tree_file;

/* The columns of a box reach a little beyond its meridians. */
static bool is_asked_for(const cli_area *area, lat_lon place)
{
    const lat_lon *corners = area->corners;
    return !area->has_box ||
           ((place.lat - corners[0].lat) * (place.lat - corners[1].lat) <= 0 &&
            remainder(place.lon - corners[0].lon, 360) * remainder(place.lon - corners[1].lon, 360) <= 0);
}

static void write_tree(const listed_tree *one, void *context)
{
    tree_file *out = context;
    if (is_asked_for(out->area, one->place))
        fprintf(out->file,
                "%s\n{\"type\":\"Feature\",\"geometry\":{\"type\":\"Point\",\"coordinates\":[%.7f,%.7f]},"
                "\"properties\":"
                "{\"height_m\":%.1f,\"crown_m\":%.1f,\"height\":%.1f,\"crown\":%.1f,\"source\":\"%s\","
                "\"species\":\"%s\"}}",
                out->count++ ? "," : "", one->place.lon, one->place.lat, one->height_m, one->crown_m,
                one->height_m, one->crown_m, one->source, one->species);
}

static bool write_tiles(generator *gen, column_box columns, tree_file *out, error *err)
{
    int side = generator_tile_size();
    grid tiles = grid_over(columns, side);
    progress *bar = progress_start("Finding trees", "tiles");
    bool ok = true;
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", out->file);
    for (size_t n = 0; ok && n < field_count(tiles.size); n++) {
        column_pos middle = grid_column(tiles, n);
        column_box tile = box_of_square(floor_div(middle.x, side), floor_div(middle.z, side), side);
        ok = generator_list_trees(gen, box_intersection(tile, columns), write_tree, out, err);
        progress_update(bar, n + 1, field_count(tiles.size));
    }
    fputs("\n]}\n", out->file);
    progress_end(bar);
    return ok;
}

/* Under another name until it is whole, so that a failure leaves an older file as it was. */
static bool write_file(generator *gen, const cli_area *area, const char *path, bool as_json, error *err)
{
    column_box columns;
    if (!cli_area_columns(area, gen, &columns, err))
        return false;
    if (MAX(box_width(columns), box_depth(columns)) > WIDEST_AREA)
        return error_set(err, "the area is more than %d blocks across: ask for it in parts", WIDEST_AREA);
    g_autofree char *partial = g_strconcat(path, ".part", NULL);
    tree_file out = {fopen(partial, "w"), area, 0};
    if (!out.file)
        return error_set(err, "cannot write %s: %s", path, g_strerror(errno));
    bool ok = write_tiles(gen, columns, &out, err), is_written = !ferror(out.file);
    is_written = fclose(out.file) == 0 && is_written;
    if (ok && (!is_written || g_rename(partial, path) != 0))
        ok = error_set(err, "cannot write %s: %s", path, g_strerror(errno));
    if (ok && as_json)
        printf("{\"trees\":%zu}\n", out.count);
    else if (ok)
        printf("Wrote %s: %zu tree%s.\n", path, out.count, out.count == 1 ? "" : "s");
    else
        g_remove(partial);
    return ok;
}

int cli_trees(int argc, char **argv)
{
    cli_area area = {0};
    const char *path = NULL;
    bool as_json = false;
    const cli_option options[] = {
        CLI_AREA_OPTIONS(&area),
        {"output", "FILE.geojson", "the file to write", cli_text, &path, .letter = 'o'},
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {"trees",
                               "DIR (--bbox BOX | --radius METRES) -o FILE.geojson",
                               "Writes an area's trees as points, with height, crown, species and source.",
                               1,
                               1,
                               options};
    cli_arguments args;
    error err;
    if (!cli_parse(&syntax, argc, argv, &args))
        return args.status;
    if (!cli_area_check(&area, &err))
        return cli_usage_error(&syntax, "%s", err.message);
    if (!path)
        return cli_usage_error(&syntax, "name the file with -o FILE.geojson");
    if (!text_matches("\\.(geo)?json$", path))
        return cli_usage_error(&syntax, "%s: trees are written as GeoJSON, so the name must end in .geojson",
                               path);

    world *place = world_open(args.operands[0], (world_options){.access = WORLD_READ}, &err);
    if (!place)
        return cli_fail(&err);
    int status = write_file(world_generator(place), &area, path, as_json, &err) ? EXIT_DONE : cli_fail(&err);
    return world_close(place, &err) ? status : cli_fail(&err);
}

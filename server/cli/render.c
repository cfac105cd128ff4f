#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/text.h"
#include "server/cli/area_option.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"
#include "server/map/json_forms.h"
#include "server/render/render.h"
#include "server/world/world.h"

enum { DEFAULT_SIZE = 1600, ISO_HEADING = 315, EYE_TILT = 8 };

static chunk *load_chunk(void *place, chunk_pos pos, error *err)
{
    return world_chunk_unlit(place, pos, err);
}

static void report_tiles(size_t done, size_t count, void *bar)
{
    progress_update(bar, done, count);
}

/* Found out before the work, not after it. */
static bool check_writable(const char *path, error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 || error_set(err, "cannot write %s: %s", path, g_strerror(errno));
}

static void print_result(const char *path, const picture *image, column_box area, bool as_json)
{
    if (as_json) {
        json_object *result = json_object_new_object();
        json_add_int(result, "width", image->width);
        json_add_int(result, "height", image->height);
        json_add_int(result, "step", image->step);
        json_set_box(json_add_object(result, "box"), area);
        cli_print_json(result);
        return;
    }
    printf("Wrote %s: %d x %d pixels of %d x %d blocks", path, image->width, image->height, box_width(area),
           box_depth(area));
    if (image->step > 1)
        printf(", sampled every %d", image->step);
    puts(".");
}

static bool render_to_file(world *place, const cli_area *area, render_options options, const char *path,
                           bool as_json, error *err)
{
    if (!check_writable(path, err) || !cli_area_columns(area, world_generator(place), &options.area, err))
        return false;
    progress *bar = progress_start("Rendering", "tiles");
    options.report = report_tiles;
    options.watcher = bar;
    chunk_source source = {load_chunk, place, generator_tile_size()};
    picture image = {0};
    bool ok = render_area(&source, world_workers(place), &options, &image, err) &&
              picture_save_png(&image, path, err);
    progress_end(bar);
    g_free(image.pixels);
    if (ok)
        print_result(path, &image, options.area, as_json);
    return ok;
}

int cli_render(int argc, char **argv)
{
    static const char *const views[] = {[VIEW_TOP] = "top", [VIEW_ISO] = "iso", [VIEW_EYE] = "eye", NULL};
    cli_area area = {0};
    render_options drawn = {.view = VIEW_TOP, .tilt = EYE_TILT, .size = DEFAULT_SIZE};
    bool has_heading = false, as_json = false;
    int threads = 0;
    const char *path = NULL;
    const cli_option options[] = {
        CLI_AREA_OPTIONS(&area),
        {"view", "top|iso|eye", "from above (the default), at an angle, or as a player in the middle",
         cli_choice, &drawn.view, .choices = views},
        {"heading", "DEGREES", "where the camera looks: 0 is north, the default; iso has 315", cli_number,
         &drawn.heading, -360, 360, .given = &has_heading},
        {"tilt", "DEGREES", "for eye: how far it looks up; 8 by default", cli_number, &drawn.tilt, -90,
         .max = 90},
        {"y", "Y", "for eye: the y of the player's feet, as indoors or in flight", cli_int, &drawn.y, -2048,
         4096, .given = &drawn.has_y},
        {"size", "PIXELS", "the picture's longer side, up to 4096; 1600 by default", cli_int, &drawn.size, 16,
         .max = RENDER_MAX_SIZE},
        {"output", "FILE.png", "the picture to write", cli_text, &path, .letter = 'o'},
        CLI_THREADS_OPTION(&threads),
        CLI_JSON_OPTION(&as_json),
        {0},
    };
    const cli_syntax syntax = {"render",
                               "DIR (--bbox BOX | --radius METRES) [--view top|iso|eye] -o FILE.png",
                               "Draws an area from its blocks, with the players' edits.",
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
        return cli_usage_error(&syntax, "name the picture with -o FILE.png");
    if (!text_matches("\\.png$", path))
        return cli_usage_error(&syntax, "%s: pictures are PNG only, so the name must end in .png", path);
    if (!has_heading && drawn.view == VIEW_ISO)
        drawn.heading = ISO_HEADING;

    world *place =
        world_open(args.operands[0],
                   (world_options){.access = WORLD_READ, .threads = threads, .is_for_job = true}, &err);
    if (!place)
        return cli_fail(&err);
    int status = render_to_file(place, &area, drawn, path, as_json, &err) ? EXIT_DONE : cli_fail(&err);
    return world_close(place, &err) ? status : cli_fail(&err);
}

#include "server/cli/design_jobs.h"

#include <math.h>

#include "core/json_fields.h"
#include "core/provisional.h"
#include "gen/design/sampling.h"
#include "server/cli/area_request.h"
#include "server/world/design/report.h"

enum { MOST_PIXELS = 8192 * 8192 };

static double number_in(json_object *object, const char *key)
{
    json_object *value = json_object_object_get(object, key);
    return value ? json_object_get_double(value) : NAN;
}

static bool take_heightmap(world *place, json_object *wanted, error *err)
{
    if (!json_get_text(wanted, "file") || !json_get_text(wanted, "name"))
        return true;
    heightmap_measures given = {NAN, number_in(wanted, "height_m")};
    g_autoptr(heightmap) relief = heightmap_read(json_get_text(wanted, "file"), given, err);
    return relief && store_heightmap_add(world_store(place), json_get_text(wanted, "name"), relief, err);
}

static json_object *change(world *place, json_object *request, error *err)
{
    design_author console = {DESIGN_AUTHOR_CONSOLE, false, json_get_text(request, "summary")};
    g_autoptr(design_state) before = world_designs(place);
    g_auto(design_outcome) outcome = {0};
    earth_volumes moved;
    bool ok =
        json_object_object_get(request, "undo")
            ? world_design_undo(place, console, json_get_bool(request, "undo"), &outcome, err)
            : take_heightmap(place, json_object_object_get(request, "heightmap"), err) &&
                  world_design(place, console, json_object_object_get(request, "orders"), &outcome, err);
    if (!ok || !generator_volumes(world_generator(place), before->works, outcome.state->works, &moved, err))
        return NULL;
    json_object *result = design_outcome_json(&outcome);
    json_add_volumes(result, moved);
    return result;
}

static json_object *run_change(world *place, json_object *request, job_link *link G_GNUC_UNUSED, error *err)
{
    provisional_scope outer = provisional_begin(DEMAND_WAIT);
    json_object *result = change(place, request, err);
    provisional_drop(outer);
    return result;
}

static bool add_volumes(world *place, json_object *object, const char *design, error *err)
{
    earth_volumes volumes;
    if (!world_design_volumes(place, design, &volumes, err))
        return false;
    json_add_volumes(object, volumes);
    return true;
}

static json_object *run_list(world *place, json_object *request, job_link *link G_GNUC_UNUSED, error *err)
{
    const char *design = json_get_text(request, "design");
    g_autoptr(design_state) state = world_designs(place);
    if (design && !design_part_find(state, switch_id(design))) {
        error_set(err, "there is no design \"%s\"", design);
        return NULL;
    }
    g_autoptr(json_object) result = design_state_json(state, generator_geo(world_generator(place)), design);
    json_object_object_del(result, "edition");
    if (!json_get_bool(request, "with_volumes"))
        return g_steal_pointer(&result);
    json_object *designs = json_object_object_get(result, "designs");
    for (size_t i = 0; i < json_object_array_length(designs); i++) {
        json_object *entry = json_object_array_get_idx(designs, i);
        if (!add_volumes(place, entry, json_get_text(entry, "name"), err))
            return NULL;
    }
    return add_volumes(place, result, design, err) ? g_steal_pointer(&result) : NULL;
}

static bool show_progress(void *link, uint64_t done, uint64_t total)
{
    return job_progress(link, done, total);
}

static bool frame_heights(world *place, json_object *request, placed_heights *out, error *err)
{
    generator *gen = world_generator(place);
    column_box area = generator_border(gen);
    if (json_object_object_get(request, "radius") && !columns_of_request(place, request, &area, err))
        return false;
    double resolution_m = number_in(request, "resolution_m");
    double pixel = isnan(resolution_m) ? 1 : geo_blocks(generator_geo(gen), resolution_m);
    double width = fmax(round(box_width(area) / pixel), 1), height = fmax(round(box_depth(area) / pixel), 1);
    if (width * height > MOST_PIXELS)
        return error_set(err,
                         "that would be %.0f x %.0f pixels, and the most is 8192 x 8192 in all: choose a "
                         "smaller area, or a coarser --resolution",
                         width, height);
    *out = (placed_heights){.frame = generator_geo(gen),
                            .corner = {area.min.x, area.min.z},
                            .pixel_across = pixel,
                            .pixel_down = pixel,
                            .size = {(int)width, (int)height}};
    return true;
}

static json_object *run_heightmap(world *place, json_object *request, job_link *link, error *err)
{
    generator *gen = world_generator(place);
    placed_heights heights = {0};
    if (!frame_heights(place, request, &heights, err))
        return NULL;
    g_autofree float *values = heights.elevations_m = g_new(float, field_count(heights.size));
    g_autoptr(earthworks) none = earthworks_new(1);
    g_auto(design_pin) pin =
        overlay_pin(generator_overlay(gen), json_get_bool(request, "is_natural") ? none : NULL);
    if (!generator_sample_heights(gen, &heights, show_progress, link, err) ||
        !heights_write(json_get_text(request, "output"), &heights, json_get_bool(request, "is_png"), err))
        return NULL;
    double pixel_m = geo_metres(heights.frame, heights.pixel_across);
    json_object *result = json_object_new_object();
    json_add_int(result, "width", heights.size.width);
    json_add_int(result, "height", heights.size.height);
    order_set_number(result, "resolution_m", pixel_m);
    order_set_number(result, "width_m", pixel_m * heights.size.width);
    order_set_number(result, "depth_m", pixel_m * heights.size.height);
    json_add_number(result, "lowest_m", heights.lowest_m, 3);
    json_add_number(result, "highest_m", heights.highest_m, 3);
    return result;
}

const job_kind design_change_job = {"design", run_change};
const job_kind design_list_job = {"design list", run_list};
const job_kind design_heightmap_job = {"design heightmap", run_heightmap};

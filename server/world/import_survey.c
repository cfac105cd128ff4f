/* Asking the ground makes terrain, so each model asks as little as it can. */
#include "server/world/import_survey.h"

static int top_over_seat(const built_model *model)
{
    return model->seat.lift + model->extent.max_y;
}

static void check_ceiling(const geo *frame, const built_model *model, int top_y, GPtrArray *warnings)
{
    int excess = top_y - world_max_y(geo_height(frame));
    if (excess > 0)
        g_ptr_array_add(
            warnings, g_strdup_printf("%s reaches %d blocks above the top of the world, and is cut off there",
                                      model->name, excess));
}

static void check_burial(const geo *frame, const built_model *model, int top_over_ground, GPtrArray *warnings)
{
    if (top_over_ground < 0)
        g_ptr_array_add(warnings, g_strdup_printf("%s lies underground, with its top %g m down; check its "
                                                  "altitude and altitudeMode",
                                                  model->name, geo_metres(frame, -top_over_ground)));
}

static bool survey_at_stated_height(generator *gen, built_model *model, GPtrArray *warnings, error *err)
{
    const geo *frame = generator_geo(gen);
    int top_y = geo_surface_y(frame, model->seat.elevation_m) + top_over_seat(model), clearance = INT_MIN;
    for (int i = 0; i < model->seat.probe_count && clearance < 0; i++) {
        column_report column;
        if (!generator_describe(gen, model->seat.probes[i], &column, err))
            return false;
        clearance = MAX(clearance, top_y - column.ground_y);
    }
    model->wall_height = MAX(clearance, 0) - (model->extent.max_y - model->extent.min_y);
    check_burial(frame, model, clearance, warnings);
    check_ceiling(frame, model, top_y, warnings);
    return true;
}

static bool check_seated_top(generator *gen, const built_model *model, GPtrArray *warnings, error *err)
{
    int surface_y[SEAT_MAX_PROBES];
    for (int i = 0; i < model->seat.probe_count; i++) {
        column_report column;
        if (!generator_describe(gen, model->seat.probes[i], &column, err))
            return false;
        surface_y[i] = column.ground_y + column.water_depth;
    }
    const geo *frame = generator_geo(gen);
    check_ceiling(frame, model, seat_y(&model->seat, frame, surface_y) + model->extent.max_y, warnings);
    return true;
}

bool import_survey_model(ground_survey *survey, built_model *model, error *err)
{
    if (model->seat.kind == SEAT_AS_STATED)
        return survey_at_stated_height(survey->gen, model, survey->warnings, err);
    check_burial(generator_geo(survey->gen), model, top_over_seat(model), survey->warnings);
    if (!survey->tallest.name || top_over_seat(model) > top_over_seat(&survey->tallest)) {
        g_free(survey->tallest.name);
        survey->tallest =
            (built_model){.name = g_strdup(model->name), .extent = model->extent, .seat = model->seat};
    }
    return true;
}

bool import_survey_finish(ground_survey *survey, error *err)
{
    return !survey->tallest.name || check_seated_top(survey->gen, &survey->tallest, survey->warnings, err);
}

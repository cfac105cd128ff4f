#include "server/world/import_stage.h"

#include <sys/stat.h>

#include "core/hash.h"
#include "gen/geo/sphere.h"
#include "server/world/import_survey.h"

typedef struct {
    const import_target *target;
    model_batch *batch;
    ground_survey survey;
} staging;

static bool has_model(void *context, size_t number)
{
    const GByteArray *stored = ((const staging *)context)->batch->stored;
    return number < stored->len && stored->data[number];
}

static bool write_models(void *context, built_model *models, size_t count, error *err)
{
    staging *work = context;
    for (size_t i = 0; work->target->gen && i < count; i++) {
        if (!import_survey_model(&work->survey, &models[i], err))
            return false;
    }
    return staging_add(work->target->db, work->batch, models, count, err);
}

static bool relay_progress(void *context, size_t done, double share)
{
    const import_target *target = ((const staging *)context)->target;
    return !target->progress || target->progress(target->context, done, share);
}

/* Of all that decides what the file's models become. */
static uint64_t signature_of(const char *path, const model_options *options, const batch_site *site)
{
    struct stat status = {0};
    stat(path, &status);
    const int64_t file[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    lat_lon landmark = geo_to_lat_lon(site->frame, (map_point){1000, 0});
    const double numbers[] = {options->has_position, options->position.lat, options->position.lon,
                              options->heading,      options->unit_m,       options->up,
                              options->axes,         landmark.lat,          landmark.lon};
    uint64_t hash =
        hash_text(hash_text(hash_text(0, TERRABLOCK_VERSION), options->crs), geo_projection(site->frame));
    hash = hash_bytes(hash_bytes(hash, file, sizeof file), numbers, sizeof numbers);
    return hash_bytes(hash, &site->border, sizeof site->border);
}

static void warn_if_far(const geo *frame, model_batch *batch)
{
    const double far_km = 50;
    lat_lon middle = geo_to_lat_lon(frame, box_middle(batch->box));
    double km = kilometres_between(middle, geo_to_lat_lon(frame, (map_point){0, 0}));
    if (km > far_km)
        g_ptr_array_insert(
            batch->notes.warnings, 0,
            g_strdup_printf("it lands at %.6f,%.6f, %.0f km from the world's origin; if that is "
                            "wrong, check --crs and --axes, and import it again",
                            middle.lat, middle.lon, km));
}

bool import_stage(const import_target *target, const model_options *options, model_batch *batch, error *err)
{
    if (!staging_open(target->db, batch, signature_of(batch->path, options, &target->site), err))
        return false;
    staging work = {target, batch, {.gen = target->gen, .warnings = batch->notes.warnings}};
    model_writer writer = {has_model, write_models, relay_progress, &work};
    bool ok =
        batch->is_complete ||
        (pipeline_run(batch->path, options, &target->site, target->threads, writer, &batch->notes, err) &&
         import_survey_finish(&work.survey, err) && staging_complete(target->db, batch, err));
    g_free(work.survey.tallest.name);
    if (ok && batch->count > 0)
        warn_if_far(target->site.frame, batch);
    return ok;
}

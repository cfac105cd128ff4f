#include "server/world/landmarks.h"

#include <json-c/json_util.h>

#include "core/files.h"
#include "core/json_fields.h"
#include "core/log.h"
#include "core/order.h"
#include "core/threads.h"
#include "core/units.h"
#include "gen/field/outline.h"
#include "gen/osm/links.h"
#include "gen/supply.h"
#include "server/world/import.h"
#include "server/world/store_tunings.h"

enum { MOST_LANDMARKS = 1000, LOOK_EVERY_S = 1, RETRY_AFTER_S = 300, LONGEST_TITLE = 60 };

#define FARTHEST_ORIGIN_M 1000

typedef enum { LANDMARK_SETTLED, LANDMARK_UNUSABLE, LANDMARK_UNREACHABLE } outcome;

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

static bool is_wanted(world *place)
{
    return generator_downloads(world_generator(place)) && *world_config(place)->download.models_url;
}

static download_state fetch(world *place, const char *what, int64_t model, unsigned bodies,
                            download_result *out)
{
    g_autofree char *url =
        g_strdup_printf("%s/%s/%" G_GINT64_FORMAT, world_config(place)->download.models_url, what, model);
    download_request request = {.url = url,
                                .label = "a landmark from the 3D Model Repository",
                                .bodies = bodies,
                                .may_be_absent = true,
                                .manners = {.connections = 1}};
    return download_wait(generator_downloads(world_generator(place)), &request, 0, out);
}

static double number_or(json_object *value, double limit, double fallback)
{
    double number = json_object_get_double(value);
    return isfinite(number) && number != 0 && fabs(number) <= limit ? number : fallback;
}

/* The translation is minus the model's own origin, in glTF's axes: x east, y up and z south. */
static model_options options_for(const geo *frame, const model_link *link, json_object *info)
{
    double scale = fabs(number_or(json_object_object_get(info, "scale"), 1000, 1)), shift[3] = {0};
    double heading = link->direction + number_or(json_object_object_get(info, "rotation"), 360, 0);
    json_object *translation = json_object_object_get(info, "translation");
    for (size_t i = 0; i < 3; i++)
        shift[i] = scale * number_or(json_item(translation, i), FARTHEST_ORIGIN_M / scale, 0);
    double sine = sin(radians_of(heading)), cosine = cos(radians_of(heading));
    map_offset by = local_to_map(
        geo_local_frame(frame, geo_to_lat_lon(frame, link->point)),
        (local_offset){shift[0] * cosine - shift[2] * sine, -shift[0] * sine - shift[2] * cosine, 0});
    return (model_options){.has_position = true,
                           .position =
                               geo_to_lat_lon(frame, (map_point){link->point.x + by.x, link->point.z + by.z}),
                           .heading = heading,
                           .unit_m = scale};
}

/* Anyone may upload, so only letters and digits of it reach a file's name. */
static char *plain_text(json_object *info, const char *key)
{
    g_autofree char *valid = g_utf8_make_valid(json_get_text_or_empty(info, key), -1);
    g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_TITLE));
    g_auto(GStrv) words = g_regex_split_simple("\\W+", start, 0, 0);
    g_autofree char *joined = g_strjoinv(" ", words);
    return g_strdup(*g_strstrip(joined) ? joined : "unknown");
}

static bool import_landmark(world *place, const model_link *link, json_object *info, const char *download,
                            const char *folder, error *err)
{
    g_autofree char *title = plain_text(info, "title");
    g_autofree char *author = plain_text(info, "author");
    g_autofree char *path = g_strdup_printf("%s/%s.glb", folder, title);
    GError *cause = NULL;
    g_autoptr(GMappedFile) bytes = g_mapped_file_new(download, FALSE, &cause);
    if (!bytes)
        return error_take(err, cause);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, path);
    import_order order = {.paths = paths,
                          .options = options_for(generator_geo(world_generator(place)), link, info)};
    if (!folder_create(folder, err) ||
        !file_replace(path, g_mapped_file_get_contents(bytes), g_mapped_file_get_length(bytes), err))
        return false;
    g_auto(model_turnover) turnover = model_turnover_new();
    g_autoptr(GPtrArray) batches = import_files(place, &order, &turnover, err);
    if (!batches)
        return false;
    g_autofree char *credit = g_strdup_printf(
        "%s, by user %s of https://3dmr.eu/model/%" G_GINT64_FORMAT ", %s; turned into blocks\n", title,
        author, link->model, json_get_int(info, "license") == 0 ? "CC0 1.0" : "CC BY 4.0");
    g_autofree char *credit_path = g_build_filename(folder, "CREDIT.txt", NULL);
    log_info("Placed the landmark %s from the 3D Model Repository.", title);
    return file_replace(credit_path, credit, strlen(credit), err);
}

/* Its credit marks it as placed, so it is not fetched again after the admin has dropped it. */
static outcome place_landmark(world *place, const model_link *link, error *err)
{
    g_autofree char *name = g_strdup_printf("landmarks/%s-%" G_GINT64_FORMAT "-model-%" G_GINT64_FORMAT,
                                            osm_type_name(link->id.type), link->id.number, link->model);
    g_autofree char *folder = path_from(world_folder(place), name);
    g_autofree char *mark = g_build_filename(folder, "CREDIT.txt", NULL);
    int64_t standing = 0;
    if (g_file_test(mark, G_FILE_TEST_EXISTS))
        return LANDMARK_SETTLED;
    column_pos at = column_of_point(link->point);
    if (!store_model_at(world_store(place), at, &standing, err))
        return LANDMARK_UNUSABLE;
    if (standing)
        return LANDMARK_SETTLED;
    download_result described, model;
    const download_result *last = &described;
    if (fetch(place, "info", link->model, BODY_JSON, &described) == DOWNLOAD_DATA) {
        fetch(place, "model", link->model, BODY_GLB, &model);
        last = &model;
    }
    if (last->state != DOWNLOAD_DATA) {
        error_set(err, "%s",
                  last->state == DOWNLOAD_ABSENT ? "the repository has no such model" : last->why.message);
        return last->state == DOWNLOAD_ABSENT ? LANDMARK_UNUSABLE : LANDMARK_UNREACHABLE;
    }
    g_autoptr(json_object) info = json_object_from_file(described.path);
    bool ok = (json_object_is_type(info, json_type_object) ||
               error_set(err, "its description is not a JSON object")) &&
              import_landmark(place, link, info, model.path, folder, err);
    if (!ok)
        folder_remove(folder);
    return ok ? LANDMARK_SETTLED : LANDMARK_UNUSABLE;
}

static int compare_distances(const void *first, const void *second)
{
    const map_point *a = &((const model_link *)first)->point, *b = &((const model_link *)second)->point;
    return ORDER_OF(hypot(a->x, a->z), hypot(b->x, b->z));
}

/* Returns false if the repository could not be reached, which ends the round. `job` may be NULL. */
static bool place_all(world *place, column_box area, job_link *job)
{
    generator *gen = world_generator(place);
    error err;
    g_autoptr(GArray) links = osm_model_links(generator_osm(gen), &err);
    if (!links) {
        log_warning("%s", err.message);
        return false;
    }
    g_array_sort(links, compare_distances);
    area = box_intersection(area, generator_border(gen));
    for (guint i = 0, tried = 0; i < links->len && tried < MOST_LANDMARKS; i++) {
        const model_link *link = &g_array_index(links, model_link, i);
        if (!box_contains(area, column_of_point(link->point)))
            continue;
        tried++;
        pthread_mutex_lock(&one_at_a_time);
        outcome result = place_landmark(place, link, &err);
        pthread_mutex_unlock(&one_at_a_time);
        if (downloads_are_interrupted(generator_downloads(gen)) || (job && !job_progress(job, 0, 0)))
            return false;
        if (result == LANDMARK_SETTLED || world_config(place)->download.offline)
            continue;
        error_prefix(&err, "the landmark of %s/%" G_GINT64_FORMAT ", model %" G_GINT64_FORMAT ", is left out",
                     osm_type_name(link->id.type), link->id.number, link->model);
        if (job)
            job_warn(job, "%s", err.message);
        else
            log_warning("%s", err.message);
        if (result == LANDMARK_UNREACHABLE)
            return false;
    }
    return true;
}

void landmarks_fetch(world *place, column_box area, job_link *link)
{
    if (is_wanted(place))
        place_all(place, area, link);
}

struct landmark_watch {
    world *place;
    pthread_t thread;
    sem_t stop;
};

static void *keep_watch(void *context)
{
    landmark_watch *watch = context;
    generator *gen = world_generator(watch->place);
    const osm_summary *seen = NULL;
    int64_t retry_at = INT64_MAX;
    do {
        const osm_summary *map = osm_summary_of(generator_osm(gen));
        if (map == seen && g_get_monotonic_time() < retry_at)
            continue;
        seen = map;
        bool is_done = place_all(watch->place, generator_border(gen), NULL);
        retry_at = is_done ? INT64_MAX : g_get_monotonic_time() + RETRY_AFTER_S * G_TIME_SPAN_SECOND;
    } while (!wait_for_post(&watch->stop, LOOK_EVERY_S * G_TIME_SPAN_SECOND));
    return NULL;
}

landmark_watch *landmarks_watch(world *place)
{
    if (!is_wanted(place))
        return NULL;
    landmark_watch *watch = g_new(landmark_watch, 1);
    *watch = (landmark_watch){.place = place};
    sem_init(&watch->stop, 0, 0);
    watch->thread = thread_start(keep_watch, watch);
    return watch;
}

void landmarks_unwatch(landmark_watch *watch)
{
    if (!watch)
        return;
    sem_post(&watch->stop);
    pthread_join(watch->thread, NULL);
    sem_destroy(&watch->stop);
    g_free(watch);
}

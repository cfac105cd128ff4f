#include "server/cli/models_job.h"

#include "core/json_fields.h"
#include "server/world/tuning.h"

static bool point_in(const geo *frame, json_object *request, const char *key, map_point *out, error *err)
{
    json_object *place = json_object_object_get(request, key);
    return geo_to_map(frame, (lat_lon){json_get_number(place, "lat"), json_get_number(place, "lon")}, out) ||
           error_set(err, "--%s lies far outside the world; in LAT,LON the latitude comes first", key);
}

/* A number is that of the list, or else an id in a file. */
static GArray *find_named(store *db, model_filter filter, const char *which, bool may_be_several, error *err)
{
    gint64 number = 0;
    if (g_ascii_string_to_signed(which, 10, 1, G_MAXINT64, &number, NULL)) {
        filter.id = number;
        g_autoptr(GArray) ids = store_models_find(db, &filter, err);
        if (!ids || ids->len > 0)
            return g_steal_pointer(&ids);
    }
    filter.id = 0;
    filter.name = which;
    g_autoptr(GArray) ids = store_models_find(db, &filter, err);
    bool ok =
        ids &&
        (ids->len > 0 ||
         error_set(
             err, "there is no model %s; `terrablock models DIR` lists them, and --name takes part of a name",
             which)) &&
        (ids->len == 1 || may_be_several ||
         error_set(err, "%u models are called %s; give the number of one, or --all", ids->len, which));
    return ok ? g_steal_pointer(&ids) : NULL;
}

static GArray *choose(world *place, json_object *request, models_verb verb, error *err)
{
    const geo *frame = generator_geo(world_generator(place));
    model_filter filter = {.words = json_get_text(request, "name"),
                           .file = json_get_text(request, "file"),
                           .only_tuned = json_get_number(request, "tuned") != 0};
    filter.with_removed = filter.only_tuned || verb == MODELS_RESET || verb == MODELS_DROP;
    column_box area;
    if (json_object_object_get(request, "at")) {
        map_point point;
        if (!point_in(frame, request, "at", &point, err))
            return NULL;
        column_pos at = {(int32_t)floor(point.x), (int32_t)floor(point.z)};
        area =
            box_grown((column_box){at, at}, (int32_t)geo_blocks(frame, json_get_number(request, "radius")));
        filter.area = &area;
    }
    bool may_be_several = verb == MODELS_LIST || json_get_number(request, "all") != 0;
    json_object *which = json_object_object_get(request, "which");
    size_t count = json_object_is_type(which, json_type_array) ? json_object_array_length(which) : 0;
    g_autoptr(GArray) ids = count > 0 ? g_array_new(FALSE, FALSE, sizeof(int64_t))
                                      : store_models_find(world_store(place), &filter, err);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(which, i));
        g_autoptr(GArray) named =
            find_named(world_store(place), filter, name ? name : "", may_be_several, err);
        if (!named)
            return NULL;
        for (guint n = 0; n < named->len; n++) {
            if (g_hash_table_add(seen, GSIZE_TO_POINTER(g_array_index(named, int64_t, n))))
                g_array_append_val(ids, g_array_index(named, int64_t, n));
        }
    }
    bool ok = ids && (verb == MODELS_LIST || ids->len > 0 || error_set(err, "no model fits that choice")) &&
              (count > 0 || may_be_several || ids->len == 1 ||
               error_set(err, "%u models fit that choice; narrow it, or add --all", ids->len));
    return ok ? g_steal_pointer(&ids) : NULL;
}

static bool describe(world *place, const GArray *ids, json_object *request, json_object *result, error *err)
{
    const geo *frame = generator_geo(world_generator(place));
    json_object *list = json_add_array(result, "models");
    double first = json_get_number(request, "skip"),
           end = fmin(first + json_get_number(request, "limit"), ids->len);
    for (guint i = (guint)CLAMP(first, 0, ids->len); i < end; i++) {
        g_auto(model_listing) model = {0};
        if (!store_model_listing(world_store(place), g_array_index(ids, int64_t, i), &model, err))
            return false;
        json_object *out = json_append_object(list);
        lat_lon middle = geo_to_lat_lon(frame, box_middle(model.box));
        g_autofree char *words = tuning_in_words(model.tuned);
        json_add_int(out, "number", model.id);
        json_add_text(out, "name", model.name);
        json_add_text(out, "id", model.object_id);
        json_add_text(out, "kind", model.kind);
        json_add_text(out, "file", model.file);
        json_add_number(out, "lat", middle.lat, 7);
        json_add_number(out, "lon", middle.lon, 7);
        json_add_number(out, "width_m", geo_metres(frame, box_width(model.box)), 1);
        json_add_number(out, "depth_m", geo_metres(frame, box_depth(model.box)), 1);
        json_add_number(out, "east_m", model.tuned.east_m, 3);
        json_add_number(out, "north_m", model.tuned.north_m, 3);
        json_add_number(out, "up_m", model.tuned.up_m, 3);
        json_add_number(out, "turn_deg", model.tuned.turn, 3);
        json_add_number(out, "turn", model.tuned.turn, 3);
        json_add_text(out, "state", model_state_names[model.tuned.state]);
        json_add_text(out, "tuning", words);
    }
    return true;
}

/* The first model's middle goes there, and the others keep their places around it. */
static bool aim_at(world *place, json_object *request, int64_t id, tuning *by, error *err)
{
    const geo *frame = generator_geo(world_generator(place));
    g_auto(model_listing) model = {0};
    map_point target;
    if (!point_in(frame, request, "to", &target, err) ||
        !store_model_listing(world_store(place), id, &model, err))
        return false;
    map_point middle = box_middle(model.box);
    local_frame local = geo_local_frame(frame, geo_to_lat_lon(frame, middle));
    map_offset east = local_to_map(local, (local_offset){.east = 1}),
               north = local_to_map(local, (local_offset){.north = 1});
    double x = round(target.x - middle.x), z = round(target.z - middle.z),
           squared = east.x * east.x + east.z * east.z;
    by->east_m += (x * east.x + z * east.z) / squared;
    by->north_m += (x * north.x + z * north.z) / squared;
    return true;
}

static bool report_progress(void *link, uint64_t done, uint64_t total)
{
    return job_progress(link, done, total);
}

static json_object *run_models(world *place, json_object *request, job_link *link, error *err)
{
    static const tuning_verb verbs[] = {[MODELS_HIDE] = TUNE_HIDE,
                                        [MODELS_SHOW] = TUNE_SHOW,
                                        [MODELS_REMOVE] = TUNE_REMOVE,
                                        [MODELS_RESET] = TUNE_RESET,
                                        [MODELS_DROP] = TUNE_DROP};
    models_verb verb = (models_verb)CLAMP(json_get_number(request, "verb"), MODELS_LIST, MODELS_DROP);
    g_autoptr(GArray) ids = choose(place, request, verb, err);
    if (!ids)
        return NULL;
    tuning_order order = {verbs[verb],
                          {json_get_number(request, "east"), json_get_number(request, "north"),
                           json_get_number(request, "up"), json_get_number(request, "turn"), MODEL_SHOWN},
                          report_progress,
                          link};
    g_autoptr(json_object) result = json_object_new_object();
    json_add_int(result, "count", ids->len);
    bool ok = (!json_object_object_get(request, "to") || ids->len == 0 ||
               aim_at(place, request, g_array_index(ids, int64_t, 0), &order.by, err)) &&
              (verb != MODELS_DROP || describe(place, ids, request, result, err)) &&
              (verb == MODELS_LIST || tuning_apply(place, ids, &order, err)) &&
              (verb == MODELS_DROP || describe(place, ids, request, result, err));
    return ok ? g_steal_pointer(&result) : NULL;
}

const job_kind models_job = {"models", run_models};

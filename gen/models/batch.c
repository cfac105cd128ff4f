#include "gen/models/batch.h"

#include "core/hash.h"
#include "gen/models/model_limits.h"
#include "gen/models/seating.h"
#include "gen/models/surface.h"
#include "gen/models/voxelize.h"

/* Beyond any mountain or trench. */
static const double farthest_altitude_m = 20000;

typedef struct {
    const batch_site *site;
    const char *file_name;
    model_batch *batch;
    texture_store *textures;
    double cost;
} builder;

/* From the mesh's own axes to blocks east, up and south of the model's position. */
static transform map_axes(const geo *frame, const placement *place)
{
    local_frame local = geo_local_frame(frame, place->position);
    map_offset east = local_to_map(local, (local_offset){.east = 1}),
               north = local_to_map(local, (local_offset){.north = 1}),
               up = local_to_map(local, (local_offset){.up = 1});
    transform axes = {{{east.x, north.x, up.x, 0}, {east.y, north.y, up.y, 0}, {east.z, north.z, up.z, 0}}};
    return transform_chain(axes, placement_transform(place));
}

map_point box_middle(column_box box)
{
    return (map_point){box.min.x + box_width(box) / 2.0, box.min.z + box_depth(box) / 2.0};
}

static bool refuse_position(const batch_site *site, lat_lon place, error *err)
{
    lat_lon centre = geo_to_lat_lon(site->frame, box_middle(site->border));
    return error_set(err,
                     "it stands at %.6f,%.6f, outside the world, which is %.1f x %.1f km around %.6f,%.6f; "
                     "move it with --at LAT,LON, or widen the border",
                     place.lat, place.lon, geo_metres(site->frame, box_width(site->border)) / 1000,
                     geo_metres(site->frame, box_depth(site->border)) / 1000, centre.lat, centre.lon);
}

static bool check_reach(const geo *frame, bounds box, double lift, error *err)
{
    double reach = MAX(MAX(MAX(-box.min.x, box.max.x), MAX(-box.min.z, box.max.z)),
                       MAX(-box.min.y - lift, box.max.y + lift));
    if (!isfinite(box.max.x) || !isfinite(reach))
        return error_set(err, "some of its coordinates are not finite numbers");
    return reach <= LIMIT_MODEL_REACH ||
           error_set(err, "it reaches %.4g m from its origin, and the limit is %g m; check its unit (--unit)",
                     geo_metres(frame, reach), geo_metres(frame, LIMIT_MODEL_REACH));
}

/* Finds the anchor, and the transform from the mesh to its voxels. */
static bool locate(const batch_site *site, const mesh *shape, built_model *model, transform *to_grid,
                   error *err)
{
    const placement *place = &model->place;
    map_point origin;
    if (!geo_to_map(site->frame, place->position, &origin))
        return refuse_position(site, place->position, err);
    transform axes = map_axes(site->frame, place);
    bounds box = mesh_bounds(shape, &axes);
    double lift = geo_blocks(site->frame, place->altitude_m);
    if (place->mode == ALTITUDE_ABSOLUTE || place->mode == ALTITUDE_HANGING ||
        place->mode == ALTITUDE_SURVEYED) {
        /* A whole number of blocks, so that heights are rounded only once. */
        double base = round(lift + box.min.y);
        model->seat.elevation_m = geo_metres(site->frame, base);
        lift -= base;
    }
    if (!check_reach(site->frame, box, lift, err))
        return false;
    if (!(fabs(model->seat.elevation_m) <= farthest_altitude_m))
        return error_set(err, "an altitude of %g m makes no sense", model->seat.elevation_m);

    column_box columns = {{(int32_t)floor(origin.x + box.min.x), (int32_t)floor(origin.z + box.min.z)},
                          {(int32_t)floor(origin.x + box.max.x), (int32_t)floor(origin.z + box.max.z)}};
    if (!boxes_overlap(columns, site->border))
        return refuse_position(site, geo_to_lat_lon(site->frame, box_middle(columns)), err);
    model->anchor = (column_pos){(int32_t)floor(origin.x), (int32_t)floor(origin.z)};
    /* Half a block up, so that a floor or roof becomes the block whose top is nearest to it. */
    *to_grid = transform_chain(
        transform_move((vec3){origin.x - model->anchor.x, lift + 0.5, origin.z - model->anchor.z}), axes);
    return true;
}

voxels *batch_voxelize(const batch_site *site, const mesh *shape, texture_store *textures, built_model *model,
                       double *cost, error *err)
{
    transform to_grid;
    if (!locate(site, shape, model, &to_grid, err))
        return NULL;
    double area = surface_cost(shape, &to_grid);
    if (area > LIMIT_MODEL_SURFACE) {
        error_set(err, "its triangles cover more than %d square blocks; check its unit (--unit)",
                  LIMIT_MODEL_SURFACE);
        return NULL;
    }
    *cost += area;
    return model_voxelize(shape, &model->facts, &to_grid, geo_metres(site->frame, 1), textures, err);
}

static void keep_images(const mesh *shape, GHashTable *images)
{
    for (guint i = 0; i < shape->materials->len; i++) {
        const material *look = &g_array_index(shape->materials, material, i);
        if (look->image)
            g_hash_table_insert(images, g_memdup2(&look->image_hash, sizeof look->image_hash),
                                g_bytes_ref(look->image));
    }
}

static model_outcome add_model(void *context, const source_model *source, error *err)
{
    builder *work = context;
    const batch_site *site = work->site;
    built_model model = {.facts = source->facts, .place = source->place};
    if (work->cost > LIMIT_FILE_SURFACE) {
        error_set(err, "its models cover more than %d square blocks; split the file", LIMIT_FILE_SURFACE);
        return MODEL_ENDS_IMPORT;
    }
    /* So that the stored mesh gives exactly these voxels again. */
    mesh_round(source->shape);
    g_autoptr(voxels) shape = batch_voxelize(site, source->shape, work->textures, &model, &work->cost, err);
    if (!shape)
        return MODEL_SKIPPED;

    model.name = g_utf8_make_valid(source->name ? source->name : work->file_name, -1);
    model.facts = object_facts_copy(&source->facts);
    model.extent = voxels_extent(shape, model.anchor);
    seating_start(&model, shape, site->frame);
    voxels_encode(shape, &model.voxels);
    mesh_encode(source->shape, &model.mesh);
    keep_images(source->shape, work->batch->images);
    g_array_append_val(work->batch->models, model);
    if (!site->progress || site->progress(site->context, work->batch->models->len))
        return MODEL_TAKEN;
    error_set(err, "the import was stopped, and nothing of it was stored");
    return MODEL_ENDS_IMPORT;
}

static uint64_t stamp_of(const built_model *model)
{
    buffer seat = {0};
    seat_encode(&model->seat, &seat);
    uint64_t stamp = hash_bytes(xz_key(model->anchor.x, model->anchor.z), seat.data, seat.size);
    buffer_free(&seat);
    return hash_bytes(stamp, model->voxels.data, model->voxels.size);
}

static uint64_t hash_content(uint64_t seed, const built_model *model)
{
    const placement *place = &model->place;
    const double numbers[] = {place->position.lat, place->position.lon, place->altitude_m,
                              place->heading,      place->tilt,         place->roll,
                              place->scale.x,      place->scale.y,      place->scale.z};
    return hash_bytes(hash_bytes(seed, numbers, sizeof numbers), model->mesh.data, model->mesh.size);
}

static void clear_model(void *element)
{
    built_model *model = element;
    g_free(model->name);
    object_facts_clear(&model->facts);
    buffer_free(&model->mesh);
    buffer_free(&model->voxels);
}

model_batch *batch_build(const char *path, const model_options *options, const batch_site *site, error *err)
{
    g_autoptr(model_batch) batch = g_new(model_batch, 1);
    *batch = (model_batch){
        .path = g_strdup(path),
        .models = g_array_new(false, false, sizeof(built_model)),
        .images = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .warnings = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(batch->models, clear_model);
    g_autofree char *file_name = g_path_get_basename(path);
    g_autoptr(texture_store) textures = texture_store_new(batch->warnings);
    builder work = {site, file_name, batch, textures, 0};
    model_sink sink = {add_model, &work, batch->warnings, 0};
    if (!model_file_read(path, options, &sink, err))
        return NULL;
    batch->skipped = sink.skipped;
    seating_finish(batch->models, site->frame);
    for (guint i = 0; i < batch->models->len; i++) {
        built_model *model = &g_array_index(batch->models, built_model, i);
        model->stamp = stamp_of(model);
        batch->content = hash_content(batch->content, model);
        batch->box = i == 0 ? model->extent.box : box_union(batch->box, model->extent.box);
    }
    return g_steal_pointer(&batch);
}

void batch_free(model_batch *batch)
{
    if (!batch)
        return;
    g_free(batch->path);
    g_array_unref(batch->models);
    g_hash_table_unref(batch->images);
    g_ptr_array_unref(batch->warnings);
    g_free(batch);
}

#include "gen/models/import/batch.h"

#include "core/hash.h"
#include "gen/geo/sphere.h"
#include "gen/models/import/seating.h"
#include "gen/models/model_limits.h"
#include "gen/models/voxelize/surface.h"
#include "gen/models/voxelize/voxelize.h"

/* Beyond any mountain or trench. */
static const double farthest_altitude_m = 20000;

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
    return error_set(
        err,
        "it stands at %.6f,%.6f, outside the world, which is %.4g x %.4g km around %.6f,%.6f and so "
        "%.1f km away; check --crs and --axes, move it with --at LAT,LON, or widen the border",
        place.lat, place.lon, geo_metres(site->frame, box_width(site->border)) / 1000,
        geo_metres(site->frame, box_depth(site->border)) / 1000, centre.lat, centre.lon,
        kilometres_between(place, centre));
}

bool batch_is_outside(const batch_site *site, const source_model *source, error *why)
{
    bounds box = polygons_bounds(source->polygons, 0, SIZE_MAX);
    double reach =
        geo_blocks(site->frame, hypot(fmax(box.max.x, -box.min.x), fmax(box.max.y, -box.min.y))) + 1;
    map_point at;
    if (geo_to_map(site->frame, source->place.position, &at) && at.x + reach >= site->border.min.x &&
        at.x - reach <= site->border.max.x && at.z + reach >= site->border.min.z &&
        at.z - reach <= site->border.max.z)
        return false;
    return !refuse_position(site, source->place.position, why);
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

static GArray *images_of(const mesh *shape)
{
    GArray *images = NULL;
    for (guint i = 0; i < shape->materials->len; i++) {
        const material *look = &g_array_index(shape->materials, material, i);
        if (!look->image)
            continue;
        images = images ? images : g_array_new(false, false, sizeof(model_image));
        g_array_append_val(images, ((model_image){look->image_hash, g_bytes_ref(look->image)}));
    }
    return images;
}

void built_model_stamp(built_model *model)
{
    buffer seat = {0};
    seat_encode(&model->seat, &seat);
    uint64_t stamp = hash_bytes(xz_key(model->anchor.x, model->anchor.z), seat.data, seat.size);
    buffer_free(&seat);
    model->stamp = hash_bytes(stamp, model->voxels.data, model->voxels.size);
}

static uint64_t hash_content(const built_model *model)
{
    const placement *place = &model->place;
    const double numbers[] = {place->position.lat, place->position.lon, place->altitude_m,
                              place->heading,      place->tilt,         place->roll,
                              place->scale.x,      place->scale.y,      place->scale.z};
    return hash_bytes(hash_bytes(0, numbers, sizeof numbers), model->mesh.data, model->mesh.size);
}

bool batch_model(const batch_site *site, const source_model *source, texture_store *textures,
                 built_model *out, double *cost, error *err)
{
    if (source->polygons && !polygons_cut(source->polygons, source->shape, err))
        return false;
    if (source->shape->triangles->len == 0)
        return error_set(err, "there is nothing to draw: none of its surfaces has an area");
    /* So that the stored mesh gives exactly these voxels again. */
    mesh_round(source->shape);
    built_model model = {.facts = source->facts, .place = source->place};
    g_autoptr(voxels) shape = batch_voxelize(site, source->shape, textures, &model, cost, err);
    if (!shape)
        return false;

    model.name = source->name ? g_utf8_make_valid(source->name, -1) : NULL;
    model.facts = object_facts_copy(&source->facts);
    model.extent = voxels_extent(shape, model.anchor);
    seating_start(&model, shape, site->frame);
    voxels_encode(shape, &model.voxels);
    mesh_encode(source->shape, &model.mesh);
    model.images = images_of(source->shape);
    model.content = hash_content(&model);
    built_model_stamp(&model);
    *out = model;
    return true;
}

void built_model_clear(built_model *model)
{
    g_free(model->name);
    object_facts_clear(&model->facts);
    buffer_free(&model->mesh);
    buffer_free(&model->voxels);
    for (guint i = 0; model->images && i < model->images->len; i++)
        g_bytes_unref(g_array_index(model->images, model_image, i).bytes);
    g_clear_pointer(&model->images, g_array_unref);
}

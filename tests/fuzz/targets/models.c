/* From a file of models to triangles that keep their promises and survive being stored. The four targets
 * differ in their seeds alone, since a format is told by its content. */
#include <math.h>
#include <png.h>
#include <zip.h>

#include "fuzz/fuzz.h"
#include "gen/models/read/model_file.h"
#include "support/testing.h"

static void check_mesh(const mesh *shape)
{
    for (guint i = 0; i < shape->triangles->len; i++)
        g_assert(g_array_index(shape->triangles, triangle, i).material < shape->materials->len);
    for (guint i = 0; i < shape->materials->len; i++) {
        const material *look = &g_array_index(shape->materials, material, i);
        g_assert(look->opacity >= 0 && look->opacity <= 1 && look->role < MESH_ROLE_COUNT);
    }
}

static void check_round_trip(const mesh *shape)
{
    buffer stored = {0};
    mesh_encode(shape, &stored);
    g_autoptr(mesh) again = mesh_decode((reader){.at = stored.data, .left = stored.size});
    buffer_free(&stored);
    g_assert(again && again->triangles->len == shape->triangles->len);
    for (guint i = 0; i < 3 * shape->triangles->len; i++) {
        vec3 a = g_array_index(shape->triangles, triangle, i / 3).corners[i % 3].at;
        vec3 b = g_array_index(again->triangles, triangle, i / 3).corners[i % 3].at;
        g_assert(a.x == b.x && a.y == b.y && a.z == b.z);
    }
}

static bool receive(void *context G_GNUC_UNUSED, const source_model *model, error *err)
{
    g_assert(fabs(model->place.position.lat) <= 90 && fabs(model->place.position.lon) <= 180);
    if (model->polygons && !polygons_cut(model->polygons, model->shape, err))
        return true;
    check_mesh(model->shape);
    mesh_round(model->shape);
    transform placed = placement_transform(&model->place);
    if (isfinite(mesh_bounds(model->shape, &placed).max.x))
        check_round_trip(model->shape);
    return true;
}

/* The size chooses the options, so that each input is a file that `import` takes as it is. */
static model_options options_for(size_t size)
{
    model_options options = {.has_position = true, .position = {40.7, -74}};
    if (size % 8 == 1)
        options = (model_options){true, {-89.9, 180}, .heading = 30, .unit_m = 0.3048, .up = UP_Y};
    return size % 8 == 2 ? (model_options){0} : options;
}

static void try_model(const uint8_t *bytes, size_t size)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    model_sink sink = {receive, .warnings = notes, .skips = notes, .left_out = left_out};
    model_options options = options_for(size);
    error err = {0};
    bool ok = model_file_read(input_file("input", bytes, size), &options, &sink, &err);
    g_assert(ok || err.message[0]);
}

/* What the seeds link to. */
static const char *const linked_files[][2] = {
    {"a.png", "no image"},
    {"wall.pgw", "0.5\n0\n0\n-0.5\n10\n20\n"},
    {"linked.kml",
     "<kml><NetworkLink><Link><href>input</href></Link></NetworkLink><Placemark><Model><Location>"
     "<longitude>1</longitude><latitude>2</latitude></Location><Link><href>House.dae</href></Link>"
     "</Model></Placemark></kml>"},
    {"house.dae",
     "<COLLADA><image id='i'><init_from>a.png</init_from></image><effect id='e'><profile_COMMON>"
     "<technique><lambert><diffuse><texture texture='i'/></diffuse></lambert></technique>"
     "</profile_COMMON></effect><material id='m'><instance_effect url='#e'/></material>"
     "<geometry id='g'><mesh><source id='s'><float_array id='f'>0 0 0 4 0 0 0 0 3</float_array>"
     "<technique_common><accessor source='#f' count='3' stride='3'/></technique_common></source>"
     "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices><triangles material='m'>"
     "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>"
     "<visual_scene id='w'><node><instance_geometry url='#g'><bind_material><technique_common>"
     "<instance_material symbol='m' target='#m'/></technique_common></bind_material>"
     "</instance_geometry></node></visual_scene>"
     "<scene><instance_visual_scene url='#w'/></scene></COLLADA>"},
};

static void prepare_models(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(linked_files); i++)
        input_file(linked_files[i][0], linked_files[i][1], strlen(linked_files[i][1]));
    png_image wall = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_GRAY};
    png_image_write_to_file(&wall, input_file("wall.png", "", 0), false, (const uint8_t[4]){0}, 0, NULL);
}

static void sow_kmz(void)
{
    const char *path = path_in(scratch_folder(), "seed.kmz");
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(linked_files); i++) {
        const char *const *file = linked_files[i];
        zip_file_add(archive, file[0], zip_source_buffer(archive, file[1], strlen(file[1]), 0), 0);
        zip_file_set_mtime(archive, i, 0, 0);
    }
    char *bytes = NULL;
    gsize size = 0;
    if (zip_close(archive) != 0 || !g_file_get_contents(path, &bytes, &size, NULL))
        g_error("cannot make %s", path);
    seed_add(&(buffer){(uint8_t *)bytes, size, size});
}

const fuzz_target kml_target = {"kml", try_model, prepare_models, sow_kmz, .is_text = true};
const fuzz_target collada_target = {"collada", try_model, prepare_models, .is_text = true};
const fuzz_target citygml_target = {"citygml", try_model, prepare_models, .is_text = true};
const fuzz_target cityjson_target = {"cityjson", try_model, prepare_models, .is_text = true};

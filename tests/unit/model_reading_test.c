#include <math.h>
#include <unistd.h>

#include "gen/models/read/model_file.h"
#include "support/model_files.h"

enum { KEPT = 2 };

typedef struct {
    bool ok;
    error err;
    size_t models, triangles, skipped, textured, translucent;
    double area;
    bounds box; /* of all models, each turned and scaled about its own origin, at its altitude */
    placement places[KEPT];
    material looks[KEPT]; /* the first of each of the first models; only plain values are valid */
    const char *warnings;
} summary;

static const model_options somewhere = {.has_position = true, .position = {50, 8}};

static bool note(void *context, const source_model *model, error *err G_GNUC_UNUSED)
{
    summary *seen = context;
    const mesh *shape = model->shape;
    transform placed = transform_chain(transform_move((vec3){0, 0, model->place.altitude_m}),
                                       placement_transform(&model->place));
    bounds box = mesh_bounds(shape, &placed), all = seen->models ? seen->box : box;
    seen->box = (bounds){{MIN(all.min.x, box.min.x), MIN(all.min.y, box.min.y), MIN(all.min.z, box.min.z)},
                         {MAX(all.max.x, box.max.x), MAX(all.max.y, box.max.y), MAX(all.max.z, box.max.z)}};
    for (guint i = 0; i < shape->triangles->len; i++) {
        const vertex *corners = g_array_index(shape->triangles, triangle, i).corners;
        seen->area += triangle_area(corners[0].at, corners[1].at, corners[2].at);
    }
    for (guint i = 0; i < shape->materials->len; i++) {
        seen->textured += g_array_index(shape->materials, material, i).image != NULL;
        seen->translucent += g_array_index(shape->materials, material, i).opacity < 1;
    }
    if (seen->models < KEPT) {
        seen->places[seen->models] = model->place;
        seen->looks[seen->models] = g_array_index(shape->materials, material, 0);
    }
    seen->models++;
    seen->triangles += shape->triangles->len;
    return true;
}

static summary try_reading(const char *path, model_options options)
{
    summary seen = {0};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) skips = g_ptr_array_new_with_free_func(g_free);
    model_sink sink = {.receive = note, .context = &seen, .warnings = warnings, .skips = skips};
    seen.ok =
        model_file_read(path, &options, &sink, &seen.err) &&
        (seen.models > 0 || error_set(&seen.err, "%s", skips->len ? (char *)skips->pdata[0] : sink.nothing));
    for (guint i = 0; i < skips->len; i++)
        g_ptr_array_add(warnings, g_strconcat("skipped ", skips->pdata[i], NULL));
    seen.skipped = sink.skipped;
    g_ptr_array_add(warnings, NULL);
    g_autofree char *joined = g_strjoinv("\n", (char **)warnings->pdata);
    seen.warnings = kept_text("%s", joined);
    return seen;
}

static summary read_with(const char *path, model_options options)
{
    summary seen = try_reading(path, options);
    assert_ok(seen.ok, seen.err);
    return seen;
}

static summary read_real(const char *name)
{
    return read_with(shared_data(kept_text("models/%s", name)),
                     g_str_has_prefix(name, "kmz") ? (model_options){0} : somewhere);
}

static summary read_parts(collada_parts parts)
{
    return read_with(write_text(scratch_folder(), "a.dae", collada_text(parts)), somewhere);
}

static const char *kmz_of(const char *features, collada_parts parts)
{
    return write_zip(scratch_folder(), "a.kmz",
                     (const char *[]){"doc.kml", kml_text(features), "a.dae", collada_text(parts), NULL});
}

static void assert_refused(const char *path, const char *cause)
{
    summary seen = try_reading(path, somewhere);
    assert_false(seen.ok);
    assert_contains(seen.err.message, cause);
}

static void assert_text_refused(const char *text, const char *cause)
{
    assert_refused(write_text(scratch_folder(), "a.dae", text), cause);
}

static void assert_vector(vec3 actual, vec3 expected, double tolerance)
{
    assert_near(actual.x, expected.x, tolerance);
    assert_near(actual.y, expected.y, tolerance);
    assert_near(actual.z, expected.z, tolerance);
}

static void real_files_have_their_measured_sizes(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        size_t models, triangles, textures;
        vec3 size;
    } files[] = {
        {"kmz/nyc_un_headquarters.kmz", 1, 408, 8, {241.1, 279.9, 155.4}},
        {"kmz/boulder_macky.kmz", 1, 2684, 20, {69.7, 71.4, 34.6}},
        {"kmz/boulder_macky_alt.kmz", 1, 2684, 20, {69.7, 71.4, 34.6}},
        {"kmz/sf_two_models.kmz", 2, 24, 4, {17.5, 19.7, 4.5}},
        {"collada/macky/CU Macky.dae", 1, 2684, 20, {69.73, 71.41, 34.63}},
        {"collada/cafe/meshes/cafe.dae", 1, 23834, 15, {10.17, 24.41, 2.87}},
        {"collada/teapot_instancenodes.DAE", 1, 2048, 0, {6.62, 2.28, 1.74}},
        {"collada/earthCylindrical.DAE", 1, 1920, 0, {0.75, 0.85, 0.69}},
        {"collada/ConcavePolygon.dae", 1, 64, 0, {0, 1.48, 1.48}},
        {"collada/cube_tristrips.dae", 1, 12, 0, {100, 100, 100}},
        {"collada/trifans.dae", 1, 6, 0, {4, 0, 4}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        print_message("%s\n", files[i].name);
        summary seen = read_real(files[i].name);
        assert_int_equal(seen.models, files[i].models);
        assert_int_equal(seen.triangles, files[i].triangles);
        assert_int_equal(seen.textured, files[i].textures);
        assert_int_equal(seen.translucent > 0, strstr(files[i].name, "cafe") != NULL);
        assert_vector(vec3_sub(seen.box.max, seen.box.min), files[i].size, 0.06);
    }
}

static void real_files_have_their_places_and_heights(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        size_t models;
        altitude_mode mode;
        double low, high;
    } files[] = {
        {"kmz/nyc_un_headquarters.kmz", 1, ALTITUDE_ABSOLUTE, 8.43, 163.88},
        {"kmz/railway_3dcitydb.kmz", 65, ALTITUDE_ABSOLUTE, -2.63, 58.07},
        {"kmz/nyc_extruded_empire_state.kmz", 9, ALTITUDE_OVER_FOOTPRINT, 0, 377.58},
        {"kmz/nyc_extruded_un.kmz", 4, ALTITUDE_OVER_FOOTPRINT, 0, 156.26},
        {"collada/macky/CU Macky.dae", 1, ALTITUDE_OVER_FOOTPRINT, -3.23, 31.40},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        summary seen = read_real(files[i].name);
        assert_int_equal(seen.models, files[i].models);
        assert_int_equal(seen.places[0].mode, files[i].mode);
        assert_near(seen.box.min.z, files[i].low, 0.01);
        assert_near(seen.box.max.z, files[i].high, 0.01);
        assert_string_equal(seen.warnings, "");
        assert_true(seen.models != 65 || seen.triangles == 121914);
    }
    placement macky = read_real("kmz/boulder_macky.kmz").places[0];
    assert_near(macky.position.lat, 40.009993, 1e-6);
    assert_near(macky.position.lon, -105.272775, 1e-6);
    assert_true(macky.heading == 0 && macky.tilt == 0 && macky.mode == ALTITUDE_OVER_ORIGIN);
    assert_contains(read_real("collada/earthCylindrical.DAE").warnings, "EarthCylindric.jpg");
    assert_refused(shared_data("models/collada/empty_triangles.dae"), "nothing to draw");
}

static void aliases_belong_to_one_model_and_apply_once(void **state G_GNUC_UNUSED)
{
    const char *swap =
        "<ResourceMap><Alias><targetHref>two.png</targetHref><sourceHref>one.png</sourceHref></Alias>"
        "<Alias><targetHref>one.png</targetHref><sourceHref>two.png</sourceHref></Alias></ResourceMap>";
    const char *features =
        kept_text("%s%s", kml_model("a.dae", 1, 1, 0, swap), kml_model("a.dae", 1, 1, 0, ""));
    const char *wants_one = collada_text((collada_parts){.image = "one.png"});
    summary seen = read_with(write_zip(scratch_folder(), "a.kmz",
                                       (const char *[]){"doc.kml", kml_text(features), "a.dae", wants_one,
                                                        "one.png", "1", "two.png", "2", NULL}),
                             somewhere);
    summary listed = read_with(
        write_zip(scratch_folder(), "a.kmz",
                  (const char *[]){"doc.kml", kml_text(kml_model("a.dae", 1, 1, 0, "")), "a.dae", wants_one,
                                   "textures.txt", "<other.png> <one.png>\r\n", "other.png", "2", NULL}),
        somewhere);
    assert_int_equal(seen.textured, 2);
    assert_int_not_equal(seen.looks[0].image_hash, seen.looks[1].image_hash);
    assert_int_equal(seen.looks[0].image_hash, listed.looks[0].image_hash);
}

static void orientation_is_clockwise_and_in_order(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *orientation;
        vec3 far_corner; /* of a box from the origin to (1, 2, 3) */
    } cases[] = {
        {"<Orientation><heading>90</heading></Orientation>", {2, -1, 3}},
        {"<Orientation><tilt>90</tilt></Orientation>", {1, 3, -2}},
        {"<Orientation><roll>90</roll></Orientation>", {-3, 2, 1}},
        {"<Orientation><heading>90</heading><tilt>90</tilt><roll>90</roll></Orientation>"
         "<Scale><x>10</x><y>1,5</y></Scale>",
         {10, 3, -3}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        bounds box = read_with(kmz_of(kml_model("a.dae", 1, 1, 7, cases[i].orientation),
                                      collada_box(0, 0, 0, 1, 2, 3)),
                               (model_options){0})
                         .box;
        assert_vector(vec3_add_scaled(box.min, box.max, 1), cases[i].far_corner, 1e-9);
    }
}

static void options_move_and_turn_a_file_as_one(void **state G_GNUC_UNUSED)
{
    /* At the equator, a thousandth of a degree is 110.574 m north or 111.319 m east. */
    const char *features =
        kept_text("%s%s", kml_model("a.dae", 0, 100, 0, ""), kml_model("a.dae", 0.001, 100, 0, ""));
    model_options options = {
        .has_position = true, .position = {0, -20}, .heading = 90, .unit_m = 2, .up = UP_Y};
    summary seen = read_with(kmz_of(features, collada_box(0, 0, 0, 1, 2, 3)), options);
    assert_near(seen.places[0].position.lon, -20, 1e-9);
    assert_near(seen.places[1].position.lon, -20 + 0.001 * 110.574 / 111.319, 1e-7);
    assert_near(seen.places[1].position.lat, 0, 1e-7);
    assert_vector(vec3_add_scaled(seen.box.min, seen.box.max, 1), (vec3){-6, -2, 4}, 1e-9);
}

static void a_lone_model_far_from_its_origin_is_brought_to_it(void **state G_GNUC_UNUSED)
{
    bounds box = read_parts(collada_box(583000, 4507000, 12, 583010, 4507020, 42)).box;
    assert_vector(box.min, (vec3){-5, -10, 0}, 1e-6);
    summary unplaced = try_reading(write_text(scratch_folder(), "a.dae", collada_text((collada_parts){0})),
                                   (model_options){0});
    assert_false(unplaced.ok);
    assert_contains(unplaced.err.message, "--at LAT,LON");
}

static void polygons_keep_their_holes_and_notches(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *lists;
        double area;
    } cases[] = {
        {"<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>", 100 - 4},
        {"<p>0 1 2 6 3</p>", 100 - 20},
        {"<p>0 1 2 3 0 4 7 6 5 4</p>", 100 - 4}, /* a hole reached along a slit */
        {"<p>0 1 3 2</p>", 50},                  /* crosses itself */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        summary seen = read_parts((collada_parts){
            .positions = "0 0 0 10 0 0 10 0 10 0 0 10  4 0 4 6 0 4 6 0 6 4 0 6",
            .primitives =
                kept_text("<polygons><input semantic='VERTEX' source='#v'/>%s</polygons>", cases[i].lists)});
        assert_near(seen.area, cases[i].area, 1e-9);
    }
}

static void extruded_polygons_get_walls_and_their_style(void **state G_GNUC_UNUSED)
{
    const char *features =
        "<Style id='s'><PolyStyle><color>7f0080ff</color></PolyStyle></Style>"
        "<StyleMap id='m'><Pair><key>normal</key><styleUrl>#s</styleUrl></Pair></StyleMap>"
        "<Placemark><styleUrl>#m</styleUrl><Polygon><extrude>1</extrude><altitudeMode>relativeToGround</"
        "altitudeMode>"
        "<outerBoundaryIs><LinearRing><coordinates>0,0,10 0.0003, 0, 10\r\n\t0.0003,0.0003,10 0,0.0003,10 "
        "0,0,10"
        "</coordinates></LinearRing></outerBoundaryIs><innerBoundaryIs><LinearRing><coordinates>"
        "0.0001,0.0001,10 0.0002,0.0001,10 0.0002,0.0002,10 0.0001,0.0002,10"
        "</coordinates></LinearRing></innerBoundaryIs></Polygon></Placemark>";
    summary seen = read_with(write_text(scratch_folder(), "a.kml", kml_text(features)), (model_options){0});
    assert_near(seen.area, 8 * 11.1319 * 11.0574 + 10 * 8 * (11.1319 + 11.0574), 0.1);
    assert_memory_equal(&seen.looks[0].colour, (&(rgb){255, 128, 0}), sizeof(rgb));
    assert_true(seen.looks[0].opacity == 1);
    assert_text_refused(kml_text("<Placemark><Point/></Placemark>"), "no <Model>");
}

static void transparency_is_read_as_each_exporter_means_it(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *mode, *colour;
        double transparency, opacity;
    } cases[] = {
        {"", "1 1 1 1", 0, 1},
        {"opaque='A_ONE'", "0 0 0 1", 1, 1},
        {"opaque='A_ONE'", "1 1 1 0.5", 0.5, 0.25},
        {"opaque='RGB_ZERO'", "0.25 0.25 0.25 1", 1, 0.75},
        {"opaque='RGB_ZERO'", "0 0 0 1", 1, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *shading = kept_text(
            "<transparent %s><color>%s</color></transparent><transparency><float>%g</float></transparency>",
            cases[i].mode, cases[i].colour, cases[i].transparency);
        assert_near(read_parts((collada_parts){.shading = shading}).looks[0].opacity, cases[i].opacity, 1e-5);
    }
}

static void links_are_followed_as_people_write_them(void **state G_GNUC_UNUSED)
{
    static const char *const links[] = {"my model/a.dae", "my%20model/a.dae", ".\\MY MODEL\\A.DAE",
                                        "\n x/../my model/a.dae "};
    static const char *const starts[] = {"", "\xef\xbb\xbf", "\r\n", ""};
    const char *model = collada_text((collada_parts){.image = "file:///C:/Users/me/Wall.PNG"});
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        const char *folder = scratch_folder(),
                   *kml = kept_text("%s%s", starts[i], kml_text(kml_model(links[i], 1, 1, 0, "")));
        write_text(folder, "my model/a.dae", model);
        write_text(folder, "pictures/wall.png", "1");
        assert_int_equal(read_with(write_text(folder, "a.kml", kml), somewhere).textured, 1);
        write_zip(folder, "inner.zip",
                  (const char *[]){"in/a.KML", kml, "in/my model/a.dae", model, "wall.png", "1", NULL});
        const char *outer = kml_text("<NetworkLink><Url><href>inner.zip</href></Url></NetworkLink>");
        assert_int_equal(read_with(write_text(folder, "b.kml", outer), somewhere).textured, 1);
    }
}

static void nothing_outside_the_models_folders_is_opened(void **state G_GNUC_UNUSED)
{
    const char *top = scratch_folder(), *secret = write_text(top, "private/secret.png", "1");
    const char *elsewhere = write_text(top, "private/b.dae", collada_text((collada_parts){0}));
    write_text(top, "models/keep", "");
    assert_int_equal(symlink(secret, path_in(top, "models/link.png")), 0);
    assert_int_equal(symlink(path_in(top, "private"), path_in(top, "models/sub")), 0);
    assert_int_equal(symlink(path_in(top, "private"), path_in(top, "textures")), 0);
    const char *const links[] = {secret,
                                 "../private/secret.png",
                                 "link.png",
                                 "sub/secret.png",
                                 "../textures/secret.png",
                                 kept_text("file://%s", secret),
                                 "..%2Fprivate%2Fsecret.png"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        summary seen = read_with(
            write_text(top, "models/a.dae", collada_text((collada_parts){.image = links[i]})), somewhere);
        assert_int_equal(seen.textured, 0);
        assert_contains(seen.warnings, "not among the model's own files");
    }
    assert_refused(write_text(top, "models/a.kml", kml_text(kml_model("../private/b.dae", 1, 1, 0, ""))),
                   "own files");
    assert_refused(kmz_of(kml_model(elsewhere, 1, 1, 0, ""), (collada_parts){0}), "own files");
    assert_refused(kmz_of(kml_model("http://127.0.0.1:1/a.dae", 1, 1, 0, ""), (collada_parts){0}),
                   "never downloaded");
}

static void what_is_left_out_is_named(void **state G_GNUC_UNUSED)
{
    const char *features = kept_text("%s%s%s", kml_model("gone.dae", 1, 1, 0, ""),
                                     kml_model("a.dae", 1, 1, 0, ""), kml_model("a.dae", 91, 1, 0, ""));
    summary seen = read_with(kmz_of(features, (collada_parts){0}), (model_options){0});
    assert_int_equal(seen.models, 1);
    assert_int_equal(seen.skipped, 2);
    assert_contains(seen.warnings, "skipped gone.dae");
    assert_contains(seen.warnings, "no place on Earth");

    const char *model = collada_text((collada_parts){0});
    seen = read_with(
        write_zip(scratch_folder(), "a.zip", (const char *[]){"a.dae", model, "b.dae", model, NULL}),
        somewhere);
    assert_contains(seen.warnings, "2 .dae files, and only a.dae is read");
}

static void broken_files_are_refused_with_their_cause(void **state G_GNUC_UNUSED)
{
    assert_refused(path_in(scratch_folder(), "absent.kmz"), "No such file");
    assert_refused(scratch_folder(), "not a regular file");
    assert_text_refused("", "empty");
    assert_text_refused("0 0 0\n", "not a known format");
    assert_text_refused("<svg/>", "<svg>");
    assert_text_refused("<COLLADA>\n<asset>", "line 2");
    assert_text_refused(collada_text((collada_parts){.positions = "0 0 0 1 1 1"}), "no vertex number 2");
    assert_text_refused(collada_text((collada_parts){.positions = "0 0 zero"}), "\"zero\" is not a number");
    assert_refused(write_zip(scratch_folder(), "a.kmz", (const char *[]){"readme.txt", "hello", NULL}),
                   "no .kml");

    const char *path = kmz_of(kml_model("a.dae", 1, 1, 0, ""), (collada_parts){0});
    g_autofree char *bytes = NULL;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[size / 2] ^= 1;
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    assert_refused(path, "damaged");
    assert_int_equal(truncate(path, (off_t)size / 2), 0);
    assert_refused(path, "cut short");
}

static void bombs_and_cycles_are_refused(void **state G_GNUC_UNUSED)
{
    assert_text_refused("<!DOCTYPE kml [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><kml>&b;</kml>", "entities");
    const char *secret = write_text(scratch_folder(), "secret", "<!ENTITY a 'aa'>");
    assert_text_refused(kept_text("<!DOCTYPE kml SYSTEM '%s' [ %%x; ]><kml/>", secret), "entities");
    assert_text_refused(kept_text("<!DOCTYPE kml SYSTEM '%s'><kml>&a;</kml>", secret), "no <Model>");
    assert_text_refused(collada_text((collada_parts){.node = "<instance_node url='#top'/>"}),
                        "instance of itself");
    assert_text_refused(kml_text("<NetworkLink><Link><href>a.dae</href></Link></NetworkLink>"),
                        "back to itself");

    g_autoptr(GString) deep = g_string_new("<kml>");
    g_autoptr(GString) doubling = g_string_new("<node id='n0'><instance_geometry url='#g'/></node>");
    for (int i = 0; i < 1000; i++) {
        g_string_append(deep, "<Folder>");
        g_string_append_printf(doubling,
                               "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>",
                               i + 1, i, i);
    }
    assert_text_refused(deep->str, "nest more than 200");
    assert_text_refused(
        collada_text((collada_parts){.node = "<instance_node url='#n60'/>", .library_nodes = doubling->str}),
        "more than 5000000 triangles");
    assert_text_refused(
        collada_text((collada_parts){.node = "<instance_node url='#n999'/>", .library_nodes = doubling->str}),
        "nest more than 200");

    g_autofree char *spaces = g_strnfill(33 << 20, ' ');
    assert_refused(write_zip(scratch_folder(), "a.kmz", (const char *[]){"doc.kml", spaces, NULL}),
                   "200 times its size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_have_their_measured_sizes),
        cmocka_unit_test(real_files_have_their_places_and_heights),
        cmocka_unit_test(aliases_belong_to_one_model_and_apply_once),
        cmocka_unit_test(orientation_is_clockwise_and_in_order),
        cmocka_unit_test(options_move_and_turn_a_file_as_one),
        cmocka_unit_test(a_lone_model_far_from_its_origin_is_brought_to_it),
        cmocka_unit_test(polygons_keep_their_holes_and_notches),
        cmocka_unit_test(extruded_polygons_get_walls_and_their_style),
        cmocka_unit_test(transparency_is_read_as_each_exporter_means_it),
        cmocka_unit_test(links_are_followed_as_people_write_them),
        cmocka_unit_test(nothing_outside_the_models_folders_is_opened),
        cmocka_unit_test(what_is_left_out_is_named),
        cmocka_unit_test(broken_files_are_refused_with_their_cause),
        cmocka_unit_test(bombs_and_cycles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

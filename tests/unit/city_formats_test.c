/* CityGML, CityJSON, OBJ and glTF, from the file to triangles on Earth; and the way into the store. */
#include <zlib.h>

#include "gen/geo/sphere.h"
#include "gen/models/read/spool.h"
#include "server/world/import_stage.h"
#include "server/world/store_models.h"
#include "support/model_files.h"

typedef struct {
    bool ok;
    error err;
    size_t models, buildings, trees, triangles, textured, skipped, by_role[MESH_ROLE_COUNT];
    double area, tallest;
    lat_lon south_west, north_east;
    /* Of the last model. */
    bounds box;
    placement place;
    material look;
    triangle first;
    char name[32];
    const char *notes;
} summary;

static const model_options as_stated, somewhere = {.has_position = true, .position = {50, 8}};

static bool note(void *context, const source_model *model, error *err)
{
    summary *seen = context;
    const mesh *shape = model->shape;
    assert_ok(polygons_cut(model->polygons, model->shape, err), *err);
    transform as_is = transform_identity();
    bounds box = seen->box = mesh_bounds(shape, &as_is);
    lat_lon at = model->place.position;
    double north = 1 / 111200.0, east = north / cos(at.lat * G_PI / 180);
    lat_lon low = {at.lat + box.min.y * north, at.lon + box.min.x * east},
            high = {at.lat + box.max.y * north, at.lon + box.max.x * east};
    if (seen->models++ > 0) {
        low = (lat_lon){MIN(low.lat, seen->south_west.lat), MIN(low.lon, seen->south_west.lon)};
        high = (lat_lon){MAX(high.lat, seen->north_east.lat), MAX(high.lon, seen->north_east.lon)};
    }
    seen->south_west = low;
    seen->north_east = high;
    for (guint i = 0; i < shape->triangles->len; i++) {
        const triangle *facet = &g_array_index(shape->triangles, triangle, i);
        const material *look = &g_array_index(shape->materials, material, facet->material);
        seen->area += triangle_area(facet->corners[0].at, facet->corners[1].at, facet->corners[2].at);
        seen->textured += look->image != NULL;
        seen->by_role[look->role]++;
        seen->first = i == 0 ? *facet : seen->first;
        seen->look = i == 0 ? *look : seen->look;
    }
    seen->triangles += shape->triangles->len;
    seen->trees += model->facts.kind == OBJECT_TREE;
    if (model->facts.kind <= OBJECT_BUILDING) {
        seen->buildings++;
        seen->tallest = MAX(seen->tallest, box.max.z - box.min.z);
    }
    seen->place = model->place;
    g_strlcpy(seen->name, model->name ? model->name : "", sizeof seen->name);
    return true;
}

static summary try_reading(const char *path, model_options options)
{
    summary seen = {0};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    model_sink sink = {.receive = note, .context = &seen, .warnings = notes, .skips = notes};
    seen.ok = model_file_read(path, &options, &sink, &seen.err);
    seen.skipped = sink.skipped;
    g_ptr_array_add(notes, NULL);
    g_autofree char *joined = g_strjoinv("\n", (char **)notes->pdata);
    seen.notes = kept_text("%s", joined);
    return seen;
}

static summary read_with(const char *path, model_options options)
{
    summary seen = try_reading(path, options);
    assert_ok(seen.ok, seen.err);
    return seen;
}

static const char *real(const char *name)
{
    return shared_data(kept_text("models/%s", name));
}

static const char *written(const char *text)
{
    return write_text(scratch_folder(), "a", text);
}

static void assert_refused(const char *path, model_options options, const char *cause)
{
    summary seen = try_reading(path, options);
    assert_false(seen.ok);
    assert_contains(seen.err.message, cause);
}

static void assert_size(bounds box, vec3 size)
{
    assert_near(vec3_length(vec3_sub(vec3_sub(box.max, box.min), size)), 0, 0.02);
}

static void real_files_land_where_they_were_surveyed(void **state G_GNUC_UNUSED)
{
    /* The stated middle is that of a box along the file's axes, so it is off by metres for scattered
     * buildings. */
    static const struct {
        const char *name, *crs;
        lat_lon middle;
        double within_m;
        size_t buildings;
        double tallest;
    } files[] = {
        {"citygml/nyc_doitt_lod2.gml", NULL, {40.749241, -73.987487}, 1, 1, 104.49},
        {"citygml/berlin_reichstag.zip", NULL, {52.518610, 13.376245}, 1, 1, 50.87},
        {"citygml/berlin_lod2.citygml", NULL, {52.513573, 13.387714}, 4, 61, 34.88},
        {"citygml/nrw_LoD1_469_5755_1_NW.gml", NULL, {51.949704, 8.556536}, 4, 42, 7.48},
        {"citygml/plateau_yokosuka/52397519_bldg_6697_op.gml", NULL, {35.259921, 139.738899}, 1, 13, 15.03},
        {"citygml/lyon_opera_v3.gml", NULL, {45.767793, 4.836606}, 1, 1, 38.43},
        {"citygml/washington_jefferson_v3.gml", NULL, {38.888648, -77.004640}, 1, 1, 9.31},
        {"citygml/zurich_lod2_v1.xml", NULL, {47.372704, 8.541502}, 1, 4, 17.92},
        {"citygml/denhaag_parts.gml", NULL, {52.104098, 4.271979}, 1, 1, 9.57},
        {"citygml/delft_v2.xml", NULL, {52.007036, 4.361653}, 6, 3, 10.07},
        {"cityjson/rotterdam/delfshaven.city.json", NULL, {51.906696, 4.456160}, 6, 853, 41.16},
        {"cityjson/rotterdam/subset.city.json", "28992", {51.907269, 4.453193}, 2, 16, 18.29},
        {"cityjson/rotterdam/euromast.city.json", NULL, {51.905420, 4.466621}, 1, 1, 172.55},
        {"cityjson/3dbag_delft_lods.city.jsonl", NULL, {52.009550, 4.363509}, 4, 99, 76.22},
        {"cityjson/3dbag_two.city.jsonl", NULL, {52.002896, 4.367897}, 1, 2, 13.18},
        {"cityjson/delft_3dfier.city.json", NULL, {52.012207, 4.365796}, 60, 160, 8.29},
        {"cityjson/denhaag_subset.city.json", "EPSG:28992", {52.104683, 4.272820}, 2, 4, 9.51},
        {"cityjson/zurich_lod2.city.json", NULL, {47.378155, 8.535211}, 20, 49, 31.36},
        {"cityjson/vienna.city.jsonl", "EPSG:31256", {48.205336, 16.348933}, 1, 149, 42.60},
        {"cityjson/montreal_two.city.json", "EPSG:2950", {45.511380, -73.553778}, 1, 2, 15.15},
        {"cityjson/paris_tower.city.jsonl", NULL, {48.846193, 2.346149}, 1, 1, 145.162 - 93.358},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        summary seen = read_with(real(files[i].name), (model_options){.crs = files[i].crs});
        lat_lon middle = {(seen.south_west.lat + seen.north_east.lat) / 2,
                          (seen.south_west.lon + seen.north_east.lon) / 2};
        double off_m = 1000 * kilometres_between(middle, files[i].middle);
        if (off_m > files[i].within_m || seen.buildings != files[i].buildings || seen.skipped > 0 ||
            fabs(seen.tallest - files[i].tallest) > 0.2)
            fail_msg("%s: %.1f m off, %zu buildings up to %.2f m; %s", files[i].name, off_m, seen.buildings,
                     seen.tallest, seen.notes);
    }
}

static void what_a_file_lacks_is_asked_for(void **state G_GNUC_UNUSED)
{
    const char *montreal = real("cityjson/montreal_two.city.json"), *local = real("citygml/local_crs_v3.gml");
    assert_refused(montreal, as_stated, "--crs");
    assert_refused(montreal, (model_options){.crs = "EPSG:999999"}, "not a known coordinate system");
    assert_refused(local, as_stated, "anchor is at 49.096");
    assert_refused(real("mesh/kaykit/building_H.obj"), as_stated, "--at LAT,LON");
    assert_size(read_with(local, somewhere).box, (vec3){10, 5, 4});
    assert_near(read_with(local, (model_options){.crs = "25832"}).place.altitude_m, 112, 1e-6);
    assert_int_equal(read_with(real("cityjson/railway_templates.city.jsonl"), somewhere).trees, 15);
}

/* A wall of 4 x 3 m that faces south. */
static const char *wall(const char *id, double x)
{
    return kept_text(
        "<Polygon id='%s'><exterior><LinearRing id='%s-ring'><posList>%g 0 0 %g 0 0 %g 0 3 %g 0 3 %g 0 0"
        "</posList></LinearRing></exterior></Polygon>",
        id, id, x, x + 4, x + 4, x, x);
}

static const char *building(const char *id, const char *surfaces)
{
    return kept_text("<cityObjectMember><Building id='%s'><lod2MultiSurface><MultiSurface>%s</MultiSurface>"
                     "</lod2MultiSurface></Building></cityObjectMember>",
                     id, surfaces);
}

static const char *city(const char *first, const char *second)
{
    return kept_text(
        "<CityModel><boundedBy><Envelope><lowerCorner>NaN NaN NaN</lowerCorner></Envelope></boundedBy>"
        "%s%s</CityModel>",
        first, second);
}

static void coordinate_systems_are_read_in_every_spelling(void **state G_GNUC_UNUSED)
{
    /* A zone's central meridian has the easting 500,000, and 50 degrees north lie 5,538,631 m up it in UTM.
     */
    static const struct {
        const char *name;
        double x, y;
        axis_order axes;
        double lon;
    } cases[] = {
        {"urn:ogc:def:crs,crs:EPSG:6.12:25832,crs:EPSG:6.12:5783", 500000, 5538631, AXES_AS_STATED, 9},
        {"http://www.opengis.net/gml/srs/epsg.xml#25833", 500000, 5538631, AXES_AS_STATED, 15},
        {"urn:adv:crs:ETRS89_UTM32*DE_DHHN92_NH", 32500000, 5538631, AXES_AS_STATED, 9},
        {"urn:ogc:def:crs:EPSG::31467", 5540408, 3500075, AXES_AS_STATED, 9},
        {"urn:ogc:def:crs:EPSG::31467", 3500075, 5540408, AXES_AS_STATED, 9},
        {"urn:ogc:def:crs:EPSG::4326", 50, 9, AXES_AS_STATED, 9},
        {"EPSG:4326", 9, 50, AXES_AS_STATED, 9},
        {"EPSG:4326", 50, 9, AXES_NORTH_FIRST, 9},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double x = cases[i].x, y = cases[i].y;
        const char *face =
            kept_text("<Polygon srsName='%s'><outerBoundaryIs><LinearRing><coordinates>%f,%f,0 %f,%f,0 "
                      "%f,%f,5</coordinates></LinearRing></outerBoundaryIs></Polygon>",
                      cases[i].name, x, y, x + 1e-5, y, x, y);
        summary seen =
            read_with(written(city(building("a", face), "")), (model_options){.axes = cases[i].axes});
        if (kilometres_between(seen.place.position, (lat_lon){50, cases[i].lon}) > 0.01)
            fail_msg("%s lands at %f,%f", cases[i].name, seen.place.position.lat, seen.place.position.lon);
    }
}

static void links_are_followed_in_any_direction_and_used_once(void **state G_GNUC_UNUSED)
{
    const char *turned =
        "<OrientableSurface orientation='-'><baseSurface href='#later'/></OrientableSurface>";
    const char *first = building("a", kept_text("%s<surfaceMember href='#own'/>%s", turned, wall("own", 10)));
    summary seen = read_with(written(city(first, building("b", wall("later", 0)))), somewhere);
    assert_int_equal(seen.models, 2);
    assert_near(seen.area, 3 * 12, 1e-6);

    const char *circle = "<CompositeSurface id='c'><surfaceMember href='#c'/></CompositeSurface>";
    const char *broken =
        kept_text("%s%s%s", building("round", circle), building("lost", "<surfaceMember href='#no'/>"),
                  building("typo", "<Polygon><exterior><pos>1 x 2</pos></exterior></Polygon>"));
    seen = read_with(written(city(broken, building("good", wall("w", 0)))), somewhere);
    assert_true(seen.models == 1 && seen.skipped == 3);
    assert_contains(seen.notes, "round: its geometry c is a part of itself");
    assert_contains(seen.notes, "lost: it links to no");
    assert_contains(seen.notes, "typo: \"x\" is not a number");
}

static void implicit_geometry_is_scaled_turned_and_moved(void **state G_GNUC_UNUSED)
{
#define TREE                                                                                     \
    "<cityObjectMember><SolitaryVegetationObject><lod2ImplicitRepresentation><ImplicitGeometry>" \
    "<transformationMatrix>0 -1 0 0 2 0 0 0 0 0 3 1 0 0 0 "                                      \
    "1</transformationMatrix>%s<referencePoint><Point><pos>"                                     \
    "50 0 20</pos></Point></referencePoint></ImplicitGeometry></lod2ImplicitRepresentation>"     \
    "</SolitaryVegetationObject></cityObjectMember>"
    const char *defines =
        kept_text(TREE, kept_text("<relativeGMLGeometry>%s</relativeGMLGeometry>", wall("t", 0)));
    summary seen =
        read_with(written(city(defines, kept_text(TREE, "<relativeGMLGeometry href='#t'/>"))), somewhere);
    assert_int_equal(seen.trees, 2);
    assert_size(seen.box, (vec3){0, 8, 9});
    assert_near(seen.place.altitude_m, 21, 1e-9);
    assert_near(kilometres_between(seen.place.position, somewhere.position), hypot(50, 4) / 1000, 2e-4);
}

static void the_finest_level_comes_with_its_surfaces_roles(void **state G_GNUC_UNUSED)
{
    const char *house =
        kept_text("<cityObjectMember><Building id='h'><name>Town "
                  "hall</name><lod1Solid>%s</lod1Solid><boundedBy><WallSurface>"
                  "<lod3MultiSurface>%s</lod3MultiSurface><opening><Window><lod3MultiSurface>%s</"
                  "lod3MultiSurface></Window>"
                  "</opening></WallSurface></boundedBy><interiorRoom><Room><lod4Solid>%s</lod4Solid></Room></"
                  "interiorRoom>"
                  "</Building></cityObjectMember>",
                  wall("a", 0), wall("b", 10), wall("c", 20), wall("d", 30));
    summary seen = read_with(written(city(house, "")), somewhere);
    assert_true(seen.triangles == 4 && seen.by_role[MESH_WALL] == 2 && seen.by_role[MESH_WINDOW] == 2);
    assert_string_equal(seen.name, "Town hall");

    const char *flat =
        "<cityObjectMember><Building><measuredHeight>7</measuredHeight><lod0FootPrint><Polygon><exterior>"
        "<posList srsDimension='2'>0 0 4 0 4 5 0 5</posList></exterior></Polygon></lod0FootPrint>"
        "</Building></cityObjectMember>";
    assert_size(read_with(written(city(flat, "")), somewhere).box, (vec3){4, 5, 7});

    const char *with_eaves =
        "<cityObjectMember><Building><measuredHeight>7</measuredHeight><lod0FootPrint><Polygon><exterior>"
        "<posList>0 0 0 4 0 0 4 5 0 0 5 "
        "0</posList></exterior></Polygon></lod0FootPrint><lod0RoofEdge><Polygon>"
        "<exterior><posList>-1 -1 3 5 -1 3 5 6 3 -1 6 3</posList></exterior></Polygon></lod0RoofEdge>"
        "</Building></cityObjectMember>";
    assert_size(read_with(written(city(with_eaves, "")), somewhere).box, (vec3){4, 5, 7});
}

static const char *folder_with_image(void)
{
    const char *folder = scratch_folder();
    g_autoptr(GBytes) png = png_bytes(4, 2, (uint8_t[4 * 2 * 4]){0});
    assert_true(g_file_set_contents(path_in(folder, "i.png"), g_bytes_get_data(png, NULL),
                                    (gssize)g_bytes_get_size(png), NULL));
    return folder;
}

static void assert_uv(vertex corner, double u, double v)
{
    assert_near(corner.u, u, 1e-5);
    assert_near(corner.v, v, 1e-5);
}

static void appearances_after_the_buildings_are_found(void **state G_GNUC_UNUSED)
{
#define MAPPED(how) "<ParameterizedTexture><imageURI>i.png</imageURI>" how "</ParameterizedTexture>"
    /* Each gives the wall's second corner, at x = 4, the point 0.5, 0.25. */
    static const char *const textures[] = {
        MAPPED("<target uri='#w'><TexCoordList><textureCoordinates ring='#w-ring'>0 0 0.5 0.25 1 1 0 1 0 0"
               "</textureCoordinates></TexCoordList></target>"),
        MAPPED("<textureParameterization><TextureAssociation><target>#w</"
               "target><textureParameterization><TexCoordList>"
               "<textureCoordinates>0 0 0.5 0.25 1 1 0 1 0 "
               "0</textureCoordinates><ring>#w-ring</ring></TexCoordList>"
               "</textureParameterization></TextureAssociation></textureParameterization>"),
        MAPPED("<target uri='#w'><TexCoordGen><worldToTexture>0.25 0 0 0 0 0 1 0.5 0 0 0 2</worldToTexture>"
               "</TexCoordGen></target>"),
        "<GeoreferencedTexture><imageURI>i.png</imageURI><referencePoint><Point><pos>1 "
        "2</pos></Point></referencePoint>"
        "<orientation>2 0 0 -2</orientation><target>#w</target></GeoreferencedTexture>",
        "<GeoreferencedTexture><imageURI>i.png</imageURI><target>#w</target></GeoreferencedTexture>",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(textures); i++) {
        const char *folder = folder_with_image();
        if (i + 1 == G_N_ELEMENTS(textures))
            write_text(folder, "i.pgw", "2\r\n0\r\n0\r\n-2\r\n1\r\n2\r\n");
        const char *looks =
            kept_text("<appearanceMember><Appearance><surfaceDataMember>%s</surfaceDataMember>"
                      "<surfaceDataMember><X3DMaterial><diffuseColor>1 0 0</diffuseColor><transparency>0.75"
                      "</transparency><target>#w</target></X3DMaterial></surfaceDataMember></Appearance>"
                      "</appearanceMember>",
                      textures[i]);
        summary seen =
            read_with(write_text(folder, "a.gml", city(building("a", wall("w", 0)), looks)), somewhere);
        assert_int_equal(seen.textured, 2);
        assert_uv(seen.first.corners[1], 0.5, 0.25);
        assert_true(seen.look.colour.r == 255 && seen.look.colour.g == 0 && seen.look.opacity == 0.25F);
    }
}

#define JSON_HEAD "{\"type\":\"CityJSON\",\"transform\":{\"scale\":[0.5,0.5,0.5],\"translate\":[0,0,10]},"
#define JSON_FACE "\"geometry\":[{\"type\":\"MultiSurface\",\"lod\":2,\"boundaries\":[[[0,1,2]]]}]"
#define JSON_VERTICES "\"vertices\":[[0,0,0],[8,0,0],[8,0,6]]}"

static void cityjson_parts_templates_and_lines(void **state G_GNUC_UNUSED)
{
    summary seen = read_with(
        written(
            JSON_HEAD
            "\"CityObjects\":{\"p\":{\"type\":\"BuildingPart\",\"children\":[\"p\",\"b\"]," JSON_FACE "},"
            "\"x\":{\"type\":\"Building\",\"geometry\":[{\"type\":\"Solid\",\"boundaries\":[[[[0,1,9]]]]}]},"
            "\"b\":{\"type\":\"Building\",\"children\":[\"p\"]}}," JSON_VERTICES),
        somewhere);
    assert_true(seen.models == 1 && seen.area == 6 && seen.place.altitude_m == 10);
    assert_string_equal(seen.name, "b");
    assert_contains(seen.notes, "x: there is no vertex number 9");

    seen = read_with(
        written(JSON_HEAD "\"geometry-templates\":{\"templates\":[{\"type\":\"MultiSurface\",\"lod\":\"2\","
                          "\"boundaries\":[[[0,1,2]]]}],\"vertices-templates\":[[0,0,0],[1,0,0],[0,0,1]]}}\n"
                          "{\"type\":\"CityJSONFeature\",\"CityObjects\":{\"t\":{\"type\":\"CityFurniture\","
                          "\"geometry\":[{\"type\":\"GeometryInstance\",\"template\":0,\"boundaries\":[2],"
                          "\"transformationMatrix\":[0,0,0,0,2,0,0,0,0,0,3,0,0,0,0,1]}]}}," JSON_VERTICES),
        somewhere);
    assert_size(seen.box, (vec3){0, 2, 3});
    assert_near(seen.place.altitude_m, 13, 1e-9);
}

static void a_spool_gives_back_what_went_to_disk(void **state G_GNUC_UNUSED)
{
    enum { RECORDS = 3000, NUMBERS = 1001 };
    pile *records = pile_new(scratch_folder());
    uint32_t numbers[NUMBERS];
    for (uint32_t i = 0; i < RECORDS; i++) {
        numbers[0] = numbers[NUMBERS - 1] = i;
        pile_put(records, 7 * (uint64_t)i, numbers, sizeof numbers);
    }
    buffer out = {0};
    error err;
    for (uint32_t i = RECORDS; i-- > 0;) {
        assert_ok(pile_get(records, (size_t)pile_find(records, 7 * (uint64_t)i), &out, &err), err);
        memcpy(numbers, out.data, sizeof numbers);
        assert_true(out.size == sizeof numbers && numbers[0] == i && numbers[NUMBERS - 1] == i);
    }
    assert_int_equal(pile_find(records, 8), -1);
    buffer_free(&out);
    pile_free(records);
}

static void meshes_take_unit_axis_and_place_from_the_user(void **state G_GNUC_UNUSED)
{
    summary obj = read_with(real("mesh/kaykit/building_H.obj"), somewhere),
            gltf = read_with(real("mesh/kaykit/building_H.gltf"), somewhere);
    assert_size(obj.box, (vec3){2.007, 2, 3.05});
    assert_near(obj.area, gltf.area, 0.01);
    assert_true(obj.textured == obj.triangles && gltf.textured == gltf.triangles);
    summary glb = read_with(real("mesh/kenney/building-small-c.glb"), somewhere);
    assert_size(glb.box, (vec3){1, 1, 1.75});
    assert_int_equal(glb.textured, glb.triangles);
    model_options options = somewhere;
    options.unit_m = 304.8;
    assert_near(read_with(real("mesh/nyc_chelsea/telco.obj"), options).tallest, 112.8, 0.1);
    options.unit_m = 0;
    options.up = UP_Z;
    assert_in_range(read_with(real("mesh/nyc_turtle_bay.obj"), options).buildings, 80, 110);

    /* A float would round these to half metres. */
    const char *surveyed =
        "v 500000.1 5538631.1 0\nv 500000.3 5538631.4 0\nv 500000.1 5538631.1 2\nf 1 2 3\n";
    summary seen = read_with(written(surveyed), (model_options){.crs = "EPSG:25832"});
    assert_size(seen.box, (vec3){0.2, 0.3, 2});
    assert_near(kilometres_between(seen.place.position, (lat_lon){50, 9}), 0, 0.002);
}

/* JSON with ' for ". */
static const char *gltf_in(const char *folder, const char *text)
{
    g_autofree char *json =
        g_strdup_printf("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],%s}", text);
    return write_text(folder, "a.gltf", g_strdelimit(json, "'", '"'));
}

static void gltf_may_be_packed_and_its_textures_moved(void **state G_GNUC_UNUSED)
{
    /* A tetrahedron with edges of 4, 6 and 5 m along x, y and z. */
    summary seen = read_with(
        gltf_in(
            scratch_folder(),
            "'extensionsUsed':['KHR_draco_mesh_compression'],'extensionsRequired':['KHR_draco_mesh_"
            "compression'],"
            "'nodes':[{'mesh':0,'scale':[2,1,1]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'"
            "indices':1,"
            "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]}],"
            "'accessors':[{'componentType':5126,'count':4,'type':'VEC3'},"
            "{'componentType':5123,'count':12,'type':'SCALAR'}],'bufferViews':[{'buffer':0,'byteLength':82}],"
            "'buffers':[{'byteLength':82,'uri':'data:application/octet-stream;base64,"
            "RFJBQ08CAgEBAAAABAQAAwAAAS8BARAB/wAAAQAJAwAAAAAAAAAAAAAAAACgQAAAAAAAAMBAAAAAAAAAAAAAAAAA"
            "AAAAAAAAgEAAAAAAAAAAAA=='}]"),
        somewhere);
    assert_size(seen.box, (vec3){8, 5, 6});
    assert_true(seen.look.unstated);

    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
    g_autofree char *encoded = g_base64_encode((const guchar *)data, sizeof data);
    seen = read_with(
        gltf_in(
            folder_with_image(),
            kept_text(
                "'extensionsUsed':['KHR_texture_transform'],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                "'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],'materials':[{'alphaMode':'"
                "BLEND',"
                "'pbrMetallicRoughness':{'baseColorFactor':[0.2158,0,1,0.5],'baseColorTexture':{'index':0,"
                "'extensions':{'KHR_texture_transform':{'offset':[0.1,0.2],'scale':[0.5,0.25],"
                "'rotation':1.5707963}}}}}],'textures':[{'source':0}],'images':[{'uri':'i.png'}],'accessors':"
                "["
                "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},{'bufferView':0,'byteOffset':"
                "36,"
                "'componentType':5126,'count':3,'type':'VEC2'}],'bufferViews':[{'buffer':0,'byteLength':60}],"
                "'buffers':[{'byteLength':60,'uri':'data:application/octet-stream;base64,%s'}]",
                encoded)),
        somewhere);
    assert_true(seen.textured == 1 && seen.look.colour.r == 128 && seen.look.opacity == 0.5F);
    /* A quarter turn takes u to -v and v to u; and glTF's v runs down. */
    assert_uv(seen.first.corners[1], 0.1, 1 - (0.2 - 0.5));
    assert_uv(seen.first.corners[2], 0.1 + 0.25, 1 - 0.2);
}

static const char *gzipped(const char *text, int repeats)
{
    const char *path = path_in(scratch_folder(), "a.gz");
    gzFile file = gzopen(path, "w");
    while (repeats-- > 0)
        gzputs(file, text);
    gzclose(file);
    return path;
}

static void downloads_are_read_as_they_come(void **state G_GNUC_UNUSED)
{
    const char *gml = city(building("a", wall("w", 0)), ""), *folder = scratch_folder();
    const char *json =
        JSON_HEAD "\"CityObjects\":{\"b\":{\"type\":\"Building\"," JSON_FACE "}}," JSON_VERTICES;
    const char *entries[] = {"codes/a.xml", "<Dictionary/>", "t/1.gml", gml, "t/2.json",
                             json,          "about.json",    "{}",      NULL};
    assert_int_equal(read_with(write_zip(folder, "all.zip", entries), somewhere).models, 2);
    assert_int_equal(read_with(gzipped(json, 1), somewhere).models, 1);

    for (const char *const *entry = entries; *entry; entry += 2)
        write_text(folder, entry[0], entry[1]);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    error err;
    assert_ok(model_folder_list(folder, paths, &err), err);
    assert_int_equal(paths->len, 3);
    assert_ok(model_folder_list(real("mesh/kaykit"), paths, &err), err);
    assert_int_equal(paths->len, 4);
}

static void bad_files_are_refused(void **state G_GNUC_UNUSED)
{
    g_autofree char *brackets = g_strnfill(300, '['), *spaces = g_strnfill(1 << 20, ' ');
    const char *const texts[][2] = {
        {"<!DOCTYPE CityModel [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><CityModel>&b;</CityModel>", "entities"},
        {"<CityModel><cityObjectMember><Building>", "line 1"},
        {JSON_HEAD "\"CityObjects\":{", "cut short"},
        {JSON_HEAD "\"CityObjects\":{}}\n{oops}", "at byte"},
        {"{\"type\":\"FeatureCollection\"}", "not CityJSON"},
        {kept_text(JSON_HEAD "\"metadata\":%s", brackets), "nest more than 200"},
        {"v 0 0 0\nf 1 2 3\n", "cannot be read"},
        {"glTF\2", "cut short"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_refused(written(texts[i][0]), somewhere, texts[i][1]);
    assert_refused(gzipped(kept_text("<CityModel>%s", spaces), 50), somewhere, "200 times its size");

    const char *folder = scratch_folder();
    write_text(folder, "secret.bin", "0123");
    assert_refused(gltf_in(path_in(folder, "inner"), "'buffers':[{'byteLength':4,'uri':'../secret.bin'}]"),
                   somewhere, "not among the model's own files");
    assert_refused(gltf_in(folder, "'nodes':[{'children':[1]},{'children':[0]}]"), somewhere,
                   "child of itself");
}

/* Stars with square holes, whose areas follow from their radii and sides. */
static void polygons_with_holes_are_covered_exactly(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    for (int round = 0; round < 300; round++) {
        g_autoptr(polygon_list) list = polygons_new();
        g_autoptr(mesh) shape = mesh_new();
        polygons_start(list, mesh_add_material(shape, plain_material));
        vertex ring[40];
        int count = g_rand_int_range(dice, 8, 40);
        double area = 0, step = 2 * G_PI / count;
        for (int i = 0; i < count; i++) {
            double radius = g_rand_double_range(dice, 10, 30);
            ring[i] = (vertex){.at = {radius * cos(i * step), radius * sin(i * step), 0}};
        }
        for (int i = 0; i < count; i++)
            area += vec3_length(ring[i].at) * vec3_length(ring[(i + 1) % count].at) * sin(step) / 2;
        polygons_add_ring(list, ring, (size_t)count);
        for (int cell = 0; cell < 9; cell++) {
            int row = cell / 3;
            double x = cell % 3 * 4 - 4, y = row * 4 - 4, half = g_rand_boolean(dice) ? 1 : -1;
            if (g_rand_boolean(dice))
                continue;
            polygons_add_ring(list,
                              (vertex[]){{.at = {x - half, y - 1, 0}},
                                         {.at = {x + half, y - 1, 0}},
                                         {.at = {x + half, y + 1, 0}},
                                         {.at = {x - half, y + 1, 0}}},
                              4);
            area -= 4;
        }
        summary seen = {0};
        note(&seen, &(source_model){.shape = shape, .polygons = list}, &seen.err);
        assert_near(seen.area, area, 1e-6);
    }
}

enum { TOWN_SIZE = 700 };

static bool stop_midway(void *context G_GNUC_UNUSED, size_t done, double share G_GNUC_UNUSED)
{
    return done < TOWN_SIZE / 2;
}

/* Sums up the models that chunks would see, and their order. */
static uint64_t visible_stamps(store *db, size_t *count)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(model_entry));
    error err;
    assert_ok(store_model_archive(db).find(db, (column_box){{-9999, -9999}, {9999, 9999}}, entries, &err),
              err);
    uint64_t sum = 0, catalogue = 0;
    assert_ok(store_model_archive(db).sum_stamps(db, &catalogue, &err), err);
    for (guint i = 0; i < entries->len; i++) {
        const model_entry *entry = &g_array_index(entries, model_entry, i);
        sum += entry->stamp * (uint64_t)entry->id;
        catalogue -= entry->stamp;
    }
    assert_int_equal(catalogue, 0);
    *count = entries->len;
    return sum;
}

static void a_stopped_import_shows_nothing_and_resumes_to_the_same(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) members = g_string_new(NULL);
    for (int i = 0; i < TOWN_SIZE; i++)
        g_string_append(members, building("b", wall("w", i == 5 ? 1e5 : 5 * i)));
    const char *path = written(city(members->str, ""));
    error err;
    g_autoptr(geo) frame =
        geo_new(&(world_settings){.origin_lat = 50, .origin_lon = 8, .scale = 1, .height = 256}, &err);
    uint64_t stamps[2];
    for (int stops = 0; stops < 2; stops++) {
        store *db = store_open(path_in(scratch_folder(), "store.sqlite"), true, &err);
        assert_ok(db && store_models_open(db, &err), err);
        import_target target = {
            db, {frame, geo_square(frame, 5000)}, .threads = 1 + 2 * stops, .progress = stop_midway};
        g_autoptr(model_batch) stopped = batch_new(path, 0);
        assert_false(stops && import_stage(&target, &somewhere, stopped, &err));
        size_t count;
        assert_int_equal(visible_stamps(db, &count), 0);

        target.progress = NULL;
        g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
        model_batch *batch = batch_new(path, 0);
        g_ptr_array_add(batches, batch);
        g_auto(model_turnover) turnover = model_turnover_new();
        assert_ok(import_stage(&target, &somewhere, batch, &err) &&
                      staging_publish(db, batches, &turnover, &err),
                  err);
        assert_true(batch->resumed == stopped->count && (batch->resumed > TOWN_SIZE / 3) == stops);
        stamps[stops] = visible_stamps(db, &count);
        assert_true(count == TOWN_SIZE - 1 && batch->count == count && batch->notes.outside == 1);
        store_close(db);
    }
    assert_int_equal(stamps[0], stamps[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_land_where_they_were_surveyed),
        cmocka_unit_test(what_a_file_lacks_is_asked_for),
        cmocka_unit_test(coordinate_systems_are_read_in_every_spelling),
        cmocka_unit_test(links_are_followed_in_any_direction_and_used_once),
        cmocka_unit_test(implicit_geometry_is_scaled_turned_and_moved),
        cmocka_unit_test(the_finest_level_comes_with_its_surfaces_roles),
        cmocka_unit_test(appearances_after_the_buildings_are_found),
        cmocka_unit_test(cityjson_parts_templates_and_lines),
        cmocka_unit_test(a_spool_gives_back_what_went_to_disk),
        cmocka_unit_test(meshes_take_unit_axis_and_place_from_the_user),
        cmocka_unit_test(gltf_may_be_packed_and_its_textures_moved),
        cmocka_unit_test(downloads_are_read_as_they_come),
        cmocka_unit_test(bad_files_are_refused),
        cmocka_unit_test(polygons_with_holes_are_covered_exactly),
        cmocka_unit_test(a_stopped_import_shows_nothing_and_resumes_to_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

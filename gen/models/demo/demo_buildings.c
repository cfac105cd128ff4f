#include "gen/models/demo/demo_buildings.h"

#include <zip.h>

#include "gen/models/demo/architecture.h"

/* The heading that turns a building's front that way. */
typedef enum { TO_SOUTH = 0, TO_WEST = 90, TO_NORTH = 180, TO_EAST = 270 } outlook;

typedef struct {
    const char *name;
    int east, north; /* metres from the origin */
    outlook front;
    architect *draw;
    design plan;
} town_building;

#define PLAN(width, depth, storeys, wall, roof, accent, features)                   \
    {                                                                               \
        width, depth, storeys, PAINT_##wall, PAINT_##roof, PAINT_##accent, features \
    }
enum { GABLE = HOUSE_GABLE_IN_FRONT, TIMBERED = HOUSE_TIMBERED, SHOP = HOUSE_SHOP };

// clang-format off
static const town_building town[] = {
    {"Church",          -41,   16, TO_EAST,  draw_church,     PLAN(6, 11, 0, CREAM, SLATE, STONE, 0)},
    {"Town hall",        34,   17, TO_WEST,  draw_town_hall,  PLAN(9, 5, 0, BRICK, COPPER, CREAM, 0)},
    {"Lighthouse",      110, -125, TO_NORTH, draw_lighthouse, PLAN(4, 4, 6, WHITEWASH, RED, RED, 0)},
    {"Fruit stall",     -12,  -11, TO_NORTH, draw_stall,      PLAN(2, 1, 0, NONE, NONE, RED, 0)},
    {"Fish stall",       11,  -11, TO_NORTH, draw_stall,      PLAN(2, 1, 0, NONE, NONE, BLUE, 0)},
    {"Flower stall",     11,   11, TO_SOUTH, draw_stall,      PLAN(2, 1, 0, NONE, NONE, GREEN, 0)},

    {"Bakery",          -12,  -28, TO_EAST,  draw_house, PLAN(5, 4, 2, WHITEWASH, TILES, RED, GABLE | TIMBERED | SHOP)},
    {"3 Harbour Road",  -12,  -43, TO_EAST,  draw_house, PLAN(5, 4, 2, OCHRE, SLATE, WHITEWASH, 0)},
    {"Chandlery",        11,  -28, TO_WEST,  draw_house, PLAN(5, 4, 3, BRICK, SLATE, BLUE, GABLE | SHOP)},
    {"4 Harbour Road",   11,  -43, TO_WEST,  draw_house, PLAN(5, 3, 2, ROSE, OLD_TILES, GREEN, 0)},
    {"Inn",             -13,   30, TO_EAST,  draw_house, PLAN(7, 5, 2, WHITEWASH, OLD_TILES, GREEN, TIMBERED | SHOP)},
    {"3 Hill Road",     -12,   46, TO_EAST,  draw_house, PLAN(3, 4, 2, SKY, SLATE, WHITEWASH, GABLE)},
    {"Bookshop",         11,   29, TO_WEST,  draw_house, PLAN(5, 4, 3, OCHRE, TILES, BLUE, GABLE | SHOP)},
    {"4 Hill Road",      11,   44, TO_WEST,  draw_house, PLAN(5, 4, 2, CREAM, OLD_TILES, TIMBER, TIMBERED)},
    {"Grocer",          -29,  -12, TO_NORTH, draw_house, PLAN(5, 4, 2, ROSE, SLATE, GREEN, GABLE | SHOP)},
    {"3 West Street",   -44,  -12, TO_NORTH, draw_house, PLAN(6, 4, 2, BRICK, TILES, WHITEWASH, 0)},
    {"Cafe",             28,  -12, TO_NORTH, draw_house, PLAN(5, 4, 2, SKY, TILES, RED, SHOP)},
    {"4 East Street",    42,  -12, TO_NORTH, draw_house, PLAN(5, 4, 3, WHITEWASH, SLATE, RED, GABLE | TIMBERED)},
    {"5 East Street",    48,   11, TO_SOUTH, draw_house, PLAN(3, 4, 2, OCHRE, OLD_TILES, GREEN, GABLE)},
    {"1 Shore Lane",    -45,  -49, TO_SOUTH, draw_house, PLAN(5, 3, 1, WHITEWASH, SLATE, BLUE, 0)},
    {"3 Shore Lane",    -30,  -48, TO_SOUTH, draw_house, PLAN(5, 4, 2, CREAM, TILES, GREEN, GABLE)},
    {"5 Shore Lane",     29,  -48, TO_SOUTH, draw_house, PLAN(5, 4, 2, WHITEWASH, OLD_TILES, BLUE, TIMBERED)},
    {"7 Shore Lane",     44,  -48, TO_SOUTH, draw_house, PLAN(3, 4, 2, BRICK, SLATE, WHITEWASH, GABLE)},
    {"2 Shore Lane",    -45,  -72, TO_NORTH, draw_house, PLAN(3, 4, 1, RED, SLATE, WHITEWASH, GABLE)},
    {"4 Shore Lane",    -30,  -71, TO_NORTH, draw_house, PLAN(5, 3, 1, OCHRE, TILES, BLUE, 0)},
    {"6 Shore Lane",    -14,  -72, TO_NORTH, draw_house, PLAN(5, 4, 2, SKY, OLD_TILES, WHITEWASH, GABLE)},
    {"8 Shore Lane",     13,  -72, TO_NORTH, draw_house, PLAN(5, 4, 2, WHITEWASH, TILES, BLUE, SHOP)},
    {"10 Shore Lane",    28,  -72, TO_NORTH, draw_house, PLAN(3, 4, 2, ROSE, SLATE, TIMBER, GABLE | TIMBERED)},
    {"12 Shore Lane",    43,  -71, TO_NORTH, draw_house, PLAN(5, 3, 1, BOARDS, OLD_TILES, WHITEWASH, 0)},
    {"1 Upper Lane",    -37,   47, TO_NORTH, draw_house, PLAN(7, 4, 2, BRICK, SLATE, CREAM, 0)},
    {"3 Upper Lane",     29,   47, TO_NORTH, draw_house, PLAN(5, 4, 1, ROSE, TILES, GREEN, 0)},
    {"5 Upper Lane",     44,   47, TO_NORTH, draw_house, PLAN(5, 4, 2, WHITEWASH, SLATE, RED, GABLE | TIMBERED)},
    {"Keeper's cottage", 96, -112, TO_NORTH, draw_house, PLAN(5, 3, 1, WHITEWASH, OLD_TILES, BLUE, 0)},
};
// clang-format on

/* The archive reads the bytes only when it is closed: `kept` takes them and holds them until then. */
static bool add_entry(zip_t *archive, const char *name, GBytes *bytes, GPtrArray *kept)
{
    g_ptr_array_add(kept, bytes);
    zip_source_t *source =
        zip_source_buffer(archive, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false);
    zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1) == 0;
}

static GBytes *write_kml(const geo *frame)
{
    GString *kml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<kml xmlns=\"http://www.opengis.net/kml/2.2\"><Document><name>Demo town</name>\n");
    local_frame local = geo_local_frame(frame, geo_to_lat_lon(frame, (map_point){0, 0}));
    for (size_t i = 0; i < G_N_ELEMENTS(town); i++) {
        map_offset middle = local_to_map(local, (local_offset){town[i].east + 0.5, town[i].north + 0.5, 0});
        lat_lon place = geo_to_lat_lon(frame, (map_point){middle.x, middle.z});
        g_string_append_printf(kml,
                               "<Placemark><name>%s</name><Model>"
                               "<Location><longitude>%.10f</longitude><latitude>%.10f</latitude></Location>"
                               "<Orientation><heading>%d</heading></Orientation>"
                               "<Link><href>models/%zu.dae</href></Link></Model></Placemark>\n",
                               town[i].name, place.lon, place.lat, (int)town[i].front, i + 1);
    }
    return g_string_free_to_bytes(g_string_append(kml, "</Document></kml>\n"));
}

static bool add_entries(zip_t *archive, const geo *frame, GPtrArray *kept)
{
    bool ok = add_entry(archive, "doc.kml", write_kml(frame), kept);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(town); i++) {
        g_autoptr(GArray) triangles = g_array_new(false, false, sizeof(triangle));
        g_autofree char *name = g_strdup_printf("models/%zu.dae", i + 1);
        sketch drawing = {triangles};
        town[i].draw(&drawing, &town[i].plan);
        ok = add_entry(archive, name, sketch_collada(&drawing), kept);
    }
    for (paint finish = 0; ok && finish < PAINT_COUNT; finish++) {
        g_autofree char *name = paint_image_name(finish);
        ok = !name || add_entry(archive, name, paint_image(finish), kept);
    }
    return ok;
}

bool demo_write_buildings(const char *kmz_path, const geo *frame, error *err)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    zip_t *archive = zip_open(kmz_path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    if (!archive)
        return error_set(err, "cannot create %s", kmz_path);
    if (add_entries(archive, frame, kept) && zip_close(archive) == 0)
        return true;
    error_set(err, "cannot write %s: %s", kmz_path, zip_strerror(archive));
    zip_discard(archive);
    return false;
}

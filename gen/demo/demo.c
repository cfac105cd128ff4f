#include "gen/demo/demo.h"

#include "core/files.h"
#include "gen/demo/island.h"
#include "gen/demo/town_map.h"
#include "gen/layers/band_file.h"
#include "gen/models/demo/demo_buildings.h"
#include "gen/sources/offline.h"

#define DEMO_MAP DEMO_FOLDER "/town.osm"
#define DEMO_CREDIT "An invented island, written by Terrablock"

enum { MOST_BANDS = 4 };

static const struct {
    source_role role;
    GDALDataType type;
    int bands;
} products[] = {
    {ROLE_ELEVATION, GDT_Float32, 1},
    {ROLE_BATHYMETRY, GDT_Float32, 1},
    {ROLE_LANDCOVER, GDT_Byte, 1},
    {ROLE_IMAGERY, GDT_Byte, MOST_BANDS},
};

/* The town is surveyed more finely than the rest, as real ones are. */
static const struct {
    const char *name;
    int reach_m, pixel_m;
} surveys[] = {{"island", ISLAND_REACH_M, 5}, {"town", TOWN_REACH_M, 1}};

static float value_of(const island_point *point, source_role role, int band)
{
    const uint8_t colours[MOST_BANDS] = {point->colour.r, point->colour.g, point->colour.b, point->infrared};
    switch (role) {
    case ROLE_ELEVATION:
        return point->elevation_m;
    case ROLE_BATHYMETRY:
        return -point->depth_m;
    case ROLE_LANDCOVER:
        return (float)point->cover;
    default:
        return colours[band];
    }
}

static bool write_product(const char *path, size_t product, const island_point *points, grid cells,
                          const geo *metres, error *err)
{
    field_size size = cells.size;
    bool is_picture = products[product].bands == MOST_BANDS;
    const char *const options[] = {"COMPRESS=DEFLATE",  "ZLEVEL=1",
                                   "INTERLEAVE=BAND",   is_picture ? "PHOTOMETRIC=RGB" : NULL,
                                   "ALPHA=UNSPECIFIED", NULL};
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), path, size.width, size.height,
                                      products[product].bands, products[product].type, (char **)options);
    g_autofree float *values = g_new(float, field_count(size));
    for (int band = 0; dataset && band < products[product].bands; band++) {
        for (size_t i = 0; i < field_count(size); i++)
            values[i] = value_of(&points[i], products[product].role, band);
        if (GDALRasterIO(GDALGetRasterBand(dataset, band + 1), GF_Write, 0, 0, size.width, size.height,
                         values, size.width, size.height, GDT_Float32, 0, 0) != CE_None)
            break;
    }
    if (dataset) {
        band_file_place(dataset, cells, metres);
        GDALClose(dataset);
    }
    return (dataset && CPLGetLastErrorType() != CE_Failure) ||
           error_set(err, "cannot write %s: %s", path, gdal_reason("unknown error"));
}

static char *own_legend(void)
{
    GString *text = g_string_new(NULL);
    for (int cover = COVER_UNKNOWN + 1; cover < COVER_COUNT; cover++)
        g_string_append_printf(text, "%s%d=%s", text->len ? ", " : "", cover, landcover_classes[cover].name);
    return g_string_free(text, FALSE);
}

static bool write_survey(size_t survey, settings *config, const char *folder, const geo *metres, error *err)
{
    grid cells = grid_over(geo_square(metres, surveys[survey].reach_m), surveys[survey].pixel_m);
    g_autofree island_point *points = g_new0(island_point, field_count(cells.size));
    for (size_t i = 0; i < field_count(cells.size); i++) {
        projected_point at = geo_to_projected(metres, column_centre(grid_column(cells, i)));
        points[i] = island_at((float)at.east, (float)at.north);
    }
    for (size_t product = 0; product < G_N_ELEMENTS(products); product++) {
        source_role role = products[product].role;
        g_autofree char *name =
            g_strdup_printf(DEMO_FOLDER "/%s-%s.tif", surveys[survey].name, source_role_name(role));
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!write_product(path, product, points, cells, metres, err))
            return false;
        source_setting *added = settings_add_source(config, role, name);
        added->legend = role == ROLE_LANDCOVER ? own_legend() : NULL;
        added->credit = role == ROLE_ELEVATION ? g_strdup(DEMO_CREDIT) : NULL;
    }
    return true;
}

bool demo_write(settings *config, const char *folder, error *err)
{
    world_settings north_up = config->world;
    north_up.scale = 1;
    north_up.rotate = 0;
    g_autoptr(geo) metres = geo_new(&north_up, err);
    g_autofree char *data_folder = g_build_filename(folder, DEMO_FOLDER, NULL);
    g_autofree char *buildings = g_build_filename(folder, DEMO_BUILDINGS, NULL);
    gdal_start();
    CPLErrorReset();
    bool ok = metres && folder_create(data_folder, err);
    for (size_t survey = 0; ok && survey < G_N_ELEMENTS(surveys); survey++)
        ok = write_survey(survey, config, folder, metres, err);
    g_autofree char *map = g_build_filename(folder, DEMO_MAP, NULL);
    settings_add_source(config, ROLE_OSM, DEMO_MAP)->credit = g_strdup(DEMO_CREDIT);
    return ok && demo_write_map(map, metres, err) && demo_write_buildings(buildings, metres, err);
}

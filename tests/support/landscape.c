#include "support/landscape.h"

#include <gdal.h>
#include <ogr_srs_api.h>

#include "core/hash.h"
#include "gen/setup.h"
#include "gen/sources/offline.h"

void write_formula(const char *path, formula_raster shape)
{
    int side = (int)lround(2 * shape.reach_m / shape.pixel_m), bands = MAX(shape.bands, 1);
    double west = shape.east - shape.reach_m, top = shape.north + shape.reach_m,
           nodata = shape.is_bytes ? 0 : -32768;
    gdal_start();
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), path, side, side, bands,
                                   shape.is_bytes ? GDT_Byte : GDT_Float32, NULL);
    assert_non_null(file);
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRImportFromProj4(crs, "+proj=tmerc +lat_0=47 +lon_0=9 +datum=WGS84");
    GDALSetSpatialRef(file, crs);
    OSRRelease(crs);
    GDALSetGeoTransform(file, (double[]){west, shape.pixel_m, 0, top, 0, -shape.pixel_m});

    g_autofree double *values = g_new(double, (size_t)side *side);
    for (int band = 0; band < bands; band++) {
        for (int row = 0; row < side; row++) {
            for (int x = 0; x < side; x++) {
                double value =
                    shape.value(west + (x + 0.5) * shape.pixel_m, top - (row + 0.5) * shape.pixel_m, band);
                values[row * side + x] = isnan(value) ? nodata : value;
            }
        }
        GDALRasterBandH target = GDALGetRasterBand(file, band + 1);
        GDALSetRasterNoDataValue(target, nodata);
        assert_int_equal(
            GDALRasterIO(target, GF_Write, 0, 0, side, side, values, side, side, GDT_Float64, 0, 0), CE_None);
    }
    GDALClose(file);
}

landscape landscape_new(void)
{
    landscape land = {.config = settings_new(), .folder = scratch_folder(), .report = g_string_new(NULL)};
    land.config->terrain.grass = land.config->terrain.undergrowth = land.config->terrain.desert_plants =
        false;
    return land;
}

source_setting *landscape_add(landscape *land, source_role role, formula_raster shape)
{
    g_autofree char *name = g_strdup_printf("%zu.tif", land->config->source_count);
    write_formula(path_in(land->folder, name), shape);
    return settings_add_source(land->config, role, name);
}

static bool open_generator(landscape *land, error *err)
{
    generator_close(land->gen);
    land->gen = generator_open(
        &(generator_options){.config = land->config, .folder = land->folder, .memory_budget = 100 << 20},
        err);
    return land->gen != NULL;
}

bool landscape_try(landscape *land, const lat_lon *origin, error *err)
{
    if (origin) {
        land->config->world.origin_lat = origin->lat;
        land->config->world.origin_lon = origin->lon;
    }
    return setup_world(land->config, land->folder, (setup_options){origin != NULL, 200, false}, land->report,
                       err) &&
           open_generator(land, err);
}

void landscape_open(landscape *land)
{
    error err;
    assert_ok(landscape_try(land, &LANDSCAPE_ORIGIN, &err), err);
}

void landscape_reopen(landscape *land)
{
    error err;
    assert_ok(open_generator(land, &err), err);
}

void landscape_free(landscape *land)
{
    generator_close(land->gen);
    settings_free(land->config);
    g_string_free(land->report, TRUE);
}

static column_report describe(const landscape *land, column_pos at)
{
    column_report report;
    error err;
    assert_ok(generator_describe(land->gen, at, &report, &err), err);
    return report;
}

column_report landscape_at(const landscape *land, int east, int north)
{
    return describe(land, (column_pos){east, -north});
}

column_report landscape_at_place(const landscape *land, lat_lon place)
{
    column_pos at;
    assert_true(geo_to_column(generator_geo(land->gen), place, &at));
    return describe(land, at);
}

static chunk *chunk_at(const landscape *land, column_pos at)
{
    error err;
    chunk *blocks = generator_chunk(land->gen, chunk_of_column(at), &err);
    assert_ok(blocks, err);
    return blocks;
}

block_state landscape_block(const landscape *land, int east, int y, int north)
{
    g_autoptr(chunk) blocks = chunk_at(land, (column_pos){east, -north});
    return chunk_get(blocks, east & 15, y, -north & 15);
}

int *landscape_profile(const landscape *land, column_pos from, column_pos step, int count)
{
    int *tops = g_new(int, count);
    g_autoptr(chunk) blocks = NULL;
    for (int i = 0; i < count; i++) {
        column_pos at = {from.x + i * step.x, from.z + i * step.z};
        if (!blocks || !box_contains(box_of_chunk(blocks->pos), at)) {
            chunk_free(blocks);
            blocks = chunk_at(land, at);
        }
        tops[i] = chunk_top(blocks, at.x & 15, at.z & 15);
    }
    return tops;
}

uint64_t landscape_hash(const landscape *land, column_box area)
{
    uint64_t hash = 0;
    for (column_pos at = area.min; at.z <= area.max.z; at.z += CHUNK_SIZE) {
        for (at.x = area.min.x; at.x <= area.max.x; at.x += CHUNK_SIZE) {
            g_autoptr(chunk) blocks = chunk_at(land, at);
            for (int i = 0; i < blocks->section_count; i++)
                hash = hash_bytes(hash, section_blocks(&blocks->sections[i]),
                                  SECTION_BLOCKS * sizeof(block_state));
        }
    }
    return hash;
}

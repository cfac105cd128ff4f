#include "gen/lidar/products.h"

#include <gdal.h>

#include "core/files.h"
#include "gen/sources/offline.h"

#define NO_HEIGHT (-9999.0F)
#define HEIGHT_STEPS 64.0F
#define LOWEST_TOP_M 2.0F

enum { CODE_WATER = 1, CODE_ROAD };

const product_kind product_kinds[PRODUCT_COUNT] = {
    [PRODUCT_GROUND] = {"ground", NULL, ROLE_ELEVATION},
    [PRODUCT_COVER] = {"cover", "1=water,2=road", ROLE_LANDCOVER},
    [PRODUCT_COLOUR] = {"colour", NULL, ROLE_IMAGERY},
    [PRODUCT_CANOPY] = {"canopy", NULL, ROLE_CANOPY},
    [PRODUCT_ROOFS] = {"roofs", NULL, ROLE_SURFACE},
    [PRODUCT_TOPS] = {"tops", NULL, ROLE_SURFACE},
};

static bool is_wanted(const scene *view, product kind)
{
    const uint64_t *counts = view->tally->by_kind;
    switch (kind) {
    case PRODUCT_GROUND:
        return !view->is_surface || counts[POINT_GROUND] == 0;
    case PRODUCT_COLOUR:
        return view->tally->has_colour;
    case PRODUCT_CANOPY:
        return counts[POINT_PLANT] + counts[POINT_OTHER] > 0;
    case PRODUCT_TOPS:
        return scene_guesses_roofs(view) && view->cell_m <= 2;
    default:
        return true;
    }
}

static float height_of(const scene *view, product kind, size_t i)
{
    if (kind == PRODUCT_TOPS)
        return scene_standing_m(view, i) >= LOWEST_TOP_M ? view->cells[i].high : NAN;
    return (kind == PRODUCT_GROUND ? view->ground : kind == PRODUCT_CANOPY ? view->canopy : view->roofs)[i];
}

/* Four bytes: a height, a code, or the channels of a colour. */
typedef union {
    float height;
    uint8_t bytes[4];
    uint32_t bits;
} pixel;

static pixel pixel_of(const scene *view, product kind, size_t i, pixel none)
{
    const cell *here = &view->cells[i];
    pixel out = none;
    if (!view->covered[i])
        return none;
    if (kind == PRODUCT_COVER)
        out.bytes[0] = view->wet[i] ? CODE_WATER : 2 * here->roads > here->grounds ? CODE_ROAD : 0;
    else if (kind == PRODUCT_COLOUR)
        memcpy(out.bytes, here->colour, sizeof out.bytes);
    else if (!isnan(height_of(view, kind, i)))
        out.height = rintf(height_of(view, kind, i) * HEIGHT_STEPS) / HEIGHT_STEPS;
    return out;
}

static bool write_tiff(const char *path, const product_place *to, column_box box, pixel *pixels,
                       GDALDataType type, int bands)
{
    char *options[] = {"TILED=YES",   "COMPRESS=ZSTD",          "ZSTD_LEVEL=1",
                       "PREDICTOR=2", "PHOTOMETRIC=MINISBLACK", NULL};
    int width = box_width(box), height = box_depth(box);
    CPLErrorReset();
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), path, width, height, bands, type, options);
    if (!file)
        return false;
    GDALSetProjection(file, to->crs);
    GDALSetGeoTransform(file, (double[]){box.min.x * to->cells.width, to->cells.width, 0,
                                         -box.min.z * to->cells.height, 0, -to->cells.height});
    if (type == GDT_Float32)
        GDALSetRasterNoDataValue(GDALGetRasterBand(file, 1), NO_HEIGHT);
    for (int band = 0; bands > 1 && band < bands; band++)
        GDALSetDescription(GDALGetRasterBand(file, band + 1),
                           (const char *[]){"red", "green", "blue", "nir"}[band]);
    CPLErrorReset();
    bool ok = GDALDatasetRasterIO(file, GF_Write, 0, 0, width, height, pixels, width, height, type, bands,
                                  NULL, sizeof(pixel), width * (int)sizeof(pixel), 1) == CE_None;
    GDALClose(file);
    return ok && CPLGetLastErrorType() != CE_Failure;
}

static bool write_product(const product_place *to, const scene *view, column_box box, product kind,
                          error *err)
{
    bool is_height = kind != PRODUCT_COVER && kind != PRODUCT_COLOUR, has_any = false;
    pixel none = {.height = is_height ? NO_HEIGHT : 0};
    size_t width = (size_t)box_width(box);
    g_autofree pixel *pixels = g_new(pixel, width * (size_t)box_depth(box));
    pixel *next = pixels;
    for (int32_t z = box.min.z; z <= box.max.z; z++) {
        size_t first = (size_t)(z - view->area.min.z) * view->size.width + (box.min.x - view->area.min.x);
        for (size_t i = first; i < first + width; i++, next++) {
            *next = pixel_of(view, kind, i, none);
            has_any |= next->bits != none.bits;
        }
    }
    if (!has_any)
        return true;
    g_autofree char *folder = g_build_filename(to->folder, product_kinds[kind].name, NULL);
    g_autofree char *path = g_strdup_printf("%s/%d.%d.tif", folder, box.min.x, box.min.z);
    int bands = kind == PRODUCT_COLOUR ? 3 + view->tally->has_infrared : 1;
    return folder_create(folder, err) &&
           (write_tiff(path, to, box, pixels, is_height ? GDT_Float32 : GDT_Byte, bands) ||
            error_set(err, "cannot write %s: %s", path, gdal_reason("unknown cause")));
}

static column_box covered_part(const scene *view, column_box own)
{
    column_box box = {own.max, own.min};
    own = box_intersection(own, view->area);
    for (int32_t z = own.min.z; z <= own.max.z && own.min.x <= own.max.x; z++) {
        const uint8_t *row = view->covered + (size_t)(z - view->area.min.z) * view->size.width;
        const uint8_t *first = memchr(row + (own.min.x - view->area.min.x), 1, (size_t)box_width(own));
        const uint8_t *last = memrchr(row + (own.min.x - view->area.min.x), 1, (size_t)box_width(own));
        if (first)
            box = box_union(box, (column_box){{view->area.min.x + (int32_t)(first - row), z},
                                              {view->area.min.x + (int32_t)(last - row), z}});
    }
    return box;
}

bool products_write(const product_place *to, const scene *view, column_box own, error *err)
{
    column_box box = covered_part(view, own);
    for (product kind = 0; !box_is_empty(box) && kind < PRODUCT_COUNT; kind++) {
        if (is_wanted(view, kind) && !write_product(to, view, box, kind, err))
            return false;
    }
    return true;
}

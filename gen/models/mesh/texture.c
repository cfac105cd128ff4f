#include "gen/models/mesh/texture.h"

#include <cpl_vsi.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <math.h>
#include <pthread.h>

#include "gen/models/model_limits.h"

enum { KEPT_SIDE = 2048, MAX_LEVELS = 12, CHANNELS = 4, ALPHA = 3 };

/* Colour multiplied by alpha, and alpha. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} level;

struct texture {
    level levels[MAX_LEVELS]; /* each half the size of the one before, down to one pixel */
    int level_count;
    size_t clear_pixels, tinted_pixels;
};

/* Averages rows of a larger image into a level as they come. */
typedef struct {
    level *target;
    int source_width, source_height;
    uint32_t *sums; /* per pixel of the row being made: the channels, then their count */
} reducer;

static reducer reducer_start(level *target, int source_width, int source_height, int width, int height)
{
    *target = (level){width, height, g_malloc((size_t)width * (size_t)height * CHANNELS)};
    return (reducer){target, source_width, source_height, g_new0(uint32_t, (size_t)width * (CHANNELS + 1))};
}

static void reducer_add_row(reducer *into, int y, const uint8_t *pixels)
{
    size_t width = (size_t)into->target->width;
    for (size_t x = 0; x < (size_t)into->source_width; x++) {
        uint32_t *sum = into->sums + x * width / (size_t)into->source_width * (CHANNELS + 1);
        for (size_t c = 0; c < CHANNELS; c++)
            sum[c] += pixels[x * CHANNELS + c];
        sum[CHANNELS]++;
    }
    int row = y * into->target->height / into->source_height;
    if (row == (y + 1) * into->target->height / into->source_height)
        return;
    uint8_t *out = into->target->pixels + (size_t)row * width * CHANNELS;
    for (size_t x = 0; x < width; x++) {
        const uint32_t *sum = into->sums + x * (CHANNELS + 1);
        for (size_t c = 0; c < CHANNELS; c++)
            out[x * CHANNELS + c] = (uint8_t)((sum[c] + sum[CHANNELS] / 2) / MAX(sum[CHANNELS], 1));
    }
    memset(into->sums, 0, width * (CHANNELS + 1) * sizeof *into->sums);
}

/* How the bands of an image make up a colour. */
typedef struct {
    int count;
    int maximum;
    GDALColorTableH palette;
} band_layout;

static band_layout layout_of(GDALDatasetH dataset)
{
    GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
    const char *stated_bits = GDALGetMetadataItem(first, "NBITS", "IMAGE_STRUCTURE");
    int bits = stated_bits ? (int)g_ascii_strtoll(stated_bits, NULL, 10)
                           : GDALGetDataTypeSizeBits(GDALGetRasterDataType(first));
    return (band_layout){MIN(GDALGetRasterCount(dataset), CHANNELS), (1 << CLAMP(bits, 1, 16)) - 1,
                         GDALGetRasterColorTable(first)};
}

static GDALColorEntry colour_of(band_layout bands, const uint16_t *values)
{
    const GDALColorEntry *listed = bands.palette ? GDALGetColorEntry(bands.palette, values[0]) : NULL;
    if (listed)
        return *listed;
    short scaled[CHANNELS] = {0};
    for (int c = 0; c < bands.count; c++)
        scaled[c] = (short)(bands.maximum == 255 ? values[c] : MIN(values[c] * 255 / bands.maximum, 255));
    short alpha = (short)(bands.count % 2 == 0 ? scaled[bands.count - 1] : 255);
    return bands.count < 3 ? (GDALColorEntry){scaled[0], scaled[0], scaled[0], alpha}
                           : (GDALColorEntry){scaled[0], scaled[1], scaled[2], alpha};
}

/* Row by row at full size: asking GDAL for a smaller image would make it look for overview files. */
static bool read_pixels(GDALDatasetH dataset, texture *image, double *megapixels, error *err)
{
    int width = GDALGetRasterXSize(dataset), height = GDALGetRasterYSize(dataset);
    if (MAX(width, height) > LIMIT_TEXTURE_SIDE)
        return error_set(err, "it is %d x %d pixels, and the limit is %d a side", width, height,
                         LIMIT_TEXTURE_SIDE);
    *megapixels += width * 1e-6 * height;
    if (*megapixels > LIMIT_FILE_MEGAPIXELS)
        return error_set(err, "the file's textures come to more than %d megapixels", LIMIT_FILE_MEGAPIXELS);
    band_layout bands = layout_of(dataset);
    g_autofree uint16_t *values = g_new(uint16_t, (size_t)width * CHANNELS);
    g_autofree uint8_t *row = g_malloc0((size_t)width * CHANNELS);
    reducer into = reducer_start(image->levels, width, height, MIN(width, KEPT_SIDE), MIN(height, KEPT_SIDE));
    image->level_count = 1;
    bool ok = true;
    for (int y = 0; ok && y < height; y++) {
        ok = GDALDatasetRasterIO(dataset, GF_Read, 0, y, width, 1, values, width, 1, GDT_UInt16, bands.count,
                                 NULL, CHANNELS * sizeof *values, 0, sizeof *values) == CE_None;
        for (size_t x = 0; ok && x < (size_t)width; x++) {
            GDALColorEntry colour = colour_of(bands, values + x * CHANNELS);
            uint8_t pixel[CHANNELS] = {colour.c1 * colour.c4 / 255, colour.c2 * colour.c4 / 255,
                                       colour.c3 * colour.c4 / 255, colour.c4};
            memcpy(row + x * CHANNELS, pixel, CHANNELS);
            image->clear_pixels += colour.c4 < 16;
            image->tinted_pixels += colour.c4 >= 16 && colour.c4 < 230;
        }
        reducer_add_row(&into, y, row);
    }
    g_free(into.sums);
    return ok || error_set(err, "the image is damaged");
}

static void add_smaller_levels(texture *image)
{
    for (level *last = image->levels; last->width > 1 || last->height > 1; last++, image->level_count++) {
        reducer into = reducer_start(last + 1, last->width, last->height, MAX(last->width / 2, 1),
                                     MAX(last->height / 2, 1));
        for (int y = 0; y < last->height; y++)
            reducer_add_row(&into, y, last->pixels + (size_t)y * (size_t)last->width * CHANNELS);
        g_free(into.sums);
    }
}

static void register_drivers(void)
{
    GDALRegister_JPEG();
    GDALRegister_PNG();
    GDALRegister_GIF();
    GDALRegister_BMP();
    GDALRegister_GTiff();
}

typedef struct {
    char name[48];
    GDALDatasetH dataset; /* NULL when it is no image */
} open_image;

static void open_image_start(open_image *file, GBytes *image)
{
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    static const char *const drivers[] = {"JPEG", "PNG", "GIF", "BMP", "GTiff", NULL};
    static const char *const no_sidecars[] = {NULL};
    pthread_once(&registered, register_drivers);

    g_snprintf(file->name, sizeof file->name, "/vsimem/texture-%p", (void *)file);
    size_t size;
    GByte *bytes = (GByte *)g_bytes_get_data(image, &size);
    VSIFCloseL(VSIFileFromMemBuffer(file->name, bytes, size, false));
    CPLPushErrorHandler(CPLQuietErrorHandler);
    file->dataset = GDALOpenEx(file->name, GDAL_OF_RASTER | GDAL_OF_INTERNAL, drivers, NULL, no_sidecars);
}

static void open_image_end(open_image *file)
{
    if (file->dataset)
        GDALClose(file->dataset);
    CPLPopErrorHandler();
    VSIUnlink(file->name);
}

bool texture_measure(GBytes *image, int *width, int *height)
{
    open_image file;
    open_image_start(&file, image);
    *width = file.dataset ? GDALGetRasterXSize(file.dataset) : 0;
    *height = file.dataset ? GDALGetRasterYSize(file.dataset) : 0;
    open_image_end(&file);
    return *width > 0 && *height > 0;
}

texture *texture_decode(GBytes *image, double *megapixels, error *err)
{
    g_autoptr(texture) decoded = g_new0(texture, 1);
    open_image file;
    open_image_start(&file, image);
    bool ok = file.dataset && GDALGetRasterCount(file.dataset) > 0
                  ? read_pixels(file.dataset, decoded, megapixels, err)
                  : error_set(err, "it is not a JPEG, PNG, GIF, BMP or TIFF image");
    open_image_end(&file);
    if (!ok)
        return NULL;
    add_smaller_levels(decoded);
    return g_steal_pointer(&decoded);
}

void texture_free(texture *image)
{
    if (!image)
        return;
    for (int i = 0; i < image->level_count; i++)
        g_free(image->levels[i].pixels);
    g_free(image);
}

size_t texture_size(const texture *image)
{
    return sizeof *image +
           (size_t)image->levels[0].width * (size_t)image->levels[0].height * CHANNELS * 4 / 3;
}

bool texture_is_cut_out(const texture *image)
{
    return image->clear_pixels > image->tinted_pixels;
}

static size_t wrapped(double coordinate, int size)
{
    return (size_t)MIN((int)((coordinate - floor(coordinate)) * size), size - 1);
}

texel texture_sample(const texture *image, double u, double v, double area)
{
    if (!isfinite(u + v + area)) {
        u = v = 0;
        area = INFINITY;
    }
    const level *from = image->levels, *last = &image->levels[image->level_count - 1];
    while (from < last && area * from[1].width * from[1].height >= 1)
        from++;
    const uint8_t *pixel =
        from->pixels + (wrapped(-v, from->height) * (size_t)from->width + wrapped(u, from->width)) * CHANNELS;
    return (texel){pixel[0], pixel[1], pixel[2], (float)pixel[ALPHA] / 255};
}

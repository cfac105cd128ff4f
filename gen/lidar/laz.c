#include "gen/lidar/laz.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

/* Where the fields lie in the library's `laszip_point`, which begins like a record of point format 0. */
enum { AT_RETURNS = 14, AT_CLASS = 15, AT_LONG_CLASS = 23, AT_LONG_RETURNS = 24, AT_COLOUR = 40 };
/* Of LAS 1.4's layers, only heights, classes, flags, colour and infrared are unpacked. */
enum { WANTED_LAYERS = 0x307 };

/* Each returns 0 on success. */
static struct {
    int (*create)(void **handle);
    int (*destroy)(void *handle);
    int (*get_error)(void *handle, char **message);
    int (*decompress_selective)(void *handle, uint32_t layers);
    int (*open_reader)(void *handle, const char *path, int *is_compressed);
    int (*close_reader)(void *handle);
    int (*get_point_pointer)(void *handle, uint8_t **point);
    int (*read_point)(void *handle);
} laszip;
static bool is_loaded;

struct laz_reader {
    void *handle;
    uint8_t *point; /* NULL until the file is open */
};

#define LASZIP_FOLDER "/opt/laszip"
#define BIND(library, name) ((*(void **)&laszip.name = dlsym(library, "laszip_" #name)) != NULL)

static void load(void)
{
    const char *chosen = g_getenv("TERRABLOCK_LASZIP");
    const char *usual[] = {LASZIP_FOLDER "/lib/liblaszip.so", "liblaszip.so.8", "liblaszip.so"};
    void *library = chosen ? dlopen(chosen, RTLD_NOW) : NULL;
    for (size_t i = 0; !chosen && !library && i < G_N_ELEMENTS(usual); i++)
        library = dlopen(usual[i], RTLD_NOW);
    is_loaded = library && BIND(library, create) && BIND(library, destroy) && BIND(library, get_error) &&
                BIND(library, decompress_selective) && BIND(library, open_reader) &&
                BIND(library, close_reader) && BIND(library, get_point_pointer) && BIND(library, read_point);
}

bool laz_is_available(error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ||
           error_set(err,
                     "LAZ needs the LASzip library, which was not found. Install your system's laszip "
                     "package, or run as root: micromamba create -p " LASZIP_FOLDER " -c conda-forge laszip. "
                     "TERRABLOCK_LASZIP can name a liblaszip.so elsewhere. Or unpack the file first, as "
                     "with: pdal translate in.laz out.las");
}

static bool fail(laz_reader *reader, error *err)
{
    char *message = NULL;
    laszip.get_error(reader->handle, &message);
    return error_set(err, "it is cut short or damaged (%s); download it again", message ? message : "LASzip");
}

laz_reader *laz_open(const char *path, error *err)
{
    if (!laz_is_available(err))
        return NULL;
    g_autoptr(laz_reader) reader = g_new0(laz_reader, 1);
    int is_compressed;
    if (laszip.create(&reader->handle) != 0 ||
        laszip.decompress_selective(reader->handle, WANTED_LAYERS) != 0 ||
        laszip.open_reader(reader->handle, path, &is_compressed) != 0 ||
        laszip.get_point_pointer(reader->handle, &reader->point) != 0) {
        fail(reader, err);
        return NULL;
    }
    return g_steal_pointer(&reader);
}

void laz_close(laz_reader *reader)
{
    laszip.close_reader(reader->handle);
    laszip.destroy(reader->handle);
    g_free(reader);
}

bool laz_read(laz_reader *reader, bool is_extended, uint8_t *records, size_t count, error *err)
{
    const uint8_t *point = reader->point;
    for (uint8_t *out = records; out < records + count * LAZ_RECORD_SIZE; out += LAZ_RECORD_SIZE) {
        if (laszip.read_point(reader->handle) != 0)
            return fail(reader, err);
        memcpy(out, point, 3 * sizeof(int32_t));
        out[14] =
            is_extended ? point[AT_LONG_RETURNS] : (point[AT_RETURNS] & 7) | (point[AT_RETURNS] & 0x38) << 1;
        out[15] = point[AT_CLASS] >> 5;
        out[16] = is_extended ? point[AT_LONG_CLASS] : point[AT_CLASS] & 31;
        memcpy(out + 30, point + AT_COLOUR, 4 * sizeof(uint16_t));
    }
    return true;
}

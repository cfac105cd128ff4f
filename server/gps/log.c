/* GPX and NMEA files, told apart by what they hold. */
#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#include "gen/models/read/xml.h"
#include "server/gps/fix.h"

enum { LARGEST_LOG_MB = 32, LONGEST_SENTENCE = 512 };

static void add_points(const xmlNode *parent, const char *name, GArray *fixes)
{
    XML_EACH (point, parent, name) {
        g_autofree char *height = xml_text(xml_child(point, "ele")),
                        *time = xml_text(xml_child(point, "time"));
        gps_fix fix = {{gps_number(xml_attribute(point, "lat")), gps_number(xml_attribute(point, "lon"))},
                       gps_number(height),
                       NAN,
                       gps_time(time)};
        if (fix_has_position(fix))
            g_array_append_val(fixes, fix);
    }
}

/* Its tracks; without any its routes, and else its waypoints. */
static bool read_gpx(GBytes *content, GArray *fixes, error *err)
{
    g_autoptr(xmlDoc) document = xml_parse(content, err);
    if (!document)
        return false;
    const xmlNode *root = xmlDocGetRootElement(document);
    XML_EACH (track, root, "trk") {
        XML_EACH (segment, track, "trkseg")
            add_points(segment, "trkpt", fixes);
    }
    for (const xmlNode *way = fixes->len == 0 ? xml_child(root, "rte") : NULL; way;
         way = xml_next(way->next, "rte"))
        add_points(way, "rtept", fixes);
    if (fixes->len == 0)
        add_points(root, "wpt", fixes);
    return true;
}

/* Several sentences tell of one moment, and only one of them has its altitude. */
static void read_nmea(const char *text, size_t size, GArray *fixes)
{
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && text[end] != '\n' && text[end] != '\r' && text[end] != '\0')
            end++;
        g_autofree char *line = g_strndup(text + start, MIN(end - start, LONGEST_SENTENCE));
        gps_fix fix, *last = fixes->len > 0 ? &g_array_index(fixes, gps_fix, fixes->len - 1) : NULL;
        if (!fix_from_nmea(line, &fix))
            continue;
        if (!last || last->time != fix.time)
            g_array_append_val(fixes, fix);
        else if (!isnan(fix.altitude_m))
            *last = fix;
    }
}

static bool read_log(const char *path, GArray *fixes, error *err)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return error_set(err, "%s", g_strerror(errno));
    if (!S_ISREG(file.st_mode) || file.st_size > LARGEST_LOG_MB << 20)
        return error_set(err, "a log must be a file of at most %d MB", LARGEST_LOG_MB);
    char *text = NULL;
    gsize size = 0;
    GError *cause = NULL;
    if (!g_file_get_contents(path, &text, &size, &cause))
        return error_take(err, cause);
    g_autoptr(GBytes) content = g_bytes_new_take(text, size);
    if (text[strspn(text, "\xef\xbb\xbf\xff\xfe \t\r\n")] != '<')
        read_nmea(text, size, fixes);
    else if (!read_gpx(content, fixes, err))
        return false;
    return fixes->len > 0 || error_set(err, "it holds no position, as GPX or as NMEA");
}

GArray *gps_log_read(const char *path, error *err)
{
    g_autoptr(GArray) fixes = g_array_new(FALSE, FALSE, sizeof(gps_fix));
    if (read_log(path, fixes, err))
        return g_steal_pointer(&fixes);
    g_autofree char *name = g_filename_display_basename(path);
    error_prefix(err, "%s", name);
    return NULL;
}

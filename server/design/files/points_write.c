#include "core/files.h"
#include "server/design/files/point_files.h"

static const char *const columns[] = {"id",          "design",   "name",      "lat",  "lon",
                                      "elevation_m", "radius_m", "slope_deg", "mode", "links"};

/* Between spaces, since few GIS formats hold lists. */
static json_object *links_as_text(json_object *links)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_object_array_length(links); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               json_object_get_string(json_object_array_get_idx(links, i)));
    return json_object_new_string(text->str);
}

static json_object *value_in(json_object *point, const char *column)
{
    json_object *value = json_object_object_get(point, column);
    return json_object_is_type(value, json_type_array) ? links_as_text(value) : json_object_get(value);
}

static void append_cell(GString *out, json_object *value)
{
    g_autoptr(GString) cell = g_string_new(json_object_get_string(value));
    /* A spreadsheet would run it as a formula. */
    if (json_object_is_type(value, json_type_string) && cell->len > 0 && strchr("=+-@'", *cell->str))
        g_string_prepend_c(cell, '\'');
    bool is_quoted = strpbrk(cell->str, ",;\"") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, is_quoted ? "\"%s\"" : "%s", cell->str);
}

static void append_row(GString *out, json_object *point)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autoptr(json_object) value =
            point ? value_in(point, columns[i]) : json_object_new_string(columns[i]);
        append_cell(out, value);
        g_string_append_c(out, i + 1 < G_N_ELEMENTS(columns) ? ',' : '\n');
    }
}

static void append_feature(GString *out, json_object *point)
{
    g_autoptr(json_object) item = json_object_new_object();
    json_add_text(item, "type", "Feature");
    json_object *geometry = json_add_object(item, "geometry"),
                *properties = json_add_object(item, "properties");
    json_add_text(geometry, "type", "Point");
    json_object *position = json_add_array(geometry, "coordinates");
    json_object_array_add(position, value_in(point, "lon"));
    json_object_array_add(position, value_in(point, "lat"));
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (!g_str_equal(columns[i], "lat") && !g_str_equal(columns[i], "lon"))
            json_object_object_add(properties, columns[i], value_in(point, columns[i]));
    }
    g_string_append(out, json_text(item));
}

bool points_write(const char *path, json_object *points, error *err)
{
    bool is_table = path_has_ending(path, ".csv");
    g_autoptr(GString) out = g_string_new(is_table ? "" : "{\"type\":\"FeatureCollection\",\"features\":[\n");
    if (is_table)
        append_row(out, NULL);
    for (size_t i = 0; i < json_object_array_length(points); i++) {
        g_string_append(out, i > 0 && !is_table ? ",\n" : "");
        (is_table ? append_row : append_feature)(out, json_object_array_get_idx(points, i));
    }
    g_string_append(out, is_table ? "" : "\n]}\n");
    return file_replace(path, out->str, out->len, err);
}

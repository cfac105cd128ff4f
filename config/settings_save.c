#include <string.h>

#include "config/schema.h"
#include "config/values.h"
#include "core/files.h"

static void put_comment(GString *out, const char *indent, const char *comment)
{
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    for (size_t i = 0; lines[i]; i++)
        g_string_append_printf(out, "%s# %s\n", indent, lines[i]);
}

static void put_value(GString *out, const setting_row *row, const char *text)
{
    g_autoptr(GString) value = g_string_new(text);
    g_string_replace(value, "\\", "\\\\", 0);
    g_string_replace(value, "\"", "\\\"", 0);
    g_string_replace(value, "\n", "\\n", 0);
    g_string_replace(value, "\r", "\\r", 0);
    const char *quote = row->type == SETTING_TEXT || row->type == SETTING_PLACE ? "\"" : "";
    g_string_append_printf(out, "    %s = %s%s%s\n", row->name, quote, value->str, quote);
}

static void put_section(GString *out, const setting_section *section, const settings *config)
{
    g_string_append_printf(out, "%s {\n", section->name);
    for (const setting_row *row = section->rows; row->name; row++) {
        if (row != section->rows)
            g_string_append_c(out, '\n');
        put_comment(out, "    ", row->comment);
        if (row->choices) {
            g_autofree char *choices = choices_in_words(row->choices);
            g_string_append_printf(out, "    # (%s)\n", choices);
        }
        g_autofree char *text = setting_text(row, config);
        put_value(out, row, text);
    }
    g_string_append(out, "}\n");
}

static void put_item(GString *out, const setting_section *section, const void *owner)
{
    g_string_append_printf(out, "\n%s {\n", section->name);
    for (const setting_row *row = section->rows; row->name; row++) {
        g_autofree char *text = setting_text(row, owner);
        if (g_strcmp0(text, row->fallback) != 0)
            put_value(out, row, text);
    }
    g_string_append(out, "}\n");
}

static void put_list(GString *out, const setting_section *section, const settings *config)
{
    for (const setting_row *row = section->rows; row->name; row++) {
        g_autofree char *choices = row->choices ? choices_in_words(row->choices) : NULL;
        g_string_append_printf(out, "#   %-15s %s\n", row->name, choices ? choices : row->comment);
    }
    for (size_t i = 0; i < (section->is_source ? config->source_count : config->service_count); i++) {
        const void *owner = section->is_source ? (void *)&config->sources[i] : &config->services[i];
        put_item(out, section, owner);
    }
}

static bool write_settings(const GString *text, const char *path, error *err)
{
    if (!g_utf8_validate(text->str, -1, NULL))
        return error_set(err, "%s: a name or path is not UTF-8; rename the file", path);
    return file_replace(path, text->str, text->len, err);
}

bool settings_save(const settings *config, const char *path, error *err)
{
    g_autoptr(GString) out =
        g_string_new("# The settings of a Terrablock world. A server reads them as it starts.\n");
    for (const setting_section *section = setting_sections; section->name; section++) {
        g_string_append_c(out, '\n');
        put_comment(out, "", section->comment);
        (section->is_source || section->is_service ? put_list : put_section)(out, section, config);
    }
    return write_settings(out, path, err);
}

bool settings_append_sources(const settings *config, size_t first, const char *path, error *err)
{
    if (first == config->source_count)
        return true;
    g_autofree char *text = file_read_text(path, INT_MAX - 1, err);
    if (!text)
        return false;
    g_autoptr(GString) out = g_string_new(text);
    const setting_section *section = setting_sections;
    while (!section->is_source)
        section++;
    for (size_t i = first; i < config->source_count; i++)
        put_item(out, section, &config->sources[i]);
    return write_settings(out, path, err);
}

#include "server/world/design/report.h"

#include "core/json_fields.h"

static json_object *add_placed(json_object *list, const design_part *part, const geo *frame)
{
    json_object *entry = json_append_object(list);
    lat_lon place = geo_to_lat_lon(frame, part->tip.at);
    json_add_int(entry, "id", part->id);
    json_add_text(entry, "design", part->design);
    json_add_number(entry, "x", part->tip.at.x, 3);
    json_add_number(entry, "z", part->tip.at.z, 3);
    json_add_number(entry, "lat", place.lat, 11);
    json_add_number(entry, "lon", place.lon, 11);
    return entry;
}

static void add_point(json_object *entry, const design_part *point, const GArray *neighbours)
{
    json_add_text(entry, "name", point->name);
    json_add_number(entry, "elevation_m", point->tip.elevation_m, 3);
    json_add_number(entry, "ground_m", point->ground_m, 2);
    order_set_number(entry, "radius_m", point->tip.radius_m);
    order_set_number(entry, "slope_deg", point->tip.slope_deg);
    json_add_text(entry, "mode", earth_mode_names[point->mode]);
    json_object *links = json_add_array(entry, "links");
    for (guint i = 0; neighbours && i < neighbours->len; i++)
        json_object_array_add(links, json_object_new_int64(g_array_index(neighbours, int64_t, i)));
}

static void add_stamp(json_object *entry, const design_part *stamp)
{
    json_add_text(entry, "heightmap", stamp->name);
    json_add_number(entry, "width_m", stamp->print.width_m, 2);
    json_add_number(entry, "turn_deg", stamp->print.turn_deg, 2);
    json_add_number(entry, "strength", stamp->print.strength, 3);
    json_add_number(entry, "fade_m", stamp->print.fade_m, 2);
}

static int compare_designs(const void *a, const void *b)
{
    return strcmp(json_get_text(*(json_object *const *)a, "name"),
                  json_get_text(*(json_object *const *)b, "name"));
}

json_object *design_state_json(const design_state *state, const geo *frame, const char *design)
{
    json_object *out = json_object_new_object();
    json_add_int(out, "edition", (int64_t)state->edition);
    json_object *designs = json_add_array(out, "designs"), *points = json_add_array(out, "points"),
                *stamps = json_add_array(out, "stamps");
    g_autoptr(GHashTable) neighbours = design_neighbours(state);
    for (guint i = 0; i < state->parts->len; i++) {
        const design_part *part = design_part_at(state, i);
        if (design && !g_str_equal(part->design, design))
            continue;
        if (part->kind == PART_POINT) {
            add_point(add_placed(points, part, frame), part,
                      g_hash_table_lookup(neighbours, GSIZE_TO_POINTER(part->id)));
        } else if (part->kind == PART_STAMP) {
            add_stamp(add_placed(stamps, part, frame), part);
        } else if (part->kind == PART_SWITCH) {
            json_object *entry = json_append_object(designs);
            json_add_text(entry, "name", part->design);
            json_add_bool(entry, "on", part->is_on);
        }
    }
    json_object_array_sort(designs, compare_designs);
    return out;
}

json_object *design_outcome_json(const design_outcome *outcome)
{
    json_object *out = json_object_new_object();
    json_add_int(out, "edition", (int64_t)outcome->state->edition);
    json_add_text(out, "summary", outcome->summary);
    json_object *ids = json_add_array(out, "ids");
    for (guint i = 0; outcome->ids && i < outcome->ids->len; i++) {
        int64_t id = g_array_index(outcome->ids, int64_t, i);
        json_object_array_add(ids, id ? json_object_new_int64(id) : NULL);
    }
    return out;
}

void json_add_volumes(json_object *object, earth_volumes volumes)
{
    json_add_number(object, "cut_m3", volumes.cut_m3, 1);
    json_add_number(object, "fill_m3", volumes.fill_m3, 1);
}

json_object *order_append(json_object *orders, const char *kind)
{
    json_object *order = json_append_object(orders);
    json_add_text(order, "do", kind);
    return order;
}

void order_set_number(json_object *order, const char *field, double value)
{
    g_autofree char *digits = g_strdup_printf("%.15g", value);
    json_object_object_add(order, field, json_object_new_double_s(value, digits));
}

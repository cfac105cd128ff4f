/* Estimating and pre-warming areas. */
#include "core/json_fields.h"
#include "server/commands/places.h"
#include "server/map/answers.h"
#include "server/map/json_forms.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/activity.h"

enum { MOST_CORNERS = 256 };

typedef struct {
    chunk_area *area;
    char *polygon; /* NULL for other areas */
    bool force;
} area_order;

static void area_order_clear(area_order *order)
{
    area_free(order->area);
    g_free(order->polygon);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(area_order, area_order_clear)

static bool read_polygon(json_object *corners, column_box border, area_order *out, error *err)
{
    size_t count = json_length(corners);
    if (count < 3 || count > MOST_CORNERS)
        return error_set(err, "a polygon has 3 to %d corners", MOST_CORNERS);
    map_point ring[MOST_CORNERS + 1];
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        json_object *corner = json_object_array_get_idx(corners, i);
        if (json_length(corner) != 2)
            return error_set(err, "a corner of a polygon is [x, z]");
        if (!json_read_coordinate(json_object_array_get_idx(corner, 0), "x", &ring[i].x, err) ||
            !json_read_coordinate(json_object_array_get_idx(corner, 1), "z", &ring[i].z, err))
            return false;
        g_string_append_printf(text, "%c[%.9g,%.9g]", i == 0 ? '[' : ',', ring[i].x, ring[i].z);
    }
    ring[count] = ring[0];
    out->polygon = g_strconcat(text->str, "]", NULL);
    return (out->area = area_of_polygon(ring, count + 1, border, err)) != NULL;
}

static bool read_box(json_object *body, const generator *gen, column_box *out, error *err)
{
    json_object *box = json_object_object_get(body, "box");
    lat_lon corners[2];
    if (!box)
        return lat_lon_parse_box(json_get_text(body, "bbox"), corners, err) &&
               place_box(gen, corners, out, err);
    return json_read_column(box, "min_x", "min_z", &out->min, err) &&
           json_read_column(box, "max_x", "max_z", &out->max, err) &&
           (!box_is_empty(*out) || error_set(err, "the box has a minimum beyond its maximum"));
}

static bool read_order(const request *req, area_order *out, error *err)
{
    const generator *gen = world_generator(req->map->place);
    g_autoptr(json_object) body =
        json_read_body(req->body, (const char *[]){"box", "polygon", "bbox", "force", NULL}, err);
    if (!body)
        return false;
    json_object *polygon = json_object_object_get(body, "polygon"),
                *force = json_object_object_get(body, "force");
    if (!!polygon + !!json_object_object_get(body, "box") + !!json_object_object_get(body, "bbox") != 1)
        return error_set(err, "name the area with one of box, polygon and bbox");
    if (force && !json_object_is_type(force, json_type_boolean))
        return error_set(err, "force must be true or false");
    out->force = json_object_get_boolean(force);
    if (polygon)
        return read_polygon(polygon, generator_border(gen), out, err);
    column_box box;
    return read_box(body, gen, &box, err) && (out->area = area_of_box(box, generator_border(gen), err));
}

static void estimate(request *req)
{
    g_auto(area_order) order = {0};
    prewarm_estimate guess;
    error err;
    if (!read_order(req, &order, &err)) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
    } else if (!world_estimate(req->map->place, order.area, order.force, &guess, &err)) {
        answer_failure(req, &err);
    } else {
        json_object *out = json_object_new_object();
        json_add_int(out, "chunks", (int64_t)guess.chunks);
        json_add_int(out, "chunks_saved", (int64_t)guess.chunks_saved);
        json_add_int(out, "regions", (int64_t)guess.regions);
        json_add_int(out, "disk_bytes", (int64_t)guess.disk_bytes);
        json_add_number(out, "time_s", guess.seconds, 1);
        json_add_int(out, "free_disk_bytes", (int64_t)guess.free_disk_bytes);
        answer_json(req, MHD_HTTP_OK, out);
    }
}

/* `refusal` is why the job could not be changed, or NULL. */
static void answer_job(request *req, unsigned status, int64_t id, const error *refusal)
{
    g_autoptr(GArray) list = prewarm_queue_list(prewarm_queue_of(req->map->place));
    const prewarm_report *report = prewarm_report_of(list, id);
    if (!report) {
        answer_error(req, MHD_HTTP_NOT_FOUND, "there is no such job");
    } else if (refusal) {
        answer_error(req, MHD_HTTP_CONFLICT, "%s", refusal->message);
    } else {
        json_object *out = json_object_new_object();
        json_set_job(out, report, true);
        answer_json(req, status, out);
    }
}

static void add_job(request *req)
{
    g_auto(area_order) order = {0};
    error err;
    if (!read_order(req, &order, &err)) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "%s", err.message);
        return;
    }
    int64_t id =
        prewarm_queue_add(prewarm_queue_of(req->map->place), order.area, order.force, order.polygon, &err);
    if (id > 0)
        answer_job(req, MHD_HTTP_CREATED, id, NULL);
    else
        answer_error(req, MHD_HTTP_CONFLICT, "%s", err.message);
}

void route_estimate(request *req)
{
    pass_to_workers(req, estimate, PRIORITY_PLAYER);
}

void route_add_job(request *req)
{
    pass_to_workers(req, add_job, PRIORITY_PLAYER);
}

void route_jobs(request *req)
{
    answer_json(req, MHD_HTTP_OK, jobs_json(prewarm_queue_of(req->map->place), true));
}

void route_change_job(request *req)
{
    gint64 id = 0;
    error err;
    g_ascii_string_to_signed(req->parts->pdata[0], 10, 1, G_MAXINT64, &id, NULL);
    bool ok = prewarm_queue_change(prewarm_queue_of(req->map->place), id, (job_state)req->way->tag, &err);
    answer_job(req, MHD_HTTP_OK, id, ok ? NULL : &err);
}

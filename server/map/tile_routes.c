/* The clerk answers what the visitor or the memory has. The rest is made on the workers, a step at a time. */
#include "gen/design/design.h"
#include "server/map/answers.h"
#include "server/map/layers.h"
#include "server/map/mercator.h"
#include "server/map/routes.h"
#include "server/map/state.h"
#include "server/world/activity.h"

typedef struct {
    content_kind kind;
    guint next, count;
    tile_id steps[]; /* the last is the tile itself */
} tile_work;

static int32_t priority_of(const tile_work *work)
{
    tile_id id = work->steps[work->next];
    return !id.layer && id.level <= BLOCK_LEVEL             ? PRIORITY_MAP_BLOCKS
           : !id.layer || id.layer->source == FROM_OVERVIEW ? PRIORITY_MAP_COARSE
                                                            : PRIORITY_MAP_QUICK;
}

static void send_tile(request *req, content_kind kind, GBytes *bytes)
{
    req->map->tiles_served++;
    answer_content(req, kind, bytes);
}

static void take_step(request *req)
{
    tile_work *work = req->notes;
    error err;
    gint64 start = g_get_monotonic_time();
    g_auto(design_pin) pin = overlay_pin(generator_overlay(world_generator(req->map->place)), NULL);
    tile_id id = work->steps[work->next++];
    /* A design may have changed since the look-up, and browsers keep the tile under the stamp sent with it.
     */
    bool is_stamped = work->next < work->count || tiles_stamp(req->map->tiles, id, &work->kind.stamp, &err);
    g_autoptr(GBytes) bytes = is_stamped ? tiles_get(req->map->tiles, id, &err) : NULL;
    world_note_work(req->map->place, WORK_MAP, start);
    if (!bytes)
        answer_failure(req, &err);
    else if (work->next < work->count)
        pass_to_workers(req, take_step, priority_of(work));
    else
        send_tile(req, work->kind, g_steal_pointer(&bytes));
}

static void start_work(request *req, tile_id id, content_kind kind)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(tile_id));
    error err;
    if (!tiles_plan(req->map->tiles, id, steps, &err)) {
        answer_failure(req, &err);
        return;
    }
    tile_work *work = g_malloc(sizeof *work + steps->len * sizeof(tile_id));
    *work = (tile_work){kind, .count = steps->len};
    memcpy(work->steps, steps->data, steps->len * sizeof(tile_id));
    g_free(req->notes);
    req->notes = work;
    pass_to_workers(req, take_step, priority_of(work));
}

static void look_up(request *req)
{
    tile_id id = *(tile_id *)req->notes;
    content_kind kind = {id.layer ? "image/png" : "application/octet-stream", .is_gzip = !id.layer};
    error err;
    if (!tiles_stamp(req->map->tiles, id, &kind.stamp, &err)) {
        answer_failure(req, &err);
    } else if (!answer_if_unchanged(req, kind)) {
        GBytes *bytes = tiles_peek(req->map->tiles, kind.stamp);
        if (bytes)
            send_tile(req, kind, bytes);
        else
            start_work(req, id, kind);
    }
}

static bool read_numbers(const request *req, tile_id *out)
{
    int32_t *numbers[] = {&out->level, &out->x, &out->z};
    size_t first = out->form == FORM_FACES; /* which has no level */
    for (size_t i = first; i < G_N_ELEMENTS(numbers); i++) {
        const char *text = req->parts->pdata[req->parts->len + i - G_N_ELEMENTS(numbers)];
        gint64 value;
        if (!g_ascii_string_to_signed(text, 10, INT32_MIN, INT32_MAX, &value, NULL))
            return false;
        *numbers[i] = (int32_t)value;
    }
    return true;
}

void route_tile(request *req)
{
    tile_id id = {.form = (tile_form)req->way->tag};
    bool is_picture = id.form == FORM_PICTURE || id.form == FORM_MERCATOR;
    if (is_picture && !(id.layer = map_layer_named(req->parts->pdata[0]))) {
        answer_error(req, MHD_HTTP_NOT_FOUND, "there is no such layer");
    } else if (!read_numbers(req, &id)) {
        answer_error(req, MHD_HTTP_BAD_REQUEST, "a tile is named by whole numbers");
    } else if (!(id.form == FORM_MERCATOR ? mercator_exists(id) : tiles_exists(req->map->tiles, id))) {
        answer_error(req, MHD_HTTP_NOT_FOUND, "there is no such tile");
    } else {
        req->notes = g_memdup2(&id, sizeof id);
        pass_to_clerk(req, look_up);
    }
}

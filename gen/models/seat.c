#include "gen/models/seat.h"

#include <math.h>
#include <stdlib.h>

enum { SEAT_FORMAT = 1 };

static const char *const kind_names[] = {[SEAT_ON_GROUND] = "on_ground",
                                         [SEAT_NEAR_STATED] = "near_stated",
                                         [SEAT_AS_STATED] = "as_stated",
                                         [SEAT_OVER_GROUND] = "over_ground"};

/* Coarse elevation data is often wrong by this much, and a surveyed model is not. */
static const double agreement_m = 3;
static const double highest_deck_m = 15;

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int seat_y(const model_seat *seat, const geo *frame, int surface_y[SEAT_MAX_PROBES])
{
    int stated = geo_surface_y(frame, seat->elevation_m);
    if (seat->kind == SEAT_AS_STATED)
        return stated + seat->lift;

    qsort(surface_y, (size_t)seat->probe_count, sizeof *surface_y, compare_ints);
    int slack = (int)ceil(geo_blocks(frame, agreement_m));
    int above = seat->kind == SEAT_OVER_GROUND ? (int)geo_blocks(frame, highest_deck_m) : slack;
    bool agrees = stated >= surface_y[0] - slack && stated <= surface_y[seat->probe_count - 1] + above;
    return (seat->kind != SEAT_ON_GROUND && agrees ? stated : surface_y[seat->probe_count / 2]) + seat->lift;
}

void seat_encode(const model_seat *seat, buffer *out)
{
    const char *kind = kind_names[seat->kind];
    buffer_put_u8(out, SEAT_FORMAT);
    buffer_put_u8(out, (uint8_t)strlen(kind));
    buffer_put(out, kind, strlen(kind));
    buffer_put_f64(out, seat->elevation_m);
    buffer_put_u32(out, (uint32_t)seat->lift);
    buffer_put_u32(out, (uint32_t)seat->footing_layer);
    buffer_put_u32(out, (uint32_t)seat->footing_depth);
    buffer_put_u8(out, (uint8_t)seat->probe_count);
    for (int i = 0; i < seat->probe_count; i++) {
        buffer_put_u32(out, (uint32_t)seat->probes[i].x);
        buffer_put_u32(out, (uint32_t)seat->probes[i].z);
    }
    if (seat->is_plain_building)
        buffer_put_u8(out, 1);
}

static bool read_kind(reader *in, seat_kind *out)
{
    size_t length = reader_u8(in);
    const uint8_t *name = reader_take(in, length);
    for (size_t i = 0; name && i < G_N_ELEMENTS(kind_names); i++) {
        *out = (seat_kind)i;
        if (strlen(kind_names[i]) == length && memcmp(kind_names[i], name, length) == 0)
            return true;
    }
    return false;
}

bool seat_decode(reader in, model_seat *out)
{
    if (reader_u8(&in) != SEAT_FORMAT || !read_kind(&in, &out->kind))
        return false;
    out->elevation_m = reader_f64(&in);
    out->lift = (int32_t)reader_u32(&in);
    out->footing_layer = (int32_t)reader_u32(&in);
    out->footing_depth = (int32_t)reader_u32(&in);
    out->probe_count = reader_u8(&in);
    if (!isfinite(out->elevation_m) || out->probe_count < 1 || out->probe_count > SEAT_MAX_PROBES)
        return false;
    for (int i = 0; i < out->probe_count; i++) {
        out->probes[i].x = (int32_t)reader_u32(&in);
        out->probes[i].z = (int32_t)reader_u32(&in);
    }
    out->is_plain_building = in.left > 0 && reader_u8(&in) == 1;
    return !in.failed;
}

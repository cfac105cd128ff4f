#include "gen/layers/blend.h"

#include "core/wide.h"
#include "gen/sources/remote.h"
#include "gen/sources/warp.h"

typedef struct {
    blend *out;
    grid whole, part;
    int channels;
    bool takes_services;
} blending;

static size_t row_start(const blending *work, int row)
{
    return (size_t)(work->part.z - work->whole.z + row) * work->whole.size.width +
           (work->part.x - work->whole.x);
}

/* Both return whether the part is now complete. */
WIDE_LOOPS static bool add_labels(const blending *work, const warped *next, uint8_t place)
{
    uint8_t decisive = work->channels > 0 ? LABEL_MEASURED : COVER_UNKNOWN + 1, least = UINT8_MAX;
    int width = work->part.size.width;
    for (int row = 0; row < work->part.size.height; row++) {
        uint8_t *restrict labels = work->out->labels + row_start(work, row);
        uint8_t *restrict winners = work->out->winners + row_start(work, row);
        const uint8_t *offered = next->labels + (size_t)row * width;
        for (int x = 0; x < width; x++) {
            uint8_t held = labels[x], better = MAX(held, offered[x]), winner = winners[x];
            winners[x] = held < decisive ? place : winner;
            labels[x] = held < decisive ? better : held;
            least = MIN(least, labels[x]);
        }
    }
    return least >= decisive;
}

WIDE_LOOPS static bool add_values(const blending *work, const warped *next)
{
    int incomplete = 0, width = work->part.size.width;
    for (int row = 0; row < work->part.size.height; row++) {
        size_t start = row_start(work, row), from = (size_t)row * width;
        float *weights = work->out->weights + start, shares[WARP_SQUARE];
        for (int x = 0; x < width; x++) {
            float added = (1 - weights[x]) * next->weights[from + x];
            weights[x] += added;
            shares[x] = added / MAX(weights[x], FLT_MIN);
            incomplete += weights[x] < 1;
        }
        for (int c = 0; c < work->channels; c++) {
            float *values = work->out->values[c] + start;
            for (int x = 0; x < width; x++) {
                float mixed = mix(values[x], next->values[c][from + x], shares[x]);
                values[x] = shares[x] > 0 ? mixed : values[x];
            }
        }
    }
    return incomplete == 0;
}

/* The usual case: the first source covers all of it. */
static bool take_values(const blending *work, const warped *whole)
{
    int width = work->part.size.width;
    for (int row = 0; row < work->part.size.height; row++) {
        size_t start = row_start(work, row), from = (size_t)row * width;
        memcpy(work->out->weights + start, whole->weights + from, (size_t)width * sizeof(float));
        for (int c = 0; c < work->channels; c++)
            memcpy(work->out->values[c] + start, whole->values[c] + from, (size_t)width * sizeof(float));
    }
    return true;
}

/* Whether any cell of the part has such a label, from that source or, with -1, from any. */
static bool part_has(const blending *work, uint8_t least, uint8_t most, int place)
{
    for (int row = 0; row < work->part.size.height; row++) {
        for (size_t i = row_start(work, row), end = i + (size_t)work->part.size.width; i < end; i++) {
            if (work->out->labels[i] >= least && work->out->labels[i] <= most &&
                (place < 0 || work->out->winners[i] == place))
                return true;
        }
    }
    return false;
}

static bool tell_forests_apart(const blending *work, source *from, warped *scratch, error *err)
{
    if (!part_has(work, COVER_FOREST, COVER_FOREST, -1))
        return true;
    if (!source_warp(from, work->part, scratch, err))
        return false;
    for (int row = 0, at = 0; !scratch->is_empty && row < work->part.size.height; row++) {
        uint8_t *labels = work->out->labels + row_start(work, row);
        for (int x = 0; x < work->part.size.width; x++, at++) {
            uint8_t kind = scratch->labels[at];
            if (labels[x] == COVER_FOREST && (kind == COVER_BROADLEAF || kind == COVER_CONIFER)) {
                labels[x] = kind;
                remote_note_use(from);
            }
        }
    }
    return true;
}

/* Returns whether the part is now complete. */
static bool add_source(const blending *work, const source *from, const warped *next, guint index,
                       bool is_first)
{
    uint8_t place = (uint8_t)MIN(index, UINT8_MAX);
    bool is_labelled = add_labels(work, next, place);
    bool has_values =
        !work->out->weights || (is_first && next->is_whole ? take_values : add_values)(work, next);
    if (from->remote && !from->remote->is_used &&
        part_has(work, work->channels > 0 ? LABEL_MEASURED : COVER_UNKNOWN + 1, UINT8_MAX, place))
        remote_note_use(from);
    return is_labelled && has_values;
}

static bool blend_part(const blending *work, const GPtrArray *list, warped *scratch, error *err)
{
    bool is_complete = false, is_first = true;
    for (guint i = 0; i < list->len; i++) {
        source *from = list->pdata[i];
        if (from->remote && !work->takes_services)
            continue;
        if (from->remote && from->remote->traits.tells_forests_apart &&
            !tell_forests_apart(work, from, scratch, err))
            return false;
        if (is_complete)
            continue;
        if (!source_warp(from, work->part, scratch, err))
            return false;
        is_complete =
            (!scratch->is_empty && add_source(work, from, scratch, i, is_first)) || scratch->is_coming;
        is_first &= scratch->is_empty;
        if (is_complete && !from->remote)
            break;
    }
    return true;
}

static bool blend_list(blend *out, sources *all, source_role role, grid cells, bool takes_services,
                       error *err)
{
    size_t count = field_count(cells.size);
    blending work = {out, cells, cells, role_channels(role), takes_services};
    *out = (blend){.labels = g_malloc0(count), .winners = g_malloc0(count)};
    out->weights = work.channels > 0 ? g_new0(float, count) : NULL;
    for (int c = 0; c < work.channels; c++)
        out->values[c] = g_new0(float, count);

    g_autofree warped *scratch = warped_new();
    int32_t end_x = cells.x + cells.size.width, end_z = cells.z + cells.size.height;
    for (int32_t z = cells.z; z < end_z; z += work.part.size.height) {
        for (int32_t x = cells.x; x < end_x; x += work.part.size.width) {
            field_size size = {MIN((x | (WARP_SQUARE - 1)) + 1, end_x) - x,
                               MIN((z | (WARP_SQUARE - 1)) + 1, end_z) - z};
            work.part = (grid){x, z, cells.step, size};
            if (!blend_part(&work, all->by_role[role], scratch, err))
                return false;
        }
    }
    return true;
}

bool blend_sources(blend *out, sources *all, source_role role, grid cells, error *err)
{
    return blend_list(out, all, role, cells, true, err);
}

bool blend_depths(blend *out, sources *all, grid cells, bool is_by_sea, error *err)
{
    return blend_list(out, all, ROLE_BATHYMETRY, cells, is_by_sea, err);
}

void blend_free(blend *values)
{
    g_free(values->labels);
    g_free(values->winners);
    g_free(values->weights);
    for (int c = 0; c < COLOUR_CHANNELS; c++)
        g_free(values->values[c]);
    *values = (blend){0};
}

#include "gen/models/models.h"

#include "core/cache.h"
#include "core/hash.h"
#include "core/order.h"
#include "gen/models/voxels.h"

enum { SEAT_BUDGET = 1 << 20, DISTRICT_BUDGET = 4 << 20, ENTRY_OVERHEAD = 128, DISTRICT_SIZE = 256 };

struct models {
    const model_archive *archive;
    const geo *frame;
    model_ground ground;
    cache *districts; /* of GArray: the model_entry of a square, as stamps are wanted for every chunk */
    cache *shapes;    /* of loaded_model */
    cache *seats;     /* of int; apart from the shapes, which the ground's own makers may ask for */
    bool leaves_buildings;
    uint64_t builder_stamp;
};

typedef struct {
    char *name;
    voxels *shape; /* NULL: replaced since it was found */
} loaded_model;

typedef struct {
    models *placed;
    const model_entry *entry;
} request;

/* One run of one model, with its column in the world. */
typedef struct {
    const model_entry *entry;
    const char *name;
    object_kind kind;
    const voxel_run *run;
    column_pos at;
    bool lowest; /* in its column */
    int base_y;  /* of the model's layer 0, in a seated walk */
} visit;

typedef struct {
    column_box area;
    bool seated;
    void (*visitor)(const visit *found, void *context);
    void *context;
    void (*builder)(const placed_building *found, void *context); /* in place of the visitor */
} walk;

static void free_loaded(void *value)
{
    loaded_model *model = value;
    g_free(model->name);
    voxels_free(model->shape);
    g_free(model);
}

models *models_new(const model_archive *archive, const geo *frame, model_ground ground, size_t memory_budget)
{
    models *placed = g_new(models, 1);
    *placed = (models){archive,
                       frame,
                       ground,
                       cache_new(DISTRICT_BUDGET, (GDestroyNotify)g_array_unref),
                       cache_new(memory_budget, free_loaded),
                       .seats = cache_new(SEAT_BUDGET, g_free)};
    return placed;
}

void models_free(models *placed)
{
    if (!placed)
        return;
    cache_free(placed->districts);
    cache_free(placed->shapes);
    cache_free(placed->seats);
    g_free(placed);
}

void models_forget(models *placed)
{
    cache_forget_all(placed->districts);
    cache_forget_all(placed->shapes);
    cache_forget_all(placed->seats);
}

void models_leave_buildings(models *placed, uint64_t stamp)
{
    placed->leaves_buildings = true;
    placed->builder_stamp = stamp;
}

/* One that is meant to be in the air stays a shell. */
static bool is_left(const models *placed, const model_entry *entry)
{
    return placed->leaves_buildings && entry->seat.is_plain_building &&
           entry->seat.footing_depth == INT32_MAX;
}

static int compare_stamps(const void *a, const void *b)
{
    uint64_t first = ((const model_entry *)a)->stamp, second = ((const model_entry *)b)->stamp;
    return ORDER_OF(first, second);
}

typedef struct {
    const model_archive *archive;
    column_box box;
} district;

static void *load_district(void *context, size_t *size, error *err)
{
    const district *wanted = context;
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(model_entry));
    if (!wanted->archive->find(wanted->archive->context, wanted->box, entries, err))
        return NULL;
    *size = ENTRY_OVERHEAD + entries->len * sizeof(model_entry);
    return g_steal_pointer(&entries);
}

/* A model in several districts is taken from the one that has the first corner of its part of the area. */
static bool search_district(models *placed, int32_t x, int32_t z, column_box area, GArray *found, error *err)
{
    district wanted = {placed->archive, box_of_square(x, z, DISTRICT_SIZE)};
    g_autoptr(cache_entry) held = cache_get(placed->districts, xz_key(x, z), load_district, &wanted, err);
    const GArray *entries = held ? cache_value(held) : NULL;
    for (guint i = 0; entries && i < entries->len; i++) {
        const model_entry *entry = &g_array_index(entries, model_entry, i);
        column_box part = box_intersection(entry->box, area);
        if (!box_is_empty(part) && box_contains(wanted.box, part.min))
            g_array_append_vals(found, entry, 1);
    }
    return entries != NULL;
}

/* Ordered by content, so that the order of importing changes no block where models overlap. */
static GArray *find_entries(models *placed, column_box area, error *err)
{
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(model_entry));
    for (int32_t z = floor_div(area.min.z, DISTRICT_SIZE); placed->archive && z * DISTRICT_SIZE <= area.max.z;
         z++) {
        for (int32_t x = floor_div(area.min.x, DISTRICT_SIZE); x * DISTRICT_SIZE <= area.max.x; x++) {
            if (!search_district(placed, x, z, area, entries, err))
                return NULL;
        }
    }
    g_array_sort(entries, compare_stamps);
    return g_steal_pointer(&entries);
}

static void *load_model(void *context, size_t *size, error *err)
{
    const request *wanted = context;
    const model_archive *archive = wanted->placed->archive;
    loaded_model *model = g_new0(loaded_model, 1);
    buffer packed = {0};
    bool ok = archive->load(archive->context, wanted->entry->id, &model->name, &packed, err);
    if (ok && model->name) {
        model->shape = voxels_decode((reader){packed.data, packed.size, false});
        ok = model->shape ||
             error_set(err, "the stored model %s is damaged or of a newer format; import it again",
                       model->name);
    }
    buffer_free(&packed);
    if (!ok) {
        free_loaded(model);
        return NULL;
    }
    *size = sizeof *model + (model->shape ? model->shape->run_count * sizeof(voxel_run) : 0);
    if (model->shape && model->shape->body)
        *size += 2 * sizeof(float) * (size_t)box_width(model->shape->body->box) *
                 (size_t)box_depth(model->shape->body->box);
    return model;
}

static void *find_seat(void *context, size_t *size, error *err)
{
    const request *wanted = context;
    const model_seat *seat = &wanted->entry->seat;
    model_ground ground = wanted->placed->ground;
    int surface_y[SEAT_MAX_PROBES];
    for (int i = 0; i < seat->probe_count; i++) {
        if (!ground.surface_y(ground.context, seat->probes[i], &surface_y[i], err))
            return NULL;
    }
    int y = seat_y(seat, wanted->placed->frame, surface_y);
    *size = ENTRY_OVERHEAD;
    return g_memdup2(&y, sizeof y);
}

static void walk_runs(const voxels *shape, const walk *plan, visit found)
{
    column_pos anchor = found.entry->anchor;
    column_box rows = box_intersection(plan->area, found.entry->box);
    for (int32_t z = rows.min.z; z <= rows.max.z; z++) {
        size_t end = voxels_seek(shape, (column_pos){plan->area.max.x + 1 - anchor.x, z - anchor.z});
        for (size_t i = voxels_seek(shape, (column_pos){plan->area.min.x - anchor.x, z - anchor.z}); i < end;
             i++) {
            found.run = &shape->runs[i];
            found.at = (column_pos){anchor.x + found.run->x, z};
            found.lowest = voxels_starts_column(shape, i);
            plan->visitor(&found, plan->context);
        }
    }
}

static bool walk_model(models *placed, const model_entry *entry, const walk *plan, error *err)
{
    request wanted = {placed, entry};
    uint64_t key = hash_mix(entry->stamp, (uint64_t)entry->id);
    visit found = {.entry = entry};
    if (plan->seated && is_left(placed, entry) != (plan->builder != NULL))
        return true;
    if (plan->seated) {
        model_ground ground = placed->ground;
        uint64_t designs = ground.design_stamp ? ground.design_stamp(ground.context, entry->box) : 0;
        g_autoptr(cache_entry) seat = cache_get(placed->seats, key + designs, find_seat, &wanted, err);
        if (!seat)
            return false;
        found.base_y = *(const int *)cache_value(seat);
    }
    g_autoptr(cache_entry) held = cache_get(placed->shapes, key, load_model, &wanted, err);
    if (!held)
        return false;
    const loaded_model *model = cache_value(held);
    found.name = model->name;
    if (!model->shape)
        return true;
    found.kind = model->shape->kind;
    if (plan->visitor)
        walk_runs(model->shape, plan, found);
    else if (plan->builder && model->shape->body)
        plan->builder(&(placed_building){key, model->shape->body, entry->anchor, found.base_y},
                      plan->context);
    return true;
}

static bool walk_models(models *placed, walk plan, error *err)
{
    g_autoptr(GArray) entries = find_entries(placed, plan.area, err);
    if (!entries)
        return false;
    for (guint i = 0; i < entries->len; i++) {
        if (!walk_model(placed, &g_array_index(entries, model_entry, i), &plan, err))
            return false;
    }
    return true;
}

bool models_visit_buildings(models *placed, column_box area,
                            void (*visit)(const placed_building *found, void *context), void *context,
                            error *err)
{
    return walk_models(placed, (walk){area, true, NULL, context, visit}, err);
}

column_box models_building_extent(models *placed, column_box area)
{
    enum { DOORSTEP = 3 };
    error err;
    g_autoptr(GArray) entries = find_entries(placed, box_grown(area, DOORSTEP), &err);
    column_box extent = area;
    for (guint i = 0; entries && i < entries->len; i++) {
        const model_entry *entry = &g_array_index(entries, model_entry, i);
        if (is_left(placed, entry))
            extent = box_union(extent, box_grown(entry->box, DOORSTEP));
    }
    return extent;
}

bool models_may_touch(models *placed, column_box area)
{
    error err;
    g_autoptr(GArray) entries = find_entries(placed, area, &err);
    return !entries || entries->len > 0;
}

column_box models_extent(models *placed, column_box area)
{
    error err;
    g_autoptr(GArray) entries = find_entries(placed, area, &err);
    for (guint i = 0; entries && i < entries->len; i++)
        area = box_union(area, g_array_index(entries, model_entry, i).box);
    return area;
}

bool models_stamp(models *placed, column_box area, uint64_t *out, error *err)
{
    g_autoptr(GArray) entries = find_entries(placed, area, err);
    if (!entries)
        return false;
    *out = 0;
    for (guint i = 0; i < entries->len; i++) {
        const model_entry *entry = &g_array_index(entries, model_entry, i);
        column_box probed = {entry->seat.probes[0], entry->seat.probes[0]};
        for (int p = 1; p < entry->seat.probe_count; p++)
            probed = box_union(probed, (column_box){entry->seat.probes[p], entry->seat.probes[p]});
        if (is_left(placed, entry)) {
            probed = box_union(probed, entry->box);
            *out = hash_mix(*out, placed->builder_stamp);
        }
        *out = hash_mix(hash_mix(*out, entry->stamp), placed->ground.stamp(placed->ground.context, probed));
    }
    return true;
}

typedef struct {
    column_box area;
    uint8_t *bytes;
} column_mask;

static void mark_column(const visit *found, void *context)
{
    const column_mask *mask = context;
    size_t row = (size_t)(found->at.z - mask->area.min.z);
    mask->bytes[row * (size_t)box_width(mask->area) + (size_t)(found->at.x - mask->area.min.x)] = 1;
}

bool models_mark(models *placed, column_box area, uint8_t *mask, error *err)
{
    column_mask target = {.area = area};
    target.bytes = mask;
    return walk_models(placed, (walk){area, false, mark_column, .context = &target}, err);
}

static void mark_building(const visit *found, void *context)
{
    if (found->kind == OBJECT_UNKNOWN || found->kind == OBJECT_BUILDING || found->kind == OBJECT_STRUCTURE)
        mark_column(found, context);
}

bool models_mark_buildings(models *placed, column_box area, uint8_t *mask, error *err)
{
    column_mask target = {.area = area};
    target.bytes = mask;
    return walk_models(placed, (walk){area, false, mark_building, .context = &target}, err);
}

/* Continues `block` from `top_y` down to firm ground, through any water. */
static void lay_foundation(chunk *blocks, int x, int z, int top_y, int depth, block_state block)
{
    int y = MIN(top_y, world_max_y(blocks->height));
    while (y >= blocks->height.min_y && !block_is(chunk_get(blocks, x, y, z), BLOCK_IS_CUBE))
        y--;
    bool see_through = block_traits_of[block].opacity < 15;
    if (y < top_y && top_y - y <= depth)
        chunk_fill_column(blocks, x, z, y + 1, top_y, see_through ? BLOCK_STONE_BRICKS : block);
}

static void paint_run(const visit *found, void *context)
{
    chunk *blocks = context;
    const voxel_run *run = found->run;
    const model_seat *seat = &found->entry->seat;
    int x = found->at.x & 15, z = found->at.z & 15, y = found->base_y + run->y;
    if (found->lowest && run->y <= seat->footing_layer)
        lay_foundation(blocks, x, z, y - 1, seat->footing_depth, run->block);
    chunk_fill_column(blocks, x, z, y, y + run->length - 1, run->block);
}

bool models_paint(models *placed, chunk *blocks, error *err)
{
    return walk_models(placed, (walk){box_of_chunk(blocks->pos), true, paint_run, .context = blocks}, err);
}

typedef struct {
    char *text;
    size_t size;
} name_slot;

static void copy_name(const visit *found, void *context)
{
    const name_slot *slot = context;
    g_strlcpy(slot->text, found->name, slot->size);
}

bool models_name_at(models *placed, column_pos at, char *name, size_t name_size, error *err)
{
    name[0] = '\0';
    return walk_models(placed, (walk){{at, at}, false, copy_name, .context = &(name_slot){name, name_size}},
                       err);
}

static void copy_kind(const visit *found, void *context)
{
    *(object_kind *)context = found->kind;
}

bool models_kind_at(models *placed, column_pos at, object_kind *out, error *err)
{
    *out = OBJECT_UNKNOWN;
    return walk_models(placed, (walk){{at, at}, false, copy_kind, .context = out}, err);
}

bool models_catalogue_stamp(models *placed, uint64_t *out, error *err)
{
    *out = 0;
    return !placed->archive || placed->archive->sum_stamps(placed->archive->context, out, err);
}

typedef struct {
    grid cells;
    model_top *tops;
} skyline;

static void raise_skyline(const visit *found, void *context)
{
    const skyline *line = context;
    size_t cell = grid_index(line->cells, found->at);
    column_pos middle = grid_column(line->cells, cell);
    int height = found->run->y + found->run->length;
    if (middle.x == found->at.x && middle.z == found->at.z && height > line->tops[cell].height)
        line->tops[cell] = (model_top){(int16_t)MIN(height, INT16_MAX), found->run->block};
}

bool models_skyline(models *placed, grid cells, model_top *tops, error *err)
{
    return walk_models(
        placed, (walk){grid_area(cells), false, raise_skyline, .context = &(skyline){cells, tops}}, err);
}

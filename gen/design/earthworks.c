#include "gen/design/earthworks.h"

#include <math.h>

#include "core/hash.h"
#include "core/order.h"

#define WALKED_RADIUS_M 4.0 /* a wider path is a ridge or a valley, with a way along its middle */
#define ON_TOP_M 0.5

enum { CELL_SIZE = 256 };

/* One stage of one shape in one patch. */
typedef struct {
    shape_formula formula;
    earth_stage stage;
    earth_patch patch;
    float flood_m;
    uint64_t hash;
} earth_move;

struct earthworks {
    double block_m;
    GArray *moves;
    GHashTable *cells; /* by `cell_key`: the numbers of the moves that have influence there */
    GPtrArray *reliefs;
};

static void *cell_key(int32_t x, int32_t z)
{
    return GSIZE_TO_POINTER(hash_xz(0, x, z)); /* one to one */
}

static const earth_move *move_at(const earthworks *works, guint number)
{
    return &g_array_index(works->moves, earth_move, number);
}

earthworks *earthworks_new(double block_m)
{
    earthworks *works = g_atomic_rc_box_new(earthworks);
    *works = (earthworks){block_m, g_array_new(FALSE, FALSE, sizeof(earth_move)),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                          g_ptr_array_new_with_free_func((GDestroyNotify)heightmap_release)};
    return works;
}

earthworks *earthworks_hold(earthworks *works)
{
    return g_atomic_rc_box_acquire(works);
}

static void clear(void *value)
{
    earthworks *works = value;
    g_array_unref(works->moves);
    g_hash_table_unref(works->cells);
    g_ptr_array_unref(works->reliefs);
}

void earthworks_release(earthworks *works)
{
    g_atomic_rc_box_release_full(works, clear);
}

void earthworks_add(earthworks *works, const earth_shape *shape, earth_stage stage, earth_patch patch,
                    float flood_m)
{
    earth_move move = {shape_prepare(shape, works->block_m), stage, patch, flood_m,
                       hash_bytes(shape_hash(shape) + stage, &patch.changed, sizeof patch.changed)};
    if (box_is_empty(patch.changed))
        move.hash = hash_bytes(move.hash, &patch.influence, sizeof patch.influence);
    if (!isnan(flood_m))
        move.hash = hash_bytes(move.hash, &flood_m, sizeof flood_m);
    if (shape->relief)
        g_ptr_array_add(works->reliefs, heightmap_hold(shape->relief));
    grid cells = grid_over(patch.influence, CELL_SIZE);
    for (int32_t z = cells.z; z < cells.z + cells.size.height; z++) {
        for (int32_t x = cells.x; x < cells.x + cells.size.width; x++) {
            GArray *numbers = g_hash_table_lookup(works->cells, cell_key(x, z));
            if (!numbers)
                g_hash_table_insert(works->cells, cell_key(x, z),
                                    numbers = g_array_new(FALSE, FALSE, sizeof(guint)));
            g_array_append_val(numbers, works->moves->len);
        }
    }
    g_array_append_val(works->moves, move);
}

typedef void move_visitor(const earthworks *works, guint number, void *context);

/* Each move that has influence on the area, once. */
static void visit_moves(const earthworks *works, column_box area, move_visitor *visit, void *context)
{
    grid cells = grid_over(area, CELL_SIZE);
    if (box_is_empty(area) || field_count(cells.size) >= works->moves->len) {
        for (guint i = 0; i < works->moves->len; i++) {
            if (boxes_overlap(move_at(works, i)->patch.influence, area))
                visit(works, i, context);
        }
        return;
    }
    for (int32_t z = cells.z; z < cells.z + cells.size.height; z++) {
        for (int32_t x = cells.x; x < cells.x + cells.size.width; x++) {
            const GArray *numbers = g_hash_table_lookup(works->cells, cell_key(x, z));
            for (guint i = 0; numbers && i < numbers->len; i++) {
                guint number = g_array_index(numbers, guint, i);
                column_box part = box_intersection(move_at(works, number)->patch.influence, area);
                if (!box_is_empty(part) && box_contains(box_of_square(x, z, CELL_SIZE), part.min))
                    visit(works, number, context);
            }
        }
    }
}

static void add_hash(const earthworks *works, guint number, void *sum)
{
    *(uint64_t *)sum += move_at(works, number)->hash;
}

uint64_t earthworks_stamp(const earthworks *works, column_box area)
{
    uint64_t sum = 0;
    visit_moves(works, area, add_hash, &sum);
    return sum;
}

static void add_near_hash(const earthworks *works, guint number, void *sum)
{
    if (!box_is_empty(move_at(works, number)->patch.changed))
        add_hash(works, number, sum);
}

uint64_t earthworks_near_stamp(const earthworks *works, column_box area)
{
    uint64_t sum = 0;
    visit_moves(works, area, add_near_hash, &sum);
    return sum;
}

typedef struct {
    earth_stage before;
    column_box area;
    uint64_t sum;
    GArray *numbers; /* NULL: the sum is enough */
} selection;

static void select_move(const earthworks *works, guint number, void *context)
{
    selection *chosen = context;
    const earth_move *move = move_at(works, number);
    if (move->stage >= chosen->before || !boxes_overlap(move->patch.changed, chosen->area))
        return;
    chosen->sum += move->hash;
    if (chosen->numbers)
        g_array_append_val(chosen->numbers, number);
}

uint64_t earthworks_stamp_before(const earthworks *works, earth_stage stage, column_box area)
{
    selection chosen = {.before = stage, .area = area};
    visit_moves(works, area, select_move, &chosen);
    return chosen.sum;
}

static int compare_numbers(const void *a, const void *b)
{
    return ORDER_OF(*(const guint *)a, *(const guint *)b);
}

static void apply_move(const earth_move *move, grid cells, float *ground_m, float *floods_m)
{
    grid part = grid_over(box_intersection(move->patch.changed, grid_area(cells)), cells.step);
    bool floods = floods_m && !isnan(move->flood_m);
    for (int32_t z = part.z; z < part.z + part.size.height; z++) {
        size_t i = (size_t)(z - cells.z) * cells.size.width + (part.x - cells.x);
        for (int32_t x = part.x; x < part.x + part.size.width; x++, i++) {
            column_pos at = {x * cells.step + cells.step / 2, z * cells.step + cells.step / 2};
            if (!box_contains(move->patch.changed, at))
                continue;
            map_point place = {at.x + 0.5, at.z + 0.5};
            ground_m[i] = shape_act(&move->formula, move->stage, place, ground_m[i]);
            if (floods && shape_act(&move->formula, STAGE_CUT, place, move->flood_m) < move->flood_m)
                floods_m[i] = fmaxf(floods_m[i], move->flood_m);
        }
    }
}

void earthworks_apply(const earthworks *works, earth_stage stage, grid cells, float *ground_m,
                      float *floods_m)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    visit_moves(works, grid_area(cells), select_move, &(selection){stage, grid_area(cells), 0, numbers});
    g_array_sort(numbers, compare_numbers);
    for (guint i = 0; i < numbers->len; i++)
        apply_move(move_at(works, g_array_index(numbers, guint, i)), cells, ground_m, floods_m);
}

static void mark_path(const earth_move *move, grid cells, const float *ground_m, bool *is_path)
{
    column_box box = box_intersection(move->patch.changed, grid_area(cells));
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++) {
            size_t i = grid_index(cells, at);
            shape_view view = shape_view_from(&move->formula, column_centre(at));
            is_path[i] |= view.aside_m == 0 && view.middle_m <= WALKED_RADIUS_M &&
                          fabs(ground_m[i] - view.top_m) < ON_TOP_M;
        }
    }
}

void earthworks_mark_paths(const earthworks *works, grid cells, const float *ground_m, bool *is_path)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    visit_moves(works, grid_area(cells), select_move,
                &(selection){STAGE_COUNT, grid_area(cells), 0, numbers});
    for (guint i = 0; i < numbers->len; i++) {
        const earth_move *move = move_at(works, g_array_index(numbers, guint, i));
        if (move->formula.shape.tip_count == 2)
            mark_path(move, cells, ground_m, is_path);
    }
}

/* Equal moves are counted, since an imprint that is made twice acts twice. */
static void add_unmatched(GArray *patches, const earthworks *from, const earthworks *other)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; other && i < other->moves->len; i++) {
        void *key = GSIZE_TO_POINTER(move_at(other, i)->hash);
        g_hash_table_insert(counts, key,
                            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + 1));
    }
    for (guint i = 0; from && i < from->moves->len; i++) {
        void *key = GSIZE_TO_POINTER(move_at(from, i)->hash);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
        if (count > 0)
            g_hash_table_insert(counts, key, GINT_TO_POINTER(count - 1));
        else
            g_array_append_vals(patches, &move_at(from, i)->patch, 1);
    }
}

GArray *earthworks_difference(const earthworks *a, const earthworks *b)
{
    GArray *patches = g_array_new(FALSE, FALSE, sizeof(earth_patch));
    add_unmatched(patches, a, b);
    add_unmatched(patches, b, a);
    return patches;
}

GArray *earthworks_changed_boxes(const earthworks *a, const earthworks *b)
{
    g_autoptr(GArray) patches = earthworks_difference(a, b);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* of the boxes, from 1, by square */
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(column_box));
    for (guint i = 0; i < patches->len; i++) {
        column_box box = g_array_index(patches, earth_patch, i).changed;
        if (box_is_empty(box))
            continue;
        void *key = cell_key(floor_div(box.min.x, PATCH_SIZE), floor_div(box.min.z, PATCH_SIZE));
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
        if (number > 0) {
            g_array_index(boxes, column_box, number - 1) =
                box_union(g_array_index(boxes, column_box, number - 1), box);
        } else {
            g_array_append_val(boxes, box);
            g_hash_table_insert(numbers, key, GUINT_TO_POINTER(boxes->len));
        }
    }
    return boxes;
}

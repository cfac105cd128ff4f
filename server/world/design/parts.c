#include "server/world/design/parts.h"

#include "core/hash.h"
#include "core/order.h"
#include "gen/field/outline.h"

const char *const earth_mode_names[] = {"auto", "fill", "cut", "both", NULL};

int64_t switch_id(const char *design)
{
    return (int64_t)(hash_text(0, design) >> 2 | UINT64_C(1) << 62);
}

bool design_name_of(const char *text, char out[DESIGN_NAME_SIZE], error *err)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
    g_autofree char *composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *next = composed; *next; next = g_utf8_next_char(next)) {
        gunichar letter = g_utf8_get_char(next);
        bool is_kept =
            g_unichar_isalnum(letter) || g_unichar_ismark(letter) || letter == '_' || letter == '.';
        g_string_append_unichar(name, is_kept ? g_unichar_tolower(letter) : '-');
    }
    if (name->len == 0 || name->len >= DESIGN_NAME_SIZE)
        return error_set(err, "a name takes from 1 to %d bytes", DESIGN_NAME_SIZE - 1);
    g_strlcpy(out, name->str, DESIGN_NAME_SIZE);
    return true;
}

static int compare_parts(const void *a, const void *b)
{
    int64_t first = ((const design_part *)a)->id, second = ((const design_part *)b)->id;
    return ORDER_OF(first, second);
}

const design_part *design_part_find(const design_state *state, int64_t id)
{
    return state->parts->len == 0 ? NULL
                                  : bsearch(&(design_part){.id = id}, state->parts->data, state->parts->len,
                                            sizeof(design_part), compare_parts);
}

/* One person may have undone the start of a design to which another has added. */
static void add_missing_switches(design_state *state)
{
    for (guint i = 0; i < state->parts->len; i++) {
        design_part added = {switch_id(design_part_at(state, i)->design), PART_SWITCH, .is_on = true};
        if (design_part_find(state, added.id))
            continue;
        g_strlcpy(added.design, design_part_at(state, i)->design, sizeof added.design);
        g_array_append_val(state->parts, added);
        g_array_sort(state->parts, compare_parts);
    }
}

design_state *design_state_new(GArray *parts)
{
    _Static_assert(offsetof(design_part, id) == 0, "an id alone is compared with parts");
    design_state *state = g_atomic_rc_box_new0(design_state);
    state->parts = g_array_sized_new(FALSE, FALSE, sizeof(design_part), parts->len);
    g_array_sort(parts, compare_parts);
    for (guint i = 0; i < parts->len; i++) {
        const design_part *part = &g_array_index(parts, design_part, i);
        if (!part->is_removed && (part->kind != PART_LINK || (design_part_find(state, link_end(part, 0)) &&
                                                              design_part_find(state, link_end(part, 1)))))
            g_array_append_vals(state->parts, part, 1);
    }
    g_array_unref(parts);
    add_missing_switches(state);
    return state;
}

design_state *design_state_hold(design_state *state)
{
    return g_atomic_rc_box_acquire(state);
}

static void clear(void *value)
{
    design_state *state = value;
    g_array_unref(state->parts);
    g_clear_pointer(&state->works, earthworks_release);
}

void design_state_release(design_state *state)
{
    g_atomic_rc_box_release_full(state, clear);
}

bool design_is_on(const design_state *state, const char *design)
{
    const design_part *found = design_part_find(state, switch_id(design));
    return found && found->is_on;
}

GHashTable *design_neighbours(const design_state *state)
{
    GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < state->parts->len; i++) {
        const design_part *link = design_part_at(state, i);
        for (int end = 0; link->kind == PART_LINK && end < 2; end++) {
            void *key = GSIZE_TO_POINTER(link_end(link, end));
            GArray *ids = g_hash_table_lookup(table, key);
            if (!ids)
                g_hash_table_insert(table, key, ids = g_array_new(FALSE, FALSE, sizeof(int64_t)));
            g_array_append_vals(ids, (int64_t[]){link_end(link, !end)}, 1);
        }
    }
    return table;
}

double design_distance_m(const geo *frame, const design_part *a, const design_part *b)
{
    return geo_metres(frame, point_distance(a->tip.at, b->tip.at));
}

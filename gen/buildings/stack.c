#include "gen/buildings/stack.h"

/* Parts that all but meet were meant to: one was measured in levels, say, and the other in metres. */
enum { WIDEST_CRACK = 3 };

/* A column's spans before any hides another: one span laid on an earlier pile. The first pile is empty. */
typedef struct {
    uint32_t earlier;
    building_span span;
} pile;

enum { RECENT_PILES = 256 };

typedef struct {
    GArray *piles;
    uint32_t recent[RECENT_PILES]; /* by hash, so that columns which are alike get the same pile */
} piling;

static bool is_same_span(const building_span *a, const building_span *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static uint32_t pile_with(piling *work, uint32_t earlier, const building_span *span)
{
    uint32_t *slot =
        &work->recent[(earlier * 37 + (uint32_t)span->top_y * 11 + span->roof_top) % RECENT_PILES];
    const pile *known = &g_array_index(work->piles, pile, *slot);
    if (*slot == 0 || known->earlier != earlier || !is_same_span(&known->span, span)) {
        *slot = work->piles->len;
        g_array_append_vals(work->piles, &(pile){earlier, *span}, 1);
    }
    return *slot;
}

/* `numbers` has the pile of each column of the building's box. */
static void pile_up(piling *work, const building *house, const prism *solid, uint16_t number,
                    uint32_t *numbers, GArray *fittings)
{
    column_box box = solid->plan.box;
    building_span level = prism_level_span(solid, number);
    g_autofree building_span *shaped = prism_spans(solid, number, fittings);
    uint32_t before = UINT32_MAX, after = 0;
    size_t i = 0;
    for (int z = box.min.z; z <= box.max.z; z++) {
        uint32_t *column = numbers + box_index(house->box, (column_pos){box.min.x, z});
        for (size_t end = i + (size_t)box_width(box); i < end; i++, column++) {
            if (!solid->plan.columns[i])
                continue;
            if (shaped || *column != before) {
                before = *column;
                after = pile_with(work, before, shaped ? &shaped[i] : &level);
            }
            *column = after;
        }
    }
}

/* In the order of their tops. Returns their count. */
static size_t spans_of_pile(const GArray *piles, uint32_t number, building_span *out)
{
    size_t count = 0;
    for (; number != 0; number = g_array_index(piles, pile, number).earlier) {
        building_span next = g_array_index(piles, pile, number).span, *place = out + count++;
        for (; place > out && place[-1].top_y >= next.top_y; place--)
            *place = place[-1];
        *place = next;
    }
    return count;
}

/* The span with the higher top keeps all its range. Leaves the result at the end, and returns its count. */
static size_t resolve_column(const building *house, building_span *spans, size_t count, clearance cleared)
{
    size_t kept = 0;
    int taken_from = INT_MAX;
    for (size_t i = count; i-- > 0 && cleared != CLEAR_ALL;) {
        building_span next = spans[i];
        if (next.bottom_y >= taken_from)
            continue;
        if (next.top_y >= taken_from) {
            next.top_y = (int16_t)(taken_from - 1);
            next.ceiling_y = MIN(next.ceiling_y, next.top_y);
            next.roof_top = house->volumes[next.volume].roof_block;
        }
        if (kept > 0 && taken_from - next.top_y <= WIDEST_CRACK + 1 && next.top_y >= cleared &&
            !house->volumes[next.volume].is_open && !house->volumes[spans[count - kept].volume].is_open)
            spans[count - kept].bottom_y = (int16_t)(next.top_y + 1);
        /* A passage leaves at least the roof, unless that would block it. */
        if (next.top_y < cleared - 1)
            break;
        next.bottom_y = (int16_t)MAX(next.bottom_y, MIN(cleared, next.ceiling_y + 1));
        next.bottom_y = MIN(next.bottom_y, next.top_y);
        next.bottom_y = (int16_t)MAX(next.bottom_y, cleared - 1);
        taken_from = next.bottom_y;
        spans[count - ++kept] = next;
    }
    return kept;
}

static bool lies_within(const building *house, const building_fitting *eave)
{
    span_list spans = building_spans_at(house, eave->at);
    for (size_t i = 0; i < spans.count; i++) {
        if (spans.items[i].bottom_y <= eave->to_y && spans.items[i].top_y >= eave->to_y)
            return true;
    }
    return false;
}

/* Turns the number of each column's pile into that of its stack. */
static void resolve_piles(building *house, const GArray *piles, uint32_t *numbers, const clearance *cleared)
{
    struct resolution {
        bool is_known;
        clearance cleared;
        uint32_t stack;
    };
    g_autofree struct resolution *latest = g_new0(struct resolution, piles->len);
    g_autofree building_span *column = g_new(building_span, house->volume_count);
    g_autoptr(GArray) spans = g_array_sized_new(FALSE, FALSE, sizeof(building_span), piles->len);
    g_autoptr(GArray) firsts = g_array_sized_new(FALSE, TRUE, sizeof(uint32_t), piles->len + 1);
    g_array_set_size(firsts, NO_STACK + 2);
    for (size_t i = 0, columns = box_columns(house->box); i < columns; i++) {
        struct resolution *known = &latest[numbers[i]];
        clearance below = cleared ? cleared[i] : CLEAR_NOTHING;
        if (!known->is_known || known->cleared != below) {
            size_t count = spans_of_pile(piles, numbers[i], column),
                   kept = resolve_column(house, column, count, below);
            *known = (struct resolution){true, below, kept > 0 ? firsts->len - 1 : NO_STACK};
            if (kept > 0)
                g_array_append_val(firsts,
                                   g_array_append_vals(spans, column + count - kept, (guint)kept)->len);
        }
        numbers[i] = known->stack;
    }
    house->stacks = numbers;
    house->stack_count = firsts->len - 1;
    house->first_spans = g_memdup2(firsts->data, firsts->len * sizeof(uint32_t));
    house->spans = g_memdup2(spans->data, MAX(spans->len, 1) * sizeof(building_span));
}

void stack_prisms(building *house, const prism *solids, const clearance *cleared)
{
    g_autoptr(GArray) fittings = g_array_new(FALSE, FALSE, sizeof(building_fitting));
    g_autoptr(GArray) piles = g_array_sized_new(FALSE, FALSE, sizeof(pile), 16);
    piling work = {.piles = g_array_append_vals(piles, &(pile){0}, 1)};
    uint32_t *numbers = g_new0(uint32_t, box_columns(house->box));
    for (size_t i = 0; i < house->volume_count; i++)
        pile_up(&work, house, &solids[i], (uint16_t)i, numbers, fittings);
    resolve_piles(house, piles, numbers, cleared);
    find_walls(house);

    for (guint i = fittings->len; i-- > 0;) {
        if (lies_within(house, &g_array_index(fittings, building_fitting, i)))
            g_array_remove_index_fast(fittings, i);
    }
    for (size_t i = 0; i < house->volume_count; i++)
        prism_furnish(&solids[i], (uint16_t)i, house, fittings);
    house->fitting_count = fittings->len;
    house->fittings = g_memdup2(fittings->data, fittings->len * sizeof(building_fitting));
}

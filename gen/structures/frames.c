/* Every member is drawn as a height above the deck beneath it, which is all that a tile needs to know. */
#include "gen/structures/supports.h"

enum { HANGER_SPACING = 5, STAY_SPACING = 18, LONGEST_TRUSS = 110, BRACED_FROM = 7 };

typedef struct {
    const treads *laid;
    const bridge_span *crossing;
    int first, count; /* blocks along the span */
    float *deck;      /* the level of the highest way at each; NAN away from the tile */
} frame;

/* Where a member is from `from` to `to` along the span. It leaves the deck by `rise` blocks times a share
 * that goes from `ends[0]` to `ends[1]`, and is `bulge` more half way. */
typedef struct {
    float from, to;
    float ends[2], bulge;
    float rise;
    float top_levels[2]; /* if not 0, the rise is up to these instead */
    block_state block;
    int thickness;
    bool has_hangers;
} member;

static void find_deck(frame *shape, const laid_way *way)
{
    const bridge_span *crossing = shape->crossing;
    column_box known = box_grown(shape->laid->tile->area, STREET_MARGIN);
    for (const station *to = way->line->stations + 1; to < way->line->stations + way->line->count; to++) {
        span_place a = span_place_of(crossing, to[-1].at), b = span_place_of(crossing, to->at);
        if (!box_contains(known, column_of_point(to->at)) || b.across < crossing->left ||
            b.across > crossing->right || fabsf(b.across - a.across) > fabsf(b.along - a.along) / 3)
            continue;
        int last = MIN((int)ceilf(fmaxf(a.along, b.along)) - shape->first, shape->count - 1);
        for (int i = MAX((int)floorf(fminf(a.along, b.along)) - shape->first, 0); i <= last; i++) {
            float share = ((float)(i + shape->first) - a.along) / (b.along - a.along);
            shape->deck[i] = fmaxf(shape->deck[i], mix(to[-1].level, to->level, CLAMP(share, 0, 1)));
        }
    }
}

static float deck_at(const frame *shape, float along)
{
    int i = (int)floorf(along) - shape->first;
    if (i < 0 || i + 1 >= shape->count)
        return i >= -1 && i < shape->count ? shape->deck[MAX(i, 0)] : NAN;
    /* In steps, it would put kinks in a cable. */
    float level = mix(shape->deck[i], shape->deck[i + 1], along - floorf(along));
    return isnan(level) ? fmaxf(shape->deck[i], shape->deck[i + 1]) : level;
}

static float level_of(const frame *shape, const member *part, float along)
{
    float share = (along - part->from) / (part->to - part->from), deck = deck_at(shape, along) + 1;
    float rise =
        part->top_levels[0] != 0 ? mix(part->top_levels[0], part->top_levels[1], share) - deck : part->rise;
    return deck +
           (mix(part->ends[0], part->ends[1], share) + part->bulge * 4 * share * (1 - share)) * MAX(rise, 0);
}

/* From the rim of the deck that is in this column, or else from the highest. A lane takes none. */
static void draw_hanger(const frame *shape, column_pos at, float along, int to_y)
{
    const tread *deck = treads_first(shape->laid, at);
    if (deck && deck->kind == TREAD_WAY)
        return;
    int from_y = deck ? deck->y + 1 : (int)roundf(deck_at(shape, along)) - 1;
    sketch_column(shape->laid->tile->after_buildings, at, from_y, to_y, shape->crossing->look.hanger,
                  OVER_AIR);
}

static void draw_member(const frame *shape, member part, float across)
{
    int first = (int)ceilf(2 * fminf(part.from, part.to)), last = (int)floorf(2 * fmaxf(part.from, part.to));
    column_pos before = {0};
    int before_y = INT_MIN;
    for (int half = first; half <= last && first < last; half++) {
        float along = (float)half / 2, level = level_of(shape, &part, along);
        column_pos at = column_of_point(span_point(shape->crossing, along, across));
        if (isnan(level)) {
            before_y = INT_MIN;
            continue;
        }
        /* Bars join only across faces. */
        bool joins = before_y != INT_MIN && !block_is(part.block, BLOCK_IS_CUBE);
        int y = (int)roundf(level);
        int joined_y = joins                 ? before_y
                       : before_y == INT_MIN ? y
                                             : before_y + (y > before_y) - (y < before_y);
        if (part.has_hangers && half % (2 * HANGER_SPACING) == 0)
            draw_hanger(shape, at, along, y - 1);
        if (joins && at.x != before.x && at.z != before.z)
            draw_column(shape->laid, (column_pos){at.x, before.z}, before_y, before_y, part.block);
        if (y != before_y || at.x != before.x || at.z != before.z)
            draw_column(shape->laid, at, MIN(y, joined_y) - part.thickness + 1, MAX(y, joined_y), part.block);
        before = at;
        before_y = y;
    }
}

static float side_of(const bridge_span *crossing, int side)
{
    return side ? crossing->right + 0.7F : crossing->left - 0.7F;
}

static void draw_pair(const frame *shape, member part)
{
    for (int side = 0; side < 2; side++)
        draw_member(shape, part, side_of(shape->crossing, side));
}

static void draw_brace(const frame *shape, const member *chord, float along)
{
    float level = level_of(shape, chord, along), left = side_of(shape->crossing, 0);
    if (!(level - deck_at(shape, along) >= BRACED_FROM))
        return;
    for (int half = 0; (float)half / 2 <= side_of(shape->crossing, 1) - left; half++)
        draw_column(shape->laid, column_of_point(span_point(shape->crossing, along, left + (float)half / 2)),
                    (int)roundf(level), (int)roundf(level), chord->block);
}

/* A wall from the ground to the decks, across the whole bridge. */
static void draw_pier(const frame *shape, float along)
{
    const treads *laid = shape->laid;
    for (guint i = 0; i < laid->count && !isnan(deck_at(shape, along)); i++) {
        const tread *deck = &laid->all[i];
        span_place place = span_place_of(shape->crossing, column_centre(deck->at));
        const plan_column *ground = draft_column(laid->tile, deck->at);
        if (fabsf(place.along - along) < 1.5F && span_covers(shape->crossing, place, 2) &&
            ground->use < USE_PAVEMENT && lowest_free_y(laid, deck) == ground->ground_y + 1)
            draw_column(laid, deck->at, ground->ground_y + 1, deck->y - 1, shape->crossing->look.masonry);
    }
}

static void draw_truss(const frame *shape)
{
    const bridge_span *crossing = shape->crossing;
    int bays = (int)ceilf(crossing->length / LONGEST_TRUSS);
    float bay = crossing->length / (float)bays, rise = roundf(CLAMP(bay / 8, 3, 11));
    int panels = 2 * (int)fmaxf(roundf(bay / rise / 2), 1);
    float panel = bay / (float)panels;
    for (int n = 0; n < bays; n++) {
        float start = bay * (float)n;
        member chord = {start + panel, start + bay - panel,           {1, 1},
                        .rise = rise,  .block = crossing->look.frame, .thickness = 1};
        draw_pair(shape, chord);
        for (int i = 0; i < panels; i++) {
            member diagonal = {start + panel * (float)i, start + panel * (float)(i + 1),
                               {i % 2, !(i % 2)},        .rise = rise,
                               .block = chord.block,     .thickness = 1};
            draw_pair(shape, diagonal);
            if (i % 2 == 1)
                draw_brace(shape, &diagonal, diagonal.from);
        }
        draw_pier(shape, start);
    }
    draw_pier(shape, crossing->length);
}

static void draw_through_arch(const frame *shape)
{
    const bridge_span *crossing = shape->crossing;
    member rib = {0,
                  crossing->length,
                  .bulge = 1,
                  .rise = crossing->length / 6,
                  .block = crossing->look.frame,
                  .thickness = 1 + (int)(crossing->length / 120),
                  .has_hangers = true};
    draw_pair(shape, rib);
    for (int along = 0; (float)along < crossing->length; along += 3 * HANGER_SPACING)
        draw_brace(shape, &rib, (float)along);
    draw_pier(shape, 0);
    draw_pier(shape, crossing->length);
}

/* Elliptical vaults, which stop short of whatever passes beneath. */
static void draw_vaults(const frame *shape)
{
    const bridge_span *crossing = shape->crossing;
    const treads *laid = shape->laid;
    float bay = crossing->length / ceilf(crossing->length / CLAMP(2 * crossing->drop, 20, 60));
    for (guint i = 0; i < laid->count; i++) {
        const tread *deck = &laid->all[i];
        span_place place = span_place_of(crossing, column_centre(deck->at));
        if (!span_covers(crossing, place, 4) || draft_column(laid->tile, deck->at)->use == USE_BUILDING ||
            deck->level < deck_at(shape, place.along) - 3)
            continue;
        float outwards = fabsf(fmodf(place.along, bay) - bay / 2) / (bay / 2 - 1.5F);
        float depth = fminf(crossing->drop, bay / 2) * (1 - sqrtf(fmaxf(1 - outwards * outwards, 0)));
        int soffit_y = outwards >= 1 ? INT_MIN : deck->y - (crossing->drop > 6) - (int)roundf(depth);
        draw_column(laid, deck->at, MAX(soffit_y, lowest_free_y(laid, deck)), deck->y - 1,
                    crossing->look.masonry);
    }
}

/* At the sides, and between two carriageways that leave room. */
static void draw_cables(const frame *shape, member part)
{
    const bridge_span *crossing = shape->crossing;
    draw_pair(shape, part);
    float outer_half =
        fminf(crossing->carriageways[0] - crossing->left, crossing->right - crossing->carriageways[1]);
    float inner[2] = {crossing->carriageways[0] + outer_half + 0.7F,
                      crossing->carriageways[1] - outer_half - 0.7F};
    for (int side = 0; side < 2 && part.has_hangers && inner[1] - inner[0] > 4; side++)
        draw_member(shape, part, inner[side]);
}

static void draw_hung(const frame *shape, feature_list mapped)
{
    const bridge_span *crossing = shape->crossing;
    bool is_stayed = crossing->look.form == FORM_CABLE_STAYED;
    for (int i = 0; i < crossing->tower_count; i++) {
        const bridge_tower *tower = &crossing->towers[i];
        for (int side = -1; side <= 1; side += 2) {
            bool is_last = i + side < 0 || i + side == crossing->tower_count;
            float end = !is_last ? tower[side].along : side < 0 ? crossing->first : crossing->last;
            float top = tower->top_level - 2, reach = fabsf(end - tower->along);
            member cable = {tower->along,
                            end,
                            {1, !is_last},
                            is_last ? -0.17F : -0.97F,
                            .top_levels = {top, is_last ? top : tower[side].top_level - 2},
                            .block = crossing->look.cable,
                            .thickness = 1,
                            .has_hangers = true};
            if (!is_stayed && (is_last || side > 0))
                draw_cables(shape, cable);
            reach *= is_stayed                   ? (is_last ? 1 : 0.49F)
                     : !crossing->look.has_stays ? 0
                     : is_last                   ? 0.4F
                                                 : 0.24F;
            for (int n = 1, count = (int)fminf(reach / STAY_SPACING + 0.9F, 12); n <= count; n++)
                draw_pair(shape, (member){tower->along,
                                          tower->along + reach * (float)(side * n) / (float)count,
                                          {1, 0},
                                          .top_levels = {top, top},
                                          .block = crossing->look.hanger,
                                          .thickness = 1});
        }
    }
    for (const bridge_tower *tower = crossing->towers; tower < crossing->towers + crossing->tower_count;
         tower++) {
        if (!tower->is_building && !isnan(deck_at(shape, tower->along)))
            tower_draw(shape->laid, mapped, crossing, tower, deck_at(shape, tower->along));
    }
}

void span_draw(const treads *laid, const GArray *ways, feature_list mapped, const bridge_span *crossing)
{
    if (crossing->look.form == FORM_BEAM)
        return;
    int first = (int)floorf(crossing->first) - 2, count = (int)ceilf(crossing->last) + 3 - first;
    g_autofree float *deck = field_new((field_size){count, 1}, NAN);
    frame shape = {laid, crossing, first, count, deck};
    for (guint i = 0; i < ways->len; i++)
        find_deck(&shape, &g_array_index(ways, laid_way, i));
    if (span_is_hung(crossing))
        draw_hung(&shape, mapped);
    else if (crossing->look.form == FORM_TRUSS)
        draw_truss(&shape);
    else if (span_is_vaulted(crossing))
        draw_vaults(&shape);
    else
        draw_through_arch(&shape);
}

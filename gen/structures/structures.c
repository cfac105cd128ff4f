#include "gen/structures/structures.h"

#include "gen/structures/district.h"
#include "gen/structures/replaced.h"
#include "gen/structures/treads.h"

enum {
    CORNERS = 4,
    /* Within this of a corner, along each axis, its district alone counts. So the four corners of a tile give
     * true levels that far beyond it. */
    UNBLENDED = 64,
};

struct structures {
    const city_inputs *inputs;
    cache *districts, *spans;
};

struct structure_set {
    column_pos origin; /* the tile's north-west corner */
    cache_entry *corners[CORNERS];
    bool is_empty;
};

typedef struct {
    structures *all;
    survey *around;
    tile_pos corner;
} district_request;

structures *structures_new(const city_inputs *inputs, size_t memory_budget)
{
    structures *all = g_new(structures, 1);
    *all = (structures){inputs, cache_new(memory_budget / 4 * 3, district_free),
                        cache_new(memory_budget / 4, g_free)};
    return all;
}

void structures_free(structures *all)
{
    if (!all)
        return;
    cache_free(all->districts);
    cache_free(all->spans);
    g_free(all);
}

static void *make_district(void *context, size_t *size, error *err)
{
    const district_request *request = context;
    district *made =
        district_settle(request->all->inputs, request->around, request->all->spans, request->corner, size);
    if (survey_check(request->around, err))
        return made;
    district_free(made);
    return NULL;
}

structure_set *structures_near(structures *all, draft *tile)
{
    structure_set *near = g_new0(structure_set, 1);
    near->origin = box_grown(tile->area, -TILE_APRON).min;
    near->is_empty = true;
    tile_pos own = tile_of_column(near->origin);
    for (int i = 0; i < CORNERS && all->inputs->config->city.streets; i++) {
        district_request request = {all, tile->around, {own.x + i % 2, own.z + i / 2}};
        column_box corner = box_of_square(request.corner.x, request.corner.z, TILE_SIZE);
        uint64_t designs = survey_design_stamp(tile->around, box_grown(corner, STRUCTURE_REACH));
        error cause;
        near->corners[i] = cache_get(all->districts, xz_key(request.corner.x, request.corner.z) + designs,
                                     make_district, &request, &cause);
        if (!near->corners[i]) {
            survey_fail(tile->around, &cause);
            near->is_empty = true;
            break;
        }
        near->is_empty &= g_hash_table_size(((const district *)cache_value(near->corners[i]))->profiles) == 0;
    }
    return near;
}

void structure_set_free(structure_set *near)
{
    for (int i = 0; i < CORNERS; i++)
        cache_release(near->corners[i]);
    g_free(near);
}

/* Returns one that is not NULL, if any is: off the ground if any is. */
static const profile *find_profiles(const structure_set *near, const feature *way,
                                    const profile *out[CORNERS])
{
    const profile *any = NULL;
    for (int i = 0; i < CORNERS && !near->is_empty; i++) {
        const district *settled = cache_value(near->corners[i]);
        out[i] = g_hash_table_lookup(settled->profiles, GSIZE_TO_POINTER(feature_key(way)));
        any = out[i] && (!any || any->carried_by == CARRIED_BY_GROUND) ? out[i] : any;
    }
    return any;
}

static float share_of_second(double offset)
{
    return (float)CLAMP((offset - UNBLENDED) / (TILE_SIZE - 2 * UNBLENDED), 0, 1);
}

/* `cursors` only move on, so stations must come in order. NAN where no district knows the way. */
static float blend_at(const structure_set *near, const profile *const profiles[CORNERS], carrier carried_by,
                      const station *here, guint cursors[CORNERS])
{
    float east = share_of_second(here->at.x - near->origin.x),
          south = share_of_second(here->at.z - near->origin.z);
    float sum = 0, weights = 0;
    for (int i = 0; i < CORNERS; i++) {
        const profile *known = profiles[i];
        float weight = (i % 2 ? east : 1 - east) * (i / 2 ? south : 1 - south);
        float value = carried_by == CARRIED_BY_GROUND ? 0 : NAN;
        if (known && known->carried_by == carried_by) {
            while (cursors[i] + 2 < known->count && known->points[cursors[i] + 1].along < here->along)
                cursors[i]++;
            const profile_point *from = &known->points[cursors[i]];
            value = mix(from[0].value, from[1].value,
                        (here->along - from->along) / (from[1].along - from->along));
        }
        sum += isnan(value) ? 0 : weight * value;
        weights += isnan(value) ? 0 : weight;
    }
    return weights > 0 ? sum / weights : NAN;
}

static bool lift_ramp(void *context, const feature *way, course *line)
{
    const structure_set *near = context;
    const profile *profiles[CORNERS], *any = find_profiles(near, way, profiles);
    if (any && any->carried_by != CARRIED_BY_GROUND)
        return false;
    guint cursors[CORNERS] = {0};
    for (size_t i = 0; any && i < line->count; i++)
        line->stations[i].level += blend_at(near, profiles, CARRIED_BY_GROUND, &line->stations[i], cursors);
    return true;
}

street_ramps structures_ramps(structure_set *near)
{
    return (street_ramps){lift_ramp, near};
}

/* Stations far from the tile get the level of the nearest one that has any. False if none has. */
static bool set_levels(const structure_set *near, const profile *const profiles[CORNERS], laid_way *way)
{
    guint cursors[CORNERS] = {0};
    station *stations = way->line->stations;
    float last = NAN;
    for (size_t i = 0; i < way->line->count; i++) {
        float level = blend_at(near, profiles, way->way.carried_by, &stations[i], cursors);
        stations[i].level = last = isnan(level) ? last : level;
    }
    for (size_t i = way->line->count; i-- > 0;)
        stations[i].level = last = isnan(stations[i].level) ? last : stations[i].level;
    return !isnan(last);
}

static void clear_way(void *way)
{
    course_free(((laid_way *)way)->line);
}

static GArray *ways_carried_by(const structure_set *near, draft *tile, feature_list mapped,
                               carrier carried_by)
{
    GArray *ways = g_array_new(FALSE, FALSE, sizeof(laid_way));
    g_array_set_clear_func(ways, clear_way);
    for (const feature *next = mapped.items; next < mapped.items + mapped.count; next++) {
        const profile *profiles[CORNERS], *any = find_profiles(near, next, profiles);
        laid_way way = {0};
        if (!any || any->carried_by != carried_by ||
            !carried_way_of(tile->inputs, next, carried_by, &way.way) ||
            bridge_is_replaced(tile->inputs->placed, tile->around, next))
            continue;
        way.way.layer = any->layer;
        way.line = course_new(next->parts);
        for (int i = 0; i < CORNERS; i++) {
            way.lands[0] |= profiles[i] && profiles[i]->lands[0];
            way.lands[1] |= profiles[i] && profiles[i]->lands[1];
        }
        if (!set_levels(near, profiles, &way)) {
            clear_way(&way);
            continue;
        }
        way.owner = draft_owner(tile, next->id, tag_value(next->tags, "name"));
        g_array_append_val(ways, way);
    }
    return ways;
}

void structures_plan(const structure_set *near, draft *tile)
{
    if (near->is_empty)
        return;
    feature_list mapped =
        survey_features(tile->around, box_grown(tile->area, STREET_MARGIN), THEME_WAY | THEME_STRUCTURE);
    g_autoptr(GArray) bores = ways_carried_by(near, tile, mapped, CARRIED_BY_BORE);
    g_autoptr(GArray) decks = ways_carried_by(near, tile, mapped, CARRIED_BY_DECK);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(bridge_span));
    for (int i = 0; i < CORNERS; i++) {
        const GArray *known = ((const district *)cache_value(near->corners[i]))->spans;
        g_array_append_vals(spans, known->data, known->len);
    }
    spans_thin_out(spans);
    if (bores->len > 0)
        bores_draw(tile, bores, mapped);
    if (decks->len > 0)
        decks_draw(tile, decks, mapped, spans);
}

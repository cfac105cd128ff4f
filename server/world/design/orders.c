/* The one language in which the game, the map and the command line change designs. */
#include <inttypes.h>
#include <math.h>

#include "config/values.h"
#include "core/json_fields.h"
#include "server/world/design/order_fields.h"

design_draft design_draft_new(design_book *book)
{
    return (design_draft){book, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), book->last_id};
}

void design_draft_clear(design_draft *draft)
{
    g_hash_table_unref(draft->parts);
    g_hash_table_unref(draft->keys);
}

design_state *design_draft_state(const design_draft *draft)
{
    const design_state *old = draft->book->state;
    GArray *parts = g_array_sized_new(FALSE, FALSE, sizeof(design_part), old->parts->len);
    for (guint i = 0; i < old->parts->len; i++) {
        if (!g_hash_table_contains(draft->parts, GSIZE_TO_POINTER(design_part_at(old, i)->id)))
            g_array_append_vals(parts, design_part_at(old, i), 1);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, draft->parts);
    for (void *part; g_hash_table_iter_next(&each, NULL, &part);)
        g_array_append_vals(parts, part, 1);
    return design_state_new(parts);
}

static const design_part *find(const design_draft *draft, int64_t id)
{
    const design_part *part = g_hash_table_lookup(draft->parts, GSIZE_TO_POINTER(id));
    part = part ? part : design_part_find(draft->book->state, id);
    return part && !part->is_removed ? part : NULL;
}

static void put(design_draft *draft, design_part part)
{
    g_hash_table_insert(draft->parts, GSIZE_TO_POINTER(part.id), g_memdup2(&part, sizeof part));
}

static void take_out(design_draft *draft, design_part part)
{
    part.is_removed = true;
    put(draft, part);
}

/* One order being carried out. */
typedef struct {
    design_draft *draft;
    json_object *order;
    int tag;
    int64_t id;
    char summary[STEP_SUMMARY_SIZE];
} deed;

#define SUM_UP(act, ...) g_snprintf((act)->summary, sizeof(act)->summary, __VA_ARGS__)

/* By its id, or by its key if it is new. */
static bool read_reference(const deed *act, const char *field, design_part *out, error *err)
{
    json_object *value = json_object_object_get(act->order, field);
    const char *key = order_text(act->order, field);
    if (!key && !json_object_is_type(value, json_type_int))
        return error_set(err, "%s must be the id of a point", field);
    const design_part *found =
        find(act->draft, key ? (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(act->draft->keys, key))
                             : json_object_get_int64(value));
    if (!found || found->kind > PART_STAMP)
        return error_set(err, "there is no point %.64s", json_object_get_string(value));
    *out = *found;
    return true;
}

/* The switch of the design that the order names. */
static bool read_design(const deed *act, bool may_be_new, design_part *out, error *err)
{
    const char *typed = json_get_text(act->order, "design");
    *out = (design_part){.kind = PART_SWITCH, .is_on = true};
    if (!design_name_of(typed ? typed : DESIGN_USUAL_NAME, out->design, err))
        return false;
    out->id = switch_id(out->design);
    const design_part *found = find(act->draft, out->id);
    if (found)
        *out = *found;
    else if (may_be_new)
        put(act->draft, *out);
    return found || may_be_new || error_set(err, "there is no design \"%s\"", out->design);
}

static bool add_part(deed *act, design_part *part, error *err)
{
    design_part design;
    if (!read_design(act, true, &design, err))
        return false;
    g_strlcpy(part->design, design.design, sizeof part->design);
    /* A preview has left its id with the order. One that failed has not used it up. */
    part->id = (int64_t)GPOINTER_TO_SIZE(json_object_get_userdata(act->order));
    if (part->id == 0 || part->id > act->draft->book->last_id || find(act->draft, part->id))
        part->id = ++act->draft->last_id;
    json_object_set_userdata(act->order, GSIZE_TO_POINTER(part->id), NULL);
    const char *key = order_text(act->order, "key");
    if (key && !g_hash_table_insert(act->draft->keys, g_strdup(key), GSIZE_TO_POINTER(part->id)))
        return error_set(err, "two points are called %.64s", key);
    put(act->draft, *part);
    act->id = part->id;
    return true;
}

static bool set_link(deed *act, const design_part *from, const design_part *to, bool is_linked, error *err)
{
    if (from->kind != PART_POINT || to->kind != PART_POINT || from->id == to->id)
        return error_set(err, "a link needs two different points");
    if (!g_str_equal(from->design, to->design))
        return error_set(err, "point %" PRId64 " belongs to %s, and point %" PRId64 " to %s", from->id,
                         from->design, to->id, to->design);
    design_part link = {link_id(from->id, to->id), PART_LINK, .is_removed = !is_linked};
    g_strlcpy(link.design, from->design, sizeof link.design);
    bool was_linked = find(act->draft, link.id) != NULL;
    if (was_linked != is_linked)
        put(act->draft, link);
    return is_linked || was_linked ||
           error_set(err, "points %" PRId64 " and %" PRId64 " are not linked", from->id, to->id);
}

static bool add_point(deed *act, error *err)
{
    design_part point = {.kind = PART_POINT, .tip = {{NAN, NAN}, NAN, NAN, NAN}}, other = {0};
    if (!order_check_fields(act->order, "design key link " ORDER_POINT_FIELDS, err) ||
        !order_read_point(act->draft->book, act->order, &point, err) || !add_part(act, &point, err))
        return false;
    SUM_UP(act, "place point %" PRId64, point.id);
    return !json_object_object_get(act->order, "link") ||
           (read_reference(act, "link", &other, err) && set_link(act, &other, &point, true, err));
}

static bool add_stamp(deed *act, error *err)
{
    design_part stamp = {.kind = PART_STAMP, .tip.at = {NAN, NAN}, .print = {.strength = 1, .fade_m = NAN}};
    design_book *book = act->draft->book;
    const char *name = order_text(act->order, "heightmap");
    if (!order_check_fields(act->order, "design key heightmap " ORDER_STAMP_FIELDS, err) ||
        !(design_name_of(name ? name : "", stamp.name, err) || error_prefix(err, "heightmap")) ||
        !store_heightmap_find(world_store(book->place), stamp.name, &stamp.heightmap, err))
        return false;
    const heightmap *relief = design_book_relief(book, stamp.heightmap, err);
    if (!relief)
        return false;
    stamp.print.width_m = relief->width_m;
    if (!order_read_stamp(book, act->order, &stamp, err) || !add_part(act, &stamp, err))
        return false;
    SUM_UP(act, "stamp %s as %" PRId64, stamp.name, stamp.id);
    return true;
}

static bool change_part(deed *act, error *err)
{
    design_part part = {0};
    if (!read_reference(act, "id", &part, err))
        return false;
    bool is_point = part.kind == PART_POINT;
    if (!order_check_fields(act->order, is_point ? "id " ORDER_POINT_FIELDS : "id " ORDER_STAMP_FIELDS,
                            err) ||
        !(is_point ? order_read_point : order_read_stamp)(act->draft->book, act->order, &part, err))
        return false;
    put(act->draft, part);
    act->id = part.id;
    SUM_UP(act, "change %s %" PRId64, is_point ? "point" : "stamp", part.id);
    return true;
}

static bool remove_part(deed *act, error *err)
{
    design_part part = {0};
    if (!order_check_fields(act->order, "id", err) || !read_reference(act, "id", &part, err))
        return false;
    take_out(act->draft, part);
    act->id = part.id;
    SUM_UP(act, "delete %s %" PRId64, part.kind == PART_POINT ? "point" : "stamp", part.id);
    return true;
}

static bool link_points(deed *act, error *err)
{
    design_part from = {0}, to = {0};
    if (!order_check_fields(act->order, "from to", err) || !read_reference(act, "from", &from, err) ||
        !read_reference(act, "to", &to, err))
        return false;
    act->id = to.id;
    SUM_UP(act, "%s points %" PRId64 " and %" PRId64, act->tag ? "link" : "unlink", from.id, to.id);
    return set_link(act, &from, &to, act->tag, err);
}

enum { SWITCH_OFF, SWITCH_ON, SWITCH_ONLY };

static bool switch_design(deed *act, error *err)
{
    design_part design;
    if (!order_check_fields(act->order, "design", err) || !read_design(act, false, &design, err))
        return false;
    g_autoptr(design_state) now = design_draft_state(act->draft);
    for (guint i = 0; i < now->parts->len; i++) {
        design_part part = *design_part_at(now, i);
        bool is_on = part.id == design.id ? act->tag != SWITCH_OFF : part.is_on && act->tag != SWITCH_ONLY;
        if (part.kind == PART_SWITCH && is_on != part.is_on) {
            part.is_on = is_on;
            put(act->draft, part);
        }
    }
    SUM_UP(act, "switch %s%s %s", act->tag == SWITCH_ONLY ? "only " : "", design.design,
           act->tag ? "on" : "off");
    return true;
}

/* The tag says whether all of the design goes, or only its points. */
static bool clear_design(deed *act, error *err)
{
    design_part design;
    if (!order_check_fields(act->order, "design", err) || !read_design(act, !act->tag, &design, err))
        return false;
    g_autoptr(design_state) now = design_draft_state(act->draft);
    for (guint i = 0; i < now->parts->len; i++) {
        const design_part *part = design_part_at(now, i);
        if (g_str_equal(part->design, design.design) && (act->tag || part->kind == PART_POINT))
            take_out(act->draft, *part);
    }
    SUM_UP(act, "%s %s", act->tag ? "delete the design" : "clear the points of", design.design);
    return true;
}

static const struct {
    const char *name;
    bool (*run)(deed *act, error *err);
    int tag;
} kinds[] = {
    {"add", add_point, 0},
    {"stamp", add_stamp, 0},
    {"change", change_part, 0},
    {"remove", remove_part, 0},
    {"link", link_points, true},
    {"unlink", link_points, false},
    {"on", switch_design, SWITCH_ON},
    {"off", switch_design, SWITCH_OFF},
    {"only", switch_design, SWITCH_ONLY},
    {"clear", clear_design, false},
    {"discard", clear_design, true},
};

static bool obey(deed *act, error *err)
{
    const char *names[G_N_ELEMENTS(kinds) + 1] = {0}, *wanted = order_text(act->order, "do");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        names[i] = kinds[i].name;
    int kind;
    if (!value_choice(wanted ? wanted : "", names, &kind, err))
        return error_prefix(err, "an order's \"do\"");
    act->tag = kinds[kind].tag;
    return kinds[kind].run(act, err);
}

bool design_draft_obey(design_draft *draft, json_object *orders, design_outcome *out, error *err)
{
    if (!json_object_is_type(orders, json_type_array))
        return error_set(err, "the orders must be an array");
    size_t count = json_object_array_length(orders);
    out->ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t i = 0; i < count; i++) {
        deed act = {.draft = draft, .order = json_object_array_get_idx(orders, i)};
        if (!obey(&act, err))
            return order_text(act.order, "origin") &&
                   error_prefix(err, "%s", order_text(act.order, "origin"));
        g_array_append_val(out->ids, act.id);
        if (i == 0 && count > 1)
            g_snprintf(out->summary, sizeof out->summary, "%s, and %zu more", act.summary, count - 1);
        else if (i == 0)
            g_strlcpy(out->summary, act.summary, sizeof out->summary);
    }
    return true;
}

#include "gen/osm/indexing/amending.h"

#include "core/log.h"
#include "gen/field/outline.h"
#include "gen/osm/cells.h"
#include "gen/osm/id.h"

#define STOREY_M 3.0
#define TALLEST_M 1100

typedef struct {
    const correction *change;
    GArray *rings;
    column_box box;
    double height_m; /* as mapped; 0 if it is not */
} corrected_outline;

struct amending {
    const corrections *set;
    geos_context geos;
    GHashTable *by_key, *used;
    GArray *outlines;
    GStringChunk *texts;
};

static void *key_of(osm_id id)
{
    return GSIZE_TO_POINTER(osm_key(id));
}

static void clear_outline(void *outline)
{
    g_array_unref(((corrected_outline *)outline)->rings);
}

amending *amending_new(const corrections *set, geos_context geos)
{
    amending *work = g_new(amending, 1);
    *work = (amending){set,
                       geos,
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL),
                       g_array_new(FALSE, FALSE, sizeof(corrected_outline)),
                       g_string_chunk_new(256)};
    g_array_set_clear_func(work->outlines, clear_outline);
    for (guint i = 0; i < set->all->len; i++)
        g_hash_table_insert(work->by_key, key_of(((correction *)set->all->pdata[i])->id), set->all->pdata[i]);
    return work;
}

void amending_free(amending *work)
{
    g_hash_table_unref(work->by_key);
    g_hash_table_unref(work->used);
    g_array_unref(work->outlines);
    g_string_chunk_free(work->texts);
    g_free(work);
}

static const correction *correction_of(amending *work, osm_id id)
{
    correction *change = g_hash_table_lookup(work->by_key, key_of(id));
    if (change)
        g_hash_table_add(work->used, change);
    return change;
}

void amending_share(amending *work, osm_id id, osm_id like)
{
    const correction *change = correction_of(work, like);
    if (change && !correction_of(work, id))
        g_hash_table_insert(work->by_key, key_of(id), (void *)change);
}

static double length_of(tag_list tags, const char *metres, const char *levels)
{
    return tag_metres(tags, metres, 0, TALLEST_M, STOREY_M * tag_number(tags, levels, 0, 250, 0));
}

void amending_add_outline(amending *work, osm_id id, tag_list mapped, const GArray *rings)
{
    const correction *change = correction_of(work, id);
    if (!change || rings->len == 0)
        return;
    corrected_outline outline = {change, g_array_ref((GArray *)rings),
                                 box_of_parts((const void *)rings->data, rings->len),
                                 length_of(mapped, "height", "building:levels")};
    g_array_append_val(work->outlines, outline);
}

GArray *tags_together(tag_list first, tag_list second)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(tag));
    for (size_t i = 0; i < first.count; i++) {
        if (*first.items[i].value)
            g_array_append_vals(all, &first.items[i], 1);
    }
    for (size_t i = 0; i < second.count; i++) {
        if (!tag_value(first, second.items[i].key))
            g_array_append_vals(all, &second.items[i], 1);
    }
    return all;
}

GArray *amended_tags(amending *work, osm_id id, tag_list tags)
{
    const correction *change = correction_of(work, id);
    if (!change)
        return NULL;
    /* Measured heights give way to it, too. */
    g_autoptr(GArray) changed = tags_together(tags_in(change->tags), tags);
    bool is_reshaped = length_of(tags_in(change->tags), "height", "building:levels") > 0 ||
                       tag_is_set(tags_in(change->tags), "roof:shape");
    return is_reshaped ? tags_together(TAGS({CORRECTED_FORM_KEY, "yes"}), tags_in(changed))
                       : g_steal_pointer(&changed);
}

static void add_scaled(amending *work, GArray *tags, const char *key, double metres)
{
    g_autofree char *text = g_strdup_printf("%.2f", metres);
    if (metres > 0)
        g_array_append_val(tags, ((tag){key, g_string_chunk_insert_const(work->texts, text)}));
}

/* Parts grow and shrink with their building. Where that has no height to go by, or gets another roof, they
 * go. */
static GArray *follow(amending *work, osm_id id, tag_list tags, const corrected_outline *outline)
{
    static const correction absence = {.is_absent = true};
    tag_list wanted = tags_in(outline->change->tags);
    double height_m = length_of(wanted, "height", "building:levels");
    if (outline->change->is_absent || tag_is_set(wanted, "roof:shape") ||
        (height_m > 0 && outline->height_m == 0)) {
        g_hash_table_insert(work->by_key, key_of(id), (void *)&absence);
        return NULL;
    }
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(tag));
    for (size_t i = 0; i < wanted.count; i++) {
        if (g_str_has_suffix(wanted.items[i].key, "colour") ||
            g_str_has_suffix(wanted.items[i].key, "material"))
            g_array_append_vals(changes, &wanted.items[i], 1);
    }
    double factor = height_m > 0 ? height_m / outline->height_m : 0;
    add_scaled(work, changes, "height", factor * length_of(tags, "height", "building:levels"));
    add_scaled(work, changes, "min_height", factor * length_of(tags, "min_height", "building:min_level"));
    add_scaled(work, changes, "roof:height", factor * length_of(tags, "roof:height", "roof:levels"));
    return tags_together(tags_in(changes), tags);
}

GArray *amended_part(amending *work, osm_id id, tag_list tags, const GEOSGeometry *shape)
{
    map_point inside;
    if (work->outlines->len == 0 || !tag_is_set(tags, "building:part") || tag_is_set(tags, "building") ||
        correction_of(work, id) || !geometry_inner_point(work->geos, shape, &inside))
        return NULL;
    for (guint i = 0; i < work->outlines->len; i++) {
        const corrected_outline *outline = &g_array_index(work->outlines, corrected_outline, i);
        if (box_contains(outline->box, column_of_point(inside)) &&
            outline_contains((const void *)outline->rings->data, outline->rings->len, inside))
            return follow(work, id, tags, outline);
    }
    return NULL;
}

bool amending_removes(amending *work, osm_id id)
{
    const correction *change = correction_of(work, id);
    return change && change->is_absent;
}

void amending_report(const amending *work)
{
    enum { MOST_NAMED = 10 };
    size_t unused = 0;
    for (guint i = 0; i < work->set->all->len; i++) {
        const correction *change = work->set->all->pdata[i];
        g_autofree char *id = osm_id_text(change->id);
        if (!g_hash_table_contains(work->used, change) && unused++ < MOST_NAMED)
            log_warning(CORRECTIONS_FILE ":%d: %s is not in this world's map", change->line, id);
    }
    if (unused > MOST_NAMED)
        log_warning(CORRECTIONS_FILE ": nor are %zu more", unused - MOST_NAMED);
}

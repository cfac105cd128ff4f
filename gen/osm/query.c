/* Finding features and their stamps, by way of the pages and cells that are in the cache. */
#include "core/hash.h"
#include "gen/osm/cells.h"
#include "gen/osm/index_state.h"

#define PUBLIC_THEMES (THEME_OUTLINE - 1U)

typedef struct {
    osm_edition *edition;
    const cell_entry *entry;
    void *(*decode)(const uint8_t *bytes, size_t size, size_t *memory);
} content_request;

enum { GROUP_CELLS = 32 };

typedef struct {
    size_t count;
    cell_entry *groups; /* the box and themes of each GROUP_CELLS together */
    cell_entry cells[];
} page;

static void *decode_page(const uint8_t *bytes, size_t size, size_t *memory)
{
    size_t count = size / sizeof(cell_entry);
    *memory = sizeof(page) + (count + count / GROUP_CELLS + 1) * sizeof(cell_entry);
    page *made = g_malloc(*memory);
    *made = (page){count, made->cells + count};
    memcpy(made->cells, bytes, count * sizeof(cell_entry));
    for (size_t i = 0; i < count; i++) {
        cell_entry *group = &made->groups[i / GROUP_CELLS];
        if (i % GROUP_CELLS == 0)
            *group = made->cells[i];
        group->box = box_union(group->box, made->cells[i].box);
        group->themes |= made->cells[i].themes;
    }
    return made;
}

static void *decode_cell(const uint8_t *bytes, size_t size, size_t *memory)
{
    return cell_decode(bytes, size, memory);
}

static void *load_content(void *context, size_t *memory, error *err)
{
    const content_request *request = context;
    database *db = request->edition->db;
    pthread_mutex_lock(&request->edition->lock);
    sqlite3_stmt *query = database_query(db, "SELECT content FROM contents WHERE key = ?",
                                         SQL_VALUES(SQL_WHOLE(request->entry->key)));
    size_t size = database_row(db, query) ? (size_t)sqlite3_column_bytes(query, 0) : 0;
    g_autofree uint8_t *bytes = size > 0 ? g_memdup2(sqlite3_column_blob(query, 0), size) : NULL;
    sqlite3_reset(query);
    bool ok = database_check(db, err);
    pthread_mutex_unlock(&request->edition->lock);
    if (ok && bytes && hash_bytes(0, bytes, size) == request->entry->stamp)
        return request->decode(bytes, size, memory);
    if (ok)
        error_set(err, "it is damaged");
    error_prefix(err,
                 "cannot read the OpenStreetMap index; delete the world's cache/osm to have it made again");
    return NULL;
}

static cache_entry *content_of(osm_index *index, content_request request, error *err)
{
    return cache_get(index->contents, hash_mix(request.entry->stamp, request.entry->key), load_content,
                     &request, err);
}

typedef struct {
    osm_index *index;
    column_box area;
    unsigned themes;
    uint64_t stamp;
    GArray *features;
    GPtrArray *held;
    osm_edition *edition;
} search;

typedef bool cell_visitor(search *query, const cell_entry *cell, error *err);

static bool is_wanted(const search *query, const cell_entry *entry)
{
    return entry->themes & query->themes && boxes_overlap(entry->box, query->area);
}

static bool visit_page(search *query, const page *listed, cell_visitor *visit, error *err)
{
    for (size_t first = 0; first < listed->count; first += GROUP_CELLS) {
        if (!is_wanted(query, &listed->groups[first / GROUP_CELLS]))
            continue;
        for (size_t i = first; i < MIN(first + GROUP_CELLS, listed->count); i++) {
            if (is_wanted(query, &listed->cells[i]) && !visit(query, &listed->cells[i], err))
                return false;
        }
    }
    return true;
}

static bool visit_cells(search *query, cell_visitor *visit, error *err)
{
    if (query->index->stock)
        stock_demand(query->index->stock, query->area);
    query->edition = query->index->current;
    const GArray *pages = query->edition->pages;
    for (guint i = 0; i < pages->len; i++) {
        const cell_entry *entry = &g_array_index(pages, cell_entry, i);
        if (!is_wanted(query, entry))
            continue;
        g_autoptr(cache_entry) held =
            content_of(query->index, (content_request){query->edition, entry, decode_page}, err);
        if (!held || !visit_page(query, cache_value(held), visit, err))
            return false;
    }
    return true;
}

static bool collect(search *query, const cell_entry *cell, error *err)
{
    cache_entry *held = content_of(query->index, (content_request){query->edition, cell, decode_cell}, err);
    if (!held)
        return false;
    g_ptr_array_add(query->held, held);
    const feature_list *all = cache_value(held);
    const column_box *boxes = cell_boxes(all), area = query->area;
    guint count = query->features->len;
    /* Without a branch, which could not be foreseen. */
    const feature **found = (void *)g_array_set_size(query->features, count + (guint)all->count)->data;
    for (size_t i = 0; i < all->count; i++) {
        found[count] = &all->items[i];
        count += (boxes[i].min.x <= area.max.x) & (boxes[i].max.x >= area.min.x) &
                 (boxes[i].min.z <= area.max.z) & (boxes[i].max.z >= area.min.z);
    }
    g_array_set_size(query->features, count);
    return true;
}

static int compare_features(const void *first, const void *second)
{
    const feature *a = *(const feature *const *)first, *b = *(const feature *const *)second;
    if (a->id.type != b->id.type)
        return a->id.type < b->id.type ? -1 : 1;
    if (a->id.number != b->id.number)
        return a->id.number < b->id.number ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

typedef struct {
    feature_list list; /* first, so that the one is the other */
    GPtrArray *held;
    feature items[];
} findings;

static feature_list *find(osm_index *index, column_box area, unsigned themes, error *err)
{
    g_autoptr(GArray) features = g_array_new(FALSE, FALSE, sizeof(const feature *));
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func((GDestroyNotify)cache_release);
    if (!visit_cells(&(search){index, area, themes, 0, features, held, NULL}, collect, err))
        return NULL;
    g_array_sort(features, compare_features);
    findings *found = g_malloc(sizeof(findings) + features->len * sizeof(feature));
    found->list = (feature_list){found->items, features->len};
    found->held = g_steal_pointer(&held);
    for (guint i = 0; i < features->len; i++) {
        found->items[i] = *g_array_index(features, const feature *, i);
        found->items[i].themes = themes == THEME_OUTLINE ? THEME_WATER : found->items[i].themes;
    }
    return &found->list;
}

feature_list *osm_find(osm_index *index, column_box area, unsigned themes, error *err)
{
    return find(index, area, themes & PUBLIC_THEMES, err);
}

feature_list *osm_find_outlines(osm_index *index, column_box area, error *err)
{
    return find(index, area, THEME_OUTLINE, err);
}

void osm_release(feature_list *found)
{
    if (found)
        g_ptr_array_unref(((findings *)found)->held);
    g_free(found);
}

/* A sum, so that it does not matter in which order, or from which file, the cells come. */
static bool add_stamp(search *query, const cell_entry *cell, error *err G_GNUC_UNUSED)
{
    query->stamp += cell->stamp;
    return true;
}

bool osm_stamp(osm_index *index, column_box area, unsigned themes, uint64_t *out, error *err)
{
    search query = {index, area,
                    .themes = (themes & PUBLIC_THEMES) | (themes & THEME_WATER ? THEME_OUTLINE : 0)};
    bool ok = visit_cells(&query, add_stamp, err);
    *out = query.stamp;
    return ok;
}

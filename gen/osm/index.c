/* Opening the index, and building it when it is not current. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/files.h"
#include "core/log.h"
#include "gen/lidar/lidar.h"
#include "gen/osm/cells.h"
#include "gen/osm/index_state.h"
#include "gen/osm/indexing/build.h"
#include "gen/osm/links.h"
#include "gen/osm/read/extent.h"

static void load_rows(database *db, const char *sql, GArray *rows)
{
    size_t size = g_array_get_element_size(rows);
    g_array_set_size(rows, 0);
    for (sqlite3_stmt *query = database_query(db, sql, NULL); database_row(db, query);) {
        g_array_set_size(rows, rows->len + 1);
        database_struct(db, query, 0, rows->data + (rows->len - 1) * size, size);
    }
}

static bool read_totals(database *db, uint64_t key, osm_totals *out, error *err)
{
    sqlite3_stmt *query =
        database_query(db, "SELECT totals FROM summary WHERE key = ?", SQL_VALUES(SQL_WHOLE(key)));
    bool is_current = database_row(db, query);
    if (is_current)
        database_struct(db, query, 0, out, sizeof *out);
    return database_check(db, err) &&
           (is_current || error_set(err, "an OpenStreetMap file changed while it was read; try again"));
}

static osm_edition *edition_new(const geo *frame)
{
    osm_edition *edition = g_new(osm_edition, 1);
    *edition = (osm_edition){.frame = frame,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .search_lock = PTHREAD_MUTEX_INITIALIZER,
                             .pages = g_array_new(FALSE, FALSE, sizeof(cell_entry)),
                             .files = g_array_new(FALSE, FALSE, sizeof(osm_file_summary)),
                             .covers = g_array_new(FALSE, FALSE, sizeof(osm_cover))};
    return edition;
}

static void edition_free(void *data)
{
    osm_edition *edition = data;
    database_close(edition->db);
    database_close(edition->search_db);
    g_array_unref(edition->pages);
    g_array_unref(edition->files);
    g_array_unref(edition->covers);
    g_free(edition);
}

static bool load(osm_edition *edition, const char *path, uint64_t key, error *err)
{
    edition->db = database_open(path);
    edition->search_db = database_open(path);
    osm_totals totals;
    if (!read_totals(edition->db, key, &totals, err) || !read_totals(edition->search_db, key, &totals, err))
        return false;
    load_rows(edition->db, "SELECT entry FROM pages", edition->pages);
    load_rows(edition->db, "SELECT summary FROM files", edition->files);
    load_rows(edition->db, "SELECT cover FROM covers", edition->covers);
    edition->summary = (osm_summary){totals, (const void *)edition->files->data, edition->files->len,
                                     (const void *)edition->covers->data, edition->covers->len};
    return database_check(edition->db, err);
}

static void make_current(osm_index *index, osm_edition *edition)
{
    g_ptr_array_add(index->editions, edition);
    index->current = edition;
}

void osm_discard_damaged(const osm_index *index, const char *name)
{
    g_autofree char *path = g_build_filename(index->folder, "cache/osm", name, NULL);
    if (database_is_damaged(path) && unlink(path) == 0)
        log_warning("%s is damaged, and is made again", path);
}

bool osm_load(osm_index *index, const osm_recipe *recipe, error *err)
{
    g_autofree char *path = g_build_filename(index->folder, "cache/osm", recipe->name, NULL);
    osm_edition *edition = edition_new(index->frame);
    bool ok = load(edition, path, osm_build_key(recipe->files, index->changes, recipe->world), err);
    if (ok)
        make_current(index, edition);
    else
        edition_free(edition);
    return ok;
}

static bool take_lock(int lock, const atomic_bool *is_called_off)
{
    enum { PAUSE_US = 50000 };
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || (is_called_off && *is_called_off))
            return false;
        g_usleep(PAUSE_US);
    }
    return true;
}

/* Whoever comes second waits for the lock, and then finds the work done. */
bool osm_load_or_build(osm_index *index, const osm_recipe *recipe, error *err)
{
    g_autofree char *own_folder = g_build_filename(index->folder, "cache/osm", NULL);
    g_autofree char *path = g_build_filename(own_folder, recipe->name, NULL);
    osm_discard_damaged(index, recipe->name);
    if (osm_load(index, recipe, err))
        return true;
    if (!folder_create(own_folder, err))
        return false;
    g_autofree char *lock_path = g_build_filename(own_folder, "lock", NULL);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool ok = (lock >= 0 && take_lock(lock, recipe->is_called_off)) ||
              error_set(err, "cannot lock %s: %s", lock_path, g_strerror(errno));
    ok = ok && (osm_load(index, recipe, err) || (osm_build(path, recipe->files, index->changes, recipe->world,
                                                           index->frame, recipe->is_called_off, err) &&
                                                 osm_load(index, recipe, err)));
    close(lock);
    return ok;
}

static bool add_traced(GArray *files, const settings *config, const char *folder, error *err)
{
    static const source_setting layer = {ROLE_VECTOR, "outlines", .tags = "*",
                                         .priority = PRIORITY_OF_TRACED};
    g_autoptr(lidar_products) surveyed = lidar_open(config, folder, err);
    if (surveyed && surveyed->outlines) {
        osm_file file = {g_strdup(surveyed->outlines), layer.priority, WHOLE_EARTH, .layer = &layer};
        g_array_append_val(files, file);
    }
    return surveyed != NULL;
}

osm_index *osm_open(const settings *config, const char *folder, const geo *frame, size_t memory_budget,
                    error *err)
{
    GArray *files = osm_files_find(config, folder, err);
    if (!files)
        return NULL;
    g_autoptr(osm_index) index = g_new(osm_index, 1);
    *index = (osm_index){.config = config,
                         .frame = frame,
                         .folder = g_canonicalize_filename(folder, NULL),
                         .files = files,
                         .editions = g_ptr_array_new_with_free_func(edition_free),
                         .contents = cache_new(memory_budget, g_free)};
    make_current(index, edition_new(frame));
    index->changes = corrections_load(folder, err);
    if (!index->changes || !add_traced(files, config, folder, err))
        return NULL;
    osm_recipe recipe = {"index.sqlite", files, &config->world, NULL};
    return files->len == 0 || osm_load_or_build(index, &recipe, err) ? g_steal_pointer(&index) : NULL;
}

void osm_close(osm_index *index)
{
    if (!index)
        return;
    stock_free(index->stock);
    cache_free(index->contents);
    g_ptr_array_unref(index->editions);
    g_array_unref(index->files);
    corrections_free(index->changes);
    g_free(index->folder);
    g_free(index);
}

bool osm_is_empty(const osm_index *index)
{
    return !index->stock && !index->current->db;
}

const osm_summary *osm_summary_of(const osm_index *index)
{
    return &index->current->summary;
}

GArray *osm_model_links(osm_index *index, error *err)
{
    osm_edition *edition = index->current;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(model_link));
    if (edition->summary.totals.model_links == 0)
        return g_steal_pointer(&links);
    pthread_mutex_lock(&edition->search_lock);
    load_rows(edition->search_db, "SELECT link FROM model_links", links);
    bool ok = database_check(edition->search_db, err);
    pthread_mutex_unlock(&edition->search_lock);
    return ok ? g_steal_pointer(&links) : NULL;
}

bool osm_covers(const osm_index *index, column_pos at)
{
    const osm_summary *summary = osm_summary_of(index);
    for (size_t i = 0; i < summary->cover_count; i++) {
        if (!summary->covers[i].is_layer && box_contains(summary->covers[i].box, at))
            return true;
    }
    return false;
}

column_box osm_extent(const osm_index *index, column_box limit)
{
    const osm_summary *summary = osm_summary_of(index);
    column_box all = {{0, 0}, {-1, -1}};
    for (size_t i = 0; i < summary->cover_count; i++) {
        column_box near = box_intersection(summary->covers[i].box, limit);
        if (!box_is_empty(near))
            all = box_is_empty(all) ? near : box_union(all, near);
    }
    return all;
}

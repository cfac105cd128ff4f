#include "server/world/export.h"

#include <errno.h>
#include <stdio.h>
#include <zip.h>

#include "core/files.h"
#include "core/text.h"
#include "server/world/credits.h"
#include "server/world/height_fit.h"
#include "server/world/region_build.h"

typedef struct {
    world *place;
    job_link *link;
    uint64_t total;
    height_census census;
    error *err;
} measuring;

static bool measure_chunk(chunk_pos pos, void *context)
{
    measuring *pass = context;
    g_autoptr(chunk) blocks = world_chunk_unlit(pass->place, pos, pass->err);
    if (!blocks)
        return false;
    height_census_add(&pass->census, blocks);
    /* No count is shown: the bar is for the chunks that are written. */
    return job_progress(pass->link, 0, pass->total) || error_set(pass->err, "stopped");
}

static bool measure(world *place, const chunk_area *area, job_link *link, height_fit *out, error *err)
{
    g_autofree measuring *pass = g_new0(measuring, 1);
    pass->place = place;
    pass->link = link;
    pass->total = area_chunk_count(area);
    pass->err = err;
    if (!area_visit(area, measure_chunk, pass))
        return false;
    *out = height_fit_of(&pass->census, place->height);
    return true;
}

typedef struct {
    chunk_pos wanted, nearest;
    int64_t distance;
} chunk_search;

static bool consider_chunk(chunk_pos pos, void *context)
{
    chunk_search *search = context;
    int64_t x = pos.x - search->wanted.x, z = pos.z - search->wanted.z;
    if (x * x + z * z < search->distance)
        *search = (chunk_search){search->wanted, pos, x * x + z * z};
    return search->distance > 0;
}

/* Lower is better: dry, then not in a tree or on a roof. */
static int standing_cost(const chunk *blocks, int x, int z)
{
    int top = chunk_top(blocks, x, z);
    block_state state = chunk_get(blocks, x, top, z);
    return top + (block_is(state, BLOCK_HAS_FLUID) || block_is(state, BLOCK_IS_AIR) ? 2 * MOST_LAYERS : 0);
}

/* Keeps the world's spawn if the area holds it, and else moves it to the middle of the area. */
static bool place_spawn(const build_order *order, const chunk_area *area, block_pos *spawn, error *err)
{
    chunk_pos pos = chunk_of_column(column_of_block(*spawn));
    region_mask mask = area_mask(area, region_of_chunk(pos));
    bool stays = region_mask_has(&mask, pos);
    if (!stays) {
        column_box bounds = area_bounds(area);
        column_pos middle = {bounds.min.x + box_width(bounds) / 2, bounds.min.z + box_depth(bounds) / 2};
        chunk_search search = {chunk_of_column(middle), .distance = INT64_MAX};
        area_visit(area, consider_chunk, &search);
        pos = search.nearest;
    }
    g_autoptr(chunk) blocks = world_chunk_unlit(order->place, pos, err);
    if (!blocks)
        return false;
    if (order->reshape)
        blocks = order->reshape(blocks, order->shape);
    int x = spawn->x & 15, z = spawn->z & 15;
    for (int column = 0; !stays && column < CHUNK_COLUMNS; column++) {
        if (standing_cost(blocks, column & 15, column >> 4) < standing_cost(blocks, x, z)) {
            x = column & 15;
            z = column >> 4;
        }
    }
    *spawn = (block_pos){pos.x * CHUNK_SIZE + x, chunk_top(blocks, x, z) + 1, pos.z * CHUNK_SIZE + z};
    return true;
}

/* Takes over `area`. */
static bool write_save(world *place, chunk_area *area, const char *folder, bool fits_height, job_link *link,
                       export_report *out, error *err)
{
    height_fit fit = {.exact_layers = FITTED_LAYERS};
    build_order order = {place, PRIORITY_PREWARM, .reshape = fits_height ? height_fit_apply : NULL,
                         .shape = &fit};
    level_info level;
    if ((fits_height && !measure(place, area, link, &fit, err)) ||
        !world_describe_level(place, &level, err) || !place_spawn(&order, area, &level.spawn, err)) {
        area_free(area);
        return false;
    }
    level.border = area_bounds(area);
    level.height = fits_height ? vanilla_height : level.height;
    order.destination = saved_new(folder);
    prewarm_progress written;
    bool ok = prewarm_follow(prewarm_start_order(order, area), link, &written, err) &&
              level_write(folder, &level, err) && credits_write(place->gen, folder, err);
    saved_free(order.destination);
    *out = (export_report){written.chunks, written.regions, level.spawn, fit.shift,
                           fit.exact_layers < FITTED_LAYERS};
    return ok;
}

static bool add_to_zip(zip_t *archive, const char *path, const char *name)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing) {
        zip_source_t *source = zip_source_file(archive, path, 0, 0);
        zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_GUESS) : -1;
        if (index < 0)
            zip_source_free(source);
        /* The chunks are compressed already: the quickest level is enough for the padding between them. */
        return index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1) == 0;
    }
    bool ok = zip_dir_add(archive, name, ZIP_FL_ENC_GUESS) >= 0;
    for (const char *entry; ok && (entry = g_dir_read_name(listing));) {
        g_autofree char *inner_path = g_build_filename(path, entry, NULL),
                        *inner_name = g_build_filename(name, entry, NULL);
        ok = add_to_zip(archive, inner_path, inner_name);
    }
    return ok;
}

/* The archive holds one folder, named like itself. */
static bool write_zip(const char *folder, const char *path, error *err)
{
    g_autofree char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(".zip")] = '\0';
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_EXCL, NULL);
    if (!archive)
        return error_set(err, "cannot create %s", path);
    if (add_to_zip(archive, folder, *name ? name : "world") && zip_close(archive) == 0)
        return true;
    error_set(err, "cannot write %s: %s", path, zip_strerror(archive));
    zip_discard(archive);
    return false;
}

/* Returns a new folder beside the path, in which the save grows until it is complete. */
static char *stage(const char *path, bool is_zip, error *err)
{
    g_autoptr(GDir) present = is_zip ? NULL : g_dir_open(path, 0, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && (!present || g_dir_read_name(present))) {
        error_set(err, "%s exists already; remove it, or choose another name", path);
        return NULL;
    }
    g_autofree char *parent = g_path_get_dirname(path), *staging = g_strconcat(path, ".partial-XXXXXX", NULL);
    if (!folder_create(parent, err) || !(g_mkdtemp_full(staging, 0777) ||
                                         error_set(err, "cannot write in %s: %s", parent, g_strerror(errno))))
        return NULL;
    return g_steal_pointer(&staging);
}

bool world_export(world *place, chunk_area *area, export_options options, job_link *link, export_report *out,
                  error *err)
{
    g_autofree char *path = g_canonicalize_filename(options.path, NULL);
    bool is_zip = text_matches("\\.zip$", path);
    g_autofree char *staging = stage(path, is_zip, err);
    if (!staging) {
        area_free(area);
        return false;
    }
    bool ok = write_save(place, area, staging, options.vanilla_height, link, out, err);
    if (ok && is_zip)
        ok = write_zip(staging, path, err);
    else if (ok)
        ok = rename(staging, path) == 0 || error_set(err, "cannot create %s: %s", path, g_strerror(errno));
    folder_remove(staging);
    return ok;
}

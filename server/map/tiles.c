#include "server/map/tiles.h"

#include <stdatomic.h>

#include "core/cache.h"
#include "core/hash.h"
#include "core/provisional.h"
#include "gen/design/design.h"
#include "server/map/layers.h"
#include "server/map/mercator.h"
#include "server/map/shade.h"
#include "server/map/tile_files.h"
#include "server/world/activity.h"

enum {
    MEMORY_PERCENT = 8, /* of the setting memory_mb */
    LOOK_REVISION = 3,  /* to be raised when the same world gives other tiles */
    ENTRY_BYTES = 128,
};

struct tile_store {
    world *place;
    region_board *regions;
    column_box border;
    int max_level;
    cache *packed; /* of GBytes, by stamp */
    cache *notes;  /* of what holds for the whole world */
    tile_files *files;
    atomic_uint edition; /* of the overview, as last noted */
    atomic_uint_fast64_t made;
};

enum { NOTE_STAMP, NOTE_FACTS };

tile_store *tiles_new(world *place, region_board *regions)
{
    const settings *config = world_config(place);
    g_autofree char *folder = g_build_filename(world_folder(place), "cache", "map", NULL);
    tile_store *tiles = g_new0(tile_store, 1);
    tiles->place = place;
    tiles->regions = regions;
    tiles->border = generator_border(world_generator(place));
    tiles->max_level = BLOCK_LEVEL + 1;
    while (MAX(box_width(tiles->border), box_depth(tiles->border)) > SURFACE_SIDE << tiles->max_level)
        tiles->max_level++;
    tiles->packed = cache_new(((size_t)config->server.memory_mb << 20) / 100 * MEMORY_PERCENT,
                              (GDestroyNotify)g_bytes_unref);
    tiles->notes = cache_new(SIZE_MAX, g_free);
    tiles->files = tile_files_new(folder, (uint64_t)config->map.cache_mb << 20);
    return tiles;
}

void tiles_free(tile_store *tiles)
{
    tile_files_free(tiles->files);
    cache_free(tiles->packed);
    cache_free(tiles->notes);
    g_free(tiles);
}

void tiles_world_changed(tile_store *tiles)
{
    /* The far view's stamp reads all that is mapped, and a player's edit does not change it. */
    unsigned edition = overview_edition(world_generator(tiles->place));
    if (atomic_exchange(&tiles->edition, edition) != edition)
        cache_forget(tiles->notes, NOTE_STAMP);
}

world *tiles_world(const tile_store *tiles)
{
    return tiles->place;
}

region_board *tiles_regions(const tile_store *tiles)
{
    return tiles->regions;
}

int tiles_max_level(const tile_store *tiles)
{
    return tiles->max_level;
}

static void *find_facts(void *gen, size_t *size G_GNUC_UNUSED, error *err)
{
    overview_facts facts;
    return overview_survey(gen, &facts, err) ? g_memdup2(&facts, sizeof facts) : NULL;
}

static void *find_overview_stamp(void *gen, size_t *size G_GNUC_UNUSED, error *err)
{
    uint64_t stamp;
    return overview_stamp(gen, &stamp, err) ? g_memdup2(&stamp, sizeof stamp) : NULL;
}

static bool read_note(tile_store *tiles, uint64_t key, cache_maker *find, void *out, size_t size, error *err)
{
    g_autoptr(cache_entry) held = cache_get(tiles->notes, key, find, world_generator(tiles->place), err);
    if (held)
        memcpy(out, cache_value(held), size);
    return held != NULL;
}

bool tiles_facts(tile_store *tiles, overview_facts *out, error *err)
{
    return read_note(tiles, NOTE_FACTS, find_facts, out, sizeof *out, err);
}

bool tiles_exists(const tile_store *tiles, tile_id id)
{
    column_pos at = {id.x, id.z};
    if (id.form == FORM_FACES)
        at = (column_pos){floor_div(id.x, SURFACE_SIDE / FACES_SIDE),
                          floor_div(id.z, SURFACE_SIDE / FACES_SIDE)};
    return id.level >= 0 && id.level <= tiles->max_level &&
           box_contains(tiles_over(tiles->border, id.level).range, at);
}

static layer_source source_of(tile_id id)
{
    return id.layer ? id.layer->source : FROM_SURFACES;
}

/* The tiles that one is made from, which may be none. */
static tile_range parts_of(const tile_store *tiles, tile_id id)
{
    if (id.form == FORM_MERCATOR)
        return mercator_parts(tiles, id);
    column_box area = grid_area(tile_cells(id));
    if (id.form == FORM_PICTURE && source_of(id) == FROM_SURFACES)
        return tiles_over(box_intersection(shade_area(id), tiles->border), id.level);
    if (id.form == FORM_SURFACE && id.level > 0 && id.level <= BLOCK_LEVEL)
        return tiles_over(box_intersection(area, tiles->border), id.level - 1);
    return (tile_range){.range = {{0, 0}, {-1, -1}}};
}

/* Designs are not in the note, which is renewed only once the loop has heard of a change. */
static bool stamp_far_view(tile_store *tiles, column_box area, int step, uint64_t *out, error *err)
{
    if (!read_note(tiles, NOTE_STAMP, find_overview_stamp, out, sizeof *out, err))
        return false;
    *out +=
        overlay_stamp(generator_overlay(world_generator(tiles->place)), box_grown(area, TILE_APRON * step));
    return true;
}

bool tiles_stamp(tile_store *tiles, tile_id id, uint64_t *out, error *err)
{
    tile_id first = id, last = id;
    if (id.form == FORM_MERCATOR) {
        tile_range parts = mercator_parts(tiles, id);
        first = (tile_id){FORM_PICTURE, id.layer, parts.level, parts.range.min.x, parts.range.min.z};
        last = (tile_id){FORM_PICTURE, id.layer, parts.level, parts.range.max.x, parts.range.max.z};
    }
    column_box area = {(id.layer ? shade_area(first) : grid_area(tile_cells(first))).min,
                       grid_area(tile_cells(last)).max};
    area = box_intersection(area, tiles->border);
    uint64_t shown = 0;
    if (source_of(id) == FROM_REGIONS)
        shown = regions_stamp(tiles->regions, area);
    else if (source_of(id) != FROM_SURFACES || first.level > BLOCK_LEVEL
                 ? !stamp_far_view(tiles, area, tile_cells(first).step, &shown, err)
                 : !box_is_empty(area) && !world_blocks_stamp(tiles->place, area, &shown, err))
        return false;
    const uint64_t parts[] = {shown,
                              id.form,
                              (uint64_t)id.level,
                              xz_key(id.x, id.z),
                              hash_bytes(0, &area, sizeof area),
                              GENERATOR_REVISION,
                              LOOK_REVISION};
    *out = hash_bytes(hash_text(hash_text(0, TERRABLOCK_VERSION), id.layer ? id.layer->id : NULL), parts,
                      sizeof parts);
    return true;
}

static bool add_chunks(tile_store *tiles, tile_id id, surface_tile *out, error *err)
{
    column_box area = box_intersection(grid_area(tile_cells(id)), tiles->border);
    chunk_pos first = chunk_of_column(area.min), last = chunk_of_column(area.max);
    for (chunk_pos pos = first; pos.z <= last.z; pos.z++) {
        for (pos.x = first.x; pos.x <= last.x; pos.x++) {
            g_autoptr(chunk) blocks = world_chunk_unlit(tiles->place, pos, err);
            if (!blocks || !surface_add_chunk(out, world_generator(tiles->place), blocks, err))
                return false;
        }
    }
    return true;
}

static bool add_quarters(tile_store *tiles, tile_id id, surface_tile *out, error *err)
{
    column_box range = parts_of(tiles, id).range;
    for (int32_t z = range.min.z; z <= range.max.z; z++) {
        for (int32_t x = range.min.x; x <= range.max.x; x++) {
            g_autofree surface_tile *finer =
                tiles_surface(tiles, (tile_id){FORM_SURFACE, NULL, id.level - 1, x, z}, err);
            if (!finer)
                return false;
            surface_add_quarter(out, x & 1, z & 1, finer);
        }
    }
    return true;
}

typedef struct {
    tile_store *tiles;
    tile_id id;
    uint64_t stamp;
} tile_order;

static GBytes *make_surface(const tile_order *order, error *err)
{
    tile_store *tiles = order->tiles;
    tile_id id = order->id;
    GBytes *packed = tile_files_read(tiles->files, id, order->stamp);
    if (packed)
        return packed;
    g_autofree surface_tile *made = g_new0(surface_tile, 1);
    if (!(id.level > BLOCK_LEVEL ? overview_surface(world_generator(tiles->place), tile_cells(id), made, err)
          : id.level > 0         ? add_quarters(tiles, id, made, err)
                                 : add_chunks(tiles, id, made, err)))
        return NULL;
    packed = gzip_pack(made, sizeof *made);
    if (!provisional_so_far())
        tile_files_write(tiles->files, id, order->stamp, packed);
    tiles->made++;
    return packed;
}

static GBytes *make_picture(const tile_order *order, error *err)
{
    g_autofree rgba *pixels = g_new0(rgba, PICTURE_PIXELS);
    layer_painter *paint = order->id.form == FORM_MERCATOR ? mercator_paint : order->id.layer->paint;
    if (!paint(order->tiles, order->id, pixels, err))
        return NULL;
    grid cells = order->id.form == FORM_PICTURE ? tile_cells(order->id) : (grid){0};
    for (size_t i = 0; i < field_count(cells.size); i++)
        pixels[i] = box_contains(order->tiles->border, grid_column(cells, i)) ? pixels[i] : (rgba){0};
    order->tiles->made++;
    return picture_pack(pixels);
}

static void *make_tile(void *context, size_t *size, error *err)
{
    const tile_order *order = context;
    GBytes *packed = order->id.layer ? make_picture(order, err)
                     : order->id.form == FORM_SURFACE
                         ? make_surface(order, err)
                         : faces_make(order->tiles->place, grid_area(tile_cells(order->id)), err);
    *size = packed ? g_bytes_get_size(packed) + ENTRY_BYTES : 0;
    return packed;
}

static GBytes *take_bytes(cache_entry *held)
{
    GBytes *bytes = held ? g_bytes_ref((GBytes *)cache_value(held)) : NULL;
    cache_release(held);
    return bytes;
}

GBytes *tiles_peek(tile_store *tiles, uint64_t stamp)
{
    return take_bytes(cache_peek(tiles->packed, stamp));
}

GBytes *tiles_get(tile_store *tiles, tile_id id, error *err)
{
    g_auto(design_pin) pin = overlay_pin(generator_overlay(world_generator(tiles->place)), NULL);
    tile_order order = {tiles, .id = id};
    return tiles_stamp(tiles, id, &order.stamp, err)
               ? take_bytes(cache_get(tiles->packed, order.stamp, make_tile, &order, err))
               : NULL;
}

surface_tile *tiles_surface(tile_store *tiles, tile_id id, error *err)
{
    g_autoptr(GBytes) packed = tiles_get(tiles, id, err);
    if (!packed)
        return NULL;
    surface_tile *surface = g_new(surface_tile, 1);
    if (!gzip_unpack(packed, surface, sizeof *surface))
        g_error("a surface in memory is damaged");
    return surface;
}

static bool is_planned(const GArray *steps, tile_id id)
{
    for (guint i = 0; i < steps->len; i++) {
        tile_id step = g_array_index(steps, tile_id, i);
        if (step.form == id.form && step.level == id.level && step.x == id.x && step.z == id.z)
            return true;
    }
    return false;
}

static bool plan_parts(tile_store *tiles, tile_id whole, GArray *steps, error *err)
{
    tile_range parts = parts_of(tiles, whole);
    tile_id id = whole.form == FORM_MERCATOR ? (tile_id){FORM_PICTURE, whole.layer, .level = parts.level}
                                             : (tile_id){FORM_SURFACE, .level = parts.level};
    /* Its own square first, so that workers on neighbouring tiles do not wait for one another. */
    for (id.z = parts.range.max.z; id.z >= parts.range.min.z; id.z--) {
        for (id.x = parts.range.max.x; id.x >= parts.range.min.x; id.x--) {
            uint64_t stamp;
            if (is_planned(steps, id))
                continue;
            if (!tiles_stamp(tiles, id, &stamp, err))
                return false;
            g_autoptr(GBytes) ready = tiles_peek(tiles, stamp);
            bool is_on_disk = !ready && id.form == FORM_SURFACE && tile_files_has(tiles->files, id, stamp);
            if (!ready && !is_on_disk && !tiles_plan(tiles, id, steps, err))
                return false;
        }
    }
    return true;
}

bool tiles_plan(tile_store *tiles, tile_id id, GArray *steps, error *err)
{
    uint64_t stamp = 0;
    if (id.form == FORM_SURFACE && !tiles_stamp(tiles, id, &stamp, err))
        return false;
    bool is_on_disk = id.form == FORM_SURFACE && tile_files_has(tiles->files, id, stamp);
    if (!is_on_disk && !plan_parts(tiles, id, steps, err))
        return false;
    g_array_append_val(steps, id);
    return true;
}

uint64_t tiles_made(const tile_store *tiles)
{
    return tiles->made;
}

size_t tiles_bytes(tile_store *tiles)
{
    return cache_bytes(tiles->packed);
}

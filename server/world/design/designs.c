#include "server/world/design/book.h"
#include "server/world/edits.h"
#include "server/world/parts.h"

/* Gives a new state its earthworks. */
static bool settle(design_book *book, design_state *state, bool is_strict, error *err)
{
    g_autoptr(GArray) shapes = design_shapes(book, state, NULL, is_strict, err);
    state->works = shapes ? fitter_settle(book->fitter, shapes, is_strict, err) : NULL;
    state->missing = fitter_lack(book->fitter);
    return state->works != NULL;
}

static bool load(design_book *book, error *err)
{
    store *db = book->place->db;
    bool exists;
    if ((book->place->access == WORLD_WRITE && !store_designs_create(db, err)) ||
        !store_designs_exist(db, &exists, err) || (exists && !store_designs_last_id(db, &book->last_id, err)))
        return false;
    GArray *parts = exists ? store_designs_load(db, 0, err) : g_array_new(FALSE, FALSE, sizeof(design_part));
    if (!parts)
        return false;
    book->state = design_state_new(parts);
    return settle(book, book->state, false, err) || error_prefix(err, "fitting the designs to the ground");
}

design_book *design_book_open(world *place, error *err)
{
    design_book *book = g_new(design_book, 1);
    *book = (design_book){place,
                          PTHREAD_MUTEX_INITIALIZER,
                          NULL,
                          PTHREAD_MUTEX_INITIALIZER,
                          fitter_new(place->gen, place->folder),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)heightmap_release),
                          0};
    if (!load(book, err)) {
        design_book_free(book);
        return NULL;
    }
    overlay_replace(generator_overlay(place->gen), book->state->works);
    fitter_save(book->fitter);
    return book;
}

void design_book_free(design_book *book)
{
    if (!book)
        return;
    g_clear_pointer(&book->state, design_state_release);
    fitter_free(book->fitter);
    g_hash_table_unref(book->reliefs);
    g_free(book);
}

heightmap *design_book_relief(design_book *book, int64_t id, error *err)
{
    heightmap *relief = g_hash_table_lookup(book->reliefs, GSIZE_TO_POINTER(id));
    if (!relief && (relief = store_heightmap_load(book->place->db, id, err)))
        g_hash_table_insert(book->reliefs, GSIZE_TO_POINTER(id), relief);
    return relief;
}

static gboolean is_idle_relief(void *id, void *relief G_GNUC_UNUSED, void *state)
{
    for (guint i = 0; i < ((design_state *)state)->parts->len; i++) {
        const design_part *part = design_part_at(state, i);
        if (part->kind == PART_STAMP && part->heightmap == (int64_t)GPOINTER_TO_SIZE(id) &&
            design_is_on(state, part->design))
            return false;
    }
    return true;
}

/* A heightmap takes up to 16 MB, so only those that shape the ground stay in memory. */
static void end_turn(design_book *book)
{
    g_hash_table_foreach_remove(book->reliefs, is_idle_relief, book->state);
    pthread_mutex_unlock(&book->turn);
}

void design_outcome_clear(design_outcome *outcome)
{
    g_clear_pointer(&outcome->state, design_state_release);
    g_clear_pointer(&outcome->ids, g_array_unref);
}

design_state *world_designs(world *place)
{
    pthread_mutex_lock(&place->designs->state_lock);
    design_state *state = design_state_hold(place->designs->state);
    pthread_mutex_unlock(&place->designs->state_lock);
    return state;
}

/* Settles a new state, if the author may make it. */
static bool examine(design_book *book, design_author who, design_state *state, error *err)
{
    if (!settle(book, state, true, err))
        return false;
    g_autoptr(GArray) patches =
        who.heeds_protection ? earthworks_difference(book->state->works, state->works) : NULL;
    protection area;
    for (guint i = 0; patches && i < patches->len; i++) {
        if (world_is_protected(book->place, g_array_index(patches, earth_patch, i).changed, &area))
            return error_set(err, "that would move ground in the protected area %s", area.name);
    }
    return true;
}

static void publish(design_book *book, design_state *state)
{
    world *place = book->place;
    g_autoptr(GArray) areas = generator_set_earthworks(place->gen, state->works);
    g_autoptr(design_state) old = book->state;
    state->edition = old->edition + 1;
    pthread_mutex_lock(&book->state_lock);
    book->state = design_state_hold(state);
    pthread_mutex_unlock(&book->state_lock);
    for (guint i = 0; i < areas->len; i++) {
        saver_forget(place->background, box_grown(g_array_index(areas, column_box, i), CHUNK_SIZE));
        announce_area(place, g_array_index(areas, column_box, i));
    }
    fitter_save(book->fitter);
}

static bool change(design_book *book, design_author who, json_object *orders, bool is_preview,
                   design_outcome *out, error *err)
{
    g_auto(design_draft) draft = design_draft_new(book);
    if (!design_draft_obey(&draft, orders, out, err))
        return false;
    if (who.summary)
        g_strlcpy(out->summary, who.summary, sizeof out->summary);
    if (g_hash_table_size(draft.parts) == 0) {
        out->state = design_state_hold(book->state);
        return true;
    }
    out->state = design_draft_state(&draft);
    if (!examine(book, who, out->state, err))
        return false;
    if (!is_preview && !(world_freeze(book->place, err) &&
                         store_designs_add(book->place->db, who.name, out->summary, draft.parts, err)))
        return false;
    book->last_id = draft.last_id;
    if (!is_preview)
        publish(book, out->state);
    return true;
}

static bool change_in_turn(world *place, design_author who, json_object *orders, bool is_preview,
                           design_outcome *out, error *err)
{
    pthread_mutex_lock(&place->designs->turn);
    gint64 start = g_get_monotonic_time();
    bool ok = change(place->designs, who, orders, is_preview, out, err);
    world_note_work(place, WORK_DESIGN, start);
    end_turn(place->designs);
    return ok;
}

bool world_design(world *place, design_author who, json_object *orders, design_outcome *out, error *err)
{
    return change_in_turn(place, who, orders, false, out, err);
}

bool world_design_preview(world *place, design_author who, json_object *orders, design_outcome *out,
                          error *err)
{
    return change_in_turn(place, who, orders, true, out, err);
}

static bool undo(design_book *book, design_author who, bool redo, design_outcome *out, error *err)
{
    store *db = book->place->db;
    design_step step;
    if (!store_designs_next_step(db, who.name, redo, &step, err))
        return false;
    if (step.id == 0)
        return error_set(err, "there is nothing to %s", redo ? "redo" : "undo");
    GArray *parts = store_designs_load(db, step.id, err);
    if (!parts)
        return false;
    out->state = design_state_new(parts);
    g_strlcpy(out->summary, step.summary, sizeof out->summary);
    if (!examine(book, who, out->state, err) || !store_designs_flip(db, step.id, err))
        return false;
    publish(book, out->state);
    return true;
}

bool world_design_undo(world *place, design_author who, bool redo, design_outcome *out, error *err)
{
    pthread_mutex_lock(&place->designs->turn);
    bool ok = undo(place->designs, who, redo, out, err);
    end_turn(place->designs);
    return ok;
}

static bool refit(design_book *book, error *err)
{
    if (!lack_is_stale(book->state->missing))
        return true;
    g_autoptr(design_state) state = design_state_new(g_array_copy(book->state->parts));
    if (!settle(book, state, false, err))
        return false;
    publish(book, state);
    return true;
}

bool world_design_refit(world *place, error *err)
{
    pthread_mutex_lock(&place->designs->turn);
    bool ok = refit(place->designs, err);
    end_turn(place->designs);
    return ok;
}

/* With a fitter of its own, or a shape that was cut off at the limits could later be switched on like that.
 */
static earthworks *settle_alone(design_book *book, const design_state *state, const char *design, error *err)
{
    g_autoptr(GArray) shapes = design_shapes(book, state, design, false, err);
    shape_fitter *fitter = fitter_new(book->place->gen, book->place->folder);
    earthworks *works = shapes ? fitter_settle(fitter, shapes, false, err) : NULL;
    fitter_free(fitter);
    return works;
}

bool world_design_volumes(world *place, const char *design, earth_volumes *out, error *err)
{
    g_autoptr(design_state) state = world_designs(place);
    if (!design)
        return generator_volumes(place->gen, NULL, state->works, out, err);
    if (!design_part_find(state, switch_id(design)))
        return error_set(err, "there is no design \"%s\"", design);
    pthread_mutex_lock(&place->designs->turn);
    g_autoptr(earthworks) works = settle_alone(place->designs, state, design, err);
    end_turn(place->designs);
    return works && generator_volumes(place->gen, NULL, works, out, err);
}

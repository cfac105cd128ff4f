#include "gen/models/import/pipeline.h"

#include "core/threads.h"
#include "gen/models/import/seating.h"
#include "gen/models/model_limits.h"

enum {
    WINDOW_MODELS = 256,
    WINDOW_BYTES = 48 << 20,
    WRITE_MODELS = 500,
    WRITE_BYTES = 8 << 20,
    WRITE_US = G_USEC_PER_SEC / 2,
};

typedef struct {
    source_model source; /* owns all that it points to */
    size_t number, weight;
    built_model built;
    double cost;
    char *failure;
    bool is_done;
} slot;

typedef struct pipeline pipeline;

typedef struct {
    pipeline *line;
    pthread_t thread;
    GPtrArray *warnings;
    texture_store *textures;
} voxelizer;

struct pipeline {
    const batch_site *site;
    model_writer writer;
    model_sink sink;
    file_notes *notes;
    const char *file_name;
    voxelizer *own; /* the calling thread's */

    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    slot slots[WINDOW_MODELS];
    size_t queued, started, collected; /* counts of models, each no more than the one before */
    bool is_ending;

    size_t numbered, built, weight;
    double cost_left;
    GArray *ready; /* of built_model, to be written soon */
    size_t ready_bytes;
    int64_t written_us;
    GArray *held; /* of built_model, whose seats depend on each other */
    char *first_outsider;
};

file_notes file_notes_new(void)
{
    return (file_notes){.warnings = g_ptr_array_new_with_free_func(g_free),
                        .skips = g_ptr_array_new_with_free_func(g_free),
                        .left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void file_notes_clear(file_notes *notes)
{
    g_ptr_array_unref(notes->warnings);
    g_ptr_array_unref(notes->skips);
    g_hash_table_unref(notes->left_out);
    g_free(notes->why_empty);
}

static void release_source(source_model *source)
{
    g_free((char *)source->name);
    mesh_free(source->shape);
    polygons_free(source->polygons);
    object_facts_clear(&source->facts);
    *source = (source_model){0};
}

static char *reason_for_skipping(const source_model *source, error *err)
{
    const char *name = source->facts.id ? source->facts.id : source->name;
    if (name)
        error_prefix(err, "%s", name);
    return g_strdup(err->message);
}

/* Is called with the lock held, and lets go of it meanwhile. */
static void build_next(voxelizer *self)
{
    pipeline *line = self->line;
    slot *task = &line->slots[line->started++ % WINDOW_MODELS];
    pthread_mutex_unlock(&line->lock);
    error err;
    if (task->source.place.mode == ALTITUDE_SURVEYED)
        texture_store_forgive(self->textures);
    if (!batch_model(line->site, &task->source, self->textures, &task->built, &task->cost, &err))
        task->failure = reason_for_skipping(&task->source, &err);
    release_source(&task->source);
    pthread_mutex_lock(&line->lock);
    task->is_done = true;
    pthread_cond_signal(&line->has_result);
}

static void *voxelize_until_end(void *context)
{
    voxelizer *self = context;
    pipeline *line = self->line;
    pthread_mutex_lock(&line->lock);
    while (!line->is_ending) {
        if (line->started < line->queued)
            build_next(self);
        else
            pthread_cond_wait(&line->has_work, &line->lock);
    }
    pthread_mutex_unlock(&line->lock);
    return NULL;
}

static bool carry_on(void *context, error *err)
{
    pipeline *line = context;
    size_t done = line->numbered - (line->queued - line->collected);
    double share = line->sink.share * (double)done / (double)MAX(line->numbered, 1);
    if (line->writer.progress(line->writer.context, done, share))
        return true;
    line->notes->was_stopped = true;
    return error_set(err, "the import was stopped; the same command goes on from here");
}

static bool write_out(pipeline *line, GArray *models, error *err)
{
    bool ok = models->len == 0 ||
              line->writer.write(line->writer.context, (built_model *)models->data, models->len, err);
    g_array_set_size(models, 0);
    line->ready_bytes = 0;
    line->written_us = g_get_monotonic_time();
    return ok;
}

static void note_skip(pipeline *line, char *reason)
{
    line->notes->skipped++;
    if (line->notes->skips->len < LIMIT_NOTES)
        g_ptr_array_add(line->notes->skips, reason);
    else
        g_free(reason);
}

static bool pass_on(pipeline *line, slot *task, error *err)
{
    built_model *model = &task->built;
    line->weight -= task->weight;
    line->cost_left -= task->cost;
    if (task->failure) {
        note_skip(line, task->failure);
    } else {
        line->built++;
        model->number = task->number;
        model->name = model->name ? model->name : g_utf8_make_valid(line->file_name, -1);
        g_array_append_vals(model->place.mode == ALTITUDE_SURVEYED ? line->ready : line->held, model, 1);
        line->ready_bytes += task->weight;
    }
    *task = (slot){0};
    if (line->cost_left < 0 && line->collected < line->queued)
        return error_set(err, "its models cover more than %d square blocks; split the file",
                         LIMIT_FILE_SURFACE);
    bool is_due = line->ready->len >= WRITE_MODELS || line->ready_bytes >= WRITE_BYTES ||
                  g_get_monotonic_time() - line->written_us >= WRITE_US;
    return (!is_due || write_out(line, line->ready, err)) && carry_on(line, err);
}

/* Passes on what is finished, and goes on until no more than `most` models are under way. */
static bool collect(pipeline *line, size_t most, error *err)
{
    bool ok = true;
    pthread_mutex_lock(&line->lock);
    while (ok && line->collected < line->queued) {
        slot *oldest = &line->slots[line->collected % WINDOW_MODELS];
        if (oldest->is_done) {
            line->collected++;
            pthread_mutex_unlock(&line->lock);
            ok = pass_on(line, oldest, err);
            pthread_mutex_lock(&line->lock);
        } else if (line->queued - line->collected <= most && line->weight <= WINDOW_BYTES) {
            break;
        } else if (line->started < line->queued) {
            build_next(line->own);
        } else {
            pthread_cond_wait(&line->has_result, &line->lock);
        }
    }
    pthread_mutex_unlock(&line->lock);
    return ok;
}

/* Roughly its bytes. An image that models share is counted for each. */
static size_t weight_of(const source_model *source)
{
    size_t weight = source->shape->triangles->len * sizeof(triangle);
    for (guint i = 0; i < source->shape->materials->len; i++) {
        GBytes *image = g_array_index(source->shape->materials, material, i).image;
        weight += image ? g_bytes_get_size(image) : 0;
    }
    return weight + (source->polygons ? source->polygons->corners->len * sizeof(vertex) : 0);
}

/* Leaves the reader an empty mesh and no polygons. */
static source_model take_over(const source_model *source)
{
    source_model taken = {g_strdup(source->name), mesh_new(), source->polygons ? polygons_new() : NULL,
                          source->place, object_facts_copy(&source->facts)};
    mesh empty = *taken.shape;
    *taken.shape = *source->shape;
    *source->shape = empty;
    if (source->polygons) {
        polygon_list none = *taken.polygons;
        *taken.polygons = *source->polygons;
        *source->polygons = none;
    }
    return taken;
}

static bool receive(void *context, const source_model *source, error *err)
{
    pipeline *line = context;
    size_t number = line->numbered++;
    if (line->writer.has(line->writer.context, number)) {
        line->built++;
        return carry_on(line, err);
    }
    if (source->place.mode == ALTITUDE_SURVEYED) {
        if (batch_is_outside(line->site, source, err)) {
            line->notes->skipped++;
            if (line->notes->outside++ == 0)
                line->first_outsider = reason_for_skipping(source, err);
            return carry_on(line, err);
        }
        line->cost_left += LIMIT_SURFACE_PER_OBJECT;
    }
    slot *task = &line->slots[line->queued % WINDOW_MODELS];
    *task = (slot){.number = number, .weight = weight_of(source)};
    task->source = take_over(source);
    line->weight += task->weight;
    pthread_mutex_lock(&line->lock);
    line->queued++;
    pthread_cond_signal(&line->has_work);
    pthread_mutex_unlock(&line->lock);
    return collect(line, WINDOW_MODELS - 1, err);
}

static void end_voxelizers(pipeline *line, voxelizer *all, int count)
{
    pthread_mutex_lock(&line->lock);
    line->is_ending = true;
    pthread_cond_broadcast(&line->has_work);
    pthread_mutex_unlock(&line->lock);
    GPtrArray *warnings = line->notes->warnings;
    for (voxelizer *one = all; one < all + count; one++) {
        if (one != line->own)
            pthread_join(one->thread, NULL);
        for (guint i = 0; i < one->warnings->len && warnings->len < LIMIT_NOTES; i++) {
            if (!g_ptr_array_find_with_equal_func(warnings, one->warnings->pdata[i], g_str_equal, NULL))
                g_ptr_array_add(warnings, g_strdup(one->warnings->pdata[i]));
        }
        texture_store_free(one->textures);
        g_ptr_array_unref(one->warnings);
    }
    for (slot *task = line->slots; task < line->slots + WINDOW_MODELS; task++) {
        release_source(&task->source);
        built_model_clear(&task->built);
        g_free(task->failure);
    }
}

static void sum_up(const pipeline *line)
{
    file_notes *notes = line->notes;
    notes->skipped += line->sink.skipped;
    const char *first = line->first_outsider ? line->first_outsider
                        : notes->skips->len  ? notes->skips->pdata[0]
                                             : line->sink.nothing;
    if (line->built == 0)
        notes->why_empty = notes->skipped <= 1
                               ? g_strdup(first)
                               : g_strdup_printf("none of its %zu models can be imported; the first: %s",
                                                 notes->skipped, first);
    else if (notes->outside > 0)
        g_ptr_array_add(notes->warnings, g_strdup_printf("skipped %zu beyond the border; the first: %s",
                                                         notes->outside, first));
}

static GArray *model_array(void)
{
    GArray *models = g_array_new(false, false, sizeof(built_model));
    g_array_set_clear_func(models, (GDestroyNotify)built_model_clear);
    return models;
}

bool pipeline_run(const char *path, const model_options *options, const batch_site *site, int threads,
                  model_writer writer, file_notes *notes, error *err)
{
    g_autofree char *file_name = g_path_get_basename(path);
    g_autoptr(GArray) ready = model_array();
    g_autoptr(GArray) held = model_array();
    g_autofree voxelizer *voxelizers = g_new0(voxelizer, (size_t)threads);
    g_autofree pipeline *line = g_new(pipeline, 1);
    *line = (pipeline){site,
                       writer,
                       {receive, carry_on, line, notes->warnings, notes->skips, .left_out = notes->left_out},
                       notes,
                       file_name,
                       voxelizers,
                       .cost_left = LIMIT_FILE_SURFACE,
                       .ready = ready,
                       .held = held};
    pthread_mutex_init(&line->lock, NULL);
    pthread_cond_init(&line->has_work, NULL);
    pthread_cond_init(&line->has_result, NULL);
    for (voxelizer *one = voxelizers; one < voxelizers + threads; one++) {
        *one = (voxelizer){.line = line, .warnings = g_ptr_array_new_with_free_func(g_free)};
        one->textures = texture_store_new(one->warnings);
        if (one != line->own)
            one->thread = thread_start(voxelize_until_end, one);
    }
    bool ok = model_file_read(path, options, &line->sink, err) && collect(line, 0, err) &&
              write_out(line, ready, err);
    end_voxelizers(line, voxelizers, threads);
    if (notes->was_stopped)
        write_out(line, ready, err);
    if (ok && held->len > 0) {
        seating_finish(held, site->frame);
        for (guint i = 0; i < held->len; i++)
            built_model_stamp(&g_array_index(held, built_model, i));
        ok = write_out(line, held, err);
    }
    sum_up(line);
    g_free(line->first_outsider);
    pthread_mutex_destroy(&line->lock);
    pthread_cond_destroy(&line->has_work);
    pthread_cond_destroy(&line->has_result);
    return ok;
}

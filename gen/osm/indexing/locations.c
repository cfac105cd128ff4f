/* A merge sort on disk. A sorted file makes one run, which needs no merging. libosmium's tables map their
 * file, so a country would count as gigabytes of the process's memory. */
#include "gen/osm/indexing/locations.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/order.h"
#include "gen/osm/read/extent.h"

enum { BATCH = 1 << 18, PAGE = 128, CACHED_PAGES = 8192 };

typedef struct {
    size_t number; /* plus one, so that zero is none */
    location nodes[PAGE];
} page;

typedef struct {
    int descriptor;
    size_t count;
    int64_t last_number;
    GArray *run_starts;  /* of size_t */
    GArray *page_firsts; /* of int64_t */
} node_file;

struct locations {
    char *folder;
    int failure; /* an errno */
    GArray *batch;
    bool is_batch_sorted;
    node_file file;
    page *pages;
};

static node_file open_file(locations *table)
{
    g_autofree char *path = g_build_filename(table->folder, "nodes", NULL);
    int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (descriptor < 0)
        table->failure = errno;
    unlink(path);
    return (node_file){descriptor, .run_starts = g_array_new(FALSE, FALSE, sizeof(size_t)),
                       .page_firsts = g_array_new(FALSE, FALSE, sizeof(int64_t))};
}

static void close_file(node_file *file)
{
    close(file->descriptor);
    g_array_unref(file->run_starts);
    g_array_unref(file->page_firsts);
}

locations *locations_new(const char *folder)
{
    locations *table = g_new(locations, 1);
    *table = (locations){g_strdup(folder), .batch = g_array_new(FALSE, FALSE, sizeof(location)),
                         .is_batch_sorted = true};
    table->file = open_file(table);
    return table;
}

void locations_free(locations *table)
{
    close_file(&table->file);
    g_array_unref(table->batch);
    g_free(table->pages);
    g_free(table->folder);
    g_free(table);
}

bool locations_check(const locations *table, error *err)
{
    return !table->failure ||
           error_set(err, "cannot write in %s: %s", table->folder, g_strerror(table->failure));
}

static int compare_numbers(const void *first, const void *second)
{
    const location *a = first, *b = second;
    return ORDER_OF(a->number, b->number);
}

static void keep_winners(GArray *sorted)
{
    location *nodes = (void *)sorted->data;
    guint kept = 0;
    for (guint i = 0; i < sorted->len; i++) {
        if (kept == 0 || nodes[kept - 1].number != nodes[i].number)
            nodes[kept++] = nodes[i];
        else if (nodes[i].rank >= nodes[kept - 1].rank)
            nodes[kept - 1] = nodes[i];
    }
    g_array_set_size(sorted, kept);
}

static void write_batch(locations *table)
{
    GArray *batch = table->batch;
    node_file *file = &table->file;
    if (batch->len == 0)
        return;
    if (!table->is_batch_sorted) {
        g_array_sort(batch, compare_numbers);
        keep_winners(batch);
    }
    const location *nodes = (void *)batch->data;
    if (file->count == 0 || nodes[0].number <= file->last_number)
        g_array_append_val(file->run_starts, file->count);
    for (size_t i = (PAGE - file->count % PAGE) % PAGE; i < batch->len; i += PAGE)
        g_array_append_vals(file->page_firsts, &nodes[i].number, 1);
    size_t size = batch->len * sizeof *nodes;
    errno = ENOSPC; /* a short write sets none */
    if (!table->failure && write(file->descriptor, nodes, size) != (ssize_t)size)
        table->failure = errno;
    file->count += batch->len;
    file->last_number = nodes[batch->len - 1].number;
    g_array_set_size(batch, 0);
    table->is_batch_sorted = true;
}

void locations_add(locations *table, location node)
{
    GArray *batch = table->batch;
    if (batch->len > 0 && g_array_index(batch, location, batch->len - 1).number >= node.number)
        table->is_batch_sorted = false;
    g_array_append_val(batch, node);
    if (batch->len == BATCH)
        write_batch(table);
}

static const location *node_at(locations *table, const node_file *file, size_t index, page *held)
{
    if (held->number != index / PAGE + 1) {
        if (pread(file->descriptor, held->nodes, sizeof held->nodes,
                  (off_t)(index / PAGE * sizeof held->nodes)) < 0)
            table->failure = errno;
        held->number = index / PAGE + 1;
    }
    return &held->nodes[index % PAGE];
}

typedef struct {
    size_t next, end;
    page held;
} run;

/* Passes the least number in every run that has it. */
static bool take_least(locations *table, const node_file *file, run *runs, size_t count, location *out)
{
    bool has_any = false;
    for (run *from = runs; from < runs + count; from++) {
        const location *head = from->next < from->end ? node_at(table, file, from->next, &from->held) : NULL;
        if (head && (!has_any || head->number < out->number ||
                     (head->number == out->number && head->rank >= out->rank)))
            *out = *head;
        has_any = has_any || head;
    }
    for (run *from = runs; from < runs + count; from++)
        from->next += from->next < from->end && from->held.nodes[from->next % PAGE].number == out->number;
    return has_any;
}

/* Each pass leaves a sixteenth of the runs. */
static void merge_pass(locations *table)
{
    enum { FAN_IN = 16 };
    node_file old = table->file;
    const size_t *starts = (void *)old.run_starts->data;
    table->file = open_file(table);
    for (size_t first = 0; first < old.run_starts->len; first += FAN_IN) {
        size_t count = MIN(FAN_IN, old.run_starts->len - first);
        g_autofree run *runs = g_new0(run, count);
        for (size_t i = 0; i < count; i++) {
            runs[i].next = starts[first + i];
            runs[i].end = first + i + 1 < old.run_starts->len ? starts[first + i + 1] : old.count;
        }
        for (location node = {0}; !table->failure && take_least(table, &old, runs, count, &node);)
            locations_add(table, node);
        write_batch(table);
    }
    close_file(&old);
}

void locations_settle(locations *table)
{
    write_batch(table);
    while (!table->failure && table->file.run_starts->len > 1)
        merge_pass(table);
    table->pages = g_new0(page, CACHED_PAGES);
}

location locations_find(locations *table, int64_t number)
{
    if (is_packed_place(number))
        return (location){.at = place_unpacked(number)};
    location wanted = {number, .at = {FIXED_UNKNOWN, FIXED_UNKNOWN}};
    const node_file *file = &table->file;
    size_t low = 0, high = file->page_firsts->len;
    if (high == 0)
        return wanted;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(g_array_index(file->page_firsts, int64_t, middle) <= number ? &low : &high) = middle;
    }
    const location *nodes = node_at(table, file, low * PAGE, &table->pages[low % CACHED_PAGES]);
    const location *found =
        bsearch(&wanted, nodes, MIN(PAGE, file->count - low * PAGE), sizeof *nodes, compare_numbers);
    return found ? *found : wanted;
}

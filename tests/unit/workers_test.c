/* The pool and the cache that its jobs share. */
#include <semaphore.h>
#include <stdatomic.h>

#include "core/cache.h"
#include "core/pool.h"
#include "support/testing.h"

typedef struct {
    job task;
    char letter;
    GString *order;
    sem_t *gate;
} lettered;

static void write_letter(job *task)
{
    lettered *self = (lettered *)task;
    if (self->gate)
        sem_wait(self->gate);
    g_string_append_c(self->order, self->letter);
}

static void the_most_urgent_job_runs_first(void **unused G_GNUC_UNUSED)
{
    g_autoptr(GString) order = g_string_new(NULL);
    sem_t gate;
    sem_init(&gate, 0, 0);
    pool *workers = pool_new(1);
    const int32_t priorities[] = {
        0, PRIORITY_PREWARM, PRIORITY_PLAYER + 5, PRIORITY_PLAYER + 5, PRIORITY_SAVE, PRIORITY_SAVE};
    lettered jobs[G_N_ELEMENTS(priorities)];
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        jobs[i] = (lettered){{.run = write_letter}, (char)('a' + i), order, i == 0 ? &gate : NULL};
        pool_submit(workers, &jobs[i].task, priorities[i]);
    }
    assert_true(pool_cancel(workers, &jobs[4].task));
    assert_true(pool_reprioritize(workers, &jobs[5].task, PRIORITY_PLAYER));
    sem_post(&gate);
    pool_drain(workers);
    assert_string_equal(order->str, "afcdb");
    assert_false(pool_cancel(workers, &jobs[1].task));
    pool_free(workers);
}

typedef struct {
    job task;
    pool *workers;
    GString *order;
    int turns_left;
} crowd;

static void ask_for_more(job *task)
{
    crowd *self = (crowd *)task;
    g_usleep(G_USEC_PER_SEC / 10);
    if (self->order->len == 0 && self->turns_left-- > 0)
        pool_submit(self->workers, task, PRIORITY_PLAYER);
    else
        g_string_append_c(self->order, 'c');
}

static void a_crowd_does_not_hold_up_saving_for_good(void **unused G_GNUC_UNUSED)
{
    g_autoptr(GString) order = g_string_new(NULL);
    pool *workers = pool_new(1);
    crowd players = {{.run = ask_for_more}, workers, order, 100};
    lettered saving = {{.run = write_letter}, 's', order, NULL},
             caching = {{.run = write_letter}, 'w', order, NULL};
    pool_submit(workers, &players.task, PRIORITY_PLAYER);
    pool_submit(workers, &caching.task, PRIORITY_CACHE);
    pool_submit(workers, &saving.task, PRIORITY_SAVE);
    pool_free(workers);
    assert_string_equal(order->str, "scw");
}

static void *count_and_make(void *context, size_t *size, error *err G_GNUC_UNUSED)
{
    ++*(atomic_int *)context;
    g_usleep(1000);
    *size = 1000;
    return g_malloc(*size);
}

typedef struct {
    job task;
    cache *store;
    atomic_int *made;
} asker;

static void ask(job *task)
{
    asker *self = (asker *)task;
    cache_release(cache_get(self->store, 1, count_and_make, self->made, NULL));
}

static void a_value_is_made_once_however_many_ask(void **unused G_GNUC_UNUSED)
{
    atomic_int made = 0;
    cache *store = cache_new(5000, g_free);
    pool *workers = pool_new(8);
    asker jobs[32];
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        jobs[i] = (asker){{.run = ask}, store, &made};
        pool_submit(workers, &jobs[i].task, 0);
    }
    pool_free(workers);
    assert_int_equal(made, 1);
    cache_free(store);
}

static void the_budget_drops_the_longest_unused_but_none_that_is_held(void **unused G_GNUC_UNUSED)
{
    atomic_int made = 0;
    cache *store = cache_new(3500, g_free);
    cache_entry *held = cache_get(store, 0, count_and_make, &made, NULL);
    for (uint64_t key = 1; key <= 5; key++)
        cache_release(cache_get(store, key, count_and_make, &made, NULL));
    assert_true(cache_bytes(store) <= 3500);
    for (uint64_t key = 0; key <= 5; key++) {
        g_autoptr(cache_entry) kept = cache_peek(store, key);
        assert_int_equal(kept != NULL, key == 0 || key >= 4);
    }
    cache_forget(store, 0);
    assert_null(cache_peek(store, 0));
    assert_non_null(cache_value(held));
    cache_release(held);
    cache_free(store);
}

static void held_values_leave_room_for_others(void **unused G_GNUC_UNUSED)
{
    atomic_int made = 0;
    cache *store = cache_new(5000, g_free);
    cache_entry *held[6];
    for (uint64_t key = 0; key < G_N_ELEMENTS(held); key++)
        held[key] = cache_get(store, key, count_and_make, &made, NULL);
    for (int i = 0; i < 3; i++)
        cache_release(cache_get(store, 100, count_and_make, &made, NULL));
    assert_int_equal(made, 7);
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++)
        cache_release(held[i]);
    assert_true(cache_bytes(store) <= 5000);
    cache_free(store);
}

typedef struct {
    job task;
    cache *store;
    pool *workers;
    sem_t *begun, *gate, *yielded;
    int runs;
    bool has_value;
} yielder;

static void *make_behind_gate(void *context, size_t *size, error *err G_GNUC_UNUSED)
{
    const yielder *self = context;
    sem_post(self->begun);
    sem_wait(self->gate);
    return g_malloc(*size = 1);
}

static void ask_or_yield(job *task)
{
    yielder *self = (yielder *)task;
    sem_t *yielded = self->yielded;
    error err;
    self->runs++;
    cache_yielding_begin();
    g_autoptr(cache_entry) entry = cache_get_or_yield(self->store, 1, make_behind_gate, self, &err);
    cache_yield yield = cache_yielding_end();
    self->has_value = entry != NULL;
    if (yield.store) {
        cache_resume(yield, self->workers, task);
        sem_post(yielded);
    }
}

static void a_job_that_yields_frees_its_worker_and_can_be_cancelled(void **unused G_GNUC_UNUSED)
{
    sem_t begun, gate, yielded;
    sem_init(&begun, 0, 0);
    sem_init(&gate, 0, 0);
    sem_init(&yielded, 0, 0);
    cache *store = cache_new(5000, g_free);
    pool *workers = pool_new(2);
    yielder jobs[4];
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        jobs[i] = (yielder){{.run = ask_or_yield}, store, workers, &begun, &gate, .yielded = &yielded};
        pool_submit(workers, &jobs[i].task, 0);
        sem_wait(i == 0 ? &begun : &yielded);
    }
    assert_true(pool_cancel(workers, &jobs[2].task));
    sem_post(&gate);
    pool_free(workers);
    const int runs[] = {1, 2, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        assert_int_equal(jobs[i].runs, runs[i]);
        assert_int_equal(jobs[i].has_value, i != 2);
    }
    cache_free(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_most_urgent_job_runs_first),
        cmocka_unit_test(a_crowd_does_not_hold_up_saving_for_good),
        cmocka_unit_test(a_value_is_made_once_however_many_ask),
        cmocka_unit_test(the_budget_drops_the_longest_unused_but_none_that_is_held),
        cmocka_unit_test(held_values_leave_room_for_others),
        cmocka_unit_test(a_job_that_yields_frees_its_worker_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

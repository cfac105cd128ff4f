#include "core/provisional.h"

#include <pthread.h>
#include <stdatomic.h>

/* Marks what was missing and was not even asked for. */
#define UNASKED SUPPLIER(SUPPLIER_COUNT)

static atomic_uint_fast64_t arrivals = 1, last_arrivals[SUPPLIER_COUNT];
static atomic_bool never_waits;
static _Thread_local provisional_scope scope;

demand provisional_demand(void)
{
    return scope.wanted != DEMAND_USUAL ? scope.wanted : never_waits ? DEMAND_ASK : DEMAND_WAIT;
}

uint64_t provisional_arrivals(void)
{
    return arrivals;
}

void provisional_never_wait(void)
{
    never_waits = true;
}

provisional_scope provisional_begin(demand wanted)
{
    provisional_scope outer = scope;
    scope = (provisional_scope){.wanted = wanted != DEMAND_USUAL ? wanted : outer.wanted, .began = arrivals};
    return outer;
}

provisional_scope provisional_drop(provisional_scope outer)
{
    provisional_scope own = scope;
    scope = outer;
    return own;
}

provisional_scope provisional_end(provisional_scope outer)
{
    provisional_scope own = provisional_drop(outer);
    provisional_inherit(own.missing);
    scope.was_put_off |= own.was_put_off;
    return own;
}

void provisional_note(supplier_set suppliers)
{
    provisional_inherit((lack){suppliers | (scope.wanted == DEMAND_NONE ? UNASKED : 0), scope.began});
}

void provisional_inherit(lack missing)
{
    if (missing.suppliers)
        scope.missing = lack_merged(scope.missing, missing);
}

bool provisional_so_far(void)
{
    return scope.missing.suppliers != 0;
}

bool provisional_put_off(error *err)
{
    scope.was_put_off = true;
    return error_set(err, "the data for this place is still being downloaded");
}

bool provisional_was_put_off(void)
{
    return scope.was_put_off;
}

void provisional_arrived(supplier_set suppliers)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    /* The count rises last, so that whoever reads it has not missed the arrival. */
    for (int i = 0; i < SUPPLIER_COUNT; i++) {
        if (suppliers & SUPPLIER(i))
            last_arrivals[i] = arrivals + 1;
    }
    arrivals++;
    pthread_mutex_unlock(&lock);
}

static bool has_news(lack missing)
{
    for (supplier_set left = missing.suppliers & ~UNASKED; left; left &= left - 1) {
        if (last_arrivals[__builtin_ctzll(left)] > missing.since)
            return true;
    }
    return false;
}

bool lack_is_stale(lack missing)
{
    return has_news(missing) || (missing.suppliers & UNASKED && scope.wanted != DEMAND_NONE);
}

lack lack_merged(lack a, lack b)
{
    uint64_t now = arrivals;
    return (lack){a.suppliers | b.suppliers, has_news(a) || has_news(b) ? 0 : now};
}

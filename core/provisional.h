/* What is made while downloads are missing is provisional: shown, never saved, and made again once they are
 * there. Whoever finds something missing notes its supplier. The note stays with the thread, and with every
 * value in a `cache` that was made from it, so nothing in between has to pass it on. */
#pragma once
#include <stdint.h>

#include "core/error.h"

/* One bit for each service. */
typedef uint64_t supplier_set;

enum { SUPPLIER_OSM, SUPPLIER_ATLAS, SUPPLIER_FIRST_RASTER, SUPPLIER_COUNT = 63 };
#define SUPPLIER(number) ((supplier_set)1 << (number))

/* `{0}` is nothing. */
typedef struct {
    supplier_set suppliers;
    uint64_t since; /* in arrivals */
} lack;

/* What a thread does about something that has not been downloaded. */
typedef enum {
    DEMAND_USUAL,     /* DEMAND_WAIT, or in a server DEMAND_ASK */
    DEMAND_WAIT,      /* asks and blocks until it has come or failed */
    DEMAND_FOR_ADMIN, /* asks, and is put off until it has come or failed */
    DEMAND_SOON,      /* asks within the players' allowance, and is put off while it comes briskly */
    DEMAND_ASK,       /* asks likewise, and does without */
    DEMAND_NONE,      /* does without: a visitor of the map */
} demand;

/* Of the calling thread; never DEMAND_USUAL. */
demand provisional_demand(void);
/* From now on no thread of the process blocks for a download unless it says so. */
void provisional_never_wait(void);

typedef struct {
    lack missing;
    bool was_put_off; /* it failed only for that, and is to be tried again shortly */
    demand wanted;
    uint64_t began;
} provisional_scope;

/* Around a piece of work. `begin` returns the scope outside, to be passed to `end`, which returns the work's
 * own and adds what it lacked to the one outside. DEMAND_USUAL keeps the demand as it is. */
provisional_scope provisional_begin(demand wanted);
provisional_scope provisional_end(provisional_scope outer);
/* The same for work whose result is not used, so that nothing is added. */
provisional_scope provisional_drop(provisional_scope outer);

/* The calling thread goes on without something from these. */
void provisional_note(supplier_set suppliers);
/* It uses a value that was made so. */
void provisional_inherit(lack missing);
/* Whether it has done either in the innermost scope. The maker of a cached value has a scope of its own. */
bool provisional_so_far(void);
/* Fails work whose demand allows that, since what it needs is on its way. Returns false. */
bool provisional_put_off(error *err);
bool provisional_was_put_off(void);

/* These have something new, which can be read by now. From any thread; never blocks. */
void provisional_arrived(supplier_set suppliers);

/* Grows with each of those. */
uint64_t provisional_arrivals(void);

/* Whether making it again could give more, on the calling thread. */
bool lack_is_stale(lack missing);
lack lack_merged(lack a, lack b);

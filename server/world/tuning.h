/* Moving, turning, raising and hiding imported models, in a world that is open for writing. These block. */
#pragma once
#include "server/world/store_tunings.h"
#include "server/world/world.h"

typedef enum { TUNE_SHIFT, TUNE_HIDE, TUNE_SHOW, TUNE_REMOVE, TUNE_RESET, TUNE_DROP } tuning_verb;

typedef struct {
    tuning_verb verb;
    tuning by; /* for TUNE_SHIFT: added to what each has */
    /* False stops the work after the models so far. May be NULL. */
    bool (*progress)(void *context, uint64_t done, uint64_t total);
    void *context;
} tuning_order;

/* `ids` are of int64_t. After a failure, those before it stay tuned, and the message counts them. */
bool tuning_apply(world *place, const GArray *ids, const tuning_order *order, error *err);

/* To be called after an import: its models get the tunings of those that they replaced. A failure is only
 * logged, and the next call tries again. */
void tunings_reapply(world *place);

/* "3 m east, turned 90°, hidden"; empty for none. The caller frees it. */
char *tuning_in_words(tuning tuned);
/* Has the chunks near each column_box made again. Many count as one box around them all. */
void announce_models(world *place, const GArray *boxes);

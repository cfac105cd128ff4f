/* The work of `terrablock models`. The request has "verb", "which" (numbers, ids or names) and the options by
 * their names. The result has "count" and "models". */
#pragma once
#include "server/world/jobs.h"

typedef enum {
    MODELS_LIST,
    MODELS_MOVE,
    MODELS_TURN,
    MODELS_RAISE,
    MODELS_HIDE,
    MODELS_SHOW,
    MODELS_REMOVE,
    MODELS_RESET,
    MODELS_DROP
} models_verb;

extern const job_kind models_job;

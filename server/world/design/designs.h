/* A world's designs. Any thread may call these, and those that take `err` block. Changes take turns; when one
 * returns, it is in the store, in every chunk made from then on, and on its way to the players. */
#pragma once
#include <json.h>

#include "gen/design/design.h"
#include "server/world/design/store_designs.h"
#include "server/world/world.h"

/* Each has a history of its own to undo, as each player has. */
#define DESIGN_AUTHOR_CONSOLE "(console)"
#define DESIGN_AUTHOR_MAP "(map)"

typedef struct {
    const char *name;
    bool heeds_protection;
    const char *summary; /* of the step, in place of one made from its orders; may be NULL */
} design_author;

typedef struct {
    design_state *state; /* after it */
    GArray *ids;         /* of int64_t: the point or stamp that each order made or named, or 0 */
    char summary[STEP_SUMMARY_SIZE];
} design_outcome;

void design_outcome_clear(design_outcome *outcome);

/* The caller releases it. Never blocks. */
design_state *world_designs(world *place);

/* Carries out an array of the orders that docs/map-api.md lists, as one step, or none of them. */
bool world_design(world *place, design_author who, json_object *orders, design_outcome *out, error *err);
/* The same with nothing changed. New points keep their ids when these very orders are given again. */
bool world_design_preview(world *place, design_author who, json_object *orders, design_outcome *out,
                          error *err);
/* Takes back the author's latest step, or puts back the last one taken. Others' later steps stay. */
bool world_design_undo(world *place, design_author who, bool redo, design_outcome *out, error *err);

/* Fits the shapes again if downloads have come that they did without. It is no step in any history. */
bool world_design_refit(world *place, error *err);

/* Of one design by itself, whether on or off; with NULL, of all that are on. */
bool world_design_volumes(world *place, const char *design, earth_volumes *out, error *err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(design_outcome, design_outcome_clear)

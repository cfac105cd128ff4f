/* Designs as JSON, in the shapes of docs/map-api.md. */
#pragma once
#include "core/json_fields.h"
#include "server/world/design/designs.h"

/* All of them, or one. */
json_object *design_state_json(const design_state *state, const geo *frame, const char *design);
json_object *design_outcome_json(const design_outcome *outcome);
void json_add_volumes(json_object *object, earth_volumes volumes);

/* A new order at the end of an array, which owns it. */
json_object *order_append(json_object *orders, const char *kind);
/* With all its digits. */
void order_set_number(json_object *order, const char *field, double value);

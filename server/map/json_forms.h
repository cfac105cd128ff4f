/* The shapes of docs/map-api.md that several routes and events share. */
#pragma once
#include "core/json_fields.h"
#include "server/world/prewarm_queue.h"

void json_set_box(json_object *object, column_box box);
/* Returns the place. */
lat_lon json_add_lat_lon(json_object *object, const geo *frame, map_point point);

/* Only the admin is told why a job failed, as that may name the server's files. */
void json_set_job(json_object *object, const prewarm_report *report, bool for_admin);
json_object *jobs_json(prewarm_queue *queue, bool for_admin);

/* An object with no other fields than these, which end with NULL. The caller frees it. */
json_object *json_read_body(const GString *body, const char *const *fields, error *err);
/* A coordinate in blocks. `value` may be NULL, and `what` names it in the error. */
bool json_read_coordinate(json_object *value, const char *what, double *out, error *err);
bool json_read_column(json_object *object, const char *x_key, const char *z_key, column_pos *out, error *err);

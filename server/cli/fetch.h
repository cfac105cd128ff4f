#pragma once
#include "server/world/jobs.h"

/* One step of `terrablock fetch`, for `job_server_start`. */
extern const job_kind fetch_job;

/* Prints what the request's area lacks, if the world downloads. A failure is left to the work that follows.
 */
void fetch_print_estimate(const char *folder, json_object *request);
/* Downloads it, if the world downloads. */
bool fetch_area(const char *folder, json_object *request, error *err);

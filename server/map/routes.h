/* The first step of each route. */
#pragma once
#include "server/map/http.h"

extern const route map_routes[];

/* page_files.c */
void route_file(request *req);

/* tile_routes.c; the tag is a `tile_form` */
void route_tile(request *req);

/* world_facts.c */
void route_world(request *req);

/* lookups.c */
void route_search(request *req);
void route_point(request *req);

/* herald.c */
void route_events(request *req);
void route_players(request *req);

/* admin_jobs.c; the tag of the last is a `job_state` */
void route_estimate(request *req);
void route_add_job(request *req);
void route_jobs(request *req);
void route_change_job(request *req);

/* admin_teleport.c */
void route_teleport(request *req);

/* gps_routes.c */
void route_markers(request *req);
void route_report(request *req);
json_object *markers_json(struct trackers *known);

/* tour_routes.c */
void route_tours(request *req);

/* design_routes.c and design_profile.c; the tag of the second is one of these */
enum { DESIGN_ORDERS, DESIGN_UNDO, DESIGN_REDO };
void route_design(request *req);
void route_change_design(request *req);
void route_design_volume(request *req);
void route_design_profile(request *req);

/* status.c */
void route_status(request *req);
void route_metrics(request *req);
void route_health(request *req);

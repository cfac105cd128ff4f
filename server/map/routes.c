#include "server/map/routes.h"

#include "server/map/tiles.h"
#include "server/world/prewarm_queue.h"

/* Rows of one pattern stand together. */
/* clang-format off */
const route map_routes[] = {
    {"GET",  "tiles/*/*/*/*.png",       route_tile,       .tag = FORM_PICTURE},
    {"GET",  "xyz/*/*/*/*.png",         route_tile,       .tag = FORM_MERCATOR},
    {"GET",  "surface/*/*/*.bin",       route_tile,       .tag = FORM_SURFACE},
    {"GET",  "faces/*/*.bin",           route_tile,       .tag = FORM_FACES},
    {"GET",  "api/world",               route_world,      .is_admin = false},
    {"GET",  "api/players",             route_players,    .is_admin = false},
    {"GET",  "api/search",              route_search,     .is_admin = false},
    {"GET",  "api/point",               route_point,      .is_admin = false},
    {"GET",  "api/events",              route_events,     .is_admin = false},
    {"GET",  "api/tours",               route_tours,      .is_admin = false},
    {"GET",  "api/gps",                 route_markers,    .is_admin = false},
    {"GET",  "api/gps/report",          route_report,     .is_admin = false},
    {"POST", "api/gps/report",          route_report,     .takes_body = true},
    {"GET",  "api/design",              route_design,     .is_admin = false},
    {"GET",  "api/design/profile",      route_design_profile, .is_admin = false},
    {"POST", "api/admin/design",        route_change_design,  .is_admin = true, .tag = DESIGN_ORDERS},
    {"POST", "api/admin/design/undo",   route_change_design,  .is_admin = true, .tag = DESIGN_UNDO},
    {"POST", "api/admin/design/redo",   route_change_design,  .is_admin = true, .tag = DESIGN_REDO},
    {"GET",  "api/admin/design/volume", route_design_volume,  .is_admin = true},
    {"POST", "api/admin/estimate",      route_estimate,   .is_admin = true},
    {"GET",  "api/admin/jobs",          route_jobs,       .is_admin = true},
    {"POST", "api/admin/jobs",          route_add_job,    .is_admin = true},
    {"POST", "api/admin/jobs/*/pause",  route_change_job, .is_admin = true, .tag = JOB_PAUSED},
    {"POST", "api/admin/jobs/*/resume", route_change_job, .is_admin = true, .tag = JOB_WAITING},
    {"POST", "api/admin/jobs/*/cancel", route_change_job, .is_admin = true, .tag = JOB_CANCELLED},
    {"GET",  "api/admin/players",       route_players,    .is_admin = true},
    {"POST", "api/admin/teleport",      route_teleport,   .is_admin = true},
    {"GET",  "api/admin/status",        route_status,     .is_admin = true},
    {"GET",  "metrics",                 route_metrics,    .is_admin = true},
    {"GET",  "healthz",                 route_health,     .is_admin = false},
    {"GET",  "**",                      route_file,       .is_admin = false},
    {0},
};
/* clang-format on */

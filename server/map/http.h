/* The web server. A request starts on its one thread, which must never wait, and may be passed on from step
 * to step. Each step ends with exactly one call that passes it on or answers it, and then leaves it alone. */
#pragma once
#include <microhttpd.h>

#include "core/json_fields.h"
#include "core/pool.h"
#include "server/map/map.h"

/* Below all that players need, and above pre-warming. */
enum {
    PRIORITY_MAP_QUICK = PRIORITY_PREWARM - 3,
    PRIORITY_MAP_COARSE,
    PRIORITY_MAP_BLOCKS,
};

typedef struct web_server web_server;
typedef struct request request;
typedef void request_step(request *req);

typedef struct {
    const char *method;
    const char *pattern; /* without the first slash; "*" stands for one part of the path, "**" for the rest */
    request_step *start;
    bool is_admin;
    int tag;         /* for a `start` that serves several rows */
    bool takes_body; /* as every admin route does */
} route;

struct request {
    job task; /* the web server's */
    live_map *map;
    const route *way;
    GPtrArray *parts; /* of text: what the pattern's stars stood for */
    GString *body;
    void *notes; /* for the steps; freed with g_free */
    struct MHD_Connection *link;

    /* The web server's. */
    web_server *web;
    request_step *next;
    bool is_suspended;
    unsigned status;
    struct MHD_Response *response;
};

/* `routes` ends with {0}. `link` gets the URL at which it listens, for the caller to free. */
web_server *web_open(live_map *map, const route *routes, const char *host, int port, char **link, error *err);
/* From now on, whatever would be passed on is answered with 503. */
void web_refuse(web_server *web);
/* After that, and once the loop has ended: waits for the steps under way, and frees it. */
void web_stop(web_server *web);
/* Requests that have been passed on, and not answered yet. */
int web_waiting(web_server *web);

/* NULL when absent. */
const char *request_header(const request *req, const char *name);
const char *request_query(const request *req, const char *name);
bool connection_has_left(struct MHD_Connection *link);

/* The clerk is a thread for what takes a millisecond or so, and should not wait behind the workers' jobs. */
void pass_to_clerk(request *req, request_step *next);
void pass_to_workers(request *req, request_step *next, int32_t priority);
void pass_to_loop(request *req, request_step *next);

/* Takes over the response. */
void answer(request *req, unsigned status, struct MHD_Response *response);

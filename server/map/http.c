#include "server/map/http.h"

#include <poll.h>
#include <unistd.h>

#include "core/provisional.h"
#include "core/threads.h"
#include "gen/layers/layers.h"
#include "server/map/answers.h"
#include "server/map/routing.h"
#include "server/map/socket.h"
#include "server/map/state.h"

enum {
    MOST_CONNECTIONS = 1024,
    MOST_WAITING = 512, /* 50 browsers ask for six things each */
    HEAD_BYTES = 32 * 1024,
    IDLE_SECONDS = 20,
    NICENESS = 5,
};

struct web_server {
    live_map *map;
    const route *routes;
    struct MHD_Daemon *daemon;
    pool *clerk;
    pthread_mutex_t lock;
    pthread_cond_t none_waits;
    int waiting;
    atomic_bool is_refusing;
};

const char *request_header(const request *req, const char *name)
{
    return MHD_lookup_connection_value(req->link, MHD_HEADER_KIND, name);
}

const char *request_query(const request *req, const char *name)
{
    return MHD_lookup_connection_value(req->link, MHD_GET_ARGUMENT_KIND, name);
}

/* The library does not watch a connection while it is suspended. */
bool connection_has_left(struct MHD_Connection *link)
{
    int socket = MHD_get_connection_info(link, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, 0) > 0;
}

void answer(request *req, unsigned status, struct MHD_Response *response)
{
    web_server *web = req->web;
    MHD_add_response_header(response, "Content-Security-Policy", guard_content_policy(web->map->rules));
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    pthread_mutex_lock(&web->lock);
    req->status = status;
    req->response = response;
    if (req->is_suspended) {
        MHD_resume_connection(req->link);
        if (--web->waiting == 0)
            pthread_cond_signal(&web->none_waits);
    }
    pthread_mutex_unlock(&web->lock);
}

static void run_step(job *task)
{
    request *req = (request *)task;
    if (req->web->is_refusing || connection_has_left(req->link)) {
        answer_error(req, MHD_HTTP_SERVICE_UNAVAILABLE, "the request was dropped");
        return;
    }
    layers_keep_no_files(true);
    provisional_scope outer = provisional_begin(req->way->is_admin ? DEMAND_USUAL : DEMAND_NONE);
    req->next(req);
    provisional_drop(outer);
    layers_keep_no_files(false);
}

static void run_clerk_step(job *task)
{
    thread_give_way(NICENESS);
    run_step(task);
}

static void run_loop_step(server *srv G_GNUC_UNUSED, void *context)
{
    request *req = context;
    req->next(req);
}

/* Without `workers`, to the loop. The lock is held throughout, so that nothing is passed on after
 * `web_refuse`. */
static void pass_on(request *req, request_step *next, pool *workers, int32_t priority)
{
    web_server *web = req->web;
    pthread_mutex_lock(&web->lock);
    bool is_stopping = web->is_refusing;
    bool is_taken = !is_stopping && (req->is_suspended || req->way->is_admin || web->waiting < MOST_WAITING);
    if (is_taken && !req->is_suspended) {
        req->is_suspended = true;
        web->waiting++;
        MHD_suspend_connection(req->link);
    }
    req->next = next;
    req->task.run = workers == web->clerk ? run_clerk_step : run_step;
    if (is_taken && workers)
        pool_submit(workers, &req->task, priority);
    else if (is_taken)
        server_post(web->map->srv, run_loop_step, req);
    pthread_mutex_unlock(&web->lock);
    if (!is_taken)
        answer_error(req, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is %s",
                     is_stopping ? "stopping" : "busy");
}

void pass_to_clerk(request *req, request_step *next)
{
    pass_on(req, next, req->web->clerk, 0);
}

void pass_to_workers(request *req, request_step *next, int32_t priority)
{
    pass_on(req, next, world_workers(req->map->place), priority);
}

void pass_to_loop(request *req, request_step *next)
{
    pass_on(req, next, NULL, 0);
}

static enum MHD_Result send_answer(request *req)
{
    return MHD_queue_response(req->link, req->status, req->response);
}

/* The library calls this for the head, for each piece of the body, at its end, and again after a suspension.
 */
static enum MHD_Result on_request(void *context, struct MHD_Connection *link, const char *path,
                                  const char *method, const char *version G_GNUC_UNUSED, const char *piece,
                                  size_t *piece_size, void **slot)
{
    web_server *web = context;
    request *req = *slot;
    if (!req) {
        thread_give_way(NICENESS);
        req = *slot = g_new(request, 1);
        *req = (request){.map = web->map,
                         .parts = g_ptr_array_new_with_free_func(g_free),
                         .body = g_string_new(NULL),
                         .link = link,
                         .web = web};
        /* An answer now closes the connection, which spares reading a body that nobody wants. */
        bool is_refused = !route_request(req, web->routes, method, path);
        return is_refused && request_has_body(req) ? send_answer(req) : MHD_YES;
    }
    if (*piece_size > 0) {
        g_string_append_len(req->body, piece, (gssize)*piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    if (!req->is_suspended && !req->response) {
        req->way->start(req);
        if (req->is_suspended)
            return MHD_YES;
    }
    return send_answer(req);
}

static void on_completed(void *context G_GNUC_UNUSED, struct MHD_Connection *link G_GNUC_UNUSED, void **slot,
                         enum MHD_RequestTerminationCode how G_GNUC_UNUSED)
{
    g_autofree request *req = g_steal_pointer(slot);
    if (!req)
        return;
    g_clear_pointer(&req->response, MHD_destroy_response);
    g_ptr_array_unref(req->parts);
    g_string_free(req->body, true);
    g_free(req->notes);
}

web_server *web_open(live_map *map, const route *routes, const char *host, int port, char **link, error *err)
{
    int listener = map_socket_open(host, port, link, err);
    if (listener < 0)
        return NULL;
    web_server *web = g_new0(web_server, 1);
    *web = (web_server){map, routes, .clerk = pool_new(1)};
    pthread_mutex_init(&web->lock, NULL);
    pthread_cond_init(&web->none_waits, NULL);
    /* clang-format off */
    web->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                   on_request, web,
                                   MHD_OPTION_LISTEN_SOCKET, listener,
                                   MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
                                   MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                   MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEAD_BYTES,
                                   MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                                   MHD_OPTION_END);
    /* clang-format on */
    if (!web->daemon)
        g_error("cannot start the map's thread");
    return web;
}

void web_refuse(web_server *web)
{
    pthread_mutex_lock(&web->lock);
    web->is_refusing = true;
    pthread_mutex_unlock(&web->lock);
}

void web_stop(web_server *web)
{
    pthread_mutex_lock(&web->lock);
    while (web->waiting > 0)
        pthread_cond_wait(&web->none_waits, &web->lock);
    pthread_mutex_unlock(&web->lock);
    MHD_stop_daemon(web->daemon);
    pool_free(web->clerk);
    g_free(web);
}

int web_waiting(web_server *web)
{
    pthread_mutex_lock(&web->lock);
    int count = web->waiting;
    pthread_mutex_unlock(&web->lock);
    return count;
}

/* The server's side of jobs: a thread that accepts them, and one more for each. */
#include <errno.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "core/threads.h"
#include "server/world/job_link.h"

enum { MOST_JOBS = 8, SEND_TIMEOUT_SECONDS = 5 };

typedef struct {
    job_server *server;
    pthread_t thread;
    FILE *stream; /* NULL: the slot is free */
    atomic_bool has_ended;
} job_slot;

struct job_server {
    world *place;
    const job_kind *const *kinds;
    int listener;
    pthread_t thread;
    atomic_bool is_stopping;
    job_slot slots[MOST_JOBS];
};

static json_object *run_message(const job_server *server, json_object *message, job_link *link, error *err)
{
    for (const job_kind *const *kind = server->kinds; *kind; kind++) {
        if (strcmp(json_get_text_or_empty(message, "job"), (*kind)->name) != 0 ||
            strcmp(json_get_text_or_empty(message, "version"), TERRABLOCK_VERSION) != 0)
            continue;
        log_info("Running %s for the command line.", (*kind)->name);
        return (*kind)->run(server->place, json_object_object_get(message, "request"), link, err);
    }
    error_set(err, "the server of this world is Terrablock " TERRABLOCK_VERSION
                   " and cannot take this job: restart it, or stop it first");
    return NULL;
}

static void *serve_job(void *context)
{
    job_slot *slot = context;
    job_link link = {.socket = fileno(slot->stream)};
    error err;
    json_object *message = job_receive(slot->stream),
                *result = run_message(slot->server, message, &link, &err);
    if (!result && slot->server->is_stopping)
        error_prefix(&err, "the server is shutting down");
    job_send(link.socket, result ? "result" : "error", result ? result : json_object_new_string(err.message));
    json_object_put(message);
    slot->has_ended = true;
    return NULL;
}

static void clear_slot(job_slot *slot)
{
    pthread_join(slot->thread, NULL);
    (void)fclose(slot->stream);
    slot->stream = NULL;
    slot->has_ended = false;
}

static bool start_job(job_server *server, int socket)
{
    job_slot *free_slot = NULL;
    for (job_slot *slot = server->slots; slot < server->slots + MOST_JOBS; slot++) {
        if (slot->has_ended)
            clear_slot(slot);
        free_slot = slot->stream ? free_slot : slot;
    }
    if (!free_slot || !(free_slot->stream = fdopen(socket, "r")))
        return false;
    free_slot->server = server;
    free_slot->thread = thread_start(serve_job, free_slot);
    return true;
}

static void *accept_jobs(void *context)
{
    job_server *server = context;
    while (!server->is_stopping) {
        int socket = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket < 0) {
            /* Such as a lack of file descriptors, which passes. */
            g_usleep(server->is_stopping ? 0 : 100 * G_TIME_SPAN_MILLISECOND);
            continue;
        }
        setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = SEND_TIMEOUT_SECONDS},
                   sizeof(struct timeval));
        if (!start_job(server, socket)) {
            job_send(socket, "error",
                     json_object_new_string("the server has too many jobs; wait for one to end"));
            close(socket);
        }
    }
    return NULL;
}

job_server *job_server_start(world *place, const job_kind *const *kinds, error *err)
{
    int listener = job_socket_listen(world_folder(place));
    if (listener < 0) {
        error_set(err, "cannot create the socket %s/" JOB_SOCKET_NAME ": %s", world_folder(place),
                  g_strerror(errno));
        return NULL;
    }
    job_server *server = g_new0(job_server, 1);
    server->place = place;
    server->kinds = kinds;
    server->listener = listener;
    server->thread = thread_start(accept_jobs, server);
    return server;
}

void job_server_stop(job_server *server)
{
    if (!server)
        return;
    g_autofree char *path = g_build_filename(world_folder(server->place), JOB_SOCKET_NAME, NULL);
    unlink(path);
    server->is_stopping = true;
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->listener);
    /* A job takes the end of its input for the order to stop. */
    for (job_slot *slot = server->slots; slot < server->slots + MOST_JOBS; slot++) {
        if (slot->stream)
            shutdown(fileno(slot->stream), SHUT_RD);
    }
    for (job_slot *slot = server->slots; slot < server->slots + MOST_JOBS; slot++) {
        if (slot->stream)
            clear_slot(slot);
    }
    g_free(server);
}

#include "server/cli/job_run.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>

#include "core/json_fields.h"
#include "core/log.h"
#include "server/cli/output.h"
#include "server/cli/progress.h"
#include "server/world/job_link.h"

/* For the signal handler. */
static atomic_bool interrupted;
static atomic_int server_socket = -1;

static void interrupt(int signal_number G_GNUC_UNUSED)
{
    interrupted = true;
    if (server_socket >= 0)
        shutdown(server_socket, SHUT_WR);
}

/* The first Ctrl-C stops the job in good order, and a second one ends the program. */
static void handle_stop_signals(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool show_progress(void *bar, uint64_t done, uint64_t total)
{
    progress_update(bar, done, total);
    return !interrupted;
}

static json_object *run_here(const char *folder, const job_kind *kind, json_object *request,
                             job_options options, progress *bar, error *err)
{
    world_access access = options.is_shard ? WORLD_SHARD : options.only_reads ? WORLD_READ : WORLD_WRITE;
    world *place =
        world_open(folder, (world_options){access, .threads = options.threads, .is_for_job = true}, err);
    if (!place)
        return NULL;
    json_object *result =
        kind->run(place, request, &(job_link){.socket = -1, .show = show_progress, .context = bar}, err);
    error closing;
    if (world_close(place, &closing) || !result)
        return result;
    json_object_put(result);
    *err = closing;
    return NULL;
}

/* Returns whether more messages follow. */
static bool take_answer(json_object *answer, progress *bar, json_object **result, error *err)
{
    if (json_object_object_get_ex(answer, "done", NULL)) {
        progress_update(bar, json_object_get_uint64(json_object_object_get(answer, "done")),
                        json_object_get_uint64(json_object_object_get(answer, "total")));
        return true;
    }
    if (*json_get_text_or_empty(answer, "warning")) {
        log_warning("%s", json_get_text_or_empty(answer, "warning"));
        return true;
    }
    *result = json_object_get(json_object_object_get(answer, "result"));
    return error_set(
        err, "%s", answer ? json_get_text_or_empty(answer, "error") : "the server ended before the job did");
}

static json_object *hand_over(int socket, const job_kind *kind, json_object *request, progress *bar,
                              error *err)
{
    g_autoptr(FILE) answers = fdopen(socket, "r");
    json_object *message = json_object_new_object(), *result = NULL;
    json_add_text(message, "job", kind->name);
    json_add_text(message, "version", TERRABLOCK_VERSION);
    json_object_object_add(message, "request", json_object_get(request));
    job_send_message(socket, message, 0);
    log_info("The server that is running this world takes the job.");
    server_socket = socket;
    for (bool has_more = true; has_more;) {
        json_object *answer = job_receive(answers);
        has_more = take_answer(answer, bar, &result, err);
        json_object_put(answer);
    }
    server_socket = -1;
    return result;
}

json_object *job_run(const char *folder, const job_kind *kind, json_object *request, job_options options,
                     error *err)
{
    g_autoptr(progress) bar = progress_start(options.label, options.unit);
    handle_stop_signals(interrupt);
    int socket = options.only_reads || options.is_shard ? -1 : job_socket_connect(folder);
    json_object *result = socket >= 0 ? hand_over(socket, kind, request, bar, err)
                                      : run_here(folder, kind, request, options, bar, err);
    handle_stop_signals(SIG_DFL);
    return result;
}

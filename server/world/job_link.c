#include "server/world/job_link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/json_fields.h"
#include "core/log.h"

static int open_socket(const char *folder, bool listens)
{
    enum { BACKLOG = 8 };
    int directory = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return -1;
    /* A socket's address holds about 100 bytes, which the folder's own path may exceed. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" JOB_SOCKET_NAME, directory);
    if (listens)
        unlinkat(directory, JOB_SOCKET_NAME, 0);
    int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct sockaddr *name = (const struct sockaddr *)&address;
    bool ok = end >= 0 && (listens ? fchmod(end, 0600) == 0 && bind(end, name, sizeof address) == 0 &&
                                         listen(end, BACKLOG) == 0
                                   : connect(end, name, sizeof address) == 0);
    int cause = errno;
    close(directory);
    if (!ok && end >= 0)
        close(end);
    errno = cause;
    return ok ? end : -1;
}

int job_socket_connect(const char *folder)
{
    return open_socket(folder, false);
}

int job_socket_listen(const char *folder)
{
    return open_socket(folder, true);
}

void job_send_message(int socket, json_object *message, int flags)
{
    g_autofree char *line =
        g_strconcat(json_object_to_json_string_ext(message, JSON_C_TO_STRING_PLAIN), "\n", NULL);
    /* A side that has gone shows at the next read. */
    (void)send(socket, line, strlen(line), flags | MSG_NOSIGNAL);
    json_object_put(message);
}

void job_send(int socket, const char *key, json_object *value)
{
    json_object *message = json_object_new_object();
    json_object_object_add(message, key, value);
    job_send_message(socket, message, 0);
}

json_object *job_receive(FILE *stream)
{
    g_autofree char *line = NULL;
    size_t capacity = 0;
    return getline(&line, &capacity, stream) > 0 ? json_tokener_parse(line) : NULL;
}

bool job_progress(job_link *link, uint64_t done, uint64_t total)
{
    if (link->socket < 0)
        return link->show(link->context, done, total);
    if (g_get_monotonic_time() >= link->next_report) {
        link->next_report = g_get_monotonic_time() + 100 * G_TIME_SPAN_MILLISECOND;
        json_object *message = json_object_new_object();
        json_object_object_add(message, "done", json_object_new_uint64(done));
        json_object_object_add(message, "total", json_object_new_uint64(total));
        job_send_message(link->socket, message, MSG_DONTWAIT);
        link->should_stop |= poll(&(struct pollfd){link->socket, POLLRDHUP, 0}, 1, 0) > 0;
    }
    return !link->should_stop;
}

void job_warn(job_link *link, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (link->socket < 0)
        log_warning("%s", text);
    else
        job_send(link->socket, "warning", json_object_new_string(text));
}

/* The two ends of a job, and the socket between them. Each message is a line of JSON. The command sends
 * {"job", "version", "request"}, and shuts its side down to stop the job. The server answers with any number
 * of {"done", "total"} and {"warning"}, and then {"result"} or {"error"}. */
#pragma once
#include <stdio.h>

#include "server/world/jobs.h"

#define JOB_SOCKET_NAME "terrablock.sock"

struct job_link {
    int socket; /* -1 when the job runs in the command's own process, and then `show` is `job_progress` */
    bool (*show)(void *context, uint64_t done, uint64_t total);
    void *context;
    gint64 next_report;
    bool should_stop;
};

/* Both return -1 and leave the cause in errno. Only the world's owner can connect. */
int job_socket_connect(const char *folder);
int job_socket_listen(const char *folder);

/* Sends a message with one member, and frees `value`. */
void job_send(int socket, const char *key, json_object *value);
/* Frees `message`. With MSG_DONTWAIT, it is dropped when the other side is not reading. */
void job_send_message(int socket, json_object *message, int flags);
/* NULL at the end of the stream. */
json_object *job_receive(FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

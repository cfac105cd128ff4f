#include "server/session.h"

#include <curl/curl.h>

#include "core/log.h"
#include "server/limits.h"
#include "server/stages.h"
#include "server/state.h"
#include "server/tasks.h"

enum { ANSWER_MAX = 64 * 1024, HTTP_OK = 200, HTTP_NO_CONTENT = 204 };

typedef enum { SESSION_BAD_KEY, SESSION_UNKNOWN, SESSION_UNAVAILABLE, SESSION_GOOD } session_result;

typedef struct session_task {
    task base;
    connection *link; /* the loop's; gone once abandoned */
    atomic_bool is_abandoned;
    gint64 expires_us; /* on GLib's monotonic clock */
    char name[PLAYER_NAME_SIZE];
    key_answer answer;
    uint8_t challenge[CHALLENGE_SIZE];

    session_result result;
    uint8_t secret[SECRET_SIZE];
    profile owner;
    error trouble; /* with the service */
} session_task;

static char *question_url(const session_task *check)
{
    const server *srv = check->base.srv;
    const buffer *key = server_key_public(srv->key);
    buffer hashed = {0};
    buffer_put(&hashed, check->secret, SECRET_SIZE);
    buffer_put(&hashed, key->data, key->size);
    char hash[SESSION_HASH_SIZE];
    session_hash(hashed.data, hashed.size, hash);
    buffer_free(&hashed);

    g_autofree char *name = g_uri_escape_string(check->name, NULL, false);
    g_autofree char *path =
        g_strdup_printf("session/minecraft/hasJoined?username=%s&serverId=%s", name, hash);
    return g_build_path("/", srv->config->session_url, path, NULL);
}

static size_t collect(const char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
    GString *body = context;
    g_string_append_len(body, bytes, (gssize)size);
    return body->len <= ANSWER_MAX ? size : 0;
}

static int is_abandoned(void *context, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got G_GNUC_UNUSED,
                        curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    session_task *check = context;
    return check->is_abandoned;
}

/* The HTTP status, or 0. Time spent in the queue counts, so a queue cannot outgrow the service. */
static long fetch(session_task *check, GString *body)
{
    long left_ms = (check->expires_us - g_get_monotonic_time()) / 1000;
    if (left_ms <= 0) {
        error_set(&check->trouble, "too many logins wait for it");
        return 0;
    }
    g_autofree char *url = question_url(check);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Terrablock/" TERRABLOCK_VERSION);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, left_ms);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_abandoned);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, check);

    long status = 0;
    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        error_set(&check->trouble, "it answered with status %ld and no profile of that name", status);
    } else {
        error_set(&check->trouble, "%s", curl_easy_strerror(code));
    }
    curl_easy_cleanup(curl);
    return status;
}

static void ask(task *self)
{
    session_task *check = (session_task *)self;
    if (!server_key_open(self->srv->key, &check->answer, check->challenge, check->secret))
        return;
    g_autoptr(GString) body = g_string_new(NULL);
    long status = fetch(check, body);
    if (status == HTTP_OK && profile_from_json(body->str, &check->owner) &&
        g_ascii_strcasecmp(check->owner.name, check->name) == 0)
        check->result = SESSION_GOOD;
    else
        check->result = status == HTTP_NO_CONTENT ? SESSION_UNKNOWN : SESSION_UNAVAILABLE;
}

static void conclude(connection *link, session_task *check)
{
    /* Whatever came early was not decrypted, and a client with a bad key could not read a reason. */
    if (check->result == SESSION_BAD_KEY || link->in.bytes.size > 0) {
        connection_close(link, NULL);
        return;
    }
    connection_encrypt(link, check->secret);
    if (check->result == SESSION_UNKNOWN) {
        connection_close(
            link, "Your account could not be verified. Restart the game and its launcher, then try again.");
    } else if (check->result == SESSION_UNAVAILABLE) {
        log_warning("the session service did not vouch for %s: %s", check->name, check->trouble.message);
        connection_close(link, "The session service is not answering. Try again in a minute.");
    } else if (link->stage != STAGE_CLOSING) {
        link->profile = check->owner;
        check->owner.properties = (buffer){0};
        stage_admit(link);
    }
}

static void answered(task *self)
{
    session_task *check = (session_task *)self;
    if (!check->is_abandoned) {
        check->link->session = NULL;
        conclude(check->link, check);
    }
    buffer_free(&check->owner.properties);
    g_free(check);
}

void session_check(connection *link, const key_answer *answer)
{
    session_task *check = g_new(session_task, 1);
    *check =
        (session_task){.base = {.work = ask, .done = answered},
                       .link = link,
                       .expires_us = g_get_monotonic_time() + SESSION_TIMEOUT_MS * G_TIME_SPAN_MILLISECOND,
                       .answer = *answer,
                       .result = SESSION_BAD_KEY};
    g_strlcpy(check->name, link->profile.name, sizeof check->name);
    memcpy(check->challenge, link->challenge, CHALLENGE_SIZE);
    link->session = check;
    tasks_submit_login(link->srv, &check->base);
}

void session_abandon(connection *link)
{
    session_task *check = g_steal_pointer(&link->session);
    if (!check)
        return;
    check->is_abandoned = true;
    if (tasks_cancel(&check->base))
        g_free(check);
}

#include "server/gps/gpsd.h"

#include "core/log.h"
#include "server/state.h"

#define WATCH "?WATCH={\"enable\":true,\"json\":true}\n"

enum { USUAL_PORT = 2947, RETRY_TICKS = TICKS_PER_SECOND, KEEP_ALIVE_S = 10, LONGEST_LINE = 64 * 1024 };

struct gpsd_link {
    server *srv;
    trackers *all;
    char *host, port[8], *state;
    uv_getaddrinfo_t lookup;
    struct addrinfo *addresses, *untried;
    uv_connect_t connecting;
    uv_tcp_t socket;
    bool is_busy, has_socket, is_stopping;
    int idle_ticks;
    GString *line;
};

/* Logged once, however often it is tried again. */
static void set_state(gpsd_link *link, const char *what, int cause)
{
    g_autofree char *state = g_strdup_printf("gpsd at %s:%s %s%s%s", link->host, link->port, what,
                                             cause ? ": " : "", cause ? uv_strerror(cause) : "");
    if (link->is_stopping || g_strcmp0(state, link->state) == 0)
        return;
    log_line(cause ? LOG_WARNING : LOG_INFO, "%s", state);
    g_free(link->state);
    link->state = g_steal_pointer(&state);
}

static void try_next_address(gpsd_link *link);

static void on_closed(uv_handle_t *socket)
{
    try_next_address(socket->data);
}

static void hang_up(gpsd_link *link)
{
    if (link->has_socket)
        uv_close((uv_handle_t *)&link->socket, on_closed);
    link->has_socket = false;
}

static void take_line(gpsd_link *link)
{
    gps_fix fix;
    error unused; /* too many others are live; the next fix may find room */
    if (strstr(link->line->str, "\"TPV\"") && fix_from_gpsd(link->line->str, &fix))
        trackers_report(link->all, "gpsd", "gpsd", fix, &unused);
    g_string_truncate(link->line, 0);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *bytes)
{
    gpsd_link *link = socket->data;
    if (size < 0) {
        set_state(link, "is lost", (int)size);
        hang_up(link);
    }
    for (ssize_t i = 0; i < size; i++) {
        if (bytes->base[i] == '\n')
            take_line(link);
        else if (link->line->len < LONGEST_LINE)
            g_string_append_c(link->line, bytes->base[i]);
    }
}

static void on_connected(uv_connect_t *request, int status)
{
    gpsd_link *link = request->data;
    uv_stream_t *socket = (uv_stream_t *)&link->socket;
    if (status == 0)
        status = MIN(uv_try_write(socket, &(uv_buf_t){(char *)WATCH, strlen(WATCH)}, 1), 0);
    if (status != 0) {
        if (!link->untried)
            set_state(link, "does not answer", status);
        hang_up(link);
        return;
    }
    link->untried = NULL;
    set_state(link, "is connected", 0);
    g_string_truncate(link->line, 0);
    uv_tcp_keepalive(&link->socket, true, KEEP_ALIVE_S);
    uv_read_start(socket, server_lend_buffer, on_read);
}

static void try_next_address(gpsd_link *link)
{
    const struct addrinfo *next = link->untried;
    if (!next || link->is_stopping) {
        g_clear_pointer(&link->addresses, uv_freeaddrinfo);
        link->is_busy = false;
        link->idle_ticks = RETRY_TICKS;
        return;
    }
    link->untried = next->ai_next;
    uv_tcp_init(&link->srv->loop, &link->socket);
    link->socket.data = link->connecting.data = link;
    link->has_socket = true;
    int status = uv_tcp_connect(&link->connecting, &link->socket, next->ai_addr, on_connected);
    if (status != 0)
        on_connected(&link->connecting, status);
}

static void on_looked_up(uv_getaddrinfo_t *request, int status, struct addrinfo *addresses)
{
    gpsd_link *link = request->data;
    if (status != 0)
        set_state(link, "cannot be found", status);
    link->addresses = link->untried = addresses;
    try_next_address(link);
}

static void on_tick(void *context)
{
    gpsd_link *link = context;
    if (link->is_busy || link->idle_ticks-- > 0)
        return;
    link->is_busy = true;
    link->lookup.data = link;
    int status = uv_getaddrinfo(&link->srv->loop, &link->lookup, on_looked_up, link->host, link->port,
                                &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (status != 0)
        on_looked_up(&link->lookup, status, NULL);
}

static void on_stopping(void *context)
{
    gpsd_link *link = context;
    link->is_stopping = true;
    hang_up(link);
}

static void on_free(void *context)
{
    gpsd_link *link = context;
    g_string_free(link->line, true);
    g_free(link->host);
    g_free(link->state);
    g_free(link);
}

gpsd_link *gpsd_follow(server *srv, trackers *all, const char *address, error *err)
{
    static const server_hooks hooks = {.tick = on_tick, .stopping = on_stopping, .free = on_free};
    g_autofree char *url = g_strconcat(strstr(address, "://") ? "" : "gpsd://", address, NULL), *host = NULL;
    int port = -1;
    if (!g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, &port, NULL) || !*host || port == 0) {
        error_set(err, "gpsd in terrablock.conf is \"%s\", but must be like localhost or 192.168.1.5:2947",
                  address);
        return NULL;
    }
    gpsd_link *link = g_new(gpsd_link, 1);
    *link = (gpsd_link){srv, all, g_steal_pointer(&host), .line = g_string_new(NULL)};
    g_snprintf(link->port, sizeof link->port, "%d", port < 0 ? USUAL_PORT : port);
    server_add_hooks(srv, &hooks, link);
    return link;
}

const char *gpsd_state(const gpsd_link *link)
{
    return link->state ? link->state : "gpsd is being called";
}

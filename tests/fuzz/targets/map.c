/* A request to the map of a running server. None is its own fault, and all JSON that it sends is JSON.
 * An input is "METHOD PATH", lines of headers, an empty line and a body. The rest is added. */
#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

#include "fuzz/fuzz.h"
#include "fuzz/live_server.h"

static live_server live;
static struct sockaddr_in address;

static void prepare_map(void)
{
    live = live_server_start();
    g_autoptr(GUri) link = g_uri_parse(map_link(live.map), G_URI_FLAGS_NONE, NULL);
    address = (struct sockaddr_in){AF_INET, htons((uint16_t)g_uri_get_port(link)),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static GString *compose(const char *text, size_t size)
{
    const char *gap = memmem(text, size, "\n\n", 2), *body = gap ? gap + 2 : text + size;
    g_autofree char *head = g_strndup(text, gap ? (size_t)(gap - text) : size);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(g_strdelimit(head, "\r", ' ')), "\n", 0);
    GString *request = g_string_new(lines[0]);
    g_string_append_printf(request, " HTTP/1.1\r\nConnection: close\r\nContent-Length: %td\r\n",
                           text + size - body);
    for (int i = 1; lines[0] && lines[i]; i++) {
        /* With these, or by continuing a line of ours, it could leave the server waiting for more. */
        if (g_ascii_isalpha(*lines[i]) && !strcasestr(lines[i], "Content-Length") &&
            !strcasestr(lines[i], "Connection"))
            g_string_append_printf(request, "%s\r\n", lines[i]);
    }
    if (!strstr(head, "\nHost:"))
        g_string_append(request, "Host: localhost\r\n");
    if (!strstr(head, "\nAuthorization:"))
        g_string_append_printf(request, "Authorization: Bearer %s\r\n", map_token(live.map));
    return g_string_append_len(g_string_append(request, "\r\n"), body, text + size - body);
}

static GString *exchange(const GString *request)
{
    int line = socket(AF_INET, SOCK_STREAM, 0);
    /* Or closed connections would use up the ports. */
    setsockopt(line, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (connect(line, (struct sockaddr *)&address, sizeof address) != 0)
        g_error("cannot reach the map");
    send(line, request->str, request->len, 0);
    GString *answer = g_string_new(NULL);
    for (ssize_t got = 1; got > 0 && !strstr(answer->str, "text/event-stream");) {
        uv_run(&live.srv->loop, UV_RUN_NOWAIT);
        struct pollfd waits[] = {{line, POLLIN, 0}, {uv_backend_fd(&live.srv->loop), POLLIN, 0}};
        char piece[1 << 14];
        if (poll(waits, 2, PULSE_MS) > 0 && waits[0].revents && (got = read(line, piece, sizeof piece)) > 0)
            g_string_append_len(answer, piece, got);
    }
    close(line);
    return answer;
}

static void check_json(const char *text)
{
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    if (!g_utf8_validate(text, -1, NULL) ||
        yajl_parse(parser, (const uint8_t *)text, strlen(text)) != yajl_status_ok ||
        yajl_complete_parse(parser) != yajl_status_ok)
        g_error("the answer is not JSON: %s", text);
    yajl_free(parser);
}

/* Returns whether the status is 200. */
static bool ask(const char *text, size_t size)
{
    g_autoptr(GString) request = compose(text, size);
    g_autoptr(GString) answer = exchange(request);
    char *gap = strstr(answer->str, "\r\n\r\n");
    if (!gap)
        return false;
    *gap = '\0';
    const char *head = answer->str, *body = gap + strlen("\r\n\r\n");
    if (g_str_has_prefix(head, "HTTP/1.1 500"))
        g_error("the server blames itself: %s", body);
    if (*body && strstr(head, "Content-Type: application/json") && !strstr(head, "Content-Encoding"))
        check_json(body);
    return g_str_has_prefix(head, "HTTP/1.1 200");
}

static void try_request(const uint8_t *bytes, size_t size)
{
    static const char undo[] = "POST /api/admin/design/undo";
    /* Designs that piled up would make every later request slow. */
    bool may_have_designed = ask((const char *)bytes, size) && size > 0 && bytes[0] == 'P';
    while (may_have_designed)
        may_have_designed = ask(undo, strlen(undo));
    live_server_settle(live.srv);
}

static void sow_map(void)
{
    static const char *const requests[] = {
        "GET /index.html\nAccept-Encoding: gzip\nIf-None-Match: \"0\"",
        "HEAD /healthz\nHost: [::1]:80",
        "GET /metrics\nAuthorization: Bearer x",
        "GET /tiles/regions/0/-1/0.png?v=2",
        "GET /xyz/height/22/0/1.png",
        "GET /surface/0/1/0.bin",
        "GET /faces/0/-2.bin",
        "GET /api/world",
        "GET /api/events",
        "GET /api/search?q=0.0001,0&x=1&z=2",
        "GET /api/point?x=1&z=-2",
        "GET /api/point?at=0,0%C2%B0",
        ("GET /api/gps/report?token=" LIVE_SECRET
         "&lat=0.0001&lon=0&id=Ann&altitude=3&accuracy=5&timestamp=1748772900"),
        ("POST /api/gps/report\nContent-Type: "
         "application/x-www-form-urlencoded\n\nlocation=0.0001,0&id=a+b%21"),
        "GET /api/gps",
        "GET /api/design/profile?line=0,0,5,5,9,-3",
        "GET /api/design/profile?points=1,2",
        "GET /api/admin/design/volume?design=main\nOrigin: http://localhost\nSec-Fetch-Site: same-origin",
        "POST /api/admin/estimate\n\n{\"polygon\":[[0,0],[9,0],[0,9.5]]}",
        "POST /api/admin/estimate\n\n{\"bbox\":\"0,0,0.0001,0.0001\"}",
        "POST /api/admin/jobs\n\n{\"box\":{\"min_x\":0,\"min_z\":0,\"max_x\":9,\"max_z\":9},\"force\":false}",
        "POST /api/admin/jobs/1/cancel",
        "POST /api/admin/teleport\n\n{\"player\":\"Ann\",\"x\":1,\"z\":2}",
        ("POST "
         "/api/admin/design\n\n{\"orders\":[{\"do\":\"add\",\"key\":\"a\",\"x\":0,\"z\":0,\"height_m\":2,"
         "\"radius_m\":1,\"slope_deg\":45},{\"do\":\"change\",\"id\":\"a\",\"name\":\"b\",\"raise_m\":1},"
         "{\"do\":\"link\",\"from\":\"a\",\"to\":7},{\"do\":\"off\",\"design\":\"main\"}]}"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        buffer seed = {0};
        buffer_put(&seed, requests[i], strlen(requests[i]));
        seed_add(&seed);
    }
}

const fuzz_target map_target = {"map", try_request, prepare_map, sow_map, .is_text = true};

#include "server/map/routing.h"

#include "server/map/answers.h"
#include "server/map/state.h"

enum { MOST_BODY_BYTES = 64000 };

static bool match(const char *pattern, const char *path, GPtrArray *parts)
{
    g_ptr_array_set_size(parts, 0);
    while (*pattern) {
        if (*pattern != '*') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        bool takes_rest = pattern[1] == '*';
        pattern += 1 + takes_rest;
        size_t length = strcspn(path, takes_rest ? "" : (const char[]){'/', *pattern, '\0'});
        g_ptr_array_add(parts, g_strndup(path, length));
        path += length;
    }
    return *path == '\0';
}

static void answer_with_header(request *req, unsigned status, const char *name, const char *value,
                               const char *json)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(json), (void *)json, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(response, "Content-Type", "application/json");
    MHD_add_response_header(response, name, value);
    answer(req, status, response);
}

/* The first pattern that matches decides which methods there are. */
static void find_route(request *req, const route *routes, const char *method, const char *path)
{
    const route *first = routes;
    while (first->pattern && !match(first->pattern, path, req->parts))
        first++;
    if (!first->pattern) {
        answer_error(req, MHD_HTTP_NOT_FOUND, "there is no such page");
        return;
    }
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const route *way = first; g_strcmp0(way->pattern, first->pattern) == 0; way++) {
        if (g_str_equal(way->method, g_str_equal(method, "HEAD") ? "GET" : method))
            req->way = way;
        g_string_append_printf(allowed, "%s%s", way == first ? "" : ", ", way->method);
    }
    if (!req->way)
        answer_with_header(req, MHD_HTTP_METHOD_NOT_ALLOWED, "Allow", allowed->str,
                           "{\"error\":\"the Allow header lists the methods of this address\"}");
}

static uint64_t body_size(const request *req)
{
    const char *length = request_header(req, "Content-Length");
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

bool request_has_body(const request *req)
{
    return body_size(req) > 0 || request_header(req, "Transfer-Encoding");
}

static void check_request(request *req)
{
    const guard *rules = req->map->rules;
    bool is_admin = req->way->is_admin;
    if (is_admin && !guard_is_own_page(rules, request_header(req, "Host"), request_header(req, "Origin"),
                                       request_header(req, "Sec-Fetch-Site")))
        answer_error(req, MHD_HTTP_FORBIDDEN, "another site's page may not do this");
    else if (is_admin && !guard_has_token(rules, request_header(req, "Authorization")))
        answer_error(req, MHD_HTTP_UNAUTHORIZED,
                     "this needs the token that the server printed as it started");
    else if (request_header(req, "Transfer-Encoding"))
        answer_error(req, MHD_HTTP_LENGTH_REQUIRED, "a body needs a Content-Length");
    else if (body_size(req) > (is_admin || req->way->takes_body ? MOST_BODY_BYTES : 0))
        answer_error(req, MHD_HTTP_CONTENT_TOO_LARGE, "the body is too large");
}

bool route_request(request *req, const route *routes, const char *method, const char *path)
{
    /* A proxy may pass on the public URL's own path, or strip it. */
    const char *prefix = guard_prefix(req->map->rules);
    const char *rest = g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path;
    if (!guard_knows_host(req->map->rules, request_header(req, "Host"))) {
        answer_error(req, MHD_HTTP_MISDIRECTED_REQUEST,
                     "the map does not answer to this name: set its url in terrablock.conf");
    } else if (*prefix && !*rest) {
        g_autofree char *folder = g_uri_escape_string(strrchr(prefix, '/') + 1, NULL, false);
        g_autofree char *location = g_strconcat(folder, "/", NULL);
        answer_with_header(req, MHD_HTTP_FOUND, "Location", location, "{}");
    } else {
        path = *rest == '/' ? rest : path;
        find_route(req, routes, method, path + (*path == '/'));
    }
    if (req->way)
        check_request(req);
    return !req->response;
}

#include "gen/download/address.h"

#include <glib.h>
#include <string.h>

char *address_host(const char *url)
{
    g_autoptr(GUri) parts = g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    const char *name = parts ? g_uri_get_host(parts) : NULL;
    if (!name || !*name || *name == '.' || strchr(name, '/') ||
        (strcmp(g_uri_get_scheme(parts), "http") != 0 && strcmp(g_uri_get_scheme(parts), "https") != 0))
        return NULL;
    g_autofree char *host = g_ascii_strdown(name, -1);
    int port = g_uri_get_port(parts);
    return port < 0 ? g_steal_pointer(&host) : g_strdup_printf("%s:%d", host, port);
}

char *address_through(const char *mirror, const char *url)
{
    g_autofree char *host = address_host(url);
    g_autofree char *mirror_host = address_host(mirror);
    if (!*mirror || g_strcmp0(host, mirror_host) == 0 ||
        g_regex_match_simple("^(localhost|127(\\.\\d+){3}|::1)(:\\d+)?$", host, 0, 0))
        return g_strdup(url);
    return g_build_path("/", mirror, strstr(url, "://") + 3, NULL);
}

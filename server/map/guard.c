#include "server/map/guard.h"

#include <mbedtls/constant_time.h>
#include <stdint.h>
#include <string.h>

#include "core/files.h"
#include "net/crypto.h"

enum { TOKEN_BYTES = 16, SHORTEST_TOKEN = 16, LONGEST_TOKEN = 256, DIGEST_BYTES = 32 };

struct guard {
    char *token, *policy, *prefix;
    GUri *public_url; /* NULL when none is set */
};

static char *new_token(void)
{
    uint8_t bytes[TOKEN_BYTES];
    random_bytes(bytes, sizeof bytes);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < sizeof bytes; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_string_free(text, false);
}

static bool load_token(guard *rules, const char *folder, error *err)
{
    g_autofree char *path = g_build_filename(folder, "map-token", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *made = new_token();
        GError *cause = NULL;
        if (!g_file_set_contents_full(
                path, made, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, &cause))
            return error_take(err, cause);
    }
    if (!(rules->token = file_read_text(path, LONGEST_TOKEN, err)))
        return false;
    size_t length = strlen(g_strstrip(rules->token));
    return (length >= SHORTEST_TOKEN &&
            strspn(rules->token, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_") == length) ||
           error_set(err, "%s must hold at least %d letters, digits, - or _; delete it to get a new token",
                     path, SHORTEST_TOKEN);
}

/* NULL unless it is an http or https URL whose host could stand in a header. */
static GUri *parse_web_url(const char *text)
{
    g_autoptr(GUri) url = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    const char *host = url ? g_uri_get_host(url) : NULL;
    bool ok = host && *host && !host[strspn(host, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".-_:*")] &&
              g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(url));
    return ok ? g_steal_pointer(&url) : NULL;
}

static char *origin_of(GUri *url)
{
    int usual = g_str_equal(g_uri_get_scheme(url), "https") ? 443 : 80, port = g_uri_get_port(url);
    return g_uri_join(G_URI_FLAGS_NONE, g_uri_get_scheme(url), NULL, g_uri_get_host(url),
                      port == usual ? -1 : port, "", NULL, NULL);
}

static bool write_policy(guard *rules, const char *background, error *err)
{
    g_autoptr(GString) pattern = g_string_new(background);
    g_string_replace(pattern, "{s}", "*", 0);
    g_autoptr(GUri) url = parse_web_url(pattern->str);
    if (*background &&
        !(url && strstr(background, "{z}") && strstr(background, "{x}") && strstr(background, "{y}")))
        return error_set(
            err, "the map's background in terrablock.conf must be like https://example.org/{z}/{x}/{y}.png");
    g_autofree char *origin = url ? origin_of(url) : NULL;
    rules->policy = g_strconcat("default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; "
                                "frame-ancestors 'self'; img-src 'self' data: blob:",
                                origin ? " " : NULL, origin, NULL);
    return true;
}

static bool read_public_url(guard *rules, const char *text, error *err)
{
    GUri *url = rules->public_url = parse_web_url(text);
    if (*text && (!url || g_uri_get_query(url) || g_uri_get_fragment(url)))
        return error_set(err, "the map's url in terrablock.conf must be like https://example.org/map/");
    rules->prefix = g_strdup(url ? g_uri_get_path(url) : "");
    if (g_str_has_suffix(rules->prefix, "/"))
        rules->prefix[strlen(rules->prefix) - 1] = '\0';
    return true;
}

guard *guard_new(const map_settings *config, const char *folder, error *err)
{
    guard *rules = g_new0(guard, 1);
    if (read_public_url(rules, config->url, err) && write_policy(rules, config->background, err) &&
        load_token(rules, folder, err))
        return rules;
    guard_free(rules);
    return NULL;
}

void guard_free(guard *rules)
{
    if (!rules)
        return;
    g_clear_pointer(&rules->public_url, g_uri_unref);
    g_free(rules->token);
    g_free(rules->policy);
    g_free(rules->prefix);
    g_free(rules);
}

const char *guard_token(const guard *rules)
{
    return rules->token;
}

const char *guard_content_policy(const guard *rules)
{
    return rules->policy;
}

const char *guard_prefix(const guard *rules)
{
    return rules->prefix;
}

bool guard_knows_host(const guard *rules, const char *host)
{
    if (!host)
        return true; /* no browser */
    g_autofree char *text = g_strconcat("http://", host, NULL),
                    *local = g_strconcat(g_get_host_name(), ".local", NULL);
    g_autoptr(GUri) url = parse_web_url(text);
    if (!url)
        return false;
    const char *known[] = {"localhost", g_get_host_name(), local,
                           rules->public_url ? g_uri_get_host(rules->public_url) : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i] && g_ascii_strcasecmp(g_uri_get_host(url), known[i]) == 0)
            return true;
    }
    return g_hostname_is_ip_address(g_uri_get_host(url));
}

bool guard_is_own_page(const guard *rules, const char *host, const char *origin, const char *fetch_site)
{
    if (fetch_site)
        return g_str_equal(fetch_site, "same-origin") || g_str_equal(fetch_site, "none");
    if (!origin)
        return true; /* a script, or a GET from the page itself */
    g_autofree char *public_origin = rules->public_url ? origin_of(rules->public_url) : NULL;
    const char *authority = strstr(origin, "://");
    return (public_origin && g_ascii_strcasecmp(origin, public_origin) == 0) ||
           (host && authority && g_ascii_strcasecmp(authority + strlen("://"), host) == 0);
}

static void digest(const char *text, uint8_t out[DIGEST_BYTES])
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)text, -1);
    g_checksum_get_digest(sum, out, &(gsize){DIGEST_BYTES});
}

/* Digests are compared, so that the time tells neither the token's letters nor its length. */
bool tokens_equal(const char *given, const char *wanted)
{
    uint8_t first[DIGEST_BYTES], second[DIGEST_BYTES];
    digest(given, first);
    digest(wanted, second);
    return mbedtls_ct_memcmp(first, second, DIGEST_BYTES) == 0;
}

const char *bearer_token(const char *authorization)
{
    const char scheme[] = "Bearer ";
    return authorization && g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) == 0
               ? authorization + strlen(scheme)
               : NULL;
}

bool guard_has_token(const guard *rules, const char *authorization)
{
    const char *given = bearer_token(authorization);
    return given && tokens_equal(given, rules->token);
}

/* Who may ask what of the map, and under which names and paths. Constant once made. */
#pragma once
#include "config/settings.h"

typedef struct guard guard;

/* Reads the token from the world's folder, or makes it. Fails for a setting that is no usable URL. */
guard *guard_new(const map_settings *config, const char *folder, error *err);
/* Accepts NULL. */
void guard_free(guard *rules);

const char *guard_token(const guard *rules);
const char *guard_content_policy(const guard *rules);
/* The path of the public URL, without a slash at its end. */
const char *guard_prefix(const guard *rules);

/* Each takes the values of headers, NULL where there is none. */

/* Another site can point its own domain name at this computer, so only names that are known pass. */
bool guard_knows_host(const guard *rules, const char *host);
bool guard_is_own_page(const guard *rules, const char *host, const char *origin, const char *fetch_site);
bool guard_has_token(const guard *rules, const char *authorization);
/* NULL when the header holds none. */
const char *bearer_token(const char *authorization);

bool tokens_equal(const char *given, const char *wanted);

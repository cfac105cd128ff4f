#include "server/players/gate.h"

#include "server/players/access_change.h"
#include "server/players/access_file.h"
#include "server/state.h"

/* A ban or a mute sticks to the name as well as to the account. A privilege goes by the account, once that is
 * known, because names change hands. */
static bool is_about(const access_entry *entry, access_list list, const connection *link)
{
    if (list == LIST_ADDRESS_BANS)
        return strcmp(entry->name, link->address) == 0;
    bool name_counts =
        list == LIST_BANS || list == LIST_MUTES || uuid_is_nil(entry->id) || link->srv->auth == AUTH_NONE;
    return (!uuid_is_nil(entry->id) && uuid_equal(entry->id, link->profile.id)) ||
           (name_counts && g_ascii_strcasecmp(entry->name, link->profile.name) == 0);
}

static access_entry *entry_about(const connection *link, access_list list)
{
    if (list == LIST_OPERATORS && link->srv->auth == AUTH_NONE)
        return NULL;
    const GPtrArray *entries = link->srv->lists[list];
    for (guint i = 0; i < entries->len; i++) {
        access_entry *entry = entries->pdata[i];
        if (is_about(entry, list, link) && !access_has_expired(entry))
            return entry;
    }
    return NULL;
}

static bool listens_on_loopback(const server *srv)
{
    return g_str_has_prefix(srv->host, "127.") || strcmp(srv->host, "::1") == 0;
}

const char *gate_warning(const server *srv)
{
    if (srv->auth != AUTH_NONE || listens_on_loopback(srv))
        return NULL;
    return "there is no authentication on a public address: anyone can join under any name, so "
           "ops.json is ignored, and bans and the whitelist are easy to get around";
}

bool server_uses_operator_list(const server *srv)
{
    return srv->auth != AUTH_NONE;
}

bool server_makes_everyone_operator(const server *srv)
{
    return srv->auth == AUTH_NONE && listens_on_loopback(srv);
}

player_rank gate_rank(const connection *link)
{
    if (link->srv->auth == AUTH_NONE)
        return server_makes_everyone_operator(link->srv) ? RANK_OWNER : RANK_PLAYER;
    const access_entry *entry = entry_about(link, LIST_OPERATORS);
    return entry ? entry->rank : RANK_PLAYER;
}

bool player_is_muted(const player *who)
{
    return entry_about(who->link, LIST_MUTES) != NULL;
}

bool player_may_build(const player *who)
{
    return player_is_among(who, who->srv->config->build);
}

bool player_is_among(const player *who, build_permission allowed)
{
    return allowed == BUILD_EVERYONE || (allowed != BUILD_NOBODY && who->rank > RANK_PLAYER) ||
           (allowed == BUILD_WHITELISTED && entry_about(who->link, LIST_WHITELIST));
}

static char *ban_notice(const access_entry *ban)
{
    GString *notice = g_string_new("You are banned from this server.");
    if (ban->reason)
        g_string_append_printf(notice, "\nReason: %s", ban->reason);
    if (ban->expires != 0) {
        g_autofree char *date = access_date_text(ban->expires);
        g_string_append_printf(notice, "\nThe ban ends on %s.", date);
    }
    return g_string_free(notice, false);
}

static char *refusal_by_lists(const connection *link)
{
    const access_entry *ban = entry_about(link, LIST_BANS);
    if (!ban)
        ban = entry_about(link, LIST_ADDRESS_BANS);
    if (ban)
        return ban_notice(ban);
    bool is_operator = link->who ? link->who->rank > RANK_PLAYER : entry_about(link, LIST_OPERATORS) != NULL;
    if (link->srv->whitelist_is_on && !is_operator && !entry_about(link, LIST_WHITELIST))
        return g_strdup("You are not on this server's whitelist.");
    return NULL;
}

static bool is_same_person(const connection *a, const connection *b)
{
    return uuid_equal(a->profile.id, b->profile.id) ||
           g_ascii_strcasecmp(a->profile.name, b->profile.name) == 0;
}

char *gate_refusal(const connection *link)
{
    char *refusal = refusal_by_lists(link);
    if (refusal)
        return refusal;
    int others = 0;
    for (const GList *node = link->srv->connections.head; node; node = node->next)
        others += connection_is_admitted(node->data) && !is_same_person(node->data, link);
    const access_entry *op = entry_about(link, LIST_OPERATORS);
    bool has_room = others < link->srv->config->max_players || (op && op->bypasses_limit);
    return has_room ? NULL : g_strdup("The server is full.");
}

void gate_enter(const connection *link)
{
    server *srv = link->srv;
    for (GList *node = srv->connections.head; node; node = node->next) {
        if (connection_is_admitted(node->data) && is_same_person(node->data, link))
            connection_close(node->data, "You logged in from another place.");
    }
    for (access_list list = 0; list < LIST_COUNT && srv->auth != AUTH_NONE; list++) {
        access_entry *entry = list != LIST_ADDRESS_BANS ? entry_about(link, list) : NULL;
        if (entry && uuid_is_nil(entry->id))
            access_change_list(srv, 0, list, CHANGE_TIE,
                               &(access_entry){.id = link->profile.id, .name = entry->name});
    }
}

void gate_enforce(server *srv)
{
    for (GList *node = srv->connections.head; node; node = node->next) {
        connection *link = node->data;
        if (!connection_is_admitted(link))
            continue;
        if (link->who && srv->auth != AUTH_NONE)
            player_set_rank(link->who, gate_rank(link));
        g_autofree char *refusal = refusal_by_lists(link);
        if (refusal)
            connection_close(link, refusal);
    }
}

bool gate_open(server *srv, error *err)
{
    srv->whitelist_is_on = srv->config->whitelist;
    return access_files_load(world_folder(srv->place), srv->lists, err);
}

void gate_close(server *srv)
{
    access_lists_free(srv->lists);
}

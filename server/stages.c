#include "server/stages.h"

#include "net/wire.h"
#include "server/limits.h"
#include "server/listener.h"
#include "server/listing.h"
#include "server/players/arrival.h"
#include "server/players/chat.h"
#include "server/players/gate.h"
#include "server/session.h"
#include "server/state.h"

static void on_intention(connection *link, reader *in)
{
    client_intent intent;
    int protocol;
    if (!read_intention(in, &protocol, &intent))
        return;
    const game_version *version = version_of_protocol(protocol);
    if (version)
        link->out.version = version;
    link->stage = intent == INTENT_STATUS ? STAGE_STATUS_REQUEST : STAGE_HELLO;
    if (link->stage == STAGE_HELLO && !version) {
        g_autofree char *reason = g_strdup_printf(
            "This server takes Minecraft Java Edition %s. Choose one of these in your launcher.",
            version_names());
        connection_close(link, reason);
    }
}

static void on_status_request(connection *link, reader *in)
{
    if (!read_end(in))
        return;
    server_listing listing = listing_of(link->srv);
    send_status(&link->out, &listing);
    link->stage = STAGE_PING;
}

static void on_ping(connection *link, reader *in)
{
    uint64_t number = reader_u64(in);
    if (!read_end(in))
        return;
    send_long(&link->out, STATUS_OUT_PONG_RESPONSE, number);
    connection_close(link, NULL);
}

void stage_admit(connection *link)
{
    g_autofree char *refusal = gate_refusal(link);
    if (refusal) {
        connection_close(link, refusal);
        return;
    }
    gate_enter(link);
    send_login_finished(&link->out, &link->profile);
    link->in.compressed = true;
    link->stage = STAGE_LOGIN_ACKNOWLEDGED;
}

static void on_hello(connection *link, reader *in)
{
    if (!read_hello(in, link->profile.name))
        return;
    link->deadline_ms += LOGIN_TIMEOUT_MS - GREETING_TIMEOUT_MS;
    if (link->profile.name[0] == '\0') {
        connection_close(link, "A name has 1 to 16 characters, without spaces or accents.");
    } else if (link->srv->auth == AUTH_ONLINE) {
        random_bytes(link->challenge, sizeof link->challenge);
        send_key_request(&link->out, link->srv->key, link->challenge);
        link->stage = STAGE_KEY;
    } else if (link->srv->auth == AUTH_VELOCITY) {
        send_forwarding_request(&link->out);
        link->stage = STAGE_FORWARDING;
    } else {
        link->profile.id = uuid_offline(link->profile.name);
        stage_admit(link);
    }
}

static void on_key(connection *link, reader *in)
{
    key_answer answer;
    if (!read_key(in, &answer))
        return;
    link->stage = STAGE_SESSION_CHECK;
    session_check(link, &answer);
}

static void on_forwarding(connection *link, reader *in)
{
    char address[ADDRESS_SIZE];
    forwarding_result result =
        read_forwarding(in, link->srv->config->velocity_secret, &link->profile, address);
    if (result == FORWARDING_ABSENT) {
        connection_close(link, "Connect through this server's Velocity proxy, with modern forwarding.");
    } else if (result == FORWARDING_FORGED) {
        connection_close(link, "The proxy's signature could not be verified.");
    } else {
        address_normalise(address, link->address);
        stage_admit(link);
    }
}

static void on_login_acknowledged(connection *link, reader *in)
{
    link->stage = STAGE_KNOWN_PACKS;
    if (read_end(in))
        send_pack_offer(&link->out);
}

static void on_known_packs(connection *link, reader *in)
{
    bool has_core_pack;
    if (!read_known_packs(in, &has_core_pack))
        return;
    server *srv = link->srv;
    buffer *frames = &srv->registries[link->out.version->index][has_core_pack];
    if (frames->size == 0) {
        outbox out = {.version = link->out.version, .compressed = true};
        send_registries(&out, geo_height(generator_geo(server_generator(srv))), has_core_pack);
        *frames = out.frames;
        buffer_free(&out.body);
    }
    send_frames(&link->out, frames);
    link->stage = STAGE_SPAWN;
}

static void on_finish_configuration(connection *link, reader *in)
{
    link->stage = STAGE_PLAYING;
    if (read_end(in))
        player_enter(link);
}

static void on_options(connection *link, reader *in)
{
    client_options options;
    if (read_client_options(in, &options))
        link->options = options;
}

static const struct {
    connection_stage first, last;
    packet_kind kind;
    void (*handle)(connection *link, reader *in);
} steps[] = {
    {STAGE_HANDSHAKE, STAGE_HANDSHAKE, HANDSHAKE_IN_INTENTION, on_intention},
    {STAGE_STATUS_REQUEST, STAGE_STATUS_REQUEST, STATUS_IN_STATUS_REQUEST, on_status_request},
    {STAGE_STATUS_REQUEST, STAGE_PING, STATUS_IN_PING_REQUEST, on_ping},
    {STAGE_HELLO, STAGE_HELLO, LOGIN_IN_HELLO, on_hello},
    {STAGE_KEY, STAGE_KEY, LOGIN_IN_KEY, on_key},
    {STAGE_FORWARDING, STAGE_FORWARDING, LOGIN_IN_CUSTOM_QUERY_ANSWER, on_forwarding},
    {STAGE_LOGIN_ACKNOWLEDGED, STAGE_LOGIN_ACKNOWLEDGED, LOGIN_IN_LOGIN_ACKNOWLEDGED, on_login_acknowledged},
    {STAGE_KNOWN_PACKS, STAGE_KNOWN_PACKS, CONFIG_IN_SELECT_KNOWN_PACKS, on_known_packs},
    {STAGE_KNOWN_PACKS, STAGE_FINISH_CONFIGURATION, CONFIG_IN_CLIENT_INFORMATION, on_options},
    {STAGE_KNOWN_PACKS, STAGE_FINISH_CONFIGURATION, CONFIG_IN_KEEP_ALIVE, connection_kept_alive},
    {STAGE_FINISH_CONFIGURATION, STAGE_FINISH_CONFIGURATION, CONFIG_IN_FINISH_CONFIGURATION,
     on_finish_configuration},
    {STAGE_PLAYING, STAGE_PLAYING, PLAY_IN_KEEP_ALIVE, connection_kept_alive},
};

void stage_receive(connection *link, packet_kind kind, reader *in)
{
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (steps[i].kind != kind)
            continue;
        if (link->stage >= steps[i].first && link->stage <= steps[i].last)
            steps[i].handle(link, in);
        else
            in->failed = true;
        return;
    }
    /* From configuration on, clients and their mods say much that needs no answer. */
    in->failed = connection_state(link) < STATE_CONFIGURATION;
    const handler_entry *handler = &link->srv->handlers[kind];
    if (handler->call && chat_allows(link->who, kind))
        handler->call(link->who, in, handler->context);
}

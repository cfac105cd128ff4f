/* One client's socket, from accepting it to closing it. */
#pragma once
#include "net/cipher.h"
#include "net/configuration.h"
#include "net/inbox.h"
#include "net/login.h"
#include "server/allowance.h"
#include "server/players/player.h"
#include "server/world/store_players.h"

/* What the connection waits for. */
typedef enum {
    STAGE_HANDSHAKE,
    STAGE_STATUS_REQUEST,
    STAGE_PING,
    STAGE_HELLO,
    STAGE_KEY,
    STAGE_SESSION_CHECK,
    STAGE_FORWARDING,
    STAGE_LOGIN_ACKNOWLEDGED, /* from here on it has been let in */
    STAGE_KNOWN_PACKS,
    STAGE_SPAWN,
    STAGE_GROUND,
    STAGE_FINISH_CONFIGURATION,
    STAGE_PLAYING,
    STAGE_CLOSING,
} connection_stage;

struct connection {
    server *srv;
    uint64_t id; /* never used twice */
    GList node;  /* in the server's list */
    uv_tcp_t socket;
    uv_shutdown_t shutdown;
    bool is_shut_down;
    char address[ADDRESS_SIZE];
    uint64_t network; /* the address, or for IPv6 its first half */

    connection_stage stage;
    uint64_t deadline_ms;
    inbox in;
    outbox out;
    cipher *encryption; /* NULL: none */
    allowance packets;
    uint64_t keep_alive_ms; /* when the last was sent, and its number */
    bool awaits_keep_alive;

    uint8_t challenge[CHALLENGE_SIZE];
    struct session_task *session; /* while it is being checked */
    profile profile;
    client_options options;
    player_record record; /* as it is in the store */
    player *who;          /* NULL unless playing, or only just dropped */
};

/* Takes the next client from the server's listener. NULL when it is gone already. */
connection *connection_accept(server *srv);
/* NULL when it is closing or closed. */
connection *connection_find(server *srv, uint64_t id);

static inline bool connection_is_admitted(const connection *link)
{
    return link->stage >= STAGE_LOGIN_ACKNOWLEDGED && link->stage != STAGE_CLOSING;
}

protocol_state connection_state(const connection *link);
/* Whether the client keeps up well enough to be given another chunk. */
bool connection_has_room(const connection *link);
/* What has been written so far goes out unencrypted. */
void connection_encrypt(connection *link, const uint8_t secret[SECRET_SIZE]);

/* The client is told the reason where its state allows it; with NULL nothing is told or logged. The
 * connection and its player stay valid until the caller has returned to the loop. */
void connection_close(connection *link, const char *reason);
/* Without a word, and without waiting for what is queued. */
void connection_cut(connection *link);

/* For the loop. Takes the players of closed connections out of the world. */
void connections_reap(server *srv);
/* Sends what has been written. False when some is left for the next turn of the loop. */
bool connections_flush(server *srv);
/* Keep-alives and deadlines. */
void connections_tick(server *srv);
void connection_kept_alive(connection *link, reader *in);

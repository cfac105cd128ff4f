#include "server/connection.h"

#include "core/log.h"
#include "net/wire.h"
#include "server/limits.h"
#include "server/listener.h"
#include "server/listing.h"
#include "server/players/arrival.h"
#include "server/session.h"
#include "server/stages.h"
#include "server/state.h"

enum {
    /* Input is read for this long after the last word, because a reset would hide it from the client. */
    LINGER_MS = 1000,
    FLUSH_BUDGET_NS = 1000000,
    /* A round sends one slice to each of some connections. Time is checked between rounds. */
    SLICE = 16 * 1024,
    ROUND_CONNECTIONS = 32,
    WAITING_FOR_CIPHER_MAX = 64 * 1024,
    KEPT_CAPACITY = 32 * 1024,
};

typedef struct {
    uv_write_t request;
    uint8_t bytes[];
} queued_write;

protocol_state connection_state(const connection *link)
{
    if (link->stage == STAGE_HANDSHAKE)
        return STATE_HANDSHAKE;
    if (link->stage <= STAGE_PING)
        return STATE_STATUS;
    if (link->stage <= STAGE_LOGIN_ACKNOWLEDGED)
        return STATE_LOGIN;
    return link->stage < STAGE_PLAYING ? STATE_CONFIGURATION : STATE_PLAY;
}

/* A client moves on as soon as it is told to, before the server hears of it. */
static protocol_state state_of_client(const connection *link)
{
    bool is_ahead = link->stage == STAGE_LOGIN_ACKNOWLEDGED || link->stage == STAGE_FINISH_CONFIGURATION;
    return connection_state(link) + is_ahead;
}

static uv_stream_t *stream_of(connection *link)
{
    return (uv_stream_t *)&link->socket;
}

static size_t backlog(const connection *link)
{
    return uv_stream_get_write_queue_size((const uv_stream_t *)&link->socket) + link->out.frames.size;
}

bool connection_has_room(const connection *link)
{
    return link->stage != STAGE_CLOSING && backlog(link) < BACKLOG_PAUSE &&
           (!link->encryption || link->out.frames.size < WAITING_FOR_CIPHER_MAX);
}

static void on_closed(uv_handle_t *socket)
{
    connection *link = socket->data;
    if (link->who)
        player_leave(link->who);
    g_queue_unlink(&link->srv->connections, &link->node);
    inbox_free(&link->in);
    outbox_free(&link->out);
    buffer_free(&link->profile.properties);
    cipher_free(link->encryption);
    g_free(link);
}

void connection_cut(connection *link)
{
    session_abandon(link);
    link->stage = STAGE_CLOSING;
    link->is_shut_down = true;
    if (!uv_is_closing((uv_handle_t *)&link->socket))
        uv_close((uv_handle_t *)&link->socket, on_closed);
}

static void on_written(uv_write_t *request, int status)
{
    if (status < 0)
        connection_cut(request->handle->data);
    g_free(request);
}

static void write_bytes(connection *link, uint8_t *bytes, size_t size)
{
    uv_buf_t whole = uv_buf_init((char *)bytes, (unsigned)size);
    int result = uv_try_write(stream_of(link), &whole, 1);
    size_t written = (size_t)MAX(result, 0);
    if (written == size)
        return;
    queued_write *rest = g_malloc(sizeof *rest + size - written);
    uv_buf_t copy =
        uv_buf_init(memcpy(rest->bytes, bytes + written, size - written), (unsigned)(size - written));
    if (uv_write(&rest->request, stream_of(link), &copy, 1, on_written) != 0) {
        g_free(rest);
        connection_cut(link);
    }
}

/* Sends the first `size` bytes of the frames, which the cipher has been over. */
static void send_front(connection *link, size_t size)
{
    buffer *frames = &link->out.frames;
    if (!link->is_shut_down && backlog(link) > BACKLOG_MAX) {
        log_info("%s (%s) was dropped: the client has stopped reading", link->profile.name, link->address);
        connection_cut(link);
    }
    if (!link->is_shut_down && size > 0)
        write_bytes(link, frames->data, size);
    frames->size = link->is_shut_down ? 0 : frames->size - size;
    if (frames->size > 0)
        memmove(frames->data, frames->data + size, frames->size);
    else if (frames->capacity + link->out.body.capacity > KEPT_CAPACITY)
        outbox_free(&link->out);
}

static void flush(connection *link)
{
    buffer *frames = &link->out.frames;
    if (link->encryption && !link->is_shut_down)
        cipher_encrypt(&(cipher_text){link->encryption, frames->data, frames->size}, 1);
    send_front(link, frames->size);
}

void connection_encrypt(connection *link, const uint8_t secret[SECRET_SIZE])
{
    flush(link);
    link->encryption = cipher_new(secret);
}

void connection_close(connection *link, const char *reason)
{
    if (link->stage == STAGE_CLOSING)
        return;
    if (reason) {
        send_disconnect(&link->out, state_of_client(link), reason);
        if (link->profile.name[0])
            log_info("%s (%s) was sent away: %s", link->profile.name, link->address, reason);
    }
    session_abandon(link);
    link->stage = STAGE_CLOSING;
    link->deadline_ms = server_now_ms(link->srv) + LINGER_MS;
    flush(link);
    if (!link->is_shut_down && uv_shutdown(&link->shutdown, stream_of(link), NULL) != 0)
        connection_cut(link);
    link->is_shut_down = true;
}

static void take_packet(connection *link, reader *packet)
{
    double cost = 1 + (double)packet->left / 1024;
    if (!allowance_take(&link->packets, cost, PACKETS_PER_SECOND, PACKET_BURST, server_now_ms(link->srv))) {
        connection_close(link, "Too many packets.");
        return;
    }
    packet_kind kind = version_packet_kind(link->out.version, connection_state(link), read_varint(packet));
    if (!packet->failed)
        stage_receive(link, kind, packet);
    if (packet->failed)
        connection_close(link, "A packet was malformed.");
}

static void take_packets(connection *link)
{
    while (link->stage != STAGE_CLOSING) {
        frame_limits limits = {link->stage <= STAGE_KEY ? GREETING_FRAME_MAX : CLIENT_FRAME_MAX,
                               CLIENT_INFLATED_MAX};
        reader packet;
        frame_status status = inbox_next(&link->in, limits, &packet);
        if (status == FRAME_INCOMPLETE)
            return;
        if (status == FRAME_READY)
            take_packet(link, &packet);
        else
            connection_close(link, status == FRAME_TOO_LARGE ? "A packet was too large."
                                                             : "A packet was malformed.");
    }
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *bytes)
{
    connection *link = socket->data;
    if (size < 0) {
        flush(link); /* a client may ask, close its half, and still read the answer */
        connection_cut(link);
    }
    if (size <= 0 || link->stage == STAGE_CLOSING)
        return;
    if (link->encryption)
        cipher_decrypt(link->encryption, (uint8_t *)bytes->base, (size_t)size);
    buffer_put(&link->in.bytes, bytes->base, (size_t)size);
    if (link->stage == STAGE_HANDSHAKE && is_legacy_ping(&link->in.bytes)) {
        server_listing listing = listing_of(link->srv);
        put_legacy_status(&link->out.frames, &listing);
        connection_close(link, NULL);
    }
    take_packets(link);
}

connection *connection_accept(server *srv)
{
    connection *link = g_new0(connection, 1);
    link->srv = srv;
    link->id = ++srv->connections_made;
    link->node.data = link->socket.data = link;
    link->keep_alive_ms = server_now_ms(srv);
    link->deadline_ms = server_now_ms(srv) + GREETING_TIMEOUT_MS;
    link->out.version = version_at(VERSION_COUNT - 1);
    link->options = (client_options){.view_distance = srv->config->view_distance};
    g_queue_push_tail_link(&srv->connections, &link->node);

    uv_tcp_init(&srv->loop, &link->socket);
    if (uv_accept((uv_stream_t *)&srv->listener, stream_of(link)) != 0 ||
        !peer_address(&link->socket, link->address, &link->network) ||
        uv_read_start(stream_of(link), server_lend_buffer, on_read) != 0) {
        connection_cut(link);
        return NULL;
    }
    uv_tcp_nodelay(&link->socket, true);
    return link;
}

connection *connection_find(server *srv, uint64_t id)
{
    for (GList *node = srv->connections.head; node; node = node->next) {
        connection *link = node->data;
        if (link->id == id && link->stage != STAGE_CLOSING)
            return link;
    }
    return NULL;
}

void connections_reap(server *srv)
{
    for (guint i = srv->players->len; i-- > 0;) {
        player *who = srv->players->pdata[i];
        if (who->link->stage == STAGE_CLOSING)
            player_leave(who);
    }
}

/* Looks at up to `*unseen` connections from the head of the list, and moves them to its tail, so that all
 * take turns. Returns whether those have nothing left to send. */
static bool flush_round(server *srv, guint *unseen)
{
    connection *links[ROUND_CONNECTIONS];
    size_t sizes[ROUND_CONNECTIONS], bytes = 0;
    cipher_text texts[ROUND_CONNECTIONS] = {0};
    int count = 0, text_count = 0;
    for (; *unseen > 0 && count < ROUND_CONNECTIONS && bytes < cipher_lanes() * (size_t)SLICE; --*unseen) {
        GList *node = g_queue_pop_head_link(&srv->connections);
        g_queue_push_tail_link(&srv->connections, node);
        connection *link = node->data;
        const buffer *frames = &link->out.frames;
        if (frames->size == 0)
            continue;
        size_t size = link->encryption ? MIN(frames->size, SLICE) : frames->size;
        if (link->encryption)
            texts[text_count++] = (cipher_text){link->encryption, frames->data, size};
        links[count] = link;
        sizes[count++] = size;
        bytes += size;
    }
    cipher_encrypt(texts, text_count);
    bool is_all_sent = true;
    for (int i = 0; i < count; i++) {
        send_front(links[i], sizes[i]);
        is_all_sent &= links[i]->out.frames.size == 0;
    }
    return is_all_sent;
}

bool connections_flush(server *srv)
{
    uint64_t end = uv_hrtime() + FLUSH_BUDGET_NS;
    bool is_all_sent = true;
    guint unseen = srv->connections.length;
    while (unseen > 0 && uv_hrtime() < end)
        is_all_sent &= flush_round(srv, &unseen);
    return is_all_sent && unseen == 0;
}

static void keep_alive(connection *link, uint64_t now)
{
    bool is_quiet_stage =
        link->stage == STAGE_SPAWN || link->stage == STAGE_GROUND || link->stage == STAGE_PLAYING;
    if (!is_quiet_stage || link->awaits_keep_alive || now < link->keep_alive_ms + KEEP_ALIVE_INTERVAL_MS)
        return;
    send_long(&link->out, link->stage == STAGE_PLAYING ? PLAY_OUT_KEEP_ALIVE : CONFIG_OUT_KEEP_ALIVE, now);
    link->keep_alive_ms = now;
    link->awaits_keep_alive = true;
    link->deadline_ms = now + KEEP_ALIVE_TIMEOUT_MS;
}

void connection_kept_alive(connection *link, reader *in)
{
    uint64_t number = reader_u64(in), now = server_now_ms(link->srv);
    if (!read_end(in) || !link->awaits_keep_alive || number != link->keep_alive_ms)
        return;
    link->awaits_keep_alive = false;
    link->deadline_ms = now + KEEP_ALIVE_TIMEOUT_MS;
    if (link->who)
        link->who->latency_ms = (int)(now - number);
}

void connections_tick(server *srv)
{
    uint64_t now = server_now_ms(srv);
    for (GList *node = srv->connections.head; node; node = node->next) {
        connection *link = node->data;
        keep_alive(link, now);
        if (now < link->deadline_ms)
            continue;
        if (link->stage == STAGE_CLOSING)
            connection_cut(link);
        else
            connection_close(link, "Timed out.");
    }
}

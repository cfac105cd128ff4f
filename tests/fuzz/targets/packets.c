/* What a client sends, through to the handlers of a running server, with the chat commands of a plain player.
 * An input is a game version, the connection's stage, a form, and packets in that form. */
#include <math.h>

#include "fuzz/fuzz.h"
#include "fuzz/live_server.h"
#include "net/status.h"
#include "net/wire.h"
#include "server/connection.h"
#include "server/limits.h"
#include "server/stages.h"

/* Without frames, a change in a packet's length spoils nothing else. */
typedef enum { FORM_PARTED, FORM_FRAMED, FORM_COMPRESSED, FORM_COUNT } packet_form;

static const char parting[] = {'\r', '\n'};

/* In the rest, a connection waits for the server, and takes what it takes in STAGE_KNOWN_PACKS. */
static const connection_stage stages[] = {STAGE_HANDSHAKE,   STAGE_STATUS_REQUEST, STAGE_HELLO,
                                          STAGE_KEY,         STAGE_FORWARDING,     STAGE_LOGIN_ACKNOWLEDGED,
                                          STAGE_KNOWN_PACKS, STAGE_PLAYING};

static server *srv;

static void prepare_packets(void)
{
    srv = live_server_start().srv;
}

/* It has no socket, and what is sent to it is dropped. */
static connection *connect_at(const game_version *version, connection_stage stage, const char *name)
{
    connection *link = g_new(connection, 1);
    *link = (connection){srv,
                         ++srv->connections_made,
                         .is_shut_down = true,
                         .address = "127.0.0.1",
                         .stage = stage,
                         .deadline_ms = UINT64_MAX,
                         .out.version = version,
                         .awaits_keep_alive = true,
                         .profile.id = uuid_offline(name)};
    g_strlcpy(link->profile.name, name, sizeof link->profile.name);
    link->node.data = link->socket.data = link;
    g_queue_push_tail_link(&srv->connections, &link->node);
    uv_tcp_init(&srv->loop, &link->socket);
    return link;
}

/* Joining is slow, so one for each version stays, and starts every input at the spawn. */
static connection *playing(const game_version *version)
{
    static uint64_t ids[VERSION_COUNT];
    connection *link = connection_find(srv, ids[version->index]);
    if (!link) {
        link = connect_at(version, STAGE_SPAWN, (const char[]){(char)('A' + version->index), '\0'});
        ids[version->index] = link->id;
        while (link->stage != STAGE_FINISH_CONFIGURATION)
            uv_run(&srv->loop, UV_RUN_ONCE);
        stage_receive(link, CONFIG_IN_FINISH_CONFIGURATION, &(reader){0});
    }
    link->who->at = pose_in_block(srv->spawn, (pose){0});
    link->who->awaits_teleport = false;
    link->who->chat = link->who->completions = (allowance){0};
    return link;
}

static void sign_forwarding(uint8_t *fields, size_t size)
{
    enum { SIGNATURE_AT = 2, SIGNED_AT = SIGNATURE_AT + 32 };
    if (size < SIGNED_AT || fields[SIGNATURE_AT] != 0)
        return;
    g_autoptr(GHmac) signer = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)LIVE_SECRET, strlen(LIVE_SECRET));
    g_hmac_update(signer, fields + SIGNED_AT, (gssize)(size - SIGNED_AT));
    g_hmac_get_digest(signer, fields + SIGNATURE_AT, &(gsize){SIGNED_AT - SIGNATURE_AT});
}

static void check_player(const player *who)
{
    g_assert(fabs(who->at.x) <= 3e7 && fabs(who->at.y) <= 3e7 && fabs(who->at.z) <= 3e7);
    g_assert(isfinite(who->at.yaw) && fabsf(who->at.pitch) <= 90 && isfinite(who->speed));
    g_assert(who->held_slot >= 0 && who->held_slot < HOTBAR_SLOTS && who->rank == RANK_PLAYER);
    for (int i = 0; i < INVENTORY_SLOTS; i++)
        g_assert(who->inventory[i].item < ITEM_COUNT && who->inventory[i].count <= STACK_MAX);
}

static void deliver(connection *link, reader packet)
{
    if (link->stage == STAGE_CLOSING)
        return;
    packet_kind kind = version_packet_kind(link->out.version, connection_state(link), read_varint(&packet));
    /* In a block of its own, so that reading past its end shows. */
    g_autofree uint8_t *fields = g_memdup2(packet.at, packet.left);
    packet.at = fields;
    if (kind == LOGIN_IN_CUSTOM_QUERY_ANSWER)
        sign_forwarding(fields, packet.left);
    if (kind == LOGIN_IN_KEY) /* its handler would ask the session service */
        read_key(&packet, &(key_answer){0});
    else if (!packet.failed)
        stage_receive(link, kind, &packet);
    if (link->who && srv->tasks > 0)
        live_server_settle(srv);
    if (link->who)
        check_player(link->who);
    g_assert(!connection_is_admitted(link) || player_name_is_valid(link->profile.name));
}

/* Notes each packet in `seen`, and delivers it unless `link` is NULL. */
static frame_status unframe(reader in, size_t piece, packet_form form, buffer *seen, connection *link)
{
    inbox box = {.compressed = form == FORM_COMPRESSED};
    frame_status status = FRAME_INCOMPLETE;
    while (in.left > 0 && status == FRAME_INCOMPLETE) {
        size_t size = MIN(piece, in.left);
        buffer_put(&box.bytes, reader_take(&in, size), size);
        is_legacy_ping(&box.bytes);
        reader packet;
        while ((status = inbox_next(&box, (frame_limits){GREETING_FRAME_MAX, CLIENT_INFLATED_MAX},
                                    &packet)) == FRAME_READY) {
            put_bytes(seen, packet.at, packet.left);
            if (link)
                deliver(link, packet);
        }
    }
    inbox_free(&box);
    return status;
}

/* How the bytes are cut up on their way makes no difference. */
static void deliver_frames(connection *link, reader in, packet_form form)
{
    buffer at_once = {0}, in_pieces = {0};
    frame_status status = unframe(in, SIZE_MAX, form, &at_once, link);
    g_assert(unframe(in, 1 + in.left % 7, form, &in_pieces, NULL) == status);
    g_assert_cmpmem(at_once.data, (int)at_once.size, in_pieces.data, (int)in_pieces.size);
    buffer_free(&at_once);
    buffer_free(&in_pieces);
}

static void deliver_parted(connection *link, reader in)
{
    for (int count = 0; in.left > 0 && count < CHAT_BURST; count++) {
        const uint8_t *end = memmem(in.at, in.left, parting, sizeof parting);
        size_t size = end ? (size_t)(end - in.at) : in.left;
        deliver(link, (reader){.at = reader_take(&in, size), .left = size});
        reader_take(&in, end ? sizeof parting : 0);
    }
}

static void try_packets(const uint8_t *bytes, size_t size)
{
    reader in = {.at = bytes, .left = size};
    const game_version *version = version_at(reader_u8(&in) % VERSION_COUNT);
    connection_stage stage = stages[reader_u8(&in) % G_N_ELEMENTS(stages)];
    packet_form form = reader_u8(&in) % FORM_COUNT;
    connection *link = stage == STAGE_PLAYING ? playing(version) : connect_at(version, stage, "Guest");
    if (form == FORM_PARTED)
        deliver_parted(link, in);
    else
        deliver_frames(link, in, form);
    link->deadline_ms = UINT64_MAX;
    if (stage != STAGE_PLAYING)
        connection_cut(link);
    live_server_settle(srv);
}

/* In a seed's fields: b is a byte, s a short, v a varint, f a float and d a double, each followed by its
 * value; z so many zeros; p the block so far above the spawn; and t a text, up to a semicolon. */
static void put_fields(buffer *out, const char *fields)
{
    while (*fields) {
        char kind = *fields++, *end;
        if (kind == 't') {
            size_t length = strcspn(fields, ";");
            put_bytes(out, fields, length);
            fields += length + (fields[length] == ';');
            continue;
        }
        double value = g_ascii_strtod(fields, &end);
        fields = end + (*end == ' ');
        if (kind == 'b')
            buffer_put_u8(out, (uint8_t)value);
        else if (kind == 's')
            buffer_put_u16(out, (uint16_t)value);
        else if (kind == 'v')
            put_varint(out, (int32_t)value);
        else if (kind == 'f')
            buffer_put_f32(out, (float)value);
        else if (kind == 'd')
            buffer_put_f64(out, value);
        else if (kind == 'p')
            put_block_pos(out, (block_pos){srv->spawn.x + 2, srv->spawn.y + (int)value, srv->spawn.z});
        else
            memset(buffer_extend(out, (size_t)value), 0, (size_t)value);
    }
}

typedef struct {
    connection_stage stage;
    struct {
        packet_kind kind;
        const char *fields;
    } packets[7];
} script;

static const script scripts[] = {
    /* clang-format off */
    {STAGE_HANDSHAKE, {{HANDSHAKE_IN_INTENTION, "v774 thost;s25565 v1"}, {STATUS_IN_STATUS_REQUEST, ""},
                       {STATUS_IN_PING_REQUEST, "z8"}}},
    {STAGE_HELLO, {{LOGIN_IN_HELLO, "tAnn;z16"},
                   {LOGIN_IN_CUSTOM_QUERY_ANSWER, "v1 b1 z32 v1 t::1;z16 tAnn;v1 ttextures;te30=;b1 tc2ln"},
                   {LOGIN_IN_LOGIN_ACKNOWLEDGED, ""}}},
    {STAGE_KEY, {{LOGIN_IN_KEY, "v128 z128 v128 z128"}}},
    {STAGE_KNOWN_PACKS, {{CONFIG_IN_CLIENT_INFORMATION, "ten_us;b8 v0 b1 b127 v1 b0 b1 v0"},
                         {CONFIG_IN_KEEP_ALIVE, "z8"}, {CONFIG_IN_SELECT_KNOWN_PACKS, "v1 tminecraft;tcore;t1"}}},
    {STAGE_PLAYING, {{PLAY_IN_MOVE_PLAYER_POS_ROT, "d1 d75 d2 f90 f10 b1"}, {PLAY_IN_PLAYER_COMMAND, "v1 v6 v0"},
                     {PLAY_IN_PLAYER_INPUT, "b32"}, {PLAY_IN_PLAYER_ABILITIES, "b2"},
                     {PLAY_IN_ACCEPT_TELEPORTATION, "v1"}}},
    {STAGE_PLAYING, {{PLAY_IN_PICK_ITEM_FROM_BLOCK, "p-1 b0"}, {PLAY_IN_USE_ITEM, "v0 v2 f0 f60"},
                     {PLAY_IN_PLAYER_ACTION, "v4 p0 b1 v3"}, {PLAY_IN_CHUNK_BATCH_RECEIVED, "f9"}}},
    {STAGE_PLAYING, {{PLAY_IN_CHAT, "thello §é"}, {PLAY_IN_CLIENT_INFORMATION, "t;b2 v0 b1 b0 v0 b0 b0 v0"},
                     {PLAY_IN_COMMAND_SUGGESTION, "v1 t/fill 1 2 3 4 5 6 oak_stairs[fa"}}},
    {STAGE_PLAYING, {{PLAY_IN_CHAT_COMMAND, "ttp ~1.5 75 -3"}, {PLAY_IN_CHAT_COMMAND, "tspeed 2"},
                     {PLAY_IN_CHAT_COMMAND, "tgoto 0.00001,0"}, {PLAY_IN_CHAT_COMMAND, "thelp tp"}}},
    {STAGE_PLAYING, {{PLAY_IN_CHAT_COMMAND, "tfill ~ ~3 ~ ~1 ~3 ~ oak_slab[type=top]"},
                     {PLAY_IN_CHAT_COMMAND, "tundo"}, {PLAY_IN_CHAT_COMMAND, "tprotect list"}}},
    /* clang-format on */
};

static void sow_script(const script *told, const game_version *version, packet_form form)
{
    uint8_t stage = 0;
    while (stages[stage] != told->stage)
        stage++;
    buffer seed = {0};
    buffer_put(&seed, (const uint8_t[]){(uint8_t)version->index, stage, (uint8_t)form}, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(told->packets) && told->packets[i].fields; i++) {
        buffer packet = {0}, deflated = {0};
        put_varint(&packet, version_packet_id(version, told->packets[i].kind));
        put_fields(&packet, told->packets[i].fields);
        put_varint(&deflated, (int32_t)packet.size);
        put_deflated(&deflated, packet.data, packet.size);
        const buffer *sent = form == FORM_COMPRESSED ? &deflated : &packet;
        if (form != FORM_PARTED)
            put_varint(&seed, (int32_t)sent->size);
        buffer_put(&seed, sent->data, sent->size);
        buffer_put(&seed, parting, form == FORM_PARTED ? sizeof parting : 0);
        buffer_free(&packet);
        buffer_free(&deflated);
    }
    seed_add(&seed);
}

/* Clears a place, puts the item there, uses it, and writes on it. */
static void sow_building(const char *item, const game_version *version)
{
    g_autofree char *stack =
        g_strdup_printf("s36 v1 v%d v1 v1 v3 tx;v4", version_item(version, item_find(item)));
    script told = {STAGE_PLAYING,
                   {{PLAY_IN_SET_CARRIED_ITEM, "s0"},
                    {PLAY_IN_PLAYER_ACTION, "v0 p0 b1 v1"},
                    {PLAY_IN_SET_CREATIVE_MODE_SLOT, stack},
                    {PLAY_IN_USE_ITEM_ON, "v0 p0 v1 f0.5 f1 f0.5 b0 b0 v2"},
                    {PLAY_IN_USE_ITEM_ON, "v0 p0 v2 f0.5 f0.5 f0 b0 b0 v3"},
                    {PLAY_IN_SIGN_UPDATE, "p0 b1 tone;té;t;t"}}};
    sow_script(&told, version, FORM_PARTED);
}

static void sow_packets(void)
{
    static const char *const items[] = {
        "oak_sign", "oak_door", "oak_stairs", "oak_slab", "oak_fence", "chest",        "rail",
        "red_bed",  "lever",    "redstone",   "lantern",  "vine",      "water_bucket", "cobblestone_wall"};
    for (size_t row = 0; row < G_N_ELEMENTS(scripts); row++) {
        for (int i = 0; i < VERSION_COUNT; i++)
            sow_script(&scripts[row], version_at(i), FORM_PARTED);
        sow_script(&scripts[row], version_at(0), FORM_FRAMED + row % 2);
    }
    for (int i = 0; i < (int)G_N_ELEMENTS(items); i++)
        sow_building(items[i], version_at(i % VERSION_COUNT));
}

const fuzz_target packets_target = {"packets", try_packets, prepare_packets, .sow = sow_packets};

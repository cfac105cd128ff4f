#include "net/entities.h"

#include "net/wire.h"

/* From 26.3 the server says over how long a move is smoothed. This is what older clients take. */
enum { MOVE_TICKS = 3 };

void send_tab_entries(outbox *out, tab_change change, const tab_entry *entries, size_t count)
{
    buffer *body = packet_begin(out, PLAY_OUT_PLAYER_INFO_UPDATE);
    buffer_put_u8(body, (uint8_t)change);
    put_varint(body, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        put_uuid(body, entries[i].who->id);
        if (change == TAB_ADD)
            put_profile(body, entries[i].who);
        if (change & TAB_MODE)
            put_varint(body, entries[i].mode);
        if (change == TAB_ADD)
            buffer_put_u8(body, true); /* listed */
        if (change & TAB_LATENCY)
            put_varint(body, entries[i].latency_ms);
    }
    packet_end(out);
}

void send_tab_removal(outbox *out, uuid id)
{
    buffer *body = packet_begin(out, PLAY_OUT_PLAYER_INFO_REMOVE);
    put_varint(body, 1);
    put_uuid(body, id);
    packet_end(out);
}

static buffer *entity_packet(outbox *out, packet_kind kind, int32_t entity)
{
    buffer *body = packet_begin(out, kind);
    put_varint(body, entity);
    return body;
}

void send_entity(outbox *out, int32_t entity, uuid id, const char *type, pose at)
{
    buffer *body = entity_packet(out, PLAY_OUT_ADD_ENTITY, entity);
    put_uuid(body, id);
    put_varint(body, version_id(out->version, IDS_ENTITY_TYPE, type));
    put_xyz(body, at.x, at.y, at.z);
    buffer_put_u8(body, 0); /* no velocity */
    put_angle(body, at.pitch);
    put_angle(body, at.yaw);
    put_angle(body, at.yaw); /* of the head */
    put_varint(body, 0);
    packet_end(out);
}

void send_entity_removal(outbox *out, int32_t entity)
{
    buffer *body = packet_begin(out, PLAY_OUT_REMOVE_ENTITIES);
    put_varint(body, 1);
    put_varint(body, entity);
    packet_end(out);
}

void send_entity_jump(outbox *out, int32_t entity, pose to, bool on_ground)
{
    buffer *body = entity_packet(out, PLAY_OUT_ENTITY_POSITION_SYNC, entity);
    if (out->version->protocol >= PROTOCOL_26_3) {
        put_varint(body, 1); /* a path */
        put_varint(body, 1); /* of one step */
        put_xyz(body, to.x, to.y, to.z);
        put_varint(body, MOVE_TICKS);
    } else {
        put_xyz(body, to.x, to.y, to.z);
        put_xyz(body, 0, 0, 0); /* velocity */
    }
    buffer_put_f32(body, to.yaw);
    buffer_put_f32(body, to.pitch);
    buffer_put_u8(body, on_ground);
    packet_end(out);
}

/* Rounds as the client does, so that the steps add up to where the entity is. */
static void put_step(buffer *body, double from, double to)
{
    enum { PER_BLOCK = 4096 };
    buffer_put_u16(body, (uint16_t)(int)(floor(to * PER_BLOCK + 0.5) - floor(from * PER_BLOCK + 0.5)));
}

static void send_step(outbox *out, int32_t entity, pose from, pose to, bool on_ground)
{
    bool has_steps = out->version->protocol >= PROTOCOL_26_3;
    buffer *body = entity_packet(out, PLAY_OUT_MOVE_ENTITY_POS_ROT, entity);
    if (has_steps) {
        put_varint(body, on_ground + 2); /* one step */
        put_varint(body, MOVE_TICKS);
    }
    put_step(body, from.x, to.x);
    put_step(body, from.y, to.y);
    put_step(body, from.z, to.z);
    put_angle(body, to.yaw);
    put_angle(body, to.pitch);
    if (!has_steps)
        buffer_put_u8(body, on_ground);
    packet_end(out);
}

void send_entity_move(outbox *out, int32_t entity, pose from, pose to, bool on_ground)
{
    const double longest_step = 7.99;
    if (fmax(fmax(fabs(to.x - from.x), fabs(to.y - from.y)), fabs(to.z - from.z)) > longest_step)
        send_entity_jump(out, entity, to, on_ground);
    else
        send_step(out, entity, from, to, on_ground);
    if (to.yaw != from.yaw) {
        put_angle(entity_packet(out, PLAY_OUT_ROTATE_HEAD, entity), to.yaw);
        packet_end(out);
    }
}

void send_swing(outbox *out, int32_t entity, hand used)
{
    enum { WHACK = 1, SWING_TICKS = 6, ANIMATE_OFF_HAND = 3 };
    if (out->version->protocol >= PROTOCOL_26_3) {
        buffer *body = entity_packet(out, PLAY_OUT_SWING_ANIMATION, entity);
        put_varint(body, used);
        put_varint(body, WHACK);
        put_varint(body, SWING_TICKS);
    } else {
        buffer_put_u8(entity_packet(out, PLAY_OUT_ANIMATE, entity), used == HAND_OFF ? ANIMATE_OFF_HAND : 0);
    }
    packet_end(out);
}

/* For a byte, or a varint below 128. */
static void put_metadata(outbox *out, uint8_t index, const char *type, int value)
{
    buffer_put_u8(&out->body, index);
    put_varint(&out->body, version_id(out->version, IDS_METADATA_TYPE, type));
    buffer_put_u8(&out->body, (uint8_t)value);
}

void send_player_look(outbox *out, int32_t entity, player_look look)
{
    enum { FLAGS = 0, POSE = 6, MAIN_ARM = 15, SKIN_PARTS = 16, END = 0xff };
    enum { CROUCHING = 0x02, SPRINTING = 0x08, SWIMMING = 0x10, INVISIBLE = 0x20, GLIDING = 0x80 };
    enum { POSE_GLIDING = 1, POSE_SWIMMING = 3, POSE_CROUCHING = 5 };
    buffer *body = entity_packet(out, PLAY_OUT_SET_ENTITY_DATA, entity);
    put_metadata(out, FLAGS, "byte",
                 look.crouching * CROUCHING | look.sprinting * SPRINTING | look.swimming * SWIMMING |
                     look.invisible * INVISIBLE | look.gliding * GLIDING);
    int lying = look.swimming ? POSE_SWIMMING : look.gliding * POSE_GLIDING;
    put_metadata(out, POSE, "pose", lying ? lying : look.crouching * POSE_CROUCHING);
    put_metadata(out, MAIN_ARM, "humanoid_arm", !look.left_handed);
    put_metadata(out, SKIN_PARTS, "byte", look.skin_parts);
    buffer_put_u8(body, END);
    packet_end(out);
}

void send_equipment(outbox *out, int32_t entity, const item_stack worn[EQUIPMENT_PLACES])
{
    enum { MORE_FOLLOW = 0x80 };
    buffer *body = entity_packet(out, PLAY_OUT_SET_EQUIPMENT, entity);
    for (int place = 0; place < EQUIPMENT_PLACES; place++) {
        buffer_put_u8(body, (uint8_t)(place + 1 < EQUIPMENT_PLACES ? place | MORE_FOLLOW : place));
        put_item_stack(body, out->version, worn[place]);
    }
    packet_end(out);
}

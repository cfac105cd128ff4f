#include "net/props.h"

#include "net/entities.h"
#include "net/wire.h"

enum { END_OF_DATA = 0xff };

prop_look prop_rod(block_state block, prop_vector reach, float thickness)
{
    float level = hypotf(reach.x, reach.z);
    return (prop_look){.kind = PROP_BLOCK,
                       .block = block,
                       .size = {thickness, thickness, fmaxf(hypotf(level, reach.y), thickness)},
                       .shift = {-thickness / 2, -thickness / 2, 0},
                       .yaw = atan2f(-reach.x, reach.z) * 180 / (float)G_PI,
                       .pitch = atan2f(-reach.y, level) * 180 / (float)G_PI};
}

void send_prop(outbox *out, int32_t entity, prop_kind kind, pose at)
{
    static const char *const types[] = {[PROP_TEXT] = "text_display",
                                        [PROP_BLOCK] = "block_display",
                                        [PROP_ITEM] = "item_display",
                                        [PROP_FIGURE] = "mannequin"};
    /* Of version 8, which no account's is. */
    uuid id = {{[6] = 0x80, [8] = 0x80}};
    memcpy(id.bytes + sizeof id.bytes - sizeof entity, &entity, sizeof entity);
    send_entity(out, entity, id, types[kind], at);
}

/* Returns where the value goes. */
static buffer *field(outbox *out, uint8_t index, const char *type)
{
    buffer_put_u8(&out->body, index);
    put_varint(&out->body, version_id(out->version, IDS_METADATA_TYPE, type));
    return &out->body;
}

static void put_figure(outbox *out, int skin)
{
    enum { NO_GRAVITY = 5, PROFILE = 17, IMMOVABLE = 18, DESCRIPTION = 19 };
    static const char *const people[FIGURE_SKINS / 2] = {"alex", "ari",   "efe",   "kai", "makena",
                                                         "noor", "steve", "sunny", "zuri"};
    bool is_slim = skin % 2;
    char texture[64];
    g_snprintf(texture, sizeof texture, "minecraft:entity/player/%s/%s", is_slim ? "slim" : "wide",
               people[skin / 2]);
    buffer_put_u8(field(out, NO_GRAVITY, "boolean"), true);
    buffer *body = field(out, PROFILE, "resolvable_profile");
    buffer_put_u32(body, 0); /* a partial profile of no name, id or property: the client looks nobody up */
    buffer_put_u8(body, true);
    put_string(body, texture);
    buffer_put_u16(body, 0); /* no cape or elytra */
    buffer_put_u8(body, true);
    buffer_put_u8(body, is_slim);
    buffer_put_u8(field(out, IMMOVABLE, "boolean"), true);
    buffer_put_u8(field(out, DESCRIPTION, "optional_component"), false);
}

typedef struct {
    prop_vector axis;
    float w;
} quaternion;

static prop_vector cross(prop_vector a, prop_vector b)
{
    return (prop_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static prop_vector turned(prop_vector v, quaternion by)
{
    prop_vector once = cross(by.axis, v), twice = cross(by.axis, once);
    return (prop_vector){v.x + 2 * (by.w * once.x + twice.x), v.y + 2 * (by.w * once.y + twice.y),
                         v.z + 2 * (by.w * once.z + twice.z)};
}

/* About z, then x, then y. An entity's own angles would be rounded to a 256th of a turn. */
static quaternion turn_of(const prop_look *look)
{
    const float half_degree = (float)G_PI / 360;
    float sy = sinf(-look->yaw * half_degree), cy = cosf(look->yaw * half_degree);
    float sx = sinf(look->pitch * half_degree), cx = cosf(look->pitch * half_degree);
    float sz = sinf(-look->roll * half_degree), cz = cosf(look->roll * half_degree);
    return (quaternion){
        {cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz},
        cy * cx * cz + sy * sx * sz};
}

static void put_vector(buffer *body, prop_vector v)
{
    buffer_put_f32(body, v.x);
    buffer_put_f32(body, v.y);
    buffer_put_f32(body, v.z);
}

static float or_one(float size)
{
    return size != 0 ? size : 1;
}

static void put_display(outbox *out, const prop_look *look)
{
    enum { FLAGS = 0, GLIDE = 10, SHIFT, SIZE, TURN, BILLBOARD = 15, LIGHT, RANGE };
    enum { GLOWING = 0x40, FACES_VIEWER = 3, FULL_LIGHT = 15 << 4 | 15 << 20, BLOCKS_PER_RANGE = 64 };
    quaternion turn = turn_of(look);
    buffer_put_u8(field(out, FLAGS, "byte"), look->shows_through && look->kind != PROP_TEXT ? GLOWING : 0);
    put_varint(field(out, GLIDE, "int"), look->glide_ticks);
    put_vector(field(out, SHIFT, "vector3"), turned(look->shift, turn));
    put_vector(field(out, SIZE, "vector3"),
               (prop_vector){or_one(look->size.x), or_one(look->size.y), or_one(look->size.z)});
    put_vector(field(out, TURN, "quaternion"), turn.axis);
    buffer_put_f32(&out->body, turn.w);
    buffer_put_u8(field(out, BILLBOARD, "byte"), look->faces_viewer ? FACES_VIEWER : 0);
    put_varint(field(out, LIGHT, "int"), look->is_bright ? FULL_LIGHT : -1);
    /* Twice the sight, for a client that is set to draw entities half as far. */
    buffer_put_f32(field(out, RANGE, "float"),
                   2.0F * (float)(look->sight > 0 ? look->sight : PROP_SIGHT) / BLOCKS_PER_RANGE);
}

void send_prop_look(outbox *out, int32_t entity, const prop_look *look)
{
    enum { CONTENT = 23, LINE_WIDTH, TEXT_FLAGS = 27, SEEN_THROUGH = 2, UNBROKEN = 1000 };
    put_varint(packet_begin(out, PLAY_OUT_SET_ENTITY_DATA), entity);
    if (look->kind != PROP_FIGURE)
        put_display(out, look);
    switch (look->kind) {
    case PROP_TEXT:
        put_text(field(out, CONTENT, "component"), look->text);
        put_varint(field(out, LINE_WIDTH, "int"), UNBROKEN);
        buffer_put_u8(field(out, TEXT_FLAGS, "byte"), look->shows_through ? SEEN_THROUGH : 0);
        break;
    case PROP_BLOCK:
        put_varint(field(out, CONTENT, "block_state"), out->version->block_states[look->block]);
        break;
    case PROP_ITEM:
        put_item_stack(field(out, CONTENT, "item_stack"), out->version, (item_stack){look->item, 1});
        break;
    case PROP_FIGURE:
        put_figure(out, look->skin);
        break;
    }
    buffer_put_u8(&out->body, END_OF_DATA);
    packet_end(out);
}

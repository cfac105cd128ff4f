/* A mesh as the store keeps it. docs/formats.md gives the layouts. */
#include "core/hash.h"
#include "gen/models/mesh/mesh.h"
#include "gen/models/packing.h"

enum { FORMAT_CORNERS = 1, FORMAT_SHARED_POINTS = 2 };

static const material *material_of(const mesh *shape, const triangle *facet)
{
    return &g_array_index(shape->materials, material, facet->material);
}

/* Seven bits a byte, the lowest first. */
static void put_varint(buffer *out, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_put_u8(out, (uint8_t)(value | 0x80));
    buffer_put_u8(out, (uint8_t)value);
}

static uint32_t take_varint(reader *in)
{
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
        uint8_t part = reader_u8(in);
        value |= (uint32_t)(part & 0x7f) << shift;
        if (part < 0x80)
            break;
    }
    return value;
}

typedef struct {
    uint32_t bits[3];
    uint32_t number; /* from 1 */
} known_point;

static void put_triangles(const mesh *shape, buffer *out)
{
    /* Points are forgotten when another takes their slot, and are then written again. */
    size_t slots = (size_t)1 << g_bit_storage(MIN(shape->triangles->len * 2, 1 << 16));
    g_autofree known_point *known = g_new0(known_point, slots);
    uint32_t count = 0;
    for (guint i = 0; i < shape->triangles->len; i++) {
        const triangle *facet = &g_array_index(shape->triangles, triangle, i);
        put_varint(out, facet->material);
        for (const vertex *corner = facet->corners; corner < facet->corners + 3; corner++) {
            float at[] = {(float)corner->at.x, (float)corner->at.y, (float)corner->at.z};
            uint32_t bits[3];
            memcpy(bits, at, sizeof bits);
            known_point *point = &known[hash_bytes(0, bits, sizeof bits) & (slots - 1)];
            bool is_new = !point->number || memcmp(point->bits, bits, sizeof bits) != 0;
            put_varint(out, is_new ? 0 : count + 1 - point->number);
            for (int axis = 0; is_new && axis < 3; axis++)
                buffer_put_f32(out, at[axis]);
            if (is_new)
                *point = (known_point){{bits[0], bits[1], bits[2]}, ++count};
            if (material_of(shape, facet)->image_hash) {
                buffer_put_f32(out, corner->u);
                buffer_put_f32(out, corner->v);
            }
        }
    }
}

void mesh_encode(const mesh *shape, buffer *out)
{
    buffer plain = {0};
    buffer_put_u32(&plain, shape->materials->len);
    for (guint i = 0; i < shape->materials->len; i++) {
        const material *look = &g_array_index(shape->materials, material, i);
        buffer_put(&plain, (uint8_t[]){look->colour.r, look->colour.g, look->colour.b}, 3);
        buffer_put_f32(&plain, look->opacity);
        buffer_put_u64(&plain, look->image_hash);
        buffer_put(&plain, (uint8_t[]){(uint8_t)look->role, look->unstated}, 2);
    }
    buffer_put_u32(&plain, shape->triangles->len);
    put_triangles(shape, &plain);
    blob_pack(FORMAT_SHARED_POINTS, &plain, out);
    buffer_free(&plain);
}

static void take_material(reader *in, uint8_t format, mesh *shape)
{
    material look = {.image_name = (char *)"of a stored model"};
    look.colour.r = reader_u8(in);
    look.colour.g = reader_u8(in);
    look.colour.b = reader_u8(in);
    look.opacity = reader_f32(in);
    look.image_hash = reader_u64(in);
    if (format == FORMAT_SHARED_POINTS) {
        look.role = reader_u8(in);
        look.unstated = reader_u8(in);
        in->failed |= look.role >= MESH_ROLE_COUNT;
    }
    mesh_add_material(shape, look);
}

static vec3 take_point(reader *in, uint8_t format, GArray *points)
{
    uint32_t back = format == FORMAT_SHARED_POINTS ? take_varint(in) : 0;
    in->failed |= back > points->len;
    if (back > 0 && !in->failed)
        return g_array_index(points, vec3, points->len - back);
    vec3 at;
    at.x = reader_f32(in);
    at.y = reader_f32(in);
    at.z = reader_f32(in);
    g_array_append_val(points, at);
    return at;
}

static void take_triangle(reader *in, uint8_t format, GArray *points, mesh *shape)
{
    triangle facet = {.material = format == FORMAT_CORNERS ? reader_u32(in) : take_varint(in)};
    in->failed |= facet.material >= shape->materials->len;
    for (vertex *corner = facet.corners; !in->failed && corner < facet.corners + 3; corner++) {
        bool mapped = format == FORMAT_CORNERS || material_of(shape, &facet)->image_hash;
        corner->at = take_point(in, format, points);
        corner->u = mapped ? reader_f32(in) : NAN;
        corner->v = mapped ? reader_f32(in) : NAN;
    }
    g_array_append_val(shape->triangles, facet);
}

mesh *mesh_decode(reader packed)
{
    uint8_t format =
        packed.left > 0 && packed.at[0] == FORMAT_CORNERS ? FORMAT_CORNERS : FORMAT_SHARED_POINTS;
    buffer plain = {0};
    bool unpacked = blob_unpack(format, packed, &plain);
    reader in = {plain.data, plain.size, !unpacked};
    g_autoptr(mesh) shape = mesh_new();
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(vec3));
    for (uint32_t count = reader_u32(&in); count > 0 && !in.failed; count--)
        take_material(&in, format, shape);
    for (uint32_t count = reader_u32(&in); count > 0 && !in.failed; count--)
        take_triangle(&in, format, points, shape);
    buffer_free(&plain);
    return in.failed || in.left > 0 ? NULL : g_steal_pointer(&shape);
}

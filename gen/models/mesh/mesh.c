#include "gen/models/mesh/mesh.h"

const material plain_material = {.colour = {205, 203, 198}, .opacity = 1, .unstated = true};

static void clear_material(void *element)
{
    material *look = element;
    g_clear_pointer(&look->image, g_bytes_unref);
    g_free(look->image_name);
}

mesh *mesh_new(void)
{
    mesh *shape = g_new(mesh, 1);
    shape->triangles = g_array_new(false, false, sizeof(triangle));
    shape->materials = g_array_new(false, false, sizeof(material));
    g_array_set_clear_func(shape->materials, clear_material);
    return shape;
}

void mesh_free(mesh *shape)
{
    if (!shape)
        return;
    g_array_unref(shape->triangles);
    g_array_unref(shape->materials);
    g_free(shape);
}

uint32_t mesh_add_material(mesh *shape, material look)
{
    if (look.image)
        g_bytes_ref(look.image);
    look.image_name = g_strdup(look.image_name);
    g_array_append_val(shape->materials, look);
    return shape->materials->len - 1;
}

void mesh_transform(mesh *shape, transform by)
{
    for (guint i = 0; i < shape->triangles->len; i++) {
        vertex *corners = g_array_index(shape->triangles, triangle, i).corners;
        for (int c = 0; c < 3; c++)
            corners[c].at = transform_point(&by, corners[c].at);
    }
}

bounds mesh_bounds(const mesh *shape, const transform *by)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (guint i = 0; i < shape->triangles->len; i++) {
        for (int c = 0; c < 3; c++) {
            vec3 at = transform_point(by, g_array_index(shape->triangles, triangle, i).corners[c].at);
            /* No comparison would notice a NAN. */
            if (!isfinite(at.x + at.y + at.z))
                at = (vec3){INFINITY, INFINITY, INFINITY};
            box.min = (vec3){MIN(box.min.x, at.x), MIN(box.min.y, at.y), MIN(box.min.z, at.z)};
            box.max = (vec3){MAX(box.max.x, at.x), MAX(box.max.y, at.y), MAX(box.max.z, at.z)};
        }
    }
    return box;
}

void mesh_round(mesh *shape)
{
    for (guint i = 0; i < shape->triangles->len; i++) {
        vertex *corners = g_array_index(shape->triangles, triangle, i).corners;
        for (int c = 0; c < 3; c++) {
            float x = (float)corners[c].at.x, y = (float)corners[c].at.y, z = (float)corners[c].at.z;
            corners[c].at = (vec3){x, y, z};
        }
    }
}

transform placement_transform(const placement *place)
{
    transform turned = transform_scale(place->scale);
    turned = transform_chain(transform_turn((vec3){0, 1, 0}, -place->roll), turned);
    turned = transform_chain(transform_turn((vec3){1, 0, 0}, -place->tilt), turned);
    return transform_chain(transform_turn((vec3){0, 0, 1}, -place->heading), turned);
}

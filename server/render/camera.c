#include "server/render/camera.h"

typedef struct {
    float pitch;                      /* degrees below the horizon */
    float sun_bearing, sun_elevation; /* degrees; the bearing counts from the heading */
    float margin;                     /* as a share of the longer side */
} view_traits;

/* Relief on a map reads right when it is lit from the top left. */
static const view_traits traits_of[] = {
    [VIEW_TOP] = {90, -42, 40, 0},
    [VIEW_ISO] = {32, -114, 42, 0.025F},
    [VIEW_EYE] = {0, -125, 42, 0},
};

/* Along the camera's right, down and forward. */
typedef struct {
    vec3 min, max;
} extent;

static void include_point(extent *seen, const camera *eye, vec3 point)
{
    vec3 at = {vec_dot(point, eye->right), vec_dot(point, eye->down), vec_dot(point, eye->forward)};
    seen->min = (vec3){MIN(seen->min.x, at.x), MIN(seen->min.y, at.y), MIN(seen->min.z, at.z)};
    seen->max = (vec3){MAX(seen->max.x, at.x), MAX(seen->max.y, at.y), MAX(seen->max.z, at.z)};
}

static extent extent_of(const scene *view, const camera *eye)
{
    enum { LEVEL = 2 };
    const top_map *map = &view->levels[LEVEL];
    extent seen = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < map->width * map->depth; i++) {
        for (int corner = 0; corner < 4; corner++) {
            int x = MIN((i % map->width + corner % 2) << LEVEL, view->width);
            int z = MIN((i / map->width + corner / 2) << LEVEL, view->depth);
            include_point(&seen, eye, (vec3){x, map->tops[i] * view->cells_per_block, z});
            include_point(&seen, eye, (vec3){x, view->base, z});
        }
    }
    return seen;
}

/* Such as the arm of a lamp, or a cable. */
static bool is_overhead_fitting(const scene *view, const run *block)
{
    return view->looks->of[block->state].shape.count > 0 && block[1].state == BLOCK_AIR;
}

static bool is_branch(const run *block)
{
    const char *name = block_name(block->state);
    return (g_str_has_suffix(name, "_log") || g_str_has_suffix(name, "_wood")) &&
           (block[1].state == BLOCK_AIR || block_is(block[1].state, BLOCK_IS_LEAVES));
}

/* On the highest thing that would bear a player, so under a tree and not in its crown. */
static float standing_height(const scene *view, int x, int z)
{
    const run *block = view->columns[z * view->width + x];
    while (block->top != RUN_END &&
           (!block_is(block->state, BLOCK_COLLIDES | BLOCK_HAS_FLUID) ||
            block_is(block->state, BLOCK_IS_LEAVES) || is_overhead_fitting(view, block) || is_branch(block)))
        block++;
    return block->top == RUN_END ? view->base : block->top * view->cells_per_block;
}

/* With the game's own eye height and field of view, on a wide screen. */
static camera standing(camera eye, const scene *view, const render_options *options)
{
    const float eye_height = 1.62F, tangent_of_35_degrees = 0.7002F;
    int x = view->width / 2, z = view->depth / 2;
    eye.has_perspective = true;
    float feet = options->has_y ? options->y * view->cells_per_block : standing_height(view, x, z);
    eye.position = (vec3){x + 0.5F, feet + eye_height * view->cells_per_block, z + 0.5F};
    eye.width = options->size;
    eye.height = options->size * 9 / 16;
    eye.pixel_size = 2 * tangent_of_35_degrees / eye.height;
    eye.corner = vec_along(eye.forward, eye.right, -eye.pixel_size * eye.width / 2);
    eye.corner = vec_along(eye.corner, eye.down, -tangent_of_35_degrees);
    return eye;
}

camera camera_for(const scene *view, const render_options *options)
{
    const view_traits *traits = &traits_of[options->view];
    float heading = (float)options->heading;
    float pitch = options->view == VIEW_EYE ? (float)-options->tilt : traits->pitch;
    camera eye = {.right = vec_of_bearing(heading + 90, 0),
                  .down = vec_of_bearing(heading, -90 - pitch),
                  .forward = vec_of_bearing(heading, -pitch),
                  .sun = vec_of_bearing(heading + traits->sun_bearing, traits->sun_elevation)};
    if (options->view == VIEW_EYE)
        return standing(eye, view, options);
    extent seen = extent_of(view, &eye);
    vec3 span = vec_along(seen.max, seen.min, -1);
    float margin = MAX(span.x, span.y) * traits->margin;
    eye.pixel_size = (MAX(span.x, span.y) + 2 * margin) / options->size;
    eye.width = MAX(1, (int)lroundf((span.x + 2 * margin) / eye.pixel_size));
    eye.height = MAX(1, (int)lroundf((span.y + 2 * margin) / eye.pixel_size));
    eye.corner = vec_along(vec_scale(eye.forward, seen.min.z - 2), eye.right, seen.min.x - margin);
    eye.corner = vec_along(eye.corner, eye.down, seen.min.y - margin);
    return eye;
}

ray camera_ray(const camera *eye, float x, float y)
{
    vec3 point =
        vec_along(vec_along(eye->corner, eye->right, x * eye->pixel_size), eye->down, y * eye->pixel_size);
    return eye->has_perspective ? (ray){eye->position, vec_unit(point)} : (ray){point, eye->forward};
}

float camera_pixel_size(const camera *eye, float distance)
{
    return eye->has_perspective ? eye->pixel_size * distance : eye->pixel_size;
}

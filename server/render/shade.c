#include "server/render/shade.h"

#include "core/hash.h"
#include "server/render/relief.h"

static const vec3 sunlight = {1.24F, 1.14F, 0.95F};
static const vec3 skylight = {0.33F, 0.39F, 0.51F};
static const vec3 groundlight = {0.26F, 0.24F, 0.21F};
static const vec3 street_sunlight = {0.92F, 0.88F, 0.79F};
static const vec3 streetlight = {0.30F, 0.28F, 0.24F};
static const vec3 mirrored_sky = {0.50F, 0.66F, 0.88F};
static const vec3 shallow_water = {0.050F, 0.270F, 0.390F};
static const vec3 deep_water = {0.008F, 0.050F, 0.170F};
static const vec3 water_absorption = {0.62F, 0.30F, 0.24F}; /* per block of depth */

static const vec3 paints[] = {[PAINT_STEEL] = {0.42F, 0.42F, 0.42F},
                              [PAINT_IRON] = {0.04F, 0.05F, 0.07F},
                              [PAINT_TIMBER] = {0.15F, 0.09F, 0.03F},
                              [PAINT_FLAME] = {1.00F, 0.62F, 0.18F},
                              [PAINT_STEM] = {0.07F, 0.20F, 0.03F}};

static const float haze_blocks = 9000;

static const unsigned lets_light_through = MATERIAL_WATER | MATERIAL_GLASS | MATERIAL_PLANT;

typedef struct {
    const scene *view;
    vec3 sun;
    int sample;
    float blur;   /* 0 where single blocks show, and 1 where their steps would only make moire */
    float detail; /* 1 where the patterns on blocks show, and 0 where they do not */
    bool is_in_street;
} shading;

static const look *look_at(const shading *how, const ray_hit *hit)
{
    return &how->view->looks->of[hit->block->state];
}

/* The game blends the tints of neighbouring biomes, and so do the samples of a pixel. */
static vec3 tint_at(const shading *how, const ray_hit *hit, tint kind)
{
    static const int offsets[SAMPLES_PER_PIXEL][2] = {{-1, -3}, {3, -1}, {1, 3}, {-3, 1}};
    const scene *view = how->view;
    int x = CLAMP(hit->x + offsets[how->sample][0] / view->step, 0, view->width - 1);
    int z = CLAMP(hit->z + offsets[how->sample][1] / view->step, 0, view->depth - 1);
    return view->looks->tints[view->biomes[z * view->width + x]][kind];
}

/* From -1 to 1, the same throughout each cube of a grid with `per_cell` cubes along a cell. */
static float grain(const ray_hit *hit, float per_cell)
{
    vec3 inside = vec_scale(vec_along(hit->point, hit->normal, -0.01F), per_cell);
    return 2 * hash_fraction(hash_xz((int64_t)floorf(inside.y), (int)inside.x, (int)inside.z)) - 1;
}

static box_paint paint_at(const look *shown, const ray_hit *hit)
{
    vec3 point = vec_along(hit->point, hit->normal, -0.01F);
    const float within[3] = {point.x - hit->x, point.y - hit->block[1].top, point.z - hit->z};
    for (const shape_box *box = shown->shape.boxes; box < shown->shape.boxes + shown->shape.count; box++) {
        bool holds = true;
        for (int axis = 0; axis < 3; axis++)
            holds &= within[axis] * 16 >= box->min[axis] && within[axis] * 16 <= box->max[axis];
        if (holds)
            return box->paint;
    }
    return PAINT_OWN;
}

static vec3 colour_at(const shading *how, const ray_hit *hit)
{
    const look *shown = look_at(how, hit);
    box_paint paint = paint_at(shown, hit);
    if (paint != PAINT_OWN)
        return paints[paint];
    vec3 tinted = tint_at(how, hit, shown->tint);
    vec3 top = vec_times(shown->top, tinted);
    vec3 colour = top;
    if (hit->normal.y <= 0) {
        bool is_turf = shown->tint == TINT_GRASS && shown->material == MATERIAL_SOLID;
        float below_top = hit->block->top - hit->point.y * how->view->step;
        colour = is_turf ? vec_mix(shown->side, top, below_top < 0.3F ? 1 : how->blur)
                         : vec_times(shown->side, tinted);
    }
    if (how->detail > 0) {
        vec3 drawn = pattern_at(shown->pattern, texel_at(hit->point, hit->normal));
        colour = vec_times(colour, vec_mix((vec3){1, 1, 1}, drawn, how->detail));
    }
    float roughness = block_is(hit->block->state, BLOCK_IS_LEAVES) ? 3 : shown->pattern == PATTERN_ROUGH;
    return vec_scale(colour,
                     1 + roughness * (0.04F * grain(hit, 1) + 0.06F * (1 - how->blur) * grain(hit, 4)));
}

static vec3 light_at(const shading *how, const ray_hit *hit)
{
    const scene *view = how->view;
    float below_top = scene_top(view, hit->x, hit->z) - hit->point.y;
    vec3 normal = hit->normal;
    vec3 point = vec_along(hit->point, hit->normal, 0.01F);
    if (below_top <= 1.01F && look_at(how, hit)->material == MATERIAL_SOLID) {
        float smoothing = hit->normal.y > 0 ? 0.55F + 0.45F * how->blur : 0.9F * how->blur;
        normal = vec_unit(vec_mix(normal, relief_normal(view, hit->x, hit->z), smoothing));
        point.y += how->blur * (below_top + MAX(view->cells_per_block, 0.5F));
    }

    float open = relief_openness(view, point, hit->normal, how->sample);
    vec3 light = vec_scale(vec_mix(groundlight, skylight, 0.6F + 0.4F * normal.y), 0.3F + 0.7F * open);
    /* The game has no shadows, so a street between towers is bright; it dims the faces towards east and west.
     */
    if (how->is_in_street && (below_top <= 1.01F || hit->normal.y == 0))
        light =
            vec_along(light, streetlight, 1 - 0.45F * fabsf(hit->normal.x) - 0.15F * fabsf(hit->normal.z));
    else if (how->is_in_street)
        light = vec_along(light, streetlight, 0.35F + 0.2F * hit->normal.y);
    float facing = vec_dot(normal, how->sun);
    ray_hit blocker;
    if (facing > 0 && !scene_trace(view, (ray){point, how->sun}, lets_light_through, &blocker))
        light =
            vec_along(light, how->is_in_street ? street_sunlight : sunlight, facing * (0.75F + 0.25F * open));
    return light;
}

static vec3 shade_solid(const shading *how, const ray_hit *hit)
{
    if (block_traits_of[hit->block->state].emission > 0)
        return vec_scale(colour_at(how, hit), 1.5F);
    return vec_times(colour_at(how, hit), light_at(how, hit));
}

static vec3 reflection(const shading *how, ray line, const ray_hit *hit)
{
    ray mirrored = {vec_along(hit->point, hit->normal, 0.01F),
                    vec_along(line.direction, hit->normal, -2 * vec_dot(line.direction, hit->normal))};
    ray_hit seen;
    if (mirrored.direction.y > 0 && scene_trace(how->view, mirrored, MATERIAL_WATER | MATERIAL_PLANT, &seen))
        return vec_scale(colour_at(how, &seen), 0.7F);
    return mirrored_sky;
}

static vec3 shade_water(const shading *how, ray line, const ray_hit *surface)
{
    const scene *view = how->view;
    /* Refraction bends the view downwards. */
    ray below = {surface->point, line.direction};
    if (surface->normal.y > 0)
        below.direction = vec_unit(vec_add(line.direction, (vec3){0, -1, 0}));
    ray_hit bed;
    bool has_bed = scene_trace(view, below, lets_light_through, &bed);
    float lowest_y = has_bed ? bed.point.y * view->step : surface->block[1].top;
    float depth = MAX(surface->block->top - lowest_y, 0);

    vec3 body = vec_mix(deep_water, shallow_water, 1 / (1 + depth / 9 + depth * depth / 400));
    body = vec_times(body, vec_mix((vec3){1, 1, 1}, tint_at(how, surface, TINT_WATER), 0.5F));
    if (has_bed) {
        vec3 lost = vec_scale(water_absorption, -(depth + 1));
        vec3 through = {expf(lost.x), expf(lost.y), expf(lost.z)};
        body = vec_add(body, vec_times(through, vec_along(colour_at(how, &bed), body, -1)));
    }
    /* Light scatters within water, which fills its shadows. */
    vec3 light = vec_mix(light_at(how, surface), (vec3){1, 1, 1}, 0.35F);
    float grazing = 1 - fabsf(vec_dot(line.direction, surface->normal));
    float mirror = (0.01F + 0.18F * grazing * grazing) * (1 + 0.12F * (1 - how->blur) * grain(surface, 1));
    return vec_mix(vec_times(body, light), reflection(how, line, surface), mirror);
}

static vec3 shade_hit(const shading *how, ray line, const ray_hit *hit)
{
    return look_at(how, hit)->material == MATERIAL_WATER ? shade_water(how, line, hit)
                                                         : shade_solid(how, hit);
}

static vec3 shade_glass(const shading *how, ray line, const ray_hit *pane, vec3 background)
{
    ray beyond = {pane->point, line.direction};
    ray_hit hit;
    vec3 behind =
        scene_trace(how->view, beyond, MATERIAL_GLASS, &hit) ? shade_hit(how, beyond, &hit) : background;
    vec3 filter = vec_mix(look_at(how, pane)->side, (vec3){1, 1, 1}, 0.35F);
    vec3 sheen = vec_mix(shade_solid(how, pane), mirrored_sky, 0.07F);
    /* Plain glass is all but clear within its frame. */
    bool is_plain =
        pane->block->state == BLOCK_GLASS || block_default(pane->block->state) == BLOCK_GLASS_PANE;
    bool is_frame = pattern_at(PATTERN_FRAMED, texel_at(pane->point, pane->normal)).x < 0.9F;
    float usual = is_plain ? 0.25F : 0.5F, exact = is_frame ? 0.75F : usual - 0.12F;
    return vec_mix(vec_times(behind, filter), sheen, usual + (exact - usual) * how->detail);
}

vec3 shade_ray(const scene *view, const camera *eye, ray line, int sample, vec3 background)
{
    static const vec3 across_sun[SAMPLES_PER_PIXEL] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    ray_hit hit;
    if (!scene_trace(view, line, 0, &hit))
        return background;
    float pixel = camera_pixel_size(eye, hit.distance) * view->step;
    shading how = {view,
                   vec_unit(vec_along(eye->sun, across_sun[sample], 0.012F)),
                   sample,
                   CLAMP(pixel * 2.5F - 0.5F, 0, 1),
                   view->step > 1 ? 0 : CLAMP(1.6F - pixel * 12, 0, 1),
                   eye->has_perspective};
    vec3 colour = look_at(&how, &hit)->material == MATERIAL_GLASS ? shade_glass(&how, line, &hit, background)
                                                                  : shade_hit(&how, line, &hit);
    /* Haze is what tells near from far. */
    return eye->has_perspective ? vec_mix(background, colour, expf(-hit.distance * view->step / haze_blocks))
                                : colour;
}

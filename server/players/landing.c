#include "server/players/landing.h"

#include "server/state.h"

/* A hair less than the player's, who may lean against a wall. */
static const double half_width = 0.299, body_height = 1.799;

enum { BODY_CORNERS = 4 };

static block_pos body_corner(pose at, int corner)
{
    at.x += corner & 1 ? half_width : -half_width;
    at.z += corner & 2 ? half_width : -half_width;
    return pose_block(at);
}

/* Stairs, fences, panes and the like; not what lies along one side of its block, or can be walked through. */
static bool fills_the_middle(block_state state)
{
    static const char *const roomy[] = {"door", "ladder", "scaffolding"};
    for (size_t i = 0; i < G_N_ELEMENTS(roomy); i++) {
        if (g_str_has_suffix(block_name(state), roomy[i]))
            return false;
    }
    return block_is(state, BLOCK_COLLIDES);
}

static bool is_walled_in(pose at, block_source *block_at, void *context)
{
    /* Feet above the floor of their block stand on what is in it, such as a slab. */
    block_pos feet = pose_block(at);
    if ((at.y == feet.y && fills_the_middle(block_at(feet, context))) ||
        fills_the_middle(block_at(block_beside(feet, FACE_UP), context)))
        return true;
    for (int corner = 0; corner < BODY_CORNERS; corner++) {
        for (block_pos cell = body_corner(at, corner); cell.y <= at.y + body_height; cell.y++) {
            if (block_is(block_at(cell, context), BLOCK_IS_CUBE))
                return true;
        }
    }
    return false;
}

pose landing_place(pose at, landing how, world_height height, block_source *block_at, void *context)
{
    at.y = fmax(at.y, height.min_y);
    block_pos feet = pose_block(at);
    if (how == LAND_ON_TOP) {
        feet.y = world_max_y(height) + 1;
        while (feet.y > height.min_y &&
               !block_is(block_at(block_beside(feet, FACE_DOWN), context), BLOCK_COLLIDES | BLOCK_HAS_FLUID))
            feet.y--;
        at.y = feet.y;
    }
    if (!is_walled_in(at, block_at, context))
        return at;
    while (block_is(block_at(feet, context), BLOCK_COLLIDES) ||
           block_is(block_at(block_beside(feet, FACE_UP), context), BLOCK_COLLIDES))
        feet.y++;
    return pose_in_block(feet, at);
}

/* The chunks under the body's corners, each once. */
typedef struct {
    chunk *chunks[BODY_CORNERS];
    int count;
} surroundings;

static const chunk *chunk_holding(const surroundings *around, block_pos at)
{
    for (int i = 0; i < around->count; i++) {
        if (box_contains(box_of_chunk(around->chunks[i]->pos), column_of_block(at)))
            return around->chunks[i];
    }
    return NULL;
}

static block_state block_around(block_pos at, void *context)
{
    const chunk *blocks = chunk_holding(context, at);
    return blocks ? chunk_get(blocks, at.x & 15, at.y, at.z & 15) : BLOCK_AIR;
}

bool landing_prepare(server *srv, const game_version *version, landing how, pose *at, error *err)
{
    surroundings around = {0};
    bool ok = chunk_feed_prepare(srv->feed, version, pose_chunk(*at), err);
    for (int corner = 0; ok && corner < BODY_CORNERS; corner++) {
        block_pos cell = body_corner(*at, corner);
        if (chunk_holding(&around, cell))
            continue;
        around.chunks[around.count] =
            world_chunk_unlit(srv->place, chunk_of_column(column_of_block(cell)), err);
        ok = around.chunks[around.count] != NULL;
        around.count += ok;
    }
    if (ok)
        *at =
            landing_place(*at, how, geo_height(generator_geo(server_generator(srv))), block_around, &around);
    for (int i = 0; i < around.count; i++)
        chunk_free(around.chunks[i]);
    return ok;
}

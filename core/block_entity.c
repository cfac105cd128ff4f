#include "core/block_entity.h"

#include <pthread.h>

/* The first match wins. */
static const struct {
    const char *name_ends, *type;
} rules[] = {
    {"_hanging_sign", "hanging_sign"},
    {"_sign", "sign"},
    {"trapped_chest", "trapped_chest"},
    {"ender_chest", "ender_chest"},
    {"chest", "chest"},
    {"shulker_box", "shulker_box"},
    {"_banner", "banner"},
    {"_bed", "bed"},
    {"piston_head", NULL},
    {"_head", "skull"},
    {"_skull", "skull"},
    {"_shelf", "shelf"},
    {"copper_golem_statue", "copper_golem_statue"},
    {"barrel", "barrel"},
    {"beacon", "beacon"},
    {"bee_nest", "beehive"},
    {"beehive", "beehive"},
    {"bell", "bell"},
    {"blast_furnace", "blast_furnace"},
    {"furnace", "furnace"},
    {"smoker", "smoker"},
    {"brewing_stand", "brewing_stand"},
    {"campfire", "campfire"},
    {"chiseled_bookshelf", "chiseled_bookshelf"},
    {"command_block", "command_block"},
    {"comparator", "comparator"},
    {"conduit", "conduit"},
    {"crafter", "crafter"},
    {"creaking_heart", "creaking_heart"},
    {"daylight_detector", "daylight_detector"},
    {"decorated_pot", "decorated_pot"},
    {"dispenser", "dispenser"},
    {"dropper", "dropper"},
    {"enchanting_table", "enchanting_table"},
    {"end_gateway", "end_gateway"},
    {"end_portal", "end_portal"},
    {"hopper", "hopper"},
    {"jigsaw", "jigsaw"},
    {"jukebox", "jukebox"},
    {"lectern", "lectern"},
    {"calibrated_sculk_sensor", "calibrated_sculk_sensor"},
    {"sculk_sensor", "sculk_sensor"},
    {"sculk_catalyst", "sculk_catalyst"},
    {"sculk_shrieker", "sculk_shrieker"},
    {"trial_spawner", "trial_spawner"},
    {"spawner", "mob_spawner"},
    {"structure_block", "structure_block"},
    {"suspicious_gravel", "brushable_block"},
    {"suspicious_sand", "brushable_block"},
    {"vault", "vault"},
};

static uint8_t rule_of[BLOCK_STATE_COUNT]; /* plus one; 0: none */

static void index_rules(void)
{
    const char *name = NULL;
    uint8_t found = 0;
    for (int state = 0; state < BLOCK_STATE_COUNT; state++) {
        if (block_name((block_state)state) != name) {
            name = block_name((block_state)state);
            found = 0;
            for (size_t i = 0; i < G_N_ELEMENTS(rules) && !found; i++)
                found = g_str_has_suffix(name, rules[i].name_ends) ? (uint8_t)(i + 1) : 0;
        }
        rule_of[state] = found;
    }
}

static pthread_once_t indexed = PTHREAD_ONCE_INIT;

const char *block_entity_type(block_state state)
{
    pthread_once(&indexed, index_rules);
    return rule_of[state] ? rules[rule_of[state] - 1].type : NULL;
}

bool block_is_sign(block_state state)
{
    const char *type = block_entity_type(state);
    return type && g_str_has_suffix(type, "sign");
}

void section_block_entities(const chunk *blocks, int index, GArray *entities)
{
    const section *part = &blocks->sections[index];
    column_pos corner = box_of_chunk(blocks->pos).min;
    int floor = blocks->height.min_y + index * CHUNK_SIZE;
    pthread_once(&indexed, index_rules);
    for (int i = 0; i < SECTION_BLOCKS; i++) {
        block_state state = part->blocks ? part->blocks[i] : part->fill;
        if (!rule_of[state] || !rules[rule_of[state] - 1].type)
            continue;
        block_entity entity = {{corner.x + (i & 15), floor + (i >> 8), corner.z + (i >> 4 & 15)}, state};
        g_array_append_val(entities, entity);
    }
}

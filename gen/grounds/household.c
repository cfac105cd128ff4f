#include "gen/grounds/household.h"

#include "gen/buildings/character.h"
#include "gen/field/noise.h"

enum { SEED_UPKEEP = 811, QUARTER_BITS = 8 };

const style_table upkeep_table = {"upkeep", (const style_field[]){{"upkeep", STYLE_NUMBER, .max = 100}, {0}}};

const style_table yard_table = {
    "yard",
    (const style_field[]){
        {"walk", STYLE_BLOCKS, .offset = offsetof(yard_look, walk)},
        {"drive", STYLE_BLOCK, .offset = offsetof(yard_look, drive)},
        {"mailbox", STYLE_SWITCH, .offset = offsetof(yard_look, has_mailbox)},
        {"car", STYLE_SWITCH, .offset = offsetof(yard_look, has_car)},
        {"hoop", STYLE_SWITCH, .offset = offsetof(yard_look, has_hoop)},
        {"depth", STYLE_NUMBER, offsetof(yard_look, depth_m), .max = 14},
        {"boundary", STYLE_BLOCKS, .offset = offsetof(yard_look, boundary)},
        {"height", STYLE_NUMBER, offsetof(yard_look, boundary_m), .max = 4},
        {"front", STYLE_SWITCH, .offset = offsetof(yard_look, has_front)},
        {"ragged", STYLE_NUMBER, offsetof(yard_look, raggedness), .max = 100},
        {"wild", STYLE_NUMBER, offsetof(yard_look, wildness), .max = 100},
        {"flowers", STYLE_BLOCKS, .offset = offsetof(yard_look, flowers)},
        {"beds", STYLE_NUMBER, offsetof(yard_look, flower_percent), .max = 100},
        {"shrubs", STYLE_NUMBER, offsetof(yard_look, shrub_percent), .max = 100},
        {"ivy", STYLE_NUMBER, offsetof(yard_look, ivy_percent), .max = 100},
        {0},
    },
};

bool is_home(const building *house)
{
    static const char *const public_keys[] = {"amenity", "attraction", "leisure", "historic", "shop"};
    bool is_house = house->purpose == PURPOSE_HOUSE || house->purpose == PURPOSE_TERRACE;
    for (size_t i = 0; i < G_N_ELEMENTS(public_keys); i++)
        is_house = is_house && !tag_is_set(house->tags, public_keys[i]);
    return is_house;
}

/* Mostly its own luck, and a little that of its quarter. */
static float usual_upkeep(const building *house)
{
    float quarter = noise_at(SEED_UPKEEP, house->box.min.x, house->box.min.z, QUARTER_BITS);
    return CLAMP(100 * powf(hash_fraction(hash_mix(house->seed, SEED_UPKEEP)), 0.8F) + 15 * quarter, 0, 100);
}

household household_of(const city_inputs *inputs, const building *house)
{
    fact_sheet facts = {0};
    float upkeep = usual_upkeep(house);
    style_apply(inputs->sheet, &upkeep_table, house->tags, (tag_list){0}, &upkeep);
    state_word(&facts, "@region", region_at(inputs->sheet, house->tags, house->place));
    state_word(&facts, "@purpose", building_purposes[house->purpose]);
    state_number(&facts, "@upkeep", upkeep);
    state_number(&facts, "@dice", (double)(hash_mix(house->seed, 'y') % 100));
    state_number(&facts, "@second_dice", (double)(hash_mix(house->seed, 'z') % 100));
    household home = {house, .look.wildness = 100 - upkeep};
    apply_facts(inputs->sheet, &yard_table, house->tags, &facts, &home.look);
    return home;
}

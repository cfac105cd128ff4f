#include "gen/buildings/walls/dress.h"

#include <math.h>

#include "core/hash.h"
#include "gen/buildings/character.h"
#include "gen/buildings/materials.h"
#include "gen/field/outline.h"

enum { QUARTER_BLOCKS = 96, IN_KEEPING_PERCENT = 40 };

static const char *const styles[] = {
    "house",       "terrace",  "apartments", "tenement",   "townhouse", "masonry_tower", "office",
    "glass_tower", "hotel",    "shop",       "warehouse",  "factory",   "shed",          "garage",
    "barn",        "car_park", "school",     "civic",      "station",   "church",        "mosque",
    "temple",      "castle",   "greenhouse", "grandstand", "monument",  "structure",     NULL};

typedef struct {
    block_choices parts[PART_COUNT];
    int windows, balconies, front;
    float window_width, window_height, pier_width;
    float base_floors, plinth_height, course_floors, door_spacing, door_width;
    bool has_quoins, has_floors;
} wardrobe;

#define BLOCKS(name, part)                                            \
    {                                                                 \
        name, STYLE_BLOCKS, .offset = offsetof(wardrobe, parts[part]) \
    }
#define NUMBER(field, least, most)                                            \
    {                                                                         \
#field, STYLE_NUMBER, offsetof(wardrobe, field), least, .max = (most) \
    }
#define CHOICE(field, ...)                                                                \
    {                                                                                     \
#field, STYLE_CHOICE, offsetof(wardrobe, field), .choices = (const char *const[]) \
        {                                                                                 \
            __VA_ARGS__, NULL                                                             \
        }                                                                                 \
    }

const style_table facade_style_table = {
    "facade_style", (const style_field[]){{"style", STYLE_CHOICE, .choices = styles}, {0}}};
const style_table facade_table = {"facade",
                                  (const style_field[]){
                                      BLOCKS("wall", PART_WALL),
                                      BLOCKS("glass", PART_GLASS),
                                      BLOCKS("spandrel", PART_SPANDREL),
                                      BLOCKS("trim", PART_TRIM),
                                      BLOCKS("base", PART_BASE),
                                      BLOCKS("plinth", PART_PLINTH),
                                      BLOCKS("shop_glass", PART_SHOP_GLASS),
                                      BLOCKS("gate", PART_GATE),
                                      BLOCKS("door", PART_DOOR),
                                      BLOCKS("sign", PART_SIGN),
                                      BLOCKS("floor", PART_FLOOR),
                                      BLOCKS("lamp", PART_LAMP),
                                      BLOCKS("awning", PART_AWNING),
                                      BLOCKS("balcony", PART_BALCONY),
                                      BLOCKS("sill", PART_SILL),
                                      BLOCKS("cornice", PART_CORNICE),
                                      BLOCKS("shutter", PART_SHUTTER),
                                      BLOCKS("railing", PART_RAILING),
                                      CHOICE(windows, "none", "rows", "tall", "high"),
                                      CHOICE(balconies, "none", "middle", "alternate", "all"),
                                      CHOICE(front, "plain", "shop", "lobby", "gates"),
                                      NUMBER(window_width, 1, 16),
                                      NUMBER(window_height, 1, 16),
                                      NUMBER(pier_width, 0, 16),
                                      NUMBER(base_floors, 0, 16),
                                      NUMBER(plinth_height, 0, 16),
                                      NUMBER(course_floors, 0, 200),
                                      NUMBER(door_spacing, 0, 200),
                                      NUMBER(door_width, 1, 2),
                                      {"quoins", STYLE_SWITCH, .offset = offsetof(wardrobe, has_quoins)},
                                      {"floors", STYLE_SWITCH, .offset = offsetof(wardrobe, has_floors)},
                                      {0},
                                  }};

/* From "1931", "1930-1931", "~1900", "1890s" or "late C19"; 0 when there is none. */
static int year_of(tag_list tags)
{
    static const char *const keys[] = {"start_date", "building:start_date", "construction_date",
                                       "year_of_construction"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *text = tag_value(tags, keys[i]);
        const char *digits = text ? strpbrk(text, "0123456789") : NULL;
        size_t length = digits ? strspn(digits, "0123456789") : 0;
        if (length == 4 || (length == 2 && digits > text && digits[-1] == 'C')) {
            int number = (int)g_ascii_strtoll(digits, NULL, 10);
            return length == 4 ? number : number * 100 - 50;
        }
    }
    return 0;
}

static const char *material_of(tag_list tags)
{
    const char *facing = tag_value(tags, "building:facade:material");
    const char *material = tag_value(tags, "building:material");
    return facing ? facing : material ? material : tag_value(tags, "material");
}

static bool colour_of(tag_list tags, rgb *out)
{
    return tag_colour(tags, "building:facade:colour", out) || tag_colour(tags, "building:colour", out) ||
           tag_colour(tags, "colour", out);
}

static void add_building_facts(fact_sheet *facts, const building *house, const city_inputs *inputs)
{
    int eave_y = house->base_y, year = year_of(house->tags);
    double metre = geo_metres(inputs->frame, 1);
    state_number(facts, "@lat", house->place.lat);
    state_number(facts, "@lon", house->place.lon);
    for (size_t i = 0; i < house->volume_count; i++)
        eave_y = MAX(eave_y, house->volumes[i].eave_y);
    state_word(facts, "@region", region_at(inputs->sheet, house->tags, house->place));
    state_word(facts, "@purpose", building_purposes[house->purpose]);
    state_number(facts, "@height", (eave_y - house->base_y) * metre);
    state_number(facts, "@area", house->area * metre * metre);
    state_number(facts, "@dice", (double)(hash_mix(house->seed, 'd') % 100));
    state_number(facts, "@second_dice", (double)(hash_mix(house->seed, 's') % 100));
    if (year > 0)
        state_number(facts, "@year", year);
}

/* Some follow their quarter's choice, which makes a street hang together. */
static uint64_t wall_choice(const building *house)
{
    if (hash_mix(house->seed, 'q') % 100 >= IN_KEEPING_PERCENT)
        return hash_mix(house->seed, PART_WALL);
    return hash_xz('q', floor_div(house->box.min.x, QUARTER_BLOCKS),
                   floor_div(house->box.min.z, QUARTER_BLOCKS));
}

static void follow_tags(dress *worn, tag_list tags, const style *sheet)
{
    rgb colour;
    const rgb *tagged = colour_of(tags, &colour) ? &colour : NULL;
    const char *material = material_of(tags);
    block_state block =
        tagged || material ? material_block(sheet, tagged, material, SURFACE_WALL) : BLOCK_AIR;
    if (block == BLOCK_AIR)
        return;
    worn->blocks[PART_BASE] = BLOCK_AIR;
    if (block_traits_of[block].opacity == FULL_LIGHT || worn->windows == WINDOWS_NONE) {
        worn->blocks[PART_WALL] = block;
    } else if (tagged) {
        worn->blocks[PART_GLASS] = block;
        worn->blocks[PART_SPANDREL] = BLOCK_AIR;
        /* The colour is that of the sky in the glass: what is opaque behind it looks darker and greyer. */
        int grey = (colour.r + colour.g + colour.b) / 3;
        rgb behind = {(2 * colour.r + grey) / 4, (2 * colour.g + grey) / 4, (2 * colour.b + grey) / 4};
        worn->blocks[PART_WALL] = worn->blocks[PART_TRIM] =
            material_block(sheet, &behind, NULL, SURFACE_WALL);
    }
}

static void derive_blocks(dress *worn)
{
    char name[BLOCK_TEXT_SIZE];
    g_strlcpy(name, block_name(worn->blocks[PART_GLASS]), sizeof name);
    g_strlcat(name, "_pane", sizeof name);
    /* A pane would reach out to a railing, and a curtain wall is flush. */
    if (worn->balconies == BALCONIES_NONE && worn->pier_width > 0 && worn->windows == WINDOWS_ROWS)
        block_find(name, &worn->pane);
    if (worn->blocks[PART_TRIM] == BLOCK_AIR)
        worn->blocks[PART_TRIM] = worn->blocks[PART_WALL];
    if (worn->blocks[PART_CORNICE] != BLOCK_AIR && block_is(worn->blocks[PART_CORNICE], BLOCK_IS_CUBE))
        worn->blocks[PART_CORNICE] = material_stairs(worn->blocks[PART_CORNICE]);
    block_state cornice = block_with(worn->blocks[PART_CORNICE], "half", "top");
    block_state shutter = block_with(worn->blocks[PART_SHUTTER], "open", "true");
    block_state railing = block_with(worn->blocks[PART_RAILING], "open", "true");
    for (int side = 0; side < SIDES; side++) {
        face outward = FACE_NORTH + side;
        worn->turned[0][side] = block_facing(cornice, face_opposite(outward));
        worn->turned[PART_SHUTTER - PART_CORNICE][side] = block_facing(shutter, outward);
        worn->turned[PART_RAILING - PART_CORNICE][side] = block_facing(railing, face_opposite(outward));
    }
}

static uint8_t whole_blocks(const geo *frame, float metres)
{
    return metres > 0 ? (uint8_t)CLAMP(round(geo_blocks(frame, metres)), 1, UINT8_MAX) : 0;
}

static dress dress_of(const wardrobe *offered, const building *house, const geo *frame)
{
    dress worn = {.windows = offered->windows,
                  .balconies = offered->balconies,
                  .front = offered->front,
                  .window_width = whole_blocks(frame, offered->window_width),
                  .window_height = whole_blocks(frame, offered->window_height),
                  .pier_width = whole_blocks(frame, offered->pier_width),
                  .base_floors = (uint8_t)offered->base_floors,
                  .plinth_height = whole_blocks(frame, offered->plinth_height),
                  .course_floors = (uint8_t)offered->course_floors,
                  .door_spacing = whole_blocks(frame, offered->door_spacing),
                  .door_width = (uint8_t)offered->door_width,
                  .has_quoins = offered->has_quoins,
                  .has_floors = offered->has_floors};
    uint64_t shared = wall_choice(house);
    for (int part = 0; part < PART_COUNT; part++)
        worn.blocks[part] =
            block_chosen(&offered->parts[part],
                         part <= PART_TRIM || part == PART_CORNICE ? shared : hash_mix(house->seed, part));
    return worn;
}

dress *dress_building(const building *house, const city_inputs *inputs)
{
    dress *all = g_new(dress, house->volume_count);
    fact_sheet facts = {.count = 0};
    add_building_facts(&facts, house, inputs);
    size_t shared_facts = facts.count;
    for (size_t i = 0; i < house->volume_count; i++) {
        const building_volume *volume = &house->volumes[i];
        double width = sqrt(MAX(outline_area(volume->rings, volume->ring_count), 1));
        facts.count = shared_facts;
        state_word(&facts, "@raised", volume->bottom_y > house->base_y ? "yes" : "no");
        state_word(&facts, "@tower", volume->eave_y - house->base_y > 2.5 * width ? "yes" : "no");
        state_word(&facts, "@pitched", volume->is_flat ? "no" : "yes");
        if (material_of(volume->tags))
            state_word(&facts, "@material", material_of(volume->tags));
        if (colour_of(volume->tags, &(rgb){0}))
            state_word(&facts, "@coloured", "yes");
        /* A part seldom repeats what the whole is for, so the rules see the tags of both. */
        g_autofree tag *both = g_new(tag, volume->tags.count + house->tags.count + 1);
        tag_list tags = {both, 0};
        for (size_t n = 0; n < volume->tags.count + house->tags.count; n++)
            both[tags.count++] =
                n < volume->tags.count ? volume->tags.items[n] : house->tags.items[n - volume->tags.count];
        int chosen = 0;
        apply_facts(inputs->sheet, &facade_style_table, tags, &facts, &chosen);
        state_word(&facts, "@style", styles[chosen]);
        wardrobe offered = {0};
        apply_facts(inputs->sheet, &facade_table, tags, &facts, &offered);
        all[i] = dress_of(&offered, house, inputs->frame);
        all[i].windows = volume->is_solid ? WINDOWS_NONE : all[i].windows;
        follow_tags(&all[i], volume->tags, inputs->sheet);
        derive_blocks(&all[i]);
    }
    return all;
}

#include "gen/grounds/fixture.h"

enum { MOST_UNEVEN = 2, TALLEST_IN_THE_WAY = 7 };

const char *const fixture_names[FIXTURE_COUNT + 1] = {
    "none",       "bench",   "picnic_table", "fountain",       "restroom", "pool",    "swing",
    "slide",      "sandpit", "seesaw",       "climbing_frame", "hoop",     "mailbox", "car",
    "playground", "goals",   "net"};

typedef struct {
    block_choices slots[SLOT_COUNT];
    bool is_built;
} fixture_rule;

#define SLOT(name, slot)                                                  \
    {                                                                     \
        name, STYLE_BLOCKS, .offset = offsetof(fixture_rule, slots[slot]) \
    }

const style_table fixture_table = {
    "fixture",
    (const style_field[]){
        {"built", STYLE_SWITCH, .offset = offsetof(fixture_rule, is_built)},
        SLOT("main", SLOT_MAIN),
        SLOT("frame", SLOT_FRAME),
        SLOT("beam", SLOT_BEAM),
        SLOT("floor", SLOT_FLOOR),
        SLOT("roof", SLOT_ROOF),
        SLOT("glass", SLOT_GLASS),
        SLOT("seat", SLOT_SEAT),
        SLOT("stairs", SLOT_STAIRS),
        SLOT("detail", SLOT_DETAIL),
        SLOT("door", SLOT_DOOR),
        SLOT("hanging", SLOT_HANGING),
        {0},
    },
};

fixture_look fixture_look_of(const draft *tile, fixture_kind kind, uint64_t seed)
{
    fixture_rule rule = {0};
    style_apply(tile->inputs->sheet, &fixture_table, (tag_list){0}, TAGS({"@fixture", fixture_names[kind]}),
                &rule);
    fixture_look look = {.is_built = rule.is_built};
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        look.blocks[slot] = block_chosen(&rule.slots[slot], hash_mix(seed, kind));
    return look;
}

static block_state block_for(char letter, const fixture_look *look, face facing)
{
    static const char plain[] = {
        [SLOT_MAIN] = 'M',  [SLOT_FRAME] = 'F', [SLOT_FLOOR] = 'B',  [SLOT_ROOF] = 'R',
        [SLOT_GLASS] = 'G', [SLOT_SEAT] = 'S',  [SLOT_DETAIL] = 'D', [SLOT_HANGING] = '|'};
    face back = face_opposite(facing);
    switch (letter) {
    case 'x':
    case 'z':
        return block_with(look->blocks[SLOT_BEAM], "axis",
                          (letter == 'x') == (facing < FACE_WEST) ? "x" : "z");
    case '^':
    case 'v':
        return block_facing(look->blocks[SLOT_STAIRS], letter == '^' ? back : facing);
    case '<':
    case '>':
        return block_facing(look->blocks[SLOT_DETAIL], face_clockwise(letter == '<' ? back : facing));
    case 'd':
    case 'u':
        return block_with(block_facing(look->blocks[SLOT_DOOR], back), "half",
                          letter == 'd' ? "lower" : "upper");
    case 'H':
        return block_facing(BLOCK_LADDER, back);
    case 'w':
        return BLOCK_WATER;
    default: {
        const char *slot = memchr(plain, letter, sizeof plain);
        return slot ? look->blocks[slot - plain] : BLOCK_AIR;
    }
    }
}

/* Of a letter, by its place in a layer. */
static column_pos column_for(fixture piece, int place)
{
    const char *base = fixture_shapes[piece.kind].layers[0];
    int width = (int)strcspn(base, "/"), depth = ((int)strlen(base) + 1) / (width + 1);
    column_pos row = column_towards(piece.at, piece.facing, place / (width + 1) - (depth - 1) / 2);
    return column_towards(row, face_clockwise(piece.facing), place % (width + 1) - (width - 1) / 2);
}

static bool is_footing(char letter)
{
    return letter != ' ' && letter != '/';
}

column_box fixture_box(fixture piece)
{
    const char *base = fixture_shapes[piece.kind].layers[0];
    column_box box = {piece.at, piece.at};
    for (int place = 0; base[place]; place++) {
        column_pos at = column_for(piece, place);
        box = is_footing(base[place]) ? box_union(box, (column_box){at, at}) : box;
    }
    return box;
}

/* Marks its ground as wanted either way, so that what comes later does not depend on how far a tile sees. */
static bool find_room(grounds *work, fixture piece, int *level)
{
    const char *base = fixture_shapes[piece.kind].layers[0];
    const plan_column *middle = ground_at(work->tile, piece.at);
    bool has_room = middle != NULL;
    *level = middle ? middle->ground_y : 0;
    for (int place = 0; base[place]; place++) {
        column_pos at = column_for(piece, place);
        if (!is_footing(base[place]))
            continue;
        const plan_column *column = ground_at(work->tile, at);
        has_room = has_room && column && !work->is_wanted[draft_index(work->tile, at)] && !is_wet(column) &&
                   !column->bridge && (piece.uses | 1 << USE_FREE) >> column->use & 1 &&
                   abs(column->ground_y - *level) <= MOST_UNEVEN && *level >= lowest_dry_y(column);
        if (column)
            work->is_wanted[draft_index(work->tile, at)] = true;
    }
    return has_room;
}

static void lay_footing(draft *tile, column_pos at, int level, block_state top, const fixture_look *look)
{
    plan_column *column = ground_at(tile, at);
    if (column->use == USE_PAVEMENT)
        sketch_column(tile->before_buildings, at, level + 1, level + TALLEST_IN_THE_WAY, BLOCK_AIR,
                      OVER_ANYTHING);
    level_column(column, level);
    column->use = USE_KEPT_CLEAR;
    if (top == BLOCK_WATER)
        flood_column(column, level, 1, look->blocks[SLOT_MAIN]);
    else if (top != BLOCK_AIR)
        column->top = top;
}

void fixture_put(grounds *work, fixture piece)
{
    draft *tile = work->tile;
    const fixture_shape *shape = &fixture_shapes[piece.kind];
    int level;
    if (!boxes_overlap(fixture_box(piece), tile->area))
        return;
    fixture_look look = fixture_look_of(tile, piece.kind, piece.seed);
    if (!look.is_built || !find_room(work, piece, &level))
        return;
    for (int place = 0; shape->layers[0][place]; place++) {
        column_pos at = column_for(piece, place);
        bool stands = is_footing(shape->layers[0][place]);
        if (stands)
            lay_footing(tile, at, level, block_for(shape->layers[0][place], &look, piece.facing), &look);
        if (stands && shape->is_roofed)
            ground_at(tile, at)->use = USE_BUILDING;
        for (int y = 1; y < FIXTURE_LAYERS && shape->layers[y]; y++) {
            block_state block = block_for(shape->layers[y][place], &look, piece.facing);
            if (stands && y == 1 && block_is(block, BLOCK_IS_CUBE) &&
                ground_at(tile, at)->top == BLOCK_GRASS_BLOCK)
                ground_at(tile, at)->top = BLOCK_DIRT;
            if (block != BLOCK_AIR)
                sketch_column(tile->before_buildings, at, level + y, level + y, block,
                              stands ? OVER_ANYTHING : OVER_AIR);
        }
    }
}

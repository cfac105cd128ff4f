#include "gen/streets/furniture.h"

#include "gen/city/lettering.h"
#include "gen/field/outline.h"
#include "gen/streets/paving.h"

enum { FARTHEST_MOVE = 18 /* blocks */, SIGN_ROTATIONS = 16 };

const style_table furniture_table = {
    "street_furniture",
    (const style_field[]){{"place", STYLE_CHOICE, offsetof(furniture, place),
                           .choices = (const char *const[]){"none", "spot", "kerb", NULL}},
                          {"height", STYLE_NUMBER, offsetof(furniture, height), .max = 30},
                          {.name = "base", STYLE_BLOCK, offsetof(furniture, base)},
                          {.name = "post", STYLE_BLOCK, offsetof(furniture, post)},
                          {.name = "head", STYLE_BLOCKS, offsetof(furniture, head)},
                          {.name = "front", STYLE_BLOCKS, offsetof(furniture, front)},
                          {.name = "arm", STYLE_BLOCK, offsetof(furniture, arm)},
                          {.name = "hanging", STYLE_BLOCK, offsetof(furniture, hanging)},
                          {.name = "seat", STYLE_BLOCK, offsetof(furniture, seat)},
                          {.name = "sign", STYLE_BLOCK, offsetof(furniture, sign)},
                          {0}}};

furniture furniture_of(const city_inputs *inputs, tag_list tags, bool is_beside_road)
{
    furniture piece = {0};
    style_apply(inputs->sheet, &furniture_table, tags, TAGS({"@beside_road", is_beside_road ? "yes" : "no"}),
                &piece);
    piece.height = (float)round(geo_blocks(inputs->frame, piece.height));
    return piece;
}

static bool find_kerb(canvas *sheet, furniture_site site, column_pos *out)
{
    for (int step = 0; step <= FARTHEST_MOVE; step++) {
        *out = column_of_point(
            (map_point){site.at.x + site.outward.x * step, site.at.z + site.outward.z * step});
        const street_cell *cell = canvas_cell(sheet, *out);
        if (!cell || (cell->coat != COAT_CARRIAGEWAY && cell->coat != COAT_BALLAST))
            return cell != NULL;
    }
    return false;
}

/* Gives the first free block there. On a slab it makes a plinth. */
static bool take_ground(canvas *sheet, column_pos at, block_pos *out)
{
    const draft *tile = sheet->tile;
    plan_column *column = draft_column(tile, at);
    if (!box_contains(box_grown(tile->area, -2), at))
        return false;
    street_cell *cell = canvas_cell(sheet, at);
    if (cell->is_furnished || cell->is_covered || sheet->footprints[canvas_index(sheet, at)] || cell->rail ||
        cell->coat == COAT_STEPS || column->use == USE_BUILDING || column->use == USE_KEPT_CLEAR ||
        is_wet(column) || tile->under_model[column - tile->ground->columns])
        return false;
    cell->is_furnished = true;
    if (column->use == USE_FREE) {
        column->use = USE_KEPT_CLEAR;
    } else if (column->cap != BLOCK_AIR) {
        column->water_y = ++column->ground_y;
        column->soil = column->soil_depth++ < 2 ? column->top : column->soil;
    }
    column->cap = BLOCK_AIR;
    *out = (block_pos){at.x, column->ground_y + 1, at.z};
    return true;
}

static void put_seat(canvas *sheet, const furniture *piece, block_pos at, face facing)
{
    block_state seat = block_facing(piece->seat, face_opposite(facing));
    sketch_block(sheet->tile->before_buildings, at, seat);
    column_pos next = column_of_block(block_beside(at, facing >= FACE_WEST ? FACE_SOUTH : FACE_EAST));
    if (canvas_cell(sheet, next)->coat == canvas_cell(sheet, column_of_block(at))->coat &&
        take_ground(sheet, next, &at))
        sketch_block(sheet->tile->before_buildings, at, seat);
}

static void put_plate(const draft *tile, block_pos at, block_state sign, nameplate plate)
{
    char rotation[4];
    g_snprintf(
        rotation, sizeof rotation, "%d",
        (int)lround(atan2(plate.along.z, plate.along.x) / (2 * G_PI) * SIGN_ROTATIONS + SIGN_ROTATIONS) %
            SIGN_ROTATIONS);
    sign_text text = lettering_of(plate.text);
    sketch_sign(tile->before_buildings, at, block_with(sign, "rotation", rotation), &text);
}

void furniture_put(canvas *sheet, const furniture *piece, furniture_site site)
{
    sketch *drawn = sheet->tile->before_buildings;
    column_pos column = column_of_point(site.at);
    block_pos at;
    bool has_plates = piece->sign != BLOCK_AIR && sheet->tile->inputs->config->city.signs;
    if (piece->place == PLACE_NONE || (piece->place == PLACE_KERB && !find_kerb(sheet, site, &column)) ||
        !take_ground(sheet, column, &at))
        return;
    face facing = face_towards(site.facing.x, site.facing.z);
    if (piece->seat != BLOCK_AIR)
        put_seat(sheet, piece, at, facing);
    for (int i = 0; i < (int)piece->height; i++, at.y++)
        sketch_block(drawn, at, i == 0 ? piece->base : piece->post);
    if (piece->arm != BLOCK_AIR) {
        block_pos over = block_beside(at, facing);
        sketch_block(drawn, at, piece->arm);
        sketch_block(drawn, over, piece->arm);
        sketch_block(drawn, block_beside(over, FACE_DOWN), piece->hanging);
        at.y++;
    }
    for (int i = 0; i < piece->head.count; i++, at.y++) {
        sketch_block(drawn, at, piece->head.items[i]);
        if (i < piece->front.count)
            sketch_block(drawn, block_beside(at, facing), block_facing(piece->front.items[i], facing));
    }
    for (size_t i = 0; has_plates && i < G_N_ELEMENTS(site.plates) && site.plates[i].text; i++, at.y++)
        put_plate(sheet->tile, at, piece->sign, site.plates[i]);
}

/* What the tags leave unsaid of a building, from the rules of buildings.style and the facts that they test.
 */
#pragma once
#include "gen/buildings/district.h"
#include "gen/buildings/outlines.h"
#include "gen/buildings/relief.h"
#include "gen/city/draft.h"
#include "gen/style/fact_sheet.h"

extern const style_table region_table, purpose_table, height_table, roof_table;

/* As style sheets spell it. `tags` are those of a building there, or none. */
const char *region_at(const style *sheet, tag_list tags, lat_lon place);

typedef struct {
    fact_sheet facts;
    lat_lon place;
    uint64_t seed, district_seed;
    building_purpose purpose;
    bool is_drawn;
    double level_m;      /* what a tagged level counts for */
    double walls_m;      /* the estimate, where nothing is tagged */
    double min_height_m; /* likewise */
    double uphill_m;     /* of estimated walls, the least that the highest ground leaves clear */
    heading party_wall;  /* the way that its longest shared wall faces, if it has any */
} character;

typedef struct {
    const city_inputs *inputs;
    survey *around;
    vicinity *near;
    district_census *census;
} building_context;

/* `height_m` is the most that it or a part is tagged with, or 0. `slope` is rise over run. */
character character_of(const building_context *context, const feature *leader, const footprint *plan,
                       double height_m, double slope);

/* That of the building, unless the part's own tags make it a structure or a canopy. */
building_purpose part_purpose(const style *sheet, const character *whole, tag_list own);

typedef struct {
    roof_shape shape;
    float pitch, highest_m;
    block_choices blocks;
    block_choices plant;
    block_state post;
    bool has_eaves, has_parapet;
} roof_style;

/* `tagged` is the shape that the tags give, or NULL. */
roof_style roof_style_of(const city_inputs *inputs, const character *whole, tag_list tags,
                         const footprint *plan, double height_m, bool is_part, const roof_shape *tagged);

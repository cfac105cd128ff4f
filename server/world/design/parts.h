/* What designs consist of. */
#pragma once
#include "core/provisional.h"
#include "gen/design/earthworks.h"

enum {
    DESIGN_NAME_SIZE = 64,
    DESIGN_MOST_POINTS = 10000, /* with stamps, in all designs */
    DESIGN_MOST_LINKS = 8,      /* of one point */
    DESIGN_MOST_DESIGNS = 200,
    DESIGN_MOST_RADIUS_M = 500,
    DESIGN_MOST_LINK_M = 2000,
};

#define DESIGN_USUAL_NAME "main"

/* The store holds these numbers. */
typedef enum { PART_POINT, PART_STAMP, PART_LINK, PART_SWITCH } part_kind;

typedef struct {
    int64_t id; /* points and stamps are counted from 1; see `link_id` and `switch_id` for the others */
    part_kind kind;
    bool is_removed;
    char design[DESIGN_NAME_SIZE];
    char name[DESIGN_NAME_SIZE]; /* a point's own, or that of a stamp's heightmap */
    bool is_on;                  /* of a switch */

    cone_tip tip;
    earth_mode mode;
    double ground_m; /* under the point, when it was put there */

    imprint print;
    int64_t heightmap;
} design_part;

enum { LINK_ID_BITS = 30 };

static inline int64_t link_id(int64_t a, int64_t b)
{
    return MIN(a, b) << LINK_ID_BITS | MAX(a, b);
}

/* `end` is 0 or 1. */
static inline int64_t link_end(const design_part *link, int end)
{
    return end ? link->id & ((1 << LINK_ID_BITS) - 1) : link->id >> LINK_ID_BITS;
}

int64_t switch_id(const char *design);
/* In lower case, with a dash for anything but letters, digits, "_" and ".". */
bool design_name_of(const char *text, char out[DESIGN_NAME_SIZE], error *err);

extern const char *const earth_mode_names[];

/* All designs at one moment. Constant once it is published, and shared by counting. */
typedef struct {
    uint64_t edition;  /* counts the changes since the world was opened */
    GArray *parts;     /* by id: points and stamps, then links, then a switch for each design */
    earthworks *works; /* of the designs that are on */
    lack missing;      /* the downloads without which they were fitted */
} design_state;

/* From parts in any order, which it takes over. Leaves out removed ones and links with a loose end. */
design_state *design_state_new(GArray *parts);
design_state *design_state_hold(design_state *state);
void design_state_release(design_state *state);

static inline const design_part *design_part_at(const design_state *state, guint index)
{
    return &g_array_index(state->parts, design_part, index);
}

/* NULL when there is none. */
const design_part *design_part_find(const design_state *state, int64_t id);
bool design_is_on(const design_state *state, const char *design);
/* By the id of each point that has links, a GArray of its neighbours' ids. The caller frees it. */
GHashTable *design_neighbours(const design_state *state);

/* Between two points, in metres. */
double design_distance_m(const geo *frame, const design_part *a, const design_part *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(design_state, design_state_release)

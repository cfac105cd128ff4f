/* The points near a designer, as poles with labels, and the links between them. */
#include <inttypes.h>

#include "core/order.h"
#include "gen/field/outline.h"
#include "server/design/designer.h"
#include "server/players/gaze.h"

#define HEAD_SIZE 0.6F
#define ROD_SIZE 0.12F
/* A marker is picked within this many blocks of the line of sight, and more with distance. */
#define PICK_MISS 0.8
#define PICK_MISS_PER_BLOCK 0.02

enum { MARKER_SIGHT = 256, LABEL_SIGHT = 96, MOST_MARKERS = 100 };

typedef struct {
    prop *head, *pole, *label; /* a link has only the first */
    bool is_wanted;
} marker;

static void free_marker(void *value)
{
    marker *shown = value;
    prop_free(shown->head);
    prop_free(shown->pole);
    prop_free(shown->label);
    g_free(shown);
}

GHashTable *markers_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_marker);
}

/* Links come after the points, so their ids are searched from the end. */
static GPtrArray *neighbours_of(const design_state *state, int64_t id)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = state->parts->len; i-- > 0 && design_part_at(state, i)->kind >= PART_LINK;) {
        const design_part *link = design_part_at(state, i);
        if (link->kind == PART_LINK && (link_end(link, 0) == id || link_end(link, 1) == id))
            g_ptr_array_insert(found, 0,
                               (void *)design_part_find(state, link_end(link, link_end(link, 0) == id)));
    }
    return found;
}

char *part_label(const design_state *state, const geo *frame, const design_part *part, const char *separator)
{
    GString *text = g_string_new(NULL);
    lat_lon place = geo_to_lat_lon(frame, part->tip.at);
    g_string_printf(text, "%s %" PRId64 "%s%s%s%.6f,%.6f%s", part->kind == PART_POINT ? "point" : "stamp",
                    part->id, *part->name ? " " : "", part->name, separator, place.lat, place.lon, separator);
    if (part->kind == PART_STAMP) {
        g_string_append_printf(text, "%.0f m wide, turn %g°, strength %g", part->print.width_m,
                               part->print.turn_deg, part->print.strength);
        return g_string_free(text, FALSE);
    }
    g_string_append_printf(text, "%.1f m (%+.1f)%sradius %g m, slope %g°%s%s", part->tip.elevation_m,
                           part->tip.elevation_m - part->ground_m, separator, part->tip.radius_m,
                           part->tip.slope_deg, part->mode ? ", " : "",
                           part->mode ? earth_mode_names[part->mode] : "");
    g_autoptr(GPtrArray) others = neighbours_of(state, part->id);
    for (guint i = 0; i < others->len; i++) {
        const design_part *other = others->pdata[i];
        double distance_m = design_distance_m(frame, part, other);
        g_string_append_printf(text, "%sto %" PRId64 ": %+.1f%% over %.0f m", separator, other->id,
                               100 * (other->tip.elevation_m - part->tip.elevation_m) / distance_m,
                               distance_m);
    }
    return g_string_free(text, FALSE);
}

/* The top of a point's shape, and the ground under a stamp. */
static pose tip_pose(const geo *frame, const design_part *part)
{
    return (pose){.x = part->tip.at.x,
                  .y = feet_y_of(frame, part->kind == PART_POINT ? part->tip.elevation_m : part->ground_m),
                  .z = part->tip.at.z};
}

static void show(const designer *own, prop **shown, prop_look look, pose at)
{
    look.is_bright = true;
    look.sight = look.sight ? look.sight : MARKER_SIGHT;
    prop_show(own->room->srv, shown, &look, at, (prop_audience){.only = own->from.id});
    prop_move(*shown, at);
}

static marker *want_marker(designer *own, int64_t id)
{
    marker *shown = g_hash_table_lookup(own->markers, GSIZE_TO_POINTER(id));
    if (!shown)
        g_hash_table_insert(own->markers, GSIZE_TO_POINTER(id), shown = g_new0(marker, 1));
    shown->is_wanted = true;
    return shown;
}

static void show_part(designer *own, const design_state *state, const design_part *part)
{
    const geo *frame = designer_frame(own);
    marker *shown = want_marker(own, part->id);
    pose at = tip_pose(frame, part);
    bool is_picked = part->id == own->picked;
    show(own, &shown->head,
         (prop_look){PROP_BLOCK, .block = is_picked ? BLOCK_YELLOW_CONCRETE : BLOCK_MAGENTA_CONCRETE,
                     .size = {HEAD_SIZE, HEAD_SIZE, HEAD_SIZE}, .shift = {-HEAD_SIZE / 2, 1, -HEAD_SIZE / 2},
                     .shows_through = true},
         at);
    float ground = (float)(feet_y_of(frame, part->ground_m) - at.y), foot = MIN(ground, 0);
    show(own, &shown->pole,
         (prop_look){PROP_BLOCK, .block = BLOCK_WHITE_CONCRETE,
                     .size = {ROD_SIZE, MAX(ground, 1) - foot, ROD_SIZE},
                     .shift = {-ROD_SIZE / 2, foot, -ROD_SIZE / 2}},
         at);
    g_autofree char *label = part_label(state, frame, part, "\n");
    at.y += 1.2 + HEAD_SIZE;
    show(own, &shown->label,
         (prop_look){PROP_TEXT, RICH_TEXT({.words = label, .colour = is_picked ? "yellow" : "white"}),
                     .size = {2, 2, 2}, .faces_viewer = true, .shows_through = true, .sight = LABEL_SIGHT},
         at);
}

static void show_link(designer *own, const design_state *state, const design_part *link)
{
    const marker *first = g_hash_table_lookup(own->markers, GSIZE_TO_POINTER(link_end(link, 0))),
                 *second = g_hash_table_lookup(own->markers, GSIZE_TO_POINTER(link_end(link, 1)));
    bool is_turned = !first || !first->is_wanted;
    if (is_turned && (!second || !second->is_wanted))
        return;
    pose from = tip_pose(designer_frame(own), design_part_find(state, link_end(link, is_turned))),
         to = tip_pose(designer_frame(own), design_part_find(state, link_end(link, !is_turned)));
    prop_vector reach = {(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
    from.y += 1 + HEAD_SIZE / 2;
    show(own, &want_marker(own, link->id)->head, prop_rod(BLOCK_MAGENTA_CONCRETE, reach, ROD_SIZE), from);
}

static int compare_distances(const void *a, const void *b, void *eye)
{
    double first = point_distance((*(const design_part *const *)a)->tip.at, *(map_point *)eye),
           second = point_distance((*(const design_part *const *)b)->tip.at, *(map_point *)eye);
    return ORDER_OF(first, second);
}

static void show_near(designer *own, map_point eye)
{
    g_autoptr(design_state) state = designer_state(own);
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    guint next = 0;
    for (; next < state->parts->len && design_part_at(state, next)->kind <= PART_STAMP; next++) {
        const design_part *part = design_part_at(state, next);
        if (point_distance(part->tip.at, eye) < MARKER_SIGHT &&
            (design_is_on(state, part->design) || g_str_equal(part->design, own->design)))
            g_ptr_array_add(near, (void *)part);
    }
    g_ptr_array_sort_with_data(near, compare_distances, &eye);
    for (guint i = 0; i < MIN(near->len, MOST_MARKERS); i++)
        show_part(own, state, near->pdata[i]);
    for (; near->len > 0 && design_part_at(state, next)->kind == PART_LINK; next++)
        show_link(own, state, design_part_at(state, next));
}

static gboolean is_unwanted(void *id G_GNUC_UNUSED, void *value, void *unused G_GNUC_UNUSED)
{
    marker *shown = value;
    bool was_wanted = shown->is_wanted;
    shown->is_wanted = false;
    return !was_wanted;
}

void markers_update(designer *own)
{
    const player *who = designer_player(own);
    if (who && !own->hides_markers && player_is_among(who, world_config(designer_world(own))->server.design))
        show_near(own, (map_point){who->at.x, who->at.z});
    g_hash_table_foreach_remove(own->markers, is_unwanted, NULL);
}

int64_t marker_in_sight(const designer *own, pose gaze)
{
    g_autoptr(design_state) state = designer_state(own);
    map_offset ahead = gaze_direction(gaze);
    int64_t found = 0;
    double least = 1;
    for (guint i = 0; i < state->parts->len && design_part_at(state, i)->kind <= PART_STAMP; i++) {
        const design_part *part = design_part_at(state, i);
        if (!g_hash_table_contains(own->markers, GSIZE_TO_POINTER(part->id)))
            continue;
        pose head = tip_pose(designer_frame(own), part);
        double x = head.x - gaze.x, y = head.y + 1 + HEAD_SIZE / 2 - gaze.y - EYE_HEIGHT, z = head.z - gaze.z;
        double along = x * ahead.x + y * ahead.y + z * ahead.z;
        double miss =
            sqrt(fmax(x * x + y * y + z * z - along * along, 0)) / (PICK_MISS + PICK_MISS_PER_BLOCK * along);
        if (along > 0 && miss < least) {
            least = miss;
            found = part->id;
        }
    }
    return found;
}

/* Travelling to a position or to a name in the map data or from the geocoder. */
#include "core/units.h"
#include "gen/field/outline.h"
#include "server/commands/groups.h"
#include "server/commands/place_names.h"
#include "server/commands/place_search.h"
#include "server/commands/places.h"
#include "server/commands/registry.h"
#include "server/commands/travel.h"

enum { MOST_CHOICES = 4 };

typedef struct {
    task base;
    caller from;
    player_id traveller;
    map_point near;
    char *text;
    GArray *matches; /* NULL after a failure */
    column_pos arrival;
    place_search *geocoder; /* NULL when it is off */
    bool is_unknown;
    error err;
} search;

static void find_name(task *self)
{
    search *wanted = (search *)self;
    generator *gen = server_generator(self->srv);
    g_autoptr(GArray) matches = place_names_find(gen, wanted->text, wanted->near, MOST_CHOICES, &wanted->err);
    wanted->is_unknown = matches && matches->len == 0;
    if (wanted->is_unknown)
        error_set(&wanted->err,
                  "\"%s\" is not a position, and nothing in this world's map data has that name",
                  wanted->text);
    else if (matches && generator_approach(gen, column_of_point(((osm_match *)matches->data)->point),
                                           &wanted->arrival, &wanted->err))
        wanted->matches = g_steal_pointer(&matches);
}

static void offer(caller from, const char *name, lat_lon place, const char *remark)
{
    g_autofree char *line = g_strdup_printf("/goto %.6f,%.6f", place.lat, place.lon);
    g_autofree char *rest = g_strdup_printf(" (%s)", remark);
    reply_text(from, RICH_TEXT({"Or: ", .colour = "gray"},
                               {name, "aqua", .click = CLICK_RUN_COMMAND, .target = line, .tooltip = line},
                               {rest, .colour = "gray"}));
}

static void offer_others(const search *wanted)
{
    const geo *frame = generator_geo(server_generator(wanted->from.srv));
    const osm_match *matches = (const void *)wanted->matches->data;
    for (guint i = 1; i < wanted->matches->len; i++) {
        double km = geo_metres(frame, point_distance(matches[i].point, matches[0].point)) / 1000;
        g_autofree char *remark = g_strdup_printf("%s, %.1f km from there", matches[i].kind, km);
        offer(wanted->from, matches[i].name, geo_to_lat_lon(frame, matches[i].point), remark);
    }
}

static bool go_to_position(caller from, player *who, lat_lon place, const char *name, error *err)
{
    column_pos column;
    if (!place_to_visit(server_generator(who->srv), place, name, &column, err))
        return false;
    travel(from, who, pose_in_block((block_pos){column.x, 0, column.z}, who->at), LAND_ON_TOP, name);
    return true;
}

/* Of those with the best match's name, one within the border is meant. */
static guint choose_place(const generator *gen, const GArray *places)
{
    for (guint i = 0; i < places->len; i++) {
        const named_place *place = &g_array_index(places, named_place, i);
        column_pos column;
        error outside;
        if (place->is_namesake && place_column(gen, place->at, &column, &outside))
            return i;
    }
    return 0;
}

static named_place typable_place(const GArray *places, guint index)
{
    const named_place *found = &g_array_index(places, named_place, index);
    named_place place = *found;
    text_copy_typable(place.name, sizeof place.name, found->name);
    text_copy_typable(place.kind, sizeof place.kind, found->kind);
    return place;
}

static void go_to_geocoded(const GArray *places, const char *failure, void *context)
{
    g_autofree search *wanted = context;
    player *who = server_player(wanted->from.srv, wanted->traveller);
    if (!places)
        reply_error(wanted->from, failure);
    if (!places || !who)
        return;
    guint chosen = choose_place(server_generator(who->srv), places);
    named_place best = typable_place(places, chosen);
    g_autofree char *name = g_strdup_printf("%s (%s; found by " GEOCODER_CREDIT ")", best.name, best.kind);
    if (!go_to_position(wanted->from, who, best.at, name, &wanted->err))
        reply_error(wanted->from, wanted->err.message);
    for (guint i = 0; wanted->from.id == who->id && i < places->len; i++) {
        named_place other = typable_place(places, i);
        if (i != chosen && other.is_namesake)
            offer(wanted->from, other.name, other.at, other.kind);
    }
}

static void set_out(task *self)
{
    g_autofree search *wanted = (search *)self;
    g_autofree char *text = wanted->text;
    g_autoptr(GArray) matches = wanted->matches;
    player *who = server_player(self->srv, wanted->traveller);
    if (who && wanted->is_unknown && wanted->geocoder &&
        place_search_ask(wanted->geocoder, text, go_to_geocoded, wanted, &wanted->err)) {
        wanted = NULL;
        return;
    }
    if (!matches)
        reply_error(wanted->from, wanted->err.message);
    if (!matches || !who)
        return;
    const osm_match *best = (const void *)matches->data;
    pose to = pose_in_block((block_pos){wanted->arrival.x, 0, wanted->arrival.z}, who->at);
    if (hypot(best->point.x - to.x, best->point.z - to.z) > 2) {
        to.yaw = (float)degrees_of(atan2(to.x - best->point.x, best->point.z - to.z));
        to.pitch = 0;
    }
    g_autofree char *destination = g_strdup_printf("%s (%s)", best->name, best->kind);
    travel(wanted->from, who, to, LAND_ON_TOP, destination);
    if (wanted->from.id == who->id)
        offer_others(wanted);
}

static bool go_to_place(const command_call *call, error *err)
{
    player *who = travel_subject(call);
    const char *text = travel_destination(call)->text;
    lat_lon place;
    if (lat_lon_parse(text, &place, err)) {
        g_autofree char *name = g_strdup_printf("%.6f,%.6f", place.lat, place.lon);
        return go_to_position(call->from, who, place, name, err);
    }
    if (!place_is_name(text))
        return false;
    search *wanted = g_new(search, 1);
    *wanted = (search){{.work = find_name, .done = set_out},
                       call->from,
                       who->id,
                       {who->at.x, who->at.z},
                       .text = g_strdup(text),
                       .geocoder = call->context};
    server_submit(who->srv, &wanted->base, PRIORITY_INTERACTIVE);
    return true;
}

/* clang-format off */
static const command rows[] = {
    {"goto", RANK_PLAYER, "go to a named place, a street, an address, LAT,LON, or a web map's link", go_to_place,
     {{"place", .type = ARGUMENT_PLACE}}, .needs_player = true},
    {"send", RANK_GAMEMASTER, "send a player to a place, given as for goto", go_to_place,
     {{"player", .type = ARGUMENT_PLAYER}, {"place", .type = ARGUMENT_PLACE}}, .tag = MOVES_ANOTHER},
    {0},
};
/* clang-format on */

void add_go_to_commands(commands *all)
{
    commands_add(all, rows, place_search_start(all->srv));
}

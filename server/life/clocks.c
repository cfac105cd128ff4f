#include "server/life/clocks.h"

#include "core/hash.h"
#include "core/units.h"
#include "server/players/props.h"

enum {
    TICKS_PER_REVIEW = 10,
    MOST_FACES = 256,
    ROOM_SIGHT = 16,
    ROOM_SIGHT_ABOVE = 6,
    MINUTES_PER_DAY = 24 * 60
};

/* A flat rectangle. Lengths are shares of the clock's size. */
typedef struct {
    block_state block;
    float width, length, tail; /* it reaches `tail` below the middle before it is turned */
    float front;
    float roll, degrees_per_minute;
} clock_part;

/* The ends of two bars, whose middles are covered, mark the quarters. */
static const clock_part dial[] = {
    {BLOCK_BLACK_CONCRETE, 1, 1, 0.5F, 0.05F, 0, 0},
    {BLOCK_WHITE_CONCRETE, 0.9F, 0.9F, 0.45F, 0.06F, 0, 0},
    {BLOCK_GRAY_CONCRETE, 0.04F, 0.84F, 0.42F, 0.07F, 0, 0},
    {BLOCK_GRAY_CONCRETE, 0.04F, 0.84F, 0.42F, 0.07F, 90, 0},
    {BLOCK_WHITE_CONCRETE, 0.66F, 0.66F, 0.33F, 0.08F, 0, 0},
    {BLOCK_BLACK_CONCRETE, 0.07F, 0.3F, 0.05F, 0.1F, 0, 0.5F},
    {BLOCK_BLACK_CONCRETE, 0.04F, 0.45F, 0.06F, 0.12F, 0, 6},
};
static const clock_part digital_case = {BLOCK_BLACK_CONCRETE, 1, 0.45F, 0.225F, 0.05F, 0, 0};

typedef struct {
    clock_site site; /* first, as the key */
    int minute;      /* of the day, as shown */
    bool is_wanted;
    prop *parts[G_N_ELEMENTS(dial)];
} clock_face;

struct clocks {
    server *srv;
    const surroundings *near;
    GHashTable *faces;
};

static guint hash_site(const void *key)
{
    const clock_site *site = key;
    return (guint)hash_bytes(0, (const double[]){site->x, site->y, site->z}, sizeof(double[3]));
}

static gboolean sites_equal(const void *a, const void *b)
{
    const clock_site *one = a, *other = b;
    return one->x == other->x && one->y == other->y && one->z == other->z && one->yaw == other->yaw;
}

static void face_free(void *value)
{
    clock_face *shown = value;
    for (size_t i = 0; i < G_N_ELEMENTS(shown->parts); i++)
        prop_free(shown->parts[i]);
    g_free(shown);
}

clocks *clocks_new(server *srv, const surroundings *near)
{
    clocks *all = g_new(clocks, 1);
    *all = (clocks){srv, near, .faces = g_hash_table_new_full(hash_site, sites_equal, face_free, NULL)};
    return all;
}

void clocks_free(clocks *all)
{
    g_hash_table_unref(all->faces);
    g_free(all);
}

static bool is_near(const player *who, void *context)
{
    const clock_site *site = context;
    double east = who->at.x - site->x, south = who->at.z - site->z, above = fabs(who->at.y - site->y);
    double sight = site->is_indoors ? ROOM_SIGHT : LIFE_SIGHT;
    return above < (site->is_indoors ? ROOM_SIGHT_ABOVE : 2 * LIFE_SIGHT) &&
           east * east + south * south < sight * sight;
}

static void show_part(clocks *all, clock_face *shown, size_t number, prop_look look)
{
    /* Just off the wall, since a prop has the light of the block that it is in. */
    const double gap = 0.005;
    const clock_site *site = &shown->site;
    double yaw = radians_of(site->yaw);
    look.yaw = site->yaw;
    look.is_bright |= !site->is_indoors;
    prop_show(all->srv, &shown->parts[number], &look,
              (pose){.x = site->x - gap * sin(yaw), .y = site->y, .z = site->z + gap * cos(yaw)},
              (prop_audience){.admits = is_near, .context = &shown->site});
}

static prop_look look_of(const clock_part *part, const clock_face *shown)
{
    float size = shown->site.size, depth = part->degrees_per_minute > 0 ? 0.01F : part->front;
    return (prop_look){.kind = PROP_BLOCK,
                       .block = part->block,
                       .size = {part->width * size, part->length * size, depth * size},
                       .shift = {-part->width / 2 * size, -part->tail * size, (part->front - depth) * size},
                       .roll = fmodf(part->roll + part->degrees_per_minute * (float)shown->minute, 360)};
}

static void show_time(clocks *all, clock_face *shown)
{
    if (!shown->site.is_digital) {
        for (size_t i = 0; i < G_N_ELEMENTS(dial); i++)
            show_part(all, shown, i, look_of(&dial[i], shown));
        return;
    }
    char digits[16];
    g_snprintf(digits, sizeof digits, "%02d:%02d", shown->minute / 60, shown->minute % 60);
    float size = shown->site.size, scale = 1.3F * size;
    show_part(all, shown, 0, look_of(&digital_case, shown));
    show_part(all, shown, 1,
              (prop_look){.kind = PROP_TEXT,
                          .text = RICH_TEXT({.words = digits, .colour = "red"}),
                          .size = {scale, scale, scale},
                          .shift = {0, -scale / 8, (digital_case.front + 0.02F) * size},
                          .is_bright = true});
}

static int minute_of_day(GTimeZone *zone)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    now += g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, now));
    return (int)(now / 60 % MINUTES_PER_DAY);
}

static void want(clocks *all, const clock_site *site, GTimeZone *zone)
{
    clock_face *shown = g_hash_table_lookup(all->faces, site);
    if (!shown && g_hash_table_size(all->faces) < MOST_FACES) {
        shown = g_new(clock_face, 1);
        *shown = (clock_face){*site, .minute = -1};
        g_hash_table_add(all->faces, shown);
    }
    if (!shown || shown->is_wanted)
        return;
    shown->is_wanted = true;
    int minute = minute_of_day(zone);
    if (minute != shown->minute) {
        shown->minute = minute;
        show_time(all, shown);
    }
}

static void want_around(clocks *all, const player *who)
{
    const int reach = LIFE_SIGHT / CHUNK_SIZE;
    chunk_pos centre = pose_chunk(who->at);
    for (chunk_pos pos = {.z = centre.z - reach}; pos.z <= centre.z + reach; pos.z++) {
        for (pos.x = centre.x - reach; pos.x <= centre.x + reach; pos.x++) {
            const patch *found = surroundings_patch(all->near, pos);
            for (guint i = 0; found && found->life && i < found->life->clocks->len; i++) {
                clock_site *site = &g_array_index(found->life->clocks, clock_site, i);
                if (is_near(who, site))
                    want(all, site, found->zone);
            }
        }
    }
}

static gboolean take_if_unwanted(void *key, void *value G_GNUC_UNUSED, void *unused G_GNUC_UNUSED)
{
    clock_face *shown = key;
    bool was_wanted = shown->is_wanted;
    shown->is_wanted = false;
    return !was_wanted;
}

/* A tenth of the players in each tick. */
void clocks_tick(clocks *all)
{
    const GPtrArray *players = server_players(all->srv);
    unsigned turn = server_ticks(all->srv) % TICKS_PER_REVIEW;
    for (guint i = 0; i < players->len; i++) {
        const player *who = players->pdata[i];
        if ((unsigned)who->id % TICKS_PER_REVIEW == turn)
            want_around(all, who);
    }
    if (turn == 0)
        g_hash_table_foreach_remove(all->faces, take_if_unwanted, NULL);
}

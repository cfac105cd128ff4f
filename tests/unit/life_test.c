#include "core/hash.h"
#include "gen/field/outline.h"
#include "server/life/time_zone.h"
#include "server/life/walker.h"
#include "support/testing.h"

enum { ACROSS = 8 /* chunks */, SIDE = ACROSS * CHUNK_SIZE, LEVEL = 130, STEPS_PER_MINUTE = 600 };

typedef struct {
    footings chunks[ACROSS][ACROSS];
    walkways *ways;
    router *finder;
} ground;

/* `level_at` gives 0 where there is no footing. */
static ground *ground_new(int (*level_at)(int x, int z))
{
    ground *own = g_new0(ground, 1);
    own->ways = walkways_new();
    own->finder = router_new();
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            footings *part = &own->chunks[z / CHUNK_SIZE][x / CHUNK_SIZE];
            part->columns[section_index(x & 15, 0, z & 15)][0] =
                (footing){(int16_t)level_at(x, z), .headroom = level_at(x, z) ? 8 : 0};
            walkways_set(own->ways, chunk_of_column((column_pos){x, z}), part);
        }
    }
    return own;
}

static void ground_free(ground *own)
{
    walkways_free(own->ways);
    router_free(own->finder);
    g_free(own);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ground, ground_free)

static walker walker_at(ground *own, int x, int z, map_point way, uint64_t dice)
{
    walker made = walker_standing((column_pos){x, z}, walkways_at(own->ways, (column_pos){x, z}), dice);
    made.way = way;
    return made;
}

static bool advance(ground *own, walker *one, const body *others, size_t count)
{
    return (!walker_wants_route(one) || walker_find_route(one, own->finder, own->ways)) &&
           walker_step(one, own->ways, others, count);
}

static map_point place_of(const walker *one)
{
    return (map_point){one->self.at.x, one->self.at.z};
}

/* A path to the east, with a short spur to the north at x = 20 and a whole branch at x = 60. */
static int fork_level(int x, int z)
{
    return (z / 2 == 50 || (x / 2 == 10 && z > 89 && z < 100) || (x / 2 == 30 && z < 100)) * LEVEL;
}

static void a_walker_takes_the_path_that_leads_its_way_and_no_dead_end(void **state G_GNUC_UNUSED)
{
    g_autoptr(ground) own = ground_new(fork_level);
    walker north = walker_at(own, 5, 100, (map_point){0.5, -0.87}, 1),
           east = walker_at(own, 5, 100, (map_point){1, 0}, 1);
    for (int step = 0; step < STEPS_PER_MINUTE * 5 / 4; step++) {
        assert_true(advance(own, &north, NULL, 0) && advance(own, &east, NULL, 0));
        assert_true(north.self.at.x > 50 || north.self.at.z > 99);
    }
    assert_true(north.self.at.z < 90 && east.self.at.x > 70);
}

static int narrow_level(int x G_GNUC_UNUSED, int z)
{
    return (z == 10 || z / 2 == 20) * LEVEL;
}

static void two_who_meet_pass_each_other(void **state G_GNUC_UNUSED)
{
    g_autoptr(ground) own = ground_new(narrow_level);
    for (uint64_t dice = 0; dice < 20; dice++) {
        bool is_single_file = dice % 2;
        int z = is_single_file ? 10 : 40;
        walker a = walker_at(own, 55, z, (map_point){1, 0}, dice),
               b = walker_at(own, 65, z, (map_point){-1, 0}, ~dice);
        double closest = INFINITY;
        for (int step = 0; step < STEPS_PER_MINUTE / 3; step++) {
            assert_true(advance(own, &a, &b.self, 1) && advance(own, &b, &a.self, 1));
            closest = fmin(closest, point_distance(place_of(&a), place_of(&b)));
        }
        assert_true(a.self.at.x > 65 && b.self.at.x < 55);
        assert_true(is_single_file || closest > 0.6);
    }
}

/* Terraces half a block apart, cut by a wall of a whole block, and a quarter of it posts. */
static int thicket_level(int x, int z)
{
    bool is_post = hash_xz(7, x, z) % 4 == 0 && x != z;
    return is_post ? 0 : LEVEL + x / 5 + (z >= 100 ? 3 : 0);
}

static void nobody_sticks_in_a_thicket(void **state G_GNUC_UNUSED)
{
    g_autoptr(ground) own = ground_new(thicket_level);
    for (int start = 30; start < 70; start += 10) {
        walker one = walker_at(own, start, start, (map_point){0, 1}, (uint64_t)start);
        for (int spell = 0; spell < 60; spell++) {
            map_point from = place_of(&one);
            double farthest = 0;
            for (int step = 0; step < STEPS_PER_MINUTE / 6; step++) {
                assert_true(advance(own, &one, NULL, 0));
                for (int corner = 0; corner < 4; corner++) {
                    int level = thicket_level((int)floor(one.self.at.x + (corner & 1 ? 0.3 : -0.3)),
                                              (int)floor(one.self.at.z + (corner & 2 ? 0.3 : -0.3)));
                    assert_true(level > 0 && level <= 2 * one.self.at.y && one.self.at.z < 100);
                }
                farthest = fmax(farthest, point_distance(from, place_of(&one)));
            }
            assert_true(farthest > 2);
        }
    }
}

static void clocks_keep_the_time_of_the_place(void **state G_GNUC_UNUSED)
{
    static const struct {
        lat_lon place;
        double january_h, july_h;
    } places[] = {
        {{40.703, -74.016}, -5, -4}, {{43.737, 7.42}, 1, 2},     {{37.25, -112.96}, -7, -6},
        {{33.45, -112.07}, -7, -7},  {{27.7, 85.3}, 5.75, 5.75}, {{-33.86, 151.21}, 11, 10},
        {{42.88, -8.54}, 1, 2},      {{-45, -120}, -8, -8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(GTimeZone) zone = time_zone_at(places[i].place);
        g_autoptr(GDateTime) january = g_date_time_new(zone, 2025, 1, 15, 12, 0, 0);
        g_autoptr(GDateTime) july = g_date_time_new(zone, 2025, 7, 15, 12, 0, 0);
        assert_int_equal(g_date_time_get_utc_offset(january),
                         (GTimeSpan)(places[i].january_h * G_TIME_SPAN_HOUR));
        assert_int_equal(g_date_time_get_utc_offset(july), (GTimeSpan)(places[i].july_h * G_TIME_SPAN_HOUR));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_takes_the_path_that_leads_its_way_and_no_dead_end),
        cmocka_unit_test(two_who_meet_pass_each_other),
        cmocka_unit_test(nobody_sticks_in_a_thicket),
        cmocka_unit_test(clocks_keep_the_time_of_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

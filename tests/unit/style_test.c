#include "gen/city/style_tables.h"
#include "gen/style/sieve.h"
#include "support/testing.h"

typedef struct {
    float width;
    bool is_lit;
    int kerb;
    block_state surface;
    block_choices walls;
} look;

static const style_table table = {
    "test", (const style_field[]){{"width", STYLE_NUMBER, offsetof(look, width), .min = 0, .max = 100},
                                  {"lit", STYLE_SWITCH, .offset = offsetof(look, is_lit)},
                                  {"kerb", STYLE_CHOICE, offsetof(look, kerb),
                                   .choices = (const char *const[]){"flush", "raised", NULL}},
                                  {"surface", STYLE_BLOCK, .offset = offsetof(look, surface)},
                                  {"wall", STYLE_BLOCKS, .offset = offsetof(look, walls)},
                                  {0}}};

static bool try_rule(const char *conditions, const char *settings, look *out, error *err)
{
    rule made;
    rule_init(&made);
    *err = (error){0};
    bool applies =
        rule_read_conditions(&made, conditions, err) && rule_read_settings(&made, &table, settings, err);
    if (applies) {
        sieve *sorted = sieve_new(&made, 1);
        applies = sieve_apply(sorted,
                              TAGS({"highway", "primary"}, {"oneway", "no"}, {"width", "40 ft"},
                                   {"name", "High Street"}, {"@width", "2"}),
                              TAGS({"@lanes", "3"}), out);
        sieve_free(sorted);
    }
    rule_clear(&made);
    return applies;
}

static void conditions_hold_as_the_manual_says(void **state G_GNUC_UNUSED)
{
    static const char *const holding[] = {"*",
                                          "highway",
                                          "highway=*",
                                          "!oneway",
                                          "!lit",
                                          "highway=trunk|primary",
                                          "highway = Trunk | Primary",
                                          "highway!=trunk",
                                          "highway != trunk",
                                          "lit!=yes",
                                          "width>12 width<13",
                                          "@lanes>2, highway",
                                          "name=\"High Street\"",
                                          "highway !oneway",
                                          "highway!=trunk highway=primary|trunk"};
    static const char *const failing[] = {"oneway",       "!highway",
                                          "highway=prim", "highway!=primary|trunk",
                                          "width>13",     "lanes>2",
                                          "@width>1",     "lit<1",
                                          "highway lit",  "highway=primary|trunk highway!=primary"};
    error err;
    for (size_t i = 0; i < G_N_ELEMENTS(holding); i++) {
        if (!try_rule(holding[i], "", NULL, &err))
            fail_msg("%s does not hold %s", holding[i], err.message);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(failing); i++) {
        if (try_rule(failing[i], "", NULL, &err) || *err.message)
            fail_msg("%s holds %s", failing[i], err.message);
    }
}

static void settings_change_only_what_they_name(void **state G_GNUC_UNUSED)
{
    error err;
    look found = {.is_lit = true};
    assert_ok(
        try_rule(
            "*",
            "Width = 7,5, kerb=raised\tsurface=minecraft:oak_stairs[facing=east, half=top] wall=Bricks|stone",
            &found, &err),
        err);
    assert_near(found.width, 7.5, 0);
    assert_true(found.is_lit);
    assert_int_equal(found.kerb, 1);
    assert_string_equal(block_get(found.surface, "half"), "top");
    assert_int_equal(found.walls.count, 2);
    assert_int_equal(block_chosen(&found.walls, 2), BLOCK_BRICKS);
    assert_ok(try_rule("*", "surface=none wall=none lit=off width=7m", &found, &err), err);
    assert_near(found.width, 7, 0);
    assert_true(found.surface == BLOCK_AIR && found.walls.count == 0 && !found.is_lit);
}

static void a_mistake_is_named(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"=a", "", "no condition"},
        {"a==b", "", "no condition"},
        {"a>wide", "", "wide"},
        {"highway=footway,service", "", "highway=footway|service"},
        {"highway=footway or highway=service", "", "key=a|b"},
        {"highway=footway highway=service", "", "highway=a|b"},
        {"shop|office", "", "two rules"},
        {"*", "widht=3", "width"},
        {"*", "width", "name=value"},
        {"*", "width=101", "100"},
        {"*", "surface=tarmac", "tarmac"},
        {"*", "wall=bricks|", "no block"},
        {"*", "surface=copper_chain", "1.21.4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        error err;
        assert_false(try_rule(cases[i][0], cases[i][1], &(look){0}, &err));
        assert_contains(err.message, cases[i][2]);
    }
}

static style *load_own(const char *text, error *err)
{
    const char *folder = scratch_folder();
    assert_true(g_file_set_contents(path_in(folder, STYLE_FILE), text, -1, NULL));
    return city_style_load(folder, err);
}

static void comments_and_line_ends_leave_the_stamp_as_it_is(void **state G_GNUC_UNUSED)
{
    error err;
    g_autoptr(style) plain = load_own("[street]\n* -> width=9\n", &err);
    g_autoptr(style) typed = load_own("\ufeff# Ours\r\n[street]  \r\n\r\n* -> width=9 # wide\r\n", &err);
    g_autoptr(style) other = load_own("[street]\n* -> width=8\n", &err);
    assert_ok(plain && typed && other, err);
    assert_int_equal(style_stamp(plain), style_stamp(typed));
    assert_int_not_equal(style_stamp(plain), style_stamp(other));
}

static void a_bad_file_is_refused_with_its_line(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"\n* -> width=9", STYLE_FILE ":2: a rule needs the name of its table"},
        {"[stret]", "street"},
        {"[facade]\n@hieght>5 -> wall=stone", STYLE_FILE ":2: [facade] has no fact @hieght"},
        {"[facade]\n@style=chruch -> wall=stone", "church"},
        {"[street]\n\nwidth=9", STYLE_FILE ":3: a rule is"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        error err;
        assert_null(load_own(cases[i][0], &err));
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_hold_as_the_manual_says),
        cmocka_unit_test(settings_change_only_what_they_name),
        cmocka_unit_test(a_mistake_is_named),
        cmocka_unit_test(comments_and_line_ends_leave_the_stamp_as_it_is),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

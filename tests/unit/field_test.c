#include <math.h>

#include "gen/field/field.h"
#include "support/testing.h"

static void distances_equal_those_found_by_trying_every_cell(void **unused G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 60; round++) {
        field_size size = {g_rand_int_range(random, 1, 40), g_rand_int_range(random, 1, 40)};
        int count = (int)field_count(size), limit = g_rand_int_range(random, 1, 80);
        g_autofree uint8_t *marks = g_malloc0((size_t)count);
        for (int n = g_rand_int_range(random, 0, 30); n > 0; n--)
            marks[g_rand_int_range(random, 0, count)] = 1;
        g_autofree float *distances = field_distance(marks, 1, size, limit);
        for (int i = 0; i < count; i++) {
            double least = limit;
            for (int j = 0; j < count; j++) {
                int rows = i / size.width - j / size.width;
                least = marks[j] ? fmin(least, hypot(i % size.width - j % size.width, rows)) : least;
            }
            assert_near(distances[i], least, 1e-4);
        }
    }
}

static void quantiles_are_those_of_the_sorted_values(void **unused G_GNUC_UNUSED)
{
    for (int percent = 0; percent <= 100; percent += 5) {
        float values[101];
        for (int i = 0; i < 101; i++)
            values[i] = (float)(i * 37 % 101);
        assert_near(quantile(values, 101, percent / 100.0), percent, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_equal_those_found_by_trying_every_cell),
        cmocka_unit_test(quantiles_are_those_of_the_sorted_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

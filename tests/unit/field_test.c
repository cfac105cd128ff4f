#include <math.h>

#include "gen/field/marks.h"
#include "gen/field/resample.h"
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

static void a_line_marks_the_cells_within_its_radius(void **unused G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 200; round++) {
        grid cells = grid_over((column_box){{-20, -12}, {19, 23}}, 1 + round % 3);
        map_point ends[2];
        for (int n = 0; n < 2; n++)
            ends[n] = (map_point){g_rand_double_range(random, -40, 40), g_rand_double_range(random, -40, 40)};
        ends[1].z = round % 5 == 0 ? ends[0].z : ends[1].z;
        double radius = g_rand_double_range(random, 0.3, 9);
        g_autofree uint8_t *marks = g_malloc0(field_count(cells.size));
        polyline line = {ends, 2, false};
        marks_draw(marks, cells, &(feature){.shape = SHAPE_LINE, .parts = &line, .part_count = 1}, radius, 1);
        for (int i = 0; i < (int)field_count(cells.size); i++) {
            map_point centre = grid_centre(cells, i % cells.size.width, i / cells.size.width);
            assert_int_equal(marks[i], point_distance(centre, outline_nearest(&line, 1, centre)) <= radius);
        }
    }
}

static void a_resampled_plane_is_the_same_plane(void **unused G_GNUC_UNUSED)
{
    grid fine = grid_over((column_box){{-21, 3}, {37, 9}}, 1);
    for (int step = 1; step <= 20; step++) {
        grid coarse = grid_over(box_grown(grid_area(fine), step), step);
        g_autofree float *values = field_new(coarse.size, 0);
        for (int i = 0; i < (int)field_count(coarse.size); i++) {
            map_point centre = grid_centre(coarse, i % coarse.size.width, i / coarse.size.width);
            values[i] = (float)(centre.x + 3 * centre.z);
        }
        g_autofree float *resampled = grid_resample(coarse, values, fine);
        for (size_t i = 0; i < field_count(fine.size); i++)
            assert_near(resampled[i], grid_column(fine, i).x + 3 * grid_column(fine, i).z + 2, 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_marks_the_cells_within_its_radius),
        cmocka_unit_test(a_resampled_plane_is_the_same_plane),
        cmocka_unit_test(distances_equal_those_found_by_trying_every_cell),
        cmocka_unit_test(quantiles_are_those_of_the_sorted_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

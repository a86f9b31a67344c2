#include "plots/chart.h"
#include "tests/testing.h"

static void decimation_keeps_the_extremes_in_order(void **state) {
    (void)state;
    static const double HEIGHTS[] = {2, 9, 1, 4, 4, 4, 0, 5, 3, 7};
    static const double KEPT[] = {1, 2, 3, 6, 9};
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(rbl_chart_point));
    for (size_t i = 0; i < G_N_ELEMENTS(HEIGHTS); i++) {
        rbl_chart_points_add(points, rbl_exactly((double)i), rbl_exactly(HEIGHTS[i]));
    }
    assert_false(rbl_chart_points_decimate(points, 5));
    assert_int_equal(points->len, G_N_ELEMENTS(HEIGHTS));
    assert_true(rbl_chart_points_decimate(points, 3));
    assert_int_equal(points->len, G_N_ELEMENTS(KEPT));
    for (guint i = 0; i < points->len; i++) {
        assert_near(g_array_index(points, rbl_chart_point, i).x.value, KEPT[i], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(decimation_keeps_the_extremes_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

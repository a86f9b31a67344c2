// What charts show, on results whose times are known.
#include "harness/results/charts/chart_rows.h"
#include "tests/harness/results/made_up.h"

static void add(rbl_group *group, const char *algorithm, double error, double time) {
    made_up_add(group, made_up_trial(algorithm, error, (double[]){time, time, time}, 3, 1));
}

// `cheat` is the fastest, but outside the tolerance. `dud` is wrong at the larger size.
static rbl_results *two_sizes(void) {
    rbl_results *results = made_up_results();
    for (int size = 1; size <= 2; size++) {
        rbl_group *group = made_up_case(results, "box", size == 1 ? "size=1" : "size=2", NULL);
        add(group, "a", 0, size == 1 ? 2 : 30);
        add(group, "b", 0.25, size == 1 ? 8 : 10);
        add(group, "cheat", 0.9, 1);
        rbl_record *broken = made_up_trial("dud", 0, (double[]){4, 4, 4}, 3, 1);
        rbl_record_set_text(broken, "status", size == 1 ? "ok" : "wrong");
        made_up_add(group, broken);
        rbl_group_finish(group);
    }
    return results;
}

// Writes a series as "x,y x,y", with a star on an unranked point.
static char *points_of(const rbl_chart *chart, const char *name) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < chart->series->len; i++) {
        const rbl_series *series = rbl_series_at(chart, i);
        for (guint k = 0; strcmp(series->name, name) == 0 && k < series->points->len; k++) {
            const rbl_chart_point *point = rbl_point_at(series->points, k);
            g_string_append_printf(text, "%s%.3g,%.3g%s", k ? " " : "", fabs(point->x.value),
                                   point->y.value, point->unranked ? "*" : "");
        }
    }
    return g_string_free(text, FALSE);
}

#define assert_points(chart, name, expected) \
    do { \
        g_autofree char *found = points_of(chart, name); \
        assert_string_equal(found, expected); \
    } while (0)

static GArray *charts_of(const rbl_results *results, rbl_chart_request request) {
    GArray *charts = rbl_charts_make(results, &request, NULL);
    assert_non_null(charts);
    return charts;
}

static const rbl_chart *only(const GArray *charts) {
    assert_int_equal(charts->len, 1);
    return g_array_index(charts, rbl_named_chart, 0).chart;
}

static void a_heat_map_measures_from_the_best_ranked_trial(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = two_sizes();
    g_autoptr(GArray) charts =
        charts_of(results, (rbl_chart_request){.kinds = RBL_FIGURE_HEAT_MAP});
    const rbl_chart *chart = only(charts);
    assert_points(chart, "a", "1,0 3,1");
    assert_points(chart, "b", "4,0 1,1");
    assert_points(chart, "cheat", "0.5,0* 0.1,1*");
    assert_points(chart, "dud", "2,0 nan,1");
    assert_string_equal(chart->categories->pdata[1], "box, size 2 m²");
}

static void a_heat_map_of_a_metric_has_its_values(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = two_sizes();
    rbl_chart_request request = {.kinds = RBL_FIGURE_HEAT_MAP,
                                 .y = &(rbl_word){(char[]){"Error"}, (char[]){"--y"}}};
    g_autoptr(GArray) charts = charts_of(results, request);
    assert_points(only(charts), "a", "0,0 0,1");
    assert_points(only(charts), "cheat", "0.9,0* 0.9,1*");
    request.kinds = RBL_FIGURE_PROFILE;
    assert_null(rbl_charts_make(results, &request, NULL));
}

static void a_curve_of_speed_ups_keeps_one_baseline(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = made_up_results();
    for (int size = 1; size <= 3; size++) {
        g_autofree char *params = g_strdup_printf("size=%d", size);
        rbl_group *group = made_up_case(results, "box", params, NULL);
        rbl_record *slow = made_up_trial("a", 0, (double[]){8, 8, 8}, 3, 1);
        rbl_record_set_text(slow, "status", size < 3 ? "ok" : "timeout");
        made_up_add(group, slow);
        add(group, "b", 0, 2 * size);
        rbl_group_finish(group);
    }
    const rbl_word size = {(char[]){"size"}};
    g_autoptr(GArray) charts =
        charts_of(results, (rbl_chart_request){.x = &size, .y = &(rbl_word){(char[]){"speedup"}}});
    assert_points(only(charts), "b", "1,4 2,2");
    assert_string_equal(only(charts)->y.label, "speed-up over a");
}

static void a_profile_never_counts_an_unranked_or_failed_trial(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = two_sizes();
    g_autoptr(GArray) charts = charts_of(results, (rbl_chart_request){.kinds = RBL_FIGURE_PROFILE});
    assert_points(only(charts), "a", "1,50 3,100 4.92,100");
    assert_points(only(charts), "b", "1,50 4,100 4.92,100");
    assert_points(only(charts), "cheat", "1,0 4.92,0");
    assert_points(only(charts), "dud", "1,0 2,50 4.92,50");
}

static void any_column_is_plotted_against_a_key_or_a_column(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = two_sizes();
    const rbl_word size = {(char[]){"size"}};
    const rbl_word error = {(char[]){"error"}};
    g_autoptr(GArray) lines = charts_of(results, (rbl_chart_request){.x = &size});
    assert_int_equal(only(lines)->kind, RBL_CHART_LINES);
    assert_string_equal(only(lines)->x.label, "size (m²)");
    assert_points(only(lines), "a", "1,2 2,30");
    assert_points(only(lines), "dud", "1,4");
    assert_string_equal(rbl_series_at(only(lines), 3)->note, " (partly failed)");
    g_autoptr(GArray) scatter = charts_of(results, (rbl_chart_request){.x = &error});
    assert_int_equal(only(scatter)->kind, RBL_CHART_SCATTER);
    assert_points(only(scatter), "b", "0.25,8 0.25,10");
    g_autoptr(GArray) bars = charts_of(results, (rbl_chart_request){.y = &error});
    assert_points(only(bars), "cheat", "0,0.9* 1,0.9*");
}

static void seeds_are_pooled_into_one_point(void **state) {
    (void)state;
    static const double TIMES[] = {1, 9, 2};
    g_autoptr(rbl_results) results = made_up_results();
    for (int i = 0; i < 6; i++) {
        g_autofree char *params = g_strdup_printf("seed=%d size=%d", i % 3, i / 3 + 1);
        rbl_group *group = made_up_case(results, "box", params, NULL);
        add(group, "a", TIMES[i % 3] / 100, TIMES[i % 3] * (i < 3 ? 1 : 10));
        rbl_group_finish(group);
    }
    const rbl_word size = {(char[]){"size"}};
    g_autoptr(GArray) times = charts_of(results, (rbl_chart_request){.x = &size});
    assert_points(only(times), "a", "1,2 2,20");
    assert_near(rbl_point_at(rbl_series_at(only(times), 0)->points, 1)->y.high, 90, 0);
    assert_non_null(strstr(only(times)->footer, "3 seeds"));
    g_autoptr(GArray) errors =
        charts_of(results, (rbl_chart_request){.x = &size, .y = &(rbl_word){(char[]){"error"}}});
    assert_points(only(errors), "a", "1,0.04 2,0.04");
}

static void a_distribution_ends_at_the_worst_step_and_idle_steps_take_no_room(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = made_up_results();
    rbl_group *group = made_up_case(results, "box", "", NULL);
    made_up_add(group, made_up_trial("a", 0, (double[]){8, 3e-5, 2, 0.5}, 1, 4));
    rbl_group_finish(group);
    g_autoptr(rbl_chart) chart = rbl_distribution_chart(group);
    assert_points(chart, "a", "3e-05,100 0.5,75 2,50 8,25");
    assert_near(chart->x.floor, 0.1, 1e-12);
}

static void a_chart_of_error_says_something(void **state) {
    (void)state;
    g_autoptr(rbl_results) results = made_up_results();
    rbl_group *exact = made_up_case(results, "exact", "", NULL);
    add(exact, "a", 0, 1);
    add(exact, "b", 1e-12, 2);
    rbl_group_finish(exact);
    rbl_group *beaten = made_up_case(results, "beaten", "", NULL);
    add(beaten, "a", 0, 1);
    add(beaten, "b", 0.3, 2);
    rbl_group_finish(beaten);
    rbl_group *traded = made_up_case(results, "traded", "", NULL);
    add(traded, "a", 0, 2);
    add(traded, "b", 0.3, 1);
    rbl_group_finish(traded);
    g_autoptr(GArray) charts = charts_of(results, (rbl_chart_request){.kinds = RBL_FIGURE_ERROR});
    assert_int_equal(charts->len, 2);
    assert_int_equal(g_array_index(charts, rbl_named_chart, 0).chart->guides->len, 1);
    assert_string_equal(rbl_guide_at(g_array_index(charts, rbl_named_chart, 1).chart, 1)->name,
                        "Pareto front");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heat_map_measures_from_the_best_ranked_trial),
        cmocka_unit_test(a_heat_map_of_a_metric_has_its_values),
        cmocka_unit_test(a_curve_of_speed_ups_keeps_one_baseline),
        cmocka_unit_test(a_profile_never_counts_an_unranked_or_failed_trial),
        cmocka_unit_test(any_column_is_plotted_against_a_key_or_a_column),
        cmocka_unit_test(seeds_are_pooled_into_one_point),
        cmocka_unit_test(a_distribution_ends_at_the_worst_step_and_idle_steps_take_no_room),
        cmocka_unit_test(a_chart_of_error_says_something),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "harness/results/charts/chart_rows.h"
#include "harness/results/labels.h"

// NaN if the family's error has no bound.
static double bound_of(const rbl_group *group, const rbl_row *row) {
    const rbl_tolerance *tolerance = rbl_tolerance_on(group->tolerances, group->error_metric);
    return tolerance ? rbl_tolerance_bound(tolerance, row->record) : NAN;
}

static bool is_shown(const rbl_group *group, guint index) {
    const rbl_row *row = rbl_group_row(group, index);
    return row->repeats > 0 && isfinite(rbl_row_error(group, row)) &&
           rbl_row_is_charted(group, index);
}

// An error is negligible if it is mere rounding, or under a thousandth of the tolerance.
guint rbl_distinct_errors(const rbl_group *group) {
    g_autoptr(GHashTable) errors = rbl_string_table_new(NULL);
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const double error = rbl_row_error(group, row);
        const double bound = bound_of(group, row);
        const double negligible = fmax(1e-9, isfinite(bound) ? 1e-3 * bound : 0);
        if (is_shown(group, i) && fabs(error) > negligible) {
            g_hash_table_add(errors, g_strdup(rbl_round_off(error).text));
        }
    }
    return g_hash_table_size(errors);
}

// A staircase through the acceptable trials that no other beats on both time and error. One trial
// alone makes no front.
static void add_pareto_front(rbl_chart *chart, GArray *points) {
    g_autoptr(GArray) front = RBL_NEW_LIST(rbl_chart_point);
    rbl_chart_points_sort(points);
    double least = INFINITY;
    for (guint i = 0; i < points->len; i++) {
        const rbl_chart_point *point = rbl_point_at(points, i);
        if (point->y.value >= least) {
            continue;
        }
        if (isfinite(least)) {
            rbl_chart_points_add(front, rbl_exactly(point->x.value), rbl_exactly(least));
        }
        least = point->y.value;
        rbl_chart_points_add(front, rbl_exactly(point->x.value), rbl_exactly(least));
    }
    if (front->len > 1) {
        g_array_append_vals(rbl_chart_add_guide(chart, "Pareto front", RBL_GUIDE_CURVE, NAN),
                            front->data, front->len);
    }
}

// The legend gives the metric that the error must be read with, if there is one.
static rbl_series *series_of(rbl_chart *chart, const rbl_group *group, const rbl_row *row) {
    const char *beside = rbl_record_text(group->record, "error_beside");
    if (!*beside) {
        return rbl_series_for(chart, row);
    }
    g_autofree char *name = rbl_row_in_words(row);
    g_auto(rbl_label) label = rbl_column_label(group, beside);
    g_autofree char *noted = g_strdup_printf("%s, %s %s", name, label.words,
                                             rbl_round_count(rbl_row_metric(row, beside)).text);
    return rbl_series_named(chart, noted, row);
}

rbl_chart *rbl_error_chart(const rbl_group *group) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_SCATTER, group->title, "Error against time");
    const char *floor_metric = group->rules ? group->rules->error_floor : NULL;
    g_autoptr(GArray) acceptable = RBL_NEW_LIST(rbl_chart_point);
    rbl_basis basis = {0};
    double tolerance = NAN;
    double error_floor = NAN;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (!is_shown(group, i)) {
            continue;
        }
        const rbl_chart_value time = rbl_plotted(row->estimates[group->ranked_by]);
        const rbl_chart_value error = rbl_exactly(rbl_row_error(group, row));
        rbl_series *series = series_of(chart, group, row);
        rbl_series_mark(series, group, row);
        rbl_chart_points_add(series->points, time, error);
        if (row->acceptable) {
            rbl_chart_points_add(acceptable, time, error);
        }
        rbl_basis_add_row(&basis, row);
        tolerance = fmin(tolerance, bound_of(group, row));
        error_floor = fmin(error_floor, floor_metric ? rbl_row_metric(row, floor_metric) : NAN);
    }
    chart->x = rbl_measure_axis(group, group->ranked_by);
    chart->x.floor = 0.001;
    chart->y.label = rbl_label_finish(rbl_column_label(group, group->error_metric));
    if (isfinite(tolerance)) {
        rbl_chart_add_guide(chart, "tolerance", RBL_GUIDE_AT_Y, tolerance);
    }
    if (isfinite(error_floor)) {
        g_auto(rbl_label) label = rbl_column_label(group, floor_metric);
        rbl_chart_add_guide(chart, label.words, RBL_GUIDE_AT_Y, error_floor);
    }
    add_pareto_front(chart, acceptable);
    rbl_chart_caption(chart, &basis);
    return chart;
}

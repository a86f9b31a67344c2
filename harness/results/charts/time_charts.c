#include "harness/results/charts/chart_rows.h"
#include "harness/results/labels.h"

static double slowest_step(const rbl_group *group) {
    double slowest = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        slowest = fmax(slowest, rbl_group_row(group, i)->estimates[RBL_STEP_MAX_MS].value);
    }
    return slowest;
}

// An idle step takes as long as reading the clock does, and would stretch the axis over decades
// that say nothing. If there are such steps, the axis ends at the power of ten under nearly all the
// others, and under every trial's worst. Returns 0 if there are none.
static double idle_floor(const rbl_group *group) {
    static const double IDLE_MS = 0.001;
    g_autoptr(GArray) busy = RBL_NEW_LIST(double);
    double least_worst = INFINITY;
    for (guint i = 0; i < group->rows->len; i++) {
        least_worst = fmin(least_worst, rbl_group_row(group, i)->estimates[RBL_STEP_MAX_MS].value);
    }

    // An idle step takes a few times as long if the step before it has emptied the caches.
    const double least_busy = CLAMP(least_worst / 20, IDLE_MS, 10 * IDLE_MS);
    bool any_idle = false;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        for (size_t k = 0; k < row->repeats * row->steps; k++) {
            if (row->step_ms[k] < IDLE_MS) {
                any_idle = true;
            } else if (k < row->steps && row->step_ms[k] >= least_busy) {
                g_array_append_vals(busy, &row->step_ms[k], 1);
            }
        }
    }
    if (!any_idle || busy->len == 0) {
        return 0;
    }
    double *times = &g_array_index(busy, double, 0);
    rbl_sort_values(times, busy->len);
    return pow(10, floor(log10(fmin(times[busy->len / 20], least_worst / 2))));
}

static rbl_chart_axis step_axis(const rbl_group *group) {
    return (rbl_chart_axis){
        .label = g_strdup("step time (ms)"), .scale = RBL_SCALE_LOG, .floor = idle_floor(group)};
}

// Each row has those measures, and the first has its interval. The ranked trials come first.
static rbl_chart *ranking_chart(const rbl_group *group, const char *subtitle,
                                const rbl_measure *measures, size_t count) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_RANKING, group->title, subtitle);
    g_autoptr(GPtrArray) rows = rbl_group_order(group);
    for (guint i = 0; i < rows->len; i++) {
        const rbl_row *row = rows->pdata[i];
        g_autofree char *name = rbl_row_in_words(row);
        g_autofree char *marked = g_strconcat(name, rbl_unranked_mark(group, row), NULL);
        rbl_series *series = rbl_series_named(chart, marked, row);
        if (row->repeats == 0 && !series->note) {
            series->note = g_strdup(rbl_verdict_name(row->verdict));
        }
        for (size_t k = 0; row->repeats > 0 && k < count; k++) {
            const rbl_estimate time = row->estimates[measures[k]];
            rbl_chart_points_add(series->points,
                                 k == 0 ? rbl_plotted(time) : rbl_exactly(time.value),
                                 rbl_exactly(i));
        }
    }
    const rbl_basis basis = rbl_group_basis(group);
    rbl_chart_caption(chart, &basis);
    return chart;
}

rbl_chart *rbl_time_chart(const rbl_group *group) {
    static const rbl_measure STEPS[RBL_RANKING_POINTS] = {[RBL_WORST_POINT] = RBL_STEP_MAX_MS,
                                                          [RBL_P99_POINT] = RBL_STEP_P99_MS,
                                                          [RBL_MEDIAN_POINT] = RBL_STEP_MS};
    const bool has_one_step = rbl_record_number(group->record, "steps") == 1;
    rbl_chart *chart = ranking_chart(group, "Time a step, by algorithm", STEPS,
                                     has_one_step ? 1 : RBL_RANKING_POINTS);
    chart->x = step_axis(group);
    rbl_chart_add_budget(chart, group, RBL_GUIDE_AT_X, slowest_step(group));
    return chart;
}

rbl_chart *rbl_setup_chart(const rbl_group *group) {
    rbl_chart *chart =
        ranking_chart(group, "Setup time, by algorithm", &(rbl_measure){RBL_SETUP_MS}, 1);
    chart->x = rbl_measure_axis(group, RBL_SETUP_MS);
    chart->x.floor = 0.001;
    return chart;
}

// Adds the series of a trial that a chart of steps shows, or returns NULL.
static rbl_series *step_series(rbl_chart *chart, const rbl_group *group, guint index,
                               rbl_basis *basis) {
    const rbl_row *row = rbl_group_row(group, index);
    if (row->repeats == 0 || row->steps < 2 || !rbl_row_is_charted(group, index)) {
        return NULL;
    }
    rbl_series *series = rbl_series_for(chart, row);
    rbl_series_mark(series, group, row);
    rbl_basis_add_row(basis, row);
    return series;
}

rbl_chart *rbl_steps_chart(const rbl_group *group) {
    enum { RUNS = 2000 }; // more than a chart has columns of pixels
    rbl_chart *chart = rbl_chart_new(RBL_CHART_TRACE, group->title, "Time of each step");
    chart->x = (rbl_chart_axis){
        .label = g_strdup("step"), .scale = RBL_SCALE_LINEAR, .ticks = RBL_TICKS_WHOLE};
    chart->y = step_axis(group);
    rbl_basis basis = {0};
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_series *series = step_series(chart, group, i, &basis);
        if (!series) {
            continue;
        }
        g_auto(rbl_step_times) times = rbl_step_times_new(row->step_ms, row->repeats, row->steps);
        for (size_t step = 0; step < row->steps; step++) {
            rbl_chart_points_add(series->points, rbl_exactly((double)step + 1),
                                 rbl_plotted(rbl_step_time(&times, step)));
        }
        if (rbl_chart_points_decimate(series->points, RUNS)) {
            g_free(chart->subtitle);
            chart->subtitle = g_strdup_printf(
                "Time of the fastest and slowest step in each of %d runs of steps", RUNS);
        }
    }
    rbl_chart_add_budget(chart, group, RBL_GUIDE_AT_Y, slowest_step(group));
    rbl_chart_caption(chart, &basis);
    return chart;
}

// The curve falls from 100% at the fastest step, and ends at the worst. Of many steps, those that
// would move it by under 1% of its height there are passed over.
static void add_distribution(GArray *points, const rbl_row *row) {
    g_auto(rbl_step_times) times = rbl_step_times_new(row->step_ms, row->repeats, row->steps);
    g_autofree double *medians = g_new(double, row->steps);
    for (size_t step = 0; step < row->steps; step++) {
        medians[step] = rbl_step_time(&times, step).value;
    }
    rbl_sort_values(medians, row->steps);
    for (size_t slower = row->steps; slower > 0; slower -= MAX(slower / 100, 1)) {
        rbl_chart_points_add(points, rbl_exactly(medians[row->steps - slower]),
                             rbl_exactly(100 * (double)slower / (double)row->steps));
    }
}

rbl_chart *rbl_distribution_chart(const rbl_group *group) {
    rbl_chart *chart =
        rbl_chart_new(RBL_CHART_FALLING_STAIRS, group->title, "Distribution of the steps' times");
    const bool has_long_tail = rbl_record_number(group->record, "steps") >= 100;
    chart->x = step_axis(group);
    chart->y = (rbl_chart_axis){.label = g_strdup("steps at least this slow (%)"),
                                .scale = has_long_tail ? RBL_SCALE_LOG : RBL_SCALE_LINEAR};
    rbl_basis basis = {0};
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_series *series = step_series(chart, group, i, &basis);
        if (series) {
            add_distribution(series->points, rbl_group_row(group, i));
        }
    }
    rbl_chart_add_budget(chart, group, RBL_GUIDE_AT_X, slowest_step(group));
    rbl_chart_caption(chart, &basis);
    g_free(chart->footer);
    chart->footer = g_strdup("A step's time is its median over the repeats.");
    return chart;
}

rbl_chart *rbl_threads_chart(const rbl_group *group) {
    rbl_basis basis = {0};
    g_autofree char *subtitle =
        g_strdup_printf("Speed-up of the %s with threads", rbl_measure_words(group->ranked_by));
    rbl_chart *chart = rbl_chart_new(RBL_CHART_LINES, group->title, subtitle);
    chart->x = (rbl_chart_axis){
        .label = g_strdup("threads"), .scale = RBL_SCALE_LINEAR, .ticks = RBL_TICKS_AT_POINTS};
    int32_t fewest = 0;
    int32_t most = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_row *base = rbl_fewest_threads(group, i);
        if (row->repeats == 0 || base == row || rbl_record_number(row->record, "threaded") == 0 ||
            (fewest != 0 && base->threads != fewest)) {
            continue;
        }
        fewest = base->threads;
        most = MAX(most, row->threads);
        g_autofree char *name = rbl_algorithm_in_words(row->label);
        rbl_series *series = rbl_series_named(chart, name, row);
        rbl_series_mark(series, group, row);
        rbl_basis_add_row(&basis, base);
        rbl_basis_add_row(&basis, row);
        if (series->points->len == 0) {
            rbl_chart_points_add(series->points, rbl_exactly(fewest), rbl_exactly(1));
        }
        const rbl_ratio ratio = rbl_row_ratio(base, row, group->ranked_by);
        if (!ratio.paired) {
            g_free(chart->subtitle);
            chart->subtitle = g_strconcat(subtitle, " (not all timed in one run)", NULL);
        }
        rbl_chart_points_add(series->points, rbl_exactly(row->threads),
                             rbl_plotted(ratio.estimate));
    }
    chart->y = (rbl_chart_axis){
        .label = g_strdup_printf("speed-up over %d thread%s", fewest, fewest == 1 ? "" : "s"),
        .scale = RBL_SCALE_LINEAR};
    rbl_chart_caption(chart, &basis);
    GArray *ideal = rbl_chart_add_guide(chart, "ideal", RBL_GUIDE_CURVE, NAN);
    for (int32_t threads = fewest; threads > 0 && threads <= most; threads++) {
        rbl_chart_points_add(ideal, rbl_exactly(threads), rbl_exactly((double)threads / fewest));
    }
    return chart;
}

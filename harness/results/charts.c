#include "harness/results/charts.h"

#include "harness/results/chart_rows.h"
#include "harness/results/pools.h"
#include "harness/results/table.h"
#include "plots/chart.h"

#include <math.h>

// Each line has those measures, and the first has its interval.
static rbl_chart *ranking_chart(const rbl_group *group, const char *what,
                                const rbl_measure *measures, size_t count) {
    g_autofree char *subtitle =
        g_strconcat(what, ", by algorithm (~ marks an approximate one)", NULL);
    rbl_chart *chart = rbl_chart_new(RBL_CHART_RANKING, group->title, subtitle);
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        g_autofree char *name = rbl_series_name(row);
        g_autofree char *marked =
            g_strconcat(name, row->exact ? "" : " ~", rbl_unranked_mark(group, row), NULL);
        rbl_series *series = rbl_chart_series(chart, marked, row->position);
        series->note =
            row->repeats || series->note ? series->note : g_strdup(rbl_verdict_name(row->verdict));
        for (size_t k = 0; row->repeats && k < count; k++) {
            const rbl_estimate time = row->estimates[measures[k]];
            rbl_chart_points_add(series->points,
                                 (rbl_chart_point){time.value, i, time.low, time.high});
        }
    }
    const rbl_basis basis = rbl_group_basis(group);
    rbl_chart_caption(chart, &basis);
    return chart;
}

static rbl_chart *time_chart(const rbl_group *group) {
    static const rbl_measure STEPS[] = {RBL_STEP_MAX_MS, RBL_STEP_P99_MS, RBL_STEP_MS};
    rbl_chart *chart = ranking_chart(group, "Time a step", STEPS, G_N_ELEMENTS(STEPS));
    chart->x = (rbl_chart_axis){.label = g_strdup("step time (ms)"), .scale = RBL_SCALE_LOG};
    chart->guide_name = rbl_budget_name(group);
    rbl_chart_points_add(chart->guide, (rbl_chart_point){group->own.budget_ms, 0, NAN, NAN});
    return chart;
}

// It is left empty unless the family is ranked by its setup.
static rbl_chart *setup_chart(const rbl_group *group) {
    rbl_chart *chart = ranking_chart(group, "Setup time", &(rbl_measure){RBL_SETUP_MS}, 1);
    chart->x = rbl_measure_axis(RBL_SETUP_MS);
    g_array_set_size(chart->series, group->ranked_by == RBL_SETUP_MS ? chart->series->len : 0);
    return chart;
}

static rbl_chart *steps_chart(const rbl_group *group) {
    enum { RUNS = 2000 }; // more than a chart has columns of pixels
    rbl_chart *chart = rbl_chart_new(RBL_CHART_TRACE, group->title, "Time of each step");
    chart->x = (rbl_chart_axis){.label = g_strdup("step"), .scale = RBL_SCALE_COUNT};
    chart->y = (rbl_chart_axis){.label = g_strdup("step time (ms)"), .scale = RBL_SCALE_LOG};
    size_t steps = 0;
    rbl_basis basis = {0};
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (row->repeats == 0 || rbl_fewest_threads(group, i) != row) {
            continue;
        }
        rbl_series *series = rbl_series_for(chart, row);
        rbl_series_mark(series, group, row);
        g_auto(rbl_step_times) times = rbl_step_times_new(row->step_ms, row->repeats, row->steps);
        for (size_t step = 0; step < row->steps; step++) {
            const rbl_estimate time = rbl_step_time(&times, step);
            rbl_chart_points_add(series->points, (rbl_chart_point){(double)step + 1, time.value,
                                                                   time.low, time.high});
        }
        if (rbl_chart_points_decimate(series->points, RUNS)) {
            g_free(chart->subtitle);
            chart->subtitle = g_strdup_printf(
                "Time of the fastest and slowest step in each of %d runs of steps", RUNS);
        }
        rbl_basis_add_row(&basis, row);
        steps = row->steps;
    }
    chart->guide_name = rbl_budget_name(group);
    rbl_chart_points_add(chart->guide, (rbl_chart_point){1, group->own.budget_ms, NAN, NAN});
    rbl_chart_points_add(chart->guide,
                         (rbl_chart_point){(double)steps, group->own.budget_ms, NAN, NAN});
    rbl_chart_caption(chart, &basis);
    return chart;
}

static rbl_chart *threads_chart(const rbl_group *group) {
    rbl_basis basis = {0};
    g_autofree char *subtitle =
        g_strdup_printf("Speed-up of the %s with threads", rbl_measure_words(group->ranked_by));
    rbl_chart *chart = rbl_chart_new(RBL_CHART_LINES, group->title, subtitle);
    chart->x = (rbl_chart_axis){.label = g_strdup("threads"), .scale = RBL_SCALE_AT_POINTS};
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
        rbl_series *series = rbl_chart_series(chart, row->label, row->position);
        rbl_series_mark(series, group, row);
        rbl_basis_add_row(&basis, base);
        rbl_basis_add_row(&basis, row);
        GArray *points = series->points;
        if (points->len == 0) {
            rbl_chart_points_add(points, (rbl_chart_point){fewest, 1, NAN, NAN});
        }
        const rbl_ratio ratio = rbl_row_ratio(base, row, group->ranked_by);
        const rbl_estimate gain = ratio.estimate;
        if (!ratio.paired) {
            g_free(chart->subtitle);
            chart->subtitle = g_strconcat(subtitle, " (not all timed in one run)", NULL);
        }
        rbl_chart_points_add(points,
                             (rbl_chart_point){row->threads, gain.value, gain.low, gain.high});
    }
    chart->y.label =
        g_strdup_printf("speed-up over %d thread%s (ratio)", fewest, fewest == 1 ? "" : "s");
    rbl_chart_caption(chart, &basis);
    chart->guide_name = g_strdup("ideal");
    for (int32_t threads = fewest; threads > 0 && threads <= most;
         threads = threads < most ? MIN(2 * threads, most) : 0) {
        rbl_chart_points_add(chart->guide,
                             (rbl_chart_point){threads, (double)threads / fewest, NAN, NAN});
    }
    return chart;
}

static gint compare_x(gconstpointer a, gconstpointer b) {
    return RBL_COMPARE(((const rbl_chart_point *)a)->x, ((const rbl_chart_point *)b)->x);
}

// A staircase through the acceptable trials that no other beats on both time and error.
static void add_pareto_front(rbl_chart *chart, GArray *points) {
    g_array_sort(points, compare_x);
    double least = INFINITY;
    for (guint i = 0; i < points->len; i++) {
        const rbl_chart_point point = g_array_index(points, rbl_chart_point, i);
        if (isfinite(least) && (point.y < least || i + 1 == points->len)) {
            rbl_chart_points_add(chart->guide, (rbl_chart_point){point.x, least, NAN, NAN});
        }
        if (point.y < least) {
            least = point.y;
            rbl_chart_points_add(chart->guide, (rbl_chart_point){point.x, least, NAN, NAN});
        }
    }
    chart->guide_name = points->len > 0 ? g_strdup("Pareto front") : NULL;
}

// NaN if the metric has no bound.
static double bound_on(const rbl_group *group, const rbl_row *row, const char *metric) {
    const rbl_tolerance *tolerance = rbl_tolerance_on(group->tolerances, metric);
    return tolerance ? rbl_tolerance_bound(tolerance, row->record) : NAN;
}

static rbl_series *series_beside(rbl_chart *chart, const rbl_row *row, const char *metric) {
    g_autofree char *name = rbl_series_name(row);
    g_autofree char *noted =
        g_strdup_printf("%s (%s %.3g)", name, metric, rbl_row_metric(row, metric));
    return rbl_chart_series(chart, *metric ? noted : name, row->position);
}

static rbl_chart *error_chart(const rbl_group *group) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_SCATTER, group->title, "Error against time");
    const char *metric = group->error_metric;
    const char *beside = rbl_record_text(group->record, "error_beside");
    const char *unit = "";
    g_autoptr(GArray) acceptable = RBL_NEW_LIST(rbl_chart_point);
    rbl_basis basis = {0};
    double least = INFINITY;
    double most = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_estimate time = row->estimates[group->ranked_by];
        unit = rbl_row_unit(row, metric, unit);
        const rbl_chart_point point = {time.value, rbl_row_error(group, row), time.low, time.high};
        if (row->repeats > 0 && isfinite(point.y) && rbl_fewest_threads(group, i) == row) {
            rbl_series *series = series_beside(chart, row, beside);
            rbl_series_mark(series, group, row);
            rbl_chart_points_add(series->points, point);
            if (row->acceptable) {
                rbl_chart_points_add(acceptable, point);
            }
            rbl_basis_add_row(&basis, row);
            chart->tolerance = fmin(chart->tolerance, bound_on(group, row, metric));
            least = fmin(least, point.y);
            most = fmax(most, point.y);
        }
    }
    chart->x = rbl_measure_axis(group->ranked_by);
    chart->y = rbl_quantity_axis(metric, unit,
                                 most < 10 * least ? RBL_SCALE_LINEAR : RBL_SCALE_LOG_WITH_ZERO);
    add_pareto_front(chart, acceptable);
    rbl_chart_caption(chart, &basis);
    return chart;
}

typedef struct {
    const rbl_results *results;
    rbl_figure_format format;
    rbl_figure_folder *output;
    const char *credit; // ends every footer
    GError **error;
} chart_output;

// Takes over the chart. It is drawn if some series has at least `least_points`.
static bool draw(const chart_output *target, rbl_chart *given, const char *kind,
                 guint least_points) {
    g_autoptr(rbl_chart) chart = given;
    bool worthwhile = false;
    for (guint i = 0; i < chart->series->len; i++) {
        GArray *points = g_array_index(chart->series, rbl_series, i).points;
        worthwhile |= points->len >= least_points;
        if (chart->kind == RBL_CHART_LINES) {
            g_array_sort(points, compare_x);
        }
    }
    if (!worthwhile) {
        return true;
    }
    g_autofree char *basis = chart->footer;
    chart->footer = g_strjoin(" ", basis, target->credit, NULL);
    const char *name = rbl_figure_folder_name(target->output, chart->title, kind);
    g_autofree char *full_title = chart->title;
    chart->title = rbl_figures_title(full_title);
    g_autofree char *ending = g_strconcat(".", RBL_FIGURE_FORMATS[target->format], NULL);
    g_autoptr(GPtrArray) kept = rbl_names_new();
    const bool drawn =
        rbl_gnuplot_draw(chart, target->output->path, name, target->format, kept, target->error);
    for (guint i = 0; i < kept->len; i++) {
        rbl_warn("your edited file is now %s", (const char *)kept->pdata[i]);
    }
    return drawn && rbl_figure_folder_add(target->output, name, ending);
}

static bool draw_growth(const chart_output *target) {
    g_autoptr(GArray) charts = rbl_growth_charts(target->results);
    bool ok = true;
    for (guint i = 0; i < charts->len; i++) {
        const rbl_growth_chart *each = &g_array_index(charts, rbl_growth_chart, i);
        rbl_chart_caption(each->chart, &each->basis);
        ok = draw(target, each->chart, each->kind, ok ? 2 : G_MAXUINT) && ok;
        g_free(each->kind);
    }
    return ok;
}

static bool draw_stages(const chart_output *target, const rbl_group *group) {
    bool ok = true;
    for (guint i = 0; ok && rbl_record_number(group->record, "paced") != 0 && i < group->rows->len;
         i++) {
        const rbl_row *row = rbl_group_row(group, i);
        g_autofree char *kind = g_strconcat("stages ", row->label, NULL);
        ok = row->repeats == 0 || rbl_fewest_threads(group, i) != row ||
             draw(target, rbl_stage_chart(group, row), kind, 2);
    }
    return ok;
}

bool rbl_charts_draw(const rbl_results *results, rbl_figures kinds, rbl_figure_format format,
                     rbl_figure_folder *output, GError **error) {
    static const struct {
        rbl_figures kind;
        guint least_points;
        const char *name;
        rbl_chart *(*make)(const rbl_group *group);
    } FOR_EACH_CASE[] = {
        {RBL_FIGURE_TIME, 1, "time", time_chart},
        {RBL_FIGURE_TIME, 1, "setup", setup_chart},
        {RBL_FIGURE_STEPS, 2, "steps", steps_chart},
        {RBL_FIGURE_THREADS, 2, "threads", threads_chart},
        {RBL_FIGURE_ERROR, 1, "error", error_chart},
    };
    g_autofree char *machine = rbl_results_machine(results);
    g_autofree char *credit =
        g_strdup_printf("%s. Rubble %s.", machine, rbl_record_text(results->run, "version"));
    const chart_output target = {
        .results = results, .format = format, .output = output, .credit = credit, .error = error};
    bool ok = true;
    g_autoptr(GPtrArray) pools = rbl_pools_of(results);
    g_autoptr(GPtrArray) cases = rbl_cases_to_draw(results, output->scope);
    for (guint i = 0; i < results->groups->len; i++) {
        if (!g_ptr_array_find(cases, rbl_results_group(results, i), NULL)) {
            continue;
        }
        for (size_t k = 0; ok && k < G_N_ELEMENTS(FOR_EACH_CASE); k++) {
            ok = !(kinds & FOR_EACH_CASE[k].kind) ||
                 draw(&target, FOR_EACH_CASE[k].make(rbl_results_group(results, i)),
                      FOR_EACH_CASE[k].name, FOR_EACH_CASE[k].least_points);
        }
        ok = ok &&
             (!(kinds & RBL_FIGURE_STEPS) || draw_stages(&target, rbl_results_group(results, i)));
    }
    for (guint i = 0; ok && kinds & RBL_FIGURE_SEEDS && i < pools->len; i++) {
        ok = draw(&target, rbl_pool_chart(pools->pdata[i]), "seeds", 1);
    }
    return ok && (!(kinds & RBL_FIGURE_GROWTH) || draw_growth(&target));
}

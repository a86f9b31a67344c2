#include "harness/results/charts.h"

#include "plots/gnuplot.h"
#include "scenarios/number.h"

#include <math.h>

#define FRAME_MS (1000.0 / 60)
static const char FRAME_NAME[] = "16.7 ms frame";
static const char PARAMETERS[] = "parameters/";

// The label, and the thread count where it is not 1.
static char *series_name(const rbl_row *row) {
    return row->threads == 1 ? g_strdup(row->label)
                             : g_strdup_printf("%s, %d threads", row->label, row->threads);
}

static const char *ranked_step(const rbl_group *group) {
    return group->ranked_by == RBL_STEP_MS ? "median step" : "worst step";
}

static rbl_chart_axis step_axis(const rbl_group *group) {
    return (rbl_chart_axis){g_strconcat(ranked_step(group), " time (ms)", NULL), RBL_SCALE_LOG};
}

static rbl_series *series_for(rbl_chart *chart, const rbl_row *row) {
    g_autofree char *name = series_name(row);
    return rbl_chart_series(chart, name, row->position);
}

// Rows are sorted so that an algorithm's thread counts stand together, fewest first.
static const rbl_row *fewest_threads(const rbl_group *group, guint index) {
    const rbl_row *found = rbl_group_row(group, index);
    for (guint i = index; i-- > 0 && strcmp(rbl_group_row(group, i)->label, found->label) == 0;) {
        found = rbl_group_row(group, i)->repeats ? rbl_group_row(group, i) : found;
    }
    return found;
}

static rbl_chart *time_chart(const rbl_group *group) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_RANKING, group->title,
                                     "Time a step, by algorithm (~ marks an approximate one)");
    chart->x = (rbl_chart_axis){g_strdup("step time (ms)"), RBL_SCALE_LOG};
    chart->guide_name = FRAME_NAME;
    rbl_points_add(chart->guide, (rbl_point){FRAME_MS, 0, NAN, NAN});
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        g_autofree char *name = series_name(row);
        g_autofree char *marked = g_strconcat(name, row->exact ? "" : " ~", NULL);
        rbl_series *series = rbl_chart_series(chart, marked, row->position);
        series->note =
            row->repeats || series->note ? series->note : g_strdup(rbl_verdict_name(row->verdict));
        for (rbl_measure measure = RBL_STEP_MS; row->repeats && measure <= RBL_STEP_MAX_MS;
             measure++) {
            const rbl_estimate time = row->estimates[measure];
            rbl_points_add(series->points, (rbl_point){time.value, i, time.low, time.high});
        }
    }
    return chart;
}

static rbl_chart *steps_chart(const rbl_group *group) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_TRACE, group->title, "Time of each step");
    chart->x = (rbl_chart_axis){g_strdup("step"), RBL_SCALE_COUNT};
    chart->y = (rbl_chart_axis){g_strdup("step time (ms)"), RBL_SCALE_LOG};
    size_t steps = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (row->repeats == 0 || fewest_threads(group, i) != row) {
            continue;
        }
        GArray *points = series_for(chart, row)->points;
        double *samples = g_new(double, row->repeats);
        for (size_t step = 0; step < row->steps; step++) {
            for (size_t repeat = 0; repeat < row->repeats; repeat++) {
                samples[repeat] = row->step_ms[repeat * row->steps + step];
            }
            const rbl_estimate time = rbl_estimate_median(samples, row->repeats);
            rbl_points_add(points, (rbl_point){(double)step + 1, time.value, time.low, time.high});
        }
        g_free(samples);
        steps = row->steps;
    }
    chart->guide_name = FRAME_NAME;
    rbl_points_add(chart->guide, (rbl_point){1, FRAME_MS, NAN, NAN});
    rbl_points_add(chart->guide, (rbl_point){(double)steps, FRAME_MS, NAN, NAN});
    return chart;
}

static rbl_chart *threads_chart(const rbl_group *group) {
    g_autofree char *subtitle =
        g_strdup_printf("Speed-up of the %s with threads", ranked_step(group));
    rbl_chart *chart = rbl_chart_new(RBL_CHART_LINES, group->title, subtitle);
    chart->x = (rbl_chart_axis){g_strdup("threads"), RBL_SCALE_AT_POINTS};
    int32_t fewest = 0;
    int32_t most = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_row *base = fewest_threads(group, i);
        if (row->repeats == 0 || base == row || rbl_record_number(row->record, "threaded") == 0 ||
            (fewest != 0 && base->threads != fewest)) {
            continue;
        }
        fewest = base->threads;
        most = MAX(most, row->threads);
        GArray *points = rbl_chart_series(chart, row->label, row->position)->points;
        if (points->len == 0) {
            rbl_points_add(points, (rbl_point){fewest, 1, NAN, NAN});
        }
        const rbl_ratio ratio = rbl_row_ratio(base, row, group->ranked_by);
        const rbl_estimate gain = ratio.estimate;
        if (!ratio.paired) {
            g_free(chart->subtitle);
            chart->subtitle = g_strconcat(subtitle, " (not all timed in one run)", NULL);
        }
        rbl_points_add(points, (rbl_point){row->threads, gain.value, gain.low, gain.high});
    }
    chart->y.label =
        g_strdup_printf("speed-up over %d thread%s (ratio)", fewest, fewest == 1 ? "" : "s");
    chart->guide_name = "ideal";
    for (int32_t threads = fewest; threads > 0 && threads <= most;
         threads = threads < most ? MIN(2 * threads, most) : 0) {
        rbl_points_add(chart->guide, (rbl_point){threads, (double)threads / fewest, NAN, NAN});
    }
    return chart;
}

static gint compare_x(gconstpointer a, gconstpointer b) {
    const rbl_point *first = a;
    const rbl_point *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

// A staircase through the trials that nothing beats on both time and error.
static void add_pareto_front(rbl_chart *chart, GArray *points) {
    g_array_sort(points, compare_x);
    double least = INFINITY;
    for (guint i = 0; i < points->len; i++) {
        const rbl_point point = g_array_index(points, rbl_point, i);
        if (isfinite(least) && (point.y < least || i + 1 == points->len)) {
            rbl_points_add(chart->guide, (rbl_point){point.x, least, NAN, NAN});
        }
        if (point.y < least) {
            least = point.y;
            rbl_points_add(chart->guide, (rbl_point){point.x, least, NAN, NAN});
        }
    }
    chart->guide_name = "Pareto front";
}

static rbl_chart *error_chart(const rbl_group *group) {
    rbl_chart *chart = rbl_chart_new(RBL_CHART_SCATTER, group->title, "Error against time");
    const char *metric = rbl_record_text(group->record, "error_metric");
    const char *unit = "";
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(rbl_point));
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_estimate time = row->estimates[group->ranked_by];
        const rbl_point point = {time.value, rbl_row_metric(row, metric, &unit), time.low,
                                 time.high};
        if (row->repeats > 0 && isfinite(point.y) && fewest_threads(group, i) == row) {
            rbl_points_add(series_for(chart, row)->points, point);
            rbl_points_add(all, point);
        }
    }
    chart->x = step_axis(group);
    chart->y = (rbl_chart_axis){g_strdup_printf(*unit ? "%s (%s)" : "%s%s", metric, unit),
                                RBL_SCALE_LOG_WITH_ZERO};
    add_pareto_front(chart, all);
    return chart;
}

// Adds a case to the chart of those that differ from it only in one numeric parameter.
static void add_to_growth(GPtrArray *charts, GHashTable *by_name, const rbl_group *group,
                          const rbl_field *field) {
    const char *key = field->name + strlen(PARAMETERS);
    const double value = *(const double *)rbl_field_data(field);
    g_autofree char *param = g_strdup_printf(" %s=%s ", key, rbl_number_write(value).text);
    g_autoptr(GString) title = g_string_append_c(g_string_new(group->title), ' ');
    g_string_replace(title, param, " ", 1);
    g_autofree char *name = g_strconcat(key, "\n", g_strchomp(title->str), NULL);
    rbl_chart *chart = g_hash_table_lookup(by_name, name);
    if (!chart) {
        g_autofree char *subtitle =
            g_strdup_printf("Growth of the %s with %s", ranked_step(group), key);
        chart = rbl_chart_new(RBL_CHART_LINES, title->str, subtitle);
        chart->x =
            (rbl_chart_axis){g_strdup_printf(*field->unit ? "%s (%s)" : "%s%s", key, field->unit),
                             RBL_SCALE_AT_POINTS};
        chart->y = step_axis(group);
        g_ptr_array_add(charts, chart);
        g_hash_table_insert(by_name, g_strdup(name), chart);
    }
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        const rbl_estimate time = row->estimates[group->ranked_by];
        if (row->repeats > 0 && fewest_threads(group, i) == row) {
            rbl_points_add(series_for(chart, row)->points,
                           (rbl_point){value, time.value, time.low, time.high});
        }
    }
}

typedef struct {
    const rbl_results *results;
    rbl_format format;
    rbl_gallery *gallery;
    GError **error;
} easel;

// Takes over the chart. It is drawn if some series has at least `least_points`.
static bool draw(const easel *on, rbl_chart *given, const char *kind, guint least_points) {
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
    const rbl_record *run = on->results->run;
    g_autofree char *confidence = rbl_results_confidence(on->results);
    chart->footer = g_strdup_printf("%s %s, %.0f cores, %s. Rubble %s.", confidence,
                                    rbl_record_text(run, "cpu"), rbl_record_number(run, "cores"),
                                    rbl_record_text(run, "simd"), rbl_record_text(run, "version"));
    const char *name = rbl_gallery_name(on->gallery, chart->title, kind);
    g_autofree char *ending = g_strconcat(".", rbl_format_name(on->format), NULL);
    g_autoptr(GPtrArray) kept = rbl_names_new();
    const bool drawn =
        rbl_gnuplot_draw(chart, on->gallery->path, name, on->format, kept, on->error);
    for (guint i = 0; i < kept->len; i++) {
        rbl_warn("your edited file is now %s", (const char *)kept->pdata[i]);
    }
    return drawn && rbl_gallery_add(on->gallery, name, ending);
}

static bool draw_growth(const easel *on) {
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < on->results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(on->results, i);
        for (guint k = 0; k < group->record->fields->len; k++) {
            const rbl_field *field = &g_array_index(group->record->fields, rbl_field, k);
            if (g_str_has_prefix(field->name, PARAMETERS) && field->element == RBL_F64 &&
                rbl_shape_count(field->shape) == 1 && strcmp(field->name, "parameters/seed") != 0) {
                add_to_growth(charts, by_name, group, field);
            }
        }
    }
    bool fine = true;
    for (guint i = 0; i < charts->len; i++) {
        rbl_chart *chart = charts->pdata[i];
        g_autofree char *kind = g_strconcat("growth", strrchr(chart->subtitle, ' '), NULL);
        fine = draw(on, chart, kind, fine ? 2 : G_MAXUINT) && fine;
    }
    return fine;
}

bool rbl_charts_draw(const rbl_results *results, rbl_figures kinds, rbl_format format,
                     rbl_gallery *gallery, GError **error) {
    static const struct {
        rbl_figures kind;
        guint least_points;
        const char *name;
        rbl_chart *(*make)(const rbl_group *group);
    } FOR_EACH_CASE[] = {
        {RBL_FIGURE_TIME, 1, "time", time_chart},
        {RBL_FIGURE_STEPS, 2, "steps", steps_chart},
        {RBL_FIGURE_THREADS, 2, "threads", threads_chart},
        {RBL_FIGURE_ERROR, 1, "error", error_chart},
    };
    const easel on = {results, format, gallery, error};
    bool fine = true;
    for (guint i = 0; i < results->groups->len; i++) {
        for (size_t k = 0; fine && k < G_N_ELEMENTS(FOR_EACH_CASE); k++) {
            fine = !(kinds & FOR_EACH_CASE[k].kind) ||
                   draw(&on, FOR_EACH_CASE[k].make(rbl_results_group(results, i)),
                        FOR_EACH_CASE[k].name, FOR_EACH_CASE[k].least_points);
        }
    }
    return fine && (!(kinds & RBL_FIGURE_GROWTH) || draw_growth(&on));
}

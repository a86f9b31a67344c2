#include "harness/results/charts/chart_rows.h"

#include "harness/results/labels.h"

enum { MOST_POINTS = 1200, FIRST_STYLE = 2, OTHER_STYLE = RBL_NEUTRAL_STYLE };

// The median over the repeats of the mean over some steps.
static double time_of(const rbl_row *row, const double *times, size_t first, size_t end) {
    g_autofree double *means = g_new0(double, row->repeats);
    for (size_t repeat = 0; repeat < row->repeats; repeat++) {
        for (size_t step = first; step < end; step++) {
            means[repeat] += times[repeat * row->steps + step] / (double)(end - first);
        }
    }
    return rbl_estimate_median(means, row->repeats).value;
}

// Adds a stage's times to the running sums, each of which is a mean over `width` steps.
static void add_to_sums(double *sums, const rbl_row *row, const double *times, size_t width) {
    for (size_t first = 0; first < row->steps; first += width) {
        sums[first / width] += time_of(row, times, first, MIN(first + width, row->steps));
    }
}

static void add_area(rbl_chart *chart, const char *name, size_t style, const double *sums,
                     size_t count, size_t width) {
    GArray *points = rbl_chart_series(chart, name, style)->points;
    for (size_t i = 0; i < count; i++) {
        rbl_chart_points_add(points, rbl_exactly((double)(i * width + 1)), rbl_exactly(sums[i]));
    }
}

static double highest_of(const double *values, size_t count) {
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, values[i]);
    }
    return highest;
}

rbl_chart *rbl_stage_chart(const rbl_group *group, const rbl_row *row) {
    const size_t width = (row->steps - 1) / MOST_POINTS + 1;
    const size_t count = (row->steps - 1) / width + 1;
    g_autofree char *algorithm = rbl_row_in_words(row);
    g_autofree char *subtitle =
        g_strdup_printf(width > 1 ? "Frame time of %s by stage, as means of %zu frames"
                                  : "Frame time of %s by stage",
                        algorithm, width);
    rbl_chart *chart = rbl_chart_new(RBL_CHART_STACK, group->title, subtitle);
    chart->x = (rbl_chart_axis){
        .label = g_strdup("frame"), .scale = RBL_SCALE_LINEAR, .ticks = RBL_TICKS_WHOLE};
    chart->y = (rbl_chart_axis){.label = g_strdup("time (ms)"), .scale = RBL_SCALE_LINEAR};
    double whole[MOST_POINTS] = {0};
    add_to_sums(whole, row, row->step_ms, width);

    // Stages that are too thin to see anywhere are drawn as one.
    double sums[MOST_POINTS] = {0};
    g_autoptr(GArray) thin = RBL_NEW_LIST(const double *);
    for (guint stage = 0; stage < group->own.stage_count; stage++) {
        const char *column = group->own.names[stage];
        const double *times = rbl_row_stage_times(row, column);
        double own[MOST_POINTS] = {0};
        if (!times) {
            continue;
        }
        add_to_sums(own, row, times, width);
        if (highest_of(own, count) < 0.01 * highest_of(whole, count)) {
            g_array_append_val(thin, times);
        } else {
            g_autofree char *name = g_strndup(column, strcspn(column, "_"));
            add_to_sums(sums, row, times, width);
            add_area(chart, name, FIRST_STYLE + stage, sums, count, width);
        }
    }
    for (guint i = 0; i < thin->len; i++) {
        add_to_sums(sums, row, g_array_index(thin, const double *, i), width);
    }
    if (thin->len > 0) {
        add_area(chart, "other stages", OTHER_STYLE, sums, count, width);
    }
    for (guint i = 0; i < chart->series->len; i++) {
        g_array_index(chart->series, rbl_series, i).algorithm = g_strdup(row->algorithm);
    }
    rbl_chart_add_budget(chart, group, RBL_GUIDE_AT_Y, highest_of(sums, count));
    chart->footer = g_strdup_printf("%s of %zu repeat%s%s.", row->repeats > 1 ? "Medians" : "Times",
                                    row->repeats, row->repeats > 1 ? "s" : "",
                                    row->busy ? ", on a busy machine" : "");
    return chart;
}

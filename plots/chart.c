#include "plots/chart.h"

#include "algorithms/core/sort.h"

#include <string.h>

static void clear_series(gpointer data) {
    rbl_series *series = data;
    g_free(series->name);
    g_free(series->note);
    g_free(series->algorithm);
    g_array_unref(series->points);
}

static void clear_guide(gpointer data) {
    rbl_guide *guide = data;
    g_free(guide->name);
    g_array_unref(guide->points);
}

rbl_chart *rbl_chart_new(rbl_chart_kind kind, const char *title, const char *subtitle) {
    rbl_chart *chart = g_new0(rbl_chart, 1);
    chart->kind = kind;
    chart->title = g_strdup(title);
    chart->subtitle = g_strdup(subtitle);
    chart->series = g_array_new(FALSE, FALSE, sizeof(rbl_series));
    g_array_set_clear_func(chart->series, clear_series);
    chart->guides = g_array_new(FALSE, FALSE, sizeof(rbl_guide));
    g_array_set_clear_func(chart->guides, clear_guide);
    chart->categories = g_ptr_array_new_with_free_func(g_free);
    return chart;
}

void rbl_chart_free(rbl_chart *chart) {
    g_free(chart->title);
    g_free(chart->subtitle);
    g_free(chart->footer);
    g_free(chart->x.label);
    g_free(chart->y.label);
    g_array_unref(chart->series);
    g_array_unref(chart->guides);
    g_ptr_array_unref(chart->categories);
    g_free(chart);
}

rbl_series *rbl_chart_series(rbl_chart *chart, const char *name, size_t style) {
    size_t variant = 0;
    for (guint i = 0; i < chart->series->len; i++) {
        rbl_series *series = &g_array_index(chart->series, rbl_series, i);
        if (strcmp(series->name, name) == 0) {
            return series;
        }
        if (series->style == style) {
            variant++;
        }
    }
    const rbl_series added = {.name = g_strdup(name),
                              .style = style,
                              .variant = variant,
                              .dash = variant,
                              .points = g_array_new(FALSE, FALSE, sizeof(rbl_chart_point))};
    g_array_append_val(chart->series, added);
    return &g_array_index(chart->series, rbl_series, chart->series->len - 1);
}

GArray *rbl_chart_add_guide(rbl_chart *chart, const char *name, rbl_guide_kind kind, double value) {
    const rbl_guide added = {.name = g_strdup(name),
                             .kind = kind,
                             .value = value,
                             .points = g_array_new(FALSE, FALSE, sizeof(rbl_chart_point))};
    g_array_append_val(chart->guides, added);
    return added.points;
}

static gint compare_x(gconstpointer a, gconstpointer b) {
    return RBL_COMPARE(((const rbl_chart_point *)a)->x.value,
                       ((const rbl_chart_point *)b)->x.value);
}

void rbl_chart_points_sort(GArray *points) { g_array_sort(points, compare_x); }

bool rbl_chart_points_decimate(GArray *points, guint buckets) {
    const size_t count = points->len;
    if (count <= 2 * (size_t)buckets) {
        return false;
    }
    rbl_chart_point *all = &g_array_index(points, rbl_chart_point, 0);
    guint kept = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        size_t lowest = bucket * count / buckets;
        size_t highest = lowest;
        for (size_t i = lowest + 1; i < (bucket + 1) * count / buckets; i++) {
            if (all[i].y.value < all[lowest].y.value) {
                lowest = i;
            } else if (all[i].y.value > all[highest].y.value) {
                highest = i;
            }
        }
        all[kept++] = all[MIN(lowest, highest)];
        if (lowest != highest) {
            all[kept++] = all[MAX(lowest, highest)];
        }
    }
    g_array_set_size(points, kept);
    return true;
}

guint rbl_chart_longest_series(const rbl_chart *chart) {
    guint most = 0;
    for (guint i = 0; i < chart->series->len; i++) {
        most = MAX(most, rbl_series_at(chart, i)->points->len);
    }
    return most;
}

rbl_rounded rbl_cell_text(const rbl_chart *chart, const rbl_chart_point *point) {
    const double value = point->x.value;
    const double size = fabs(value);
    const char *format = "%.2g";
    if (size >= 9.95 && size < 1e6) {
        format = "%.0f";
    } else if (chart->x.scale == RBL_SCALE_LOG && size >= 0.095 && size < 9.95) {
        format = size < 0.995 ? "%.2f" : "%.1f";
    } else if (chart->x.scale == RBL_SCALE_LOG || size < 1e-3) {
        format = "%.1g";
    }
    if (isnan(value)) {
        return (rbl_rounded){"×"};
    }
    char digits[24] = "∞";
    if (isfinite(value)) {
        g_ascii_formatd(digits, sizeof digits, format, value);
    }
    rbl_rounded cell = {0};
    g_snprintf(cell.text, sizeof cell.text, point->unranked ? "(%s)" : "%s", digits);
    return cell;
}

// The table ---------------------------------------------------------------------------------------

static void add_value_columns(rbl_sheet *sheet, const char *label) {
    static const char *const ENDINGS[] = {"", ", low", ", high"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *heading = g_strconcat(label ? label : "value", ENDINGS[i], NULL);
        rbl_sheet_add_column(sheet, heading, RBL_NUMBER_COLUMN);
    }
}

static void add_value(rbl_sheet *sheet, rbl_chart_value value) {
    rbl_sheet_add_count(sheet, value.value);
    rbl_sheet_add_count(sheet, value.low);
    rbl_sheet_add_count(sheet, value.high);
}

// Returns what names a point beside its series, or NULL if its two values do.
static const char *category_of(const rbl_chart *chart, const rbl_series *series, guint index) {
    static const char *const STEPS[RBL_RANKING_POINTS] = {
        [RBL_WORST_POINT] = "worst", [RBL_P99_POINT] = "p99", [RBL_MEDIAN_POINT] = "median"};
    const rbl_chart_point *point = rbl_point_at(series->points, index);
    switch (chart->kind) {
    case RBL_CHART_RANKING:
        return series->points->len == RBL_RANKING_POINTS ? STEPS[index] : "";
    case RBL_CHART_BARS:
        return chart->categories->pdata[(guint)point->x.value];
    case RBL_CHART_HEAT_MAP:
        return chart->categories->pdata[(guint)point->y.value];
    default:
        return NULL;
    }
}

// A stack's points are running sums, but its table has each series' own part.
static rbl_chart_value own_height(const rbl_chart *chart, guint series, guint index) {
    const rbl_chart_value top = rbl_point_at(rbl_series_at(chart, series)->points, index)->y;
    if (chart->kind != RBL_CHART_STACK || series == 0) {
        return top;
    }
    return rbl_exactly(top.value -
                       rbl_point_at(rbl_series_at(chart, series - 1)->points, index)->y.value);
}

// The label of a heat map's x axis explains its cells, and is too long for a heading.
static const char *x_heading(const rbl_chart *chart) {
    if (chart->kind != RBL_CHART_HEAT_MAP) {
        return chart->x.label;
    }
    return chart->x.scale == RBL_SCALE_LOG ? "ratio" : "value";
}

rbl_sheet *rbl_chart_sheet(const rbl_chart *chart) {
    const bool has_x = chart->kind != RBL_CHART_BARS;
    const bool has_y = chart->kind != RBL_CHART_RANKING && chart->kind != RBL_CHART_HEAT_MAP;
    rbl_sheet *sheet = rbl_sheet_new(chart->title, chart->subtitle);
    rbl_sheet_add_column(sheet, "series", RBL_NAME_COLUMN);
    if (!has_x || !has_y) {
        rbl_sheet_add_column(sheet, chart->kind == RBL_CHART_RANKING ? "step" : "case",
                             RBL_NAME_COLUMN);
    }
    if (has_x) {
        add_value_columns(sheet, x_heading(chart));
    }
    if (has_y) {
        add_value_columns(sheet, chart->y.label);
    }
    rbl_sheet_add_column(sheet, "note", RBL_TEXT_COLUMN);
    for (guint i = 0; i < chart->series->len; i++) {
        const rbl_series *series = rbl_series_at(chart, i);
        for (guint k = 0; k < series->points->len; k++) {
            const rbl_chart_point *point = rbl_point_at(series->points, k);
            rbl_sheet_add_text(sheet, series->name);
            if (!has_x || !has_y) {
                rbl_sheet_add_text(sheet, category_of(chart, series, k));
            }
            if (has_x) {
                add_value(sheet, point->x);
            }
            if (has_y) {
                add_value(sheet, own_height(chart, i, k));
            }
            const char *note = point->unranked ? "unranked" : "";
            rbl_sheet_add_text(sheet, isnan(point->x.value + point->y.value) ? "failed" : note);
        }
    }
    return sheet;
}

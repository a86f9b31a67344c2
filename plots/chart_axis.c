#include "plots/chart_axis.h"

#include "algorithms/core/sort.h"

// The share of an axis that is left free beyond the data, at each end.
static const double MARGIN = 0.05;

static gint compare_values(gconstpointer a, gconstpointer b) {
    return RBL_COMPARE(*(const double *)a, *(const double *)b);
}

typedef struct {
    double least, least_positive, most; // infinite if there are no such values
} extent;

static void extend(extent *span, double value) {
    if (isfinite(value)) {
        span->least = fmin(span->least, value);
        span->most = fmax(span->most, value);
        span->least_positive = fmin(span->least_positive, value > 0 ? value : INFINITY);
    }
}

// Adds the points and their intervals to `span`, and their values to `values` unless that is NULL.
static void collect(const GArray *points, rbl_axis_name name, extent *span, GArray *values) {
    for (guint i = 0; i < points->len; i++) {
        const rbl_chart_point *point = rbl_point_at(points, i);
        const rbl_chart_value value = name == RBL_X_AXIS ? point->x : point->y;
        extend(span, value.value);
        extend(span, value.low);
        extend(span, value.high);
        if (values && isfinite(value.value)) {
            g_array_append_vals(values, &value.value, 1);
        }
    }
}

// Returns the extent of all that the axis must hold. `values` gets the data's, each once.
static extent extent_of(const rbl_chart *chart, rbl_axis_name name, GArray *values) {
    extent span = {.least = INFINITY, .least_positive = INFINITY, .most = -INFINITY};
    for (guint i = 0; i < chart->series->len; i++) {
        collect(rbl_series_at(chart, i)->points, name, &span, values);
    }
    for (guint i = 0; i < chart->guides->len; i++) {
        const rbl_guide *guide = rbl_guide_at(chart, i);
        collect(guide->points, name, &span, NULL);
        if (guide->kind == (name == RBL_X_AXIS ? RBL_GUIDE_AT_X : RBL_GUIDE_AT_Y)) {
            extend(&span, guide->value);
        }
    }
    g_array_sort(values, compare_values);
    guint kept = 0;
    for (guint i = 0; i < values->len; i++) {
        const double value = g_array_index(values, double, i);
        if (kept == 0 || value != g_array_index(values, double, kept - 1)) {
            g_array_index(values, double, kept++) = value;
        }
    }
    g_array_set_size(values, kept);
    return span.least <= span.most ? span : (extent){.least = 1, .least_positive = 1, .most = 1};
}

// The user's limits take the place of the data's.
static extent limited(extent span, const rbl_chart_axis *axis) {
    if (axis->min.given) {
        span.least = axis->min.value;
        span.most = fmax(span.most, span.least);
        if (span.least > 0) {
            span.least_positive = span.least;
        }
    }
    if (axis->max.given) {
        span.most = axis->max.value;
        span.least = fmin(span.least, span.most);
    }
    span.least_positive = fmin(span.least_positive, fmax(fabs(span.most), fabs(span.least)));
    return span;
}

static double forward(const rbl_axis_plan *plan, double value) {
    switch (plan->map) {
    case RBL_LOG_MAP:
        return log(value);
    case RBL_ASINH_MAP:
        return asinh(value / plan->knee);
    default:
        return value;
    }
}

static double inverse(const rbl_axis_plan *plan, double place) {
    switch (plan->map) {
    case RBL_LOG_MAP:
        return exp(place);
    case RBL_ASINH_MAP:
        return sinh(place) * plan->knee;
    default:
        return place;
    }
}

static bool is_logarithmic(const rbl_chart_axis *axis, extent span) {
    const double ratio = axis->ticks == RBL_TICKS_AT_POINTS ? 4 : 10;
    if (axis->scale == RBL_SCALE_AUTOMATIC) {
        const bool may_hold_zero = axis->ticks == RBL_TICKS_ROUND;
        return (span.least > 0 || may_hold_zero) && span.most >= ratio * span.least_positive &&
               span.least_positive > 0;
    }
    return axis->scale == RBL_SCALE_LOG && span.least_positive > 0;
}

// Chooses the map, and moves the extent's low end to where the axis should start.
static rbl_axis_plan choose_map(const rbl_chart_axis *axis, extent *span) {
    if (!is_logarithmic(axis, *span)) {
        if (axis->ticks == RBL_TICKS_ROUND && !axis->min.given) {
            span->least = fmin(span->least, 0);
        }
        return (rbl_axis_plan){.map = RBL_LINEAR_MAP};
    }
    if (axis->floor > 0 && span->least < axis->floor && span->most > axis->floor &&
        !axis->min.given) {
        span->least = axis->floor;
        return (rbl_axis_plan){.map = RBL_LOG_MAP, .floor = axis->floor};
    }
    if (span->least > 0) {
        return (rbl_axis_plan){.map = RBL_LOG_MAP};
    }

    // Zero stands about a decade below the first power of ten, or further on a long axis.
    const double first = floor(log10(span->least_positive));
    const double decades = log10(fmax(span->most, -span->least)) - first;
    return (rbl_axis_plan){.map = RBL_ASINH_MAP, .knee = pow(10, first - fmax(0.5, decades / 8))};
}

rbl_axis_plan rbl_axis_plan_new(const rbl_chart *chart, rbl_axis_name name, double length,
                                double font_size) {
    const rbl_chart_axis *axis = name == RBL_X_AXIS ? &chart->x : &chart->y;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    extent span = limited(extent_of(chart, name, values), axis);
    rbl_axis_plan plan = choose_map(axis, &span);

    // Leave a margin, except under bars and areas, which stand on the axis.
    const double low = forward(&plan, span.least);
    const double high = forward(&plan, span.most);
    const bool is_linear = plan.map == RBL_LINEAR_MAP;
    const bool is_flat = high - low <= 1e-6 * fabs(high);
    const double least_margin = is_flat ? fmax(0.1 * fabs(high), high == 0 ? 1 : 0) : 0;
    const double margin = fmax(MARGIN * (high - low), is_linear ? least_margin : 0.12);
    const bool is_filled = chart->kind == RBL_CHART_STACK || chart->kind == RBL_CHART_BARS;
    const bool starts_at_zero = is_filled && is_linear && low == 0;
    const bool under_bars = chart->kind == RBL_CHART_BARS && !is_linear;
    plan.low = axis->min.given || starts_at_zero
                   ? span.least
                   : inverse(&plan, low - (under_bars ? 4 * margin : margin));
    plan.high = axis->max.given ? span.most : inverse(&plan, high + margin);
    if (plan.low >= plan.high) { // a limit is where bars start
        plan.low = plan.high - 1;
    }
    plan.ticks = g_array_new(FALSE, FALSE, sizeof(rbl_tick));
    rbl_axis_choose_ticks(&plan, axis->ticks, values,
                          (rbl_tick_room){.name = name, .length = length, .font_size = font_size});
    return plan;
}

rbl_axis_plan rbl_axis_of_categories(guint count, rbl_axis_name name) {
    const double last = (double)MAX(count, 1) - 0.5;
    return (rbl_axis_plan){.low = name == RBL_X_AXIS ? -0.5 : last,
                           .high = name == RBL_X_AXIS ? last : -0.5,
                           .ticks = g_array_new(FALSE, FALSE, sizeof(rbl_tick))};
}

void rbl_axis_plan_clear(rbl_axis_plan *plan) { g_clear_pointer(&plan->ticks, g_array_unref); }

double rbl_axis_fraction(const rbl_axis_plan *plan, double value) {
    const double low = forward(plan, plan->low);
    const double shown = plan->floor > 0 ? fmax(value, plan->floor) : value;
    return (forward(plan, shown) - low) / (forward(plan, plan->high) - low);
}

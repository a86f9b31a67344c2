// Each rule offers sets of ticks from the densest to the sparsest, and the first whose labels have
// room is taken.
#include "plots/chart_axis.h"
#include "plots/text_size.h"

#include <string.h>

enum { MOST_LABELS = 10, MOST_POINTS = 12 };

static rbl_tick *tick_at(const rbl_axis_plan *plan, guint index) {
    return &g_array_index(plan->ticks, rbl_tick, index);
}

// Labels ------------------------------------------------------------------------------------------

// Writes 2e6 as "2×10⁶", and 1e-6 as "10⁻⁶".
static void write_with_power(double value, GString *label) {
    static const char *const DIGITS[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const int power = (int)floor(log10(fabs(value)) + 1e-9);
    const double mantissa = value / pow(10, power);
    if (fabs(mantissa - 1) > 1e-9) {
        g_string_append_printf(label, "%.8g×", mantissa);
    }
    g_string_append(label, power < 0 ? "10⁻" : "10");
    g_autofree char *digits = g_strdup_printf("%d", ABS(power));
    for (const char *digit = digits; *digit; digit++) {
        g_string_append(label, DIGITS[*digit - '0']);
    }
}

// A tick is added as labelled by giving it this, until write_labels replaces it.
static const char LABELLED[] = "?";

// If any label needs a power of ten, all get one.
static void write_labels(const rbl_axis_plan *plan) {
    bool with_powers = false;
    for (guint i = 0; i < plan->ticks->len; i++) {
        const double size = fabs(tick_at(plan, i)->value);
        with_powers |= *tick_at(plan, i)->label && size > 0 && (size < 0.99e-4 || size >= 1e6);
    }
    for (guint i = 0; i < plan->ticks->len; i++) {
        rbl_tick *tick = tick_at(plan, i);
        const bool is_floor = plan->floor > 0 && fabs(tick->value / plan->floor - 1) < 1e-9;
        g_autoptr(GString) label = g_string_new(is_floor ? "≤" : "");
        if (with_powers && tick->value != 0) {
            write_with_power(tick->value, label);
        } else {
            g_string_append_printf(label, "%.8g", tick->value);
        }
        g_string_replace(label, "-", "−", 1);
        if (*tick->label) {
            g_strlcpy(tick->label, label->str, sizeof tick->label);
        }
    }
}

static void add_tick(rbl_axis_plan *plan, double value, bool labelled) {
    const double slack = 1e-9 * fabs(value);
    if (value + slack >= fmax(plan->low, plan->floor > 0 ? plan->floor : -INFINITY) &&
        value - slack <= plan->high) {
        rbl_tick tick = {.value = value == 0 ? 0 : value};
        g_strlcpy(tick.label, labelled ? LABELLED : "", sizeof tick.label);
        g_array_append_val(plan->ticks, tick);
    }
}

static guint count_labels(const rbl_axis_plan *plan) {
    guint count = 0;
    for (guint i = 0; i < plan->ticks->len; i++) {
        if (*tick_at(plan, i)->label) {
            count++;
        }
    }
    return count;
}

static bool are_crowded(const rbl_axis_plan *plan, const rbl_tick *first, const rbl_tick *second,
                        rbl_tick_room room) {
    const double apart = room.length * fabs(rbl_axis_fraction(plan, second->value) -
                                            rbl_axis_fraction(plan, first->value));
    if (room.name == RBL_Y_AXIS) {
        return apart < 1.6 * room.font_size;
    }
    const double widths = rbl_text_width(first->label, room.font_size) +
                          rbl_text_width(second->label, room.font_size);
    return apart < widths / 2 + 0.9 * room.font_size;
}

// Writes the labels, and returns whether there are at least two, all with room.
static bool labels_fit(const rbl_axis_plan *plan, rbl_tick_room room) {
    const guint count = count_labels(plan);
    if (count < 2 || count > MOST_LABELS) {
        return false;
    }
    write_labels(plan);
    const rbl_tick *last = NULL;
    for (guint i = 0; i < plan->ticks->len; i++) {
        const rbl_tick *tick = tick_at(plan, i);
        if (*tick->label && last && are_crowded(plan, last, tick, room)) {
            return false;
        }
        if (*tick->label) {
            last = tick;
        }
    }
    return true;
}

// The rules ---------------------------------------------------------------------------------------

// The first and the last point keep their labels, and the others do where there is room.
static bool try_points(rbl_axis_plan *plan, const GArray *points, rbl_tick_room room) {
    g_array_set_size(plan->ticks, 0);
    for (guint i = 0; points->len <= MOST_POINTS && i < points->len; i++) {
        add_tick(plan, g_array_index(points, double, i), true);
    }
    if (plan->ticks->len < 2) {
        return false;
    }
    write_labels(plan);
    const rbl_tick *last = tick_at(plan, 0);
    const rbl_tick *end = tick_at(plan, plan->ticks->len - 1);
    for (guint i = 1; i + 1 < plan->ticks->len; i++) {
        rbl_tick *tick = tick_at(plan, i);
        if (are_crowded(plan, last, tick, room) || are_crowded(plan, tick, end, room)) {
            *tick->label = '\0';
        } else {
            last = tick;
        }
    }
    return !are_crowded(plan, last, end, room);
}

// Multiples of 1, 2 or 5 times a power of ten.
static bool try_multiples(rbl_axis_plan *plan, rbl_tick_rule rule, rbl_tick_room room) {
    static const double DIGITS[] = {1, 2, 5, 10, 20, 50, 100};
    const double wanted =
        (plan->high - plan->low) / CLAMP(room.length / (3 * room.font_size), 4, 6);
    const double unit = pow(10, floor(log10(wanted)));
    for (size_t i = 0; i < G_N_ELEMENTS(DIGITS); i++) {
        const double step = fmax(DIGITS[i] * unit, rule == RBL_TICKS_WHOLE ? 1 : 0);
        const double first = ceil(plan->low / step - 1e-9);
        g_array_set_size(plan->ticks, 0);
        for (int k = 0; step >= 0.8 * wanted && k <= MOST_LABELS + 1; k++) {
            add_tick(plan, (first + k) * step, true);
        }
        if (labels_fit(plan, room)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    int stride;         // every so many decades have labels
    const char *digits; // the multiples of their power that are labelled
} log_pattern;

// The decades count from the lowest if that has a meaning of its own, and otherwise from 1.
static void add_decades(rbl_axis_plan *plan, log_pattern pattern, double sign, double least,
                        double most) {
    const int first = (int)floor(log10(least) + 1e-9);
    const int last = (int)floor(log10(most) + 1e-9);
    const int origin = plan->floor > 0 || plan->map == RBL_ASINH_MAP ? first : 0;
    const bool has_minor_ticks = last - first <= 6 && plan->map == RBL_LOG_MAP;
    for (int power = first; power <= last; power++) {
        for (int digit = '1'; digit <= '9'; digit++) {
            const bool labelled =
                (power - origin) % pattern.stride == 0 && strchr(pattern.digits, digit);
            if (labelled || digit == '1' || has_minor_ticks) {
                add_tick(plan, sign * (digit - '0') * pow(10, power), labelled);
            }
        }
    }
}

static gint compare_ticks(gconstpointer a, gconstpointer b) {
    return ((const rbl_tick *)a)->value < ((const rbl_tick *)b)->value ? -1 : 1;
}

static bool try_log_pattern(rbl_axis_plan *plan, log_pattern pattern, rbl_tick_room room) {
    g_array_set_size(plan->ticks, 0);
    if (plan->map == RBL_LOG_MAP) {
        add_decades(plan, pattern, 1, fmax(plan->low, plan->floor), plan->high);
    } else {
        const double first = pow(10, ceil(log10(plan->knee) + 0.4 * pattern.stride));
        add_tick(plan, 0, true);
        add_decades(plan, pattern, 1, first, fmax(plan->high, first));
        add_decades(plan, pattern, -1, first, fmax(-plan->low, first));
        g_array_sort(plan->ticks, compare_ticks);
    }
    return labels_fit(plan, room);
}

// A long axis is labelled at powers of ten alone, and a short one at multiples of them too.
static bool try_logarithmic(rbl_axis_plan *plan, rbl_tick_room room) {
    enum { LONGEST_STRIDE = 320 };
    const double least = plan->map == RBL_LOG_MAP ? plan->low : 3 * plan->knee;
    const double decades = log10(fmax(plan->high, -plan->low) / least);
    if (decades < 0.6 && plan->map == RBL_LOG_MAP && plan->floor == 0) {
        return false;
    }
    if (decades < 2.3 &&
        (try_log_pattern(plan, (log_pattern){.stride = 1, .digits = "125"}, room) ||
         try_log_pattern(plan, (log_pattern){.stride = 1, .digits = "13"}, room))) {
        return true;
    }
    for (int stride = 1; stride <= MIN(decades + 1, LONGEST_STRIDE); stride++) {
        if (try_log_pattern(plan, (log_pattern){.stride = stride, .digits = "1"}, room)) {
            return true;
        }
    }
    return false;
}

// The last resort is a value of few digits near each end.
static void label_the_ends(rbl_axis_plan *plan) {
    const double unit = pow(10, floor(log10((plan->high - plan->low) / 4)));
    const double low = fmax(plan->low, plan->floor > 0 ? plan->floor : -INFINITY);
    const double low_unit =
        plan->map == RBL_LOG_MAP ? fmin(unit, pow(10, floor(log10(low)))) : unit;
    g_array_set_size(plan->ticks, 0);
    add_tick(plan, ceil(low / low_unit - 1e-9) * low_unit, true);
    add_tick(plan, floor(plan->high / unit) * unit, true);
    write_labels(plan);
}

void rbl_axis_choose_ticks(rbl_axis_plan *plan, rbl_tick_rule rule, const GArray *points,
                           rbl_tick_room room) {
    const bool chosen = (rule == RBL_TICKS_AT_POINTS && try_points(plan, points, room)) ||
                        (plan->map != RBL_LINEAR_MAP && try_logarithmic(plan, room)) ||
                        try_multiples(plan, rule, room);
    if (!chosen) {
        label_the_ends(plan);
    }
}

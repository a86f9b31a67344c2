#include "plots/diagram_axis.h"

#include <math.h>

double rbl_plot_axis_fraction(const rbl_plot_axis *axis, double value) {
    return axis->logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                             : (value - axis->low) / (axis->high - axis->low);
}

// Returns a term of the series ..., 0.5, 1, 2, 5, 10, 20, ..., in which 1 has the index 0.
static double round_number(int index) {
    static const double MANTISSAS[] = {1, 2, 5};
    const int power = (int)floor(index / 3.0);
    return MANTISSAS[index - 3 * power] * pow(10, power);
}

// The ticks are at the multiples of `step`, which on a logarithmic axis are powers of ten. There
// are none if there would be too many.
static rbl_plot_ticks multiples_of(const rbl_plot_axis *axis, double step) {
    const double first = ceil((axis->logarithmic ? log10(axis->low) : axis->low) / step - 1e-9);
    const double last = floor((axis->logarithmic ? log10(axis->high) : axis->high) / step + 1e-9);
    rbl_plot_ticks ticks = {0};
    if (last >= first && last - first < RBL_MOST_AXIS_TICKS) {
        ticks.count = (size_t)(last - first) + 1;
    }
    for (size_t i = 0; i < ticks.count; i++) {
        const double value = (first + (double)i) * step;
        ticks.values[i] = axis->logarithmic ? pow(10, value) : value;
    }
    return ticks;
}

rbl_plot_ticks rbl_plot_axis_ticks(const rbl_plot_axis *axis, double spacing) {
    rbl_plot_ticks best = {.values = {axis->low, axis->high}, .count = 2};
    const double span = axis->logarithmic ? log10(axis->high / axis->low) : axis->high - axis->low;
    if (!isnormal(span) || span < 0) {
        return best;
    }

    // Try ever finer steps, from one that is longer than the axis.
    bool found = false;
    const int coarsest = 3 * (int)ceil(log10(span));
    const int finest = axis->logarithmic ? 0 : coarsest - 6;
    for (int index = coarsest; index >= finest; index--) {
        const rbl_plot_ticks ticks = multiples_of(axis, round_number(index));
        if (ticks.count < 2) {
            continue;
        }
        if (round_number(index) / span >= spacing) {
            best = ticks;
            found = true;
        } else if (!found) {
            best = (rbl_plot_ticks){.values = {ticks.values[0], ticks.values[ticks.count - 1]},
                                    .count = 2};
            found = (double)(ticks.count - 1) * round_number(index) / span >= spacing;
        }
    }
    return best;
}

// An axis of a diagram, and its ticks.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;
    double low, high;
    bool logarithmic;
} rbl_plot_axis;

enum { RBL_MOST_AXIS_TICKS = 7 };

typedef struct {
    double values[RBL_MOST_AXIS_TICKS];
    size_t count;
} rbl_plot_ticks;

// Returns how far along the axis a value is, from 0 to 1.
double rbl_plot_axis_fraction(const rbl_plot_axis *axis, double value);

// Returns at least two ticks at round values. They are `spacing` apart or more, as a fraction of
// the axis, unless that would leave too few: they are then two that are far apart.
rbl_plot_ticks rbl_plot_axis_ticks(const rbl_plot_axis *axis, double spacing);

// The range and the ticks of a chart's axis, chosen for the room that it has.
#pragma once

#include "plots/chart.h"

typedef enum { RBL_X_AXIS, RBL_Y_AXIS } rbl_axis_name;

typedef enum {
    RBL_LINEAR_MAP,
    RBL_LOG_MAP,
    RBL_ASINH_MAP, // asinh(value / knee): linear near zero, and logarithmic beyond the knee
} rbl_axis_map;

typedef struct {
    double value;
    char label[40]; // empty for a minor tick
} rbl_tick;

typedef struct {
    rbl_axis_map map;
    double low, high, knee;
    double floor;  // smaller values are drawn at this one; 0 for none
    GArray *ticks; // of rbl_tick, in ascending order
} rbl_axis_plan;

// At least two ticks have labels, and no two labels touch on an axis of that length in points.
rbl_axis_plan rbl_axis_plan_new(const rbl_chart *chart, rbl_axis_name name, double length,
                                double font_size);

// An axis of categories has no ticks. Category i stands at the value i.
rbl_axis_plan rbl_axis_of_categories(guint count, rbl_axis_name name);

void rbl_axis_plan_clear(rbl_axis_plan *plan);

// Where a value is drawn: 0 is the axis's left or bottom end, and 1 the other.
double rbl_axis_fraction(const rbl_axis_plan *plan, double value);

// In chart_ticks.c --------------------------------------------------------------------------------

// The room that an axis has for its labels.
typedef struct {
    rbl_axis_name name;
    double length, font_size;
} rbl_tick_room;

// Fills in the ticks of a plan that has its range. `points` are the distinct values of the data,
// in ascending order.
void rbl_axis_choose_ticks(rbl_axis_plan *plan, rbl_tick_rule rule, const GArray *points,
                           rbl_tick_room room);

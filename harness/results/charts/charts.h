// Chooses and builds the charts of stored results.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"
#include "plots/chart.h"

// What a user may change of an axis. All zero changes nothing.
typedef struct {
    const char *label;
    rbl_axis_scale scale; // RBL_SCALE_AUTOMATIC keeps the chart's own
    rbl_axis_limit min, max;
} rbl_axis_request;

typedef struct {
    // With none, `x` and `y` decide between lines, a scatter plot and bars.
    rbl_figures kinds;
    rbl_figure_scope scope;

    // The user named the kinds, so a chart is made even if it says little. It is then an error if
    // there is none at all.
    bool insists;

    bool one_for_each_family; // lines and scatter plots join a family's scenarios in one chart
    const rbl_word *x, *y;    // variables to plot; may be NULL
    rbl_axis_request x_axis, y_axis;
    const char *title; // in place of the chart's own; may be NULL
} rbl_chart_request;

typedef struct {
    rbl_chart *chart;
    char *title, *kind;     // as users type them; they make the file's name
    const rbl_group *first; // of the cases that it shows
    bool of_one_case;
} rbl_named_chart;

// Of rbl_named_chart, which it owns. The overviews come first. NULL after an error.
GArray *rbl_charts_make(const rbl_results *results, const rbl_chart_request *request,
                        GError **error);

// Makes them, and draws them into the folder.
bool rbl_charts_draw(const rbl_results *results, const rbl_chart_request *request,
                     rbl_figure_format format, rbl_figure_folder *output, GError **error);

// Charts across the cases that differ only in one numeric parameter.
#ifndef RBL_HARNESS_RESULTS_GROWTH_H
#define RBL_HARNESS_RESULTS_GROWTH_H

#include "harness/results/basis.h"
#include "plots/chart.h"

// The caller frees the chart and the kind.
typedef struct {
    rbl_chart *chart;
    char *kind;      // ends the file's name
    rbl_basis basis; // empty if it shows a metric
} rbl_growth_chart;

// One for the time that ranks a family, and one for each further column that it asks to chart.
GArray *rbl_growth_charts(const rbl_results *results);

#endif

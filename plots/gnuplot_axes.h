// The range, scale and ticks of a chart's axes, as gnuplot commands.
#ifndef RBL_PLOTS_GNUPLOT_AXES_H
#define RBL_PLOTS_GNUPLOT_AXES_H

#include "plots/chart.h"

// `axis` is 'x' or 'y'.
void rbl_gnuplot_axis(GString *script, const rbl_chart *chart, char axis);

#endif

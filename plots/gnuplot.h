// Draws a chart with gnuplot.
#ifndef RBL_PLOTS_GNUPLOT_H
#define RBL_PLOTS_GNUPLOT_H

#include "plots/chart.h"

// Writes NAME.gp and NAME.dat into `folder`, and runs the script to make NAME.FORMAT. `name` must
// hold only letters, digits and - _ . An earlier script or data file that someone has edited is
// first renamed, and its new path is added to `kept`. The chart needs at least one series.
bool rbl_gnuplot_draw(const rbl_chart *chart, const char *folder, const char *name,
                      rbl_format format, GPtrArray *kept, GError **error);

#endif

// A chart as a gnuplot script and its data, written for a person to edit.
#ifndef RBL_PLOTS_GNUPLOT_SCRIPT_H
#define RBL_PLOTS_GNUPLOT_SCRIPT_H

#include "plots/chart.h"

// The script reads NAME.dat and writes NAME.FORMAT, both in the script's own folder.
GString *rbl_gnuplot_script(const rbl_chart *chart, const char *name, rbl_format format);
GString *rbl_gnuplot_data(const rbl_chart *chart);

// Appends a string literal that gnuplot takes as text, whatever it holds.
void rbl_gnuplot_quote(GString *script, const char *text);

#endif

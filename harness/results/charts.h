// Makes files from stored results: charts, pictures, films and exports.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"

// The standard charts. A chart with nothing to show is left out.
bool rbl_charts_draw(const rbl_results *results, rbl_figures kinds, rbl_figure_format format,
                     rbl_figure_folder *output, GError **error);

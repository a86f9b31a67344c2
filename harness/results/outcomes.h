// Makes pictures, films and exported files from the stored snapshots.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"
#include "plots/scene.h"

// Draws the pictures of each case, or with RBL_GIF its film. Algorithms whose outcomes are the same
// share a panel.
bool rbl_outcomes_render(const rbl_results *results, rbl_figure_format format, rbl_view view,
                         rbl_figure_folder *output, GError **error);

// Exports each case as given, and each algorithm's outcome. If `format` is NULL, each family uses
// its default.
bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_figure_folder *output,
                         GError **error);

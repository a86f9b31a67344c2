// Pictures, films and exported files, from the stored snapshots.
#ifndef RBL_HARNESS_RESULTS_OUTCOMES_H
#define RBL_HARNESS_RESULTS_OUTCOMES_H

#include "harness/results/figures.h"
#include "harness/results/results.h"
#include "plots/scene.h"

// One picture for each case, or with RBL_GIF one film. Algorithms whose outcomes are the same
// share a panel.
bool rbl_outcomes_render(const rbl_results *results, rbl_format format, rbl_view view,
                         rbl_gallery *gallery, GError **error);

// Each case as given, and each algorithm's outcome. `format` is NULL for each family's usual one.
bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_gallery *gallery,
                         GError **error);

#endif

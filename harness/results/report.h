// Stored results as one HTML page.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/results.h"

// NULL after an error. Sound comes with the pictures.
GString *rbl_report_make(const rbl_results *results, rbl_figures kinds, GError **error);

// A suite's speed targets, set against the results. They are reported, and never fail a run.
#ifndef RBL_HARNESS_RESULTS_TARGETS_H
#define RBL_HARNESS_RESULTS_TARGETS_H

#include "harness/results/results.h"
#include "scenarios/settings.h"

#include <stdio.h>

// Writes nothing if the suite has no targets.
void rbl_targets_write(const rbl_settings *suite, const rbl_results *results, FILE *out);

#endif

// The options that say how results are judged, for the commands that share them.
#ifndef RBL_HARNESS_CLI_CRITERIA_FLAGS_H
#define RBL_HARNESS_CLI_CRITERIA_FLAGS_H

#include "harness/cli/command.h"
#include "harness/results/criteria.h"

// clang-format off
#define RBL_BUDGET_FLAG {"budget", 0, "MS", "the time that a step may take (default: 16.7)"}
#define RBL_MAX_ERROR_FLAG \
    {"max-error", 0, "METRIC=VALUE", "change a tolerance, or lift it with none; may be repeated"}
// clang-format on

// `budget` and `max_error` are the places of those flags in the command's table.
bool rbl_criteria_read(rbl_criteria *criteria, const rbl_arguments *arguments, size_t budget,
                       size_t max_error, GError **error);

#endif

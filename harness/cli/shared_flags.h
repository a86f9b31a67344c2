// The options that several commands share. A command lists a set in its table of flags, after its
// own, and calls the set's reader.
#pragma once

#include "harness/cli/command.h"
#include "harness/results/criteria.h"
#include "plots/layout.h"

// clang-format off
#define RBL_BUDGET_FLAG {"budget", 0, "MS", "the time that a step may take (default: 16.7)"}
#define RBL_MAX_ERROR_FLAG \
    {"max-error", 0, "METRIC=VALUE", "change a tolerance, or lift it with none; may be repeated"}

#define RBL_FILTER_FLAGS \
    {"scenario", 0, "GLOB", "only these, as in voxel, voxel/city or '*/tower'"}, \
    {"algorithms", 'a', "A,B", "only these algorithms"}, \
    {"threads", 't', "1,2", "only these thread counts"}, \
    {"where", 0, "KEY=VALUE", "only trials with such a key or column; may be repeated"}

#define RBL_LAYOUT_FLAGS \
    {"width", 0, "LENGTH", "of the figure, as in 85mm, 3.3in or 240pt"}, \
    {"height", 0, "LENGTH", "likewise (default: what suits the figure)"}, \
    {"font-size", 0, "POINTS", "of labels (default: 9, or 7.5 under 130mm wide)"}, \
    {"no-title", 0, NULL, "leave out the title and the footnote"}, \
    {"greyscale", 0, NULL, "use no colour"}
// clang-format on

// Reads --budget and --max-error.
bool rbl_criteria_read(rbl_criteria *criteria, const rbl_arguments *arguments, GError **error);

// Reads RBL_FILTER_FLAGS. Clear the filter, or the criteria that hold it, even if this fails.
bool rbl_filter_read(rbl_filter *filter, const rbl_arguments *arguments, GError **error);

// Reads a length such as 85mm into `*points`, if the flag of that name was given.
bool rbl_length_read(const rbl_arguments *arguments, const char *flag, double *points,
                     GError **error);

// Reads RBL_LAYOUT_FLAGS.
bool rbl_figure_layout_read(rbl_figure_layout *layout, const rbl_arguments *arguments,
                            GError **error);

// The trials of two sets of results, matched by their names.
#pragma once

#include "harness/results/tables/table.h"

// A side has NULL if it lacks the trial.
typedef struct {
    const rbl_group *groups[2];
    const rbl_row *rows[2];
    const rbl_record *runs[2]; // the provenance of each row
} rbl_pair;

// Of rbl_pair: the first's trials in order, then those that only the second has.
GArray *rbl_pairs_of(const rbl_results *first, const rbl_results *second);

// Keeps the pairs of which either side passes the filter. Only a word of it that matches nothing on
// both sides is an error. `pairs` must be those of the two results.
bool rbl_pairs_filter(GArray *pairs, const rbl_results *first, const rbl_results *second,
                      const rbl_filter *filter, GError **error);

typedef enum {
    RBL_OUTCOME_IDENTICAL,
    RBL_OUTCOME_DIFFERENT,
    RBL_OUTCOME_VARIES,  // different, in an algorithm that declares that it may be
    RBL_OUTCOME_LIBRARY, // different, through an outside library that is not the same on both sides
    RBL_OUTCOME_UNKNOWN, // a side has none
} rbl_outcome_match;

rbl_outcome_match rbl_pair_outcome(const rbl_pair *pair);
const char *rbl_outcome_match_name(rbl_outcome_match match);

// The columns and cells that say which trial a line is of.
void rbl_pair_add_columns(rbl_sheet *sheet);
void rbl_pair_add_cells(const rbl_dataset *dataset, const rbl_pair *pair);

// Writes a dataset that starts with those columns.
void rbl_pairs_write(rbl_dataset *dataset, const rbl_results *const sides[2],
                     rbl_table_format format, const rbl_latex_options *options, FILE *out);

void rbl_warn_of_differences(const rbl_results *first, const rbl_results *second);

// In libraries.c ----------------------------------------------------------------------------------
// The outside libraries that an outcome passes through. Rubble promises the same bits everywhere
// for its own code, but cannot for theirs.

// Whether the trial uses a library that was for another architecture, or of another version, in
// one run than in the other. What a run did not record is not taken to differ.
bool rbl_uses_changed_library(const rbl_group *group, const rbl_row *row, const rbl_record *run,
                              const rbl_record *other_run);

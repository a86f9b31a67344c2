// Tables of results. CSV and JSON hold every column at full precision, in one table. Text, Markdown
// and LaTeX are for reading: a short, ranked table for each case. LaTeX takes printed sheets, which
// have words and units in place of the names that users type.
#pragma once

#include "harness/results/tables/presentation.h"

#include <stdio.h>

typedef enum {
    RBL_TABLE_TEXT,
    RBL_TABLE_CSV,
    RBL_TABLE_JSON,
    RBL_TABLE_MARKDOWN,
    RBL_TABLE_LATEX,
} rbl_table_format;

// Their names, then NULL.
extern const char *const RBL_TABLE_FORMATS[];

static inline bool rbl_table_is_data(rbl_table_format format) {
    return format == RBL_TABLE_CSV || format == RBL_TABLE_JSON;
}

// Of text or Markdown.
rbl_markup rbl_markup_of(rbl_table_format format);

// In any format but LaTeX. In CSV and JSON its notes go to standard error.
void rbl_table_write_sheet(const rbl_sheet *sheet, rbl_table_format format, FILE *out);

// Some cases that lie side by side in their results.
typedef struct {
    const rbl_group *groups;
    guint count;
    bool in_rank_order;
    int32_t threads; // only the trials with this many; 0 for all
} rbl_trial_range;

static inline rbl_trial_range rbl_all_trials(const rbl_results *results) {
    return (rbl_trial_range){.groups = rbl_results_group(results, 0),
                             .count = results->groups->len};
}

// The full table: a row for each trial, with every column.
rbl_dataset *rbl_trials_dataset(rbl_trial_range range);

// In text or Markdown. It leaves out the cases that `pools` stand for. Those may be NULL.
void rbl_table_write_short(const rbl_results *results, rbl_table_format format,
                           const GPtrArray *pools, FILE *out);

// A rank as the number in a cell, which is empty for none.
static inline double rbl_rank_cell(uint32_t rank) { return rank > 0 ? (double)rank : NAN; }

// Such as "2.5 (2.1-3)".
char *rbl_estimate_show(rbl_estimate estimate);

// Such as "2.9 (2.7 to 3.0)".
char *rbl_estimate_in_words(rbl_estimate estimate);

// Such as "2.5x (2.1-3)", or "1.2x (0.9-1.4) tie".
char *rbl_ratio_show(rbl_estimate ratio);

// The parts of the short table: a sheet for each case, and the notes under them all.
rbl_sheet *rbl_group_sheet(const rbl_group *group);
GPtrArray *rbl_table_notes(const rbl_results *results);

// `threads` is as in rbl_trial_range.
rbl_sheet *rbl_group_printed_sheet(const rbl_group *group, int32_t threads);

// In table_latex.c --------------------------------------------------------------------------------

// Any member may be 0 or NULL, for the default.
typedef struct {
    const char *caption, *label;
    const char *name; // from which a label is made, in place of the sheet's own
    double width;     // of a column, in points
} rbl_latex_options;

// Writes printed sheets as floats, and warns of those that do not fit a column. `source` is a
// sentence for their captions.
void rbl_table_write_latex(const GPtrArray *sheets, const rbl_latex_options *options,
                           const char *source, FILE *out);

// Such a sentence, on the machine of one set of results, or of two. `second` may be NULL.
char *rbl_table_source(const rbl_results *first, const rbl_results *second);

// In table_tidy.c ---------------------------------------------------------------------------------
// The measurements themselves, one to a row.

typedef enum { RBL_EACH_REPEAT, RBL_EACH_STEP } rbl_tidy_grain;

// The names of its usual columns. Any other that the dataset of trials knows may be given too.
GPtrArray *rbl_tidy_columns(const rbl_dataset *trials, rbl_tidy_grain grain);

// In CSV or JSON. It holds one row in memory at a time.
void rbl_tidy_write(const rbl_dataset *trials, rbl_tidy_grain grain, const GPtrArray *names,
                    rbl_table_format format, FILE *out);

// In budget.c -------------------------------------------------------------------------------------
// Which algorithm fits a frame budget, and what does it get wrong?

// The most accurate acceptable trial whose worst step fits the case's budget, and of equals the
// fastest. NULL if there is none.
const rbl_row *rbl_group_best_within_budget(const rbl_group *group);

// Such as "16.7 ms frame".
char *rbl_budget_name(const rbl_group *group);

// Each of these has a row for each case.
rbl_dataset *rbl_budget_dataset(const rbl_results *results, double budget_ms);
rbl_sheet *rbl_budget_sheet(const rbl_results *results, double budget_ms);
rbl_sheet *rbl_budget_printed_sheet(const rbl_results *results, double budget_ms);

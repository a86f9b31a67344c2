// Tables of results. CSV and JSON hold every column at full precision, in one table. Text, Markdown
// and LaTeX are for reading: a short, ranked table for each case.
#ifndef RBL_HARNESS_RESULTS_TABLE_H
#define RBL_HARNESS_RESULTS_TABLE_H

#include "harness/results/results.h"

#include <stdio.h>

typedef enum {
    RBL_TABLE_TEXT,
    RBL_TABLE_CSV,
    RBL_TABLE_JSON,
    RBL_TABLE_MARKDOWN,
    RBL_TABLE_LATEX,
} rbl_table_format;

// `baseline` names the algorithm that speed-ups are taken against, or is NULL for the default.
void rbl_table_write_full(const rbl_results *results, rbl_table_format format, const char *baseline,
                          FILE *out);
void rbl_table_write_short(const rbl_results *results, rbl_table_format format,
                           const char *baseline, FILE *out);

#endif

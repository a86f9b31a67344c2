// The summary of each family, as tables.
#ifndef RBL_HARNESS_RESULTS_SUMMARY_TABLE_H
#define RBL_HARNESS_RESULTS_SUMMARY_TABLE_H

#include "harness/results/summary.h"
#include "harness/results/table.h"

rbl_sheet *rbl_summary_sheet(const rbl_summary *summary);

// How to read those sheets.
extern const char RBL_SUMMARY_NOTE[];

// CSV and JSON have one table of all families. The other formats have a sheet for each.
void rbl_summary_write(const rbl_results *results, rbl_table_format format, FILE *out);

#endif

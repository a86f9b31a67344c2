// The generated parts of the paper, which are written as LaTeX.
#pragma once

#include "harness/results/figures.h"
#include "harness/results/tables/table.h"

// Writes a family's section: the findings and a table for the last case of each scenario, and some
// of the folder's figures.
void rbl_paper_family(FILE *out, const rbl_results *results, const char *family,
                      const rbl_figure_folder *output);

// Writes the table of each parallel algorithm's speed-up and serial fraction.
void rbl_paper_scaling(FILE *out, const rbl_results *results);

// Writes escaped text between two pieces of LaTeX.
void rbl_paper_text(FILE *out, const char *before, const char *text, const char *after);

// Writes a printed sheet as a table that fits the paper's text, and stays where it is put.
void rbl_paper_table(FILE *out, const rbl_sheet *sheet, const char *label);

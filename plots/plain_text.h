// Sheets and paragraphs for a terminal, in lines of at most RBL_TERMINAL_WIDTH columns.
//
// A sheet that is too wide has its long text wrapped, if that is enough. If not, its columns are
// dealt into blocks, one below the other, each of which starts with the key columns.
#ifndef RBL_PLOTS_PLAIN_TEXT_H
#define RBL_PLOTS_PLAIN_TEXT_H

#include "plots/sheet.h"

enum { RBL_TERMINAL_WIDTH = 100 };

void rbl_plain_write_sheet(const rbl_sheet *sheet, FILE *out);

// Lines after the first are indented by two more.
void rbl_plain_write_paragraph(const char *text, int indent, FILE *out);

#endif

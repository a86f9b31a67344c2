// The parts of the LaTeX writer: how a sheet's cells are set, and how its columns are fitted to a
// width. Widths are in points, for text of RBL_LATEX_FONT_SIZE.
#pragma once

#include "plots/latex.h"

// Only a word that is wider than this may be broken.
enum { RBL_LATEX_WIDEST_WORD = 72 };

// In latex_column.c -------------------------------------------------------------------------------
// Rounds a column's numbers alike, and aligns them on their decimal points.

typedef struct {
    char *text;
    char *padding; // blank space as wide as this follows the text
    char *aside;   // a number's interval and remark, which have a column of their own; or ""
    bool spans;    // it is a word among numbers, and may take the room of the aside too
} rbl_latex_cell;

typedef struct {
    const char *heading;
    rbl_sheet_column style;
    guint row_count;
    rbl_latex_cell *cells;
    bool has_asides;
    double body_width;       // of the widest cell, on one line
    double least_body_width; // with text wrapped
    double stacked_width;    // with each aside under its number
} rbl_latex_column;

// It borrows the sheet.
rbl_latex_column rbl_latex_column_new(const rbl_sheet *sheet, guint index);
void rbl_latex_column_clear(rbl_latex_column *column);

// In latex_layout.c -------------------------------------------------------------------------------

typedef struct {
    const rbl_latex_column *column;
    double width; // its heading and its text are wrapped to this
} rbl_latex_place;

// The columns that one float shows.
typedef struct {
    GArray *places; // of rbl_latex_place
    int font_size;
    bool stacks_asides; // each stands under its number, and not beside it
    double gap;         // between columns, on the page
    double width;       // of them all, with the gaps
} rbl_latex_block;

typedef struct {
    GArray *blocks;  // of rbl_latex_block; several if the columns are split
    bool spans_page; // it needs both columns of the page
    bool fits;
    double room; // the width of a float, on the page
} rbl_latex_layout;

// `columns` is of rbl_latex_column, and is borrowed. Free the result's `blocks`.
rbl_latex_layout rbl_latex_lay_out(const GArray *columns, double column_width);

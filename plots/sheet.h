// A sheet is a small table of text, which can be written as plain text or Markdown, or by latex.h.
// Its cells are always escaped, so they are never read as markup.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { RBL_PLAIN, RBL_MARKDOWN } rbl_markup;

// The parts of a cell that holds a number, for a writer that rounds and aligns them by itself.
typedef struct {
    bool is_number;
    double number;
    bool has_interval;
    double low, high;
    char remark[24];  // follows the number and its interval, as "tie" does
    const char *mark; // a static sign that refers to a note, such as "†"; or NULL
} rbl_cell_value;

// All members but `flush_left` say how the column is fitted to a terminal or a page.
typedef struct {
    bool flush_left;
    bool key;      // it identifies the row, and is repeated if the table is split
    bool optional; // it is left out if there is no room
    bool folds;    // if all its cells are the same, a terminal shows it in the caption

    // In LaTeX, a run of rows with the same cell in such a column shows it only once. With
    // `subheading`, which only the first column may have, it gets a row of its own above them.
    bool groups, subheading;
} rbl_sheet_column;

typedef struct {
    char *title, *caption;
    char *method;     // sentences on how its numbers were found; or NULL
    char *name;       // from which a label for it is made; or NULL
    GArray *columns;  // of rbl_sheet_column
    GPtrArray *cells; // row by row, the headings first
    GPtrArray *notes; // paragraphs below the table
    GArray *values;   // of rbl_cell_value, one for each cell
} rbl_sheet;

rbl_sheet *rbl_sheet_new(const char *title, const char *caption);
void rbl_sheet_free(rbl_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_sheet, rbl_sheet_free)

// Add all the columns first. In plain text, headings that are all empty are left out.
void rbl_sheet_add_column(rbl_sheet *sheet, const char *heading, rbl_sheet_column column);

// Adds several columns of one style. `headings` are separated by commas.
void rbl_sheet_add_columns(rbl_sheet *sheet, const char *headings, rbl_sheet_column column);

#define RBL_TEXT_COLUMN ((rbl_sheet_column){.flush_left = true})
#define RBL_NUMBER_COLUMN ((rbl_sheet_column){.flush_left = false})
#define RBL_NAME_COLUMN ((rbl_sheet_column){.flush_left = true, .key = true})
#define RBL_THREADS_COLUMN ((rbl_sheet_column){.key = true, .folds = true})

static inline rbl_sheet_column rbl_sheet_column_at(const rbl_sheet *sheet, guint index) {
    return g_array_index(sheet->columns, rbl_sheet_column, index);
}

// The rows below the headings.
static inline guint rbl_sheet_row_count(const rbl_sheet *sheet) {
    return sheet->columns->len > 0 ? sheet->cells->len / sheet->columns->len - 1 : 0;
}

static inline const char *rbl_sheet_heading(const rbl_sheet *sheet, guint column) {
    return sheet->cells->pdata[column];
}

// Row 0 is the first below the headings.
static inline const char *rbl_sheet_text(const rbl_sheet *sheet, guint row, guint column) {
    return sheet->cells->pdata[(row + 1) * sheet->columns->len + column];
}

static inline const rbl_cell_value *rbl_sheet_value(const rbl_sheet *sheet, guint row,
                                                    guint column) {
    return &g_array_index(sheet->values, rbl_cell_value, (row + 1) * sheet->columns->len + column);
}

// These append the next cell, and take ownership of its text.
void rbl_sheet_take(rbl_sheet *sheet, char *cell);
void rbl_sheet_take_value(rbl_sheet *sheet, char *cell, rbl_cell_value value);

// These append a cell that shows a number as rbl_round_off or rbl_round_count does, and keep the
// exact value beside it. NaN gives an empty cell.
void rbl_sheet_add_text(rbl_sheet *sheet, const char *text);
void rbl_sheet_add_number(rbl_sheet *sheet, double number);
void rbl_sheet_add_count(rbl_sheet *sheet, double count);

void rbl_sheet_write(const rbl_sheet *sheet, rbl_markup markup, FILE *out);

// Writes text with whatever is special in that markup escaped.
void rbl_markup_write_text(const char *text, rbl_markup markup, FILE *out);

// Writes text as a paragraph of its own.
void rbl_markup_write_note(const char *text, rbl_markup markup, FILE *out);

// The writers for RBL_PLAIN. A paragraph's lines after the first are indented by two more spaces.
enum { RBL_TERMINAL_WIDTH = 100 };
void rbl_plain_write_sheet(const rbl_sheet *sheet, FILE *out);
void rbl_plain_write_paragraph(const char *text, int indent, FILE *out);

typedef struct {
    char text[32];
} rbl_rounded;

// Formats a number with three significant digits, or with all those before the point. NaN gives "".
rbl_rounded rbl_round_off(double value);

// The same, but a whole number has no point.
rbl_rounded rbl_round_count(double value);

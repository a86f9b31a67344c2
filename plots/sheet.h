// A small table of text, set as plain text, Markdown or LaTeX. Cells are never read as markup.
#ifndef RBL_PLOTS_SHEET_H
#define RBL_PLOTS_SHEET_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { RBL_PLAIN, RBL_MARKDOWN, RBL_LATEX } rbl_markup;

typedef struct {
    bool is_number;
    double number;
} rbl_cell_value;

// All but `flush_left` say how plain text is fitted to a terminal: see plain_text.h.
typedef struct {
    bool flush_left;
    bool key;      // it tells the rows apart
    bool optional; // it is left out if there is no room
    bool folds;    // if all its cells are the same, it moves into the caption
} rbl_column;

typedef struct {
    char *title, *caption;
    GArray *columns;  // of rbl_column
    GPtrArray *cells; // row by row, the headings first
    GPtrArray *notes; // set below the table
    GArray *values;   // of rbl_cell_value, beside the cells
} rbl_sheet;

rbl_sheet *rbl_sheet_new(const char *title, const char *caption);
void rbl_sheet_free(rbl_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_sheet, rbl_sheet_free)

// Add all the columns first. In plain text, headings that are all empty are left out.
void rbl_sheet_add_column(rbl_sheet *sheet, const char *heading, rbl_column column);

#define RBL_TEXT_COLUMN ((rbl_column){.flush_left = true})
#define RBL_NUMBER_COLUMN ((rbl_column){.flush_left = false})
#define RBL_NAME_COLUMN ((rbl_column){.flush_left = true, .key = true})
#define RBL_THREADS_COLUMN ((rbl_column){.key = true, .folds = true})

static inline rbl_column rbl_sheet_column(const rbl_sheet *sheet, guint index) {
    return g_array_index(sheet->columns, rbl_column, index);
}

// Takes over the next cell.
void rbl_sheet_take(rbl_sheet *sheet, char *cell);

// These show a number rounded or whole, and keep it in full. NaN is an empty cell.
void rbl_sheet_add_number(rbl_sheet *sheet, double number);
void rbl_sheet_add_count(rbl_sheet *sheet, double count);

void rbl_sheet_write(const rbl_sheet *sheet, rbl_markup markup, FILE *out);

void rbl_markup_write_text(const char *text, rbl_markup markup, FILE *out);

// A paragraph by itself.
void rbl_markup_write_note(const char *text, rbl_markup markup, FILE *out);

typedef struct {
    char text[32];
} rbl_rounded;

// Three significant digits, or all those before the point. NaN gives no text.
rbl_rounded rbl_round_off(double value);

// The same, but a whole number has no point.
rbl_rounded rbl_round_count(double value);

#endif

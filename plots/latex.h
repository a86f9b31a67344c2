// Writes sheets as LaTeX floats that need no package, and that fit a column of a given width.
// Lengths are in points.
#pragma once

#include "plots/sheet.h"

// A column of the standard article class, with the twocolumn option.
#define RBL_LATEX_COLUMN_WIDTH 229.5

// The tables that go into one document. Set the first four members, and leave the rest zero.
typedef struct {
    FILE *out;
    double width;          // of a column
    const char *placement; // such as "H", of floats that never wait for room; NULL to let them
    const char *source;    // a sentence that ends each caption, unless that is given; or NULL

    guint floats;           // written so far
    guint spanning;         // sheets that are too wide for a column, and so are set as table*
    guint split, too_wide;  // those that are in several floats; and that do not fit even so
    gunichar missing_glyph; // the first character that pdfLaTeX prints as its code; or 0
} rbl_latex_document;

// `caption` may be NULL, for one made from the sheet. `label` must be safe in LaTeX as it stands.
// If the sheet needs further floats, their labels end in ":2", ":3" and so on.
void rbl_latex_write_sheet(rbl_latex_document *document, const rbl_sheet *sheet,
                           const char *caption, const char *label);

// Call it after the last sheet.
void rbl_latex_finish(const rbl_latex_document *document);

// In latex_text.c ---------------------------------------------------------------------------------

// Writes any text so that plain pdfLaTeX prints it, and reads none of it as markup.
void rbl_latex_write_text(const char *text, FILE *out);

// The first character that pdfLaTeX prints as its code, or 0. `text` may be NULL.
gunichar rbl_latex_missing_glyph(const char *text);

// The size of a table's text.
enum { RBL_LATEX_FONT_SIZE = 8 };

// The text's width in Computer Modern of that size. Times, and most other fonts, are narrower.
double rbl_latex_text_width(const char *text);

// Breaks text into lines of at most that width: after spaces and slashes, and inside a word only if
// the word is wider. There is at least one line. The caller frees the result with g_strfreev.
GStrv rbl_latex_wrap(const char *text, double width);
guint rbl_latex_line_count(const char *text, double width);

// The least width at which that breaks no word.
double rbl_latex_widest_word(const char *text);

#include "paper/paper.h"

#include "plots/latex.h"

// The text of rubble.tex is 160 mm wide.
enum { TEXT_WIDTH = 455 };

void rbl_paper_text(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    rbl_latex_write_text(text, out);
    fputs(after, out);
}

void rbl_paper_table(FILE *out, const rbl_sheet *sheet, const char *label) {
    rbl_latex_document document = {.out = out, .width = TEXT_WIDTH, .placement = "H"};
    rbl_latex_write_sheet(&document, sheet, NULL, label);
}

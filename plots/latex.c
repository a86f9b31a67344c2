// Writes a sheet's floats: one for each block of its columns and each page of its rows.
#include "plots/latex_layout.h"

#include <math.h>
#include <string.h>

enum {
    TALLEST_FLOAT = 510, // the text of a standard article is 550 points tall
    TALLEST_NOTES = 170, // any that are taller follow the float as paragraphs
    FEWEST_ROWS = 3,     // that are left for a further float
    LINE_HEIGHT = 10,
    CAPTION_LINE_HEIGHT = 14,
    FRAME_HEIGHT = 36,        // of the rules, and the space round the caption
    GROUP_SPACE = 3,          // above each group of rows
    NARROWEST_TEXT = 160,     // notes and subheadings get this width even if the table is narrower
    MOST_WAITING_FLOATS = 16, // older versions of LaTeX stop at 18
};

// Of a caption's text over the table's, and of italics over upright text.
static const double CAPTION_SCALE = 1.4;
static const double ITALIC_SCALE = 1.1;

typedef struct {
    rbl_latex_document *document;
    FILE *out;
    const rbl_sheet *sheet;
    rbl_latex_layout layout;
    bool has_subheadings; // from the sheet's first column
    const char *caption;
    const char *label;
    GPtrArray *notes;
    guint floats; // written so far
} table;

static const rbl_latex_place *place_at(const rbl_latex_block *block, guint index) {
    return &g_array_index(block->places, rbl_latex_place, index);
}

// Whether the column takes two of the tabular's: one for its numbers, and one for their asides.
static bool is_double(const rbl_latex_block *block, guint index) {
    return place_at(block, index)->column->has_asides && !block->stacks_asides;
}

// The width of the text that goes with a block.
static double text_width(const table *self, const rbl_latex_block *block) {
    return fmin(fmax(block->width, NARROWEST_TEXT), self->layout.room);
}

// Rows -------------------------------------------------------------------------------------------

static bool starts_subheading(const table *self, guint row, guint first_row) {
    return self->has_subheadings &&
           (row == first_row || strcmp(rbl_sheet_text(self->sheet, row, 0),
                                       rbl_sheet_text(self->sheet, row - 1, 0)) != 0);
}

// Returns how many of the leading columns only repeat the row above, and so are left blank.
static guint repeated_columns(const table *self, const rbl_latex_block *block, guint row,
                              guint first_row) {
    guint count = 0;
    if (row == first_row || starts_subheading(self, row, first_row)) {
        return count;
    }
    for (; count < block->places->len; count++) {
        const rbl_latex_column *column = place_at(block, count)->column;
        if (!column->style.groups ||
            strcmp(column->cells[row].text, column->cells[row - 1].text) != 0) {
            break;
        }
    }
    return count;
}

static bool starts_group(const table *self, const rbl_latex_block *block, guint row,
                         guint first_row) {
    return starts_subheading(self, row, first_row) ||
           (place_at(block, 0)->column->style.groups &&
            repeated_columns(self, block, row, first_row) == 0);
}

// Writes text on as many lines as its width needs. `baseline` is 't' or 'b', for the first or last.
static void write_lines(const char *text, double width, char align, char baseline, FILE *out) {
    g_auto(GStrv) lines = rbl_latex_wrap(text, width);
    if (lines[1]) {
        fprintf(out, "\\begin{tabular}[%c]{@{}%c@{}}", baseline, align);
    }
    for (char **line = lines; *line; line++) {
        fputs(line == lines ? "" : "\\\\", out);
        rbl_latex_write_text(*line, out);
    }
    fputs(lines[1] ? "\\end{tabular}" : "", out);
}

// Starts a cell that takes the room of a number and of its aside.
static void begin_span(const rbl_latex_block *block, guint index, FILE *out) {
    fprintf(out, "\\multicolumn{2}{%sc%s}{", index == 0 ? "@{}" : "",
            index + 1 == block->places->len ? "@{}" : "");
}

static void write_headings(const rbl_latex_block *block, FILE *out) {
    for (guint i = 0; i < block->places->len; i++) {
        const rbl_latex_place *place = place_at(block, i);
        fputs(i > 0 ? " &\n" : "", out);
        if (is_double(block, i)) {
            begin_span(block, i, out);
            write_lines(place->column->heading, place->width, 'c', 'b', out);
            fputc('}', out);
        } else {
            write_lines(place->column->heading, place->width,
                        place->column->style.flush_left ? 'l' : 'r', 'b', out);
        }
    }
    fputs(" \\\\\n", out);
}

static void write_cell(const rbl_latex_block *block, guint index, guint row, FILE *out) {
    const rbl_latex_place *place = place_at(block, index);
    const rbl_latex_cell *cell = &place->column->cells[row];
    if (cell->spans && is_double(block, index)) {
        begin_span(block, index, out);
        rbl_latex_write_text(cell->text, out);
        fputc('}', out);
        return;
    }
    const bool is_stacked = block->stacks_asides && *cell->aside;
    fputs(is_stacked ? "\\begin{tabular}[t]{@{}r@{}}" : "", out);
    write_lines(cell->text, place->width, 'l', 't', out);
    if (*cell->padding) {
        fputs("\\phantom{", out);
        rbl_latex_write_text(cell->padding, out);
        fputc('}', out);
    }
    if (is_stacked || is_double(block, index)) {
        fputs(is_stacked ? "\\\\" : " & ", out);
        rbl_latex_write_text(cell->aside, out);
    }
    fputs(is_stacked ? "\\end{tabular}" : "", out);
}

static void write_subheading(const table *self, const rbl_latex_block *block, guint row) {
    guint count = 0;
    for (guint i = 0; i < block->places->len; i++) {
        count += is_double(block, i) ? 2 : 1;
    }
    fprintf(self->out, "\\multicolumn{%u}{@{}l@{}}{\\itshape ", count);
    write_lines(rbl_sheet_text(self->sheet, row, 0), text_width(self, block) / ITALIC_SCALE, 'l',
                't', self->out);
    fputs("} \\\\\n", self->out);
}

// Groups of single rows need no space between them.
static bool has_groups(const table *self, const rbl_latex_block *block, guint begin, guint end) {
    for (guint row = begin; row < end; row++) {
        if (self->has_subheadings || repeated_columns(self, block, row, begin) > 0) {
            return true;
        }
    }
    return false;
}

static void write_rows(const table *self, const rbl_latex_block *block, guint begin, guint end) {
    const bool spaced = has_groups(self, block, begin, end);
    for (guint row = begin; row < end; row++) {
        if (spaced && row > begin && starts_group(self, block, row, begin)) {
            fputs("\\noalign{\\smallskip}\n", self->out);
        }
        if (starts_subheading(self, row, begin)) {
            write_subheading(self, block, row);
        }
        const guint repeated = repeated_columns(self, block, row, begin);
        for (guint i = 0; i < block->places->len; i++) {
            fputs(i > 0 ? " & " : "", self->out);
            if (i >= repeated) {
                write_cell(block, i, row, self->out);
            }
        }
        fputs(" \\\\\n", self->out);
    }
}

// Heights ----------------------------------------------------------------------------------------

static double notes_height(const table *self, const rbl_latex_block *block) {
    guint lines = 0;
    for (guint i = 0; i < self->notes->len; i++) {
        lines += rbl_latex_line_count(self->notes->pdata[i], text_width(self, block));
    }
    return lines * LINE_HEIGHT;
}

static double row_height(const table *self, const rbl_latex_block *block, guint row, guint begin) {
    guint lines = 1;
    for (guint i = repeated_columns(self, block, row, begin); i < block->places->len; i++) {
        const rbl_latex_place *place = place_at(block, i);
        const rbl_latex_cell *cell = &place->column->cells[row];
        const guint aside_lines = block->stacks_asides && *cell->aside ? 1 : 0;
        lines = MAX(lines, rbl_latex_line_count(cell->text, place->width) + aside_lines);
    }
    if (starts_subheading(self, row, begin)) {
        lines += rbl_latex_line_count(rbl_sheet_text(self->sheet, row, 0),
                                      text_width(self, block) / ITALIC_SCALE);
    }
    return lines * LINE_HEIGHT + (starts_group(self, block, row, begin) ? GROUP_SPACE : 0);
}

// Returns the row after the last that fits a float with `begin` first. A group of rows is kept
// whole, unless it would take most of the float with it.
static guint end_of_page(const table *self, const rbl_latex_block *block, guint begin) {
    guint heading_lines = 1;
    for (guint i = 0; i < block->places->len; i++) {
        const rbl_latex_place *place = place_at(block, i);
        heading_lines =
            MAX(heading_lines, rbl_latex_line_count(place->column->heading, place->width));
    }
    const guint caption_lines =
        self->floats > 0
            ? 1
            : rbl_latex_line_count(self->caption, self->layout.room / CAPTION_SCALE) + 1;
    const double notes = notes_height(self, block);
    double height = FRAME_HEIGHT + heading_lines * LINE_HEIGHT +
                    caption_lines * CAPTION_LINE_HEIGHT + (notes <= TALLEST_NOTES ? notes : 0);
    guint group = begin;
    for (guint row = begin; row < rbl_sheet_row_count(self->sheet); row++) {
        if (starts_group(self, block, row, begin)) {
            group = row;
        }
        height += row_height(self, block, row, begin);
        if (height > TALLEST_FLOAT && row > begin) {
            const guint end = 2 * (group - begin) > row - begin ? group : row;
            const guint count = rbl_sheet_row_count(self->sheet);
            return end > begin + 2 * FEWEST_ROWS ? MIN(end, count - FEWEST_ROWS) : end;
        }
    }
    return rbl_sheet_row_count(self->sheet);
}

// Floats -----------------------------------------------------------------------------------------

static void write_caption(const table *self) {
    fputs("\\caption{", self->out);
    if (self->floats == 0) {
        rbl_latex_write_text(self->caption, self->out);
        fprintf(self->out, "}\n\\label{%s}\n", self->label);
    } else {
        fprintf(self->out, "Continuation of Table~\\ref{%s}.}\n\\label{%s:%u}\n", self->label,
                self->label, self->floats + 1);
    }
}

static void write_tabular(const table *self, const rbl_latex_block *block, guint begin, guint end) {
    char gap[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(gap, sizeof gap, "%.1f", floor(block->gap * 5) / 10);
    fprintf(self->out,
            "\\smallskip\\centering\\fontsize{%d}{9.5}\\selectfont\\setlength{\\tabcolsep}{%spt}\n"
            "\\begin{tabular}{@{}",
            block->font_size, gap);
    for (guint i = 0; i < block->places->len; i++) {
        const rbl_latex_column *column = place_at(block, i)->column;
        fputs(column->style.flush_left ? "l" : "r", self->out);
        fputs(is_double(block, i) ? "@{\\ }l" : "", self->out);
    }
    fputs("@{}}\n\\hline\\noalign{\\smallskip}\n", self->out);
    write_headings(block, self->out);
    fputs("\\noalign{\\smallskip}\\hline\\noalign{\\smallskip}\n", self->out);
    write_rows(self, block, begin, end);
    fputs("\\noalign{\\smallskip}\\hline\n\\end{tabular}\n", self->out);
}

static void write_notes(const table *self) {
    for (guint i = 0; i < self->notes->len; i++) {
        rbl_latex_write_text(self->notes->pdata[i], self->out);
        fputs("\\par\n", self->out);
    }
}

// Every float has the notes, since any may hold a mark that they explain.
static void write_float(table *self, const rbl_latex_block *block, guint begin, guint end) {
    rbl_latex_document *document = self->document;
    const char *environment = self->layout.spans_page ? "table*" : "table";
    const char *usual_placement = self->layout.spans_page ? "tp" : "htbp";
    if (!document->placement && document->floats > 0 &&
        document->floats % MOST_WAITING_FLOATS == 0) {
        fputs("\\clearpage % LaTeX can keep only so many floats waiting\n\n", self->out);
    }
    fprintf(self->out, "\\begin{%s}[%s]\n", environment,
            document->placement ? document->placement : usual_placement);
    write_caption(self);
    write_tabular(self, block, begin, end);
    if (self->notes->len > 0 && notes_height(self, block) <= TALLEST_NOTES) {
        fprintf(self->out, "\\par\\smallskip\\begin{minipage}{%.0fpt}\\raggedright\n",
                floor(text_width(self, block)));
        write_notes(self);
        fputs("\\end{minipage}\n", self->out);
    }
    fprintf(self->out, "\\end{%s}\n\n", environment);
    self->floats++;
    document->floats++;
}

static void write_floats(table *self) {
    bool notes_are_missing = false;
    for (guint i = 0; i < self->layout.blocks->len; i++) {
        const rbl_latex_block *block = &g_array_index(self->layout.blocks, rbl_latex_block, i);
        guint begin = 0;
        do {
            const guint end = end_of_page(self, block, begin);
            write_float(self, block, begin, end);
            begin = end;
        } while (begin < rbl_sheet_row_count(self->sheet));
        notes_are_missing = notes_are_missing || notes_height(self, block) > TALLEST_NOTES;
    }
    if (notes_are_missing) {
        fprintf(self->out,
                "{\\fontsize{%d}{9.5}\\selectfont\\raggedright Notes to Table~\\ref{%s}:\\par\n",
                RBL_LATEX_FONT_SIZE, self->label);
        write_notes(self);
        fputs("}\n\n", self->out);
    }
}

static void clear_column(gpointer column) { rbl_latex_column_clear(column); }

static void note_missing_glyph(gpointer text, gpointer data) {
    rbl_latex_document *document = data;
    if (document->missing_glyph == 0) {
        document->missing_glyph = rbl_latex_missing_glyph(text);
    }
}

void rbl_latex_write_sheet(rbl_latex_document *document, const rbl_sheet *sheet,
                           const char *caption, const char *label) {
    table self = {.document = document,
                  .out = document->out,
                  .sheet = sheet,
                  .has_subheadings = rbl_sheet_column_at(sheet, 0).subheading,
                  .label = label};
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(rbl_latex_column));
    g_array_set_clear_func(columns, clear_column);
    for (guint i = self.has_subheadings ? 1 : 0; i < sheet->columns->len; i++) {
        const rbl_latex_column column = rbl_latex_column_new(sheet, i);
        g_array_append_val(columns, column);
    }

    // What the usual caption says is needed to read the table, so it makes way only to a note.
    g_autofree char *description =
        g_strconcat(sheet->title, *sheet->caption ? ": " : "", sheet->caption, ".",
                    sheet->method ? " " : NULL, sheet->method, NULL);
    g_autofree char *usual_caption = g_strjoin(" ", description, document->source, NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    if (caption) {
        g_ptr_array_add(notes, description);
    }
    g_ptr_array_extend(notes, sheet->notes, NULL, NULL);
    self.caption = caption ? caption : usual_caption;
    self.notes = notes;
    self.layout = rbl_latex_lay_out(columns, document->width);
    write_floats(&self);
    if (document->missing_glyph == 0) {
        document->missing_glyph = rbl_latex_missing_glyph(self.caption);
    }
    g_ptr_array_foreach(sheet->cells, note_missing_glyph, document);
    g_ptr_array_foreach(notes, note_missing_glyph, document);
    document->spanning += self.layout.spans_page ? 1 : 0;
    document->split += self.floats > 1 ? 1 : 0;
    document->too_wide += self.layout.fits ? 0 : 1;
    g_array_unref(self.layout.blocks);
}

void rbl_latex_finish(const rbl_latex_document *document) {
    if (!document->placement && document->floats > MOST_WAITING_FLOATS) {
        fputs("\\clearpage\n", document->out);
    }
}

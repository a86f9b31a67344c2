// Lays out sheets and paragraphs for a terminal, in lines of at most RBL_TERMINAL_WIDTH columns.
//
// A sheet that is too wide has its long text wrapped, if that is enough. If not, its columns are
// split into blocks, one below the other, each of which repeats the key columns.
#include "plots/sheet.h"

#include <string.h>

enum {
    GAP = 2,             // before each column
    MIN_WRAP_WIDTH = 26, // no column is wrapped to less than this
    LEFT_OUT = -1,       // the block of a column that is not shown
};

static int width_of_letter(const char *at) {
    const gunichar letter = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(letter)) {
        return 0;
    }
    return g_unichar_iswide(letter) ? 2 : 1;
}

static int width_of(const char *text) {
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_find_next_char(at, NULL)) {
        width += width_of_letter(at);
    }
    return width;
}

// Returns as much of `*text` as fits the width, and advances `*text` past it. The line breaks at a
// space if it can, and otherwise between any two letters.
static char *take_line(const char **text, int width) {
    const char *start = *text;
    const char *end = start;
    const char *space = NULL;
    for (int used = 0; *end; end = g_utf8_find_next_char(end, NULL)) {
        if (*end == ' ' && end > start) {
            space = end;
        }
        used += width_of_letter(end);
        if (used > width) {
            break;
        }
    }
    if (*end && space) {
        end = space;
    }
    *text = end + strspn(end, " ");
    return g_strndup(start, (size_t)(end - start));
}

void rbl_plain_write_paragraph(const char *text, int indent, FILE *out) {
    int margin = indent;
    do {
        g_autofree char *line = take_line(&text, RBL_TERMINAL_WIDTH - margin);
        fprintf(out, "%*s", margin, "");
        rbl_markup_write_text(line, RBL_PLAIN, out);
        fputc('\n', out);
        margin = indent + GAP;
    } while (*text);
}

typedef struct {
    rbl_sheet_column style;
    int width;
    int block; // the block that shows it; a key column has 0, and is shown in every block
} placed_column;

typedef struct {
    const rbl_sheet *sheet;
    placed_column *columns;
    guint count;
} layout;

static bool is_shown(const placed_column *column) { return column->block != LEFT_OUT; }

static int width_of_shown(const layout *self, bool keys_only) {
    int width = 0;
    for (guint i = 0; i < self->count; i++) {
        const placed_column *column = &self->columns[i];
        if (is_shown(column) && (column->style.key || !keys_only)) {
            width += GAP + column->width;
        }
    }
    return width;
}

// Narrows the widest text columns until the shown columns fit in `room`. Returns false if they
// cannot.
static bool wrap_to(const layout *self, bool keys_only, int room) {
    for (int excess = width_of_shown(self, keys_only) - room; excess > 0; excess--) {
        placed_column *widest = NULL;
        for (guint i = 0; i < self->count; i++) {
            placed_column *column = &self->columns[i];
            if (is_shown(column) && column->style.flush_left && (column->style.key || !keys_only) &&
                column->width > (widest ? widest->width : MIN_WRAP_WIDTH)) {
                widest = column;
            }
        }
        if (!widest) {
            return false;
        }
        widest->width--;
    }
    return true;
}

// Assigns the columns to blocks, from left to right, and returns the number of blocks.
static int split_into_blocks(const layout *self) {
    const int room = MAX(RBL_TERMINAL_WIDTH - width_of_shown(self, true), 2 * GAP);
    int block = 0;
    int used = 0;
    for (guint i = 0; i < self->count; i++) {
        placed_column *column = &self->columns[i];
        if (!is_shown(column) || column->style.key) {
            continue;
        }
        column->width = MIN(column->width, room - GAP);
        if (used + GAP + column->width > room) {
            block++;
            used = 0;
        }
        column->block = block;
        used += GAP + column->width;
    }
    return block + 1;
}

// If the column may fold and all of its cells are the same, appends its value to the caption,
// unless that value is empty, and returns true.
static bool fold(const rbl_sheet *sheet, guint column, GString *caption) {
    const guint count = sheet->columns->len;
    if (!rbl_sheet_column_at(sheet, column).folds || sheet->cells->len <= count) {
        return false;
    }
    const char *first = sheet->cells->pdata[count + column];
    for (guint i = count + column; i < sheet->cells->len; i += count) {
        if (strcmp(sheet->cells->pdata[i], first) != 0) {
            return false;
        }
    }
    if (*first) {
        g_string_append_printf(caption, "%s%s %s", caption->len > 0 ? ", " : "",
                               (const char *)sheet->cells->pdata[column], first);
    }
    return true;
}

// Chooses each column's width and block, and returns the number of blocks.
static int arrange(const layout *self, GString *caption) {
    const rbl_sheet *sheet = self->sheet;
    g_autofree bool *optional = g_new0(bool, self->count);
    for (guint i = 0; i < self->count; i++) {
        placed_column *column = &self->columns[i];
        const bool folded = fold(sheet, i, caption);
        column->style = rbl_sheet_column_at(sheet, i);
        column->block = folded || column->style.optional ? LEFT_OUT : 0;
        optional[i] = !folded && column->style.optional;
        for (guint cell = i; cell < sheet->cells->len; cell += self->count) {
            column->width = MAX(column->width, width_of(sheet->cells->pdata[cell]));
        }
    }

    // Try to fit everything in one block by wrapping. If that fails, wrap only the key columns.
    g_autofree placed_column *unwrapped = g_memdup2(self->columns, self->count * sizeof *unwrapped);
    if (!wrap_to(self, false, RBL_TERMINAL_WIDTH)) {
        memcpy(self->columns, unwrapped, self->count * sizeof *unwrapped);
        wrap_to(self, true, RBL_TERMINAL_WIDTH * 2 / 3);
    }

    // Add each optional column that does not need another block.
    const int blocks = split_into_blocks(self);
    for (guint i = 0; i < self->count; i++) {
        if (optional[i]) {
            self->columns[i].block = 0;
            if (split_into_blocks(self) > blocks) {
                self->columns[i].block = LEFT_OUT;
            }
        }
    }
    return split_into_blocks(self);
}

// A row takes as many lines as its longest cell.
static void write_row(const layout *self, guint first_cell, int block, FILE *out) {
    g_autofree const char **rests =
        g_memdup2(self->sheet->cells->pdata + first_cell, self->count * sizeof *rests);
    for (bool more = true; more;) {
        g_autoptr(GString) line = g_string_new(NULL);
        more = false;
        for (guint i = 0; i < self->count; i++) {
            const placed_column *column = &self->columns[i];
            if (!is_shown(column) || (!column->style.key && column->block != block)) {
                continue;
            }
            g_autofree char *part = take_line(&rests[i], column->width);
            const int slack = column->width - width_of(part);
            const int before = column->style.flush_left ? 0 : slack;
            g_string_append_printf(line, "%*s%s%*s", GAP + before, "", part, slack - before, "");
            more = more || *rests[i];
        }
        if (*g_strchomp(line->str)) {
            rbl_markup_write_text(line->str, RBL_PLAIN, out);
            fputc('\n', out);
        }
    }
}

void rbl_plain_write_sheet(const rbl_sheet *sheet, FILE *out) {
    g_autofree placed_column *columns = g_new0(placed_column, sheet->columns->len);
    const layout self = {.sheet = sheet, .columns = columns, .count = sheet->columns->len};
    g_autoptr(GString) caption = g_string_new(sheet->caption);
    const int blocks = arrange(&self, caption);
    g_autofree char *heading =
        g_strconcat(sheet->title, caption->len > 0 ? ": " : "", caption->str, NULL);
    rbl_plain_write_paragraph(heading, 0, out);
    for (int block = 0; block < blocks; block++) {
        fputs(block > 0 ? "\n" : "", out);
        for (guint cell = 0; cell < sheet->cells->len; cell += self.count) {
            write_row(&self, cell, block, out);
        }
    }
    for (guint i = 0; i < sheet->notes->len; i++) {
        rbl_plain_write_paragraph(sheet->notes->pdata[i], GAP, out);
    }
    if (sheet->method) {
        rbl_plain_write_paragraph(sheet->method, GAP, out);
    }
    fputc('\n', out);
}

#include "plots/sheet.h"

#include <math.h>
#include <string.h>

rbl_rounded rbl_round_off(double value) {
    rbl_rounded out = {0};
    const double size = fabs(value);
    if (size == 0 || size < 1e-5 || size >= 1e12) {
        g_ascii_formatd(out.text, sizeof out.text, "%.3g", value);
    } else if (!isnan(value)) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%df", MAX(0, 2 - (int)floor(log10(size * 1.0005))));
        g_ascii_formatd(out.text, sizeof out.text, format, value);
    }
    return out;
}

rbl_rounded rbl_round_count(double value) {
    if (value != floor(value) || fabs(value) >= 1e15) {
        return rbl_round_off(value);
    }
    rbl_rounded out = {0};
    g_ascii_formatd(out.text, sizeof out.text, "%.0f", value);
    return out;
}

rbl_sheet *rbl_sheet_new(const char *title, const char *caption) {
    rbl_sheet *sheet = g_new0(rbl_sheet, 1);
    sheet->title = g_strdup(title);
    sheet->caption = g_strdup(caption);
    sheet->columns = g_array_new(FALSE, FALSE, sizeof(rbl_sheet_column));
    sheet->cells = g_ptr_array_new_with_free_func(g_free);
    sheet->notes = g_ptr_array_new_with_free_func(g_free);
    sheet->values = g_array_new(FALSE, TRUE, sizeof(rbl_cell_value));
    return sheet;
}

void rbl_sheet_free(rbl_sheet *sheet) {
    g_free(sheet->title);
    g_free(sheet->caption);
    g_free(sheet->method);
    g_free(sheet->name);
    g_array_unref(sheet->columns);
    g_ptr_array_unref(sheet->cells);
    g_ptr_array_unref(sheet->notes);
    g_array_unref(sheet->values);
    g_free(sheet);
}

void rbl_sheet_add_column(rbl_sheet *sheet, const char *heading, rbl_sheet_column column) {
    g_assert(sheet->cells->len == sheet->columns->len);
    g_array_append_val(sheet->columns, column);
    rbl_sheet_add_text(sheet, heading);
}

void rbl_sheet_add_columns(rbl_sheet *sheet, const char *headings, rbl_sheet_column column) {
    g_auto(GStrv) each = g_strsplit(headings, ",", -1);
    for (char **heading = each; *heading; heading++) {
        rbl_sheet_add_column(sheet, *heading, column);
    }
}

void rbl_sheet_add_text(rbl_sheet *sheet, const char *text) {
    rbl_sheet_take(sheet, g_strdup(text));
}

void rbl_sheet_take(rbl_sheet *sheet, char *cell) {
    rbl_sheet_take_value(sheet, cell, (rbl_cell_value){0});
}

void rbl_sheet_take_value(rbl_sheet *sheet, char *cell, rbl_cell_value value) {
    g_ptr_array_add(sheet->cells, cell);
    g_array_append_val(sheet->values, value);
}

static void take_number(rbl_sheet *sheet, char *cell, double number) {
    rbl_sheet_take_value(sheet, cell, (rbl_cell_value){.is_number = true, .number = number});
}

void rbl_sheet_add_number(rbl_sheet *sheet, double number) {
    take_number(sheet, g_strdup(rbl_round_off(number).text), number);
}

void rbl_sheet_add_count(rbl_sheet *sheet, double count) {
    take_number(sheet, g_strdup(rbl_round_count(count).text), count);
}

void rbl_markup_write_text(const char *text, rbl_markup markup, FILE *out) {
    for (const char *at = text; *at; at++) {
        // An underscore within a word is safe in Markdown.
        const bool within_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (markup == RBL_MARKDOWN && strchr("\\`*_[]<>|~&$#!", *at) && !within_word) {
            fputc('\\', out);
        }
        fputc(g_ascii_iscntrl(*at) ? ' ' : *at, out);
    }
}

void rbl_markup_write_note(const char *text, rbl_markup markup, FILE *out) {
    if (markup == RBL_PLAIN) {
        rbl_plain_write_paragraph(text, 0, out);
        return;
    }
    rbl_markup_write_text(text, markup, out);
    fputs("\n\n", out);
}

// Writes the cells from `begin` up to `end`.
static void write_markdown_rows(const rbl_sheet *sheet, guint begin, guint end, FILE *out) {
    for (guint row = begin; row < end; row += sheet->columns->len) {
        for (guint i = 0; i < sheet->columns->len; i++) {
            fputs(i > 0 ? " | " : "| ", out);
            rbl_markup_write_text(sheet->cells->pdata[row + i], RBL_MARKDOWN, out);
        }
        fputs(" |\n", out);
    }
}

static void write_markdown_table(const rbl_sheet *sheet, FILE *out) {
    const guint columns = sheet->columns->len;
    write_markdown_rows(sheet, 0, columns, out);
    for (guint i = 0; i < columns; i++) {
        fputs(rbl_sheet_column_at(sheet, i).flush_left ? "|:--" : "|--:", out);
    }
    fputs("|\n", out);
    write_markdown_rows(sheet, columns, sheet->cells->len, out);
    fputs("\n", out);
}

void rbl_sheet_write(const rbl_sheet *sheet, rbl_markup markup, FILE *out) {
    if (markup == RBL_PLAIN) {
        rbl_plain_write_sheet(sheet, out);
        return;
    }
    g_assert(sheet->columns->len > 0 && sheet->cells->len % sheet->columns->len == 0);
    fputs("### ", out);
    rbl_markup_write_note(sheet->title, markup, out);
    if (*sheet->caption) {
        rbl_markup_write_note(sheet->caption, markup, out);
    }
    write_markdown_table(sheet, out);
    for (guint i = 0; i < sheet->notes->len; i++) {
        rbl_markup_write_note(sheet->notes->pdata[i], markup, out);
    }
    if (sheet->method) {
        rbl_markup_write_note(sheet->method, markup, out);
    }
}

#include "plots/sheet.h"

#include "plots/plain_text.h"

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
    *sheet = (rbl_sheet){g_strdup(title),
                         g_strdup(caption),
                         g_array_new(FALSE, FALSE, sizeof(rbl_column)),
                         g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new_with_free_func(g_free),
                         g_array_new(FALSE, TRUE, sizeof(rbl_cell_value))};
    return sheet;
}

void rbl_sheet_free(rbl_sheet *sheet) {
    g_free(sheet->title);
    g_free(sheet->caption);
    g_array_unref(sheet->columns);
    g_ptr_array_unref(sheet->cells);
    g_ptr_array_unref(sheet->notes);
    g_array_unref(sheet->values);
    g_free(sheet);
}

void rbl_sheet_add_column(rbl_sheet *sheet, const char *heading, rbl_column column) {
    g_assert(sheet->cells->len == sheet->columns->len);
    g_array_append_val(sheet->columns, column);
    rbl_sheet_take(sheet, g_strdup(heading));
}

void rbl_sheet_take(rbl_sheet *sheet, char *cell) {
    g_ptr_array_add(sheet->cells, cell);
    g_array_set_size(sheet->values, sheet->cells->len);
}

static void take_number(rbl_sheet *sheet, char *cell, double number) {
    g_ptr_array_add(sheet->cells, cell);
    g_array_append_vals(sheet->values, (&(rbl_cell_value){true, number}), 1);
}

void rbl_sheet_add_number(rbl_sheet *sheet, double number) {
    take_number(sheet, g_strdup(rbl_round_off(number).text), number);
}

void rbl_sheet_add_count(rbl_sheet *sheet, double count) {
    take_number(sheet, g_strdup(rbl_round_count(count).text), count);
}

static const char *latex_word(char letter) {
    static const struct {
        char letter;
        const char *word;
    } WORDS[] = {
        {'\\', "\\textbackslash{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'`', "\\textasciigrave{}"},
        {'"', "\\texttt{\\char34}"},
        {'\'', "\\textquotesingle{}"},
        {'[', "{[}"},
        {'*', "{*}"},
        {'-', "{-}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) {
        if (WORDS[i].letter == letter) {
            return WORDS[i].word;
        }
    }
    return NULL;
}

void rbl_markup_write_text(const char *text, rbl_markup markup, FILE *out) {
    for (const char *at = text; *at; at++) {
        // A lone hyphen is safe in LaTeX, and so is an underscore within a word in Markdown.
        const bool lone_hyphen = *at == '-' && at[1] != '-';
        const bool within_word =
            *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        const char *word = markup == RBL_LATEX && !lone_hyphen ? latex_word(*at) : NULL;
        if (word) {
            fputs(word, out);
            continue;
        }
        if ((markup == RBL_LATEX && strchr("#$%&_{}", *at)) ||
            (markup == RBL_MARKDOWN && strchr("\\`*_[]<>|~&$#!", *at) && !within_word)) {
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
    fputs(markup == RBL_LATEX ? "\\noindent " : "", out);
    rbl_markup_write_text(text, markup, out);
    fputs("\n\n", out);
}

typedef struct {
    const char *row_start, *between, *row_end;
} punctuation;

static void write_rows(const rbl_sheet *sheet, guint begin, guint end, rbl_markup markup,
                       FILE *out) {
    const punctuation marks = markup == RBL_LATEX ? (punctuation){"", " & ", " \\\\\n"}
                                                  : (punctuation){"| ", " | ", " |\n"};
    const guint columns = sheet->columns->len;
    g_assert(columns > 0);
    for (guint i = begin; i < end; i++) {
        fputs(i % columns == 0 ? marks.row_start : marks.between, out);
        rbl_markup_write_text(sheet->cells->pdata[i], markup, out);
        fputs(i % columns == columns - 1 ? marks.row_end : "", out);
    }
}

static void write_marked_up(const rbl_sheet *sheet, rbl_markup markup, FILE *out) {
    const bool latex = markup == RBL_LATEX;
    const guint columns = sheet->columns->len;
    fputs(latex ? "\\noindent\\textbf{" : "### ", out);
    rbl_markup_write_text(sheet->title, markup, out);
    fputs(latex ? "}\n\n" : "\n\n", out);
    if (*sheet->caption) {
        rbl_markup_write_note(sheet->caption, markup, out);
    }
    if (latex) {
        fputs("\\noindent{\\footnotesize\\setlength{\\tabcolsep}{3pt}\n\\begin{tabular}{", out);
    } else {
        write_rows(sheet, 0, columns, markup, out);
    }
    for (guint i = 0; i < columns; i++) {
        const bool left = rbl_sheet_column(sheet, i).flush_left;
        fputs(latex ? (left ? "l" : "r") : (left ? "|:--" : "|--:"), out);
    }
    fputs(latex ? "}\n\\hline\n" : "|\n", out);
    if (latex) {
        write_rows(sheet, 0, columns, markup, out);
        fputs("\\hline\n", out);
    }
    write_rows(sheet, columns, sheet->cells->len, markup, out);
    fputs(latex ? "\\hline\n\\end{tabular}}\n\\bigskip\n\n" : "\n", out);
}

void rbl_sheet_write(const rbl_sheet *sheet, rbl_markup markup, FILE *out) {
    if (markup == RBL_PLAIN) {
        rbl_plain_write_sheet(sheet, out);
        return;
    }
    write_marked_up(sheet, markup, out);
    for (guint i = 0; i < sheet->notes->len; i++) {
        rbl_markup_write_note(sheet->notes->pdata[i], markup, out);
    }
}

#include "plots/latex_layout.h"

#include <math.h>
#include <string.h>

enum {
    MOST_DIGITS = 5, // in a number that has its column's decimals; one fewer beside an interval
    BY_SIGNIFICANT_DIGITS = -1, // in place of a count of decimals
    GROUPED_FROM = 10000,       // a column with such a number gets spaces between its thousands
    LEAST_TEXT_WIDTH = 48,      // text is not wrapped to less than this
};

// Numbers outside these bounds are written with an exponent.
static const double LEAST_PLAIN = 1e-4;
static const double MOST_PLAIN = 1e10;

typedef struct {
    int decimals;
    bool grouped;
} number_style;

// The power of ten of a positive number's first digit, once it is rounded to three digits.
static int magnitude_of(double size) { return (int)floor(log10(size * 1.0005)); }

static bool holds_number(const rbl_cell_value *value) {
    return value->is_number && isfinite(value->number);
}

// All of a column's numbers get the same decimals, if few digits show three of the largest and two
// of the smallest. Over a wider range, that would claim a precision that the largest do not have.
static number_style choose_style(const rbl_sheet *sheet, guint index) {
    double least = INFINITY;
    double most = 0;
    bool all_whole = true;
    bool any_interval = false;
    for (guint row = 0; row < rbl_sheet_row_count(sheet); row++) {
        const rbl_cell_value *value = rbl_sheet_value(sheet, row, index);
        if (holds_number(value) && value->number != 0) {
            least = fmin(least, fabs(value->number));
            most = fmax(most, fabs(value->number));
        }
        all_whole = all_whole && !(holds_number(value) && value->number != floor(value->number));
        all_whole = all_whole && !(value->has_interval && (value->low != floor(value->low) ||
                                                           value->high != floor(value->high)));
        any_interval = any_interval || value->has_interval;
    }
    number_style style = {.decimals = BY_SIGNIFICANT_DIGITS, .grouped = most >= GROUPED_FROM};
    if (all_whole && most < MOST_PLAIN) {
        style.decimals = 0;
    } else if (most > 0 && least >= LEAST_PLAIN && most < MOST_PLAIN) {
        const int decimals = MAX(0, MAX(2 - magnitude_of(most), 1 - magnitude_of(least)));
        if (magnitude_of(most) + 1 + decimals <= (any_interval ? MOST_DIGITS - 1 : MOST_DIGITS)) {
            style.decimals = decimals;
        }
    }
    return style;
}

// Writes an exponent as in 1.2e-9, since a superscript would be too small to print.
static char *format_number(double number, number_style style) {
    const double size = fabs(number);

    // The end of an interval may be far smaller than its column's values, and must not read as 0.
    const bool by_digits = size > 0 && (style.decimals == BY_SIGNIFICANT_DIGITS ||
                                        size <= 0.5 * pow(10, -style.decimals));
    const bool has_exponent = size >= MOST_PLAIN || (by_digits && size < LEAST_PLAIN);
    char format[16] = "%.1e";
    if (!has_exponent) {
        const int decimals = by_digits ? 2 - magnitude_of(size) : style.decimals;
        g_snprintf(format, sizeof format, "%%.%df", MAX(decimals, 0));
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    GString *text = g_string_new(g_ascii_formatd(digits, sizeof digits, format, size));
    for (size_t end = strspn(text->str, "0123456789"); style.grouped && end > 3; end -= 3) {
        g_string_insert(text, (gssize)end - 3, "\u2009");
    }
    g_string_replace(text, "e+", "e", 0);
    g_string_replace(text, "e-0", "e-", 0);
    g_string_prepend(text, number < 0 ? "-" : "");
    g_string_replace(text, "-", "−", 0);
    return g_string_free(text, FALSE);
}

static char *aside_of(const rbl_cell_value *value, number_style style) {
    GString *aside = g_string_new(NULL);
    if (value->has_interval && isfinite(value->low + value->high)) {
        g_autofree char *low = format_number(value->low, style);
        g_autofree char *high = format_number(value->high, style);
        g_string_printf(aside, "(%s%s%s)", low, value->low < 0 ? " to " : "–", high);
    }
    if (*value->remark) {
        g_string_append_printf(aside, "%s%s", aside->len > 0 ? " " : "", value->remark);
    }
    return g_string_free(aside, FALSE);
}

// Text in a column of numbers is aligned with them if it is a number as the user typed it.
static rbl_latex_cell cell_of(const rbl_sheet *sheet, guint row, guint index, number_style style) {
    const rbl_cell_value *value = rbl_sheet_value(sheet, row, index);
    const char *text = rbl_sheet_text(sheet, row, index);
    if (rbl_sheet_column_at(sheet, index).flush_left) {
        return (rbl_latex_cell){.text = g_strdup(text), .aside = g_strdup("")};
    }
    if (holds_number(value)) {
        return (rbl_latex_cell){.text = format_number(value->number, style),
                                .aside = aside_of(value, style)};
    }
    const bool is_numeral = strspn(text, "-.0123456789") == strlen(text);
    return (rbl_latex_cell){
        .text = g_strdup(*text ? text : "–"), .aside = g_strdup(""), .spans = !is_numeral};
}

// What follows a number's units digit. All digits are equally wide, and so are all marks, so these
// counts give its width.
typedef struct {
    int points, digits, exponents, minuses, marks;
} tail;

static tail tail_of(const char *number) {
    static const char *const MARKS[] = {"†", "‡", "§"};
    tail counts = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS); i++) {
        counts.marks += strstr(number, MARKS[i]) ? 1 : 0;
    }
    for (const char *at = strchrnul(number, '.'); *at; at++) {
        counts.points += *at == '.' ? 1 : 0;
        counts.digits += g_ascii_isdigit(*at) ? 1 : 0;
        counts.exponents += *at == 'e' ? 1 : 0;
        counts.minuses += g_str_has_prefix(at, "−") ? 1 : 0;
    }
    return counts;
}

static void append_copies(GString *text, const char *piece, int count) {
    for (int i = 0; i < count; i++) {
        g_string_append(text, piece);
    }
}

// Pads every number to the longest tail. The column is flush right, so the points then line up.
static void align_points(const rbl_latex_column *column) {
    tail longest = {0};
    for (guint row = 0; !column->style.flush_left && row < column->row_count; row++) {
        const tail own = tail_of(column->cells[row].spans ? "" : column->cells[row].text);
        longest = (tail){.points = MAX(longest.points, own.points),
                         .digits = MAX(longest.digits, own.digits),
                         .exponents = MAX(longest.exponents, own.exponents),
                         .minuses = MAX(longest.minuses, own.minuses),
                         .marks = MAX(longest.marks, own.marks)};
    }
    for (guint row = 0; row < column->row_count; row++) {
        rbl_latex_cell *cell = &column->cells[row];
        const tail own = cell->spans ? longest : tail_of(cell->text);
        GString *padding = g_string_new(NULL);
        append_copies(padding, ".", longest.points - own.points);
        append_copies(padding, "0", longest.digits - own.digits);
        append_copies(padding, "e", longest.exponents - own.exponents);
        append_copies(padding, "−", longest.minuses - own.minuses);
        append_copies(padding, "†", longest.marks - own.marks);
        cell->padding = g_string_free(padding, FALSE);
    }
}

static void measure(rbl_latex_column *column) {
    double numbers = 0;
    double asides = 0;
    double spanning = 0;
    double word = 0;
    for (guint row = 0; row < column->row_count; row++) {
        const rbl_latex_cell *cell = &column->cells[row];
        const double width = rbl_latex_text_width(cell->text) + rbl_latex_text_width(cell->padding);
        if (cell->spans) {
            spanning = fmax(spanning, width);
        } else {
            numbers = fmax(numbers, width);
        }
        asides = fmax(asides, rbl_latex_text_width(cell->aside));
        word = fmax(word, rbl_latex_widest_word(cell->text));
    }
    const double space = column->has_asides ? rbl_latex_text_width(" ") : 0;
    column->body_width = fmax(numbers + space + asides, spanning);
    column->least_body_width = column->body_width;
    column->stacked_width = fmax(fmax(numbers, asides), spanning);
    if (column->style.flush_left) {
        column->least_body_width =
            fmin(column->body_width, CLAMP(word, LEAST_TEXT_WIDTH, RBL_LATEX_WIDEST_WORD));
    }
}

rbl_latex_column rbl_latex_column_new(const rbl_sheet *sheet, guint index) {
    rbl_latex_column column = {.heading = rbl_sheet_heading(sheet, index),
                               .style = rbl_sheet_column_at(sheet, index),
                               .row_count = rbl_sheet_row_count(sheet),
                               .cells = g_new(rbl_latex_cell, rbl_sheet_row_count(sheet))};
    const number_style style = choose_style(sheet, index);
    for (guint row = 0; row < column.row_count; row++) {
        rbl_latex_cell *cell = &column.cells[row];
        *cell = cell_of(sheet, row, index, style);
        column.has_asides = column.has_asides || *cell->aside;
        const rbl_cell_value *value = rbl_sheet_value(sheet, row, index);
        if (value->mark && holds_number(value) && !column.style.flush_left) {
            char **marked = *cell->aside ? &cell->aside : &cell->text;
            g_autofree char *plain = *marked;
            *marked = g_strconcat(plain, value->mark, NULL);
        }
    }
    align_points(&column);
    measure(&column);
    return column;
}

void rbl_latex_column_clear(rbl_latex_column *column) {
    for (guint row = 0; row < column->row_count; row++) {
        g_free(column->cells[row].text);
        g_free(column->cells[row].padding);
        g_free(column->cells[row].aside);
    }
    g_free(column->cells);
}

#include "algorithms/core/random.h"
#include "plots/latex_layout.h"
#include "tests/testing.h"

#include <stdlib.h>

// Returns the cells of a column of those numbers, each with its padding in brackets.
static char *set_numbers(const double *numbers, size_t count) {
    g_autoptr(rbl_sheet) sheet = rbl_sheet_new("", "");
    rbl_sheet_add_column(sheet, "value", RBL_NUMBER_COLUMN);
    for (size_t i = 0; i < count; i++) {
        rbl_sheet_add_number(sheet, numbers[i]);
    }
    rbl_latex_column column = rbl_latex_column_new(sheet, 0);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(text, "%s[%s]", column.cells[i].text, column.cells[i].padding);
    }
    rbl_latex_column_clear(&column);
    return g_string_free(text, FALSE);
}

static void numbers_share_their_precision_and_their_point(void **state) {
    (void)state;
    static const struct {
        double numbers[3];
        const char *cells;
    } CASES[] = {{{0.123, 45.678, 0}, "0.12[]45.68[]0.00[]"},
                 {{1, 12345, -7}, "1[]12\u2009345[]−7[]"},
                 {{0.00123, 456.78, 9.9999}, "0.00123[]457[.00000]10.0[0000]"},
                 {{1.23e-9, 0.5, 0}, "1.2e−9[0]0.500[e−]0[.000e−]"},
                 {{2.5, NAN, 3.25}, "2.50[]–[.00]3.25[]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *cells = set_numbers(CASES[i].numbers, 3);
        assert_string_equal(cells, CASES[i].cells);
    }
}

static char *latex_of(const rbl_sheet *sheet, rbl_latex_document *document) {
    char *text = NULL;
    size_t size = 0;
    document->out = open_memstream(&text, &size);
    rbl_latex_write_sheet(document, sheet, NULL, "tab:test");
    rbl_latex_finish(document);
    fclose(document->out);
    return text;
}

static guint count_in(const char *text, const char *part) {
    guint count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++) {
        count++;
    }
    return count;
}

static rbl_sheet *sevens(guint columns, guint rows) {
    rbl_sheet *sheet = rbl_sheet_new("title", "");
    rbl_sheet_add_column(sheet, "algorithm", RBL_NAME_COLUMN);
    for (guint i = 0; i < columns; i++) {
        rbl_sheet_add_column(sheet, "a long heading (ms)", RBL_NUMBER_COLUMN);
    }
    for (guint row = 0; row < rows; row++) {
        rbl_sheet_add_text(sheet, "name");
        for (guint i = 0; i < columns; i++) {
            rbl_sheet_add_number(sheet, 777);
        }
    }
    return sheet;
}

static void a_table_spans_or_splits_only_if_it_must_and_loses_nothing(void **state) {
    (void)state;
    static const struct {
        guint columns, rows;
        double width;
        guint floats, spanning, page_breaks;
    } CASES[] = {{5, 3, 229.5, 1, 0, 0}, {8, 3, 229.5, 1, 1, 0},  {20, 3, 229.5, 2, 1, 0},
                 {12, 3, 345, 2, 0, 0},  {2, 60, 229.5, 2, 0, 0}, {2, 760, 229.5, 18, 0, 2},
                 {2, 0, 229.5, 1, 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(rbl_sheet) sheet = sevens(CASES[i].columns, CASES[i].rows);
        rbl_latex_document document = {.width = CASES[i].width};
        char *text = latex_of(sheet, &document);
        assert_int_equal(count_in(text, "\\begin{table"), CASES[i].floats);
        assert_int_equal(document.spanning, CASES[i].spanning);
        assert_int_equal(document.too_wide, 0);
        assert_int_equal(count_in(text, "\\clearpage"), CASES[i].page_breaks);
        assert_int_equal(count_in(text, "777"), CASES[i].columns * CASES[i].rows);
        free(text);
    }
}

// A busy machine makes intervals long, and must not push a table out of its column.
static void long_intervals_go_under_their_numbers(void **state) {
    (void)state;
    g_autoptr(rbl_sheet) sheet = sevens(4, 0);
    rbl_sheet_add_text(sheet, "bounded-box†");
    rbl_sheet_add_number(sheet, 96);
    rbl_sheet_add_number(sheet, 0.00961);
    rbl_sheet_take_value(sheet, g_strdup(""),
                         (rbl_cell_value){.is_number = true,
                                          .number = 1.73,
                                          .has_interval = true,
                                          .low = 0.41,
                                          .high = 1840.02,
                                          .remark = "tie",
                                          .mark = "‡"});
    rbl_sheet_add_number(sheet, 115096);
    rbl_latex_document document = {.width = RBL_LATEX_COLUMN_WIDTH};
    char *text = latex_of(sheet, &document);
    assert_int_equal(document.spanning, 0);
    assert_contains(text, "1.73\\\\(0.41--1840.02) tie");
    free(text);
}

static void wrapped_text_fits_and_keeps_its_letters(void **state) {
    (void)state;
    static const char *const PIECES[] = {"é", "W", "i", " ", "/", "-", "×"};
    for (uint64_t seed = 0; seed < 200; seed++) {
        rbl_random random = rbl_random_stream(seed, 0);
        g_autoptr(GString) text = g_string_new("x");
        for (uint64_t i = rbl_random_below(&random, 80); i > 0; i--) {
            g_string_append(text, PIECES[rbl_random_below(&random, G_N_ELEMENTS(PIECES))]);
        }
        const double width = 20 + 60 * rbl_random_unit(&random);
        g_auto(GStrv) lines = rbl_latex_wrap(text->str, width);
        g_autoptr(GString) joined = g_string_new(NULL);
        for (char **line = lines; *line; line++) {
            assert_true(rbl_latex_text_width(*line) <= width + 1e-3);
            g_string_append(joined, *line);
        }
        g_string_replace(text, " ", "", 0);
        g_string_replace(joined, " ", "", 0);
        assert_string_equal(joined->str, text->str);
    }
}

static void a_number_stays_with_its_word(void **state) {
    (void)state;
    g_auto(GStrv) threads =
        rbl_latex_wrap("cholmod, 2 threads", rbl_latex_text_width("cholmod, 2 thr"));
    assert_string_equal(threads[1], "2 threads");
    g_auto(GStrv) option =
        rbl_latex_wrap("impulse, iterations 10", rbl_latex_text_width("impulse, iterations 1"));
    assert_string_equal(option[1], "iterations 10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_share_their_precision_and_their_point),
        cmocka_unit_test(a_table_spans_or_splits_only_if_it_must_and_loses_nothing),
        cmocka_unit_test(long_intervals_go_under_their_numbers),
        cmocka_unit_test(a_number_stays_with_its_word),
        cmocka_unit_test(wrapped_text_fits_and_keeps_its_letters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A sheet in the formats of `table`, and the cells that all tables write alike.

#include "harness/results/tables/table.h"

#include "harness/results/tables/table_data.h"

#include <math.h>

const char *const RBL_TABLE_FORMATS[] = {
    [RBL_TABLE_TEXT] = "text",         [RBL_TABLE_CSV] = "csv",     [RBL_TABLE_JSON] = "json",
    [RBL_TABLE_MARKDOWN] = "markdown", [RBL_TABLE_LATEX] = "latex", NULL};

rbl_markup rbl_markup_of(rbl_table_format format) {
    g_assert(format == RBL_TABLE_TEXT || format == RBL_TABLE_MARKDOWN);
    return format == RBL_TABLE_MARKDOWN ? RBL_MARKDOWN : RBL_PLAIN;
}

char *rbl_estimate_show(rbl_estimate estimate) {
    if (isnan(estimate.low) || estimate.low == estimate.high) {
        return g_strdup(rbl_round_off(estimate.value).text);
    }
    return g_strdup_printf("%s (%s-%s)", rbl_round_off(estimate.value).text,
                           rbl_round_off(estimate.low).text, rbl_round_off(estimate.high).text);
}

char *rbl_estimate_in_words(rbl_estimate estimate) {
    return isnan(estimate.low)
               ? g_strdup(rbl_round_off(estimate.value).text)
               : g_strdup_printf("%s (%s to %s)", rbl_round_off(estimate.value).text,
                                 rbl_round_off(estimate.low).text,
                                 rbl_round_off(estimate.high).text);
}

char *rbl_ratio_show(rbl_estimate ratio) {
    if (isnan(ratio.low)) {
        return g_strconcat(rbl_round_off(ratio.value).text, isnan(ratio.value) ? "" : "x", NULL);
    }
    return g_strdup_printf("%sx (%s-%s)%s", rbl_round_off(ratio.value).text,
                           rbl_round_off(ratio.low).text, rbl_round_off(ratio.high).text,
                           rbl_estimate_holds(ratio, 1) ? " tie" : "");
}

static void write_data(const rbl_sheet *sheet, bool json, FILE *out) {
    rbl_data_writer writer = rbl_data_writer_begin((const char *const *)sheet->cells->pdata,
                                                   sheet->columns->len, json, out);
    for (guint cell = sheet->columns->len; cell < sheet->cells->len; cell++) {
        const rbl_cell_value *value = &g_array_index(sheet->values, rbl_cell_value, cell);
        if (value->is_number) {
            rbl_data_writer_number(&writer, value->number);
        } else {
            rbl_data_writer_text(&writer, sheet->cells->pdata[cell]);
        }
    }
    rbl_data_writer_end(&writer);
}

static void write_aside(const char *text) {
    rbl_markup_write_text(text, RBL_PLAIN, stderr);
    fputc('\n', stderr);
}

void rbl_table_write_sheet(const rbl_sheet *sheet, rbl_table_format format, FILE *out) {
    if (!rbl_table_is_data(format)) {
        rbl_sheet_write(sheet, rbl_markup_of(format), out);
        return;
    }
    write_data(sheet, format == RBL_TABLE_JSON, out);
    for (guint i = 0; i < sheet->notes->len; i++) {
        write_aside(sheet->notes->pdata[i]);
    }
    if (sheet->method) {
        write_aside(sheet->method);
    }
}

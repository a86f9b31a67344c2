#include "harness/results/tables/table_data.h"

#include "harness/export/csv.h"
#include "scenarios/error.h"
#include "scenarios/number.h"

#include <math.h>

static char *json_string(const char *text) {
    GString *json = g_string_new("\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || g_ascii_iscntrl(*text)) {
            g_string_append_printf(json, g_ascii_iscntrl(*text) ? "\\u%04x" : "\\%c",
                                   (unsigned)*text);
        } else {
            g_string_append_c(json, *text);
        }
    }
    return g_string_free(g_string_append_c(json, '"'), FALSE);
}

static char *escape(const char *text, bool json) {
    return json ? json_string(text) : rbl_csv_escape(text, false);
}

rbl_data_writer rbl_data_writer_begin(const char *const *headings, guint count, bool json,
                                      FILE *out) {
    const rbl_data_writer writer = {.out = out, .json = json, .prefixes = rbl_names_new()};
    fputs(json ? "[" : "", out);
    for (guint i = 0; i < count; i++) {
        g_autofree char *heading = escape(headings[i], json);
        if (json) {
            g_ptr_array_add(writer.prefixes,
                            g_strconcat(i > 0 ? ", " : "\n  {", heading, ": ", NULL));
        } else {
            g_ptr_array_add(writer.prefixes, g_strdup(i > 0 ? "," : ""));
            fprintf(out, "%s%c", heading, i + 1 < count ? ',' : '\n');
        }
    }
    return writer;
}

static void write_cell(rbl_data_writer *writer, const char *cell) {
    const guint count = writer->prefixes->len;
    const size_t column = writer->cells % count;
    if (writer->json && column == 0 && writer->cells > 0) {
        fputc(',', writer->out);
    }
    fputs(writer->prefixes->pdata[column], writer->out);

    // Readers of CSV skip an empty line.
    fputs(count == 1 && !*cell ? "\"\"" : cell, writer->out);
    if (column + 1 == count) {
        fputc(writer->json ? '}' : '\n', writer->out);
    }
    writer->cells++;
}

void rbl_data_writer_text(rbl_data_writer *writer, const char *text) {
    g_autofree char *cell = escape(text, writer->json);
    write_cell(writer, cell);
}

void rbl_data_writer_number(rbl_data_writer *writer, double number) {
    if (isfinite(number)) {
        write_cell(writer, rbl_number_write(number).text);
    } else {
        write_cell(writer, writer->json ? "null" : "");
    }
}

void rbl_data_writer_end(rbl_data_writer *writer) {
    fputs(writer->json ? "\n]\n" : "", writer->out);
    g_clear_pointer(&writer->prefixes, g_ptr_array_unref);
}

#include "plots/page.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { LONG_CELL = 32 }; // in bytes; a longer cell may wrap

void rbl_page_printf(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(markup, -1);
    g_string_append(page, valid);
}

// The frame ---------------------------------------------------------------------------------------

static void allow_script(GString *page, const char *script) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    g_string_append_printf(page, " 'sha256-%s'", encoded);
}

// Styles may be inline, since gnuplot's SVG has them in attributes.
static void add_policy(GString *page, const rbl_page_head *head) {
    const char *files = head->has_files ? " 'self'" : "";
    g_string_append_printf(page,
                           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
                           "'none'; base-uri 'none'; form-action 'none'; img-src data:%s; "
                           "media-src data:%s; style-src 'unsafe-inline'; script-src%s",
                           files, files, files);
    allow_script(page, head->script);
    if (head->later_script) {
        allow_script(page, head->later_script);
    }
    g_string_append(page, "\">\n");
}

// Without an icon of its own, a browser would ask the host for one.
static const char ICON[] =
    "<link rel=\"icon\" href=\"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' "
    "viewBox='0 0 16 16'%3E%3Cpath fill='%23d55e00' d='M1 9h6v6H1zm8 0h6v6H9zM7 0l6 3-3 5-6-3z'/"
    "%3E%3C/svg%3E\">\n";

void rbl_page_begin(GString *page, const rbl_page_head *head) {
    g_string_append(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_policy(page, head);
    rbl_page_printf(page, "<title>%s</title>\n", head->title);
    g_string_append_printf(page, "%s<style>\n%s</style>\n<script>%s</script>\n</head>\n<body>\n",
                           ICON, head->style, head->script);
}

void rbl_page_end(GString *page) { g_string_append(page, "</body>\n</html>\n"); }

void rbl_page_add_list(GString *page, const char *class_name, const GPtrArray *items) {
    if (items->len == 0) {
        return;
    }
    rbl_page_printf(page, "<ul class=\"%s\">\n", class_name);
    for (guint i = 0; i < items->len; i++) {
        rbl_page_printf(page, "<li>%s</li>\n", (const char *)items->pdata[i]);
    }
    g_string_append(page, "</ul>\n");
}

char *rbl_page_token(const char *algorithm) {
    g_autofree char *valid = g_utf8_make_valid(algorithm, -1);
    return g_uri_escape_string(valid, NULL, FALSE);
}

// Tables ------------------------------------------------------------------------------------------

static const char *class_of(rbl_sheet_column column, const char *text) {
    if (strlen(text) > LONG_CELL) {
        return column.flush_left ? " class=\"left long\"" : " class=\"long\"";
    }
    return column.flush_left ? " class=\"left\"" : "";
}

// What follows a number, such as its interval, is set smaller. "2.5x" becomes "2.5×".
static void add_number(GString *page, const char *text) {
    const size_t length = strcspn(text, " ");
    const bool is_ratio = length > 1 && text[length - 1] == 'x';
    g_autofree char *number = g_strndup(text, is_ratio ? length - 1 : length);
    rbl_page_printf(page, "%s%s", number, is_ratio ? "×" : "");
    if (text[length]) {
        g_autoptr(GRegex) hyphen = g_regex_new("(?<=\\d)-", G_REGEX_RAW, 0, NULL);
        g_autofree char *rest =
            g_regex_replace_literal(hyphen, text + length + 1, -1, 0, "–", 0, NULL);
        g_autofree char *interval = g_strndup(rest, strcspn(rest, " "));
        rbl_page_printf(page, " <small><span>%s</span>%s</small>", interval,
                        rest + strlen(interval));
    }
}

// Returns the column that names each row, or the number of columns if none does.
static guint name_column(const rbl_sheet *sheet) {
    guint column = 0;
    while (column < sheet->columns->len && !rbl_sheet_column_at(sheet, column).key) {
        column++;
    }
    return column;
}

static void add_cell(GString *page, const rbl_sheet *sheet, guint row, guint column,
                     const char *link) {
    const char *text = rbl_sheet_text(sheet, row, column);
    const rbl_cell_value *value = rbl_sheet_value(sheet, row, column);
    const bool is_name = column == name_column(sheet);
    g_string_append_printf(
        page, "<%s%s", is_name ? "th scope=\"row\"" : "td",
        class_of(rbl_sheet_column_at(sheet, column), value->is_number ? "" : text));
    if (value->is_number && isfinite(value->number)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(page, " data-value=\"%s\">",
                               g_ascii_formatd(digits, sizeof digits, "%.9g", value->number));
        add_number(page, text);
    } else if (is_name && link) {
        rbl_page_printf(page, "><a href=\"#%s\">%s</a>", link, text);
    } else {
        rbl_page_printf(page, ">%s", text);
    }
    g_string_append(page, is_name ? "</th>" : "</td>");
}

// Each row has a <tbody> of its own, so that its remark moves with it when the table is sorted.
static void add_row(GString *page, const rbl_sheet *sheet, guint row, rbl_page_row extras) {
    g_string_append(page, extras.leads ? "<tbody class=\"leads\"" : "<tbody");
    if (extras.algorithm) {
        g_autofree char *token = rbl_page_token(extras.algorithm);
        rbl_page_printf(page, " data-algorithm=\"%s\"", token);
    }
    g_string_append(page, "><tr>");
    for (guint column = 0; column < sheet->columns->len; column++) {
        add_cell(page, sheet, row, column, extras.link);
    }
    if (extras.remark && *extras.remark) {
        const guint indent = name_column(sheet) % sheet->columns->len;
        g_string_append(page, "</tr><tr class=\"remark\">");
        for (guint i = 0; i < indent; i++) {
            g_string_append(page, "<td></td>");
        }
        rbl_page_printf(page, "<td colspan=\"%u\"><div>%s</div></td>", sheet->columns->len - indent,
                        extras.remark);
    }
    g_string_append(page, "</tr></tbody>\n");
}

void rbl_page_add_table(GString *page, const rbl_sheet *sheet, const rbl_page_row *rows) {
    rbl_page_printf(page, "<div class=\"table\"><table aria-label=\"%s\">\n<thead><tr>",
                    sheet->title);
    for (guint column = 0; column < sheet->columns->len; column++) {
        rbl_page_printf(page, "<th scope=\"col\" class=\"%s%s\">%s</th>",
                        rbl_sheet_column_at(sheet, column).flush_left ? "left" : "right",
                        column == name_column(sheet) ? " name" : "",
                        rbl_sheet_heading(sheet, column));
    }
    g_string_append(page, "</tr></thead>\n");
    for (guint row = 0; row < rbl_sheet_row_count(sheet); row++) {
        add_row(page, sheet, row, rows ? rows[row] : (rbl_page_row){0});
    }
    g_string_append(page, "</table></div>\n");
}

// Embedded files ----------------------------------------------------------------------------------

char *rbl_page_data_url(const char *media_type, GBytes *content) {
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    return g_strconcat("data:", media_type, ";base64,", encoded, NULL);
}

GBytes *rbl_page_deflate(GBytes *content) {
    uLongf size = compressBound(g_bytes_get_size(content));
    Bytef *deflated = g_malloc(size);
    if (compress2(deflated, &size, g_bytes_get_data(content, NULL), g_bytes_get_size(content),
                  Z_BEST_COMPRESSION) != Z_OK) {
        g_error("out of memory");
    }
    return g_bytes_new_take(g_realloc(deflated, size), size);
}

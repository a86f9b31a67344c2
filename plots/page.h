// Builds an HTML page that makes no request to any other host.
#pragma once

#include "plots/sheet.h"

typedef struct {
    const char *title;
    const char *style, *script; // their text, which must not come from the user
    const char *later_script;   // the text of one that `script` may add to the page; or NULL
    bool has_files;             // it loads files that lie beside it
} rbl_page_head;

// The page's Content-Security-Policy lets no other script run.
void rbl_page_begin(GString *page, const rbl_page_head *head);
void rbl_page_end(GString *page);

// `format` is markup. Every argument is escaped, so it is safe as text or in a quoted attribute.
void rbl_page_printf(GString *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Adds a list of strings, unless it is empty.
void rbl_page_add_list(GString *page, const char *class_name, const GPtrArray *items);

// An algorithm's name as one word, by which the page's filter knows it. The caller frees it.
char *rbl_page_token(const char *algorithm);

// What a table's row has beside its cells. Any string may be NULL.
typedef struct {
    const char *algorithm; // the row is hidden if the reader filters this out
    const char *remark;    // a line under its cells
    const char *link;      // the id that its first key cell leads to
    bool leads;            // it is marked as the best
} rbl_page_row;

// Adds a sheet's cells alone. `rows` has an element for each row, or is NULL.
void rbl_page_add_table(GString *page, const rbl_sheet *sheet, const rbl_page_row *rows);

// Returns a data URL. The caller frees it.
char *rbl_page_data_url(const char *media_type, GBytes *content);

// Compresses to the zlib format, which a browser's DecompressionStream calls "deflate".
GBytes *rbl_page_deflate(GBytes *content);

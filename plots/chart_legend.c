#include "plots/chart_frame.h"
#include "plots/text_size.h"

// The legend stands beside the data only if they keep this many font sizes of width.
static const double LEAST_PLOT_WIDTH = 36;

static GPtrArray *entries_of(const rbl_chart *chart) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    if (chart->kind == RBL_CHART_RANKING && rbl_chart_longest_series(chart) == RBL_RANKING_POINTS) {
        g_ptr_array_add(entries, g_strdup("worst"));
        g_ptr_array_add(entries, g_strdup("p99"));
        g_ptr_array_add(entries, g_strdup("median"));
    }
    const bool names_series = chart->kind != RBL_CHART_RANKING &&
                              chart->kind != RBL_CHART_HEAT_MAP && !chart->names_each_bar;
    for (guint i = 0; names_series && i < chart->series->len; i++) {
        // A stack's legend runs from the top down, as its areas do.
        const guint index = chart->kind == RBL_CHART_STACK ? chart->series->len - 1 - i : i;
        const rbl_series *series = rbl_series_at(chart, index);
        g_ptr_array_add(entries, g_strconcat(series->name, series->note, NULL));
    }
    for (guint i = 0; i < chart->guides->len; i++) {
        g_ptr_array_add(entries, g_strdup(rbl_guide_at(chart, i)->name));
    }
    return entries;
}

// The entries from `first` up to `end`, which stand one above the other.
typedef struct {
    guint first, end;
} column;

static double width_of(const double *widths, column entries) {
    double widest = 0;
    for (guint i = entries.first; i < entries.end; i++) {
        widest = fmax(widest, widths[i]);
    }
    return widest;
}

static column column_from(guint first, guint rows, guint count) {
    return (column){.first = first, .end = MIN(first + rows, count)};
}

static double width_in_rows(const double *widths, guint count, guint rows) {
    double total = 0;
    for (guint first = 0; first < count; first += rows) {
        total += width_of(widths, column_from(first, rows, count));
    }
    return total;
}

// Places a column with its top left corner at (x, frame->top), and returns its height. An entry
// that would pass the page's edge is wrapped.
static double place_column(rbl_chart_frame *frame, const GPtrArray *entries, column part,
                           double x) {
    const double size = frame->font_size;
    const double text_x = x + RBL_LEGEND_SAMPLE * size;
    double height = 0;
    for (guint i = part.first; i < part.end; i++) {
        g_auto(GStrv) lines =
            rbl_text_wrap(entries->pdata[i], size, frame->width - RBL_PAGE_MARGIN - text_x);
        const rbl_placed_text placed = {.text = g_strjoinv("\n", lines),
                                        .x = text_x,
                                        .y = frame->top + height + RBL_LINE_SPACING * size / 2,
                                        .size = size};
        g_array_append_val(frame->legend, placed);
        height += size * (1.3 + 1.5 * (MAX(g_strv_length(lines), 1) - 1));
    }
    return height;
}

void rbl_place_legend(rbl_chart_frame *frame, const rbl_chart *chart, double page_height) {
    g_autoptr(GPtrArray) entries = entries_of(chart);
    const guint count = entries->len;
    const double size = frame->font_size;
    if (count == 0) {
        return;
    }
    g_autofree double *widths = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        widths[i] = rbl_text_width(entries->pdata[i], size) + (RBL_LEGEND_SAMPLE + 0.3) * size;
    }
    const double room = frame->width - 2 * RBL_PAGE_MARGIN;
    const double widest = width_in_rows(widths, count, count);
    const bool fits_one_row = width_in_rows(widths, count, 1) <= room;
    const bool has_rows = chart->kind == RBL_CHART_RANKING;
    if (room - widest >= LEAST_PLOT_WIDTH * size && !(has_rows && fits_one_row) &&
        frame->top + 1.3 * size * count <= page_height) {
        place_column(frame, entries, (column){.end = count}, frame->right - widest);
        frame->right -= widest + 0.5 * size;
        return;
    }
    guint rows = 1;
    while (rows < count && width_in_rows(widths, count, rows) > room) {
        rows++;
    }
    double x = RBL_PAGE_MARGIN + fmax(room - width_in_rows(widths, count, rows), 0) / 2;
    double height = 0;
    for (guint first = 0; first < count; first += rows) {
        const column part = column_from(first, rows, count);
        height = fmax(height, place_column(frame, entries, part, x));
        x += width_of(widths, part);
    }
    frame->top += height + 0.4 * size;
}

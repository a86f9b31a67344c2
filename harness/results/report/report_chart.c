// A chart for the report: its caption as markup, and a bundle of JSON that plots/page_charts.js
// reads. That holds its drawings, the place of each point, and its data as CSV.
#include "harness/export/csv.h"
#include "harness/results/report/report_media.h"
#include "plots/gnuplot.h"
#include "plots/page.h"

static void add_json_text(GString *json, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_string_append_c(json, '"');
    for (const char *at = valid; *at; at++) {
        if (*at == '"' || *at == '\\' || g_ascii_iscntrl(*at)) {
            g_string_append_printf(json, "\\u%04x", (unsigned)*at);
        } else {
            g_string_append_c(json, *at);
        }
    }
    g_string_append(json, "\",");
}

// Every value is followed by a comma, which this takes back at the end of an array or an object.
static void close_json(GString *json, char bracket) {
    if (json->str[json->len - 1] == ',') {
        g_string_truncate(json, json->len - 1);
    }
    g_string_append_printf(json, "%c,", bracket);
}

// Data --------------------------------------------------------------------------------------------

static void add_csv_row(GString *csv, const rbl_sheet *sheet, guint row) {
    for (guint column = 0; column < sheet->columns->len; column++) {
        const rbl_cell_value *value = rbl_sheet_value(sheet, row, column);
        if (value->is_number && !isnan(value->number)) {
            rbl_csv_rounded(csv, "%.8g", value->number);
        } else {
            rbl_csv_text(csv, value->is_number ? "" : rbl_sheet_text(sheet, row, column));
        }
    }
    rbl_csv_end_row(csv);
}

// Its points are the sheet's rows from `first` on.
static void add_series(GString *json, const rbl_series *series, const rbl_sheet *sheet,
                       guint first) {
    g_autofree char *token = rbl_page_token(series->algorithm ? series->algorithm : "");
    g_autoptr(GString) csv = g_string_new(NULL);
    add_json_text(g_string_append(json, "{\"algorithm\":"), token);
    for (guint row = first; row < first + series->points->len; row++) {
        add_csv_row(csv, sheet, row);
    }
    add_json_text(g_string_append(json, "\"csv\":"), csv->str);
    close_json(json, '}');
}

static void add_data(GString *json, const rbl_chart *chart) {
    g_autoptr(rbl_sheet) sheet = rbl_chart_sheet(chart);
    g_autoptr(GString) csv = g_string_new(NULL);
    for (guint column = 0; column < sheet->columns->len; column++) {
        rbl_csv_text(csv, rbl_sheet_heading(sheet, column));
    }
    rbl_csv_end_row(csv);
    add_json_text(g_string_append(json, "\"csv\":"), csv->str);
    g_string_append(json, "\"series\":[");
    guint first = 0;
    for (guint i = 0; i < chart->series->len; i++) {
        add_series(json, rbl_series_at(chart, i), sheet, first);
        first += rbl_series_at(chart, i)->points->len;
    }
    close_json(json, ']');
    if (chart->kind == RBL_CHART_RANKING || chart->kind == RBL_CHART_HEAT_MAP) {
        add_json_text(g_string_append(json, "\"seriesAre\":"),
                      chart->kind == RBL_CHART_RANKING ? "rows" : "columns");
    }
}

// Drawings ----------------------------------------------------------------------------------------

// Draws the chart at the first of the layouts that it fits. If it fits none, `drawn` has no SVG.
static bool draw(const rbl_chart *chart, const rbl_figure_layout *layouts, size_t count,
                 rbl_web_chart *drawn, GError **error) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GError) cause = NULL;
        rbl_figure_layout layout = layouts[i];
        layout.no_title = true;
        if (rbl_gnuplot_draw_for_web(chart, &layout, drawn, &cause)) {
            return true;
        }
        rbl_web_chart_clear(drawn);
        if (cause->domain != RBL_CHART_TOO_SMALL) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
    return true;
}

static bool ends_with(const GString *text, const char *ending) {
    return text->len >= strlen(ending) &&
           g_str_equal(text->str + text->len - strlen(ending), ending);
}

// gnuplot gives the corners of lines and areas to a hundredth of a pixel. A tenth deflates better.
static char *with_shorter_paths(const char *svg) {
    GString *shorter = g_string_new(NULL);
    bool in_tag = false;
    bool in_path = false;
    for (const char *at = svg; *at; at++) {
        if (*at == '<' || *at == '>') {
            in_tag = *at == '<';
        } else if (in_tag && *at == '\'') {
            in_path = ends_with(shorter, " d=") || ends_with(shorter, "points = ");
        }
        if (!(in_path && at[-2] == '.' && g_ascii_isdigit(*at))) {
            g_string_append_c(shorter, *at);
        }
    }
    return g_string_free(shorter, FALSE);
}

// Each coordinate is in tenths of a point from that of the spot before, which deflates well.
static void add_spots(GString *json, const GArray *spots) {
    long x = 0;
    long y = 0;
    g_string_append(json, "\"spots\":[");
    for (guint i = 0; i < spots->len; i++) {
        const rbl_chart_spot *spot = &g_array_index(spots, rbl_chart_spot, i);
        if (!(fabs(spot->x) + fabs(spot->y) < 1e6)) {
            g_string_append(json, "null,null,");
            continue;
        }
        g_string_append_printf(json, "%ld,%ld,", lround(10 * spot->x) - x,
                               lround(10 * spot->y) - y);
        x = lround(10 * spot->x);
        y = lround(10 * spot->y);
    }
    close_json(json, ']');
}

static void add_drawing(GString *json, const char *name, const rbl_web_chart *drawn) {
    if (!drawn->svg) {
        return;
    }
    g_string_append_printf(json, "\"%s\":{\"svg\":", name);
    g_autofree char *svg = with_shorter_paths(drawn->svg);
    add_json_text(json, svg);
    const struct {
        const char *name;
        double length;
    } lengths[] = {{"width", drawn->width}, {"height", drawn->height}, {"left", drawn->left},
                   {"right", drawn->right}, {"top", drawn->top},       {"bottom", drawn->bottom}};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(json, "\"%s\":%s,", lengths[i].name,
                               g_ascii_formatd(digits, sizeof digits, "%.1f", lengths[i].length));
    }
    g_string_append(json, "\"seriesOfPlot\":[");
    for (guint i = 0; i < drawn->series_of_plot->len; i++) {
        g_string_append_printf(json, "%d,", g_array_index(drawn->series_of_plot, gint32, i));
    }
    close_json(json, ']');
    add_spots(json, drawn->spots);
    close_json(json, '}');
}

// Markup ------------------------------------------------------------------------------------------

// The filter hides the whole chart once it hides all the algorithms in it.
static void add_algorithms(GString *html, const rbl_chart *chart) {
    g_autoptr(GPtrArray) tokens = rbl_names_new();
    for (guint i = 0; i < chart->series->len; i++) {
        if (!rbl_series_at(chart, i)->algorithm) {
            return;
        }
        g_autofree char *token = rbl_page_token(rbl_series_at(chart, i)->algorithm);
        rbl_names_add_once(tokens, token);
    }
    g_autofree char *list = rbl_names_join(tokens, " ");
    rbl_page_printf(html, " data-algorithm=\"%s\"", list);
}

// The sizes, in points, let the page keep room for the chart before it is opened.
static void add_plot(GString *html, const rbl_web_chart *wide, const rbl_web_chart *narrow) {
    const rbl_web_chart *phone = narrow->svg ? narrow : wide;
    if (!wide->svg) {
        g_string_append(html, "<p>It has too many rows or columns to be drawn.</p>");
        return;
    }
    rbl_page_printf(html,
                    "<div class=\"scrolls\"><div class=\"plot\" style=\"--wide-width:%.0f;"
                    "--wide-height:%.0f;--narrow-width:%.0f;--narrow-height:%.0f\"></div></div>",
                    wide->width, wide->height, phone->width, phone->height);
}

bool rbl_media_add_chart(rbl_media *media, const rbl_named_chart *named, GError **error) {
    static const rbl_figure_layout WIDE[] = {{.width = RBL_WIDE_CHART, .font_size = 9}, {0}};
    static const rbl_figure_layout NARROW[] = {{.width = RBL_NARROW_FIGURE, .font_size = 8.5},
                                               {.width = RBL_NARROW_FIGURE, .font_size = 7.5}};
    const rbl_chart *chart = named->chart;
    g_auto(rbl_web_chart) wide = {0};
    g_auto(rbl_web_chart) narrow = {0};
    if (!draw(chart, WIDE, G_N_ELEMENTS(WIDE), &wide, error) ||
        !draw(chart, NARROW, wide.svg ? G_N_ELEMENTS(NARROW) : 0, &narrow, error)) {
        return false;
    }
    GString *json = g_string_new("{");
    add_data(json, chart);
    add_drawing(json, "wide", &wide);
    add_drawing(json, "narrow", &narrow);
    close_json(json, '}');
    g_autoptr(GBytes) bundle = g_string_free_to_bytes(g_string_truncate(json, json->len - 1));

    g_autofree char *name = g_strconcat(named->title, " ", named->kind, NULL);
    g_autofree char *slug = rbl_figures_slug(name);
    rbl_page_printf(media->html, "<figure class=\"chart\" data-name=\"%s\"", slug);
    add_algorithms(media->html, chart);
    g_string_append(media->html, " data-bundle=\"");
    rbl_media_attach(media, named->title, named->kind, NULL, bundle);
    rbl_page_printf(media->html, "\"><figcaption><b>%s</b> <span>%s</span></figcaption>",
                    chart->subtitle, chart->title);
    add_plot(media->html, &wide, &narrow);
    rbl_page_printf(media->html, "<p class=\"footnote\">%s</p></figure>\n", chart->footer);
    return true;
}

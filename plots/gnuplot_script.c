// Places are written as fractions of the page, so the chart keeps its shape if a user edits its
// width or height.
#include "plots/gnuplot.h"
#include "plots/text_size.h"

#include <string.h>

// In gnuplot, backticks run commands even inside double quotes, and @ expands macros, so those are
// escaped. An octal escape would swallow a digit after it, so that digit is escaped too.
void rbl_gnuplot_append_text(GString *script, const char *text) {
    g_string_append_c(script, '"');
    bool escaped = false;
    for (const char *at = text; *at; at++) {
        escaped =
            g_ascii_iscntrl(*at) || strchr("\\\"'`@", *at) || (escaped && g_ascii_isdigit(*at));
        if (escaped) {
            g_string_append_printf(script, "\\%03o", (unsigned)(unsigned char)*at);
        } else {
            g_string_append_c(script, *at);
        }

        // gnuplot copies these into an SVG unescaped, so an invisible word joiner breaks them up.
        if (g_str_has_prefix(at, "&#x") || g_str_has_prefix(at, "]]>")) {
            g_string_append(script, "\u2060");
        }
    }
    g_string_append_c(script, '"');
}

void rbl_gnuplot_append_label(GString *script, const char *text) {
    g_autofree char *drawable = rbl_text_drawable(text);
    if (strcmp(drawable, text) == 0) {
        rbl_gnuplot_append_text(script, text);
        return;
    }
    rbl_gnuplot_append_text(g_string_append(script, "(format eq \"svg\" ? "), text);
    rbl_gnuplot_append_text(g_string_append(script, " : "), drawable);
    g_string_append_c(script, ')');
}

// Each terminal has its own units, so its factors make a font, a line and a marker the same size
// in all three.
static void put_terminal(GString *script, const rbl_chart_frame *frame, const char *name,
                         rbl_figure_format format) {
    g_string_append_printf(
        script,
        "# To redraw, give this file to gnuplot.\n"
        "# For another format (png, svg or pdf):  gnuplot -e 'format=\"pdf\"' THIS.gp\n"
        "if (!exists(\"format\")) { format = \"%s\" }\n"
        "width = %.4f; height = %.4f  # inches\n"
        "size = %.2f  # of the font, in points\n\n"
        "# Files are beside this script, wherever it is run from.\n"
        "folder = ARG0\n"
        "while (strlen(folder) > 0 && folder[strlen(folder):] ne \"/\") { folder = "
        "folder[1:strlen(folder) - 1] }\n"
        "stem = (folder[1:1] eq \"/\" ? \"\" : \"./\") . folder . ",
        RBL_FIGURE_FORMATS[format], frame->width / 72, frame->height / 72, frame->font_size);
    rbl_gnuplot_append_text(script, name);
    g_string_append(
        script,
        "\ndata = stem . \".dat\"\n\n"
        "set encoding utf8\n"
        "font(points) = sprintf(format eq \"svg\" ? \"sans-serif,%.2f\" : \"sans,%.2f\", "
        "format eq \"svg\" ? points / 0.75 : points)\n"
        "if (format eq \"png\") {\n"
        "    set terminal pngcairo noenhanced font font(size) size width * 300, height * 300 "
        "fontscale 3.125 linewidth 3.125 dashlength 2.5\n"
        "    marker = 0.36 * size\n}\n"
        "if (format eq \"svg\") {\n"
        "    set terminal svg noenhanced font font(size) size width * 96, height * 96 "
        "background \"white\"\n"
        "    marker = 0.085 * size\n}\n"
        "if (format eq \"pdf\") {\n"
        "    set terminal pdfcairo noenhanced font font(size) size width, height fontscale 0.75 "
        "linewidth 1.5\n"
        "    marker = 0.085 * size\n}\n"
        "set output stem . \".\" . format\n\n");
}

static void put_texts(GString *script, const rbl_chart_frame *frame) {
    static const char *const ALIGNMENTS[] = {
        [RBL_ALIGN_LEFT] = "left", [RBL_ALIGN_CENTRE] = "center", [RBL_ALIGN_RIGHT] = "right"};
    for (guint i = 0; i < frame->texts->len; i++) {
        const rbl_placed_text *line = &g_array_index(frame->texts, rbl_placed_text, i);
        g_string_append_printf(script, "set label %u ", i + 1);
        rbl_gnuplot_append_label(script, line->text);
        g_string_append_printf(script, " at screen %.4f, %.4f %s%s%s", line->x / frame->width,
                               1 - line->y / frame->height, ALIGNMENTS[line->alignment],
                               line->rotated ? " rotate by 90" : "",
                               line->faint ? " textcolor rgb \"#555555\"" : "");
        if (line->size != frame->font_size) {
            g_string_append_printf(script, " font font(%.2f)", line->size);
        }
        g_string_append_c(script, '\n');
    }
}

static void put_axis(GString *script, const rbl_axis_plan *plan, char axis) {
    if (plan->map == RBL_LOG_MAP) {
        g_string_append_printf(script, "set logscale %c\n", axis);
    } else if (plan->map == RBL_ASINH_MAP) {
        g_string_append_printf(
            script,
            "%c_knee = %.9e  # the axis is linear below this, to give zero a place\n"
            "set nonlinear %c via asinh(%c / %c_knee) inverse sinh(%c) * %c_knee\n",
            axis, plan->knee, axis, axis, axis, axis, axis);
    }
    g_string_append_printf(script, "set %crange [%.9e:%.9e]\n", axis, plan->low, plan->high);
    if (plan->floor > 0) {
        g_string_append_printf(
            script,
            "at_%c(value) = value < %g ? %g : value  # idle steps stand at the axis's end\n", axis,
            plan->floor, plan->floor);
    } else {
        g_string_append_printf(script, "at_%c(value) = value\n", axis);
    }
    g_string_append_printf(script, plan->ticks->len > 0 ? "set %ctics (" : "unset %ctics\n", axis);
    for (guint i = 0; i < plan->ticks->len; i++) {
        const rbl_tick *tick = &g_array_index(plan->ticks, rbl_tick, i);
        g_string_append_printf(script, "\"%s\" %.9g%s%s", tick->label, tick->value,
                               *tick->label ? "" : " 1", i + 1 < plan->ticks->len ? ", " : ")\n");
    }
}

static void put_area(GString *script, const rbl_chart *chart, const rbl_chart_frame *frame) {
    g_string_append_printf(script,
                           "\nset lmargin at screen %.4f\nset rmargin at screen %.4f\n"
                           "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
                           frame->left / frame->width, frame->right / frame->width,
                           1 - frame->top / frame->height, 1 - frame->bottom / frame->height);
    g_string_append(script,
                    chart->kind == RBL_CHART_HEAT_MAP ? "unset border\n" : "set border 3 lw 0.7\n");
    g_string_append(script,
                    "set tics nomirror out scale 0.5, 0.25\n"
                    "set grid xtics ytics lt 1 lw 0.5 lc rgb \"#e0e0e0\"\n"
                    "set xtics offset 0, (format eq \"svg\" ? 0.55 : 0.25)\n"
                    "# Each title says where its entry in the legend stands.\n"
                    "set key Left reverse samplen (format eq \"svg\" ? 2 : 2.6)\n"
                    "set errorbars 0.6 dt solid\n"
                    "set clip two\n"
                    "set pointintervalbox 1e-6  # or gnuplot blanks what is behind a marker\n");
    put_axis(script, &frame->x, 'x');
    put_axis(script, &frame->y, 'y');
}

GString *rbl_gnuplot_script(const rbl_chart *chart, const rbl_chart_frame *frame, const char *name,
                            rbl_figure_format format, GArray *series_of_plot) {
    GString *script = g_string_new(NULL);
    put_terminal(script, frame, name, format);
    put_texts(script, frame);
    put_area(script, chart, frame);
    rbl_gnuplot_append_plots(script, chart, frame, series_of_plot);
    return g_string_append_c(script, '\n');
}

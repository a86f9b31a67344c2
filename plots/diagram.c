#include "plots/diagram.h"

#include "plots/chart_axis.h"
#include "plots/layout.h"

#include <math.h>

// In points. The strokes of a plot whose longer side is less than FULL_SIZE are thinner.
enum { TICK = 2, LABEL_GAP = 1, FULL_SIZE = 190 };

// In units of the text's size.
static const double LINE = 1.2, LONGEST_LABEL = 20;

rbl_diagram *rbl_diagram_new(bool greyscale) {
    rbl_diagram *diagram = g_new0(rbl_diagram, 1);
    diagram->greyscale = greyscale;
    diagram->note = g_string_new(NULL);
    diagram->caption = "";
    diagram->legend = g_array_new(FALSE, FALSE, sizeof(rbl_legend_entry));
    return diagram;
}

void rbl_diagram_free(rbl_diagram *diagram) {
    for (size_t i = 0; i < RBL_MAX_PLOTS; i++) {
        cairo_surface_destroy(diagram->plots[i].image);
        g_clear_pointer(&diagram->plots[i].points, g_array_unref);
        g_clear_pointer(&diagram->plots[i].strokes, g_array_unref);
        for (size_t k = 0; k < RBL_MAX_CURVES; k++) {
            g_free(diagram->plots[i].curves[k].values);
        }
    }
    g_string_free(diagram->note, TRUE);
    g_array_unref(diagram->legend);
    g_free(diagram);
}

void rbl_plot_draw(rbl_plot *plot, const rbl_plot_point *points, uint32_t count, rbl_stroke style) {
    if (!plot->points) {
        plot->points = g_array_new(FALSE, FALSE, sizeof(rbl_plot_point));
        plot->strokes = g_array_new(FALSE, FALSE, sizeof(rbl_stroke));
    }
    style.first = plot->points->len;
    style.count = count;
    g_array_append_vals(plot->points, points, count);
    g_array_append_val(plot->strokes, style);
}

// Sizes -------------------------------------------------------------------------------------------

// The axes' text is a little smaller than the rest, where it can be.
static rbl_text_style axis_style(double font_size, PangoAlignment alignment) {
    return (rbl_text_style){.size = fmax(0.85 * font_size, fmin(font_size, RBL_SMALLEST_FONT)),
                            .alignment = alignment};
}

static double line_height(double font_size) {
    return LINE * axis_style(font_size, PANGO_ALIGN_LEFT).size;
}

static size_t plot_count(const rbl_diagram *diagram) { return diagram->plots[1].y.label ? 2 : 1; }

static double fraction_of(const rbl_plot_axis *axis, double value) {
    return axis->logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                             : (value - axis->low) / (axis->high - axis->low);
}

// Returns an array of rbl_tick, chosen as for a chart's axis of that length.
static GArray *ticks_of(const rbl_plot_axis *axis, rbl_axis_name name, double length,
                        double font_size) {
    rbl_axis_plan plan = {.map = axis->logarithmic ? RBL_LOG_MAP : RBL_LINEAR_MAP,
                          .low = axis->low,
                          .high = axis->high,
                          .ticks = g_array_new(FALSE, FALSE, sizeof(rbl_tick))};
    const rbl_tick_room room = {
        .name = name, .length = length, .font_size = axis_style(font_size, PANGO_ALIGN_LEFT).size};
    if (axis->high > axis->low) {
        rbl_axis_choose_ticks(&plan, axis->whole ? RBL_TICKS_WHOLE : RBL_TICKS_ROUND, NULL, room);
    }
    return plan.ticks;
}

// The axis's length is not known yet. A long one has the most digits, and a very short one may be
// labelled at its ends.
static double widest_label(const rbl_plot_axis *axis, double font_size) {
    static const double LENGTHS[] = {1, 1000};
    g_autoptr(GString) labels = g_string_new(NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(LENGTHS); k++) {
        g_autoptr(GArray) ticks = ticks_of(axis, RBL_Y_AXIS, LENGTHS[k], font_size);
        for (guint i = 0; i < ticks->len; i++) {
            g_string_append_printf(labels, "%s ", g_array_index(ticks, rbl_tick, i).label);
        }
    }
    return rbl_widest_word(labels->str, axis_style(font_size, PANGO_ALIGN_LEFT));
}

rbl_diagram_margins rbl_diagram_margins_of(const rbl_diagram *diagram, double font_size) {
    const double overhang = widest_label(&diagram->x, font_size) / 2;
    rbl_diagram_margins margins = {.left = overhang,
                                   .right = overhang,
                                   .top = line_height(font_size) / 2,
                                   .bottom = TICK + LABEL_GAP + 2 * line_height(font_size)};
    for (size_t i = 0; i < plot_count(diagram); i++) {
        margins.left =
            fmax(margins.left, TICK + LABEL_GAP + widest_label(&diagram->plots[i].y, font_size));
    }
    return margins;
}

double rbl_diagram_aspect(const rbl_diagram *diagram) {
    const rbl_plot_axis *up = &diagram->plots[0].y;
    if (diagram->to_scale) {
        return (up->high - up->low) / (diagram->x.high - diagram->x.low);
    }
    return plot_count(diagram) == 1 ? 0.62 : 0.85;
}

rbl_canvas_size rbl_diagram_least_size(const rbl_diagram *diagram, double font_size,
                                       uint32_t title_lines) {
    const rbl_text_style style = axis_style(font_size, PANGO_ALIGN_LEFT);
    const double line = line_height(font_size);
    double each = 2.5 * line;
    for (size_t i = 0; i < plot_count(diagram); i++) {
        const char *title = diagram->plots[i].y.label;
        const double length = title_lines > 1 ? rbl_widest_word(title, style)
                                              : rbl_measure_text(title, style, INFINITY).width;
        each = fmax(each, length + 1);
    }
    return (rbl_canvas_size){.width =
                                 fmax(rbl_measure_text(diagram->x.label, style, INFINITY).width + 1,
                                      3 * widest_label(&diagram->x, font_size)),
                             .height = (each + line) * (double)plot_count(diagram) - line};
}

double rbl_diagram_titles_width(double font_size, uint32_t title_lines) {
    return title_lines * line_height(font_size) + LABEL_GAP;
}

// The plots are a line apart, so that their ticks' labels cannot meet.
static rbl_rect place_of_plot(const rbl_canvas *canvas, const rbl_diagram *diagram, rbl_rect all,
                              size_t index) {
    const double gap = line_height(canvas->font_size);
    const double pitch = (all.height + gap) / (double)plot_count(diagram);
    return (rbl_rect){
        .x = all.x, .y = all.y + pitch * (double)index, .width = all.width, .height = pitch - gap};
}

// Drawing -----------------------------------------------------------------------------------------

static void draw_tick(cairo_t *cairo, double x, double y, double dx, double dy) {
    cairo_move_to(cairo, x, y);
    cairo_rel_line_to(cairo, dx, dy);
    cairo_stroke(cairo);
}

// A tick with no label is half as long.
static double tick_length(const rbl_tick *tick) { return *tick->label ? TICK : TICK / 2.0; }

static void draw_x_ticks(const rbl_canvas *canvas, const rbl_plot_axis *axis, rbl_rect in,
                         bool labelled) {
    const rbl_text_style style = axis_style(canvas->font_size, PANGO_ALIGN_CENTER);
    const double room = LONGEST_LABEL * style.size;
    g_autoptr(GArray) ticks = ticks_of(axis, RBL_X_AXIS, in.width, canvas->font_size);
    for (guint i = 0; i < ticks->len; i++) {
        const rbl_tick *tick = &g_array_index(ticks, rbl_tick, i);
        const double x = in.x + in.width * fraction_of(axis, tick->value);
        draw_tick(canvas->cairo, x, in.y + in.height, 0, tick_length(tick));
        rbl_draw_text(canvas, labelled ? tick->label : "", style, x - room / 2,
                      in.y + in.height + TICK + LABEL_GAP, room);
    }
}

static void draw_y_ticks(const rbl_canvas *canvas, const rbl_plot_axis *axis, rbl_rect in) {
    const rbl_text_style style = axis_style(canvas->font_size, PANGO_ALIGN_RIGHT);
    const double room = LONGEST_LABEL * style.size;
    g_autoptr(GArray) ticks = ticks_of(axis, RBL_Y_AXIS, in.height, canvas->font_size);
    for (guint i = 0; i < ticks->len; i++) {
        const rbl_tick *tick = &g_array_index(ticks, rbl_tick, i);
        const double y = in.y + in.height * (1 - fraction_of(axis, tick->value));
        draw_tick(canvas->cairo, in.x, y, -tick_length(tick), 0);
        rbl_draw_text(canvas, tick->label, style, in.x - TICK - LABEL_GAP - room,
                      y - line_height(canvas->font_size) / 2, room);
    }
}

static void draw_curve(const rbl_canvas *canvas, const rbl_curve *curve, const rbl_plot_axis *axis,
                       rbl_rect in) {
    cairo_t *cairo = canvas->cairo;
    for (size_t i = 0; i < curve->count; i++) {
        if (isfinite(curve->values[i])) {
            cairo_line_to(cairo, in.x + in.width * (double)i / (double)MAX(curve->count - 1, 1),
                          in.y + in.height * (1 - fraction_of(axis, curve->values[i])));
        } else {
            cairo_new_sub_path(cairo);
        }
    }
    rbl_set_paint(canvas, curve->colour);
    cairo_set_line_width(cairo, curve->width);
    cairo_stroke(cairo);
}

// A filled polygon is also outlined, which hides the seams that antialiasing would leave between it
// and its neighbours.
static void draw_stroke(const rbl_canvas *canvas, const rbl_plot *plot, const rbl_plot_axis *x,
                        rbl_stroke stroke, rbl_rect in) {
    cairo_t *cairo = canvas->cairo;
    const double scale = fmin(fmax(fmax(in.width, in.height) / FULL_SIZE, 0.6), 1);
    const double dashes[] = {2.5 * scale, 2 * scale};
    rbl_plot_point last = {0};
    for (uint32_t i = 0; i < stroke.count; i++) {
        const rbl_plot_point at = g_array_index(plot->points, rbl_plot_point, stroke.first + i);
        last.x = in.x + in.width * fmin(fmax(fraction_of(x, at.x), -10), 10);
        last.y = in.y + in.height * (1 - fmin(fmax(fraction_of(&plot->y, at.y), -10), 10));
        cairo_line_to(cairo, last.x, last.y);
    }
    rbl_set_paint(canvas, stroke.colour);
    cairo_set_dash(cairo, dashes, stroke.dashed ? 2 : 0, 0);
    if (stroke.count == 1) {
        rbl_draw_disc(canvas, last.x, last.y, scale * stroke.width, stroke.with_rim);
        return;
    }
    if (stroke.width == 0) {
        cairo_close_path(cairo);
        cairo_fill_preserve(cairo);
    }
    cairo_set_line_width(cairo, fmax(scale * stroke.width, 0.25));
    cairo_set_line_cap(cairo, stroke.dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cairo);
}

static void draw_content(const rbl_canvas *canvas, const rbl_plot *plot, const rbl_plot_axis *x,
                         rbl_rect in) {
    cairo_t *cairo = canvas->cairo;
    cairo_save(cairo);
    cairo_rectangle(cairo, in.x, in.y, in.width, in.height);
    cairo_clip(cairo);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    if (plot->image) {
        rbl_draw_image(canvas, plot->image, in);
    }
    for (size_t k = 0; k < RBL_MAX_CURVES; k++) {
        draw_curve(canvas, &plot->curves[k], &plot->y, in);
    }
    for (guint i = 0; plot->strokes && i < plot->strokes->len; i++) {
        draw_stroke(canvas, plot, x, g_array_index(plot->strokes, rbl_stroke, i), in);
    }
    cairo_restore(cairo);
}

void rbl_diagram_draw(const rbl_canvas *canvas, const rbl_diagram *diagram, rbl_rect in) {
    const size_t count = plot_count(diagram);
    for (size_t i = 0; i < count; i++) {
        const rbl_rect own = place_of_plot(canvas, diagram, in, i);
        draw_content(canvas, &diagram->plots[i], &diagram->x, own);
        rbl_set_paint(canvas, RBL_INK);
        cairo_set_line_width(canvas->cairo, 0.5);
        cairo_rectangle(canvas->cairo, own.x, own.y, own.width, own.height);
        cairo_stroke(canvas->cairo);
        draw_y_ticks(canvas, &diagram->plots[i].y, own);
        draw_x_ticks(canvas, &diagram->x, own, i + 1 == count);
    }
    rbl_draw_text(canvas, diagram->x.label, axis_style(canvas->font_size, PANGO_ALIGN_CENTER), in.x,
                  in.y + in.height + TICK + LABEL_GAP + line_height(canvas->font_size), in.width);
}

// The titles read upward.
void rbl_diagram_draw_titles(const rbl_canvas *canvas, const rbl_diagram *diagram, rbl_rect in) {
    const rbl_text_style style = axis_style(canvas->font_size, PANGO_ALIGN_CENTER);
    for (size_t i = 0; i < plot_count(diagram); i++) {
        const rbl_rect own = place_of_plot(canvas, diagram, in, i);
        const char *title = diagram->plots[i].y.label;
        const double thickness = rbl_measure_text(title, style, own.height).height;
        cairo_save(canvas->cairo);
        cairo_translate(canvas->cairo, own.x + own.width - LABEL_GAP - thickness,
                        own.y + own.height);
        cairo_rotate(canvas->cairo, -G_PI / 2);
        rbl_draw_text(canvas, title, style, 0, 0, own.height);
        cairo_restore(canvas->cairo);
    }
}

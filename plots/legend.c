#include "plots/legend.h"

#include <math.h>

// In units of the font's size.
static const double SYMBOL_GAP = 0.4, ENTRY_GAP = 1.1, LINE_GAP = 0.25, RAMP_LENGTH = 5,
                    LINE_LENGTH = 1.6;

uint32_t rbl_ramp_colour(const rbl_legend_entry *ramp, double fraction, bool greyscale) {
    const double place = fmin(fmax(fraction, 0), 1) * (double)(ramp->colour_count - 1);
    const size_t below = MIN((size_t)place, ramp->colour_count - 2);
    return rbl_colour_mix(rbl_paint_colour(ramp->colours[below], greyscale),
                          rbl_paint_colour(ramp->colours[below + 1], greyscale),
                          place - (double)below);
}

void rbl_legend_merge(GArray *legend, const GArray *more) {
    for (guint i = 0; i < more->len; i++) {
        const rbl_legend_entry *entry = &g_array_index(more, rbl_legend_entry, i);
        guint k = 0;
        while (k < legend->len &&
               strcmp(g_array_index(legend, rbl_legend_entry, k).label, entry->label) != 0) {
            k++;
        }
        if (k == legend->len) {
            g_array_append_vals(legend, entry, 1);
        }
    }
}

// The paints of one entry are variations of one thing, which in grey are hardly different.
static size_t swatch_count(const rbl_canvas *canvas, const rbl_legend_entry *entry) {
    return canvas->greyscale ? MIN(entry->colour_count, 1) : entry->colour_count;
}

static double symbol_width(const rbl_canvas *canvas, const rbl_legend_entry *entry) {
    const size_t swatches = swatch_count(canvas, entry);
    switch (entry->symbol) {
    case RBL_SYMBOL_SWATCHES:
        return canvas->font_size * (swatches > 1 ? 0.6 : 1) * (double)swatches;
    case RBL_SYMBOL_RAMP:
        return canvas->font_size * RAMP_LENGTH;
    case RBL_SYMBOL_LINE:
    case RBL_SYMBOL_DASHES:
        return canvas->font_size * LINE_LENGTH;
    default:
        return canvas->font_size * 0.7;
    }
}

static void draw_bar(const rbl_canvas *canvas, const rbl_legend_entry *entry, rbl_rect in) {
    enum { RAMP_STEPS = 30 };
    const bool is_ramp = entry->symbol == RBL_SYMBOL_RAMP;
    const size_t count = is_ramp ? RAMP_STEPS : swatch_count(canvas, entry);

    // Each step reaches to the bar's end and is covered by the next, which leaves no seams.
    for (size_t k = 0; k < count; k++) {
        const double start = in.width * (double)k / (double)count;
        const double fraction = (double)k / (RAMP_STEPS - 1);
        rbl_set_paint(canvas, is_ramp ? rbl_ramp_colour(entry, fraction, canvas->greyscale)
                                      : entry->colours[k]);
        cairo_rectangle(canvas->cairo, in.x + start, in.y, in.width - start, in.height);
        cairo_fill(canvas->cairo);
    }
    rbl_set_paint(canvas, 0x808080);
    cairo_set_line_width(canvas->cairo, 0.3);
    cairo_rectangle(canvas->cairo, in.x, in.y, in.width, in.height);
    cairo_stroke(canvas->cairo);
}

static void draw_symbol(const rbl_canvas *canvas, const rbl_legend_entry *entry, rbl_rect in) {
    cairo_t *cairo = canvas->cairo;
    const double middle = in.y + in.height / 2;
    const double dashes[] = {in.width / 5};
    cairo_save(cairo);
    cairo_new_path(cairo);
    rbl_set_paint(canvas, entry->colours[0]);
    if (entry->symbol == RBL_SYMBOL_SWATCHES || entry->symbol == RBL_SYMBOL_RAMP) {
        draw_bar(canvas, entry, in);
    } else if (entry->symbol == RBL_SYMBOL_LINE || entry->symbol == RBL_SYMBOL_DASHES) {
        const bool dashed = entry->symbol == RBL_SYMBOL_DASHES;
        cairo_set_dash(cairo, dashes, dashed ? 1 : 0, 0);
        cairo_set_line_width(cairo, dashed ? 0.6 : 1.4);
        cairo_move_to(cairo, in.x, middle);
        cairo_rel_line_to(cairo, in.width, 0);
        cairo_stroke(cairo);
    } else {
        const bool is_disc = entry->symbol == RBL_SYMBOL_DISC;
        rbl_draw_disc(canvas, in.x + in.width / 2, middle, in.width * (is_disc ? 0.9 : 0.35),
                      is_disc);
    }
    cairo_restore(cairo);
}

double rbl_legend_draw(const rbl_canvas *canvas, const GArray *legend, rbl_rect place) {
    const double font = canvas->font_size;
    const rbl_text_style style = {.size = font, .alignment = PANGO_ALIGN_LEFT};
    double x = 0;
    double top = 0;
    double bottom = 0;
    for (guint i = 0; i < legend->len; i++) {
        const rbl_legend_entry *entry = &g_array_index(legend, rbl_legend_entry, i);
        const double symbol = symbol_width(canvas, entry);
        const double indent = entry->colour_count > 0 ? symbol + SYMBOL_GAP * font : 0;
        const double room = fmax(place.width - indent, font);
        const rbl_canvas_size size = rbl_measure_text(entry->label, style, room);
        if (x > 0 && x + indent + size.width > place.width) {
            x = 0;
            top = bottom + LINE_GAP * font;
        }
        if (canvas->cairo && entry->colour_count > 0) {
            draw_symbol(canvas, entry,
                        (rbl_rect){.x = place.x + x,
                                   .y = place.y + top + 0.08 * font,
                                   .width = symbol,
                                   .height = font});
        }
        if (canvas->cairo) {
            rbl_draw_text(canvas, entry->label, style, place.x + x + indent, place.y + top, room);
        }
        x += indent + size.width + font * (entry->colour_count > 0 ? ENTRY_GAP : SYMBOL_GAP);
        bottom = fmax(bottom, top + size.height);
    }
    return bottom;
}

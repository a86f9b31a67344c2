#include "plots/canvas.h"

#include <math.h>

cairo_surface_t *rbl_image_new(int32_t width, int32_t height) {
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (cairo_surface_status(image) != CAIRO_STATUS_SUCCESS) {
        g_error("out of memory");
    }
    return image;
}

static void set_pattern(cairo_t *cairo, uint32_t paint) {
    enum { PERIOD = 18 }; // pixels
    g_autoptr(cairo_surface_t) tile = rbl_image_new(PERIOD, PERIOD);
    for (int32_t y = 0; y < PERIOD; y++) {
        for (int32_t x = 0; x < PERIOD; x++) {
            rbl_image_row(tile, y)[x] = rbl_paint_grey_at(paint, x, y, PERIOD);
        }
    }
    cairo_surface_mark_dirty(tile);
    cairo_set_source_surface(cairo, tile, 0, 0);
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, PERIOD / RBL_PATTERN_PERIOD, PERIOD / RBL_PATTERN_PERIOD);
    cairo_pattern_set_matrix(cairo_get_source(cairo), &matrix);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_REPEAT);
}

void rbl_set_paint(const rbl_canvas *canvas, uint32_t paint) {
    const uint32_t colour = rbl_paint_colour(paint, canvas->greyscale);
    if (canvas->greyscale && rbl_paint_pattern(paint) != RBL_SOLID) {
        set_pattern(canvas->cairo, paint);
    } else {
        cairo_set_source_rgb(canvas->cairo, (colour >> 16 & 0xff) / 255.0,
                             (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
    }
}

void rbl_draw_disc(const rbl_canvas *canvas, double x, double y, double diameter, bool with_rim) {
    cairo_new_path(canvas->cairo);
    cairo_arc(canvas->cairo, x, y, diameter / 2, 0, 2 * G_PI);
    cairo_fill_preserve(canvas->cairo);
    if (with_rim) {
        rbl_set_paint(canvas, RBL_INK);
        cairo_set_line_width(canvas->cairo, 0.5);
        cairo_stroke(canvas->cairo);
    }
    cairo_new_path(canvas->cairo);
}

// Images ------------------------------------------------------------------------------------------

static void stretch(cairo_t *cairo, cairo_surface_t *image, rbl_rect in) {
    cairo_save(cairo);
    cairo_translate(cairo, in.x, in.y);
    cairo_scale(cairo, in.width / cairo_image_surface_get_width(image),
                in.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_paint(cairo);
    cairo_restore(cairo);
}

void rbl_draw_image(const rbl_canvas *canvas, cairo_surface_t *image, rbl_rect in) {
    cairo_t *cairo = canvas->cairo;
    const int32_t width = cairo_image_surface_get_width(image);
    const int32_t height = cairo_image_surface_get_height(image);
    const int32_t across = (int32_t)ceil(in.width * canvas->pixels_per_point);
    const int32_t down = (int32_t)ceil(in.height * canvas->pixels_per_point);
    const bool is_raster =
        cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_IMAGE;
    if (is_raster && abs(width - across) <= 1 && abs(height - down) <= 1) {
        // Copy it pixel for pixel, which is sharper and much faster.
        cairo_user_to_device(cairo, &in.x, &in.y);
        cairo_save(cairo);
        cairo_identity_matrix(cairo);
        cairo_set_source_surface(cairo, image, round(in.x), round(in.y));
        cairo_paint(cairo);
        cairo_restore(cairo);
    } else if (!is_raster && (width > across + 1 || height > down + 1)) {
        const rbl_rect all = {.width = MIN(width, across), .height = MIN(height, down)};
        g_autoptr(cairo_surface_t) coarser = rbl_image_new((int32_t)all.width, (int32_t)all.height);
        cairo_t *scaling = cairo_create(coarser);
        cairo_set_source_rgb(scaling, 1, 1, 1);
        cairo_paint(scaling);
        stretch(scaling, image, all);
        cairo_destroy(scaling);
        stretch(cairo, coarser, in);
    } else {
        stretch(cairo, image, in);
    }
}

// Text --------------------------------------------------------------------------------------------

// Names such as "bit-runs" are not broken at their hyphens.
static void keep_words_whole(PangoLayout *layout, const char *text) {
    PangoAttrList *attributes = pango_attr_list_new();
    for (const char *hyphen = strchr(text, '-'); hyphen; hyphen = strchr(hyphen + 1, '-')) {
        if (g_ascii_isalnum(hyphen[1])) {
            PangoAttribute *joined = pango_attr_allow_breaks_new(FALSE);
            joined->start_index = (guint)(hyphen - text);
            joined->end_index = joined->start_index + 2;
            pango_attr_list_insert(attributes, joined);
        }
    }
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
}

// Unhinted text measures the same at every scale, so one layout serves every format.
static PangoLayout *lay_out(const char *text, rbl_text_style style, double width) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, FALSE);
    cairo_font_options_destroy(options);

    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    PangoFontDescription *font = pango_font_description_from_string("sans");
    pango_font_description_set_absolute_size(font, style.size * PANGO_SCALE);
    pango_font_description_set_weight(font,
                                      style.heading ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(layout, isfinite(width) ? (int)ceil(width * PANGO_SCALE) : -1);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_alignment(layout, style.alignment);
    pango_layout_set_text(layout, text, -1);
    keep_words_whole(layout, text);
    return layout;
}

rbl_canvas_size rbl_draw_text(const rbl_canvas *canvas, const char *text, rbl_text_style style,
                              double x, double y, double width) {
    if (!*text) {
        return (rbl_canvas_size){0};
    }
    g_autoptr(PangoLayout) layout = lay_out(text, style, width);
    if (canvas->cairo) {
        rbl_set_paint(canvas, style.heading ? 0x000000 : RBL_INK);
        cairo_move_to(canvas->cairo, x, y);
        pango_cairo_show_layout(canvas->cairo, layout);
        cairo_new_path(canvas->cairo);
    }
    PangoRectangle bounds;
    pango_layout_get_extents(layout, NULL, &bounds);
    return (rbl_canvas_size){.width = (double)bounds.width / PANGO_SCALE,
                             .height = (double)bounds.height / PANGO_SCALE};
}

rbl_canvas_size rbl_measure_text(const char *text, rbl_text_style style, double width) {
    return rbl_draw_text(&(rbl_canvas){0}, text, style, 0, 0, width);
}

double rbl_widest_word(const char *text, rbl_text_style style) {
    g_autofree char *one_a_line = g_strdelimit(g_strdup(text), " ", '\n');
    return rbl_measure_text(one_a_line, style, INFINITY).width;
}

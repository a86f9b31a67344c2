// Draws text, paints and images on a Cairo context. Lengths are in points.
#pragma once

#include "plots/paint.h"

#include <pango/pangocairo.h>

typedef struct {
    cairo_t *cairo;          // NULL to measure, and draw nothing
    double font_size;        // of labels and legends
    double pixels_per_point; // of the images that are drawn on it
    bool greyscale;
} rbl_canvas;

typedef struct {
    double size;
    PangoAlignment alignment;
    bool heading; // bold and black; other text is dark grey
} rbl_text_style;

typedef struct {
    double width, height;
} rbl_canvas_size;

typedef struct {
    double x, y, width, height;
} rbl_rect;

// The colour of text and of axes.
enum { RBL_INK = 0x262626 };

// Returns the size of text that is wrapped to a width, which may be INFINITY. Empty text has no
// height. The text is never read as markup.
rbl_canvas_size rbl_measure_text(const char *text, rbl_text_style style, double width);

// The same, and draws it. The width must be finite.
rbl_canvas_size rbl_draw_text(const rbl_canvas *canvas, const char *text, rbl_text_style style,
                              double x, double y, double width);

// Returns the least width to which the text can be wrapped without breaking a word.
double rbl_widest_word(const char *text, rbl_text_style style);

// Stretches an image over a rectangle. It is first scaled down if it is finer than the canvas
// needs.
void rbl_draw_image(const rbl_canvas *canvas, cairo_surface_t *image, rbl_rect in);

// Draws a disc in the current paint.
void rbl_draw_disc(const rbl_canvas *canvas, double x, double y, double diameter, bool with_rim);

// Sets the paint of what is drawn next.
void rbl_set_paint(const rbl_canvas *canvas, uint32_t paint);

// Returns a row of an image's pixels.
static inline uint32_t *rbl_image_row(cairo_surface_t *image, int32_t y) {
    return (void *)(cairo_image_surface_get_data(image) +
                    (ptrdiff_t)y * cairo_image_surface_get_stride(image));
}

// Returns a black RGB image, which the caller frees. Each side may have up to 32,767 pixels.
cairo_surface_t *rbl_image_new(int32_t width, int32_t height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

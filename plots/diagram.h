// A diagram is a 2D panel of a picture. It has one or two plots, one above the other, which
// share their horizontal axis. It borrows all of its text, apart from `note`.
#pragma once

#include "plots/legend.h"

typedef struct {
    const char *label;
    double low, high;
    bool logarithmic;
    bool whole; // it has ticks only at whole numbers
} rbl_plot_axis;

// Values that are evenly spaced from one end of the horizontal axis to the other. NaN leaves a gap.
typedef struct {
    float *values; // the diagram frees them
    size_t count;
    uint32_t colour; // a paint
    double width;    // in points
} rbl_curve;

typedef struct {
    double x, y;
} rbl_plot_point;

// A polyline through a range of a plot's points. If its width is 0 it is a filled polygon, and if
// it has one point it is a disc.
typedef struct {
    uint32_t first, count;
    uint32_t colour; // a paint
    double width;    // in points; it is less in a small diagram
    bool dashed;
    bool with_rim; // of a disc
} rbl_stroke;

enum { RBL_MAX_CURVES = 2, RBL_MAX_PLOTS = 2 };

typedef struct {
    rbl_plot_axis y;
    cairo_surface_t *image; // stretched over the plot; may be NULL; the diagram frees it
    rbl_curve curves[RBL_MAX_CURVES];
    GArray *points, *strokes; // see rbl_plot_draw
} rbl_plot;

typedef struct {
    rbl_plot_axis x;
    rbl_plot plots[RBL_MAX_PLOTS]; // those with no label are left out
    GString *note;                 // under this diagram
    const char *caption;           // under a whole picture of such diagrams
    GArray *legend;                // of rbl_legend_entry
    bool to_scale;                 // a unit is as long on both axes
    bool greyscale;                // its images must be grey
} rbl_diagram;

rbl_diagram *rbl_diagram_new(bool greyscale);
void rbl_diagram_free(rbl_diagram *diagram);

// Adds a shape on top of the earlier ones. The points are in the units of the axes, and are copied.
// The `first` and `count` of `style` are ignored.
void rbl_plot_draw(rbl_plot *plot, const rbl_plot_point *points, uint32_t count, rbl_stroke style);

// The room that the axes take round the plots, in points. The vertical axes' titles are not in it.
typedef struct {
    double left, right, top, bottom;
} rbl_diagram_margins;

rbl_diagram_margins rbl_diagram_margins_of(const rbl_diagram *diagram, double font_size);

// Returns the height over the width that suits the plots together. Only one that is to scale must
// keep it.
double rbl_diagram_aspect(const rbl_diagram *diagram);

// Returns the least size of the plots together. The vertical axes' titles may take `title_lines`.
rbl_canvas_size rbl_diagram_least_size(const rbl_diagram *diagram, double font_size,
                                       uint32_t title_lines);

// Returns the width of those titles.
double rbl_diagram_titles_width(double font_size, uint32_t title_lines);

// Draws the plots in a rectangle, and the axes round it.
void rbl_diagram_draw(const rbl_canvas *canvas, const rbl_diagram *diagram, rbl_rect in);

// Draws the titles of the vertical axes in a rectangle beside the plots.
void rbl_diagram_draw_titles(const rbl_canvas *canvas, const rbl_diagram *diagram, rbl_rect in);

// Lays a chart out on its page. Every piece of text is measured and given a place, so nothing
// overlaps or is cut off at any size. Places are in points from the page's top left corner.
#pragma once

#include "plots/chart_axis.h"
#include "plots/layout.h"

typedef enum { RBL_ALIGN_LEFT, RBL_ALIGN_CENTRE, RBL_ALIGN_RIGHT } rbl_alignment;

// One line of text. `y` is its middle, or if it is rotated then `x` is.
typedef struct {
    char *text;
    double x, y, size;
    rbl_alignment alignment;
    bool rotated; // it reads upward
    bool faint;
} rbl_placed_text;

typedef struct {
    double width, height, font_size;
    bool greyscale;
    double left, right, top, bottom; // the edges of the plotting area
    rbl_axis_plan x, y;
    GArray *texts; // of rbl_placed_text

    // Of rbl_placed_text, whose sample stands to its left. First come the series, or in a ranking
    // the kinds of point, and then the guides. A heat map has none.
    GArray *legend;
} rbl_chart_frame;

// Fails with RBL_CHART_TOO_SMALL if the layout leaves the data no room. Clear the frame either way.
bool rbl_chart_frame_init(rbl_chart_frame *frame, const rbl_chart *chart,
                          const rbl_figure_layout *layout, GError **error);
void rbl_chart_frame_clear(rbl_chart_frame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_chart_frame, rbl_chart_frame_clear)

#define RBL_CHART_TOO_SMALL (g_quark_from_static_string("rubble-chart-too-small"))

// The width of a legend's sample with the space round it, over the size of the font.
#define RBL_LEGEND_SAMPLE 3.4

// The width of each bar, and the offset of a series' bars from their categories, along the x axis.
double rbl_bar_width(const rbl_chart *chart);
double rbl_bar_offset(const rbl_chart *chart, guint series);

typedef struct {
    guint series;
    double x, y;
} rbl_chart_spot;

// Of rbl_chart_spot: where each point is drawn, in the order of rbl_chart_sheet's rows.
GArray *rbl_chart_spots(const rbl_chart *chart, const rbl_chart_frame *frame);

// In chart_legend.c -------------------------------------------------------------------------------

// Puts the legend to the right of the plotting area if the page is wide, and otherwise above it in
// as many columns as fit. It moves that edge of the area inward.
void rbl_place_legend(rbl_chart_frame *frame, const rbl_chart *chart, double page_height);

// The free space round the page's edge.
#define RBL_PAGE_MARGIN 2.0

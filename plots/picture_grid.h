// Where the parts of a picture stand on its page. Lengths are in points.
#pragma once

#include "plots/layout.h"
#include "plots/picture.h"

typedef struct {
    rbl_figure_layout layout;
    rbl_canvas_size page;
    size_t columns;
    double cell_width;           // of a panel with its text
    rbl_canvas_size content;     // of a scene, or of a diagram's plots
    rbl_diagram_margins margins; // round the content; 0 for scenes
    double titles_width;         // of the vertical axes' titles, which are left of the first column
    double top;                  // of the title, or of what comes first

    // The height of the text under each row of panels. The frames of a film share it.
    double text_heights[RBL_MAX_PANELS * RBL_MAX_PANELS];
} rbl_picture_grid;

// The width of a picture for which the layout gives none. One with little in it is narrower.
#define RBL_PICTURE_WIDTH (183 * RBL_POINTS_PER_MM)

// Chooses the number of columns and the size of the panels, from the picture's text and shape. If
// the layout's size cannot hold the picture, it returns false, and sets `*needed` to the width or
// the height that would. The other is then 0.
bool rbl_picture_grid_choose(rbl_picture_grid *grid, const rbl_picture *picture,
                             const rbl_figure_layout *layout, rbl_canvas_size *needed);

// In picture_draw.c -------------------------------------------------------------------------------

// Returns the room between the page's edge and its contents, and that between two columns.
double rbl_picture_margin(const rbl_figure_layout *layout);
double rbl_picture_column_gap(const rbl_picture *picture, const rbl_figure_layout *layout);

// Fills in the grid's text heights, and returns the height of the page that it needs.
double rbl_picture_measure(const rbl_picture *picture, rbl_picture_grid *grid);

// Returns the least width of a cell in which no word is broken.
double rbl_picture_text_width(const rbl_picture *picture, const rbl_figure_layout *layout);

// Returns the number of rows of panels.
size_t rbl_picture_row_count(const rbl_picture *picture, size_t columns);

// Draws the picture on white, with its images at the resolution that is given.
void rbl_picture_draw(const rbl_picture *picture, const rbl_picture_grid *grid, cairo_t *cairo,
                      double pixels_per_point);

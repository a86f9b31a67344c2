// How a chart or a picture is laid out for the page that it will stand on. Lengths are in points,
// which are 1/72 of an inch. All zero stands for the defaults.
#pragma once

#include <stdbool.h>

#define RBL_POINTS_PER_MM (72 / 25.4)

// No text in a figure is set smaller than this, unless the user asks for a smaller font.
#define RBL_SMALLEST_FONT 7.0

typedef struct {
    double width, height; // of the whole figure; 0 to choose one that suits it
    double font_size;     // of labels and legends; 0 to choose one that suits the width
    bool no_title;        // leaves out the title and the footnote, for a document's own caption
    bool greyscale;
} rbl_figure_layout;

// The size of labels and legends.
static inline double rbl_layout_font_size(const rbl_figure_layout *layout) {
    if (layout->font_size > 0) {
        return layout->font_size;
    }
    return layout->width > 0 && layout->width < 130 * RBL_POINTS_PER_MM ? 7.5 : 9;
}

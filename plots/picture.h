// A picture is a grid of panels with a title, a legend and a caption. Its panels are all scenes or
// all diagrams. In SVG and PDF the text is vector graphics and the scenes are embedded images,
// which keeps millions of faces printable.
#pragma once

#include "plots/diagram.h"

// A strip may have this many rows, and as many columns. Other pictures have this many panels.
enum { RBL_MAX_PANELS = 12 };

typedef struct {
    char *heading, *note;
    cairo_surface_t *image; // a shaded scene; NULL until the picture has been laid out
    rbl_diagram *diagram;   // NULL if the panel is a scene
} rbl_picture_panel;

// It owns all that it points to.
typedef struct {
    char *title, *caption;
    GArray *legend; // of rbl_legend_entry
    rbl_picture_panel *panels;
    size_t panel_count;
    double aspect; // of its scenes: their height over their width

    // In a strip, the panels make equal rows, which have these headings. The panels' own headings
    // are then the same in each row, and stand once above the columns. It is empty otherwise.
    GPtrArray *row_headings;
} rbl_picture;

rbl_picture *rbl_picture_new(const char *title, size_t panel_count);
void rbl_picture_free(rbl_picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_picture, rbl_picture_free)

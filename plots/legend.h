// The legend of a picture, which says what its paints stand for.
#pragma once

#include "plots/canvas.h"

typedef enum {
    RBL_SYMBOL_SWATCHES, // a square of each paint
    RBL_SYMBOL_RAMP,     // a bar that blends from each paint into the next
    RBL_SYMBOL_LINE,
    RBL_SYMBOL_DASHES,
    RBL_SYMBOL_DISC, // with a dark rim
    RBL_SYMBOL_DOT,
} rbl_legend_symbol;

// An entry with no paints is a heading for those that follow it.
typedef struct {
    const char *label;   // must outlive the picture
    uint32_t colours[6]; // paints
    size_t colour_count;
    rbl_legend_symbol symbol;
} rbl_legend_entry;

// Returns the colour at a fraction from 0 to 1 of the way along an entry's paints.
uint32_t rbl_ramp_colour(const rbl_legend_entry *ramp, double fraction, bool greyscale);

// Adds to an array of rbl_legend_entry those of `more` whose labels it lacks.
void rbl_legend_merge(GArray *legend, const GArray *more);

// Sets the entries in lines as wide as `place`, from its top down, and returns their height.
double rbl_legend_draw(const rbl_canvas *canvas, const GArray *legend, rbl_rect place);

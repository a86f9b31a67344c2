// Colours, as 0xRRGGBB, and markers. The first seven colours are from Okabe and Ito's set, which
// stays distinct under the common kinds of colour blindness.
#ifndef RBL_PLOTS_PALETTE_H
#define RBL_PLOTS_PALETTE_H

#include <stddef.h>
#include <stdint.h>

enum {
    RBL_ORANGE = 0xe69f00,
    RBL_SKY_BLUE = 0x56b4e9,
    RBL_GREEN = 0x009e73,
    RBL_YELLOW = 0xf0e442,
    RBL_BLUE = 0x0072b2,
    RBL_VERMILION = 0xd55e00,
    RBL_PURPLE = 0xcc79a7,
};

typedef struct {
    uint32_t colour;
    int marker; // a gnuplot point type
} rbl_style;

// The lists' lengths share no factor, so pairs repeat only after 90.
static inline rbl_style rbl_style_at(size_t position) {
    static const uint32_t COLOURS[] = {0x000000,      RBL_ORANGE, RBL_SKY_BLUE, RBL_GREEN, RBL_BLUE,
                                       RBL_VERMILION, RBL_PURPLE, 0x882255,     0x999933};
    static const int MARKERS[] = {4, 5, 9, 13, 11, 7, 15, 8, 6, 12};
    return (rbl_style){COLOURS[position % 9], MARKERS[position % 10]};
}

#endif

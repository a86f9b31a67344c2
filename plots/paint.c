#include "plots/paint.h"

#include <math.h>

enum { COLOUR_BITS = 0xffffff, GREY_BITS = 0x1f, EACH_CHANNEL = 0x010101 };

// From 0 to 255. The weights of the channels are those of Rec. 601.
static uint32_t grey_of(uint32_t paint) {
    const uint32_t step = paint >> RBL_GREY_SHIFT & GREY_BITS;
    if (step > 0) {
        return (step - 1) * 255 / RBL_GREY_STEPS;
    }
    return (299 * (paint >> 16 & 0xff) + 587 * (paint >> 8 & 0xff) + 114 * (paint & 0xff)) / 1000;
}

uint32_t rbl_paint_colour(uint32_t paint, bool greyscale) {
    return greyscale ? grey_of(paint) * EACH_CHANNEL : paint & COLOUR_BITS;
}

static bool is_on_pattern(rbl_pattern pattern, int32_t x, int32_t y, int32_t period) {
    switch (pattern) {
    case RBL_HATCHED:
        return 10 * ((x + y) % period) < 3 * period;
    case RBL_DOTTED:
        return 5 * (x % period) < 2 * period && 5 * (y % period) < 2 * period;
    case RBL_CROSS_HATCHED:
        return 6 * (x % period) < period || 6 * (y % period) < period;
    default:
        return false;
    }
}

// A pattern is dark on a light grey, and light on a dark one.
uint32_t rbl_paint_grey_at(uint32_t paint, int32_t x, int32_t y, int32_t period) {
    const uint32_t grey = grey_of(paint);
    if (is_on_pattern(rbl_paint_pattern(paint), x, y, period)) {
        return (grey > 100 ? grey / 4 : 200) * EACH_CHANNEL;
    }
    return grey * EACH_CHANNEL;
}

uint32_t rbl_paint_darken(uint32_t paint, double factor) {
    const uint32_t step = paint >> RBL_GREY_SHIFT & GREY_BITS;
    const uint32_t darker = step > 0 ? 1 + (uint32_t)lround((step - 1) * factor) : 0;
    return rbl_colour_mix(0, paint, factor) | darker << RBL_GREY_SHIFT |
           (uint32_t)rbl_paint_pattern(paint) << RBL_PATTERN_SHIFT;
}

uint32_t rbl_colour_mix(uint32_t from, uint32_t to, double fraction) {
    uint32_t colour = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        const double low = from >> shift & 0xff;
        const double high = to >> shift & 0xff;
        colour |= (uint32_t)lround(low + (high - low) * fraction) << shift;
    }
    return colour;
}

// A paint is a colour, with what stands for it in a greyscale picture. Its low 24 bits are
// 0xRRGGBB, so a plain colour is a paint too, and turns into the grey of its own luminance.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Few greys can be told apart on a lit surface, so a grey may have a pattern over it.
typedef enum { RBL_SOLID, RBL_HATCHED, RBL_DOTTED, RBL_CROSS_HATCHED } rbl_pattern;

// Bits 24 to 28 hold the grey, from 1 for black to 31 for white, and bits 29 and 30 the pattern.
enum { RBL_GREY_SHIFT = 24, RBL_GREY_STEPS = 30, RBL_PATTERN_SHIFT = 29 };

// `lightness` is from 0 for black to 100 for white.
#define RBL_PAINT(colour, lightness, pattern) \
    ((uint32_t)(colour) | (1U + ((lightness)*RBL_GREY_STEPS + 50U) / 100) << RBL_GREY_SHIFT | \
     (uint32_t)(pattern) << RBL_PATTERN_SHIFT)

// The distance from one line of a pattern to the next, in points.
#define RBL_PATTERN_PERIOD 1.9

static inline rbl_pattern rbl_paint_pattern(uint32_t paint) {
    return (rbl_pattern)(paint >> RBL_PATTERN_SHIFT & 3);
}

// Returns the paint as 0xRRGGBB, without any pattern.
uint32_t rbl_paint_colour(uint32_t paint, bool greyscale);

// Returns the paint's grey at a pixel, as 0xRRGGBB. Its pattern repeats every `period` pixels.
uint32_t rbl_paint_grey_at(uint32_t paint, int32_t x, int32_t y, int32_t period);

// Scales the paint's colour and its grey by a factor from 0 to 1.
uint32_t rbl_paint_darken(uint32_t paint, double factor);

// Interpolates linearly between two colours, at a fraction from 0 to 1.
uint32_t rbl_colour_mix(uint32_t from, uint32_t to, double fraction);

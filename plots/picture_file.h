// Turns pictures into the bytes of files. The caller frees what is returned.
#pragma once

#include "plots/output.h"
#include "plots/picture_grid.h"

// Returns the picture as an RGB image. It must have been shaded at about that resolution.
cairo_surface_t *rbl_picture_image(const rbl_picture *picture, const rbl_picture_grid *grid,
                                   double pixels_per_point);

// These return NULL if their library fails.

// As PNG, SVG or PDF. A PNG file stores its resolution, so it too has the size of the page.
GBytes *rbl_picture_encode(const rbl_picture *picture, const rbl_picture_grid *grid,
                           rbl_figure_format format, double pixels_per_point);

// As lossy WebP, which may have up to RBL_WEBP_MAX_SIDE pixels a side.
GBytes *rbl_image_encode_webp(cairo_surface_t *image);
enum { RBL_WEBP_MAX_SIDE = 16383 };

// Encodes images of one size as an animated GIF, which loops and pauses on its last frame.
// `frame_seconds` is the time from one frame to the next, or 0 for a slow pace. Frames that come
// faster than viewers can show them are left out.
GBytes *rbl_film_encode(const GPtrArray *frames, double frame_seconds);

// An animated GIF of pictures. All frames share one palette, so still parts never flicker.
#ifndef RBL_PLOTS_FILM_H
#define RBL_PLOTS_FILM_H

#include "plots/output.h"

#include <cairo.h>

// `frames` holds RGB image surfaces; smaller ones are padded with white. The film loops, and rests
// on its last frame. `frame_seconds` is the time from one frame to the next, or 0 for a slow pace.
// Frames that come faster than viewers can show them are left out.
bool rbl_film_write(const GPtrArray *frames, double frame_seconds, const char *path,
                    GError **error);

#endif

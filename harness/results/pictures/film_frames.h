// The frames of a film, which share one camera, one legend and one layout.
#pragma once

#include "harness/results/pictures/draft.h"

typedef struct {
    GPtrArray *drafts;    // of rbl_draft, surveyed and framed
    double frame_seconds; // from one frame to the next; 0 if the film has no pace of its own
} rbl_film_frames;

// The case must have an outcome. Returns false if a snapshot is damaged. Clear `film` either way.
bool rbl_film_frames_draft(rbl_film_frames *film, rbl_draft_source source);
void rbl_film_frames_clear(rbl_film_frames *film);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_film_frames, rbl_film_frames_clear)

// As rbl_picture_grid_choose, with room for the words of every frame.
bool rbl_film_frames_choose_grid(rbl_picture_grid *grid, const rbl_film_frames *film,
                                 const rbl_figure_layout *layout, rbl_canvas_size *needed);

// Shades the frames, and returns them as a GIF, or NULL if that fails.
GBytes *rbl_film_frames_encode(const rbl_film_frames *film, const rbl_picture_grid *grid,
                               double pixels_per_point);

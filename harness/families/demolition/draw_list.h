// Turns a keyframe into a list of coloured polygons, for the 3D picture or for the side view.
#pragma once

#include "harness/families/demolition/site_snapshot.h"
#include "harness/families/drawing.h"

typedef struct {
    rbl_vec3 corners[4]; // anticlockwise from outside
    uint32_t count, colour;
    rbl_face_role role;
} rbl_draw_polygon;

typedef struct {
    rbl_box view;
    GArray *polygons; // of rbl_draw_polygon: the backdrop, and then the bodies
    rbl_demolition_snapshot snapshot;
    const rbl_stored_keyframe *keyframe;
    rbl_face_role role;          // of the polygons that are added next
    rbl_face_role standing_role; // in a city, what stands is only scenery
} rbl_draw_list;

// Uses the latest keyframe up to the moment. Adds the bodies' colours to `legend`, and writes the
// time and the number of loose bodies in `note`. Returns false if the records are damaged.
bool rbl_draw_list_build(rbl_draw_list *list, const rbl_moment *moment, GArray *legend,
                         GString *note);
void rbl_draw_list_clear(rbl_draw_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_draw_list, rbl_draw_list_clear)

// The box is left out if it has flown far beyond the view.
void rbl_draw_list_add_box(const rbl_draw_list *list, rbl_box box, const rbl_pose *pose,
                           uint32_t colour);

// The colours that a piece of a kind may have in a state, and one piece's own shade of one of them.
const rbl_legend_entry *rbl_piece_hues(uint32_t kind, uint32_t state);
uint32_t rbl_piece_shade(uint32_t colour, uint32_t piece);

// Lists every state, and those kinds of piece that occur.
void rbl_demolition_legend(const rbl_demolition_snapshot *snapshot, GArray *legend);

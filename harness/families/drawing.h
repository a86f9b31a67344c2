// What the families' pictures share: mesh faces, boxes, the ground and legends.
#pragma once

#include "algorithms/core/mesh.h"
#include "plots/scene.h"

// Colours are 0xRRGGBB. RBL_HIDDEN is none, and marks a chunk that is not drawn.
enum { RBL_ANCHOR_GREY = 0x77706a, RBL_PLAIN_GREY = 0xd4d4d4, RBL_HIDDEN = 0x1000000 };
enum { RBL_GROUND_COLOUR = 0xe9e7e1 };

// Initialises an rbl_legend_entry from a label and its colours.
#define RBL_LEGEND(text, ...) \
    { \
        .label = (text), .colours = {__VA_ARGS__}, \
        .colour_count = RBL_COUNT(((uint32_t[]){__VA_ARGS__})) \
    }

// Appends an entry of one colour to an array of rbl_legend_entry. The label is copied.
void rbl_legend_add(GArray *legend, const char *label, uint32_t colour);

// A vertex p is drawn at p + shrink * (centre - p) + shift. Shrinking a piece opens seams that show
// its outline, and shifting it gives an exploded view.
typedef struct {
    rbl_vec3 centre;
    double shrink;
    rbl_vec3 shift;
    uint32_t colour;
} rbl_face_style;

// Draws one face of a mesh, with any number of corners.
void rbl_draw_face(rbl_scene *scene, const rbl_mesh *mesh, rbl_face face, rbl_face_style style);

// The corners of each side of a box, anticlockwise from outside, numbered as by rbl_box_corner.
extern const uint8_t RBL_BOX_SIDES[6][4];

// Draws an oriented box. `half_axes` go from its centre to the centres of three of its sides, and
// are right-handed.
void rbl_draw_box(rbl_scene *scene, rbl_vec3 centre, const rbl_vec3 half_axes[3], uint32_t colour);

// Aims the camera at `view`, and draws the bottom of that box as the ground.
void rbl_draw_ground(rbl_scene *scene, rbl_box view);

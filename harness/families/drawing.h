// What the families' pictures share: mesh faces, boxes, the ground and legends.
#pragma once

#include "algorithms/core/mesh.h"
#include "plots/palette.h"
#include "plots/scene.h"

// Paints, as in plots/paint.h.
enum {
    RBL_ANCHOR_GREY = RBL_PAINT(0x77706a, 74, RBL_CROSS_HATCHED),
    RBL_PLAIN_GREY = RBL_PAINT(0xd4d4d4, 94, RBL_SOLID),
    RBL_GROUND_COLOUR = 0xe9e7e1,
};

// It is no paint, and marks a chunk that is not drawn.
#define RBL_HIDDEN 0x80000000U

// The paints of what an algorithm and its reference each left standing or brought down.
enum {
    RBL_DOWN_IN_BOTH = RBL_PAINT(RBL_SKY_BLUE, 57, RBL_SOLID),
    RBL_WRONGLY_DOWN = RBL_PAINT(RBL_VERMILION, 18, RBL_SOLID),
    RBL_WRONGLY_STANDING = RBL_PAINT(RBL_YELLOW, 100, RBL_HATCHED),
};

// Initialises an rbl_legend_entry from a label and its paints, as swatches or as another symbol.
#define RBL_LEGEND(text, ...) RBL_LEGEND_AS(RBL_SYMBOL_SWATCHES, text, __VA_ARGS__)
#define RBL_LEGEND_AS(shape, text, ...) \
    { \
        .label = (text), .colours = {__VA_ARGS__}, \
        .colour_count = RBL_COUNT(((uint32_t[]){__VA_ARGS__})), .symbol = (shape) \
    }

// Appends an entry of one colour to an array of rbl_legend_entry. The label is copied.
void rbl_legend_add(GArray *legend, const char *label, uint32_t colour);

// Appends a heading for the entries that follow. The label must outlive the picture.
void rbl_legend_add_heading(GArray *legend, const char *label);

// Appends a count, with commas between its thousands, and then the word for one or for many.
void rbl_append_count(GString *text, uint64_t count, const char *one, const char *many);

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

// Draws the ground at the bottom of a box, before any face. In a picture it has no end.
void rbl_draw_ground(rbl_scene *scene, rbl_box view);

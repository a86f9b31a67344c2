// Finds the part of a scene that a camera should show, from the bounds of its faces.
#pragma once

#include "algorithms/core/geometry.h"

#include <glib.h>

// What the camera and the sun must see. Each box is in that viewer's own axes: x to the right, y
// down and z away, in the scene's units of length.
typedef struct {
    rbl_box camera, sun;
    bool cropped; // some debris lies outside
} rbl_framing;

#define RBL_EMPTY_FRAMING ((rbl_framing){.camera = RBL_EMPTY_BOX, .sun = RBL_EMPTY_BOX})

static inline rbl_framing rbl_framing_union(rbl_framing a, rbl_framing b) {
    return (rbl_framing){.camera = rbl_box_union(a.camera, b.camera),
                         .sun = rbl_box_union(a.sun, b.sun),
                         .cropped = a.cropped || b.cropped};
}

// A face that may be left out of the frame.
typedef struct {
    rbl_framing bounds;
    double area; // as the camera sees it
} rbl_debris_face;

// Widens the framing of a subject, whose faces have that area, to hold its debris (an array of
// rbl_debris_face). Debris is left out if little of it would widen it much.
rbl_framing rbl_framing_add_debris(rbl_framing subject, double subject_area, const GArray *debris);

// Returns the height of the frame over its width, with its margins.
double rbl_framing_aspect(const rbl_framing *framing);

// Returns the width and the height of the frame, with its margins, in x and y. Neither is 0.
rbl_vec3 rbl_framing_size(const rbl_framing *framing);

// Finds the part of a scene that a camera should show, from the bounds of its faces.
#pragma once

#include "algorithms/core/geometry.h"

#include <glib.h>

// Bounds as the camera and the sun see them. Each box is in that viewer's own axes: x to the right,
// y down and z away, in the scene's units of length.
typedef struct {
    rbl_box camera, sun;
} rbl_view_bounds;

#define RBL_NO_VIEW_BOUNDS ((rbl_view_bounds){.camera = RBL_EMPTY_BOX, .sun = RBL_EMPTY_BOX})

static inline rbl_view_bounds rbl_view_bounds_union(rbl_view_bounds a, rbl_view_bounds b) {
    return (rbl_view_bounds){.camera = rbl_box_union(a.camera, b.camera),
                             .sun = rbl_box_union(a.sun, b.sun)};
}

typedef struct {
    rbl_view_bounds subject;    // what must be seen
    rbl_box outskirts;          // in the camera's axes: with more debris, to show if there is room
    rbl_view_bounds everything; // with the scenery and all the debris
    bool cropped;               // some debris is not in the subject
} rbl_framing;

#define RBL_EMPTY_FRAMING \
    ((rbl_framing){.subject = RBL_NO_VIEW_BOUNDS, \
                   .outskirts = RBL_EMPTY_BOX, \
                   .everything = RBL_NO_VIEW_BOUNDS})

static inline rbl_framing rbl_framing_union(rbl_framing a, rbl_framing b) {
    return (rbl_framing){.subject = rbl_view_bounds_union(a.subject, b.subject),
                         .outskirts = rbl_box_union(a.outskirts, b.outskirts),
                         .everything = rbl_view_bounds_union(a.everything, b.everything),
                         .cropped = a.cropped || b.cropped};
}

// A face that may be left out of the frame.
typedef struct {
    rbl_view_bounds bounds;
    double area; // as the camera sees it
} rbl_debris_face;

// Widens the subject, whose faces have that area, to hold its debris (an array of rbl_debris_face).
// Debris is left out if little of it would widen the frame much.
rbl_framing rbl_framing_add_debris(rbl_framing framing, double subject_area, const GArray *debris);

// Returns what the camera shows, with margins, and what the shadow map covers. Neither box is flat.
// If there is no subject, the camera shows everything.
rbl_view_bounds rbl_framing_windows(const rbl_framing *framing);

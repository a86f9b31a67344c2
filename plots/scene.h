// A software rasteriser with deferred shading. Each face is drawn, as it arrives, into the camera's
// depth buffer and G-buffer, and into a shadow map for the sun. So occlusion is right even for
// faces that cross, and memory does not grow with their number. The camera is orthographic, and z
// is up.
#pragma once

#include "algorithms/core/geometry.h"

#include <cairo.h>
#include <glib.h>

// The camera stands `azimuth` degrees from +x toward +y, and `elevation` degrees above the horizon.
typedef struct {
    double azimuth, elevation;
} rbl_view;

#define RBL_DEFAULT_VIEW ((rbl_view){.azimuth = -57, .elevation = 27})

typedef struct {
    const char *label; // must outlive the scene
    uint32_t colours[6];
    size_t colour_count;
} rbl_legend_entry;

// An orthographic projection and its depth buffer. It maps a point to pixel coordinates, and to a
// depth in pixels that grows away from the viewer.
typedef struct {
    rbl_vec3 right, down, forward; // unit vectors
    rbl_vec3 origin;
    double scale; // pixels for each unit of length
    int32_t width, height;
    float *depths; // INFINITY where nothing was drawn
} rbl_projection;

typedef struct {
    uint32_t colour;
    int8_t normal[3]; // toward the camera, scaled to 127
} rbl_gbuffer_texel;

enum { RBL_MAX_CORNERS = 8 };

typedef struct {
    rbl_vec3 corners[RBL_MAX_CORNERS];
    uint32_t count, colour;
} rbl_scene_face;

typedef struct {
    // The caller fills in these four.
    bool closed;      // faces enclose solids and wind anticlockwise, so back faces are culled
    GString *note;    // under this scene
    GString *caption; // under a whole picture of such scenes
    GArray *legend;   // of rbl_legend_entry

    // If this is set, faces are appended to it as rbl_scene_face, and nothing is rasterised.
    GArray *captured;
    rbl_box frame; // as given to rbl_scene_frame

    rbl_view view;
    int32_t pixels; // along the longer side
    rbl_projection camera, sun;
    rbl_gbuffer_texel *gbuffer; // with an entry for each of the camera's pixels
} rbl_scene;

rbl_scene *rbl_scene_new(rbl_view view, int32_t pixels);
void rbl_scene_free(rbl_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_scene, rbl_scene_free)

// Aims the camera at a box. Call it once, before any face. The same box gives the same camera.
void rbl_scene_frame(rbl_scene *scene, rbl_vec3 low, rbl_vec3 high);

// Draws a planar convex face of 3 to RBL_MAX_CORNERS corners, in the colour 0xRRGGBB.
void rbl_scene_add_face(rbl_scene *scene, const rbl_vec3 *corners, size_t count, uint32_t colour);

// Lights the scene, and returns an RGB image on white, which the caller frees. The image has half
// the scene's resolution, so it is supersampled 2 × 2.
cairo_surface_t *rbl_scene_shade(const rbl_scene *scene);

// Returns the red, green and blue of 0xRRGGBB, each from 0 to 255.
static inline rbl_vec3 rbl_colour_channels(uint32_t colour) {
    return (rbl_vec3){colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff};
}

static inline rbl_vec3 rbl_project(const rbl_projection *projection, rbl_vec3 point) {
    const rbl_vec3 offset =
        rbl_vec3_scale(rbl_vec3_sub(point, projection->origin), projection->scale);
    return (rbl_vec3){rbl_vec3_dot(offset, projection->right),
                      rbl_vec3_dot(offset, projection->down),
                      rbl_vec3_dot(offset, projection->forward)};
}

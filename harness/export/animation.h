// An outcome as it changes with time: parts that move rigidly or deform, that appear and vanish,
// and whose faces change colour. `export` writes it as a glTF animation, and the report's viewer
// plays it. Time is counted in whole steps. Lengths are in metres, with z up.
#pragma once

#include "harness/family.h"

// The model ---------------------------------------------------------------------------------------

// The colour of a face that is not drawn. All others are 0xRRGGBB.
enum { RBL_UNSEEN = 0x1000000 };

// A paint is a colour that changes with time. It is `colour` from `step` on, and before that it is
// the paint `earlier`, which has a lower index. Paint 0 is never seen.
typedef struct {
    uint32_t earlier, step, colour;
} rbl_paint;

// What an exported file shows, since glTF has no colours that change.
typedef struct {
    const char *name; // a string constant
    uint32_t colour;
} rbl_surface;

// A convex polygon, anticlockwise from outside.
typedef struct {
    uint32_t first, count; // in its part's corners
    uint32_t surface, paint;
} rbl_painted_face;

// Between two keys, a part's centre moves in a straight line and the part turns at a steady rate.
typedef struct {
    uint32_t step;
    rbl_pose pose; // from the coordinates of the part's vertices to the world's
} rbl_pose_key;

typedef struct {
    char name[40];
    uint32_t first_step, last_step; // in which it exists
    GArray *faces;                  // of rbl_painted_face
    GArray *corners;                // of uint32_t: indices of vertices
    GArray *keys;                   // of rbl_pose_key, by rising step; empty if it stays in place

    // Of rbl_vec3. A part that deforms has all of them once for each of the `shape_steps` in turn.
    GArray *vertices;
    bool deforms;
} rbl_animated_part;

// The words that go with the scene, from `step` until the next caption.
typedef struct {
    uint32_t step;
    char *label; // of the moment, or the name of a still picture
    char *note, *text;
    GArray *legend; // of rbl_legend_entry
} rbl_animation_caption;

struct rbl_animation {
    GPtrArray *parts;    // of rbl_animated_part
    GArray *shape_steps; // of uint32_t, rising
    GArray *surfaces;    // of rbl_surface
    GArray *paints;      // of rbl_paint
    GHashTable *paint_indices;
    bool closed; // the faces enclose solids, so their backs are never seen

    // The steps go from 0 to `last_step`. Still pictures may follow, one in each further step.
    uint32_t last_step;
    uint32_t rest_step; // what is shown when nothing plays
    double step_length; // in `unit`
    const char *unit;   // NULL if the steps are separate moments, with nothing between them

    // Only the viewer uses these.
    rbl_box view;
    rbl_view camera;  // where it starts
    GArray *captions; // of rbl_animation_caption, by rising step
    double play_seconds;
};

rbl_animation *rbl_animation_new(void);
void rbl_animation_free(rbl_animation *animation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_animation, rbl_animation_free)

// Adds an empty part that exists throughout. The animation owns it.
rbl_animated_part *rbl_animation_add_part(rbl_animation *animation, const char *name_format, ...)
    G_GNUC_PRINTF(2, 3);

// Returns the index of the surface of that name, and adds it if it is new.
uint32_t rbl_animation_surface(rbl_animation *animation, const char *name, uint32_t colour);

// Returns the paint that is `paint` before `step`, and `colour` from then on.
uint32_t rbl_animation_repaint(rbl_animation *animation, uint32_t paint, uint32_t step,
                               uint32_t colour);

// Copies the words and the legend of a scene that has been drawn.
void rbl_animation_add_caption(rbl_animation *animation, uint32_t step, const char *label,
                               const rbl_scene *scene);

// Adds a face of vertices that the part has, or with the second, of new ones. They ignore `first`.
void rbl_part_add_face(rbl_animated_part *part, const uint32_t *corners, rbl_painted_face face);
void rbl_part_add_polygon(rbl_animated_part *part, const rbl_vec3 *corners, rbl_painted_face face);

static inline uint32_t rbl_part_shape_count(const rbl_animation *animation,
                                            const rbl_animated_part *part) {
    return part->deforms ? animation->shape_steps->len : 1;
}

// The number of vertices in one shape.
static inline uint32_t rbl_part_vertex_count(const rbl_animation *animation,
                                             const rbl_animated_part *part) {
    return part->vertices->len / rbl_part_shape_count(animation, part);
}

static inline rbl_box rbl_part_bounds(const rbl_animated_part *part) {
    return rbl_box_of_points((const void *)part->vertices->data, part->vertices->len);
}

// In pose_keys.c ----------------------------------------------------------------------------------

bool rbl_poses_equal(const rbl_pose *a, const rbl_pose *b);

// Appends a key, unless the last one is as late. Of a run of equal poses, only the ends are kept.
// The quaternion takes the sign that is nearer to the last key's, so that it turns the short way.
void rbl_pose_keys_append(GArray *keys, rbl_pose_key key);

// Marks the keys that are needed for no point of `box` to stray by more than `tolerance`. It also
// marks the first, the last, and those at which motion starts or stops. Marks that are set stay.
void rbl_pose_keys_choose(const rbl_pose_key *keys, uint32_t count, rbl_box box, double tolerance,
                          bool *needed);

// In capture.c ------------------------------------------------------------------------------------

// Returns a scene that draws nothing, but appends an rbl_scene_face to `faces` for each face.
rbl_scene *rbl_capture_scene_new(GArray *faces);

// Adds such faces to a part, each in its own colour throughout.
void rbl_part_add_drawn(rbl_animation *animation, rbl_animated_part *part, const GArray *faces,
                        uint32_t surface);

// Gives such a part its next shape, from the same faces drawn in other places.
void rbl_part_add_drawn_shape(rbl_animated_part *part, const GArray *faces);

typedef enum { RBL_CAPTURED, RBL_CAPTURE_TOO_LARGE, RBL_CAPTURE_DAMAGED } rbl_capture_result;

// Fills an empty animation with what a family's `draw` shows of an outcome: the frames of its film,
// and then its still pictures. `end` is the moment after the last step.
rbl_capture_result rbl_animation_capture(rbl_animation *animation, const rbl_family *family,
                                         const rbl_moment *end, uint32_t most_faces);

// In gltf_animation.c -----------------------------------------------------------------------------

// Returns a glTF file in which each part is a node. Steps must be measured in seconds. `binary`
// chooses .glb over .gltf. The caller owns the result.
GBytes *rbl_gltf_encode_animation(const rbl_animation *animation, bool binary);

// In gltf_packed.c --------------------------------------------------------------------------------

typedef struct {
    GBytes *glb; // the caller owns it
    uint32_t triangles;
    uint64_t fingerprint; // equal for scenes that look the same, whatever the order of their faces
} rbl_packed_scene;

// Packs an animation into a small .glb file of one mesh, for plots/viewer.js.
rbl_packed_scene rbl_gltf_pack_animation(const rbl_animation *animation);

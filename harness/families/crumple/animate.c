// Turns the keyframes of a crash into an animation, with a deforming mesh for each part of each
// body. The nodes on the two sides of a tear are stored apart from the start, so a mesh keeps its
// triangles throughout, and simply opens there.

#include "harness/export/animation.h"
#include "harness/export/index_table.h"
#include "harness/families/crumple/snapshot.h"
#include "harness/families/drawing.h"
#include "harness/store/layout.h"

static const char *const ROLES[] = {"panel", "wheel", "engine", "door", "glass"};

// Single precision can hold the difference between any two such coordinates.
static const double MAX_COORDINATE = 1e37;

static bool is_finite(const rbl_crumple_snapshot *keyframe) {
    bool finite = true;
    for (uint32_t i = 0; finite && i < keyframe->node_count; i++) {
        finite = rbl_vec3_length(rbl_crumple_point_vec3(keyframe->nodes[i])) < MAX_COORDINATE;
    }
    return finite;
}

// Adds a step to the animation's shapes, unless it has one that is as late.
static bool add_shape_step(rbl_animation *animation, uint32_t step) {
    if (step > RBL_MAX_STEPS || (animation->shape_steps->len > 0 && step <= animation->last_step)) {
        return false;
    }
    g_array_append_val(animation->shape_steps, step);
    animation->last_step = step;
    return true;
}

static void set_timeline(rbl_animation *animation, const rbl_record *problem, uint32_t wreck_step) {
    animation->rest_step = wreck_step;
    animation->step_length = RBL_CRUMPLE_FRAME;
    animation->unit = "s";
    animation->play_seconds = fmin(fmax(rbl_record_number(problem, RBL_FILM_SECONDS), 0), 60);
}

static uint32_t surface_of(rbl_animation *animation, rbl_crumple_label label) {
    const char *name = ROLES[label.sound == RBL_SOUNDS_GLASS ? RBL_CRUMPLE_GLASS : label.role];
    return rbl_animation_surface(animation, label.sound == RBL_SOUNDS_WOOD ? "wood" : name,
                                 rbl_crumple_unstrained_colour(label));
}

// A triangle is not seen once it has flown far away.
static uint32_t paint_of(rbl_animation *animation, const GArray *keyframes, uint32_t triangle) {
    uint32_t paint = 0;
    for (guint i = 0; i < keyframes->len; i++) {
        const rbl_crumple_snapshot *keyframe = &g_array_index(keyframes, rbl_crumple_snapshot, i);
        const rbl_box near = rbl_box_expand(keyframe->view, rbl_box_diagonal(keyframe->view));
        const rbl_crumple_point corner = keyframe->nodes[keyframe->corners[(size_t)3 * triangle]];
        const uint32_t colour = rbl_box_contains(near, rbl_crumple_point_vec3(corner))
                                    ? rbl_crumple_colour(keyframe, triangle)
                                    : RBL_UNSEEN;
        paint = rbl_animation_repaint(animation, paint, i > 0 ? keyframe->step : 0, colour);
    }
    return paint;
}

// `triangles` holds the indices of the part's own.
static void add_part(rbl_animation *animation, const GArray *keyframes, const GArray *triangles) {
    const rbl_crumple_snapshot *first = (const void *)keyframes->data;
    const rbl_crumple_label label = first->labels[g_array_index(triangles, uint32_t, 0)];
    rbl_animated_part *part = rbl_animation_add_part(animation, "body_%u_%s_%u", label.body,
                                                     ROLES[label.role], label.part);
    g_autoptr(GHashTable) vertices = rbl_index_table_new();
    g_autoptr(GArray) nodes = RBL_NEW_LIST(uint32_t);
    for (guint i = 0; i < triangles->len; i++) {
        const uint32_t triangle = g_array_index(triangles, uint32_t, i);
        uint32_t corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t node = first->corners[3 * triangle + k];
            corners[k] = rbl_index_table_intern(vertices, node, nodes->len);
            if (corners[k] == nodes->len) {
                g_array_append_val(nodes, node);
            }
        }
        const rbl_painted_face face = {.count = 3,
                                       .surface = surface_of(animation, label),
                                       .paint = paint_of(animation, keyframes, triangle)};
        rbl_part_add_face(part, corners, face);
    }
    part->deforms = true;
    for (guint i = 0; i < keyframes->len; i++) {
        for (guint k = 0; k < nodes->len; k++) {
            const rbl_vec3 at =
                rbl_crumple_point_vec3(first[i].nodes[g_array_index(nodes, uint32_t, k)]);
            g_array_append_val(part->vertices, at);
        }
    }
}

static void add_parts(rbl_animation *animation, const GArray *keyframes) {
    const rbl_crumple_snapshot *first = (const void *)keyframes->data;
    g_autoptr(GHashTable) indices = rbl_index_table_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < first->triangle_count; i++) {
        const uint64_t key =
            rbl_key_add(rbl_key_add(0, first->labels[i].body), first->labels[i].part);
        const uint32_t index = rbl_index_table_intern(indices, key, parts->len);
        if (index == parts->len) {
            g_ptr_array_add(parts, RBL_NEW_LIST(uint32_t));
        }
        g_array_append_val(parts->pdata[index], i);
    }
    for (guint i = 0; i < parts->len; i++) {
        add_part(animation, keyframes, parts->pdata[i]);
    }
}

bool rbl_crumple_animate_bodies(const rbl_moment *moment, const rbl_crumple_snapshot *wreck,
                                rbl_animation *animation) {
    g_autoptr(GArray) keyframes = RBL_NEW_LIST(rbl_crumple_snapshot);
    bool has_wreck = false;
    set_timeline(animation, moment->problem, wreck->step);
    for (uint32_t i = 0; i < wreck->keyframe_count; i++) {
        const rbl_crumple_snapshot keyframe = rbl_crumple_keyframe(wreck, i);
        if (is_finite(&keyframe) && add_shape_step(animation, keyframe.step)) {
            g_array_append_val(keyframes, keyframe);
            has_wreck = has_wreck || keyframe.step == wreck->step;
        }
    }
    animation->rest_step = MIN(animation->rest_step, animation->last_step);
    if (keyframes->len > 0) {
        add_parts(animation, keyframes);
    }
    return has_wreck;
}

// The ground and the obstacles are one part, which deforms if an obstacle moves.
static void add_setting(rbl_animation *animation, rbl_crumple_snapshot snapshot, bool stumps) {
    rbl_animated_part *part = rbl_animation_add_part(animation, "obstacles");
    for (uint32_t i = 0; i < snapshot.obstacle_count; i++) {
        part->deforms = part->deforms || (rbl_vec3_max_abs(snapshot.obstacles[i].velocity) > 0 &&
                                          animation->shape_steps->len > 1);
    }
    for (uint32_t shape = 0; shape < rbl_part_shape_count(animation, part); shape++) {
        g_autoptr(GArray) faces = RBL_NEW_LIST(rbl_scene_face);
        g_autoptr(rbl_scene) scene = rbl_capture_scene_new(faces);
        if (part->deforms) {
            snapshot.step = g_array_index(animation->shape_steps, uint32_t, shape);
        }
        const rbl_box view = rbl_crumple_draw_setting(scene, &snapshot, stumps);
        if (shape > 0) {
            rbl_part_add_drawn_shape(part, faces);
        } else {
            rbl_part_add_drawn(animation, part, faces,
                               rbl_animation_surface(animation, "obstacle", RBL_GROUND_COLOUR));
            rbl_animation_add_caption(animation, 0, "", scene);
            animation->view = view;
        }
    }
}

void rbl_crumple_animate_obstacles(const rbl_record *problem, const rbl_crumple_snapshot *start,
                                   rbl_animation *animation) {
    size_t count = 0;
    const uint32_t *steps = rbl_record_list(problem, RBL_FILM_STEPS, RBL_U32, &count);
    set_timeline(animation, problem, start->wreck_step);
    add_shape_step(animation, 0);
    for (size_t i = 0; i < count; i++) {
        add_shape_step(animation, steps[i]);
    }
    add_setting(animation, *start, false);
}

bool rbl_crumple_animate(const rbl_moment *moment, rbl_animation *animation) {
    rbl_crumple_snapshot wreck;
    if (!rbl_crumple_snapshot_read(&wreck, moment)) {
        return false;
    }
    rbl_crumple_animate_bodies(moment, &wreck, animation);
    add_setting(animation, wreck, true);
    return true;
}

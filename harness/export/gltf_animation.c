// Writes an animation with glTF's own means, so that any program can play it. A rigid part is a
// node at its centre, with tracks of translation and rotation. A part that deforms has a morph
// target for each of its shapes. A part that does not exist is scaled to nothing. Without the
// animation, the file shows the rest step.
#include "harness/export/animation.h"

#include "harness/export/gltf_writer.h"

typedef struct {
    rbl_gltf_writer file;
    const rbl_animation *animation;
    rbl_json_list samplers, channels;
    uint32_t rest_shape;
    guint weights_sampler; // which all the parts that deform share; G_MAXUINT until it is needed
} animation_writer;

#define APPEND_NUMBERS(array, ...) \
    g_array_append_vals((array), (double[]){__VA_ARGS__}, RBL_COUNT(((double[]){__VA_ARGS__})))

// Returns the sampler's index. `times` is an accessor.
static guint add_sampler(animation_writer *out, guint times, const GArray *values, guint width,
                         const char *interpolation) {
    g_string_append_printf(rbl_json_list_next(&out->samplers),
                           "{\"input\":%u,\"output\":%u,\"interpolation\":\"%s\"}", times,
                           rbl_gltf_add_floats(&out->file, values, width), interpolation);
    return out->samplers.count - 1;
}

// Lets a sampler drive a property of the latest node.
static void add_channel(animation_writer *out, guint sampler, const char *property) {
    g_string_append_printf(rbl_json_list_next(&out->channels),
                           "{\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}}", sampler,
                           out->file.nodes.count - 1, property);
}

// Meshes ------------------------------------------------------------------------------------------

// The rest shape is the mesh itself. Each other shape is a target, which has all the weight at its
// own step.
static guint weights_sampler(animation_writer *out) {
    const GArray *steps = out->animation->shape_steps;
    if (out->weights_sampler == G_MAXUINT) {
        g_autoptr(GArray) times = RBL_NEW_LIST(double);
        g_autoptr(GArray) weights = RBL_NEW_LIST(double);
        for (guint key = 0; key < steps->len; key++) {
            APPEND_NUMBERS(times,
                           g_array_index(steps, uint32_t, key) * out->animation->step_length);
            for (guint shape = 0; shape < steps->len; shape++) {
                if (shape != out->rest_shape) {
                    APPEND_NUMBERS(weights, shape == key ? 1 : 0);
                }
            }
        }
        out->weights_sampler =
            add_sampler(out, rbl_gltf_add_floats(&out->file, times, 1), weights, 1, "LINEAR");
    }
    return out->weights_sampler;
}

static void add_targets(animation_writer *out, const rbl_animated_part *part,
                        rbl_json_list *targets, rbl_json_list *names) {
    const size_t count = rbl_part_vertex_count(out->animation, part);
    const rbl_vec3 *shapes = (const void *)part->vertices->data;
    for (uint32_t shape = 0; part->deforms && shape < out->animation->shape_steps->len; shape++) {
        if (shape != out->rest_shape) {
            const guint offsets = rbl_gltf_add_positions(&out->file, shapes + shape * count, count,
                                                         shapes + out->rest_shape * count, count);
            g_string_append_printf(rbl_json_list_next(targets), "{\"POSITION\":%u}", offsets);
            g_string_append_printf(rbl_json_list_next(names), "\"step_%u\"",
                                   g_array_index(out->animation->shape_steps, uint32_t, shape));
        }
    }
}

static void add_primitive(animation_writer *out, const rbl_animated_part *part, uint32_t surface,
                          guint positions, const rbl_json_list *targets,
                          rbl_json_list *primitives) {
    g_autoptr(GArray) indices = RBL_NEW_LIST(uint32_t);
    for (guint f = 0; f < part->faces->len; f++) {
        const rbl_painted_face face = g_array_index(part->faces, rbl_painted_face, f);
        if (face.surface == surface) {
            rbl_gltf_append_fan(indices, &g_array_index(part->corners, uint32_t, face.first),
                                face.count);
        }
    }
    if (indices->len > 0) {
        GString *json = rbl_json_list_next(primitives);
        g_string_append_printf(json,
                               "{\"attributes\":{\"POSITION\":%u},\"indices\":%u,\"material\":%u",
                               positions, rbl_gltf_add_indices(&out->file, indices), surface);
        rbl_json_add_list(json, "targets", targets);
        g_string_append_c(json, '}');
    }
}

// Adds the mesh of the latest node.
static void add_mesh(animation_writer *out, const rbl_animated_part *part, rbl_vec3 centre) {
    const size_t count = rbl_part_vertex_count(out->animation, part);
    const rbl_vec3 *at_rest =
        &g_array_index(part->vertices, rbl_vec3, part->deforms ? out->rest_shape * count : 0);
    const guint positions = rbl_gltf_add_positions(&out->file, at_rest, count, &centre, 1);
    g_auto(rbl_json_list) targets = {0};
    g_auto(rbl_json_list) names = {0};
    g_auto(rbl_json_list) primitives = {0};
    add_targets(out, part, &targets, &names);
    for (uint32_t surface = 0; surface < out->animation->surfaces->len; surface++) {
        add_primitive(out, part, surface, positions, &targets, &primitives);
    }
    GString *json = rbl_json_list_next(&out->file.meshes);
    g_string_append_printf(json, "{\"name\":\"%s\"", part->name);
    rbl_json_add_list(json, "primitives", &primitives);
    if (targets.count > 0) {
        g_string_append_printf(json, ",\"extras\":{\"targetNames\":[%s]}", names.text->str);
        add_channel(out, weights_sampler(out), "weights");
    }
    g_string_append_c(json, '}');
}

// Nodes -------------------------------------------------------------------------------------------

// Gives the node its pose at the rest step, and its tracks if it moves.
static void add_motion(animation_writer *out, const rbl_animated_part *part, rbl_vec3 centre,
                       GString *node) {
    const rbl_pose_key *keys = (const void *)part->keys->data;
    g_autoptr(GArray) times = RBL_NEW_LIST(double);
    g_autoptr(GArray) translations = RBL_NEW_LIST(double);
    g_autoptr(GArray) rotations = RBL_NEW_LIST(double);
    size_t rest = 0;
    bool moves = false;
    for (guint i = 0; i < part->keys->len; i++) {
        const rbl_vec3 at = rbl_gltf_y_up(rbl_transform_point(&keys[i].pose, centre));
        const rbl_quat rotation = rbl_quat_normalize(keys[i].pose.rotation);
        const rbl_vec3 axis = rbl_gltf_y_up(rotation.vector);
        APPEND_NUMBERS(times, keys[i].step * out->animation->step_length);
        APPEND_NUMBERS(translations, at.x, at.y, at.z);
        APPEND_NUMBERS(rotations, axis.x, axis.y, axis.z, rotation.scalar);
        rest = keys[i].step <= out->animation->rest_step ? i : rest;
        moves = moves || !rbl_poses_equal(&keys[i].pose, &keys[0].pose);
    }
    rbl_json_add_numbers(node, "translation", &g_array_index(translations, double, 3 * rest), 3);
    rbl_json_add_numbers(node, "rotation", &g_array_index(rotations, double, 4 * rest), 4);
    if (moves) {
        const guint input = rbl_gltf_add_floats(&out->file, times, 1);
        add_channel(out, add_sampler(out, input, translations, 3, "LINEAR"), "translation");
        add_channel(out, add_sampler(out, input, rotations, 4, "LINEAR"), "rotation");
    }
}

// The scale jumps half-way between two steps, so that rounding cannot show a step wrongly.
static void add_lifetime(animation_writer *out, const rbl_animated_part *part, GString *node) {
    const rbl_animation *animation = out->animation;
    g_autoptr(GArray) times = RBL_NEW_LIST(double);
    g_autoptr(GArray) scales = RBL_NEW_LIST(double);
    const double at_start = part->first_step == 0 ? 1 : 0;
    APPEND_NUMBERS(times, 0);
    APPEND_NUMBERS(scales, at_start, at_start, at_start);
    if (part->first_step > 0) {
        APPEND_NUMBERS(times, (part->first_step - 0.5) * animation->step_length);
        APPEND_NUMBERS(scales, 1, 1, 1);
    }
    if (part->last_step < animation->last_step) {
        APPEND_NUMBERS(times, (part->last_step + 0.5) * animation->step_length);
        APPEND_NUMBERS(scales, 0, 0, 0);
    }
    if (times->len > 1) {
        const guint input = rbl_gltf_add_floats(&out->file, times, 1);
        add_channel(out, add_sampler(out, input, scales, 3, "STEP"), "scale");
    }
    if (animation->rest_step < part->first_step || animation->rest_step > part->last_step) {
        rbl_json_add_vector(node, "scale", (rbl_vec3){0});
    }
}

static void add_node(animation_writer *out, const rbl_animated_part *part) {
    const bool is_rigid = part->keys->len > 0;
    const rbl_vec3 centre = is_rigid ? rbl_box_centre(rbl_part_bounds(part)) : (rbl_vec3){0};
    g_string_append_printf(rbl_json_list_next(&out->file.roots), "%u", out->file.nodes.count);
    GString *node = rbl_json_list_next(&out->file.nodes);
    g_string_append_printf(node, "{\"name\":\"%s\",\"mesh\":%u", part->name,
                           out->file.meshes.count);
    add_mesh(out, part, centre);
    if (is_rigid) {
        add_motion(out, part, centre, node);
    }
    add_lifetime(out, part, node);
    g_string_append_c(node, '}');
}

GBytes *rbl_gltf_encode_animation(const rbl_animation *animation, bool binary) {
    const GArray *steps = animation->shape_steps;
    animation_writer out = {.animation = animation, .weights_sampler = G_MAXUINT};
    for (guint i = 0; i < steps->len && g_array_index(steps, uint32_t, i) <= animation->rest_step;
         i++) {
        out.rest_shape = i;
    }
    for (guint i = 0; i < animation->parts->len; i++) {
        const rbl_animated_part *part = animation->parts->pdata[i];
        if (part->faces->len > 0) {
            add_node(&out, part);
        }
    }
    for (guint i = 0; i < animation->surfaces->len; i++) {
        const rbl_surface surface = g_array_index(animation->surfaces, rbl_surface, i);
        rbl_gltf_add_material(&out.file, surface.name, surface.colour, !animation->closed);
    }
    if (out.channels.count > 0) {
        GString *json =
            g_string_append(rbl_json_list_next(&out.file.animations), "{\"name\":\"simulation\"");
        rbl_json_add_list(json, "samplers", &out.samplers);
        rbl_json_add_list(json, "channels", &out.channels);
        g_string_append_c(json, '}');
    }
    rbl_json_list_clear(&out.samplers);
    rbl_json_list_clear(&out.channels);
    return rbl_gltf_finish(&out.file, binary);
}

#include "harness/export/animation.h"

#include "harness/export/index_table.h"

static void free_part(gpointer data) {
    rbl_animated_part *part = data;
    g_array_unref(part->faces);
    g_array_unref(part->corners);
    g_array_unref(part->keys);
    g_array_unref(part->vertices);
    g_free(part);
}

static void clear_caption(gpointer data) {
    const rbl_animation_caption *caption = data;
    g_free(caption->label);
    g_free(caption->note);
    g_free(caption->text);
    g_array_unref(caption->legend);
}

rbl_animation *rbl_animation_new(void) {
    const rbl_animation animation = {
        .parts = g_ptr_array_new_with_free_func(free_part),
        .shape_steps = RBL_NEW_LIST(uint32_t),
        .surfaces = RBL_NEW_LIST(rbl_surface),
        .paints = RBL_NEW_LIST(rbl_paint),
        .paint_indices = rbl_index_table_new(),
        .camera = RBL_DEFAULT_VIEW,
        .captions = rbl_owning_list_new(sizeof(rbl_animation_caption), clear_caption)};
    const rbl_paint unseen = {.colour = RBL_UNSEEN};
    g_array_append_val(animation.paints, unseen);
    return g_memdup2(&animation, sizeof animation);
}

void rbl_animation_free(rbl_animation *animation) {
    g_ptr_array_unref(animation->parts);
    g_array_unref(animation->shape_steps);
    g_array_unref(animation->surfaces);
    g_array_unref(animation->paints);
    g_hash_table_unref(animation->paint_indices);
    g_array_unref(animation->captions);
    g_free(animation);
}

rbl_animated_part *rbl_animation_add_part(rbl_animation *animation, const char *name_format, ...) {
    rbl_animated_part *part = g_new(rbl_animated_part, 1);
    *part = (rbl_animated_part){.last_step = UINT32_MAX,
                                .faces = RBL_NEW_LIST(rbl_painted_face),
                                .corners = RBL_NEW_LIST(uint32_t),
                                .keys = RBL_NEW_LIST(rbl_pose_key),
                                .vertices = RBL_NEW_LIST(rbl_vec3)};
    va_list arguments;
    va_start(arguments, name_format);
    g_vsnprintf(part->name, sizeof part->name, name_format, arguments);
    va_end(arguments);
    g_ptr_array_add(animation->parts, part);
    return part;
}

uint32_t rbl_animation_surface(rbl_animation *animation, const char *name, uint32_t colour) {
    for (guint i = 0; i < animation->surfaces->len; i++) {
        if (g_str_equal(g_array_index(animation->surfaces, rbl_surface, i).name, name)) {
            return i;
        }
    }
    const rbl_surface added = {.name = name, .colour = rbl_paint_colour(colour, false)};
    return g_array_append_val(animation->surfaces, added)->len - 1;
}

uint32_t rbl_animation_repaint(rbl_animation *animation, uint32_t paint, uint32_t step,
                               uint32_t colour) {
    if (colour != RBL_UNSEEN) {
        colour = rbl_paint_colour(colour, false);
    }
    if (g_array_index(animation->paints, rbl_paint, paint).colour == colour) {
        return paint;
    }
    const uint64_t key = rbl_key_add(rbl_key_add(0, paint), (uint64_t)step << 32 | colour);
    const uint32_t index =
        rbl_index_table_intern(animation->paint_indices, key, animation->paints->len);
    if (index == animation->paints->len) {
        const rbl_paint added = {.earlier = paint, .step = step, .colour = colour};
        g_array_append_val(animation->paints, added);
    }
    return index;
}

void rbl_animation_add_caption(rbl_animation *animation, uint32_t step, const char *label,
                               const rbl_scene *scene) {
    const rbl_animation_caption caption = {.step = step,
                                           .label = g_strdup(label),
                                           .note = g_strdup(scene->note->str),
                                           .text = g_strdup(scene->caption->str),
                                           .legend = g_array_copy(scene->legend)};
    g_array_append_val(animation->captions, caption);
}

void rbl_part_add_face(rbl_animated_part *part, const uint32_t *corners, rbl_painted_face face) {
    face.first = part->corners->len;
    g_array_append_vals(part->corners, corners, face.count);
    g_array_append_val(part->faces, face);
}

void rbl_part_add_polygon(rbl_animated_part *part, const rbl_vec3 *corners, rbl_painted_face face) {
    face.first = part->corners->len;
    for (uint32_t k = 0; k < face.count; k++) {
        const uint32_t vertex = part->vertices->len + k;
        g_array_append_val(part->corners, vertex);
    }
    g_array_append_vals(part->vertices, corners, face.count);
    g_array_append_val(part->faces, face);
}

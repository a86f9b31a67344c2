// Draws a keyframe of a demolition.

#include "harness/families/demolition/draw_list.h"

static const rbl_legend_entry PARTICLES = RBL_LEGEND_AS(
    RBL_SYMBOL_DOT, "particles", [RBL_PARTICLE_DUST] = RBL_PAINT(0xb3a48a, 45, RBL_SOLID),
    [RBL_PARTICLE_SPARK] = RBL_PAINT(0xf0e442, 45, RBL_SOLID),
    [RBL_PARTICLE_GRIT] = RBL_PAINT(0x4a4540, 30, RBL_SOLID));

// Each particle is a small cube, at or above the ground. Those of dust are larger.
static void add_particles(const rbl_draw_list *list) {
    const double half_size = rbl_box_diagonal(list->view) / 900;
    const rbl_pose identity = {.rotation = RBL_NO_TURN};
    const rbl_stored_range range = list->keyframe->particles;
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        const rbl_stored_particle particle = list->snapshot.particles[i];
        const size_t kind = (size_t)fmin(fmax(particle.kind, 0), RBL_PARTICLE_KINDS - 1);
        const rbl_vec3 at = {particle.position.x, particle.position.y,
                             fmax(particle.position.z, 0)};
        const rbl_box cube = rbl_box_expand(
            (rbl_box){at, at}, kind == RBL_PARTICLE_DUST ? 1.6 * half_size : half_size);
        rbl_draw_list_add_box(list, cube, &identity, PARTICLES.colours[kind]);
    }
}

bool rbl_demolition_draw(const rbl_moment *moment, rbl_scene *scene) {
    g_auto(rbl_draw_list) list = {0};
    if (!rbl_draw_list_build(&list, moment, scene->legend, scene->note)) {
        return false;
    }
    list.role = RBL_FACE_OF_SCENERY;
    add_particles(&list);
    scene->closed = true;
    scene->in_metres = true;
    rbl_draw_ground(scene, list.view);
    for (guint i = 0; i < list.polygons->len; i++) {
        const rbl_draw_polygon *polygon = &g_array_index(list.polygons, rbl_draw_polygon, i);
        scene->role = polygon->role;
        rbl_scene_add_face(scene, polygon->corners, polygon->count, polygon->colour);
    }
    if (list.keyframe->particles.count > 0) {
        g_array_append_val(scene->legend, PARTICLES);
    }
    return true;
}

// Draws a keyframe of a demolition.

#include "harness/families/demolition/draw_list.h"

static const rbl_legend_entry PARTICLES = RBL_LEGEND_AS(
    RBL_SYMBOL_DOT, "particles", [RBL_PARTICLE_DUST] = RBL_PAINT(0xb3a48a, 45, RBL_SOLID),
    [RBL_PARTICLE_SPARK] = RBL_PAINT(0xf0e442, 45, RBL_SOLID),
    [RBL_PARTICLE_GRIT] = RBL_PAINT(0x4a4540, 30, RBL_SOLID));

static const double SURROUNDINGS = 0.08; // of the size of what falls in a city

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

// A city's subject is what falls in it. This gives a survey the place where the loose bodies of the
// last keyframe first stood, with some of its surroundings.
static void survey_fallen_buildings(rbl_scene *scene, const rbl_demolition_snapshot *snapshot) {
    const rbl_stored_range instances = snapshot->keyframes[snapshot->keyframe_count - 1].instances;
    rbl_box fallen = RBL_EMPTY_BOX;
    for (uint32_t i = instances.first; i < instances.first + instances.count; i++) {
        const rbl_stored_range body = snapshot->bodies[snapshot->instances[i].body];
        const bool is_loose = snapshot->instances[i].state != RBL_INSTANCE_STANDING;
        for (uint32_t k = 0; is_loose && k < body.count; k++) {
            const rbl_stored_box box = snapshot->piece_boxes[snapshot->members[body.first + k]];
            fallen = rbl_box_union(fallen, rbl_box_of_stored(box));
        }
    }
    if (fallen.low.x <= fallen.high.x) {
        const rbl_vec3 half = rbl_vec3_scale(rbl_box_size(fallen), 0.5);
        const double margin = SURROUNDINGS * rbl_box_diagonal(fallen);
        const rbl_vec3 half_axes[] = {
            {half.x + margin, 0, 0}, {0, half.y + margin, 0}, {0, 0, half.z}};
        scene->role = RBL_FACE_OF_SUBJECT;
        rbl_draw_box(scene, rbl_box_centre(fallen), half_axes, 0);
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
    if (list.standing_role == RBL_FACE_OF_SCENERY && rbl_scene_is_survey(scene)) {
        survey_fallen_buildings(scene, &list.snapshot);
    }
    if (moment->in_strip) {
        g_string_assign(scene->caption, "The numbers count bodies.");
    }
    if (list.keyframe->particles.count > 0) {
        g_array_append_val(scene->legend, PARTICLES);
    }
    return true;
}

#include "harness/families/stress/snapshot.h"

// Fractions of a chunk's size: the seam that shows its outline, and half the width of a crack.
static const double SEAM = 0.02, CRACK = 0.09;

// A captured scene has no pixels, and gets the seams and cracks of a picture of middling size.
static double pixels_per_metre(const rbl_scene *scene, const rbl_stress_snapshot *snapshot) {
    return scene->captured ? 1000 / rbl_box_diagonal(snapshot->bounds) : scene->camera.scale;
}

void rbl_stress_draw_chunks(rbl_scene *scene, const rbl_stress_snapshot *snapshot,
                            const uint32_t *colours) {
    const rbl_mesh *shapes = &snapshot->shapes;
    scene->closed = true;
    for (uint32_t f = 0; f < shapes->face_count; f++) {
        const int32_t chunk = shapes->faces[f].across;
        const rbl_face_style style = {
            .centre = snapshot->chunks[chunk].centre, .shrink = 2 * SEAM, .colour = colours[chunk]};
        if (style.colour != RBL_HIDDEN) {
            rbl_draw_face(scene, shapes, shapes->faces[f], style);
        }
    }

    // Without shapes, the chunks are boxes. A seam much thinner than a pixel would only alias, so
    // it is left out.
    for (size_t i = 0; shapes->face_count == 0 && i < snapshot->chunk_count; i++) {
        const rbl_vec3 size = rbl_box_size(snapshot->chunks[i].box);
        const double wanted = SEAM * fmin(size.x, fmin(size.y, size.z));
        const double seam = wanted * pixels_per_metre(scene, snapshot) > 0.6 ? wanted : 0;
        const rbl_vec3 half_axes[] = {
            {size.x / 2 - seam, 0, 0}, {0, size.y / 2 - seam, 0}, {0, 0, size.z / 2 - seam}};
        if (colours[i] != RBL_HIDDEN) {
            rbl_draw_box(scene, rbl_box_centre(snapshot->chunks[i].box), half_axes, colours[i]);
        }
    }
}

// A binary search, since the faces are sorted by chunk.
static uint32_t first_face_of(const rbl_mesh *shapes, uint32_t chunk) {
    uint32_t low = 0;
    for (uint32_t high = shapes->face_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if ((uint32_t)shapes->faces[middle].across < chunk) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// If the face lies in the plane of the contact, draws a bar along each of its edges.
static void outline_face(rbl_scene *scene, const rbl_mesh *shapes, rbl_face face,
                         const rbl_stored_contact *contact, double half_width, uint32_t colour) {
    for (uint32_t k = 0; k < face.count; k++) {
        const rbl_vec3 offset = rbl_vec3_sub(rbl_mesh_corner(shapes, face, k), contact->centre);
        if (!(fabs(rbl_vec3_dot(offset, contact->normal)) <= 1e-4 * half_width)) {
            return;
        }
    }
    for (uint32_t k = 0; k < face.count; k++) {
        const rbl_vec3 from = rbl_mesh_corner(shapes, face, k);
        const rbl_vec3 to = rbl_mesh_corner(shapes, face, (k + 1) % face.count);
        const rbl_vec3 half_edge = rbl_vec3_scale(rbl_vec3_sub(to, from), 0.5);
        const rbl_vec3 sideways = rbl_vec3_unit(rbl_vec3_cross(contact->normal, half_edge));
        const rbl_vec3 half_axes[] = {rbl_vec3_scale(contact->normal, half_width), half_edge,
                                      rbl_vec3_scale(sideways, half_width / 2)};
        rbl_draw_box(scene, rbl_vec3_add(from, half_edge), half_axes, colour);
    }
}

void rbl_stress_draw_crack(rbl_scene *scene, const rbl_stress_snapshot *snapshot, size_t joint,
                           uint32_t colour) {
    const rbl_stored_contact *contact = &snapshot->contacts[joint];
    const rbl_stored_pair pair = snapshot->joints[joint];
    const rbl_mesh *shapes = &snapshot->shapes;

    // The width follows the smaller chunk, but is at least three pixels.
    const double to_a = rbl_vec3_distance_squared(snapshot->chunks[pair.a].centre, contact->centre);
    const double to_b = rbl_vec3_distance_squared(snapshot->chunks[pair.b].centre, contact->centre);
    const double half_width =
        fmax(CRACK * sqrt(fmin(to_a, to_b)), 1.5 / pixels_per_metre(scene, snapshot));
    if (shapes->face_count == 0) {
        const rbl_vec3 bitangent = rbl_vec3_cross(contact->normal, contact->tangent);
        const rbl_vec3 half_axes[] = {
            rbl_vec3_scale(contact->normal, half_width),
            rbl_vec3_scale(contact->tangent, contact->half_size.along + half_width / 2),
            rbl_vec3_scale(bitangent, contact->half_size.across + half_width / 2)};
        rbl_draw_box(scene, contact->centre, half_axes, colour);
    }
    for (uint32_t f = first_face_of(shapes, pair.a);
         f < shapes->face_count && (uint32_t)shapes->faces[f].across == pair.a; f++) {
        outline_face(scene, shapes, shapes->faces[f], contact, half_width, colour);
    }
}

#include "scenarios/mesh/overlap.h"

// Long thin triangles, as in a fan, can make every box meet every other. The search then stops.
enum { MOST_TESTS_A_FACE = 400, FREE_TESTS = 20000000, MOST_BURIAL_TESTS = 100000 };

static gpointer key_of(uint32_t a, uint32_t b) {
    return GSIZE_TO_POINTER((gsize)MIN(a, b) << 32 | MAX(a, b));
}

// The edge's ends must be clearly on opposite sides.
static bool pierces(const rbl_mesh *mesh, rbl_face face, rbl_vec3 from, rbl_vec3 to, double slack,
                    rbl_vec3 *at) {
    const rbl_vec3 normal = rbl_vec3_unit(rbl_face_area(mesh, face));
    const double start = rbl_vec3_dot(normal, rbl_vec3_sub(from, rbl_mesh_corner(mesh, face, 0)));
    const double end = rbl_vec3_dot(normal, rbl_vec3_sub(to, rbl_mesh_corner(mesh, face, 0)));
    bool within = rbl_min(start, end) < -slack && rbl_max(start, end) > slack;
    *at = within ? rbl_vec3_step(from, rbl_vec3_sub(to, from), start / (start - end)) : from;
    for (uint32_t k = 0; within && k < 3; k++) {
        const rbl_vec3 corner = rbl_mesh_corner(mesh, face, k);
        const rbl_vec3 side = rbl_vec3_sub(rbl_mesh_corner(mesh, face, (k + 1) % 3), corner);
        within = rbl_vec3_dot(rbl_vec3_cross(normal, side), rbl_vec3_sub(*at, corner)) >
                 slack * rbl_vec3_length(side);
    }
    return within;
}

static bool has_corner(const rbl_mesh *mesh, rbl_face face, uint32_t vertex) {
    const uint32_t *corners = mesh->corners + face.first;
    return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex;
}

rbl_crossings rbl_find_crossings(const rbl_probe *probe) {
    const rbl_mesh *mesh = &probe->mesh;
    rbl_crossings found = {g_array_new(FALSE, FALSE, sizeof(rbl_shell_crossing)),
                           g_hash_table_new(NULL, NULL)};
    const rbl_box bounds = rbl_mesh_bounds(mesh);
    const double slack = 1e-11 * rbl_box_diagonal(bounds) + 1e-14 * rbl_box_reach(bounds);
    const uint64_t most_tests = FREE_TESTS + (uint64_t)MOST_TESTS_A_FACE * mesh->face_count;
    uint64_t tests = 0;
    for (uint32_t corner = 0; corner < mesh->corner_count && tests < most_tests; corner++) {
        const uint32_t from = mesh->corners[corner];
        const uint32_t to = mesh->corners[rbl_next_corner(corner)];
        const rbl_vec3 ends[] = {mesh->vertices[from], mesh->vertices[to]};
        rbl_box_search search = {&probe->faces, rbl_box_around(ends, 2)};
        for (uint32_t f = 0; from < to && rbl_box_search_next(&search, &f); tests++) {
            const rbl_face face = mesh->faces[f];
            rbl_shell_crossing crossing = {probe->shell_of[from], rbl_probe_shell(probe, f)};
            if (!has_corner(mesh, face, from) && !has_corner(mesh, face, to) &&
                pierces(mesh, face, ends[0], ends[1], slack, &crossing.at) &&
                g_hash_table_add(found.known, key_of(crossing.a, crossing.b))) {
                g_array_append_val(found.pairs, crossing);
            }
        }
    }
    return found;
}

bool rbl_shells_cross(const rbl_crossings *crossings, uint32_t a, uint32_t b) {
    return g_hash_table_contains(crossings->known, key_of(a, b));
}

void rbl_crossings_clear(rbl_crossings *crossings) {
    g_array_unref(crossings->pairs);
    g_hash_table_unref(crossings->known);
}

// Off the centre, which in a regular model often lies under an edge.
rbl_vec3 rbl_point_behind(const rbl_mesh *mesh, rbl_face face, double side) {
    const rbl_vec3 a = rbl_mesh_corner(mesh, face, 0);
    const rbl_vec3 area = rbl_face_area(mesh, face);
    rbl_vec3 point = rbl_vec3_step(a, rbl_vec3_sub(rbl_mesh_corner(mesh, face, 1), a), 0.31831);
    point = rbl_vec3_step(point, rbl_vec3_sub(rbl_mesh_corner(mesh, face, 2), a), 0.36788);
    return rbl_vec3_step(point, rbl_vec3_unit(area), -side * 1e-5 * sqrt(rbl_vec3_length(area)));
}

bool rbl_find_buried_face(const rbl_mesh *mesh, rbl_vec3 *where) {
    g_autoptr(rbl_probe) probe = rbl_probe_new(mesh);
    const rbl_box bounds = rbl_mesh_bounds(mesh);
    const double least_area = 1e-10 * rbl_box_diagonal(bounds) * rbl_box_reach(bounds);
    for (uint32_t f = 0; f < mesh->face_count; f += mesh->face_count / MOST_BURIAL_TESTS + 1) {
        *where = rbl_point_behind(mesh, mesh->faces[f], 1);
        if (rbl_vec3_length(rbl_face_area(mesh, mesh->faces[f])) > least_area &&
            rbl_probe_depth(probe, *where) > 1) {
            return true;
        }
    }
    return false;
}

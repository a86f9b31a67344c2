#include "scenarios/mesh/probe.h"

rbl_probe *rbl_probe_new(const rbl_mesh *mesh) {
    rbl_probe *probe = g_new0(rbl_probe, 1);
    probe->mesh = *mesh;
    probe->faces.memory = &probe->memory;
    rbl_need(RBL_RESIZE(&probe->memory, probe->faces.items, mesh->face_count));
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        probe->faces.items.items[f] = (rbl_box_item){rbl_face_bounds(mesh, mesh->faces[f]), f};
    }
    rbl_need(rbl_box_tree_build(&probe->faces));
    return probe;
}

void rbl_probe_free(rbl_probe *probe) {
    rbl_box_tree_release(&probe->faces);
    g_free(probe);
}

int32_t rbl_ray_crossing(const rbl_mesh *mesh, rbl_face face, rbl_vec3 point) {
    int32_t turns = 0;
    rbl_vec3 a = rbl_vec3_sub(rbl_mesh_corner(mesh, face, face.count - 1), point);
    for (uint32_t k = 0; k < face.count; k++) {
        const rbl_vec3 b = rbl_vec3_sub(rbl_mesh_corner(mesh, face, k), point);
        turns += a.y <= 0 && b.y > 0 && a.x * b.y > a.y * b.x;
        turns -= b.y <= 0 && a.y > 0 && b.x * a.y > b.y * a.x;
        a = b;
    }
    return turns != 0 && turns * rbl_vec3_dot(rbl_face_area(mesh, face), a) > 0 ? turns : 0;
}

rbl_box_search rbl_probe_above(const rbl_probe *probe, rbl_vec3 point) {
    return (rbl_box_search){&probe->faces, {point, {point.x, point.y, INFINITY}}};
}

int32_t rbl_probe_depth(const rbl_probe *probe, rbl_vec3 point) {
    int32_t depth = 0;
    rbl_box_search search = rbl_probe_above(probe, point);
    for (uint32_t f = 0; rbl_box_search_next(&search, &f);) {
        depth += rbl_ray_crossing(&probe->mesh, probe->mesh.faces[f], point);
    }
    return depth;
}

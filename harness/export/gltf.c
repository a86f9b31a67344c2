// glTF has single precision and y up. Each mesh is written relative to the origin of its node, so
// that a small piece far from the origin of the world keeps its digits. No normals are written,
// which tells a reader to shade the faces flat.
#include "harness/export/export.h"

#include "harness/export/gltf_writer.h"
#include "scenarios/number.h"

enum { OUTER_COLOUR = 0xaac5de, INNER_COLOUR = 0xe6a000 };

// Adds either the inner or the outer faces, with the material of that name.
static void add_primitive(rbl_gltf_writer *out, const rbl_mesh *mesh, guint positions, bool inner,
                          rbl_json_list *primitives) {
    g_autoptr(GArray) indices = RBL_NEW_LIST(uint32_t);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const rbl_face face = mesh->faces[f];
        if ((face.across != RBL_OUTSIDE) == inner) {
            rbl_gltf_append_fan(indices, mesh->corners + face.first, face.count);
        }
    }
    if (indices->len > 0) {
        g_string_append_printf(rbl_json_list_next(primitives),
                               "{\"attributes\":{\"POSITION\":%u},\"indices\":%u,\"material\":%d}",
                               positions, rbl_gltf_add_indices(out, indices), inner ? 1 : 0);
    }
}

// Returns the index of the node's mesh.
static guint add_mesh(rbl_gltf_writer *out, const rbl_mesh_node *node) {
    g_auto(rbl_json_list) primitives = {0};
    const guint positions =
        rbl_gltf_add_positions(out, node->mesh.vertices, node->mesh.vertex_count, &node->origin, 1);
    add_primitive(out, &node->mesh, positions, false, &primitives);
    add_primitive(out, &node->mesh, positions, true, &primitives);
    GString *mesh = rbl_json_list_next(&out->meshes);
    g_string_append_printf(mesh, "{\"name\":\"%s\"", node->name);
    rbl_json_add_list(mesh, "primitives", &primitives);
    g_string_append_c(mesh, '}');
    return out->meshes.count - 1;
}

static void add_node(rbl_gltf_writer *out, const rbl_mesh_node *nodes, uint32_t index,
                     const rbl_json_list *children) {
    const rbl_mesh_node *node = &nodes[index];
    GString *json = rbl_json_list_next(&out->nodes);
    g_string_append_printf(json, "{\"name\":\"%s\"", node->name);
    if (node->mesh.face_count > 0) {
        g_string_append_printf(json, ",\"mesh\":%u", add_mesh(out, node));
    }
    rbl_json_add_list(json, "children", children);
    if (node->mass > 0) {
        g_string_append_printf(json, ",\"extras\":{\"mass\":%s}",
                               rbl_number_write(node->mass).text);
    }
    const rbl_vec3 parent_origin = node->parent ? nodes[node->parent - 1].origin : (rbl_vec3){0};
    rbl_json_add_vector(json, "translation",
                        rbl_gltf_y_up(rbl_vec3_sub(node->origin, parent_origin)));
    g_string_append_c(json, '}');
}

GBytes *rbl_gltf_encode(const rbl_mesh_node *nodes, uint32_t count, bool binary) {
    rbl_gltf_writer out = {0};
    g_autofree rbl_json_list *children = g_new0(rbl_json_list, count);
    for (uint32_t i = 0; i < count; i++) {
        rbl_json_list *siblings = nodes[i].parent ? &children[nodes[i].parent - 1] : &out.roots;
        g_string_append_printf(rbl_json_list_next(siblings), "%u", i);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_node(&out, nodes, i, &children[i]);
        rbl_json_list_clear(&children[i]);
    }
    if (out.meshes.count > 0) {
        rbl_gltf_add_material(&out, "outer", OUTER_COLOUR, false);
        rbl_gltf_add_material(&out, "inner", INNER_COLOUR, false);
    }
    return rbl_gltf_finish(&out, binary);
}

#include "harness/export/grid_mesh.h"

#include "harness/export/gltf_writer.h"
#include "harness/export/index_table.h"

enum { LEAST_CELLS = 4096 };

rbl_grid rbl_grid_for(rbl_box box) {
    const double cell = rbl_vec3_max_abs(rbl_box_size(box)) / LEAST_CELLS;
    if (!isnormal(cell) || !isfinite(rbl_box_diagonal(box))) {
        return (rbl_grid){.spacing = 1};
    }
    const double spacing = exp2(floor(log2(cell)));
    const rbl_vec3 low = rbl_vec3_scale(box.low, 1 / spacing);
    return (rbl_grid){
        .origin = rbl_vec3_scale((rbl_vec3){round(low.x), round(low.y), round(low.z)}, spacing),
        .spacing = spacing};
}

// The threshold is not one half, which designed shapes often hit exactly, and where outcomes that
// differ only by rounding would part. NaN becomes the lowest value.
static int32_t round_cells(double cells) {
    return (int32_t)floor(rbl_min(rbl_max(cells, -INT16_MAX), INT16_MAX) + 0.4987);
}

rbl_int3 rbl_grid_cells(const rbl_grid *grid, rbl_vec3 offset) {
    const rbl_vec3 cells = rbl_vec3_scale(offset, 1 / grid->spacing);
    return (rbl_int3){round_cells(cells.x), round_cells(cells.y), round_cells(cells.z)};
}

// A copy of a part that is being reduced. A face with no corners has been dropped.
typedef struct {
    uint32_t shape_count, vertex_count, face_count;
    rbl_int3 *vertices;
    uint32_t *corners;
    rbl_painted_face *faces;
} polygons;

// Vertices that are together in every shape become one. An edge that has no length is then removed.
static void weld(const polygons *mesh) {
    g_autoptr(GHashTable) firsts = rbl_index_table_new();
    g_autofree uint32_t *welded = g_new(uint32_t, mesh->vertex_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint64_t key = 0;
        for (size_t shape = 0; shape < mesh->shape_count; shape++) {
            key = rbl_key_add(key,
                              rbl_grid_point_key(mesh->vertices[shape * mesh->vertex_count + v]));
        }
        welded[v] = rbl_index_table_intern(firsts, key, v);
    }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        rbl_painted_face *face = &mesh->faces[f];
        uint32_t *corners = mesh->corners + face->first;
        uint32_t kept = 0;
        for (uint32_t k = 0; k < face->count; k++) {
            const uint32_t vertex = welded[corners[k]];
            if (kept == 0 || (vertex != corners[kept - 1] && vertex != corners[0])) {
                corners[kept++] = vertex;
            }
        }
        face->count = kept >= 3 && face->paint != 0 ? kept : 0;
    }
}

static uint64_t edge_key(uint64_t seed, uint32_t from, uint32_t to) {
    return rbl_key_add(seed, (uint64_t)from << 32 | to);
}

// Two faces with the same edges in opposite directions are inside a solid, if they are seen
// together.
static void drop_inner_faces(const polygons *mesh, const uint64_t *lifetimes) {
    g_autoptr(GHashTable) unmatched = rbl_index_table_new();
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        rbl_painted_face *face = &mesh->faces[f];
        const uint32_t *corners = mesh->corners + face->first;
        uint64_t front = 0;
        uint64_t back = 0;
        for (uint32_t k = 0; k < face->count; k++) {
            const uint32_t next = corners[(k + 1) % face->count];
            front += edge_key(lifetimes[face->paint], corners[k], next);
            back += edge_key(lifetimes[face->paint], next, corners[k]);
        }
        const uint32_t twin = rbl_index_table_find(unmatched, back);
        if (twin != RBL_NOT_FOUND && mesh->faces[twin].count > 0) {
            mesh->faces[twin].count = face->count = 0;
        } else {
            rbl_index_table_set(unmatched, front, f);
        }
    }
}

// Whether three vertices lie in this order on one line. The products are exact.
static bool in_line(const polygons *mesh, uint32_t first, uint32_t middle, uint32_t last) {
    const rbl_int3 a = mesh->vertices[first];
    const rbl_int3 b = mesh->vertices[middle];
    const rbl_int3 c = mesh->vertices[last];
    const rbl_vec3 in = {b.x - a.x, b.y - a.y, b.z - a.z};
    const rbl_vec3 out = {c.x - b.x, c.y - b.y, c.z - b.z};
    return rbl_vec3_max_abs(rbl_vec3_cross(in, out)) == 0 && rbl_vec3_dot(in, out) > 0;
}

// If the quad `other` lies across edge `k` of the quad `own`, and the two make one quad, `own`
// grows over it.
static void absorb(const polygons *mesh, uint32_t own, uint32_t k, uint32_t other) {
    uint32_t *mine = mesh->corners + mesh->faces[own].first;
    const uint32_t *theirs = mesh->corners + mesh->faces[other].first;
    for (uint32_t j = 0; j < mesh->faces[other].count; j++) {
        if (theirs[j] == mine[(k + 1) % 4] && theirs[(j + 1) % 4] == mine[k] &&
            in_line(mesh, mine[(k + 3) % 4], mine[k], theirs[(j + 2) % 4]) &&
            in_line(mesh, mine[(k + 2) % 4], theirs[j], theirs[(j + 3) % 4])) {
            mine[k] = theirs[(j + 2) % 4];
            mine[(k + 1) % 4] = theirs[(j + 3) % 4];
            mesh->faces[other].count = 0;
        }
    }
}

// Greedy meshing: each quad absorbs the earlier ones of its paint that share a whole edge with it.
static void merge_quads(const polygons *mesh) {
    g_autoptr(GHashTable) edges = rbl_index_table_new();
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const rbl_painted_face face = mesh->faces[f];
        const uint32_t *corners = mesh->corners + face.first;
        for (uint32_t k = 0; face.count == 4 && k < 4; k++) {
            const uint32_t other =
                rbl_index_table_find(edges, edge_key(face.paint, corners[(k + 1) % 4], corners[k]));
            if (other != RBL_NOT_FOUND) {
                absorb(mesh, f, k, other);
            }
        }
        for (uint32_t k = 0; face.count == 4 && k < 4; k++) {
            rbl_index_table_set(edges, edge_key(face.paint, corners[k], corners[(k + 1) % 4]), f);
        }
    }
}

static rbl_grid_mesh triangulate(const polygons *mesh) {
    const rbl_grid_mesh out = {.vertices = RBL_NEW_LIST(rbl_int3),
                               .indices = RBL_NEW_LIST(uint32_t),
                               .paints = RBL_NEW_LIST(uint32_t)};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const rbl_painted_face face = mesh->faces[f];
        rbl_gltf_append_fan(out.indices, mesh->corners + face.first, face.count);
        for (uint32_t k = 2; k < face.count; k++) {
            g_array_append_val(out.paints, face.paint);
        }
    }
    g_autofree uint32_t *numbers = g_new0(uint32_t, mesh->vertex_count); // + 1, or 0 if unused
    g_autoptr(GArray) used = RBL_NEW_LIST(uint32_t);
    for (guint i = 0; i < out.indices->len; i++) {
        uint32_t *vertex = &g_array_index(out.indices, uint32_t, i);
        if (numbers[*vertex] == 0) {
            numbers[*vertex] = g_array_append_val(used, *vertex)->len;
        }
        *vertex = numbers[*vertex] - 1;
    }
    for (size_t shape = 0; shape < mesh->shape_count; shape++) {
        const rbl_int3 *vertices = mesh->vertices + shape * mesh->vertex_count;
        for (guint i = 0; i < used->len; i++) {
            g_array_append_val(out.vertices, vertices[g_array_index(used, uint32_t, i)]);
        }
    }
    return out;
}

rbl_grid_mesh rbl_grid_mesh_of(const rbl_animation *animation, const rbl_animated_part *part,
                               const rbl_grid *grid, const uint64_t *lifetimes) {
    g_autofree rbl_int3 *vertices = g_new(rbl_int3, part->vertices->len);
    for (guint i = 0; i < part->vertices->len; i++) {
        vertices[i] = rbl_grid_cells(
            grid, rbl_vec3_sub(g_array_index(part->vertices, rbl_vec3, i), grid->origin));
    }
    g_autoptr(GArray) corners = g_array_copy(part->corners);
    g_autoptr(GArray) faces = g_array_copy(part->faces);
    const polygons mesh = {.shape_count = rbl_part_shape_count(animation, part),
                           .vertex_count = rbl_part_vertex_count(animation, part),
                           .face_count = faces->len,
                           .vertices = vertices,
                           .corners = (void *)corners->data,
                           .faces = (void *)faces->data};
    weld(&mesh);
    if (animation->closed) {
        drop_inner_faces(&mesh, lifetimes);
    }
    if (!part->deforms) {
        merge_quads(&mesh);
    }
    return triangulate(&mesh);
}

void rbl_grid_mesh_clear(rbl_grid_mesh *mesh) {
    g_array_unref(mesh->vertices);
    g_array_unref(mesh->indices);
    g_array_unref(mesh->paints);
}

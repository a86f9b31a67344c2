#include "algorithms/core/mesh.h"

#include "algorithms/core/context.h"

rbl_box rbl_face_bounds(const rbl_mesh *mesh, rbl_face face) {
    rbl_box box = RBL_EMPTY_BOX;
    for (uint32_t k = 0; k < face.count; k++) {
        box = rbl_box_with(box, rbl_mesh_corner(mesh, face, k));
    }
    return box;
}

rbl_vec3 rbl_face_area(const rbl_mesh *mesh, rbl_face face) {
    const rbl_vec3 apex = rbl_mesh_corner(mesh, face, 0);
    rbl_vec3 twice = {0};
    for (uint32_t k = 2; k < face.count; k++) {
        twice = rbl_vec3_add(twice,
                             rbl_vec3_cross(rbl_vec3_sub(rbl_mesh_corner(mesh, face, k - 1), apex),
                                            rbl_vec3_sub(rbl_mesh_corner(mesh, face, k), apex)));
    }
    return rbl_vec3_scale(twice, 0.5);
}

// Sums over the tetrahedra from one vertex to each triangle, weighted by six times their volume.
typedef struct {
    double weight;
    rbl_vec3 first;
    rbl_inertia second;
} moments;

static inline void add_tetrahedron(moments *sum, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c,
                                   double weight) {
    const rbl_vec3 s = rbl_vec3_add(rbl_vec3_add(a, b), c);
    sum->weight += weight;
    sum->first = rbl_vec3_step(sum->first, s, weight);
    sum->second.xx += weight * (a.x * a.x + b.x * b.x + c.x * c.x + s.x * s.x);
    sum->second.yy += weight * (a.y * a.y + b.y * b.y + c.y * c.y + s.y * s.y);
    sum->second.zz += weight * (a.z * a.z + b.z * b.z + c.z * c.z + s.z * s.z);
    sum->second.xy += weight * (a.x * a.y + b.x * b.y + c.x * c.y + s.x * s.y);
    sum->second.xz += weight * (a.x * a.z + b.x * b.z + c.x * c.z + s.x * s.z);
    sum->second.yz += weight * (a.y * a.z + b.y * b.z + c.y * c.z + s.y * s.z);
}

static rbl_mass mass_of(const moments *sum, rbl_vec3 origin) {
    if (sum->weight == 0) {
        return (rbl_mass){0};
    }
    const double volume = sum->weight / 6;
    const rbl_vec3 c = rbl_vec3_scale(sum->first, 0.25 / sum->weight);
    const double xx = sum->second.xx / 120 - volume * c.x * c.x;
    const double yy = sum->second.yy / 120 - volume * c.y * c.y;
    const double zz = sum->second.zz / 120 - volume * c.z * c.z;
    return (rbl_mass){volume,
                      rbl_vec3_add(origin, c),
                      {yy + zz, xx + zz, xx + yy, volume * c.x * c.y - sum->second.xy / 120,
                       volume * c.x * c.z - sum->second.xz / 120,
                       volume * c.y * c.z - sum->second.yz / 120}};
}

// The determinant, with the vectors split along and across a needle's axis. Its long sides would
// otherwise cancel, and take every digit with them.
static double needle_weight(rbl_vec3 axis, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c) {
    const rbl_vec3 along = {rbl_vec3_dot(a, axis), rbl_vec3_dot(b, axis), rbl_vec3_dot(c, axis)};
    a = rbl_vec3_step(a, axis, -along.x);
    b = rbl_vec3_step(b, axis, -along.y);
    c = rbl_vec3_step(c, axis, -along.z);
    return along.x * rbl_vec3_dot(axis, rbl_vec3_cross(b, c)) +
           along.y * rbl_vec3_dot(axis, rbl_vec3_cross(c, a)) +
           along.z * rbl_vec3_dot(axis, rbl_vec3_cross(a, b));
}

RBL_INLINE moments sum_up(const rbl_mesh *mesh, const rbl_vec3 *needle) {
    const rbl_vec3 origin = mesh->vertices[0];
    moments sum = {0};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const rbl_face face = mesh->faces[f];
        const rbl_vec3 a = rbl_vec3_sub(rbl_mesh_corner(mesh, face, 0), origin);
        rbl_vec3 b = rbl_vec3_sub(rbl_mesh_corner(mesh, face, 1), origin);
        for (uint32_t k = 2; k < face.count; k++) {
            const rbl_vec3 c = rbl_vec3_sub(rbl_mesh_corner(mesh, face, k), origin);
            add_tetrahedron(&sum, a, b, c,
                            needle ? needle_weight(*needle, a, b, c)
                                   : rbl_vec3_dot(a, rbl_vec3_cross(b, c)));
            b = c;
        }
    }
    return sum;
}

rbl_mass rbl_mesh_mass(const rbl_mesh *mesh) {
    if (mesh->vertex_count == 0) {
        return (rbl_mass){0};
    }
    moments sum = sum_up(mesh, NULL);
    double longest = 0;
    uint32_t farthest = 0;
    for (uint32_t v = 1; v < mesh->vertex_count; v++) {
        const double gap = rbl_vec3_gap_squared(mesh->vertices[v], mesh->vertices[0]);
        farthest = gap > longest ? v : farthest;
        longest = rbl_max(gap, longest);
    }
    if (sum.weight * sum.weight < 1e-10 * longest * longest * longest) {
        const rbl_vec3 axis =
            rbl_vec3_unit(rbl_vec3_sub(mesh->vertices[farthest], mesh->vertices[0]));
        sum = sum_up(mesh, &axis);
    }
    return mass_of(&sum, mesh->vertices[0]);
}

bool rbl_mesh_reserve(rbl_mesh_buffer *buffer, size_t vertices, size_t faces, size_t corners) {
    return RBL_RESERVE(buffer->memory, buffer->vertices, vertices) &&
           RBL_RESERVE(buffer->memory, buffer->faces, faces) &&
           RBL_RESERVE(buffer->memory, buffer->corners, corners);
}

bool rbl_mesh_add_face(rbl_mesh_buffer *buffer, const uint32_t *corners, uint32_t count,
                       int32_t across) {
    const size_t first = buffer->corners.count;
    if (!rbl_mesh_reserve(buffer, 0, buffer->faces.count + 1, first + count)) {
        return false;
    }
    for (uint32_t k = 0; k < count; k++) {
        buffer->corners.items[first + k] = corners[k];
    }
    buffer->corners.count += count;
    buffer->faces.items[buffer->faces.count++] = (rbl_face){(uint32_t)first, count, across};
    return true;
}

bool rbl_mesh_append(rbl_mesh_buffer *buffer, const rbl_mesh *mesh) {
    const rbl_mesh before = rbl_mesh_view(buffer);
    if (!rbl_mesh_reserve(buffer, (size_t)before.vertex_count + mesh->vertex_count,
                          (size_t)before.face_count + mesh->face_count,
                          (size_t)before.corner_count + mesh->corner_count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        buffer->vertices.items[buffer->vertices.count++] = mesh->vertices[i];
    }
    for (uint32_t i = 0; i < mesh->face_count; i++) {
        rbl_face face = mesh->faces[i];
        face.first += before.corner_count;
        buffer->faces.items[buffer->faces.count++] = face;
    }
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        buffer->corners.items[buffer->corners.count++] = mesh->corners[i] + before.vertex_count;
    }
    return true;
}

bool rbl_mesh_add_box(rbl_mesh_buffer *buffer, rbl_box box) {
    static const uint32_t CORNERS[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                       2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    rbl_vec3 vertices[8];
    rbl_face faces[6];
    for (uint32_t i = 0; i < 8; i++) {
        vertices[i] = rbl_box_corner(box, i);
    }
    for (uint32_t i = 0; i < 6; i++) {
        faces[i] = (rbl_face){4 * i, 4, RBL_OUTSIDE};
    }
    return rbl_mesh_append(buffer, &(rbl_mesh){vertices, faces, CORNERS, 8, 6, 24});
}

void rbl_mesh_release(rbl_mesh_buffer *buffer) {
    rbl_free(buffer->memory, buffer->vertices.items);
    rbl_free(buffer->memory, buffer->faces.items);
    rbl_free(buffer->memory, buffer->corners.items);
    *buffer = (rbl_mesh_buffer){buffer->memory};
}

#include "algorithms/voronoi/insertion.h"

#include "algorithms/voronoi/predicates.h"

#include <stdlib.h>

enum { CLAIM = 256 };

// Set in point[3] of a tetrahedron while it is in the cavity.
static const uint32_t DOOMED = UINT32_C(1) << 31;

RBL_INLINE uint32_t owned_corners(const rbl_inserter *self, const rbl_tetrahedron *tetrahedron) {
    uint32_t count = 0;
    for (size_t k = 0; k < 4; k++) {
        count += tetrahedron->point[k] - self->first_owned < self->owned;
    }
    return count;
}

// Walks to a tetrahedron whose sphere holds the point. With two owned corners, a tetrahedron
// cannot have three of another thread's, so it is safe to pass through.
RBL_INLINE uint32_t locate(const rbl_inserter *self, uint32_t point, uint32_t near) {
    const rbl_tetrahedron *all = self->mesh->tetrahedra.items;
    const rbl_vec3 *points = self->mesh->points.items;
    uint32_t entered = RBL_NO_CORNER;
    for (uint32_t at = self->mesh->corner_of.items[near] / 4;;) {
        if (owned_corners(self, &all[at]) < 2) {
            return RBL_NO_CORNER;
        }
        if (rbl_in_sphere(points, all[at].point, point)) {
            return at;
        }

        // The point is outside, so if no face before the last has it beyond, that one does.
        const uint32_t last = entered % 4 == 3 && entered != RBL_NO_CORNER ? 2 : 3;
        uint32_t k = 0;
        for (; k < last; k++) {
            const uint8_t *face = RBL_FACE_CORNERS[k];
            if (4 * at + k != entered &&
                rbl_orient(points[all[at].point[face[0]]], points[all[at].point[face[1]]],
                           points[all[at].point[face[2]]], points[point]) < 0) {
                break;
            }
        }
        entered = all[at].facing[k];
        at = entered / 4;
    }
}

static void spare_cavity(rbl_inserter *self) {
    for (size_t i = 0; i < self->cavity.count; i++) {
        self->mesh->tetrahedra.items[self->cavity.items[i]].point[3] &= ~DOOMED;
    }
}

static bool make_room(rbl_inserter *self) {
    const size_t count = 2 * self->cavity.count + 64;
    return RBL_RESERVE(self->memory, self->frontier, 4 * count) &&
           RBL_RESERVE(self->memory, self->faces, 4 * count) &&
           RBL_RESERVE(self->memory, self->cavity, count);
}

// Spreads from one doomed tetrahedron, and lists the faces where it stops.
RBL_INLINE rbl_insertion dig(rbl_inserter *self, uint32_t point, uint32_t start) {
    rbl_tetrahedron *all = self->mesh->tetrahedra.items;
    const rbl_vec3 *points = self->mesh->points.items;
    size_t frontier = 0;
    size_t faces = 0;
    self->cavity.count = 0;
    for (size_t next = 0, doomed = start; doomed != RBL_NO_CORNER;) {
        if (owned_corners(self, &all[doomed]) < 4) {
            return RBL_NOT_OWNED;
        }
        if (4 * self->cavity.count + 8 > self->faces.capacity && !make_room(self)) {
            return RBL_NO_MEMORY;
        }
        self->cavity.items[self->cavity.count++] = (uint32_t)doomed;
        all[doomed].point[3] |= DOOMED;
        for (uint32_t k = 0; k < 4; k++) {
            self->frontier.items[frontier++] = 4 * (uint32_t)doomed + k;
        }
        for (doomed = RBL_NO_CORNER; next < frontier; next++) {
            const uint32_t inside = self->frontier.items[next];
            const uint32_t outside = all[inside / 4].facing[inside % 4];
            if (outside != RBL_NO_CORNER && all[outside / 4].point[3] & DOOMED) {
                continue;
            }
            if (outside != RBL_NO_CORNER && rbl_in_sphere(points, all[outside / 4].point, point)) {
                doomed = outside / 4;
                next++;
                break;
            }
            const uint32_t *corners = all[inside / 4].point;
            const uint8_t *face = RBL_FACE_CORNERS[inside % 4];
            self->faces.items[faces++] = (rbl_cavity_face){
                {corners[face[0]], corners[face[1]] & ~DOOMED, corners[face[2]] & ~DOOMED},
                outside};
        }
    }
    self->faces.count = faces;
    return RBL_INSERTED;
}

// Leaves in `cavity` a place for each new tetrahedron.
static rbl_insertion find_places(rbl_inserter *self) {
    const size_t needed = self->faces.count;
    while (self->cavity.count > needed) {
        const uint32_t freed = self->cavity.items[--self->cavity.count];
        if (!RBL_PUSH(self->memory, self->spare, freed)) {
            return RBL_NO_MEMORY;
        }
    }
    if (!RBL_RESERVE(self->memory, self->cavity, needed)) {
        return RBL_NO_MEMORY;
    }
    while (self->cavity.count < needed && self->spare.count > 0) {
        self->cavity.items[self->cavity.count++] = self->spare.items[--self->spare.count];
    }
    while (self->cavity.count < needed) {
        if (self->fresh == self->fresh_end) {
            const size_t end =
                __atomic_add_fetch(&self->mesh->tetrahedra.count, CLAIM, __ATOMIC_RELAXED);
            if (end > self->mesh->tetrahedra.capacity) {
                return RBL_NO_ROOM;
            }
            self->fresh = (uint32_t)end - CLAIM;
            self->fresh_end = (uint32_t)end;
        }
        self->cavity.items[self->cavity.count++] = self->fresh++;
    }
    return RBL_INSERTED;
}

// Two new tetrahedra meet where their faces share an edge, which they run along in opposite ways.
// The cavity's points get small numbers, so that a table can be indexed by edge.
RBL_INLINE void join_small(rbl_inserter *self) {
    rbl_tetrahedron *all = self->mesh->tetrahedra.items;
    uint8_t *numbers = self->mesh->numbers.items;
    rbl_cavity_face *faces = self->faces.items;
    const size_t count = self->faces.count;
    uint32_t numbered[RBL_SMALL_CAVITY + 1];
    uint32_t known = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *ends = faces[i].point;
        for (size_t k = 0; k < 3; k++) {
            const uint32_t old = numbers[ends[k]];
            numbered[known] = ends[k];
            known += old == 0;
            const uint32_t number = old == 0 ? known : old;
            numbers[ends[k]] = (uint8_t)number;
            ends[k] = number;
        }
        const uint32_t corner = 4 * self->cavity.items[i];
        self->by_edge[ends[1]][ends[2]] = corner;
        self->by_edge[ends[2]][ends[0]] = corner + 1;
        self->by_edge[ends[0]][ends[1]] = corner + 2;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t *ends = faces[i].point;
        uint32_t *facing = all[self->cavity.items[i]].facing;
        facing[0] = self->by_edge[ends[2]][ends[1]];
        facing[1] = self->by_edge[ends[0]][ends[2]];
        facing[2] = self->by_edge[ends[1]][ends[0]];
    }
    for (uint32_t i = 0; i < known; i++) {
        numbers[numbered[i]] = 0;
    }
}

static int compare_edges(const void *left, const void *right) {
    const uint64_t a = ((const rbl_cavity_edge *)left)->edge;
    const uint64_t b = ((const rbl_cavity_edge *)right)->edge;
    return (a > b) - (a < b);
}

static rbl_insertion join_large(rbl_inserter *self) {
    if (!RBL_RESIZE(self->memory, self->edges, 3 * self->faces.count)) {
        return RBL_NO_MEMORY;
    }
    rbl_cavity_edge *edges = self->edges.items;
    for (size_t i = 0; i < self->edges.count; i++) {
        const uint64_t a = self->faces.items[i / 3].point[(i + 1) % 3];
        const uint64_t b = self->faces.items[i / 3].point[(i + 2) % 3];
        edges[i] = (rbl_cavity_edge){a < b ? a << 32 | b : b << 32 | a,
                                     4 * self->cavity.items[i / 3] + (uint32_t)(i % 3)};
    }
    qsort(edges, self->edges.count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < self->edges.count; i++) {
        self->mesh->tetrahedra.items[edges[i].corner / 4].facing[edges[i].corner % 4] =
            edges[i ^ 1].corner;
    }
    return RBL_INSERTED;
}

RBL_INLINE rbl_insertion insert(rbl_inserter *self, uint32_t point, uint32_t near) {
    const uint32_t start = locate(self, point, near);
    if (start == RBL_NO_CORNER) {
        return RBL_NOT_OWNED;
    }
    rbl_insertion result = dig(self, point, start);
    if (result != RBL_INSERTED) {
        spare_cavity(self);
        return result;
    }
    result = find_places(self);
    if (result != RBL_INSERTED) {
        return result;
    }
    rbl_tetrahedron *all = self->mesh->tetrahedra.items;
    uint32_t *corner_of = self->mesh->corner_of.items;
    for (size_t i = 0; i < self->faces.count; i++) {
        const rbl_cavity_face face = self->faces.items[i];
        const uint32_t corner = 4 * self->cavity.items[i];
        all[corner / 4] = (rbl_tetrahedron){{face.point[0], face.point[1], face.point[2], point},
                                            {[3] = face.outside}};
        if (face.outside != RBL_NO_CORNER) {
            all[face.outside / 4].facing[face.outside % 4] = corner + 3;
        }
        for (uint32_t k = 0; k < 3; k++) {
            corner_of[face.point[k]] = corner + k;
        }
    }
    corner_of[point] = 4 * self->cavity.items[0] + 3;

    // By Euler's formula, the cavity has two points more than half its faces.
    if (self->faces.count / 2 + 2 >= RBL_SMALL_CAVITY) {
        return join_large(self);
    }
    join_small(self);
    return RBL_INSERTED;
}

#ifdef RBL_TARGET_AVX2
RBL_TARGET_AVX2 static rbl_insertion insert_avx2(rbl_inserter *self, uint32_t point,
                                                 uint32_t near) {
    return insert(self, point, near);
}
#endif

rbl_insertion rbl_insert(rbl_inserter *inserter, uint32_t point, uint32_t near) {
#ifdef RBL_TARGET_AVX2
    if (inserter->simd == RBL_SIMD_AVX2) {
        return insert_avx2(inserter, point, near);
    }
#endif
    return insert(inserter, point, near);
}

void rbl_inserter_release(rbl_inserter *inserter) {
    rbl_free(inserter->memory, inserter->spare.items);
    rbl_free(inserter->memory, inserter->cavity.items);
    rbl_free(inserter->memory, inserter->frontier.items);
    rbl_free(inserter->memory, inserter->faces.items);
    rbl_free(inserter->memory, inserter->edges.items);
}

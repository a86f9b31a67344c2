// Delaunay: reads each cell off the triangulation of the sites, whose cost does not depend on how
// they cluster. The tetrahedra round a site are its cell's vertices, at the centres of their
// spheres, and the faces between them are its edges. No cut is needed but the solid's.
//
// The triangulation is exact, but the centre of a nearly flat tetrahedron cannot be had in
// doubles. A cell with such a vertex is cut from the box instead, by its true neighbours alone.
// Worst case: sites along skew lines, where the number of faces itself grows with their square.
#include "algorithms/voronoi/shatter.h"
#include "algorithms/voronoi/triangulation.h"

#include <string.h>

enum { LEAF_SITES = 8, BATCH = 32 };

// One thread's.
typedef struct {
    RBL_ARRAY(uint32_t) plane_of; // for each point; entries are checked, so never cleared
    RBL_ARRAY(rbl_vec3) ways;     // for each plane: to the point across it
    uint8_t apart[64];            // from the next thread's cache lines
} scratch;

typedef struct {
    rbl_memory *memory;
    int32_t threads;
    const rbl_domain *domain;
    rbl_site_tree tree;
    rbl_triangulation mesh;
    uint32_t *vertex_of; // for each corner: 1 + its vertex in the cell of the point there
    scratch *scratches;
} delaunay;

// The other corners, in the order of the cell's edges when the site is at corner k; and the place
// of each corner in that order.
static const uint8_t OTHERS[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
static const uint8_t PLACE[4][4] = {{0, 0, 1, 2}, {0, 0, 2, 1}, {0, 1, 0, 2}, {0, 2, 1, 0}};

// Sets the cell's edges and planes. Each plane's `across` is its point, for now.
RBL_INLINE bool trace_star(const delaunay *self, uint32_t *plane_of, uint32_t point,
                           rbl_cell *cell) {
    const rbl_tetrahedron *all = self->mesh.tetrahedra.items;
    uint32_t *vertex_of = self->vertex_of;
    uint32_t count = 1;
    uint32_t planes = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (!rbl_cell_reserve(cell, count + 4, planes + 4)) {
            return false;
        }
        uint32_t *plane = cell->plane;
        uint32_t *across = (uint32_t *)cell->across.items;
        const uint32_t corner = v == 0 ? self->mesh.corner_of.items[point] : plane[4 * v + 3];
        const rbl_tetrahedron *here = &all[corner / 4];
        vertex_of[corner] = v + 1;
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t side = OTHERS[corner % 4][k];
            const uint32_t facing = here->facing[side];
            const uint32_t *there = all[facing / 4].point;
            const uint32_t own =
                (there[1] == point) + 2U * (there[2] == point) + 3U * (there[3] == point);
            const uint32_t next = facing / 4 * 4 + own;
            const uint32_t known = vertex_of[next];
            plane[4 * count + 3] = next;
            count += known == 0;
            const uint32_t number = known == 0 ? count : known;
            vertex_of[next] = number;
            cell->twin[4 * v + k] = 4 * (number - 1) + PLACE[own][facing % 4];

            const uint32_t other = here->point[side];
            across[planes] = other;
            const uint32_t guess = plane_of[other] < planes ? plane_of[other] : planes;
            const uint32_t found = across[guess] == other ? guess : planes;
            plane_of[other] = found;
            planes += found == planes;
            plane[4 * v + (k + 2) % 3] = found;
        }
    }
    cell->count = count;
    cell->across.count = planes;
    return true;
}

typedef struct {
    double x[BATCH], y[BATCH], z[BATCH];
} column;

// Each vertex is where three bisectors meet. False if rounding could move one by over `allowed`.
RBL_INLINE bool place_vertices(const rbl_vec3 *ways, double allowed, rbl_cell *cell) {
    double worst = -1;
    for (uint32_t base = 0; base < cell->count; base += BATCH) {
        const uint32_t span = cell->count - base < BATCH ? cell->count - base : BATCH;
        const uint32_t padded = (span + 3) / 4 * 4;
        column of[3];
        for (uint32_t i = 0; i < padded; i++) {
            for (uint32_t k = 0; k < 3; k++) {
                const rbl_vec3 way = ways[cell->plane[4 * (base + (i < span ? i : 0)) + k]];
                of[k].x[i] = way.x;
                of[k].y[i] = way.y;
                of[k].z[i] = way.z;
            }
        }
        double *restrict x = cell->x + base;
        double *restrict y = cell->y + base;
        double *restrict z = cell->z + base;
#pragma omp simd reduction(max : worst) simdlen(4)
        for (uint32_t i = 0; i < padded; i++) {
            const double ax = of[0].x[i], ay = of[0].y[i], az = of[0].z[i];
            const double bx = of[1].x[i], by = of[1].y[i], bz = of[1].z[i];
            const double cx = of[2].x[i], cy = of[2].y[i], cz = of[2].z[i];
            const double aa = ax * ax + ay * ay + az * az;
            const double bb = bx * bx + by * by + bz * bz;
            const double cc = cx * cx + cy * cy + cz * cz;
            const double nx = by * cz - bz * cy, ny = bz * cx - bx * cz, nz = bx * cy - by * cx;
            const double volume = ax * nx + ay * ny + az * nz;
            const double half = 0.5 / volume;
            x[i] = half * (aa * nx + bb * (cy * az - cz * ay) + cc * (ay * bz - az * by));
            y[i] = half * (aa * ny + bb * (cz * ax - cx * az) + cc * (az * bx - ax * bz));
            z[i] = half * (aa * nz + bb * (cx * ay - cy * ax) + cc * (ax * by - ay * bx));
            const double reach = aa + bb + cc + x[i] * x[i] + y[i] * y[i] + z[i] * z[i];
            const double error = 0x1p-102 * (aa * half) * (bb * half) * cc * reach;
            const double excess = error <= allowed * allowed ? 0 : 1;
            worst = excess > worst ? excess : worst;
        }
    }
    return worst <= 0;
}

static void cut_from_box(const delaunay *self, scratch *own, rbl_vec3 site, rbl_cell *cell) {
    const size_t count = cell->across.count;
    uint32_t *neighbours = RBL_NEW(self->memory, uint32_t, count);
    if (!neighbours) {
        cell->failed = true;
        cell->count = 0;
        return;
    }
    memcpy(neighbours, cell->across.items, count * sizeof *neighbours);
    rbl_cell_start(cell, self->domain->container, site);
    for (size_t i = 0; i < count; i++) {
        if ((int32_t)neighbours[i] != RBL_OUTSIDE) {
            rbl_cell_bisect(cell, own->ways.items[i], self->domain->tolerance, neighbours[i]);
        }
    }
    rbl_free(self->memory, neighbours);
}

RBL_INLINE void read_cell(const delaunay *self, scratch *own, uint32_t point, rbl_cell *cell) {
    const rbl_site *sites = self->tree.sites.items;
    const rbl_vec3 site = sites[point].at;
    if (!trace_star(self, own->plane_of.items, point, cell) ||
        !RBL_RESERVE(self->memory, own->ways, cell->across.count)) {
        cell->failed = true;
        cell->count = 0;
        return;
    }
    for (size_t i = 0; i < cell->across.count; i++) {
        const uint32_t other = (uint32_t)cell->across.items[i];
        const bool guard = other >= self->tree.sites.count;
        own->ways.items[i] = rbl_vec3_sub(
            guard ? rbl_vec3_scale(self->mesh.points.items[other], 1 / self->mesh.scale)
                  : sites[other].at,
            site);
        cell->across.items[i] = guard ? RBL_OUTSIDE : (int32_t)sites[other].index;
    }
    if (place_vertices(own->ways.items, 32 * self->domain->tolerance, cell)) {
        rbl_cell_confine(cell, self->domain, site);
    } else {
        cut_from_box(self, own, site, cell);
    }
}

static void make_cell_portable(void *state, uint32_t thread, uint32_t position, rbl_cell *cell) {
    const delaunay *self = state;
    read_cell(self, &self->scratches[thread], position, cell);
}

#ifdef RBL_TARGET_AVX2
RBL_TARGET_AVX2 static void make_cell_avx2(void *state, uint32_t thread, uint32_t position,
                                           rbl_cell *cell) {
    const delaunay *self = state;
    read_cell(self, &self->scratches[thread], position, cell);
}
#else
#define make_cell_avx2 make_cell_portable
#endif

static rbl_status shatter(void *state, const rbl_domain *domain, rbl_collector *out) {
    delaunay *self = state;
    self->domain = domain;
    bool fine = rbl_site_tree_build(&self->tree, domain, LEAF_SITES) &&
                rbl_triangulation_build(&self->mesh, &self->tree, domain);
    const size_t points = self->mesh.points.count;
    for (int32_t thread = 0; fine && thread < self->threads; thread++) {
        scratch *own = &self->scratches[thread];
        if (own->plane_of.capacity < points) {
            rbl_free(self->memory, own->plane_of.items);
            own->plane_of.items = RBL_NEW(self->memory, uint32_t, points);
            own->plane_of.capacity = own->plane_of.items ? points : 0;
            fine = own->plane_of.items != NULL;
        }
    }
    self->vertex_of =
        fine ? RBL_NEW(self->memory, uint32_t, 4 * self->mesh.tetrahedra.count) : NULL;
    if (!self->vertex_of) {
        return RBL_OUT_OF_MEMORY;
    }
    const rbl_cell_source source = {
        self->tree.sites.items, (uint32_t)self->tree.sites.count,
        domain->context.simd == RBL_SIMD_AVX2 ? make_cell_avx2 : make_cell_portable, self};
    const rbl_status status = rbl_shatter(&source, domain, out);
    rbl_free(self->memory, self->vertex_of);
    return status;
}

static rbl_status create(const rbl_domain *rehearsal, const rbl_context *context, void **state) {
    (void)rehearsal;
    delaunay *self = *state = RBL_NEW(context->memory, delaunay, 1);
    if (!self) {
        return RBL_OUT_OF_MEMORY;
    }
    self->memory = context->memory;
    self->threads = context->threads;
    self->scratches = RBL_NEW(context->memory, scratch, (size_t)context->threads);
    return self->scratches ? RBL_OK : RBL_OUT_OF_MEMORY;
}

static void destroy(void *state) {
    delaunay *self = state;
    for (int32_t thread = 0; self->scratches && thread < self->threads; thread++) {
        rbl_free(self->memory, self->scratches[thread].plane_of.items);
        rbl_free(self->memory, self->scratches[thread].ways.items);
    }
    rbl_free(self->memory, self->scratches);
    rbl_triangulation_release(&self->mesh, self->memory);
    rbl_site_tree_release(&self->tree, self->memory);
    rbl_free(self->memory, self);
}

const rbl_voronoi_algorithm rbl_voronoi_delaunay = {
    .about = {.name = "delaunay",
              .summary = "the dual of a Delaunay triangulation with exact predicates",
              .exact = true,
              .threaded = true},
    .create = create,
    .shatter = shatter,
    .destroy = destroy,
};

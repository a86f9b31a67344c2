#include "algorithms/voronoi/voronoi.h"

#include "algorithms/voronoi/carver.h"

#include <assert.h>

static const rbl_voronoi_algorithm *const ALGORITHMS[] = {
    &rbl_voronoi_all_pairs, //
    &rbl_voronoi_clip,      //
    &rbl_voronoi_delaunay,  //
    &rbl_voronoi_baked,
};

const rbl_voronoi_algorithm *rbl_voronoi_algorithm_at(size_t index) {
    return index < RBL_COUNT(ALGORITHMS) ? ALGORITHMS[index] : NULL;
}

rbl_status rbl_voronoi_open(rbl_voronoi_solver *solver, const rbl_voronoi_algorithm *algorithm,
                            const rbl_fracture *rehearsal, const rbl_context *context) {
    assert(context->threads >= 1 && context->simd <= rbl_simd_best());
    *solver = (rbl_voronoi_solver){.algorithm = algorithm};
    if (!algorithm->shatter) {
        return RBL_UNSUPPORTED;
    }
    solver->domain = RBL_NEW(context->memory, rbl_domain, 1);
    if (!solver->domain) {
        return RBL_OUT_OF_MEMORY;
    }
    solver->domain->context = (rbl_context){context->memory, context->threads, context->simd};
    solver->collector = rbl_collector_new(solver->domain);
    if (!solver->collector) {
        return RBL_OUT_OF_MEMORY;
    }
    if (!algorithm->rehearses) {
        return algorithm->create(NULL, context, &solver->state);
    }
    const rbl_status status = rehearsal ? rbl_domain_set(solver->domain, rehearsal) : RBL_INVALID;
    return status == RBL_OK ? algorithm->create(solver->domain, context, &solver->state) : status;
}

static void forget(rbl_fragments *broken) {
    broken->fragments.count = broken->links.count = broken->own_sites.count = 0;
}

rbl_status rbl_voronoi_break(rbl_voronoi_solver *solver, const rbl_fracture *fracture) {
    assert(solver->state);
    rbl_status status = rbl_domain_set(solver->domain, fracture);
    if (status != RBL_OK) {
        return status;
    }
    forget(&solver->broken);
    status = rbl_collector_start(solver->collector, solver->domain->positions.items,
                                 fracture->site_count)
                 ? solver->algorithm->shatter(solver->state, solver->domain, solver->collector)
                 : RBL_OUT_OF_MEMORY;
    return status == RBL_OK ? rbl_collector_finish(solver->collector, &solver->broken) : status;
}

rbl_status rbl_voronoi_cut(rbl_voronoi_solver *solver, const rbl_solid *solid, rbl_vec3 point,
                           rbl_vec3 normal) {
    assert(solver->collector);
    rbl_domain *domain = solver->domain;
    const rbl_vec3 ahead = rbl_vec3_unit(normal);
    if (!(rbl_vec3_length(ahead) > 0.5) || !isfinite(rbl_vec3_length(point))) {
        return RBL_INVALID;
    }
    const rbl_status status = rbl_domain_set_solid(domain, solid, (rbl_grain){0});
    if (status != RBL_OK) {
        return status;
    }
    forget(&solver->broken);

    // Of the sites, the collector needs only the direction from one to the other.
    const rbl_vec3 sides[] = {{0, 0, 0}, ahead};
    if (!RBL_RESIZE(domain->context.memory, domain->positions, RBL_COUNT(sides))) {
        return RBL_OUT_OF_MEMORY;
    }
    domain->positions.items[0] = sides[0];
    domain->positions.items[1] = sides[1];
    bool fine = rbl_collector_start(solver->collector, domain->positions.items, 2);
    rbl_carver carver = rbl_carver_for(domain, solver->collector, 0);
    const rbl_wire whole = rbl_wire_of(domain);
    for (uint32_t side = 0; fine && side < 2; side++) {
        const rbl_wall wall = {rbl_vec3_scale(ahead, side ? -1 : 1),
                               rbl_frame_enter(&domain->frame, point), side ? 0 : 1};
        fine = rbl_carve(&carver, &whole, &wall, 1, side);
    }
    rbl_carver_release(&carver);
    return fine ? rbl_collector_finish(solver->collector, &solver->broken) : RBL_OUT_OF_MEMORY;
}

void rbl_voronoi_close(rbl_voronoi_solver *solver) {
    if (solver->state) {
        solver->algorithm->destroy(solver->state);
    }
    if (solver->domain) {
        rbl_memory *memory = solver->domain->context.memory;
        rbl_free(memory, solver->broken.fragments.items);
        rbl_free(memory, solver->broken.links.items);
        rbl_free(memory, solver->broken.own_sites.items);
        rbl_collector_free(solver->collector);
        rbl_domain_release(solver->domain);
        rbl_free(memory, solver->domain);
    }
    *solver = (rbl_voronoi_solver){0};
}

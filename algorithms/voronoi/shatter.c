#include "algorithms/voronoi/shatter.h"

#include <omp.h>

// Each cell is tried against every wall, so past this many the way for meshes is faster.
enum { FEW_WALLS = 128 };

static void cut_by_walls(rbl_cell *cell, const rbl_domain *domain, rbl_vec3 site) {
    const double reach = sqrt(rbl_cell_radius_squared(cell)) + domain->tolerance;
    for (size_t i = 0; i < domain->walls.count; i++) {
        const rbl_wall *wall = &domain->walls.items[i];
        const double offset = rbl_vec3_dot(wall->normal, rbl_vec3_sub(wall->point, site));
        if (offset <= reach) {
            rbl_cell_cut(cell, wall->normal, offset, -domain->tolerance, wall->across);
        }
    }
}

rbl_status rbl_shatter(const rbl_cell_source *source, const rbl_domain *domain,
                       rbl_collector *out) {
    if (!domain->convex || domain->walls.count > FEW_WALLS) {
        return rbl_shatter_mesh(source, domain, out);
    }
    bool fine = true;
#pragma omp parallel reduction(&& : fine) num_threads(rbl_threads_for(domain, source->count))
    {
        const uint32_t thread = (uint32_t)omp_get_thread_num();
        rbl_cell cell = {domain->context.memory, domain->context.simd};
        rbl_mesh_buffer buffer = {domain->context.memory};
#pragma omp for schedule(dynamic, rbl_run_length(source->count)) nowait
        for (uint32_t position = 0; position < source->count; position++) {
            if (!fine) {
                continue;
            }
            const rbl_site site = source->sites[position];
            source->make(source->state, thread, position, &cell);
            if (domain->walls.count > 0) {
                cut_by_walls(&cell, domain, site.at);
            }
            fine = !cell.failed && rbl_cell_to_mesh(&cell, domain->tolerance, &buffer);
            const rbl_mesh mesh = rbl_mesh_view(&buffer);
            fine = fine && rbl_collector_add(out, thread, &mesh, site.at, site.index, 0);
        }
        rbl_cell_release(&cell);
        rbl_mesh_release(&buffer);
    }
    return fine ? RBL_OK : RBL_OUT_OF_MEMORY;
}

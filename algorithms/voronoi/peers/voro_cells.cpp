#include "algorithms/voronoi/peers/voro_cells.h"

#include <cmath>
#include <memory>
#include <new>

#include <voro++/voro++.hh>

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): plain holders, opaque to their users
struct rbl_voro_grid {
    voro::container sites;

    rbl_voro_grid(const double size[3], const int32_t blocks[3], int32_t room)
        : sites(0, size[0], 0, size[1], 0, size[2], blocks[0], blocks[1], blocks[2], false, false,
                false, room) {}
};

// The container's own search state serves one thread only, so each has another.
struct rbl_voro_worker {
    voro::voro_compute<voro::container> search;
    voro::voronoicell_neighbor cell;

    explicit rbl_voro_worker(voro::container &sites)
        : search(sites, sites.nx, sites.ny, sites.nz) {}
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

rbl_voro_grid *rbl_voro_grid_new(const double size[3], const int32_t blocks[3], const double *sites,
                                 int32_t count, int32_t room) {
    try {
        auto grid = std::make_unique<rbl_voro_grid>(size, blocks, room);
        for (int32_t i = 0; i < count; i++, sites += 3) {
            grid->sites.put(i, sites[0], sites[1], sites[2]);
        }
        return grid.release();
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void rbl_voro_grid_free(rbl_voro_grid *grid) { delete grid; }

int32_t rbl_voro_sites_in(const rbl_voro_grid *grid, int32_t block) {
    return grid->sites.co[block];
}

int32_t rbl_voro_site(const rbl_voro_grid *grid, int32_t block, int32_t place) {
    return grid->sites.id[block][place];
}

rbl_voro_worker *rbl_voro_worker_new(rbl_voro_grid *grid) {
    try {
        return new rbl_voro_worker(grid->sites);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void rbl_voro_worker_free(rbl_voro_worker *worker) { delete worker; }

bool rbl_voro_compute(rbl_voro_worker *worker, int32_t block, int32_t place) {
    const voro::container &sites = worker->search.con;
    return worker->search.compute_cell(worker->cell, block, place, block % sites.nx,
                                       block / sites.nx % sites.ny, block / sites.nxy);
}

bool rbl_voro_cut(rbl_voro_worker *worker, const double normal[3], double offset, int32_t id) {
    return worker->cell.nplane(normal[0], normal[1], normal[2], 2 * offset, id);
}

double rbl_voro_radius(rbl_voro_worker *worker) {
    return std::sqrt(worker->cell.max_radius_squared()) / 2;
}

rbl_voro_cell rbl_voro_cell_of(const rbl_voro_worker *worker) {
    const voro::voronoicell_neighbor &cell = worker->cell;
    return {cell.p, cell.pts, cell.nu, cell.ed, cell.ne};
}

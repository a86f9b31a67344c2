#include "algorithms/voxel/islands.h"

enum { PREFETCH_RUNS = 16, ISLANDS_WORTH_THREADS = 4096 };

// `readable` runs exist from `runs` on, which lets the prefetch look past a small island's end.
RBL_INLINE void add_runs(rbl_moments *moments, const rbl_voxel_world *world,
                         const rbl_voxel_run *runs, size_t count, size_t readable) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_RUNS < readable) {
            const rbl_voxel_run soon = runs[i + PREFETCH_RUNS];
            __builtin_prefetch(world->cells + rbl_voxel_index(world->size, soon.x, soon.y, soon.z));
        }
        const rbl_voxel_run run = runs[i];
        const uint8_t *row = world->cells + rbl_voxel_index(world->size, 0, run.y, run.z);
        int64_t mass = 0;
        int64_t by_x = 0;
        int64_t by_xx = 0;
        for (int64_t x = run.x; x < run.x + run.length; x++) {
            const int64_t density = world->materials[row[x]].density;
            mass += density;
            by_x += density * x;
            by_xx += density * x * x;
        }
        const int64_t by_y = mass * run.y;
        const int64_t by_z = mass * run.z;
        moments->voxels += run.length;
        moments->mass += mass;
        moments->x += by_x;
        moments->y += by_y;
        moments->z += by_z;
        moments->xx += by_xx;
        moments->yy += (int64_t)(by_y * run.y);
        moments->zz += (int64_t)(by_z * run.z);
        moments->xy += (int64_t)(by_x * run.y);
        moments->xz += (int64_t)(by_x * run.z);
        moments->yz += (int64_t)(by_y * run.z);
    }
}

void rbl_moments_add_runs(rbl_moments *moments, const rbl_voxel_world *world,
                          const rbl_voxel_run *runs, size_t count) {
    rbl_moments sum = *moments;
    add_runs(&sum, world, runs, count, count);
    *moments = sum;
}

// mass * Σ m (a - mean a)(b - mean b), with the cancellation done in integers.
RBL_INLINE double spread(int64_t mass, rbl_int128 ab, int64_t a, int64_t b) {
    const rbl_int128 exact = mass * ab - (rbl_int128)a * b;
    return exact == (int64_t)exact ? (double)(int64_t)exact : (double)exact;
}

RBL_INLINE void weigh(rbl_island *island, const rbl_moments *m, double edge) {
    const double volume = edge * edge * edge;
    const double mass = (double)m->mass;
    const double per_mass = 1 / mass;
    const double scale = volume * edge * edge * per_mass;
    const double xx = spread(m->mass, m->xx, m->x, m->x);
    const double yy = spread(m->mass, m->yy, m->y, m->y);
    const double zz = spread(m->mass, m->zz, m->z, m->z);
    const double cubes = mass * mass * (1.0 / 6);
    island->voxels = m->voxels;
    island->mass = mass * volume;
    island->centre =
        (rbl_vec3){((double)m->x * per_mass + 0.5) * edge, ((double)m->y * per_mass + 0.5) * edge,
                   ((double)m->z * per_mass + 0.5) * edge};
    island->inertia = (rbl_inertia){
        .xx = (yy + zz + cubes) * scale,
        .yy = (xx + zz + cubes) * scale,
        .zz = (xx + yy + cubes) * scale,
        .xy = -spread(m->mass, m->xy, m->x, m->y) * scale,
        .xz = -spread(m->mass, m->xz, m->x, m->z) * scale,
        .yz = -spread(m->mass, m->yz, m->y, m->z) * scale,
    };
}

rbl_status rbl_islands_close_with(rbl_islands *detached, const rbl_voxel_world *world,
                                  const rbl_moments *moments) {
    const size_t first = rbl_islands_open_run(detached);
    rbl_island island = {.first_run = (uint32_t)first,
                         .run_count = (uint32_t)(detached->runs.count - first)};
    weigh(&island, moments, world->voxel_size);
    return RBL_PUSH(detached->memory, detached->islands, island) ? RBL_OK : RBL_OUT_OF_MEMORY;
}

rbl_status rbl_islands_close(rbl_islands *detached, const rbl_voxel_world *world) {
    const size_t first = rbl_islands_open_run(detached);
    rbl_moments moments = {0};
    rbl_moments_add_runs(&moments, world, detached->runs.items + first,
                         detached->runs.count - first);
    return rbl_islands_close_with(detached, world, &moments);
}

// A counting sort. Afterwards island i's runs are ends[i - 1] .. ends[i].
static void sort_runs(rbl_islands *detached, const rbl_labelled_runs *lists, size_t list_count,
                      uint32_t *ends, uint32_t island_count) {
    for (size_t list = 0; list < list_count; list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            ends[lists[list].items[i].island]++;
        }
    }
    uint32_t start = ends[0] = (uint32_t)detached->runs.count;
    for (uint32_t island = 1; island <= island_count; island++) {
        const uint32_t size = ends[island];
        ends[island] = start;
        start += size;
    }
    for (size_t list = 0; list < list_count; list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const rbl_labelled_run *found = &lists[list].items[i];
            detached->runs.items[ends[found->island]++] = found->run;
        }
    }
    detached->runs.count = start;
}

rbl_status rbl_islands_gather(rbl_islands *detached, const rbl_voxel_world *world,
                              const rbl_labelled_runs *lists, size_t list_count,
                              uint32_t island_count, int32_t threads) {
    size_t run_count = detached->runs.count;
    for (size_t list = 0; list < list_count; list++) {
        run_count += lists[list].count;
    }
    rbl_memory *memory = detached->memory;
    uint32_t *ends = RBL_NEW(memory, uint32_t, (size_t)island_count + 1);
    if (!ends || !RBL_RESERVE(memory, detached->runs, run_count) ||
        !RBL_RESERVE(memory, detached->islands, detached->islands.count + island_count)) {
        rbl_free(memory, ends);
        return RBL_OUT_OF_MEMORY;
    }
    sort_runs(detached, lists, list_count, ends, island_count);

    rbl_island *islands = detached->islands.items + detached->islands.count;
#pragma omp parallel for schedule(dynamic, 1024) \
    num_threads(threads) if (island_count >= ISLANDS_WORTH_THREADS)
    for (uint32_t i = 0; i < island_count; i++) {
        rbl_moments moments = {0};
        islands[i].first_run = ends[i];
        islands[i].run_count = ends[i + 1] - ends[i];
        add_runs(&moments, world, detached->runs.items + ends[i], islands[i].run_count,
                 run_count - ends[i]);
        weigh(&islands[i], &moments, world->voxel_size);
    }
    detached->islands.count += island_count;
    rbl_free(memory, ends);
    return RBL_OK;
}

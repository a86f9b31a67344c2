// Flood fill: marks everything that the ground can reach; what is left over has fallen.
//
// A scanline fill: it takes a whole run along x at a time and queues one seed for each run that
// touches it. The mark alternates between 1 and 2 from hit to hit, so nothing is ever cleared.
// Cost follows the voxels that stand, whatever the hit did.

#include "algorithms/voxel/byte_grid.h"
#include "algorithms/voxel/neighbours.h"

#include <stdlib.h>
#include <string.h>

// A row beside a run, and how far past the run's ends it still touches.
typedef struct {
    ptrdiff_t step;
    size_t overhang;
} side_row;

typedef struct {
    rbl_memory *memory;
    rbl_byte_grid grid;
    RBL_ARRAY(uint32_t) seeds;
    side_row sides[8];
    size_t side_count;
    uint8_t unreached;
    uint64_t standing, reached;
} flood;

static bool queue_runs(flood *self, size_t begin, size_t end) {
    if (!RBL_RESERVE(self->memory, self->seeds, self->seeds.count + (end - begin) + 1)) {
        return false;
    }
    const uint8_t *cells = self->grid.cells;
    const uint8_t unreached = self->unreached;
    uint32_t *top = self->seeds.items + self->seeds.count;
    bool in_run = false;
    for (size_t i = begin; i < end; i++) {
        const bool open = cells[i] == unreached;
        *top = (uint32_t)i;
        top += open & !in_run;
        in_run = open;
    }
    self->seeds.count = (size_t)(top - self->seeds.items);
    return true;
}

static rbl_voxel_run run_between(const rbl_byte_grid *grid, size_t begin, size_t end) {
    const uint32_t in_layer = (uint32_t)begin % (uint32_t)grid->layer;
    const rbl_int3 start = {(int32_t)(in_layer % (uint32_t)grid->row) - 1,
                            (int32_t)(in_layer / (uint32_t)grid->row) - 1,
                            (int32_t)((uint32_t)begin / (uint32_t)grid->layer) - 1};
    return rbl_run_at(start, (int32_t)(end - begin));
}

// Paints all that the queued seeds reach, and adds it to `island` if there is one.
static bool fill(flood *self, uint8_t paint, rbl_islands *island) {
    uint8_t *cells = self->grid.cells;
    const uint8_t unreached = self->unreached;
    while (self->seeds.count > 0) {
        size_t begin = self->seeds.items[--self->seeds.count];
        size_t end = begin;
        while (cells[end] == unreached) {
            cells[end++] = paint;
        }
        if (end == begin) {
            continue;
        }
        while (cells[begin - 1] == unreached) {
            cells[--begin] = paint;
        }
        self->reached += end - begin;
        if (island && !rbl_islands_add_run(island, run_between(&self->grid, begin, end))) {
            return false;
        }
        for (size_t i = 0; i < self->side_count; i++) {
            const side_row side = self->sides[i];
            if (!queue_runs(self, begin + (size_t)side.step - side.overhang,
                            end + (size_t)side.step + side.overhang)) {
                return false;
            }
        }
    }
    return true;
}

static rbl_status carve(void *state, const rbl_voxel_hit *hit, rbl_islands *detached) {
    flood *self = state;
    const rbl_byte_grid *grid = &self->grid;
    detached->carved = rbl_byte_grid_carve(&self->grid, hit);
    self->standing -= detached->carved;

    const uint8_t held = 3 - self->unreached;
    self->reached = 0;
    for (int32_t z = 0; z <= grid->world->ground; z++) {
        const size_t layer = rbl_byte_grid_index(grid, -1, -1, z);
        if (!queue_runs(self, layer, layer + grid->layer) || !fill(self, held, NULL)) {
            return RBL_OUT_OF_MEMORY;
        }
    }
    const uint64_t grounded = self->reached;

    // The counts tell when the last island has been found, often without any scan at all.
    size_t from = 0;
    while (self->reached < self->standing) {
        const uint8_t *loose = memchr(grid->cells + from, self->unreached, grid->count - from);
        from = (size_t)(loose - grid->cells);
        if (!queue_runs(self, from, from + 1) || !fill(self, 0, detached) ||
            rbl_islands_close(detached, grid->world) != RBL_OK) {
            return RBL_OUT_OF_MEMORY;
        }
    }
    self->standing = grounded;
    self->unreached = held;
    return RBL_OK;
}

static rbl_status create(const rbl_voxel_world *world, const rbl_context *context, void **state) {
    flood *self = *state = RBL_NEW(context->memory, flood, 1);
    if (!self) {
        return RBL_OUT_OF_MEMORY;
    }
    self->memory = context->memory;
    self->unreached = 1;
    if (rbl_byte_grid_init(&self->grid, world, 1, self->memory) != RBL_OK) {
        return RBL_OUT_OF_MEMORY;
    }
    uint64_t standing = 0;
    for (size_t i = 0; i < self->grid.count; i++) {
        standing += self->grid.cells[i];
    }
    self->standing = standing;

    // Seeds leave the stack last in, first out. Rows along y go last, as they are nearest in
    // memory.
    for (size_t i = world->connectivity; i-- > 0;) {
        const rbl_int3 offset = RBL_NEIGHBOURS[i];
        if (offset.x == 0) {
            const bool axis_to_spare =
                abs(offset.y) + abs(offset.z) < rbl_connectivity_axes(world->connectivity);
            self->sides[self->side_count++] =
                (side_row){rbl_byte_grid_step(&self->grid, offset), axis_to_spare};
        }
    }
    return RBL_OK;
}

static void destroy(void *state) {
    flood *self = state;
    rbl_free(self->memory, self->grid.cells);
    rbl_free(self->memory, self->seeds.items);
    rbl_free(self->memory, self);
}

const rbl_voxel_algorithm rbl_voxel_flood = {
    .about = {.name = "flood", .summary = "scanline flood fill from the ground", .exact = true},
    .create = create,
    .carve = carve,
    .destroy = destroy,
};

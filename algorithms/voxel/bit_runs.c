// Bit runs: relabels the whole world after every hit, 64 voxels to a word.
//
// Nothing but the occupancy is kept from one hit to the next. The method is in run_labeller.c.
// Cost follows the number of words, plus the places where the world's cross-section changes.

#include "algorithms/voxel/run_labeller.h"

typedef struct {
    rbl_memory *memory;
    rbl_bit_grid grid;
    rbl_run_labeller labeller;
} bit_runs;

static rbl_status create(const rbl_voxel_world *world, const rbl_context *context, void **state) {
    bit_runs *self = *state = RBL_NEW(context->memory, bit_runs, 1);
    if (!self) {
        return RBL_OUT_OF_MEMORY;
    }
    self->memory = context->memory;
    const rbl_status status = rbl_bit_grid_init(&self->grid, world, context);
    return status == RBL_OK ? rbl_run_labeller_init(&self->labeller, &self->grid, context) : status;
}

static rbl_status carve(void *state, const rbl_voxel_hit *hit, rbl_islands *detached) {
    bit_runs *self = state;
    const rbl_status status =
        rbl_bit_grid_carve(&self->grid, hit, &detached->carved, NULL, self->memory);
    return status == RBL_OK ? rbl_run_labeller_detach(&self->labeller, detached) : status;
}

static void destroy(void *state) {
    bit_runs *self = state;
    rbl_run_labeller_release(&self->labeller);
    rbl_free(self->memory, self->grid.words);
    rbl_free(self->memory, self);
}

const rbl_voxel_algorithm rbl_voxel_bit_runs = {
    .about = {.name = "bit-runs",
              .summary = "relabels the whole world from bit-packed runs",
              .exact = true,
              .threaded = true},
    .create = create,
    .carve = carve,
    .destroy = destroy,
};

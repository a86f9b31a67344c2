#include "algorithms/voxel/loose.h"

rbl_status rbl_loose_init(rbl_loose *loose, rbl_bit_grid *grid, const rbl_context *context) {
    *loose = (rbl_loose){.memory = context->memory};
    uint32_t islands = 0;
    if (rbl_run_labeller_init(&loose->labeller, grid, context) != RBL_OK ||
        rbl_run_labeller_extract(&loose->labeller, &islands) != RBL_OK) {
        return RBL_OUT_OF_MEMORY;
    }
    if (islands == 0) {
        rbl_loose_release(loose);
        return RBL_OK;
    }
    if (rbl_bit_grid_init_empty(&loose->grid, grid->world, loose->memory) != RBL_OK) {
        return RBL_OUT_OF_MEMORY;
    }
    const rbl_slabs *slabs = &loose->labeller.slabs;
    for (int32_t slab = 0; slab < slabs->count; slab++) {
        for (size_t i = 0; i < slabs->found[slab].count; i++) {
            rbl_bit_grid_flip(&loose->grid, slabs->found[slab].items[i].run);
        }
    }
    loose->labeller.grid = &loose->grid;
    return RBL_OK;
}

rbl_status rbl_loose_drop(rbl_loose *loose, const rbl_voxel_hit *hit, rbl_islands *detached) {
    if (!loose->grid.words) {
        return RBL_OK;
    }
    rbl_status status = rbl_bit_grid_carve(&loose->grid, hit, &detached->carved, NULL, NULL);
    if (status == RBL_OK) {
        status = rbl_run_labeller_detach(&loose->labeller, detached);
    }
    rbl_loose_release(loose);
    return status;
}

void rbl_loose_release(rbl_loose *loose) {
    rbl_run_labeller_release(&loose->labeller);
    rbl_free(loose->memory, loose->grid.words);
    loose->grid.words = NULL;
}

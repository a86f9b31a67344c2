#include "algorithms/voxel/slabs.h"

#include <assert.h>

// More slabs than threads even out the load; each one costs a seam.
enum { SLABS_PER_THREAD = 4 };

rbl_status rbl_slabs_init(rbl_slabs *slabs, int32_t layers, const rbl_context *context) {
    const int32_t wanted = context->threads == 1 ? 1 : context->threads * SLABS_PER_THREAD;
    const int32_t count = rbl_min_i32(wanted, layers);
    *slabs = (rbl_slabs){
        .context = *context,
        .slabs = RBL_NEW(context->memory, rbl_slab, (size_t)count),
        .found = RBL_NEW(context->memory, rbl_labelled_runs, (size_t)count),
    };
    if (!slabs->slabs || !slabs->found) {
        return RBL_OUT_OF_MEMORY;
    }
    slabs->count = count;
    for (int32_t i = 0; i < count; i++) {
        rbl_slab *slab = &slabs->slabs[i];
        slab->z_begin = layers * i / count;
        slab->z_end = layers * (i + 1) / count;
        if (!RBL_PUSH(context->memory, slab->forest, RBL_GROUND_LABEL)) {
            return RBL_OUT_OF_MEMORY;
        }
    }
    return RBL_OK;
}

void rbl_slabs_release(rbl_slabs *slabs) {
    rbl_memory *memory = slabs->context.memory;
    for (int32_t i = 0; i < slabs->count; i++) {
        rbl_free(memory, slabs->slabs[i].forest.items);
        rbl_free(memory, slabs->found[i].items);
    }
    rbl_free(memory, slabs->slabs);
    rbl_free(memory, slabs->found);
    rbl_free(memory, slabs->joined.items);
    *slabs = (rbl_slabs){0};
}

rbl_status rbl_slabs_join(rbl_slabs *slabs) {
    // A lone slab's forest is the joined one already: trade buffers instead of copying.
    if (slabs->count == 1 && slabs->joined.items) {
        const rbl_labels spare = slabs->joined;
        slabs->joined = slabs->slabs[0].forest;
        slabs->slabs[0].forest = spare;
        return RBL_OK;
    }
    size_t total = 0;
    for (int32_t i = 0; i < slabs->count; i++) {
        slabs->slabs[i].offset = (uint32_t)total;
        total += slabs->slabs[i].forest.count;
    }
    if (!RBL_RESERVE(slabs->context.memory, slabs->joined, total)) {
        return RBL_OUT_OF_MEMORY;
    }
    assert(slabs->joined.items); // every slab has its ground label
    slabs->joined.count = total;
#pragma omp parallel for schedule(dynamic) num_threads(slabs->context.threads)
    for (int32_t i = 0; i < slabs->count; i++) {
        const rbl_slab slab = slabs->slabs[i];
        uint32_t *restrict joined = slabs->joined.items + slab.offset;
        for (size_t label = 0; label < slab.forest.count; label++) {
            const uint32_t parent = slab.forest.items[label];
            joined[label] = parent == RBL_GROUND_LABEL ? parent : parent + slab.offset;
        }
    }
    return RBL_OK;
}

uint32_t rbl_slabs_number_islands(rbl_slabs *slabs) {
    uint32_t *labels = slabs->joined.items;
    uint32_t islands = 0;
    for (size_t label = 1; label < slabs->joined.count; label++) {
        const uint32_t parent = labels[label];
        const uint32_t inherited = labels[parent];
        islands += parent == label;
        labels[label] = parent == label ? islands : inherited;
    }
    for (int32_t i = 0; i < slabs->count; i++) {
        slabs->found[i].count = 0;
    }
    return islands;
}

#include "algorithms/stress/multigrid/level.h"

bool rbl_level_init(rbl_level *level, rbl_memory *memory, uint32_t count) {
    *level = (rbl_level){
        .memory = memory,
        .count = count,
        .slices = rbl_slices_of(count),
        .centres = RBL_NEW(memory, rbl_vec3, count),
        .links = {{RBL_NEW(memory, rbl_row, count)}, {RBL_NEW(memory, rbl_row, count)}},
        .inverses = RBL_NEW(memory, rbl_packed_block, count + 2),
        .parents = RBL_NEW(memory, uint32_t, count + 1),
        .next_member = RBL_NEW(memory, uint32_t, count),
        .arms = RBL_NEW(memory, rbl_packed_six, count),
        .first_member = RBL_NEW(memory, uint32_t, count),
        .loads = RBL_NEW(memory, rbl_packed_six, count),
        .smoothed = RBL_NEW(memory, rbl_packed_six, count + 1),
        .result = RBL_NEW(memory, rbl_packed_six, count + 1),
    };
    return rbl_node_set_init(&level->stale, memory, count) && level->centres &&
           level->links[RBL_EARLIER].rows && level->links[RBL_REST].rows && level->inverses &&
           level->parents && level->next_member && level->arms && level->first_member &&
           level->loads && level->smoothed && level->result;
}

void rbl_level_release(rbl_level *level) {
    for (rbl_side side = 0; side < RBL_SIDES; side++) {
        const rbl_links *links = &level->links[side];
        RBL_FREE(level->memory, links->rows, links->blocks.items, links->targets.items,
                 links->weights.items);
    }
    RBL_FREE(level->memory, level->centres, level->inverses, level->parents, level->next_member,
             level->arms, level->first_member, level->loads, level->smoothed, level->result);
    rbl_node_set_release(&level->stale, level->memory);
    *level = (rbl_level){0};
}

// `used` counts the spare block at the start.
static bool resize(rbl_memory *memory, rbl_links *links, size_t used) {
    if (!RBL_RESIZE(memory, links->blocks, used + 1) || !RBL_RESIZE(memory, links->targets, used) ||
        !RBL_RESIZE(memory, links->weights, used)) {
        return false;
    }
    links->blocks.items[0] = links->blocks.items[used] = (rbl_packed_block){0};
    return true;
}

bool rbl_level_lay_out(rbl_level *level) {
    bool ready = true;
    for (rbl_side side = 0; ready && side < RBL_SIDES; side++) {
        uint32_t used = 1;
        for (uint32_t node = 0; node < level->count; node++) {
            rbl_row *row = &level->links[side].rows[node];
            *row = (rbl_row){used, row->count, row->count};
            used += row->count;
        }
        ready = resize(level->memory, &level->links[side], used);
    }
    return ready;
}

bool rbl_level_make_room(rbl_level *level, uint32_t node) {
    bool ready = true;
    for (rbl_side side = 0; ready && side < RBL_SIDES; side++) {
        rbl_links *links = &level->links[side];
        rbl_row *row = &links->rows[node];
        if (row->count > row->room) {
            *row = (rbl_row){(uint32_t)links->targets.count, row->count, row->count};
            ready = resize(level->memory, links, (size_t)row->first + row->room);
        }
    }
    return ready;
}

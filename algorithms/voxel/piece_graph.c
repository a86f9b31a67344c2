#include "algorithms/voxel/piece_graph.h"

#include "algorithms/voxel/neighbours.h"

#include <string.h>

typedef struct {
    uint32_t a, b;
} pair;

typedef RBL_ARRAY(pair) pair_list;

static bool reaches_ground(const rbl_piece_graph *graph, int32_t brick_z, const rbl_brick *voxels) {
    for (int32_t z = 0; z < RBL_BRICK_EDGE && 8 * brick_z + z <= graph->world->ground; z++) {
        if (voxels->slices[z]) {
            return true;
        }
    }
    return false;
}

uint32_t rbl_piece_graph_add(rbl_piece_graph *graph, rbl_int3 brick, const rbl_brick *voxels) {
    uint32_t *first = rbl_piece_graph_first(graph, brick);
    const rbl_piece piece = {
        .x = (uint16_t)brick.x,
        .y = (uint16_t)brick.y,
        .z = (uint16_t)brick.z,
        .strongest = UINT8_MAX,
        .anchored = reaches_ground(graph, brick.z, voxels),
        .next = *first,
    };
    if (!RBL_PUSH(graph->memory, graph->voxels, *voxels) ||
        !RBL_PUSH(graph->memory, graph->pieces, piece)) {
        return RBL_NO_PIECE;
    }
    return *first = (uint32_t)graph->pieces.count - 1;
}

void rbl_piece_graph_shrink(rbl_piece_graph *graph, uint32_t id, const rbl_brick *voxels) {
    rbl_piece *piece = &graph->pieces.items[id];
    graph->voxels.items[id] = *voxels;
    piece->anchored = reaches_ground(graph, piece->z, voxels);
    piece->gone = rbl_brick_is_empty(voxels);
    piece->weighed = false;
}

bool rbl_piece_graph_touch(const rbl_piece_graph *graph, uint32_t a, uint32_t b) {
    const rbl_piece *from = &graph->pieces.items[a];
    const rbl_piece *to = &graph->pieces.items[b];
    const rbl_int3 offset = {to->x - from->x, to->y - from->y, to->z - from->z};
    const rbl_brick reached = rbl_brick_reach(&graph->voxels.items[a], offset, graph->axes);
    return rbl_brick_overlaps(&reached, &graph->voxels.items[b]);
}

// A full list moves to the end of the pool with twice the room.
static bool append_link(rbl_piece_graph *graph, uint32_t from, uint32_t to) {
    rbl_piece *piece = &graph->pieces.items[from];
    if (piece->link_count == piece->link_capacity) {
        const uint16_t capacity = (uint16_t)(2 * piece->link_count + 4);
        const size_t end = graph->links.count + capacity;
        if (end > UINT32_MAX || !RBL_RESERVE(graph->memory, graph->links, end)) {
            return false;
        }
        memcpy(graph->links.items + graph->links.count, graph->links.items + piece->first_link,
               piece->link_count * sizeof *graph->links.items);
        piece->first_link = (uint32_t)graph->links.count;
        piece->link_capacity = capacity;
        graph->links.count = end;
    }
    graph->links.items[piece->first_link + piece->link_count++] = to;
    return true;
}

static void remove_link(rbl_piece_graph *graph, uint32_t from, uint32_t to) {
    rbl_piece *piece = &graph->pieces.items[from];
    uint32_t *links = graph->links.items + piece->first_link;
    size_t i = 0;
    while (links[i] != to) {
        i++;
    }
    links[i] = links[--piece->link_count];
}

bool rbl_piece_graph_link(rbl_piece_graph *graph, uint32_t a, uint32_t b) {
    return append_link(graph, a, b) && append_link(graph, b, a);
}

void rbl_piece_graph_unlink(rbl_piece_graph *graph, uint32_t a, uint32_t b) {
    remove_link(graph, a, b);
    remove_link(graph, b, a);
}

// Weighing in setup lets a falling building be summed by pieces, not by voxels.
static rbl_piece_sums weigh(const rbl_voxel_world *world, rbl_piece *piece,
                            const rbl_brick *voxels) {
    rbl_piece_sums sums = {0};
    uint8_t strongest = 0;
    for (uint32_t z = 0; z < RBL_BRICK_EDGE; z++) {
        uint32_t y = 0;
        for (uint64_t rows = voxels->slices[z]; rows; rows >>= 8, y++) {
            const uint8_t *materials = rbl_piece_materials(world, piece, (int32_t)y, (int32_t)z);
            uint32_t mass = 0;
            uint32_t by_x = 0;
            for (uint32_t rest = rows & 0xff; rest; rest &= rest - 1) {
                const uint32_t x = (uint32_t)__builtin_ctz(rest);
                const rbl_voxel_material material = world->materials[materials[x]];
                strongest = material.strength > strongest ? material.strength : strongest;
                mass += material.density;
                by_x += material.density * x;
                sums.xx += material.density * x * x;
                sums.voxels++;
            }
            sums.mass += mass;
            sums.x += by_x;
            sums.y += mass * y;
            sums.z += mass * z;
            sums.yy += mass * y * y;
            sums.zz += mass * z * z;
            sums.xy += by_x * y;
            sums.xz += by_x * z;
            sums.yz += mass * y * z;
        }
    }
    piece->strongest = strongest;
    piece->weighed = true;
    return sums;
}

static rbl_brick read_brick(const rbl_bit_grid *grid, rbl_int3 brick) {
    const int32_t rows = rbl_min_i32(RBL_BRICK_EDGE, grid->world->size.y - 8 * brick.y);
    const int32_t layers = rbl_min_i32(RBL_BRICK_EDGE, grid->world->size.z - 8 * brick.z);
    rbl_brick voxels = {0};
    for (int32_t z = 0; z < layers; z++) {
        const uint64_t *words =
            grid->words + rbl_bit_grid_row(grid, 8 * brick.y, 8 * brick.z + z) + brick.x / 8;
        for (int32_t y = 0; y < rows; y++) {
            voxels.slices[z] |= (words[y * grid->row] >> (brick.x % 8 * 8) & 0xff) << (8 * y);
        }
    }
    return voxels;
}

// Lists the links from a new piece to the bricks that were split before its own.
static bool find_links(rbl_piece_graph *graph, uint32_t id, pair_list *pairs) {
    for (size_t i = 0; i < graph->world->connectivity; i++) {
        const rbl_int3 offset = RBL_NEIGHBOURS[i];
        const rbl_int3 brick = rbl_int3_add(rbl_piece_brick(&graph->pieces.items[id]), offset);
        if (!rbl_neighbour_is_earlier(offset) || !rbl_voxel_inside(graph->bricks, brick)) {
            continue;
        }
        const rbl_brick reached = rbl_brick_reach(&graph->voxels.items[id], offset, graph->axes);
        uint32_t other =
            rbl_brick_is_empty(&reached) ? RBL_NO_PIECE : *rbl_piece_graph_first(graph, brick);
        for (; other != RBL_NO_PIECE; other = graph->pieces.items[other].next) {
            if (rbl_brick_overlaps(&reached, &graph->voxels.items[other])) {
                if (!RBL_PUSH(graph->memory, *pairs, (pair){id, other})) {
                    return false;
                }
                graph->pieces.items[id].link_capacity++;
                graph->pieces.items[other].link_capacity++;
            }
        }
    }
    return true;
}

static bool split_brick(rbl_piece_graph *graph, const rbl_bit_grid *grid, rbl_int3 brick,
                        pair_list *pairs) {
    for (rbl_brick rest = read_brick(grid, brick); !rbl_brick_is_empty(&rest);) {
        const rbl_brick voxels = rbl_brick_take_piece(&rest, graph->axes);
        const uint32_t id = rbl_piece_graph_add(graph, brick, &voxels);
        if (id == RBL_NO_PIECE || !find_links(graph, id, pairs) ||
            !RBL_PUSH(graph->memory, graph->sums,
                      weigh(graph->world, &graph->pieces.items[id], &voxels))) {
            return false;
        }
    }
    return true;
}

// Lays out the link lists, and leaves room for the pieces that hits will split off.
static bool store_links(rbl_piece_graph *graph, const pair_list *pairs) {
    const size_t spare = 4096;
    const size_t count = 2 * pairs->count;
    if (count > UINT32_MAX || !RBL_PREPARE(graph->memory, graph->links, count + 16 * spare) ||
        !RBL_PREPARE(graph->memory, graph->pieces, graph->pieces.count + spare) ||
        !RBL_PREPARE(graph->memory, graph->voxels, graph->voxels.count + spare)) {
        return false;
    }
    for (size_t id = 0; id < graph->pieces.count; id++) {
        graph->pieces.items[id].first_link = (uint32_t)graph->links.count;
        graph->links.count += graph->pieces.items[id].link_capacity;
    }
    bool fits = true;
    for (size_t i = 0; fits && i < pairs->count; i++) {
        fits = rbl_piece_graph_link(graph, pairs->items[i].a, pairs->items[i].b);
    }
    return fits;
}

rbl_status rbl_piece_graph_build(rbl_piece_graph *graph, const rbl_bit_grid *grid,
                                 rbl_memory *memory) {
    const rbl_voxel_world *world = grid->world;
    const rbl_int3 bricks = {(world->size.x + 7) / 8, (world->size.y + 7) / 8,
                             (world->size.z + 7) / 8};
    *graph = (rbl_piece_graph){
        .world = world,
        .memory = memory,
        .axes = rbl_connectivity_axes(world->connectivity),
        .bricks = bricks,
        .first_piece = RBL_NEW(memory, uint32_t, rbl_voxel_cell_count(bricks)),
    };

    // Piece 0 stands for none.
    bool fits = graph->first_piece && RBL_PUSH(memory, graph->pieces, (rbl_piece){.gone = true}) &&
                RBL_PUSH(memory, graph->voxels, (rbl_brick){0}) &&
                RBL_PUSH(memory, graph->sums, (rbl_piece_sums){0});
    pair_list pairs = {0};
    for (int32_t z = 0; z < bricks.z; z++) {
        for (int32_t y = 0; y < bricks.y; y++) {
            for (int32_t x = 0; fits && x < bricks.x; x++) {
                fits = split_brick(graph, grid, (rbl_int3){x, y, z}, &pairs);
            }
        }
    }
    fits = fits && store_links(graph, &pairs);
    rbl_free(memory, pairs.items);
    return fits ? RBL_OK : RBL_OUT_OF_MEMORY;
}

void rbl_piece_graph_release(rbl_piece_graph *graph) {
    rbl_free(graph->memory, graph->first_piece);
    rbl_free(graph->memory, graph->pieces.items);
    rbl_free(graph->memory, graph->voxels.items);
    rbl_free(graph->memory, graph->sums.items);
    rbl_free(graph->memory, graph->links.items);
    *graph = (rbl_piece_graph){0};
}

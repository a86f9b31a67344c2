#include "algorithms/stress/multigrid/cracks.h"

#include "algorithms/stress/multigrid/aggregates.h"

typedef struct {
    rbl_level *fine, *coarse;
    const rbl_crack_scratch *scratch;
    uint32_t parent;
} splitter;

// Lists the members in the queue, piece by piece. Returns the number of pieces.
static uint32_t find_pieces(const splitter *self) {
    const rbl_level *fine = self->fine;
    uint32_t *queue = self->scratch->queue;
    bool *seen = self->scratch->seen;
    uint32_t pieces = 0;
    uint32_t count = 0;
    for (uint32_t start = self->coarse->first_member[self->parent]; start != RBL_NO_NODE;
         start = fine->next_member[start]) {
        if (seen[start]) {
            continue;
        }
        seen[start] = true;
        queue[count++] = start;
        for (uint32_t next = count - 1; next < count; next++) {
            for (rbl_walk walk = rbl_walk_row(fine, queue[next]); rbl_walk_on(&walk);) {
                if (fine->parents[walk.target] == self->parent && !seen[walk.target]) {
                    seen[walk.target] = true;
                    queue[count++] = walk.target;
                }
            }
        }
        self->scratch->piece_ends[pieces++] = count;
    }
    for (uint32_t i = 0; i < count; i++) {
        seen[queue[i]] = false;
    }
    return pieces;
}

static rbl_range piece_at(const splitter *self, uint32_t index) {
    const uint32_t *ends = self->scratch->piece_ends;
    return (rbl_range){index > 0 ? ends[index - 1] : 0, ends[index]};
}

// The ground for a lone node with no neighbour, and its present parent for a group with none.
static uint32_t best_home(const splitter *self, rbl_range piece) {
    const rbl_level *fine = self->fine;
    const uint32_t ground = self->coarse->count;
    uint32_t home = piece.end - piece.begin == 1 ? ground : self->parent;
    float strongest = 0;
    for (uint32_t i = piece.begin; i < piece.end; i++) {
        for (rbl_walk walk = rbl_walk_row(fine, self->scratch->queue[i]); rbl_walk_on(&walk);) {
            const uint32_t other = fine->parents[walk.target];
            if (other != self->parent && other != ground && walk.weight > strongest) {
                strongest = walk.weight;
                home = other;
            }
        }
    }
    return home;
}

// Returns how many nodes went to another aggregate.
static uint32_t settle(const splitter *self, rbl_range piece, uint32_t home) {
    const bool moves = home != self->parent && home != self->coarse->count;
    for (uint32_t i = piece.begin; i < piece.end; i++) {
        const uint32_t node = self->scratch->queue[i];
        rbl_adopt(self->fine, self->coarse, node, home);
        for (rbl_walk walk = rbl_walk_row(self->fine, node); moves && rbl_walk_on(&walk);) {
            rbl_node_set_add(&self->coarse->stale, self->fine->parents[walk.target]);
        }
    }
    return moves ? piece.end - piece.begin : 0;
}

static uint32_t split(const splitter *self) {
    const uint32_t pieces = find_pieces(self);
    uint32_t largest = RBL_NO_NODE;
    uint32_t largest_size = 0;
    for (uint32_t i = 0; i < pieces; i++) {
        const rbl_range piece = piece_at(self, i);
        const uint32_t size = piece.end - piece.begin;
        if (size > largest_size && (size > 1 || best_home(self, piece) != self->coarse->count)) {
            largest = i;
            largest_size = size;
        }
    }
    uint32_t moved = 0;
    self->coarse->first_member[self->parent] = RBL_NO_NODE;
    for (uint32_t i = 0; i < pieces; i++) {
        const rbl_range piece = piece_at(self, i);
        moved += settle(self, piece, i == largest ? self->parent : best_home(self, piece));
    }
    return moved;
}

uint32_t rbl_split_at_cracks(rbl_level *fine, rbl_level *coarse, const rbl_crack_scratch *scratch) {
    for (uint32_t i = 0; i < fine->stale.count; i++) {
        rbl_node_set_add(&coarse->stale, fine->parents[fine->stale.items[i]]);
    }
    uint32_t moved = 0;
    const uint32_t damaged = coarse->stale.count;
    for (uint32_t i = 0; i < damaged; i++) {
        moved += split(&(splitter){fine, coarse, scratch, coarse->stale.items[i]});
    }
    return moved;
}

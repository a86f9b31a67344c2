#include "algorithms/stress/multigrid/envelope.h"

#include <string.h>

static uint32_t width_of(const rbl_level *level, uint32_t node) {
    uint32_t first = node;
    for (rbl_walk walk = rbl_walk_row(level, node); rbl_walk_on(&walk);) {
        first = walk.target < first ? walk.target : first;
    }
    return node - first + 1;
}

double rbl_envelope_work(const rbl_level *level) {
    double work = 0;
    for (uint32_t node = 0; node < level->count; node++) {
        const double width = width_of(level, node);
        work += width * (width + 1) / 2;
    }
    return work;
}

static rbl_dense_block *block_at(const rbl_envelope *self, uint32_t row, uint32_t column) {
    return &self->blocks.items[self->row_ends.items[row] - 1 - (row - column)];
}

static uint32_t first_column(const rbl_envelope *self, uint32_t row) {
    const size_t *ends = self->row_ends.items;
    return row + 1 - (uint32_t)(ends[row] - (row > 0 ? ends[row - 1] : 0));
}

static void add_block(rbl_dense_block *sum, rbl_block block, double sign) {
    const rbl_dense_block dense = rbl_block_dense(block);
    for (size_t k = 0; k < 36; k++) {
        sum->at[k / 6][k % 6] += sign * dense.at[k / 6][k % 6];
    }
}

static rbl_mat3 mean_of(rbl_mat3 a, rbl_mat3 transposed) {
    return rbl_mat3_scale(rbl_mat3_add(a, rbl_mat3_transpose(transposed)), 0.5);
}

// Each link is read from one end and put in at both in double precision, so that rigid motion
// stays free of force. A slender structure's stiffness would drown in the rounding otherwise.
static void assemble(const rbl_envelope *self, const rbl_level *level) {
    for (uint32_t node = 0; node < level->count; node++) {
        for (rbl_walk walk = rbl_walk_row(level, node); rbl_walk_on(&walk);) {
            if (walk.target > node && walk.target != level->count) {
                continue;
            }
            const rbl_vec3 span = rbl_level_span(level, node, walk.target);
            const rbl_block read = rbl_block_move_input(rbl_unpack(walk.block), span);
            const rbl_block own =
                rbl_block_stiffen((rbl_block){mean_of(read.fs, read.fs), mean_of(read.ft, read.ms),
                                              mean_of(read.ms, read.ft), mean_of(read.mt, read.mt)},
                                  RBL_ROUNDING);
            add_block(block_at(self, node, node), own, 1);
            if (walk.target < node) {
                const rbl_vec3 back = rbl_vec3_scale(span, -1);
                const rbl_block link = rbl_block_move_input(own, back);
                add_block(block_at(self, node, walk.target), link, -1);
                add_block(block_at(self, walk.target, walk.target),
                          rbl_block_move_output(link, back), 1);
            }
        }
    }
}

// Six doubles in registers.
typedef struct {
    rbl_lanes head;
    rbl_lane_pair tail;
} column;

RBL_INLINE void add_column(column *sum, const double *entries, double factor) {
    sum->head += *(const rbl_lanes *)entries * factor;
    sum->tail += *(const rbl_lane_pair *)(entries + 4) * factor;
}

RBL_INLINE void store_column(double *entries, const column *value) {
    *(rbl_lanes *)entries = value->head;
    *(rbl_lane_pair *)(entries + 4) = value->tail;
}

// The sum of a[i] * b[i]ᵀ.
RBL_INLINE rbl_dense_block sum_products(const rbl_dense_block *a, const rbl_dense_block *b,
                                        uint32_t count) {
    column sums[6] = {0};
    for (size_t k = 0; k < 6 * (size_t)count; k++) {
        for (size_t q = 0; q < 6; q++) {
            add_column(&sums[q], (const double *)a + 6 * k, ((const double *)b)[6 * k + q]);
        }
    }
    rbl_dense_block out;
    for (size_t q = 0; q < 6; q++) {
        store_column(out.at[q], &sums[q]);
    }
    return out;
}

// The inverse of the block's Cholesky factor. `given` is the block before elimination.
static rbl_dense_block invert_root(rbl_dense_block block, const rbl_dense_block *given) {
    rbl_dense_block inverse = {0};
    for (size_t k = 0; k < 6; k++) {
        inverse.at[k][k] = 1;
    }
    for (size_t k = 0; k < 6; k++) {
        const double scale =
            given->at[k][k] > 0 ? sqrt(rbl_pivot_inverse(block.at[k][k], given->at[k][k])) : 0;
        for (size_t i = 0; i < 6; i++) {
            block.at[k][i] *= scale;
            inverse.at[i][k] *= scale;
        }
        for (size_t row = k + 1; row < 6; row++) {
            for (size_t i = 0; i < 6; i++) {
                block.at[row][i] -= block.at[k][row] * block.at[k][i];
                inverse.at[i][row] -= block.at[k][row] * inverse.at[i][k];
            }
        }
    }
    return inverse;
}

RBL_INLINE void factor(const rbl_envelope *self) {
    for (uint32_t row = 0; row < self->row_ends.count; row++) {
        const uint32_t first = first_column(self, row);
        for (uint32_t other = first; other <= row; other++) {
            const uint32_t start = first_column(self, other);
            const uint32_t shared = start > first ? start : first;
            rbl_dense_block *block = block_at(self, row, other);
            rbl_dense_block rest = sum_products(block_at(self, row, shared),
                                                block_at(self, other, shared), other - shared);
            for (size_t k = 0; k < 36; k++) {
                ((double *)&rest)[k] = ((const double *)block)[k] - ((double *)&rest)[k];
            }
            *block = other < row ? sum_products(&rest, block_at(self, other, other), 1)
                                 : invert_root(rest, block);
        }
    }
}
RBL_WRAP_PATHS(factor, (const rbl_envelope *self), (self))

bool rbl_envelope_factor(rbl_envelope *envelope, const rbl_level *level, rbl_simd simd) {
    if (!RBL_RESIZE(level->memory, envelope->row_ends, level->count) ||
        !RBL_RESIZE(level->memory, envelope->vector, level->count)) {
        return false;
    }
    size_t blocks = 0;
    for (uint32_t node = 0; node < level->count; node++) {
        blocks += width_of(level, node);
        envelope->row_ends.items[node] = blocks;
    }
    if (!RBL_RESIZE(level->memory, envelope->blocks, blocks + 1)) {
        return false;
    }
    memset(envelope->blocks.items, 0, blocks * sizeof *envelope->blocks.items);
    assemble(envelope, level);
    RBL_PATH(simd, factor)(envelope);
    return true;
}

// Adds block * vector, in two chains so that the additions overlap.
RBL_INLINE void add_product(column *sums, const rbl_dense_block *block, const rbl_six *vector) {
    for (size_t k = 0; k < 6; k++) {
        add_column(&sums[k % 2], block->at[k], vector->at[k]);
    }
}

RBL_INLINE rbl_six total_of(const column *sums) {
    rbl_six total;
    store_column(total.at, &(column){sums[0].head + sums[1].head, sums[0].tail + sums[1].tail});
    return total;
}

// blockᵀ * vector
RBL_INLINE rbl_six transposed_product(const rbl_dense_block *block, const rbl_six *vector) {
    const rbl_lane_pair *by = (const rbl_lane_pair *)vector->at;
    rbl_six out;
    for (size_t k = 0; k < 6; k++) {
        const rbl_lane_pair *at = (const rbl_lane_pair *)block->at[k];
        const rbl_lane_pair sum = at[0] * by[0] + at[1] * by[1] + at[2] * by[2];
        out.at[k] = sum[0] + sum[1];
    }
    return out;
}

RBL_INLINE void substitute(const rbl_envelope *self, const rbl_level *level) {
    rbl_six *x = self->vector.items;
    for (uint32_t row = 0; row < level->count; row++) {
        column known[2] = {0};
        for (uint32_t other = first_column(self, row); other < row; other++) {
            add_product(known, block_at(self, row, other), &x[other]);
        }
        rbl_six rest = total_of(known);
        for (size_t k = 0; k < 6; k++) {
            rest.at[k] = level->loads[row][k + 1] - rest.at[k];
        }
        column solved[2] = {0};
        add_product(solved, block_at(self, row, row), &rest);
        x[row] = total_of(solved);
    }
    for (uint32_t row = level->count; row-- > 0;) {
        const rbl_six solved = transposed_product(block_at(self, row, row), &x[row]);
        for (uint32_t other = first_column(self, row); other < row; other++) {
            const rbl_six known = transposed_product(block_at(self, row, other), &solved);
            for (size_t k = 0; k < 6; k++) {
                x[other].at[k] -= known.at[k];
            }
        }
        for (size_t k = 0; k < 6; k++) {
            level->result[row][k + 1] = (float)solved.at[k];
        }
    }
}
RBL_WRAP_PATHS(substitute, (const rbl_envelope *self, const rbl_level *level), (self, level))

void rbl_envelope_solve(const rbl_envelope *envelope, const rbl_level *level, rbl_simd simd) {
    RBL_PATH(simd, substitute)(envelope, level);
}

void rbl_envelope_release(rbl_envelope *envelope, rbl_memory *memory) {
    RBL_FREE(memory, envelope->row_ends.items, envelope->blocks.items, envelope->vector.items);
}

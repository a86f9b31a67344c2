// Solves the coarsest level outright, by Cholesky's method within the envelope of its rows.
#ifndef RBL_STRESS_MULTIGRID_ENVELOPE_H
#define RBL_STRESS_MULTIGRID_ENVELOPE_H

#include "algorithms/stress/multigrid/level.h"

// Zero-initialise it.
typedef struct {
    // Row i is blocks[row_ends[i - 1] .. row_ends[i]). It ends at the diagonal, which holds the
    // inverse of the factor's block.
    RBL_ARRAY(size_t) row_ends;
    RBL_ARRAY(rbl_dense_block) blocks;
    RBL_ARRAY(rbl_six) vector;
} rbl_envelope;

// About how many products of two blocks the factor takes.
double rbl_envelope_work(const rbl_level *level);

// False if memory ran out.
bool rbl_envelope_factor(rbl_envelope *envelope, const rbl_level *level, rbl_simd simd);

// Turns the level's `loads` into its `result`.
void rbl_envelope_solve(const rbl_envelope *envelope, const rbl_level *level, rbl_simd simd);

void rbl_envelope_release(rbl_envelope *envelope, rbl_memory *memory);

#endif

// Conjugate gradients, preconditioned by aggregation multigrid on rigid-body modes.
//
// Each level joins the last one's nodes into rigid aggregates, until what is left is narrow enough
// to factor. The cycle runs in single precision, inside an iteration in double. When joints break,
// only the rows that they touch are rewritten, level by level, and aggregates that a crack runs
// through are split. The aggregates are chosen afresh only once many nodes have moved.

#include "algorithms/stress/conjugate.h"
#include "algorithms/stress/multigrid/aggregates.h"
#include "algorithms/stress/multigrid/cracks.h"
#include "algorithms/stress/multigrid/envelope.h"
#include "algorithms/stress/multigrid/rows.h"
#include "algorithms/stress/multigrid/sweeps.h"

#include <stdio.h>
#include <stdlib.h>

static const rbl_option OPTIONS[] = {RBL_STOPPING_OPTIONS(10000)};

enum { MOST_LEVELS = 48 };

// A rigid aggregate freezes about half the joints along a path, so a coarse level is too stiff.
static double OVER_CORRECTION = 1.6;

// The coarsest level's factor may take this many products of blocks for each chunk.
static double FACTOR_WORK = 3;

// The share of a level's nodes that may change aggregate before all are chosen again.
static const double MOST_WEAR = 0.1;

typedef struct {
    rbl_conjugate base;
    rbl_level levels[MOST_LEVELS];
    uint32_t level_count;
    rbl_envelope envelope;
    double wear;
    rbl_crack_scratch scratch;
    uint32_t *places;
} multigrid;

static void cycle(const multigrid *self, uint32_t index) {
    const rbl_context *context = &self->base.springs.context;
    const rbl_level *level = &self->levels[index];
    if (index + 1 == self->level_count) {
        rbl_envelope_solve(&self->envelope, level, context->simd);
        return;
    }
    rbl_sweep_run((rbl_sweep){level, RBL_SMOOTH_FORWARD}, context);
    rbl_sweep_run((rbl_sweep){level, RBL_FIND_RESIDUAL}, context);
    rbl_sweep_run((rbl_sweep){level + 1, RBL_RESTRICT}, context);
    cycle(self, index + 1);
    rbl_sweep_run((rbl_sweep){level, RBL_CORRECT, OVER_CORRECTION}, context);
    rbl_sweep_run((rbl_sweep){level, RBL_SMOOTH_BACKWARD}, context);
}

static void precondition(rbl_conjugate *base) {
    const multigrid *self = (const multigrid *)base;
    const rbl_context *context = &base->springs.context;
    const double size = sqrt(base->balance.residual);
    rbl_sweep_run((rbl_sweep){self->levels, RBL_TAKE_LOADS, 1 / size, base->residual}, context);
    cycle(self, 0);
    rbl_sweep_run((rbl_sweep){self->levels, RBL_GIVE_RESULT, size, base->guess}, context);
}

static double factor_budget(const multigrid *self) {
    return FACTOR_WORK * (self->levels[0].count + 200);
}

// Replaces every level but the finest.
static bool coarsen(multigrid *self) {
    while (self->level_count > 1) {
        rbl_level_release(&self->levels[--self->level_count]);
    }
    self->wear = 0;
    rbl_level *level = self->levels;
    for (; self->level_count < MOST_LEVELS && rbl_envelope_work(level) > factor_budget(self);
         level++) {
        self->level_count++;
        if (!rbl_aggregate(level, level + 1) ||
            !rbl_rows_from_finer(level + 1, level, &self->base.springs.context)) {
            return false;
        }
        if (getenv("V"))
            printf("[%u] ", level[1].count);
    }
    return true;
}

static bool factor(multigrid *self) {
    return rbl_envelope_factor(&self->envelope, &self->levels[self->level_count - 1],
                               self->base.springs.context.simd);
}

static bool mend(multigrid *self) {
    const rbl_springs *springs = &self->base.springs;
    rbl_level *level = self->levels;
    for (uint32_t i = 0; i < springs->touched.count; i++) {
        rbl_node_set_add(&level->stale, springs->touched.items[i]);
    }
    rbl_rows_mend_from_springs(level, springs);
    for (; level + 1 < self->levels + self->level_count; level++) {
        self->wear += (double)rbl_split_at_cracks(level, level + 1, &self->scratch) / level->count;
        rbl_node_set_clear(&level->stale);
        if (!rbl_rows_mend_from_finer(level + 1, level, &springs->context, self->places)) {
            return false;
        }
    }
    rbl_node_set_clear(&level->stale);
    const bool worn = self->wear > MOST_WEAR || rbl_envelope_work(level) > 2 * factor_budget(self);
    return (!worn || coarsen(self)) && factor(self);
}

static rbl_status create(const rbl_standing *standing, const rbl_context *context, void **state) {
    if (getenv("OC"))
        OVER_CORRECTION = atof(getenv("OC"));
    if (getenv("FW"))
        FACTOR_WORK = atof(getenv("FW"));
    rbl_memory *memory = context->memory;
    multigrid *self = *state = RBL_NEW(memory, multigrid, 1);
    if (!self || rbl_conjugate_init(&self->base, standing, context, OPTIONS) != RBL_OK) {
        return RBL_OUT_OF_MEMORY;
    }
    const uint32_t count = self->base.springs.count;
    self->base.precondition = precondition;
    self->level_count = 1;
    self->scratch =
        (rbl_crack_scratch){RBL_NEW(memory, uint32_t, count), RBL_NEW(memory, uint32_t, count),
                            RBL_NEW(memory, bool, count)};
    self->places = RBL_NEW(memory, uint32_t, count + 1);
    const bool ready = self->scratch.queue && self->scratch.piece_ends && self->scratch.seen &&
                       self->places && rbl_level_init(self->levels, memory, count) &&
                       rbl_rows_from_springs(self->levels, &self->base.springs) && coarsen(self) &&
                       factor(self);
    return ready ? RBL_OK : RBL_OUT_OF_MEMORY;
}

static rbl_status solve(void *state, rbl_stress_answer *answer) {
    multigrid *self = state;
    rbl_springs_cut(&self->base.springs);
    if (self->base.springs.touched.count > 0 && !mend(self)) {
        return RBL_OUT_OF_MEMORY;
    }
    rbl_conjugate_solve(&self->base, answer);
    return RBL_OK;
}

static void destroy(void *state) {
    multigrid *self = state;
    rbl_memory *memory = self->base.springs.context.memory;
    for (uint32_t i = 0; i < self->level_count; i++) {
        rbl_level_release(&self->levels[i]);
    }
    rbl_envelope_release(&self->envelope, memory);
    rbl_conjugate_release(&self->base);
    RBL_FREE(memory, self->scratch.queue, self->scratch.piece_ends, self->scratch.seen,
             self->places, self);
}

static bool stays_exact(const double *options) { return rbl_stopping_is_exact(options, OPTIONS); }

const rbl_stress_algorithm rbl_stress_multigrid = {
    .about = {.name = "multigrid",
              .summary = "conjugate gradients with aggregation multigrid, mended as joints break",
              .exact = true,
              .threaded = true,
              .options = OPTIONS,
              .option_count = RBL_COUNT(OPTIONS),
              .stays_exact = stays_exact},
    .elastic = true,
    .create = create,
    .solve = solve,
    .destroy = destroy,
};

// Conjugate gradients, preconditioned by aggregation multigrid on rigid-body modes.
//
// Each level joins the last one's nodes into rigid aggregates, until what is left is cheap to
// factor. The cycle runs in single precision, inside an iteration in double. When joints break,
// only the rows that they touch are rewritten, level by level; aggregates that a crack runs through
// are split; and only the panels of the factor above them are redone. The aggregates are chosen
// afresh only once many nodes have moved.
//
// Rigid aggregates are far too stiff for thin slabs, but those are what is cheap to factor. So a
// thin structure gets no coarse level at all.

#include "algorithms/stress/conjugate.h"
#include "algorithms/stress/multigrid/aggregates.h"
#include "algorithms/stress/multigrid/cracks.h"
#include "algorithms/stress/multigrid/factor.h"
#include "algorithms/stress/multigrid/rows.h"
#include "algorithms/stress/multigrid/sweeps.h"

enum { FACTOR_WORK = RBL_STOPPING_OPTION_COUNT };

static const rbl_option OPTIONS[] = {
    RBL_STOPPING_OPTIONS(10000),
    [FACTOR_WORK] = {"factor_work",
                     "it factors the chunks themselves if that takes no more products of blocks "
                     "for each; 0 always coarsens",
                     1000, 0, 1e9},
};

enum { MOST_LEVELS = 48, PATIENCE = 40 };

// An iteration takes as long as this many products of blocks for each chunk.
static const double ITERATION_WORK = 12;

// A rigid aggregate freezes about half the joints along a path, so a coarse level is too stiff.
static const double OVER_CORRECTION = 1.6;

// A coarse level's factor may take this many products of blocks for each chunk.
static const double COARSE_WORK = 10;

// The share of a level's nodes that may change aggregate before all are chosen again.
static const double MOST_WEAR = 0.1;

typedef struct {
    rbl_conjugate base;
    rbl_level levels[MOST_LEVELS];
    uint32_t level_count;
    rbl_factor factor;
    double factor_work;
    uint32_t spent, patience; // iterations since it last converged, and until it reconsiders
    double wear;
    bool mended;               // since the aggregates were chosen
    uint32_t fresh_iterations; // of the last solve that ended before they were
    rbl_crack_scratch scratch;
    uint32_t *places;
} multigrid;

// NOLINTNEXTLINE(misc-no-recursion): once for each level
static void cycle(const multigrid *self, uint32_t index) {
    const rbl_context *context = &self->base.springs.context;
    const rbl_level *level = &self->levels[index];
    if (index + 1 == self->level_count) {
        rbl_factor_solve_level(&self->factor);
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
    if (self->level_count == 1) {
        rbl_factor_solve(&self->factor, base->residual, base->guess);
        return;
    }
    const double size = sqrt(base->balance.residual);
    rbl_sweep_run((rbl_sweep){self->levels, RBL_TAKE_LOADS, 1 / size, base->residual}, context);
    cycle(self, 0);
    rbl_sweep_run((rbl_sweep){self->levels, RBL_GIVE_RESULT, size, base->guess}, context);
}

static double factor_budget(const multigrid *self) {
    const double for_each = self->level_count == 1 ? self->factor_work : COARSE_WORK;
    return self->level_count < MOST_LEVELS ? for_each * (self->levels[0].count + 200) : INFINITY;
}

// Keeps that many levels, and adds coarser ones until the last can be factored.
static bool rebuild(multigrid *self, uint32_t kept) {
    while (self->level_count > kept) {
        rbl_level_release(&self->levels[--self->level_count]);
    }
    self->wear = kept == 1 ? 0 : self->wear;
    self->mended &= kept > 1;
    for (rbl_level *level = &self->levels[kept - 1];; level++) {
        const rbl_status status = rbl_dissect(&self->factor.plan, level, factor_budget(self));
        if (status != RBL_UNSUPPORTED) {
            return status == RBL_OK &&
                   rbl_factor_all(&self->factor, level,
                                  level == self->levels ? &self->base.springs : NULL);
        }
        self->level_count++;
        if (!rbl_aggregate(level, level + 1) ||
            !rbl_rows_from_finer(level + 1, level, &self->base.springs.context)) {
            return false;
        }
    }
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
    const bool worn = self->wear > MOST_WEAR;
    self->mended = true;
    const bool fits = !worn && rbl_factor_mend(&self->factor);
    rbl_node_set_clear(&level->stale);
    return fits || rebuild(self, worn ? 1 : self->level_count);
}

// A slow solve pays for new aggregates, or for a factor that takes about twice the time spent.
static bool reconsider(multigrid *self, uint32_t iterations) {
    const double earned = self->factor_work > 0 ? 2 * ITERATION_WORK * iterations : 0;
    const bool outgrown = self->mended && iterations > 2 * self->fresh_iterations;
    if (self->level_count == 1 || (earned <= self->factor_work && !outgrown)) {
        return true;
    }
    self->factor_work = rbl_max(self->factor_work, earned);
    self->base.step = 0;
    return rebuild(self, 1);
}

static rbl_status create(const rbl_standing *standing, const rbl_context *context, void **state) {
    rbl_memory *memory = context->memory;
    multigrid *self = *state = RBL_NEW(memory, multigrid, 1);
    if (!self || rbl_conjugate_init(&self->base, standing, context, OPTIONS) != RBL_OK) {
        return RBL_OUT_OF_MEMORY;
    }
    const uint32_t count = self->base.springs.count;
    self->base.precondition = precondition;
    self->level_count = 1;
    self->factor.context = &self->base.springs.context;
    self->factor_work = rbl_option_value(context, OPTIONS, FACTOR_WORK);
    self->scratch =
        (rbl_crack_scratch){RBL_NEW(memory, uint32_t, count), RBL_NEW(memory, uint32_t, count),
                            RBL_NEW(memory, bool, count)};
    self->places = RBL_NEW(memory, uint32_t, count + 1);
    const bool ready = self->scratch.queue && self->scratch.piece_ends && self->scratch.seen &&
                       self->places && rbl_level_init(self->levels, memory, count) &&
                       rbl_rows_from_springs(self->levels, &self->base.springs) && rebuild(self, 1);
    return ready ? RBL_OK : RBL_OUT_OF_MEMORY;
}

static rbl_status solve(void *state, rbl_stress_answer *answer) {
    multigrid *self = state;
    rbl_springs_cut(&self->base.springs);
    if (self->base.springs.touched.count > 0 && !mend(self)) {
        return RBL_OUT_OF_MEMORY;
    }
    rbl_conjugate_begin(&self->base);
    if (answer->converged || self->patience == 0) {
        self->spent = 0;
        self->patience = PATIENCE;
    }
    for (; rbl_conjugate_run(&self->base, answer, self->patience - self->spent);
         self->patience *= 2) {
        if (!reconsider(self, self->patience)) {
            return RBL_OUT_OF_MEMORY;
        }
    }
    self->spent += answer->iterations;
    self->fresh_iterations = self->mended ? self->fresh_iterations : self->spent;
    return RBL_OK;
}

static void destroy(void *state) {
    multigrid *self = state;
    rbl_memory *memory = self->base.springs.context.memory;
    for (uint32_t i = 0; i < self->level_count; i++) {
        rbl_level_release(&self->levels[i]);
    }
    rbl_factor_release(&self->factor, memory);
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

// Minimum norm: the smallest joint forces that balance the loads, after NVIDIA Blast.
//
// It runs conjugate gradients on the normal equations of equilibrium (CGNR), with moments divided
// by the mean arm and all masses taken as equal. A frame starts from the last one's forces, and if
// nothing has changed it goes on with the same recurrence. Stiffness plays no part, so even the
// converged answer is the elastic one only where there is one way to the ground.

#include "algorithms/stress/stopping.h"
#include "algorithms/stress/wrench.h"

static const rbl_option OPTIONS[] = {RBL_STOPPING_OPTIONS(25)};

// An anchor's end is the spare chunk after the last. Arms are in units of `length`.
typedef struct {
    uint32_t a, b;
    rbl_vec3 arm_a, arm_b;
} lever;

// Moments in these vectors are divided by `length`.
typedef struct {
    rbl_memory *memory;
    const rbl_standing *standing;
    rbl_stopping stopping;
    double length;
    lever *levers;
    rbl_wrench *forces, *gradient, *direction; // for each joint
    rbl_wrench *imbalance, *response;          // for each chunk
    double goal;                               // of the imbalance, squared
    double last_gradient;                      // squared; 0 to start the recurrence afresh
} min_norm;

static rbl_status create(const rbl_standing *standing, const rbl_context *context, void **state) {
    const rbl_structure *structure = standing->structure;
    const uint32_t chunks = structure->chunk_count;
    const uint32_t joints = structure->joint_count;
    rbl_memory *memory = context->memory;
    min_norm *self = *state = RBL_NEW(memory, min_norm, 1);
    if (!self) {
        return RBL_OUT_OF_MEMORY;
    }
    *self = (min_norm){memory,
                       standing,
                       rbl_stopping_of(context, OPTIONS),
                       rbl_usual_length(structure) / 2,
                       RBL_NEW(memory, lever, joints),
                       RBL_NEW(memory, rbl_wrench, joints),
                       RBL_NEW(memory, rbl_wrench, joints),
                       RBL_NEW(memory, rbl_wrench, joints),
                       RBL_NEW(memory, rbl_wrench, chunks + 1),
                       RBL_NEW(memory, rbl_wrench, chunks + 1)};
    if (!self->levers || !self->forces || !self->gradient || !self->direction || !self->imbalance ||
        !self->response) {
        return RBL_OUT_OF_MEMORY;
    }
    for (uint32_t j = 0; j < joints; j++) {
        const rbl_joint *joint = &structure->joints[j];
        const rbl_chunk *a = &structure->chunks[joint->a];
        const rbl_chunk *b = &structure->chunks[joint->b];
        self->levers[j] =
            (lever){a->anchored ? chunks : joint->a, b->anchored ? chunks : joint->b,
                    rbl_vec3_scale(rbl_vec3_sub(joint->centre, a->centre), 1 / self->length),
                    rbl_vec3_scale(rbl_vec3_sub(joint->centre, b->centre), 1 / self->length)};
    }
    return RBL_OK;
}

RBL_INLINE void exert(rbl_wrench *chunks, const lever *joint, rbl_wrench force) {
    chunks[joint->a] = rbl_wrench_step(chunks[joint->a], rbl_wrench_about(force, joint->arm_a), 1);
    chunks[joint->b] = rbl_wrench_step(chunks[joint->b], rbl_wrench_about(force, joint->arm_b), -1);
}

// Returns the imbalance, squared.
static double measure_imbalance(min_norm *self) {
    const rbl_standing *standing = self->standing;
    const uint32_t chunks = standing->structure->chunk_count;
    double loads = 0;
    for (uint32_t i = 0; i < chunks; i++) {
        const rbl_wrench load = standing->loads[i];
        self->imbalance[i] =
            (rbl_wrench){load.force, rbl_vec3_scale(load.moment, 1 / self->length)};
        loads += rbl_wrench_squared(self->imbalance[i]);
    }
    for (uint32_t j = 0; j < standing->structure->joint_count; j++) {
        if (standing->holds[j]) {
            exert(self->imbalance, &self->levers[j], self->forces[j]);
        }
    }
    self->imbalance[chunks] = (rbl_wrench){0};
    self->goal = loads * self->stopping.tolerance * self->stopping.tolerance;
    double imbalance = 0;
    for (uint32_t i = 0; i < chunks; i++) {
        imbalance += rbl_wrench_squared(self->imbalance[i]);
    }
    return imbalance;
}

// Returns its length, squared. `step` is how far the last iteration went.
static double find_gradient(min_norm *self, double step) {
    double squared = 0;
    for (uint32_t j = 0; j < self->standing->structure->joint_count; j++) {
        if (self->standing->holds[j]) {
            const lever *joint = &self->levers[j];
            const rbl_wrench a = self->imbalance[joint->a];
            const rbl_wrench b = self->imbalance[joint->b];
            self->forces[j] = rbl_wrench_step(self->forces[j], self->direction[j], step);
            self->gradient[j] = (rbl_wrench){
                rbl_vec3_sub(rbl_vec3_add(b.force, rbl_vec3_cross(b.moment, joint->arm_b)),
                             rbl_vec3_add(a.force, rbl_vec3_cross(a.moment, joint->arm_a))),
                rbl_vec3_sub(b.moment, a.moment)};
            squared += rbl_wrench_squared(self->gradient[j]);
        }
    }
    return squared;
}

// Returns the imbalance, squared. The forces take the step in the next find_gradient.
static double iterate(min_norm *self, double *step) {
    const uint32_t chunks = self->standing->structure->chunk_count;
    const double gradient = find_gradient(self, *step);
    const double kept = self->last_gradient > 0 ? gradient / self->last_gradient : 0;
    self->last_gradient = gradient;
    for (uint32_t j = 0; j < self->standing->structure->joint_count; j++) {
        if (self->standing->holds[j]) {
            self->direction[j] = rbl_wrench_step(self->gradient[j], self->direction[j], kept);
            exert(self->response, &self->levers[j], self->direction[j]);
        }
    }
    double response = 0;
    for (uint32_t i = 0; i < chunks; i++) {
        response += rbl_wrench_squared(self->response[i]);
    }
    *step = response > 0 ? gradient / response : 0;
    double imbalance = 0;
    for (uint32_t i = 0; i < chunks; i++) {
        self->imbalance[i] = rbl_wrench_step(self->imbalance[i], self->response[i], *step);
        self->response[i] = (rbl_wrench){0};
        imbalance += rbl_wrench_squared(self->imbalance[i]);
    }
    return imbalance;
}

static rbl_status solve(void *state, rbl_stress_answer *answer) {
    min_norm *self = state;
    self->last_gradient = rbl_has_changed(self->standing) ? 0 : self->last_gradient;
    double imbalance = measure_imbalance(self);
    double step = 0;
    for (; imbalance > self->goal && answer->iterations < self->stopping.iterations;
         answer->iterations++) {
        imbalance = iterate(self, &step);
    }
    answer->converged = imbalance <= self->goal;
    for (uint32_t j = 0; j < self->standing->structure->joint_count; j++) {
        if (self->standing->holds[j]) {
            self->forces[j] = rbl_wrench_step(self->forces[j], self->direction[j], step);
            answer->forces[j] = (rbl_wrench){self->forces[j].force,
                                             rbl_vec3_scale(self->forces[j].moment, self->length)};
        }
    }
    return RBL_OK;
}

static void destroy(void *state) {
    min_norm *self = state;
    RBL_FREE(self->memory, self->levers, self->forces, self->gradient, self->direction,
             self->imbalance, self->response, self);
}

const rbl_stress_algorithm rbl_stress_min_norm = {
    .about = {.name = "min-norm",
              .summary = "the smallest forces that balance, by CGNR, after NVIDIA Blast",
              .options = OPTIONS,
              .option_count = RBL_COUNT(OPTIONS)},
    .create = create,
    .solve = solve,
    .destroy = destroy,
};

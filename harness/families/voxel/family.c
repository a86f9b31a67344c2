#include "algorithms/core/random.h"
#include "algorithms/voxel/islands.h"
#include "algorithms/voxel/peers/peers.h"
#include "harness/families/list.h"
#include "harness/families/trial_loop.h"
#include "harness/families/voxel/snapshot.h"

static const rbl_metric METRICS[] = {
    {"voxels", "voxels", "solid voxels in the world as loaded", .headline = true},
    {"components", "groups", "connected components of the world as loaded", .headline = true},
    {"islands", "groups", "components reported as fallen", .reduction = RBL_SUM, .headline = true},
    {"detached_voxels", "voxels", "voxels that fell", .reduction = RBL_SUM},
    {"missed_voxels", "voxels", "voxels left floating after the last hit", .reduction = RBL_LAST,
     .better = RBL_LOWER_IS_BETTER, .headline = true},
    {"carved_voxels", "voxels", "voxels that the hits themselves removed", .reduction = RBL_SUM},
    {"detached_mass", "kg", "the mass that fell", .reduction = RBL_SUM},
    {"largest_island", "voxels", "the largest island", .reduction = RBL_MAX},
    {"save_bytes", "bytes", "the damaged world, run-length encoded", .label = "size of a save"},
    {"save_changes_bytes", "bytes", "the damage alone, run-length encoded",
     .label = "size of saved changes"},
    {"size_x", "voxels", "the world's extent along x", .label = "extent along x"},
    {"size_y", "voxels", "the world's extent along y", .label = "extent along y"},
    {"size_z", "voxels", "the world's extent along z", .label = "extent along z"},
};

static const rbl_tolerance TOLERANCES[] = {
    {.metric = "missed_voxels", .most = 0, .every_step = true}};

// If nothing falls, an algorithm that does nothing is right too, so such a trial tests nothing.
static rbl_role role_of(G_GNUC_UNUSED const rbl_record *scenario, const rbl_record *trial) {
    return rbl_trial_metric(trial, "islands") > 0 ? RBL_ROLE_CANDIDATE : RBL_ROLE_UNTESTED;
}

// The peer comes first, so that adding to the library's list changes no algorithm's colour.
static const rbl_about *algorithm_at(size_t index) {
    const rbl_voxel_algorithm *found =
        index == 0 ? &rbl_voxel_vigra : rbl_voxel_algorithm_at(index - 1);
    return found ? &found->about : NULL;
}

struct rbl_trial_state {
    const rbl_job *job;
    rbl_meter *meter;
    const rbl_voxel_problem *problem;
    rbl_voxel_solver solver;

    // These are used only in the judged pass.
    rbl_voxel_judge *judge;
    rbl_voxel_log fallen;
};

static uint64_t hash_double(uint64_t hash, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return rbl_hash_u64(hash + bits);
}

// The digest is built from sums, so it does not depend on the order of islands or runs. A run adds
// the difference of the hashes of its ends, so splitting a run does not change the digest either.
static uint64_t digest(rbl_trial_state *self) {
    const rbl_islands *detached = &self->solver.detached;
    uint64_t sum = detached->carved;
    for (size_t i = 0; i < detached->islands.count; i++) {
        const rbl_island *island = &detached->islands.items[i];
        const size_t end = MIN((size_t)island->first_run + island->run_count, detached->runs.count);
        uint64_t hash = island->voxels;
        for (size_t k = island->first_run; k < end; k++) {
            const rbl_voxel_run run = detached->runs.items[k];
            const uint64_t start = (uint64_t)run.z << 40 | (uint64_t)run.y << 20 | run.x;
            hash += rbl_hash_u64(start + run.length) - rbl_hash_u64(start);
        }
        const rbl_inertia *tensor = &island->inertia;
        const double properties[] = {
            island->mass, island->centre.x, island->centre.y, island->centre.z, tensor->xx,
            tensor->yy,   tensor->zz,       tensor->xy,       tensor->xz,       tensor->yz};
        for (size_t k = 0; k < RBL_COUNT(properties); k++) {
            hash = hash_double(hash, properties[k]);
        }
        sum += hash;
    }
    return sum;
}

// Mass is summed in integers, so that this metric does not depend on the order of islands either.
static void record_step(rbl_meter *meter, const rbl_voxel_world *world, const rbl_islands *detached,
                        const rbl_voxel_judge *judge) {
    rbl_voxel_moments all = {0};
    rbl_voxel_moments_add(&all, world, detached->runs.items, detached->runs.count);
    uint32_t largest = 0;
    for (size_t i = 0; i < detached->islands.count; i++) {
        largest = MAX(largest, detached->islands.items[i].voxels);
    }
    rbl_meter_record(meter, "islands", (double)detached->islands.count);
    rbl_meter_record(meter, "detached_voxels", all.voxels);
    rbl_meter_record(meter, "missed_voxels", (double)rbl_voxel_judge_counts(judge).floating);
    rbl_meter_record(meter, "carved_voxels", (double)detached->carved);
    rbl_meter_record(meter, "detached_mass",
                     (double)all.mass * world->voxel_size * world->voxel_size * world->voxel_size);
    rbl_meter_record(meter, "largest_island", largest);
}

static rbl_status open_solver(rbl_trial_state *self) {
    return rbl_voxel_open(&self->solver, (const rbl_voxel_algorithm *)self->job->algorithm,
                          &self->problem->world, &self->job->context);
}

static rbl_status carve(rbl_trial_state *self, size_t step) {
    return rbl_voxel_carve(&self->solver, &g_array_index(self->problem->hits, rbl_voxel_hit, step));
}

static char *judge_step(rbl_trial_state *self, size_t step) {
    char *fault = rbl_voxel_judge_step(self->judge, &self->solver.detached, self->job->exact);
    if (!fault) {
        record_step(self->meter, &self->problem->world, &self->solver.detached, self->judge);
        rbl_voxel_log_islands(&self->fallen, step, &self->solver.detached);
    }
    return fault;
}

static void close_solver(rbl_trial_state *self) { rbl_voxel_close(&self->solver); }

static const rbl_trial_hooks HOOKS = {.open = open_solver,
                                      .step = carve,
                                      .judge = judge_step,
                                      .digest = digest,
                                      .close = close_solver};

static void run(const rbl_job *job, rbl_meter *meter) {
    g_autoptr(rbl_voxel_problem) problem = rbl_voxel_problem_new(job->scenario);
    if (!problem) {
        rbl_meter_fail(meter, RBL_VERDICT_OUT_OF_MEMORY,
                       "the world itself does not fit in this machine");
        return;
    }
    rbl_trial_state self = {.job = job, .meter = meter, .problem = problem};
    if (!job->judged) {
        rbl_trial_loop(job, meter, &HOOKS, &self);
        return;
    }
    g_autoptr(rbl_voxel_judge) judge = rbl_voxel_judge_new(
        &problem->world, &g_array_index(problem->hits, rbl_voxel_hit, 0), job->steps);
    self.judge = judge;
    self.fallen = rbl_voxel_log_new();
    rbl_meter_record(meter, "voxels", (double)rbl_voxel_judge_counts(judge).voxels);
    rbl_meter_record(meter, "components", (double)rbl_voxel_judge_counts(judge).components);
    rbl_meter_record(meter, "size_x", problem->world.size.x);
    rbl_meter_record(meter, "size_y", problem->world.size.y);
    rbl_meter_record(meter, "size_z", problem->world.size.z);

    // A trial that stopped early has no outcome to show for the scenario.
    if (rbl_trial_loop(job, meter, &HOOKS, &self)) {
        const rbl_save_sizes sizes = rbl_voxel_judge_save_sizes(judge);
        rbl_meter_record(meter, "save_bytes", (double)sizes.whole);
        rbl_meter_record(meter, "save_changes_bytes", (double)sizes.changes);
        rbl_voxel_snapshot_outcome(&self.fallen, judge, job->steps, job->outcome);
    }
    rbl_voxel_log_clear(&self.fallen);
    if (job->problem) {
        rbl_voxel_snapshot_problem(g_steal_pointer(&problem), job->problem);
    }
}

static const rbl_library_use LIBRARY_USES[] = {{"vigra", .algorithm = "vigra"}, {0}};

const rbl_family rbl_voxel_family = {
    .schema = &rbl_voxel_schema,
    .summary = "what falls off a voxel world after each hit",
    .metrics = METRICS,
    .metric_count = RBL_COUNT(METRICS),
    .error_metric = "missed_voxels",
    .tolerances = TOLERANCES,
    .tolerance_count = RBL_COUNT(TOLERANCES),
    .role_of = role_of,
    .library_uses = LIBRARY_USES,
    .algorithm_at = algorithm_at,
    .run = run,
    .draw = rbl_voxel_draw,
    .export_files = rbl_voxel_export,
    .export_formats = RBL_VOXEL_EXPORT_FORMATS,
};

#include "harness/families/crumple/snapshot.h"
#include "tests/harness/export/playback.h"
#include "tests/harness/families/crumple/crashes.h"

const rbl_family *const *rbl_families(void) { return NULL; }

enum { STEPS = 8 };

static GArray *nodes_of(const rbl_crumple_solver *solver) {
    GArray *points = RBL_NEW_LIST(rbl_vec3);
    for (uint32_t index = 0; index < solver->problem.body_count; index++) {
        const rbl_crumple_body *body = &solver->bodies[index];
        for (uint32_t i = 0; i < 3 * body->design->triangle_count; i++) {
            const rbl_vec3 at = rbl_crumple_corner(body, i);
            g_array_append_val(points, at);
        }
    }
    return points;
}

// Glass and wood tear in this scene. The stored nodes are rounded to 1/4096 m along each axis.
static void test_a_crash_with_tears_plays_back_as_it_was_simulated(void **state) {
    (void)state;
    g_autoptr(rbl_scenario) scenario = scenario_of("scene: materials, film: {frames: 4}");
    g_autoptr(rbl_crash) crash = rbl_crash_new(scenario->settings, NULL);
    g_autoptr(rbl_record) problem = rbl_record_new();
    g_autoptr(rbl_record) outcome = rbl_record_new();
    g_autoptr(GPtrArray) truth = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    const rbl_job job = {.scenario = scenario, .steps = STEPS};
    fixture self;
    start(&self, &rbl_crumple_fem, crash, 0);
    rbl_crumple_snapshot_problem(crash, &self.solver, &job, problem);
    rbl_crumple_snapshot_view((rbl_box){{-5, -5, 0}, {5, 5, 2}}, problem);
    rbl_crumple_recorder *recorder = rbl_crumple_recorder_new(crash, &job);
    for (uint32_t step = 0; step <= STEPS; step++) {
        if (step > 0) {
            assert_int_equal(rbl_crumple_step(&self.solver), RBL_OK);
        }
        rbl_crumple_record_step(recorder, &self.solver);
        g_ptr_array_add(truth, nodes_of(&self.solver));
    }
    rbl_crumple_recorder_finish(recorder, &self.solver, outcome);
    finish(&self);

    const rbl_moment end = {.problem = problem, .outcome = outcome};
    rbl_crumple_snapshot before;
    rbl_crumple_snapshot after;
    assert_true(rbl_crumple_snapshot_read(&before, &(rbl_moment){.problem = problem}));
    assert_true(rbl_crumple_snapshot_read(&after, &end));
    assert_true(after.node_count > before.node_count);

    const struct aiScene *scene = play_export(rbl_crumple_export, &end);
    const double rounding = sqrt(3) / 8192 + 1e-5;
    for (uint32_t step = 0; step <= STEPS; step += 2) {
        assert_near(playback_error(scene, "body", step / 60.0, truth->pdata[step]), 0, rounding);
    }
    assert_near(playback_error(scene, "body", AT_REST, truth->pdata[STEPS]), 0, rounding);
    assert_true(playback_error(scene, "body", AT_REST, truth->pdata[0]) > 0.1);
    aiReleaseImport(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_crash_with_tears_plays_back_as_it_was_simulated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

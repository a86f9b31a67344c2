// Scenarios and open solvers for the crumple tests.
#pragma once

#include "harness/families/crumple/judge.h"
#include "harness/families/crumple/reference.h"
#include "harness/families/crumple/shape.h"
#include "tests/testing.h"

static inline rbl_scenario *scenario_of(const char *keys) {
    g_autofree char *text = g_strdup_printf("{family: crumple, %s}", keys);
    g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
    g_autoptr(rbl_yaml) yaml = rbl_yaml_parse("crash.yaml", content, NULL);
    g_autoptr(rbl_inputs) inputs = rbl_inputs_new(true);
    rbl_scenario *scenario = rbl_scenario_read(&rbl_crumple_schema, yaml, NULL, 0, inputs, NULL);
    assert_non_null(scenario);
    return scenario;
}

static inline rbl_crash *crash_of(const char *keys) {
    g_autoptr(rbl_scenario) scenario = scenario_of(keys);
    return rbl_crash_new(scenario->settings, NULL);
}

typedef struct {
    rbl_memory memory;
    double options[8];
    rbl_crumple_solver solver;
    rbl_crumple_judge judge;
} fixture;

// The first option of each algorithm is its rate. A low one keeps the tests quick.
static inline rbl_context context_for(fixture *self, const rbl_crumple_algorithm *algorithm,
                                      double rate) {
    for (size_t i = 0; i < algorithm->about.option_count; i++) {
        self->options[i] = i == 0 && rate > 0 ? rate : algorithm->about.options[i].fallback;
    }
    return (rbl_context){
        .memory = &self->memory, .threads = 1, .simd = rbl_simd_best(), .options = self->options};
}

static inline void start_with(fixture *self, const rbl_crumple_algorithm *algorithm,
                              const rbl_crash *crash, rbl_context context) {
    assert_int_equal(rbl_crumple_open(&self->solver, algorithm, &crash->problem, &context), RBL_OK);
    self->judge = rbl_crumple_judge_new(&self->solver);
}

static inline void start(fixture *self, const rbl_crumple_algorithm *algorithm,
                         const rbl_crash *crash, double rate) {
    *self = (fixture){0};
    start_with(self, algorithm, crash, context_for(self, algorithm, rate));
}

// Steps and judges, and returns the first fault or NULL.
static inline char *run_frames(fixture *self, int frames) {
    char *fault = NULL;
    for (int i = 0; !fault && i < frames; i++) {
        assert_int_equal(rbl_crumple_step(&self->solver), RBL_OK);
        fault = rbl_crumple_judge_frame(&self->judge);
    }
    return fault;
}

static inline void assert_fine(const char *fault) { assert_string_equal(fault ? fault : "", ""); }

static inline void assert_fault(char *fault, const char *words) {
    assert_contains(fault, words);
    g_free(fault);
}

static inline void finish(fixture *self) {
    rbl_crumple_judge_clear(&self->judge);
    rbl_crumple_close(&self->solver);
    assert_int_equal(self->memory.live, 0);
}

// Carries out a plan. Each trial first makes one judged pass, which is also its warm-up. The timed
// repeats follow in rounds, shuffled, with the trials of one case kept together so that paired
// times are close in time. Every pass is on disk before the next starts.
#ifndef RBL_HARNESS_RUN_RUNNER_H
#define RBL_HARNESS_RUN_RUNNER_H

#include "harness/run/plan.h"
#include "harness/store/store.h"

// Keeps what the store has finished, and retries what failed. A failed trial is not an error;
// `*failures` counts those. It is an error if the run is interrupted or cannot write.
bool rbl_run_plan(const rbl_plan *plan, rbl_store *store, rbl_record *provenance, rbl_simd simd,
                  size_t *failures, GError **error);

#endif

// Two sets of results side by side: which trials are slower or faster in the second, or have a
// better or a worse outcome?
#pragma once

#include "harness/results/pairs.h"

typedef struct {
    const char *column; // a measure, a stage or a metric; NULL for the time that ranks each family
    double noise;       // a trial differs only if it does so by more than this share
    bool is_metric;     // the column has one value for each trial, and not one for each repeat
    bool for_people;    // trials that a side lacks are counted, and not listed
} rbl_comparing;

typedef struct {
    rbl_dataset *table;
    uint32_t compared;
    uint32_t broken;  // failed, or left its tolerances, in the second alone
    uint32_t busy;    // showed no difference, but a busy machine may have hidden one
    uint32_t dropped; // `ok` in the first, but absent or skipped in the second

    // The most that a slower or worse trial has changed, as a share of its first value. It is 0 if
    // none is slower or worse.
    double worst_change;

    // The repeats that each side needs before any difference could be found; 0 if it has them.
    uint32_t repeats_needed;
} rbl_comparison;

// `pairs` is of rbl_pair, from those two results.
rbl_comparison rbl_compare(const rbl_results *first, const rbl_results *second, const GArray *pairs,
                           rbl_comparing how);

// In changes.c ------------------------------------------------------------------------------------
// How one trial differs between the two.

typedef enum {
    RBL_NOT_COMPARED,
    RBL_NO_CHANGE,
    RBL_FOR_THE_WORSE,
    RBL_FOR_THE_BETTER,
    RBL_NEUTRAL_CHANGE, // in a metric of which neither more nor less is better
    RBL_DIRECTION_COUNT,
} rbl_direction;

typedef struct {
    const char *column;
    double values[2];
    rbl_estimate ratio;
    rbl_direction direction;
    double size;    // of the change, as a share of the first value
    double p_value; // after the correction for the number of trials; NaN for a metric
    bool busy, too_few_repeats;
} rbl_change;

// One for each pair, in a list that the caller frees. `use_calibration` is as in noise_filter.h.
rbl_change *rbl_time_changes(const GArray *pairs, rbl_comparing how, bool use_calibration);
rbl_change *rbl_metric_changes(const GArray *pairs, rbl_comparing how);

// The fewest on each side with which so many comparisons could find a difference.
uint32_t rbl_repeats_to_compare(uint32_t comparisons);

// In reproduction.c -------------------------------------------------------------------------------
// Did a second run of an experiment come out as the first did?

// `*failures` counts the trials that were `ok`, and now fail or have a `different` outcome.
rbl_dataset *rbl_reproduction_dataset(const rbl_results *stored, const rbl_results *again,
                                      uint32_t *failures);

// What tells the rows of a dataset apart, and what they all have in common.
#pragma once

#include "harness/results/tables/dataset.h"

typedef struct {
    // For each row, its scenario with those settings that have no column, and are not common.
    GPtrArray *scenarios;
    bool scenario_varies, algorithm_varies, threads_vary;
    int32_t threads;     // of the last row that has a count; otherwise 0
    GPtrArray *keys;     // that vary, and that every scenario sets, so that each is worth a column
    GPtrArray *settings; // each "key=value" that all rows share
} rbl_identity;

// `shown` names the columns that the table has anyway. Their settings are left out.
rbl_identity rbl_identity_of(const rbl_dataset *dataset, const GPtrArray *shown);
void rbl_identity_clear(rbl_identity *identity);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_identity, rbl_identity_clear)

// The value of one of those keys, or "". The caller frees it.
char *rbl_subject_setting(const rbl_subject *subject, const char *key);

// Its algorithm, without the options that `shown` names. The caller frees it.
char *rbl_subject_algorithm(const rbl_subject *subject, const GPtrArray *shown, bool in_words);

// Chooses the stored trials that a command works on.
#pragma once

#include "scenarios/settings.h"

// Each member is a list of rbl_word, or NULL. A trial must match some word of each list that has
// any, and every one of the conditions.
typedef struct {
    GArray *scenarios;  // patterns for a family, a scenario, or a case's whole title
    GArray *algorithms; // patterns for an algorithm's name, or for that with its options
    GArray *threads;
    GArray *conditions; // such as size=64,128 or size>=64
} rbl_filter;

// Refuses thread counts and conditions that are badly written.
bool rbl_filter_check(const rbl_filter *filter, GError **error);

// Removes from `groups` (of rbl_group) the trials that do not match, and the cases that are left
// empty. The rest are ranked among themselves. A word that matches nothing is an error.
bool rbl_filter_apply(const rbl_filter *filter, GArray *groups, GError **error);

void rbl_filter_clear(rbl_filter *filter);

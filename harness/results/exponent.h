// How fast an algorithm's time grows with the size of its problem.
#ifndef RBL_HARNESS_RESULTS_EXPONENT_H
#define RBL_HARNESS_RESULTS_EXPONENT_H

#include "harness/results/contest.h"

// `cases` is of rbl_group throughout. The numeric parameter, other than the seed, over which the
// most of them are swept; or NULL.
char *rbl_most_swept_key(const GPtrArray *cases);

// The least-squares slope of the logarithm of the ranking time on that of the parameter. Each set
// of cases that differ only in the parameter has an intercept of its own. NaN with no such sweep.
double rbl_growth_exponent(const GPtrArray *cases, const rbl_entrant *entrant, const char *key);

#endif

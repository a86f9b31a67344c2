// What a case's results say, in sentences. The report and the paper both use them.
#ifndef RBL_HARNESS_RESULTS_FINDINGS_H
#define RBL_HARNESS_RESULTS_FINDINGS_H

#include "harness/results/results.h"

// Of strings. Algorithms are set against each other at the baseline's number of threads, and only
// those that are acceptable are praised.
GPtrArray *rbl_group_findings(const rbl_group *group);

#endif

// What a case's results say, in sentences. The report and the paper both use them.
#pragma once

#include "harness/results/group.h"

// Of strings. Algorithms are set against each other at the baseline's number of threads, and only
// those that are acceptable are praised.
GPtrArray *rbl_group_findings(const rbl_group *group);

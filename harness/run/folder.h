// Which folder a run writes to, and whether it may add to what is there.
#ifndef RBL_HARNESS_RUN_FOLDER_H
#define RBL_HARNESS_RUN_FOLDER_H

#include "harness/run/plan.h"
#include "harness/store/store.h"

// Opens `path` for writing, unless its results come from another build or machine, or from another
// scenario of the same name. With no path, it takes the first of results/NAME, results/NAME-2, ...
// that is free or holds this same plan.
rbl_store *rbl_folder_open(const char *path, const rbl_plan *plan, const rbl_record *provenance,
                           GError **error);

// Stores the run's provenance, and the cases and inputs that are new. Gives the run's number.
bool rbl_folder_begin_run(rbl_store *store, const rbl_plan *plan, rbl_record *provenance,
                          uint32_t *number, GError **error);

#endif

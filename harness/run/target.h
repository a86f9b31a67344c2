// Finds what a TARGET names: a suite, a family, FAMILY/SCENARIO, or a YAML file.
#ifndef RBL_HARNESS_RUN_TARGET_H
#define RBL_HARNESS_RUN_TARGET_H

#include "harness/family.h"

// The YAML files that it stands for, as an array of rbl_yaml. A relative path starts at `folder`,
// or at the current one if that is NULL. `target->place` may be NULL.
GPtrArray *rbl_target_load(const rbl_word *target, const char *folder, GError **error);

// A scenario of nothing but the family and a name, for `--input` to complete.
rbl_yaml *rbl_target_for_input(const rbl_family *family, const char *path, GError **error);

#endif

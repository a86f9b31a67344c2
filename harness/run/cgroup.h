// The limits that a container or a batch system puts on this process, through cgroups v1 or v2.
#ifndef RBL_HARNESS_RUN_CGROUP_H
#define RBL_HARNESS_RUN_CGROUP_H

#include <stdint.h>

// The tightest among the process's own cgroup and those above it. Infinite where there is none.
typedef struct {
    double cores;
    double memory_bytes;
} rbl_cgroup_limits;

// `root` goes before every path. It is empty, except in tests.
rbl_cgroup_limits rbl_cgroup_limits_read(const char *root);

// How many processes of its own cgroup the kernel has killed for lack of memory. 0 if not known.
int64_t rbl_cgroup_oom_kills(const char *root);

#endif

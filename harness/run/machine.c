#include "harness/run/machine.h"

#include <glib.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

int64_t rbl_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// The rest of the first line that starts with `label`, trimmed. NULL if there is none.
static char *read_line(const char *path, const char *label) {
    FILE *file = fopen(path, "re");
    char line[512];
    char *found = NULL;
    while (file && !found && fgets(line, sizeof line, file)) {
        if (g_str_has_prefix(line, label)) {
            const char *rest = line + strlen(label);
            found = g_strchomp(g_strdup(rest + strspn(rest, " \t:")));
        }
    }
    if (file) {
        fclose(file);
    }
    return found;
}

// The first two numbers after `label`. Any that is missing, or is a word such as "max", is 0.
typedef struct {
    int64_t first, second;
} number_pair;

static number_pair read_numbers(const char *path, const char *label) {
    g_autofree char *line = read_line(path, label);
    char *rest = NULL;
    const int64_t first = line ? g_ascii_strtoll(line, &rest, 10) : 0;
    return (number_pair){first, rest ? g_ascii_strtoll(rest, NULL, 10) : 0};
}

void rbl_unbind_process(void) {
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        g_autoptr(GArray) cpus = g_array_sized_new(FALSE, TRUE, sizeof(int), (guint)count + 1);
        omp_get_place_proc_ids(place, &g_array_index(cpus, int, 0));
        for (int i = 0; i < count; i++) {
            CPU_SET((size_t)g_array_index(cpus, int, i), &all);
        }
    }
    if (CPU_COUNT(&all) > 0) {
        (void)sched_setaffinity(0, sizeof all, &all);
    }
}

int32_t rbl_usable_cores(void) {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : sysconf(_SC_NPROCESSORS_ONLN);
    const number_pair quota = read_numbers("/sys/fs/cgroup/cpu.max", "");
    if (quota.first > 0 && quota.second > 0) {
        cores = MIN(cores, quota.first / quota.second);
    }
    return (int32_t)MAX(cores, 1);
}

int64_t rbl_usable_memory(void) {
    const int64_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const int64_t limit = read_numbers("/sys/fs/cgroup/memory.max", "").first;
    return limit > 0 ? MIN(limit, physical) : physical;
}

char *rbl_cpu_model(void) {
    char *model = read_line("/proc/cpuinfo", "model name");
    if (model) {
        return model;
    }
    struct utsname system;
    g_autofree char *part = read_line("/proc/cpuinfo", "CPU part");
    return g_strdup_printf("%s %s", uname(&system) == 0 ? system.machine : "unknown",
                           part ? part : "processor");
}

int64_t rbl_resident_now(pid_t process) {
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/statm", process);
    return read_numbers(path, "").second * sysconf(_SC_PAGESIZE);
}

bool rbl_reset_resident_peak(void) {
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (!file) {
        return false;
    }
    const bool written = fputs("5", file) >= 0;
    return fclose(file) == 0 && written;
}

int64_t rbl_resident_peak(void) { return read_numbers("/proc/self/status", "VmHWM").first * 1024; }

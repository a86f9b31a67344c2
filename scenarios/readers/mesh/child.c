#include "scenarios/readers/mesh/child.h"

#include "scenarios/error.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void limit_child(size_t input_bytes) {
    const rlim_t seconds = 20 + input_bytes / 1000000;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    // The memory limit comes on top of what is mapped already, which is terabytes under a
    // sanitizer.
    g_autofree char *pages = NULL;
    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)) {
        const rlim_t bytes = g_ascii_strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) +
                             ((rlim_t)4 << 30) + 64 * input_bytes;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
}

rbl_child rbl_child_start(const char *path, size_t input_bytes) {
    int ends[2] = {-1, -1};
    rbl_child child = {.id = pipe(ends) == 0 ? fork() : -1};
    if (child.id < 0) {
        g_error("%s: cannot start a process to read it: %s", path, g_strerror(errno));
    }
    if (child.id == 0) {
        close(ends[0]);
        close(STDERR_FILENO);
        child.pipe = fdopen(ends[1], "wb");
        limit_child(input_bytes);
    } else {
        close(ends[1]);
        child.pipe = fdopen(ends[0], "rb");
    }
    rbl_require_memory(child.pipe != NULL);
    return child;
}

void rbl_child_finish(rbl_child child) {
    fclose(child.pipe);
    if (child.id == 0) {
        _exit(0);
    }
    while (waitpid(child.id, NULL, 0) < 0 && errno == EINTR) {
    }
}

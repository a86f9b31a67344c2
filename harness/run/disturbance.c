#include "harness/run/disturbance.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static double clock_ms(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// The number that is that many words into the file's first line.
static double read_word(const char *path, uint32_t index) {
    char line[256] = "";
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    const char *word = fgets(line, sizeof line, file) ? line : "";
    fclose(file);
    for (uint32_t i = 0; i < index; i++) {
        word += strcspn(word, " ");
        word += strspn(word, " ");
    }
    return g_ascii_strtod(word, NULL);
}

static double queued_ms(void) {
    enum { RUN_DELAY = 1 };
    double sum = 0;
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *task = NULL; tasks && (task = g_dir_read_name(tasks));) {
        char path[64];
        g_snprintf(path, sizeof path, "/proc/self/task/%s/schedstat", task);
        sum += read_word(path, RUN_DELAY) / 1e6;
    }
    return sum;
}

static double tick_ms(void) { return 1e3 / (double)sysconf(_SC_CLK_TCK); }

static void read_files(rbl_cpu_account *account) {
    enum { STEAL = 8 };
    account->queued_ms = queued_ms();
    account->stolen_ms = read_word("/proc/stat", STEAL) * tick_ms();
}

static void read_clocks(rbl_cpu_account *account) {
    struct rusage process = {0};
    struct rusage thread = {0};
    getrusage(RUSAGE_SELF, &process);
    getrusage(RUSAGE_THREAD, &thread);
    account->preemptions = process.ru_nivcsw;
    account->sleeps = thread.ru_nvcsw;
    account->process_cpu_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    account->thread_cpu_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
    account->wall_ms = clock_ms(CLOCK_MONOTONIC);
}

// The files are slow to read, so that is done outside the window.
rbl_cpu_account rbl_cpu_account_open(void) {
    rbl_cpu_account account = {0};
    read_files(&account);
    read_clocks(&account);
    return account;
}

rbl_disturbance rbl_cpu_account_close(const rbl_cpu_account *opened, int32_t threads) {
    rbl_cpu_account now = {0};
    read_clocks(&now);
    read_files(&now);
    const double window = now.wall_ms - opened->wall_ms;
    const double cores = omp_get_num_procs();

    // Steal is counted in whole ticks, for all processors together.
    double lost = (now.stolen_ms - opened->stolen_ms - tick_ms()) *
                  fmin(threads / (double)sysconf(_SC_NPROCESSORS_ONLN), 1);

    // Threads that outnumber the cores wait for each other, which is the trial's own doing. So
    // no more can have been lost than the cores had to spare.
    if (threads <= cores) {
        const double spare = cores * window - (now.process_cpu_ms - opened->process_cpu_ms);
        const double queued = now.queued_ms - opened->queued_ms;
        const double off_processor = window - (now.thread_cpu_ms - opened->thread_cpu_ms);
        const bool slept = now.sleeps != opened->sleeps;
        lost = fmax(lost, fmin(fmax(queued, slept ? 0 : off_processor), spare));
    }
    return (rbl_disturbance){.window_ms = window,
                             .lost_ms = fmax(lost, 0),
                             .preemptions = (double)(now.preemptions - opened->preemptions)};
}

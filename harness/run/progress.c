#include "harness/run/progress.h"

#include "harness/run/machine.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

static bool on_terminal(void) {
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void append_time_left(GString *line, double seconds) {
    const int64_t whole = (int64_t)(seconds + 0.5);
    if (seconds >= 3600) {
        g_string_append_printf(line, ", %.1f h left", seconds / 3600);
    } else if (seconds >= 0) {
        g_string_append_printf(line, ", %d:%02d left", (int)(whole / 60), (int)(whole % 60));
    }
}

void rbl_progress_show(rbl_progress progress) {
    static int64_t last_line_ns;
    g_autoptr(GString) line = g_string_new(NULL);
    if (on_terminal()) {
        g_string_append_c(line, '[');
        for (size_t i = 0; i < BAR_WIDTH; i++) {
            g_string_append_c(line, i * progress.total < progress.done * BAR_WIDTH ? '#' : '.');
        }
        g_string_append(line, "] ");
    }
    g_string_append_printf(line, "%zu/%zu", progress.done + 1, progress.total);
    append_time_left(line, progress.seconds_left);
    g_string_append_printf(line, ": %s", progress.activity);

    if (on_terminal()) {
        // With wrapping off, the terminal cuts a long line rather than leaving a trail of them.
        fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", line->str);
    } else if (last_line_ns == 0 || rbl_now_ns() - last_line_ns > 1000000000) {
        last_line_ns = rbl_now_ns();
        fprintf(stderr, "%s\n", line->str);
    }
}

void rbl_progress_clear(void) {
    if (on_terminal()) {
        fputs("\r\033[K", stderr);
    }
}

// A damaged file can crash a parser, hang it or make it exhaust the memory. So parsers run in a
// child process under resource limits, and what they find comes back through a pipe.
#pragma once

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t id;   // 0 in the child itself
    FILE *pipe; // the child writes to it, and the parent reads
} rbl_child;

// Returns in both processes, as fork does. The child's limits grow with `input_bytes`. `path` is
// for messages.
rbl_child rbl_child_start(const char *path, size_t input_bytes);

// Closes the pipe. The child then exits, and the parent waits for that.
void rbl_child_finish(rbl_child child);

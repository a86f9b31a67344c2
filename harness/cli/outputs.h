// Makes the outputs of a figure file or a suite. Each is one run of a command, whose options are
// its keys.
#pragma once

#include "scenarios/figure_file.h"

typedef struct {
    const char *results; // for the outputs that name none of their own; may be NULL
    const char *base;    // the folder that those names are relative to
    const char *folder;  // where the files go
} rbl_output_places;

// Refuses any option that is unknown or badly written, without opening the results.
bool rbl_outputs_check(const rbl_output_list *list, rbl_output_places places, GError **error);

// One output that fails does not stop the others. Its error is printed, and `error` says how many
// there were.
bool rbl_outputs_make(const rbl_output_list *list, rbl_output_places places, GError **error);

// A path that a file names, which may have backslashes. The caller frees the result.
char *rbl_path_from(const char *base, const char *path);

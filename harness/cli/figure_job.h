// What plot, render and export share: the chosen results, and the place where their files go.
#pragma once

#include "harness/cli/shared_flags.h"
#include "harness/results/figures.h"
#include "harness/results/results.h"

#define RBL_OUTPUT_DETAILS(folder) \
    "Files go to DIR/" folder ", or to ./" folder " if DIR is read-only. Their paths are " \
    "printed.\n"

// Start from all zero, and read the command's options into `criteria` and `layout`.
typedef struct {
    rbl_criteria criteria;
    rbl_figure_layout layout;
    const char *file; // the one file that -o names; NULL if it names a folder
    rbl_store *store;
    rbl_results *results;
    rbl_figure_folder *output;
} rbl_figure_job;

// Reads --format and --output. A name that ends in one of `formats`, which are the first few of
// RBL_FIGURE_FORMATS, is a file of that format. `*format` is left alone if neither gives one.
bool rbl_figure_job_read_output(rbl_figure_job *job, const rbl_arguments *arguments,
                                const char *const *formats, rbl_figure_format *format,
                                GError **error);

// Returns DIR/`subfolder`, or with a warning ./`subfolder` if DIR is read-only.
char *rbl_usual_folder(const rbl_store *store, const char *subfolder);

// Loads the results, and makes the folder. Unless -o says otherwise, that is DIR/`subfolder`.
bool rbl_figure_job_open(rbl_figure_job *job, const rbl_arguments *arguments, const char *subfolder,
                         GError **error);

// Prints the paths of the files that were written, if it succeeded, and frees the job's members.
void rbl_figure_job_close(rbl_figure_job *job, bool succeeded);

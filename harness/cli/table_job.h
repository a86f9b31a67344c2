// What `table` and `compare` share: the format, the options of a printed table, and the file.
#pragma once

#include "harness/cli/shared_flags.h"
#include "harness/results/tables/table.h"

// clang-format off
#define RBL_TABLE_FLAGS \
    {"format", 'f', "FORMAT", "text (the default), csv, json, markdown or latex"}, \
    {"output", 'o', "FILE", "a .txt, .csv, .json, .md or .tex file, in that format"}, \
    {"caption", 0, "TEXT", "in place of the one that describes the table"}, \
    {"label", 0, "NAME", "of a LaTeX table, as in tab:results"}, \
    {"width", 0, "LENGTH", "of the column that a LaTeX table must fit (default: 81mm)"}
// clang-format on

// Start from all zero, but for the default format.
typedef struct {
    rbl_table_format format;
    rbl_latex_options latex;
    const rbl_word *file; // NULL for standard output
    FILE *out;
    char *stem, *target, *temporary; // of that file
} rbl_table_job;

// Reads RBL_TABLE_FLAGS, and opens nothing.
bool rbl_table_job_read(rbl_table_job *job, const rbl_arguments *arguments, GError **error);

// Sets `out`. In text and Markdown, it writes the caption.
bool rbl_table_job_open(rbl_table_job *job, GError **error);

// Puts the whole file in place, and prints its path.
bool rbl_table_job_finish(rbl_table_job *job, GError **error);

// If the job was not finished, this leaves any older file as it was.
void rbl_table_job_clear(rbl_table_job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_table_job, rbl_table_job_clear)

// A list of figures and tables to make from stored results. It is a file of its own, or part of a
// suite.
#pragma once

#include "scenarios/settings.h"

// The commands that can make an output are plot, render, table, compare, export and report.
enum { RBL_OUTPUT_COMMAND_COUNT = 6 };

// In these structs, whatever the file leaves out is NULL.
typedef struct {
    const char *file;
    const GArray *results; // of rbl_word; two for `compare`

    // Of rbl_entry: the options of each command, in the order above. Just one command has any.
    const GArray *options[RBL_OUTPUT_COMMAND_COUNT];
} rbl_output_item;

typedef struct {
    const GArray *layout;     // of rbl_entry: options for all the charts and pictures
    const GPtrArray *outputs; // bound to rbl_output_item
} rbl_output_list;

extern const rbl_key RBL_OUTPUT_ITEM_KEYS[];

// The keys of an rbl_output_list that is the member `list` of `owner`.
// clang-format off
#define RBL_OUTPUT_LIST_KEYS(owner) \
    {RBL_KEY("layout", owner, list.layout), .type = RBL_KEY_TABLE}, \
    {RBL_KEY("outputs", owner, list.outputs), .fields = RBL_OUTPUT_ITEM_KEYS}
// clang-format on

// Refuses an output that has no single command, whose file would lie outside the folder, or that
// would overwrite another.
bool rbl_output_list_check(const rbl_output_list *list, GError **error);

typedef struct {
    char *results; // the path of the results that the file names; or NULL
    char *folder;  // of the file, which its paths are relative to
    rbl_output_list list;
    rbl_settings *settings; // they own the list
} rbl_figure_file_contents;

// Reads a figure file, or the outputs of a suite. Clear `contents` even if this fails.
bool rbl_figure_file_read(rbl_figure_file_contents *contents, const char *path, GError **error);
void rbl_figure_file_clear(rbl_figure_file_contents *contents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_figure_file_contents, rbl_figure_file_clear)

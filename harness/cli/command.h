// A command's options are declared in a table, which gives both its parser and its --help.
#pragma once

#include "harness/text.h"
#include "scenarios/settings.h"

#include <stdio.h>

enum { RBL_EXIT_FAILED = 1, RBL_EXIT_USAGE = 2, RBL_MAX_FLAGS = 32 };

// A table ends with an entry that has no name.
typedef struct {
    const char *name;
    char letter;       // 0 for none
    const char *value; // what it takes, for the help; NULL if nothing
    const char *help;
} rbl_flag;

typedef struct rbl_command rbl_command;

typedef struct {
    const rbl_command *command;
    char *const *whole_line;
    GArray *operands;              // of rbl_word
    GArray *values[RBL_MAX_FLAGS]; // of rbl_word: each use of each flag, in the table's order
    bool wants_help;

    // The command only checks its options, and opens no file. Those that a figure file can name
    // must honour this.
    bool checks_only;
} rbl_arguments;

struct rbl_command {
    const char *name, *summary;
    const char
        *operands; // as in "A B", "[OPTIONAL]" or "REPEATED..."; their number is checked by it
    const char *details; // after the options in its help
    const rbl_flag *flags;

    // Returns the exit status, unless it sets an error.
    int (*execute)(const rbl_arguments *arguments, GError **error);
};

extern const rbl_command rbl_list_command, rbl_run_command, rbl_table_command, rbl_plot_command,
    rbl_render_command, rbl_figures_command, rbl_export_command, rbl_report_command,
    rbl_compare_command, rbl_reproduce_command, rbl_merge_command, rbl_slurm_command,
    rbl_new_command;

// With no operands, and no flag given.
rbl_arguments rbl_arguments_new(const rbl_command *command);

// `line` is the whole command line, with the command's name second. Always clear `arguments`.
bool rbl_arguments_parse(rbl_arguments *arguments, const rbl_command *command, char **line,
                         GError **error);
void rbl_arguments_clear(rbl_arguments *arguments);

// The place in the command's table of a flag, which must be there.
size_t rbl_flag_named(const rbl_arguments *arguments, const char *name);

// All the values of a flag that takes a list, so -a x,y -a z is the same as -a x,y,z. The result is
// an array of rbl_word, which the caller frees.
GArray *rbl_arguments_list(const rbl_arguments *arguments, size_t flag);

// The last value given for a flag, or NULL.
const rbl_word *rbl_arguments_last(const rbl_arguments *arguments, size_t flag);
const char *rbl_arguments_text(const rbl_arguments *arguments, size_t flag);

// Sets `*choice` to the index of the flag's value among `choices`, if the flag was given.
bool rbl_arguments_choice(const rbl_arguments *arguments, size_t flag, const char *const *choices,
                          size_t *choice, GError **error);

// Sets `*number`, if the flag was given. It must be from `least` to `most`.
bool rbl_arguments_number(const rbl_arguments *arguments, size_t flag, rbl_key_type type,
                          double least, double most, double *number, GError **error);

static inline const char *rbl_operand(const rbl_arguments *arguments, guint index) {
    return g_array_index(arguments->operands, rbl_word, index).text;
}

void rbl_command_help(const rbl_command *command, FILE *out);

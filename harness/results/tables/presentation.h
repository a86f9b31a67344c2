// Turns some columns of a dataset into one table for people. The columns that tell its rows apart
// go in front, what is constant goes into the caption, and no unranked time is left unmarked.
#pragma once

#include "harness/results/tables/dataset.h"

typedef enum {
    RBL_COLUMN_REQUIRED = 0,
    RBL_COLUMN_OPTIONAL = 1 << 0,  // it is left out if there is no room
    RBL_COLUMN_FOLDS = 1 << 1,     // if its values are all alike, it moves into the caption
    RBL_COLUMN_IF_VARIED = 1 << 2, // if they are, it is left out
    RBL_COLUMN_IF_KNOWN = 1 << 3,  // if it has no values, it is left out
} rbl_column_need;

typedef struct {
    char *name;
    rbl_column_need need;
} rbl_column_choice;

// Returns an empty array of rbl_column_choice.
GArray *rbl_choices_new(void);

// `names` are separated by commas. Any that the array has already is passed over.
void rbl_choices_add(GArray *choices, const char *names, rbl_column_need need);

typedef enum {
    RBL_IN_NAMES, // as users type them, for a terminal
    RBL_IN_WORDS, // with units, for print
} rbl_wording;

rbl_sheet *rbl_present(const rbl_dataset *dataset, const GArray *choices, rbl_wording wording);

// Returns an empty array that owns its sheets.
GPtrArray *rbl_sheets_new(void);

// In row_notes.c ----------------------------------------------------------------------------------
// The marks on a table's rows, and the notes that explain them.

// For a row's times and for its algorithm. "" if it needs none.
const char *rbl_subject_time_mark(const rbl_subject *subject);
const char *rbl_subject_name_mark(const rbl_subject *subject, rbl_wording wording);

// What a column of remarks says in place of those marks, such as "unranked". "" if nothing.
const char *rbl_subject_remark(const rbl_subject *subject);

typedef struct {
    bool times, names, speedups; // whether the table has marks on these
    rbl_wording wording;
} rbl_marking;

void rbl_add_row_notes(GPtrArray *notes, const rbl_dataset *dataset, rbl_marking marking);

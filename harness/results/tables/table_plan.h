// The first step of presentation.h: which columns a table shows, and what it leaves to its caption.
#pragma once

#include "harness/results/tables/identity.h"
#include "harness/results/tables/presentation.h"

typedef enum {
    RBL_SHOWS_SCENARIO,
    RBL_SHOWS_SWEPT_KEY,
    RBL_SHOWS_ALGORITHM,
    RBL_SHOWS_REMARK, // such as "unranked"
    RBL_SHOWS_VALUE,
} rbl_column_content;

typedef struct {
    rbl_column_content kind;
    const char *name;
    bool is_added; // it was not chosen, but tells the rows apart
    bool optional, with_interval;
} rbl_shown_column;

typedef struct {
    const rbl_dataset *dataset;
    const GArray *choices;
    GPtrArray *names; // of those choices
    rbl_identity identity;
    bool in_words;
    GArray *columns;        // of rbl_shown_column
    GPtrArray *constants;   // phrases for the caption
    const char *first_time; // the column that shows a failed trial's status; NULL if remarks do
} rbl_table_plan;

// It borrows the dataset and the choices.
rbl_table_plan rbl_table_plan_new(const rbl_dataset *dataset, const GArray *choices,
                                  rbl_wording wording);
void rbl_table_plan_clear(rbl_table_plan *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_table_plan, rbl_table_plan_clear)

static inline guint rbl_table_plan_rows(const rbl_table_plan *self) {
    return self->dataset->subjects->len;
}

static inline const rbl_shown_column *rbl_table_plan_column(const rbl_table_plan *self,
                                                            guint index) {
    return &g_array_index(self->columns, rbl_shown_column, index);
}

bool rbl_table_plan_shows(const rbl_table_plan *self, const char *name);

// The words for a column, a row's value in it, and a row's scenario. The caller frees each.
rbl_label rbl_table_plan_label(const rbl_table_plan *self, const char *name);
rbl_datum rbl_table_plan_datum(const rbl_table_plan *self, guint row, const char *name);
char *rbl_table_plan_scenario(const rbl_table_plan *self, guint row);

// A value of the column of that name, rounded.
char *rbl_datum_show(const rbl_datum *datum, const char *name);

// In table_caption.c ------------------------------------------------------------------------------

// A sheet with the table's title, caption and notes, but no columns yet.
rbl_sheet *rbl_table_plan_sheet(const rbl_table_plan *self);

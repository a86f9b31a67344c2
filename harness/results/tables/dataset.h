// A table as programs get it, with what a reader must be told about its rows and columns. Its
// columns can be chosen by name, and presentation.h turns a choice of them into a table for people.
#pragma once

#include "harness/results/basis.h"
#include "harness/results/labels.h"
#include "plots/sheet.h"

// What one row is about. It borrows from the results, or from their summaries or pools.
typedef struct {
    const rbl_group *group; // its case, or one of them
    const rbl_row *row;     // its trial, or one of them; NULL if it has none
    const char *title;      // of that case, of its pool, or the name of its family
    const char *algorithm;  // with its options; "" if it has none
    int32_t threads;        // 0 if that does not apply
    const char *status;     // such as "timeout" if it has no times; otherwise NULL
    const char *reason;     // for that status, or for its being unranked; or NULL
    size_t cases;           // that its values would rest on, if all had them
    bool unranked, approximate, busy, unpaired, is_baseline;
} rbl_subject;

// What a row knows beyond its cells.
typedef enum {
    RBL_CELLS_ONLY,
    RBL_SETTINGS_TOO,  // the keys of its scenario but the seed, and the options of its algorithm
    RBL_VARIABLES_TOO, // all that variables.h does
} rbl_dataset_reach;

// How a column is shown to people. The strings may be NULL, for the usual ones or for none.
typedef struct {
    const char *words, *unit;
    const char *explanation; // a sentence for the caption
    bool with_interval;      // the columns NAME_low and NAME_high always stand beside it
    bool is_speed_ratio;     // it is 1 in the baseline's row, and a tie if its interval holds 1
    bool names_a_column;     // its values are such as "step_max_ms"
} rbl_column_guide;

typedef struct {
    rbl_sheet *sheet;
    GArray *subjects; // of rbl_subject, one for each row
    rbl_dataset_reach reach;
    const char *lead;         // starts the title, as "Results for" does
    const char *kind;         // starts a label, such as "summary"; or ""
    const char *title_column; // the column that stands for a subject's title
    const char *count_suffix; // NAME with this counts the cases that NAME rests on; or NULL
    const char *sample_noun;  // what its times are medians over
    const char *ranking_rule; // why a row is unranked, where no reason of its own is given
    rbl_basis basis;
    const char *about; // a phrase for the caption; or NULL
    GPtrArray *notes;  // for people alone

    GHashTable *columns; // from names to their places in the sheet
    GHashTable *guides;  // from names to rbl_column_guide
    GStringChunk *strings;
} rbl_dataset;

// Takes over the sheet, which must have its columns. Add its cells and a subject for each row.
rbl_dataset *rbl_dataset_new(rbl_sheet *sheet);
void rbl_dataset_free(rbl_dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_dataset, rbl_dataset_free)

static inline const rbl_subject *rbl_dataset_subject(const rbl_dataset *dataset, guint row) {
    return &g_array_index(dataset->subjects, rbl_subject, row);
}

// Returns a formatted string that lives as long as the dataset.
const char *rbl_dataset_printf(rbl_dataset *dataset, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The guide's strings must outlive the dataset.
void rbl_dataset_set_guide(rbl_dataset *dataset, const char *name, rbl_column_guide guide);

// All zero if none was set.
rbl_column_guide rbl_dataset_guide(const rbl_dataset *dataset, const char *name);

// Sets the guide of "speedup" from the columns "baseline" and "ranked_by". `more` ends its
// explanation, and may be "".
void rbl_dataset_explain_speedups(rbl_dataset *dataset, const char *more);

// Notes that the case's family gives no verdicts, or that it lacks the chosen baseline, if so.
void rbl_dataset_add_caveats(const rbl_dataset *dataset, const rbl_group *group, bool has_baseline);

static inline bool rbl_dataset_has_column(const rbl_dataset *dataset, const char *name) {
    return g_hash_table_contains(dataset->columns, name);
}

// The value of a column, a key or an option in one row.
typedef struct {
    char *text; // "" if there is no value
    bool is_number;
    double number;   // NaN if there is no value, or if it is text
    bool is_setting; // its text is as the user typed it, and is not to be rounded
} rbl_datum;

static inline void rbl_datum_clear(rbl_datum *datum) { g_clear_pointer(&datum->text, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_datum, rbl_datum_clear)

// A column comes before a key of the same name.
rbl_datum rbl_dataset_get(const rbl_dataset *dataset, guint row, const char *name);

// NaN if it is not a number.
double rbl_dataset_number(const rbl_dataset *dataset, guint row, const char *name);

// Adds to `names` all that rbl_dataset_get knows.
void rbl_dataset_add_names(const rbl_dataset *dataset, GPtrArray *names);

// Returns each of `words` (of rbl_word) as it is spelt in `known`. NULL after an error, which
// suggests a name.
GPtrArray *rbl_columns_resolve(const GArray *words, const GPtrArray *known, GError **error);

// Whether that column is an end of an interval, as "step_ms_low" is.
bool rbl_column_is_bound(const char *name);

// That gives "step_ms". The caller frees the result.
char *rbl_column_without_bound(const char *name);

// Whether that column is a time, or is made from times.
bool rbl_column_is_timed(const char *name);

// Warns of each named key or option that has a value in no row.
void rbl_dataset_warn_of_empty(const rbl_dataset *dataset, const GPtrArray *names);

// Warns if the named columns have times of unranked trials, and nothing that says so.
void rbl_dataset_warn_of_unranked(const rbl_dataset *dataset, const GPtrArray *names);

// A sheet for programs, with just these columns.
rbl_sheet *rbl_dataset_choose(const rbl_dataset *dataset, const GPtrArray *names);

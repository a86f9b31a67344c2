#include "harness/results/targets.h"

#include "plots/sheet.h"
#include "scenarios/number.h"
#include "scenarios/suite.h"

#include <math.h>

enum { SCENARIO, ALGORITHM, THREADS };

// What `over` leaves out is the same as in `of`.
static const rbl_row *find_row(const rbl_results *results, const rbl_value *side,
                               const rbl_value *of) {
    const char *title = (side[SCENARIO].present ? side : of)[SCENARIO].text;
    const char *label = (side[ALGORITHM].present ? side : of)[ALGORITHM].text;
    const double threads = (side[THREADS].present ? side : of)[THREADS].number;
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        for (guint k = 0; strcmp(group->title, title) == 0 && k < group->rows->len; k++) {
            const rbl_row *row = rbl_group_row(group, k);
            if (strcmp(row->label, label) == 0 && row->threads == threads && row->repeats > 0) {
                return row;
            }
        }
    }
    return NULL;
}

static rbl_estimate measure_target(const rbl_results *results, const rbl_value *values) {
    rbl_measure measure = 0;
    while (strcmp(rbl_measure_name(measure), values[RBL_TARGET_COLUMN].text) != 0) {
        measure++;
    }
    const rbl_value *of = &values[RBL_TARGET_OF];
    const rbl_value *over = &values[RBL_TARGET_OVER];
    const rbl_row *numerator = find_row(results, of, of);
    const rbl_row *denominator = find_row(results, over, of);
    if (!numerator || !denominator) {
        return (rbl_estimate){NAN, NAN, NAN};
    }
    const bool is_ratio =
        over[SCENARIO].present || over[ALGORITHM].present || over[THREADS].present;
    return is_ratio ? rbl_row_ratio(numerator, denominator, measure).estimate
                    : numerator->estimates[measure];
}

static const char *judge(rbl_estimate found, bool at_least, double bound) {
    if (isnan(found.value)) {
        return "not measured: no such ok trial";
    }
    const bool met = at_least ? found.value >= bound : found.value <= bound;
    if (found.low < bound && bound < found.high) {
        return met ? "met, but within noise" : "missed, but within noise";
    }
    return met ? "met" : "missed";
}

void rbl_targets_write(const rbl_settings *suite, const rbl_results *results, FILE *out) {
    const GPtrArray *targets = suite->values[RBL_SUITE_TARGETS].records;
    if (!targets || targets->len == 0) {
        return;
    }
    g_autoptr(rbl_sheet) sheet = rbl_sheet_new("Targets", "");
    static const char *const HEADINGS[] = {"target", "column", "wanted", "measured",
                                           "low",    "high",   "result"};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++) {
        rbl_sheet_add_column(sheet, HEADINGS[i], i < 3 || i == 6);
    }
    for (guint i = 0; i < targets->len; i++) {
        const rbl_value *values = ((const rbl_settings *)targets->pdata[i])->values;
        const bool at_least = values[RBL_TARGET_AT_LEAST].present;
        const double bound = values[at_least ? RBL_TARGET_AT_LEAST : RBL_TARGET_AT_MOST].number;
        const rbl_estimate found = measure_target(results, values);
        rbl_sheet_take(sheet, rbl_printable(values[RBL_TARGET_NAME].text));
        rbl_sheet_take(sheet, g_strdup(values[RBL_TARGET_COLUMN].text));
        rbl_sheet_take(sheet,
                       g_strconcat(at_least ? ">= " : "<= ", rbl_number_write(bound).text, NULL));
        rbl_sheet_take(sheet, g_strdup(rbl_round_off(found.value).text));
        rbl_sheet_take(sheet, g_strdup(rbl_round_off(found.low).text));
        rbl_sheet_take(sheet, g_strdup(rbl_round_off(found.high).text));
        rbl_sheet_take(sheet, g_strdup(judge(found, at_least, bound)));
    }
    fputc('\n', out);
    rbl_sheet_write(sheet, RBL_PLAIN, out);
}

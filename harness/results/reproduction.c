#include "harness/results/comparison.h"

#include "harness/results/acceptance.h"

#include <math.h>

static rbl_estimate time_of(const rbl_pair *pair, size_t side) {
    const rbl_row *row = pair->rows[side];
    return row ? row->estimates[pair->groups[0]->ranked_by] : rbl_estimate_point(NAN);
}

// A busy machine says nothing against a ranking.
static bool is_ranked_twice(const rbl_pair *pair) {
    bool ranked = true;
    for (size_t side = 0; side < 2; side++) {
        const rbl_row *row = pair->rows[side];
        ranked = ranked && row && !row->busy && rbl_row_sets_a_standard(row, pair->groups[side]);
    }
    return ranked;
}

// One trial is clearly faster than another if their intervals do not meet. The ranking has changed
// where that holds one way in the first run, and the other way in the second.
static const char *ranking_of(const rbl_pair *pair, const rbl_pair *rivals, guint count) {
    const rbl_estimate then = time_of(pair, 0);
    const rbl_estimate now = time_of(pair, 1);
    guint ranked = 0;
    for (guint i = 0; is_ranked_twice(pair) && i < count; i++) {
        if (!is_ranked_twice(&rivals[i])) {
            continue;
        }
        ranked++;
        const rbl_estimate rival_then = time_of(&rivals[i], 0);
        const rbl_estimate rival_now = time_of(&rivals[i], 1);
        if ((then.high < rival_then.low && now.low > rival_now.high) ||
            (then.low > rival_then.high && now.high < rival_now.low)) {
            return "changed";
        }
    }
    return ranked <= 1 || isnan(then.low + now.low) ? "" : "held";
}

rbl_dataset *rbl_reproduction_dataset(const rbl_results *stored, const rbl_results *again,
                                      uint32_t *failures) {
    g_autoptr(GArray) pairs = rbl_pairs_of(stored, again);
    rbl_sheet *sheet = rbl_sheet_new("A as stored, and B run again", "");
    rbl_pair_add_columns(sheet);
    rbl_sheet_add_column(sheet, "time_ratio", RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, "ranking", RBL_TEXT_COLUMN);
    rbl_dataset *dataset = rbl_dataset_new(sheet);
    dataset->lead = "A as stored, and B run again, for";
    dataset->kind = "reproduction";
    uint32_t outcomes[RBL_OUTCOME_UNKNOWN + 1] = {0};
    uint32_t ranked = 0;
    uint32_t held = 0;
    *failures = 0;
    const rbl_pair *pair = &g_array_index(pairs, rbl_pair, 0);
    for (guint i = 0; i < stored->groups->len; i++) {
        const guint count = rbl_results_group(stored, i)->rows->len;
        for (const rbl_pair *first = pair; pair < first + count; pair++) {
            const char *ranking = ranking_of(pair, first, count);
            rbl_pair_add_cells(dataset, pair);
            rbl_sheet_add_number(sheet, time_of(pair, 1).value / time_of(pair, 0).value);
            rbl_sheet_add_text(sheet, ranking);
            outcomes[rbl_pair_outcome(pair)]++;
            if (*ranking != '\0') {
                ranked++;
            }
            if (strcmp(ranking, "held") == 0) {
                held++;
            }
            if (pair->rows[0]->verdict == RBL_VERDICT_OK && pair->rows[1] &&
                (rbl_verdict_is_failure(pair->rows[1]->verdict) ||
                 rbl_pair_outcome(pair) == RBL_OUTCOME_DIFFERENT)) {
                *failures += 1;
            }
        }
    }
    rbl_names_printf(
        sheet->notes,
        "Outcomes: %u bit-identical, %u different, %u different as "
        "their algorithms declare, %u different through an outside library, %u not compared.",
        outcomes[RBL_OUTCOME_IDENTICAL], outcomes[RBL_OUTCOME_DIFFERENT],
        outcomes[RBL_OUTCOME_VARIES], outcomes[RBL_OUTCOME_LIBRARY], outcomes[RBL_OUTCOME_UNKNOWN]);
    g_ptr_array_add(sheet->notes,
                    ranked ? g_strdup_printf("The ranking held for %u of %u trials.", held, ranked)
                           : g_strdup("The ranking is not tested, since that takes ranked rivals, "
                                      "and two repeats a side on a machine that is not busy."));
    return dataset;
}

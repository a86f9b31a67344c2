#include "harness/results/findings.h"

#include "harness/results/acceptance.h"
#include "harness/results/basis.h"
#include "harness/results/charts/chart_rows.h"
#include "harness/results/labels.h"
#include "harness/results/ranking.h"
#include "harness/results/tables/table.h"

#include <math.h>

static char *against(const rbl_row *row, const rbl_row *baseline, rbl_measure by) {
    if (!baseline || row == baseline) {
        return g_strdup("");
    }
    const rbl_ratio gain = rbl_row_ratio(baseline, row, by);
    const bool faster = gain.estimate.value >= 1;
    const rbl_estimate ratio = faster ? gain.estimate : rbl_row_ratio(row, baseline, by).estimate;
    g_autofree char *times = rbl_estimate_in_words(ratio);
    return g_strdup_printf(", %s times as %s as %s%s", times, faster ? "fast" : "slow",
                           baseline->label, rbl_ratio_is_tie(gain) ? ", which is a tie" : "");
}

// With one step, a ratio that leaves out the setup would flatter whatever moves its work there.
static char *time_of(const rbl_group *group, const rbl_row *row) {
    g_autofree char *comparison = against(row, group->baseline, group->ranked_by);
    g_autofree char *in_all = against(row, group->baseline, RBL_TOTAL_MS);
    const bool cold = row->steps == 1 && *in_all && group->ranked_by != RBL_TOTAL_MS &&
                      row->estimates[RBL_SETUP_MS].value > 0.1 * row->estimates[RBL_TOTAL_MS].value;
    return g_strdup_printf("its %s takes %s ms%s%s%s",
                           group->ranked_by == RBL_TOTAL_MS ? "whole run"
                                                            : rbl_measure_words(group->ranked_by),
                           rbl_round_off(row->estimates[group->ranked_by].value).text, comparison,
                           cold ? "; with the setup" : "", cold ? in_all : "");
}

// Such as "cut 45.8 m2 at imbalance 1.03".
static char *show_error(const rbl_group *group, const rbl_row *row) {
    const char *metric = group->error_metric;
    const char *beside = rbl_record_text(group->record, "error_beside");
    const char *unit = rbl_row_unit(row, metric, "");
    const double error = rbl_row_error(group, row);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", metric, rbl_round_off(error).text);
    if (!strstr(metric, unit) && strcmp(unit, "share") != 0 && strcmp(unit, "ratio") != 0) {
        g_autofree char *printed = rbl_unit_in_print(unit);
        g_string_append_printf(text, " %s", printed);
    }
    if (*beside) {
        g_string_append_printf(text, " at %s %s", beside,
                               rbl_round_off(rbl_row_metric(row, beside)).text);
    }
    return g_string_free(text, FALSE);
}

static char *name_with_error(const rbl_group *group, const rbl_row *row) {
    g_autofree char *name = rbl_series_name(row);
    if (row->role == RBL_ROLE_REFERENCE) {
        return g_strconcat(name, ", the reference", NULL);
    }
    if (row->exact || isnan(rbl_row_error(group, row))) {
        return g_steal_pointer(&name);
    }
    g_autofree char *error = show_error(group, row);
    return g_strconcat(name, ", with ", error, NULL);
}

// Of rbl_row: those that are acceptable on that many threads, the fastest first.
static GPtrArray *rivals_of(const rbl_group *group, int32_t threads, bool exact_only) {
    GPtrArray *rows = rbl_group_order(group);
    for (guint i = rows->len; i-- > 0;) {
        const rbl_row *row = rows->pdata[i];
        if (!row->acceptable || row->threads != threads || (exact_only && !row->exact)) {
            g_ptr_array_remove_index(rows, i);
        }
    }
    return rows;
}

static void tell_of_fastest(GPtrArray *findings, const rbl_group *group, const GPtrArray *rivals,
                            const char *opening) {
    const rbl_row *best = rivals->pdata[0];
    const rbl_row *second = rivals->len > 1 ? rivals->pdata[1] : NULL;
    const bool ties = second && second != group->baseline &&
                      rbl_ratio_is_tie(rbl_row_ratio(second, best, group->ranked_by));
    g_autofree char *name = name_with_error(group, best);
    g_autofree char *time = time_of(group, best);
    rbl_names_printf(findings, "%s is %s%s%s: %s.", opening, name, ties ? ", within noise of " : "",
                     ties ? second->label : "", time);
}

// The reference's error against itself is no achievement.
static void tell_of_most_accurate(GPtrArray *findings, const rbl_group *group,
                                  const GPtrArray *rivals) {
    const rbl_row *best = NULL;
    uint32_t count = 0;
    for (guint i = 0; i < rivals->len; i++) {
        const rbl_row *row = rivals->pdata[i];
        if (!row->exact && row->role != RBL_ROLE_REFERENCE && !isnan(rbl_row_error(group, row))) {
            if (!best || rbl_row_error(group, row) < rbl_row_error(group, best)) {
                best = row;
            }
            count++;
        }
    }
    if (!best || (count == 1 && best == rivals->pdata[0])) {
        return;
    }
    g_autofree char *name = name_with_error(group, best);
    g_autofree char *time = time_of(group, best);
    rbl_names_printf(findings, "The %s approximate algorithm within the tolerances is %s: %s.",
                     count > 1 ? "most accurate" : "only", name, time);
}

static void tell_of_acceptable(GPtrArray *findings, const rbl_group *group) {
    const int32_t threads =
        group->baseline ? group->baseline->threads : rbl_group_fewest_threads(group);
    g_autoptr(GPtrArray) all = rivals_of(group, threads, false);
    g_autoptr(GPtrArray) exact = rivals_of(group, threads, true);
    if (all->len > 0 && !((const rbl_row *)all->pdata[0])->exact) {
        tell_of_fastest(findings, group, all,
                        all->len > 1 ? "The fastest algorithm within the tolerances"
                                     : "The only algorithm that is ranked");
    }
    if (exact->len > 1) {
        tell_of_fastest(findings, group, exact, "The fastest exact algorithm");
    }
    tell_of_most_accurate(findings, group, all);
}

static void tell_of_unranked(GPtrArray *findings, const rbl_group *group) {
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (row->unranked_because && row->role != RBL_ROLE_BASELINE &&
            rbl_fewest_threads(group, i) == row) {
            rbl_names_printf(findings, "%s is not ranked: %s.", row->label, row->unranked_because);
        }
    }
}

static void tell_of_budget(GPtrArray *findings, const rbl_group *group) {
    uint32_t counted = 0;
    uint32_t fitting = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (rbl_row_sets_a_standard(row, group)) {
            counted++;
            fitting += row->estimates[RBL_STEP_MAX_MS].value <= group->own.budget_ms ? 1 : 0;
        }
    }
    g_autofree char *budget = rbl_budget_name(group);
    const rbl_row *best = rbl_group_best_within_budget(group);
    if (counted == 0) {
        return;
    }
    if (best && best->role == RBL_ROLE_REFERENCE) {
        rbl_names_printf(findings, "The reference itself fits the %s.", budget);
        return;
    }
    if (best && fitting < counted) {
        g_autofree char *name = name_with_error(group, best);
        rbl_names_printf(findings, "The most accurate whose worst step fits the %s is %s.", budget,
                         name);
        return;
    }
    rbl_names_printf(findings, "The worst step fits the %s in %u of the %u %s trials.", budget,
                     fitting, counted, group->gives_verdicts ? "ranked" : "built-in");
}

GPtrArray *rbl_group_findings(const rbl_group *group) {
    GPtrArray *findings = rbl_names_new();
    const rbl_basis basis = rbl_group_basis(group);
    if (basis.failed > 0) {
        rbl_names_printf(findings, "%u of the %u trials failed.", basis.failed, basis.rows);
    }
    if (basis.busy > 0) {
        g_ptr_array_add(findings, rbl_basis_describe_busy(&basis));
    }
    if (basis.trials == 0) {
        rbl_names_printf(findings, "Nothing was timed.");
    } else if (group->gives_verdicts) {
        tell_of_acceptable(findings, group);
        tell_of_unranked(findings, group);
    } else {
        g_ptr_array_add(findings, g_strdup(RBL_NO_VERDICT_NOTE));
    }
    tell_of_budget(findings, group);
    return findings;
}

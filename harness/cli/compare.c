#include "harness/cli/shared_flags.h"
#include "harness/results/comparison.h"
#include "harness/results/table.h"

enum { FORMAT, COLUMN, NOISE, FAIL_IF_SLOWER };

static const rbl_flag FLAGS[] = {
    [FORMAT] = {"format", 'f', "FORMAT", "text (the default), csv, json, markdown or latex"},
    [COLUMN] = {"column", 0, "NAME", "a time or peak_mb (default: the time that ranks the family)"},
    [NOISE] = {"noise", 0, "PERCENT", "changes up to this are the machine's drift (default: 5)"},
    [FAIL_IF_SLOWER] = {"fail-if-slower", 0, "PERCENT",
                        "exit with 1 if a trial is slower by more, or broken"},
    RBL_FILTER_FLAGS,
    {0},
};

static bool check_column(const rbl_results *results, const char *column, GError **error) {
    g_autoptr(GPtrArray) names = rbl_measure_names();
    for (guint i = 0; column && i < results->groups->len; i++) {
        if (rbl_group_measure(rbl_results_group(results, i), column) < RBL_NO_MEASURE) {
            return true;
        }
    }
    g_autofree char *hint = column ? rbl_suggest_from(column, names) : NULL;
    return !column ||
           rbl_refuse(error, "--column: '%.60s' is not measured in each repeat; %s", column, hint);
}

// A gate that could not close is an error, not a pass.
static int gate(const rbl_comparison *found, double percent, GError **error) {
    if (found->broken > 0 || found->worst_ratio > 1 + percent / 100) {
        fprintf(stderr,
                found->broken ? "B has a broken trial\n" : "B has a trial that is %.0f%% slower\n",
                100 * (found->worst_ratio - 1));
        return RBL_EXIT_FAILED;
    }
    if (found->compared > 0 && found->dropped > 0) {
        rbl_warn("the gate does not cover %u trials of A, which B has not timed", found->dropped);
    }
    if (found->compared == 0) {
        (void)rbl_refuse(error,
                         "--fail-if-slower: no trial is ok in both, so none could be found slower");
    } else if (found->repeats_needed > 0) {
        (void)rbl_refuse(error,
                         "--fail-if-slower: with so few repeats a trial could not be found slower; "
                         "run both with -r %u or more",
                         found->repeats_needed);
    }
    return 0;
}

static int execute(const rbl_arguments *arguments, GError **error) {
    size_t format = RBL_TABLE_TEXT;
    double noise = 5;
    double percent = -1;
    g_auto(rbl_criteria) criteria = {0};
    if (!rbl_filter_read(&criteria.filter, arguments, error) ||
        !rbl_arguments_choice(arguments, FORMAT, RBL_TABLE_FORMATS, &format, error) ||
        !rbl_arguments_number(arguments, NOISE, RBL_KEY_REAL, 0, 1000, &noise, error) ||
        !rbl_arguments_number(arguments, FAIL_IF_SLOWER, RBL_KEY_REAL, 0, 1e6, &percent, error)) {
        return 0;
    }
    const rbl_comparing how = {.column = rbl_arguments_text(arguments, COLUMN),
                               .noise = (percent >= 0 ? MIN(noise, percent) : noise) / 100};
    g_autoptr(rbl_store) first_store = rbl_store_read(rbl_operand(arguments, 0), error);
    g_autoptr(rbl_store) second_store =
        first_store ? rbl_store_read(rbl_operand(arguments, 1), error) : NULL;
    g_autoptr(rbl_results) first =
        second_store ? rbl_results_load(first_store, &criteria, error) : NULL;
    g_autoptr(rbl_results) second = first ? rbl_results_load(second_store, &criteria, error) : NULL;
    if (!second || !check_column(first, how.column, error)) {
        return 0;
    }
    rbl_warn_of_differences(first, second);
    const rbl_comparison found = rbl_compare(first, second, how);
    rbl_table_write_sheet(found.sheet, (rbl_table_format)format, stdout);
    rbl_sheet_free(found.sheet);
    if (found.busy > 0) {
        rbl_warn("the machine was busy in %u of the trials, which may hide a change; add repeats",
                 found.busy);
    }
    if (percent >= 0) {
        return gate(&found, percent, error);
    }
    if (found.repeats_needed > 0) {
        rbl_warn("among %u comparisons, no difference can be found with under %u repeats a side",
                 found.compared, found.repeats_needed);
    }
    return 0;
}

const rbl_command rbl_compare_command = {
    .name = "compare",
    .operands = "A B",
    .summary = "set two results folders side by side",
    .details =
        "Trials are matched by name. A ratio is B's time over A's, so one above 1 is slower.\n",
    .flags = FLAGS,
    .execute = execute,
};

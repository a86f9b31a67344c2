#include "harness/results/table.h"
#include "harness/cli/shared_flags.h"
#include "harness/results/pools.h"
#include "harness/results/summary.h"

enum { FORMAT, BASELINE, MAX_ERROR, BUDGET, SUMMARY, ACROSS_SEEDS, EACH_TRIAL };

static const rbl_flag FLAGS[] = {
    [FORMAT] = {"format", 'f', "FORMAT", "text (the default), csv, json, markdown or latex"},
    [BASELINE] = {"baseline", 0, "ALGORITHM",
                  "what speed-ups are taken against (default: the peer)"},
    [MAX_ERROR] = RBL_MAX_ERROR_FLAG,
    [BUDGET] = {"budget", 0, "MS", "name the most accurate algorithm whose worst step fits"},
    [SUMMARY] = {"summary", 0, NULL, "rank each family's algorithms over all its scenarios"},
    [ACROSS_SEEDS] = {"across-seeds", 0, NULL, "pool the scenarios that differ only in seed"},
    [EACH_TRIAL] = {"each-trial", 0, NULL, "with --budget: the usual table, with frames over it"},
    RBL_FILTER_FLAGS,
    {0},
};

static bool check_flags(const rbl_arguments *arguments, GError **error) {
    static const size_t CONFLICTS[][2] = {{ACROSS_SEEDS, BASELINE}, {ACROSS_SEEDS, BUDGET},
                                          {ACROSS_SEEDS, SUMMARY},  {ACROSS_SEEDS, EACH_TRIAL},
                                          {SUMMARY, BUDGET},        {SUMMARY, EACH_TRIAL}};
    for (size_t i = 0; i < G_N_ELEMENTS(CONFLICTS); i++) {
        if (rbl_arguments_last(arguments, CONFLICTS[i][0]) &&
            rbl_arguments_last(arguments, CONFLICTS[i][1])) {
            return rbl_refuse(error, "--%s cannot be used with --%s", FLAGS[CONFLICTS[i][0]].name,
                              FLAGS[CONFLICTS[i][1]].name);
        }
    }
    return true;
}

static bool write_pools(const rbl_results *results, rbl_table_format format, GError **error) {
    g_autoptr(GPtrArray) pools = rbl_pools_of(results);
    if (pools->len == 0) {
        return rbl_refuse(error,
                          "--across-seeds: no scenario of %s has two seeds; run one with --set "
                          "seed=1..20",
                          rbl_store_folder(results->store));
    }
    rbl_pools_write(pools, format, stdout);
    return true;
}

static int execute(const rbl_arguments *arguments, GError **error) {
    size_t choice = RBL_TABLE_TEXT;
    g_auto(rbl_criteria) criteria = {.baseline = rbl_arguments_text(arguments, BASELINE)};
    if (!rbl_arguments_choice(arguments, FORMAT, RBL_TABLE_FORMATS, &choice, error) ||
        !rbl_criteria_read(&criteria, arguments, error) ||
        !rbl_filter_read(&criteria.filter, arguments, error) || !check_flags(arguments, error) ||
        arguments->checks_only) {
        return 0;
    }
    const rbl_table_format format = (rbl_table_format)choice;
    g_autoptr(rbl_store) store = rbl_store_read(rbl_operand(arguments, 0), error);
    g_autoptr(rbl_results) results = store ? rbl_results_load(store, &criteria, error) : NULL;
    if (!results) {
        return 0;
    }
    if (criteria.budget_ms > 0 && !rbl_arguments_last(arguments, EACH_TRIAL)) {
        g_autoptr(rbl_sheet) sheet =
            rbl_budget_sheet(results, criteria.budget_ms, !rbl_table_is_data(format));
        rbl_table_write_sheet(sheet, format, stdout);
    } else if (rbl_arguments_last(arguments, SUMMARY)) {
        rbl_summary_write(results, format, stdout);
    } else if (rbl_arguments_last(arguments, ACROSS_SEEDS)) {
        write_pools(results, format, error);
    } else if (rbl_table_is_data(format)) {
        rbl_table_write_full(results, format, stdout);
    } else {
        rbl_table_write_short(results, format, NULL, stdout);
    }
    return 0;
}

const rbl_command rbl_table_command = {
    .name = "table",
    .operands = "DIR",
    .summary = "print stored results as a table",
    .details = "CSV and JSON have every column at full precision. The other formats are short "
               "tables, which rank\nthe trials that are within their family's tolerances. 'rubble "
               "list FAMILY' shows those.\n",
    .flags = FLAGS,
    .execute = execute,
};

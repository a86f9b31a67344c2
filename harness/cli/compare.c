#include "harness/cli/table_job.h"
#include "harness/results/comparison.h"

#include <math.h>

enum { COLUMN, NOISE, FAIL_IF_SLOWER, FAIL_IF_WORSE };

static const rbl_flag FLAGS[] = {
    [COLUMN] = {"column", 0, "NAME", "a time, peak_mb or a metric (default: the time that ranks)"},
    [NOISE] = {"noise", 0, "PERCENT", "changes up to this do not count (default: 5; metrics: 0)"},
    [FAIL_IF_SLOWER] = {"fail-if-slower", 0, "PERCENT",
                        "exit with 1 if a trial is slower by more, or broken"},
    [FAIL_IF_WORSE] = {"fail-if-worse", 0, "PERCENT", "the same for a metric"},
    RBL_TABLE_FLAGS,
    RBL_FILTER_FLAGS,
    {0},
};

// Shares are negative if they were not given.
typedef struct {
    const rbl_word *column, *gate; // or NULL
    bool gates_metric;
    double noise, limit;
} request;

static bool read_request(request *asked, const rbl_arguments *arguments, GError **error) {
    const rbl_word *worse = rbl_arguments_last(arguments, FAIL_IF_WORSE);
    const size_t gate = worse ? FAIL_IF_WORSE : FAIL_IF_SLOWER;
    double noise = -1;
    double limit = -1;
    if (!rbl_arguments_number(arguments, NOISE, RBL_KEY_REAL, 0, 1000, &noise, error) ||
        !rbl_arguments_number(arguments, gate, RBL_KEY_REAL, 0, 1e6, &limit, error)) {
        return false;
    }
    *asked = (request){.column = rbl_arguments_last(arguments, COLUMN),
                       .gate = rbl_arguments_last(arguments, gate),
                       .gates_metric = worse != NULL,
                       .noise = noise / 100,
                       .limit = limit / 100};
    if (worse && rbl_arguments_last(arguments, FAIL_IF_SLOWER)) {
        return rbl_refuse(error, "%s cannot be used with --fail-if-slower", worse->place);
    }
    return !worse || asked->column ||
           rbl_refuse(error, "%s: name a metric with --column", worse->place);
}

// Looks for the column among the case's measures and metrics, and adds their names to `names`.
static bool find_in_case(const rbl_group *group, const char *column, GPtrArray *names,
                         const rbl_metric **metric) {
    for (char **stage = group->own.names; *stage; stage++) {
        rbl_names_add_once(names, *stage);
    }
    for (size_t i = 0; group->rules && i < group->rules->metric_count; i++) {
        rbl_names_add_once(names, group->rules->metrics[i].name);
    }
    const rbl_metric *found = group->rules ? rbl_family_metric(group->rules, column) : NULL;
    if (found && (!*metric || (*metric)->better == RBL_NEITHER)) {
        *metric = found;
    }
    return found || rbl_group_measure(group, column) < RBL_NO_MEASURE;
}

// Sets `*metric`, if the column is one.
static bool find_column(const GArray *pairs, const rbl_word *column, const rbl_metric **metric,
                        GError **error) {
    g_autoptr(GPtrArray) names = rbl_measure_names();
    bool found = false;
    for (guint i = 0; i < pairs->len; i++) {
        const rbl_pair *pair = &g_array_index(pairs, rbl_pair, i);
        found |= find_in_case(pair->groups[pair->rows[0] ? 0 : 1], column->text, names, metric);
    }
    g_autofree char *hint = found ? NULL : rbl_suggest_from(column->text, names);
    return found || rbl_refuse(error, "%s: '%.60s' is not a time or a metric of these trials; %s",
                               column->place, column->text, hint);
}

static bool check_gate(const request *asked, const rbl_metric *metric, GError **error) {
    if (!asked->gate || (!metric && !asked->gates_metric)) {
        return true;
    }
    if (!metric) {
        return rbl_refuse(error, "%s: %s is measured in each repeat; use --fail-if-slower",
                          asked->gate->place, asked->column->text);
    }
    if (!asked->gates_metric) {
        return rbl_refuse(error, "%s: %s is not a time; use --fail-if-worse", asked->gate->place,
                          metric->name);
    }
    return metric->better != RBL_NEITHER ||
           rbl_refuse(error, "%s: neither more nor less of %s is better, so it cannot get worse",
                      asked->gate->place, metric->name);
}

static bool choose_method(rbl_comparing *how, const request *asked, const GArray *pairs,
                          GError **error) {
    const double usual_drift = 0.05;
    const rbl_metric *metric = NULL;
    if (asked->column && !find_column(pairs, asked->column, &metric, error)) {
        return false;
    }
    if (asked->column) {
        how->column = metric ? metric->name : asked->column->text;
    }
    how->is_metric = metric != NULL;
    how->noise = metric ? 0 : usual_drift;
    if (asked->noise >= 0) {
        how->noise = asked->noise;
    }
    if (asked->gate) {
        how->noise = fmin(how->noise, asked->limit);
    }
    return check_gate(asked, metric, error);
}

// A gate that could not close is an error, not a pass.
static int gate(const rbl_comparison *found, const request *asked, GError **error) {
    const char *worse = asked->gates_metric ? "worse" : "slower";
    if (found->broken > 0) {
        fputs("B has a broken trial\n", stderr);
        return RBL_EXIT_FAILED;
    }
    if (isinf(found->worst_change)) {
        fputs("B has a trial that is worse: it was 0, or is now empty\n", stderr);
        return RBL_EXIT_FAILED;
    }
    if (found->worst_change > asked->limit) {
        fprintf(stderr, "B has a trial that is %s%% %s\n",
                rbl_round_off(100 * found->worst_change).text, worse);
        return RBL_EXIT_FAILED;
    }
    if (found->compared > 0 && found->dropped > 0) {
        rbl_warn("the gate does not cover %u trials of A, which B has not timed", found->dropped);
    }
    if (found->compared == 0) {
        (void)rbl_refuse(error, "%s: no trial is ok in both%s, so none could be found %s",
                         asked->gate->place, asked->column ? " and has that column" : "", worse);
    } else if (found->repeats_needed > 0) {
        (void)rbl_refuse(error,
                         "%s: with so few repeats a trial could not be found slower; run both with "
                         "-r %u or more",
                         asked->gate->place, found->repeats_needed);
    }
    return 0;
}

static int conclude(const rbl_comparison *found, const request *asked, GError **error) {
    if (found->busy > 0) {
        rbl_warn("the machine was busy in %u of the trials, which may hide a change; add repeats",
                 found->busy);
    }
    if (asked->gate) {
        return gate(found, asked, error);
    }
    if (found->repeats_needed > 0) {
        rbl_warn("among %u comparisons, no difference can be found with under %u repeats a side",
                 found->compared, found->repeats_needed);
    }
    return 0;
}

static int execute(const rbl_arguments *arguments, GError **error) {
    g_auto(rbl_table_job) job = {.format = RBL_TABLE_TEXT};
    g_auto(rbl_criteria) criteria = {0};
    request asked = {0};
    if (!rbl_filter_read(&criteria.filter, arguments, error) ||
        !rbl_table_job_read(&job, arguments, error) || !read_request(&asked, arguments, error) ||
        arguments->checks_only) {
        return 0;
    }
    g_autoptr(rbl_store) first_store = rbl_store_read(rbl_operand(arguments, 0), error);
    g_autoptr(rbl_store) second_store =
        first_store ? rbl_store_read(rbl_operand(arguments, 1), error) : NULL;
    g_autoptr(rbl_results) first = second_store ? rbl_results_load(first_store, NULL, error) : NULL;
    g_autoptr(rbl_results) second = first ? rbl_results_load(second_store, NULL, error) : NULL;
    g_autoptr(GArray) pairs = second ? rbl_pairs_of(first, second) : NULL;
    rbl_comparing how = {.for_people = !rbl_table_is_data(job.format)};
    if (!pairs || !rbl_pairs_filter(pairs, first, second, &criteria.filter, error) ||
        !choose_method(&how, &asked, pairs, error) || !rbl_table_job_open(&job, error)) {
        return 0;
    }
    rbl_warn_of_differences(first, second);
    const rbl_comparison found = rbl_compare(first, second, pairs, how);
    g_autoptr(rbl_dataset) table = found.table;
    rbl_pairs_write(table, (const rbl_results *[]){first, second}, job.format, &job.latex, job.out);
    return rbl_table_job_finish(&job, error) ? conclude(&found, &asked, error) : 0;
}

const rbl_command rbl_compare_command = {
    .name = "compare",
    .operands = "A B",
    .summary = "set two results folders side by side",
    .details =
        "Trials are matched by name. A ratio is B's value over A's, so a time with one above "
        "1 is slower.\nA trial is compared if it passes the filters on either side.\n",
    .flags = FLAGS,
    .execute = execute,
};

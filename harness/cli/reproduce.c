#include "harness/cli/request.h"
#include "harness/cli/shared_flags.h"
#include "harness/results/comparison.h"
#include "harness/results/tables/table.h"
#include "harness/run/process.h"
#include "harness/run/provenance.h"
#include "harness/run/runner.h"

enum { REPEATS, PLUGIN, FORMAT, OUTPUT };

static const rbl_flag FLAGS[] = {
    [REPEATS] = {"repeats", 'r', "N", "default: as stored; 1 is enough for the outcomes"},
    [PLUGIN] = RBL_PLUGIN_FLAG,
    [FORMAT] = {"format", 'f', "FORMAT", "text (the default), csv, json, markdown or latex"},
    [OUTPUT] = {"output", 'o', "DIR", "default: a new folder under results/"},
    RBL_FILTER_FLAGS,
    {0},
};

// Only a folder that the user names is resumed, or a second try would measure nothing.
static char *choose_folder(const char *given, const rbl_plan *plan) {
    char *path = given ? g_strdup(given) : g_strconcat("results/", plan->name, NULL);
    for (int number = 2; !given && g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("results/%s-%d", plan->name, number);
    }
    return path;
}

static bool prepare(rbl_experiment *experiment, const rbl_arguments *arguments,
                    const rbl_results *stored, GError **error) {
    double repeats = 0;
    const bool portable =
        strcmp(rbl_record_text(stored->run, "simd"), rbl_simd_name(RBL_SIMD_PORTABLE)) == 0;
    experiment->simd = portable ? RBL_SIMD_PORTABLE : rbl_simd_best();
    return rbl_arguments_number(arguments, REPEATS, RBL_KEY_WHOLE, 1, 1000, &repeats, error) &&
           rbl_add_plugins(arguments->values[PLUGIN], error) &&
           (experiment->provenance =
                rbl_provenance_new(arguments->whole_line, experiment->simd, error)) &&
           (experiment->plan = rbl_plan_of_results(
                stored, (size_t)repeats, rbl_provenance_id(experiment->provenance), error));
}

// Trials that it holds already would be taken as reproduced.
static bool check_is_another(const char *folder, const rbl_results *stored, GError **error) {
    g_autoptr(rbl_store) store = rbl_store_read(folder, NULL);
    g_autoptr(GPtrArray) runs = store ? rbl_store_ids(store, RBL_RUNS) : rbl_names_new();
    g_autoptr(rbl_record) run =
        runs->len ? rbl_store_get(store, RBL_RUNS, runs->pdata[0], NULL) : NULL;
    return !run || strcmp(rbl_record_id(run).text, rbl_record_id(stored->run).text) != 0 ||
           rbl_refuse(error,
                      "%s: it holds the stored results themselves; give another folder with -o",
                      folder);
}

static int execute(const rbl_arguments *arguments, GError **error) {
    size_t format = RBL_TABLE_TEXT;
    g_auto(rbl_criteria) criteria = {0};
    g_autoptr(rbl_store) source =
        rbl_arguments_choice(arguments, FORMAT, RBL_TABLE_FORMATS, &format, error) &&
                rbl_filter_read(&criteria.filter, arguments, error)
            ? rbl_store_read(rbl_operand(arguments, 0), error)
            : NULL;
    g_autoptr(rbl_results) stored = source ? rbl_results_load(source, &criteria, error) : NULL;
    g_auto(rbl_experiment) experiment = {0};
    if (!stored || !prepare(&experiment, arguments, stored, error)) {
        return 0;
    }
    g_autofree char *folder = choose_folder(rbl_arguments_text(arguments, OUTPUT), experiment.plan);
    g_autoptr(rbl_store) store =
        check_is_another(folder, stored, error)
            ? rbl_folder_open(folder, experiment.plan, experiment.provenance, error)
            : NULL;
    size_t failed_trials = 0;
    if (!store || !rbl_experiment_run(&experiment, store, &failed_trials, error)) {
        if (store && !rbl_arguments_last(arguments, OUTPUT)) {
            rbl_warn("to resume, add -o %s", folder);
        }
        return rbl_interruption() ? 128 + rbl_interruption() : 0;
    }
    g_autoptr(rbl_results) again = rbl_results_load(store, NULL, error);
    uint32_t failures = 0;
    if (again) {
        rbl_warn_of_differences(stored, again);
        g_autoptr(rbl_dataset) table = rbl_reproduction_dataset(stored, again, &failures);
        rbl_pairs_write(table, (const rbl_results *[]){stored, again}, (rbl_table_format)format,
                        &(rbl_latex_options){0}, stdout);
        fprintf(stderr, "Results: %s/results.h5\n", folder);
    }
    return failures > 0 ? RBL_EXIT_FAILED : 0;
}

const rbl_command rbl_reproduce_command = {
    .name = "reproduce",
    .operands = "DIR",
    .summary = "run stored results again, and check outcomes and ranking",
    .details = "It needs only results.h5, which holds the input files too. The exit status is 1 if "
               "a trial that\nwas ok fails, or has another outcome. An outside library on another "
               "architecture,\nor of another version, may change an outcome without that.\n",
    .flags = FLAGS,
    .execute = execute,
};

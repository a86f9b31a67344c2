#include "harness/cli/command.h"
#include "harness/results/charts.h"
#include "harness/results/outcomes.h"
#include "harness/results/table.h"
#include "harness/results/targets.h"
#include "harness/run/folder.h"
#include "harness/run/process.h"
#include "harness/run/provenance.h"
#include "harness/run/runner.h"
#include "scenarios/suite.h"

enum { ALGORITHMS, THREADS, REPEATS, SET, INPUT, TIMEOUT, MEMORY, SIMD, NO_FIGURES, OUTPUT };

static const rbl_flag FLAGS[] = {
    [ALGORITHMS] = {"algorithms", 'a', "A,B", "default: all that apply"},
    [THREADS] = {"threads", 't', "1,2", "default: 1, and all usable cores for those that use them"},
    [REPEATS] = {"repeats", 'r', "N", "timed passes of each trial (default: 5)"},
    [SET] = {"set", 0, "KEY=V[,V...]", "override or sweep a parameter; may be repeated"},
    [INPUT] = {"input", 0, "FILE", "with a family as TARGET: run it on your own file"},
    [TIMEOUT] = {"timeout", 0, "SECONDS", "for one pass's setup and steps (default: 600)"},
    [MEMORY] = {"memory", 0, "MB", "for the algorithm (default: 75% of the machine's)"},
    [SIMD] = {"simd", 0, "auto|portable", "which vector instructions to use (default: auto)"},
    [NO_FIGURES] = {"no-figures", 0, NULL, "measure and store only"},
    [OUTPUT] = {"output", 'o', "DIR", "default: a folder under results/"},
    {0},
};

// -a x,y -a z is the same as -a x,y,z.
static GArray *split_all(const GArray *uses) {
    GArray *words = rbl_words_new();
    for (guint i = 0; i < uses->len; i++) {
        const rbl_word *use = &g_array_index(uses, rbl_word, i);
        g_autoptr(GArray) parts = rbl_words_split(use->text, use->place);
        for (guint k = 0; k < parts->len; k++) {
            rbl_words_add(words, g_array_index(parts, rbl_word, k).text, use->place);
        }
    }
    return words;
}

static bool read_sets(const GArray *uses, GArray *sets, GError **error) {
    for (guint i = 0; i < uses->len; i++) {
        const rbl_word *use = &g_array_index(uses, rbl_word, i);
        const char *equals = strchr(use->text, '=');
        if (!equals) {
            return rbl_refuse(error, "--set: '%.60s' has no value; write KEY=VALUE, as in size=128",
                              use->text);
        }
        const rbl_entry entry = {
            {g_strstrip(g_strndup(use->text, (size_t)(equals - use->text))), g_strdup(use->place)},
            rbl_words_split(equals + 1, use->place)};
        g_array_append_val(sets, entry);
        for (guint k = 0; k < i; k++) {
            if (rbl_same_name(g_array_index(sets, rbl_entry, k).name.text, entry.name.text)) {
                return rbl_refuse(error, "--set: %s is set twice; to sweep it, write %s=A,B",
                                  entry.name.text, entry.name.text);
            }
        }
    }
    return true;
}

static bool read_number(const rbl_arguments *arguments, size_t flag, size_t suite_key,
                        double *number, GError **error) {
    const rbl_word *word = rbl_arguments_last(arguments, flag);
    return !word ||
           rbl_key_parse_number(&RBL_SUITE_KEYS[suite_key], word->text, word->place, number, error);
}

static rbl_plan *make_plan(const rbl_arguments *arguments, const rbl_record *provenance,
                           GError **error) {
    g_autoptr(GArray) algorithms = split_all(arguments->values[ALGORITHMS]);
    g_autoptr(GArray) threads = split_all(arguments->values[THREADS]);
    g_autoptr(GArray) sets = rbl_entries_new();
    rbl_request request = {arguments->operands, algorithms, threads, sets,
                           rbl_arguments_text(arguments, INPUT)};
    const bool fine =
        (arguments->values[INPUT]->len <= 1 ||
         rbl_refuse(error,
                    "--input is given twice; run each file by itself, or list them in a suite")) &&
        read_sets(arguments->values[SET], sets, error) &&
        read_number(arguments, REPEATS, RBL_SUITE_REPEATS, &request.repeats, error) &&
        read_number(arguments, TIMEOUT, RBL_SUITE_TIMEOUT, &request.timeout, error) &&
        read_number(arguments, MEMORY, RBL_SUITE_MEMORY, &request.memory, error);
    return fine ? rbl_plan_new(&request, rbl_provenance_id(provenance), error) : NULL;
}

// The merge is tried however the run ended. If it fails too, what is pending still holds
// everything.
static bool measure(const rbl_plan *plan, rbl_store *store, rbl_record *provenance, rbl_simd simd,
                    size_t *failures, GError **error) {
    g_autoptr(GError) cause = NULL;
    rbl_catch_interrupts(true);
    const bool ran = rbl_run_plan(plan, store, provenance, simd, failures, &cause);
    rbl_catch_interrupts(false);
    if (rbl_store_merge(store, ran ? &cause : NULL) && ran) {
        return true;
    }
    g_set_error(error, cause->domain, cause->code,
                "%s; what was finished is kept in %s, and the same command resumes", cause->message,
                rbl_store_folder(store));
    return false;
}

static bool draw_figures(const rbl_results *results, rbl_figures kinds, GError **error) {
    g_autofree char *path = g_build_filename(rbl_store_folder(results->store), "figures", NULL);
    g_autoptr(rbl_gallery) gallery = rbl_gallery_open(path, error);
    fputs("drawing figures\n", stderr);
    const bool drawn = gallery &&
                       (!(kinds & RBL_FIGURE_PICTURES) ||
                        rbl_outcomes_render(results, RBL_PNG, RBL_USUAL_VIEW, gallery, error)) &&
                       (!(kinds & RBL_FIGURE_FILMS) ||
                        rbl_outcomes_render(results, RBL_GIF, RBL_USUAL_VIEW, gallery, error)) &&
                       rbl_charts_draw(results, kinds, RBL_PNG, gallery, error);
    if (drawn) {
        fprintf(stderr, "Figures: %s (%u of them)\n", path, gallery->written->len);
    }
    return drawn;
}

static void present(const rbl_plan *plan, const rbl_store *store, bool with_figures,
                    GError **error) {
    g_autoptr(rbl_results) results = rbl_results_load(store, error);
    if (!results) {
        return;
    }
    rbl_table_write_short(results, RBL_TABLE_TEXT, NULL, stdout);
    for (guint i = 0; i < plan->suites->len; i++) {
        rbl_targets_write(plan->suites->pdata[i], results, stdout);
    }
    fflush(stdout);
    if (with_figures && plan->figures) {
        draw_figures(results, plan->figures, error);
    }
    g_autofree char *path = g_build_filename(rbl_store_folder(store), "results.h5", NULL);
    fprintf(stderr, "Results: %s\n", path);
}

static int execute(const rbl_arguments *arguments, GError **error) {
    static const char *const SIMD_CHOICES[] = {"auto", "portable", NULL};
    size_t portable = 0;
    if (!rbl_arguments_choice(arguments, SIMD, SIMD_CHOICES, &portable, error)) {
        return 0;
    }
    const rbl_simd simd = portable ? RBL_SIMD_PORTABLE : rbl_simd_best();
    g_autoptr(rbl_record) provenance = rbl_provenance_new(arguments->whole_line, simd, error);
    g_autoptr(rbl_plan) plan = provenance ? make_plan(arguments, provenance, error) : NULL;
    g_autoptr(rbl_store) store =
        plan ? rbl_folder_open(rbl_arguments_text(arguments, OUTPUT), plan, provenance, error)
             : NULL;
    size_t failures = 0;
    if (!store || !measure(plan, store, provenance, simd, &failures, error)) {
        return rbl_interruption() ? 128 + rbl_interruption() : 0;
    }
    present(plan, store, !rbl_arguments_last(arguments, NO_FIGURES), error);
    if (failures > 0) {
        fprintf(stderr, "%zu of %u trials failed\n", failures, plan->trials->len);
    }
    return failures > 0 ? RBL_EXIT_FAILED : 0;
}

const rbl_command rbl_run_command = {
    .name = "run",
    .operands = "TARGET...",
    .summary = "measure algorithms, check their outcomes and store the results",
    .details = "A TARGET is a suite, a family, FAMILY/SCENARIO, or the path of a YAML file. The "
               "same command\n"
               "run again resumes: finished trials are kept, and failed ones are retried.\n\n"
               "  rubble run quick\n"
               "  rubble run voxel/city -a bit-runs,brick-graph --set size=128,256\n"
               "  rubble run voxel --input scene.vox\n"
               "  rubble run voronoi --input statue.obj --set sites.count=500\n",
    .flags = FLAGS,
    .least_operands = 1,
    .most_operands = G_MAXUINT,
    .execute = execute,
};

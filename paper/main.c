// usage: rubble-paper RESULTS FOLDER
// Writes the numbers, tables and figures that rubble.tex includes.

#include "harness/family.h"
#include "harness/results/basis.h"
#include "harness/results/charts/charts.h"
#include "harness/results/outcomes.h"
#include "paper/paper.h"

static void put_macro(FILE *out, const char *name, const char *text) {
    fprintf(out, "\\newcommand{\\%s}", name);
    rbl_paper_text(out, "{", text, "}\n");
}

static void put_numbers(FILE *out, const rbl_results *results) {
    static const char *const PROVENANCE[][2] = {
        {"runVersion", "version"}, {"runCommit", "commit"},       {"runCompiler", "compiler"},
        {"runFlags", "flags"},     {"runLibraries", "libraries"}, {"runCommand", "command"}};
    for (size_t i = 0; i < G_N_ELEMENTS(PROVENANCE); i++) {
        put_macro(out, PROVENANCE[i][0], rbl_record_text(results->run, PROVENANCE[i][1]));
    }
    g_autofree char *day =
        g_strndup(rbl_record_text(results->run, "started"), strlen("YYYY-MM-DD"));
    g_autofree char *machine = rbl_results_machine(results);
    const rbl_basis basis = rbl_results_basis(results);
    g_autofree char *intervals = rbl_basis_describe(&basis, "repeat");
    g_autofree char *busy = rbl_basis_describe_busy(&basis);
    g_autofree char *confidence = g_strjoin(" ", intervals, busy, NULL);
    put_macro(out, "runDay", day);
    put_macro(out, "runChanges",
              rbl_record_number(results->run, "dirty") != 0 ? ", with changes" : "");
    put_macro(out, "runMachine", machine);
    put_macro(out, "runConfidence", confidence);
    put_macro(out, "caseCount", rbl_round_count(results->groups->len).text);
    put_macro(out, "trialCount", rbl_round_count(basis.rows).text);
    put_macro(out, "okCount", rbl_round_count(basis.rows - basis.failed - basis.skipped).text);
    put_macro(out, "failedCount", rbl_round_count(basis.failed).text);
    put_macro(out, "skippedCount", rbl_round_count(basis.skipped).text);
}

// Writes results.tex, a file of macros. In the paper, \results{NAME} expands to a section's
// results.
static bool write_results(const rbl_results *results, const rbl_figure_folder *output,
                          GError **error) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rbl_require_memory(out != NULL);
    put_numbers(out, results);
    for (const rbl_family *const *family = rbl_families(); *family; family++) {
        fprintf(out, "\\defineresults{%s}{\n", (*family)->schema->family);
        rbl_paper_family(out, results, (*family)->schema->family, output);
        fputs("}\n", out);
    }
    fputs("\\defineresults{scaling}{\n", out);
    rbl_paper_scaling(out, results);
    fputs("}\n", out);
    fclose(out);
    g_autofree char *path = g_build_filename(output->path, "results.tex", NULL);
    const bool written = rbl_output_write(path, text, size, error);
    free(text);
    return written;
}

// They are as wide as the paper's text, so that their labels keep their size.
static bool draw_pictures(const rbl_results *results, rbl_figure_folder *output, GError **error) {
    output->layout = (rbl_figure_layout){.width = 160 * RBL_POINTS_PER_MM, .font_size = 8};
    return rbl_outcomes_render(results, RBL_RENDER_AS(RBL_PDF), output, error);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: rubble-paper RESULTS FOLDER\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(rbl_store) store = rbl_store_read(argv[1], &error);
    g_autoptr(rbl_results) results = store ? rbl_results_load(store, NULL, &error) : NULL;
    g_autoptr(rbl_figure_folder) output = results ? rbl_figure_folder_open(argv[2], &error) : NULL;
    rbl_silence_warnings(); // most cases have no picture, on purpose
    if (output &&
        rbl_charts_draw(results,
                        &(rbl_chart_request){.kinds = RBL_FIGURE_GROWTH | RBL_FIGURE_ERROR},
                        RBL_PDF, output, &error) &&
        draw_pictures(results, output, &error) && write_results(results, output, &error)) {
        return 0;
    }
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

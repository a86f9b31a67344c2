#include "harness/results/report.h"
#include "harness/cli/shared_flags.h"

#include <unistd.h>

enum { FIGURES, MAX_ERROR, BUDGET, OUTPUT };

static const rbl_flag FLAGS[] = {
    [FIGURES] = {"figures", 0, "A,B", "of time, steps, growth, threads, error, pictures, films"},
    [MAX_ERROR] = RBL_MAX_ERROR_FLAG,
    [BUDGET] = RBL_BUDGET_FLAG,
    [OUTPUT] = {"output", 'o', "FILE", "default: DIR/report.html, or ./report.html if read-only"},
    RBL_FILTER_FLAGS,
    {0},
};

static int execute(const rbl_arguments *arguments, GError **error) {
    const rbl_word *chosen = rbl_arguments_last(arguments, FIGURES);
    g_autoptr(GArray) words =
        chosen ? rbl_words_split(chosen->text, chosen->place) : rbl_words_new();
    rbl_figures kinds = chosen ? 0 : RBL_CHARTS | RBL_FIGURE_PICTURES | RBL_FIGURE_FILMS;
    g_auto(rbl_criteria) criteria = {0};
    if (!rbl_figures_parse(words, &kinds, error) ||
        !rbl_criteria_read(&criteria, arguments, error) ||
        !rbl_filter_read(&criteria.filter, arguments, error) || arguments->checks_only) {
        return 0;
    }
    g_autoptr(rbl_store) store = rbl_store_read(rbl_operand(arguments, 0), error);
    g_autoptr(rbl_results) results = store ? rbl_results_load(store, &criteria, error) : NULL;
    if (!results) {
        return 0;
    }
    const char *given = rbl_arguments_text(arguments, OUTPUT);
    const char *folder = rbl_store_folder(store);
    g_autofree char *path =
        given ? g_strdup(given)
              : g_build_filename(access(folder, W_OK) == 0 ? folder : ".", "report.html", NULL);
    g_autofree char *above = g_path_get_dirname(path);
    const bool is_page = rbl_matches("\\.html?$", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || !is_page || access(above, W_OK) != 0) {
        (void)rbl_refuse(
            error,
            "%s: the page cannot go there; give a .html file in a folder that can be written",
            path);
        return 0;
    }
    fputs("drawing figures\n", stderr);
    g_autoptr(GString) page = rbl_report_make(results, kinds, error);
    if (page && rbl_output_write(path, page->str, page->len, error)) {
        puts(path);
    }
    return 0;
}

const rbl_command rbl_report_command = {
    .name = "report",
    .operands = "DIR",
    .summary = "write stored results as one self-contained HTML page",
    .details = "By default it has every kind of figure; films take the longest. Sound comes with "
               "the pictures.\n",
    .flags = FLAGS,
    .execute = execute,
};

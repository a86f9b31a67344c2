#include "harness/results/report/report.h"
#include "harness/cli/shared_flags.h"
#include "harness/results/report/report_site.h"

#include <unistd.h>

enum { FIGURES, MAX_ERROR, BUDGET, OUTPUT, MAX_SIZE, SITE };
enum { USUAL_MEGABYTES = 10 };

static const rbl_flag FLAGS[] = {
    [FIGURES] = {"figures", 0, "A,B", "only these, such as overview, time, error, pictures, films"},
    [MAX_ERROR] = RBL_MAX_ERROR_FLAG,
    [BUDGET] = RBL_BUDGET_FLAG,
    [OUTPUT] = {"output", 'o', "FILE", "default: DIR/report.html, or ./report.html if read-only"},
    [MAX_SIZE] = {"max-size", 0, "MB", "leave out the figures that would pass this (default: 10)"},
    [SITE] = {"site", 0, "FOLDER",
              "write the full version for a static host, in place of one file"},
    RBL_FILTER_FLAGS,
    {0},
};

static bool check_site(const rbl_arguments *arguments, GError **error) {
    const rbl_word *site = rbl_arguments_last(arguments, SITE);
    const rbl_word *output = rbl_arguments_last(arguments, OUTPUT);
    const rbl_word *other = output ? output : rbl_arguments_last(arguments, MAX_SIZE);
    if (site && !*site->text) {
        return rbl_refuse(error, "%s: the folder's name is empty", site->place);
    }
    return !site || !other ||
           rbl_refuse(error,
                      "%s: this is for the report in one file, and a site was asked for; give only "
                      "one of the two",
                      other->place);
}

// NULL after an error.
static char *page_path(const rbl_arguments *arguments, const rbl_store *store, GError **error) {
    const char *given = rbl_arguments_text(arguments, OUTPUT);
    const char *folder = rbl_store_folder(store);
    g_autofree char *path =
        given ? g_strdup(given)
              : g_build_filename(access(folder, W_OK) == 0 ? folder : ".", "report.html", NULL);
    g_autofree char *above = g_path_get_dirname(path);
    const bool is_page = rbl_matches("\\.html?$", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || !is_page || access(above, W_OK) != 0) {
        return rbl_refuse_null(
            error,
            "%s: the page cannot go there; give a .html file in a folder that can be written",
            path);
    }
    return g_steal_pointer(&path);
}

static int execute(const rbl_arguments *arguments, GError **error) {
    const char *site = rbl_arguments_text(arguments, SITE);
    const rbl_word *chosen = rbl_arguments_last(arguments, FIGURES);
    g_autoptr(GArray) words =
        chosen ? rbl_words_split(chosen->text, chosen->place) : rbl_words_new();
    const rbl_figures usual = site ? RBL_REPORT_FIGURES | RBL_FIGURE_FILMS : RBL_REPORT_FIGURES;
    rbl_figures kinds = chosen ? 0 : usual;
    double megabytes = USUAL_MEGABYTES;
    g_auto(rbl_criteria) criteria = {0};
    if (!rbl_figures_parse(words, &kinds, error) || !check_site(arguments, error) ||
        !rbl_arguments_number(arguments, MAX_SIZE, RBL_KEY_REAL, 0.1, 2000, &megabytes, error) ||
        !rbl_criteria_read(&criteria, arguments, error) ||
        !rbl_filter_read(&criteria.filter, arguments, error) || arguments->checks_only) {
        return 0;
    }
    g_autoptr(rbl_store) store = rbl_store_read(rbl_operand(arguments, 0), error);
    g_autoptr(rbl_results) results = store ? rbl_results_load(store, &criteria, error) : NULL;
    if (!results) {
        return 0;
    }
    g_autofree char *path =
        site ? g_build_filename(site, RBL_SITE_PAGE, NULL) : page_path(arguments, store, error);
    if (path && (site ? rbl_report_write_site(results, kinds, site, error)
                      : rbl_report_write_file(results, kinds, megabytes, path, error))) {
        puts(path);
    }
    return 0;
}

const rbl_command rbl_report_command = {
    .name = "report",
    .operands = "DIR",
    .summary = "write stored results as one self-contained HTML page, or as a site",
    .details =
        "The one file has every kind of figure but films, and a site has those too. Sound and "
        "3D\nscenes come with the pictures.\n",
    .flags = FLAGS,
    .execute = execute,
};

#include "harness/cli/figure_job.h"
#include "harness/results/charts.h"

static int execute(const rbl_arguments *arguments, GError **error) {
    static const char *const FORMATS[] = {
        [RBL_PNG] = "png", [RBL_SVG] = "svg", [RBL_PDF] = "pdf", NULL};
    rbl_figure_format format = RBL_PNG;
    rbl_figure_job job = {0};
    const bool drawn = rbl_figure_job_read_output(&job, arguments, FORMATS, &format, error) &&
                       rbl_criteria_read(&job.criteria, arguments, error) &&
                       rbl_figure_job_open(&job, arguments, "figures", error) &&
                       rbl_charts_draw(job.results, RBL_CHARTS, format, job.output, error);
    rbl_figure_job_close(&job, drawn);
    return 0;
}

static const rbl_flag FLAGS[] = {{"format", 'f', "FORMAT", "png (the default), svg or pdf"},
                                 {"output", 'o', "FOLDER", "where the files go"},
                                 RBL_MAX_ERROR_FLAG,
                                 RBL_BUDGET_FLAG,
                                 {0}};

const rbl_command rbl_plot_command = {
    .name = "plot",
    .operands = "DIR",
    .summary = "draw charts of stored results with gnuplot",
    .details = RBL_OUTPUT_DETAILS("figures"),
    .flags = FLAGS,
    .execute = execute,
};

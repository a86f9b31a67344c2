#include "harness/cli/figure_job.h"
#include "harness/results/outcomes.h"

enum { FORMAT, OUTPUT, VIEW };

static bool read_view(const rbl_word *word, rbl_view *view, GError **error) {
    static const rbl_key AZIMUTH = {
        .name = "the azimuth", .type = RBL_KEY_REAL, .min = -360, .max = 360};
    static const rbl_key ELEVATION = {
        .name = "the elevation", .type = RBL_KEY_REAL, .min = -90, .max = 90};
    g_auto(GStrv) angles = g_strsplit(word->text, ",", -1);
    if (g_strv_length(angles) != 2) {
        return rbl_refuse(error, "--view: give two angles in degrees, as in --view=-57,27");
    }
    return rbl_key_parse_number(&AZIMUTH, angles[0], word->place, &view->azimuth, error) &&
           rbl_key_parse_number(&ELEVATION, angles[1], word->place, &view->elevation, error);
}

static int execute(const rbl_arguments *arguments, GError **error) {
    rbl_figure_format format = RBL_PNG;
    rbl_view view = RBL_DEFAULT_VIEW;
    const rbl_word *angles = rbl_arguments_last(arguments, VIEW);
    rbl_figure_job job = {0};
    const bool drawn =
        rbl_figure_job_read_output(&job, arguments, RBL_FIGURE_FORMATS, &format, error) &&
        rbl_filter_read(&job.criteria.filter, arguments, error) &&
        rbl_figure_layout_read(&job.layout, arguments, error) &&
        (!angles || read_view(angles, &view, error)) && !arguments->checks_only &&
        rbl_figure_job_open(&job, arguments, "figures", error) &&
        rbl_outcomes_render(job.results, format, view, job.output, error);
    rbl_figure_job_close(&job, drawn);
    return 0;
}

static const rbl_flag FLAGS[] = {
    [FORMAT] = {"format", 'f', "FORMAT", "png (the default), svg, pdf, or gif for films"},
    [OUTPUT] = {"output", 'o', "FOLDER|FILE", "where the files go, or the name of a single one"},
    [VIEW] = {"view", 0, "AZIMUTH,ELEVATION", "the camera's angles in degrees (default: -57,27)"},
    RBL_FILTER_FLAGS,
    RBL_LAYOUT_FLAGS,
    {0}};

const rbl_command rbl_render_command = {
    .name = "render",
    .operands = "DIR",
    .summary = "draw pictures or films of the stored outcomes",
    .details = RBL_OUTPUT_DETAILS("figures"),
    .flags = FLAGS,
    .execute = execute,
};

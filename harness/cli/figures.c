#include "harness/cli/figure_job.h"
#include "harness/cli/outputs.h"

enum { OUTPUT };

static const rbl_flag FLAGS[] = {
    [OUTPUT] = {"output", 'o', "FOLDER", "where the files go"},
    {0},
};

static int execute(const rbl_arguments *arguments, GError **error) {
    g_auto(rbl_figure_file_contents) file = {0};
    if (!rbl_figure_file_read(&file, rbl_operand(arguments, 0), error)) {
        return 0;
    }
    g_autofree char *named = file.results ? rbl_path_from(file.folder, file.results) : NULL;
    rbl_output_places places = {.results = arguments->operands->len > 1 ? rbl_operand(arguments, 1)
                                                                        : named,
                                .base = file.folder,
                                .folder = "figures"};
    if (!rbl_outputs_check(&file.list, places, error)) {
        return 0;
    }
    g_autoptr(rbl_store) store = places.results ? rbl_store_read(places.results, error) : NULL;
    if (places.results && !store) {
        return 0;
    }
    const char *given = rbl_arguments_text(arguments, OUTPUT);
    g_autofree char *usual = store && !given ? rbl_usual_folder(store, "figures") : NULL;
    if (given || usual) {
        places.folder = given ? given : usual;
    }
    rbl_outputs_make(&file.list, places, error);
    return 0;
}

const rbl_command rbl_figures_command = {
    .name = "figures",
    .operands = "FILE [DIR]",
    .summary = "make all the figures and tables that a YAML file lists",
    .details = "FILE is a figure file, or a suite with outputs. DIR takes the place of the results "
               "that it names.\n" RBL_OUTPUT_DETAILS("figures"),
    .flags = FLAGS,
    .execute = execute,
};

#include "harness/cli/figure_job.h"
#include "harness/results/outcomes.h"

enum { FORMAT, OUTPUT };

static bool check_format(const rbl_results *results, const char *format, GError **error) {
    g_autoptr(GPtrArray) offers = rbl_names_new();
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        const char *const *formats = group->rules ? group->rules->export_formats : NULL;
        if (formats && g_strv_contains(formats, format)) {
            return true;
        }
        g_autoptr(GString) offer = g_string_new(group->family);
        g_string_append(offer, formats ? " exports" : " exports nothing");
        for (size_t k = 0; formats && formats[k]; k++) {
            g_string_append_printf(offer, "%s %s", k > 0 ? "," : "", formats[k]);
        }
        rbl_names_add_once(offers, offer->str);
    }
    if (offers->len > 0) {
        g_autofree char *all = rbl_names_join(offers, "; ");
        return rbl_refuse(error, "%s: no family here can be exported as %s: %s",
                          rbl_store_folder(results->store), format, all);
    }
    return true;
}

static int execute(const rbl_arguments *arguments, GError **error) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (const rbl_family *const *family = rbl_families(); *family; family++) {
        for (const char *const *format = (*family)->export_formats; format && *format; format++) {
            g_strv_builder_add(all, *format);
        }
    }
    g_auto(GStrv) formats = g_strv_builder_end(all);
    size_t format = g_strv_length(formats); // the terminating NULL: each family's usual one
    rbl_figure_job job = {0};
    const bool written =
        rbl_arguments_choice(arguments, FORMAT, (const char *const *)formats, &format, error) &&
        rbl_filter_read(&job.criteria.filter, arguments, error) && !arguments->checks_only &&
        rbl_figure_job_open(&job, arguments, "export", error) &&
        (!formats[format] || check_format(job.results, formats[format], error)) &&
        rbl_outcomes_export(job.results, formats[format], job.output, error);
    rbl_figure_job_close(&job, written);
    return 0;
}

static const rbl_flag FLAGS[] = {
    [FORMAT] = {"format", 'f', "FORMAT",
                "vox, obj, gltf, glb, vtk, wav, ogg or csv (default: each family's usual one)"},
    [OUTPUT] = {"output", 'o', "FOLDER", "where the files go"},
    RBL_FILTER_FLAGS,
    {0}};

const rbl_command rbl_export_command = {
    .name = "export",
    .operands = "DIR",
    .summary = "write the stored outcomes in the field's own formats",
    .details = RBL_OUTPUT_DETAILS("export"),
    .flags = FLAGS,
    .execute = execute,
};

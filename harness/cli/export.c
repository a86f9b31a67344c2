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

// If --output names a file, this notes it in the job, and takes the format from its extension.
static bool read_output(rbl_figure_job *job, const rbl_arguments *arguments,
                        const char *const *formats, const char **format, GError **error) {
    const rbl_word *output = rbl_arguments_last(arguments, OUTPUT);
    const char *dot = output ? strrchr(output->text, '.') : NULL;
    if (!dot || g_file_test(output->text, G_FILE_TEST_IS_DIR)) {
        return true;
    }
    g_autofree char *lower = g_ascii_strdown(dot + 1, -1);
    const char *extension = g_intern_string(lower);
    if (!g_strv_contains(formats, extension)) {
        g_autofree char *hint = rbl_suggest(extension, formats);
        return !rbl_matches("^(vox|obj|gltf|glb|vtk|wav|ogg|csv|stl|ply|fbx|usd[acz]?|abc|blend|mp["
                            "34]|png|gif)$",
                            extension) ||
               rbl_refuse(error, "%s: 'rubble export' writes no .%s files; %s", output->place,
                          extension, hint);
    }
    if (*format && !g_str_equal(*format, extension)) {
        return rbl_refuse(error, "%s: %s is not the name of a %s file", output->place, output->text,
                          *format);
    }
    job->file = output->text;
    *format = extension;
    return true;
}

static int execute(const rbl_arguments *arguments, GError **error) {
    g_autoptr(GPtrArray) all = rbl_names_new();
    for (const rbl_family *const *family = rbl_families(); *family; family++) {
        for (const char *const *format = (*family)->export_formats; format && *format; format++) {
            rbl_names_add_once(all, *format);
        }
    }
    size_t chosen = all->len; // the terminating NULL: each family's usual one
    g_ptr_array_add(all, NULL);
    const char *const *formats = (const char *const *)all->pdata;
    if (!rbl_arguments_choice(arguments, FORMAT, formats, &chosen, error)) {
        return 0;
    }
    const char *format = formats[chosen];
    rbl_figure_job job = {0};
    const bool written = read_output(&job, arguments, formats, &format, error) &&
                         rbl_filter_read(&job.criteria.filter, arguments, error) &&
                         !arguments->checks_only &&
                         rbl_figure_job_open(&job, arguments, "export", error) &&
                         (!format || check_format(job.results, format, error)) &&
                         rbl_outcomes_export(job.results, format, job.output, error);
    rbl_figure_job_close(&job, written);
    return 0;
}

static const rbl_flag FLAGS[] = {
    [FORMAT] = {"format", 'f', "FORMAT",
                "vox, obj, gltf, glb, vtk, wav, ogg or csv (default: each family's usual one)"},
    [OUTPUT] = {"output", 'o', "PATH", "the folder for the files, or one file such as tower.glb"},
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

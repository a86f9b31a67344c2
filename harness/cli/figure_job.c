#include "harness/cli/figure_job.h"

#include <unistd.h>

bool rbl_figure_job_read_output(rbl_figure_job *job, const rbl_arguments *arguments,
                                const char *const *formats, rbl_figure_format *format,
                                GError **error) {
    const size_t format_flag = rbl_flag_named(arguments, "format");
    size_t chosen = *format;
    if (!rbl_arguments_choice(arguments, format_flag, formats, &chosen, error)) {
        return false;
    }
    *format = (rbl_figure_format)chosen;
    const rbl_word *output = rbl_arguments_last(arguments, rbl_flag_named(arguments, "output"));
    if (!output || g_file_test(output->text, G_FILE_TEST_IS_DIR) ||
        !rbl_matches("\\.(png|svg|pdf|gif|jpe?g|eps|tiff?|tex|mp4)$", output->text)) {
        return true;
    }
    const char *extension = strrchr(output->text, '.') + 1;
    size_t named = 0;
    while (formats[named] && g_ascii_strcasecmp(formats[named], extension) != 0) {
        named++;
    }
    if (!formats[named]) {
        g_autofree char *hint = rbl_suggest(extension, formats);
        return rbl_refuse(error, "%s: 'rubble %s' writes no .%s files; %s", output->place,
                          arguments->command->name, extension, hint);
    }
    if (rbl_arguments_last(arguments, format_flag) && named != chosen) {
        return rbl_refuse(error, "%s: %s is not the name of a %s file", output->place, output->text,
                          formats[chosen]);
    }
    job->file = output->text;
    *format = (rbl_figure_format)named;
    return true;
}

char *rbl_usual_folder(const rbl_store *store, const char *subfolder) {
    const char *folder = rbl_store_folder(store);
    g_autofree char *beside = g_build_filename(folder, subfolder, NULL);
    if (access(g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : folder, W_OK) == 0) {
        return g_steal_pointer(&beside);
    }
    rbl_warn("%s is read-only, so the files go to ./%s", folder, subfolder);
    return g_strdup(subfolder);
}

bool rbl_figure_job_open(rbl_figure_job *job, const rbl_arguments *arguments, const char *subfolder,
                         GError **error) {
    job->store = rbl_store_read(rbl_operand(arguments, 0), error);
    job->results = job->store ? rbl_results_load(job->store, &job->criteria, error) : NULL;
    if (!job->results) {
        return false;
    }
    const char *given = rbl_arguments_text(arguments, rbl_flag_named(arguments, "output"));
    g_autofree char *path = given ? g_strdup(given) : rbl_usual_folder(job->store, subfolder);
    job->output = job->file ? rbl_figure_folder_for_file(job->file, error)
                            : rbl_figure_folder_open(path, error);
    if (job->output) {
        job->output->layout = job->layout;
    }
    return job->output != NULL;
}

void rbl_figure_job_close(rbl_figure_job *job, bool succeeded) {
    for (guint i = 0; succeeded && job->output && i < job->output->files->len; i++) {
        puts(g_array_index(job->output->files, rbl_figure_file, i).path);
    }
    if (succeeded && job->output && job->output->files->len == 0) {
        rbl_warn("%s has nothing to make that from: no trial finished, none was stored, or its "
                 "families make no such files",
                 rbl_store_folder(job->store));
    }
    g_clear_pointer(&job->output, rbl_figure_folder_free);
    g_clear_pointer(&job->results, rbl_results_free);
    g_clear_pointer(&job->store, rbl_store_close);
    rbl_criteria_clear(&job->criteria);
}

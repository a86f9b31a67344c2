// Writes the stored problems and outcomes in the formats of other programs.
#include "harness/results/outcomes.h"

#include "harness/results/snapshots.h"

static void clear_export_file(gpointer file) { g_bytes_unref(((rbl_export_file *)file)->content); }

// Writes the outcome's files once for each algorithm that reached it. With NULL, writes those of
// the problem as given.
static bool export_one(const rbl_case_snapshots *stored, const rbl_shared_outcome *shown,
                       const char *format, rbl_figure_folder *output, GError **error) {
    g_autoptr(GArray) files = rbl_owning_list_new(sizeof(rbl_export_file), clear_export_file);
    const rbl_moment moment = {.problem = stored->problem,
                               .outcome = shown ? shown->record : NULL,
                               .end = shown ? stored->steps : 0,
                               .progress = 1};
    bool ok =
        stored->family->export_files(&moment, format, files) || rbl_refuse_snapshot(stored, error);
    for (guint i = 0; ok && i < (shown ? shown->labels->len : 1); i++) {
        const char *name = rbl_figure_folder_name(output, stored->group->title,
                                                  shown ? shown->labels->pdata[i] : "given");
        for (guint k = 0; ok && k < files->len; k++) {
            const rbl_export_file *file = &g_array_index(files, rbl_export_file, k);
            ok = rbl_output_write(rbl_figure_folder_add(output, name, file->suffix),
                                  g_bytes_get_data(file->content, NULL),
                                  g_bytes_get_size(file->content), error);
        }
    }
    return ok;
}

bool rbl_outcomes_export(const rbl_results *results, const char *format, rbl_figure_folder *output,
                         GError **error) {
    bool ok = true;
    for (guint i = 0; ok && i < results->groups->len; i++) {
        g_auto(rbl_case_snapshots) stored = {0};
        ok = rbl_case_snapshots_load(&stored, results->store, rbl_results_group(results, i), error);
        if (!ok || !stored.problem || !stored.family->export_files ||
            (format && !g_strv_contains(stored.family->export_formats, format))) {
            continue;
        }
        for (guint k = 0; ok && k <= stored.outcomes->len; k++) {
            ok = export_one(&stored, k ? rbl_outcome_at(&stored, k - 1) : NULL,
                            format ? format : stored.family->export_formats[0], output, error);
        }
    }
    return ok;
}

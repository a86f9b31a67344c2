
#include "harness/results/report.h"

#include "harness/results/basis.h"
#include "harness/results/charts.h"
#include "harness/results/findings.h"
#include "harness/results/outcomes.h"
#include "harness/results/pools.h"
#include "harness/results/summary.h"
#include "plots/page.h"
#include "scenarios/builtin.h"

#include <glib/gstdio.h>

static char *anchor_of(guint group) { return g_strdup_printf("case-%u", group + 1); }

static void add_summary(GString *page, const rbl_results *results) {
    g_autofree char *machine = rbl_results_machine(results);
    const rbl_basis basis = rbl_results_basis(results);
    g_autofree char *confidence = rbl_basis_describe(&basis, "repeat");
    g_autofree char *summary =
        g_strdup_printf("Scenarios: %u. Trials: %u ok, %u failed, %u skipped. %s. %s",
                        results->groups->len, basis.rows - basis.failed - basis.skipped,
                        basis.failed, basis.skipped, machine, confidence);
    rbl_page_add(page, "p", NULL, summary);
    if (basis.busy > 0) {
        g_autofree char *busy = rbl_basis_describe_busy(&basis);
        rbl_page_add(page, "p", NULL, busy);
    }
    if (results->gap) {
        rbl_page_add(page, "p", NULL, results->gap);
    }
    g_string_append(page, "<nav>");
    rbl_page_add_link(page, "findings", "Findings");
    rbl_page_add_link(page, "scenarios", "Scenarios");
    rbl_page_add_link(page, "failures", "Failures");
    rbl_page_add_link(page, "provenance", "Provenance");
    g_string_append(page, "</nav>\n");
}

static void add_findings(GString *page, const rbl_results *results) {
    rbl_page_add(page, "h2", "findings", "Findings");
    g_autoptr(GPtrArray) summaries = rbl_summaries_of(results);
    for (guint i = 0; i < summaries->len; i++) {
        g_autoptr(rbl_sheet) sheet = rbl_summary_sheet(summaries->pdata[i]);
        rbl_page_add(page, "h3", NULL, sheet->title);
        rbl_page_add_sheet(page, sheet);
    }
    rbl_page_add(page, "p", NULL, RBL_SUMMARY_NOTE);
    g_autoptr(GPtrArray) pools = rbl_pools_of(results);
    for (guint i = 0; i < 2 * pools->len; i++) {
        g_autoptr(rbl_sheet) sheet =
            (i % 2 ? rbl_pool_outcomes : rbl_pool_ranking)(pools->pdata[i / 2]);
        rbl_page_add(page, "h3", NULL, sheet->title);
        rbl_page_add_sheet(page, sheet);
    }
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        g_autoptr(GPtrArray) findings = rbl_group_findings(group);
        g_string_append(page, "<p><strong>");
        g_autofree char *title = rbl_figures_title(group->title);
        g_autofree char *anchor = anchor_of(i);
        rbl_page_add_link(page, anchor, title);
        g_string_append(page, "</strong></p>\n");
        rbl_page_add_list(page, findings);
    }
}

static bool add_figures(GString *page, const GPtrArray *files, GError **error) {
    bool ok = true;
    g_string_append(page, "<div class=\"figures\">\n");
    for (guint i = 0; ok && files && i < files->len; i++) {
        const rbl_figure_file *file = files->pdata[i];
        g_autofree char *caption = g_strconcat(file->title, ": ", file->kind, NULL);
        ok = rbl_page_embed(page, file->path,
                            g_str_has_suffix(file->path, ".ogg") ? file->kind : caption, error);
    }
    g_string_append(page, "</div>\n");
    return ok;
}

static void free_list(gpointer list) { g_ptr_array_unref(list); }

static bool add_scenarios(GString *page, const rbl_results *results,
                          const rbl_figure_folder *output, GError **error) {
    g_autoptr(GHashTable) by_title =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list);
    g_autoptr(GPtrArray) growth = g_ptr_array_new();
    for (guint i = 0; i < results->groups->len; i++) {
        g_hash_table_insert(by_title, rbl_results_group(results, i)->title, g_ptr_array_new());
    }
    for (guint i = 0; i < output->files->len; i++) {
        rbl_figure_file *file = &g_array_index(output->files, rbl_figure_file, i);
        GPtrArray *own = g_str_has_prefix(file->kind, "growth ")
                             ? NULL
                             : g_hash_table_lookup(by_title, file->title);
        g_ptr_array_add(own ? own : growth, file);
    }
    rbl_page_add(page, "h2", "scenarios", "Scenarios");
    g_autoptr(GPtrArray) notes = rbl_table_notes(results);
    rbl_page_add_list(page, notes);
    bool ok = true;
    for (guint i = 0; ok && i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        g_autoptr(rbl_sheet) sheet = rbl_group_sheet(group);
        g_autofree char *title = rbl_figures_title(group->title);
        g_autofree char *anchor = anchor_of(i);
        rbl_page_add(page, "h3", anchor, title);
        rbl_page_add(page, "p", NULL, rbl_record_text(group->record, "description"));
        rbl_page_add_sheet(page, sheet);
        ok = add_figures(page, g_hash_table_lookup(by_title, group->title), error);
    }
    if (growth->len > 0) {
        rbl_page_add(page, "h3", NULL, "Across the sweeps");
    }
    return ok && add_figures(page, growth, error);
}

static void add_failures(GString *page, const rbl_results *results) {
    g_autoptr(rbl_sheet) sheet = rbl_sheet_new("", "");
    rbl_sheet_add_columns(sheet, "scenario,algorithm", RBL_TEXT_COLUMN);
    rbl_sheet_add_column(sheet, "threads", RBL_NUMBER_COLUMN);
    rbl_sheet_add_columns(sheet, "status,reason", RBL_TEXT_COLUMN);
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        for (guint k = 0; k < group->rows->len; k++) {
            const rbl_row *row = rbl_group_row(group, k);
            if (row->verdict != RBL_VERDICT_OK) {
                rbl_sheet_add_text(sheet, group->title);
                rbl_sheet_add_text(sheet, row->label);
                rbl_sheet_add_count(sheet, row->threads);
                rbl_sheet_add_text(sheet, rbl_verdict_name(row->verdict));
                rbl_sheet_add_text(sheet, rbl_record_text(row->record, "reason"));
            }
        }
    }
    rbl_page_add(page, "h2", "failures", "Failures");
    if (sheet->cells->len > sheet->columns->len) {
        rbl_page_add_sheet(page, sheet);
    } else {
        rbl_page_add(page, "p", NULL, "Every trial is ok.");
    }
}

static void add_provenance(GString *page, const rbl_results *results) {
    static const char *const FIELDS[] = {
        "command", "started",   "version", "commit", "dirty",     "program", "plugins", "compiler",
        "flags",   "libraries", "cpu",     "cores",  "memory_mb", "simd",    "system",  "node"};
    rbl_page_add(page, "h2", "provenance", "Provenance");
    for (guint i = 0; i < results->runs->len; i++) {
        const rbl_record *run = results->runs->pdata[i];
        g_autofree char *heading = g_strdup_printf("run %u", i + 1);
        g_autoptr(rbl_sheet) sheet = rbl_sheet_new("", "");
        rbl_sheet_add_column(sheet, heading, RBL_TEXT_COLUMN);
        rbl_sheet_add_column(sheet, "value", RBL_TEXT_COLUMN);
        for (size_t k = 0; k < G_N_ELEMENTS(FIELDS); k++) {
            const char *text = rbl_record_text(run, FIELDS[k]);
            if (*text || rbl_record_find(run, FIELDS[k], RBL_F64, 0)) {
                rbl_sheet_add_text(sheet, FIELDS[k]);
                rbl_sheet_take(sheet,
                               *text ? g_strdup(text)
                                     : g_strdup_printf("%.0f", rbl_record_number(run, FIELDS[k])));
            }
        }
        rbl_page_add_sheet(page, sheet);
    }
}

static bool draw_all(const rbl_results *results, rbl_figures kinds, rbl_figure_folder *output,
                     GError **error) {
    output->scope = RBL_ONE_SEED;
    return rbl_charts_draw(results, &(rbl_chart_request){.kinds = kinds, .scope = RBL_ONE_SEED},
                           RBL_SVG, output, error) &&
           (!(kinds & RBL_FIGURE_PICTURES) ||
            rbl_outcomes_render(results, RBL_RENDER_AS(RBL_PNG), output, error)) &&
           (!(kinds & RBL_FIGURE_FILMS) ||
            rbl_outcomes_render(results, RBL_RENDER_AS(RBL_GIF), output, error)) &&
           (!(kinds & RBL_FIGURE_PICTURES) || rbl_outcomes_export(results, "ogg", output, error));
}

static void remove_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_remove(file);
    }
    g_rmdir(path);
}

GString *rbl_report_make(const rbl_results *results, rbl_figures kinds, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("rubble-report-XXXXXX", error);
    g_autoptr(rbl_figure_folder) output = scratch ? rbl_figure_folder_open(scratch, error) : NULL;
    if (!output) {
        return NULL;
    }
    g_autofree char *folder = g_canonicalize_filename(rbl_store_folder(results->store), NULL);
    g_autofree char *title = g_strconcat("Rubble: ", strrchr(folder, '/') + 1, NULL);
    g_autoptr(GString) page = g_string_new(NULL);
    rbl_page_begin(page, title, rbl_builtin_text("plots/page.css"));
    add_summary(page, results);
    add_findings(page, results);
    const bool ok =
        draw_all(results, kinds, output, error) && add_scenarios(page, results, output, error);
    remove_folder(scratch);
    add_failures(page, results);
    add_provenance(page, results);
    rbl_page_end(page, rbl_builtin_text("plots/page.js"));
    return ok ? g_steal_pointer(&page) : NULL;
}

#include "harness/results/chart_rows.h"
#include "harness/results/findings.h"
#include "harness/results/pools.h"
#include "paper/paper.h"

static bool is_last_of_its_scenario(const rbl_results *results, guint index) {
    const rbl_group *group = rbl_results_group(results, index);
    for (guint i = index + 1; i < results->groups->len; i++) {
        const rbl_group *later = rbl_results_group(results, i);
        if (strcmp(later->family, group->family) == 0 &&
            strcmp(later->scenario, group->scenario) == 0) {
            return false;
        }
    }
    return true;
}

// Returns the time that the table shows between the one that ranks the family and the total.
static rbl_measure second_time_of(const rbl_group *group) {
    return group->ranked_by == RBL_SETUP_MS ? RBL_STEP_MAX_MS : RBL_SETUP_MS;
}

static char *show_speedup(const rbl_group *group, const rbl_row *row) {
    if (row->repeats == 0) {
        return g_strdup(rbl_verdict_name(row->verdict));
    }
    if (!group->baseline || row == group->baseline) {
        return g_strdup(group->baseline ? "baseline" : "");
    }
    const rbl_ratio gain = rbl_row_ratio(group->baseline, row, group->ranked_by);
    g_autofree char *text = rbl_estimate_in_words(gain.estimate);
    return g_strconcat(text, rbl_ratio_is_tie(gain) ? ", a tie" : "", NULL);
}

static void add_row(rbl_sheet *sheet, const rbl_group *group, const rbl_row *row, GStrv metrics) {
    rbl_sheet_take(sheet, g_strconcat(row->label, row->exact ? "" : " *",
                                      rbl_unranked_mark(group, row), NULL));
    rbl_sheet_add_number(sheet, row->estimates[group->ranked_by].value);
    rbl_sheet_take(sheet, show_speedup(group, row));
    rbl_sheet_add_number(sheet, row->estimates[second_time_of(group)].value);
    rbl_sheet_add_number(sheet, row->estimates[RBL_TOTAL_MS].value);
    rbl_sheet_add_number(sheet, row->estimates[RBL_PEAK_MB].value);
    for (char **metric = metrics; *metric; metric++) {
        rbl_sheet_add_number(sheet, rbl_row_metric(row, *metric));
    }
}

static rbl_sheet *table_of(const rbl_group *group, const char *title) {
    const int32_t threads = rbl_group_row(group, 0)->threads;
    g_autoptr(rbl_sheet) full = rbl_group_sheet(group);
    const rbl_basis basis = rbl_group_basis(group);
    g_autofree char *intervals = rbl_basis_describe(&basis, "repeat");
    g_autofree char *caption = g_strdup_printf(
        "%s, on %d thread%s%s%s. Times are in ms; * marks an approximate algorithm. %s", title,
        threads, threads == 1 ? "" : "s", *full->caption ? ": " : "", full->caption, intervals);
    g_autofree char *names = g_strconcat(rbl_record_text(group->record, "error_metric"), " ",
                                         rbl_record_text(group->record, "error_beside"), NULL);
    g_auto(GStrv) metrics = g_strsplit(g_strstrip(names), " ", -1);
    rbl_sheet *sheet = rbl_sheet_new("", caption);
    rbl_sheet_add_column(sheet, "algorithm", RBL_TEXT_COLUMN);
    rbl_sheet_add_column(sheet, rbl_measure_words(group->ranked_by), RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, "speed-up", RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, rbl_measure_words(second_time_of(group)), RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, rbl_measure_words(RBL_TOTAL_MS), RBL_NUMBER_COLUMN);
    rbl_sheet_add_column(sheet, "MB", RBL_NUMBER_COLUMN);
    for (char **metric = metrics; *metric; metric++) {
        rbl_sheet_add_column(sheet, *metric, RBL_NUMBER_COLUMN);
    }
    for (guint i = 0; i < group->rows->len; i++) {
        if (rbl_group_row(group, i)->threads == threads) {
            add_row(sheet, group, rbl_group_row(group, i), metrics);
        }
    }
    return sheet;
}

static void put_case(FILE *out, const rbl_group *group, guint index) {
    g_autofree char *title = rbl_figures_title(group->title);
    g_autofree char *label = g_strdup_printf("case-%u", index);
    g_autoptr(GPtrArray) findings = rbl_group_findings(group);
    g_autoptr(rbl_sheet) sheet = table_of(group, title);
    rbl_latex_text(out, "\\paragraph{", title, "}");
    fprintf(out, " (Table~\\ref{%s}).\n", label);
    for (guint i = 0; i < findings->len; i++) {
        rbl_latex_text(out, "", findings->pdata[i], "\n");
    }
    rbl_latex_table(out, sheet, label);
}

// Writes a scenario's results over all its seeds. Each sheet's last note goes into its caption.
static void put_pool(FILE *out, const rbl_pool *pool, guint index) {
    rbl_sheet *const sheets[] = {rbl_pool_ranking(pool), rbl_pool_outcomes(pool)};
    g_autofree char *title = rbl_figures_title(pool->title);
    rbl_latex_text(out, "\\paragraph{", title, "}");
    fprintf(out, " (Tables~\\ref{pool-%u-0} and~\\ref{pool-%u-1}).\n", index, index);
    for (guint i = 0; i + 1 < sheets[0]->notes->len; i++) {
        rbl_latex_text(out, "", sheets[0]->notes->pdata[i], "\n");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
        g_autofree char *label = g_strdup_printf("pool-%u-%zu", index, i);
        g_free(sheets[i]->caption);
        sheets[i]->caption = g_strconcat(sheets[i]->title, ". ",
                                         sheets[i]->notes->pdata[sheets[i]->notes->len - 1], NULL);
        rbl_latex_table(out, sheets[i], label);
        rbl_sheet_free(sheets[i]);
    }
}

// Returns the first figure of a family, or of a FAMILY/SCENARIO, whose kind matches the pattern.
static const rbl_figure_file *find_figure(const rbl_figure_folder *output, const char *family,
                                          const char *pattern) {
    g_autofree char *prefix = g_strconcat(family, strchr(family, '/') ? "" : "/", NULL);
    for (guint i = 0; i < output->files->len; i++) {
        const rbl_figure_file *file = &g_array_index(output->files, rbl_figure_file, i);
        if (g_str_has_prefix(file->title, prefix) &&
            g_regex_match_simple(pattern, file->kind, G_REGEX_RAW, 0)) {
            return file;
        }
    }
    return NULL;
}

static void put_figure(FILE *out, const rbl_figure_file *file, const char *command,
                       const char *what) {
    if (file) {
        g_autofree char *title = rbl_figures_title(file->title);
        fprintf(out, "\\%s{%s}{%s ", command, strrchr(file->path, '/') + 1, what);
        rbl_latex_text(out, "", title, ".}\n");
    }
}

void rbl_paper_family(FILE *out, const rbl_results *results, const char *family,
                      const rbl_figure_folder *output) {
    const rbl_group *any = NULL;
    g_autoptr(GPtrArray) pools = rbl_pools_of(results);
    for (guint i = 0; i < results->groups->len; i++) {
        const rbl_group *group = rbl_results_group(results, i);
        if (strcmp(group->family, family) == 0 && is_last_of_its_scenario(results, i)) {
            any = group;
            // A case with a single trial was run only for its picture.
            if (group->rows->len > 1 && !rbl_pool_standing_for(pools, group)) {
                put_case(out, group, i);
            }
        }
    }
    for (guint i = 0; i < pools->len; i++) {
        const rbl_pool *pool = pools->pdata[i];
        if (strcmp(pool->first->family, family) == 0) {
            put_pool(out, pool, i);
        }
    }
    if (!any) {
        fputs("These results have no trial of this family.\n", out);
        return;
    }

    // Choose the figures. A chart of error is preferred to one of time, and a strip to a picture.
    g_autofree char *metric =
        g_regex_escape_string(rbl_record_text(any->record, "error_metric"), -1);
    g_autofree char *of_error = g_strdup_printf("^growth \\S+ %s$", metric);
    const rbl_figure_file *error_growth = find_figure(output, family, of_error);
    const rbl_figure_file *growth =
        error_growth ? error_growth : find_figure(output, family, "^growth \\S+$");
    const rbl_figure_file *picture = find_figure(output, family, "^strip$");
    if (!picture) {
        picture = find_figure(output, family, "^picture$");
    }
    put_figure(out, growth, "chartfigure",
               error_growth ? "Error across the sweep of" : "Time across the sweep of");
    put_figure(out, picture, "picturefigure", "The outcomes of");
    const rbl_figure_file *level = find_figure(output, "demolition/siege", "^picture$");
    if (level != picture && strcmp(family, "demolition") == 0) {
        put_figure(out, level, "picturefigure", "The outcome of");
    }
    if (!growth) {
        put_figure(out, find_figure(output, family, "^error$"), "chartfigure",
                   "Error against time in");
    }
}

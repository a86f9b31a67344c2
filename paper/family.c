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

static void put_case(FILE *out, const rbl_group *group, guint index) {
    g_autofree char *title = rbl_title_in_words(group->title);
    g_autofree char *label = g_strdup_printf("case-%u", index);
    g_autoptr(GPtrArray) findings = rbl_group_findings(group);
    g_autoptr(rbl_sheet) sheet = rbl_group_printed_sheet(group, rbl_group_row(group, 0)->threads);
    rbl_paper_text(out, "\\paragraph{", title, "}");
    fprintf(out, " (Table~\\ref{%s}).\n", label);
    for (guint i = 0; i < findings->len; i++) {
        rbl_paper_text(out, "", findings->pdata[i], "\n");
    }
    rbl_paper_table(out, sheet, label);
}

// Writes a scenario's results over all its seeds.
static void put_pool(FILE *out, rbl_pool *pool, guint index) {
    rbl_sheet *const sheets[] = {rbl_pool_printed_ranking(pool), rbl_pool_printed_outcomes(pool)};
    g_autofree char *title = rbl_title_in_words(pool->title);
    rbl_paper_text(out, "\\paragraph{", title, "}");
    fprintf(out, " (Tables~\\ref{pool-%u-0} and~\\ref{pool-%u-1}).\n", index, index);
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
        g_autofree char *label = g_strdup_printf("pool-%u-%zu", index, i);
        rbl_paper_table(out, sheets[i], label);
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
        rbl_paper_text(out, "", title, ".}\n");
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
        rbl_pool *pool = pools->pdata[i];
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

// The report's opening view, and the view of each family.
#include "harness/results/basis.h"
#include "harness/results/labels.h"
#include "harness/results/ranking.h"
#include "harness/results/report/report_views.h"

enum { LONG_LIST = 12 }; // a longer list of scenarios scrolls by itself

// A plug-in's summary is stored with its trials, and that of a built-in algorithm is this build's.
static char *describe_algorithm(const rbl_family *family, const rbl_row *row) {
    const rbl_about *about =
        family && !row->plugin ? rbl_family_algorithm(family, row->algorithm) : NULL;
    const char *summary = about ? about->summary : rbl_record_text(row->record, "summary");
    const char *origin = row->plugin ? ", plug-in" : row->peer ? ", peer" : "";
    return g_strdup_printf("%s%s(%s%s)", summary, *summary ? " " : "",
                           row->exact ? "exact" : "approximate", origin);
}

static void add_leaderboard(GString *page, const rbl_report *report,
                            const rbl_report_family *family) {
    const rbl_contest *contest = &family->summary->contest;
    g_autoptr(rbl_sheet) sheet = rbl_summary_printed_sheet(family->summary);
    g_autofree rbl_page_row *rows = rbl_rows_of_contest(contest);
    g_autoptr(GPtrArray) remarks = rbl_names_new();
    for (guint i = 0; i < contest->entrants->len; i++) {
        g_ptr_array_add(remarks, describe_algorithm(family->summary->first->rules,
                                                    rbl_contest_entrant(contest, i)->any));
        rows[i].remark = remarks->pdata[i];
    }
    for (guint i = 0; i < family->summary->cases->len; i++) {
        rbl_put_in_words(sheet->notes, family->summary->cases->pdata[i]);
    }
    g_string_append(page, "<div class=\"leaderboard\">\n");
    rbl_add_sheet(page, sheet, rows);
    if (family->overview.html[RBL_MEDIA_CHARTS]) {
        g_string_append(page, family->overview.html[RBL_MEDIA_CHARTS]->str);
    }
    g_string_append(page, "</div>\n");
    rbl_add_left_out(page, report, &family->overview);
}

static void add_family_summary(GString *page, const rbl_report_family *family) {
    const rbl_family *rules = family->summary->first->rules;
    g_autofree char *summary = rbl_as_sentence(rules ? rules->summary : "");
    rbl_page_printf(page, "<p class=\"lead\">%s</p>\n", summary);
}

// The opening view --------------------------------------------------------------------------------

static void add_run_in_brief(GString *page, const rbl_report *report) {
    const rbl_results *results = report->results;
    const rbl_basis basis = rbl_results_basis(results);
    g_autofree char *machine = rbl_results_machine(results);
    g_autofree char *day =
        g_strndup(rbl_record_text(results->run, "started"), strlen("YYYY-MM-DD"));
    rbl_page_printf(page,
                    "<p class=\"lead\">Measured on %s with Rubble %s. %s. "
                    "<a href=\"#provenance\">Provenance</a></p>\n",
                    day, rbl_record_text(results->run, "version"), machine);
    const struct {
        guint count;
        const char *one, *several;
    } counts[] = {{report->families->len, "family", "families"},
                  {results->groups->len, "scenario", "scenarios"},
                  {basis.rows - basis.failed - basis.skipped, "trial ok", "trials ok"}};
    g_string_append(page, "<ul class=\"counts\">\n");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        rbl_page_printf(page, "<li><b>%u</b> %s</li>\n", counts[i].count,
                        counts[i].count == 1 ? counts[i].one : counts[i].several);
    }
    rbl_page_printf(page,
                    "<li class=\"%s\"><a href=\"#failures\"><b>%u</b> failed</a></li>\n"
                    "<li><a href=\"#failures\"><b>%u</b> skipped</a></li>\n</ul>\n",
                    basis.failed > 0 ? "bad" : "", basis.failed, basis.skipped);
}

static void add_caveats(GString *page, const rbl_report *report) {
    const rbl_basis basis = rbl_results_basis(report->results);
    g_autofree char *busy = rbl_basis_describe_busy(&basis);
    g_autofree char *left_out = rbl_report_left_out(report);
    const char *const caveats[] = {busy, report->results->gap};
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        if (caveats[i]) {
            rbl_page_printf(page, "<p class=\"caveat\">%s</p>\n", caveats[i]);
        }
    }
    if (left_out) {
        rbl_page_printf(page,
                        "<p class=\"left-out\">To stay within %g MB, this file leaves out some %s. "
                        "<code>rubble report --site</code> writes everything.</p>\n",
                        report->megabytes, left_out);
    }
    g_string_append(page, "<noscript><p class=\"caveat\">The charts, the filter and the 3D viewer "
                          "need JavaScript.</p></noscript>\n");
}

void rbl_add_overview(GString *page, const rbl_report *report, const char *title) {
    rbl_page_printf(page, "<section class=\"view current\" id=\"overview\">\n<h1>%s</h1>\n", title);
    add_run_in_brief(page, report);
    add_caveats(page, report);
    for (guint i = 0; i < report->families->len; i++) {
        const rbl_report_family *family = rbl_report_family_at(report, i);
        const guint cases = family->summary->cases->len;
        rbl_page_printf(page,
                        "<section class=\"card\" data-family=\"%s\"><header><h2><a "
                        "href=\"#%s\">%s</a></h2>\n",
                        family->id, family->id, family->name);
        add_family_summary(page, family);
        rbl_page_printf(page,
                        "<a class=\"more\" href=\"#%s\">%u scenario%s</a></header>\n"
                        "<div class=\"filter\"></div>\n",
                        family->id, cases, cases == 1 ? "" : "s");
        add_leaderboard(page, report, family);
        g_string_append(page, "</section>\n");
    }
    rbl_page_printf(page, "<p class=\"notes\">%s</p>\n</section>\n", RBL_SUMMARY_NOTE);
}

// A family's view ---------------------------------------------------------------------------------

// The first in rank on the case's fewest threads, as in the leaderboard; or NULL.
static const rbl_row *leader_of(const rbl_group *group) {
    g_autoptr(GPtrArray) rows = rbl_group_order(group);
    const int32_t threads = rbl_group_fewest_threads(group);
    for (guint i = 0; i < rows->len; i++) {
        const rbl_row *row = rows->pdata[i];
        if (row->rank > 0 && row->threads == threads) {
            return row;
        }
    }
    return NULL;
}

static void add_scenario_row(rbl_sheet *sheet, const rbl_report_case *entry, bool has_verdicts) {
    const rbl_group *group = entry->group;
    const rbl_basis basis = rbl_group_basis(group);
    const bool has_prefix = g_str_has_prefix(entry->title, group->family);
    rbl_sheet_add_text(sheet, entry->title + (has_prefix ? strlen(group->family) + 1 : 0));
    if (has_verdicts) {
        const rbl_row *leader = leader_of(group);
        rbl_sheet_take(sheet, leader ? rbl_algorithm_in_words(leader->label) : g_strdup("none"));
        rbl_sheet_add_number(sheet, leader ? leader->estimates[group->ranked_by].value : NAN);
    }
    GString *trials = g_string_new(NULL);
    g_string_printf(trials, "%u", basis.rows);
    if (basis.failed > 0) {
        g_string_append_printf(trials, ", %u failed", basis.failed);
    }
    if (basis.busy > 0) {
        g_string_append_printf(trials, ", %zu busy", basis.busy);
    }
    rbl_sheet_take(sheet, g_string_free(trials, FALSE));
}

static void add_scenarios(GString *page, const rbl_report *report,
                          const rbl_report_family *family) {
    const GPtrArray *cases = family->summary->cases;
    const rbl_group *first = family->summary->first;
    g_autoptr(rbl_sheet) sheet = rbl_sheet_new("Scenarios", "");
    rbl_sheet_add_column(sheet, "scenario", RBL_NAME_COLUMN);
    if (first->gives_verdicts) {
        g_autofree char *time =
            rbl_label_finish(rbl_column_label(first, rbl_measure_name(first->ranked_by)));
        rbl_sheet_add_column(sheet, "fastest ranked", RBL_TEXT_COLUMN);
        rbl_sheet_add_column(sheet, time, RBL_NUMBER_COLUMN);
    }
    rbl_sheet_add_column(sheet, "trials", RBL_NUMBER_COLUMN);
    g_autofree rbl_page_row *rows = g_new0(rbl_page_row, cases->len);
    const char *previous = "";
    for (guint i = 0; i < cases->len; i++) {
        const rbl_report_case *entry = rbl_report_case_of(report, cases->pdata[i]);
        const char *description = rbl_record_text(entry->group->record, "description");
        add_scenario_row(sheet, entry, first->gives_verdicts);
        rows[i] = (rbl_page_row){.link = entry->id,
                                 .remark = g_str_equal(description, previous) ? NULL : description};
        previous = description;
    }
    rbl_page_printf(page, "<section class=\"card scenarios%s\"><h2>Scenarios</h2>\n",
                    cases->len > LONG_LIST ? " many" : "");
    rbl_add_sheet(page, sheet, rows);
    g_string_append(page, "</section>\n");
}

static void add_pool(GString *page, rbl_pool *pool) {
    g_autofree char *title = rbl_title_in_words(pool->title);
    g_autofree rbl_page_row *rows = rbl_rows_of_contest(&pool->contest);
    g_autoptr(rbl_sheet) ranking = rbl_pool_printed_ranking(pool);
    g_autoptr(rbl_sheet) outcomes = rbl_pool_printed_outcomes(pool);
    rbl_page_printf(page, "<section class=\"card\"><h2>%s, across %u seeds</h2>\n<h3>Time</h3>\n",
                    title, rbl_pool_size(pool));
    rbl_add_sheet(page, ranking, rows);
    g_string_append(page, "<h3>Outcomes</h3>\n");
    rbl_add_sheet(page, outcomes, rows);
    g_string_append(page, "</section>\n");
}

void rbl_add_family_view(GString *page, const rbl_report *report, const rbl_report_family *family) {
    rbl_page_printf(
        page,
        "<section class=\"view\" id=\"%s\" data-family=\"%s\">\n<nav class=\"trail\" "
        "aria-label=\"Breadcrumb\"><a href=\"#overview\">Overview</a></nav>\n<h1>%s</h1>\n",
        family->id, family->id, family->name);
    add_family_summary(page, family);
    g_string_append(page, "<div class=\"filter\"></div>\n");
    add_scenarios(page, report, family);
    g_string_append(page, "<section class=\"card\"><h2>Leaderboard</h2>\n");
    add_leaderboard(page, report, family);
    g_string_append(page, "</section>\n");
    for (guint i = 0; i < report->pools->len; i++) {
        rbl_pool *pool = report->pools->pdata[i];
        if (g_str_equal(pool->first->family, family->name)) {
            add_pool(page, pool);
        }
    }
    rbl_add_charts(page, &family->gallery, "Across the scenarios");
    rbl_add_left_out(page, report, &family->gallery);
    g_string_append(page, "</section>\n");
}

#include "harness/results/report/report_views.h"

#include "harness/results/findings.h"
#include "harness/results/labels.h"

char *rbl_as_sentence(const char *text) {
    char *sentence = g_strconcat(text, *text && !g_str_has_suffix(text, ".") ? "." : "", NULL);
    sentence[0] = g_ascii_toupper(sentence[0]);
    return sentence;
}

void rbl_add_sheet(GString *page, const rbl_sheet *sheet, const rbl_page_row *rows) {
    if (*sheet->caption) {
        g_autofree char *caption = rbl_as_sentence(sheet->caption);
        rbl_page_printf(page, "<p class=\"caption\">%s</p>\n", caption);
    }
    rbl_page_add_table(page, sheet, rows);
    g_string_append(page, "<div class=\"notes\">");
    rbl_page_add_list(page, "plain", sheet->notes);
    if (sheet->method) {
        rbl_page_printf(page, "<p>%s</p>", sheet->method);
    }
    g_string_append(page, "</div>\n");
}

void rbl_put_in_words(GPtrArray *texts, const rbl_group *group) {
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *typed = texts->pdata[i];
        texts->pdata[i] = rbl_text_in_words(group, typed);
    }
}

void rbl_add_findings(GString *page, const rbl_group *group) {
    g_autoptr(GPtrArray) findings = rbl_group_findings(group);
    rbl_put_in_words(findings, group);
    rbl_page_add_list(page, "findings", findings);
}

rbl_page_row *rbl_rows_of_contest(const rbl_contest *contest) {
    rbl_page_row *rows = g_new0(rbl_page_row, contest->entrants->len);
    for (guint i = 0; i < contest->entrants->len; i++) {
        const rbl_entrant *entrant = rbl_contest_entrant(contest, i);
        rows[i] = (rbl_page_row){.algorithm = entrant->any->algorithm, .leads = entrant->rank == 1};
    }
    return rows;
}

void rbl_add_left_out(GString *page, const rbl_report *report, const rbl_gallery *gallery) {
    g_autofree char *kinds = rbl_media_in_words(gallery->left_out);
    if (kinds) {
        rbl_page_printf(page,
                        "<p class=\"left-out\">Left out here, to keep this file within %g MB: %s. "
                        "<code>rubble report --site</code> writes everything.</p>\n",
                        report->megabytes, kinds);
    }
}

void rbl_add_charts(GString *page, const rbl_gallery *gallery, const char *heading) {
    if (gallery->html[RBL_MEDIA_CHARTS]) {
        rbl_page_printf(page, "<section class=\"card needs-script\"><h2>%s</h2>\n", heading);
        g_string_append_printf(page, "<div class=\"charts\">\n%s</div></section>\n",
                               gallery->html[RBL_MEDIA_CHARTS]->str);
    }
}

#include "harness/results/charts/chart_rows.h"

#include "harness/results/variables.h"

static char *with_threads(const char *name, const rbl_row *row) {
    return row->threads == 1 ? g_strdup(name)
                             : g_strdup_printf("%s, %d threads", name, row->threads);
}

char *rbl_series_name(const rbl_row *row) { return with_threads(row->label, row); }

char *rbl_row_in_words(const rbl_row *row) {
    g_autofree char *words = rbl_algorithm_in_words(row->label);
    return with_threads(words, row);
}

rbl_series *rbl_series_named(rbl_chart *chart, const char *name, const rbl_row *row) {
    rbl_series *series = rbl_chart_series(chart, name, row->position);
    if (!series->algorithm) {
        series->algorithm = g_strdup(row->algorithm);
    }
    return series;
}

rbl_series *rbl_series_for(rbl_chart *chart, const rbl_row *row) {
    g_autofree char *name = rbl_row_in_words(row);
    return rbl_series_named(chart, name, row);
}

const char *rbl_unranked_mark(const rbl_group *group, const rbl_row *row) {
    return row->unranked_because && group->gives_verdicts ? RBL_UNRANKED_MARK : "";
}

void rbl_series_mark(rbl_series *series, const rbl_group *group, const rbl_row *row) {
    const bool failed = rbl_verdict_is_failure(row->verdict);
    const char *mark = failed ? " (failed)" : rbl_unranked_mark(group, row);
    if (series->note && strcmp(series->note, mark) != 0) {
        mark = failed || strstr(series->note, "failed") ? " (partly failed)" : " (partly unranked)";
    }
    g_free(series->note);
    series->note = g_strdup(mark);
}

void rbl_chart_caption(rbl_chart *chart, const rbl_basis *basis) {
    chart->footer = basis->trials > 0 ? rbl_basis_describe(basis, "repeat")
                                      : g_strdup("Each value is from one judged pass.");
    if (basis->busy > 0) {
        g_autofree char *subtitle = chart->subtitle;
        chart->subtitle = g_strconcat(subtitle, "; the machine was busy", NULL);
    }
}

// Rows are sorted so that an algorithm's thread counts stand together, fewest first.
const rbl_row *rbl_fewest_threads(const rbl_group *group, guint index) {
    const rbl_row *found = rbl_group_row(group, index);
    for (guint i = index; i-- > 0 && strcmp(rbl_group_row(group, i)->label, found->label) == 0;) {
        if (rbl_group_row(group, i)->repeats) {
            found = rbl_group_row(group, i);
        }
    }
    return found;
}

bool rbl_row_is_charted(const rbl_group *group, guint index) {
    const GArray *chosen = group->criteria->filter.threads;
    return (chosen && chosen->len > 0) ||
           rbl_fewest_threads(group, index) == rbl_group_row(group, index);
}

const rbl_row *rbl_common_baseline(const GPtrArray *cases) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const rbl_row *common = NULL;
    guint most = 0;
    for (guint i = 0; i < cases->len; i++) {
        const rbl_row *baseline = ((const rbl_group *)cases->pdata[i])->baseline;
        if (!baseline) {
            continue;
        }
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, baseline->label)) + 1;
        g_hash_table_insert(counts, baseline->label, GUINT_TO_POINTER(count));
        if (count > most) {
            common = baseline;
            most = count;
        }
    }
    return common;
}

const rbl_row *rbl_trial_like(const rbl_group *group, const rbl_row *baseline) {
    for (guint i = 0; baseline && i < group->rows->len; i++) {
        const rbl_row *row = rbl_group_row(group, i);
        if (row->repeats > 0 && strcmp(row->label, baseline->label) == 0) {
            return row;
        }
    }
    return NULL;
}

rbl_estimate rbl_charted_column(const rbl_group *group, const rbl_row *row, const char *column,
                                const rbl_row *baseline) {
    if (strcmp(column, "speedup") == 0) {
        const rbl_row *own = rbl_trial_like(group, baseline);
        return own && row->repeats > 0 ? rbl_row_ratio(own, row, group->ranked_by).estimate
                                       : rbl_estimate_point(NAN);
    }
    g_auto(rbl_variable) found = rbl_column_of(group, row, column);
    return found.estimate;
}

rbl_label rbl_charted_label(const rbl_group *group, const char *column, const rbl_row *baseline) {
    rbl_label label = rbl_column_label(group, column);
    if (baseline && strcmp(column, "speedup") == 0) {
        g_autofree char *words = label.words;
        g_autofree char *name = rbl_row_in_words(baseline);
        label.words = g_strconcat(words, " over ", name, NULL);
    }
    return label;
}

rbl_chart_axis rbl_measure_axis(const rbl_group *group, rbl_measure measure) {
    return (rbl_chart_axis){
        .label = rbl_label_finish(rbl_column_label(group, rbl_measure_name(measure))),
        .scale = RBL_SCALE_LOG};
}

void rbl_chart_add_budget(rbl_chart *chart, const rbl_group *group, rbl_guide_kind kind,
                          double slowest_ms) {
    const double reach = chart->kind == RBL_CHART_STACK ? 2 : 20;
    if (group->own.budget_ms <= reach * slowest_ms) {
        g_autofree char *name = rbl_budget_name(group);
        rbl_chart_add_guide(chart, name, kind, group->own.budget_ms);
    }
}

void rbl_charts_add(GArray *charts, rbl_chart *chart, const char *kind, const rbl_group *first,
                    bool of_one_case) {
    const rbl_named_chart added = {.chart = chart,
                                   .title = g_strdup(chart->title),
                                   .kind = g_strdup(kind),
                                   .first = first,
                                   .of_one_case = of_one_case};
    g_array_append_val(charts, added);
}

#include "harness/results/tables/table_plan.h"

// The one scenario, or else the families.
static char *topic_of(const rbl_table_plan *self) {
    enum { MOST_NAMED = 3 };
    if (rbl_table_plan_rows(self) > 0 && !self->identity.scenario_varies) {
        return rbl_table_plan_scenario(self, 0);
    }
    g_autoptr(GPtrArray) families = rbl_names_new();
    for (guint row = 0; row < rbl_table_plan_rows(self); row++) {
        rbl_names_add_once(families, rbl_dataset_subject(self->dataset, row)->group->family);
    }
    if (families->len == 0) {
        return g_strdup("no trial");
    }
    return families->len > MOST_NAMED ? g_strdup_printf("%u families", families->len)
                                      : rbl_names_join(families, ", ");
}

static char *caption_of(const rbl_table_plan *self) {
    g_autoptr(GPtrArray) phrases = rbl_names_new();
    const rbl_subject *first =
        rbl_table_plan_rows(self) > 0 ? rbl_dataset_subject(self->dataset, 0) : NULL;
    for (guint i = 0; first && i < self->identity.settings->len; i++) {
        const char *setting = self->identity.settings->pdata[i];
        if (!self->in_words) {
            g_ptr_array_add(phrases, g_strdup(setting));
        } else if (!rbl_setting_is_for_pictures(setting)) {
            g_ptr_array_add(phrases, rbl_setting_in_words(first->group->rules, setting));
        }
    }
    if (first && *first->algorithm && !rbl_table_plan_shows(self, "algorithm")) {
        g_ptr_array_add(phrases, rbl_subject_algorithm(first, self->names, self->in_words));
    }
    const int32_t threads = self->identity.threads;
    if (threads > 0 && !rbl_table_plan_shows(self, "threads")) {
        rbl_names_printf(phrases, "%d thread%s", threads, threads == 1 ? "" : "s");
    }
    if (self->dataset->about) {
        g_ptr_array_add(phrases, g_strdup(self->dataset->about));
    }
    g_autofree char *settings = rbl_names_join(phrases, ", ");
    g_autofree char *constants = rbl_names_join(self->constants, ", ");
    if (!*constants) {
        return g_steal_pointer(&settings);
    }
    return g_strconcat(settings, *settings ? "; " : "", "in every row, ", constants, NULL);
}

static char *describe_medians(const rbl_dataset *dataset) {
    const rbl_basis *basis = &dataset->basis;
    if (basis->most <= 1) {
        return g_strdup_printf("Times are from one %s.", dataset->sample_noun);
    }
    return basis->fewest == basis->most
               ? g_strdup_printf("Times are medians of %zu %ss.", basis->most, dataset->sample_noun)
               : g_strdup_printf("Times are medians of %zu to %zu %ss.", basis->fewest, basis->most,
                                 dataset->sample_noun);
}

static char *method_of(const rbl_table_plan *self) {
    const rbl_dataset *dataset = self->dataset;
    g_autoptr(GPtrArray) sentences = rbl_names_new();
    bool has_times = false;
    bool has_intervals = false;
    for (guint i = 0; i < self->columns->len; i++) {
        const rbl_shown_column *column = rbl_table_plan_column(self, i);
        const char *explanation = rbl_dataset_guide(dataset, column->name).explanation;
        if (explanation) {
            rbl_names_add_once(sentences, explanation);
        }
        if (column->kind == RBL_SHOWS_VALUE && rbl_column_is_timed(column->name)) {
            has_times = true;
            has_intervals |= column->with_interval || rbl_column_is_bound(column->name);
        }
    }
    if (has_times && dataset->basis.most > 0) {
        g_ptr_array_add(sentences, has_intervals
                                       ? rbl_basis_describe(&dataset->basis, dataset->sample_noun)
                                       : describe_medians(dataset));
    }
    if (dataset->sheet->method) {
        g_ptr_array_add(sentences, g_strdup(dataset->sheet->method));
    }
    return sentences->len > 0 ? rbl_names_join(sentences, " ") : NULL;
}

static void add_notes(const rbl_sheet *sheet, const rbl_table_plan *self, rbl_wording wording) {
    rbl_add_row_notes(sheet->notes, self->dataset,
                      (rbl_marking){.times = self->first_time != NULL,
                                    .names = rbl_table_plan_shows(self, "algorithm"),
                                    .speedups = rbl_table_plan_shows(self, "speedup"),
                                    .wording = wording});
    const GPtrArray *const lists[] = {self->dataset->notes, self->dataset->sheet->notes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (guint k = 0; k < lists[i]->len; k++) {
            rbl_names_add_once(sheet->notes, lists[i]->pdata[k]);
        }
    }
}

rbl_sheet *rbl_table_plan_sheet(const rbl_table_plan *self) {
    g_autofree char *topic = topic_of(self);
    g_autofree char *title = g_strjoin(" ", self->dataset->lead, topic, NULL);
    g_autofree char *caption = caption_of(self);
    g_autofree char *settings = rbl_names_join(self->identity.settings, " ");
    rbl_sheet *sheet = rbl_sheet_new(title, caption);
    sheet->method = method_of(self);
    sheet->name = g_strjoin(" ", self->dataset->kind, topic, settings, NULL);
    add_notes(sheet, self, self->in_words ? RBL_IN_WORDS : RBL_IN_NAMES);
    return sheet;
}

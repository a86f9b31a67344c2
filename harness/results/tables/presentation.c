#include "harness/results/tables/presentation.h"

#include "harness/results/tables/table.h"
#include "harness/results/tables/table_plan.h"

#include <math.h>

static void free_sheet(gpointer sheet) { rbl_sheet_free(sheet); }

GPtrArray *rbl_sheets_new(void) { return g_ptr_array_new_with_free_func(free_sheet); }

// Headings ----------------------------------------------------------------------------------------

static char *heading_of(const rbl_table_plan *self, const rbl_shown_column *column) {
    if (!self->in_words ||
        (column->kind != RBL_SHOWS_VALUE && column->kind != RBL_SHOWS_SWEPT_KEY)) {
        return g_strdup(column->name);
    }
    if (column->kind == RBL_SHOWS_SWEPT_KEY) {
        return rbl_label_finish(
            rbl_key_label(rbl_dataset_subject(self->dataset, 0)->group, column->name));
    }
    g_autofree char *base = rbl_column_without_bound(column->name);
    rbl_label label = rbl_table_plan_label(self, base);
    if (rbl_column_is_bound(column->name)) {
        g_autofree char *words = label.words;
        label.words = g_strdup_printf("%s, %s end", words, column->name + strlen(base) + 1);
    }
    return rbl_label_finish(label);
}

static bool holds_words(const rbl_table_plan *self, const rbl_shown_column *column) {
    bool found = column->kind != RBL_SHOWS_VALUE && column->kind != RBL_SHOWS_SWEPT_KEY;
    for (guint row = 0; !found && row < rbl_table_plan_rows(self); row++) {
        if (column->kind == RBL_SHOWS_SWEPT_KEY) {
            g_autofree char *value =
                rbl_subject_setting(rbl_dataset_subject(self->dataset, row), column->name);
            found = value[strspn(value, "+-.0123456789e")] != '\0';
        } else {
            g_auto(rbl_datum) datum = rbl_dataset_get(self->dataset, row, column->name);
            found = !datum.is_number;
        }
    }
    return found;
}

// A scenario is worth a row of its own, if most have several rows under it.
static bool suits_subheadings(const rbl_table_plan *self) {
    const GPtrArray *scenarios = self->identity.scenarios;
    guint runs = 1;
    for (guint row = 1; row < scenarios->len; row++) {
        runs += strcmp(scenarios->pdata[row], scenarios->pdata[row - 1]) != 0 ? 1 : 0;
    }
    return 3 * runs <= 2 * scenarios->len;
}

static void add_heading(rbl_sheet *sheet, const rbl_table_plan *self,
                        const rbl_shown_column *column) {
    const bool is_setting =
        column->kind == RBL_SHOWS_SWEPT_KEY ||
        (column->kind == RBL_SHOWS_VALUE && self->dataset->reach != RBL_CELLS_ONLY &&
         !rbl_dataset_has_column(self->dataset, column->name));
    const bool groups = column->kind == RBL_SHOWS_SCENARIO || is_setting;
    g_autofree char *heading = heading_of(self, column);
    rbl_sheet_add_column(
        sheet, heading,
        (rbl_sheet_column){
            .flush_left = holds_words(self, column) || (column->with_interval && !self->in_words),
            .key = groups || column->kind == RBL_SHOWS_ALGORITHM ||
                   column->kind == RBL_SHOWS_REMARK || strcmp(column->name, "threads") == 0,
            .optional = column->optional,
            .groups = groups,
            .subheading =
                column->kind == RBL_SHOWS_SCENARIO && column->is_added && suits_subheadings(self)});
}

// Cells ------------------------------------------------------------------------------------------

static double number_beside(const rbl_table_plan *self, guint row, const char *name,
                            const char *suffix) {
    g_autofree char *other = g_strconcat(name, suffix, NULL);
    return rbl_dataset_has_column(self->dataset, other)
               ? rbl_dataset_number(self->dataset, row, other)
               : NAN;
}

static const char *mark_on(const rbl_table_plan *self, const rbl_subject *subject,
                           const char *name) {
    const char *mark =
        self->first_time && rbl_column_is_timed(name) ? rbl_subject_time_mark(subject) : "";
    if (subject->unpaired && strcmp(name, "speedup") == 0) {
        g_autofree char *marks = g_strconcat(mark, self->in_words ? "§" : " *", NULL);
        return g_intern_string(marks);
    }
    return mark;
}

static void add_number(rbl_sheet *sheet, const rbl_table_plan *self, const rbl_shown_column *column,
                       guint row, const rbl_datum *datum) {
    const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
    const bool is_ratio = rbl_dataset_guide(self->dataset, column->name).is_speed_ratio;
    const char *mark = mark_on(self, subject, column->name);
    rbl_cell_value value = {
        .is_number = true, .number = datum->number, .mark = *mark ? mark : NULL};
    if (is_ratio && subject->is_baseline) {
        g_strlcpy(value.remark, "(baseline)", sizeof value.remark);
        rbl_sheet_take_value(sheet, g_strconcat("baseline", mark, NULL), value);
        return;
    }
    rbl_estimate estimate = rbl_estimate_point(datum->number);
    if (column->with_interval) {
        estimate.low = value.low = number_beside(self, row, column->name, "_low");
        estimate.high = value.high = number_beside(self, row, column->name, "_high");
        value.has_interval = value.low < value.high;
    }
    const char *suffix = self->dataset->count_suffix;
    const double count = suffix ? number_beside(self, row, column->name, suffix) : NAN;
    g_autofree char *count_text =
        count < (double)subject->cases ? g_strdup_printf(" n=%.0f", count) : g_strdup("");
    g_snprintf(value.remark, sizeof value.remark, "%s%s",
               is_ratio && rbl_estimate_holds(estimate, 1) ? "tie" : "", count_text);
    g_strchug(value.remark);
    g_autofree char *text = is_ratio             ? rbl_ratio_show(estimate)
                            : value.has_interval ? rbl_estimate_show(estimate)
                                                 : rbl_datum_show(datum, column->name);
    rbl_sheet_take_value(sheet, g_strconcat(text, count_text, mark, NULL), value);
}

static void add_value(rbl_sheet *sheet, const rbl_table_plan *self, const rbl_shown_column *column,
                      guint row) {
    const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
    g_auto(rbl_datum) datum = rbl_table_plan_datum(self, row, column->name);
    if (subject->status && column->name == self->first_time) {
        rbl_sheet_add_text(sheet, subject->status);
    } else if (!datum.is_number || datum.is_setting || isnan(datum.number)) {
        rbl_sheet_add_text(sheet, datum.text);
    } else {
        add_number(sheet, self, column, row, &datum);
    }
}

static void add_cell(rbl_sheet *sheet, const rbl_table_plan *self, const rbl_shown_column *column,
                     guint row) {
    const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
    if (column->kind == RBL_SHOWS_SCENARIO) {
        rbl_sheet_take(sheet, rbl_table_plan_scenario(self, row));
    } else if (column->kind == RBL_SHOWS_SWEPT_KEY) {
        rbl_sheet_take(sheet, rbl_subject_setting(subject, column->name));
    } else if (column->kind == RBL_SHOWS_ALGORITHM) {
        g_autofree char *name = rbl_subject_algorithm(subject, self->names, self->in_words);
        const rbl_wording wording = self->in_words ? RBL_IN_WORDS : RBL_IN_NAMES;
        rbl_sheet_take(sheet, g_strconcat(name, rbl_subject_name_mark(subject, wording), NULL));
    } else if (column->kind == RBL_SHOWS_REMARK) {
        rbl_sheet_add_text(sheet, rbl_subject_remark(subject));
    } else {
        add_value(sheet, self, column, row);
    }
}

rbl_sheet *rbl_present(const rbl_dataset *dataset, const GArray *choices, rbl_wording wording) {
    g_auto(rbl_table_plan) plan = rbl_table_plan_new(dataset, choices, wording);
    rbl_sheet *sheet = rbl_table_plan_sheet(&plan);
    for (guint i = 0; i < plan.columns->len; i++) {
        add_heading(sheet, &plan, rbl_table_plan_column(&plan, i));
    }
    for (guint row = 0; row < rbl_table_plan_rows(&plan); row++) {
        for (guint i = 0; i < plan.columns->len; i++) {
            add_cell(sheet, &plan, rbl_table_plan_column(&plan, i), row);
        }
    }
    return sheet;
}

#include "harness/results/presentation.h"

#include "harness/results/identity.h"
#include "harness/results/table.h"
#include "harness/results/variables.h"

#include <math.h>

static void clear_choice(gpointer choice) { g_free(((rbl_column_choice *)choice)->name); }

GArray *rbl_choices_new(void) {
    return rbl_owning_list_new(sizeof(rbl_column_choice), clear_choice);
}

static const rbl_column_choice *find_choice(const GArray *choices, const char *name) {
    for (guint i = 0; i < choices->len; i++) {
        if (strcmp(g_array_index(choices, rbl_column_choice, i).name, name) == 0) {
            return &g_array_index(choices, rbl_column_choice, i);
        }
    }
    return NULL;
}

void rbl_choices_add(GArray *choices, const char *names, rbl_column_need need) {
    g_auto(GStrv) each = g_strsplit(names, ",", -1);
    for (char **name = each; *name; name++) {
        if (!find_choice(choices, *name)) {
            const rbl_column_choice choice = {.name = g_strdup(*name), .need = need};
            g_array_append_val(choices, choice);
        }
    }
}

static void free_sheet(gpointer sheet) { rbl_sheet_free(sheet); }

GPtrArray *rbl_sheets_new(void) { return g_ptr_array_new_with_free_func(free_sheet); }

// Which columns ----------------------------------------------------------------------------------

typedef enum { SCENARIO, SWEPT_KEY, ALGORITHM, REMARK, VALUE } column_kind;

typedef struct {
    column_kind kind;
    const char *name;
    bool is_added; // it was not chosen, but tells the rows apart
    bool optional, with_interval;
} shown_column;

typedef struct {
    const rbl_dataset *dataset;
    const GArray *choices;
    GPtrArray *names; // of those choices
    rbl_identity identity;
    bool in_words;
    GArray *columns;        // of shown_column
    GPtrArray *constants;   // phrases for the caption
    const char *first_time; // the column that shows a failed trial's status; NULL if remarks do
} plan;

static guint row_count(const plan *self) { return self->dataset->subjects->len; }

static const shown_column *column_at(const plan *self, guint index) {
    return &g_array_index(self->columns, shown_column, index);
}

static bool shows(const plan *self, const char *name) {
    for (guint i = 0; i < self->columns->len; i++) {
        if (column_at(self, i)->kind != SWEPT_KEY && strcmp(column_at(self, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

// A value stands with its interval if its guide says so, or if it is chosen with both ends.
static bool has_interval(const plan *self, const char *name) {
    g_autofree char *low = g_strconcat(name, "_low", NULL);
    g_autofree char *high = g_strconcat(name, "_high", NULL);
    return find_choice(self->choices, name) &&
           (rbl_dataset_guide(self->dataset, name).with_interval ||
            (find_choice(self->choices, low) && find_choice(self->choices, high)));
}

// Families may give one name to different things, so this asks one that has a value.
static rbl_label label_of(const plan *self, const char *name) {
    const rbl_column_guide guide = rbl_dataset_guide(self->dataset, name);
    if (guide.words || row_count(self) == 0) {
        return (rbl_label){.words = g_strdup(guide.words ? guide.words : name),
                           .unit = g_strdup(guide.unit ? guide.unit : "")};
    }
    for (guint row = 0; row < row_count(self); row++) {
        g_auto(rbl_datum) datum = rbl_dataset_get(self->dataset, row, name);
        const rbl_group *group = rbl_dataset_subject(self->dataset, row)->group;
        if (*datum.text) {
            return datum.is_setting ? rbl_key_label(group, name) : rbl_column_label(group, name);
        }
    }
    return rbl_column_label(rbl_dataset_subject(self->dataset, 0)->group, name);
}

static rbl_datum datum_at(const plan *self, guint row, const char *name) {
    rbl_datum datum = rbl_dataset_get(self->dataset, row, name);
    if (self->in_words && *datum.text && rbl_dataset_guide(self->dataset, name).names_a_column) {
        g_autofree char *column = datum.text;
        datum.text = rbl_label_finish(
            rbl_column_label(rbl_dataset_subject(self->dataset, row)->group, column));
    }
    return datum;
}

static char *show_datum(const rbl_datum *datum, const char *name) {
    if (!datum->is_number || datum->is_setting) {
        return g_strdup(datum->text);
    }
    const bool is_count = !rbl_column_is_timed(name) || g_str_has_prefix(name, "frames");
    return g_strdup(is_count ? rbl_round_count(datum->number).text
                             : rbl_round_off(datum->number).text);
}

// Returns how all its values look, or "" if it has none. NULL if they differ, or if a timed row
// lacks what another has.
static char *common_value(const plan *self, const char *name) {
    g_autofree char *common = NULL;
    for (guint row = 0; row < row_count(self); row++) {
        g_auto(rbl_datum) datum = datum_at(self, row, name);
        g_autofree char *text = show_datum(&datum, name);
        if (!*text && rbl_dataset_subject(self->dataset, row)->status) {
            continue;
        }
        if (common && strcmp(common, text) != 0) {
            return NULL;
        }
        if (!common) {
            common = g_steal_pointer(&text);
        }
    }
    return common ? g_steal_pointer(&common) : g_strdup("");
}

// Returns whether the choice needs no column.
static bool fold(const plan *self, const rbl_column_choice *choice) {
    const bool may_go =
        choice->need & (RBL_COLUMN_FOLDS | RBL_COLUMN_IF_VARIED | RBL_COLUMN_IF_KNOWN);
    g_autofree char *common = may_go ? common_value(self, choice->name) : NULL;
    if (choice->need & RBL_COLUMN_IF_KNOWN) {
        return common && !*common;
    }
    if (common && *common && choice->need & RBL_COLUMN_FOLDS) {
        g_auto(rbl_label) label = label_of(self, choice->name);
        const bool has_unit =
            *label.unit && strcmp(label.unit, "fraction") != 0 && strcmp(label.unit, "ratio") != 0;
        g_ptr_array_add(self->constants,
                        g_strjoin(" ", label.words, common, has_unit ? label.unit : NULL, NULL));
    }
    return common != NULL;
}

static void add_column(const plan *self, shown_column column) {
    g_array_append_val(self->columns, column);
}

static void plan_identifiers(const plan *self) {
    const rbl_identity *identity = &self->identity;
    const char *title = self->dataset->title_column;
    if (identity->scenario_varies && !find_choice(self->choices, title)) {
        add_column(self, (shown_column){.kind = SCENARIO, .name = title, .is_added = true});
    }
    for (guint i = 0; i < identity->keys->len; i++) {
        add_column(
            self,
            (shown_column){.kind = SWEPT_KEY, .name = identity->keys->pdata[i], .is_added = true});
    }
    if (identity->algorithm_varies && !find_choice(self->choices, "algorithm")) {
        add_column(self, (shown_column){.kind = ALGORITHM, .name = "algorithm", .is_added = true});
    }
    if (identity->threads_vary && !find_choice(self->choices, "threads")) {
        add_column(self, (shown_column){.kind = VALUE, .name = "threads", .is_added = true});
    }
}

static void plan_choice(plan *self, const rbl_column_choice *choice) {
    g_autofree char *base = rbl_column_without_bound(choice->name);
    const bool is_threads = strcmp(choice->name, "threads") == 0;
    if ((rbl_column_is_bound(choice->name) && has_interval(self, base)) ||
        (is_threads ? choice->need && !self->identity.threads_vary : fold(self, choice))) {
        return;
    }
    shown_column column = {.kind = VALUE,
                           .name = choice->name,
                           .optional = choice->need & RBL_COLUMN_OPTIONAL,
                           .with_interval = has_interval(self, choice->name)};
    if (strcmp(choice->name, self->dataset->title_column) == 0) {
        column.kind = SCENARIO;
    } else if (strcmp(choice->name, "algorithm") == 0) {
        column.kind = ALGORITHM;
    }
    if (self->in_words && !self->first_time && !column.optional &&
        rbl_column_is_timed(choice->name)) {
        self->first_time = choice->name;
    }
    add_column(self, column);
}

static void plan_columns(plan *self) {
    plan_identifiers(self);
    for (guint i = 0; i < self->choices->len; i++) {
        plan_choice(self, &g_array_index(self->choices, rbl_column_choice, i));
    }

    // In print, a dagger on the algorithm's name does as well as a remark.
    const bool has_daggers = self->in_words && shows(self, "algorithm");
    for (guint row = 0; !self->first_time && row < row_count(self); row++) {
        const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
        if (has_daggers ? subject->status != NULL : *rbl_subject_remark(subject) != '\0') {
            add_column(self, (shown_column){.kind = REMARK, .name = "note"});
            return;
        }
    }
}

// Headings ---------------------------------------------------------------------------------------

static char *heading_of(const plan *self, const shown_column *column) {
    if (!self->in_words || (column->kind != VALUE && column->kind != SWEPT_KEY)) {
        return g_strdup(column->name);
    }
    if (column->kind == SWEPT_KEY) {
        return rbl_label_finish(
            rbl_key_label(rbl_dataset_subject(self->dataset, 0)->group, column->name));
    }
    g_autofree char *base = rbl_column_without_bound(column->name);
    rbl_label label = label_of(self, base);
    if (rbl_column_is_bound(column->name)) {
        g_autofree char *words = label.words;
        label.words = g_strdup_printf("%s, %s end", words, column->name + strlen(base) + 1);
    }
    return rbl_label_finish(label);
}

static bool holds_words(const plan *self, const shown_column *column) {
    bool found = column->kind != VALUE && column->kind != SWEPT_KEY;
    for (guint row = 0; !found && row < row_count(self); row++) {
        if (column->kind == SWEPT_KEY) {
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
static bool suits_subheadings(const plan *self) {
    const GPtrArray *scenarios = self->identity.scenarios;
    guint runs = 1;
    for (guint row = 1; row < scenarios->len; row++) {
        runs += strcmp(scenarios->pdata[row], scenarios->pdata[row - 1]) != 0 ? 1 : 0;
    }
    return 3 * runs <= 2 * scenarios->len;
}

static void add_heading(rbl_sheet *sheet, const plan *self, const shown_column *column) {
    const bool is_setting = column->kind == SWEPT_KEY ||
                            (column->kind == VALUE && self->dataset->reach != RBL_CELLS_ONLY &&
                             !rbl_dataset_has_column(self->dataset, column->name));
    const bool groups = column->kind == SCENARIO || is_setting;
    g_autofree char *heading = heading_of(self, column);
    rbl_sheet_add_column(
        sheet, heading,
        (rbl_sheet_column){
            .flush_left = holds_words(self, column) || (column->with_interval && !self->in_words),
            .key = groups || column->kind == ALGORITHM || column->kind == REMARK ||
                   strcmp(column->name, "threads") == 0,
            .optional = column->optional,
            .groups = groups,
            .subheading = column->kind == SCENARIO && column->is_added && suits_subheadings(self)});
}

// Cells ------------------------------------------------------------------------------------------

static double number_beside(const plan *self, guint row, const char *name, const char *suffix) {
    g_autofree char *other = g_strconcat(name, suffix, NULL);
    return rbl_dataset_has_column(self->dataset, other)
               ? rbl_dataset_number(self->dataset, row, other)
               : NAN;
}

static const char *mark_on(const plan *self, const rbl_subject *subject, const char *name) {
    const char *mark =
        self->first_time && rbl_column_is_timed(name) ? rbl_subject_time_mark(subject) : "";
    if (!*mark && subject->unpaired && strcmp(name, "speedup") == 0) {
        return self->in_words ? "§" : " *";
    }
    return mark;
}

static void add_number(rbl_sheet *sheet, const plan *self, const shown_column *column, guint row,
                       const rbl_datum *datum) {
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
                                                 : show_datum(datum, column->name);
    rbl_sheet_take_value(sheet, g_strconcat(text, count_text, mark, NULL), value);
}

static void add_value(rbl_sheet *sheet, const plan *self, const shown_column *column, guint row) {
    const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
    g_auto(rbl_datum) datum = datum_at(self, row, column->name);
    if (subject->status && column->name == self->first_time) {
        rbl_sheet_add_text(sheet, subject->status);
    } else if (!datum.is_number || datum.is_setting || isnan(datum.number)) {
        rbl_sheet_add_text(sheet, datum.text);
    } else {
        add_number(sheet, self, column, row, &datum);
    }
}

static char *scenario_at(const plan *self, guint row) {
    const char *title = self->identity.scenarios->pdata[row];
    return self->in_words ? rbl_title_in_words(title) : g_strdup(title);
}

static void add_cell(rbl_sheet *sheet, const plan *self, const shown_column *column, guint row) {
    const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
    if (column->kind == SCENARIO) {
        rbl_sheet_take(sheet, scenario_at(self, row));
    } else if (column->kind == SWEPT_KEY) {
        rbl_sheet_take(sheet, rbl_subject_setting(subject, column->name));
    } else if (column->kind == ALGORITHM) {
        g_autofree char *name = rbl_subject_algorithm(subject, self->names, self->in_words);
        const rbl_wording wording = self->in_words ? RBL_IN_WORDS : RBL_IN_NAMES;
        rbl_sheet_take(sheet, g_strconcat(name, rbl_subject_name_mark(subject, wording), NULL));
    } else if (column->kind == REMARK) {
        rbl_sheet_add_text(sheet, rbl_subject_remark(subject));
    } else {
        add_value(sheet, self, column, row);
    }
}

// The caption ------------------------------------------------------------------------------------

// The one scenario, or else the families.
static char *topic_of(const plan *self) {
    enum { MOST_NAMED = 3 };
    if (row_count(self) > 0 && !self->identity.scenario_varies) {
        return scenario_at(self, 0);
    }
    g_autoptr(GPtrArray) families = rbl_names_new();
    for (guint row = 0; row < row_count(self); row++) {
        rbl_names_add_once(families, rbl_dataset_subject(self->dataset, row)->group->family);
    }
    return families->len == 0 || families->len > MOST_NAMED
               ? g_strdup_printf("%u families", families->len)
               : rbl_names_join(families, ", ");
}

static char *caption_of(const plan *self) {
    g_autoptr(GPtrArray) phrases = rbl_names_new();
    const rbl_subject *first = row_count(self) > 0 ? rbl_dataset_subject(self->dataset, 0) : NULL;
    for (guint i = 0; first && i < self->identity.settings->len; i++) {
        const char *setting = self->identity.settings->pdata[i];
        if (!self->in_words) {
            g_ptr_array_add(phrases, g_strdup(setting));
        } else if (!rbl_setting_is_for_pictures(setting)) {
            g_ptr_array_add(phrases, rbl_setting_in_words(first->group->rules, setting));
        }
    }
    if (first && *first->algorithm && !shows(self, "algorithm")) {
        g_ptr_array_add(phrases, rbl_subject_algorithm(first, self->names, self->in_words));
    }
    const int32_t threads = self->identity.threads;
    if (threads > 0 && !shows(self, "threads")) {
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

static char *method_of(const plan *self) {
    const rbl_dataset *dataset = self->dataset;
    g_autoptr(GPtrArray) sentences = rbl_names_new();
    bool has_times = false;
    bool has_intervals = false;
    for (guint i = 0; i < self->columns->len; i++) {
        const shown_column *column = column_at(self, i);
        const char *explanation = rbl_dataset_guide(dataset, column->name).explanation;
        if (explanation) {
            rbl_names_add_once(sentences, explanation);
        }
        if (column->kind == VALUE && rbl_column_is_timed(column->name)) {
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

static void add_notes(const rbl_sheet *sheet, const plan *self, rbl_wording wording) {
    rbl_add_row_notes(sheet->notes, self->dataset,
                      (rbl_marking){.times = self->first_time != NULL,
                                    .names = shows(self, "algorithm"),
                                    .speedups = shows(self, "speedup"),
                                    .wording = wording});
    const GPtrArray *const lists[] = {self->dataset->notes, self->dataset->sheet->notes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (guint k = 0; k < lists[i]->len; k++) {
            rbl_names_add_once(sheet->notes, lists[i]->pdata[k]);
        }
    }
}

rbl_sheet *rbl_present(const rbl_dataset *dataset, const GArray *choices, rbl_wording wording) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < choices->len; i++) {
        g_ptr_array_add(names, g_array_index(choices, rbl_column_choice, i).name);
    }
    g_autoptr(GArray) columns = RBL_NEW_LIST(shown_column);
    g_autoptr(GPtrArray) constants = rbl_names_new();
    g_auto(rbl_identity) identity = rbl_identity_of(dataset, names);
    plan self = {.dataset = dataset,
                 .choices = choices,
                 .names = names,
                 .identity = identity,
                 .in_words = wording == RBL_IN_WORDS,
                 .columns = columns,
                 .constants = constants};
    plan_columns(&self);

    g_autofree char *topic = topic_of(&self);
    g_autofree char *title = g_strjoin(" ", dataset->lead, topic, NULL);
    g_autofree char *caption = caption_of(&self);
    g_autofree char *settings = rbl_names_join(identity.settings, " ");
    rbl_sheet *sheet = rbl_sheet_new(title, caption);
    sheet->method = method_of(&self);
    sheet->name = g_strjoin(" ", dataset->kind, topic, settings, NULL);
    for (guint i = 0; i < columns->len; i++) {
        add_heading(sheet, &self, column_at(&self, i));
    }
    for (guint row = 0; row < row_count(&self); row++) {
        for (guint i = 0; i < columns->len; i++) {
            add_cell(sheet, &self, column_at(&self, i), row);
        }
    }
    add_notes(sheet, &self, wording);
    return sheet;
}

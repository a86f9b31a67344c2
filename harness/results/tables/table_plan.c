#include "harness/results/tables/table_plan.h"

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

bool rbl_table_plan_shows(const rbl_table_plan *self, const char *name) {
    for (guint i = 0; i < self->columns->len; i++) {
        if (rbl_table_plan_column(self, i)->kind != RBL_SHOWS_SWEPT_KEY &&
            strcmp(rbl_table_plan_column(self, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

// A value stands with its interval if its guide says so, or if it is chosen with both ends.
static bool has_interval(const rbl_table_plan *self, const char *name) {
    g_autofree char *low = g_strconcat(name, "_low", NULL);
    g_autofree char *high = g_strconcat(name, "_high", NULL);
    return find_choice(self->choices, name) &&
           (rbl_dataset_guide(self->dataset, name).with_interval ||
            (find_choice(self->choices, low) && find_choice(self->choices, high)));
}

// Families may give one name to different things, so this asks one that has a value.
rbl_label rbl_table_plan_label(const rbl_table_plan *self, const char *name) {
    const rbl_column_guide guide = rbl_dataset_guide(self->dataset, name);
    if (guide.words || rbl_table_plan_rows(self) == 0) {
        return (rbl_label){.words = g_strdup(guide.words ? guide.words : name),
                           .unit = g_strdup(guide.unit ? guide.unit : "")};
    }
    for (guint row = 0; row < rbl_table_plan_rows(self); row++) {
        g_auto(rbl_datum) datum = rbl_dataset_get(self->dataset, row, name);
        const rbl_group *group = rbl_dataset_subject(self->dataset, row)->group;
        if (*datum.text) {
            return datum.is_setting ? rbl_key_label(group, name) : rbl_column_label(group, name);
        }
    }
    return rbl_column_label(rbl_dataset_subject(self->dataset, 0)->group, name);
}

rbl_datum rbl_table_plan_datum(const rbl_table_plan *self, guint row, const char *name) {
    rbl_datum datum = rbl_dataset_get(self->dataset, row, name);
    if (self->in_words && *datum.text && rbl_dataset_guide(self->dataset, name).names_a_column) {
        g_autofree char *column = datum.text;
        datum.text = rbl_label_finish(
            rbl_column_label(rbl_dataset_subject(self->dataset, row)->group, column));
    }
    return datum;
}

char *rbl_datum_show(const rbl_datum *datum, const char *name) {
    if (!datum->is_number || datum->is_setting) {
        return g_strdup(datum->text);
    }
    const bool is_count = !rbl_column_is_timed(name) || g_str_has_prefix(name, "frames");
    return g_strdup(is_count ? rbl_round_count(datum->number).text
                             : rbl_round_off(datum->number).text);
}

// Returns how all its values look, or "" if it has none. NULL if they differ, or if a timed row
// lacks what another has.
static char *common_value(const rbl_table_plan *self, const char *name) {
    g_autofree char *common = NULL;
    for (guint row = 0; row < rbl_table_plan_rows(self); row++) {
        g_auto(rbl_datum) datum = rbl_table_plan_datum(self, row, name);
        g_autofree char *text = rbl_datum_show(&datum, name);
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
static bool fold(const rbl_table_plan *self, const rbl_column_choice *choice) {
    const bool may_go =
        choice->need & (RBL_COLUMN_FOLDS | RBL_COLUMN_IF_VARIED | RBL_COLUMN_IF_KNOWN);
    g_autofree char *common = may_go ? common_value(self, choice->name) : NULL;
    if (choice->need & RBL_COLUMN_IF_KNOWN) {
        return common && !*common;
    }
    if (common && *common && choice->need & RBL_COLUMN_FOLDS) {
        g_auto(rbl_label) label = rbl_table_plan_label(self, choice->name);
        const bool has_unit =
            *label.unit && strcmp(label.unit, "fraction") != 0 && strcmp(label.unit, "ratio") != 0;
        g_ptr_array_add(self->constants,
                        g_strjoin(" ", label.words, common, has_unit ? label.unit : NULL, NULL));
    }
    return common != NULL;
}

static void add_column(const rbl_table_plan *self, rbl_shown_column column) {
    g_array_append_val(self->columns, column);
}

static void plan_identifiers(const rbl_table_plan *self) {
    const rbl_identity *identity = &self->identity;
    const char *title = self->dataset->title_column;
    if (identity->scenario_varies && !find_choice(self->choices, title)) {
        add_column(self,
                   (rbl_shown_column){.kind = RBL_SHOWS_SCENARIO, .name = title, .is_added = true});
    }
    for (guint i = 0; i < identity->keys->len; i++) {
        add_column(self, (rbl_shown_column){.kind = RBL_SHOWS_SWEPT_KEY,
                                            .name = identity->keys->pdata[i],
                                            .is_added = true});
    }
    if (identity->algorithm_varies && !find_choice(self->choices, "algorithm")) {
        add_column(self, (rbl_shown_column){
                             .kind = RBL_SHOWS_ALGORITHM, .name = "algorithm", .is_added = true});
    }
    if (identity->threads_vary && !find_choice(self->choices, "threads")) {
        add_column(
            self, (rbl_shown_column){.kind = RBL_SHOWS_VALUE, .name = "threads", .is_added = true});
    }
}

static void plan_choice(rbl_table_plan *self, const rbl_column_choice *choice) {
    g_autofree char *base = rbl_column_without_bound(choice->name);
    const bool is_threads = strcmp(choice->name, "threads") == 0;
    if ((rbl_column_is_bound(choice->name) && has_interval(self, base)) ||
        (is_threads ? choice->need && !self->identity.threads_vary : fold(self, choice))) {
        return;
    }
    rbl_shown_column column = {.kind = RBL_SHOWS_VALUE,
                               .name = choice->name,
                               .optional = choice->need & RBL_COLUMN_OPTIONAL,
                               .with_interval = has_interval(self, choice->name)};
    if (strcmp(choice->name, self->dataset->title_column) == 0) {
        column.kind = RBL_SHOWS_SCENARIO;
    } else if (strcmp(choice->name, "algorithm") == 0) {
        column.kind = RBL_SHOWS_ALGORITHM;
    }
    if (self->in_words && !self->first_time && !column.optional &&
        rbl_column_is_timed(choice->name)) {
        self->first_time = choice->name;
    }
    add_column(self, column);
}

static void plan_columns(rbl_table_plan *self) {
    plan_identifiers(self);
    for (guint i = 0; i < self->choices->len; i++) {
        plan_choice(self, &g_array_index(self->choices, rbl_column_choice, i));
    }

    // In print, a dagger on the algorithm's name does as well as a remark.
    const bool has_daggers = self->in_words && rbl_table_plan_shows(self, "algorithm");
    for (guint row = 0; !self->first_time && row < rbl_table_plan_rows(self); row++) {
        const rbl_subject *subject = rbl_dataset_subject(self->dataset, row);
        if (has_daggers ? subject->status != NULL : *rbl_subject_remark(subject) != '\0') {
            add_column(self, (rbl_shown_column){.kind = RBL_SHOWS_REMARK, .name = "note"});
            return;
        }
    }
}

char *rbl_table_plan_scenario(const rbl_table_plan *self, guint row) {
    const char *title = self->identity.scenarios->pdata[row];
    return self->in_words ? rbl_title_in_words(title) : g_strdup(title);
}

rbl_table_plan rbl_table_plan_new(const rbl_dataset *dataset, const GArray *choices,
                                  rbl_wording wording) {
    rbl_table_plan self = {.dataset = dataset,
                           .choices = choices,
                           .names = g_ptr_array_new(),
                           .in_words = wording == RBL_IN_WORDS,
                           .columns = RBL_NEW_LIST(rbl_shown_column),
                           .constants = rbl_names_new()};
    for (guint i = 0; i < choices->len; i++) {
        g_ptr_array_add(self.names, g_array_index(choices, rbl_column_choice, i).name);
    }
    self.identity = rbl_identity_of(dataset, self.names);
    plan_columns(&self);
    return self;
}

void rbl_table_plan_clear(rbl_table_plan *self) {
    g_ptr_array_unref(self->names);
    rbl_identity_clear(&self->identity);
    g_array_unref(self->columns);
    g_ptr_array_unref(self->constants);
}

#include "harness/results/tables/dataset.h"

#include "harness/results/variables.h"

#include <math.h>

rbl_dataset *rbl_dataset_new(rbl_sheet *sheet) {
    rbl_dataset *dataset = g_new(rbl_dataset, 1);
    *dataset = (rbl_dataset){.sheet = sheet,
                             .subjects = RBL_NEW_LIST(rbl_subject),
                             .lead = "Results for",
                             .kind = "",
                             .title_column = "scenario",
                             .sample_noun = "repeat",
                             .ranking_rule = "it is not shown to be within the tolerances",
                             .notes = rbl_names_new(),
                             .columns = rbl_string_table_new(g_free),
                             .guides = rbl_string_table_new(g_free),
                             .strings = g_string_chunk_new(256)};
    for (guint i = sheet->columns->len; i-- > 0;) {
        g_hash_table_insert(dataset->columns, g_strdup(rbl_sheet_heading(sheet, i)),
                            g_memdup2(&i, sizeof i));
    }
    rbl_dataset_set_guide(dataset, "ranked_by", (rbl_column_guide){.names_a_column = true});
    rbl_dataset_set_guide(dataset, "error_metric",
                          (rbl_column_guide){.words = "measure of error", .names_a_column = true});
    return dataset;
}

void rbl_dataset_free(rbl_dataset *dataset) {
    rbl_sheet_free(dataset->sheet);
    g_array_unref(dataset->subjects);
    g_ptr_array_unref(dataset->notes);
    g_hash_table_unref(dataset->columns);
    g_hash_table_unref(dataset->guides);
    g_string_chunk_free(dataset->strings);
    g_free(dataset);
}

const char *rbl_dataset_printf(rbl_dataset *dataset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(dataset->strings, text);
}

void rbl_dataset_set_guide(rbl_dataset *dataset, const char *name, rbl_column_guide guide) {
    g_hash_table_insert(dataset->guides, g_strdup(name), g_memdup2(&guide, sizeof guide));
}

rbl_column_guide rbl_dataset_guide(const rbl_dataset *dataset, const char *name) {
    const rbl_column_guide *guide = g_hash_table_lookup(dataset->guides, name);
    return guide ? *guide : (rbl_column_guide){0};
}

// The different values of a column that are not empty.
static GPtrArray *values_of(const rbl_dataset *dataset, const char *name) {
    GPtrArray *values = rbl_names_new();
    for (guint row = 0; row < dataset->subjects->len; row++) {
        g_auto(rbl_datum) datum = rbl_dataset_get(dataset, row, name);
        if (*datum.text) {
            rbl_names_add_once(values,
                               datum.is_number ? rbl_round_count(datum.number).text : datum.text);
        }
    }
    return values;
}

void rbl_dataset_explain_speedups(rbl_dataset *dataset, const char *more) {
    g_autoptr(GPtrArray) baselines = values_of(dataset, "baseline");
    g_autoptr(GPtrArray) threads = values_of(dataset, "baseline_threads");
    g_autoptr(GPtrArray) times = values_of(dataset, "ranked_by");
    g_autoptr(GString) text = g_string_new("Speed-ups are over ");
    if (baselines->len == 1) {
        g_autofree char *baseline = rbl_algorithm_in_words(baselines->pdata[0]);
        g_string_append(text, baseline);
    } else {
        g_string_append_printf(text, "each %s's baseline", dataset->title_column);
    }
    g_autoptr(GPtrArray) all_threads = values_of(dataset, "threads");
    if (all_threads->len > 1 && threads->len == 1) {
        const char *count = threads->pdata[0];
        g_string_append_printf(text, " on %s thread%s", count, strcmp(count, "1") == 0 ? "" : "s");
    }
    if (times->len == 1) {
        g_string_append_printf(
            text, ", in the %s",
            rbl_measure_words(rbl_dataset_subject(dataset, 0)->group->ranked_by));
    } else {
        g_string_append(text, ", in the time that ranks its family");
    }
    const char *explanation = baselines->len > 0 ? rbl_dataset_printf(dataset, "%s.%s%s", text->str,
                                                                      *more ? " " : "", more)
                                                 : NULL;
    rbl_dataset_set_guide(dataset, "speedup",
                          (rbl_column_guide){.explanation = explanation,
                                             .with_interval = true,
                                             .is_speed_ratio = true});
}

void rbl_dataset_add_caveats(const rbl_dataset *dataset, const rbl_group *group,
                             bool has_baseline) {
    if (!group->gives_verdicts) {
        g_autofree char *note = g_strdup_printf(
            "The %s family has no reference to measure an error against, so it has no ranks.",
            group->family);
        rbl_names_add_once(dataset->notes, note);
    }
    if (!has_baseline && group->criteria->baseline) {
        g_autofree char *note = g_strdup_printf("There are no speed-ups where %s has no ok trial.",
                                                group->criteria->baseline);
        rbl_names_add_once(dataset->notes, note);
    }
}

static bool reaches(const rbl_dataset *dataset, const rbl_subject *subject, const char *name) {
    if (dataset->reach != RBL_SETTINGS_TOO) {
        return dataset->reach == RBL_VARIABLES_TOO;
    }
    g_auto(rbl_variable) column = rbl_column_of(subject->group, subject->row, name);
    return column.kind == RBL_NO_VARIABLE && strcmp(name, "seed") != 0;
}

static rbl_datum variable_of(const rbl_subject *subject, const char *name) {
    const rbl_row *row = subject->row ? subject->row : rbl_group_row(subject->group, 0);
    g_auto(rbl_variable) variable = rbl_variable_of(subject->group, row, name);
    if (variable.kind == RBL_NO_VARIABLE ||
        (!subject->row && variable.kind != RBL_SCENARIO_VARIABLE)) {
        return (rbl_datum){.text = g_strdup(""), .is_number = true, .number = NAN};
    }
    return (rbl_datum){.is_number = !isnan(variable.estimate.value) || !*variable.text,
                       .text = g_strdup(variable.text),
                       .number = variable.estimate.value,
                       .is_setting = variable.kind != RBL_COLUMN_VARIABLE};
}

rbl_datum rbl_dataset_get(const rbl_dataset *dataset, guint row, const char *name) {
    const guint *column = g_hash_table_lookup(dataset->columns, name);
    const rbl_subject *subject = rbl_dataset_subject(dataset, row);
    if (column) {
        const rbl_cell_value *value = rbl_sheet_value(dataset->sheet, row, *column);
        return (rbl_datum){.text = g_strdup(rbl_sheet_text(dataset->sheet, row, *column)),
                           .is_number = value->is_number,
                           .number = value->is_number ? value->number : NAN};
    }
    if (reaches(dataset, subject, name)) {
        return variable_of(subject, name);
    }
    return (rbl_datum){.text = g_strdup(""), .is_number = true, .number = NAN};
}

double rbl_dataset_number(const rbl_dataset *dataset, guint row, const char *name) {
    g_auto(rbl_datum) datum = rbl_dataset_get(dataset, row, name);
    return datum.number;
}

void rbl_dataset_add_names(const rbl_dataset *dataset, GPtrArray *names) {
    for (guint i = 0; i < dataset->sheet->columns->len; i++) {
        rbl_names_add_once(names, rbl_sheet_heading(dataset->sheet, i));
    }
    for (guint row = 0; dataset->reach != RBL_CELLS_ONLY && row < dataset->subjects->len; row++) {
        const rbl_subject *subject = rbl_dataset_subject(dataset, row);
        if (row > 0 && subject->group == rbl_dataset_subject(dataset, row - 1)->group) {
            continue;
        }
        g_autoptr(GPtrArray) variables = rbl_names_new();
        rbl_add_variable_names(variables, subject->group);
        for (guint i = 0; i < variables->len; i++) {
            if (reaches(dataset, subject, variables->pdata[i])) {
                rbl_names_add_once(names, variables->pdata[i]);
            }
        }
    }
}

// The short tables head two times by shorter names, and readers will type what they see.
static const char *spelling_of(const char *typed, const GPtrArray *known) {
    for (rbl_measure measure = 0; measure < RBL_MEASURE_COUNT; measure++) {
        if (rbl_same_name(typed, rbl_measure_heading(measure))) {
            typed = rbl_measure_name(measure);
        }
    }
    for (guint i = 0; i < known->len; i++) {
        if (rbl_same_name(typed, known->pdata[i])) {
            return known->pdata[i];
        }
    }
    return NULL;
}

GPtrArray *rbl_columns_resolve(const GArray *words, const GPtrArray *known, GError **error) {
    g_autoptr(GPtrArray) names = rbl_names_new();
    for (guint i = 0; i < words->len; i++) {
        const rbl_word *word = &g_array_index(words, rbl_word, i);
        const char *name = spelling_of(word->text, known);
        if (!name) {
            g_autofree char *hint = rbl_suggest_from(word->text, known);
            return rbl_refuse_null(error, "%s: this table has no column or key '%.60s'; %s",
                                   word->place, word->text, hint);
        }
        if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
            return rbl_refuse_null(error, "%s: %s is named twice", word->place, name);
        }
        g_ptr_array_add(names, g_strdup(name));
    }
    return g_steal_pointer(&names);
}

bool rbl_column_is_bound(const char *name) {
    return g_str_has_suffix(name, "_low") || g_str_has_suffix(name, "_high");
}

char *rbl_column_without_bound(const char *name) {
    return g_strndup(name, rbl_column_is_bound(name) ? (size_t)(strrchr(name, '_') - name)
                                                     : strlen(name));
}

bool rbl_column_is_timed(const char *name) {
    static const char *const ENDINGS[] = {"_ms", "speedup", "time_ratio", "frames_over_budget"};
    g_autofree char *base = rbl_column_without_bound(name);
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        if (g_str_has_suffix(base, ENDINGS[i])) {
            return strcmp(base, "budget_ms") != 0;
        }
    }
    return false;
}

void rbl_dataset_warn_of_empty(const rbl_dataset *dataset, const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++) {
        bool is_known = rbl_dataset_has_column(dataset, names->pdata[i]);
        for (guint row = 0; !is_known && row < dataset->subjects->len; row++) {
            g_auto(rbl_datum) datum = rbl_dataset_get(dataset, row, names->pdata[i]);
            is_known = *datum.text != '\0';
        }
        if (!is_known) {
            rbl_warn("none of the chosen trials has a value for %s", (const char *)names->pdata[i]);
        }
    }
}

void rbl_dataset_warn_of_unranked(const rbl_dataset *dataset, const GPtrArray *names) {
    static const char *const TELLING[] = {"rank", "acceptable", "unranked_because", NULL};
    bool has_times = false;
    bool is_told = false;
    for (guint i = 0; i < names->len; i++) {
        has_times = has_times || rbl_column_is_timed(names->pdata[i]);
        is_told = is_told || g_strv_contains(TELLING, names->pdata[i]);
    }
    for (guint row = 0; has_times && !is_told && row < dataset->subjects->len; row++) {
        if (rbl_dataset_subject(dataset, row)->unranked) {
            rbl_warn("%s is not ranked in %s, and these columns do not say so; add the column %s",
                     rbl_dataset_subject(dataset, row)->algorithm,
                     rbl_dataset_subject(dataset, row)->title,
                     rbl_dataset_has_column(dataset, "acceptable") ? "acceptable" : "rank");
            return;
        }
    }
}

rbl_sheet *rbl_dataset_choose(const rbl_dataset *dataset, const GPtrArray *names) {
    rbl_sheet *sheet = rbl_sheet_new("", "");
    for (guint i = 0; i < names->len; i++) {
        rbl_sheet_add_column(sheet, names->pdata[i], RBL_TEXT_COLUMN);
    }
    for (guint row = 0; row < dataset->subjects->len; row++) {
        for (guint i = 0; i < names->len; i++) {
            const rbl_datum datum = rbl_dataset_get(dataset, row, names->pdata[i]);
            rbl_sheet_take_value(
                sheet, datum.text,
                (rbl_cell_value){.is_number = datum.is_number, .number = datum.number});
        }
    }
    return sheet;
}

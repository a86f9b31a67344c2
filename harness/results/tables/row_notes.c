#include "harness/results/tables/presentation.h"

// With more algorithms than this, their reasons would take more room than the table.
enum { MOST_REASONS = 6 };

const char *rbl_subject_time_mark(const rbl_subject *subject) {
    if (subject->unranked) {
        return subject->busy ? "†‡" : "†";
    }
    return subject->busy ? "‡" : "";
}

static const char *approximate_mark(rbl_wording wording) {
    return wording == RBL_IN_WORDS ? "*" : " ~";
}

const char *rbl_subject_name_mark(const rbl_subject *subject, rbl_wording wording) {
    if (subject->unranked && wording == RBL_IN_WORDS) {
        return "†";
    }
    return subject->approximate ? approximate_mark(wording) : "";
}

const char *rbl_subject_remark(const rbl_subject *subject) {
    if (subject->status) {
        return subject->status;
    }
    if (subject->unranked) {
        return subject->busy ? "unranked, busy" : "unranked";
    }
    return subject->busy ? "busy" : "";
}

// A missed tolerance is described by the name of its metric.
static char *reason_in_words(const rbl_subject *subject) {
    g_auto(GStrv) words = g_strsplit(subject->reason, " ", -1);
    for (char **word = words; subject->unranked && *word; word++) {
        if (strchr(*word, '_') || (word[1] && g_ascii_isdigit(*word[1]) && subject->group->rules &&
                                   rbl_family_metric(subject->group->rules, *word))) {
            g_auto(rbl_label) label = rbl_column_label(subject->group, *word);
            g_free(*word);
            *word = g_steal_pointer(&label.words);
        }
    }
    return g_strjoinv(" ", words);
}

typedef struct {
    const rbl_subject *first;
    bool others_differ;
} case_for_note;

// Returns an array of case_for_note: for each algorithm, its unranked trials or else its failed
// ones.
static GArray *gather(const rbl_dataset *dataset, bool unranked, bool in_words) {
    GArray *found = RBL_NEW_LIST(case_for_note);
    g_autoptr(GHashTable) places = rbl_string_table_new(g_free);
    for (guint row = 0; row < dataset->subjects->len; row++) {
        const rbl_subject *subject = rbl_dataset_subject(dataset, row);
        if (!subject->reason || !*subject->reason || subject->unranked != unranked) {
            continue;
        }

        // A note in words does not name the thread count.
        const guint place = rbl_number_of_name(
            places, in_words && subject->row ? subject->row->label : subject->algorithm);
        if (place == found->len) {
            g_array_append_vals(found, &(case_for_note){.first = subject}, 1);
        }
        case_for_note *known = &g_array_index(found, case_for_note, place);
        known->others_differ |= strcmp(known->first->reason, subject->reason) != 0;
    }
    return found;
}

// Returns how many notes it added.
static guint add_reasons(GPtrArray *notes, const rbl_dataset *dataset, bool unranked,
                         rbl_wording wording) {
    const bool in_words = wording == RBL_IN_WORDS;
    g_autoptr(GArray) found = gather(dataset, unranked, in_words);
    if (in_words && found->len > MOST_REASONS) {
        return 0;
    }
    for (guint i = 0; i < found->len; i++) {
        const case_for_note *each = &g_array_index(found, case_for_note, i);
        const rbl_subject *subject = each->first;
        g_autofree char *name = in_words && subject->row
                                    ? rbl_algorithm_in_words(subject->row->label)
                                    : g_strdup(subject->algorithm);
        g_autofree char *reason = in_words ? reason_in_words(subject) : g_strdup(subject->reason);
        rbl_names_printf(notes, "%s%s%s: %s%s.", unranked && in_words ? "† " : "", name,
                         unranked ? " is not ranked" : "",
                         each->others_differ ? "for example, " : "", reason);
    }
    return found->len;
}

void rbl_add_row_notes(GPtrArray *notes, const rbl_dataset *dataset, rbl_marking marking) {
    const bool in_words = marking.wording == RBL_IN_WORDS;
    bool unranked = false;
    bool approximate = false;
    bool busy = false;
    bool unpaired = false;
    for (guint row = 0; row < dataset->subjects->len; row++) {
        const rbl_subject *subject = rbl_dataset_subject(dataset, row);
        const bool has_dagger = in_words && subject->unranked;
        unranked |= subject->unranked;
        approximate |= subject->approximate && !has_dagger;
        busy |= subject->busy;
        unpaired |= subject->unpaired;
    }
    if (approximate && marking.names) {
        rbl_names_printf(notes, in_words ? "* Approximate: read its error beside its time."
                                         : "~ approximate: read its error beside its time.");
    }
    if (add_reasons(notes, dataset, true, marking.wording) == 0 && unranked) {
        rbl_names_printf(notes, "%s: %s.", in_words ? "† Not ranked" : "unranked",
                         dataset->ranking_rule);
    }
    if (busy) {
        rbl_names_printf(notes, marking.times ? "‡ The machine was busy, so this time is in doubt."
                                              : "Where the machine was busy, times are in doubt.");
    }
    if (unpaired && marking.speedups) {
        rbl_names_printf(notes,
                         "%s The two were not timed in one run, so drift may be in the ratio.",
                         in_words ? "§" : "*");
    }
    add_reasons(notes, dataset, false, marking.wording);
}

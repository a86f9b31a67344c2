#include "harness/cli/request.h"

#include "harness/run/plugins.h"
#include "harness/run/process.h"
#include "harness/run/provenance.h"
#include "harness/run/runner.h"
#include "scenarios/suite.h"

static bool read_sets(const GArray *uses, GArray *sets, GError **error) {
    for (guint i = 0; i < uses->len; i++) {
        const rbl_word *use = &g_array_index(uses, rbl_word, i);
        const char *equals = strchr(use->text, '=');
        if (!equals) {
            return rbl_refuse(error, "--set: '%.60s' has no value; write KEY=VALUE, as in size=128",
                              use->text);
        }
        const rbl_entry entry = {
            .name = {.text = g_strstrip(g_strndup(use->text, (size_t)(equals - use->text))),
                     .place = g_strdup(use->place)},
            .words = rbl_words_split(equals + 1, use->place)};
        g_array_append_val(sets, entry);
        if (!rbl_words_expand(entry.words, error)) {
            return false;
        }
        for (guint k = 0; k < i; k++) {
            if (rbl_same_name(g_array_index(sets, rbl_entry, k).name.text, entry.name.text)) {
                return rbl_refuse(error, "--set: %s is set twice; to sweep it, write %s=A,B",
                                  entry.name.text, entry.name.text);
            }
        }
    }
    return true;
}

// The option has the same range as the suite's key of that name.
static bool read_number(const rbl_arguments *arguments, size_t flag, const char *suite_key,
                        double *number, GError **error) {
    const rbl_word *word = rbl_arguments_last(arguments, flag);
    const rbl_key *key = rbl_key_find(RBL_SUITE_KEYS, suite_key);
    return !word || rbl_key_parse_number(key, word->text, word->place, number, error);
}

static rbl_plan *make_plan(const rbl_arguments *arguments, const rbl_record *provenance,
                           GError **error) {
    g_autoptr(GArray) algorithms = rbl_arguments_list(arguments, RBL_FLAG_ALGORITHMS);
    g_autoptr(GArray) threads = rbl_arguments_list(arguments, RBL_FLAG_THREADS);
    g_autoptr(GArray) sets = rbl_entries_new();
    rbl_request request = {.targets = arguments->operands,
                           .algorithms = algorithms,
                           .threads = threads,
                           .sets = sets,
                           .input = rbl_arguments_text(arguments, RBL_FLAG_INPUT)};
    const bool ok =
        (arguments->values[RBL_FLAG_INPUT]->len <= 1 ||
         rbl_refuse(error,
                    "--input is given twice; run each file by itself, or list them in a suite")) &&
        read_sets(arguments->values[RBL_FLAG_SET], sets, error) &&
        read_number(arguments, RBL_FLAG_REPEATS, "repeats", &request.repeats, error) &&
        read_number(arguments, RBL_FLAG_TIMEOUT, "timeout", &request.timeout, error) &&
        read_number(arguments, RBL_FLAG_MEMORY, "memory", &request.memory, error);
    return ok ? rbl_plan_new(&request, rbl_provenance_id(provenance), error) : NULL;
}

bool rbl_add_plugins(const GArray *paths, GError **error) {
    bool ok = true;
    for (guint i = 0; ok && i < paths->len; i++) {
        ok = rbl_plugin_add(g_array_index(paths, rbl_word, i).text, error);
    }
    return ok;
}

bool rbl_experiment_read(rbl_experiment *experiment, const rbl_arguments *arguments,
                         GError **error) {
    static const char *const SIMD_CHOICES[] = {"auto", "portable", NULL};
    size_t portable = 0;
    if (!rbl_arguments_choice(arguments, RBL_FLAG_SIMD, SIMD_CHOICES, &portable, error) ||
        !rbl_add_plugins(arguments->values[RBL_FLAG_PLUGIN], error)) {
        return false;
    }
    experiment->simd = portable ? RBL_SIMD_PORTABLE : rbl_simd_best();
    experiment->provenance = rbl_provenance_new(arguments->whole_line, experiment->simd, error);
    experiment->plan =
        experiment->provenance ? make_plan(arguments, experiment->provenance, error) : NULL;
    return experiment->plan != NULL;
}

// The merge is tried however the run ended. If it fails too, what is pending still holds
// everything.
bool rbl_experiment_run(const rbl_experiment *experiment, rbl_store *store, size_t *failures,
                        GError **error) {
    g_autoptr(GError) cause = NULL;
    rbl_catch_interrupts(true);
    const bool ran = rbl_run_plan(experiment->plan, store, experiment->provenance, experiment->simd,
                                  failures, &cause);
    rbl_catch_interrupts(false);
    if (rbl_store_merge(store, ran ? &cause : NULL) && ran) {
        return true;
    }
    g_set_error(error, cause->domain, cause->code,
                cause->domain == RBL_BAD_INPUT
                    ? "%s; %s cannot be resumed, so give another folder with -o"
                    : "%s; what was finished is kept in %s, and the same command resumes",
                cause->message, rbl_store_folder(store));
    return false;
}

void rbl_experiment_clear(rbl_experiment *experiment) {
    g_clear_pointer(&experiment->plan, rbl_plan_free);
    g_clear_pointer(&experiment->provenance, rbl_record_free);
}
